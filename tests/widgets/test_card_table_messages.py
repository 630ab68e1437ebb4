"""Python's half of the card table, sent the messages that the browser would send."""

import puzzlekit as pk

GAME = pk.make("sushigo", rounds=2)
TURNS = 8


def send(table, **message):
    table._handle_custom_msg({"seen": table.view["position"], **message}, [])
    return table.view


def test_a_sheet_waits_and_the_next_hand_stays_in_python_until_then():
    table = pk.play_yourself(GAME, 1, against="dps")
    assert send(table, go_on=True)["table"]["hand"]
    for _ in range(TURNS):
        view = send(table, play=0)
    assert view["table"]["sheet"]
    assert not view["table"]["hand"]
    assert send(table, play=0)["moves"] == TURNS
    assert send(table, advise=True)["status"].startswith("Go on from the score first.")
    assert not table.view["advised"]

    on_the_sheet = table.view["position"]
    assert send(table, go_on=True)["table"]["hand"] == table.state.hands[0]
    assert send(table, play=0, seen=on_the_sheet)["moves"] == TURNS
    for _ in range(TURNS):
        view = send(table, play=0)
    assert view["table"]["sheet"]["title"] == "The final score"
    assert "on your scoreboard" in view["status"]
    assert "your own games, against dps" in repr(pk.scoreboard())
    assert send(table, restart=True)["table"]["title"] == "Round 1 of 2, turn 1 of 8"


def test_a_game_that_is_taken_up_again_shows_the_same_table():
    table = pk.play_yourself(GAME, 2, against="dps")
    for _ in range(3):
        view = send(table, play=0)
    assert pk.play_yourself(GAME, 2, against="dps").view["table"] == view["table"]


def test_a_rival_that_fails_is_asked_again_and_no_move_is_lost():
    failures = [ValueError("not ready")]

    def rival(game, state, rng):
        if failures and game.player(state) == 2:
            raise failures.pop()
        return game.actions(state)[0]

    table = pk.play_yourself(GAME, 3, against=rival)
    view = send(table, play=0)
    assert view["waiting"]
    assert "not ready" in view["note"]
    assert not view["table"]["plays"]
    view = send(table)
    assert (view["waiting"], view["moves"], len(view["table"]["hand"])) == (False, 1, TURNS - 1)
