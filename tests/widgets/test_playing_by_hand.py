"""Advice, stale moves, failing rivals and a learner's own games, on Python's half of a board."""

import sys
from typing import ClassVar

import pytest
from games.toys import HIDDEN, Tricks, Walk

import puzzlekit as pk
from puzzlekit.game import GAMES
from puzzlekit.games.four import drawing
from puzzlekit.widgets.hand_game import HandGame
from puzzlekit.widgets.live import action_of


class PlainWalk(Walk):
    agents: ClassVar = {}


class PlainTricks(Tricks):
    agents: ClassVar = {}


def send(board, **message):
    board._handle_custom_msg(message, [])
    return board.view


@pytest.mark.parametrize("name", list(GAMES))
def test_every_game_gets_advice_without_pytorch_and_it_changes_no_luck(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    game = pk.make(name)
    asked = HandGame(game, 3)
    unasked = HandGame(game, 3)
    agent, action = asked.advice()
    assert (agent, asked.turns) == ("best", 0)
    for hand in (asked, unasked):
        hand.play(action)
        hand.let_rivals_play()
    assert asked.states == unasked.states


def test_advice_is_marked_and_aimed_and_puts_the_game_on_a_line_of_its_own():
    game = pk.make("tetris", height=6)
    board = pk.play_yourself(game, seed=1)
    send(board, play="drop")
    action = action_of(game.agent("best")(game, board.state, 0))
    view = send(board, advise=True)
    assert f"“best” would play {game.action_in_words(board.state, action)}." in view["status"]
    marked = game.marked_picture(board.state, action)
    assert set(view["atlas"]["shapes"]) == {sprite.svg for sprite in marked.sprites}
    assert view["moves"] == 1
    send(board, play="drop")
    assert board.replay.actions[-1] == action

    resumed = pk.play_yourself(game, seed=1)
    while not resumed.view["over"]:
        send(resumed, play="drop")
    assert "with advice" in resumed.view["status"]
    assert pk.own_games(game) == []


def test_a_game_without_a_best_agent_gets_a_search():
    assert HandGame(PlainWalk(), 1).advice().agent == "monte_carlo"
    assert HandGame(PlainTricks(), 1).advice().agent == "mcts"


def test_the_adviser_sees_only_what_the_person_sees(monkeypatch):
    seen = []

    def spy(game, state, rng):
        seen.append(state)
        return game.actions(state)[0]

    monkeypatch.setattr("puzzlekit.widgets.hand_game.adviser", lambda game: spy)
    HandGame(Tricks(), 1).advice()
    assert set(seen[0].hands[1]) == {HIDDEN}


def test_a_move_for_an_earlier_position_is_answered_but_not_played():
    board = pk.play_yourself("four", against="first")
    seen = board.view["position"]
    send(board, play="drop", seen=seen)
    view = send(board, play="drop", seen=seen, id="again")
    assert (view["moves"], view["answered"]) == (1, "again")


def test_a_rivals_error_is_shown_and_the_person_never_moves_for_it():
    answers = iter([None, 0])

    def rival(game, state, rng):
        return next(answers) + 1

    board = pk.play_yourself("four", against=rival)
    view = send(board, play="drop", seen=0)
    assert "Your rival raised an error" in view["status"]
    assert "next(answers) + 1" in view["note"]
    view = send(board, play="drop", seen=0)
    assert (board.replay.actions, view["note"]) == ([3, 1], "")


def test_a_learners_game_gets_buttons_and_help_with_or_without_keys():
    class KeyedWalk(Walk):
        keys: ClassVar = {0: ("ArrowDown", "x"), 2: (" ",)}

    view = send(pk.play_yourself(Walk()), play="2")
    assert [button["label"] for button in view["buttons"]] == ["0", "1", "2"]
    assert (view["moves"], view["help"]["keys"]) == (1, [])
    assert "Each button makes one move" in view["help"]["mouse"]
    keys = pk.play_yourself(KeyedWalk()).view["help"]["keys"]
    assert keys == [[["↓", "X"], "0"], [["Space"], "2"]]


def test_the_headline_comes_before_the_score():
    assert pk.play_yourself("tetris").view["measures"] == ["Lines 0", "Score 0"]
    assert pk.play_yourself("2048").view["measures"] == ["Score 0"]


@pytest.mark.parametrize("name", ["tetris:height=6", "drop7", "four"])
def test_the_words_of_advice_follow_the_aim(name):
    board = pk.play_yourself(name, seed=1)
    assert "It is aimed there now." in send(board, advise=True)["status"]
    advised = board.view["aimed"]
    for x in (0, 1000):
        if send(board, x=x)["aimed"] != advised:
            break
    assert f"{advised}. You have moved the aim. Press H" in board.view["status"]
    view = send(board, advise=True)
    assert (view["aimed"], view["follows_advice"]) == (advised, True)
    assert "It is aimed there now." in view["status"]
    assert send(board, play="drop")["status"] == ""


def test_the_stop_button_is_reported_and_the_game_goes_on(monkeypatch):
    def stopped(game, state, rng):
        raise KeyboardInterrupt

    monkeypatch.setattr("puzzlekit.widgets.hand_game.adviser", lambda game: stopped)
    board = pk.play_yourself("four", against=stopped)
    view = send(board, advise=True)
    assert view["status"].startswith("You stopped Python")
    assert not view["advised"]
    assert send(board, play="drop")["status"].startswith("You stopped your rival")


@pytest.mark.parametrize(
    ("columns", "winner"),
    [([2, 2, 2], "You (X) have won."), ([2, 4, 6], "The agent “first” (O) has won.")],
)
def test_four_in_a_row_says_whose_discs_are_whose(columns, winner):
    board = pk.play_yourself("four:connect=3", against="first")
    assert board.view["measures"] == ["You are X", "against first"]
    for column in columns:
        send(board, x=drawing.MARGIN + drawing.CELL * (column + 0.5), play="drop")
    assert winner in board.view["status"]
