"""Every entry on the same private seeds. In a game of several players, they play each other."""

import contextlib
import hashlib
import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from puzzlekit.arena.episode import result_row
from puzzlekit.arena.replay import Replay, play, replay_of
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.files import Fields
from puzzlekit.core.keys import Dice, game_seeds
from puzzlekit.core.settings import spec_of
from puzzlekit.game import Agent, AnyGame, name_of
from puzzlekit.grading.sandbox.limits import Limits
from puzzlekit.grading.sandbox.parallel import run_in_threads
from puzzlekit.grading.sandbox.sandbox import Sandbox
from puzzlekit.grading.tournaments import pytorch, rules
from puzzlekit.grading.tournaments.contestant import Contestant
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.saved_games import FORMAT, Outcome, PlayedGame, SavedGames
from puzzlekit.grading.tournaments.standing import ShownGame, Standing

T = TypeVar("T")

GAMES_IN_EACH_SEAT = 2  # before the tables are drawn again
WARM_UP_MOVES = 100


class _Table(NamedTuple):
    """The entries that play some games together. In a game for one, each has its own table."""

    counted: list[Standing]
    guests: list[Standing]  # they fill a short table, and their results here do not count
    game_numbers: range

    @property
    def entries(self) -> list[Entry]:
        return [standing.entry for standing in self.counted + self.guests]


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
    saved_in: Path | None = None  # the folder that keeps the games played, to resume from
    on_game: Callable[[Standing], None] | None = None  # hears of each game that is counted

    def __post_init__(self) -> None:
        # The replays show their seeds, which must not lead back to the seed of the marking.
        digest = hashlib.sha256(f"tournament {self.course_seed}".encode()).digest()
        self.seeds = game_seeds(int.from_bytes(digest[:7]), self.games).tolist()

    def run(self, entries: Sequence[Entry], jobs: int) -> list[Standing]:
        """Play all the games. Returns a standing for each entry, in the same order."""
        pytorch.refuse_if_missing(entries)
        self._fill_compile_cache(entries)
        standings = [Standing(entry) for entry in entries]
        players = self.game.players
        round_length = self.games if players == 1 else GAMES_IN_EACH_SEAT * players
        for first in range(0, self.games, round_length):
            game_numbers = range(first, min(first + round_length, self.games))
            playing = [standing for standing in standings if not standing.problem]
            tables = self._draw_tables(playing, game_numbers)
            run_in_threads(f"games from {first + 1}", self._play, tables, jobs, self.cancelled)
        for standing in standings:
            while len(standing.results) < self.games:
                standing.add(Outcome(forfeit=standing.problem))
        return standings

    def _fill_compile_cache(self, entries: Sequence[Entry]) -> None:
        """Play the kit's agents that entries name. This only saves time.

        An isolated process cannot add to the cache, so each would otherwise compile them again.
        """
        code = "\n".join(piece for entry in entries for piece in entry.code)
        for name in self.game.agents:
            is_named = re.search(rf"""(["']|agents\.|agents import .*)\b{name}\b""", code)
            if is_named or name == "random":  # which compiles the rules
                with contextlib.suppress(PuzzlekitError):  # it may not suit this variant
                    play(self.game, name, max_moves=WARM_UP_MOVES)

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
        """Count the table's games that were saved, and play the others."""
        saved = SavedGames(self._path_for(table), len(table.counted))
        for number, played in zip(table.game_numbers, saved.games, strict=False):
            with FORMAT.reading(saved.path or ""):
                self._count(table, number, played)
            for standing in table.counted:
                standing.resumed += 1

        with saved, contextlib.ExitStack() as sandboxes:
            contestants = []
            for entry in table.entries:
                sandbox = sandboxes.enter_context(self._sandbox_for(entry))
                contestants.append(Contestant(entry, self.game, sandbox, self.move_ms / 1000))
            for number in table.game_numbers[len(saved.games) :]:
                if all(standing.problem for standing in table.counted):
                    return
                played = self._play_game(table, number, contestants)
                if self.cancelled.is_set():  # which may be what ended the game
                    raise KeyboardInterrupt
                saved.add(played)
                self._count(table, number, played)

    def _path_for(self, table: _Table) -> Path | None:
        """Where a table's games are saved. Whatever could change them changes the name."""
        if self.saved_in is None:
            return None
        kit = metadata.version("puzzlekit")
        game = spec_of(self.game.name, self.game.options)
        limits = [float(limit) for limit in (self.move_ms, self.max_moves, *astuple(self.limits))]
        first_seed = self.seeds[table.game_numbers.start]
        entries = [entry.digest for entry in table.entries]
        facts = repr((kit, game, limits, first_seed, entries, len(table.counted)))
        return self.saved_in / f"{hashlib.sha256(facts.encode()).hexdigest()[:20]}.json"

    def _sandbox_for(self, entry: Entry) -> Sandbox:
        files = {rules.WEIGHTS_FILE: entry.weights.read_bytes()} if entry.weights else {}
        return Sandbox(self.limits, self.hidden, files, self.cancelled)

    def _play_game(self, table: _Table, number: int, contestants: list[Contestant]) -> PlayedGame:
        counted = list(zip(table.counted, contestants, strict=False))
        for standing, contestant in counted:
            contestant.problem = standing.problem or contestant.problem
        for contestant in contestants:
            contestant.new_game()
        agents: list[Agent] = [*contestants]
        seated = self._seated(number, agents, self.game.agent("random"))
        moves, rows = self._run_match(number, seated)

        outcomes = []
        needs_replay = False
        for standing, contestant in counted:
            row = rows[seated.index(contestant)]
            finished = not contestant.forfeit
            outcome = Outcome(
                result=float(row[self.game.headline]) if finished else 0.0,
                forfeit=contestant.forfeit,
                was_stopped=contestant.was_stopped,
                cut_off=finished and row["cut_off"],
                moves=contestant.moves,
                seconds=contestant.seconds,
                compile_seconds=contestant.compile_seconds,
            )
            outcomes.append(outcome)
            needs_replay = needs_replay or (finished and standing.replay is None)
        return PlayedGame(outcomes, [move.action for move in moves] if needs_replay else [])

    def _count(self, table: _Table, number: int, played: PlayedGame) -> None:
        for index, standing in enumerate(table.counted):
            outcome = played.outcomes[index]
            standing.add(outcome)
            if standing.replay is None and played.actions and not outcome.forfeit:
                replay = self._replay(table, number, played.actions, index)
                standing.shown = ShownGame(number, replay)
            if self.on_game:
                self.on_game(standing)

    def _replay(self, table: _Table, number: int, actions: list[Any], index: int) -> Replay:
        """The game with these actions, for the entry that has this index at its table."""
        waiting = iter(actions)

        def repeater(game: AnyGame, state: Any, rng: object) -> Any:
            return game.legal(state, next(waiting))

        moves, rows = self._run_match(number, [repeater] * self.game.players)
        names = [entry.name for entry in table.entries]
        seated = self._seated(number, names, name_of(self.game.agent("random")))
        seat = (index - number) % self.game.players
        return replay_of(self.game, seated, moves, rows[seat])

    def _seated(self, number: int, players: list[T], filler: T) -> list[T]:
        """Who has each seat in a game. The seats move round by one after each."""
        players = players + [filler] * (self.game.players - len(players))
        shift = number % self.game.players
        return players[shift:] + players[:shift]

    def _run_match(self, number: int, seated: list[Agent]) -> tuple[list[Move], list[Fields]]:
        """The moves of a game, and the row of results for each seat."""
        seed = self.seeds[number]
        moves: list[Move] = []
        match = _SeatedMatch(self.game, seated[0], None, self.max_moves, seated)
        score = match.run(seed, record=moves)["score"]
        end = moves[-1].state
        seats = range(self.game.players)
        return moves, [result_row(self.game, end, seed, seat, score, len(moves)) for seat in seats]
