from lab_driver import point_on, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.games.drop7 import drawing as drop7_drawing
from puzzlekit.games.tetris import drawing as tetris_drawing
from puzzlekit.games.tetris.piece_drawing import DANGER, NEUTRAL, SHADES

NEARLY_FULL = """
class NearlyFull(type(pk.make("drop7"))):
    name = "nearly-full"

    def start(self, rng):
        return self.parse("next 5 rise 3 / ###.###" + "/#######" * 6)

pk.play_yourself(NearlyFull())
"""


def click(board, x, button="left"):
    stage = board.locator(".pk-stage")
    wait_until_ready(board)
    stage.click(position=point_on(stage, x, 150), button=button)


def tetris_x(columns):
    return tetris_drawing.MARGIN + tetris_drawing.CELL * columns


def drop7_x(column):
    return drop7_drawing.at((column, 0))[0]


def losing_mark(board, cell):
    place = "translate({} {})".format(*drop7_drawing.at(cell))
    return board.locator(f'g[transform="{place}"] circle[stroke="{drop7_drawing.DANGER}"]')


def test_tetris_is_turned_by_mouse_and_keeps_its_colours_and_its_losing_piece(lab, page):
    game = pk.make("tetris", height=6)
    actions = iter([(1, 7), (1, 7), (0, 7)])
    states = pk.play(game, lambda *_: next(actions), seed=1).states
    assert [state.pieces for state in states] == ["S", "S", "J", ""]
    lab.run('pk.play_yourself(pk.make("tetris", height=6), seed=1)')
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    aim = board.locator(".pk-spoken", has_text="rotation")

    for state in states[1:3]:
        click(board, tetris_x(8.2), button="right")
        expect(aim).to_have_text("rotation 1, column 7")
        expect(page.locator(".lm-Menu")).to_have_count(0)
        expect(stage).not_to_contain_text("will lose")
        click(board, tetris_x(8.2))
        expect(stage).to_have_attribute("aria-label", str(state))
        expect(aim).to_have_text("rotation 0, column 7")  # unturned, and under the pointer

    expect(stage).to_contain_text("will lose")
    click(board, tetris_x(8.2))
    expect(board.get_by_role("status")).to_contain_text(
        "The J piece sticks out above the dashed line."
    )
    expect(stage).to_contain_text("game over")
    for name, count in [("S", 2), ("J", 1), (NEUTRAL, 0)]:
        expect(stage.locator(f'path[fill="{SHADES[name].face}"]')).to_have_count(count)
    expect(stage.locator(f'path[fill="{DANGER}"]')).to_be_visible()


def test_drop7_explains_a_full_column_and_both_ways_of_losing(lab, page):
    game = pk.make("drop7", rules="blitz")

    def highest(game, state, rng):
        return max(game.actions(state), key=lambda column: len(state.columns[column]))

    replay = pk.play(game, highest, seed=1)
    lab.run('pk.play_yourself(pk.make("drop7", rules="blitz"), seed=1)', NEARLY_FULL)
    board = page.locator(".pk-board").first
    nearly_full = page.locator(".pk-board").nth(1)
    wait_until_ready(nearly_full)

    click(board, drop7_x(0))  # the first click only takes the keyboard
    for column, state in zip(replay.actions, replay.states[1:], strict=True):
        click(board, drop7_x(column))
        expect(board.locator(".pk-stage")).to_have_attribute("aria-label", str(state))
    expect(board.get_by_role("status")).to_contain_text("The rising floor pushes a disc")
    heights = [len(codes) for codes in replay.states[-1].columns]
    expect(losing_mark(board, (heights.index(7), drop7_drawing.HAND_ROW))).to_be_visible()

    status = nearly_full.get_by_role("status")
    click(nearly_full, drop7_x(1))
    expect(nearly_full.locator(".pk-stage")).to_contain_text("full")
    click(nearly_full, drop7_x(1))
    expect(status).to_have_text("That column is full.")
    expect(nearly_full.locator(".pk-counter")).to_have_text("Move 0")
    click(nearly_full, drop7_x(3))
    expect(status).to_contain_text("The board is full")
    expect(losing_mark(nearly_full, (3, 6))).to_be_visible()
