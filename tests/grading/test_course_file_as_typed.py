import unicodedata

import pytest

import puzzlekit as pk
from puzzlekit.grading import course_file


def course_of(tmp_path, text):
    (tmp_path / "course.toml").write_text(text, encoding="utf-8")
    return course_file.read(tmp_path / "course.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 1\nseed =\xa05\n", r"line 2.*'seed =\\xa05'.*plain spaces"),
        ("seed = 5\ncapstone = “2048”\n", "line 2.*“2048”.*straight quotes"),
        ('seed = 5\ndropped = ["01.1"\n', "end of document.*dropped"),
        ("version = 1\n", "has no seed"),
    ],
)
def test_an_error_shows_the_line_that_is_wrong(tmp_path, text, cause):
    with pytest.raises(pk.PuzzlekitError, match=cause):
        course_of(tmp_path, text)


def test_an_extension_is_found_however_its_accents_are_stored(tmp_path):
    name = unicodedata.normalize("NFD", "ZOË ")
    course = course_of(tmp_path, f'seed = 5\n[extensions]\n"{name}" = 1')
    assert [course.days_late("01", None, True, [each]) for each in ("Zoë", "Zoe")] == [0, 1]
