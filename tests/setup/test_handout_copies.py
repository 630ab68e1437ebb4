"""Copying the lessons never costs a learner their work."""

import pytest
from setup_support import AWKWARD

from puzzlekit import PuzzlekitError
from puzzlekit.course.notebooks import handout
from puzzlekit.course.notebooks.handout import copy_lessons

NAME = "00_play.ipynb"


@pytest.fixture
def original(tmp_path, monkeypatch):
    monkeypatch.setattr(handout, "NOTEBOOKS", tmp_path / "kit" / "lessons")
    lesson = handout.NOTEBOOKS / NAME
    lesson.parent.mkdir(parents=True)
    lesson.write_bytes(b"first\nedition\n")
    return lesson


@pytest.fixture
def work(original, tmp_path):
    folder = tmp_path / AWKWARD / "work"
    assert copy_lessons(folder) == {NAME: "copied"}
    return folder


@pytest.mark.parametrize(
    ("theirs", "ours", "outcome", "left"),
    [
        (b"first\nedition\n", b"first\nedition\n", "unchanged", b"first\nedition\n"),
        (b"first\r\nedition\r\n", b"first\nedition\n", "unchanged", b"first\r\nedition\r\n"),
        (b"first\nedition\n", b"second", "updated", b"second"),
        (b"first\r\nedition\r\n", b"second", "updated", b"second"),
        (b"answers", b"first\nedition\n", "kept", b"answers"),
        (b"answers", b"second", "kept, outdated", b"answers"),
        (b"", b"second", "kept, outdated", b""),
    ],
)
def test_only_an_untouched_copy_is_replaced(original, work, theirs, ours, outcome, left):
    (work / NAME).write_bytes(theirs)
    original.write_bytes(ours)
    assert copy_lessons(work) == {NAME: outcome}
    copy_lessons(work)  # what the first run recorded must not change the second's mind
    assert (work / NAME).read_bytes() == left


def test_renaming_a_lesson_brings_a_fresh_copy(original, work):
    (work / NAME).rename(work / "mine.ipynb")
    assert copy_lessons(work) == {NAME: "copied"}
    assert (work / NAME).read_bytes() == original.read_bytes()


@pytest.mark.parametrize("damage", ["", "[]", '{"format": "puzzlekit copies", "version": 1}'])
def test_without_its_ledger_it_keeps_whatever_differs(original, work, damage):
    (work / ".puzzlekit" / "copies.json").write_text(damage, encoding="utf-8")
    original.write_bytes(b"second")
    assert copy_lessons(work) == {NAME: "kept"}


def test_a_folder_that_cannot_be_used_is_named(original):
    with pytest.raises(PuzzlekitError, match="is a file"):
        copy_lessons(original)
    with pytest.raises(PuzzlekitError, match="Cannot write"):
        copy_lessons(original / "below")
    with pytest.raises(PuzzlekitError, match="generated files"):
        copy_lessons(original.parent)


def test_a_course_without_lessons_says_so(original, tmp_path):
    original.unlink()
    with pytest.raises(PuzzlekitError, match="holds no lessons"):
        copy_lessons(tmp_path / "work")
