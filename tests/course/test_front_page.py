import datetime
import re
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import front_page
from puzzlekit.course.progress import records

RELEASED = Path(__file__).parents[1] / "stored" / "front_page_v1.json"
WHEN = re.compile(r"as it was at (\d\d:\d\d on \d+ \w+ \d{4})")


@pytest.fixture(params=["released", "current"])
def page(request, tmp_path):
    path = tmp_path / front_page.NAME
    if request.param == "released":
        path.write_bytes(RELEASED.read_bytes())
    else:
        front_page.write(tmp_path)
    return path


def saved_map(path):
    (output,) = nbformat.read(path, 4).cells[1].outputs
    return output.data["text/html"]


def test_each_link_has_the_progress_of_that_folder_beside_it(tmp_path, monkeypatch):
    monkeypatch.delenv("PUZZLEKIT_HOME")
    with monkeypatch.context() as elsewhere:
        elsewhere.chdir(tmp_path)
        records.save_attempt("05.1", status="right", points=1)
    front_page.write(tmp_path)
    rows = re.findall(r'<a href="(.+?)">(.+?)(?=<a |$)', saved_map(tmp_path / front_page.NAME))
    lessons = catalogue.present().values()
    assert [link for link, _ in rows] == [lesson.file_name for lesson in lessons]
    assert [link for link, row in rows if "✓" in row] == [catalogue.lesson("05").file_name]


@pytest.mark.parametrize("links", [False, True])
def test_progress_says_when_it_was_read(links):
    before = datetime.datetime.now().replace(second=0, microsecond=0)
    said = datetime.datetime.strptime(WHEN.search(repr(pk.progress(links)))[1], "%H:%M on %d %B %Y")
    assert before <= said <= datetime.datetime.now()


def test_a_page_that_was_only_run_is_brought_up_to_date(page):
    book = nbformat.read(page, 4)
    (code,) = [cell for cell in book.cells if cell.cell_type == "code"]
    code.outputs = [nbformat.v4.new_output("stream", text="long ago")]
    book.cells.append(new_code_cell(""))  # as Shift+Enter on the last cell leaves
    nbformat.write(book, page)
    records.save_attempt("05.1", status="right", points=1)
    front_page.write(page.parent)
    assert "✓&nbsp;05.1" in saved_map(page)
    assert WHEN.search(saved_map(page))


def test_a_page_is_upgraded_when_the_course_changes(page, monkeypatch):
    monkeypatch.setattr(front_page, "glossary", lambda: "# A new glossary")
    front_page.write(page.parent)
    assert nbformat.read(page, 4).cells[-1].source == "# A new glossary"


@pytest.mark.parametrize("edited", [0, 1, -2, -1, "a new cell"])
def test_a_page_with_the_learners_own_work_is_left_alone(page, edited):
    book = nbformat.read(page, 4)
    if edited == "a new cell":
        book.cells.append(new_code_cell("pk.scoreboard()"))
    else:
        book.cells[edited].source += " # my note"
    nbformat.write(book, page)
    theirs = page.read_bytes()
    front_page.write(page.parent)
    assert page.read_bytes() == theirs


def test_a_damaged_page_is_left_alone(page):
    damaged = page.read_bytes()[:200]
    page.write_bytes(damaged)
    front_page.write(page.parent)
    assert page.read_bytes() == damaged
