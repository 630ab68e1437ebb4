"""Pictures of a maze: a position, a move, a policy and a route. value_drawing.py has the rest."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.maze import rules
from puzzlekit.games.maze.rules import EXIT, EXIT_POINTS, PIT, START, STEPS, WAYS_OUT, Cell, Rows

# Sizes, in pixels.
CELL = 60
MARGIN = 8
GAP = 2  # between two cells
HOLE_LETTERS_WIDTH = 54  # a longer reward gets a smaller font, so that it fits in a pit's hole

WALL_COLOUR = "#4a5565"
FLOOR_COLOUR = "#f6f5f1"
INK = "#1d232b"
FAINT = "#5b6573"
WHITE = "#fff"
# Blue and orange stay apart in every common kind of colour blindness.
GOOD = "#62aee8"
BAD = "#f59a4c"
PLAYER_COLOUR = "#6a3fb5"

DEGREES = {"up": 0, "right": 90, "down": 180, "left": 270}
ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←"}
MOVE_SECONDS = 0.2
SLIP_SECONDS = 0.55


@dataclass(frozen=True)
class Grid:
    """A layout, and the size at which its cells are drawn. A sprite's (0, 0) is a cell's centre."""

    rows: Rows
    size: int = CELL
    pit_reward: float = -10

    def at(self, cell: Cell) -> tuple[float, float]:
        """The (x, y) of a cell's centre."""
        row, column = cell
        return MARGIN + self.size * (column + 0.5), MARGIN + self.size * (row + 0.5)

    def sign(self, cell: Cell) -> str:
        """What the layout has in a cell."""
        row, column = cell
        return self.rows[row][column]

    def square(self, fill: str, inset: float = 0, outline: str = "") -> str:
        """The SVG of a square that fills a cell, or stays `inset` pixels from its edge."""
        side = self.size - GAP - 2 * inset
        box = f'x="{-side / 2:g}" y="{-side / 2:g}" width="{side:g}" height="{side:g}"'
        return f'<rect {box} fill="{fill}" {outline}/>'

    def tile(self, cell: Cell, fill: str) -> Sprite:
        """A cell in one colour. An exit or a pit has a frame, and its name."""
        sign = self.sign(cell)
        svg = self.square(fill)
        if sign in WAYS_OUT:
            svg += self.square("none", inset=3, outline=f'stroke="{INK}" stroke-width="1.5"')
            svg += words("pit" if sign == PIT else "exit", self.size / 5, y=-0.27 * self.size)
        return Sprite(svg, *self.at(cell))

    def start_mark(self) -> Sprite:
        """A small S in the corner of the start."""
        [start] = [cell for cell in rules.open_cells(self.rows) if self.sign(cell) == START]
        corner = 0.36 * self.size
        return Sprite(words(START, self.size / 5, -corner, corner, FAINT), *self.at(start))

    def scene(self, sprites: Iterable[Sprite], text: str, seconds: float = MOVE_SECONDS) -> Scene:
        """The sprites, on a background that shows as a wall wherever no cell covers it."""
        width = 2 * MARGIN + self.size * len(self.rows[0])
        height = 2 * MARGIN + self.size * len(self.rows)
        walls = Sprite(f'<rect width="{width}" height="{height}" rx="8" fill="{WALL_COLOUR}"/>')
        return Scene(width, height, (walls, *sprites), text, seconds)


def words(
    text: str, size: float, x: float = 0, y: float = 0, colour: str = INK, bold: bool = False
) -> str:
    """The SVG of text that is centred on (x, y)."""
    baseline = y + 0.35 * size
    return (
        f'<g transform="translate({x:g} {baseline:g})">{label(text, size, colour, bold=bold)}</g>'
    )


def arrow(move: str) -> str:
    """The SVG of an arrow that points the way of a move."""
    stroke = f'fill="none" stroke="{INK}" stroke-width="3.5" stroke-linecap="round"'
    return f'<path d="M0 14V-14M-9-5L0-14L9-5" {stroke} transform="rotate({DEGREES[move]})"/>'


def text_grid(rows: Rows, entries: Mapping[Cell, str]) -> str:
    """The layout as text, with these entries in place of their cells' signs."""
    width = max(map(len, entries.values()), default=1)
    lines = []
    for row, signs in enumerate(rows):
        cells = [entries.get((row, column), sign) for column, sign in enumerate(signs)]
        lines.append("  ".join(cell.rjust(width) for cell in cells))
    return "\n".join(lines)


def position(grid: Grid, cell: Cell, going: str, over: bool, text: str) -> Scene:
    """The player in a cell, with a mark for any chosen action; or a frame where they have left."""
    if over:
        return grid.scene([*_floor(grid), _chosen_move(grid, cell, EXIT)], text)
    sprites = _floor(grid, cell)
    if going:
        sprites.append(_chosen_move(grid, cell, going))
    sprites.append(Sprite(_player(grid, cell), *grid.at(cell)))
    return grid.scene(sprites, text)


def moving(grid: Grid, start: Cell, move: str, end: Cell, text: str) -> Scene:
    """The player on the way from one cell to the next. After a slip, an arrow shows the aim."""
    sprites = _floor(grid, end)
    origin = grid.at(start)
    slipped = end != rules.neighbour(grid.rows, start, move)
    if slipped:
        sprites.append(_chosen_move(grid, start, move))
    elif end == start:  # it bounces back from a wall
        down, right = STEPS[move]
        origin = (origin[0] + right * CELL / 4, origin[1] + down * CELL / 4)
    sprites.append(Sprite(_player(grid, end), *grid.at(end), origin))
    if slipped:
        sprites.append(Sprite(words("slip", 12, y=-22, bold=True), *grid.at(start)))
    return grid.scene(sprites, text, SLIP_SECONDS if slipped else MOVE_SECONDS)


def policy(grid: Grid, moves: Mapping[Cell, str]) -> Scene:
    """An arrow in each cell that has a move."""
    sprites = _floor(grid)
    sprites += [Sprite(arrow(move), *grid.at(cell)) for cell, move in moves.items()]
    arrows = {cell: ARROWS[move] for cell, move in moves.items()}
    return grid.scene(sprites, f"The policy's move in each cell:\n{text_grid(grid.rows, arrows)}")


def path(grid: Grid, cells: Sequence[Cell]) -> Scene:
    """An arrow for each step of a route, and the player at its end if that is on the floor."""
    sprites = _floor(grid)
    route = [cell for cell, _ in itertools.groupby(cells)]  # without the moves that stayed put
    for start, end in dict.fromkeys(itertools.pairwise(route)):
        sprites.append(_step_arrow(grid, start, end))
    if route and grid.sign(route[-1]) not in WAYS_OUT:
        sprites.append(Sprite(_player(grid, route[-1]), *grid.at(route[-1])))
    listed = " → ".join(map(str, route)) or "none"
    return grid.scene(sprites, f"The route, as (row, column): {listed}")


def _floor(grid: Grid, player: Cell | None = None) -> list[Sprite]:
    """Every cell that is not a wall. The player hides an exit's points, or a pit's hole."""
    sprites = []
    for cell in rules.open_cells(grid.rows):
        sign = grid.sign(cell)
        if sign in EXIT_POINTS:
            points = "" if cell == player else words(f"+{EXIT_POINTS[sign]}", 20, y=5, bold=True)
            sprites += [grid.tile(cell, GOOD), Sprite(points, *grid.at(cell))]
        elif sign == PIT:
            hole = "" if cell == player else _hole(grid.pit_reward)
            sprites += [grid.tile(cell, BAD), Sprite(hole, *grid.at(cell))]
        else:
            sprites.append(grid.tile(cell, FLOOR_COLOUR))
    return [*sprites, grid.start_mark()]


def _hole(reward: float) -> str:
    """The SVG of a pit's hole, with its reward in it."""
    text = f"{reward:+g}".replace("-", "−") if reward else "0"
    size = min(16, HOLE_LETTERS_WIDTH // len(text))
    hole = f'<ellipse cy="7" rx="23" ry="14" fill="{INK}"/>'
    return hole + words(text, size, y=7, colour=WHITE, bold=True)


def _player(grid: Grid, cell: Cell) -> str:
    """The SVG of a face."""
    face = (
        f'<circle r="14" fill="{PLAYER_COLOUR}" stroke="{WHITE}" stroke-width="2"/>'
        f'<circle cx="-5" cy="-2" r="2.6" fill="{WHITE}"/>'
        f'<circle cx="5" cy="-2" r="2.6" fill="{WHITE}"/>'
    )
    if grid.sign(cell) in WAYS_OUT:  # leave room for the cell's name
        return f'<g transform="translate(0 7) scale(1.15)">{face}</g>'
    return face


def _chosen_move(grid: Grid, cell: Cell, move: str) -> Sprite:
    """An arrowhead beside the player; or, for "exit", a frame round the cell."""
    if move == EXIT:
        outline = f'stroke="{PLAYER_COLOUR}" stroke-width="5"'
        return Sprite(grid.square("none", inset=1, outline=outline), *grid.at(cell))
    style = f'fill="{PLAYER_COLOUR}" stroke="{WHITE}" stroke-width="1.5"'
    tip = f'<path d="M-13-18L0-35L13-18z" {style} transform="rotate({DEGREES[move]})"/>'
    return Sprite(tip, *grid.at(cell))


def _step_arrow(grid: Grid, start: Cell, end: Cell) -> Sprite:
    """A line between two cells' centres, with an arrowhead shortly before it leaves the first."""
    x, y = grid.at(start)
    end_x, end_y = grid.at(end)
    length = math.hypot(end_x - x, end_y - y)
    degrees = math.degrees(math.atan2(end_y - y, end_x - x))
    if grid.sign(end) in WAYS_OUT:  # leave the cell's name clear
        length -= CELL / 2 - 4
    stroke = f'stroke="{PLAYER_COLOUR}" stroke-width="4" stroke-linecap="round"'
    line = f'<path d="M0 0H{length:g}" {stroke}/>'
    head = f'<path d="M14-8L27 0L14 8z" fill="{PLAYER_COLOUR}"/>'
    return Sprite(f'<g transform="rotate({degrees:g})">{line}{head}</g>', x, y)
