from collections import Counter

import numpy as np
import pytest
from games import sushigo_reference as reference
from hypothesis import given
from hypothesis import strategies as st

import puzzlekit as pk
from puzzlekit.games.sushigo import CARDS, DECK, score_puddings, score_round
from puzzlekit.games.sushigo.encoding import encoding

TWO = pk.make("sushigo", players=2)
FOUR = pk.make("sushigo")
each_size = pytest.mark.parametrize("players", [2, 3, 4, 5])


def games_of(players, count=8):
    game = pk.make("sushigo", players=players)
    return game, [pk.play(game, "random", seed) for seed in range(count)]


@pytest.mark.parametrize(
    ("tables", "points"),
    [
        (["maki3", "maki2", "maki1"], [6, 3, 0]),
        (["maki3", "maki2 maki1", "maki1"], [3, 3, 0]),
        (["maki3", "maki1", "maki1"], [6, 1, 1]),
        (["maki1", "", ""], [6, 0, 0]),
        (["maki1"] * 4, [1] * 4),
        (["wasabi egg squid", "squid wasabi"], [6, 3]),
        (["dumpling " * 7, "tempura " * 5 + "sashimi " * 5], [15, 20]),
    ],
)
def test_rounds_scored_by_hand(tables, points):
    assert score_round([table.split() for table in tables]) == points


@pytest.mark.parametrize(
    ("counts", "points"),
    [
        ([2, 0], [6, 0]),
        ([1, 1, 1], [0, 0, 0]),
        ([4, 3, 0, 0], [6, 0, -3, -3]),
        ([1, 0, 0, 0, 0], [6, -1, -1, -1, -1]),
    ],
)
def test_puddings_scored_by_hand(counts, points):
    assert score_puddings(counts) == points


@given(st.lists(st.lists(st.sampled_from(CARDS), max_size=10), min_size=2, max_size=5))
def test_any_tables_score_as_in_the_reference(tables):
    assert score_round(tables) == reference.round_points(tables)
    counts = [len(table) % 4 for table in tables]
    assert score_puddings(counts) == reference.pudding_points(counts)


@pytest.mark.parametrize("tables", [[["eggs"], []], [["egg"]], ["egg", "egg"], 4, [[1], [2]]])
def test_bad_tables_are_refused(tables):
    with pytest.raises(pk.PuzzlekitError):
        score_round(tables)


@each_size
def test_whole_games_follow_the_reference_and_conserve_the_cards(players):
    game, replays = games_of(players)
    assert any("+" in action for replay in replays for action in replay.actions)
    for replay in replays:
        scores = np.zeros(players, int)
        puddings = np.zeros(players, int)
        gone = Counter()
        for move in range(0, len(replay.actions), players):
            state = replay.states[move]
            if len(state.hands[0]) == 12 - players:
                hands = list(map(list, state.hands))
                tables = [[] for _ in range(players)]
            assert list(map(sorted, state.hands)) == list(map(sorted, hands))
            assert list(map(sorted, state.tables)) == list(map(sorted, tables))
            assert game.scores(state) == list(scores + list(map(reference.own_points, tables)))
            in_play = Counter(card for row in hands + tables for card in row)
            assert in_play + gone + Counter(state.unseen) == DECK
            hands = reference.turn(hands, tables, replay.actions[move : move + players])
            if not hands[0]:
                scores += reference.round_points(tables)
                puddings += [table.count("pudding") for table in tables]
                gone += Counter(card for table in tables for card in table)
        assert len(replay.actions) == 3 * players * (12 - players)
        final = list(scores + reference.pudding_points(list(puddings)))
        assert game.scores(replay.states[-1]) == final
        ranks = list(zip(final, puddings, strict=True))
        assert game.winners(replay.states[-1]) == [
            s for s in range(players) if ranks[s] == max(ranks)
        ]


@each_size
def test_every_position_and_view_has_a_diagram_and_a_picture(players):
    game, replays = games_of(players, 2)
    for state in (state for replay in replays for state in replay.states):
        for shown in (state, game.view(state, players - 1)):
            assert game.parse(str(shown)) == shown
            scene = shown.draw()
            assert max(sprite.x for sprite in scene.sprites) < scene.width


def test_chopsticks_take_two_in_either_order_where_wasabi_tells_them_apart():
    state = TWO.parse("round 1 / table chopsticks wasabi hand egg squid tempura / hand egg egg egg")
    assert {"egg+squid", "squid+egg", "tempura+egg"} < set(TWO.actions(state))
    assert "egg+tempura" not in TWO.actions(state)
    assert TWO.legal(state, "egg+tempura") == "tempura+egg"
    for pick, points in (("egg+squid", 6), ("squid+egg", 10)):
        after = TWO.step(TWO.step(state, pick, 0)[0], "egg", 0)[0]
        assert TWO.scores(after)[0] == points
        assert after.hands[1] == ("tempura", "chopsticks")
        assert "chopsticks" not in after.tables[0]
    with pytest.raises(pk.IllegalAction):
        TWO.step(state, "egg+egg", 0)


def test_a_seed_deals_the_same_hands_whatever_is_played():
    first, other = (pk.play(FOUR, agent, 4, against=agent).states for agent in ("first", "random"))
    assert [state.hands for state in first[::32]] == [state.hands for state in other[::32]]


@each_size
def test_a_view_shows_just_the_hands_that_the_seat_has_held(players):
    game, replays = games_of(players, 3)
    for state in (state for replay in replays for state in replay.states[:-1]):
        turns = 12 - players - len(state.hands[0])
        for seat in range(players):
            view = game.view(state, seat)
            for other in range(players):
                if (other - seat) % players <= turns:
                    assert view.hands[other] == state.hands[other]
                else:
                    assert set(view.hands[other]) <= {"?", "chopsticks"}
                if state.picks[other]:
                    assert view.picks[other] == (state.picks[other] if other == seat else "?")


@each_size
def test_a_sampled_deal_agrees_with_all_that_the_seat_has_seen(players):
    game, replays = games_of(players, 3)
    for key, state in enumerate(state for replay in replays for state in replay.states[:-1]):
        seat = game.player(state)
        view = game.view(state, seat)
        deal = game.sample(view, key)
        assert game.view(deal, seat) == view
        assert "?" not in str(deal)
        assert game.parse(str(deal)) == deal  # so no card is dealt twice, and each pick is legal


def test_chopsticks_that_go_back_into_an_unseen_hand_are_known():
    five = pk.make("sushigo", players=5)
    state = five.parse("""
        round 1
        hand egg egg egg egg egg pudding
        hand maki1 maki1 maki1 maki1 maki1 pudding
        hand tempura tempura tempura tempura tempura pudding
        table chopsticks hand sashimi sashimi sashimi sashimi sashimi salmon
        hand dumpling dumpling dumpling dumpling dumpling pudding
    """)
    for pick in ["egg", "maki1", "tempura", "sashimi+salmon", "dumpling"]:
        state, _ = five.step(state, pick, 0)
    assert five.view(state, 0).hands[4] == ("chopsticks", "?", "?", "?", "?")


def test_sampled_cards_come_as_often_as_their_share_of_the_unseen():
    view = FOUR.view(FOUR.start(1), 0)
    drawn = Counter(card for key in range(1500) for card in FOUR.sample(view, key).hands[2])
    for card, copies in view.unseen.items():
        expected = 12_000 * copies / 100
        assert abs(drawn[card] - expected) <= 5 * expected**0.5


def test_a_view_cannot_be_played_on_or_turned_into_another():
    view = FOUR.view(FOUR.start(1), 0)
    with pytest.raises(pk.PuzzlekitError, match="sample"):
        FOUR.step(view, FOUR.actions(view)[0], 0)
    with pytest.raises(pk.PuzzlekitError, match="seat 0's view"):
        FOUR.view(view, 1)


def test_a_position_of_another_number_of_players_is_refused():
    five = pk.make("sushigo", players=5)
    state = TWO.start(0)
    uses = [five.scores, encoding(five).observe, lambda state: five.frames_for(state, "egg", 0, 4)]
    for use in uses:
        with pytest.raises(pk.PuzzlekitError, match="it has 2 players, not 5"):
            use(state)


@pytest.mark.parametrize(("own_rounds", "other_rounds"), [(3, 1), (1, 3)])
def test_a_position_keeps_its_own_number_of_rounds(own_rounds, other_rounds):
    own = pk.make("sushigo", players=2, rounds=own_rounds)
    other = pk.make("sushigo", players=2, rounds=other_rounds)
    replay = pk.play(own, "random", 1)
    for state, action in zip(replay.states, replay.actions, strict=False):
        after, _ = own.afterstate(state, action)
        assert other.step(state, action, 0) == own.step(state, action, 0)
        assert other.outcomes(after) == own.outcomes(after)
        assert other.frames_for(state, action, 0, 1) == own.frames_for(state, action, 0, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("round 1 / hand egg", "each of the 2 seats"),
        ("round 4 / hand egg / hand egg", "from 1 to 3"),
        ("round 1 / hand eggs / hand egg", "card called 'eggs'"),
        ("round 1 / hand egg egg / hand egg", "same number"),
        ("round 1 / table egg egg egg egg hand egg / hand egg", "only 5 of egg"),
        ("round 1 / hand egg / hand ?", "seen by"),
        ("round 1 / hand egg / hand egg pick egg", "earlier seat"),
        ("round 1 / hand egg pick squid / hand egg", "cannot pick"),
        ("round 1 / egg / hand egg", "must start"),
    ],
)
def test_a_bad_diagram_is_refused_with_its_cause(text, cause):
    with pytest.raises(pk.PuzzlekitError, match=cause):
        TWO.parse(text)


def test_one_seats_replay_holds_no_other_seats_secret():
    replay = pk.play(FOUR, "dps", 1, against="dps")
    reel, view = replay.seen_by(2).film().reel(), FOUR.view
    for number in range(reel.length):
        turn = reel.turn(number)
        assert turn.frames()[-1].text == str(view(replay.states[number + 1], 2))
        assert all("hand" not in frame.text for frame in turn.frames()[:-1])
        assert (turn.action == "out of sight") == (number % 4 != 2)
        assert not (turn.values and number % 4 != 2)
    assert "?" not in replay.film().reel().turn(0).frames()[-1].text
