import functools
import math
import os
import signal
import sys
import threading
import types

import numpy as np
import pytest
from games.toys import Tricks, Walk
from scipy import stats

import puzzlekit as pk
from puzzlekit.arena import statistics, workers
from puzzlekit.arena.batches import CompiledAgent
from puzzlekit.arena.workers import job_count

MINI = pk.make("2048-mini")


def whimsical(game, state, rng):
    return rng.choice(game.actions(state))


def interrupting(game_number):
    """An agent on Walk that meets Ctrl-C in this game, counting from 0."""
    openings = iter(range(10**6))

    def agent(game, state, rng):
        if state == 0 and next(openings) == game_number:
            signal.raise_signal(signal.SIGINT)
        return 1

    return agent


@pytest.mark.parametrize(
    ("game", "agent", "games"),
    [
        (MINI, whimsical, 12),
        (Tricks(), whimsical, 12),
        ("2048", "random", 4500),
        ("2048", "td", 45),
        ("2048", "expectimax", 4),
    ],
)
def test_results_are_the_same_on_any_number_of_workers(game, agent, games):
    one, two = (pk.evaluate(game, agent, games, 7, jobs=jobs, max_moves=150) for jobs in (1, 2))
    assert len(one) == games
    assert one.table.equals(two.table)
    assert repr(one) == repr(two)


def test_workers_can_read_and_write_a_large_network():
    network = pk.train("2048", "td", games=20).learned

    def agent(game, state, rng):
        network.nudge(state, 0)
        return pk.Choice.best({m: r + network[after] for m, after, r in game.afterstates(state)})

    ours = pk.evaluate("2048", agent, 3, jobs=2)
    theirs = pk.evaluate("2048", pk.make("2048").agent("td", weights=network), 3, jobs=1)
    assert ours.table.equals(theirs.table)


def test_the_seed_of_a_row_replays_that_game():
    for row in pk.evaluate(MINI, whimsical, 5, jobs=1).table.to_dict("records"):
        assert pk.play(MINI, whimsical, row["seed"]).result == row


def test_luck_does_not_depend_on_what_an_agent_does():
    def gusts(agent):
        return [reward >= 10 for reward in pk.play(Walk(), agent, 5, max_moves=60).rewards]

    assert gusts("first") == gusts("random") == gusts("best")
    assert 0 < sum(gusts("first")) < 60


def test_cut_off_games_are_marked_in_every_summary():
    results = pk.evaluate(Walk(), "best", 3, max_moves=5, jobs=1)
    assert results.table[["moves", "cut_off"]].to_numpy().tolist() == [[5, True]] * 3
    note = "3 of these games were cut off at 5 moves"
    assert note in repr(results)
    assert note in results._repr_html_()
    assert note in repr(pk.compare(Walk(), {"a": "best"}, 3, max_moves=5, jobs=1))
    assert repr(pk.play(Walk(), "best", max_moves=5)).endswith("in 5 moves, cut off")


@pytest.mark.parametrize("game", ["2048", "2048-mini"])
def test_a_game_that_ends_on_its_last_allowed_move_is_not_cut_off(game):
    (moves,) = pk.evaluate(game, "random", 1, max_moves=0).table["moves"]
    assert "cut off" not in repr(pk.evaluate(game, "random", 1, max_moves=moves))
    assert "cut off" in repr(pk.evaluate(game, "random", 1, max_moves=moves - 1))


def raises(game, state, rng):
    return 1 if state < 2 else 1 / 0


def strays(game, state, rng):
    return 1 if state < 2 else 7


def forgets(game, state, rng):
    return 1 if state < 2 else None


def exits(game, state, rng):
    return 1 if state < 2 else sys.exit(4)


@pytest.mark.parametrize(
    ("agent", "jobs", "message"),
    [
        (raises, 1, "raises raised ZeroDivisionError"),
        (raises, 2, "raises raised ZeroDivisionError"),
        (strays, 1, "7 is not a legal action"),
        (strays, 2, "7 is not a legal action"),
        (forgets, 1, "Did it forget to return one"),
        (exits, 1, "raised SystemExit"),
    ],
)
def test_a_failing_agent_is_reported_with_its_seed_and_position(agent, jobs, message):
    with pytest.raises(pk.AgentError, match=message) as caught:
        pk.evaluate(Walk(), agent, 4, jobs=jobs)
    error = caught.value
    assert f"\n\n{error.state}\n\n" in str(error)
    assert f"pk.play(game, agent, seed={error.seed})" in str(error)
    with pytest.raises(pk.AgentError) as again:
        pk.play(Walk(), agent, seed=error.seed)
    assert (str(again.value), again.value.state) == (str(error), error.state)


def test_a_worker_that_dies_is_reported():
    with pytest.raises(pk.PuzzlekitError, match="died"):
        pk.evaluate(MINI, lambda *_: os._exit(1), 4, jobs=2)


@pytest.mark.parametrize("obstacle", ["lock", "cache"])
def test_an_agent_that_cannot_reach_the_workers_plays_here(obstacle, monkeypatch, capsys):
    notebook = types.ModuleType("a_notebook")
    notebook.remembered = functools.cache(lambda: 0)
    notebook.remembered.__module__, notebook.remembered.__qualname__ = "a_notebook", "remembered"
    monkeypatch.setitem(sys.modules, "a_notebook", notebook)
    held = threading.Lock() if obstacle == "lock" else notebook.remembered

    def agent(game, state, rng):
        return held and game.actions(state)[0]

    results = pk.evaluate(MINI, agent, 6, jobs=2)
    assert results.table.equals(pk.evaluate(MINI, "first", 6, jobs=1).table)
    assert "Playing on one core" in capsys.readouterr().out


def test_ctrl_c_keeps_the_finished_games():
    results = pk.evaluate(Walk(), interrupting(3), 10, max_moves=4, jobs=1)
    whole = pk.evaluate(Walk(), lambda *_: 1, 3, max_moves=4, jobs=1)
    assert results.interrupted
    assert not whole.interrupted
    assert results.table.equals(whole.table)
    assert "Interrupted after 3 of 10 games" in repr(results)


def test_ctrl_c_before_any_game_is_finished_gets_through():
    with pytest.raises(KeyboardInterrupt):
        pk.evaluate(Walk(), interrupting(0), 10, jobs=1)


@pytest.mark.parametrize(("slow_move", "here"), [(-1, True), (math.inf, False)])
def test_compiled_agents_share_threads_only_if_their_moves_are_slow(monkeypatch, slow_move, here):
    monkeypatch.setattr(workers, "SLOW_MOVE", slow_move)
    main = os.getpid()

    class Telling(CompiledAgent):
        def __call__(self, game, state, rng):
            assert state < 3 * workers.TRIAL_MOVES or (os.getpid() == main) == here
            return 1

    assert len(pk.evaluate(Walk(), Telling(), 4, jobs=2, max_moves=40)) == 4


def test_threads_stop_playing_when_their_run_has_ended(monkeypatch):
    monkeypatch.setattr(workers, "_suits_threads", lambda batch: True)
    threads, both_playing = set(), threading.Barrier(2)

    class Endless(CompiledAgent):
        def __call__(self, game, state, rng):
            if state == 0:
                threads.add(threading.current_thread())
                if both_playing.wait(60):
                    raise RuntimeError
            return 1

    with pytest.raises(pk.AgentError):
        pk.evaluate(Walk(), Endless(), 2, jobs=2, max_moves=0)
    for thread in threads:
        thread.join(60)
    assert [thread.is_alive() for thread in threads] == [False, False]


@pytest.mark.parametrize(("game_number", "played"), [(0, [5]), (2, [5, 2])])
def test_ctrl_c_ends_a_comparison_with_what_it_has(game_number, played):
    agents = {"a": "best", "b": interrupting(game_number), "c": "first"}
    comparison = pk.compare(Walk(), agents, 5, max_moves=4, jobs=1)
    assert [len(results) for results in comparison.results.values()] == played
    assert "c: Interrupted before any game" in repr(comparison)


def test_intervals_agree_with_scipy():
    results = pk.evaluate("2048", "random", 30)
    interval = stats.ttest_1samp(results.scores, 0).confidence_interval()
    assert results.mean == pytest.approx((results.scores.mean(), *interval))
    reached = int((results.table["max_tile"] >= 128).sum())
    assert results.rate("max_tile", 128) == statistics.rate(reached, 30)


@pytest.mark.parametrize(("wins", "games"), [(0, 10), (10, 10), (3, 7), (1, 1), (1, 5000)])
def test_rates_have_wilsons_interval(wins, games):
    interval = stats.binomtest(wins, games).proportion_ci(method="wilson")
    assert statistics.rate(wins, games) == pytest.approx((wins / games, *interval))


def test_one_game_gives_no_interval():
    assert repr(pk.evaluate("2048", "random", 1).mean) == "896 (95%: unknown)"


def test_a_summary_reads_as_a_table():
    lines = [
        " ".join(line.split()) for line in repr(pk.evaluate("2048", "random", 20)).splitlines()
    ]
    assert lines[0] == "random on 2048: 20 games, seed 0"
    assert "mean score 1,006 794 to 1,219" in lines
    assert "max_tile 128 or more 50.0% 29.9% to 70.1%" in lines


def test_a_comparison_pairs_the_games():
    comparison = pk.compare(MINI, {"best": "best", "random": "random"}, 20, jobs=1)
    best, random = (results.scores for results in comparison.results.values())
    expected = (np.mean(best - random), *stats.ttest_rel(best, random).confidence_interval())
    assert comparison.difference("best", "random") == pytest.approx(expected)
    assert comparison.table.loc["best"].tolist()[3:] == pytest.approx(expected)


def test_a_comparison_says_who_is_better_than_the_last():
    agents = {"a": "best", "b": "first", "c": "random", "baseline": lambda *_: 1}
    lines = repr(pk.compare(Walk(), agents, 10, max_moves=9, jobs=1)).splitlines()
    assert [line.split("  ")[-1].strip() for line in lines[1:4]] == [
        "better",
        "worse",
        "cannot tell",
    ]


def test_a_comparison_says_when_every_game_was_tied():
    agents = {"copy": "random", "baseline": "random"}
    assert "tied in every game" in repr(pk.compare(MINI, agents, 5, jobs=1))


def test_jobs_come_from_the_call_and_then_the_environment(monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_JOBS", " 3 ")
    assert (job_count(None), job_count(5)) == (3, 5)
    monkeypatch.setenv("PUZZLEKIT_JOBS", "-1")
    assert job_count(None) == job_count(-1) >= 1


@pytest.mark.parametrize("setting", ["0", "-2", "many", "1.5"])
def test_a_bad_environment_setting_is_named(setting, monkeypatch):
    monkeypatch.setenv("PUZZLEKIT_JOBS", setting)
    with pytest.raises(pk.PuzzlekitError, match="PUZZLEKIT_JOBS must be"):
        pk.evaluate(MINI, "random")


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pk.evaluate(MINI, "random", 0), "games must be at least 1"),
        (lambda: pk.evaluate(MINI, "random", 1e3), "games must be a whole number"),
        (lambda: pk.evaluate(MINI, "random", seed=-1), "seed must be at least 0"),
        (lambda: pk.evaluate(MINI, "random", jobs=0), "jobs must be at least 1"),
        (lambda: pk.evaluate(MINI, "random", max_moves=-1), "max_moves must be at least 0"),
        (lambda: pk.evaluate(MINI, "random", against="best"), "nobody to play against"),
        (lambda: pk.evaluate(MINI, "random", 1).rate("max_til", 8), "Did you mean 'max_tile'"),
        (lambda: pk.compare(MINI, ["random", "best"]), "Name the agents"),
        (lambda: pk.compare(MINI, {"a": "random"}, 1).difference("a", "b"), "called 'b'"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()
