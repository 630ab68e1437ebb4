"""A program that was written against an earlier release keeps working.

names_v1.json lists the first release's public names, under the modules that defined them.
"""

import importlib
import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from setup_support import run

import puzzlekit as pk
from puzzlekit.agents import dqn
from puzzlekit.agents.deep import probes
from puzzlekit.core import moved
from puzzlekit.core.files import PACKAGE

HERE = Path(__file__).parent
NAMES = json.loads((HERE / "names_v1.json").read_bytes())


@pytest.mark.parametrize("module", NAMES)
def test_each_name_can_be_imported_from_where_it_was(module):
    by_star = {}
    exec(f"from {module} import *", by_star)
    for name in NAMES[module]:
        assert getattr(importlib.import_module(module), name) is by_star[name]


def test_every_line_of_the_table_leads_somewhere():
    for module in [*moved.MODULES, *moved.NAMES]:
        for name in moved.NAMES.get(module, ["__name__"]):
            assert hasattr(importlib.import_module(module), name)


def test_no_file_stays_behind_under_an_old_name():
    paths = [PACKAGE.parent.joinpath(*module.split(".")) for module in moved.MODULES]
    assert [path for path in paths if path.with_suffix(".py").exists()] == []


def test_a_name_that_never_was_is_still_an_import_error():
    with pytest.raises(ImportError):
        from puzzlekit.games.twenty48.board import Bored  # noqa: F401


def test_the_files_of_an_earlier_release_are_ignored(tmp_path):
    """They are still there after a new bundle has been unpacked over an old one."""
    shutil.copytree(PACKAGE, tmp_path / "puzzlekit")
    (tmp_path / "puzzlekit/games/twenty48/board.py").write_text("raise SystemExit(1)")
    code = "from puzzlekit.games.twenty48.board import Board; print(Board.__module__)"
    assert run(sys.executable, "-c", code, cwd=tmp_path).strip() == "puzzlekit.games.twenty48.state"


def test_dqn_takes_its_components_under_their_earlier_names():
    taus = []
    pieces = dqn.Pieces(follow=lambda target, network, tau: taus.append(tau))
    probe = probes.PROBES["gift"]
    task = dqn.Task(probe, [0], probe.inputs)
    settings = dqn.Settings(games=3, batch=1, every=1, tau=0.25)
    learner = dqn.Learner(task, torch.nn.Linear(1, 1), settings, pieces=pieces)
    list(learner.games())
    assert taus == [0.25] * 3
    assert learner.pieces is pieces
    assert probes.run(pieces=dqn.Pieces(training_step=lambda *_: 0.0)).failed == "gift"


@pytest.mark.parametrize("game", ["2048", "drop7"])
def test_a_setting_works_under_its_earlier_name(game):
    def scores(method, **settings):
        return pk.train(game, method, games=12, **settings).scores.tolist()

    assert scores("td", cooling=1) == scores("td:cooling=1") == scores("td", alpha_decay=1)
    assert scores("td", cooling=1) != scores("td", alpha_decay=0)
    with pytest.raises(pk.PuzzlekitError, match="earlier name of alpha_decay"):
        scores("td", cooling=1, alpha_decay=1)


def test_an_earlier_checkpoint_of_dqn_resumes(tmp_path, monkeypatch):
    method = "dqn:games=2,max_moves=10,batch=4,every=2,width=4,depth=1"
    unbroken = pk.train("drop7", method).learned

    games_played = []
    play_game = dqn.DQN.play_game

    def counted(self):
        games_played.append(self.played)
        return play_game(self)

    monkeypatch.setattr(dqn.DQN, "play_game", counted)
    shutil.copy(HERE / "dqn_checkpoint_v1.npz", tmp_path / "q.npz.checkpoint")
    resumed = pk.train("drop7", method, out=tmp_path / "q.npz").learned
    assert games_played == [1]
    # out.bias cancels out of Q. Its gradient is only rounding error, which differs between CPUs.
    for name in unbroken.arrays.keys() - {"out.bias"}:
        assert np.allclose(resumed.arrays[name], unbroken.arrays[name], atol=1e-3), name
