import numpy as np
import pytest
from games import twenty48_reference as reference
from games.twenty48_reference import boards
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.games.twenty48 import Board, rules

GAME, STUDY, MINI = pk.make("2048"), pk.make("2048", rules="study"), pk.make("2048-mini")
EMPTY_ROWS = "/. . . ." * 3
STUCK = "2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2"
keys = st.integers(0, 2**63 - 1)


@pytest.mark.parametrize(
    ("row", "move", "slid", "reward"),
    [
        (". . . 2", "left", "2 . . .", 0),
        ("2 . . 2", "left", "4 . . .", 4),
        ("2 2 2 .", "left", "4 2 . .", 4),
        ("2 2 2 .", "right", ". . 2 4", 4),
        ("2 2 2 2", "left", "4 4 . .", 8),
        ("2 2 4 8", "left", "4 4 8 .", 4),
        ("4 2 2 .", "left", "4 4 . .", 4),
        ("2 4 2 .", "right", ". 2 4 2", 0),
        ("16384 16384 . .", "left", "32768 . . .", 32768),
        (". 32768 . 32768", "left", "32768 32768 . .", 0),
        ("32768 32768 2 2", "right", ". 32768 32768 4", 4),
    ],
)
def test_a_row_slides_and_merges(row, move, slid, reward):
    before, after = GAME.parse(row + EMPTY_ROWS), GAME.parse(slid + EMPTY_ROWS)
    assert GAME.afterstate(before, move) == (after, reward)


def test_two_32768s_cannot_keep_a_game_going():
    assert GAME.actions(GAME.parse(STUCK.replace("2 4", "32768 32768", 1))) == ()
    assert GAME.actions(GAME.parse(STUCK.replace("2 4", "16384 16384", 1))) == ("left", "right")


@pytest.mark.parametrize("game", [GAME, STUDY], ids=["standard", "study"])
@given(tiles=boards)
def test_moves_agree_with_the_reference(game, tiles):
    board, legal = Board.of(tiles), reference.legal(tiles, game.rules)
    assert game.actions(board) == legal
    expected = [(move, *reference.slide(tiles, move)) for move in legal]
    assert [(m, after.tiles, reward) for m, after, reward in game.afterstates(board)] == expected
    for move, after, reward in expected:
        assert game.afterstate(board, move) == (Board.of(after), reward)
    for move in set(reference.MOVES) - set(legal):
        with pytest.raises(pk.IllegalAction):
            game.step(board, move, 0)
    assert game.measures(board) == {"max_tile": max(tiles)}


@given(boards, st.sampled_from(reference.MOVES))
def test_the_plain_rules_agree_with_the_reference(tiles, move):
    assert rules.slide(tiles, move) == reference.slide(tiles, move)


@given(boards, keys)
def test_chance_puts_a_2_or_a_4_on_an_empty_cell(tiles, key):
    empty = [cell for cell in range(16) if not tiles[cell]]
    expected = {
        (*tiles[:cell], tile, *tiles[cell + 1 :]): share / len(empty)
        for cell in empty
        for tile, share in ((2, 0.9), (4, 0.1))
    } or {tiles: 1}
    assert {s.tiles: p for p, s, _ in GAME.outcomes(Board.of(tiles))} == pytest.approx(expected)
    assert GAME.chance(Board.of(tiles), key)[0].tiles in expected


def test_an_opening_is_two_tiles_anywhere_and_one_in_ten_is_a_4():
    openings = np.array([GAME.start(key).tiles for key in range(8000)])
    assert ((openings > 0).sum(axis=1) == 2).all()
    assert (openings > 0).mean(axis=0) == pytest.approx([1 / 8] * 16, abs=0.015)
    assert (openings == 4).sum() / 16000 == pytest.approx(0.1, abs=0.01)


def test_the_study_rule_spawns_a_tile_after_a_move_that_changes_nothing():
    board = GAME.parse("2 4 . ." + EMPTY_ROWS)
    assert "left" not in GAME.actions(board)
    following, reward = STUDY.step(board, "left", 0)
    assert (following.tiles[:2], following.tiles.count(0), reward) == ((2, 4), 13, 0)
    assert STUDY.actions(GAME.parse(STUCK)) == ()


@pytest.mark.parametrize(("game", "mean"), [(GAME, 1096), (STUDY, 962)])
def test_random_play_scores_what_it_is_known_to(game, mean):
    assert pk.evaluate(game, "random", 20_000).mean.value == pytest.approx(mean, abs=15)


@pytest.mark.parametrize(
    ("game", "agent", "scores"),
    [
        (GAME, "random", [896, 576, 1564]),
        (STUDY, "random", [680, 1148, 1304]),
        (GAME, "first", [1836, 7692, 3696]),
        (MINI, "random", [8, 4, 28]),
    ],
)
def test_a_seed_deals_the_same_games_in_every_version(game, agent, scores):
    assert pk.evaluate(game, agent, 3, jobs=1).scores.tolist() == scores


@given(boards)
def test_a_board_reads_back_as_it_was_written(tiles):
    board = Board.of(tiles)
    assert board.tiles == tiles == sum(board.rows, ())
    assert board.columns[1] == tiles[1::4]
    assert GAME.parse(str(board)) == board == Board.of(np.array(tiles))


@given(boards)
def test_symmetries_are_the_turns_and_reflections(tiles):
    seen = [board.tiles for board in Board.of(tiles).symmetries()]
    assert seen[0] == tiles
    assert sorted(seen) == sorted(view for view, _ in reference.views(tiles))


@pytest.mark.parametrize(
    "tiles", [[2] * 15, [2] * 17, [3] * 16, [1] * 16, [65536] * 16, [[2]] * 16]
)
def test_only_tiles_make_a_board(tiles):
    with pytest.raises(pk.PuzzlekitError, match="A board is 16 of"):
        Board.of(tiles)


def test_a_diagram_lines_up_its_columns():
    assert str(MINI.parse("2 16/. 4")) == " 2 16\n .  4"


@pytest.mark.parametrize(
    "text", ["2 .\n. 4", "2 0/0 4", "\n  2   .\r\n\r\n  .\t4\r\n", "\ufeff2 .\n. 4", "2\xa0./. 4"]
)
def test_a_diagram_may_be_typed_loosely(text):
    assert MINI.parse(text).tiles == (2, 0, 0, 4)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has 4 lines of tiles, and this has 0"),
        (STUCK + "/2 2 2 2", "this has 5"),
        ("2 . ." + EMPTY_ROWS, "Line 1 .* needs 4 cells"),
        ("2..4" + EMPTY_ROWS, "with spaces between"),
        (STUCK[:-1] + "3", "Line 4 .* has '3'"),
        ("65536 . . ." + EMPTY_ROWS, "has '65536'"),
        ([[0] * 4] * 4, "A diagram is text.*not list"),
    ],
)
def test_a_bad_diagram_names_the_fault(text, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        GAME.parse(text)


@given(boards, keys)
def test_an_animation_ends_showing_the_next_board(tiles, key):
    board = Board.of(tiles)
    for move in STUDY.actions(board):
        (frame,) = STUDY.frames(board, move, key)
        still = STUDY.step(board, move, key)[0].draw()
        assert {(s.x, s.y): s.svg for s in frame.sprites} == {
            (s.x, s.y): s.svg for s in still.sprites
        }
        sliders = [s for s in frame.sprites[1:] if not s.pops]
        assert sorted((s.origin or (s.x, s.y), s.svg) for s in sliders) == sorted(
            ((s.x, s.y), s.svg) for s in board.draw().sprites[1:]
        )


@given(st.tuples(*[st.sampled_from([0, 2, 4, 32768])] * 4))
def test_mini_moves_as_a_corner_of_the_full_board_would(tiles):
    board = MINI.parse("{} {}/{} {}".format(*tiles))
    expected = []
    for move in reference.MOVES:
        corner = (0, 1, 4, 5) if move in ("up", "left") else (10, 11, 14, 15)
        full = [tiles[corner.index(cell)] if cell in corner else 0 for cell in range(16)]
        slid, reward = reference.slide(full, move)
        if (after := tuple(slid[cell] for cell in corner)) != tiles:
            expected.append((move, after, reward))
    assert [(m, after.tiles, r) for m, after, r in MINI.afterstates(board)] == expected


@pytest.mark.parametrize("game", [GAME, MINI], ids=["full", "mini"])
def test_a_move_from_numpy_is_animated_like_a_plain_one(game):
    board = game.start(0)
    move = game.actions(board)[0]
    assert game.frames(board, np.array(move), 0) == game.frames(board, move, 0)


def test_a_small_board_of_another_size_is_refused():
    with pytest.raises(pk.PuzzlekitError, match="of 2048-mini: it has 9 cells, not 4"):
        MINI.actions(pk.make("2048-cramped").start(0))
