from playwright.sync_api import expect

import puzzlekit as pk


def test_a_round_is_played_against_bots_by_mouse_and_keys(lab, page):
    game = pk.make("sushigo", rounds=1)
    lab.run('pk.play_yourself(pk.make("sushigo", rounds=1), seed=1, against="first")')
    board = page.locator(".pk-board")
    stage = board.locator(".pk-stage")
    stage.click(position={"x": 20, "y": 20})  # the first click only takes the keyboard
    expect(board).to_be_focused()
    opening = game.parse(stage.get_attribute("aria-label"))
    assert opening.hands[1] == ("?",) * 8
    stage.click(position={"x": stage.bounding_box()["width"] - 30, "y": 60})
    page.wait_for_function("stage => stage.ariaLabel.includes('table')", arg=stage.element_handle())
    assert game.parse(stage.get_attribute("aria-label")).tables[0] == opening.hands[0][-1:]
    for move in range(2, 9):
        page.keyboard.press("ArrowDown")
        expect(board.locator(".pk-counter")).to_have_text(f"Move {move}")
    expect(board.get_by_role("status")).to_contain_text("Game over. First place:")
