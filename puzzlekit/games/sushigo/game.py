"""Sushi Go under the game contract. rules.py has the rules, and kernels/ carries them out."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.cards import CardTable
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state, plain_action
from puzzlekit.games.sushigo import diagram, drawing, round_end, score_sheet, screens
from puzzlekit.games.sushigo.kernels import layout, rules, scoring, views
from puzzlekit.games.sushigo.kernels.layout import MOVER, NOBODY, PLAYERS, VIEWER, Position
from puzzlekit.games.sushigo.rules import CARDS, FEWEST_PLAYERS, MOST_PLAYERS, MOST_ROUNDS, PICKS
from puzzlekit.games.sushigo.state import Deal

PICK_NUMBERS = {name: number for number, name in enumerate(PICKS)}
# The length of `Deal.packed`, for each number of players.
PACKED_SIZES = {
    players: layout.blank(players, rounds=1).nbytes
    for players in range(FEWEST_PLAYERS, MOST_PLAYERS + 1)
}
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
    key_help: ClassVar[Mapping[Any, str]] = {
        "left": "move to the card on the left",
        "pick": "play the outlined cards",
        "right": "move to the card on the right",
        "use chopsticks": "hold this card, and add a second",
    }
    mouse_help: ClassVar[str] = "Point at a card in your hand, and click to play it."
    lowest_wins: ClassVar[bool] = False  # for the words about the winners
    agents: ClassVar[Mapping[str, str]] = {
        "random": "puzzlekit.games.sushigo.agents:random",
        "osla": "puzzlekit.games.sushigo.study:osla",
        "basic_mcts": "puzzlekit.games.sushigo.study:basic_mcts",
        "tuned_mcts": "puzzlekit.games.sushigo.tuned:tuned_mcts",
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
        if round_end.ends_round(position) and position[layout.ROUND] < position[layout.ROUNDS]:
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
        return [after.draw(), *round_end.frames(after), next_state.draw()]

    def frames_for(self, state: Deal, action: str, key: int, seat: int) -> list[Scene]:
        """What a move looks like to one seat, which is not shown the picks in the others' hands."""
        after, _ = self.afterstate(state, action)
        next_state, _ = self.chance(after, key)
        return [*round_end.frames(after, seat), self.view(next_state, seat).draw()]

    def marked_picture(self, state: Deal, action: str) -> Scene:
        """The position, with the pick outlined in the mover's hand. A view marks only its own."""
        mover = self.player(state)
        if state.viewer not in (None, mover):
            return state.draw()
        return drawing.still(state.card_table(), self.legal(state, action), mover=mover)

    def action_in_words(self, state: Deal, action: str) -> str:
        return action.replace("+", " + ")

    def why_illegal(self, state: Deal, action: Any) -> str:
        if not self.actions(state):
            return "The game is over."
        chosen = str(action).split("+")
        seat = self.player(state)
        hand = state.hands[seat]
        for card in chosen:
            if card not in CARDS:
                return f"There is no card called {card!r}."
            if card not in hand:
                return f"Your hand has no {card}."
        if len(chosen) > 2:
            return "You cannot take more than two cards, even with chopsticks."
        if "chopsticks" not in state.tables[seat]:
            return "You can take two cards only when you have chopsticks on your table."
        return f"Your hand has only one {chosen[0]}."

    def why_over(self, state: Deal) -> str:
        """Who has won, and how any tie was settled. A view calls its own seat "you"."""
        winners = self.winners(state)
        shown = state.card_table()
        if not shown.over:
            return ""
        return score_sheet.verdict_of(shown.rows, winners, shown.viewer, self.lowest_wins)

    def card_tables(
        self, states: Sequence[Deal], actions: Sequence[str], seat: int
    ) -> list[CardTable]:
        """The score sheet, if the last turn ended a round; and then the hand to play from."""
        return screens.screens_of(self, states, actions, seat, face_up=self.open)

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
