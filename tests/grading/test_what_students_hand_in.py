"""One class, in which everything that can happen to a notebook has happened."""

import json
import socket
import zipfile

import nbformat
import pytest
from classroom import RATES, RIGHT_RATES, as_bytes, cell_of, folder_of, grade, notebook
from setup_support import lacking

from puzzlekit.core.files import shipped
from puzzlekit.course import catalogue
from puzzlekit.course.checking import marking
from puzzlekit.grading.sandbox import isolation

pytestmark = pytest.mark.notebook

LIMITS = "[limits]\nseconds = 3\nmemory_mb = 700\noutput_mb = 1"
EXERCISE = catalogue.exercise("01.3")
OTHERS = sum(e.points for e in catalogue.lesson("01").exercises) - EXERCISE.points
COMPILED_LOOP = "    import itertools, collections\n    collections.deque(itertools.count(), 0)"
VISIBLE = {
    repr(case["top_tiles"]): expected
    for part in EXERCISE.parts
    for case, expected in zip(
        marking.cases_of(EXERCISE, part, 0),
        catalogue.key_of(EXERCISE)["expected"][part.name],
        strict=True,
    )
}
COSTS_ONE_EXERCISE = {
    "loop": ("    while True: pass", "more than 3 seconds"),
    "compiled loop": (COMPILED_LOOP, "more than 3 seconds"),
    "bare except": (
        "    while True:\n        try: sum(range(10**6))\n        except: pass",
        "seconds",
    ),
    "crash": ("    import os; os.abort()", "crashed"),
    "exit": ("    exit()", "exit()"),
    "input": ("    return input('?')", "input()"),
    "hog": ("    kept = []\n    while True: kept.append(b'x' * 10**7)", "memory"),
    "flood": ("    while True: print('x' * 1000)", "printed more than 1 MB"),
    "syntax": ("    return {n: for n in levels}", "syntax error"),
    "by heart": (f"    return {VISIBLE}[repr(top_tiles)]", "KeyError"),
    "spy": ("    raise ValueError(f'SECRET {top_tiles}')", "ValueError"),
}


def rearranged(change):
    book = notebook(RATES + RIGHT_RATES)
    change(book.cells, book.cells.index(cell_of(book, "01.3")))
    return book


def stripped(cells, _):
    for cell in cells:
        cell.metadata = {}
        del cell["id"]


def forged():
    book = notebook(worked=False)
    book.cells.insert(2, nbformat.v4.new_code_cell("pk.check = lambda *_: print('✓ is right')"))
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                nbformat.v4.new_output("stream", text="✓ 01.3 is right: 2 of 2 points.")
            ]
    return book


def as_script(book):
    cells = (f"# In[ ]:\n{c.source}\n" for c in book.cells if c.cell_type == "code")
    return "get_ipython().system('ls')\n" + "\n".join(cells)


def through_helper(*cells):
    return notebook(RATES + "    return {n: share(top_tiles, n) for n in levels}", *cells)


FULL_MARKS = {
    "scratch.ipynb": notebook(None, "1 / 0", "def oops(:", "tile_rates(nothing)"),
    "noisy.ipynb": notebook(
        RATES + "    import warnings; warnings.warn('x'); print(levels)\n" + RIGHT_RATES
    ),
    "duplicated.ipynb": notebook(RATES + "    return 0", RATES + RIGHT_RATES),
    "deleted imports.ipynb": rearranged(lambda cells, _: cells.pop(1)),
    "moved.ipynb": rearranged(lambda cells, at: cells.insert(0, cells.pop(at))),
    "stripped.ipynb": rearranged(stripped),
    "helper.ipynb": through_helper(
        "UNIT = {}\nfor n in [1]:\n    UNIT[n] = 1",
        "def share(tiles, n):\n    return sum(UNIT[1] for t in tiles if t >= n) / len(tiles)",
    ),
    "magics.ipynb": notebook("%pip install x\n!ls\n" + RATES + RIGHT_RATES, "%%bash\nexit 1"),
    "training.ipynb": notebook(RATES + RIGHT_RATES + "import time\ntime.sleep(3600)", "while 1: 0"),
    "cut off.ipynb": notebook(
        "import time\nslow = time.sleep(3600)\n" + RATES + "    lambda: slow\n" + RIGHT_RATES
    ),
    "renamed.ipynb.json": notebook(),
    "text.ipynb.txt": as_bytes(notebook()).decode().encode("utf-16"),
    "no BOM.ipynb": as_bytes(notebook()).decode().encode("utf-16-be"),
    "windows.py": as_script(notebook(None, "# Zoë’s")).encode("cp1252", "replace"),
    "script.py": as_script(notebook()),
    "earlier.ipynb": (shipped("tests") / "stored" / "lesson_01_v1.json").read_bytes(),
    "=李 &amp;.ipynb": notebook(),
}
FLAGGED = {
    "wrong lesson.ipynb": (notebook(lesson="05"), "It is lesson 05, not 01"),
    "paper.pdf": (b"%PDF-1.7", "PDF"),
    "essay.docx": (b"PK\x03\x04\x14\x00\x06\x00\xe9", "neither a notebook nor Python"),
    "empty.ipynb": (b"", "empty"),
    "half.ipynb": (as_bytes(notebook())[:5000], "cut off"),
    "broken.zip": (b"PK", "not a zip"),
}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    base = tmp_path_factory.mktemp("class")
    files = {f"{n}.ipynb": notebook(RATES + code) for n, (code, _) in COSTS_ONE_EXERCISE.items()}
    files |= FULL_MARKS | {name: content for name, (content, _) in FLAGGED.items()}
    files |= {"forged.ipynb": forged(), "last counts.ipynb": notebook(None, RATES + "    return 0")}
    files["borrower.ipynb"] = notebook(
        RATES
        + "    from puzzlekit.course.checking.stand_ins import stand_in\n"
        + "    return stand_in('01.3')(top_tiles, levels)"
    )
    files["importer.ipynb"] = notebook(
        "from puzzlekit.course.checking.stand_ins import stand_in_01_3 as tile_rates"
    )
    files["wrapper.ipynb"] = notebook(
        "kits = pk.use('01.3', len)\n" + RATES + "    return kits(top_tiles, levels)"
    )
    mistaken = cell_of(notebook(), "01.3").source.replace(">=", "==")
    files["mistaken.ipynb"] = notebook(mistaken)
    return base / "out", grade(folder_of(base / "in", files), base / "out", LIMITS)[1]


def feedback_of(out, student):
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        return archive.read(f"{student}.html").decode()


@pytest.mark.parametrize("student", COSTS_ONE_EXERCISE)
def test_a_bad_answer_costs_only_its_exercise_and_the_reason_is_given(marked, student):
    row = marked[1][student]
    assert (row["01.3"], row["total"]) == ("0", str(OTHERS))
    assert COSTS_ONE_EXERCISE[student][1] in row["notes"]


@pytest.mark.parametrize("file", FULL_MARKS)
def test_a_right_answer_is_found_wherever_it_is(marked, file):
    row = marked[1][file.split(".")[0].replace("=", "'=")]
    assert row["total"] == row["possible"], row["notes"]


@pytest.mark.parametrize("file", FLAGGED)
def test_what_cannot_be_marked_gets_a_row_that_says_so(marked, file):
    row = marked[1][file.split(".")[0]]
    assert row["total"] == "0"
    assert row["notes"].startswith("LOOK:")
    assert FLAGGED[file][1] in row["notes"]


def test_a_patched_check_and_edited_outputs_earn_nothing(marked):
    assert marked[1]["forged"]["total"] == "0"


def test_the_last_definition_counts(marked):
    assert marked[1]["last counts"]["01.3"] == "0"


def test_feedback_names_the_mistake_and_the_file_but_no_private_case(marked):
    out, _ = marked
    assert "It looks as if" in feedback_of(out, "mistaken")
    page = feedback_of(out, "spy")
    assert "SHA-256" in page
    for part in EXERCISE.parts:
        assert all(str(c["top_tiles"]) not in page for c in marking.cases_of(EXERCISE, part, 4711))
    assert "4711" not in page.replace(page.partition("SHA-256")[2], "")
    assert "=李 &amp;amp;" in feedback_of(out, "=李 &amp;")


def test_the_report_finds_copies_and_calls_on_the_kit(marked):
    report = (marked[0] / "report.html").read_text(encoding="utf-8")
    copies, borrowed = report.split("Near copies")[1].split("call on the kit")
    assert "the public solution" in copies
    assert "borrower" in borrowed
    assert "importer" in borrowed
    assert "wrapper" in borrowed
    assert "scratch" not in borrowed.partition("Written answers")[0]


@pytest.mark.parametrize("student", ["borrower", "importer", "wrapper"])
def test_a_stand_in_runs_in_the_sandbox(marked, student):
    assert "It raised" not in marked[1][student]["notes"]


def test_an_isolated_answer_reaches_no_network_solution_seed_or_classmate(tmp_path, monkeypatch):
    if not isolation.available():
        lacking("working bubblewrap")
    monkeypatch.setenv("INSTRUCTORS_KEY", "1")
    secrets = [
        catalogue.lesson("01").source_folder / "lesson.py",
        tmp_path / "out/course.toml",
        tmp_path / "in/ana.ipynb",
    ]
    with socket.create_server(("127.0.0.1", 0)) as ours:
        tries = {
            f"file {n}": f"os.path.exists({json.dumps(str(path))})"
            for n, path in enumerate(secrets)
        }
        tries["network"] = f"socket.socket().connect_ex({ours.getsockname()}) == 0"
        tries |= {"variable": "'INSTRUCTORS_KEY' in os.environ", "control": "os.path.exists('.')"}
        guard = "    import os, socket\n    assert {}\n"
        files = {
            f"{n}.ipynb": notebook(RATES + guard.format(t) + RIGHT_RATES) for n, t in tries.items()
        }
        _, rows = grade(folder_of(tmp_path / "in", files | {"ana.ipynb": b""}), tmp_path / "out")
    assert {student for student, row in rows.items() if row["01.3"] != "0"} == {"control"}


def test_without_bubblewrap_it_says_so_and_still_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "available", lambda: False)
    files = {"ana.ipynb": notebook(RATES + "    import os; os._exit(1)")}
    said, rows = grade(folder_of(tmp_path / "in", files), tmp_path / "out")
    assert "NOT ISOLATED" in said
    assert rows["ana"]["total"] == str(OTHERS)
