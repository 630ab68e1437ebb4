"""What `validate` says besides the marks, which test_handing_out.py tries in a real kernel."""

import json
from types import SimpleNamespace

import pytest
from classroom import RATES, RIGHT_RATES, cell_of, folder_of, notebook
from nbformat.v4 import new_markdown_cell

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks.editions import editions_of
from puzzlekit.course.notebooks.questions import PLACEHOLDER
from puzzlekit.grading.marking import validation

NAME = catalogue.lesson("01").file_name
WRONG = RATES + "    return 0"
RIGHT = RATES + RIGHT_RATES


@pytest.fixture(autouse=True)
def without_marks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(validation, "_mark", lambda *_: ([], 0, 12))


def test_the_written_answers_are_shown_as_text(tmp_path):
    book = notebook(worked=False)
    cell_of(book, "01.q1").source = f"{PLACEHOLDER}\nIt <b>fills</b> up."
    folder_of(tmp_path, {NAME: book})
    shown = pk.validate("01")
    assert "your answer, for your teacher to read\n    It <b>fills</b> up." in shown.text
    assert "&lt;b&gt;fills" in shown.markup
    assert "newer edition" not in shown.text


@pytest.mark.parametrize("left", ["", " \n", "**", PLACEHOLDER, PLACEHOLDER.strip("*")])
def test_an_empty_answer_is_called_empty_and_stray_text_is_shown(tmp_path, left):
    book = notebook(worked=False)
    cell_of(book, "01.q2").source = left
    book.cells.append(new_markdown_cell("Play more games."))
    folder_of(tmp_path, {NAME: book})
    said = pk.validate(1).text
    assert "Question 2 · no written answer" in said
    assert "belongs to no question\n    Play more games." in said


def test_a_renamed_file_is_found_or_the_choice_is_named(tmp_path):
    folder_of(tmp_path, {"other.ipynb": notebook(lesson="02"), "broken.ipynb": "{"})
    with pytest.raises(pk.PuzzlekitError, match="lesson 01 is in no notebook"):
        pk.validate("01")
    with pytest.raises(pk.PuzzlekitError, match=r"There is no file mine\.ipynb"):
        pk.validate("mine.ipynb")

    folder_of(tmp_path, {"mine.ipynb": notebook()})
    assert "mine.ipynb, as saved at" in pk.validate("01").text
    folder_of(tmp_path, {"more.ipynb": notebook()})
    with pytest.raises(pk.PuzzlekitError, match=r"is in mine\.ipynb, more\.ipynb"):
        pk.validate("01")
    folder_of(tmp_path, {NAME: notebook(worked=False)})
    assert "also in mine.ipynb, more.ipynb" in pk.validate("01").text
    assert "also in" not in pk.validate("mine.ipynb").text


def test_an_update_is_advised_only_where_it_would_change_something(tmp_path):
    released = [cell._asdict() for cell in editions_of(catalogue.lesson("01"))[0]]
    edited = notebook(worked=False)
    edited.cells[0].source += "\nMy note."
    folder_of(tmp_path, {"old.ipynb": json.dumps({"cells": released}), NAME: edited, "x.py": RIGHT})
    assert 'puzzlekit update "old.ipynb"' in pk.validate("old.ipynb").text
    assert "puzzlekit update" not in pk.validate(NAME).text
    assert "puzzlekit update" not in pk.validate("x.py").text


@pytest.mark.parametrize(
    ("ran", "saved", "warning"),
    [
        ([WRONG, RIGHT], WRONG, "The saved file is stale"),
        ([WRONG], RIGHT, "The file's `tile_rates` is not the one that you last ran"),
        ([WRONG, f"%%time\n{RIGHT}# A comment"], RIGHT, f"{NAME}, as saved"),
        (["def scratch(): pass"], RIGHT, f"{NAME}, as saved"),
    ],
)
def test_a_file_is_called_stale_only_if_that_is_known(tmp_path, monkeypatch, ran, saved, warning):
    shell = SimpleNamespace(history_manager=SimpleNamespace(input_hist_raw=ran))
    monkeypatch.setattr(validation, "in_notebook", lambda: True)
    monkeypatch.setattr("IPython.core.getipython.get_ipython", lambda: shell)
    folder_of(tmp_path, {NAME: notebook(saved, worked=False)})
    assert pk.validate("01").text.startswith(warning)
