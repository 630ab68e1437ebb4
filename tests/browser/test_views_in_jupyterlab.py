import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.course import catalogue

REPLAY = 'pk.play("2048", "expectimax:depth=1", seed=1, max_moves=40)'


def test_a_board_is_played_by_keyboard_and_jupyter_leaves_the_keys_alone(lab, page):
    lab.run('pk.play_yourself("2048", seed=1)')
    page.locator(".pk-board .pk-stage").click()
    keys, script = (
        ["ArrowDown", "a", "d", "d", "w", "ArrowLeft"],
        ["down", "left", "right", "right", "up", "left"],
    )
    moves = iter(script)
    same_game = pk.play("2048", lambda *_: next(moves), seed=1, max_moves=len(script))
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator(".pk-counter")).to_have_text(f"Move {len(keys)}")
    expect(page.locator(".pk-stage")).to_have_attribute("aria-label", str(same_game.states[-1]))
    expect(page.locator(".jp-CodeCell")).to_have_count(2)  # "d d" would have deleted one
    expect(page.locator(".pk-still")).to_be_hidden()


def test_a_finished_game_goes_on_the_scoreboard(lab, page, monkeypatch):
    lab.run('pk.play_yourself("2048-mini", seed=3)')
    replay = pk.play("2048-mini", "best", seed=3)
    for number, action in enumerate(replay.actions, 1):
        page.get_by_role("button", name=action, exact=True).click()
        expect(page.locator(".pk-counter")).to_have_text(f"Move {number}")
    expect(page.locator(".pk-board")).to_contain_text("It is on your scoreboard.")
    monkeypatch.setenv("PUZZLEKIT_HOME", str(lab.folder / ".puzzlekit"))
    assert pk.own_games("2048-mini") == [replay.score]
    # Other tests share this server, and may have left games of their own on the scoreboard.
    rows = [line for line in repr(pk.scoreboard()).splitlines() if "your own games" in line]
    assert any(f" {replay.score} " in row for row in rows)


def use_the_player(page):
    view = page.locator(".pk-player").first
    counter = view.locator(".pk-counter")
    expect(counter).to_have_text("Move 0 of 40")
    view.get_by_role("button", name="Step forward").click()
    page.keyboard.press("ArrowRight")
    expect(counter).to_have_text("Move 2 of 40")
    view.get_by_role("slider").fill("30")
    replay = eval(REPLAY)
    expect(view.locator(".pk-score")).to_have_text(f"Score {sum(replay.rewards[:30])}")
    expect(view.locator(".pk-value")).to_have_count(len(replay.values[30]))
    expect(view.locator(".pk-chosen")).to_contain_text(f"✓{replay.actions[30]}")
    view.get_by_role("combobox").select_option("12")
    view.get_by_role("button", name="Play or pause").click()
    expect(counter).to_have_text("Move 40 of 40")
    expect(view).to_contain_text("Cut off before the end.")


def test_a_replay_plays_live_then_reopened_then_exported(lab, page, tmp_path):
    lab.run(REPLAY)
    use_the_player(page)
    lab.command("docmanager:save", wait=True)
    lab.command("kernelmenu:shutdown", wait=True)
    lab.reload()
    use_the_player(page)

    html, _ = HTMLExporter().from_notebook_node(nbformat.read(lab.folder / lab.name, 4))
    (tmp_path / "export.html").write_text(html, encoding="utf-8")
    offline = page.context.browser.new_page(offline=True)
    offline.goto((tmp_path / "export.html").as_uri())
    use_the_player(offline)
    offline.close()


def test_an_untrusted_solution_shows_still_pictures(lab, page):
    lab.open(nbformat.read(catalogue.lesson("00").worked_notebook_path, 4))
    expect(page.get_by_text("Run the cell to play this board.").first).to_be_visible()
    picture = page.locator(".jp-OutputArea img").first
    assert picture.evaluate("img => img.decode().then(() => img.naturalWidth)") > 0
    expect(page.get_by_text("model not found")).to_have_count(0)
    expect(page.get_by_text("<A board to play>")).to_have_count(0)


def test_the_replay_widget_talks_to_python_both_ways(lab, page):
    lab.run(
        f"import ipywidgets\nplayer, box = {REPLAY}.widget(), ipywidgets.IntText()\n"
        "link = ipywidgets.link((player, 'move'), (box, 'value'))\nipywidgets.VBox([player, box])"
    )
    page.get_by_role("button", name="Last move").click()
    box = page.locator(".widget-text input")
    expect(box).to_have_value("40")
    box.fill("7")
    box.press("Enter")
    expect(page.locator(".pk-counter")).to_have_text("Move 7 of 40")


def test_a_search_tree_opens_level_by_level(lab, page):
    diagram = "2 2 4 8 / 16 32 64 128 / 2 4 8 16 / 4 8 16 32"
    lab.run(f'g = pk.make("2048")\npk.search_tree(g, g.parse("{diagram}"), lambda after: 1)')
    levels = page.locator(".pk-level")
    expect(levels.nth(1).locator(".pk-card")).to_have_count(2)
    expect(levels.nth(2)).to_contain_text("CHANCE: these 2 outcomes")
    levels.nth(1).get_by_role("button", name="right").click()
    levels.nth(2).get_by_role("button", name="10%").click()
    expect(levels.nth(2).get_by_role("button", pressed=True)).to_contain_text("10%")
    expect(levels.nth(3)).to_contain_text("MAX")


def test_a_learning_curve_is_live_and_the_stop_button_keeps_the_training(lab, page):
    lab.run('pk.train("2048", "td", games=10_000_000)', wait=False)
    expect(page.locator(".jp-OutputArea progress")).to_be_visible()
    curve = page.locator(".jp-OutputArea img")
    expect(curve).not_to_have_attribute("src", curve.get_attribute("src"))
    lab.command("notebook:interrupt-kernel")
    expect(page.get_by_text("td was interrupted after")).to_be_visible()
    expect(page.locator(".jp-OutputArea progress")).to_have_count(0)
    expect(curve).to_have_count(1)


@pytest.mark.parametrize(("theme", "light_text"), [("Dark", True), ("Light", False)])
def test_text_follows_the_theme(lab, page, theme, light_text):
    lab.run(REPLAY, 'pk.check("05.1", max)')
    lab.set_theme(theme)
    for text in (page.locator(".pk-score"), page.get_by_text("is not right yet")):
        colour = text.evaluate("node => getComputedStyle(node).color.match(/\\d+/)[0]")
        assert (int(colour) > 128) == light_text
