"""An instructor's own lesson in the book."""

import html
import re

import pytest
from nbformat.v4 import new_code_cell
from own_lessons import edit
from typer.testing import CliRunner

from puzzlekit.cli import app
from puzzlekit.course import catalogue
from puzzlekit.course.book import giveaways
from puzzlekit.course.book.markdown_text import Outline

ODD = '<img src=x onerror="f()"> *a* `b` $5 & $6 {ref}`c` [d](e) {{ f }} 課 #'
MORE_CELLS = r"""
# %% [markdown]
# % of games are won. See {this}`part`, and $\nosuchcommand{x}$.

# %%
secret = best_streak([40000, 2424], 2)

# %%
print("The best is", secret)

# %%
pk.solution("21.1")
"""


def said(*arguments):
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def all_text(site):
    files = [path for path in site.rglob("*") if path.suffix in (".html", ".js", ".json", ".txt")]
    markup = "".join(path.read_text(encoding="utf-8") for path in files)
    return markup + html.unescape(re.sub(r"</?span[^<>]*>", "", markup))


@pytest.mark.notebook
def test_its_odd_words_stay_text_and_its_secrets_stay_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said("new", "21_räume")
    folder = tmp_path / "my_lessons/21_räume"
    settings = f"title = '{ODD}'\nquestion = '{ODD}'\npart = '{ODD}'\nbuilds_on = []\nminutes = 5\n"
    terms = f"[terms]\n'{ODD}' = 'A sum, $x^2$.'\n"
    (folder / "lesson.toml").write_text(settings + terms, encoding="utf-8")
    edit(folder / "lesson.py", "# ### END SOLUTION\n", f"# ### END SOLUTION\n{MORE_CELLS}")
    edit(folder / "lesson.py", "[0, 0, 0, 9]", "[0, 0, 0, 918273]")
    seed = re.search(r"seed = (\d+)", (tmp_path / "course.toml").read_text(encoding="utf-8"))[1]
    every_lesson = catalogue.lessons
    monkeypatch.setattr(
        catalogue, "lessons", lambda: {n: x for n, x in every_lesson().items() if n in ("02", "21")}
    )

    notes = [line for line in said("export", "site").splitlines() if line.startswith("Note:")]
    assert notes == [r"Note: 21_räume: This formula is shown as it was typed: \nosuchcommand{x}"]
    site = tmp_path / "site"
    for name, times in {"index": 5, "21_räume": 5, "glossary": 4}.items():
        page = (site / f"{name}.html").read_text(encoding="utf-8")
        assert "<img src=x" not in page
        assert re.sub("[“”]", '"', html.unescape(page)).count(ODD) >= times
    text = all_text(site)
    assert "% of games are won. See {this}<code" in text
    answers = ["21.1 is right", "42424", "for start in starts", "the best streak of one is 5"]
    assert [answer for answer in answers if answer not in text] == []
    private = ["918273", seed, "Gives an example that works"]
    assert [secret for secret in private if secret in text] == []

    said("export", "site", "--course", "course.toml", "--no-solutions")
    text = all_text(site)
    assert [secret for secret in [*answers, *private] if secret in text] == []
    assert "def best_streak(" in text


def test_an_output_is_left_out_if_it_comes_from_an_answer_and_not_from_its_stand_in():
    sources = {
        "before": "import numpy as np\nfound = []",
        "answer-21-1": "def f(): ...",
        "stand-in": 'g = pk.use("21.1", f)\nprint(g())',
        "changes": "found.append(f())",
        "reads": "print(found)",
        "apart": "print(np.pi, g())",
        "waits": 'if pk.ready("21.1"):\n    best = g()',
        "reads-later": "print(best)",
    }
    cells = [new_code_cell(source, id=id_) for id_, source in sources.items()]
    assert set(sources) - giveaways.cells_that_tell(cells) == {"before", "stand-in", "apart"}


def test_the_headings_of_sittings_go_under_the_title_and_code_is_left_alone():
    cells = ["## Plan", "# Sitting 1\n\n### Exercise", "```\n# a comment\n```", "More\n----"]
    nested = [text.strip() for text in map(Outline().nested, cells)]
    assert nested == ["## Plan", "## Sitting 1\n\n### Exercise", cells[2], "### More"]


def test_the_summary_and_what_follows_it_are_not_part_of_the_last_sitting():
    cells = ["# Sitting 1", "## Summary", "## New terms", "# Going further", "## Stretch"]
    depths = [text.count("#") for text in map(Outline().nested, cells)]
    assert depths == [2, 2, 2, 2, 3]
