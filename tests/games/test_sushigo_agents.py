import math

import numpy as np
import pytest

import puzzlekit as pk
from puzzlekit.games.sushigo.kernels import dps, endgames, layout
from puzzlekit.games.sushigo.rules import PICKS
from puzzlekit.games.sushigo.survey import survey

GAME = pk.make("sushigo")
TWO = pk.make("sushigo", players=2, rounds=1)
AGENTS = [
    *(name for name in GAME.agents if name not in ("best", "tuned_mcts")),
    "tuned_mcts:iterations=200",
    "ismcts:budget=300,heuristic=true,rank=true,opponents=true,prune=3,memory=false",
    "basic_mcts:heuristic=potential,budget=300",
    "endgame:method=best_reply",
    "best",
]


@pytest.mark.parametrize("name", AGENTS)
def test_no_agent_can_see_a_hidden_card_or_pick_or_changes_its_state(name):
    """Even when it is handed the whole position."""
    agent = GAME.agent(name)
    for key, state in enumerate(pk.play(GAME, "random", 2).states[:-1:5]):
        view = GAME.view(state, GAME.player(state))
        before = str(state)
        worlds = state, view, GAME.sample(view, key)
        choices = [agent(GAME, world, np.random.default_rng(key)) for world in worlds]
        assert choices[0] == choices[1] == choices[2]
        assert str(state) == before


def test_the_runner_hands_out_only_views():
    seen = []

    def spy(game, state, rng):
        seen.append(state)
        return game.actions(state)[0]

    replay = pk.play(GAME, spy, 1, against=spy)
    assert seen == [GAME.view(state, GAME.player(state)) for state in replay.states[:-1]]
    assert seen[3].picks == ("?", "?", "?", None)


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_every_agent_finishes_a_game_of_any_size(players):
    game = pk.make("sushigo", players=players, rounds=2)
    for name in AGENTS:
        assert not pk.play(game, name, players, seat=1).result["cut_off"]


@pytest.mark.parametrize("max_moves", [0, 45])
@pytest.mark.parametrize("players", [2, 5])
def test_compiled_random_games_are_those_of_python(players, max_moves):
    game = pk.make("sushigo", players=players)
    for row in pk.evaluate(game, "random", 12, max_moves=max_moves).table.to_dict("records"):
        replay = pk.play(game, "random", row["seed"], seat=row["seat"], max_moves=max_moves)
        assert row == replay.result


def test_random_winners_score_as_in_the_study():
    quartiles = pk.evaluate(GAME, "random", 20_000).table.top_score.quantile([0.25, 0.5, 0.75])
    assert abs(quartiles - [32, 35, 39]).max() <= 1


@pytest.mark.parametrize(
    ("agent", "rival", "least"),
    [
        ("osla", "random", 0.4),
        ("basic_mcts", "random", 0.7),
        ("tuned_mcts:iterations=500", "basic_mcts", 0.35),
        ("dps", "basic_mcts", 0.65),
        ("best", "dps", 0.4),
    ],
)
def test_each_agent_beats_the_one_below_it(agent, rival, least):
    assert pk.evaluate(GAME, agent, 60, against=rival).mean_of("win").value > least


def test_tuned_mcts_values_a_win_at_one_and_a_half_times_its_score_and_a_loss_at_half():
    state = TWO.parse("round 1 / table tempura hand tempura egg / hand chopsticks chopsticks")
    behind = TWO.parse("round 1 / hand squid egg / score 9 hand chopsticks chopsticks")
    agent = TWO.agent("tuned_mcts", iterations=50)
    # The other seat gets the card that is left, so taking the egg is a win by 1 point to 0.
    assert agent(TWO, state, 0).values == {"tempura": 1.5 * 5, "egg": 1.5 * 1}
    assert agent(TWO, behind, 0).values == {"squid": 0.5 * 3, "egg": 0.5 * 1}


def test_tuned_mcts_expects_its_rival_to_play_well():
    state = TWO.parse("round 1 / hand wasabi chopsticks / score 9 hand squid egg")
    values = TWO.agent("tuned_mcts", iterations=4000)(TWO, state, 0).values
    # The rival takes the squid, so the wasabi gets the egg: 3 points, where at random it is 6.
    assert values["wasabi"] == pytest.approx(0.5 * 3, abs=0.2)


def test_dps_values_worked_by_hand():
    state = TWO.parse("round 1 / table sashimi hand sashimi tempura egg / hand sashimi squid squid")
    values = TWO.agent("dps", cost=2)(TWO, state, 0).values
    # Next turn brings the other sashimi with the chance 2/3. Then ours is worth 10 - 2.
    assert values == pytest.approx({"sashimi": 16 / 3, "tempura": 0, "egg": 1}, abs=1e-3)


def brute_force(game, state, me, method, deviated=False):
    """Each seat's value, in plain Python and with no pruning. Seat 0 must be the searcher."""
    if not game.actions(state):
        values = np.empty(game.players)
        dps.win_chances(state.unpack(), dps.Parameters(), values)
        return values
    seat = game.player(state)
    actions = game.actions(state)
    if method == "best_reply" and seat != me:
        picks = layout.pick_buffer()
        ratings = dps.value_buffer()
        count = dps.rate_picks(state.unpack(), seat, dps.Parameters(), picks, ratings)
        actions = [PICKS[picks[n]] for n in np.argsort(-ratings[:count], kind="stable")]
        if deviated:
            actions = actions[:1]
    results = []
    for index, action in enumerate(actions):
        next_state, _ = game.step(state, action, 0)
        deviated_this_turn = seat != me and (deviated or index > 0)
        results.append(brute_force(game, next_state, me, method, deviated_this_turn))
    selfish = method == "max_n" or seat == me
    return max(results, key=lambda values: values[seat] if selfish else -values[me])


@pytest.mark.parametrize("method", endgames.METHODS)
@pytest.mark.parametrize(("players", "left"), [(2, 4), (3, 3), (4, 2)])
def test_pruned_searches_return_the_values_of_unpruned_ones(method, players, left):
    game = pk.make("sushigo", players=players, rounds=1)
    saved = 0
    for seed in range(5):
        state = pk.play(game, "dps", seed, against="dps").states[-1 - left * players]
        pruned = endgames.new_search(state.unpack(), 0, 10**7, pruning=True)
        unpruned = endgames.new_search(state.unpack(), 0, 10**7, pruning=False)
        values = endgames.pick_values(pruned, method)
        assert values == endgames.pick_values(unpruned, method)
        saved += pruned.budget[0] - unpruned.budget[0]
        for pick, value in values.items():
            after = game.step(state, PICKS[pick], 0)[0]
            assert value == pytest.approx(brute_force(game, after, 0, method)[0])
    assert saved > 0 or method == "max_n" or left == 2


def test_an_endgame_that_is_too_large_falls_back():
    state = pk.play(TWO, "dps", 1, against="dps").states[2]
    hasty = TWO.agent("endgame", cards=10, budget=50)
    assert hasty(TWO, state, 0) == TWO.agent("dps")(TWO, state, 0)


@pytest.mark.parametrize("name", ["endgame", "endgame:method=paranoid", "best"])
def test_a_search_keeps_the_card_that_would_finish_a_rivals_set(name):
    state = TWO.parse("round 1 / hand squid sashimi / table sashimi sashimi hand egg tempura")
    assert TWO.agent(name)(TWO, state, 0).action == "sashimi"


@pytest.mark.parametrize("name", GAME.agents)
def test_an_agent_plays_a_position_by_its_own_number_of_rounds(name):
    three_rounds = pk.make("sushigo", players=2)
    state = pk.play(three_rounds, "random", 1).states[36]  # near the end of the second round
    assert TWO.agent(name)(TWO, state, 0) == three_rounds.agent(name)(three_rounds, state, 0)


def test_a_survey_counts_what_the_games_show():
    found = survey(GAME, "first", games=20)
    table = pk.evaluate(GAME, "first", 20, against="first", jobs=1).table
    assert found.winning_scores == table.top_score.tolist()
    assert math.isclose(sum(found.figures["first cards"].values()), 1, abs_tol=1e-3)
    assert found.figures["first cards"]["tempura"] > 0.5
    assert found.figures["a wasabi is wasted"] > found.figures["a wasted wasabi costs the game"]


@pytest.mark.parametrize(
    "spec",
    [
        "basic_mcts:heuristic=x",
        "ismcts:budget=0",
        "ismcts:prune=no",
        "endgame:method=x",
        "dps:cost=-1",
    ],
)
def test_a_bad_setting_is_refused(spec):
    with pytest.raises(pk.PuzzlekitError):
        GAME.agent(spec)
