"""Many games, on all cores."""

import contextlib
import dataclasses
import functools
import os
import pickle
import time
import warnings
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlekit.arena import clusters
from puzzlekit.arena.results import Results, Run
from puzzlekit.arena.runner import MAX_MOVES, Match, Stop, opening, result_row
from puzzlekit.core.errors import PuzzlekitError, unknown, whole
from puzzlekit.core.files import Arrays
from puzzlekit.core.keys import game_seeds
from puzzlekit.draw.live import Progress, announce
from puzzlekit.draw.markup import paragraph
from puzzlekit.game import Agent, AnyGame, as_game, name_of

MAX_GAMES = 10_000_000
MAX_JOBS = 1024
TRIAL_MOVES = 12
SLOW_MOVE = 0.0005  # seconds in a kernel, beside which a wait for the GIL is short

Task = tuple[Match, NDArray[np.int64], int]  # some games, and the number of the first
Batch = tuple[dict[str, Any], float]  # columns, and the CPU seconds that they took


class CompiledAgent(ABC):
    """An agent whose work is done in kernels. They release the GIL, so threads can share it."""

    games_per_batch = 1

    @abstractmethod
    def __call__(self, game: Any, state: Any, rng: np.random.Generator) -> Any: ...

    def play_batch(
        self, game: Any, seeds: NDArray[np.int64], max_moves: int, stop: Stop
    ) -> Arrays | None:
        """Whole solo games in kernels, with the results of Match.run; None if it has no such."""
        return None

    def play_against(
        self, game: Any, rival: Agent, seeds: NDArray[np.int64], first: int, max_moves: int
    ) -> Arrays | None:
        """The same, with `rival` in the other seats. `first` is the number of the first game."""
        return None

    def games_against(self, rival: Agent | None) -> int:
        return self.games_per_batch


def evaluate(
    game: AnyGame | str,
    agent: Agent | str,
    games: int = 100,
    seed: int = 0,
    *,
    against: Agent | str | None = None,
    max_moves: int = MAX_MOVES,
    jobs: int | None = None,
) -> Results:
    """Play many games. The same seed gives the same results on any number of workers.

    Ctrl-C, or the notebook's stop button, keeps the games that are finished.
    """
    match = Match.of(as_game(game), agent, against, max_moves)
    seeds = game_seeds(whole("seed", seed), whole("games", games, 1, MAX_GAMES))
    size = _batch_size(match, len(seeds))
    tasks = [(match, seeds[first : first + size], first) for first in range(0, len(seeds), size)]
    batches: list[Batch] = []
    names = (agent, against) if isinstance(agent, str) and isinstance(against or "", str) else None
    started = time.perf_counter()
    try:
        with (
            Progress(name_of(match.agent), len(seeds), "games") as progress,
            contextlib.closing(_batches(tasks, job_count(jobs), names)) as coming,
        ):
            for batch in coming:
                batches.append(batch)
                progress.advance(len(batch[0]["seed"]))
    except KeyboardInterrupt:
        if not batches:
            raise
    run = Run(
        game=match.game.name,
        options=match.game.options,
        agent=name_of(match.agent),
        against=name_of(match.against) if match.against else None,
        seed=int(seed),
        games_asked=len(seeds),
        max_moves=match.max_moves,
        milestones=list(match.game.milestones),
        seconds=time.perf_counter() - started,
        cpu_seconds=sum(seconds for _, seconds in batches),
    )
    parts = [columns for columns, _ in batches]
    return Results(run, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})


def mean_results(
    game: AnyGame, agents: Sequence[Agent], seeds: NDArray[np.int64], measure: str, max_moves: int
) -> list[float]:
    """Each agent's mean on the same few games. The agents, not the games, share out the cores."""
    check_measure(game, measure)
    tasks = [(Match.of(game, agent, None, max_moves), seeds, 0) for agent in agents]
    with contextlib.closing(_batches(tasks, job_count(None))) as coming:
        return [float(np.mean(columns[measure])) for columns, _ in coming]


def check_measure(game: AnyGame, measure: str) -> str:
    """Refuse a misspelt measure before any game is played."""
    columns = result_row(game, opening(game, 0), 0, 0, 0, 0)
    if not isinstance(measure, str) or measure not in columns:
        raise unknown(f"measure of {game.name} called", measure, columns)
    return measure


def job_count(jobs: int | None) -> int:
    """`jobs`, or PUZZLEKIT_JOBS, or every core that this process may use."""
    import joblib

    setting = os.environ.get("PUZZLEKIT_JOBS", "").strip()
    if jobs is None and setting:
        value = int(setting) if setting.removeprefix("-").isdecimal() else setting
        return job_count(-1) if value == -1 else whole("PUZZLEKIT_JOBS", value, 1, MAX_JOBS)
    return int(joblib.cpu_count()) if jobs in (None, -1) else whole("jobs", jobs, 1, MAX_JOBS)


def _batches(tasks: list[Task], jobs: int, names: Any = None) -> Generator[Batch, None, None]:
    """In the order of the tasks, so that an interrupted run does not favour short games."""
    done = 0
    if clusters.in_use():
        yield from _on_cluster(tasks, names)
        return
    if jobs > 1 and len(tasks) > 1:
        with contextlib.closing(_in_parallel(tasks, jobs)) as coming:
            for batch in coming:
                yield batch
                done += 1
    for task in tasks[done:]:
        yield _play_batch(*task)


def _batch_size(match: Match, games: int) -> int:
    """Sending a task costs about as much as a few moves, so a long run sends several games."""
    least = min(1 + games // 500, 16)
    if isinstance(match.agent, CompiledAgent):
        return max(least, match.agent.games_against(match.against))
    return least


def _suits_threads(match: Match, seeds: NDArray[np.int64]) -> bool:
    """Threads start at once and share a network. But if each move passes through Python and is
    quick, they spend their time handing the GIL to each other, and are slower than one core."""
    if not all(isinstance(agent, CompiledAgent) for agent in match.seats(0)):
        return False
    trial = dataclasses.replace(match, max_moves=TRIAL_MOVES)
    if _in_kernels(trial, seeds[:1], 0, Stop()) is not None:
        return True
    dataclasses.replace(match, max_moves=match.game.players).run(int(seeds[0]))  # loads the kernels
    columns, seconds = _play_batch(trial, seeds[:1], 0)
    return bool(seconds > SLOW_MOVE * columns["moves"][0])


def _in_parallel(tasks: list[Task], jobs: int) -> Generator[Batch, None, None]:
    """Ends early if the agents cannot be sent to the workers."""
    import joblib
    from joblib.externals.loky.process_executor import TerminatedWorkerError

    match, seeds, _ = tasks[0]
    stop = Stop()
    pool = joblib.Parallel(
        jobs,
        prefer="threads" if _suits_threads(match, seeds) else "processes",
        return_as="generator",
        mmap_mode="c",  # workers share large arrays, such as a network, until they write to them
    )
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*tasks (have been|which were still)", UserWarning)
        try:
            yield from pool(joblib.delayed(_play_batch)(*task, stop) for task in tasks)
        except TerminatedWorkerError as error:
            raise PuzzlekitError(
                f"A process that was playing {name_of(match.agent)} died. It may have crashed, or "
                "run out of memory. Try fewer jobs."
            ) from error
        except (pickle.PicklingError, BrokenExecutor):
            note = (
                "Playing on one core: an agent uses something that cannot be sent to other "
                "processes, such as a `functools.cache` function, an open file or a widget."
            )
            announce(paragraph(note))
        finally:
            stop.asked = True


def _on_cluster(tasks: list[Task], names: Any) -> Generator[Batch, None, None]:
    """A built-in agent travels as its name, as its network may be large.

    Each task is one tuple, which joblib does not leave with a worker: so if a worker dies, the
    scheduler still has all that is needed to do its tasks again.
    """
    import joblib

    if names and not any("weights" in name for name in names if name):
        tasks = [((match.game, *names, match.max_moves), *rest) for match, *rest in tasks]  # type: ignore[misc]
    pool = joblib.Parallel(-1, return_as="generator")
    yield from pool(joblib.delayed(_play_sent)(task) for task in tasks)


_named_match = functools.lru_cache(2)(Match.of)


def _play_sent(task: tuple[Any, NDArray[np.int64], int]) -> Batch:
    match, seeds, first = task
    return _play_batch(match if isinstance(match, Match) else _named_match(*match), seeds, first)


def _play_batch(
    match: Match, seeds: NDArray[np.int64], first: int, stop: Stop | None = None
) -> Batch:
    started = time.thread_time()
    columns: dict[str, Any] | None = _in_kernels(match, seeds, first, stop or Stop())
    if columns is None:
        numbered = enumerate(seeds.tolist(), first)
        players = match.game.players
        rows = [match.run(seed, number % players, stop=stop) for number, seed in numbered]
        columns = {name: [row[name] for row in rows] for name in rows[0]}
    return columns, time.thread_time() - started


def _in_kernels(match: Match, seeds: NDArray[np.int64], first: int, stop: Stop) -> Arrays | None:
    if not isinstance(match.agent, CompiledAgent):
        return None
    if match.against is None:
        return match.agent.play_batch(match.game, seeds, match.max_moves, stop)
    return match.agent.play_against(match.game, match.against, seeds, first, match.max_moves)
