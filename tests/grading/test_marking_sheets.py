import shutil
import unicodedata

import pytest
from marks_folder import MarksFolder, Spreadsheet

import puzzlekit as pk


@pytest.fixture
def folder(tmp_path):
    folder = MarksFolder(tmp_path, {"01.q1": 2})
    folder.hand_in("ana", answer="Luck.")
    folder.hand_in("bo", answer="Skill.")
    folder.run("ann")
    return folder


@pytest.fixture
def path(folder):
    return folder.out / "marking/ann.csv"


def marks(rows):
    return [row["01.q1"] for row in rows.values()]


def students_on(path):
    return [line["student"] for line in Spreadsheet(path).rows]


@pytest.mark.parametrize(
    "names", [["Al", "al"], ["al", "al"], ["Zoë", unicodedata.normalize("NFD", "zoë")]]
)
def test_assistants_who_would_share_a_file_are_refused(folder, names):
    with pytest.raises(pk.PuzzlekitError, match="would share one sheet"):
        folder.run(*names)


@pytest.mark.parametrize("name", ["CON", "nul", "Aux.b", "com1", "LPT²"])
def test_a_name_that_windows_keeps_is_refused(folder, name):
    with pytest.raises(pk.PuzzlekitError, match="Windows keeps that name"):
        folder.run(name)


@pytest.mark.parametrize(
    ("file", "name"),
    [("ann.csv", "Ann"), ("ANN.CSV", "ann"), (unicodedata.normalize("NFD", "Zoë.csv"), "Zoë")],
)
def test_an_assistant_under_another_spelling_keeps_the_same_sheet(folder, path, file, name):
    Spreadsheet(path).type("ana", "mark", "1").save()
    path = path.rename(path.with_name(file))
    folder.hand_in("cy", answer="Both.")
    assert marks(folder.run(name)) == ["1", "", ""]
    assert [students_on(each) for each in path.parent.iterdir()] == [["ana", "bo", "cy"]]


def test_what_programs_leave_beside_a_sheet_is_passed_over(folder, path):
    for name in ("._ann.csv", "~$ann.csv", ".~lock.ann.csv#", ".DS_Store", "ann.csv~", "Thumbs.db"):
        path.with_name(name).write_bytes(b"\0\5\26\7")
    Spreadsheet(path).type("ana", "mark", "1").save()
    assert marks(folder.run()) == ["1", ""]
    assert "not read" not in folder.said


@pytest.mark.parametrize("name", ["ann.xlsx", "ann.ods", "ann.numbers", "ann.csv.txt"])
def test_a_sheet_in_another_form_is_said_not_to_count(folder, path, name):
    path.with_name(name).write_bytes(b"PK\3\4")
    folder.run()
    assert f"{name} is not read" in folder.said


@pytest.mark.parametrize("name", ["ann copy.csv", "ann (1).csv", "Copy of Ann.csv"])
def test_a_copy_counts_once_and_gets_no_new_answers(folder, path, name):
    Spreadsheet(path).type("ana", "mark", "1").type("ana", "comment", "Good.").save()
    copy = shutil.copy(path, path.with_name(name))
    Spreadsheet(copy).type("bo", "mark", "2").save()
    folder.hand_in("cy", answer="Both.")
    folder.hand_in("dee", answer="Neither.")
    assert [row["total"] for row in folder.run().values()] == ["13", "14", "12", "12"]
    assert f"{name} seems to be a copy of ann.csv" in folder.said
    assert students_on(copy) == ["ana", "bo"]
    Spreadsheet(copy).type("ana", "mark", "2").save()
    with pytest.raises(pk.PuzzlekitError, match="another mark") as error:
        folder.run()
    assert name in str(error.value)
    assert "ann.csv" in str(error.value)


def test_an_older_copy_loses_no_newer_line_or_its_mark(folder, path):
    old = Spreadsheet(path)
    folder.hand_in("cy", answer="Both.")
    folder.hand_in("dee", answer="Neither.")
    folder.run()
    Spreadsheet(path).type("cy", "mark", "2").save()
    folder.run()
    old.type("ana", "mark", "1").save()
    rows = folder.run()
    assert marks(rows) == ["1", "", "2", ""]
    assert [row["notes"] for row in rows.values()] == [""] * 4
    assert students_on(path) == ["ana", "bo", "cy", "dee"]


@pytest.mark.parametrize(
    ("history", "note"),
    [
        (["1", "2"], ""),
        (["1", "", "2"], ""),
        (["1", ""], "LOOK: 01.q1 had 1 in ann.csv"),
        (["1", "2", "1"], "LOOK: 01.q1 has gone back to 1"),
        (["1", "", "1"], "LOOK: 01.q1 has gone back to 1"),
    ],
)
def test_a_change_that_an_older_copy_could_have_made_is_flagged(folder, path, history, note):
    for mark in history:
        Spreadsheet(path).type("ana", "mark", mark).save()
        folder.run()
    ana = folder.run()["ana"]
    assert (ana["01.q1"], ana["notes"][: len(note) or None]) == (history[-1], note)


def test_the_marks_of_a_deleted_sheet_do_not_vanish_in_silence(folder, path):
    Spreadsheet(path).type("ana", "mark", "1").save()
    folder.run()
    path.unlink()
    assert "LOOK: 01.q1 had 1" in folder.run()["ana"]["notes"]


@pytest.mark.parametrize(("first", "second"), [("Luck.", "Chance."), ("运气", "技巧")])
def test_a_new_answer_is_flagged_until_it_is_marked_again(folder, path, first, second):
    folder.hand_in("ana", answer=first)
    folder.run()
    Spreadsheet(path).type("ana", "mark", "1").save()
    assert folder.run()["ana"]["notes"] == ""
    folder.hand_in("ana", answer=second)
    assert "changed since it was marked" in folder.run()["ana"]["notes"]
    Spreadsheet(path).type("ana", "mark", "").save()
    folder.run()
    assert Spreadsheet(path).rows[0]["answer"] == second
    Spreadsheet(path).type("ana", "mark", "1").save()
    assert folder.run()["ana"]["notes"] == ""


def test_a_sheet_is_read_with_other_capitals_changed_names_and_an_average(folder, path):
    folder.hand_in("007", answer="Both.")
    folder.hand_in("李", answer="运气 too.")
    folder.run()
    sheet = Spreadsheet(path).type("007", "mark", "1").type("李", "mark", "2")
    sheet.type("007", "student", "7").type("Average", "question", "01.q1")
    sheet.type("Average", "mark", "1.5").type("Whole group", "mark", "3")
    sheet.rows = [{f" {key.title()} ": text for key, text in row.items()} for row in sheet.rows]
    sheet.save("cp1252")
    rows = folder.run()
    assert marks(rows) == ["", "", "1", "2"]
    assert [row["notes"] for row in rows.values()] == [""] * 4


@pytest.mark.parametrize(
    ("column", "text", "cause"),
    [
        ("student", "anna", "nobody of that name"),
        ("question", "q1", "'q1', which is no question"),
        ("mark", "3", "Give 0 to 2"),
    ],
)
def test_a_mark_that_cannot_be_placed_is_refused(folder, path, column, text, cause):
    Spreadsheet(path).type("ana", "mark", "1").type("ana", column, text).save()
    with pytest.raises(pk.PuzzlekitError, match=cause):
        folder.run()


def test_an_answer_that_looks_like_a_date_stays_text(folder, path):
    folder.hand_in("cy", answer="1/2")
    folder.run()
    assert Spreadsheet(path).rows[-1]["answer"] == "'1/2"
    Spreadsheet(path).type("cy", "mark", "1.5E+00").type("cy", "answer", "1/2").save()
    cy = folder.run()["cy"]
    assert (cy["01.q1"], cy["notes"]) == ("1.5", "")
