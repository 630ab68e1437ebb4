import statistics
from collections import Counter

import numpy as np
import pytest
from games import drop7_reference as reference
from games.drop7_reference import boards
from games.test_drop7_rules import GAME, GAMES, SIGNS, each_rule_set, position
from hypothesis import given

import puzzlekit as pk
from puzzlekit.core.keys import TRAINING_GAME, game_seeds
from puzzlekit.games.drop7 import FEATURES, Drop7, QTable, study
from puzzlekit.games.drop7.kernels import ntuples
from puzzlekit.games.drop7.kernels.values import LEAST_VALUE
from puzzlekit.games.drop7.values import Values

STANFORD = GAMES["stanford"]
RNG = np.random.default_rng(0)
SHIPPED = STANFORD.agent("td").values
# No grey can open within three drops of these: there are none, or they lie out of reach.
PLAIN = [
    position("next 3", "5......", "64.27..", rules="stanford"),
    position("next 2", *["3.5.4.6", "3.5.4.6"] * 3, rules="stanford"),
]
DOOMED = position("next 6 rise 2", "1.1.1.1", *["1111111"] * 6, rules="stanford")


def linear_values(**weights):
    values = Values("linear")
    values.weights[:] = [weights.get(name, 0) for name in FEATURES]
    return values


def drops_to_come(values, after, depth, width=7):
    """Plain expectimax, for as long as nothing is revealed."""
    if depth == 0 or after.lost:
        return values[after]
    total = 0
    for probability, state, _ in STANFORD.outcomes(after):
        replies = sorted((a for _, a, _ in STANFORD.afterstates(state)), key=lambda a: -values[a])
        deeper = (drops_to_come(values, reply, depth - 1, width) for reply in replies[:width])
        total += probability * (1 + max(deeper))
    return total


@given(boards())
def test_a_linear_value_is_the_weighted_features_but_never_below_the_least(board):
    values = Values("linear")
    after = GAMES[board.rules].parse(board.diagram())
    values.weights[:] = np.random.default_rng(0).normal(0, 1, len(FEATURES))
    assert values[after] == pytest.approx(max(LEAST_VALUE, values.weights @ GAME.features(after)))


@given(reference.columns_from(SIGNS[1:]))
def test_a_network_picks_weights_from_each_table_alike_for_a_mirror_image(columns):
    picks = []
    for view in (columns, columns[::-1]):
        network = Values("tuples").for_kernels()
        after = GAMES["classic"].parse("/".join(["next ?", *reference.rows_of(view)]))
        ntuples.find_active(after.board, network.active, network.codes)
        picks.append(sorted(network.active[: network.active[ntuples.COUNT]]))
    assert picks[0] == picks[1]
    discs = sum(map(len, columns))

    def picked_from(table):
        return sum(table.start <= index < table.end for index in picks[0])

    for table in (ntuples.DISC, ntuples.NEIGHBOURS, ntuples.THREE_DOWN, ntuples.THREE_ACROSS):
        assert picked_from(table) == discs
    assert picked_from(ntuples.SKYLINE) == 4
    assert picked_from(ntuples.TOTALS) == 1
    assert all(len(FEATURES) <= index < ntuples.WEIGHT_COUNT for index in picks[0])


@pytest.mark.parametrize(("depth", "width"), [(1, 2), (2, 2), (3, 2), (3, 7)])
def test_the_search_equals_plain_expectimax_where_nothing_is_revealed(depth, width):
    agent = STANFORD.agent("td", depth=depth, width=width)
    for state in [*PLAIN[: 1 if width == 7 else 2], DOOMED]:
        options = STANFORD.afterstates(state)
        expected = {x: drops_to_come(SHIPPED, after, depth - 1, width) for x, after, _ in options}
        assert agent(STANFORD, state, RNG).values == pytest.approx(expected)


OPENS_A_GREY = position("next 2", "+......", rules="stanford")  # if it is dropped in column 0


def value_of_opening_the_grey():
    return statistics.fmean(
        drops_to_come(SHIPPED, position("next ? rise 4", row, rules="stanford"), 1)
        for row in (f"{sign}......" for sign in ".234567")  # a 1 breaks at once
    )


@pytest.mark.parametrize("settings", [{"samples": 20}, {"samples": 2, "stratified": True}])
def test_the_search_averages_over_the_numbers_that_a_grey_may_hide(settings):
    agent = STANFORD.agent("td", depth=2, **settings)
    guesses = [agent(STANFORD, OPENS_A_GREY, key).values[0] for key in range(30)]
    assert len(set(guesses)) > 15
    assert abs(np.mean(guesses) - value_of_opening_the_grey()) < 4 * np.std(guesses) / 30**0.5


@pytest.mark.parametrize("key", range(5))
def test_seven_stratified_samples_of_one_grey_give_the_exact_average(key):
    agent = STANFORD.agent("td", depth=2, samples=7, stratified=True)
    found = agent(STANFORD, OPENS_A_GREY, key).values[0]
    assert found == pytest.approx(value_of_opening_the_grey())


def test_only_the_columns_that_look_best_at_depth_2_are_searched_deeper():
    state = PLAIN[0]
    shallow = STANFORD.agent("td", depth=2)(STANFORD, state, 0).values
    deep = STANFORD.agent("td", depth=3)(STANFORD, state, 0).values
    best_three = sorted(shallow, key=shallow.get, reverse=True)[:3]
    found = STANFORD.agent("td", depth=3, finalists=3)(STANFORD, state, 0).values
    assert found == {column: deep[column] for column in best_three}


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_a_fatal_drop_is_avoided_even_when_all_values_are_negative(depth):
    state = position("next 3 rise 1", *["#.#...."] * 6)
    agent = GAME.agent("td", weights=linear_values(constant=-50), depth=depth)
    action, values = agent(GAME, state, RNG)
    assert [x for x in values if values[x] == 0] == [0, 2]
    assert not GAME.step(state, action, 0)[0].lost


@each_rule_set
@pytest.mark.parametrize("name", ["random", "td", "linear"])
def test_compiled_loops_play_whole_games_as_python_does(rules, name):
    game = GAMES[rules]
    agent = pk.train(game, "td:network=linear", games=20).agent if name == "linear" else name
    limit = 0 if name == "random" else 300
    for row in pk.evaluate(game, agent, 3, max_moves=limit).table.to_dict("records"):
        assert row == pk.play(game, agent, row["seed"], max_moves=limit).result


@pytest.mark.parametrize("agent", ["td:depth=2", "q:trials=2"])
def test_a_game_does_not_depend_on_those_before_it_or_on_the_workers(agent):
    tables = [pk.evaluate(STANFORD, agent, 3, max_moves=20, jobs=jobs).table for jobs in (1, 2)]
    assert tables[0].equals(tables[1])
    last = tables[0].to_dict("records")[-1]
    assert last == pk.play(STANFORD, agent, last["seed"], max_moves=20).result


@pytest.mark.parametrize("agent", ["random", "td"])
def test_a_subclass_is_played_by_its_own_rules(agent):
    class Short(Drop7):
        def actions(self, state):
            return () if state.level > 1 else super().actions(state)

    assert set(pk.evaluate(Short(), agent, 3, jobs=1).table["moves"]) == {10}


@each_rule_set
def test_the_shipped_networks_play_well(rules):
    game = GAMES[rules]
    means = pk.compare(game, {"td": "td", "random": "random"}, 60, measure="moves").table["mean"]
    assert means["td"] > 1.8 * means["random"]


def test_search_lasts_longer_than_greedy_play():
    comparison = pk.compare(STANFORD, {"search": "td:depth=2", "greedy": "td"}, games=100)
    assert comparison.difference("search", "greedy").low > 0


@pytest.mark.parametrize(("gamma", "trace"), [(1, 0), (0.9, 0.5), (1, 1)])
@pytest.mark.parametrize("longest", [12, 5000], ids=["cut off", "lost"])
def test_training_is_td_lambda_from_the_last_move_back(gamma, trace, longest, monkeypatch):
    monkeypatch.setattr("puzzlekit.games.drop7.training.LONGEST_GAME", longest)
    settings = {
        "network": "linear",
        "alpha": 0.02,
        "gamma": gamma,
        "trace": trace,
        "alpha_decay": 0,
    }
    values = Values("linear")
    for seed in game_seeds(0, 3, TRAINING_GAME).tolist():
        replay = pk.play(GAME, GAME.agent("td", weights=values), seed, max_moves=longest)
        target = None if replay.result["cut_off"] else 0
        for state, action in reversed(list(zip(replay.states, replay.actions, strict=False))):
            after = GAME.afterstate(state, action)[0]
            guess = 0
            if not after.lost:
                guess = values.weights @ GAME.features(after)
                target = guess if target is None else target
                values.weights += 0.02 * (target - guess) * GAME.features(after)
            target = 1 + gamma * (trace * target + (1 - trace) * guess)
    assert pk.train(GAME, "td", games=3, **settings).learned.weights == pytest.approx(
        values.weights
    )


@pytest.mark.parametrize("network", ["linear", "tuples"])
def test_td_learns_to_last_far_longer_than_random_play(network):
    run = pk.train(GAME, "td", games=1500, network=network)
    assert pk.evaluate(GAME, run.agent, 100).mean_of("level").low > 11


def test_values_that_blow_up_are_an_error():
    with pytest.raises(pk.PuzzlekitError, match=r"blew up in game \d+. Try a smaller alpha"):
        pk.train(GAME, "td:network=linear,alpha=1", games=200)


@pytest.mark.parametrize(("network", "rounding"), [("linear", 0), ("tuples", 0), ("tuples", 0.01)])
def test_saved_values_come_back(network, rounding, tmp_path):
    run = pk.train(GAME, "td", games=20, network=network, rounding=rounding, out=tmp_path / "v")
    opened = GAME.agent(f"td:weights={tmp_path / 'v'}").values
    assert opened.network == network
    assert abs(opened.weights - run.learned.weights).max() <= rounding / 2 + 1e-5
    assert opened.weights.any()


def test_a_table_tells_states_apart_by_their_discs_alone():
    table = QTable()
    state = position("next 3 rise 5", "56.....")
    table.nudge((state, np.int64(2)), 1.5)
    table.nudge((position("next 3 rise 2 level 4", "56....."), 2), 1)
    others = [(state, 3), (position("next 4", "56....."), 2), (position("next 3", "65....."), 2)]
    assert (table[state, 2], (state, 2) in table) == (2.5, True)
    assert [(table[key], key in table) for key in others] == [(0, False)] * 3
    assert len(table) == 1


def test_the_studys_update_has_its_rates_and_its_penalty():
    table = QTable()
    state = position("next 3", "56.....")
    following, points = GAME.step(state, 2, 0)
    table.nudge((following, 4), 10)
    agent = study.TrialAgent(table, trials=0)
    agent.learn(GAME, state, 2, following, points)
    agent.learn(GAME, state, 3, position("next ? game over"), 0)
    assert [table[state, 2], table[state, 3]] == pytest.approx([0.4 * (7 + 0.9 * 10), 0.4 * -10])


def test_trials_find_the_drop_that_scores_and_leave_the_table_alone():
    table = QTable()
    state = position("next 3", "56.....")
    table.nudge((state, 6), 1)
    action, values = GAME.agent("q", weights=table, trials=300)(GAME, state, RNG)
    assert action == 2 and values[2] > 6.9
    assert (len(table), table[state, 6]) == (1, 1)
    assert GAME.agent("q", weights=table, trials=0)(GAME, state, RNG).action == 6


def test_an_empty_table_picks_any_legal_column():
    agent = GAME.agent("q:trials=0")
    state = position("next 3", *["#......"] * 7)
    counts = Counter(agent(GAME, state, key).action for key in range(600))
    assert counts.keys() == {1, 2, 3, 4, 5, 6}
    assert min(counts.values()) > 65


def test_no_agent_plays_on_by_values_that_are_all_nan():
    state = GAME.start(0)
    table = QTable()
    for column in GAME.actions(state):
        table.nudge((state, column), np.nan)
    with pytest.raises(pk.PuzzlekitError, match="NaN"):
        GAME.agent("q", weights=table)(GAME, state, RNG)
    with pytest.raises(pk.PuzzlekitError, match="NaN"):
        GAME.agent("td", weights=linear_values(constant=np.nan))


def test_trials_are_what_lifts_the_studys_agent_above_random_play():
    with_trials, without = (pk.train(GAME, "q", games=40, trials=n).scores.mean() for n in (20, 0))
    assert 5.1 < without < 6.1
    assert with_trials > 6.5


def test_a_saved_table_comes_back(tmp_path):
    run = pk.train(GAME, "q", games=2, trials=3, out=tmp_path / "table")
    assert QTable.load(tmp_path / "table").entries == run.learned.entries
    QTable().save(tmp_path / "empty")
    assert len(QTable.load(tmp_path / "empty")) == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: GAME.agent("td:depth=0"), "depth must be at least 1"),
        (lambda: GAME.agent("td:depth=5"), "depth must be at most 4"),
        (lambda: GAME.agent("td:samples=0"), "samples must be at least 1"),
        (lambda: GAME.agent("td:width=8"), "width must be at most 7"),
        (lambda: GAME.agent("td:weights=missing.npz"), "Cannot read missing.npz"),
        (lambda: GAME.agent("td", weights=QTable()), "not QTable"),
        (lambda: GAME.agent("q", weights=SHIPPED), "not Values"),
        (lambda: GAME.agent("q:trials=-1"), "trials must be at least 0"),
        (lambda: pk.train(GAME, "td:network=deep"), "The choices are: linear, tuples"),
        (lambda: pk.train(GAME, "td:network=neural"), "neural_td"),
        (lambda: pk.train(GAME, "neural_td:batches=0"), "batches must be at least 1"),
        (lambda: GAME.agent("td:finalists=0"), "finalists must be at least 1"),
        (lambda: pk.train(GAME, "td:trace=2"), "trace must be from 0 to 1"),
        (lambda: pk.train(GAME, "q:gamma=high"), "gamma must be a finite number"),
        (lambda: pk.train(GAME, "q:games=100000"), "games must be at most 10,000"),
        (lambda: QTable()[GAME.start(0)], r"Look up Q\[state, column\]"),
        (lambda: SHIPPED[GAME.start(0), 3], "looked up by a Drop7 position"),
    ],
)
def test_bad_input_names_the_cause(call, message):
    with pytest.raises(pk.PuzzlekitError, match=message):
        call()
