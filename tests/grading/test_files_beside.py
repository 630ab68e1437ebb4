import pytest
from classroom import zip_of

from puzzlekit.grading.platforms import intake

ATTEMPT = "Lab 1_ana_attempt_2027-01-0{}-03-04-05"


def beside(tmp_path, files):
    """The text of each file beside the notebook that reads "mine"."""
    files = {
        name: zip_of(tmp_path / "inner.zip", content).read_bytes()
        if isinstance(content, dict)
        else content
        for name, content in files.items()
    }
    for submission in intake.collect(zip_of(tmp_path / "class.zip", files), tmp_path):
        for upload in submission.uploads:
            if upload.path.read_text() == "mine":
                found = submission.files_beside(upload)
                return {name: path.read_text() for name, path in found.items()}
    raise AssertionError("The notebook is in no submission.")


@pytest.mark.parametrize(
    ("notebook", "helper", "others"),
    [
        ("ana_11_900_x.ipynb", "ana_LATE_11_950_my_h.py", "bo_12_951_{}"),
        ("anon_a1B_900_x.ipynb", "anon_a1B_950_my_h.py", "anon_zZ9_951_{}"),
        (
            "Ana_7_assignsubmission_file_/x.ipynb",
            "Ana_7_assignsubmission_file_/my_h.py",
            "Bo_8_assignsubmission_file_/{}",
        ),
        (
            "Ana_7_assignsubmission_file_x.ipynb",
            "Ana_7_assignsubmission_file_my_h.py",
            "Bo_8_assignsubmission_file_{}",
        ),
        (
            f"{ATTEMPT.format(2)}_x.ipynb",
            f"{ATTEMPT.format(1)}_my_h.py",
            "Lab 1_bo_attempt_2027-01-02-03-04-05_{}",
        ),
        ("ana/lab/x.ipynb", "ana/lab/my_h.py", "bo/lab/{}"),
    ],
    ids=["Canvas", "anonymous", "Moodle", "flat Moodle", "Blackboard", "by hand"],
)
def test_a_file_has_its_own_name_again_and_is_never_another_students(
    tmp_path, notebook, helper, others
):
    theirs = {others.format(name): "theirs" for name in ("my_h.py", "more.py")}
    assert beside(tmp_path, {notebook: "mine", helper: "h", **theirs}) == {"my_h.py": "h"}


def test_the_latest_of_a_resubmitted_file_wins(tmp_path):
    files = {"a_1_99_h.py": "old", "a_1_100_h-1.py": "new", "a_1_98_x.ipynb": "mine"}
    assert beside(tmp_path, files) == {"h.py": "new", "h-1.py": "new"}


def test_the_receipt_of_blackboard_is_not_the_students(tmp_path):
    files = {f"{ATTEMPT.format(1)}_x.ipynb": "mine", f"{ATTEMPT.format(1)}.txt": "receipt"}
    assert beside(tmp_path, files) == {}


def test_a_zip_keeps_its_folders_and_its_own_files_win(tmp_path):
    packed = {"lab/x.ipynb": "mine", "lab/h.py": "packed", "lab/data/a.csv": "a", "old/b.py": "b"}
    files = {"a_1_5_work.zip": packed, "a_1_6_h.py": "loose", "a_1_7_more.py": "more"}
    assert beside(tmp_path, files) == {"h.py": "packed", "data/a.csv": "a", "more.py": "more"}


def test_no_path_leaves_the_folder(tmp_path):
    files = {"a_1_5_x.ipynb": "mine", "a_1_6_../h.py": "up", "a_1_7_C:/h.py": "drive"}
    assert beside(tmp_path, files) == {}
