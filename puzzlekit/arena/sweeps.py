"""Every combination of some settings, each trained if need be, and measured on the same games."""

import functools
import itertools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from puzzlekit.arena import clusters
from puzzlekit.arena.evaluation import evaluate, job_count
from puzzlekit.arena.runner import MAX_MOVES
from puzzlekit.arena.training import train
from puzzlekit.core.errors import PuzzlekitError, whole
from puzzlekit.draw.live import Progress
from puzzlekit.game import AnyGame, as_game

if TYPE_CHECKING:
    import pandas as pd

MAX_SETTINGS = 10_000


def sweep(
    game: AnyGame | str,
    name: str,
    settings: Mapping[str, Iterable[Any]],
    games: int = 100,
    seed: int = 0,
    *,
    trained: bool = False,
    against: str | None = None,
    max_moves: int = MAX_MOVES,
    jobs: int | None = None,
) -> "pd.DataFrame":
    """A row for each combination. `name` is a built-in agent; with `trained`, a training method."""
    import joblib
    import pandas as pd

    game, lists = as_game(game), isinstance(settings, Mapping) and settings.values()
    if not lists or any(isinstance(v, str) or not isinstance(v, Iterable) for v in lists):
        raise PuzzlekitError('Give a list for each setting, such as {"depth": [1, 2]}.')
    choices = list(map(list, lists))
    whole("the number of combinations", math.prod(map(len, choices)), 1, MAX_SETTINGS)
    points = [dict(zip(settings, values, strict=True)) for values in itertools.product(*choices)]
    options = {"games": games, "seed": seed, "against": against, "max_moves": max_moves}
    measure = joblib.delayed(functools.partial(_row, game, name, trained, options))
    pool, rows = (
        joblib.Parallel(-1 if clusters.in_use() else job_count(jobs), return_as="generator"),
        [],
    )
    with Progress(name, len(points), "settings") as progress:
        for row in pool(map(measure, points)):
            rows.append(row)
            progress.advance()
    return pd.DataFrame(rows)


def _row(
    game: AnyGame, name: str, trained: bool, options: dict[str, Any], point: dict[str, Any]
) -> dict[str, Any]:
    agent = (
        train(game, name, **{"seed": options["seed"]} | point).agent
        if trained
        else game.agent(name, **point)
    )
    mean, low, high = evaluate(game, agent, jobs=1, **options).mean_of(game.headline)
    return point | {"mean": mean, "low": low, "high": high}
