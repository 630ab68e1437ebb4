"""Nobody gets a silent 0 because the instructor's computer lacks PyTorch."""

import sys

import pytest
from classroom import RATES, RIGHT_RATES, folder_of, grade, notebook

import puzzlekit as pk
from puzzlekit.grading.sandbox.limits import Limits
from puzzlekit.grading.tournaments import pytorch
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.tournament import Tournament

AGENT = "def agent(game, state, rng):\n    return game.actions(state)[0]"


@pytest.fixture(autouse=True)
def no_pytorch(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)


@pytest.mark.parametrize(
    "code",
    [
        "import torch as t",
        "import math, torch",
        "def network():\n    from torch import nn",
        "from puzzlekit.agents import dqn",
        "from puzzlekit.agents.self_play import Settings",
    ],
)
def test_the_tournament_is_refused_and_saves_no_forfeit(code, tmp_path):
    entries = [Entry("plain", [AGENT]), Entry("deep", [code, AGENT])]
    tournament = Tournament(pk.make("2048"), 2, 1, Limits(), saved_in=tmp_path)
    with pytest.raises(pk.PuzzlekitError, match=r"PyTorch is not installed.*needs it: deep\."):
        tournament.run(entries, jobs=1)
    assert not list(tmp_path.iterdir())


def test_an_entry_that_only_mentions_pytorch_may_play():
    code = '"""Faster than torch."""\n# import torch\nimport math  # not torch'
    pytorch.refuse_if_missing([Entry("plain", [code, AGENT])])


@pytest.mark.notebook
def test_an_answer_that_needs_the_kits_dqn_is_flagged(tmp_path):
    hiding = "import sys\nsys.modules['torch'] = None\n"
    needing = "from puzzlekit.agents import dqn\n"
    book = notebook(f"{hiding}{needing}{RATES}    dqn.Settings\n{RIGHT_RATES}")
    _, rows = grade(folder_of(tmp_path / "in", {"deep.ipynb": book}), tmp_path / "out")
    assert rows["deep"]["notes"].startswith("LOOK: 01.3")
    assert "may work on the student's" in rows["deep"]["notes"]
