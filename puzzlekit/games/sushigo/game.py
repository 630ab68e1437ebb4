"""Sushi Go under the game contract. The rules themselves are in rules.py and scoring.py."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from puzzlekit.core.errors import PuzzlekitError, flag, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, plain_action
from puzzlekit.games.sushigo import cards, diagram, drawing, knowledge, rules, scoring
from puzzlekit.games.sushigo.cards import LEFT, MOVER, PICKS, VIEWER
from puzzlekit.games.sushigo.state import Deal

NUMBERS = {name: number for number, name in enumerate(PICKS)}
AGENTS = ("random", "osla", "basic_mcts", "empirical", "dps", "ismcts", "endgame", "best")


@dataclass(frozen=True)
class SushiGo(Game[Deal, str]):
    """Sushi Go, by Gamewright's rules.

    Actions: a card in your hand; or, with chopsticks on your table, two, such as "egg+squid".
    Seats pick in turn, but no pick is shown until the last is made.
    Reward: always 0. `scores(state)` has each seat's points, and `winners(state)` the winners.
    Chance: the deal of each round. The reveal and the passing belong to the world's half too.
    End: after the last round. Puddings break a tie.
    Options: `players` is 2 to 5, and `rounds` 1 to 3. With `open=True` all hands are face up.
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
        name: f"puzzlekit.games.sushigo.agents:{name}" for name in AGENTS
    }

    def __post_init__(self) -> None:
        vars(self)["players"] = whole("players", self.players, 2, 5)
        vars(self)["rounds"] = whole("rounds", self.rounds, 1, 3)
        vars(self)["open"] = flag("open", self.open)

    @property
    def headline(self) -> str:
        return "win"

    def start(self, rng: Rng) -> Deal:
        cells = cards.blank(self.players, self.rounds)
        rules.deal(cells, key_of(rng))
        return Deal(cells.tobytes())

    def actions(self, state: Deal) -> tuple[str, ...]:
        return _actions(state._bytes)

    def legal(self, state: Deal, action: object) -> str:
        """Where the order of a pair makes no difference, either will do."""
        action, actions = plain_action(action), self.actions(state)
        if isinstance(action, str) and action not in actions:
            turned = "+".join(action.split("+")[::-1])
            action = turned if turned in actions else action
        return super().legal(state, action)

    def afterstate(self, state: Deal, action: str) -> tuple[Deal, int]:
        cells = state._cells
        rules.choose(cells, NUMBERS[self.legal(state, action)])
        return Deal(cells.tobytes()), 0

    def chance(self, after: Deal, rng: Rng) -> tuple[Deal, int]:
        cells, key = after._cells, key_of(rng)
        if cells[VIEWER] != cards.NOBODY:
            raise PuzzlekitError(
                "This is one seat's view, and the game cannot go on from a view. "
                "`game.sample(view, rng)` gives a whole position that agrees with it."
            )
        rules.settle(cells, key)
        return Deal(cells.tobytes()), 0

    def outcomes(self, after: Deal) -> list[tuple[float, Deal, float]] | None:
        cells = after._cells
        deals = cells[MOVER] == self.players and cells[LEFT] == 1 and after.round < self.rounds
        return None if deals else [(1.0, *self.chance(after, 0))]

    def player(self, state: Deal) -> int:
        return int(state._cells[MOVER]) % self.players

    def scores(self, state: Deal) -> list[int]:
        """Maki count once their round has ended, and puddings once the game has."""
        cells = state._cells
        return [scoring.score_of(cells, seat) for seat in range(self.players)]

    def winners(self, state: Deal) -> list[int]:
        return [seat for seat in range(self.players) if scoring.win_share(state._cells, seat)]

    def view(self, state: Deal, seat: int) -> Deal:
        cells, seat = state._cells, whole("seat", seat, most=self.players - 1)
        if cells[VIEWER] not in (cards.NOBODY, seat):
            raise PuzzlekitError(
                f"This is seat {state.viewer}'s view, which lacks what {seat} knows."
            )
        knowledge.hide(cells, seat, self.players if self.open else knowledge.turns_played(cells))
        return Deal(cells.tobytes())

    def sample(self, view: Deal, rng: Rng) -> Deal:
        cells = view._cells
        knowledge.sample(cells, key_of(rng), np.empty(cards.MOST_PICKS, np.int64))
        return Deal(cells.tobytes())

    def parse(self, text: str) -> Deal:
        return diagram.read(text, self.players, self.rounds)

    def measures(self, state: Deal) -> dict[str, float]:
        return {"top_score": max(self.scores(state))}

    def frames(self, state: Deal, action: str, key: int) -> list[Scene]:
        """All the picks are shown together; and the full tables, before a round is cleared away."""
        after = self.afterstate(state, action)[0]
        following, cells = self.chance(after, key)[0], after._cells
        if cells[MOVER] < self.players:
            return [following.draw()]
        rules.reveal(cells)
        ended = [drawing.still(Deal(cells.tobytes()), seconds=2.5)] if not cells[LEFT] else []
        return [after.draw(), *ended, following.draw()]

    def frames_for(self, state: Deal, action: str, key: int, seat: int) -> list[Scene]:
        *earlier, last = self.frames(state, action, key)
        return [*earlier[1:], self.view(self.parse(last.text), seat).draw()]

    def aim(self, state: Deal, aimed: str | None, control: str | float | None) -> Aim:
        """The arrows move the last card of the aim. Chopsticks hold it, and add a second."""
        actions, seat = self.actions(state), self.player(state)
        *held, last = (aimed or actions[0]).split("+")
        if control is None:
            held = []
        if control == "use chopsticks":
            held, last = ([], held[0]) if held else ([last], last)
        hand = list(state.hands[seat])
        if held and any("+" in action for action in actions):
            hand.remove(held[0])
        else:
            held = []
        kinds = list(dict.fromkeys(hand))
        pointed = drawing.card_at(state, seat, control) if isinstance(control, float) else last
        place = kinds.index(pointed if pointed in kinds else last if last in kinds else kinds[0])
        place = (place + (control == "right") - (control == "left")) % len(kinds)
        aimed = "+".join([*held, kinds[place]])
        return Aim(aimed, drawing.still(state, aimed))


@functools.lru_cache(256)
def _actions(position: bytes) -> tuple[str, ...]:
    cells, picks = Deal(position)._cells, np.empty(cards.MOST_PICKS, np.int64)
    if cells[MOVER] == cells[cards.PLAYERS]:
        return ()
    if cells[cards.hand_of(cells, cells[MOVER]) + cards.UNKNOWN]:
        raise PuzzlekitError(
            f"Seat {cells[MOVER]} is to pick, and this view does not show its hand. "
            "`game.sample(view, rng)` gives a whole position that agrees with it."
        )
    return tuple([PICKS[pick] for pick in picks[: rules.list_picks(cells, cells[MOVER], picks)]])
