"""`pk.validate` runs a notebook with the files that it uses, and says to hand those in."""

import pytest
from classroom import RATES, RIGHT_RATES, as_bytes, folder_of, notebook

import puzzlekit as pk
from puzzlekit.course.notebooks.answers import ParsedNotebook
from puzzlekit.grading.marking.side_files import side_files

FOLDER = {
    "mine.py": "import deeper",
    "deeper.py": "",
    "tables/z.txt": "1.96",
    "tables/.hidden": "",
    "scores.py": "",
    "z.txt": "",
}


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("from mine import x", {"mine.py", "deeper.py"}),
        ("%run deeper.py", {"deeper.py"}),
        ("z = open('tables/z.txt').read()", {"tables/z.txt"}),
        ("scores = [1, 2]", set()),
    ],
)
def test_only_the_files_that_the_code_names_are_taken(tmp_path, code, expected):
    parsed = ParsedNotebook.from_bytes(as_bytes(notebook(code, worked=False)))
    assert set(side_files(parsed, "01", folder_of(tmp_path, FOLDER))) == expected


@pytest.mark.notebook
def test_an_answer_in_a_module_gets_its_marks_and_a_reminder(tmp_path):
    book = notebook("from mine import tile_rates", worked=False)
    folder_of(tmp_path, {"a.ipynb": book, "mine.py": "import numpy as np\n" + RATES + RIGHT_RATES})
    said = str(pk.validate(tmp_path / "a.ipynb"))
    assert "01.3, tile rates · 3 of 3" in said
    assert "Your code names mine.py" in said
