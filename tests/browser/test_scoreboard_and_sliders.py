"""The scoreboard, the learner's progress and the sliders, in both themes and on a phone."""

import re

from audit import PHONE, serious_findings
from lab_driver import wait_until_ready
from playwright.sync_api import expect

SCROLLING_OUTPUTS = """() => [...document.querySelectorAll(".jp-OutputArea-output")]
    .filter((output) => output.scrollWidth > output.clientWidth + 1)
    .map((output) => output.innerText.slice(0, 40))"""


def audit(lab, page):
    for theme in ("Dark", "Light"):
        lab.set_theme(theme)
        assert serious_findings(page, ".jp-OutputArea-output") == []
    page.set_viewport_size(PHONE | {"height": page.viewport_size["height"]})
    page.wait_for_function("jupyterapp.shell.currentWidget.node.clientWidth <= 390")
    assert page.evaluate(SCROLLING_OUTPUTS) == []


def test_the_scoreboard_gives_a_finished_game_in_the_boards_own_words(lab, page):
    page.set_viewport_size({"width": 1100, "height": 4000})
    lab.run(
        f"import os\nos.environ['PUZZLEKIT_HOME'] = '{lab.name}.records'",
        'pk.record("mine", pk.evaluate("tetris:height=10", "random", 9))\n'
        'pk.play_yourself("tetris:height=10", seed=1)',
        "pk.scoreboard()",
        "from puzzlekit.course.progress import records\n"
        'records.save_attempt("00.1", status="right", points=1)\n'
        'records.save_attempt("00.2", status="wrong")\n'
        "pk.progress()",
    )
    expect(page.get_by_text(re.compile(r"You have 1 of \d+ points"))).to_be_visible()
    board = page.locator(".pk-board")
    board.focus()
    wait_until_ready(board)
    while "Game over" not in board.inner_text():
        page.keyboard.press("Space")
        wait_until_ready(board)
    lines, score = board.locator(".pk-score").all_inner_texts()
    assert lines == "Lines 0" and score != "Score 0"
    expect(board).to_contain_text("Lines: 0. It is on your scoreboard.")

    page.locator(".jp-CodeCell .cm-content").nth(3).click()
    page.keyboard.press("Control+Enter")
    scoreboard = page.locator(".jp-CodeCell").nth(3).locator(".jp-OutputArea")
    expect(scoreboard).to_contain_text(f"Latest game{lines}{score}Best game{lines}{score}Games1")
    ranking = scoreboard.get_by_role("table").first
    expect(ranking).to_contain_text("mean lines")
    expect(ranking.get_by_role("row").filter(has_text="your own games")).to_be_visible()
    expect(ranking.get_by_role("row").filter(has_text="dellacherie")).to_be_visible()
    expect(scoreboard.get_by_role("table")).to_have_count(1)  # the other games are folded away
    audit(lab, page)


def test_the_sliders_work_by_keyboard(lab, page):
    lab.run('game = pk.make("tetris", height=10)\npk.sliders(game, game.agent("bcts").weights)')
    panel = page.locator(".pk-sliders")
    toggle = panel.get_by_role("button", name="Play or pause")
    panel.focus()
    page.keyboard.press("Space")
    expect(panel.locator(".pk-counter")).to_have_text(re.compile(r"Move \d\d"))
    page.keyboard.press("Tab")
    expect(toggle).to_be_focused()
    page.keyboard.press("Enter")
    expect(toggle).to_have_text("Play")

    weight = panel.locator(".pk-weight").first
    before = weight.inner_text()
    weight.get_by_role("slider").press("End")
    expect(weight).to_contain_text("100.00")
    panel.get_by_role("button", name="Reset weights").press("Space")
    expect(weight).to_have_text(before, use_inner_text=True)
    expect(page.locator(".jp-CodeCell")).to_have_count(2)
    audit(lab, page)
