import pytest
from games.toys import HIDDEN, Tricks

import puzzlekit as pk
from puzzlekit.arena.batches import CompiledAgent

GAME = Tricks()


def spy(seen):
    def agent(game, state, rng):
        seen.append(state)
        return game.actions(state)[-1]

    return agent


def test_an_agent_sees_its_own_cards_and_no_others():
    mine, theirs = [], []
    replay = pk.play(GAME, spy(mine), against=spy(theirs), seat=1)
    assert mine == [GAME.view(state, 1) for state in replay.states[1::3]]
    assert [GAME.player(view) for view in theirs] == [0, 2] * 3
    for view in mine:
        assert HIDDEN not in view.hands[1]
        assert {*view.hands[0], *view.hands[2], *view.played} == {HIDDEN}


def test_seats_rotate_and_each_row_can_be_replayed():
    rows = pk.evaluate(GAME, "best", 7, against="first", jobs=1).table.to_dict("records")
    assert [row["seat"] for row in rows] == [0, 1, 2, 0, 1, 2, 0]
    for row in rows:
        replay = pk.play(GAME, "best", row["seed"], against="first", seat=row["seat"])
        assert replay.result == row
        assert row["score"] == replay.states[-1].points[row["seat"]]


def test_first_place_is_shared_among_those_who_tie():
    nobody_stakes = pk.evaluate(GAME, "first", 3, against="first", jobs=1)
    assert nobody_stakes.table["win"].tolist() == [1 / 3] * 3
    for seed in range(20):
        rows = [pk.play(GAME, "best", seed, against="best", seat=s).result for s in range(3)]
        top = max(row["score"] for row in rows)
        assert [row["win"] > 0 for row in rows] == [row["score"] == top for row in rows]
        assert sum(row["win"] for row in rows) == pytest.approx(1)


def test_the_other_seats_play_at_random_unless_told():
    results = pk.evaluate(Tricks(players=2), "best", 4, jobs=1)
    assert repr(results).startswith("best against random on tricks:players=2: 4 games")
    assert "mean win" in repr(results)


def test_a_comparison_passes_on_the_opponent():
    comparison = pk.compare(GAME, {"meek": "first"}, 3, against="first", jobs=1)
    assert comparison.results["meek"].scores.tolist() == [0, 0, 0]


def test_a_compiled_loop_that_knows_no_opponent_is_not_used():
    class Solo(CompiledAgent):
        def __call__(self, game, state, rng):
            return game.actions(state)[0]

        def play_batch(self, game, seeds, max_moves, stop):
            return {"seed": seeds, "score": seeds}

    assert pk.evaluate(GAME, Solo(), 2, against="first", jobs=1).scores.tolist() == [0, 0]


def test_a_failing_opponent_is_blamed_and_its_cards_alone_are_shown():
    def clumsy(game, state, rng):
        raise KeyError

    with pytest.raises(pk.AgentError, match=r"On move 2 .* clumsy raised") as caught:
        pk.play(GAME, "best", against=clumsy)
    assert "seat=0" in str(caught.value)
    assert set(caught.value.state.hands[0]) == {HIDDEN}


def test_a_replay_shows_every_seat():
    replay = pk.play(GAME, "best", 1, against="first", seat=2)
    assert repr(replay).startswith("first v first v best on tricks, seed 1")
    assert "Seat 2 (best)" in replay._repr_html_()


def test_a_seat_must_exist():
    with pytest.raises(pk.PuzzlekitError, match="seat must be at most 2"):
        pk.play(GAME, "best", seat=3)


def test_a_few_games_without_a_win_do_not_prove_that_there_never_is_one():
    wins = pk.evaluate("sushigo-diet", "dps", 4, against="random", jobs=1).mean_of("win")
    assert wins == pytest.approx((0, 0, 0.49), abs=0.005)
