"""Suika under the game contract. rules.py has the rules, and two engines carry them out."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from puzzlekit.core.errors import PuzzlekitError, unknown, whole
from puzzlekit.core.keys import Rng, key_of
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Aim, Game, foreign_state
from puzzlekit.games.suika import animation, drawing, fast_engine, pymunk_engine
from puzzlekit.games.suika.animation import Recording
from puzzlekit.games.suika.fruit import FRUITS
from puzzlekit.games.suika.kernels.rules import deal, free_fall, is_lost
from puzzlekit.games.suika.rules import (
    CURSOR_MOVES,
    CURSOR_START,
    LONGEST_WAIT,
    MOST_CIRCLES,
    RULES,
    TYPE,
    WIDTH,
    Fall,
    evenly_spaced,
)
from puzzlekit.games.suika.state import (
    LostPile,
    Pile,
    check_pile,
    over_twins,
    read,
    resting_above_rim,
)

Action: TypeAlias = int | str

ENGINES = {"pymunk": pymunk_engine.drop, "fast": fast_engine.drop}
CONTROLS = ("pixels", "cursor")
PIXELS = range(WIDTH)
EVEN_DROPS = evenly_spaced(20).tolist()
KEY_STRIDE = 15  # pixels that a person's aim moves for one key
CURSOR_FRAME_SECONDS = 0.02


@dataclass(frozen=True)
class Suika(Game[Pile, Action]):
    """Suika, in a box 500 pixels wide.

    Actions: the x, from 0 to 499, at which the held circle is let go.
    Reward: twice the type, for each two circles of a type that touch and merge into the next.
    Chance: a jitter of up to half a pixel, and the circle after next, from type 1 to 5. As the
    jitter comes before the fall, an afterstate is only the choice, and all points come by chance.
    End: a drop's first contact leaves its centre above the rim.
    Options: `physics` is "pymunk", or "fast" for a compiled engine that imitates it. `rules` is
    "study" or "arcade". `height` is the rim's. With `controls="cursor"` the actions are "left"
    and "right", by one pixel, and "drop"; a cursor that has moved 500 times must drop.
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
    key_help: ClassVar[Mapping[Any, str]] = {
        "left": "move the fruit left",
        "drop": "drop the fruit",
        "right": "move the fruit right",
    }
    agents: ClassVar[Mapping[str, str]] = {
        "type_matching": "puzzlekit.games.suika.study:type_matching",
        "monte_carlo": "puzzlekit.games.suika.study:monte_carlo",
        "regression": "puzzlekit.games.suika.cursor:regression",
        "q": "puzzlekit.games.suika.cursor:q",
        "landing_rule": "puzzlekit.games.suika.deep:landing_rule",
        "dqn": "puzzlekit.games.suika.deep:dqn",
        "long_dqn": "puzzlekit.games.suika.deep:long_dqn_agent",
        "weighted": "puzzlekit.games.suika.agents:weighted",
        "best": "puzzlekit.games.suika.agents:best",
    }
    trainers: ClassVar[Mapping[str, str]] = {
        "q": "puzzlekit.games.suika.training:CursorQLearning",
        "study_dqn": "puzzlekit.games.suika.deep:study_dqn",
        "repaired_dqn": "puzzlekit.games.suika.deep:repaired_dqn",
        "long_dqn": "puzzlekit.games.suika.deep:long_dqn",
        "distillation": "puzzlekit.games.suika.distillation:Distillation",
        "cross_entropy": "puzzlekit.games.suika.training:cross_entropy",
        "value_network": "puzzlekit.games.suika.value_training:ValueNetworkTrainer",
    }

    def __post_init__(self) -> None:
        for option, choices in (("physics", ENGINES), ("rules", RULES), ("controls", CONTROLS)):
            chosen = getattr(self, option)
            if chosen not in list(choices):
                raise unknown(f"choice of Suika's {option} called", chosen, choices)
        height = whole("height", self.height, 100, 800)
        object.__setattr__(self, "height", height)  # the class is frozen

    @property
    def mouse_help(self) -> str:  # type: ignore[override]
        if self.controls == "cursor":  # the mouse cannot move it
            return ""
        return "Point at a place, and click to drop the fruit there."

    def start(self, rng: Rng) -> Pile:
        key = key_of(rng)
        cursor = CURSOR_START if self.controls == "cursor" else None
        return Pile(b"", deal(key, 0), deal(key, 1), self.rules, self.height, cursor=cursor)

    def actions(self, state: Pile) -> Sequence[Action]:
        if not isinstance(state, Pile):  # check_pile, without the cost of a call
            raise foreign_state(self, state)
        if state.lost or state.drop_x is not None:
            return ()
        if state.cursor is None:
            return PIXELS
        return CURSOR_MOVES if state.waited < LONGEST_WAIT else ("drop",)

    def afterstate(self, state: Pile, action: Action) -> tuple[Pile, int]:
        action = self.legal(state, action)
        cursor = state.cursor
        waited = 0
        drop_x = None
        if cursor is None:
            drop_x = int(action)
        elif action == "drop":
            drop_x = cursor
        else:
            cursor = max(0, cursor - 1) if action == "left" else min(WIDTH - 1, cursor + 1)
            waited = state.waited + 1
        after = Pile(
            state.packed,
            state.held,
            state.next,
            state.rules,
            state.height,
            state.lost,
            cursor,
            waited,
            drop_x,
        )
        return after, 0

    def chance(self, after: Pile, rng: Rng) -> tuple[Pile, int]:
        check_pile(self, after)
        key = key_of(rng)
        if after.drop_x is None:  # only the cursor has moved
            return after, 0
        return self._settle(after, _fall(after, after.drop_x, key), key)

    def outcomes(self, after: Pile) -> list[tuple[float, Pile, float]] | None:
        check_pile(self, after)
        return [(1.0, after, 0)] if after.drop_x is None else None

    def model(self) -> "Suika":
        """The same game, in the fast engine."""
        return dataclasses.replace(self, physics="fast")

    def candidates(self, state: Pile) -> Sequence[Action]:
        """The drops over each twin that can be seen, and twenty more at even steps."""
        actions = self.actions(state)
        if actions != PIXELS:
            return actions
        return sorted(set(over_twins(state) + EVEN_DROPS))

    def parse(self, text: str) -> Pile:
        return read(text, self.rules, self.height, has_cursor=self.controls == "cursor")

    def measures(self, state: Pile) -> dict[str, float]:
        check_pile(self, state)
        return {"top_type": int(state.array[:, TYPE].max(initial=0))}

    def frames(self, state: Pile, action: Action, key: int) -> list[Scene]:
        after, _ = self.afterstate(state, action)
        if after.drop_x is None:
            return [dataclasses.replace(after.draw(), seconds=CURSOR_FRAME_SECONDS)]
        fall = _fall(after, after.drop_x, key)
        recording: Recording = []
        next_state, _ = self._settle(after, fall, key, recording)
        last = self.decorated(state, action, key, next_state).draw()
        return [*animation.frames(after.box(), fall, recording), last]

    def decorated(self, before: Pile, action: Action, key: int, after: Pile) -> Pile:
        """A lost game keeps the drop that landed above the rim. Finding it needs no engine."""
        if not after.lost:
            return after
        chosen, _ = self.afterstate(before, action)
        if chosen.drop_x is None:
            return after
        landed = _fall(chosen, chosen.drop_x, key).circle
        return LostPile.of(after, landed) if landed.y > before.height else after

    def marked_picture(self, state: Pile, action: Action) -> Scene:
        """The held fruit where this action takes it, with a line to where it would land."""
        after, _ = self.afterstate(state, action)
        return dataclasses.replace(after.draw(), text=str(state))

    def action_in_words(self, state: Pile, action: Action) -> str:
        return action if isinstance(action, str) else f"x = {action}"

    def why_illegal(self, state: Pile, action: Any) -> str:
        if not self.actions(state):
            return "The game is over."
        if state.cursor is None:
            return f"A drop needs a whole number from 0 to {WIDTH - 1}."
        if action in CURSOR_MOVES:
            return f"The cursor has moved {LONGEST_WAIT} times, so it must drop the fruit now."
        return "The moves are left, right and drop."

    def why_over(self, state: Pile) -> str:
        check_pile(self, state)
        if not state.lost:
            return ""
        if len(state.circles) >= MOST_CIRCLES:
            return f"The box is full: it holds {MOST_CIRCLES} fruit."
        too_high = resting_above_rim(state)
        kind = too_high[-1].type if too_high else state.held  # a losing drop stays the held one
        verb = "came to rest" if too_high else "landed"
        return (
            f"The {FRUITS[kind].name} (type {kind}) {verb} with its centre above the dashed line."
        )

    def aim(self, state: Pile, aimed: Any, control: str | float | None) -> Aim | None:
        check_pile(self, state)
        if state.cursor is not None:
            return None
        x = WIDTH // 2 if aimed is None else aimed
        if isinstance(control, float):
            x = drawing.x_in_box(control)
        elif control == "left":
            x -= KEY_STRIDE
        elif control == "right":
            x += KEY_STRIDE
        x = max(0, min(WIDTH - 1, x))
        return Aim(x, state.draw_aimed(x))

    def _settle(
        self, after: Pile, fall: Fall, key: int, recording: Recording | None = None
    ) -> tuple[Pile, int]:
        """Run the engine on from the first contact. Returns the next state, and the points."""
        if fall.circle.y > after.height:
            return dataclasses.replace(after, lost=True, drop_x=None), 0
        rule_set = RULES[after.rules]
        drop = ENGINES[self.physics]
        circles, points = drop(after.array, rule_set, fall, recording)
        next_state = Pile(
            packed=circles.tobytes(),
            held=after.next,
            next=deal(key, 0),
            rules=after.rules,
            height=after.height,
            lost=is_lost(circles, after.height, rule_set.resting_above_rim_loses),
            cursor=after.cursor,
        )
        return next_state, points


def _fall(pile: Pile, x: int, key: int) -> Fall:
    return free_fall(pile.array, pile.radii, pile.height, pile.held, x, key)


def needs_pixels(game: Suika, name: str) -> None:
    """Refuse a game with a cursor, on behalf of the agent or training method of this name."""
    if game.controls != "pixels":
        raise PuzzlekitError(f"{name} drops on a pixel. With a cursor, try regression or q.")


def needs_cursor(game: Suika, name: str) -> None:
    """Refuse a game without a cursor, on behalf of the agent or training method of this name."""
    if game.controls != "cursor":
        raise PuzzlekitError(f"{name} steers a cursor. Give the game the option controls=cursor.")
