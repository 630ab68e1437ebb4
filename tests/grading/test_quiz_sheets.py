"""`puzzlekit quiz`; and that the quiz cells of a notebook have no effect on its marks."""

import re
from pathlib import Path

import numpy as np
import pytest
from classroom import as_bytes, folder_of, grade, notebook, rows_of, save_rows
from typer.testing import CliRunner

import puzzlekit as pk
from puzzlekit.cli import app
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import updating
from puzzlekit.course.notebooks.cells import cells_of
from puzzlekit.course.notebooks.written_answers import writing_in
from puzzlekit.grading.quiz_sheets import student_list

NAMES = ["Ana López", "Bo Chen", "Cy Diaz"]  # made up, as are all the others
QUIZ = Path("quiz1")


@pytest.fixture(autouse=True)
def instructors_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("course.toml").write_text(
        'seed = 4711\n[assignments.week1]\nlessons = ["01", "02"]\n', "utf-8"
    )


def run(arguments):
    return CliRunner().invoke(app, arguments.split(), catch_exceptions=False).output


def quiz(names=NAMES, asks="--question 01.a", out=QUIZ):
    folder_of(Path(), {"names.txt": "\n".join(names)})
    return run(f"quiz {asks} --students names.txt --out {out}")


def printed(out=QUIZ):
    """The scores in question 01.a, and which quartile it asks for, by the name on the sheet."""
    found = {}
    for sheet in (out / "sheets.html").read_text("utf-8").split('<section class="sheet">')[1:]:
        name = re.search(r"<h1.*?>(.*?)</h1>", sheet)[1]
        scores = list(map(int, re.findall(r"<td>(\d+)</td>", sheet)))
        found[name] = scores, re.search(r"(lower|upper) quartile", sheet)[1]
    return found


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.parent != Path()}


def test_the_key_has_the_answer_to_what_each_sheet_asks():
    names = [f"Student {number}" for number in range(30)]
    quiz(names)
    sheets = printed()
    assert list(sheets) == names
    assert len({tuple(scores) for scores, _ in sheets.values()}) == len(names)
    key = (QUIZ / "key.html").read_text("utf-8")
    for number, (name, (scores, which)) in enumerate(sheets.items(), 1):
        answer = np.percentile(scores, 25 if which == "lower" else 75)
        assert f"<td>{name}</td><td>{answer:g}</td>" in key
        working = key.split(f'id="sheet-{number}"')[1].split("</section>")[0]
        assert ", ".join(map(str, sorted(scores))) in working
    assert "Sorted" not in (QUIZ / "sheets.html").read_text("utf-8")
    assert not any(
        b"4711" in content for path, content in files().items() if path.suffix != ".json"
    )


def test_sheets_depend_on_the_seed_the_name_and_the_student_alone():
    quiz()
    quiz(["Dee Evans", *NAMES[::-1]], out=Path("other", QUIZ))
    assert printed().items() <= printed(Path("other", QUIZ)).items()
    quiz(out=Path("make-up"))
    Path("course.toml").write_text("seed = 4712", "utf-8")
    quiz(out=Path("next-year", QUIZ))
    for out in (Path("make-up"), Path("next-year", QUIZ)):
        assert all(printed(out)[name] != printed()[name] for name in NAMES)


def test_a_rerun_adds_new_students_at_the_end_and_keeps_every_sheet():
    quiz()
    before = printed()
    said = quiz(["Dee Evans", *NAMES[1:]])
    assert list(printed().items())[:3] == list(before.items())
    assert "from number 4 on are new: Dee Evans" in said
    assert "kept in case they were printed: Ana López" in said
    assert "Ana López" in (QUIZ / "key.html").read_text("utf-8")
    assert [row["student"] for row in rows_of(QUIZ / "grades.csv")] == [*NAMES, "Dee Evans"]


def test_a_name_can_be_corrected_if_there_is_an_id():
    quiz(["Anna Lopez (007)"])
    [before] = printed().values()
    quiz(["Ana López (7)"])
    assert printed() == {"Ana López (7)": before}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda: quiz(asks="--question 01.b"), "has sheets with the questions 01.a"),
        (
            lambda: Path("course.toml").write_text("seed = 1", "utf-8") and quiz(),
            "seed or the questions",
        ),
        (lambda: Path("course.toml").unlink() or quiz(), "Name it with --course"),
        (lambda: quiz(["López, Ana (101)"]), "has a sheet for 'Ana López'"),
        (lambda: run("quiz --question 01.a --copies 3 --out quiz1"), "sheets with names"),
    ],
)
def test_sheets_are_never_replaced_with_other_questions(change, cause):
    quiz()
    before = files()
    with pytest.raises(pk.PuzzlekitError, match=cause):
        change()
    assert files() == before


def test_a_renamed_folder_and_a_folder_of_other_marks_are_refused():
    quiz()
    QUIZ.rename("quiz2")
    with pytest.raises(pk.PuzzlekitError, match="was called quiz1"):
        quiz(out="quiz2")
    folder_of(Path("week1"), {"grades.csv": "student,total,possible\n"})
    with pytest.raises(pk.PuzzlekitError, match=r"has a grades\.csv already"):
        quiz(out="week1")


@pytest.mark.parametrize("typed", [{"total": "0"}, {"possible": "10"}, {"remark": "ill"}])
def test_what_was_typed_into_the_grades_is_never_overwritten(typed):
    quiz(asks="--assignment week1")
    rows = rows_of(QUIZ / "grades.csv")
    assert rows == [{"student": name, "total": "", "possible": "4"} for name in NAMES]
    save_rows(QUIZ / "grades.csv", [rows[0] | typed, *rows[1:]])
    before = (QUIZ / "grades.csv").read_bytes()
    assert "Add a row there for Dee Evans" in quiz([*NAMES, "Dee Evans"], "--lesson 1,2")
    assert (QUIZ / "grades.csv").read_bytes() == before


def test_numbered_sheets_have_a_line_for_the_name():
    said = run("quiz --lesson 03 --question 1.a,03.a --copies 2 --out quiz1")
    assert "Questions: 03.a, 03.b, 01.a. Sheets: 2." in said
    sheets = (QUIZ / "sheets.html").read_text("utf-8")
    assert sheets.count("Name:") == sheets.count("<img") == 2
    assert [row["student"] for row in rows_of(QUIZ / "grades.csv")] == ["sheet 1", "sheet 2"]


def test_a_sheet_with_formulas_carries_its_maths_font():
    quiz(asks="--question 14.a")
    assert "url(data:font/woff;base64," in (QUIZ / "sheets.html").read_text("utf-8")


def test_a_name_stays_text():
    quiz(["<script>x</script>", "=1+1"])
    assert not any(b"<script" in (QUIZ / page).read_bytes() for page in ("sheets.html", "key.html"))
    assert rows_of(QUIZ / "grades.csv")[1]["student"] == "'=1+1"
    assert "Type each student's total" in run(
        "quiz --question 01.a --students quiz1/grades.csv --out quiz1"
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--copies 3", "Say what to ask"),
        ("--lesson 01", "either --students"),
        ("--lesson 01 --copies 3 --students course.toml", "either --students"),
        ("--lesson 01 --copies 1000000", "at most 2,000"),
        ("--lesson P1 --copies 3", "no by-hand questions in P1"),
        ("--question 01.z --copies 3", "The choices are: 01.a, 01.b"),
        ("--lesson 01 --students missing.csv", "Cannot read missing.csv"),
    ],
)
def test_a_wrong_command_is_explained_and_writes_nothing(arguments, cause):
    with pytest.raises(pk.PuzzlekitError, match=cause):
        run(f"quiz {arguments} --out quiz1")
    assert not QUIZ.exists()


@pytest.mark.parametrize(
    ("content", "labels"),
    [
        ("Ana López\n\n Bo  Chen \n", ["Ana López", "Bo Chen"]),
        ('Name\nLópez, Ana\n"Chen, Bo"\n', ["López, Ana", "Chen, Bo"]),
        ('Student,ID,Lab (5)\n Points Possible,,10\n"López, Ana",101,\n', ["López, Ana (101)"]),
        ("Identifier,Full name,Status,Grade\nParticipant 12,Ana López,,\n", ["Ana López (12)"]),
        ("ID,Vollständiger Name,Status,Bewertung\nTeilnehmer/in12,Ana,,\n", ["Ana (12)"]),
        ("Last Name\tFirst Name\tUsername\nLópez\tAna\talopez\n", ["Ana López (alopez)"]),
        ("Name,SID,Email\nAna,7,a@example.edu\nAna,8,b@example.edu\n", ["Ana (7)", "Ana (8)"]),
        ("Name,SID\n-,\nMin Sum,７.0\nTotal,7\n", ["Min Sum (7)"]),
        ("student,01.1,total,possible\ns1,1,1,2\ns2,1,1,2\nAverage,1,1,2\n", ["s1", "s2"]),
    ],
)
def test_each_kind_of_list_is_read(content, labels):
    folder_of(Path(), {"list.csv": content})
    assert [student.label for student in student_list.read(Path("list.csv"))] == labels


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no students"),
        ("Ana López\nana lópez\n", "give each an ID"),
        ("Ana (1)\nBo (1)\n", "give each an ID"),
        ("a,b,c\n1,2,3\n", "which holds the names"),
        ("SID,Email\n7,a@example.edu\n", "which holds the names"),
        ("Name,SID\nAna,1.23457E+11\n", "a spreadsheet has turned"),
        ("x" * 300, "over 200 characters"),
        ("\n".join(map(str, range(2001))), "over 2,000 students"),
    ],
    ids=range(8),
)
def test_a_list_that_is_in_doubt_is_refused(content, cause):
    folder_of(Path(), {"list.csv": content})
    with pytest.raises(pk.PuzzlekitError, match=cause):
        student_list.read(Path("list.csv"))


# The quiz cells of a notebook


def answered(typed, worked=True):
    book = notebook(worked=worked)
    for cell in book.cells:
        cell.source = cell.source.replace("seed=1, answer=None", f"seed=3, answer={typed}")
    assert as_bytes(book) != as_bytes(notebook(worked=worked))
    return book


@pytest.mark.notebook
def test_an_answered_quiz_cell_changes_no_mark_and_raises_no_doubt(tmp_path):
    """The last two raise a NameError and a SyntaxError."""
    files = {f"typed {n}.ipynb": answered(typed) for n, typed in enumerate(["5.31", "B", "5,31"])}
    folder_of(tmp_path / "in", {"untouched.ipynb": notebook(), **files})
    _, rows = grade(tmp_path / "in", tmp_path / "out", "[limits]\nseconds = 120", jobs=1)
    assert len(rows) == 4
    for row in rows.values():
        assert row["total"] == row["possible"] != "0"
        assert "LOOK" not in row["notes"] and "quiz" not in row["notes"]


@pytest.mark.parametrize("typed", ["5.31", '"D and F"', "5,31", "about five"])
def test_an_answered_quiz_cell_is_no_writing_and_survives_an_update(tmp_path, typed):
    lesson = catalogue.lesson("01")
    content = as_bytes(answered(typed, worked=False))
    writing = writing_in(cells_of(content)[0], lesson)
    assert not writing.stray and not any(writing.answers.values())
    folder_of(tmp_path, {lesson.file_name: content})
    assert updating.update(tmp_path, "01").endswith("is up to date.")
    assert (tmp_path / lesson.file_name).read_bytes() == content
