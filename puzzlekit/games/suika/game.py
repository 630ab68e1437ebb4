"""Suika under the game contract. The rules are in rules.py, and the engines in world and twin."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from puzzlekit.core.errors import unknown, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game
from puzzlekit.games.suika import drawing, rules, twin, world
from puzzlekit.games.suika import state as pile
from puzzlekit.games.suika.film import Film
from puzzlekit.games.suika.rules import RULES, WIDTH, Fall
from puzzlekit.games.suika.state import LONGEST_WAIT, Pile

Action: TypeAlias = int | str

ENGINES = {"pymunk": world.drop, "fast": twin.drop}
CONTROLS = ("pixels", "cursor")
CURSOR_MOVES = ("left", "right", "drop")
KEY_STRIDE = 15  # pixels that a person's aim moves for one key


@dataclass(frozen=True)
class Suika(Game[Pile, Action]):
    """Suika, in a box 500 pixels wide.

    Actions: the x, from 0 to 499, at which the held circle is let go.
    Reward: twice the type, for each two circles of a type that touch and merge into the next.
    Chance: a jitter of up to half a pixel, and the circle after next, from type 1 to 5. As the
    jitter comes before the fall, an afterstate is only the choice, and all points come by chance.
    End: a drop's first contact leaves its centre above the rim.
    Options: `physics` is "pymunk", or "fast" for its compiled twin. `rules` is "study" or
    "arcade". `height` is the rim's. With `controls="cursor"` the actions are "left" and "right",
    by one pixel, and "drop"; a cursor that has moved 500 times must drop.
    """

    physics: str = "pymunk"
    rules: str = "study"
    controls: str = "pixels"
    height: int = 600

    name: ClassVar[str] = "suika"
    encoding: ClassVar[str] = "puzzlekit.games.suika.encoding:encoding"
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "left": ("ArrowLeft", "a"),
        "drop": ("ArrowDown", "s", " "),
        "right": ("ArrowRight", "d"),
    }
    agents: ClassVar[Mapping[str, str]] = {
        "type_matching": "puzzlekit.games.suika.study:type_matching",
        "monte_carlo": "puzzlekit.games.suika.study:monte_carlo",
        "regression": "puzzlekit.games.suika.cursor:regression",
        "q": "puzzlekit.games.suika.cursor:q",
        "landing_rule": "puzzlekit.games.suika.deep:landing_rule",
        "dqn": "puzzlekit.games.suika.deep:dqn",
        "weighted": "puzzlekit.games.suika.planner:weighted",
        "best": "puzzlekit.games.suika.planner:best",
    }
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.suika.cursor:QLearning",
        **{
            name: f"puzzlekit.games.suika.deep:{name}"
            for name in ("study_dqn", "repaired_dqn", "long_dqn")
        },
        "cross_entropy": "puzzlekit.games.suika.planner:cross_entropy",
        "outlook": "puzzlekit.games.suika.outlook_training:OutlookLearning",
    }

    def __post_init__(self) -> None:
        for option, choices in (("physics", ENGINES), ("rules", RULES), ("controls", CONTROLS)):
            if getattr(self, option) not in list(choices):
                raise unknown(f"choice of Suika's {option} called", getattr(self, option), choices)
        vars(self)["height"] = whole("height", self.height, 100, 800)

    def start(self, rng: Rng) -> Pile:
        key, cursor = key_of(rng), WIDTH // 2 if self.controls == "cursor" else None
        return Pile(
            b"", rules.deal(key, 0), rules.deal(key, 1), self.rules, self.height, False, cursor
        )

    def actions(self, state: Pile) -> Sequence[Action]:
        if state.lost or state._aim is not None:
            return ()
        if state.cursor is None:
            return range(WIDTH)
        return CURSOR_MOVES if state._waited < LONGEST_WAIT else ("drop",)

    def afterstate(self, state: Pile, action: Action) -> tuple[Pile, int]:
        move, cursor = self.legal(state, action), state.cursor
        same = state._circles, state.held, state.next, state._rules, state._height, False
        if isinstance(move, int):
            return Pile(*same, None, 0, move), 0
        if move == "drop" or cursor is None:
            return Pile(*same, cursor, 0, cursor), 0
        moved = max(0, cursor - 1) if move == "left" else min(WIDTH - 1, cursor + 1)
        return Pile(*same, moved, state._waited + 1), 0

    def chance(self, after: Pile, rng: Rng) -> tuple[Pile, int]:
        key = key_of(rng)
        return (after, 0) if after._aim is None else self._dropped(after, key, None)

    def outcomes(self, after: Pile) -> list[tuple[float, Pile, float]] | None:
        return [(1.0, after, 0)] if after._aim is None else None

    def model(self) -> "Suika":
        return dataclasses.replace(self, physics="fast")

    def candidates(self, state: Pile) -> Sequence[Action]:
        """Over each twin that can be seen, and at even steps."""
        if not isinstance(self.actions(state), range):
            return self.actions(state)
        return sorted({*pile.over_twins(state), *range(12, WIDTH, 25)})

    def parse(self, text: str) -> Pile:
        return pile.read(text, self.rules, self.height, self.controls == "cursor")

    def measures(self, state: Pile) -> dict[str, float]:
        return {"top_type": int(state._array[:, 0].max(initial=0))}

    def frames(self, state: Pile, action: Action, key: int) -> list[Scene]:
        after, film = self.afterstate(state, action)[0], Film()
        if after._aim is None:
            return [dataclasses.replace(after.draw(), seconds=0.02)]
        following, _ = self._dropped(after, key, film)
        return [*drawing.motion(after, _fall(after, key), film), following.draw()]

    def aim(self, state: Pile, aimed: Any, control: str | float | None) -> Aim | None:
        if state.cursor is not None:
            return None
        x = drawing.x_at(control) if isinstance(control, float) else aimed
        x = (WIDTH // 2 if x is None else x) + KEY_STRIDE * (
            (control == "right") - (control == "left")
        )
        x = max(0, min(WIDTH - 1, x))
        return Aim(x, drawing.still(state, x))

    def _dropped(self, after: Pile, key: int, film: Film | None) -> tuple[Pile, int]:
        fall, rule_set = _fall(after, key), RULES[after._rules]
        if fall.y > after._height:
            return dataclasses.replace(after, lost=True, _aim=None), 0
        circles, points = ENGINES[self.physics](after._array, rule_set, fall, film)
        lost = rules.is_over(circles, after._height, rule_set.rest_loses)
        coming = after.next, rules.deal(key, 0)
        return Pile(
            circles.tobytes(), *coming, after._rules, after._height, lost, after.cursor
        ), points


def _fall(after: Pile, key: int) -> Fall:
    radii, aim = RULES[after._rules].radii, after._aim or 0
    return Fall(after.held, *rules.fall(after._array, radii, after._height, after.held, aim, key))
