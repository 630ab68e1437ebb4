import itertools
import re

import pytest
from games import drop7_reference as reference
from games.drop7_reference import RULES, boards
from games.test_drop7_rules import GAME, GAMES, SIGNS, keys, position, reveals, signs_of
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.games.drop7 import drawing

CELL_AT = {drawing.at(cell): cell for cell in itertools.product(range(7), range(8))}
SPECS = [*(f"drop7:rules={rules}" for rules in RULES), "drop7-sprint"]
each_game = pytest.mark.parametrize("game", [pk.make(spec) for spec in SPECS], ids=SPECS)


def discs_in(scene):
    signs = {drawing.disc(code): sign for code, sign in enumerate(SIGNS) if code}
    return {CELL_AT[s.x, s.y]: signs[s.svg] for s in scene.sprites if s.svg in signs}


def cells_like(sprite, scene):
    return {CELL_AT[s.x, s.y] for s in scene.sprites if s.svg == sprite.svg}


def losers_in(scene):
    red = f'stroke="{drawing.DANGER}"'
    return {CELL_AT[s.x, s.y] for s in scene.sprites if red in s.svg}


def caption_of(scene):
    return re.findall(r">(wave [^<]+|a grey opens|the floor rises)", scene.svg())


def at_rest(scene):
    return scene.text, [sprite[:3] for sprite in scene.sprites]


def played(game, state, column):
    """The next position, plain and decorated."""
    plain, _ = game.step(state, column, 0)
    decorated = game.decorated(state, column, 0, plain)
    assert plain == decorated == plain != state
    assert (hash(decorated), repr(decorated)) == (hash(plain), repr(plain))
    return plain, decorated


@given(boards(), keys, st.data())
def test_an_animation_shows_each_wave_reveal_and_rise(board, key, data):
    game = GAMES[board.rules]
    disc = data.draw(st.sampled_from(reference.NUMBERS))
    state = game.parse(board.diagram(disc))
    ends = {x: board.dropped(disc, x).settled(reveals(key)) for x in board.legal()}
    column = max(ends, key=lambda x: len(ends[x].events))
    end = ends[column]
    if end.lost and not end.rise:
        end.note("the floor rises")
    scenes = game.frames(state, column, key)
    *frames, last = scenes

    assert (drawing.disc(int(disc)), drawing.at((column, 7))) in {
        (sprite.svg, sprite.origin) for sprite in scenes[0].sprites
    }
    for frame, (event, rows) in zip(frames, end.events, strict=True):
        columns = signs_of(game.parse("/".join(["next ?", *rows])))
        breaking = reference.breakable(columns) if event.startswith("wave") else set()
        assert (caption_of(frame), discs_in(frame)) == ([event], reference.cells_of(columns))
        assert cells_like(drawing.burst((0, 0)), frame) == breaking

    plain, reward = game.step(state, column, key)
    assert at_rest(last) == at_rest(game.decorated(state, column, key, plain).draw())
    points = re.findall(r": \+([\d,]+)<", "".join(frame.svg() for frame in frames))
    assert sum(int(text.replace(",", "")) for text in points) == reward
    scenes.append(game.marked_picture(state, column))
    assert {(scene.width, scene.height) for scene in scenes} == {(drawing.WIDTH, drawing.HEIGHT)}


def test_a_wave_lights_the_runs_that_break_its_discs():
    state = position("next 2", "..#....", ".3#....")
    wave = GAME.frames(state, 3, 0)[0]  # the 3 is now in a run of three, but the 2 is in none
    lights = [sprite for sprite in wave.sprites if "fill-opacity" in sprite.svg]
    assert lights == [drawing.run_band((1, 0), (3, 0))]
    wave = GAME.frames(state, 1, 0)[0]
    assert drawing.run_band((1, 0), (1, 1)) in wave.sprites
    assert drawing.run_band((1, 1), (2, 1)) in wave.sprites


@each_game
def test_the_discs_that_a_rise_pushes_out_stay_marked(game):
    state = game.parse("next 5 rise 1" + "/#......" + "/#..#..." * 6)
    plain, lost = played(game, state, 3)
    assert losers_in(lost.draw()) == {(0, 7), (3, 7)}
    assert discs_in(lost.draw())[3, 7] == "5"
    assert [discs_in(lost.draw())[x, 0] for x in range(7)] == ["#"] * 7
    assert losers_in(plain.draw()) == {(0, 6), (3, 6)}
    for end in (lost, game.parse(str(plain))):
        assert game.why_over(end) == "The rising floor pushes 2 discs out at the top."
    assert "pushes a disc out" in game.why_over(played(game, state, 5)[1])
    assert (game.why_over(state), losers_in(state.draw())) == ("", set())


@each_game
@pytest.mark.parametrize(
    ("diagram", "columns"),
    [
        ("next 5 rise 3 / ###.###" + "/#######" * 6, [3]),
        ("next 5 rise 1 / ....... / ###.###" + "/#######" * 5, range(7)),  # the rise fills it
    ],
)
def test_the_discs_that_fill_the_board_stay_marked(game, diagram, columns):
    plain, lost = played(game, game.parse(diagram), 3)
    assert losers_in(lost.draw()) == {(column, 6) for column in columns}
    assert discs_in(lost.draw())[3, 6] == "5"
    for end in (lost, game.parse(str(plain))):
        assert game.why_over(end).startswith("The board is full")


def test_a_sprint_says_that_it_is_complete():
    game = pk.make("drop7-sprint")
    end, _ = played(game, game.parse("next 5 rise 1 level 6" + "/......." * 7), 3)
    assert game.why_over(end) == "The sprint is complete, as it ends after level 6."


def test_a_full_column_is_shown_and_explained():
    state = position("next 4", *["..#...."] * 7)
    assert GAME.why_illegal(state, 2) == "That column is full."
    assert GAME.why_illegal(state, 9) == "9 is not possible here."
    assert [">full<" in GAME.aim(state, x, None).scene.svg() for x in (2, 3)] == [True, False]


@pytest.mark.parametrize("drops", [1, 4, 30])
def test_the_drops_until_the_rise_are_shown_as_dots_and_in_words(drops):
    svg = position(f"next 4 rise {drops}", rules="classic").draw().svg()
    assert svg.count("h.1m") == drops
    assert f"rise in {drops} drop" in svg


@pytest.mark.parametrize(
    ("aimed", "control", "column"),
    [
        (None, None, 3),
        (3, "left", 2),
        (0, "left", 0),
        (6, "right", 6),
        (0, float(drawing.at((5, 0))[0]), 5),
        (3, -50.0, 0),
        (3, 5000.0, 6),
    ],
)
def test_an_aim_moves_the_disc_in_hand(aimed, control, column):
    state = position("next 4")
    aim = GAME.aim(state, aimed, control)
    assert (aim.action, discs_in(aim.scene)) == (column, {(column, 7): "4"})
    assert cells_like(drawing.shadow((0, 0)), aim.scene) == {(column, 0)}
    assert GAME.marked_picture(state, column) == aim.scene
    assert GAME.action_in_words(state, column) == f"column {column}"


def test_the_columns_are_numbered_as_actions_are_while_a_move_is_aimed():
    game = pk.make("drop7")
    state = pk.play(game, "first", seed=1, max_moves=0).states[0]
    for scene in (game.aim(state, None, None).scene, game.marked_picture(state, 2)):
        for column in game.actions(state):
            x, _ = drawing.at((column, 0))
            assert re.search(rf'translate\({x} \d+\)"><text[^>]*>{column}<', scene.svg())
