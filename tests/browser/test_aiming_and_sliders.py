import itertools
import re

from lab_driver import point_on, wait_until_ready
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.games.drop7 import drawing as drop7_drawing
from puzzlekit.games.tetris import drawing as tetris_drawing

TETRIS, DROP7 = pk.make("tetris", height=10), pk.make("drop7")
# Every text that the board shows from now on, however briefly.
WATCH = """stage => {
    window.seen = [];
    new MutationObserver(() => seen.push(stage.textContent)).observe(stage, { childList: true });
}"""


def expect_game(page, game, seed, actions):
    script = iter(actions)
    state = pk.play(game, lambda *_: next(script), seed, max_moves=len(actions)).states[-1]
    expect(page.locator(".pk-counter")).to_have_text(f"Move {len(actions)}")
    expect(page.locator(".pk-stage")).to_have_attribute("aria-label", str(state))
    wait_until_ready(page.locator(".pk-board"))


def press(page, *keys):
    for key in keys:
        wait_until_ready(page.locator(".pk-board"))
        page.keyboard.press(key)


def tetris_column(stage, column):
    return point_on(stage, tetris_drawing.MARGIN + (column + 0.5) * tetris_drawing.CELL, 150)


def drop7_column(stage, column):
    return point_on(stage, drop7_drawing.at((column, 0))[0], 150)


def test_tetris_is_played_by_keyboard_mouse_and_buttons(lab, page):
    assert "".join(s.pieces for s in pk.play(TETRIS, "bcts", 1, max_moves=3).states) == "SSJL"
    lab.run('pk.play_yourself(pk.make("tetris", height=10), seed=1)')
    stage = page.locator(".pk-board .pk-stage")
    stage.click(position=tetris_column(stage, 0))  # the first click only takes the keyboard
    expect(page.locator(".pk-board")).to_be_focused()
    press(page, *["a"] * 3, "ArrowRight", "ArrowUp", "Space")
    expect_game(page, TETRIS, 1, [(1, 2)])
    press(page, "w", *["d"] * 12, "ArrowLeft", "ArrowDown")
    expect_game(page, TETRIS, 1, [(1, 2), (1, 7)])
    stage.click(position=tetris_column(stage, 4))
    expect_game(page, TETRIS, 1, [(1, 2), (1, 7), (0, 3)])
    for name in ("left", "drop"):
        page.get_by_role("button", name=name, exact=True).click()
    expect_game(page, TETRIS, 1, [(1, 2), (1, 7), (0, 3), (0, 2)])
    expect(page.locator(".jp-CodeCell")).to_have_count(2)


def test_drop7_is_played_by_keyboard_and_mouse_and_the_disc_follows_the_pointer(lab, page):
    lab.run('pk.play_yourself("drop7", seed=1)')
    stage = page.locator(".pk-board .pk-stage")
    stage.click(position=drop7_column(stage, 0))
    expect(page.locator(".pk-board")).to_be_focused()
    press(page, *["ArrowLeft"] * 3, "d", "d", "s")
    expect_game(page, DROP7, 1, [2])
    page.mouse.move(0, 0)
    box = stage.bounding_box()
    for column in (5, 1):  # a quick sweep, which must end where the pointer does
        page.mouse.move(box["x"] + drop7_column(stage, column)["x"], box["y"] + 150, steps=5)
    held = "translate({} {})".format(*drop7_drawing.at((1, 7)))
    expect(stage.locator(f'g[transform="{held}"]')).to_have_count(1)
    press(page, "Space")
    wait_until_ready(page.locator(".pk-board"))
    stage.click(position=drop7_column(stage, 6))
    wait_until_ready(page.locator(".pk-board"))
    stage.click(position=drop7_column(stage, 0), button="middle")
    stage.click(position=drop7_column(stage, 4))
    expect_game(page, DROP7, 1, [2, 1, 6, 4])


def test_a_drop7_replay_shows_each_wave_of_a_chain(lab, page):
    replay = pk.play(DROP7, "random", seed=1)
    move = next(n for n, points in enumerate(replay.rewards) if points >= 7**3)
    lab.run('pk.play("drop7", "random", seed=1)')
    page.get_by_role("slider").fill(str(move))
    stage = page.locator(".pk-stage")
    stage.evaluate(WATCH)
    page.get_by_role("button", name="Step forward").click()
    page.wait_for_function("seen.length && !/wave|opens|rises/.test(seen.at(-1))")
    waves = re.findall(r"wave (\d+): \+([\d,]+)", "\n".join(page.evaluate("seen")))
    assert [wave for wave, _ in waves][:3] == ["1", "2", "3"]
    assert sum(int(points.replace(",", "")) for _, points in waves) == replay.rewards[move]
    expect(page.locator(".pk-counter")).to_have_text(f"Move {move + 1} of {len(replay.actions)}")


def test_the_sliders_change_pythons_weights_and_the_play(lab, page):
    weights = {"holes": -4, "landing_height": -1}
    lab.run(
        f'import ipywidgets\npanel = pk.sliders(pk.make("tetris", height=10), {weights}, seed=1)',
        "panel",
        "told, reset = ipywidgets.Label(), ipywidgets.Button(description='Reset')\n"
        "ipywidgets.dlink((panel, 'weights'), (told, 'value'), str)\n"
        "reset.on_click(lambda _: setattr(panel, 'weights', panel.weights | {'holes': -2.5}))\n"
        "ipywidgets.HBox([told, reset])",
    )
    toggle, counter = page.get_by_role("button", name="Play or pause"), page.locator(".pk-counter")
    stage = page.locator(".pk-stage")
    expect(page.get_by_role("button", name="Reset", exact=True)).to_be_visible()
    toggle.click()
    expect(counter).not_to_have_text(re.compile("^Move [0-2]$"))
    toggle.click()
    expect(toggle).to_have_text("Play")
    good = pk.play(TETRIS, TETRIS.agent("weighted", weights=weights), 1).states
    assert stage.get_attribute("aria-label") in list(map(str, good[3:]))

    weights["landing_height"] = 5
    page.get_by_role("slider", name="landing_height").fill("5")
    expect(page.locator(".widget-label").first).to_contain_text("'landing_height': 5}")
    page.get_by_role("button", name="New game").click()
    expect(counter).to_have_text("Move 0")
    stage.evaluate(
        "s => new MutationObserver(() => (window.told ??= []).push(s.ariaLabel))"
        ".observe(s, { attributeFilter: ['aria-label'] })"
    )
    page.get_by_role("combobox", name="Speed").select_option("25")
    toggle.click()
    expect(page.get_by_text(re.compile(r"Lines in the last games: \d+ · \d+"))).to_be_visible()
    toggle.click()
    reckless = TETRIS.agent("weighted", weights=weights)
    ends = [str(pk.play(TETRIS, reckless, seed).states[-1]) for seed in (2, 3)]
    shown = [text for text, _ in itertools.groupby(page.evaluate("told")) if "game over" in text]
    assert shown[:2] == ends

    page.get_by_role("button", name="Reset", exact=True).click()
    expect(page.get_by_role("slider", name="holes")).to_have_value("-2.5")
