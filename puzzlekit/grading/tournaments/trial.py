"""Play a packed entry as the tournament will, and tell its author how that went."""

import contextlib
import io
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from puzzlekit.arena.replay import Replay, play
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.keys import key_of
from puzzlekit.draw.markup import Html, box, paragraph, stack
from puzzlekit.game import Agent, AnyGame
from puzzlekit.grading.platforms import intake
from puzzlekit.grading.release import students_course
from puzzlekit.grading.tournaments import forfeits
from puzzlekit.grading.tournaments.entries import entry_of
from puzzlekit.grading.tournaments.leaderboard import standings_table
from puzzlekit.grading.tournaments.tournament import Tournament
from puzzlekit.grading.wording import form_for

TRIAL_GAMES = 8
COMPARED_MOVES = 200

ON_THE_CPU = "The tournament has no GPU. Move your network to the CPU, and use the device 'cpu'."
CURES = {  # by a word in the reason for a forfeit
    "ModuleNotFoundError": (
        "The tournament has none of your own files. If that module is one, copy its code into "
        "this notebook."
    ),
    "FileNotFoundError": (
        "The tournament has none of your own files. Load the file into a variable outside your "
        "agent, and have the agent read that variable."
    ),
    "CUDA": ON_THE_CPU,
    "NVIDIA": ON_THE_CPU,
    "out of time": (
        "Make the agent quicker. Build or train things once, outside it, and keep them in "
        "variables."
    ),
}
OTHER_MOVES = (
    "In the first trial game, the entry and the agent in this notebook chose differently at move "
    "{move}. That is expected if the agent goes on learning, looks at the clock, loops over a "
    "set, or takes random numbers from anywhere but `rng`. If its network has dropout, call "
    "`network.eval()` and pack it again."
)


def try_out(game: AnyGame, agent: Agent, path: Path) -> Html:
    """Play the entry that was packed from this agent, and say how that went."""
    course = students_course()
    trial = Tournament(game, TRIAL_GAMES, course.seed, course.limits)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        [submission] = intake.collect(path, Path(scratch))
        [standing] = trial.run([entry_of(submission)], jobs=1)
    table = standings_table(trial, [standing])

    if standing.forfeits or standing.replay is None:
        problems = []
        for reason, count in forfeits.by_cause(standing.forfeits):
            were = form_for(count, "was", "were")
            problems.append(paragraph(f"{count} of {TRIAL_GAMES} games {were} forfeited. {reason}"))
            cures = {cure for word, cure in CURES.items() if word in reason}
            problems += map(paragraph, sorted(cures))
        return stack(box("wrong", *problems), table)

    success = paragraph(f"✓ {path} played its trial games. Hand in that file.", bold=True)
    move = _first_other_move(game, agent, standing.replay, trial.seeds[0])
    if move is None:
        return stack(box("right", success), table)
    warning = paragraph(OTHER_MOVES.format(move=move))
    return stack(box("right", success), box("neutral", warning), table)


def _first_other_move(game: AnyGame, agent: Agent, replay: Replay, seed: int) -> int | None:
    """The first move, counted from 1, at which the agent plays the entry's game differently."""
    generator = None

    def as_in_the_sandbox(game: AnyGame, state: Any, rng: np.random.Generator) -> Any:
        nonlocal generator
        generator = generator or np.random.default_rng(key_of(rng))
        return agent(game, state, generator)

    try:
        with contextlib.redirect_stdout(io.StringIO()):
            here = play(game, as_in_the_sandbox, seed, max_moves=COMPARED_MOVES)
    except PuzzlekitError:  # only the entry's games count, and those have gone well
        return None
    pairs = zip(here.actions, replay.actions, strict=False)
    return next((move for move, (a, b) in enumerate(pairs, start=1) if a != b), None)
