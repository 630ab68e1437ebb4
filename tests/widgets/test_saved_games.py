"""An unfinished game outlives its board. A second call stands for a restarted kernel."""

import json
import shutil
import stat
from pathlib import Path

import pytest
from games.toys import Tricks, Walk

import puzzlekit as pk
from puzzlekit.course.progress import records
from puzzlekit.draw.scene import picture
from puzzlekit.widgets.hand_game import HandGame

MAZE = pk.make("maze", layout="S..E", noise=0)
STORED = Path(__file__).parents[1] / "stored" / "game_in_play_v1.json"


def send(board, **message):
    board._handle_custom_msg(message, [])
    return board.view


def press(board, *controls):
    for control in controls:
        send(board, play=control)
    return board.view


def saved_files():
    return sorted((records.home() / "games").glob("*.json"))


def play_turns(hand, turns):
    for _ in range(turns):
        actions = hand.game.actions(hand.state)
        hand.play(actions[hand.turns * 37 % len(actions)])
        hand.let_rivals_play()


@pytest.mark.parametrize(
    "game", ["2048", "tetris", "drop7", "suika", "sushigo", "four", "blocks", Tricks(), Walk()]
)
def test_a_resumed_game_goes_on_as_if_it_had_never_stopped(game, tmp_path):
    game = pk.make(game) if isinstance(game, str) else game
    play_turns(HandGame(game, 5, folder=tmp_path), 2)
    resumed = HandGame(game, 5, folder=tmp_path)
    unbroken = HandGame(game, 5)
    play_turns(unbroken, 2)
    assert resumed.resumed
    assert picture(resumed.state) == picture(unbroken.state)
    play_turns(resumed, 1)
    play_turns(unbroken, 1)
    assert resumed.states == unbroken.states  # so the random rivals' generators came back too
    assert resumed.result == unbroken.result


def test_resuming_neither_simulates_a_drop_nor_asks_the_rival(monkeypatch, tmp_path):
    calls = []

    def rival(game, state, rng):
        calls.append(state)
        return game.actions(state)[0]

    play_turns(HandGame(pk.make("four"), None, rival, folder=tmp_path), 3)
    assert HandGame(pk.make("four"), None, rival, folder=tmp_path).turns == len(calls) == 3
    suika = pk.make("suika")
    play_turns(HandGame(suika, 1, folder=tmp_path), 20)
    monkeypatch.setattr(type(suika), "step", None)
    assert HandGame(suika, 1, folder=tmp_path).turns == 20


def test_only_the_same_game_seed_and_rival_find_a_saved_game():
    press(pk.play_yourself("four", 1, against="first"), "drop")
    for game, seed, rival in [
        ("four", 2, "first"),
        ("four", None, "first"),
        ("four", 1, "random"),
        ("four:width=6", 1, "first"),
    ]:
        assert pk.play_yourself(game, seed, against=rival).view["moves"] == 0
    view = send(pk.play_yourself("four", 1, against="first"), x=0)  # the mouse passes over it
    assert view["moves"] == 1
    assert "unfinished game" in view["status"]


def test_nothing_is_written_until_a_move_is_made():
    board = pk.play_yourself("drop7", seed=1)
    press(board, "left")
    send(board, restart=True)
    assert not (records.home() / "games").exists()
    press(board, "drop")
    [file] = saved_files()
    written = file.stat().st_mtime_ns
    again = pk.play_yourself("drop7", seed=1)
    assert again.state == board.state  # though New game gave it another seed
    assert (saved_files(), file.stat().st_mtime_ns) == ([file], written)
    send(again, restart=True)
    assert saved_files() == []


def test_two_boards_with_one_game_keep_in_step_and_count_it_once():
    first = pk.play_yourself(MAZE)
    press(first, "right")
    second = pk.play_yourself(MAZE)
    press(second, "right")
    assert "another board" in press(first, "left")["status"]
    assert first.state == second.state
    assert "on your scoreboard" in press(first, "right", "exit")["status"]
    assert "not counted again" in press(second, "right", "exit")["status"]
    assert len(pk.own_games(MAZE)) == 1
    assert pk.play_yourself(MAZE).view["moves"] == 0


def test_two_boards_that_start_apart_keep_a_game_each():
    boards = [pk.play_yourself(MAZE), pk.play_yourself(MAZE)]
    press(boards[0], "right")
    press(boards[1], "right", "right", "right", "exit")
    assert pk.play_yourself(MAZE).state == boards[0].state


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"version": 2}, "Upgrade puzzlekit"),
        ({"seed": "one"}, "damaged"),
        ({"generators": []}, "damaged"),
        ({"moves": [[0, "exit", 0, None]]}, "move 1 is not legal"),
        ({"moves": [[0, "right", 99, None]]}, "another reward"),
        ({"moves": [[0, "right", 0, "nonsense"]]}, "could not be opened"),
        (None, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_left_alone_and_play_goes_on(change, words):
    press(pk.play_yourself(MAZE), "right")
    [file] = saved_files()
    text = file.read_text(encoding="utf-8")
    spoiled = json.dumps(json.loads(text) | change) if change else text[:40]
    file.write_text(spoiled, encoding="utf-8")
    board = pk.play_yourself(MAZE)
    assert words in board.view["note"]
    assert press(board, "right", "right")["moves"] == 2
    assert pk.play_yourself(MAZE).state == board.state
    send(board, restart=True)
    assert file.read_text(encoding="utf-8") == spoiled


def test_a_read_only_file_is_resumed_but_never_changed():
    press(pk.play_yourself(MAZE), "right")
    [file] = saved_files()
    file.chmod(stat.S_IREAD)
    before = file.read_bytes()
    board = pk.play_yourself(MAZE)
    assert "not being saved" in press(board, "right")["note"]
    assert "on your scoreboard" in press(board, "right", "exit")["status"]
    assert file.read_bytes() == before
    assert pk.play_yourself(MAZE).view["moves"] == 0


def test_play_goes_on_where_no_folder_can_be_made():
    records.home().mkdir(parents=True, exist_ok=True)
    (records.home() / "games").write_text("a file in the way", encoding="utf-8")
    view = press(pk.play_yourself(MAZE), "right", "right")
    assert view["moves"] == 2
    assert "not being saved" in view["note"]


def test_a_file_of_version_1_still_opens():
    press(pk.play_yourself("four", 1), "drop")
    [file] = saved_files()
    shutil.copy(STORED, file)
    assert pk.play_yourself("four", 1).replay.actions[::2] == [3, 2]
