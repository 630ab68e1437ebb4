import hashlib
import random
import struct
import zipfile
import zlib

import pytest
from classroom import folder_of, zip_of

from puzzlekit.grading.platforms import earlier_runs, intake
from puzzlekit.grading.platforms.intake import Submission
from puzzlekit.grading.tournaments.entries import entry_of

LESSON = "01_random_baselines.ipynb"
AGENT = "def agent(game, state, rng): return 0"
ENTRY = {"entry.json": "{}", "agent.py": AGENT, "weights.npz": "w"}
ATTEMPT = "_attempt_2027-01-02-03-04-05"


def collected(tmp_path, source):
    (tmp_path / "scratch").mkdir(exist_ok=True)
    return intake.collect(source, tmp_path / "scratch")


def download(tmp_path, files):
    if not isinstance(files, dict):
        files = dict.fromkeys(files, "x")
    return collected(tmp_path, zip_of(tmp_path / "class.zip", files))


def students(submissions):
    return [submission.student for submission in submissions]


def lone_zip(tmp_path, name, files):
    (tmp_path / "in").mkdir()
    zip_of(tmp_path / "in" / name, files)
    return collected(tmp_path, tmp_path / "in")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ([f"team_1_101_9001_{LESSON}", "team_1_101_9002_h.py"], ["team_1 (101)"]),
        (["team_1_LATE_101_9001_x.ipynb"], ["team_1 (101)"]),
        (["team_1_101_text.html"], ["team_1 (101)"]),
        (["team_1_101_9001_10_imitation.ipynb"], ["team_1 (101)"]),
        (["ana_11_9001_10_imitation.ipynb"], ["ana (11)"]),
        (["ana_101_9001_20270301_work.ipynb"], ["ana (101)"]),
        (["ana_11_901_2048_agent.ipynb", "ana_11_902_h.py"], ["ana (11)"]),
        (["A/ana_11_901_x.ipynb", "B/bo_12_902_x.ipynb"], ["ana (11)", "bo (12)"]),
        (["ana/x.ipynb", "ana/run_1_2_scores.csv", "bo/x.ipynb"], ["ana", "bo"]),
        (["ana_2027_03_01.ipynb"], ["ana_2027_03_01"]),
        (["Default group_assignsubmission_file_x.ipynb"], ["Default group"]),
        ([f"Lab 1_st_a{ATTEMPT}_x.ipynb", f"Lab 1_st_b{ATTEMPT}_x.ipynb"], ["st_a", "st_b"]),
        (["term/lab/ana.ipynb", "term/lab/bo.ipynb"], ["ana", "bo"]),
        (["ana/x.ipynb", "ana/helpers.py"], ["ana"]),
    ],
)
def test_a_name_that_could_mislead_gives_the_right_student(tmp_path, names, expected):
    assert students(download(tmp_path, names)) == expected


def test_the_receipt_of_blackboard_tells_the_username_from_the_title(tmp_path):
    start = f"Lab_1_st_ana{ATTEMPT}"
    files = {f"{start}.txt": "Name: Ana López (st_ana)\r\n", f"{start}_run01.txt": "x"}
    [ana] = download(tmp_path, files)
    assert ana.student == "st_ana"
    assert [ana.is_receipt(upload) for upload in ana.uploads] == [True, False]


@pytest.mark.parametrize("seed", range(5))
def test_any_class_from_canvas_gives_back_its_users(tmp_path, seed):
    rng = random.Random(seed)
    own_names = [LESSON, "10_imitation.ipynb", "2048_agent.py", "12345678_lab_1.ipynb", "x.pdf"]
    attachments = iter(rng.sample(range(10_000, 99_999), 100))
    names = []
    expected = set()
    for number, user in enumerate(rng.sample(range(100, 9_999), 30), start=1):
        name = rng.choice(["smithjo", "李", f"team_{number}", f"team{number}"])
        late = rng.choice(["", "_LATE"])
        expected.add(f"{name} ({user})")
        for own_name in rng.sample(own_names, rng.randint(1, 3)):
            names.append(f"{name}{late}_{user}_{next(attachments)}_{own_name}")
    assert set(students(download(tmp_path, names))) == expected


@pytest.mark.parametrize(
    ("name", "inside", "expected"),
    [
        ("ana.zip", ["work.ipynb"], ["ana"]),
        ("ana.zip", ["lab/work.ipynb", "lab/helpers.py", "lab/data/a.csv"], ["ana"]),
        ("ana.zip", [LESSON, "00_play.ipynb", "Untitled1.ipynb", "scratch.ipynb"], ["ana"]),
        ("ana.zip", ["essay.pdf"], ["ana"]),
        ("ana_11_901_work.zip", ["a.ipynb", "b.ipynb"], ["ana (11)"]),
        ("class.zip", ["ana.ipynb", "bo.ipynb"], ["ana", "bo"]),
        ("class.zip", [f"all/ana/{LESSON}", f"all/bo/{LESSON}"], ["ana", "bo"]),
        ("class.zip", ["ana_11_901_x.ipynb"], ["ana (11)"]),
    ],
)
def test_a_zip_alone_in_a_folder_is_a_students_or_the_classs(tmp_path, name, inside, expected):
    assert students(lone_zip(tmp_path, name, dict.fromkeys(inside, "x"))) == expected


@pytest.mark.parametrize("given", ["in/entry.zip", "in", "entry"])
def test_a_packed_entry_is_one_entry(tmp_path, given):
    lone_zip(tmp_path, "entry.zip", ENTRY)
    folder_of(tmp_path / "entry", ENTRY)
    [entry] = map(entry_of, collected(tmp_path, tmp_path / given))
    assert (entry.name, entry.code, entry.weights.read_text()) == ("entry", [AGENT], "w")


def test_a_zip_of_scripts_is_an_entry_for_each(tmp_path):
    assert students(lone_zip(tmp_path, "all.zip", {"a.py": AGENT, "b.py": AGENT})) == ["a", "b"]


def test_a_zip_whose_names_are_in_a_unicode_field_is_read(tmp_path):
    """Python 3.12 and later use that field, and then the name is not cp437."""
    entry = zipfile.ZipInfo("Ana/x.ipynb")
    field = struct.pack("<BL", 1, zlib.crc32(b"Ana/x.ipynb")) + "Аня/x.ipynb".encode()
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr(entry, "mine")
    files = {"ana_11_901_work.zip": (tmp_path / "work.zip").read_bytes(), "bo_12_902_x.ipynb": ""}
    ana, _ = download(tmp_path, files)
    assert ana.uploads[0].path.read_text() == "mine"


def test_a_zip_with_a_name_that_cannot_be_decoded_costs_only_its_student(tmp_path):
    content = zip_of(tmp_path / "work.zip", {"é.ipynb": "x"}).read_bytes()
    files = {"ana.zip": content.replace("é".encode(), b"\xff\xff"), "bo.ipynb": "x"}
    ana, bo = download(tmp_path, files)
    assert "not a zip that can be read" in ana.uploads[0].problem
    assert bo.uploads[0].path


def as_stored(name, id_, platform, file):
    submission = Submission.from_stored([name, id_, platform, [[file, 0, None, False]]])
    return {submission.student: submission}


@pytest.mark.parametrize(
    ("stored", "now", "listed_as"),
    [
        (("team", "1", "Canvas", "team_1_101_901_x.ipynb"), "team_1_101_950_y.ipynb", "team (1)"),
        (("team", "1", "Canvas", "team_1_101_901_x.ipynb"), "ana_1_950_y.ipynb", "ana (1)"),
        (("ngbo", "12", "Canvas", "ngbo_12_901_x.ipynb"), "itobo_12_950_x.ipynb", "ngbo (12)"),
        (("ngbo", "12", "Canvas", "ngbo_12_901_x.ipynb"), "ngbo_13_950_x.ipynb", "ngbo (13)"),
        (("a", "a", "Blackboard", f"L 1_st_a{ATTEMPT}_x.py"), f"L 1_st_a{ATTEMPT}_y.py", "a"),
        (("st_a", "st_a", "Blackboard", f"L_st_a{ATTEMPT}_x.py"), f"L_st_a{ATTEMPT}_y.py", "st_a"),
    ],
)
def test_a_student_keeps_the_name_of_an_earlier_run(tmp_path, stored, now, listed_as):
    submissions = download(tmp_path, [now])
    earlier_runs.keep_names(submissions, as_stored(*stored), {})
    assert students(submissions) == [listed_as]


@pytest.mark.parametrize(("marked", "listed_as"), [(b"mine", "work"), (b"another's", "ana")])
def test_a_zip_that_was_named_after_its_notebook_is_known_by_content(tmp_path, marked, listed_as):
    submissions = lone_zip(tmp_path, "ana.zip", {"work.ipynb": "mine"})
    earlier = as_stored("work", "", "by hand", "work.ipynb")
    earlier_runs.keep_names(submissions, earlier, {"work": hashlib.sha256(marked).hexdigest()})
    assert students(submissions) == [listed_as]

    earlier = {listed_as: Submission.from_stored(submissions[0].to_stored())}
    resubmitted = download(tmp_path, ["ana.ipynb"])
    earlier_runs.keep_names(resubmitted, earlier, {})
    assert students(resubmitted) == [listed_as]
