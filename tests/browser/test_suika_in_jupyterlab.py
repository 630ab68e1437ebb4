import re

from lab_driver import point_on, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.games.suika import drawing

GAME = 'pk.make("suika", height=200)'
# How many sprites are gliding in each frame that the stage shows from now on.
WATCH = """stage => {
    window.moving = [];
    const count = () => moving.push(stage.getAnimations({ subtree: true }).length);
    new MutationObserver(count).observe(stage, { childList: true });
}"""


def test_suika_is_played_by_mouse_and_its_replay_glides(lab, page):
    game, drops = pk.make("suika", height=200), [100, 400, 250]
    script = iter(drops)
    played = pk.play(game, lambda *_: next(script), seed=1, max_moves=len(drops))
    lab.run(
        f"pk.play_yourself({GAME}, seed=1)",
        f"pk.play({GAME}, lambda *_: 250, seed=1, max_moves=4)",
    )
    board, player = (page.locator(".jp-CodeCell").nth(cell) for cell in (1, 2))
    expect(player.locator(".pk-stage")).to_be_visible()

    stage = board.locator(".pk-stage")
    stage.click(position={"x": 50, "y": 100})  # the first click only takes the keyboard
    expect(board.locator(".pk-board")).to_be_focused()
    for number, x in enumerate(drops, 1):
        wait_until_ready(board.locator(".pk-board"))
        stage.click(position=point_on(stage, drawing.MARGIN + drawing.SCALE * x, 100))
        expect(board.locator(".pk-counter")).to_have_text(f"Move {number}")
    page.wait_for_function(
        "stage => stage.ariaLabel.split('\\n').length == 4", arg=stage.element_handle()
    )
    shown = game.parse(stage.get_attribute("aria-label"))
    for ours, theirs in zip(shown.circles, played.states[-1].circles, strict=True):
        assert ours.type == theirs.type
        assert abs(ours.x - theirs.x) < 3  # a click is rounded to a pixel of the screen

    stage = player.locator(".pk-stage")
    player.get_by_role("slider").fill("3")
    stage.evaluate(WATCH)
    player.get_by_role("button", name="Step forward").click()
    expect(player.locator(".pk-counter")).to_have_text("Move 4 of 4")
    page.wait_for_function("moving.length > 3 && moving.at(-1) == 0")
    assert sum(count > 0 for count in page.evaluate("moving")) >= 3


def test_a_lost_suika_keeps_its_fruit_and_a_full_column_is_named(lab, page):
    game = pk.make("suika", height=100)
    played = pk.play(game, lambda *_: 250, seed=1)
    *safe_drops, _ = played.actions
    lab.run(
        'pk.play_yourself("suika:height=100", seed=1)',
        'pk.play_yourself("four:height=2", against="first")',
    )
    suika, four = (page.locator(".pk-board").nth(number) for number in (0, 1))
    expect(four).to_be_visible()

    stage = suika.locator(".pk-stage")
    suika.focus()
    for number, _ in enumerate(safe_drops, 1):
        wait_until_ready(suika)
        page.keyboard.press("ArrowDown")
        expect(suika.locator(".pk-counter")).to_have_text(f"Move {number}")
    expect(stage).to_contain_text(re.compile("this drop loses|this may lose"))
    wait_until_ready(suika)
    page.keyboard.press("ArrowDown")
    expect(suika.get_by_role("status")).to_contain_text("with its centre above the dashed line.")
    expect(stage).to_contain_text("game over")
    ring = f'circle[stroke="{drawing.WARNING}"]'
    loser = stage.locator("> g").filter(has=page.locator(ring))
    expect(loser).to_have_text(str(played.states[-1].held))
    around = loser.locator(ring).bounding_box()
    rim = stage.locator(f'path[stroke="{drawing.WARNING}"]').bounding_box()
    assert around["y"] + around["height"] / 2 < rim["y"] + rim["height"]

    four.focus()
    for moves in (1, 2):  # the rival drops into column 0
        wait_until_ready(four)
        page.keyboard.press("ArrowDown")
        expect(four.locator(".pk-counter")).to_have_text(f"Move {moves}")
    wait_until_ready(four)
    page.keyboard.press("ArrowDown")
    expect(four.get_by_role("status")).to_contain_text("That column is full.")
    expect(four.locator(".pk-stage")).to_contain_text("full")
    expect(four.locator(".pk-counter")).to_have_text("Move 2")
