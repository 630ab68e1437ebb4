"""The one contract that games and agents meet.

A move has two halves. The player's half leads to an *afterstate*, and the world's half, which
is chance, leads from there to the next *state*:

    state --afterstate(action)--> after --chance(rng)--> state
          '------------------- step(action, rng) ------------'
"""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np

from puzzlekit.core.errors import IllegalAction, PuzzlekitError
from puzzlekit.core.keys import Dice, Rng
from puzzlekit.core.settings import build, parse_spec, spec_of
from puzzlekit.draw.cards import CardTable
from puzzlekit.draw.scene import Scene, picture, text_scene

S = TypeVar("S")  # a game's states
A = TypeVar("A")  # and its actions

Agent: TypeAlias = Callable[[Any, Any, np.random.Generator], Any]

# Each maps a name to "module:attribute", so that nothing is imported until it is asked for.
# puzzlekit.games fills the first, and puzzlekit.agents the second.
GAMES: dict[str, str] = {}
AGENTS_FOR_ANY_GAME: dict[str, str] = {}

TITLES: dict[str, str] = {}  # what people call a game, if that is more than its name in code

ALL_NAN = (
    "The value of every action is NaN (not a number), so none is the best. "
    "Look for a 0 / 0, or for weights that have blown up."
)


class Choice(NamedTuple):
    """What an agent may return instead of a bare action, so that a replay shows its thinking."""

    action: Any
    values: Mapping[Any, float] | Sequence[float]  # by action, or in the order of game.actions

    @classmethod
    def best(cls, values: Mapping[Any, float]) -> "Choice":
        """The first of the actions with the highest value. NaN is never the highest."""
        if not values:
            raise PuzzlekitError("There is no action to choose from. Is the game over?")
        best = max(values, key=values.__getitem__)
        if values[best] != values[best]:  # only NaN differs from itself
            numbers = [action for action, value in values.items() if value == value]
            if not numbers:
                raise PuzzlekitError(ALL_NAN)
            best = max(numbers, key=values.__getitem__)
        return cls(best, values)


class Aim(NamedTuple):
    """A move that a person has lined up but not yet made, and how that looks."""

    action: Any
    scene: Scene


class Encoding(NamedTuple):
    """A game as other libraries need it: numbered actions, and states as arrays from 0 to 1."""

    actions: Sequence[Any]
    observe: Callable[[Any], Any]
    in_turns: bool = False  # whether each player sees the last one's move before choosing


class State:
    """A base for states that draw themselves in a notebook. `str(state)` is the text diagram."""

    __slots__ = ()

    def draw(self) -> Scene:
        return text_scene(str(self))

    def _repr_html_(self) -> str:
        return self.draw().img()


class Game(ABC, Generic[S, A]):
    """The rules of a game. It holds options but no position, so one game serves any number.

    A new game writes `start`, `actions`, `afterstate` and `parse`, and `outcomes` or `chance`
    if it has luck. Everything else has a default. A game with options is a frozen dataclass.
    """

    name: ClassVar[str] = "game"
    agents: ClassVar[Mapping[str, str]] = {}  # its own, beside AGENTS_FOR_ANY_GAME
    trainers: ClassVar[Mapping[str, str]] = {}
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {}  # action or control: its keyboard keys
    key_help: ClassVar[Mapping[Any, str]] = {}  # what each of those does: "turn the piece"
    mouse_help: ClassVar[str] = ""  # how to play with the mouse, in whole sentences
    milestones: ClassVar[Sequence[str]] = ()  # measures that a summary gives as rates, not means
    encoding: ClassVar[str] = ""  # "module:function", which gives the game's Encoding
    move_limit: ClassVar[int] = 100_000  # where a game is cut off, unless `max_moves` is given
    players: int = 1

    @abstractmethod
    def start(self, rng: Rng) -> S:
        """An opening position."""

    @abstractmethod
    def actions(self, state: S) -> Sequence[A]:
        """The legal actions; none once the game is over."""

    @abstractmethod
    def afterstate(self, state: S, action: A) -> tuple[S, float]:
        """The player's half of a move: (afterstate, reward)."""

    @abstractmethod
    def parse(self, text: str) -> S:
        """The position that `str(state)` gives this text diagram for."""

    def outcomes(self, after: S) -> Sequence[tuple[float, S, float]] | None:
        """Each (probability, state, reward) that may follow; None where chance must be sampled."""
        return [(1.0, after, 0)] if type(self).chance is Game.chance else None

    def chance(self, after: S, rng: Rng) -> tuple[S, float]:
        """The world's half of a move: (state, reward)."""
        outcomes = self.outcomes(after)
        if not outcomes:
            raise NotImplementedError(f"{self.name} lists no outcomes, so it must define chance.")
        luck = Dice(rng).uniform()
        for probability, state, reward in outcomes:
            luck -= probability
            if luck < 0:
                return state, reward
        return outcomes[-1][1:]

    def step(self, state: S, action: A, rng: Rng) -> tuple[S, float]:
        """A whole move: (next state, reward)."""
        after, reward = self.afterstate(state, self.legal(state, action))
        following, bonus = self.chance(after, rng)
        return following, reward + bonus

    def afterstates(self, state: S) -> list[tuple[A, S, float]]:
        """(action, afterstate, reward) for each legal action."""
        return [(action, *self.afterstate(state, action)) for action in self.actions(state)]

    def legal(self, state: S, action: object) -> A:
        """`action` in its plain form. Raises IllegalAction if this position does not allow it."""
        actions = self.actions(state)
        try:
            return actions[actions.index(plain_action(action))]
        except ValueError:
            listed = ", ".join(map(repr, actions[:40])) + (", ..." if len(actions) > 40 else "")
            allowed = f"The legal actions are {listed}." if actions else "The game is over."
            problem = f"{plain_action(action)!r} is not a legal action in this position:"
            raise IllegalAction(f"{problem}\n\n{state}\n\n{allowed}") from None

    def player(self, state: S) -> int:
        """The seat that is to move."""
        return 0

    def scores(self, state: S) -> Sequence[float] | None:
        """Each seat's score. None in a solo game, whose score is the sum of its rewards."""
        return None

    def winners(self, state: S) -> Sequence[int]:
        """The seats that share first place."""
        scores = self.scores(state) or [0]
        return [seat for seat, score in enumerate(scores) if score == max(scores)]

    def view(self, state: S, seat: int) -> S:
        """What a seat may know. Its agent is handed this in place of the state."""
        return state

    def sample(self, view: S, rng: Rng) -> S:
        """A whole state that agrees with a view."""
        return view

    def model(self) -> "Game[S, A]":
        """The game that a planner simulates with."""
        return self

    def candidates(self, state: S) -> Sequence[A]:
        """The actions that are worth a planner's time."""
        return self.actions(state)

    def frames(self, state: S, action: A, key: int) -> Sequence[Scene]:
        """For display only: what a move looks like, ending with the next position."""
        return [picture(self.step(state, action, key)[0])]

    def frames_for(self, state: S, action: A, key: int, seat: int) -> Sequence[Scene]:
        """For display only: what a move looks like to one seat, who may not see everything."""
        if self.players == 1:
            return self.frames(state, action, key)
        return [picture(self.view(self.step(state, action, key)[0], seat))]

    def decorated(self, before: S, action: A, key: int, after: S) -> S:
        """For display only: `after`, with what its picture should remember of the move.

        That may be the colour of each piece, or the piece that lost the game. A view passes the
        result back as the next `before`, and to the other methods that are for display.
        """
        return after

    def marked_picture(self, state: S, action: A) -> Scene:
        """For display only: the position, with a mark that shows this legal action."""
        return picture(state)

    def action_in_words(self, state: S, action: A) -> str:
        """For display only: a short name for a legal action, such as "column 3"."""
        return str(action)

    def why_illegal(self, state: S, action: Any) -> str:
        """For a person: a sentence that says why this action cannot be played here."""
        return f"{action} is not possible here."

    def why_over(self, state: S) -> str:
        """For a person: a sentence that says what ended the game; or "", if it needs none."""
        return ""

    def card_tables(self, states: Sequence[S], actions: Sequence[A], seat: int) -> list[CardTable]:
        """For a person in a card game: the screens to show now. Other games have none.

        `states` and `actions` are the game so far, of which only the seat's view may be shown.
        Each screen but the last waits until the person goes on.
        """
        return []

    def aim(self, state: S, aimed: A | None, control: str | float | None) -> Aim | None:
        """For a person: move the aim by one of `keys`, or to the mouse's x.

        The key "drop" or "pick" then plays it. None in a game whose keys are its actions.
        """
        return None

    def aim_at(self, state: S, aimed: A | None, x: float, y: float) -> Aim | None:
        """For a person: aim where the mouse is. Most games need only its x."""
        return self.aim(state, aimed, x)

    def measures(self, state: S) -> dict[str, float]:
        """What else a result records about a game that ended in `state`."""
        return {}

    @property
    def headline(self) -> str:
        """The column of results that agents are ranked by."""
        return "score"

    @property
    def options(self) -> dict[str, Any]:
        """The options that differ from the defaults."""
        game: Any = self
        fields = dataclasses.fields(game) if dataclasses.is_dataclass(game) else ()
        return {f.name: getattr(self, f.name) for f in fields if getattr(self, f.name) != f.default}

    def agent(self, name: str, /, **settings: Any) -> Agent:
        """A built-in agent: `game.agent("expectimax", depth=2)` or `"expectimax:depth=2"`."""
        name, written = parse_spec(name)
        settings = {**written, **settings}
        registry = {**AGENTS_FOR_ANY_GAME, **self.agents}
        agent: Agent = build(f"{self.name} agent", registry, name, settings, self)
        agent.__name__ = spec_of(name, settings)
        return agent


AnyGame: TypeAlias = Game[Any, Any]


def make(name: str, /, **options: Any) -> AnyGame:
    """The game of this name. Its options are keywords, or follow it, as in "tetris:height=10"."""
    name, written = parse_spec(str(name))
    game: AnyGame = build("game", GAMES, name, written | options)
    return game


def title_of(name: str) -> str:
    """What a heading calls the game of this name."""
    return TITLES.get(name, name[:1].upper() + name[1:])


def foreign_state(game: AnyGame, state: object, difference: str = "") -> PuzzlekitError:
    """The error for a state that is not the game's own. `difference` says how it differs."""
    if not difference:
        difference = f"it is of the type {type(state).__name__}"
    advice = "Use the game that the position came from."
    if type(state) is tuple:
        advice = "A move returns two things. Write: state, reward = game.step(...)"
    name = spec_of(game.name, game.options)
    return PuzzlekitError(f"This is not a position of {name}: {difference}. {advice}")


def plain_action(action: Any) -> Any:
    """An action without the NumPy or list form that it may have picked up."""
    if isinstance(action, (np.generic, np.ndarray)):
        action = action.tolist()
    return tuple(map(plain_action, action)) if type(action) in (list, tuple) else action


def as_game(game: AnyGame | str) -> AnyGame:
    """The game itself, given either it or its name."""
    if isinstance(game, (str, int)):
        return make(game)
    if not isinstance(game, Game):
        raise PuzzlekitError(f"The first argument must be a game from pk.make(...), not {game!r}.")
    return game


def as_agent(game: AnyGame, agent: Agent | str) -> Agent:
    """The agent itself, given either it or the name of a built-in one."""
    if isinstance(agent, str):
        return game.agent(agent)
    if not callable(agent):
        raise PuzzlekitError(
            f"An agent is a function agent(game, state, rng) or a name, not {agent!r}. "
            "Pass the function itself, without calling it."
        )
    return agent


def name_of(agent: Agent) -> str:
    return str(getattr(agent, "__name__", type(agent).__name__))
