import json
import os
import signal
import subprocess
import sys

import pytest

import puzzlekit as pk
from puzzlekit.cli import main
from puzzlekit.games.twenty48.training import AfterstateTD

AGENTS = """\
import dataclasses
from neighbour_of_agents import FIRST

@dataclasses.dataclass
class Pick:
    index: int

def agent(game, state, rng):
    print("thinking")
    return game.actions(state)[Pick(FIRST).index]

def broken(game, state, rng):
    return "sideways"

if __name__ == "__main__":
    raise SystemExit("not when it is loaded as an agent")
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The command, in this process: (exit status or error message, what it printed)."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setenv("PUZZLEKIT_JOBS", "1")
    (tmp_path / "my agents").mkdir()
    for name, text in {"mine.py": AGENTS, "neighbour_of_agents.py": "FIRST = 0"}.items():
        (tmp_path / "my agents" / name).write_text(text, encoding="utf-8")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["puzzlekit", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, capsys.readouterr().out

    return run


def test_evaluate_prints_the_summary(run):
    status, out = run("evaluate", "2048", "random", "--games", "20", "--seed", "3")
    assert status == 0
    assert out.startswith(f"{pk.evaluate('2048', 'random', 20, 3)}\n")
    assert out.endswith("ms a move\n")


def test_json_holds_every_game_and_opens_as_results(run, tmp_path):
    arguments = ["--games", "3", "--max-moves", "30", "--option", "rules=study", "--json"]
    _, out = run("evaluate", "2048", "expectimax:depth=3", *arguments)
    expected = pk.evaluate(pk.make("2048", rules="study"), "expectimax:depth=3", 3, max_moves=30)
    assert json.loads(out)["games"] == expected.table.to_dict("records")
    assert list(json.loads(out)["games"][0]) == ["seed", "score", "moves", "cut_off", "max_tile"]
    assert json.loads(out)["seconds"] >= 0
    (tmp_path / "out.json").write_text(out, encoding="utf-8")
    assert repr(pk.Results.load(tmp_path / "out.json")) == repr(expected)


def test_against_names_the_other_seats(run, monkeypatch):
    monkeypatch.setitem(pk.game.GAMES, "tricks", "games.toys:Tricks")
    arguments = ["--against", "my agents/mine.py", "--option", "players=2", "--games", "2"]
    _, out = run("evaluate", "tricks", "first", *arguments, "--json")
    assert [(row["seat"], row["win"]) for row in json.loads(out)["games"]] == [(0, 0.5), (1, 0.5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_agent_file_may_be_saved_as_windows_does(run, tmp_path, encoding):
    path = tmp_path / "my agents" / "COPY.PY"
    path.write_text(f"# café\n{AGENTS}", encoding=encoding, newline="\r\n")
    _, out = run("evaluate", "2048", f"{path}:agent", "--games", "1", "--json")
    assert json.loads(out)["games"][0]["score"] == 1836


def test_what_an_agent_file_prints_in_workers_stays_out_of_the_json(run):
    arguments = ["evaluate", "2048", "my agents/mine.py", "--games", "3", "--jobs", "2", "--json"]
    done = subprocess.run([sys.executable, "-m", "puzzlekit", *arguments], capture_output=True)
    assert [row["score"] for row in json.loads(done.stdout)["games"]] == [1836, 7692, 3696]
    assert b"thinking" in done.stderr
    assert b"one core" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends Ctrl-C to a process group")
def test_ctrl_c_in_a_terminal_keeps_the_games_that_the_workers_finished(run):
    script = """
import os, signal
from puzzlekit.cli import main
from puzzlekit.draw.live import Progress
Progress.advance = lambda *_: os.killpg(0, signal.SIGINT)
main()
"""
    arguments = ["evaluate", "2048", "first", "--games", "100000", "--jobs", "2", "--json"]
    command = [sys.executable, "-c", script, *arguments]
    done = subprocess.run(command, capture_output=True, start_new_session=True)
    assert done.returncode == 130
    assert json.loads(done.stdout)["games"][0]["score"] == 1836


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "2084", "random"], "Did you mean '2048'?"),
        (["evaluate", "2048", "bets"], "Did you mean 'best'?"),
        (["evaluate", "2048", "expectimax:deep=3"], "Did you mean 'depth'?"),
        (["evaluate", "2048", "random", "--option", "study"], "name=value"),
        (["evaluate", "2048", "random", "--games", "0"], "games must be at least 1"),
        (["evaluate", "2048", "random", "--against", "best"], "nobody to play against"),
        (["evaluate", "2048", "missing.py:agent"], "There is no file missing.py."),
        (["evaluate", "2048", "my agents/mine.py:agnet"], "Did you mean 'agent'?"),
        (["evaluate", "2048", "my agents/mine.py:agent()"], "Did you mean 'agent'?"),
        (["evaluate", "2048", "my agents/mine.py:broken"], "'sideways' is not a legal action"),
        (["evaluate", "2048", "td:weights=missing.npz"], "Cannot read missing.npz"),
        (["train", "2048", "dqn", "--out", "w"], "The choices are: q, td, online_td."),
        (["train", "2048-mini", "td", "--out", "w"], "none to choose from"),
        (["train", "2048", "td:games=lots", "--out", "w"], "games must be a whole number"),
        (["train", "2048", "td", "--out", "my agents"], "already exists"),
    ],
)
def test_bad_input_gives_a_message_and_no_output(run, arguments, message):
    status, out = run(*arguments)
    assert status.startswith("puzzlekit: ")
    assert message in status
    assert out == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"def agent(:", "SyntaxError"),
        (b"PK\x03\x04\x00\x00", "null bytes"),
        (b"import nowhere_to_be_found", "No module named"),
        (b"raise SystemExit(0)", "SystemExit"),
    ],
)
def test_an_agent_file_that_fails_to_load_is_named(run, tmp_path, text, message):
    (tmp_path / "bad.py").write_bytes(text)
    status, _ = run("evaluate", "2048", "bad.py")
    assert "Running bad.py raised" in status
    assert message in status


def test_train_resumes_after_ctrl_c_and_evaluate_plays_by_the_result(run, monkeypatch):
    step = AfterstateTD.step

    def interrupted(self, number):
        if number == 5:
            signal.raise_signal(signal.SIGINT)
        return step(self, number)

    monkeypatch.setattr(AfterstateTD, "step", interrupted)
    command = ["train", "2048", "td:games=30", "--seed", "2", "--out", "w.npz"]
    status, out = run(*command)
    assert (status, out.splitlines()[-1]) == (130, "Run the same command again to resume.")
    status, out = run(*command)
    assert (status, out.splitlines()[-1]) == (0, "Saved w.npz")

    monkeypatch.setattr(AfterstateTD, "step", step)
    expected = pk.evaluate("2048", pk.train("2048", "td", seed=2, games=30).agent, 5)
    _, out = run("evaluate", "2048", "td:weights=w.npz", "--games", "5", "--json")
    assert [row["score"] for row in json.loads(out)["games"]] == expected.scores.tolist()
