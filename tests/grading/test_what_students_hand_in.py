"""One class, in which everything that can happen to a notebook has happened."""

import json
import socket
import zipfile

import nbformat
import pytest
from classroom import RATES, RIGHT_RATES, as_bytes, cell_of, folder_of, grade, notebook, released
from setup_support import lacking

from puzzlekit.core.files import shipped
from puzzlekit.course import catalogue
from puzzlekit.course.building.source import Source
from puzzlekit.course.checking import marking
from puzzlekit.grading.sandbox import isolation

pytestmark = pytest.mark.notebook

LIMITS = "[limits]\nseconds = 3\nmemory_mb = 700\noutput_mb = 1"
EXERCISE = catalogue.exercise("01.3")
OTHERS = sum(e.points for e in catalogue.lesson("01").exercises) - EXERCISE.points
COMPILED_LOOP = "    import itertools, collections\n    collections.deque(itertools.count(), 0)"
NEEDS_A_COMMAND = f"word = 7\nlines = !echo $word\n{RATES}    assert lines == ['7']\n{RIGHT_RATES}"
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


def without_imports(cells, _):
    cells.remove(next(cell for cell in cells if "import numpy as np" in cell.source))


def forged():
    book = notebook(worked=False)
    book.cells.insert(2, nbformat.v4.new_code_cell("pk.check = lambda *_: print('✓ is right')"))
    for cell in book.cells:
        if cell.cell_type == "code":
            cell.outputs = [
                nbformat.v4.new_output("stream", text="✓ 01.3 is right: 2 of 2 points.")
            ]
    return book


def turned_into_markdown(cells, at):
    cells[at] = nbformat.v4.new_markdown_cell(cells[at].source)


def with_saved_verdict(rates):
    book = notebook(rates)
    check = book.cells[book.cells.index(cell_of(book, "01.3")) + 1]
    verdict = {"text/plain": "✓ 01.3 is right: 3 of 3 points."}
    check.outputs = [nbformat.v4.new_output("display_data", data=verdict)]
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
    "deleted imports.ipynb": rearranged(without_imports),
    "moved.ipynb": rearranged(lambda cells, at: cells.insert(0, cells.pop(at))),
    "stripped.ipynb": rearranged(stripped),
    "helper.ipynb": through_helper(
        "UNIT = {}\nfor n in [1]:\n    UNIT[n] = 1",
        "def share(tiles, n):\n    return sum(UNIT[1] for t in tiles if t >= n) / len(tiles)",
    ),
    "magics.ipynb": notebook("%pip install x\n!ls\n" + RATES + RIGHT_RATES, "%%bash\nexit 1"),
    "training.ipynb": notebook(RATES + RIGHT_RATES + "while 1: 0", "while 1: 0"),
    "crash above.ipynb": notebook(
        "one = 1\nimport os\nos.abort()\n" + RATES + "    assert one\n" + RIGHT_RATES
    ),
    "prompt above.ipynb": notebook("name = input('Who?')\n" + RATES + RIGHT_RATES),
    "experiment at the end.ipynb": notebook(None, RATES + "    return 0"),
    "helper at the end.ipynb": notebook(
        RATES + "    assert table\n" + RIGHT_RATES, "table = []", "table.append(1)"
    ),
    "stub below.ipynb": rearranged(
        lambda cells, at: cells.insert(at + 1, cell_of(notebook(worked=False), "01.3"))
    ),
    "many tries.ipynb": notebook(
        f"{RATES}    return 0\npk.check('01.3', tile_rates)\n" * 10 + RATES + RIGHT_RATES, "np = 0"
    ),
    "no check.ipynb": rearranged(lambda cells, at: cells.pop(at + 1)),
    "other name.ipynb": notebook(
        RATES.replace("tile_rates", "mine") + RIGHT_RATES + "pk.check('01.3', mine)"
    ),
    "reads the verdict.ipynb": notebook(
        RATES + RIGHT_RATES + "assert pk.check('01.3', tile_rates).status == 'right'"
    ),
    "needs an experiment.ipynb": released(
        rates=RATES + "    assert len(table) == 2000\n" + RIGHT_RATES
    ),
    "waits.ipynb": notebook(
        "import time\nnaps = [4]\n"
        + RATES
        + "    time.sleep(naps.pop() if naps else 0)\n"
        + RIGHT_RATES
    ),
    "renamed.ipynb.json": notebook(),
    "text.ipynb.txt": as_bytes(notebook()).decode().encode("utf-16"),
    "no BOM.ipynb": as_bytes(notebook()).decode().encode("utf-16-be"),
    "windows.py": as_script(notebook(None, "# Zoë’s")).encode("cp1252", "replace"),
    "script.py": as_script(notebook()),
    "earlier.ipynb": (shipped("tests") / "stored" / "lesson_01_v1.json").read_bytes(),
    "=李 &amp;.ipynb": notebook(),
}
WITH_A_MODULE = {
    "modular_11_1_work.ipynb": notebook("from answers import tile_rates"),
    "modular_11_2_answers.py": "import numpy as np\n" + RATES + RIGHT_RATES,
}
STAND_INS = "from puzzlekit.course.checking.stand_ins import"
DOUBTFUL_ZEROS = {
    "borrower": (
        notebook(
            f"{RATES}    {STAND_INS} stand_in\n    return stand_in('01.3')(top_tiles, levels)"
        ),
        "kit's own version",
    ),
    "importer": (notebook(f"{STAND_INS} stand_in_01_3 as tile_rates"), "kit's own version"),
    "wrapper": (
        notebook("from puzzlekit import use\nh = use('01.3', len)\ntile_rates = lambda *a: h(*a)"),
        "kit's own version",
    ),
    "late wrapper": (
        notebook(RATES + "    return 0", "h = pk.use('01.3', len)\ntile_rates = lambda *a: h(*a)"),
        "kit's own version",
    ),
    "markdown": (rearranged(turned_into_markdown), "in a Markdown cell"),
    "comment": (notebook(f"# {RATES}#{RIGHT_RATES}"), "in a comment"),
    "conflict": (
        notebook(f"{RATES}<<<<<<< HEAD\n{RIGHT_RATES}=======\n    return 0\n>>>>>>> main"),
        "conflict markers",
    ),
    "lost module": (notebook("from mine import tile_rates"), "`mine` was not handed in"),
    "lost star": (notebook(f"from mine import *\n{RATES}    return rates()"), "student's computer"),
    "deleted cell": (with_saved_verdict(RATES + "    return gone()"), "says that it is right"),
    "renamed function": (notebook(RATES.replace("tile_", "") + RIGHT_RATES), "not defined"),
}
PLAIN_ZEROS = {
    "spoiled above the check": (notebook(f"{RATES}{RIGHT_RATES}{RATES}    return 0"), "number"),
    "printer": (notebook(RATES + "    print(levels)"), "printed something, but returned None"),
    "blank": (notebook(RATES + "    raise NotImplementedError"), "Not tried."),
    "unfinished": (
        notebook(RATES + "    rates = {}\n    raise NotImplementedError"),
        "Delete that",
    ),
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
    files |= {f"{name}.ipynb": book for name, (book, _) in DOUBTFUL_ZEROS.items()}
    files |= {f"{name}.ipynb": book for name, (book, _) in PLAIN_ZEROS.items()}
    files |= {"forged.ipynb": forged()} | WITH_A_MODULE
    source = Source.read("01")
    mistake = source.notes["01.3"]["mistakes"][0]
    files["mistaken.ipynb"] = notebook(
        source.edited_answer("01.3", mistake["right"], mistake["wrong"])
    )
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
    assert "LOOK" not in row["notes"]


@pytest.mark.parametrize("file", FLAGGED)
def test_what_cannot_be_marked_gets_a_row_that_says_so(marked, file):
    row = marked[1][file.split(".")[0]]
    assert row["total"] == "0"
    assert row["notes"].startswith("LOOK:")
    assert FLAGGED[file][1] in row["notes"]


def test_a_patched_check_and_edited_outputs_earn_nothing(marked):
    assert marked[1]["forged"]["total"] == "0"


def test_a_module_beside_the_notebook_is_imported_and_not_marked_in_its_place(marked):
    row = marked[1]["modular (11)"]
    assert row["total"] == row["possible"], row["notes"]


@pytest.mark.parametrize("student", DOUBTFUL_ZEROS)
def test_a_zero_that_a_person_should_see_is_flagged_with_its_cause(marked, student):
    row = marked[1][student]
    assert (row["01.3"], row["total"]) == ("0", str(OTHERS))
    assert row["notes"].startswith("LOOK: 01.3")
    assert DOUBTFUL_ZEROS[student][1] in row["notes"]


@pytest.mark.parametrize("student", ["loop", "crash", "hog", "input", "by heart"])
def test_an_answer_that_may_have_passed_the_students_own_check_is_flagged(marked, student):
    assert marked[1][student]["notes"].startswith("LOOK: 01.3")


@pytest.mark.parametrize("student", PLAIN_ZEROS)
def test_a_plain_zero_gets_its_reason_and_no_flag(marked, student):
    row = marked[1][student]
    assert row["01.3"] == "0"
    assert PLAIN_ZEROS[student][1] in row["notes"]
    assert "LOOK" not in row["notes"]


def test_feedback_names_the_mistake_and_the_file_but_no_private_case(marked):
    out, _ = marked
    assert "It looks as if" in feedback_of(out, "mistaken")
    page = feedback_of(out, "spy")
    assert "SHA-256" in page
    for part in EXERCISE.parts:
        assert all(str(c["top_tiles"]) not in page for c in marking.cases_of(EXERCISE, part, 4711))
    assert "4711" not in page.replace(page.partition("SHA-256")[2], "")
    assert "=李 &amp;amp;" in feedback_of(out, "=李 &amp;")


def test_the_report_gives_each_look_a_line_of_its_own(tmp_path):
    book = notebook()
    for exercise_id in ("01.2", "01.3"):
        turned_into_markdown(book.cells, book.cells.index(cell_of(book, exercise_id)))
    grade(folder_of(tmp_path / "in", {"twice.ipynb": book}), tmp_path / "out", LIMITS)
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    to_look_at = report.split("To look at</h2>")[1].split("Marks by exercise")[0]
    assert to_look_at.count(">twice<") == 1
    assert to_look_at.count("<div>01.") == 2
    assert "LOOK" not in to_look_at
    assert f"<code>{EXERCISE.function}</code>" in report
    assert "`" not in report.partition("Possible copies")[0]


def test_an_answer_that_was_found_in_markdown_is_not_called_deleted(marked):
    assert "deleted" not in marked[1]["markdown"]["notes"]


def test_the_report_finds_copies_and_calls_on_the_kit(marked):
    report = (marked[0] / "report.html").read_text(encoding="utf-8")
    copies, borrowed = report.split("Like the published solution")[1].split("call on the kit")
    assert "the worked answer&#x27;s code, with its names" in copies
    assert "borrower" in borrowed
    assert "importer" in borrowed
    assert "wrapper" in borrowed
    assert "scratch" not in borrowed.partition("Written answers")[0]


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
        files |= {"ana.ipynb": b"", "command.ipynb": notebook(NEEDS_A_COMMAND)}
        _, rows = grade(folder_of(tmp_path / "in", files), tmp_path / "out")
    earners = {student for student, row in rows.items() if row["01.3"] != "0"}
    assert earners == {"control", "command"}


def test_without_bubblewrap_it_says_so_and_still_marks(tmp_path, monkeypatch):
    monkeypatch.setattr(isolation, "available", lambda: False)
    files = {
        "ana.ipynb": notebook(RATES + "    import os; os._exit(1)"),
        "bo.ipynb": notebook(NEEDS_A_COMMAND),
    }
    said, rows = grade(folder_of(tmp_path / "in", files), tmp_path / "out")
    assert "NOT ISOLATED" in said
    assert rows["ana"]["total"] == rows["bo"]["total"] == str(OTHERS)
    assert rows["bo"]["notes"].startswith("LOOK: 01.3")
