"""The commands in the docs are real, and those of the teaching guide run from first to last."""

import re
import shlex

import pytest
import typer
from classroom import folder_of, notebook, rows_of, zip_of
from setup_support import ROOT, puzzlekit
from typer.testing import CliRunner

from puzzlekit.cli import app, reproduce
from puzzlekit.studies import claims, figures, measuring

COMMANDS = typer.main.get_command(app).commands
DOCS = "\n".join(
    p.read_text(encoding="utf-8") for p in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
)


def said(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_is_documented_and_its_help_explains_every_flag(name):
    assert f"puzzlekit {name}" in (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert all(p.help and p.opts[0].strip("-") for p in COMMANDS[name].params)
    assert COMMANDS[name].help.split()[0] in said(name, "--help")


def test_each_command_line_in_the_docs_parses():
    lines = re.findall(r"(?:^|`)puzzlekit ([a-z][^`\n#]*)", DOCS, re.MULTILINE)
    assert len(lines) > 20
    for name, *words in (shlex.split(line) for line in lines if not line.startswith("needs")):
        flags = {flag for parameter in COMMANDS[name].params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags


@pytest.mark.notebook
def test_the_teaching_guides_commands_run(tmp_path):
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    work = {"lopez_1001_5_a.ipynb": notebook(), "kim_1002_6_a.ipynb": notebook()}
    zip_of(tmp_path / "submissions.zip", work)
    zip_of(tmp_path / "entries.zip", {"a.py": "def agent(g, s, rng): return g.actions(s)[0]"})
    settings = "\n".join(re.findall(r"```toml\n(.*?)```", guide, re.DOTALL))
    files = {
        "export.csv": "Student,ID,Week 1 (1)\nLopez,1001,\nKim,1002,\nDiaz,1003,\n",
        "course.toml": f"seed = 5\ncount_written = true\n{settings}",
    }
    folder_of(tmp_path, files)
    for line in re.findall(r"^ *puzzlekit (.+)", guide, re.MULTILINE):
        puzzlekit(*line.split(), cwd=tmp_path)
    assert float(rows_of(tmp_path / "marks/week1/gradebook.csv")[2]["Week 1 (1)"]) > 0
    assert len(rows_of(tmp_path / "term/term.csv")) == 3
    for made in ("handout/start.py", "marks/week1/marking/second.csv", "contest/leaderboard.html"):
        assert (tmp_path / made).exists()


def test_reproduce_shows_every_stored_table():
    shown = said("reproduce", "--stored")
    assert all(study["title"] in shown for study in claims.studies().values())
    assert "run here" not in shown


def test_a_quick_reproduction_plays_new_games_and_takes_slow_rows_as_stored(monkeypatch):
    monkeypatch.setattr(reproduce, "QUICK_SECONDS", 0.2)
    shown = said("reproduce", "tetris")
    assert re.search(r"full board, study, \d+ games, run here", shown)
    assert "best, 10 games, stored" in shown


def test_a_full_reproduction_gives_the_stored_figures_and_resumes(tmp_path):
    stored = figures.stored("measured", "drop7")["rows"]
    for name in stored.keys() - {"stanford, random"}:
        measuring.save_row(tmp_path, "drop7", name, stored[name] | {"games": 7})
    said("reproduce", "drop7", "--full", "--out", tmp_path)
    rows = measuring.saved_rows(tmp_path, "drop7")
    assert rows["best"]["games"] == 7
    assert rows["stanford, random"] | {"ms a move": 0} == stored["stanford, random"] | {
        "ms a move": 0
    }
