"""Python's half of `pk.steer`, and of the boards of the two small games."""

from collections import defaultdict

import pytest

import puzzlekit as pk

MAZE = pk.make("maze", layout="S.E", noise=0, step_reward=-1)
START, MIDDLE, EXIT = MAZE.states()


def press(widget, *controls):
    for control in controls:
        widget._handle_custom_msg({"play": control}, [])
    return widget.view


def learn_nothing(state, action, reward, next_state):
    pass


def test_update_gets_each_move_and_q_is_kept_over_games():
    Q, calls = pk.Table(), []

    def update(state, action, reward, next_state):
        calls.append((state, action, reward, next_state))
        ahead = max((Q[next_state, a] for a in MAZE.actions(next_state)), default=0)
        Q[state, action] = reward + ahead

    board = pk.steer(MAZE, Q, update)
    view = press(board, "right", "right", "exit")
    finished, _ = MAZE.step(EXIT, "exit", 0)
    assert calls == [
        (START, "right", -1, MIDDLE),
        (MIDDLE, "right", -1, EXIT),
        (EXIT, "exit", 10, finished),
    ]
    assert (board.state, view["status"]) == (START, "That episode scored 8. A new one begins.")
    view = press(board, "right", "right")
    assert "went from -1 to 9" in view["note"]
    assert view["text"] == MAZE.draw_q(Q, EXIT).text
    assert pk.own_games(MAZE) == []


def test_a_move_that_is_not_possible_teaches_nothing_and_names_the_key():
    actions = []
    board = pk.steer(MAZE, {}, lambda state, action, reward, next_state: actions.append(action))
    view = press(board, "exit", "right", "right", "up")
    assert actions == ["right", "right"]
    assert view["status"] == f"{MAZE.why_illegal(EXIT, 'up')} Press Enter for exit."


def test_one_seed_gives_the_same_slips_in_every_game():
    def states_met(seed):
        met = []
        board = pk.steer("maze:layout=SE,noise=0.5", {}, lambda *move: met.append(move), seed)
        press(board, *["right", "exit"] * 15)
        return met

    assert states_met(1) == states_met(1) != states_met(2)


def test_the_board_says_how_likely_an_outcome_was_and_adds_nothing_to_q():
    Q = defaultdict(float)
    board = pk.steer("maze:layout=SE,noise=0.25", Q, learn_nothing, seed=0)
    note = press(board, "right")["note"]
    assert f"probability {0.75 if board.state.column == 1 else 0.25}." in note
    assert "stays at 0" in note
    assert Q == {}


def test_an_error_in_update_is_shown_with_the_learners_line_and_play_goes_on():
    def update(state, action, reward, next_state):
        MAZE.actions((next_state, reward))

    board = pk.steer(MAZE, {}, update)
    view = press(board, "right")
    assert view["status"] == "Your update raised an error."
    assert "This is not a position of maze" in view["note"]
    assert "MAZE.actions((next_state, reward))" in view["note"]
    press(board, "right")
    assert board.state == EXIT


def test_an_update_that_spoils_q_is_told_so():
    Q = {}

    def update(state, action, reward, next_state):
        Q[state, action] = None

    assert "must be a number, not None" in press(pk.steer(MAZE, Q, update), "right")["note"]


@pytest.mark.parametrize(
    ("game", "Q", "update", "message"),
    [
        ("2048-mini", {}, learn_nothing, "cannot draw its Q-values"),
        (MAZE, learn_nothing, {}, "update must be a function"),
        (MAZE, [], learn_nothing, "Q must be a dict"),
        (MAZE, {}, lambda Q, state, action, reward, next_state: 0, "does not fit your function"),
    ],
)
def test_bad_arguments_are_refused_at_once(game, Q, update, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        pk.steer(game, Q, update)


def test_the_still_picture_shows_q(capsys):
    Q = {(START, "right"): 7}
    pk.steer(MAZE, Q, learn_nothing)._ipython_display_()
    assert MAZE.draw_q(Q, START).text in capsys.readouterr().out


def test_a_maze_that_is_played_by_hand_goes_on_the_scoreboard():
    press(pk.play_yourself(MAZE), "right", "right", "exit")
    assert pk.own_games(MAZE) == [8]
    assert "maze:layout=S.E" in repr(pk.scoreboard())


def test_a_full_board_of_four_is_called_a_draw():
    game = pk.make("four", width=4, height=1, connect=3)
    view = press(pk.play_yourself(game, against="first"), "drop", "right", "drop")
    assert view["status"].startswith("Game over. The board is full, and nobody has 3 in a line.")
    assert pk.own_games(game) == [0.5]


def test_the_note_names_the_learners_own_function():
    assert press(pk.steer(MAZE, {}, learn_nothing), "right")["note"].startswith("learn_nothing(<")
    assert press(pk.steer(MAZE, {}, lambda *_: None), "right")["note"].startswith("update(<")
