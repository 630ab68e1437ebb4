"""Sushi Go under the game contract. rules.py has the rules, and kernels/ carries them out."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state, plain_action
from puzzlekit.games.sushigo import diagram, drawing
from puzzlekit.games.sushigo.kernels import layout, rules, scoring, views
from puzzlekit.games.sushigo.kernels.layout import MOVER, NOBODY, PLAYERS, VIEWER, Position
from puzzlekit.games.sushigo.rules import FEWEST_PLAYERS, MOST_PLAYERS, MOST_ROUNDS, PICKS
from puzzlekit.games.sushigo.state import Deal

PICK_NUMBERS = {name: number for number, name in enumerate(PICKS)}
# The length of `Deal.packed`, for each number of players.
PACKED_SIZES = {
    players: layout.blank(players, rounds=1).nbytes
    for players in range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
}
END_OF_ROUND_SECONDS = 2.5  # for which the full tables are shown
SAMPLE_ADVICE = "`game.sample(view, rng)` gives a whole position that agrees with it."


@dataclass(frozen=True)
class SushiGo(Game[Deal, str]):
    """Sushi Go, by Gamewright's rules.

    Actions: a card in your hand; or, with chopsticks on your table, two, such as "egg+squid".
    Seats pick in turn, but no pick is shown until the last is made.
    Reward: always 0. `scores(state)` has each seat's points, and `winners(state)` the winners.
    Chance: the deal of each round. The reveal and the passing belong to the world's half too.
    End: after the last round. Puddings break a tie.
    Options: `players` is 2 to 5, and `rounds` 1 to 3. With `open=True` all hands are face up.
    A position keeps the number of rounds of the game that it came from.
    """

    players: int = 4
    rounds: int = 3
    open: bool = False

    name: ClassVar[str] = "sushigo"
    encoding: ClassVar[str] = "puzzlekit.games.sushigo.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "pick": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
        "use chopsticks": ("ArrowUp", "w"),
    }
    agents: ClassVar[Mapping[str, str]] = {
        "random": "puzzlekit.games.sushigo.agents:random",
        "osla": "puzzlekit.games.sushigo.study:osla",
        "basic_mcts": "puzzlekit.games.sushigo.study:basic_mcts",
        "empirical": "puzzlekit.games.sushigo.study:empirical",
        "dps": "puzzlekit.games.sushigo.agents:dps",
        "ismcts": "puzzlekit.games.sushigo.agents:ismcts",
        "endgame": "puzzlekit.games.sushigo.agents:endgame",
        "best": "puzzlekit.games.sushigo.agents:best",
    }

    def __post_init__(self) -> None:
        # A frozen dataclass refuses `self.players = ...`.
        vars(self).update(
            players=whole("players", self.players, FEWEST_PLAYERS, MOST_PLAYERS),
            rounds=whole("rounds", self.rounds, 1, MOST_ROUNDS),
            open=flag("open", self.open),
        )

    @property
    def headline(self) -> str:
        return "win"

    def check_state(self, state: Deal) -> None:
        """Refuse a state that is not this game's, since a kernel would read outside its array."""
        if not isinstance(state, Deal):
            raise foreign_state(self, state)
        if len(state.packed) != PACKED_SIZES[self.players]:
            players = state.unpack()[PLAYERS]
            raise foreign_state(self, state, f"it has {players} players, not {self.players}")

    def start(self, rng: Rng) -> Deal:
        position = layout.blank(self.players, self.rounds)
        rules.deal(position, key_of(rng))
        return Deal(position.tobytes())

    def actions(self, state: Deal) -> tuple[str, ...]:
        self.check_state(state)
        return _actions(state.packed)

    def legal(self, state: Deal, action: object) -> str:
        """The action as `actions` lists it. If a pair's order does not matter, either will do."""
        actions = self.actions(state)
        action = plain_action(action)
        if isinstance(action, str):
            if action in actions:
                return actions[actions.index(action)]
            swapped = "+".join(reversed(action.split("+")))
            if swapped in actions:
                return swapped
        return super().legal(state, action)  # which raises IllegalAction

    def afterstate(self, state: Deal, action: str) -> tuple[Deal, int]:
        pick = PICK_NUMBERS[self.legal(state, action)]
        position = state.unpack()
        rules.choose(position, pick)
        return Deal(position.tobytes()), 0

    def chance(self, after: Deal, rng: Rng) -> tuple[Deal, int]:
        self.check_state(after)
        position = after.unpack()
        key = key_of(rng)
        if position[VIEWER] != NOBODY:
            raise PuzzlekitError(
                f"This is one seat's view, and the game cannot go on from a view. {SAMPLE_ADVICE}"
            )
        rules.settle(position, key)
        return Deal(position.tobytes()), 0

    def outcomes(self, after: Deal) -> list[tuple[float, Deal, float]] | None:
        """The one state that must follow; or None, where new hands are to be dealt."""
        self.check_state(after)
        position = after.unpack()
        if _ends_round(position) and position[layout.ROUND] < position[layout.ROUNDS]:
            return None
        next_state, reward = self.chance(after, 0)
        return [(1.0, next_state, reward)]

    def player(self, state: Deal) -> int:
        self.check_state(state)
        return int(state.unpack()[MOVER]) % self.players

    def scores(self, state: Deal) -> list[int]:
        """Each seat's score. Maki count once their round ends, and puddings once the game does."""
        self.check_state(state)
        position = state.unpack()
        return [scoring.score_of(position, seat) for seat in range(self.players)]

    def winners(self, state: Deal) -> list[int]:
        self.check_state(state)
        position = state.unpack()
        return [seat for seat in range(self.players) if scoring.win_share(position, seat) > 0]

    def view(self, state: Deal, seat: int) -> Deal:
        self.check_state(state)
        seat = whole("seat", seat, most=self.players - 1)
        position = state.unpack()
        if position.item(VIEWER) not in (NOBODY, seat):
            raise PuzzlekitError(
                f"This is seat {state.viewer}'s view, which lacks what {seat} knows."
            )
        remembered = self.players if self.open else rules.turns_played(position)
        views.hide(position, seat, remembered)
        return Deal(position.tobytes())

    def sample(self, view: Deal, rng: Rng) -> Deal:
        self.check_state(view)
        position = view.unpack()
        views.sample(position, key_of(rng), layout.pick_buffer())
        return Deal(position.tobytes())

    def parse(self, text: str) -> Deal:
        return Deal(diagram.read(text, self.players, self.rounds).tobytes())

    def measures(self, state: Deal) -> dict[str, float]:
        return {"top_score": max(self.scores(state))}

    def frames(self, state: Deal, action: str, key: int) -> list[Scene]:
        """What a move looks like. After a turn's last pick, all the picks are shown together."""
        after, _ = self.afterstate(state, action)
        next_state, _ = self.chance(after, key)
        if not _all_have_picked(after.unpack()):
            return [next_state.draw()]
        return [after.draw(), *_end_of_round_frames(after), next_state.draw()]

    def frames_for(self, state: Deal, action: str, key: int, seat: int) -> list[Scene]:
        """What a move looks like to one seat, which is not shown the picks in the others' hands."""
        after, _ = self.afterstate(state, action)
        next_state, _ = self.chance(after, key)
        return [*_end_of_round_frames(after), self.view(next_state, seat).draw()]

    def aim(self, state: Deal, aimed: str | None, control: str | float | None) -> Aim:
        """Move a person's aim along their hand. "use chopsticks" holds a card, to add a second."""
        actions = self.actions(state)
        seat = self.player(state)
        held, current = _held_and_current(aimed or actions[0], control)
        hand = list(state.hands[seat])
        has_chopsticks = any("+" in action for action in actions)
        if held and has_chopsticks:
            hand.remove(held)
        else:
            held = None

        card_table = state.card_table()
        if isinstance(control, float):
            pointed_at = drawing.card_at(card_table, seat, control)
            if pointed_at in hand:
                current = pointed_at
        current = _move_along(hand, current, control)
        aimed = f"{held}+{current}" if held else current
        return Aim(aimed, drawing.still(card_table, aimed))


@functools.lru_cache(256)  # one move asks for them several times
def _actions(packed: bytes) -> tuple[str, ...]:
    position = Deal(packed).unpack()
    if _all_have_picked(position):
        return ()
    mover = int(position[MOVER])
    if position[layout.hand_of(position, mover) + layout.UNKNOWN]:
        raise PuzzlekitError(
            f"Seat {mover} is to pick, and this view does not show its hand. {SAMPLE_ADVICE}"
        )
    return rules.legal_picks(position, mover)


def _all_have_picked(position: Position) -> bool:
    return bool(position[MOVER] == position[PLAYERS])


def _ends_round(position: Position) -> bool:
    """Whether every seat has picked its last card of the round."""
    return _all_have_picked(position) and bool(position[layout.CARDS_LEFT] == 1)


def _end_of_round_frames(after: Deal) -> list[Scene]:
    """A picture of the full tables before they are cleared, if this afterstate ends a round."""
    position = after.unpack()
    if not _ends_round(position):
        return []
    rules.reveal(position)
    card_table = Deal(position.tobytes()).card_table()
    return [drawing.still(card_table, seconds=END_OF_ROUND_SECONDS)]


def _held_and_current(aimed: str, control: str | float | None) -> tuple[str | None, str]:
    """The card that the chopsticks hold after this control, if any, and the one aimed at."""
    held, _, current = aimed.rpartition("+")
    if control is None:  # a new turn
        return None, current
    if control != "use chopsticks":
        return held or None, current
    if held:  # a second press lets go
        return None, held
    return current, current


def _move_along(hand: Sequence[str], current: str, control: str | float | None) -> str:
    """The card that is aimed at, once "left" or "right" has moved the aim from `current`."""
    kinds = list(dict.fromkeys(hand))
    index = kinds.index(current) if current in kinds else 0
    if control == "left":
        index -= 1
    elif control == "right":
        index += 1
    return kinds[index % len(kinds)]
