"""On a real Dask cluster, of processes on this machine."""

import json
import os
import socket

import pytest
from distributed import LocalCluster
from setup_support import puzzlekit

import puzzlekit as pk
from puzzlekit.arena import clusters

GAME = pk.make("2048")


@pytest.fixture(scope="module")
def address():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        yield cluster.scheduler_address


def test_evaluations_evolution_and_sweeps_give_the_results_of_one_machine(address):
    def everything():
        return [
            pk.evaluate(GAME, "random", 5000, jobs=1).table.to_dict(),
            pk.evaluate("sushigo", "dps", 6, against="osla", jobs=1).table.to_dict(),
            pk.train("tetris", "genetic:generations=2,population=6,moves=30").learned,
            pk.sweep(
                GAME, "td", {"games": [5, 9], "network": ["small"]}, 5, trained=True, jobs=1
            ).to_dict(),
        ]

    here = everything()
    with pk.cluster(address):
        assert everything() == here


def test_the_command_line_takes_a_scheduler(address, tmp_path):
    (tmp_path / "mine.py").write_text("def agent(game, s, rng): return rng.choice(game.actions(s))")
    command = "evaluate", "2048", "mine.py", "--games", 4, "--json"
    runs = (
        puzzlekit(*command, *more, cwd=tmp_path)
        for more in (["--jobs", 1], ["--scheduler", address])
    )
    here, there = (json.JSONDecoder().raw_decode(said)[0]["games"] for said in runs)
    assert here == there


def test_a_worker_that_is_killed_mid_run_loses_no_game(address, tmp_path):
    ours = os.getpid()

    def agent(game, state, rng):
        if os.getpid() != ours and max(state.tiles) == 128:
            (tmp_path / f"{os.getpid()}.played").touch()
            try:
                (tmp_path / "killed").touch(exist_ok=False)
                os._exit(1)
            except FileExistsError:
                pass
        return rng.choice(game.actions(state))

    with pk.cluster(address):
        there = pk.evaluate(GAME, agent, 40)
    assert len(list(tmp_path.glob("*.played"))) > 1
    assert there.table.equals(pk.evaluate(GAME, agent, 40, jobs=1).table)


def test_a_scheduler_that_is_not_there_gets_a_clear_error(monkeypatch):
    monkeypatch.setattr(clusters, "CONNECTING_SECONDS", 1)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(pk.PuzzlekitError, match="No Dask scheduler"), pk.cluster(address):
            pass


def test_a_sweep_has_the_figures_of_evaluate():
    table = pk.sweep(GAME, "expectimax", {"depth": [1, 2]}, 3, max_moves=30, jobs=1)
    alone = pk.evaluate(GAME, "expectimax:depth=2", 3, max_moves=30)
    assert table.iloc[1].tolist() == [2, *alone.mean]
    with pytest.raises(pk.PuzzlekitError, match="a list for each"):
        pk.sweep(GAME, "expectimax", {"depth": 2})
