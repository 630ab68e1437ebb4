import dataclasses
import pickle
import re

import pytest
from games import tetris_reference as reference
from games.test_tetris_rules import careless, each_variant, position
from games.tetris_reference import boards, pieces
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.core.keys import MOVE, derive
from puzzlekit.draw.player import EMBEDDED_BYTES
from puzzlekit.draw.scene import Atlas
from puzzlekit.games.tetris import Tetris, drawing
from puzzlekit.games.tetris.piece_drawing import BEVEL, DANGER, GHOST_INSET, NEUTRAL, SHADES

NAME_OF_COLOUR = {shades.face: name for name, shades in SHADES.items()}
EMPTY_BOARD = ["." * 10] * 6


def painted(scene, height, paint, inset):
    """The colour of each cell that has a square with this paint. A preview's are left out."""
    found = {}
    for sprite in scene.sprites:
        paths = re.findall(f'<path d="([^"]+z)" fill="(#\\w+)"{paint}', sprite.svg)
        for path, colour in paths if "scale" not in sprite.svg else []:
            for dx, dy in re.findall(r"M(\d+) (-?\d+)h", path):
                x = (sprite.x + int(dx) - inset - drawing.MARGIN) / drawing.CELL
                y = height - (sprite.y + int(dy) + inset - drawing.CEILING_Y) / drawing.CELL
                if x.is_integer() and y.is_integer():  # a held piece is between two rows
                    assert (x, y) not in found
                    found[int(x), int(y)] = colour
    return found


def blocks_in(scene, height):
    return {cell: NAME_OF_COLOUR[c] for cell, c in painted(scene, height, "/>", BEVEL).items()}


def ghost_in(scene, height):
    return set(painted(scene, height, " fill-opacity", GHOST_INSET))


def crosses_in(scene, height):
    return {cell for cell, colour in painted(scene, height, "/>", 2).items() if colour == DANGER}


def at_rest(scene):
    return scene.text, sorted(sprite[:3] for sprite in scene.sprites)


def decorated_moves(game, replay):
    before = replay.states[0]
    for number, (action, plain) in enumerate(zip(replay.actions, replay.states[1:], strict=True)):
        key = derive(replay.result["seed"], MOVE, number)
        after = game.decorated(before, action, key, plain)
        yield before, action, key, after, plain
        before = after


def without_full_rows(colours, width):
    rows = [y for _, y in colours]
    full = {y for y in rows if rows.count(y) == width}
    kept = {cell: name for cell, name in colours.items() if cell[1] not in full}
    return {(x, y - sum(row < y for row in full)): name for (x, y), name in kept.items()}


@each_variant
def test_each_block_keeps_the_colour_of_its_piece_and_the_state_stays_the_same(game):
    lines = 0
    for seed in range(3):
        replay = pk.play(game, careless(game), seed, max_moves=70)
        lines += replay.result["lines"]
        size = replay.states[0].draw().width, replay.states[0].draw().height
        colours = {}
        for before, action, key, after, plain in decorated_moves(game, replay):
            assert after == plain == pickle.loads(pickle.dumps(after))
            assert (hash(after), repr(after)) == (hash(plain), repr(plain))
            assert after != before

            name = before.pieces[0]
            colours |= dict.fromkeys(reference.drop(before.rows, name, *action).piece, name)
            if not after.lost:
                colours = without_full_rows(colours, game.width)
                assert set(colours) == reference.cells_of(plain.rows)
            assert blocks_in(after.draw(), game.height) == colours

            frames = game.frames(before, action, key)
            assert at_rest(frames[-1]) == at_rest(after.draw())
            scenes = [*frames, game.marked_picture(before, action)]
            assert {(scene.width, scene.height) for scene in scenes} == {size}
    assert lines


@given(boards(), pieces, st.data())
def test_a_piece_lands_where_its_ghost_was_and_its_rows_flash(rows, piece, data):
    game, state = position(rows, piece)
    action = max(
        data.draw(st.permutations(game.actions(state))),
        key=lambda action: game.afterstate(state, action)[0].lines,
    )
    dropped = reference.drop(rows, piece, *action)
    stack = dict.fromkeys(reference.cells_of(rows), NEUTRAL)
    assert blocks_in(state.draw(), game.height) == stack

    marked = game.marked_picture(state, action)
    assert marked == game.aim(state, action, None).scene
    assert ghost_in(marked, game.height) == dropped.piece
    assert ("will lose" in marked.svg()) == dropped.lost

    frames = game.frames(state, action, 0)
    assert blocks_in(frames[0], game.height) == stack | dict.fromkeys(dropped.piece, piece)
    flashes = {drawing.flash(row, game.width, game.height) for row in range(game.height)}
    assert len(flashes & set(frames[0].sprites)) == dropped.lines
    if not dropped.lost:
        assert set(blocks_in(frames[-1], game.height)) == reference.cells_of(dropped.rows)

    sticking_out = {(x, y) for x, y in dropped.piece if y >= game.height}
    assert crosses_in(marked, game.height) == crosses_in(frames[-1], game.height) == sticking_out


@pytest.mark.parametrize(("top_row", "fills_a_row"), [("#...", False), ("##.#", True)])
def test_the_losing_piece_stays_and_the_reason_is_given(top_row, fills_a_row):
    game, state = position([top_row, *["###."] * 3], "I")
    plain, _ = game.step(state, (1, 2), 0)
    lost = game.decorated(state, (1, 2), 0, plain)
    assert [blocks_in(lost.draw(), 4)[2, row] for row in (2, 3, 6)] == [NEUTRAL, "I", "I"]
    assert crosses_in(lost.draw(), 4) == {(2, 4), (2, 5), (2, 6)}
    assert game.why_over(lost).startswith("The I piece sticks out above the dashed line.")
    assert ("fills a row" in game.why_over(lost)) == fills_a_row
    assert game.why_over(plain) == "The last piece did not fit under the dashed line."
    assert game.why_over(state) == ""


def test_a_sprint_says_whether_it_was_finished_or_lost():
    game = pk.make("tetris-sprint")
    assert "ends at 40 lines" in game.why_over(pk.play(game, "bcts", 0).states[-1])
    assert "did not fit" in game.why_over(pk.play(game, "first", 0).states[-1])


def test_a_subclass_with_other_rules_is_drawn_as_its_states_are():
    class Melting(Tetris):
        def afterstate(self, state, action):
            after, reward = super().afterstate(state, action)
            return dataclasses.replace(after, column_bits=(1, *[0] * 9)), reward

    game = Melting()
    state = game.start(0)
    assert blocks_in(game.frames(state, (0, 3), 0)[-1], 20) == {(0, 0): NEUTRAL}


def test_a_notebook_has_room_for_hundreds_of_coloured_moves():
    game = pk.make("tetris")
    atlas = Atlas()
    for before, action, key, _, _ in decorated_moves(game, pk.play(game, "bcts", 0, max_moves=400)):
        for scene in game.frames(before, action, key):
            atlas.add(scene)
    assert atlas.size < EMBEDDED_BYTES


def steered(game, state, *controls, aimed=None):
    aimed = game.aim(state, aimed, None).action
    for control in controls:
        aimed = game.aim(state, aimed, control).action
    return aimed


def pointer(columns):
    return float(drawing.MARGIN + drawing.CELL * columns)


@given(pieces, st.lists(st.sampled_from(["left", "right", "turn"]) | st.floats(-99, 999)))
def test_any_aim_is_legal_and_four_turns_bring_it_back(piece, controls):
    game, state = position(["." * 6] * 4, piece)
    aimed = steered(game, state, *controls, aimed=(3, 5))  # which may not suit this piece
    assert aimed in game.actions(state)
    assert type(game.legal(state, aimed)) is tuple
    assert steered(game, state, *["turn"] * 4, aimed=aimed) == aimed


@given(pieces, st.floats(-1, 11), st.integers(0, 3))
def test_a_piece_is_centred_on_the_pointer_so_a_click_drops_it_where_it_is_shown(piece, x, turns):
    game, state = position(EMPTY_BOARD, piece)
    aimed = steered(game, state, pointer(x), *["turn"] * turns)
    assert steered(game, state, pointer(x), aimed=aimed) == aimed

    def distance(action):
        columns = [column for column, _ in reference.drop(state.rows, piece, *action).piece]
        return abs((min(columns) + max(columns) + 1) / 2 - x)

    alike = [action for action in game.actions(state) if action[0] == aimed[0]]
    assert distance(aimed) == pytest.approx(min(map(distance, alike)), abs=1e-9)


def test_a_t_turns_clockwise_about_its_middle_and_a_wall_pushes_it_aside():
    game, state = position(EMPTY_BOARD, "T")
    turned = [steered(game, state, *["turn"] * turns) for turns in range(4)]
    assert turned == [(0, 3), (1, 4), (2, 3), (3, 3)]
    at_the_wall = ["turn", *["left"] * 9]
    assert steered(game, state, *at_the_wall, "turn") == (2, 0)
    assert steered(game, state, *at_the_wall, "turn", "right") == (2, 1)


@pytest.mark.parametrize("piece", "IJLOSTZ")
def test_a_new_piece_starts_unturned_in_the_middle_or_under_the_pointer(piece):
    game, old = position(["." * 10] * 5 + ["#" + "." * 9], "L")
    _, new = position(EMPTY_BOARD, piece)
    by_keys = steered(game, old, pointer(8.2), "turn", "left")
    aim = game.aim(new, by_keys, None)
    assert aim.action == (0, 4 if piece == "O" else 3)
    assert new.draw().sprites[-1] in aim.scene.sprites

    by_mouse = steered(game, old, "left", pointer(7.2), "turn")
    assert steered(game, new, aimed=by_mouse) == steered(game, new, pointer(7.2)) != aim.action
