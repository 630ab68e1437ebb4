"""Suika's rules, in both engines. Physics is chaotic, so long runs are held only to invariants."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.games.suika import drawing
from puzzlekit.games.suika.rules import MOST_CIRCLES, RULES, WIDTH

ENGINES = ("pymunk", "fast")
each_engine = pytest.mark.parametrize("physics", ENGINES)
each_rule_set = pytest.mark.parametrize("rules", RULES)
GAME, CURSOR = pk.make("suika", height=200), pk.make("suika", controls="cursor", height=200)
WATERMELON = 11


def low(physics, rules="study", height=200):
    return pk.make("suika", physics=physics, rules=rules, height=height)


def types(pile):
    return sorted(circle.type for circle in pile.circles)


def earned_by(kind, rules):
    """The points of all the merges that build this type from ones."""
    merge = 2 * (kind - 1) if rules == "study" else kind * (kind - 1) // 2
    return 0 if kind == 1 else 2 * earned_by(kind - 1, rules) + merge


def assert_accounted_for(before, after, points, rules):
    """Nothing is made or lost, and every merge is paid once."""
    old, new = [before.held, *types(before)], types(after)
    missing = sum(2**kind for kind in old) - sum(2**kind for kind in new)
    vanished, rest = divmod(missing, 2 ** (WATERMELON + 1))
    assert rest == 0
    assert vanished >= 0 if rules == "arcade" else vanished == 0
    new += [WATERMELON + 1] * vanished
    assert points == sum(earned_by(t, rules) for t in new) - sum(earned_by(t, rules) for t in old)


def assert_in_the_box(pile):
    for _, x, y, radius in pile.circles:
        assert radius - 0.1 <= x <= WIDTH - radius + 0.1
        assert y >= radius - 0.1


def drop_all(game, drops, seed):
    state, rng = game.start(seed), np.random.default_rng(seed)
    for x in drops:
        before, (state, points) = state, game.step(state, x, rng)
        assert_in_the_box(state)
        if state.lost:
            break
        assert_accounted_for(before, state, points, game.rules)
        assert state.held == before.next
        assert all(circle.y < game.height + 150 for circle in state.circles)
        # A stored circle is moved back inside, so one that had left would now lie in another.
        for a, b in itertools.combinations(state.circles, 2):
            assert math.dist(a[1:3], b[1:3]) > a.radius + b.radius - 7, str(before)
    return state


@each_engine
@each_rule_set
@pytest.mark.parametrize("spot", [0, 250, 499])
def test_drops_on_one_spot_spread_out_and_stay_in_the_box(physics, rules, spot):
    places = [c.x for c in drop_all(low(physics, rules), [spot] * 35, seed=spot).circles]
    assert max(places) - min(places) > 50


@each_engine
@each_rule_set
@settings(max_examples=8)
@given(drops=st.lists(st.integers(0, 499), min_size=10, max_size=30), seed=st.integers(0, 10**6))
def test_any_run_of_drops_keeps_the_invariants(physics, rules, drops, seed):
    drop_all(low(physics, rules), drops, seed)


@each_engine
def test_the_score_is_what_was_dropped_less_what_is_left(physics):
    replay = pk.play(low(physics, height=120), "random", seed=1)
    *_, last, lost = replay.states
    dropped = [state.held for state in replay.states[:-2]]
    assert lost.lost
    assert replay.score == sum(2 * t + 2 for t in dropped) - sum(2 * t + 2 for t in types(last))
    assert replay.result["top_type"] == max(types(last))


@each_engine
@pytest.mark.parametrize(
    ("rules", "diagram", "left", "points"),
    [
        ("study", "next 3 1", [3], 0),
        ("study", "next 3 1 / 3 250 23.1", [4], 6),
        ("study", "next 3 1 / 4 250 30.8", [3, 4], 0),
        ("study", "next 3 1 / 3 100 23.1", [3, 3], 0),
        ("study", "next 3 1 / 3 225 23.1 / 3 275 23.1", [3, 4], 6),
        ("study", "next 2 1 / 4 250 30.8 / 3 250 84.7 / 2 250 123.2", [5], 4 + 6 + 8),
        ("study", "next 1 1 / 14 120 107.8 / 14 330 107.8", [1, 15], 28),
        ("study", "next 1 1 / 15 130 115.5 / 15 360 115.5", [1, 15, 15], 0),
        ("arcade", "next 1 1 / 1 250 15", [2], 1),
        ("arcade", "next 3 1 / 3 250 29", [4], 6),
        ("arcade", "next 1 1 / 10 115 110 / 10 330 110", [1, 11], 55),
        ("arcade", "next 1 1 / 11 130 130 / 11 370 130", [1], 66),
    ],
)
def test_merging(physics, rules, diagram, left, points):
    game = low(physics, rules, height=400)
    after, earned = game.step(game.parse(diagram), 250, 1)
    assert (types(after), earned, after.lost) == (left, points, False)


@each_engine
def test_the_last_circle_is_what_the_dropped_one_became(physics):
    game = low(physics)
    pile = game.parse("next 2 1 / 2 100 15.4 / 5 400 38.5 / 1 300 7.7 / 1 314 7.7")
    assert [game.step(pile, x, 1)[0].circles[-1].type for x in (100, 200)] == [3, 2]
    assert game.step(pile, 200, 1)[0].circles[-1].x == pytest.approx(200, abs=1)


@each_engine
def test_what_rested_on_a_merged_circle_falls(physics):
    game = low(physics)
    pile = game.parse("next 1 1 / 2 15.4 15.4 / 2 45 15.4 / 6 46.2 77")
    after, _ = game.step(pile, 450, 1)
    assert types(after) == [1, 3, 6]
    assert max(circle.y for circle in after.circles) < 95
    assert min(c.y - c.radius for c in after.circles if c.type > 1) < 1


@each_engine
def test_a_first_contact_above_the_rim_loses_and_adds_nothing(physics):
    diagram = "next 1 2 / 7 250 53.9"  # the held circle would touch at a height of 115.5
    pile = low(physics, height=115).parse(diagram)
    lost, points = low(physics, height=115).step(pile, 250, 1)
    assert (lost.lost, lost.circles, points) == (True, pile.circles, 0)
    assert not GAME.actions(lost)
    assert not low(physics, height=115).step(pile, 280, 1)[0].lost
    higher = low(physics, height=116)
    assert not higher.step(higher.parse(diagram), 250, 1)[0].lost


@each_engine
def test_resting_above_the_rim_loses_only_in_the_arcade(physics):
    for rules, diagram in (("study", "14 110 107.8"), ("arcade", "10 110 110")):
        game = low(physics, rules, height=100)
        after, _ = game.step(game.parse(f"next 1 1 / {diagram}"), 450, 1)
        assert (after.lost, len(after.circles)) == (rules == "arcade", 2)


@each_engine
def test_a_drop_is_jittered_by_half_a_pixel_and_deals_five_types(physics):
    game = low(physics)
    piles = [game.step(game.parse("next 5 2"), 200, key)[0] for key in range(80)]
    places = [pile.circles[0].x for pile in piles]
    assert 199.5 <= min(places) < 199.7 < 200.3 < max(places) <= 200.5
    assert {pile.next for pile in piles} == {1, 2, 3, 4, 5}
    assert all(pile.circles[0].y == pytest.approx(38.5, abs=0.5) for pile in piles)
    assert game.step(game.parse("next 5 2"), 0, 1)[0].circles[0].x == pytest.approx(39, abs=0.6)


def test_the_cursor_moves_by_a_pixel_and_stops_at_the_walls():
    assert CURSOR.start(0).cursor == 250
    moves = [(7, "left", 6), (7, "right", 8), (0, "left", 0), (499, "right", 499)]
    for start, move, end in moves:
        after, points = CURSOR.step(CURSOR.parse(f"next 3 1 cursor {start}"), move, 1)
        assert (str(after), points) == (f"next 3 1 cursor {end} waited 1", 0)


def test_the_cursor_drops_as_the_pixel_game_does():
    after, points = CURSOR.step(CURSOR.parse("next 3 1 cursor 90 waited 9 / 3 99 23.1"), "drop", 4)
    same, _ = GAME.step(GAME.parse("next 3 1 / 3 99 23.1"), 90, 4)
    assert (after.circles, after.next, after.cursor, points) == (same.circles, same.next, 90, 6)
    assert "waited" not in str(after)


def test_a_cursor_that_never_drops_is_made_to():
    replay = pk.play(CURSOR, lambda game, state, rng: game.actions(state)[0], max_moves=502)
    assert replay.actions == ["left"] * 500 + ["drop", "left"]
    with pytest.raises(pk.IllegalAction):
        CURSOR.step(replay.states[500], "left", 0)


def test_a_diagram_says_what_is_where():
    pile = GAME.parse("next 3 1 / 3 300 23.1 / 6 300 92.4 / 1 10 7.7 / 2 120.04 15.4")
    assert str(pile) == "next 3 1\n3 300 23.1\n6 300 92.4\n1 10 7.7\n2 120 15.4"
    assert pile.circles[1] == pytest.approx((6, 300, 92.4, 46.2))
    assert [circle.type for circle in pile.visible] == [1, 2, 6]
    assert [kind for kind, _ in itertools.groupby(pile.top_view)] == [0, 1, 0, 2, 0, 6, 0]
    assert [x for x, kind in enumerate(pile.top_view) if kind == 6] == list(range(254, 347))


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (GAME, "next 1 5 game over\n15 499.9 2999.9"),
        (GAME, "next 1 5 drop 0"),
        (CURSOR, "next 2 2 cursor 0 waited 500"),
        (CURSOR, "next 2 2 cursor 7 drop 7"),
    ],
)
def test_a_diagram_is_written_as_it_was_read(game, text):
    assert str(game.parse(text)) == text


@pytest.mark.parametrize(
    ("game", "text", "says"),
    [
        (GAME, "", "what comes next"),
        (GAME, None, "text"),
        (GAME, "next 3", "two types"),
        (GAME, "next 6 1", "two types"),
        (GAME, "next 12 1", "two types"),
        (GAME, "next 3 1 cursor 5", "Line 1"),
        (GAME, "next 3 1 drop 500", "0 to 499"),
        (GAME, "next 3 1 drop 5 game over", "once the game is over"),
        (GAME, "next 3 1 / 2 100", "Line 2.*three numbers"),
        (GAME, "next 3 1 / 2 9 9 / two 9 9", "Line 3.*three numbers"),
        *((GAME, f"next 3 1 / {kind} 99 99", "1 to 15") for kind in (0, 16, 2.5, "nan", "inf")),
        *((GAME, f"next 3 1 / 2 {at}", "outside") for at in ("-1 9", "501 9", "9 nan", "9 1e9")),
        (low("fast", "arcade"), "next 3 1 / 12 250 130", "1 to 11"),
        pytest.param(GAME, "next 3 1" + " / 1 9 9" * MOST_CIRCLES, "fewer than 250", id="full"),
        (CURSOR, "next 3 1 cursor 500", "0 to 499"),
        (CURSOR, "next 3 1 waited 501", "0 to 500"),
    ],
)
def test_a_malformed_diagram_is_explained(game, text, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        game.parse(text)


@pytest.mark.parametrize(
    ("option", "value", "says"),
    [
        ("physics", "pymonk", "Did you mean 'pymunk'"),
        ("physics", ["fast"], "pymunk, fast"),
        ("rules", None, "study, arcade"),
        ("controls", "mouse", "pixels, cursor"),
        ("height", 99, "at least 100"),
        ("height", 801, "at most 800"),
        ("height", 200.5, "whole number"),
    ],
)
def test_a_bad_option_is_explained(option, value, says):
    with pytest.raises(pk.PuzzlekitError, match=says):
        pk.make("suika", **{option: value})


ODD_PILES = {
    "coincident twins": ["4 100 50"] * 5,
    "coincident strangers": [f"{kind} 100 60" for kind in range(3, 9)],
    "overlapping": [f"{3 + n % 4} {60 + 9 * n} 40" for n in range(12)],
    "in the corners": ["9 0 0", "8 500 0", "2 0 0"],
    "floating": ["3 100 400", "5 300 3000"],
    "too wide for the box": [f"11 {x} 130" for x in (0, 130, 250)],
    "the most circles": [f"1 {10 + 15 * (n % 25)} {8 + 15 * (n // 25)}" for n in range(249)],
}


@each_engine
@each_rule_set
@pytest.mark.parametrize("name", ODD_PILES)
def test_a_pile_that_no_game_would_reach_still_plays(physics, rules, name):
    game = low(physics, rules, height=800)
    pile = game.parse(" / ".join(["next 1 2", *ODD_PILES[name]]))
    after, points = game.step(pile, 480, 1)
    assert_in_the_box(after)
    assert_accounted_for(pile, after, points, rules)
    assert game.parse(str(after)) == after
    assert "nan" not in after.draw().svg()
    if name == "floating":
        assert max(circle.y for circle in after.circles) < 100
    if name == "coincident twins":
        assert types(after).count(4) == 1


def test_the_fast_engine_agrees_with_pymunk_on_most_drops():
    game, agreed, near = low("pymunk", height=300), [], []
    for seed in (1, 2):
        replay = pk.play(game.model(), "type_matching", seed, max_moves=70)
        for key, (state, x) in enumerate(
            zip(replay.states[30:], replay.actions[30:], strict=False)
        ):
            (real, paid), (fast, promised) = (g.step(state, x, key) for g in (game, game.model()))
            agreed.append(paid == promised)
            near.append(math.dist(real.circles[-1][1:3], fast.circles[-1][1:3]) < 10)
            assert (real.lost, real.held, real.next) == (fast.lost, fast.held, fast.next)
    assert len(agreed) > 50
    assert np.mean(agreed) > 0.8
    assert np.mean(near) > 0.7


@each_engine
def test_frames_show_the_fall_and_then_the_merge(physics):
    game = low(physics)
    pile = game.parse("next 3 1 / 3 250 23.1 / 6 60 46.2")
    *moving, last = frames = game.frames(pile, 260, 1)
    first, second = (frame.sprites[-1] for frame in moving[:2])
    assert first.origin[1] < first.y == second.origin[1] < second.y
    assert first.y - first.origin[1] < second.y - second.origin[1]
    [merged] = [sprite for frame in frames for sprite in frame.sprites if sprite.pops]
    assert ">4<" in merged.svg
    assert all(frame.smooth for frame in moving)
    assert len(frames) < 25
    assert 0.3 < sum(frame.seconds for frame in frames) < 3
    assert last == game.step(pile, 260, 1)[0].draw()


def test_a_losing_drop_is_shown_falling():
    game = low("fast", height=100)
    frames = game.frames(game.parse("next 5 1 / 9 250 69.3"), 250, 1)
    assert frames[0].sprites[-1].origin
    assert "game over" in frames[-1].svg()


def test_aiming_by_keys_and_by_the_pointer():
    pile = GAME.start(0)
    aims = [(None, None, 250), (100, "left", 85), (100, "right", 115), (5, "left", 0)]
    aims += [(9, drawing.MARGIN + drawing.SCALE * 321, 321), (9, -40.0, 0), (9, 900.0, 499)]
    assert [GAME.aim(pile, aimed, control).action for aimed, control, _ in aims] == [
        x for *_, x in aims
    ]
    assert CURSOR.aim(CURSOR.start(0), None, "left") is None


def test_a_replay_is_small_on_disk_and_in_a_notebook(tmp_path):
    replay = pk.play(low("fast", height=600), "type_matching", seed=1, max_moves=250)
    replay.save(tmp_path / "game.json")
    assert len(replay.actions) > 150
    assert (tmp_path / "game.json").stat().st_size < 2000 * len(replay.actions)
    assert len(replay._repr_html_().encode()) < 500_000


@each_engine
def test_a_pile_from_another_box_is_played_by_its_own_rules_and_height(physics):
    own = low(physics, height=600)
    other = low(physics, "arcade", height=100)
    pile = own.parse("next 3 1 / 15 250 115.5")  # too large a type, and too high, for the other
    next_state, _ = other.step(pile, 260, 1)
    assert not next_state.lost
    assert other.step(pile, 260, 1) == own.step(pile, 260, 1)
    assert other.frames(pile, 260, 1) == own.frames(pile, 260, 1)
