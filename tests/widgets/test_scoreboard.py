"""What a finished game is told, and how the scoreboard then shows it."""

import json
import os

import puzzlekit as pk
from puzzlekit.course.progress import records
from puzzlekit.course.progress.records import Entry
from puzzlekit.studies import tallies

LOW = "tetris:height=6"


def finish(game, **settings):
    """Play by hand to the end, always with the first legal move, and return the last words."""
    return play_out(pk.play_yourself(game, seed=1, **settings).hand)


def play_out(hand):
    while not hand.over:
        hand.play(hand.game.actions(hand.state)[0])
        hand.let_rivals_play()
    return hand.ending()


def save(game, result, **fields):
    records.save_entry(Entry(game, "your own games", True, [result], **fields))


def test_the_latest_and_the_best_game_have_the_boards_measure_and_its_score():
    save(LOW, 7, measure="lines", points=99)
    assert "Lines: 0. Your best is 7. It is on your scoreboard." in finish(LOW)
    score = pk.play(LOW, "first", seed=1).score
    tally = f"Latest game: Lines 0 (Score {score}). Best game: Lines 7 (Score 99). Games: 2."
    assert score > 0 and tally in repr(pk.scoreboard())


def test_only_a_better_result_is_called_the_best():
    assert tallies.last_words("level", [3, 5]) == "Level: 5. That is your best of 2 games."
    assert tallies.last_words("level", [5, 5]) == "Level: 5. Your best is 5."


def test_a_game_against_a_rival_is_counted_in_wins_against_that_rival_alone():
    records.save_entry(Entry("four", "your own games, against random", True, [1]))
    records.save_entry(Entry("four", "your own games, against alpha_beta", True, [0.5]))
    words = finish("four", against="alpha_beta")
    assert "This game counts as a loss. You have won 0.5 of 2 games." in words
    assert "Compare only lines that have the same rival." in repr(pk.scoreboard())


def test_a_game_with_advice_has_a_line_of_its_own():
    hand = pk.play_yourself(LOW, seed=1).hand
    hand.advice()
    assert "as a game with advice" in play_out(hand)
    assert "your games with advice" in repr(pk.scoreboard())
    assert pk.own_games(LOW) == []


def test_a_learners_own_game_is_kept_by_its_own_headline():
    class Hurry(type(pk.make("2048-mini"))):
        name = "hurry"
        headline = "moves"

    moves = len(pk.play(Hurry(), "first", seed=1).actions)
    assert f"Moves: {moves}." in finish(Hurry())
    assert f"Latest game: Moves {moves}" in repr(pk.scoreboard())


def test_records_of_version_1_count_in_the_order_of_their_files_and_stay_as_they_are(home):
    (home / "scores").mkdir(parents=True)
    fields = {"format": "puzzlekit scores", "version": 1, "game": "tetris:height=10"}
    fields |= {"name": "your own games", "by_hand": True, "cut_off": 0}
    for name, lines, time in [("a", 3, 2000), ("b", 12, 1000)]:
        path = home / "scores" / f"{name}.json"
        path.write_text(json.dumps(fields | {"scores": [lines]}), encoding="utf-8")
        os.utime(path, (time, time))
    before = {path: path.read_bytes() for path in home.rglob("*.json")}
    assert "Latest game: Lines 3. Best game: Lines 12. Games: 2." in repr(pk.scoreboard())
    finish("tetris:height=10")
    assert pk.own_games("tetris:height=10") == [12, 3, 0]
    assert {path: path.read_bytes() for path in before} == before


def test_only_games_with_the_same_options_are_compared():
    save("tetris:height=10", 2)
    assert "We have no figures" not in repr(pk.scoreboard())
    save("suika:height=123", 500)
    own_table = repr(pk.scoreboard()).partition("tetris:height=10")[0]
    assert "We have no figures for this game with these options" in own_table
    assert "the kit" not in own_table and "the study" not in own_table
