"""The diagrams of 00_play."""

import numpy as np

import puzzlekit as pk
from puzzlekit.draw.canvas import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, Canvas

WIDTH = 720
STATE = "2 2 . . / 4 . . . / 8 8 . . / 16 4 . ."  # the one that the lesson starts with
ACTION = "left"


def loop() -> Canvas:
    """One turn of the loop between an agent and its environment."""
    game = pk.make("2048")
    state = game.parse(STATE)
    next_state, reward = game.step(state, ACTION, np.random.default_rng(0))
    top_y, middle_y, bottom_y = 45, 140, 235

    canvas = Canvas(WIDTH, 320)
    agent = canvas.box(255, middle_y, "Agent\nchooses by\nits policy", BLUE, width=130, height=85)
    world = canvas.box(
        465, middle_y, "Environment\napplies the rules\nand the luck", ORANGE, width=140, height=85
    )
    seen = canvas.position(80, middle_y, state, scale=0.4)
    canvas.text(seen.x, seen.top[1] - 16, "1. the state s", bold=True)
    canvas.arrow(seen, agent)

    over = [agent.top, (agent.x, top_y), (world.x, top_y), world.top]
    canvas.line(over, BLUE, thickness=2, head=True)
    canvas.text(WIDTH / 2, top_y - 16, f"2. the action a: {ACTION}", BLUE, bold=True)

    result = canvas.position(640, middle_y, next_state, scale=0.4)
    answer = f"3. the reward r: {reward}\nand the next state s′"
    canvas.text(result.x - 4, result.top[1] - 26, answer, ORANGE, bold=True)
    canvas.arrow(world, result, colour=ORANGE, thickness=2)

    back = [result.bottom, (result.x, bottom_y + 15), (seen.x, bottom_y + 15), seen.bottom]
    canvas.line(back, GREEN, thickness=2, head=True)
    canvas.text(WIDTH / 2, bottom_y + 35, "4. s′ becomes the new s", GREEN, bold=True)
    canvas.text(WIDTH / 2, bottom_y + 58, "The episode ends when s is a terminal state.", GREY)
    return canvas


# What pk.check says of a loop that keeps only the last reward: each line, and its y.
VERDICT = {
    "✗ 00.1 is not right yet: 0 of 3 points.": 35,
    "✗ a 2×2 game   ✗ 2048": 60,
    "It looks as if only the last reward is kept. Add each reward to the score.": 100,
    "This is the simplest case that fails, from the part “a 2×2 game”.": 140,
    "Your `play_game` got these arguments:": 160,
    "It should return `20`, but it returns `0`.": 280,
    'To run your code on these arguments, write `play_game(*pk.case("00.1"))`.': 320,
}
BOLD_LINES = (0, 2)
OPENING = "2 2 / . ."


def verdict() -> Canvas:
    """A wrong verdict, with a note beside each of its parts."""
    notes = {
        "The parts that\npassed or failed": 48,
        "The likely mistake": 100,
        "The case that\nyour code failed": 160,
        "The right result,\nand yours": 275,
        "How to run\nthat case yourself": 320,
    }
    left = 212

    canvas = Canvas(760, 360)
    canvas.box(475, 180, colour=RED, width=550, height=335)
    for index, (line, y) in enumerate(VERDICT.items()):
        spaced = line.replace("   ", "\u2003")  # SVG would show three spaces as one
        canvas.text(left, y, spaced, size=14, anchor="start", bold=index in BOLD_LINES)
    canvas.position(left + 42, 217, pk.make("2048-mini").parse(OPENING), scale=0.5)
    for number, (note, y) in enumerate(notes.items(), 1):
        canvas.text(158, y, note, PURPLE, size=14, anchor="end", bold=True)
        canvas.circle(181, y, str(number), PURPLE, radius=13)
    return canvas


def afterstate() -> Canvas:
    """The certain half of a move, and three of the ways in which chance can finish it."""
    game = pk.make("2048")
    state = game.parse(STATE)
    after, reward = game.afterstate(state, ACTION)
    outcomes = game.outcomes(after) or []
    middle_y = 190

    canvas = Canvas(WIDTH, 365)
    before = canvas.position(80, middle_y, state, scale=0.42)
    slid = canvas.position(335, middle_y, after, scale=0.42)
    canvas.text(before.x, before.top[1] - 16, "state", bold=True)
    canvas.text(slid.x, slid.top[1] - 16, "afterstate", bold=True)
    canvas.arrow(before, slid, colour=BLUE, thickness=2)
    between = (before.x + slid.x) / 2
    canvas.text(between, middle_y - 26, f"the agent\nslides {ACTION}", BLUE, bold=True)
    canvas.text(between, middle_y + 18, f"reward {reward}", BLUE)

    shown = [outcomes[0], outcomes[len(outcomes) // 2 + 1], outcomes[-2]]
    for row, (_, next_state, _) in enumerate(shown):
        board = canvas.position(595, middle_y + 108 * (row - 1), next_state, scale=0.33)
        canvas.arrow(slid.right, board.left, colour=ORANGE, thickness=2, dashed=True)
    canvas.text(595, 18, f"3 of the {len(outcomes)} possible next states", bold=True)
    canvas.text(445, 95, "chance\nadds a tile", ORANGE, bold=True)
    return canvas


def drop7() -> Canvas:
    """One drop that breaks a disc and cracks a grey one."""
    game = pk.make("drop7")
    empty_rows = ". . . . . . . / " * 6
    state = game.parse(f"next 6 / {empty_rows}. . # 3 . . .")
    landed = game.parse(f"next ? rise 9 / {empty_rows}. . # 3 6 . .")
    after, reward = game.afterstate(state, 4)
    steps = {
        "We drop the 6 beside the 3.": state,
        "The run across is 3 discs long,\nso the 3 breaks.": landed,
        f"That earns {reward} points,\nand cracks the grey disc.": after,
    }

    canvas = Canvas(WIDTH, 290)
    boards = []
    for column, (caption, position) in enumerate(steps.items()):
        x = 120 + 240 * column
        boards.append(canvas.position(x, 122, position, scale=0.6))
        canvas.text(x, 258, caption)
    canvas.arrow(boards[0], boards[1])
    canvas.arrow(boards[1], boards[2])
    return canvas
