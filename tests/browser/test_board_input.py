"""What the keyboard, the mouse and a finger do on a board, and what they must never do."""

import re

from lab_driver import point_on, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.games.four import drawing as four_drawing

# A rival that thinks for as long as a file exists.
SLOW_RIVAL = """
import pathlib, time

def slow(game, state, rng):
    while pathlib.Path("thinking").exists():
        time.sleep(0.02)
    return game.actions(state)[0]

pk.play_yourself("four:width=9,height=9,connect=8", against=slow)
"""
SCROLL_OF_NOTEBOOK = "document.querySelector('.jp-WindowedPanel-outer').scrollTop"
SHOW_A_STRIP = """stage => {
    const notebook = stage.closest(".jp-WindowedPanel-outer");
    const shown = notebook.getBoundingClientRect().bottom - stage.getBoundingClientRect().top;
    notebook.scrollTop += 60 - shown;
}"""


def expect_moves(board, moves):
    wait_until_ready(board)
    expect(board.locator(".pk-counter")).to_have_text(f"Move {moves}", timeout=1)


def column(stage, number):
    return point_on(stage, four_drawing.MARGIN + (number + 0.5) * four_drawing.CELL, 150)


def test_no_move_is_made_in_a_position_that_has_not_been_seen(lab, page):
    lab.run(SLOW_RIVAL, 'pk.play_yourself("2048", seed=1)')
    board = page.locator(".pk-board").first
    stage = board.locator(".pk-stage")
    stage.dblclick(position=column(stage, 4))  # it only takes the keyboard
    expect(board).to_be_focused()
    expect_moves(board, 0)

    # A slow double-click, whose second click comes after the rival's answer.
    stage.click(position=column(stage, 4))
    expect_moves(board, 1)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    expect_moves(board, 1)

    for _ in range(3):  # a held key
        page.keyboard.down("Space")
        expect_moves(board, 2)
    page.keyboard.up("Space")

    thinking = lab.folder / "thinking"
    thinking.touch()
    page.keyboard.press("Space")
    expect(board.get_by_role("status")).to_have_text("Your rival is thinking.")
    expect(board.locator(".pk-counter")).to_have_text("Move 3")
    for _ in range(3):
        page.keyboard.press("Space")
    thinking.unlink()
    expect_moves(board, 3)

    # In 2048 every press counts, even while Python is busy; but a held key does not pile up.
    thinking.touch()
    page.keyboard.press("Space")
    expect(board.locator(".pk-counter")).to_have_text("Move 4")
    tiles = page.locator(".pk-board").nth(1)
    tiles.focus()
    for key in "saddw":
        page.keyboard.press(key)
    for _ in range(5):
        page.keyboard.down("a")
    thinking.unlink()
    script = iter(["down", "left", "right", "right", "up", "left"])
    same_game = pk.play("2048", lambda *_: next(script), seed=1, max_moves=6)
    expect_moves(tiles, 6)
    expect(tiles.get_by_role("img")).to_have_attribute("aria-label", str(same_game.states[-1]))


def test_the_notebook_gets_its_own_keys_and_a_button_gets_space(lab, page):
    lab.run('pk.play_yourself("blocks", seed=1)', "runs = []", "runs.append(1); len(runs)")
    board = page.locator(".pk-board")
    cells = page.locator(".jp-CodeCell")
    left = board.get_by_role("button", name="left", exact=True)
    drop = board.get_by_role("button", name="drop", exact=True)

    left.focus()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect_moves(board, 0)
    drop.focus()
    page.keyboard.press("Space")
    expect_moves(board, 1)
    expect(drop).to_be_focused()
    left.click()  # after which Space belongs to the game again
    page.keyboard.press("h")
    expect(board.get_by_role("status")).to_contain_text("would play")
    page.keyboard.press("Space")
    expect_moves(board, 2)

    expect(board.get_by_text("Click the board to play on")).to_be_hidden()
    page.keyboard.press("Escape")
    expect(board).not_to_be_focused()
    expect(board).to_contain_text("Click the board, then play.")
    expect(board.get_by_text("Click the board to play on")).to_be_visible()
    expect(board.locator(".pk-help kbd:visible")).to_have_count(0)
    page.keyboard.press("ArrowDown")
    expect(cells.nth(2)).to_contain_class("jp-mod-active")

    # Enter would make a move here. Each run of the cell brings the saved game back.
    prompt = cells.nth(1).locator(".jp-InputPrompt")
    for keys, run, active in [("Control+Enter", 5, 1), ("Shift+Enter", 6, 2)]:
        board.get_by_role("button", name="Ask an agent").click()
        expect(board.get_by_role("status")).to_contain_text("would play")
        page.keyboard.press(keys)
        expect(prompt).to_have_text(f"[{run}]:")
        expect(board.get_by_role("status")).to_contain_text("unfinished game")
        expect(board.get_by_text("Click the board to play on")).to_be_visible()
        expect(cells.nth(active)).to_contain_class("jp-mod-active")
        expect_moves(board, 2)
    expect(cells).to_have_count(4)


def test_a_board_that_is_taken_comes_into_sight_but_never_moves_under_a_click(lab, page):
    page.set_viewport_size({"width": 1366, "height": 720})
    lab.run("print('line\\n' * 40)", 'pk.play_yourself("four", against="first")', "1", "2")
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    expect(page.locator(".jp-InputPrompt").last).to_have_text("[5]:")
    expect(stage).to_be_attached()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)

    def leave_only_a_strip():
        stage.evaluate(SHOW_A_STRIP)
        box = stage.bounding_box()
        page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 30)
        return box

    box = leave_only_a_strip()
    page.mouse.down()
    page.mouse.up()
    page.clock.run_for(400)
    page.mouse.down(click_count=2)
    page.clock.run_for(2000)
    assert stage.bounding_box() == box
    page.mouse.up(click_count=2)
    page.clock.run_for(600)
    assert stage.bounding_box()["y"] + box["height"] < 720
    stage.dispatch_event("click", {"detail": 1})  # it was on its way when the board moved
    page.clock.resume()
    expect_moves(board, 0)

    leave_only_a_strip()
    page.keyboard.press("Space")
    expect(stage).to_be_in_viewport(ratio=0.99)
    expect_moves(board, 1)


def test_a_swipe_scrolls_the_page_and_two_taps_make_a_move(lab, page):
    page.set_viewport_size({"width": 390, "height": 844})
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    lab.run('pk.play_yourself("four", against="first")', "print('line\\n' * 60)")
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    expect(page.get_by_text("line line")).to_be_attached()

    def touch(number, *rises):
        stage.scroll_into_view_if_needed()
        box = stage.bounding_box()
        place = column(stage, number)
        points = [{"x": box["x"] + place["x"], "y": box["y"] + 200 - rise} for rise in (0, *rises)]
        screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": points[:1]})
        for point in points[1:]:
            screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
        screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    for number in (1, 5):
        touch(number)
        expect(board.locator(".pk-surface .pk-spoken")).to_have_text(f"column {number}")
    expect(board).to_contain_text("Tap the same place again")
    expect_moves(board, 0)
    touch(5)
    expect(stage).to_have_attribute("aria-label", re.compile(r"O \. \. \. \. X \.$"))
    touch(5)
    expect(board).to_contain_text("Tap the same place again")

    before = page.evaluate(SCROLL_OF_NOTEBOOK)
    touch(5, 30, 60, 90)
    page.wait_for_function(f"{SCROLL_OF_NOTEBOOK} > {before}")
    expect_moves(board, 1)
