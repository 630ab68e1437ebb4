"""The maze under the game contract. The rules themselves are in rules.py."""

import dataclasses
import functools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

from puzzlekit.core.errors import IllegalAction, PuzzlekitError, number, whole
from puzzlekit.core.keys import Rng
from puzzlekit.draw.scene import Scene
from puzzlekit.game import Game, foreign_state, plain_action
from puzzlekit.games.maze import drawing, rules, tables, value_drawing
from puzzlekit.games.maze.rules import EXIT, EXIT_POINTS, LAYOUTS, MOVES, PIT, START, Cell, Rows
from puzzlekit.games.maze.state import Place, heading_of
from puzzlekit.games.maze.tables import Policy

Outcome: TypeAlias = tuple[float, Place, float]  # (probability, next state, reward)


@dataclass(frozen=True)
class Maze(Game[Place, str]):
    """A maze with a slippery floor, pits and exits.

    Actions: "up", "down", "left", "right". On an exit or a pit, the only action is "exit".
    Reward: `step_reward` for each move. "exit" pays the exit's points, or `pit_reward` in a pit.
    Chance: with the probability `noise`, a move slips to one of its two sides. It pays nothing.
    End: after "exit". A game that is still going after 1,000 moves is cut off.
    Options: `layout` is "corridor", "classic", "cliff", "rooms", or a text such as "S..E/.#.X".
    rules.py explains its signs.
    """

    layout: str = "classic"
    noise: float = 0.2
    step_reward: float = 0
    pit_reward: float = -10

    name: ClassVar[str] = "maze"
    encoding: ClassVar[str] = "puzzlekit.games.maze.encoding:encoding"
    move_limit: ClassVar[int] = rules.MOVE_LIMIT
    keys: ClassVar[Mapping[Any, Sequence[str]]] = {
        "up": ("ArrowUp", "w"),
        "left": ("ArrowLeft", "a"),
        "down": ("ArrowDown", "s"),
        "right": ("ArrowRight", "d"),
        EXIT: ("Enter", "e"),
    }
    key_help: ClassVar[Mapping[Any, str]] = {
        **{move: f"go {move}" for move in MOVES},
        EXIT: "leave by an exit or a pit",
    }
    agents: ClassVar[Mapping[str, str]] = {"best": "puzzlekit.games.maze.agents:best"}

    def __post_init__(self) -> None:
        rows = rules.read_layout(self.layout)
        # A frozen dataclass refuses `self.noise = ...`.
        vars(self).update(
            layout=self.layout if self.layout in LAYOUTS else "/".join(rows),
            noise=number("noise", self.noise, 0, 1),
            step_reward=number("step_reward", self.step_reward),
            pit_reward=number("pit_reward", self.pit_reward),
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy only the options, so that an agent which holds the game never seems to change."""
        return type(self), dataclasses.astuple(self)

    @functools.cached_property
    def rows(self) -> Rows:
        """The layout: `rows[row][column]` is the sign of a cell."""
        return rules.read_layout(self.layout)

    def states(self) -> list[Place]:
        """Every state in which the player can act, in reading order. Exits and pits count."""
        return list(self._places.values())

    def state_at(self, row: int, column: int) -> Place:
        """The state in which the player stands in this cell."""
        row = whole("row", row, most=len(self.rows) - 1)
        column = whole("column", column, most=len(self.rows[0]) - 1)
        if (row, column) not in self._places:
            raise PuzzlekitError(f"There is a wall at row {row}, column {column}.")
        return self._places[row, column]

    def start(self, rng: Rng) -> Place:
        return self._start

    def actions(self, state: Place) -> tuple[str, ...]:
        self.check_state(state)
        if state.going or state.over:
            return ()
        return (EXIT,) if state.rows[state.row][state.column] in rules.WAYS_OUT else MOVES

    def legal(self, state: Place, action: object) -> str:
        self.check_state(state)
        if state.going:
            raise IllegalAction(
                f"{state!r} is an afterstate: its move is chosen, and chance has yet to act. "
                "`game.outcomes(after)` lists the states that may follow."
            )
        return super().legal(state, action)

    def afterstate(self, state: Place, action: str) -> tuple[Place, float]:
        is_plainly_legal = type(action) is str and action in self.actions(state)
        if not is_plainly_legal:
            action = self.legal(state, action)  # which is slower
        return self._afterstates[state.row, state.column, action]

    def step(self, state: Place, action: str, rng: Rng) -> tuple[Place, float]:
        after, reward = self.afterstate(state, action)
        next_state, _ = self.chance(after, rng)
        return next_state, reward

    def outcomes(self, after: Place) -> list[Outcome]:
        self.check_state(after)
        if not after.going:
            return [(1.0, after, 0)]
        return list(self._outcomes[after.row, after.column, after.going])

    def parse(self, text: str) -> Place:
        """The position of a diagram. Its first line is enough, such as "row 2, column 0"."""
        if not isinstance(text, str):
            raise PuzzlekitError(f"A diagram is text, not {type(text).__name__}.")
        heading, _, grid = text.strip().replace("/", "\n").partition("\n")
        place = self._by_heading.get(" ".join(heading.split()))
        if place is None:
            raise PuzzlekitError(
                "A diagram's first line must name a cell of this maze that is not a wall, "
                f"such as {heading_of(self._start)!r}, and not {heading[:60]!r}."
            )
        _, _, own_grid = str(place).partition("\n")
        if grid and "".join(grid.split()) != "".join(own_grid.split()):
            raise PuzzlekitError(f"In this maze, the diagram with that first line is:\n\n{place}")
        return place

    def measures(self, state: Place) -> dict[str, float]:
        self.check_state(state)
        return {"fell": int(state.sign == PIT)}

    def frames(self, state: Place, action: str, key: int) -> list[Scene]:
        move = self.legal(state, action)
        next_state, _ = self.step(state, move, key)
        if move == EXIT:
            return [next_state.draw()]
        return [drawing.moving(self._grid, state.cell, move, next_state.cell, str(next_state))]

    def marked_picture(self, state: Place, action: str) -> Scene:
        move = self.legal(state, action)
        return drawing.position(self._grid, state.cell, move, over=False, text=str(state))

    def why_illegal(self, state: Place, action: Any) -> str:
        self.check_state(state)
        if state.over:
            return "The game is over."
        if state.sign in rules.WAYS_OUT:
            place = "In a pit" if state.sign == PIT else "On an exit"
            return f'{place}, the only action is "exit".'
        if plain_action(action) == EXIT:
            return "There is no exit in this cell."
        return "The moves are up, down, left and right."

    def why_over(self, state: Place) -> str:
        self.check_state(state)
        if not state.over:
            return ""
        ending = "fell into a pit" if state.sign == PIT else "left by an exit"
        return f"The player {ending}, for a reward of {self._exit_reward(state.sign):g}."

    def draw_values(self, V: Mapping[Any, float], policy: Policy | None = None) -> Scene:
        """A picture of V[state] in each cell, and of a policy's arrows. A missing value is 0."""
        values = tables.values_by_cell(self.states(), V)
        moves = {} if policy is None else tables.moves_by_cell(self.states(), policy)
        return value_drawing.values(self.rows, values, moves, self._largest_reward)

    def draw_q(self, Q: Mapping[Any, float], state: Place | None = None) -> Scene:
        """A picture of Q[state, action], as four triangles in each cell. A missing value is 0.

        If `state` is given, the player is shown there.
        """
        if state is not None:
            self.check_state(state)
        actions = {place: self.actions(place) for place in self.states()}
        q_values = tables.q_values_by_cell(actions, Q)
        player = None if state is None else state.cell
        return value_drawing.q_values(self.rows, q_values, player, self._largest_reward)

    def draw_policy(self, policy: Policy) -> Scene:
        """A picture of a policy as arrows. It is a dict, or a function, from state to action."""
        return drawing.policy(self._grid, tables.moves_by_cell(self.states(), policy))

    def draw_path(self, states: Iterable[Place]) -> Scene:
        """A picture of the route through these states, such as a replay's `states`."""
        if not isinstance(states, Iterable):
            raise PuzzlekitError("draw_path takes a list of states, such as a replay's `states`.")
        cells = []
        for state in states:
            self.check_state(state)
            cells.append(state.cell)
        return drawing.path(self._grid, cells)

    def check_state(self, state: object) -> None:
        """Refuse anything but a position in a maze with this layout."""
        if not isinstance(state, Place):
            raise foreign_state(self, state)
        if state.rows != self.rows:
            raise foreign_state(self, state, "it has another layout")

    def _exit_reward(self, sign: str) -> float:
        return self.pit_reward if sign == PIT else float(EXIT_POINTS[sign])

    @property
    def _grid(self) -> drawing.Grid:
        return drawing.Grid(self.rows, pit_reward=self.pit_reward)

    @property
    def _largest_reward(self) -> float:
        """What gets the strongest colour. It is fixed, so that pictures can be compared."""
        return max(abs(reward) for _, reward in self._afterstates.values()) or 1

    # A maze is small, so each move is worked out once and then looked up.

    @functools.cached_property
    def _places(self) -> dict[Cell, Place]:
        cells = rules.open_cells(self.rows)
        return {cell: Place(*cell, self.rows, pit_reward=self.pit_reward) for cell in cells}

    @functools.cached_property
    def _start(self) -> Place:
        return next(place for place in self.states() if place.sign == START)

    @functools.cached_property
    def _afterstates(self) -> dict[tuple[int, int, str], tuple[Place, float]]:
        """The afterstate and the reward, for each (row, column, action)."""
        afterstates = {}
        for place in self.states():
            for action in self.actions(place):
                if action == EXIT:
                    after = dataclasses.replace(place, over=True)
                    reward = self._exit_reward(place.sign)
                else:
                    after = dataclasses.replace(place, going=action)
                    reward = self.step_reward
                afterstates[place.row, place.column, action] = after, reward
        return afterstates

    @functools.cached_property
    def _outcomes(self) -> dict[tuple[int, int, str], list[Outcome]]:
        """What may follow, for each (row, column, move)."""
        outcomes: dict[tuple[int, int, str], list[Outcome]] = {}
        for row, column in self._places:
            for move in MOVES:
                ends = rules.destinations(self.rows, (row, column), move, self.noise)
                outcomes[row, column, move] = [
                    (probability, self._places[cell], 0) for cell, probability in ends.items()
                ]
        return outcomes

    @functools.cached_property
    def _by_heading(self) -> dict[str, Place]:
        afterstates = [after for after, _ in self._afterstates.values()]
        return {heading_of(place): place for place in self.states() + afterstates}
