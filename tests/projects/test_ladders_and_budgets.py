"""Rungs, the luck of the grader's games, and the counting of positions."""

import contextlib
import dataclasses
import threading
from types import SimpleNamespace

import pytest

import puzzlekit as pk
from puzzlekit.course.checking import ladder_view, marking
from puzzlekit.course.checking.cases import new_key
from puzzlekit.course.checking.exercise import Exercise
from puzzlekit.course.checking.ladders import PATIENCE, Rung
from puzzlekit.grading.marking import trial
from puzzlekit.grading.marking.answer_key import AnswerKey
from puzzlekit.grading.sandbox.limits import Limits

PRIVATE_SEED = 99
SCORES = {"up": [8, 12, 8, 12], "left": [0, 1, 0, 1], "right": [19, 21, 19, 21]}


def one_case(dice):
    return [{"_game": "maze", "_seed": new_key(dice)}]


def by_first_move(move, case):
    """The agent's first move decides the scores. Those of "up" have a standard error of 1.15."""
    return SCORES[move(pk.make("maze").start(0))]


RUNGS = [Rung(f"{score} points", 1, one_case, score, by_first_move) for score in (5, 12, 20)]
LADDER = Exercise("P9.1", "a ladder", "agent", 1, lambda agent, case: None, RUNGS)
KEY = {"expected": {rung.name: [None] for rung in RUNGS}}


def marks_of(action):
    return marking.mark(LADDER, marking.examine(LADDER, lambda turn: action, 0), KEY, 0)


def test_rungs_share_their_games_and_the_agent_never_sees_their_seed():
    turns = []
    answers = marking.examine(LADDER, lambda turn: turns.append(turn) or "up", 0)
    assert [answer["mean score"] for [answer] in answers.values()] == [10, 10, 10]
    [turn] = turns
    [case] = marking.cases_of(LADDER, RUNGS[0], 0)
    assert turn.keys() == {"_game", "state", "_key"}
    assert case["_seed"] not in turn.values()


@pytest.mark.parametrize(
    ("action", "standing"),
    [
        ("left", "You are not yet on the first rung of 3"),
        ("up", "You are on rung 1 of 3"),
        ("right", "You are at the top of the ladder"),
        ("north", "You are not yet on the first rung of 3"),
    ],
)
def test_the_standing_follows_the_mean(action, standing):
    assert ladder_view.standing(marks_of(action)) == standing


def test_a_near_miss_is_not_shown_as_the_threshold(monkeypatch):
    monkeypatch.setitem(SCORES, "up", [11.996, 11.996])
    assert "11.996 ± 0.000" in ladder_view.ladder_table(marks_of("up")).text


def test_a_rung_of_wins_has_an_interval_even_if_every_game_is_won(monkeypatch):
    monkeypatch.setitem(SCORES, "up", [1] * 40)
    rung = Rung("beat it", 1, one_case, 0.75, by_first_move, is_share=True)
    ladder = dataclasses.replace(LADDER, parts=[rung])
    answers = marking.examine(ladder, lambda _: "up", 0)
    marks = marking.mark(ladder, answers, {"expected": {rung.name: [None]}}, 0)
    assert "1.00 (0.91 to 1.00)" in ladder_view.ladder_table(marks).text


@pytest.mark.parametrize(
    ("public", "private", "reached"),
    [
        ("up", "up", [True, False, False]),
        ("right", "up", [True, True, False]),  # 12 is within the luck of 10, and 20 is not
        ("right", "left", [False, False, False]),  # as for an agent that knows the public games
        ("left", "right", [True, True, True]),
        ("north", "up", [True, False, False]),
    ],
)
def test_a_rung_that_was_shown_counts_unless_new_games_speak_against_it(public, private, reached):
    public_keys = []
    marking.examine(LADDER, lambda turn: public_keys.append(turn["_key"]) or "up", 0)
    limits_used = []

    def call(method, *arguments):
        if method == "ask":
            return public if arguments[1]["_key"] in public_keys else private
        return False

    def cpu_limit(seconds):
        limits_used.append(seconds)
        return contextlib.nullcontext()

    sandbox = SimpleNamespace(limits=Limits(seconds=2), call=call, cpu_limit=cpu_limit)
    key = AnswerKey("P9", PRIVATE_SEED, {LADDER.id: KEY})
    outcome = trial._examine(key, trial._Questions(sandbox, LADDER), "code")
    assert list(outcome.parts.values()) == reached
    assert set(limits_used) == {2 * PATIENCE}


def test_every_way_of_making_a_position_counts_once_on_any_game_of_the_class():
    game = pk.make("four")
    state = game.start(0)
    with pk.counting_positions(game) as count:
        game.afterstate(state, 0)
        game.step(state, 0, 0)
        pk.make("four").afterstates(state)
        thread = threading.Thread(target=game.afterstates, args=(state,))
        thread.start()
        thread.join()
    game.afterstates(state)
    assert count.positions == 1 + 1 + 7


def test_a_learners_limit_is_used_exactly_inside_that_of_a_check():
    game = pk.make("four")
    with pk.counting_positions(game, 10, too_many="Too many.") as outer:
        with pytest.raises(pk.OutOfPositions), pk.counting_positions(game, 10) as inner:
            while True:
                game.afterstates(game.start(0))
        assert (inner.positions, outer.positions) == (10, 10)
        with pytest.raises(Exception, match=r"Too many\.") as caught:
            game.afterstate(game.start(0), 0)
    assert not isinstance(caught.value, pk.OutOfPositions)


@pytest.mark.parametrize(("game", "limit"), [(pk.make("four"), "many"), (None, 3)])
def test_a_bad_count_is_refused(game, limit):
    with pytest.raises(pk.PuzzlekitError), pk.counting_positions(game, limit):
        pass
