"""Python's half of the widgets, sent the messages that the browser would send."""

import pytest
from games.toys import Tricks, Walk

import puzzlekit as pk
from puzzlekit.widgets.panel import MOST_MOVES_AT_ONCE

LOW = pk.make("tetris", height=6)
WEIGHTS = {"holes": -4, "landing_height": -1}


def send(widget, **message):
    widget._handle_custom_msg(message, [])
    return widget.view


def test_aiming_costs_no_move_and_the_aim_stays_for_the_next_disc():
    board = pk.play_yourself("drop7", seed=1)
    for control in ("left", "left", "right"):
        assert send(board, play=control)["moves"] == 0
    send(board, play="drop")
    send(board, play="drop")
    send(board, x=9999)
    send(board, play="drop")
    send(board, x=0, play="drop")
    assert board.replay.actions == [2, 2, 6, 0]
    columns = iter(board.replay.actions)
    assert board.replay.states == pk.play("drop7", lambda *_: next(columns), 1, max_moves=4).states


def test_a_drop_on_a_full_column_is_refused_and_the_game_goes_on():
    board = pk.play_yourself("drop7", seed=1)
    while 3 in pk.make("drop7").actions(board.state):
        send(board, play="drop")
    state = board.state
    assert send(board, play="drop")["status"] == "That column is full."
    assert board.state == state
    send(board, play="left")
    assert send(board, play="drop")["status"] == ""
    assert board.replay.actions[-1] == 2


def test_a_lost_game_goes_on_the_scoreboard_once_by_its_headline():
    board = pk.play_yourself(LOW, seed=1)
    for _ in range(12):
        view = send(board, x=100, play="drop")
    assert view["status"].startswith(f"Game over. {LOW.why_over(board.state)} Lines: 0.")
    assert not view["aims"]
    assert board.replay.score > 0
    assert pk.own_games(LOW) == [0]  # no lines, in one game
    view = send(board, restart=True)
    assert (view["moves"], view["aims"]) == (0, True)


def test_the_panel_plays_the_game_of_its_seed_at_any_speed():
    panel = pk.sliders(LOW, WEIGHTS, seed=4)
    replay = pk.play(LOW, LOW.agent("weighted", weights=WEIGHTS), seed=4)
    for moves, total in [(1, 1), (2, 3), (1, 4)]:
        assert send(panel, moves=moves)["moves"] == total
        assert panel.state == replay.states[total]
    while not panel.view["over"]:
        send(panel, moves=25)
    assert panel.state == replay.states[-1]
    assert panel.view["headline"] == f"Lines {replay.result['lines']}"
    view = send(panel, moves=1)
    assert (view["moves"], view["status"]) == (0, "")
    assert view["finished"] == f"Lines in the last games: {replay.result['lines']}"
    assert panel.state == pk.play(LOW, "first", seed=5).states[0]


def test_the_panel_plays_any_game_by_the_weights_of_the_moment():
    panel = pk.sliders(Walk(), {"stride": 0}, lambda w: lambda *_: round(w["stride"]))
    assert send(panel, moves=10**9)["moves"] == MOST_MOVES_AT_ONCE
    before, panel.weights = panel.state, {"stride": 2}
    send(panel, moves=1)
    assert (before % 10, panel.state % 10) == (0, 2)


def test_an_agents_error_shows_on_the_panel_each_time_and_can_be_mended():
    panel = pk.sliders(LOW, WEIGHTS)
    panel.weights = {"hols": -1}
    first, again = send(panel, moves=1), send(panel, moves=1)
    assert first["failed"] and "Did you mean 'holes'" in first["status"]
    assert first != again  # or the browser would hear nothing, and wait for ever
    panel.weights = WEIGHTS
    view = send(panel, moves=1)
    assert (view["failed"], view["moves"]) == (False, 1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((LOW, {}), "Give a starting weight"),
        ((LOW, ["holes"]), "Give a starting weight"),
        ((LOW, {"holes": None}), "The weight of holes must be a finite number"),
        ((LOW, {"hols": 1}), "Did you mean 'holes'"),
        ((LOW, WEIGHTS, "bcts"), "agent must be a function"),
        ((LOW, WEIGHTS, None, -1), "seed must be at least 0"),
        (("drop7", WEIGHTS), "no drop7 agent 'weighted'"),
        ((Tricks(), WEIGHTS, print), "for one player"),
    ],
)
def test_bad_sliders_name_the_cause(arguments, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        pk.sliders(*arguments)
