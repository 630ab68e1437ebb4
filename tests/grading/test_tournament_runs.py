"""A tournament over time: entries that are put out, runs that are resumed, and the clock."""

import json
import random
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

import puzzlekit as pk
from puzzlekit.cli import app
from puzzlekit.grading.sandbox.limits import CRASHED, Limits, Stopped
from puzzlekit.grading.tournaments import contestant, leaderboard
from puzzlekit.grading.tournaments.contestant import Contestant
from puzzlekit.grading.tournaments.entries import Entry
from puzzlekit.grading.tournaments.rules import STOPS_TO_PUT_OUT
from puzzlekit.grading.tournaments.tournament import Tournament

GAMES = {"2048": {}, "sushigo": {"players": 2}}
every_game = pytest.mark.parametrize("name", GAMES)


class Referee:
    """Plays for the entries, so that no process is started. An entry's code is its habit."""

    def __init__(self):
        self.started = []  # the entry's name, for each game that it began
        self.interrupt_at = None

    def ask(self, player, state, seed, seconds):
        if seed is not None:
            self.started.append(player.entry.name)
            if len(self.started) == self.interrupt_at:
                raise KeyboardInterrupt
        [habit] = player.entry.code
        is_late = habit == "crashes later" and self.started.count(player.entry.name) > 1
        if habit == "crashes" or is_late:
            raise Stopped(CRASHED)
        return player.game.actions(state)[-1 if habit == "last" else 0], 0.001


@pytest.fixture
def referee(monkeypatch):
    referee = Referee()
    monkeypatch.setattr(Contestant, "_load", lambda _: "")
    monkeypatch.setattr(Contestant, "_ask", lambda *arguments: referee.ask(*arguments))
    return referee


def entries(*habits):
    return [Entry(habit, [habit]) for habit in habits]


def contest(name, folder=None, games=12):
    game = pk.make(name, **GAMES[name])
    return Tournament(game, games, 4711, Limits(), max_moves=70, saved_in=folder)


def facts(standings):
    replays = [s.replay and (s.replay.agents, s.replay.actions, s.replay.result) for s in standings]
    return replays, [(s.results, s.forfeits, s.cut_off, s.moves, s.seconds) for s in standings]


@every_game
def test_an_entry_that_always_crashes_is_put_out(referee, tmp_path, name):
    tournament = contest(name)
    standings = tournament.run(entries("crashes", "crashes later", "first", "last"), jobs=1)
    assert referee.started.count("crashes") == STOPS_TO_PUT_OUT
    assert referee.started.count("crashes later") >= 12
    assert [standing.forfeits.total() for standing in standings] == [12, 11, 0, 0]
    assert {len(standing.results) for standing in standings} == {12}

    leaderboard.write(tmp_path, tournament, standings)
    page = (tmp_path / leaderboard.PAGE).read_text(encoding="utf-8")
    assert "crashes: It was put out" in page
    assert "later: It was put out" not in page


@every_game
def test_a_replay_is_the_game_that_was_counted(referee, name):
    tournament = contest(name, games=2)
    for standing in tournament.run(entries("first", "last", "other"), jobs=1):
        result = standing.replay.result
        assert standing.replay.agents[result.get("seat", 0)] == standing.entry.name
        assert result[tournament.game.headline] == standing.results[0]


@every_game
def test_an_interrupted_run_resumes_to_the_same_results(referee, tmp_path, name):
    field = entries("crashes", "first", "last")
    expected = facts(contest(name).run(field, jobs=1))
    total = len(referee.started)
    for moment in random.Random(0).sample(range(2, total), 4):
        folder = tmp_path / str(moment)
        referee.started = []
        referee.interrupt_at = moment
        with pytest.raises(KeyboardInterrupt):
            contest(name, folder).run(field, jobs=1)
        assert facts(contest(name, folder).run(field, jobs=1)) == expected
        assert len(referee.started) <= total + 4  # only the games under way are played again


def test_only_what_has_changed_is_played_again(referee, tmp_path):
    weights = tmp_path / "weights.npz"

    def games_played(code="first", content=b"1", **changes):
        weights.write_bytes(content)
        referee.started = []
        tournament = replace(contest("2048", tmp_path, games=3), **changes)
        standings = tournament.run([Entry("ana", [code], weights), *entries("last")], jobs=1)
        assert {len(standing.results) for standing in standings} == {tournament.games}
        return len(referee.started)

    assert games_played() == 6
    assert games_played() == games_played(games=2) == 0
    assert games_played(games=4) == 2
    assert games_played(code="other") == games_played(content=b"2") == 3
    assert games_played(move_ms=9) == games_played(max_moves=9) == games_played(course_seed=9) == 6
    assert games_played(limits=Limits(memory_mb=900)) == 6
    assert games_played(game=pk.make("tetris")) == 6


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: stored.update(version=2), "Upgrade puzzlekit"),
        (lambda stored: stored["games"][0]["outcomes"].clear(), "damaged"),
        (lambda stored: stored["games"][1]["outcomes"][0].update(result="9"), "damaged"),
        (lambda stored: stored["games"][0]["actions"].pop(), "damaged"),
    ],
)
def test_damaged_saved_games_are_refused_by_name(referee, tmp_path, damage, cause):
    contest("2048", tmp_path, games=2).run(entries("first"), jobs=1)
    [path] = tmp_path.iterdir()
    stored = json.loads(path.read_bytes())
    damage(stored)
    path.write_text(json.dumps(stored), encoding="utf-8")
    with pytest.raises(pk.PuzzlekitError, match=f"{path.name}.*{cause}"):
        contest("2048", tmp_path, games=2).run(entries("first"), jobs=1)


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ana.py").write_text("def agent(game, state, rng): pass", encoding="utf-8")
    start = ["tournament", "ana.py", "--game", "2048", "--games", "5", "--out"]
    return lambda out: CliRunner().invoke(app, [*start, out])


def test_the_same_command_resumes(referee, command):
    referee.interrupt_at = 4
    assert "same command again" in command("out").output
    assert "Results kept from an earlier run: 3." in command("out").output


@pytest.mark.parametrize("out", ["ana.py/out", "taken"])
def test_an_unwritable_folder_is_refused_before_any_game(referee, command, tmp_path, out):
    (tmp_path / "taken" / leaderboard.SHEET).mkdir(parents=True)
    assert "Cannot write" in str(command(out).exception)
    assert referee.started == []


# Compiling is made slow, and it is first needed in the middle of a game.
SLOW_TO_COMPILE = """
import time
from puzzlekit.core.compiled import kernel

def add_one(x):
    return x + 1

add_one.__module__ = {module!r}
add_one = kernel(add_one)
add_one.add_overload = lambda code, add=add_one.add_overload: time.sleep(2) or add(code)

def agent(game, state, rng):
    if sum(state.tiles) > 20:
        add_one(1)
    return game.actions(state)[0]
"""


@pytest.mark.notebook
def test_only_the_kits_compiling_is_off_the_clock(monkeypatch):
    monkeypatch.setattr(contestant, "GRACE_SECONDS", 1.0)
    field = [Entry(name, [SLOW_TO_COMPILE.format(module=name)]) for name in ("puzzlekit.x", "own")]
    tournament = Tournament(pk.make("2048"), 1, 4711, Limits(), move_ms=10, max_moves=20)
    kits, own = tournament.run(field, jobs=2)
    assert not kits.forfeits
    assert kits.compile_seconds >= 2
    assert own.forfeits == {"It ran out of time.": 1}


def test_the_stopwatch_ends_a_loop_that_never_lets_go_of_the_interpreter():
    script = """
import itertools
from puzzlekit.grading.sandbox.stopwatch import Stopwatch
stopwatch = Stopwatch()
print("started", flush=True)
stopwatch.start(0.1)
with stopwatch.paused():
    pass
sum(itertools.repeat(0))
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout.strip(), done.stderr) == (1, b"started", b"")
