"""Several lessons as one assignment, with its deadline, extensions, groups and times."""

import datetime
import json

import pytest
from classroom import rows_of, save_rows
from desk import Desk, column, work
from marks_folder import Spreadsheet
from typer.testing import CliRunner

import puzzlekit as pk
from puzzlekit.cli import app
from puzzlekit.grading import course_file
from puzzlekit.grading.platforms import times

WEEK = '[assignments.week1]\nlessons = ["01", "02"]\ndue = 2027-03-01T23:59:00\n'
LAB = '[late]\npercent_a_day = 10\n[assignments.lab]\nlessons = ["01"]\ndue = 2027-03-01T23:59:00\n'
CANVAS = """Student,ID,SIS Login ID,Section,{title} (5)
Points Possible,,,,100
"López, Ana",11,ana,A,
"Kim, Bo",12,bo,A,
"Diaz, Cy",13,cy,A,
"""


@pytest.fixture
def desk(tmp_path, monkeypatch):
    return Desk(tmp_path, monkeypatch)


def filled_in(desk, title):
    return [row[f"{title} (5)"] for row in rows_of(desk.folder / "marks/gradebook.csv")[1:]]


# Several lessons


@pytest.mark.parametrize(
    ("name", "title"), [("week1", "Week 1"), ("2, 1", "week1"), ("01,02", "Lessons 1 and 2")]
)
def test_two_lessons_make_one_row_one_page_and_one_column(desk, name, title):
    desk.course(WEEK)
    files = {
        "lopezana_11_901_a.ipynb": work("01", "01.1"),
        "lopezana_11_902_b.ipynb": work("02", "02.3"),
        "kimbo_12_903_a.ipynb": work("01"),
    }
    rows = desk.grade(
        name, files, gradebook_path=desk.write("book.csv", CANVAS.format(title=title))
    )
    ana, bo = rows["lopezana (11)"], rows["kimbo (12)"]
    assert (ana["01.1"], ana["02.1"], ana["total"], ana["possible"]) == ("0", "4", "19", "24")
    assert "LOOK" not in ana["notes"]
    assert (bo["total"], bo["possible"]) == ("12", "24")
    assert bo["notes"] == "LOOK: No notebook of lesson 02 was found."
    assert filled_in(desk, title) == ["79.1667", "50", ""]
    page = desk.feedback()["lopezana_11_901_feedback.ipynb"]
    assert all(text in page for text in ("19 of 24", "01.1", "02.4"))


def test_a_repeated_lesson_option_drops_none(desk):
    desk.write("in/ana/a.ipynb", work("01"))
    desk.write("in/ana/b.ipynb", work("02"))
    desk.write("in/bo/b.ipynb", work("02"))
    command = ["grade", "in", "--lesson", "02", "--lesson", "01", "--out", "marks", "--jobs", "1"]
    assert CliRunner().invoke(app, command).exit_code == 0
    assert column(desk.rows("marks/grades.csv"), "total") == {"ana": "24", "bo": "12"}


def test_a_later_download_with_the_other_lesson_keeps_the_first(desk):
    desk.grade("01,02", {"lopezana_11_901_a.ipynb": work("01")})
    [row] = desk.grade("01,02", {"lopezana_11_950_b.ipynb": work("02", "02.1")}).values()
    assert (row["total"], row["notes"]) == ("20", "")


def test_a_folder_keeps_to_its_assignment(desk):
    desk.course(WEEK + '[assignments.again]\nlessons = ["01", "02"]')
    desk.grade("week1", {"ana.ipynb": work("01")})
    for other in ("01", "again"):
        with pytest.raises(pk.PuzzlekitError, match=r"marks of week1 \(lessons 01 and 02\)"):
            desk.grade(other, {"ana.ipynb": work("01")})
    with pytest.raises(pk.PuzzlekitError, match="week1 and again have the same lessons"):
        desk.grade("01,02", {"ana.ipynb": work("01")})


def test_a_mistyped_assignment_leaves_nothing_behind(desk):
    desk.course(WEEK)
    with pytest.raises(pk.PuzzlekitError, match="Did you mean 'week1'"):
        desk.grade("week 1", {"ana.ipynb": work("01")})
    (desk.folder / "course.toml").unlink()
    with pytest.raises(pk.PuzzlekitError, match="week1"):
        desk.grade("week1", {"ana.ipynb": work("01")})
    assert not (desk.folder / "marks").exists()


def test_a_part_of_an_assignment_is_not_marked_in_silence_without_its_deadline(desk):
    desk.course(WEEK)
    desk.grade("01", {"ana.ipynb": work("01")})
    assert "LOOK: The deadline, extensions and groups of week1" in desk.said


def test_the_download_of_another_assignment_changes_nothing(desk):
    before = desk.grade("01", {"ana.ipynb": work("01")})
    with pytest.raises(pk.PuzzlekitError, match="It is lesson 02, not 01"):
        desk.grade("01", {"bo.ipynb": work("02"), "cy.ipynb": work("02")})
    assert desk.grade("01", {"ana.ipynb": work("01")}) == before


def test_an_older_download_does_not_undo_a_resubmission(desk):
    first = {"lopezana_11_901_x.ipynb": work("01", "01.1")}
    desk.grade("01", first)
    desk.grade("01", {"lopezana_11_950_x-1.ipynb": work("01")})
    assert desk.grade("01", first)["lopezana (11)"]["total"] == "12"
    assert "To mark the older one, give --student" in desk.said
    assert desk.grade("01", first, students=["11"])["lopezana (11)"]["total"] == "9"


def test_a_marked_folder_never_gets_a_new_seed_by_accident(desk):
    desk.grade("01", {"ana.ipynb": work("01")})
    (desk.folder / "course.toml").unlink()
    with pytest.raises(pk.PuzzlekitError, match="name it with --course"):
        desk.grade("01", {"ana.ipynb": work("01")})


def test_a_gradebook_from_an_earlier_run_is_pointed_out(desk):
    files = {"ana.ipynb": work("01")}
    desk.grade("01", files, gradebook_path=desk.write("b.csv", CANVAS.format(title="Lesson 1")))
    desk.grade("01", files)
    assert "is from an earlier run" in desk.said


@pytest.mark.parametrize(("title", "most"), [("total", 12), ("01.1", 3)])
def test_a_typed_mark_above_the_maximum_is_doubted_until_that_is_settled(desk, title, most):
    files = {"ana.ipynb": work("01")}
    desk.grade("01", files)
    sheet = desk.folder / "marks/grades.csv"
    Spreadsheet(sheet).type("ana", title, "90").save()
    assert "LOOK" in desk.term("marks")["ana"]["notes"]
    assert f"LOOK: {title} is 90, out of {most}." in desk.grade("01", files)["ana"]["notes"]
    Spreadsheet(sheet).type("ana", "notes", "").save()
    assert desk.grade("01", files)["ana"]["notes"] == ""


def test_a_folder_of_version_2_is_taken_over(desk):
    desk.grade("01", {"ana.ipynb": work("01", "01.2")})
    path = desk.folder / "marks/records/run.json"
    now = json.loads(path.read_bytes())
    students = {name: stored[:4] for name, stored in now["students"].items()}
    old = {"format": now["format"], "version": 2, "lesson": "01", "items": now["items"]}
    path.write_text(json.dumps(old | {"students": students}), encoding="utf-8")
    assert column(desk.term("marks"), "total") == {"ana": "75"}
    assert column(desk.grade("01", {"bo.ipynb": work("01")}), "total") == {"ana": "9", "bo": "12"}


# Late work


def on_blackboard(student, time):
    return f"Lab_{student}_attempt_2027-03-{time}-00-00_x.ipynb"


def test_an_extension_is_for_its_assignment_and_replaces_a_general_one(desk):
    desk.course(
        f"{LAB}extensions = {{ ana = 1, cy = 0.5 }}\n"
        '[assignments.other]\nlessons = ["02"]\ndue = 2027-03-01T23:59:00\n'
        "[extensions]\nbo = 2\ncy = 5"
    )
    for name, lesson, days in [("lab", "01", "213"), ("other", "02", "310")]:
        files = {on_blackboard(each, "04-20"): work(lesson) for each in ("ana", "bo", "cy")}
        rows = desk.grade(name, files, out=name)
        assert "".join(column(rows, "days late").values()) == days
    assert rows["ana"]["total"] == "8.4"


def test_imported_times_last_until_the_work_changes(desk):
    desk.course(LAB)
    files = {
        "Ana López_7_assignsubmission_file/x.ipynb": work("01"),
        "Bo Kim_8_assignsubmission_file/x.ipynb": work("01"),
    }
    desk.grade("lab", files)
    assert "does not say when the work came in" in desk.said
    desk.term("marks")
    assert "does not say when the work came in" in desk.said

    sheet = desk.write(
        "worksheet.csv",
        "Identifier,Full name,Grade,Last modified (submission)\n"
        'Participant 7,Ana López,,"Monday, 1 March 2027, 11:59 PM"\n'
        'Participant 8,Bo Kim,,"Wednesday, 3 March 2027, 12:01 AM"\n'
        "Participant 9,Cy Diaz,,-\n",
    )
    totals = {"Ana López (7)": "12", "Bo Kim (8)": "9.6"}
    assert column(desk.grade("lab", files, times_path=sheet), "total") == totals
    assert column(desk.grade("lab", files), "total") == totals
    assert "LOOK" not in desk.said

    rows = desk.grade(
        "lab", {"Ana López_7_assignsubmission_file/x.ipynb": work("01", answer="New")}
    )
    assert rows["Ana López (7)"]["notes"].startswith("LOOK: The files have changed since")
    assert (rows["Bo Kim (8)"]["days late"], rows["Bo Kim (8)"]["notes"]) == ("2", "")

    files["Ana López_7_assignsubmission_file/x.ipynb"] = work("01", answer="New")
    assert "LOOK" in desk.grade("lab", files, times_path=sheet)["Ana López (7)"]["notes"]
    newer = desk.write("times.csv", "student,time\n7,2027-03-04 12:00\n70,2027-03-04 12:00")
    assert desk.grade("lab", files, times_path=newer)["Ana López (7)"]["notes"] == ""
    assert "Ana López (7): days late moved from 0 to 3." in desk.said
    assert "and no work by that name: 70" in desk.said


def test_canvass_late_flag_is_doubted_until_the_days_are_known(desk):
    desk.course(LAB)
    files = {"lopezana_LATE_11_901_x.ipynb": work("01")}
    assert "LOOK: The download says only" in desk.grade("lab", files)["lopezana (11)"]["notes"]
    sheet = desk.write("times.csv", "student,time\n11,2027-03-01 12:00")
    [row] = desk.grade("lab", files, times_path=sheet).values()
    assert "but its imported time is not" in row["notes"]
    Spreadsheet(desk.folder / "marks/grades.csv").type("lopezana (11)", "days late", "2").save()
    [row] = desk.grade("lab", files).values()
    assert (row["total"], row["notes"]) == ("9.6", "")


def test_an_extension_goes_to_the_name_that_is_spelt_as_it_is(desk):
    desk.course(LAB + 'extensions = { "ZOË" = 1 }')
    sheet = desk.write("times.csv", "student,time\nZoë,2027-03-02 12:00\nZoe,2027-03-02 12:00")
    rows = desk.grade("lab", {"Zoë.ipynb": work("01"), "Zoe.ipynb": work("01")}, times_path=sheet)
    assert column(rows, "days late") == {"Zoe": "1", "Zoë": "0"}


def test_an_extension_finds_a_name_in_any_form_or_is_doubted(desk):
    desk.course(LAB + 'extensions = { "Ana López" = 1, 21 = 1 }')
    files = {"lopezana_LATE_11_901_x.ipynb": work("01"), "kimbo_LATE_12_902_x.ipynb": work("01")}
    rows = desk.grade("lab", files)
    assert column(rows, "days late") == {"kimbo (12)": "1", "lopezana (11)": "0"}
    doubt = "LOOK: This student has an extension, and no submission by that name: 21"
    assert doubt in desk.said
    desk.term("marks")
    assert doubt in desk.said


def test_a_time_with_a_zone_needs_that_of_the_deadline(desk):
    sheet = desk.write("times.csv", "student,time\nana,2027-03-02T04:30:00Z")
    desk.course(LAB)
    with pytest.raises(pk.PuzzlekitError, match="time_zone"):
        desk.grade("lab", {"ana.ipynb": work("01")}, times_path=sheet)
    for zone, days in [("America/New_York", "0"), ("Europe/Berlin", "1")]:
        desk.course(LAB.replace("[late]", f'[late]\ntime_zone = "{zone}"'))
        rows = desk.grade("lab", {"ana.ipynb": work("01")}, times_path=sheet)
        assert rows["ana"]["days late"] == days


def times_in(tmp_path, *texts):
    rows = [{"Student": f"s{number}", "Time": text} for number, text in enumerate(texts)]
    save_rows(tmp_path / "times.csv", rows)
    return [time for _, time in times.read(tmp_path / "times.csv")]


@pytest.mark.parametrize(
    "texts",
    [
        ["2027-03-01 23:59"],
        ["2027/03/01 23:59:00", "13/03/2027 1:00"],
        ["March 1, 2027 at 11:59pm"],
        ["01.03.2027 23:59", "13.03.2027 1:00"],
        ["3/1/27 11:59 PM", "3/13/27 1:00 AM"],
    ],
)
def test_a_time_may_be_written_in_many_ways(tmp_path, texts):
    assert times_in(tmp_path, *texts)[0] == datetime.datetime(2027, 3, 1, 23, 59)


def test_hours_after_utc_are_hours_ahead(tmp_path):
    [time] = times_in(tmp_path, "2027-03-01 23:59 UTC+2")
    assert time.utcoffset() == datetime.timedelta(hours=2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("01/03/2027 23:59", "which is the month"),
        ("2027-03-01", "lacks a part"),
        ("1 March 23:59", "lacks a part"),
        ("46447.99", "row 2"),
        ("2027-03-01 23:59 CST", "cannot be read"),
        ("Montag, 1. März 2027, 23:59", "cannot be read"),
    ],
)
def test_a_time_is_never_guessed(tmp_path, text, cause):
    with pytest.raises(pk.PuzzlekitError, match=cause):
        times_in(tmp_path, text)


# Groups


def test_a_partner_gets_the_mark_a_page_and_a_cell(desk):
    desk.course(f'{LAB}groups = [["Ana López", 12], ["x", "y"]]\nextensions = {{ 12 = 1 }}')
    files = {
        "lopezana_LATE_11_901_a.ipynb": work("01", "01.1"),
        "diazcy_13_902_a.ipynb": work("01"),
    }
    rows = desk.grade("lab", files, gradebook_path=desk.write("b.csv", CANVAS.format(title="Lab")))
    assert column(rows, "total") == {"12": "9", "diazcy (13)": "12", "lopezana (11)": "9"}
    assert rows["12"]["notes"].endswith("With lopezana (11).")
    assert filled_in(desk, "Lab") == ["75", "75", "100"]
    assert "9 of 12" in desk.feedback()["to send by hand/12.html"]
    assert "Nobody in this group has handed in: x and y" in desk.said


def test_partners_may_each_hand_in_a_lesson_or_the_same_file(desk):
    desk.course(WEEK + 'groups = [["ana", "bo"], ["cy", "dee"], ["eve", "fay"]]')
    files = {
        "ana.ipynb": work("01"),
        "bo.ipynb": work("02"),
        "cy/a.ipynb": work("01"),
        "cy/b.ipynb": work("02"),
        "dee/a.ipynb": work("01"),
        "eve/a.ipynb": work("01"),
        "eve/b.ipynb": work("02"),
        "fay/a.ipynb": work("01", "01.1"),
    }
    rows = desk.grade("week1", files)
    assert set(column(rows, "total").values()) == {"24"}
    assert [name for name, row in rows.items() if "LOOK" in row["notes"]] == ["eve", "fay"]
    assert len(desk.feedback()) == 6


def test_a_partner_who_hands_in_later_replaces_the_groups_work(desk):
    desk.course(LAB + 'groups = [["ana", "bo"]]')
    desk.grade("lab", {on_blackboard("bo", "01-10"): work("01", "01.1", "01.2")})
    rows = desk.grade("lab", {on_blackboard("ana", "02-10"): work("01")})
    assert column(rows, "total") == {"ana": "10.8", "bo": "10.8"}
    assert "ana: total moved from 6 to 10.8." in desk.said
    desk.course(LAB)
    with pytest.raises(pk.PuzzlekitError, match="groups of lab have changed"):
        desk.term("marks")


def test_a_typed_mark_is_the_groups_and_a_typed_total_is_one_students(desk):
    desk.course(LAB + 'groups = [["ana", "bo", "cy"]]')
    files = {"ana.ipynb": work("01", "01.1")}
    desk.grade("lab", files)
    sheet = desk.folder / "marks/grades.csv"
    Spreadsheet(sheet).type("bo", "01.1", "2").type("cy", "total", "4").save()
    assert column(desk.grade("lab", files), "total") == {"ana": "11", "bo": "11", "cy": "4"}

    Spreadsheet(sheet).type("ana", "01.1", "3").save()
    assert "LOOK: The partners have different numbers" in desk.grade("lab", files)["bo"]["notes"]
    Spreadsheet(sheet).type("bo", "01.1", "").save()
    rows = desk.grade("lab", files)
    assert (rows["bo"]["total"], rows["bo"]["notes"]) == ("12", "With ana; cy.")


def test_a_groups_written_answer_is_marked_once(desk):
    desk.course('[points]\n"01.q1" = 2\n' + LAB + 'groups = [["ana", "bo"]]')
    files = {"ana.ipynb": work("01", answer="Because."), "bo.ipynb": work("01", answer="Because.")}
    desk.grade("lab", files, assistants=["first"])
    assert "Still to mark: 1 written answer." in desk.said
    Spreadsheet(desk.folder / "marks/marking/first.csv").type("ana", "mark", "1.5").save()
    assert column(desk.grade("lab", files), "01.q1") == {"ana": "1.5", "bo": "1.5"}


def test_two_marks_for_one_groups_answer_are_flagged(desk):
    settings = '[points]\n"01.q1" = 2\n' + LAB
    desk.course(settings)
    files = {"ana.ipynb": work("01", answer="Because."), "bo.ipynb": work("01", answer="Because.")}
    desk.grade("lab", files, assistants=["first"])
    sheet = Spreadsheet(desk.folder / "marks/marking/first.csv")
    sheet.type("ana", "mark", "1").type("bo", "mark", "2").save()
    desk.course(settings + 'groups = [["ana", "bo"]]')
    rows = desk.grade("lab", files)
    assert column(rows, "01.q1") == {"ana": "1", "bo": "1"}
    assert rows["bo"]["notes"].startswith("LOOK: The marking sheets give bo another mark")


def test_moodles_worksheet_gives_the_members_of_a_group(desk):
    worksheet = desk.write(
        "worksheet.csv",
        "Identifier,Full name,Group,Grade,Maximum grade,Last modified (submission)\n"
        "Participant 11,Ana López,Group B,,12,2027-03-01 10:00\n"
        "Participant 12,Bo Kim,Group A,,12,2027-03-02 10:00\n"
        "Participant 13,Cy Diaz,Group A,,12,2027-03-02 10:00\n",
    )
    desk.course(LAB + 'groups = "worksheet.csv"')
    files = {
        "Group A_11_assignsubmission_file/x.ipynb": work("01"),
        "Group B_12_assignsubmission_file/x.ipynb": work("01", "01.1"),
    }
    desk.grade("lab", files, gradebook_path=worksheet, times_path=worksheet)
    grades = [row["Grade"] for row in rows_of(desk.folder / "marks/gradebook.csv")]
    assert grades == ["9", "10.8", "10.8"]
    totals = {"Ana López (11)": "75", "Bo Kim (12)": "90", "Cy Diaz (13)": "90"}
    assert column(desk.term("marks"), "total") == totals

    desk.course(LAB + 'groups = "worksheet.csv"\nextensions = { 11 = 1 }')  # also Group A's number
    assert column(desk.term("marks"), "total") == totals


def test_canvass_list_of_groups_tells_two_students_of_one_name_apart(desk):
    desk.write(
        "groups.csv",
        "name,canvas_user_id,user_id,login_id,sections,group_name\n"
        '"Kim, Bo",12,,bo,A,Red\n"Kim, Bo",14,,bo2,A,ＢＬＵＥ.\n"López, Ana",11,,ana,A,Blue\n',
    )
    desk.course(LAB + 'groups = "groups.csv"')
    files = {"kimbo_12_901_x.ipynb": work("01"), "lopezana_11_902_x.ipynb": work("01", "01.1")}
    totals = {"Kim, Bo (14)": "9", "kimbo (12)": "12", "lopezana (11)": "9"}
    assert column(desk.grade("lab", files), "total") == totals


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ('[["12", "ana"], ["cy", "ana"], ["cy", "14"]]', "ana is listed in two groups"),
        ('[["Bo Kim", "ana"]]', r"may be kimbo \(12\) or kimbo \(14\)"),
        ('"missing.csv"', "Cannot read .*missing.csv"),
    ],
)
def test_unclear_groups_are_refused_before_any_marking(desk, groups, cause):
    desk.course(f"{LAB}groups = {groups}")
    files = {f"{name}_901_x.ipynb": work("01") for name in ("kimbo_12", "kimbo_14", "cy_15")}
    with pytest.raises(pk.PuzzlekitError, match=cause):
        desk.grade("lab", files)
    assert not (desk.folder / "marks/grades.csv").exists()


# The course file


def test_every_example_in_a_new_course_file_works_once_its_hash_is_removed(tmp_path):
    path = tmp_path / "course.toml"
    course_file.read_or_make(path)
    lines = path.read_text(encoding="utf-8").splitlines()
    is_example = [" = " in line or line.startswith("# [") for line in lines]
    lines = [
        line.removeprefix("# ") if example and "own_lessons" not in line else line
        for line, example in zip(lines, is_example, strict=True)
    ]
    path.write_text("\n".join(lines), encoding="utf-8")
    course = course_file.read(path)
    assert course.assignment("week1").lessons == ("00", "01")
    assert [(each.name, each.weight) for each in course.categories] == [
        ("labs", 60),
        ("projects", 40),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[assignments]\nlessons = ["01"]', r"such as \[assignments.week1\]"),
        ('[assignments.a]\nlessons = "01"', r"Under \[assignments.a\]: lessons must be a list"),
        ('[assignments.a]\nlessons = ["99"]', "no lesson '99'"),
        ("[assignments.a]\ndue = 2027-03-01", "Name its lessons"),
        ("[assignments.a]\nlessons = [1]\ndeadline = 2027-03-01", "no setting called 'deadline'"),
        ('[assignments.a]\nlessons = [1]\ngroups = ["ana", "bo"]', "a list of lists"),
        ("[term]\nslip_days = 3", r"belongs under \[late\]"),
        ('[term.labs]\nassignments = ["a"]', "weight = 40"),
        ('[term.labs]\nassignments = ["a"]\nweight = 1\ndrop_lowest = 1', "at most 0"),
        ('[late]\ntime_zone = "EST/Boston"', "no time zone"),
        ('[written]\n"01.q1" = 2\ncount_written = true', "Move it to the top"),
        ('[written]\n"12345" = 2', "Move it under its own heading"),
    ],
)
def test_a_slip_in_the_course_file_is_named(desk, text, cause):
    desk.course(text)
    with pytest.raises(pk.PuzzlekitError, match=rf"course\.toml: .*{cause}"):
        course_file.read(desk.folder / "course.toml")
