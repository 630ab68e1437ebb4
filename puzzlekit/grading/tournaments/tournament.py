"""Every entry on the same private seeds. In a game of several players, they play each other."""

import contextlib
import hashlib
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from puzzlekit.arena.episode import result_row
from puzzlekit.arena.replay import Replay, replay_of
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core.keys import Dice, game_seeds
from puzzlekit.game import Agent, AnyGame, name_of
from puzzlekit.grading.course_file import Limits
from puzzlekit.grading.marking.batch import on_all_cores
from puzzlekit.grading.tournaments.entries import Contestant, Entry

LAPS = 2  # how often the seats go round before the tables are drawn again


@dataclass
class Standing:
    entry: Entry
    results: list[float]  # for each game; 0 for a forfeit
    forfeits: Counter[str] = field(default_factory=Counter)
    cut_off: int = 0
    seconds: float = 0
    moves: int = 0
    replay: Replay | None = None  # of the first game that it finished


@dataclass(frozen=True)
class _Table(Match):
    players: Sequence[Agent] = ()

    def seats(self, seat: int) -> list[Agent]:
        return list(self.players)


@dataclass
class Tournament:
    game: AnyGame
    games: int
    secret: int
    limits: Limits
    move_seconds: float
    max_moves: int
    hidden: Sequence[Path] = ()
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        # The replays show their seeds, which must not lead back to the seed of the marking.
        digest = hashlib.sha256(f"tournament {self.secret}".encode()).digest()
        self.seeds = game_seeds(int.from_bytes(digest[:7]), self.games).tolist()

    def run(self, entries: Sequence[Entry], jobs: int) -> list[Standing]:
        standings = [Standing(entry, [0.0] * self.games) for entry in entries]
        playing = [standing for standing in standings if not standing.entry.problem]
        for standing in standings:
            standing.forfeits.update(
                [standing.entry.problem] * self.games if standing.entry.problem else []
            )
        players = self.game.players
        length = self.games if players == 1 else LAPS * players
        for first in range(0, self.games, length):
            order, numbers = (
                Dice(self.seeds[first]).shuffled(playing),
                range(first, min(first + length, self.games)),
            )
            tables = [
                (order[at : at + players], order[:at], numbers)
                for at in range(0, len(order), players)
            ]
            on_all_cores(
                f"games from {first + 1}",
                lambda table: self._play(*table),
                tables,
                jobs,
                self.cancelled,
            )
        return standings

    def _play(self, counted: list[Standing], spare: list[Standing], numbers: range) -> None:
        """A short table is filled with other entries, whose results there do not count."""
        game, guests = self.game, spare[: self.game.players - len(counted)]
        with contextlib.ExitStack() as stack:
            how = game, self.limits, self.move_seconds, self.hidden, self.cancelled
            contestants = [Contestant(standing.entry, *how) for standing in counted + guests]
            for contestant in contestants:
                stack.enter_context(contestant.kernel)
            agents: list[Any] = [
                *contestants,
                *[game.agent("random")] * (game.players - len(contestants)),
            ]
            for number in numbers:
                for contestant in contestants:
                    contestant.new_game()
                turn = number % game.players
                self._one_game(number, agents[turn:] + agents[:turn], counted, contestants)
            for standing, contestant in zip(counted, contestants, strict=False):
                standing.seconds += contestant.seconds
                standing.moves += contestant.moves

    def _one_game(
        self, number: int, seated: list[Any], counted: list[Standing], contestants: list[Contestant]
    ) -> None:
        game, seed, moves = self.game, self.seeds[number], list[Move]()
        played = _Table(game, seated[0], None, self.max_moves, seated).run(seed, record=moves)
        for standing, contestant in zip(counted, contestants, strict=False):
            if contestant.forfeit:
                standing.forfeits[contestant.forfeit] += 1
                continue
            row = result_row(
                game, moves[-1].state, seed, seated.index(contestant), played["score"], len(moves)
            )
            standing.results[number] = float(row[game.headline])
            standing.cut_off += row["cut_off"]
            standing.replay = standing.replay or replay_of(
                game, list(map(name_of, seated)), moves, row
            )
