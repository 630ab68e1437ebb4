"""The whole book, as `puzzlekit export` writes it, opened from its files with the network off."""

import html
import json
import os
import re
import shutil
from html.parser import HTMLParser
from urllib.parse import unquote, urlsplit

import pytest
from audit import PHONE, serious_findings, sideways_scroll
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from setup_support import ROOT, lacking
from typer.testing import CliRunner

from puzzlekit.cli import app
from puzzlekit.core.errors import FileError
from puzzlekit.course import catalogue
from puzzlekit.course.building.lesson_text import SOLUTION
from puzzlekit.course.building.source import Source
from puzzlekit.course.quizzes.finding import quizzes_of
from puzzlekit.course.quizzes.question_view import worked_out
from puzzlekit.draw import documents, maths_font, prose

pytestmark = pytest.mark.browser

LESSONS = list(catalogue.lessons().values())
LAPTOP = {"width": 1366, "height": 768}
WITHOUT_MATHS_FONTS = """<fontconfig>
<include ignore_missing="yes">/etc/fonts/fonts.conf</include>
<selectfont><rejectfont><glob>*Math*</glob><glob>*math*</glob></rejectfont></selectfont>
</fontconfig>"""
# How many pixels a root's foot lies below its formula. Without a maths font, it stays above.
ROOT_DEPTH = """async (root) => {
  await document.fonts.ready;
  const formula = root.firstElementChild;
  return root.getBoundingClientRect().bottom - formula.getBoundingClientRect().bottom;
}"""
GAP_IS_CLOSED = """(formula) => {
  const letter = formula.querySelector("msqrt mi");
  return formula.getBoundingClientRect().right - letter.getBoundingClientRect().right < 3;
}"""
OPEN_FOLDS = "document.querySelectorAll('article details').forEach((fold) => fold.open = true)"


def export(*arguments):
    command = ["export", *map(str, arguments)]
    return CliRunner().invoke(app, command, catch_exceptions=False).output


def text_of(path):
    return path.read_text(encoding="utf-8")


def soup_of(path):
    return BeautifulSoup(text_of(path), "html.parser")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book") / "the book"
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.parent)
        said = export(folder)
    assert "Note:" not in said  # which is how a warning of Sphinx is told
    return folder


@pytest.fixture(scope="module")
def book_for_a_class(book):
    """An export without solutions, over one that had them."""
    folder = shutil.copytree(book, book.with_name("for a class"))
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder.parent)
        assert "Note:" not in export(folder, "--no-solutions")
    return folder


@pytest.fixture
def reader(browser, book):
    """A page that is offline. It must log no error, and ask for nothing outside the book."""
    context = browser.new_context(viewport=LAPTOP, offline=True, base_url=f"{book.as_uri()}/")
    context.set_default_timeout(120_000)
    page = context.new_page()
    problems = []
    allowed = (book.as_uri(), "data:", "blob:")
    page.on("request", lambda sent: sent.url.startswith(allowed) or problems.append(sent.url))
    page.on("console", lambda line: line.type != "error" or problems.append(line.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    yield page
    context.close()
    assert problems == []


# The files


class Links(HTMLParser):
    """A page's anchors, and each address that it names, with its tag."""

    def __init__(self, path):
        super().__init__()
        self.anchors = {""}
        self.addresses = []
        self.feed(text_of(path))

    def handle_starttag(self, tag, attributes):
        for name, value in attributes:
            if name == "id":
                self.anchors.add(value)
            if name in ("href", "src") and not value.startswith("data:"):
                self.addresses.append((tag, urlsplit(value)))


def broken_links(folder):
    pages = {path: Links(path) for path in folder.rglob("*.html")}
    broken = []
    for path, page in pages.items():
        for tag, address in page.addresses:
            if tag == "a" and address.scheme == "https":
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            anchors = pages[target].anchors if target in pages else {""}
            if address.netloc or not target.is_file() or unquote(address.fragment) not in anchors:
                broken.append(f"{path.name}: {address.geturl()}")
    return broken


@pytest.mark.parametrize("edition", ["book", "book_for_a_class"])
def test_no_link_or_anchor_is_broken(edition, request):
    assert broken_links(request.getfixturevalue(edition).resolve()) == []


def test_the_front_page_leads_to_every_page_and_has_the_readmes_results(book):
    front = soup_of(book / "index.html")
    lessons = [f"{lesson.name}.html" for lesson in LESSONS]
    manual = [f"manual/{path.stem}.html" for path in (ROOT / "docs").glob("*.md")]
    sidebar = [link["href"] for link in front.select("nav.bd-links a")]
    assert sorted(sidebar) == sorted([*lessons, *manual, "glossary.html"])
    assert [link["href"] for link in front.select(".book-map a")] == lessons
    assert front.select_one('.book-route a[href="manual/teaching.html"]')
    assert front.select_one(".pk-player")
    rows = [
        [cell.text.replace("’", "'") for cell in row.select("td")]
        for row in front.select("table.table tbody tr")
    ]
    assert len(rows) >= 5
    assert all(" | ".join(row) in text_of(ROOT / "README.md") for row in rows)
    assert (book / ".nojekyll").exists()
    assert "PERMISSION & CONDITIONS" in text_of(book / "_static/maths-licence.txt")


def test_a_lesson_shows_nothing_that_is_for_the_build_or_needs_a_kernel(book):
    unwanted = ["BEGIN SOLUTION", "NBVAL", "Learners do not get", "Not tried yet"]
    unwanted += [">Run the cell to play", "A board to play", "Your progress as it was"]
    for lesson in LESSONS:
        page = text_of(book / f"{lesson.name}.html")
        assert [words for words in unwanted if words in page] == [], lesson.name
        assert page.count("Solution of ") == len(re.findall(r"✓ \S+ is right", page)) >= 1
    assert "In the notebook, you can play this board." in text_of(book / "00_play.html")
    assert "In the notebook, this cell shows which exercises" in text_of(book / "00_play.html")


def test_prose_has_curly_quotes_and_code_has_straight_ones(book):
    page = soup_of(book / "13_monte_carlo.html")
    assert "“down”" in page.text
    assert [code.text for code in page.select("code, pre") if re.search("[“”‘’]", code.text)] == []


def test_the_search_index_has_only_words(book):
    index = json.loads(text_of(book / "searchindex.js").removeprefix("Search.setIndex(")[:-1])
    assert [word for word in index["terms"] if len(word) > 50] == []
    assert not {"base64", "queryselectorall", "addeventlisten", "rgba", "mrow"} & set(
        index["terms"]
    )


def test_a_search_does_not_unfold_a_solution(book):
    passages = text_of(book / "_static/passages.js")
    assert "def ucb(" in passages
    assert "pulls.index(0)" not in passages


def test_a_folder_with_another_front_page_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "index.html").write_text("mine", encoding="utf-8")
    with pytest.raises(FileError, match="not from an earlier export"):
        export(tmp_path)
    assert text_of(tmp_path / "index.html") == "mine"


def letters(text):
    """A text in a form that no markup, escape or layout changes."""
    return re.sub("[^a-z0-9]", "", text.lower())


def letters_in(folder):
    """Those of every file of a site, both with and without its tags."""
    found = []
    for path in filter(os.path.isfile, folder.rglob("*")):
        text = path.read_text(encoding="utf-8", errors="replace")
        text = re.sub(r"\\u[0-9a-f]{4}|base64,[\w+/=]+", "", text)
        found.append(letters(html.unescape(text)))
        if path.suffix == ".html":
            found.append(letters(html.unescape(re.sub("<[^<>]*>", "", text))))
    return " ".join(found)


def answers_of(lesson):
    """The lines of a lesson's solutions, model answers, rubrics and quizzes' workings."""
    source = Source.read(lesson.number)
    for cell in source.cells:
        for solution in SOLUTION.finditer(cell.source):
            yield from solution["solution"].splitlines()
    for question in lesson.written_questions:
        yield from source.notes["teaching"].get(question.partition(".")[2], [])
    for quiz in quizzes_of(lesson):
        working = worked_out(quiz.draw(1)).markup
        yield html.unescape(re.sub("<[^<>]*>", "", working))


def test_no_file_of_a_book_for_a_class_has_a_line_of_an_answer(book, book_for_a_class):
    given = [json.loads(text_of(lesson.notebook_path))["cells"] for lesson in LESSONS]
    public = letters("".join("".join(cell["source"]) for cells in given for cell in cells))
    lines = {letters(line): line for lesson in LESSONS for line in answers_of(lesson)}
    secrets = {key: line for key, line in lines.items() if len(key) > 24 and key not in public}
    assert len(secrets) > 500

    with_solutions = letters_in(book)
    sample = sorted(secrets)[::10]
    assert sum(key in with_solutions for key in sample) > 0.8 * len(sample)  # the search works
    without = letters_in(book_for_a_class)
    assert [line for key, line in secrets.items() if key in without] == []
    assert not (book_for_a_class / "manual/projects.html").exists()
    weights = "weights: ["  # which the worked P3 prints
    assert weights in text_of(book / "P3_a_new_game.html")
    assert weights not in text_of(book_for_a_class / "P3_a_new_game.html")


def test_a_class_sees_the_outputs_of_a_project_that_use_no_answer(book_for_a_class):
    mazes = text_of(book_for_a_class / "P1_mazes.html")
    assert mazes.count("The route, as (row, column)") == 5  # those of P1.5, and not the cliff's
    assert "could reveal an answer" in mazes
    assert "Rung 1: a mean score of" in text_of(book_for_a_class / "P2_opponents.html")
    assert "rung 1 needs a mean score of" in text_of(book_for_a_class / "P3_a_new_game.html")


def test_a_class_is_told_where_a_missing_page_is(book, book_for_a_class):
    assert "See Teaching (in the teachers’ edition" in text_of(book_for_a_class / "manual/api.html")
    assert "(in the teachers’ edition" not in text_of(book / "manual/api.html")


# In the browser


def test_every_page_fits_a_phone_and_every_replay_and_tree_works(reader, book):
    reader.set_viewport_size(PHONE)
    played = 0
    for path in sorted(book.rglob("*.html")):
        reader.goto(path.as_uri())
        reader.evaluate(OPEN_FOLDS)
        assert sideways_scroll(reader) == 0, path.name
        # The theme would let the whole article scroll, which is no better.
        article = reader.locator(".bd-article-container")
        assert article.evaluate("box => box.scrollWidth - box.clientWidth") == 0, path.name
        for replay in reader.locator(".pk-player").all():
            slider = replay.get_by_role("slider").first
            start = slider.input_value()
            replay.locator(".pk-main").dispatch_event("click")
            expect(slider).not_to_have_value(start)
            replay.locator(".pk-main").dispatch_event("click")
            played += 1
        for tree in reader.locator(".pk-tree").all():
            card = tree.locator(".pk-card").nth(1)
            card.click()
            expect(card).to_have_attribute("aria-pressed", "true")
    saved = [text_of(lesson.worked_notebook_path) for lesson in LESSONS]
    assert played == 1 + "".join(saved).count(r"<div class=\"pk-player\">")


@pytest.mark.parametrize(
    ("word", "page"),
    [("UCB", "14_mcts"), ("afterstate", "00_play"), ("Gradescope", "manual/gradescope")],
)
def test_a_search_leads_first_to_where_the_word_is_explained(reader, word, page):
    reader.goto("manual/learning.html")
    reader.get_by_role("button", name="Search").first.click()
    reader.locator("#pst-search-dialog input").fill(word)
    reader.keyboard.press("Enter")
    first = reader.locator("ul.search > li").first
    expect(first.locator("mark").first).to_contain_text(word, ignore_case=True)
    first.get_by_role("link").click()
    expect(reader).to_have_url(re.compile(f"/{page}.html"))


def test_a_search_finds_a_lesson_an_exercise_or_a_question_by_its_number(reader):
    places = {
        "14.3": "14_mcts.html#exercise-14-3-",
        "exercise 14.3": "14_mcts.html#exercise-14-3-",
        "6.6": "06_q_learning.html#exercise-06-6-",
        "p2.1": "P2_opponents.html#exercise-p2-1-",
        "19.a": "19_policy_gradients.html#by-hand-a-step-",
        "14.q1": "14_mcts.html#questions",
        "lesson 06": "06_q_learning.html",
    }
    for query, place in places.items():
        reader.goto(f"search.html?q={query}")
        expect(reader.locator("ul.search a")).to_have_attribute("href", re.compile(f"^{place}"))
    reader.goto("search.html?q=14.99")
    expect(reader.locator(".search-summary")).to_contain_text("Nothing was found.")


def test_on_a_phone_what_is_wide_scrolls_and_shows_it_but_a_sentence_wraps(reader):
    reader.set_viewport_size(PHONE)
    reader.goto("06_q_learning.html")
    for picture in ("article p img", "img.pk-plot"):
        assert reader.locator(picture).first.bounding_box()["width"] > 500
    for selector in (".book-diagram", "blockquote pre", ".output [role=group]:has-text('verdict')"):
        box = reader.locator(selector).first
        expect(box).to_have_class(re.compile("book-more-right"))
        expect(box).to_have_css("box-shadow", re.compile("inset"))
        expect(box).to_have_attribute("tabindex", "0")
        box.evaluate("box => box.scrollLeft = box.scrollWidth")
        expect(box).not_to_have_class(re.compile("book-more-right"))
    printed = reader.locator(".stream pre", has_text="The small table holds").first
    assert printed.evaluate("box => box.scrollWidth - box.clientWidth") == 0


def test_the_contents_list_every_exercise_and_the_sidebar_shows_the_current_page(reader):
    reader.goto("00_play.html")  # the theme remembers how far this page's sidebar was scrolled
    reader.goto("P2_opponents.html")
    expect(reader.locator("nav.bd-links a.current")).to_be_in_viewport()
    listed = reader.locator(".page-toc a:visible", has_text="Exercise")
    expect(listed).to_have_count(reader.locator(".tag_exercise").count())


def test_boxes_line_up_and_nothing_touches_a_table(reader):
    reader.goto("19_policy_gradients.html")
    question = reader.locator(".output > div", has_text="19.a ·")
    parts = [reader.locator(".cell_input").first, reader.locator("article p img").first, question]
    assert len({round(part.bounding_box()["width"]) for part in parts}) == 1
    table = question.locator("table").bounding_box()
    sentence = question.locator("table + p").bounding_box()
    assert sentence["y"] - table["y"] - table["height"] > 8


def test_the_dark_theme_dims_diagrams_and_brightens_plots(reader):
    reader.emulate_media(color_scheme="dark")
    reader.goto("19_policy_gradients.html")
    expect(reader.locator("article p img").first).to_have_css("filter", re.compile(r"\(0\."))
    expect(reader.locator("img.pk-plot").first).to_have_css("filter", re.compile(r"\(1\."))


def test_a_root_in_a_sentence_stands_on_the_line_and_leaves_no_gap(reader):
    reader.goto("13_monte_carlo.html")
    formula = reader.locator(".book-formula:has(msqrt)").first
    reader.wait_for_function(GAP_IS_CLOSED, arg=formula.locator("math").element_handle())
    root = formula.locator("msqrt").bounding_box()
    letter = formula.locator("msqrt mi").bounding_box()
    assert root["y"] + root["height"] - letter["y"] - letter["height"] < 7


def test_the_glossary_leads_to_the_sentence_that_teaches_a_term(reader):
    reader.goto("glossary.html")
    reader.locator("p:has(#term-exploration-constant) a").first.click()
    expect(reader.locator("p:has(> :target)")).to_contain_text("sets the size of the bonus")


def test_a_solution_is_folded_and_the_copy_button_gives_the_stub(reader):
    reader.context.grant_permissions(["clipboard-read", "clipboard-write"])
    reader.goto("14_mcts.html")
    fold = reader.locator("details", has_text="Solution of 14.2")
    expect(fold.locator("pre")).to_have_count(1)
    expect(fold.locator("pre")).to_be_hidden()
    fold.locator("summary").click()
    expect(fold.get_by_text("14.2 is right")).to_be_visible()

    exercise = reader.locator(".tag_exercise", has_text="def ucb")
    exercise.hover()
    exercise.locator("button.copybtn").click()
    cells = json.loads(text_of(catalogue.lesson("14").notebook_path))["cells"]
    [stub] = ["".join(cell["source"]) for cell in cells if cell["id"] == "answer-14-2"]
    assert reader.evaluate("navigator.clipboard.readText()") == stub


def test_on_a_phone_the_sidebar_opens_and_the_dark_theme_leaves_outputs_alone(reader):
    reader.set_viewport_size(PHONE)
    reader.goto("index.html")
    reader.locator("button.primary-toggle:visible").click()
    reader.locator("nav.bd-links").get_by_role("link", name="00 · Play").click()
    reader.locator("button.theme-switch-button:visible").click()
    reader.locator('button[data-mode="dark"]:visible').click()
    expect(reader.locator("html")).to_have_attribute("data-theme", "dark")
    for selector in (".text_html", ".text_html img"):
        expect(reader.locator(selector).first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
        expect(reader.locator(selector).first).to_have_css("filter", "none")


def test_a_root_covers_its_formula_on_a_machine_with_no_maths_font(browser, book, tmp_path):
    (tmp_path / "fonts.conf").write_text(WITHOUT_MATHS_FONTS, encoding="utf-8")
    environment = os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")}
    path = shutil.which("chromium") or lacking("chromium")
    formula = prose.rendered(r"$$k \sqrt{\frac{\ln N}{n}}$$")
    with browser.browser_type.launch(executable_path=path, env=environment) as bare:
        page = bare.new_page(offline=True)

        def depth():
            return page.locator('math[display="block"] msqrt').first.evaluate(ROOT_DEPTH)

        page.set_content(formula.markup)
        assert depth() < 1  # so the machine's fonts are hidden
        page.set_content(maths_font.with_font(formula).markup)  # as in a notebook
        assert depth() > 1
        page.set_content(documents.document("A report", formula))
        assert depth() > 1
        page.goto((book / "14_mcts.html").as_uri())
        assert depth() > 1


@pytest.mark.parametrize(
    ("name", "theme", "size"),
    [
        ("index.html", "light", LAPTOP),
        ("index.html", "dark", PHONE),
        ("P3_a_new_game.html", "light", PHONE),
        ("14_mcts.html", "dark", LAPTOP),
        ("manual/teaching.html", "light", PHONE),
        ("search.html?q=UCB", "dark", LAPTOP),
    ],
)
def test_axe_has_no_serious_finding(browser, book, name, theme, size):
    page = browser.new_page(viewport=size, color_scheme=theme, offline=True)
    page.goto(f"{book.as_uri()}/{name}")
    page.evaluate(OPEN_FOLDS)
    assert serious_findings(page) == []
    page.close()
