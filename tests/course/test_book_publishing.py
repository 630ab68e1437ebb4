"""An export replaces an earlier one whole or not at all, and leaves a user's own files alone."""

import json
import shutil
from pathlib import Path

import pytest
from classroom import folder_of

from puzzlekit.core.errors import FileError
from puzzlekit.course.book import publishing

FIRST = {"index.html": "first\n", "05.html": "first", "manual/guide.html": "a rubric"}
SECOND = {"index.html": "second", "05.html": "second", "_static/a.css": "second"}
EARLY_PAGE = "<title>puzzlekit: {}</title>\n<!-- exported by puzzlekit -->a solution"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my book"


@pytest.fixture
def publish(tmp_path, folder):
    def publish(files):
        shutil.rmtree(tmp_path / "built", ignore_errors=True)
        publishing.publish(folder_of(tmp_path / "built", files), folder)

    return publish


def contents(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    found = {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in paths}
    found.pop(publishing.RECORD_NAME, None)
    found.pop(".nojekyll", None)
    return found


def test_an_export_takes_the_place_of_an_earlier_one_beside_the_users_files(publish, folder):
    mine = {"CNAME": "mine", "notes.html": "mine", "_static/mine.css": "mine"}
    publish(FIRST)
    folder_of(folder, mine)
    (folder / "index.html").write_bytes(b"first\r\n")  # as git may leave it on Windows
    publish(SECOND)
    assert contents(folder) == SECOND | mine
    assert (folder / ".nojekyll").exists()
    assert not (folder / "manual").exists()


def test_the_first_builders_pages_are_replaced_or_removed_but_not_a_copy_of_one(publish, folder):
    copy = {"05 copy.html": EARLY_PAGE.format("05")}
    folder_of(folder, {f"{name}.html": EARLY_PAGE.format(name) for name in ("index", "21_gone")})
    folder_of(folder, copy)
    publish(SECOND)
    assert contents(folder) == SECOND | copy


@pytest.mark.parametrize("name", ["index.html", "_static/a.css", "manual/guide.html"])
def test_a_file_that_the_user_wrote_or_changed_stops_the_export(publish, folder, name):
    publish(FIRST)
    folder_of(folder, {name: "mine"})
    with pytest.raises(FileError, match="not from an earlier export"):
        publish(SECOND)
    assert contents(folder) == FIRST | {name: "mine"}


@pytest.mark.parametrize("name", ["my book", "my book/_static"])
def test_a_file_in_the_place_of_a_folder_is_kept(publish, tmp_path, name):
    folder_of(tmp_path, {name: "mine"})
    with pytest.raises(FileError, match="is a file, and not a folder"):
        publish(SECOND)
    assert (tmp_path / name).read_text("utf-8") == "mine"


def test_a_record_cannot_name_a_file_outside_its_folder(publish, folder, tmp_path):
    publish(FIRST)
    outside = folder_of(tmp_path, {"outside.html": "first"}) / "outside.html"
    record = json.loads((folder / publishing.RECORD_NAME).read_bytes())
    record["files"]["../outside.html"] = record["files"][str(outside)] = record["files"]["05.html"]
    (folder / publishing.RECORD_NAME).write_text(json.dumps(record), encoding="utf-8")
    publish(SECOND)
    assert outside.exists()


def failing_at(step, error, monkeypatch):
    """Make one of the coming moves of a file fail."""
    replace = Path.replace
    steps = iter(range(100))

    def failing(path, target):
        if next(steps) == step:
            raise error
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", failing)


@pytest.mark.parametrize("step", range(8))  # six moves, and the record before and after them
@pytest.mark.parametrize("error", [KeyboardInterrupt(), PermissionError(13, "It is in use")])
def test_a_failure_at_any_step_leaves_the_earlier_export(publish, folder, monkeypatch, step, error):
    publish(FIRST)
    failing_at(step, error, monkeypatch)
    with pytest.raises((KeyboardInterrupt, FileError)):
        publish(SECOND)
    assert contents(folder) == FIRST
    publish(SECOND)
    assert contents(folder) == SECOND


def test_an_export_that_was_killed_halfway_is_finished_by_the_next(publish, folder, monkeypatch):
    publish(FIRST)
    move = publishing._move
    halfway = folder.with_name("halfway")

    def move_and_copy(origin, destination, moves):
        move(origin, destination, moves)
        if len(moves) == 3:
            shutil.copytree(folder, halfway)

    with monkeypatch.context() as patch:
        patch.setattr(publishing, "_move", move_and_copy)
        publish(SECOND)
    shutil.rmtree(folder)
    halfway.rename(folder)
    publish({"index.html": "third"})
    assert contents(folder) == {"index.html": "third"}
