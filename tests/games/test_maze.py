"""The maze: its rules against a separate, slow version of them; its errors; and its pictures."""

import math
from collections import Counter, defaultdict
from xml.etree import ElementTree

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.agents import value_iteration
from puzzlekit.agents.table import SummaryTable
from puzzlekit.arena.episode import Episode
from puzzlekit.games.maze.rules import LAYOUTS

CLASSIC = pk.make("maze")
START = CLASSIC.start(0)
DIRECTIONS = {"up": -1j, "down": 1j, "left": -1, "right": 1}  # a cell is column + row * 1j


def reference_move(rows, row, column, action, noise):
    """Each (row, column) that may follow, with its probability. Multiplying by 1j is a turn."""
    floor = {
        x + y * 1j for y, line in enumerate(rows) for x, sign in enumerate(line) if sign != "#"
    }
    here = column + row * 1j
    ends = Counter()
    for turn, probability in [(1, 1 - noise), (1j, noise / 2), (-1j, noise / 2)]:
        there = here + DIRECTIONS[action] * turn
        there = there if there in floor else here
        ends[there.imag, there.real] += probability
    return dict(+ends)


def random_layout(seed):
    rng = np.random.default_rng(seed)
    signs = rng.choice(list("....##XE3"), size=rng.integers(1, 7, size=2))
    signs.flat[rng.integers(signs.size)] = "S"
    return "/".join("".join(row) for row in signs)


@pytest.mark.parametrize("noise", [0, 0.3, 1])
def test_every_move_agrees_with_the_reference(noise):
    for layout in map(random_layout, range(30)):
        game = pk.make("maze", layout=layout, noise=noise, step_reward=-0.5, pit_reward=-7)
        rows = layout.split("/")
        cells = [(state.row, state.column) for state in game.states()]
        assert cells == sorted(set(cells))
        assert len(cells) == sum(sign not in "#/" for sign in layout)
        for state in game.states():
            prize = {"X": -7, "E": 10, "3": 3}.get(rows[state.row][state.column])
            assert list(game.actions(state)) == (["exit"] if prize else list(DIRECTIONS))
            for action, after, reward in game.afterstates(state):
                outcomes = game.outcomes(after)
                assert reward == (prize or -0.5)
                assert game.parse(str(after)) == after != state
                assert all(extra == 0 for _, _, extra in outcomes)
                if prize:
                    assert outcomes == [(1, after, 0)]
                    assert game.actions(after) == ()
                    continue
                expected = reference_move(rows, state.row, state.column, action, noise)
                assert len(outcomes) == len(expected)
                assert {end.cell: p for p, end, _ in outcomes} == pytest.approx(expected)


def test_the_values_of_a_corridor_are_those_worked_out_by_hand():
    game = pk.make("maze", layout="S.E", noise=0.2, step_reward=-1)
    *_, V = value_iteration.sweeps(game)
    # A step forward takes 1 / 0.8 tries on average.
    assert [V[state] for state in game.states()] == pytest.approx([7.5, 8.75, 10])


def test_a_layout_is_the_same_however_it_is_written():
    game = pk.make("maze:layout=S..E/.#.X,noise=0")
    assert game == pk.make("maze", layout="\n  S . . E\r\n  . # . X\n", noise=0)
    assert pk.make("maze", layout="SE").rows == ("SE",)
    assert pk.make("maze", layout="...E/.#.X/S...", noise=0).states() == CLASSIC.states()


def test_changing_a_list_that_the_game_gave_does_not_change_the_game():
    after, _ = CLASSIC.afterstate(START, "up")
    CLASSIC.outcomes(after).clear()
    CLASSIC.states().clear()
    assert (len(CLASSIC.outcomes(after)), len(CLASSIC.states())) == (3, 11)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layout": "..E"}, "exactly one start, S, and this one has 0"),
        ({"layout": ""}, "exactly one start"),
        ({"layout": "S.S"}, "this one has 2"),
        ({"layout": "S..E/.#"}, "row 0 has 4 cells and row 1 has 2"),
        ({"layout": "S.E/.0."}, "Row 1 of the layout has the unknown sign '0'"),
        ({"layout": "S" + "." * 20}, "at most 20 cells wide"),
        ({"layout": "S" + "/." * 20}, "21 high"),
        ({"layout": "clif"}, "Did you mean 'cliff'"),
        ({"layout": ["S.E"]}, "A layout is a name, or a text"),
        ({"noise": 1.5}, "noise must be from 0 to 1"),
        ({"step_reward": math.nan}, "step_reward must be a finite number"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        pk.make("maze", **options)


def test_a_state_is_found_by_its_cell_or_by_the_first_line_of_its_diagram():
    assert CLASSIC.state_at(2, 0) == CLASSIC.parse("row 2, column 0") == START
    with pytest.raises(pk.PuzzlekitError, match="There is a wall at row 1, column 1"):
        CLASSIC.state_at(1, 1)
    with pytest.raises(pk.PuzzlekitError, match="not a wall"):
        CLASSIC.parse("row 1, column 1")
    with pytest.raises(pk.PuzzlekitError, match="the diagram with that first line is"):
        CLASSIC.parse(str(pk.make("maze", layout="corridor").start(0)))


def test_an_afterstate_that_is_used_as_a_state_is_named():
    after, _ = CLASSIC.afterstate(START, "up")
    with pytest.raises(pk.IllegalAction, match="is an afterstate"):
        CLASSIC.step(after, "up", 0)


def test_a_policy_that_never_leaves_is_cut_off_and_the_results_say_so():
    game = pk.make("maze", noise=0)
    assert "2 of these games were cut off at 1,000 moves" in repr(
        pk.evaluate(game, "first", 2, jobs=1)
    )
    assert len(pk.play(game, "first").actions) == Episode(game, 0).max_moves == 1000
    assert len(pk.play(game, "first", max_moves=1500).actions) == 1500


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_best_agent_finds_the_largest_exit(layout):
    result = pk.play(pk.make("maze", layout=layout, noise=0), "best").result
    assert (result["score"], result["fell"]) == (10, 0)


def test_an_impatient_agent_takes_the_near_exit_and_a_paid_one_stays():
    assert pk.play("maze:layout=rooms,noise=0", "best:gamma=0.5").score == 2
    assert pk.play("maze:layout=S.E,step_reward=1", "best").result["cut_off"]


# Pictures


def words_in(scene):
    svg = ElementTree.fromstring(scene.svg())
    return [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_values_and_arrows_are_drawn_and_told_in_words():
    game = pk.make("maze", layout="S.E/#.X")
    start, middle, *_ = game.states()
    scene = game.draw_values({start: 1.234, middle: np.float32(-12.34)}, {start: "right"})
    rows = [line.split() for line in scene.text.splitlines()[1:]]
    assert rows == [["→", "1.23", "-12.3", "0"], ["#", "0", "0"]]
    assert {"1.23", "−12.3", "exit", "pit"} <= set(words_in(scene))


@pytest.mark.parametrize("value", [5, -5])
def test_a_value_above_zero_is_blue_and_one_below_is_orange(value):
    game = pk.make("maze", layout="S")
    svg = ElementTree.fromstring(game.draw_values({game.start(0): value}).svg())
    _, cell = svg.iter("{http://www.w3.org/2000/svg}rect")
    red, _, blue = bytes.fromhex(cell.get("fill")[1:])
    assert (blue > red) == (value > 0)


@pytest.mark.parametrize("Q", [{}, pk.Table(), defaultdict(float), SummaryTable(lambda *key: key)])
def test_any_kind_of_table_is_drawn_and_left_unchanged(Q):
    Q[START, "left"] = -2.5
    scene = CLASSIC.draw_q(Q)
    assert "row 2, column 0: up 0, down 0, left -2.50, right 0" in scene.text
    assert words_in(scene).count("−2.50") == len(Q) == 1


def test_values_that_have_blown_up_are_still_drawn():
    V = dict(zip(CLASSIC.states(), [math.nan, math.inf, -1e30], strict=False))
    assert {"nan", "inf", "−1e+30"} <= set(words_in(CLASSIC.draw_values(V)))


def test_a_policy_is_a_dict_or_a_function():
    policy = {state: CLASSIC.actions(state)[-1] for state in CLASSIC.states()}
    assert CLASSIC.draw_policy(policy) == CLASSIC.draw_policy(lambda state: "right")
    assert CLASSIC.draw_policy(policy).text.count("→") == 9


def test_a_route_leaves_out_the_moves_that_stayed_in_place():
    states = [START, START, CLASSIC.state_at(1, 0), START]
    assert CLASSIC.draw_path(states).text.endswith("(2, 0) → (1, 0) → (2, 0)")


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("draw_values", {(2, 0): 1}, "The keys of V must be states of this maze"),
        ("draw_values", {(START, "up"): 1}, "The keys of V must be states"),
        ("draw_values", {START: "up"}, "must be a number, not 'up'"),
        ("draw_values", np.zeros((3, 4)), "V must be a dict"),
        ("draw_q", {START: {"up": 1}}, "The keys of Q must be pairs"),
        ("draw_policy", {START: "north"}, "the policy gives 'north'"),
        ("draw_policy", "best", "A policy is a dict, or a function"),
        ("draw_policy", CLASSIC.agent("first"), "a function of the state alone"),
        ("draw_path", [(2, 0)], "not a position of maze"),
        ("draw_path", START, "takes a list of states"),
    ],
)
def test_what_cannot_be_drawn_is_explained(method, argument, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        getattr(CLASSIC, method)(argument)


@pytest.mark.parametrize(("pit_reward", "shown"), [(-10, "−10"), (-100, "−100"), (2.5, "+2.5")])
def test_every_picture_of_a_pit_shows_the_reward_of_its_own_maze(pit_reward, shown):
    maze = pk.make("maze", pit_reward=pit_reward)
    start = maze.state_at(2, 0)
    scenes = [start.draw(), maze.marked_picture(start, "up"), *maze.frames(start, "up", 0)]
    scenes += [maze.draw_policy({start: "up"}), maze.draw_path([start])]
    assert all(f">{shown}</text>" in scene.svg() for scene in scenes)
    assert start == pk.make("maze").state_at(2, 0)
