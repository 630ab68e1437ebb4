import itertools
from xml.etree import ElementTree

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.agents.drawing import mcts_tree
from puzzlekit.draw import canvas, markup, plots, scene

HOSTILE = "</script><img src=x onerror=alert(1)> $x$"


@pytest.mark.parametrize(
    ("value", "text"),
    [(1234567.8, "1,234,568"), (0.12345, "0.123"), (-0.0, "0"), (12, "12"), (True, "True")],
)
def test_figures_read_well(value, text):
    assert markup.figure(value) == text


def test_a_users_text_stays_text():
    def agent(game, state, rng):
        return game.actions(state)[0]

    agent.__name__ = HOSTILE
    shown = [
        pk.play("2048", agent, max_moves=3),
        pk.watch("2048", {HOSTILE: agent, "other": agent}, max_moves=3),
        pk.evaluate("2048", agent, 2, jobs=1),
        pk.compare("2048", {HOSTILE: agent}, 2, jobs=1),
        pk.show({HOSTILE: HOSTILE}),
    ]
    for output in shown:
        assert "<img src=x" not in output._repr_html_()
    assert HOSTILE in "".join(ElementTree.fromstring(scene.text_scene(HOSTILE).svg()).itertext())


def test_a_learning_curve_shows_block_means():
    [line] = plots.curves({"run": np.repeat([1.0, 3.0], 300)}).figure.axes[0].lines
    assert line.get_xdata()[-1] == 600
    assert line.get_ydata().tolist() == [1.0] * 10 + [3.0] * 10


def test_series_differ_in_more_than_colour():
    series = {name: [1, 2] for name in "abcdef"}
    lines = plots.lines(series).figure.axes[0].lines
    assert len({(line.get_linestyle(), line.get_marker()) for line in lines}) == 6
    bars = plots.bars({name: {"x": 1} for name in series}).figure.axes[0].patches
    assert len({bar.get_hatch() for bar in bars}) == 6


@pytest.mark.parametrize("scores", [[5], [5, 5, 5], [0, -3, 10**7]])
def test_plots_cope_with_few_or_equal_scores(scores):
    for plot in (plots.histogram({"$a": scores}), plots.curves({"$a": scores})):
        assert plot._repr_png_()[0].startswith(b"\x89PNG")


def test_the_names_of_a_trees_first_moves_keep_apart_beside_a_bushy_branch():
    leaf = mcts_tree.Snapshot("egg", 1, 1, False, ())
    first = [leaf._replace(action=name, mover=0) for name in ("salmon", "sashimi")]
    first.append(mcts_tree.Snapshot("egg", 0, 60, True, [leaf] * 60))
    scene = mcts_tree._scene(mcts_tree.Snapshot("", None, 62, True, first), 200)
    salmon, sashimi = (
        next(sprite.x for sprite in scene.sprites if f">{name}<" in sprite[0])
        for name in ("salmon", "sashimi")
    )
    assert sashimi - salmon > 50


def test_a_tree_numbers_its_nodes_in_the_diagrams_colours_and_over_its_edges():
    theirs = mcts_tree.Snapshot("b", 1, 1, True, ())
    ours = mcts_tree.Snapshot("a", 0, 2, True, [theirs])
    tree = mcts_tree._scene(mcts_tree.Snapshot("", None, 3, True, [ours]), 200)
    *others, root, our_node, their_node = (sprite.svg for sprite in tree.sprites)
    assert sum(svg.startswith('<path d="M0 0') for svg in others) == 2
    for svg, visits, colour in [
        (root, 3, canvas.GREY),
        (our_node, 2, canvas.BLUE),
        (their_node, 1, canvas.ORANGE),
    ]:
        assert f">{visits}<" in svg
        assert colour.pale in svg
    assert "one visit" not in tree.svg()
    crowded = ours._replace(children=[theirs] * 59)
    assert "one visit" in mcts_tree._scene(ours._replace(children=[crowded]), 200).svg()


@pytest.mark.parametrize("highest", [900, 9_000, 45_000, 80_000, 300_000])
def test_the_numbers_under_a_box_plot_do_not_overlap(highest):
    scores = {"a long name of an agent": [highest / 10, highest / 2, highest]}
    figure = plots.boxes(scores, [(highest / 2, highest / 3, highest)], "score").figure
    figure.draw_without_rendering()
    labels = [label.get_window_extent() for label in figure.axes[0].get_xticklabels()]
    assert len(labels) > 3
    assert all(left.x1 < right.x0 for left, right in itertools.pairwise(labels))
