import re

from lab_driver import point_on, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.games.blocks import drawing as blocks_drawing
from puzzlekit.games.four import drawing

MAZE = pk.make("maze:layout=S.E,noise=0")
STEERING = """
maze = pk.make("maze:layout=S.E,noise=0")
Q = pk.Table()

def update(state, action, reward, next_state):
    if action == "down":
        reward = reward / 0
    ahead = max((Q[next_state, a] for a in maze.actions(next_state)), default=0)
    Q[state, action] = reward + ahead / 2

pk.steer(maze, Q, update)
"""


def test_a_maze_is_steered_by_keys_while_q_changes(lab, page):
    start, middle, way_out = MAZE.states()
    lab.run(STEERING)
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    stage.click()
    expect(board).to_be_focused()
    for key in ("ArrowRight", "d", "Enter", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    Q = {(way_out, "exit"): 10, (middle, "right"): 5}
    expect(stage).to_have_attribute("aria-label", MAZE.draw_q(Q, way_out).text)
    expect(board).to_contain_text("went from 0 to 5")

    page.get_by_role("button", name="Start a new game").click()
    page.get_by_role("button", name="Start again").click()
    expect(stage).to_have_attribute("aria-label", MAZE.draw_q(Q, start).text)
    page.keyboard.press("ArrowDown")
    expect(board).to_contain_text("ZeroDivisionError")
    expect(board).to_contain_text("reward = reward / 0")
    expect(page.locator(".jp-CodeCell")).to_have_count(2)


def test_four_is_won_by_mouse_and_keys(lab, page):
    lab.run('pk.play_yourself("four", against="first")')
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    column_5 = point_on(stage, drawing.MARGIN + 5.5 * drawing.CELL, 150)
    stage.click(position=column_5)  # the first click only takes the keyboard
    expect(board).to_be_focused()
    stage.click(position=column_5)
    for key in ("ArrowLeft", "ArrowDown") * 3:
        wait_until_ready(board)
        page.keyboard.press(key)
    expect(board.get_by_role("status")).to_contain_text("Game over. X has 4 in a row.")
    assert stage.get_attribute("aria-label").endswith("O . X X X X .")


def test_blocks_is_played_by_mouse_and_keys(lab, page):
    lab.run('pk.play_yourself("blocks:size=4,piece_set=##,turns=3")')
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    left_of_row_2 = point_on(stage, *blocks_drawing.centre_of((2, 0)))
    stage.click(position=left_of_row_2)  # the first click only takes the keyboard
    expect(board).to_be_focused()
    stage.click(position=left_of_row_2)
    expect(stage).to_have_attribute("aria-label", re.compile(r"# # \. \.\s\. \. \. \.$"))
    wait_until_ready(board)
    stage.click(position=left_of_row_2)
    expect(board.get_by_role("status")).to_contain_text("a block is in its way")
    for key in ("ArrowRight", "d", "Enter", "w", "ArrowUp", " "):
        wait_until_ready(board)
        page.keyboard.press(key)
    expect(board.get_by_role("status")).to_contain_text("Game over.")
    expect(board).to_contain_text("Score 1")
    assert stage.get_attribute("aria-label").endswith(". . # #\n. . . .\n. . . .\n. . . .")
