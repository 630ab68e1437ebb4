import puzzlekit as pk


def test_the_cramped_board_merges_each_tile_once():
    game = pk.make("2048-cramped")
    after, reward = game.afterstate(game.parse("2 2 2 / 4 2 2 / 8 . 8"), "left")
    assert (after, reward) == (game.parse("4 2 . / 4 4 . / 16 . ."), 24)
    assert game.actions(game.parse("2 4 2 / 4 2 4 / 2 4 2")) == ()


def test_the_sprints_end_on_time_and_are_ranked_by_score():
    lines = pk.evaluate("tetris-sprint", "best", 3, jobs=1).table.lines
    assert lines.between(40, 43).all()
    assert pk.evaluate("drop7-sprint", "td", 3, jobs=1).table.moves.tolist() == [30] * 3
    assert {pk.make(name).headline for name in ("tetris-sprint", "drop7-sprint")} == {"score"}


def test_a_crowds_score_is_its_circles():
    replay = pk.play("suika-crowd", "random")
    assert replay.score == len(replay.states[-1].circles) < len(replay.actions)


def test_the_usual_best_pick_is_the_worst_on_a_diet():
    assert pk.evaluate("sushigo-diet", "dps", 40, jobs=1).mean_of("win").value < 0.1
