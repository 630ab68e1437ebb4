"""Every entry on the same private seeds. In a game of several players, they play each other."""

import contextlib
import hashlib
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from puzzlekit.arena.episode import result_row
from puzzlekit.arena.replay import Replay, replay_of
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core.keys import Dice, game_seeds
from puzzlekit.game import Agent, AnyGame, name_of
from puzzlekit.grading.sandbox.limits import Limits
from puzzlekit.grading.sandbox.parallel import run_in_threads
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.tournaments import rules
from puzzlekit.grading.tournaments.contestant import Contestant
from puzzlekit.grading.tournaments.entries import Entry

GAMES_IN_EACH_SEAT = 2  # before the tables are drawn again


@dataclass
class Standing:
    """How one entry has done."""

    entry: Entry
    results: list[float]  # for each game; 0 for a forfeit
    forfeits: Counter[str] = field(default_factory=Counter)  # by reason
    cut_off: int = 0
    seconds: float = 0
    moves: int = 0
    replay: Replay | None = None  # of the first game that it finished


class _Table(NamedTuple):
    """The entries that play some games together. In a game for one, each has its own table."""

    counted: list[Standing]
    guests: list[Standing]  # they fill a short table, and their results here do not count
    game_numbers: range


@dataclass(frozen=True)
class _SeatedMatch(Match):
    """A match with a different agent in every seat."""

    seated: Sequence[Agent] = ()

    def seats(self, seat: int) -> list[Agent]:
        return list(self.seated)


@dataclass
class Tournament:
    """The settings of a tournament. `run` plays it."""

    game: AnyGame
    games: int  # for each entry
    course_seed: int
    limits: Limits
    move_ms: float = rules.MOVE_MS
    max_moves: int = rules.MAX_MOVES
    hidden: Sequence[Path] = ()  # from the entries' code
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        # The replays show their seeds, which must not lead back to the seed of the marking.
        digest = hashlib.sha256(f"tournament {self.course_seed}".encode()).digest()
        self.seeds = game_seeds(int.from_bytes(digest[:7]), self.games).tolist()

    def run(self, entries: Sequence[Entry], jobs: int) -> list[Standing]:
        """Play all the games. Returns a standing for each entry, in the same order."""
        standings = [Standing(entry, [0.0] * self.games) for entry in entries]
        playing = []
        for standing in standings:
            if standing.entry.problem:
                standing.forfeits[standing.entry.problem] = self.games
            else:
                playing.append(standing)

        players = self.game.players
        round_length = self.games if players == 1 else GAMES_IN_EACH_SEAT * players
        for first in range(0, self.games, round_length):
            game_numbers = range(first, min(first + round_length, self.games))
            tables = self._draw_tables(playing, game_numbers)
            run_in_threads(f"games from {first + 1}", self._play, tables, jobs, self.cancelled)
        return standings

    def _draw_tables(self, playing: list[Standing], game_numbers: range) -> list[_Table]:
        players = self.game.players
        shuffled = Dice(self.seeds[game_numbers.start]).shuffled(playing)
        tables = []
        for start in range(0, len(shuffled), players):
            counted = shuffled[start : start + players]
            seated_elsewhere = shuffled[:start]
            guests = seated_elsewhere[: players - len(counted)]
            tables.append(_Table(counted, guests, game_numbers))
        return tables

    def _play(self, table: _Table) -> None:
        """Play a table's games. The seats move round by one after each."""
        with contextlib.ExitStack() as sandboxes:
            contestants = []
            for standing in table.counted + table.guests:
                sandbox = sandboxes.enter_context(self._sandbox_for(standing.entry))
                move_seconds = self.move_ms / 1000
                contestants.append(Contestant(standing.entry, self.game, sandbox, move_seconds))
            counted = list(zip(table.counted, contestants, strict=False))
            empty_seats = self.game.players - len(contestants)
            agents: list[Agent] = [*contestants]
            agents += [self.game.agent("random")] * empty_seats

            for number in table.game_numbers:
                for contestant in contestants:
                    contestant.new_game()
                shift = number % self.game.players
                self._play_game(number, agents[shift:] + agents[:shift], counted)

            for standing, contestant in counted:
                standing.seconds += contestant.seconds
                standing.moves += contestant.moves

    def _sandbox_for(self, entry: Entry) -> Sandbox:
        files = {rules.WEIGHTS_FILE: entry.weights.read_bytes()} if entry.weights else {}
        return Sandbox(self.limits, self.hidden, files, self.cancelled)

    def _play_game(
        self, number: int, seated: list[Agent], counted: list[tuple[Standing, Contestant]]
    ) -> None:
        game = self.game
        seed = self.seeds[number]
        moves: list[Move] = []
        match = _SeatedMatch(game, seated[0], None, self.max_moves, seated)
        score = match.run(seed, record=moves)["score"]

        for standing, contestant in counted:
            if contestant.forfeit:
                standing.forfeits[contestant.forfeit] += 1
                continue
            seat = seated.index(contestant)
            row = result_row(game, moves[-1].state, seed, seat, score, len(moves))
            standing.results[number] = float(row[game.headline])
            standing.cut_off += row["cut_off"]
            if standing.replay is None:
                names = [name_of(agent) for agent in seated]
                standing.replay = replay_of(game, names, moves, row)
