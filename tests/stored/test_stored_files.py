"""Files as version 1 of each format wrote them. They must open for ever: never write them again."""

import copy
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.agents.deep.stored import QNetwork
from puzzlekit.agents.weights import Weights
from puzzlekit.games.drop7 import QTable, study, values
from puzzlekit.games.suika.values import ValueNetwork
from puzzlekit.games.twenty48.values import FORMAT, LearnedValues

HERE = Path(__file__).parent
GAME = pk.make("2048")
BOARD = GAME.parse("2 . 2 ./. . . ./. . . ./2 . . .")
JSON_FILES = [("replay_v1.json", pk.Replay.load), ("results_v1.json", pk.Results.load)]
ARRAY_FILES = [
    ("network_v1.npz", LearnedValues.load),
    ("drop7_values_v1.npz", values.Values.load),
    ("drop7_table_v1.npz", QTable.load),
    ("dqn_v1.npz", QNetwork.load),
]
EVERY_KIND = [*JSON_FILES, ("weights_v1.json", Weights.load), *ARRAY_FILES]
DROP7 = pk.make("drop7")
WEIGHTS = {"holes": -4, "landing_height": -1.25, "eroded_cells": 0.5, "lid": -2e-05}


def test_a_version_1_replay_opens():
    replay = pk.Replay.load(HERE / "replay_v1.json")
    title = "expectimax:depth=1 on 2048:rules=study, seed 1"
    assert repr(replay) == f"{title}: score 8 in 4 moves, cut off"
    assert (replay.actions, replay.rewards) == (["left", "left", "left", "up"], [0, 0, 0, 8])
    assert replay.values[0] == {"up": 10424, "left": 10560, "right": 10560, "down": 10424}
    assert replay.states[-1] == GAME.parse("4 . 2 ./4 . 2 ./. . . ./. . . .")


def test_version_1_results_open():
    results = pk.Results.load(HERE / "results_v1.json")
    assert results.scores.tolist() == [896, 576, 1204]
    assert results.table["max_tile"].tolist() == [64, 64, 128]
    assert "1 of these games were cut off at 120 moves" in repr(results)


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("network_v1.npz", BOARD, 499.0756),
        ("rounded_q_network_v1.npz", (BOARD, "up"), 123.25),
        ("q_table_v1.npz", (BOARD, "up"), 2),
    ],
    ids=["network", "rounded", "table"],
)
def test_version_1_weights_open(name, key, value):
    assert LearnedValues.load(HERE / name)[key] == pytest.approx(value)


def test_a_version_1_checkpoint_resumes(tmp_path):
    shutil.copy(HERE / "checkpoint_v1.npz", tmp_path / "values.checkpoint")
    run = pk.train(GAME, "td:network=01,games=4", out=tmp_path / "values")
    assert run.scores.tolist() == [1420, 1176, 2628, 1392]
    assert [path.name for path in tmp_path.iterdir()] == ["values"]


def test_version_1_feature_weights_open_and_play():
    assert pk.make("tetris").agent("weighted", weights=HERE / "weights_v1.json").weights == WEIGHTS


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("drop7_values_v1.npz", 28.040656),
        ("drop7_rounded_tuples_v1.npz", 6.7559998),
        ("drop7_neural_v1.npz", 114.05632),
    ],
)
def test_version_1_drop7_values_open(name, value):
    after = DROP7.parse("next ? rise 4" + "/......." * 4 + "/.5...../.64..7./#+###6#")
    assert DROP7.agent("td", weights=HERE / name).values[after] == pytest.approx(value)


def test_a_version_1_drop7_table_opens():
    state = DROP7.parse("next 3" + "/......." * 6 + "/56..#+.")
    agent = DROP7.agent("q", weights=HERE / "drop7_table_v1.npz", trials=0)
    assert agent(DROP7, state, 0) == (2, {0: 0, 1: 0, 2: 2.8, 3: 0, 4: 0, 5: 0, 6: -4})


@pytest.mark.parametrize(
    ("game", "file", "position", "values"),
    [
        (
            "drop7",
            "dqn_v1.npz",
            "next 3" + "/......." * 6 + "/56..#+.",
            {0: 0.018, 2: 0.025, 6: 0.024},
        ),
        (
            "suika",
            "suika_dqn_v1.npz",
            "next 2 1 / 2 125 15.4 / 3 163 23.1 / 6 375 46.2",
            {50: -0.472, 150: -0.456, 350: -0.476},
        ),
    ],
)
def test_version_1_q_networks_open_and_see_what_they_saw(game, file, position, values):
    game = pk.make(game)
    found = game.agent("dqn", weights=HERE / file)(game, game.parse(position), 0).values
    assert {action: found[action] for action in values} == pytest.approx(values, abs=0.0011)


def test_a_version_1_value_network_opens_and_sees_what_it_saw():
    pile = pk.make("suika").parse("next 2 1 / 2 125 15.4 / 3 163 23.1 / 6 375 46.2")
    assert ValueNetwork.load(HERE / "suika_outlook_v1.npz")(pile) == pytest.approx(
        -2.3208, abs=0.001
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_feature_weights_may_be_saved_again_as_windows_does(encoding, tmp_path):
    text = (HERE / "weights_v1.json").read_text(encoding="utf-8")
    (tmp_path / "weights.json").write_text(text, encoding=encoding, newline="\r\n")
    assert Weights.load(tmp_path / "weights.json") == WEIGHTS


def refused(load, path):
    """Whether the file is refused. The only error allowed is one that names it."""
    try:
        load(path)
    except pk.PuzzlekitError as error:
        assert path.name in str(error)
        return True
    return False


def places(value, path=()):
    if not isinstance(value, (dict, list)):
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        yield (*path, key)
        yield from places(value[key], (*path, key))


def edited(stored, place, wrong):
    parent = result = copy.deepcopy(stored)
    for key in place[:-1]:
        parent = parent[key]
    if wrong is ...:
        del parent[place[-1]]
    else:
        parent[place[-1]] = wrong
    return json.dumps(result)


@pytest.mark.parametrize(("name", "load"), JSON_FILES)
def test_a_file_with_any_field_spoiled_is_refused_or_else_works(name, load, tmp_path):
    stored, path, refusals = json.loads((HERE / name).read_bytes()), tmp_path / name, 0
    for place in places(stored):
        for wrong in (..., None, "12", -1, 10**30, 10**400, [[]], {"a": 1}):
            path.write_text(edited(stored, place, wrong), encoding="utf-8")
            if refused(load, path):
                refusals += 1
            else:
                assert load(path)._repr_html_(), (place, wrong)
    assert refusals > 150


@pytest.mark.parametrize(
    ("name", "load", "place", "wrong", "cause"),
    [
        (*JSON_FILES[0], ("moves", 3), ..., "it holds 3 of its 4 moves"),
        (*JSON_FILES[0], ("result", "seed"), "1", "seed cannot be '1'"),
        (*JSON_FILES[0], ("moves", 0, 0), 1, "no agent for seat 1"),
        (*JSON_FILES[1], ("games", 1, "moves"), "80", "moves cannot be '80'"),
        (*JSON_FILES[1], ("games", 2, "max_tile"), ..., "it has no 'max_tile'"),
        (*JSON_FILES[1], ("games",), [], "it has no games"),
        (*EVERY_KIND[2], ("weights",), ..., "it has no 'weights'"),
        (*EVERY_KIND[2], ("weights",), [-4, 1], "weights cannot be"),
        (*EVERY_KIND[2], ("weights", "holes"), "-4,0", "holes must be a finite number"),
        (*EVERY_KIND[2], ("weights", "holes"), True, "holes must be a finite number"),
        (*EVERY_KIND[2], ("weights", "holes"), float("nan"), "holes must be a finite number"),
        (*EVERY_KIND[2], ("weights", "lid"), 10**30, "lid must be from"),
    ],
)
def test_damage_is_named(name, load, place, wrong, cause, tmp_path):
    text = edited(json.loads((HERE / name).read_bytes()), place, wrong)
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(pk.PuzzlekitError, match=f"{name} is damaged.*{cause}"):
        load(tmp_path / name)


@pytest.mark.parametrize(("name", "load"), EVERY_KIND)
def test_a_file_that_is_cut_short_or_of_another_kind_is_refused(name, load, tmp_path):
    whole, path = (HERE / name).read_bytes(), tmp_path / name
    kinds = {*dict(EVERY_KIND), "checkpoint_v1.npz"}
    others = [(HERE / other).read_bytes() for other in kinds - {name}]
    for content in others + [whole[:length] for length in range(0, len(whole) - 1, 37)]:
        path.write_bytes(content)
        assert refused(load, path)


def test_weights_with_any_byte_spoiled_are_refused_or_unharmed(tmp_path):
    whole, path = (HERE / "network_v1.npz").read_bytes(), tmp_path / "weights.npz"
    expected = [table.tolist() for table in LearnedValues.load(HERE / "network_v1.npz").weights]
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        if not refused(LearnedValues.load, path):
            assert [table.tolist() for table in LearnedValues.load(path).weights] == expected


@pytest.mark.parametrize(
    "change", [{"tuples": "01"}, {"tuples": "xyz"}, {"per_move": "no"}, {"rounding": -1}]
)
def test_weights_that_do_not_fit_their_header_are_refused(change, tmp_path):
    fields, arrays = FORMAT.read_arrays(HERE / "network_v1.npz")
    FORMAT.write_arrays(tmp_path / "weights.npz", fields | change, arrays)
    with pytest.raises(pk.PuzzlekitError, match=r"weights\.npz is damaged"):
        LearnedValues.load(tmp_path / "weights.npz")


@pytest.mark.parametrize(
    ("name", "load", "content"),
    [(*ARRAY_FILES[1], lambda v: v.weights.tolist()), (*ARRAY_FILES[2], lambda t: t.entries)],
    ids=["values", "table"],
)
def test_a_drop7_file_with_any_byte_spoiled_is_refused_or_unharmed(name, load, content, tmp_path):
    whole, path, expected = (HERE / name).read_bytes(), tmp_path / name, content(load(HERE / name))
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :])
        assert refused(load, path) or content(load(path)) == expected


@pytest.mark.parametrize(
    ("name", "load", "change"),
    [
        (*ARRAY_FILES[1], {"network": "tuples"}),
        (*ARRAY_FILES[1], {"network": ["linear"]}),
        (*ARRAY_FILES[1], {"rounding": "none"}),
        (*ARRAY_FILES[1], {"bytes": np.ones((4, 3), np.uint8)}),
        (*ARRAY_FILES[1], {"bytes": np.full((4, 24), 255, np.uint8)}),
        (*ARRAY_FILES[2], {"values": np.array([1.0, np.nan])}),
        (*ARRAY_FILES[2], {"values": np.ones(3)}),
        (*ARRAY_FILES[2], {"entries": np.ones((2, 6))}),  # a float cannot hold a whole board
        (*ARRAY_FILES[2], {"entries": np.ones((6, 2), int)}),
    ],
)
def test_a_drop7_file_whose_parts_do_not_fit_is_refused(name, load, change, tmp_path):
    kind = study.FORMAT if "table" in name else values.FORMAT
    parts = (
        {k: change.get(k, v) for k, v in part.items()} for part in kind.read_arrays(HERE / name)
    )
    kind.write_arrays(tmp_path / name, *parts)
    with pytest.raises(pk.PuzzlekitError, match=f"{name} is damaged"):
        load(tmp_path / name)
