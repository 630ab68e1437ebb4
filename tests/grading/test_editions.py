"""A notebook is marked out of what its own edition had. Here lesson 01 has gained two items."""

import json
import zipfile

import pytest
from classroom import folder_of, grade, notebook, released, rows_of, zip_of
from earlier_editions import current, notebook_of, publish, rewritten, without
from marks_folder import Spreadsheet

import puzzlekit as pk
from puzzlekit.course import catalogue
from puzzlekit.course.notebooks import editions, headings
from puzzlekit.grading.marking import batch, steps
from puzzlekit.grading.marking.outcome import Outcome

ADDED = ("01.4", "01.q2")
POINTS = '[points]\n"01.q2" = 2'  # so the earlier edition is out of 9, and the current one of 14
OLD_CELLS = rewritten(without(current(), *ADDED))
OLD = notebook_of(OLD_CELLS)
NEW = notebook(worked=False)
PRUNED = notebook_of(without(current(), *ADDED))
SCRIPT = "def quartiles(scores):\n    return 0"
PDF = b"%PDF-1.7"


@pytest.fixture
def grown(tmp_path, monkeypatch):
    publish(monkeypatch, tmp_path, OLD_CELLS)
    for cached in (steps.imports_of, steps._lessons_code):  # what they keep would outlast the test
        monkeypatch.setattr(steps, cached.__name__, cached.__wrapped__)


@pytest.fixture
def run(tmp_path, monkeypatch, grown):
    """Grades some files. A stand-in for the examiner calls every answer right."""

    def examine(key, exercises, notebook, sandbox, on_trial):
        return {exercise.id: Outcome({"all": True}, share=1, code="x") for exercise in exercises}

    def grade_these(files, settings=POINTS, **options):
        return grade(zip_of(tmp_path / "in.zip", files), tmp_path / "out", settings, **options)

    monkeypatch.setattr(batch, "examine", examine)
    monkeypatch.setattr(
        batch.AnswerKey, "private", lambda lesson, *_: batch.AnswerKey.public(lesson)
    )
    return grade_these


def cells(row, *columns):
    return [row[column] for column in columns]


def test_what_an_edition_never_had_is_blank_and_costs_nothing(run, tmp_path):
    said, rows = run({"ana.ipynb": OLD, "bo.pdf": PDF})
    assert cells(rows["ana"], *ADDED, "total", "possible", "notes") == ["", "", "9", "9", ""]
    assert cells(rows["bo"], "01.3", *ADDED, "possible") == ["0", "", "", "9"]
    assert "earlier edition, so it is not marked on 01.4 and 01.q2" in said
    assert "no mark yet" not in said
    with zipfile.ZipFile(tmp_path / "out/feedback.zip") as archive:
        page = archive.read("ana.html").decode()
    assert "9 of 9 points" in page
    assert page.count("01.4") == page.count("01.q2") == 1
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "Median of 2 students <strong>4.5 of 9" in report
    assert report.count("01.4") == report.count("01.q2") == 1


def test_a_mixed_class_is_named_and_each_total_is_scaled_by_its_own_possible(run, tmp_path):
    export = "Student,ID,SIS User ID,SIS Login ID,Section,Lesson 1 (5)\n"
    export += "Points Possible,,,,,70\nAna,11,,,,\nBo,12,,,,\nCy,13,,,,\n"
    folder_of(tmp_path, {"export.csv": export})
    files = {"ana_11_1_a.ipynb": OLD, "bo_12_2_a.ipynb": NEW, "cy_13_3_a.ipynb": PRUNED}
    said, rows = run(files, gradebook_path=tmp_path / "export.csv")
    assert [row["possible"] for row in rows.values()] == ["9", "14", "14"]
    assert list(rows["ana (11)"])[:6] == ["student", "01.1", "01.2", "01.3", *ADDED]
    entered = [row["Lesson 1 (5)"] for row in rows_of(tmp_path / "out/gradebook.csv")]
    assert entered[1:] == ["70", "60", "60"]
    for text in (said, (tmp_path / "out/report.html").read_text(encoding="utf-8")):
        assert "LOOK: This class has mixed editions" in text
        assert "Out of 9, without 01.4 and 01.q2: ana (11)." in text


@pytest.mark.parametrize(("others", "possible"), [([], "14"), ([OLD], "9"), ([OLD, NEW], "14")])
def test_a_file_of_no_clear_edition_is_out_of_the_classs_and_is_flagged(run, others, possible):
    files = {f"{number}.ipynb": book for number, book in enumerate(others)} | {"ana.py": SCRIPT}
    ana = run(files)[1]["ana"]
    assert ana["possible"] == possible
    assert ana["notes"].startswith("LOOK: It is not clear whether this file's edition had 01.4")
    assert run(files, 'dropped = ["01.4"]')[1]["ana"]["notes"] == ""


def test_a_typed_mark_makes_its_exercise_count_until_it_is_emptied(run, tmp_path):
    run({"ana.ipynb": OLD})
    for typed, expected in (("1", ["10", "12"]), ("", ["9", "9"])):
        Spreadsheet(tmp_path / "out/grades.csv").type("ana", "01.4", typed).save()
        assert cells(run({"ana.ipynb": OLD})[1]["ana"], "total", "possible") == expected


def test_late_work_of_the_new_edition_leaves_the_other_rows_as_they_were(run, tmp_path):
    run({"ana.ipynb": OLD, "bo.pdf": PDF})
    Spreadsheet(tmp_path / "out/grades.csv").type("absent", "01.1", "2").save()
    _, before = run({"ana.ipynb": OLD})
    assert cells(before["absent"], "total", "possible") == ["2", "9"]
    _, after = run({"cy.ipynb": NEW, "di.ipynb": NEW})
    assert {student: after[student] for student in before} == before


def test_an_upload_of_another_edition_than_the_last_is_flagged(run):
    run({"ana.ipynb": OLD})
    ana = run({"ana.ipynb": NEW})[1]["ana"]
    assert ana["possible"] == "14"
    assert "LOOK: It is of another edition than the upload before it" in ana["notes"]


def as_version_2_left_it(out):
    """Neither the folder nor its records said what they were out of, and the key was another."""
    for path in [out / "records/run.json", *(out / "records/students").iterdir()]:
        fields = json.loads(path.read_text())
        fields["version"] = 2 if "outcomes" in fields else 1
        del fields["items"]
        if "lessons" in fields:
            [fields["lesson"]] = fields.pop("lessons")
            del fields["assignment"], fields["finished"]
        if "outcomes" in fields:
            del fields["is_edition_unclear"], fields["variant"]
            del fields["own_code"], fields["stray_text"]
            fields["key_hash"] = "earlier"
            fields["written"].pop("01.q2", None)
        path.write_text(json.dumps(fields))
    sheet = Spreadsheet(out / "grades.csv")
    for column in ADDED:
        sheet.delete_column(column)
    sheet.save()


def test_a_folder_from_before_the_lesson_grew_keeps_its_rows(run, tmp_path):
    files = {"ana.ipynb": OLD, "bo.pdf": PDF, "cy.py": SCRIPT}
    run(files | {"di.ipynb": OLD})
    sheet = Spreadsheet(tmp_path / "out/grades.csv")
    sheet.type("ana", "01.1", "1.5").type("absent", "total", "0").save()
    _, before = run(files)
    as_version_2_left_it(tmp_path / "out")

    said, after = run(files)
    for student, row in before.items():
        numbers = [column for column in row if column not in ("notes", "row version")]
        assert cells(after[student], *numbers) == cells(row, *numbers)
    assert {row["possible"] for row in after.values()} == {"9"}
    assert after["ana"]["notes"] == after["cy"]["notes"] == ""
    assert "01.4" not in after["di"]["notes"]
    assert "moved" not in said


@pytest.mark.notebook
def test_validate_agrees_with_the_grader_and_says_what_an_update_would_add(tmp_path, grown):
    folder_of(tmp_path, {"old.ipynb": OLD, "pruned.ipynb": PRUNED, "bare.py": SCRIPT})
    old, pruned, bare = (
        pk.validate(tmp_path / name).text for name in ("old.ipynb", "pruned.ipynb", "bare.py")
    )
    assert "0 of 9 automatic points" in old
    assert "does not have 01.4 and 01.q2" in old
    assert "Question 2" not in old
    assert "0 of 12 automatic points" in pruned
    assert "Question 2 · no written answer" in pruned
    assert "not clear which edition" in bare


@pytest.mark.notebook
def test_the_first_release_of_a_real_lesson_is_out_of_its_own_points(tmp_path):
    files = {"solved.ipynb": released("05"), "blank.ipynb": released("05", worked=False)}
    _, rows = grade(folder_of(tmp_path / "in", files), tmp_path / "out", lesson="05")
    assert cells(rows["solved"], "total", "possible", "notes") == ["13", "13", ""]
    assert cells(rows["blank"], "total", "possible") == ["0", "13"]
    assert rows["blank"]["notes"].count("Not tried.") == 4


@pytest.mark.parametrize("lesson", catalogue.lessons().values(), ids=lambda lesson: lesson.number)
def test_an_exercise_is_worth_what_every_edition_said(lesson):
    points = {exercise.id: exercise.points for exercise in lesson.exercises}
    for edition in editions.editions_of(lesson):
        said = headings.points_in(cell.source for cell in edition)
        assert said
        assert said.items() <= points.items()
