import dataclasses
import itertools
import re
from collections import Counter

import pytest
from games import tetris_reference as reference
from games.tetris_reference import boards, pieces
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import puzzlekit as pk
from puzzlekit.games.tetris import Tetris

GAME, SMALL = pk.make("tetris"), pk.make("tetris", width=4, height=4)
VARIANTS = [
    pk.make("tetris", width=width, height=height, preview=preview, bag=bag)
    for width, height in [(4, 6), (7, 8), (10, 20)]
    for preview, bag in itertools.product([False, True], repeat=2)
]
each_variant = pytest.mark.parametrize("game", VARIANTS, ids=lambda game: str(game.options))
EMPTY = "/...." * 4


def position(rows, coming, **options):
    game = pk.make("tetris", width=len(rows[0]), height=len(rows), **options)
    return game, game.parse("/".join([f"next {coming}", *rows]))


def careless(game):
    """It clears many rows, but now and then moves at random, and so leaves holes and loses."""
    careful, random = game.agent("dellacherie", look_ahead=False), game.agent("random")
    return lambda game, state, rng: (random if rng.random() < 0.2 else careful)(game, state, rng)


def dealt(game, seed, agent="dellacherie", moves=70):
    return "".join(s.pieces[:1] for s in pk.play(game, agent, seed, max_moves=moves - 1).states)


def test_an_empty_board_has_the_known_number_of_placements():
    counts = {n: len(GAME.actions(position(["." * 10] * 20, n)[1])) for n in "OISZJLT"}
    assert counts == {"O": 9, "I": 17, "S": 17, "Z": 17, "J": 34, "L": 34, "T": 34}


@pytest.mark.parametrize(
    ("before", "piece", "action", "after", "lines", "reward"),
    [
        ("..../..../..../....", "T", (0, 1), "..../..../..#./.###", 0, 2),
        ("..../..../..../....", "I", (0, 0), "..../..../..../....", 1, 403),
        ("..../..../##../##..", "O", (0, 2), "..../..../..../....", 2, 1002),
        ("..../##../###./###.", "L", (3, 2), "..../..../..../....", 3, 3001),
        ("###./###./###./###.", "I", (1, 3), "..../..../..../....", 4, 12000),
        ("#.../###./.##./###.", "I", (1, 3), "..../..../#..#/.###", 2, 1000),  # rows apart
        ("..../..../.#../....", "O", (0, 0), "##../##../.#../....", 0, 0),  # it does not slide
    ],
)
def test_a_piece_lands_and_clears_rows(before, piece, action, after, lines, reward):
    result, points = SMALL.afterstate(SMALL.parse(f"next {piece}/{before}"), action)
    assert ("/".join(result.rows), result.lines, points) == (after, lines, reward)
    assert not result.lost


def test_a_piece_that_sticks_out_loses_even_if_it_would_clear_rows():
    state = SMALL.parse("next I lines 5/###./###./###./..##")
    lost, reward = SMALL.step(state, (1, 3), 0)
    assert (lost.lost, lost.rows, lost.lines, reward) == (True, state.rows, 5, 0)
    assert SMALL.actions(lost) == ()
    assert SMALL.outcomes(lost) == [(1, lost, 0)]


@given(boards(), pieces)
def test_every_placement_agrees_with_the_reference(rows, piece):
    game, state = position(rows, piece)
    assert list(game.actions(state)) == reference.placements(piece, game.width)
    for action, after, reward in game.afterstates(state):
        assert (after.rows, reward, after.lines, after.lost) == reference.drop(
            rows, piece, *action
        )[:4]
        assert game.parse(str(after)) == after


@given(boards(), pieces, st.data())
def test_every_feature_agrees_with_its_definition(rows, piece, data):
    game, state = position(rows, piece)
    for action in data.draw(st.permutations(game.actions(state)))[:5]:
        dropped = reference.drop(rows, piece, *action)
        if dropped.lost:
            with pytest.raises(pk.PuzzlekitError, match="ends the game here"):
                game.features(state, action)
        else:
            assert game.features(state, action) == pytest.approx(reference.features(dropped))


@each_variant
def test_whole_games_agree_with_the_reference_and_keep_every_cell(game):
    replay = pk.play(game, careless(game), seed=game.width + 2 * game.bag + game.preview)
    rows, score, lines = ("." * game.width,) * game.height, 0, 0
    moves = zip(replay.states, replay.actions, replay.states[1:], strict=False)
    for placed, (state, action, following) in enumerate(moves, 1):
        dropped = reference.drop(rows, state.pieces[0], *action)
        rows, score, lines = dropped.rows, score + dropped.reward, lines + dropped.lines
        assert (following.rows, following.lines, following.lost) == (rows, lines, dropped.lost)
        assert "#" * game.width not in following.rows
        assert (
            "".join(following.rows).count("#") == 4 * (placed - dropped.lost) - game.width * lines
        )
        for shown in (following, game.afterstate(state, action)[0]):
            assert game.parse(str(shown)) == shown
        if not dropped.lost:
            assert game.features(state, action) == pytest.approx(reference.features(dropped))
    assert replay.score == sum(replay.rewards) == score
    assert (replay.result["lines"], replay.result["cut_off"]) == (lines, False)


def test_pieces_are_equally_likely_and_independent():
    sequence = dealt(GAME, 1, moves=2500)
    pairs = Counter(zip(sequence[::2], sequence[1::2], strict=True))
    assert len(pairs) == 49
    assert stats.chisquare(list(pairs.values())).pvalue > 0.001


@pytest.mark.parametrize("preview", [False, True])
def test_a_bag_deals_all_seven_before_any_comes_again(preview):
    bags = re.findall(".{7}", dealt(pk.make("tetris", bag=True, preview=preview), 2, moves=700))
    assert {"".join(sorted(bag)) for bag in bags} == {"IJLOSTZ"}
    assert len({(place, bag[place]) for bag in bags for place in range(7)}) == 49


def test_the_outcomes_are_what_is_left_in_the_bag():
    game = pk.make("tetris", width=4, height=4, bag=True)
    outcomes = game.outcomes(game.parse("next ? bag SZ" + EMPTY))
    assert [(p, str(state).split("\n")[0]) for p, state, _ in outcomes] == [
        (0.5, "next S bag Z"),
        (0.5, "next Z bag S"),
    ]
    [(_, refilled, _)] = game.outcomes(game.parse("next ? bag S" + EMPTY))
    assert len(game.outcomes(game.afterstate(refilled, (0, 0))[0])) == 7


def test_the_preview_is_the_piece_that_comes_next():
    states = pk.play(pk.make("tetris", preview=True), "bcts", max_moves=30).states
    assert {len(state.pieces) for state in states} == {2}
    assert all(one.pieces[1] == other.pieces[0] for one, other in itertools.pairwise(states))


@each_variant
def test_no_state_holds_a_piece_that_is_not_shown(game):
    """Whatever seed led to a position, any key deals any of the pieces that are left."""
    openings = {game.start(key) for key in range(400)}
    assert len(openings) == len({state.pieces for state in openings})
    after, _ = game.afterstate(game.start(0), (0, 0))
    coming = {game.chance(after, key)[0].pieces[-1] for key in range(100)}
    assert coming == set("IJLOSTZ") - set(game.start(0).pieces * game.bag)


@pytest.mark.parametrize(
    ("options", "sequence"),
    [
        ({}, "SSJLSLOSTJTTIT"),
        ({"bag": True}, "STJLZIOSTJZOIL"),
        ({"preview": True}, "SISJLSLOSTJTTI"),
    ],
)
def test_a_seed_deals_the_same_pieces_to_any_agent_in_every_version(options, sequence):
    game = pk.make("tetris", **options)
    assert dealt(game, 1, "random", 14) == dealt(game, 1, "bcts", 14) == sequence


def test_a_diagram_notes_what_the_rows_do_not_show():
    game = pk.make("tetris", width=4, height=4, preview=True, bag=True)
    text = "next T I lines 12 bag JZ\n....\n....\n#...\n##.#"
    state = game.parse(text)
    assert (str(state), state.pieces, state.lines) == (text, "TI", 12)
    assert str(game.afterstate(state, (0, 1))[0]).startswith("next I lines 13 bag JZ\n")
    assert str(game.afterstate(state, (1, 0))[0]).startswith("next ? lines 12 bag JZ game over\n")


@pytest.mark.parametrize(
    "text",
    [
        "next T / .... / .... / .... / #..#",
        "\ufeff\r\n  next  T \r\n....\r\n\r\n....\r\n....\r\n#..#\r\n",
        "next\tT lines 0/. . . ./. . . ./. . . ./#\u00a0. . #",
    ],
)
def test_a_diagram_may_be_typed_loosely(text):
    assert str(SMALL.parse(text)) == "next T\n....\n....\n....\n#..#"


@pytest.mark.parametrize(
    ("options", "text", "message"),
    [
        ({}, "", "Line 1 .* must say what comes next, such as 'next T'"),
        ({}, EMPTY, "Line 1 .* must say what comes next"),
        ({}, "next" + EMPTY, "Line 1 .* must say what comes next"),
        ({}, "next t" + EMPTY, "Line 1 .* out of I J L O S T Z"),
        ({}, "next IJ" + EMPTY, "Line 1 .* needs one piece"),
        ({}, "next I J" + EMPTY, "Line 1 .* needs one piece"),
        ({"preview": True}, "next I J L" + EMPTY, "Line 1 .* needs two pieces"),
        ({"preview": True}, "next ?" + EMPTY, "Line 1 .* needs two pieces"),
        ({}, "next T lines" + EMPTY, "Line 1 .* each once, with a value"),
        ({}, "next T lines 1 lines 2" + EMPTY, "Line 1 .* each once"),
        ({}, "next T lines -1" + EMPTY, "Line 1 .* whole number .* after 'lines'"),
        ({}, "next T lines " + "9" * 5000 + EMPTY, "Line 1 .* whole number"),
        ({}, "next T bag IJ" + EMPTY, "Line 1 .* only with bag=true"),
        ({"bag": True}, "next T bag IX" + EMPTY, "Line 1 .* out of IJLOSTZ"),
        ({}, "next T/..../..x./..../....", "Line 3 .* has 'x', which is not one of '.#'"),
        ({}, "next T/..../..../...../....", "Line 4 .* has 5 cells, and needs 4"),
        ({}, "next T/..../..../..../####", "Line 5 .* is full"),
        ({}, "next T/..../....", "has 4 rows under its first line, and this has 2"),
        ({}, "next T" + EMPTY * 10_000, "at most 100,000 characters"),
        ({}, ["next T"], "A diagram is text, not list"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_diagram_names_the_fault(options, text, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        dataclasses.replace(SMALL, **options).parse(text)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"width": 3}, "width must be at least 4"),
        ({"width": 21}, "width must be at most 20"),
        ({"height": 3}, "height must be at least 4"),
        ({"height": 64}, "height must be at most 40"),
        ({"height": 10.5}, "height must be a whole number"),
        ({"preview": "yes"}, "preview must be true or false"),
        ({"bag": 7}, "bag must be true or false"),
        ({"hieght": 10}, "Did you mean 'height'.*width, height, preview, bag"),
    ],
)
def test_a_bad_option_names_the_cause(options, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        pk.make("tetris", **options)


def test_a_position_of_another_size_is_refused():
    with pytest.raises(
        pk.PuzzlekitError, match="not a position of tetris: it is 4 by 4, not 10 by 20"
    ):
        GAME.agent("bcts")(GAME, SMALL.start(0), 0)


@pytest.mark.parametrize("state", [SMALL.start(0), (GAME.start(0), 0), None])
def test_a_foreign_state_has_no_features(state):
    with pytest.raises(pk.PuzzlekitError, match="not a position of tetris"):
        GAME.features(state, (0, 0))


def test_a_subclass_with_its_own_actions_still_refuses_a_foreign_state():
    class RightmostOnly(Tetris):
        def actions(self, state):
            return ((0, 6),)

    with pytest.raises(pk.PuzzlekitError, match="not a position of tetris"):
        RightmostOnly().afterstate(SMALL.start(0), (0, 6))
