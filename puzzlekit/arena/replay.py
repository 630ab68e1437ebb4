"""A game that has been played: to watch, to look into, and to keep."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

from puzzlekit.arena import partial, replacements, stopping, titles
from puzzlekit.arena.episode import opening, result_row
from puzzlekit.arena.filming import Film
from puzzlekit.arena.results import NUMBER, check_row
from puzzlekit.arena.runner import Match, Move
from puzzlekit.core import interrupts
from puzzlekit.core.errors import FileError, PuzzlekitError, whole
from puzzlekit.core.files import Format, PathLike, expect, write_text
from puzzlekit.core.settings import spec_of
from puzzlekit.draw.markup import Html, Shown, figure
from puzzlekit.draw.player import Player
from puzzlekit.game import Agent, AnyGame, as_game, make, name_of, plain_action

FORMAT = Format("replay", 1)


@dataclass(frozen=True, repr=False)
class Replay(Shown):
    """Every position and move of one game. In a notebook it shows as a player."""

    _game: AnyGame | None  # None if it was loaded and its game is not at hand
    _about: dict[str, Any]  # the game's name and options, each seat's agent, and any stop
    _opening: Any
    _moves: list[Move]
    result: dict[str, Any]  # the row that `evaluate` would give
    _loaded: bool = False  # if so, it may have been played under other rules
    _viewer: int | None = None  # the seat whose view is shown

    @property
    def score(self) -> float:
        return self.result["score"]  # type: ignore[no-any-return]

    @property
    def interrupted(self) -> bool:
        """Whether the stop button ended the game early."""
        return bool(self._about.get("interrupted"))

    @property
    def agents(self) -> list[str]:
        """The name of the agent in each seat."""
        return list(self._about["agents"])

    @functools.cached_property
    def states(self) -> list[Any]:
        """The opening, then the position after each move."""
        return [self._opening, *(move.state for move in self._moves)]

    @property
    def actions(self) -> list[Any]:
        return [move.action for move in self._moves]

    @property
    def rewards(self) -> list[float]:
        return [move.reward for move in self._moves]

    @property
    def values(self) -> list[dict[Any, float]]:
        """For each move, what the agent thought of each action; empty where it did not say."""
        return [move.values for move in self._moves]

    def seen_by(self, seat: int) -> "Replay":
        """The same game, whose player shows only what this seat could see."""
        if self._game is None:
            raise PuzzlekitError("One seat's view needs the game's rules. Pass `game` to `load`.")
        return dataclasses.replace(self, _viewer=whole("seat", seat, most=self._game.players - 1))

    def summary(self) -> Html:
        return self.window()

    def window(self, first: int | None = None, last: int | None = None) -> Html:
        """The player for some of the moves. Left to itself, it holds the end of a long game."""
        player = self._player()
        return player.output(player.window(first, last), repr(self))

    def widget(self, first: int | None = None, last: int | None = None) -> Any:
        """The player as a live ipywidget, with a `move` that Python can read and set."""
        from puzzlekit.draw.player_widget import PlayerWidget

        player = self._player()
        data = player.window(first, last)
        return PlayerWidget(data=data, move=data["first"], still=player.output(data, repr(self)))

    def film(self) -> Film:
        """For display only: what draws this game's moves."""
        return Film(
            self._game,
            self.agents,
            self.states,
            self._moves,
            self.result,
            self._loaded,
            self._viewer,
        )

    def save(self, path: PathLike) -> None:
        """Store the whole game as JSON; or, if the name ends in .html, as a page that plays it."""
        if str(path).lower().endswith(".html"):
            return write_text(path, self._player().page())
        moves = [
            [move.seat, move.action, move.reward, list(move.values.items()), str(move.state)]
            for move in self._moves
        ]
        stored = {"result": self.result, "opening": str(self._opening), "moves": moves}
        FORMAT.write(path, self._about | stored)

    @classmethod
    def load(cls, path: PathLike, game: AnyGame | None = None) -> "Replay":
        """A saved replay. Pass `game` if it is your own; without it, positions stay as text."""
        stored = FORMAT.read(path)
        with FORMAT.reading(path):
            kinds = {"game": str, "options": dict, "agents": list}
            about = {key: expect(key, stored[key], kind) for key, kind in kinds.items()}
            if stored.get("interrupted"):
                about["interrupted"] = True
            seats = len([expect("an agent", name, str) for name in about["agents"]])
            moves = [_stored_move(move, seats) for move in expect("moves", stored["moves"], list)]
            first = expect("the opening", stored["opening"], str)
            result = stored["result"]
            check_row(result)
            _check_seat(result.get("seat", 0), seats)
            if result["moves"] != len(moves):
                raise ValueError(f"it holds {len(moves):,} of its {result['moves']:,} moves")
            if game is not None and as_game(game).name != about["game"]:
                raise FileError(f"{path} is a game of {about['game']}, not of this game.")
            try:
                rules = make(about["game"], **about["options"]) if game is None else as_game(game)
                parsed = [move._replace(state=rules.parse(move.state)) for move in moves]
                return cls(rules, about, rules.parse(first), parsed, result, _loaded=True)
            except PuzzlekitError:
                return cls(None, about, first, moves, result)

    def __repr__(self) -> str:
        ending = ", cut off" if self.result["cut_off"] else ""
        outcome = f"score {figure(self.score)} in {len(self._moves):,} moves{ending}"
        agents = " v ".join(self.agents)
        text = f"{agents} on {self._game_spec()}, seed {self.result['seed']}: {outcome}"
        caveats = " ".join(self._caveats())
        return f"{text}. {caveats}" if caveats else text

    def _caveats(self) -> list[str]:
        """A word on any moves that were replaced, and on any stop."""
        notes = replacements.sentences(self.result)
        if self.interrupted:
            notes.append(partial.note(f"{len(self._moves):,} moves"))
        return notes

    def _game_spec(self) -> str:
        return spec_of(self._about["game"], self._about["options"])

    def _player(self) -> Player:
        seat = self.result.get("seat", 0)
        title = titles.of_one_game(self._game_spec(), self.agents, seat, self.result["seed"])
        return Player(title, [self.film().reel()], self._caveats())


def _check_seat(seat: Any, seats: int) -> None:
    if not 0 <= expect("a seat", seat, int) < seats:
        raise ValueError(f"it has no agent for seat {seat}")


def _stored_move(stored: Any, seats: int) -> Move:
    """A move whose position is still text."""
    seat, action, reward, pairs, text = expect("a move", stored, list)
    _check_seat(seat, seats)
    hash(plain_action(action))  # an action must be able to be a key of the values
    values = {
        plain_action(option): float(expect("a value", value, *NUMBER))
        for option, value in expect("a move's values", pairs, list)
    }
    expect("a reward", reward, *NUMBER)
    expect("a position", text, str)
    return Move(seat, plain_action(action), reward, values, text)


def replay_of(
    game: AnyGame, agents: list[str], moves: list[Move], result: dict[str, Any]
) -> Replay:
    """The replay of a game whose moves were recorded elsewhere."""
    about = {"game": game.name, "options": game.options, "agents": agents}
    return Replay(game, about, opening(game, result["seed"]), list(moves), result)


@stopping.stoppable()
def play(
    game: AnyGame | str,
    agent: Agent | str,
    seed: int = 0,
    *,
    against: Agent | str | None = None,
    seat: int = 0,
    max_moves: int | None = None,
) -> Replay:
    """Play one game. The seed of any row of `evaluate` gives that very game.

    A notebook's stop button keeps the moves that were made, and sets `interrupted`.
    """
    return named_play(game, agent, None, seed, against, seat, max_moves)


def named_play(
    game: AnyGame | str,
    agent: Agent | str,
    name: str | None,
    seed: int,
    against: Agent | str | None,
    seat: int,
    max_moves: int | None,
) -> Replay:
    """`play`, in which the agent may go by another name than its own."""
    match = Match.of(as_game(game), agent, against, max_moves)
    seat = whole("seat", seat, most=match.game.players - 1)
    moves: list[Move] = []
    seed = whole("seed", seed)
    agents = [name_of(each) for each in match.seats(seat)]
    agents[seat] = name or agents[seat]
    try:
        with interrupts.unwrapped():
            result = match.run(seed, seat, moves)
    except KeyboardInterrupt:
        if not moves or not stopping.in_cell():
            raise
        stopping.end_cell(f"{len(moves):,} moves")
        return _partial_replay(match.game, agents, moves, seed, seat)
    return replay_of(match.game, agents, moves, result)


def _partial_replay(
    game: AnyGame, agents: list[str], moves: list[Move], seed: int, seat: int
) -> Replay:
    rewards = sum(move.reward for move in moves)
    result = result_row(game, moves[-1].state, seed, seat, rewards, len(moves))
    about = {"game": game.name, "options": game.options, "agents": agents, "interrupted": True}
    return Replay(game, about, opening(game, seed), moves, result)
