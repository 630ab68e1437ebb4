"""The diagrams of 13_monte_carlo."""

import statistics
from typing import Any

from puzzlekit.core.keys import Dice
from puzzlekit.draw.canvas import BLUE, GREEN, GREY, INK, ORANGE, RED, Canvas, Point, Shape
from puzzlekit.draw.scene import Scene, Sprite
from puzzlekit.game import AnyGame, make
from puzzlekit.games.suika import fruit

BOARD = "256 128 32 8 / 8 16 64 4 / 4 8 2 . / 2 4 2 ."
ROLLOUTS = 3  # for each move
LONGEST_LINE = 270  # pixels


def one_try(game: AnyGame, state: Any, action: str, dice: Dice) -> list[float]:
    """The rewards of an action, and of the random moves that follow it until the game ends."""
    rewards = []
    while True:
        state, reward = game.step(state, action, dice.below(2**31))
        rewards.append(reward)
        if not game.actions(state):
            return rewards
        action = dice.shuffled(game.actions(state))[0]


def zigzag(start: Point, moves: int, move_width: float) -> list[Point]:
    """A line with one bend for each move."""
    x, y = start
    return [(x + move * move_width, y + 3 * (move % 2)) for move in range(moves + 1)]


def fan_of_rollouts() -> Canvas:
    """A real position of 2048, with three real rollouts for each of its moves."""
    game = make("2048")
    board = game.parse(BOARD)
    dice = Dice(0)
    tries = {
        action: [one_try(game, board, action, dice) for _ in range(ROLLOUTS)]
        for action in game.actions(board)
    }
    most_moves = max(len(rewards) for group in tries.values() for rewards in group)
    means = {action: statistics.mean(map(sum, group)) for action, group in tries.items()}

    canvas = Canvas(760, 345)
    picture = canvas.position(95, 190, board, scale=0.55)
    for x, heading in [(250, "first move"), (460, "random moves, and their points"), (700, "mean")]:
        canvas.text(x, 24, heading, GREY, bold=True)
    for row, (action, group) in enumerate(tries.items()):
        y = 88 + 102 * row
        colour = GREEN if means[action] == max(means.values()) else BLUE
        move = canvas.box(250, y, action, colour, width=66)
        canvas.arrow(picture.right, move.left, colour=colour)
        for offset, rewards in zip((-28, 0, 28), group, strict=True):
            line = zigzag((320, y + offset), len(rewards), LONGEST_LINE / most_moves)
            canvas.line([move.right, *line], colour)
            canvas.text(line[-1][0] + 8, y + offset, f"{sum(rewards):g}", size=14, anchor="start")
        canvas.box(700, y, f"{means[action]:.0f}", colour, width=60)
    return canvas


RADIUS_OF_TYPE_1 = 7.7
ZOOM = 1.7


def draw_fruit(canvas: Canvas, x: float, y: float, circle_type: int) -> Shape:
    """A circle as the game draws it."""
    radius = ZOOM * RADIUS_OF_TYPE_1 * circle_type
    reach = 1.5 * radius  # which leaves room for its leaves
    sprite = Sprite(fruit.numbered(circle_type, radius), reach, reach)
    canvas.position(x, y, Scene(2 * reach, 2 * reach, (sprite,), str(circle_type)))
    return Shape(x, y, 2 * radius, 2 * radius, is_round=True)


def draw_box(canvas: Canvas, left: float, title: str, circles: dict[int, float]) -> None:
    """Part of a Suika box. `circles` gives, for each type, the x of a circle on the floor."""
    floor = 215
    canvas.text(left + 115, 24, title, bold=True)
    canvas.line([(left, floor), (left + 230, floor)], INK, 2.5)
    for circle_type, x in circles.items():
        radius = ZOOM * RADIUS_OF_TYPE_1 * circle_type
        centre = left + ZOOM * (x - 60)
        draw_fruit(canvas, centre, floor - radius, circle_type)
    top = floor - 2 * ZOOM * RADIUS_OF_TYPE_1 * max(circles)
    canvas.line([(left, top), (left + 230, top)], GREY, 1, dashed=True)
    canvas.text(left + 230, top - 12, "height", GREY, 13, anchor="end")


def judged_turn() -> Canvas:
    """The drop of the example for exercise 13.3, and the three parts of its reward."""
    canvas = Canvas(760, 235)
    draw_box(canvas, 15, "before", {2: 100, 4: 153})
    dropped = draw_fruit(canvas, 83, 72, 2)
    canvas.arrow(dropped, (83, 154))
    draw_box(canvas, 275, "after", {3: 100, 4: 153})
    parts = {"one merge": 3, "the pile is no higher": 1, "the 3 touches a 4": 1}
    for row, (reason, points) in enumerate((parts | {"in all": sum(parts.values())}).items()):
        is_total = reason not in parts
        canvas.text(545, 90 + 32 * row, reason, anchor="start", bold=is_total)
        canvas.text(735, 90 + 32 * row, str(points), anchor="end", bold=is_total)
    return canvas


# Made-up drops: what each really earns on average, and the error of its one simulation.
TRUE_POINTS = [4, 9, 6, 11, 8, 3, 9, 6]
ERRORS = [2, -4, -2, -2, 6, 3, 1, -4]
PIXELS_A_POINT = 13


def winners_curse() -> Canvas:
    """Errors that cancel over all the candidates, but not on the one that looks best."""
    canvas = Canvas(700, 275)
    floor = 235
    simulated = [true + error for true, error in zip(TRUE_POINTS, ERRORS, strict=True)]
    canvas.line([(50, floor), (470, floor)], INK)
    canvas.line([(50, floor), (50, 30)], INK, head=True)
    canvas.text(50, 18, "points", size=14)
    canvas.text(260, floor + 20, "eight candidate drops", size=14)
    for index, (true, guess) in enumerate(zip(TRUE_POINTS, simulated, strict=True)):
        x = 85 + 50 * index
        true_y = floor - PIXELS_A_POINT * true
        guess_y = floor - PIXELS_A_POINT * guess
        canvas.box(x, (floor + true_y) / 2, colour=BLUE, width=28, height=floor - true_y)
        canvas.line([(x, true_y), (x, guess_y)], ORANGE, 2)
        canvas.circle(x, guess_y, colour=ORANGE, radius=5, solid=True)
        if guess == max(simulated):
            canvas.text(
                x + 14, guess_y, f"chosen: promises {guess}, earns {true}", RED, 14, "start"
            )
    canvas.box(505, 130, colour=BLUE, width=16, height=22)
    canvas.text(522, 130, "what it really earns", size=14, anchor="start")
    canvas.circle(505, 165, colour=ORANGE, radius=5, solid=True)
    canvas.text(522, 165, "what one simulation says", size=14, anchor="start")
    canvas.text(497, 200, f"The errors add up to {sum(ERRORS)}.", size=14, anchor="start")
    return canvas
