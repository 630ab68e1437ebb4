"""The pages of `grade` and `tournament`, and lessons' tables, opened from file://."""

import pytest
from audit import PHONE, serious_findings, sideways_scroll
from made_up_pages import ARABIC_NAME, LONG_LINE, LONG_NAME, class_pages, tournament_page
from playwright.sync_api import expect

import puzzlekit as pk
from puzzlekit.draw import markup

pytestmark = pytest.mark.browser
OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    pages = class_pages(folder)
    return {
        "feedback": pages[LONG_NAME],
        "arabic feedback": pages[ARABIC_NAME],
        "report": pages["report"],
        "marking": pages["marking"],
        "leaderboard": tournament_page(folder)[0],
    }


def visit(page, tmp_path, text):
    """Open a page from a file. Returns the list of whatever else it asks for."""
    path = tmp_path / "page.html"
    path.write_text(text, encoding="utf-8")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(path.as_uri())
    asked.remove(path.as_uri())
    return asked


@pytest.mark.parametrize(
    "name", ["feedback", "arabic feedback", "report", "marking", "leaderboard"]
)
def test_a_page_fits_any_screen_and_passes_axe_in_both_themes(page, tmp_path, texts, name):
    asked = visit(page, tmp_path, texts[name])
    page.evaluate(OPEN_ALL)
    for width in (320, PHONE["width"], 768, 1200):
        page.set_viewport_size(PHONE | {"width": width})
        assert sideways_scroll(page) == 0, width

    backgrounds = set()
    for scheme, width in (("light", 1200), ("dark", PHONE["width"])):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(PHONE | {"width": width})
        assert serious_findings(page) == []
        backgrounds.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    assert [url for url in asked if not url.startswith("data:")] == []

    page.emulate_media(media="print", color_scheme="dark")
    page.set_viewport_size(PHONE | {"width": 700})  # about the width of A4, inside its margins
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
    assert sideways_scroll(page) == 0


def test_a_lessons_outputs_fit_a_phone_without_any_style_sheet(page, tmp_path):
    header = ["", *(f"column{number}" for number in range(12))]
    output = markup.stack(
        markup.table(header, [["first", *range(12)]]),
        markup.box("wrong", markup.paragraph(LONG_NAME), markup.code(LONG_LINE)),
        pk.show({"a large board": pk.make("2048").start(0)}, scale=3),
    )
    page.set_viewport_size(PHONE)
    visit(page, tmp_path, f"<!doctype html><main>{output._repr_html_()}</main>")
    assert sideways_scroll(page) == 0
    assert serious_findings(page, "main") == []
    expect(page.get_by_role("rowheader")).to_have_text("first")
    expect(page.get_by_role("columnheader")).to_have_count(12)

    page.keyboard.press("Tab")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("document.activeElement.scrollLeft > 0")


def test_a_comparison_scrolls_in_its_own_box_in_jupyterlab(lab):
    agents = '{"a_long_name_of_an_agent": "first", "random": "random"}'
    lab.run(f'pk.compare("four", {agents}, 10, against="random", jobs=1).summary()')
    box = lab.page.get_by_role("group", name="Table")
    expect(box.get_by_role("rowheader")).to_have_count(2)
    lab.page.set_viewport_size(PHONE)
    lab.page.wait_for_function("box => box.scrollWidth > box.clientWidth", arg=box.element_handle())
    assert serious_findings(lab.page, ".jp-OutputArea .mathjax_ignore") == []
