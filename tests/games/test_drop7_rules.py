import itertools
from collections import Counter

import pytest
from games import drop7_reference as reference
from games.drop7_reference import RULES, Board, boards
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import puzzlekit as pk
from puzzlekit.core.keys import MOVE, WORLD, below, derive
from puzzlekit.games.drop7 import FEATURES

GAMES = {rules: pk.make("drop7", rules=rules) for rules in RULES}
GAME = GAMES["study"]
SIGNS = ".1234567#+?"
EMPTY = "/......." * 7
each_rule_set = pytest.mark.parametrize("rules", RULES)
keys = st.integers(0, 2**63 - 1)


def position(heading, *rows, rules="study"):
    """The rows are the lowest ones."""
    return GAMES[rules].parse("/".join([heading, *["......."] * (7 - len(rows)), *rows]))


def signs_of(state):
    return [[SIGNS[code] for code in column] for column in state.columns]


def reveals(key):
    return (1 + below(derive(key, WORLD, drawn), 7) for drawn in itertools.count(1))


def check_move(board, disc, column, key):
    """Both halves of a move against the reference. Returns the board that it leads to."""
    game = GAMES[board.rules]
    after, reward = game.afterstate(game.parse(board.diagram(disc)), column)
    board = board.dropped(disc, column)
    assert (str(after), reward) == (board.diagram(), board.points)
    assert game.parse(str(after)) == after
    assert (game.outcomes(after) is None) == bool(board.waiting())

    following, bonus = game.chance(after, key)
    board.settled(reveals(key))
    coming = "?" if board.lost else SIGNS[following.disc]
    assert (str(following), reward + bonus) == (board.diagram(coming), board.points)
    assert game.parse(str(following)) == following
    assert game.actions(following) == board.legal()
    assert not reference.breakable(signs_of(following))
    assert all(0 < code < 10 for column in following.columns for code in column)  # none floats
    return board


@pytest.mark.parametrize(
    ("disc", "column", "before", "after", "points"),
    [
        ("1", 3, ["......."], ["......."], 7),
        ("3", 2, ["56....."], ["56....."], 7),  # across
        ("2", 0, ["567...."], ["567...."], 7),  # down
        ("3", 2, ["56.7..."], ["5637..."], 0),  # the run is longer than that
        ("7", 2, ["33.3..."], ["3373..."], 0),
        ("#", 2, ["33....."], ["..+...."], 14),  # both break, and the nearer hits the grey
        ("3", 1, ["#.#...."], ["+.+...."], 7),
        ("3", 2, ["22....."], ["......."], 7 + 2 * 49),  # a second wave
        ("2", 0, ["+6....."], ["?6....."], 7),  # a cracked grey opens
        ("#", 1, ["3.3...."], [".?....."], 14),  # two hits in one wave
    ],
)
def test_discs_break_and_hit_the_greys_beside_them(disc, column, before, after, points):
    result, reward = GAME.afterstate(position(f"next {disc}", *before), column)
    assert (result.columns, reward) == (position("next ?", *after).columns, points)


@pytest.mark.parametrize(
    ("rules", "points"),
    [("study", 7 + 2 * 49), ("stanford", 85), ("blitz", 70_085), ("classic", 70_085)],
)
def test_a_chain_that_empties_the_board_earns_what_the_rules_say(rules, points):
    state = position("next 3", "22.....", rules=rules)
    assert GAMES[rules].step(state, 2, 0)[1] == points


@pytest.mark.parametrize(
    ("rules", "level", "bonus", "drops"),
    [
        ("study", 1, 0, 10),
        ("stanford", 1, 0, 5),
        ("blitz", 9, 17_000, 5),
        ("classic", 1, 7000, 29),
        ("classic", 24, 7000, 6),
        ("classic", 26, 7000, 5),
    ],
)
def test_a_rise_starts_a_level_and_can_set_off_a_chain(rules, level, bonus, drops):
    state = position(f"next 7 rise 1 level {level}", "2......", rules=rules)
    risen, reward = GAMES[rules].step(state, 6, 0)
    assert risen.columns == position("next ?", "......7", "+######").columns
    assert (risen.level, risen.until_rise, reward) == (level + 1, drops, bonus + 7)


def test_a_rise_that_would_overflow_loses_unless_the_drop_makes_room():
    tower = ["#......"] * 7
    lost, _ = GAME.step(position("next 7 rise 1 level 3", *tower), 6, 0)
    assert (lost.lost, lost.level, lost.disc, GAME.actions(lost)) == (True, 3, None, ())
    assert GAME.outcomes(lost) == [(1, lost, 0)]
    saved, _ = GAME.step(position("next 2 rise 1", "2......", *["##....."] * 6), 1, 0)
    assert (saved.lost, saved.level) == (False, 2)


def test_a_full_board_loses_unless_the_last_disc_breaks():
    rows = ["######.", *["#######"] * 6]
    assert GAME.actions(position("next 3", *rows)) == (6,)
    assert GAME.step(position("next 3", *rows), 6, 0)[0].lost
    assert not GAME.step(position("next 7", *rows), 6, 0)[0].lost


def test_a_chain_goes_on_counting_its_waves_after_a_reveal():
    after, reward = GAME.afterstate(position("next 2", "+......"), 0)
    assert (reward, after.disc, GAME.actions(after), GAME.outcomes(after)) == (7, None, (), None)
    assert {GAME.chance(after, key)[1] for key in range(60)} == {0, 49}


def test_a_very_late_wave_still_fits_a_score():
    after = position("next ? wave 40", "?......")
    assert {GAME.chance(after, key)[1] for key in range(60)} == {0, 7**18}


@given(boards(), keys, st.data())
def test_every_drop_agrees_with_the_reference(board, key, data):
    disc = data.draw(st.sampled_from(reference.DROPPED[board.rules]))
    for column in board.legal():
        check_move(board, disc, column, key)


@each_rule_set
@pytest.mark.parametrize("agent", ["random", "td"])
def test_whole_games_agree_with_the_reference(rules, agent):
    events = set()
    for seed in range(4 if agent == "random" else 1):
        replay = pk.play(GAMES[rules], agent, seed, max_moves=250)
        board = Board.opening(rules)
        score = 0
        for move, (state, action) in enumerate(zip(replay.states, replay.actions, strict=False)):
            assert str(state) == board.diagram(SIGNS[state.disc])
            board = check_move(board, SIGNS[state.disc], action, derive(seed, MOVE, move))
            score += board.points
            events |= {event.partition(":")[0] for event, _ in board.events}
        assert replay.score == sum(replay.rewards) == score
        assert (replay.result["level"], replay.result["cut_off"]) == (board.level, not board.lost)
    assert events >= {"wave 1", "wave 3", "a grey opens", "the floor rises"}


@given(reference.columns_from(SIGNS[1:]), st.integers(1, 10))
def test_every_feature_agrees_with_its_definition(columns, rise):
    after = GAME.parse("/".join([f"next ? rise {rise}", *reference.rows_of(columns)]))
    counts = dict(zip(FEATURES, 10 * GAME.features(after), strict=True))
    assert counts == pytest.approx({"constant": 10} | reference.features(columns, rise))


@pytest.mark.parametrize("state", [None, (GAME.start(0), 0), pk.make("2048").start(0)])
def test_features_and_the_q_agent_refuse_a_foreign_state(state):
    with pytest.raises(pk.PuzzlekitError, match="is not a position of drop7"):
        GAME.features(state)
    with pytest.raises(pk.PuzzlekitError, match="is not a position of drop7"):
        GAME.agent("q")(GAME, state, 0)


@each_rule_set
def test_each_disc_is_equally_likely(rules):
    game = GAMES[rules]
    after, _ = game.afterstate(game.start(0), 0)
    for draw in (game.start, lambda key: game.chance(after, key)[0]):
        counts = Counter(SIGNS[draw(key).disc] for key in range(1500))
        assert counts.keys() == set(reference.DROPPED[rules])
        assert stats.chisquare(list(counts.values())).pvalue > 0.001


def test_a_grey_has_no_number_until_it_opens_and_then_any():
    """Both lie in runs of 7, so only a 7 breaks, and then a grey falls into its place."""
    after = position("next ?", ".#...#.", ".##.##.", *["#######"] * 4, "#?###?#")
    futures = [GAME.chance(after, key)[0] for key in range(2500)]
    drawn = [(min(7, s.columns[1][0]), min(7, s.columns[5][0]), s.disc) for s in futures]
    for pairs, kinds in [(Counter(d[:2] for d in drawn), 49), (Counter(d[1:] for d in drawn), 56)]:
        assert len(pairs) == kinds
        assert stats.chisquare(list(pairs.values())).pvalue > 0.001


@each_rule_set
def test_no_state_holds_more_than_it_shows(rules):
    openings = {GAMES[rules].start(key) for key in range(200)}
    assert len(openings) == len(reference.DROPPED[rules])


@each_rule_set
def test_a_seed_deals_the_same_discs_whatever_the_agent_does(rules):
    games = [pk.play(GAMES[rules], agent, 1, max_moves=15) for agent in ("random", "td")]
    assert games[0].actions != games[1].actions
    assert [s.disc for s in games[0].states] == [s.disc for s in games[1].states]


@pytest.mark.parametrize(
    ("rules", "scores"),
    [
        ("study", [98, 20251, 651]),
        ("stanford", [158, 476, 239]),
        ("blitz", [68564, 68331, 68243]),
        ("classic", [26434, 15350, 27666]),
    ],
)
def test_a_seed_deals_the_same_games_in_every_version(rules, scores):
    assert pk.evaluate(GAMES[rules], "random", 3).scores.tolist() == scores


@pytest.mark.parametrize(("rules", "low", "high"), [("study", 5.5, 5.7), ("stanford", 31, 32.5)])
def test_random_play_lasts_as_long_as_it_is_known_to(rules, low, high):
    game = GAMES[rules]
    assert low < pk.evaluate(game, "random", 10_000).mean_of(game.headline).value < high


@each_rule_set
def test_a_diagram_needs_no_notes(rules):
    game = GAMES[rules]
    state = position("next 3", "#+1234.", rules=rules)
    assert (state.level, state.until_rise) == (1, game.start(0).until_rise)
    assert state.columns == ((8,), (9,), (1,), (2,), (3,), (4,), ())


def test_a_diagram_of_a_full_board_is_lost():
    assert position("next ?", *["#######"] * 7).lost


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        ("study", EMPTY, "Line 1 .* such as 'next 3'"),
        ("study", "next 8" + EMPTY, "Line 1 .* out of 1 2 3 4 5 6 7 #"),
        ("study", "next 12" + EMPTY, "Line 1 .* needs one disc"),
        ("study", "next 1 2" + EMPTY, "Line 1 .* needs one disc"),
        ("study", "next +" + EMPTY, "Line 1 .* needs one disc"),
        ("blitz", "next #" + EMPTY, r"Line 1 .* out of 1 2 3 4 5 6 7\."),
        ("study", "next 3 rise 0" + EMPTY, "Line 1 .* from 1 to 10 after 'rise'"),
        ("classic", "next 3 rise 30 level 2" + EMPTY, "Line 1 .* from 1 to 29 after 'rise'"),
        ("study", "next 3 level 0" + EMPTY, "Line 1 .* after 'level'"),
        ("study", "next 3 level two" + EMPTY, "Line 1 .* after 'level'"),
        ("study", "next 3 rise 2 score 7" + EMPTY, "Line 1 .* rise and level and wave"),
        ("study", "next 3 wave 2" + EMPTY, "Line 1 .* 'wave'"),
        ("study", "next ? wave 50" + EMPTY[8:] + "/?......", "Line 1 .* 1 to 49 after 'wave'"),
        ("study", "next 3" + EMPTY[8:] + "/?......", r"Line 8 .* has '\?'"),
        ("study", "next 3" + EMPTY[8:] + "/8......", "Line 8 .* has '8'"),
        ("study", "next 3" + EMPTY[16:] + "/..5..../.......", "Line 7 .* column 2 with nothing"),
        ("study", "next 3/......" + EMPTY[8:], "Line 2 .* has 6 cells, and needs 7"),
        ("study", "next 3" + EMPTY[8:], "has 7 rows under its first line, and this has 6"),
        ("study", None, "A diagram is text"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_diagram_names_the_fault(rules, text, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        GAMES[rules].parse(text)


@pytest.mark.parametrize("rules", ["Blitz", 3, None, ["study"]])
def test_unknown_rules_list_the_choices(rules):
    with pytest.raises(pk.PuzzlekitError, match="study, stanford, blitz, classic"):
        pk.make("drop7", rules=rules)
