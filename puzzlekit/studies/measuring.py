"""Make a row of figures, from a run as data/runs.toml describes it."""

import time
import tomllib
from pathlib import Path
from typing import Any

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

SURVEY = 'survey(pk.make("sushigo"), "{agent}", {games}, {seed})'
SEED = 2026  # used for nothing else: no training, and no tuning


def measure(spec: str, run: dict[str, Any]) -> dict[str, Any]:
    """One row. Its `commands` give the same games from the command line."""
    game, started = make(spec), time.thread_time()
    if run.get("survey"):
        return {
            "game": spec,
            **survey_row(game, run),
            "commands": [SURVEY.format(**run, seed=SEED)],
        }
    players, extras = [run["agent"]], {}
    if "train" in run:
        seeds = range(1, run["seeds"] + 1) if "seeds" in run else [0]
        players = [_trained(game, run["train"], seed) for seed in seeds]
        extras["training seconds"] = round((time.thread_time() - started) / len(players))
    settings = {key: run[key] for key in ("max_moves", "against") if key in run}
    each = [evaluate(game, player, run["games"], SEED, **settings) for player in players]
    if any(results.interrupted for results in each):
        raise KeyboardInterrupt
    row = summary(game, each, run) | extras
    if run.get("landings"):
        row["landings"] = landings(game, players[0])
    return {"game": spec, **row, **run.get("labels", {}), "commands": commands(spec, run)}


def _trained(game: AnyGame, method: str, seed: int) -> Agent:
    training = train(game, method, seed=seed)
    if training.interrupted:
        raise KeyboardInterrupt
    return training.agent


def summary(game: AnyGame, each: list[Results], run: dict[str, Any]) -> dict[str, Any]:
    """With several training seeds, the interval of the mean is over those, not over the games."""
    table, column = pd.concat([results.table for results in each]), game.headline
    samples = [results.table[column].mean() for results in each] if each[1:] else table[column]
    mean, low, high = (round(v, 4 if column == "win" else 2) for v in statistics.mean(samples))
    row = {"measure": column, "mean": mean, "low": low, "high": high}
    row |= {"sd": round(table[column].std(), 2), "games": len(table)}
    row |= {"cut off": int(table["cut_off"].sum()), "moves": round(table["moves"].mean(), 2)}
    row |= {"ms a move": float(f"{np.mean([results.ms_per_move for results in each]):.2g}")}
    if each[1:]:
        row["medians by training seed"] = [results.table[column].median() for results in each]
    if run.get("quartiles"):
        names = "median", "median low", "median high", "lower quartile", "upper quartile"
        figures = *statistics.median(table[column]), *table[column].quantile([0.25, 0.75])
        row |= dict(zip(names, figures, strict=True))
    for milestone in game.milestones:
        row |= {f"reached {n}": each[0].rate(milestone, n).value for n in run.get("reached", [])}
    return row


def survey_row(game: AnyGame, run: dict[str, Any]) -> dict[str, Any]:
    """One agent in every seat of Sushi Go."""
    started = time.thread_time()
    found = survey(game, run["agent"], run["games"], SEED)
    mean, low, high = (round(value, 2) for value in statistics.mean(found.winning_scores))
    row = {"measure": "winning score", "mean": mean, "low": low, "high": high, "cut off": 0}
    ms = 1000 * (time.thread_time() - started) / run["games"] / len(play(game, "first").actions)
    return row | {"games": run["games"], "ms a move": float(f"{ms:.2g}"), **found.figures}


def landings(game: AnyGame, agent: Agent) -> list[int]:
    """How many of the drops of five games fall in each fiftieth of the width."""
    drops = [x for seed in range(5) for x in play(game.model(), agent, SEED + seed).actions]
    return np.histogram(drops, 50, (0, 500))[0].tolist()  # type: ignore[no-any-return]


def commands(spec: str, run: dict[str, Any]) -> list[str]:
    name, options = parse_spec(spec)
    flags = "".join(f" --option {key}={value}" for key, value in options.items())
    seeds = f" --seed N  # N from 1 to {run['seeds']}" if "seeds" in run else ""
    training = (
        [f"puzzlekit train {name} {run['train']}{flags} --out FILE{seeds}"]
        if "train" in run
        else []
    )
    flags += f" --max-moves {run['max_moves']}" if "max_moves" in run else ""
    flags += f" --against {run['against']}" if "against" in run else ""
    size = f"--games {run['games']} --seed {SEED}"
    return [*training, f"puzzlekit evaluate {name} {run['agent']}{flags} {size}"]


def runs() -> dict[str, Any]:
    return tomllib.loads((shipped("data") / "runs.toml").read_text(encoding="utf-8"))


def keep(folder: Path, game: str, name: str, row: dict[str, Any]) -> None:
    """Both files are read afresh, so that several runs can go on at once."""
    plan, rows = runs()[game], kept(folder, game) | {name: row}
    stored = {
        "source": f"python benchmarks/strength.py {game}",
        "scoreboard": [n for n in plan if n in rows and plan[n].get("scoreboard")],
        "rows": {n: rows[n] for n in plan if n in rows},
    }
    FIGURES.write(folder / f"{game}.json", stored, indent=1)


def kept(folder: Path, game: str) -> dict[str, Any]:
    if not (path := folder / f"{game}.json").exists():
        return {}
    fields = FIGURES.read(path)
    with FIGURES.reading(path):
        return dict(fields["rows"])
