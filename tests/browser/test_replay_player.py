"""The replay player, on saved pages and in JupyterLab."""

import itertools
import math
import re

import pytest
from audit import PHONE, serious_findings, sideways_scroll
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.agents import mcts
from puzzlekit.games.twenty48 import drawing

# What the browser makes of some SVG, so that it can be compared with a board.
SAME_PICTURE = """(stage, svg) => {
    const expected = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const parts = (root) => [...root.querySelectorAll(":not(g)")].map((node) => node.tagName);
    const places = (root) => [...root.children].map((node) => node.getAttribute("transform"));
    const outline = (root) => [parts(root), places(root), root.textContent].join();
    return outline(stage) === outline(expected);
}"""

# The place of the buttons and the left edges of the bars, at every move.
LAYOUTS = """(view) => {
    const slider = view.querySelector("input");
    const tops = new Set();
    const lefts = new Set();
    for (let move = 0; move <= slider.max; move++) {
        slider.value = move;
        slider.dispatchEvent(new Event("input"));
        tops.add(slider.getBoundingClientRect().top);
        for (const bar of view.querySelectorAll(".pk-value")) lefts.add(bar.offsetLeft);
    }
    return [tops.size, lefts.size];
}"""

# How many points of the tiles lie under the mark, and the middle of the mark's box.
MARK = """() => {
    const mark = document.querySelector("path");
    const covered = [...document.querySelectorAll("rect[width='60']")].flatMap((tile) => {
        const { x, y } = tile.getBoundingClientRect();
        const steps = [0.5, 10, 20, 30, 40, 50, 59.5];
        return steps.flatMap((i) => steps.map((j) => document.elementFromPoint(x + i, y + j)));
    });
    const box = mark.getBoundingClientRect();
    const middle = [box.x + box.width / 2, box.y + box.height / 2];
    return [covered.filter((node) => node === mark).length, ...middle];
}"""

TILES = pk.make("2048")


@pytest.fixture
def show(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def open_saved(shown, tab=page):
        shown.save(tmp_path / "game.html")
        tab.goto((tmp_path / "game.html").as_uri())
        return tab.locator(".pk-replay")

    yield open_saved
    assert errors == []


def expect_picture(stage, scene):
    handle = stage.element_handle()
    waits = f"([stage, svg]) => ({SAME_PICTURE})(stage, svg)"
    stage.page.wait_for_function(waits, arg=[handle, scene.svg()])


def click_curve(chart, share):
    box = chart.bounding_box()
    chart.click(position={"x": share * box["width"], "y": box["height"] / 2})


def test_a_saved_page_has_every_move_and_its_curve_leads_to_any_of_them(page, show):
    replay = pk.play(TILES, "td", seed=11747532803615, max_moves=3000)
    view = show(replay)
    counter = view.locator(".pk-counter")
    expect(counter).to_have_text("Move 0 of 3,000")
    assert not re.search(r"window|\.save|cell", page.locator("body").inner_text())

    chart = view.locator(".pk-chart")
    click_curve(chart, 0.5)
    expect(counter).to_have_text(re.compile(r"Move 1,(49|50)\d of"))
    page.mouse.down()
    page.mouse.move(page.viewport_size["width"] - 1, 10)
    page.mouse.up()
    expect(counter).to_have_text("Move 3,000 of 3,000")
    page.keyboard.press("PageDown")
    expect(counter).to_have_text("Move 2,850 of 3,000")

    chosen = [values[move] for values, move in zip(replay.values, replay.actions, strict=True)]
    falls = [before - after for before, after in itertools.pairwise(chosen)]
    worst = falls.index(max(falls))
    view.get_by_role("button", name="Largest fall").click()
    expect(counter).to_have_text(f"Move {worst:,} of 3,000")
    page.keyboard.press("ArrowRight")
    marked = TILES.marked_picture(replay.states[worst + 1], replay.actions[worst + 1])
    expect_picture(view.locator(".pk-stage"), marked)
    label = re.compile(f"move {worst + 1:,}.* plays {replay.actions[worst + 1]}")
    expect(view.locator(".pk-stage")).to_have_attribute("aria-label", label)

    page.keyboard.press("Home")
    toggle = view.get_by_role("button", name="Play or pause")
    toggle.click()
    expect(counter).not_to_have_text(re.compile("Move [01] of"))
    toggle.click()
    move = int(view.get_by_role("slider").input_value())
    marked = TILES.marked_picture(replay.states[move], replay.actions[move])
    expect_picture(view.locator(".pk-stage"), marked)


def test_a_pair_fits_a_phone_passes_axe_and_never_moves_its_controls(page, show):
    agents = {"careful": "dellacherie", "a_very_long_name_" * 6: "random"}
    watched = pk.watch("tetris:height=8", agents, seed=1, max_moves=40)
    view = show(watched)
    careful, careless = watched.replays.values()
    left, right = view.locator(".pk-screen").all()
    expect(left).to_contain_text(f"the best 8 of {len(careful.values[0])} moves")
    for size, scheme in ((PHONE, "dark"), ({"width": 1200, "height": 800}, "light")):
        page.set_viewport_size(size)
        page.emulate_media(color_scheme=scheme)
        assert view.evaluate(LAYOUTS) == [1, 1]
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        view.get_by_role("slider").fill("39")
        assert sideways_scroll(page) == 0
        assert serious_findings(page) == []
    expect(left).to_contain_text("The agent plays")
    expect(right).to_contain_text(f"Game over.It lasted {len(careless.actions)} moves.")


def test_a_finger_on_the_curve_scrolls_the_page_and_a_tap_jumps(browser, show):
    phone = browser.new_page(viewport={"width": 390, "height": 400}, has_touch=True)
    view = show(pk.play(TILES, "td", max_moves=40), phone)
    chart = view.locator(".pk-chart")
    chart.scroll_into_view_if_needed()
    box = chart.bounding_box()
    x, y = box["x"] + box["width"] / 4, box["y"] + 10
    before = phone.evaluate("scrollY")
    session = phone.context.new_cdp_session(phone)
    for kind, down in (("touchStart", 0), ("touchMove", 30), ("touchMove", 60)):
        points = [{"x": x, "y": y + down}]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    phone.wait_for_function(f"scrollY < {before}")
    expect(view.locator(".pk-counter")).to_have_text("Move 0 of 40")
    chart.tap()
    expect(view.locator(".pk-counter")).to_have_text("Move 20 of 40")
    phone.close()


def test_a_window_says_which_moves_it_holds_even_without_python(page):
    output = pk.play(TILES, "td", seed=11747532803615, max_moves=3000)._repr_html_()
    page.set_content(output)
    first = re.search(r"Move (\S+) of", page.locator(".pk-counter").inner_text())[1]
    note = page.locator(".pk-note")
    assert ".window(first, last)" in note.inner_text()
    page.add_style_tag(content=".pk-needs-python { display: none; }")
    assert f"holds only moves {first} to 3,000." in note.inner_text()
    assert ".window" not in note.inner_text()
    expect(page.get_by_role("img", name="The curve of all 3,000 moves")).to_be_visible()
    click_curve(page.locator(".pk-curve .pk-chart"), 0.001)
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".pk-counter")).to_have_text(f"Move {first} of 3,000")


def test_space_plays_at_once_on_a_saved_page_and_after_a_click(page, show):
    view = show(pk.play(TILES, "random", max_moves=3))
    counter = view.locator(".pk-counter")
    page.keyboard.press("Space")
    expect(counter).to_have_text("Move 3 of 3")
    view.get_by_role("button", name="Step back").dblclick()
    expect(counter).to_have_text("Move 1 of 3")
    assert page.evaluate("getSelection().toString()") == ""
    page.keyboard.press("Space")
    expect(counter).to_have_text("Move 3 of 3")


def test_a_search_tree_opens_grown_and_plays_from_its_first_iteration(page):
    game = pk.make("four")
    page.set_content(mcts.Search(rollouts=30).watch(game, game.start(0))._repr_html_())
    counter = page.locator(".pk-counter")
    expect(counter).to_have_text("Iteration 30 of 30")
    caption = page.get_by_text("The most visited move is")
    picture = page.locator(".pk-stage").bounding_box()
    assert caption.bounding_box()["y"] >= picture["y"] + picture["height"]
    assert serious_findings(page, ".pk-replay") == []
    toggle = page.get_by_role("button", name="Play or pause")
    toggle.evaluate("(button) => { button.click(); button.click(); }")
    expect(counter).to_have_text("Iteration 1 of 30")


def test_bars_explain_their_scale_and_have_true_minus_signs(page):
    def agent(game, state, rng):
        legal = game.actions(state)
        return pk.Choice(legal[0], [-1.5, -69, -math.inf, -2][: len(legal)])

    page.set_content(pk.play(TILES, agent, seed=1, max_moves=3)._repr_html_())
    rows = page.locator(".pk-value")
    assert [text.split()[-1] for text in rows.all_inner_texts()][:3] == ["−1.5", "−69", "loses"]
    lengths = "(rows) => rows.map((row) => parseFloat(row.style.getPropertyValue('--bar')))"
    highest, lowest, losing, *_ = rows.evaluate_all(lengths)
    assert highest > lowest > losing > 0
    expect(page.locator(".pk-panel")).to_contain_text("from the lowest rating shown to the highest")
    expect(page.locator(".pk-curve")).to_contain_text("at −1.5")
    expect(page.locator(".pk-replay-title")).to_have_text("2048, played by agent Seed 1.")


@pytest.mark.parametrize("size", [3, 4])
def test_the_mark_of_a_slide_is_on_its_edge_and_covers_no_tile(page, size):
    rows = ((2,) * size,) * size
    side = drawing.still(rows).width
    for move, edge in {"left": (0, 1), "right": (2, 1), "up": (1, 0), "down": (1, 2)}.items():
        svg = drawing.marked(rows, move).svg()
        page.set_content(f'<body style="margin:0;width:{side}px">{svg}')
        covered, *middle = page.evaluate(MARK)
        assert covered == 0
        assert tuple(int(3 * each / side) for each in middle) == edge


def test_the_mark_the_pair_and_the_curve_in_jupyterlab(lab, page):
    call = 'pk.watch("2048", {"mine": "td", "other": "random"}, seed=1, max_moves=40)'
    lab.run(call)
    view = page.locator(".pk-replay")
    click_curve(view.locator(".pk-chart").first, 0.25)
    page.keyboard.press("ArrowRight")
    expect(view.locator(".pk-counter")).to_have_text("Move 11 of 40")
    replays = eval(call).replays.values()
    for stage, replay in zip(view.locator(".pk-stage").all(), replays, strict=True):
        expect_picture(stage, TILES.marked_picture(replay.states[11], replay.actions[11]))
    expect(view).to_contain_text("other gave no values to draw, so this is its score")
    for theme in ("Dark", "Light"):
        lab.set_theme(theme)
        assert serious_findings(page, ".pk-replay") == []
    view.get_by_role("combobox").select_option("12")
    view.get_by_role("button", name="Play or pause").click()
    expect(view.locator(".pk-heading")).to_have_text(["Cut off before the end."] * 2)
