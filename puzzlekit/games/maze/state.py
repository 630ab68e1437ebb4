"""A position in a maze."""

from dataclasses import dataclass, field

from puzzlekit.draw.scene import Scene
from puzzlekit.game import State
from puzzlekit.games.maze import drawing
from puzzlekit.games.maze.rules import LONGEST_SIDE, Cell, Rows

PLAYER = "@"


@dataclass(frozen=True, slots=True, repr=False)
class Place(State):
    """Where the player is. Rows are counted from the top and columns from the left, from 0."""

    row: int
    column: int
    rows: Rows  # the maze's layout
    going: str = ""  # in an afterstate, the move that has been chosen and may yet slip
    over: bool = False  # whether the player has left by an exit or a pit
    pit_reward: float = field(default=-10, compare=False)  # only for its picture

    @property
    def cell(self) -> Cell:
        """(row, column)."""
        return self.row, self.column

    @property
    def sign(self) -> str:
        """What the layout has in this cell, such as "." or "X"."""
        return self.rows[self.row][self.column]

    def draw(self) -> Scene:
        """The picture of this position."""
        grid = drawing.Grid(self.rows, pit_reward=self.pit_reward)
        return drawing.position(grid, self.cell, self.going, self.over, str(self))

    def __hash__(self) -> int:
        """The number of the cell. Learning looks a state up many times in each move."""
        return self.row * LONGEST_SIDE + self.column

    def __str__(self) -> str:
        grid = [list(signs) for signs in self.rows]
        grid[self.row][self.column] = PLAYER
        return "\n".join([heading_of(self), *(" ".join(signs) for signs in grid)])

    def __repr__(self) -> str:
        """One line, so that a list or a dict of states can be read."""
        return f"<{heading_of(self)}>"


def heading_of(place: Place) -> str:
    """The first line of a diagram, such as "row 2, column 0, going up"."""
    heading = f"row {place.row}, column {place.column}"
    if place.going:
        return f"{heading}, going {place.going}"
    if place.over:
        return f"{heading}, game over"
    return heading
