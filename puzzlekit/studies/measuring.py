"""Measure an agent, and make a row of figures such as those in data/measured/.

A *run* is an entry of data/runs.toml. It has an `agent` and a number of `games`, and may have:

    game                 the game with its options, if they are not the usual ones
    train, seeds         a method that trains the agent first, once for each of so many seeds
    against, max_moves   as in `evaluate`
    reached, quartiles, landings, labels   more figures for the row
    survey               in place of `evaluate`, a survey of Sushi Go with the agent in every seat
    scoreboard           whether the row is on the scoreboard
    superseded           whether a better row has replaced it. Earlier lessons still read it.
"""

import time
import tomllib
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from puzzlekit.arena import statistics
from puzzlekit.arena.evaluation import evaluate
from puzzlekit.arena.replay import play
from puzzlekit.arena.results import Results
from puzzlekit.arena.training import train
from puzzlekit.core.files import shipped
from puzzlekit.core.settings import parse_spec
from puzzlekit.game import Agent, AnyGame, make
from puzzlekit.games.sushigo.survey import survey
from puzzlekit.studies.figures import FIGURES

Run: TypeAlias = dict[str, Any]
Row: TypeAlias = dict[str, Any]

SEED = 2026  # used for nothing else: no training, and no tuning

# For the histogram of where Suika's circles are dropped.
LANDING_GAMES = 5
LANDING_BINS = 50
BOX_WIDTH = 500


def runs() -> dict[str, dict[str, Run]]:
    """The runs of data/runs.toml, by game and then by the name of their row."""
    return tomllib.loads((shipped("data") / "runs.toml").read_text(encoding="utf-8"))


def measure(spec: str, run: Run) -> Row:
    """Carry out a run on the game that `spec` names. The row's `commands` give the same games."""
    game = make(spec)
    figures = _survey(game, run) if run.get("survey") else _evaluation(game, run)
    return {"game": spec, **figures, "commands": commands(spec, run)}


def _evaluation(game: AnyGame, run: Run) -> Row:
    """The figures of an agent, which is trained first if the run says so."""
    agents = [run["agent"]]
    training_seconds = None
    if "train" in run:
        started = time.thread_time()
        seeds = range(1, run["seeds"] + 1) if "seeds" in run else [0]
        agents = [_trained(game, run["train"], seed) for seed in seeds]
        training_seconds = round((time.thread_time() - started) / len(agents))

    evaluations = [_evaluated(game, agent, run) for agent in agents]
    row = _summary(game, evaluations, run)
    if training_seconds is not None:
        row["training seconds"] = training_seconds
    if run.get("landings"):
        row["landings"] = _landings(game, agents[0])
    row.update(run.get("labels", {}))
    return row


def _trained(game: AnyGame, method: str, seed: int) -> Agent:
    training = train(game, method, seed=seed)
    if training.interrupted:
        raise KeyboardInterrupt  # a row is never made from part of a run
    return training.agent


def _evaluated(game: AnyGame, agent: Agent | str, run: Run) -> Results:
    settings = {key: run[key] for key in ("max_moves", "against") if key in run}
    results = evaluate(game, agent, run["games"], SEED, **settings)
    if results.interrupted:
        raise KeyboardInterrupt
    return results


def _summary(game: AnyGame, evaluations: list[Results], run: Run) -> Row:
    """The figures of the evaluations, of which there is one for each training seed.

    With several seeds, the interval of the mean is over those, and not over the games.
    """
    column = game.headline
    games = pd.concat([results.table for results in evaluations])
    by_seed = [results.table[column] for results in evaluations]
    several_seeds = len(by_seed) > 1
    sample = [values.mean() for values in by_seed] if several_seeds else games[column]
    row = {
        "measure": column,
        **_mean_and_interval(column, sample),
        "sd": round(games[column].std(), 2),
        "games": len(games),
        "cut off": int(games["cut_off"].sum()),
        "moves": round(games["moves"].mean(), 2),
        "ms a move": _two_digits(np.mean([results.ms_per_move for results in evaluations])),
    }
    if several_seeds:
        row["medians by training seed"] = [values.median() for values in by_seed]
    if run.get("quartiles"):
        row.update(_quartiles(games[column]))
    for milestone in game.milestones:
        for level in run.get("reached", []):
            row[f"reached {level}"] = evaluations[0].rate(milestone, level).value
    return row


def _mean_and_interval(measure: str, sample: Any) -> Row:
    digits = 4 if measure == statistics.WIN else 2
    mean, low, high = (round(value, digits) for value in statistics.mean_of(measure, sample))
    return {"mean": mean, "low": low, "high": high}


def _quartiles(values: pd.Series) -> Row:
    median = statistics.median(values)
    lower, upper = values.quantile([0.25, 0.75])
    return {
        "median": median.value,
        "median low": median.low,
        "median high": median.high,
        "lower quartile": lower,
        "upper quartile": upper,
    }


def _two_digits(value: Any) -> float:
    return float(f"{value:.2g}")


def _survey(game: AnyGame, run: Run) -> Row:
    """The figures of one agent in every seat of Sushi Go."""
    started = time.thread_time()
    found = survey(game, run["agent"], run["games"], SEED)
    seconds = time.thread_time() - started
    moves_a_game = len(play(game, "first").actions)
    return {
        "measure": "winning score",
        **_mean_and_interval("winning score", found.winning_scores),
        "cut off": 0,
        "games": run["games"],
        "ms a move": _two_digits(1000 * seconds / run["games"] / moves_a_game),
        **found.figures,
    }


def _landings(game: AnyGame, agent: Agent) -> list[int]:
    """A histogram of the x at which the agent drops Suika's circles, over a few games."""
    drops = []
    for number in range(LANDING_GAMES):
        drops += play(game.model(), agent, SEED + number).actions
    counts, _ = np.histogram(drops, LANDING_BINS, range=(0, BOX_WIDTH))
    return [int(count) for count in counts]


def commands(spec: str, run: Run) -> list[str]:
    """What to type to play the games of a run again."""
    if run.get("survey"):
        return [f'survey(pk.make("sushigo"), "{run["agent"]}", {run["games"]}, {SEED})']
    name, options = parse_spec(spec)
    option_flags = "".join(f" --option {key}={value}" for key, value in options.items())

    evaluation = f"puzzlekit evaluate {name} {run['agent']}{option_flags}"
    if "max_moves" in run:
        evaluation += f" --max-moves {run['max_moves']}"
    if "against" in run:
        evaluation += f" --against {run['against']}"
    evaluation += f" --games {run['games']} --seed {SEED}"
    if "train" not in run:
        return [evaluation]

    training = f"puzzlekit train {name} {run['train']}{option_flags} --out FILE"
    if "seeds" in run:
        training += f" --seed N  # N from 1 to {run['seeds']}"
    return [training, evaluation]


def save_row(folder: Path, game: str, name: str, row: Row) -> None:
    """Add a row to the game's file of figures, whose rows are in the order of data/runs.toml.

    The file is read afresh each time, so that several runs can go on at once.
    """
    game_runs = runs()[game]
    rows = saved_rows(folder, game) | {name: row}
    names = [run_name for run_name in game_runs if run_name in rows]
    stored = {
        "source": f"python benchmarks/strength.py {game}",
        "scoreboard": [run_name for run_name in names if game_runs[run_name].get("scoreboard")],
        "rows": {run_name: rows[run_name] for run_name in names},
    }
    FIGURES.write(folder / f"{game}.json", stored, indent=1)


def saved_rows(folder: Path, game: str) -> dict[str, Row]:
    """The rows that `save_row` has put in this folder, by name."""
    path = folder / f"{game}.json"
    if not path.exists():
        return {}
    fields = FIGURES.read(path)
    with FIGURES.reading(path):
        return dict(fields["rows"])
