"""What a person is shown of Sushi Go: score sheets, screens, marks and sentences."""

import re

import pytest

import puzzlekit as pk
from puzzlekit.games.sushigo import score_round

TWO = pk.make("sushigo", players=2, rounds=1)
THREE = pk.make("sushigo", players=3, rounds=1)
DIET = pk.make("sushigo-diet", players=2, rounds=1)
each_size = pytest.mark.parametrize("players", [2, 3, 4, 5])


def turns_of(game, seed, seat=0):
    """(states, actions) of a random game so far, at each turn of one seat and at the end."""
    replay = pk.play(game, "random", seed, against="random")
    moves = len(replay.actions)
    for count in [*range(seat, moves, game.players), moves]:
        yield replay.states[: count + 1], replay.actions[:count]


def points_of(sheet):
    return {line.title: [entry.points for entry in line.entries] for line in sheet.lines}


def words_in(scene):
    return re.findall(r">([^<]+)</text>", scene.svg())


def screens_after(game, diagram, *picks):
    states = [game.parse(diagram)]
    for pick in picks:
        states.append(game.step(states[-1], pick, 0)[0])
    return game.card_tables(states, picks, 0)


@each_size
@pytest.mark.parametrize("name", ["sushigo", "sushigo-diet"])
def test_every_sheet_adds_up_to_the_engines_scores(name, players):
    for seed in range(12):
        rounds = 1 + seed % 3
        game = pk.make(name, players=players, rounds=rounds, open=seed % 2 == 1)
        sheets = 0
        for states, actions in turns_of(game, seed):
            screen = game.card_tables(states, actions, 0)[0]
            if screen.sheet is None:
                continue
            sheets += 1
            scores = game.scores(states[-1])
            points = points_of(screen.sheet)
            assert points["Final score" if sheets == rounds else "Total so far"] == scores
            assert [int(row.score.split()[0].replace("−", "-")) for row in screen.rows] == scores
            tables = [[card for pile in row.piles for card in pile.cards] for row in screen.rows]
            assert points[f"Round {sheets}"] == score_round(tables)
            assert ("Puddings" in points) == bool(screen.sheet.verdict) == (sheets == rounds)
        assert sheets == rounds


def test_a_sheet_gives_the_reason_for_each_figure():
    diagram = """round 1
        table wasabi squid egg maki3 hand tempura
        table maki1 dumpling dumpling pudding hand maki2
        table maki1 sashimi sashimi tempura hand sashimi"""
    (screen,) = screens_after(THREE, diagram, "tempura", "maki2", "sashimi")
    lines = {
        line.title: [(entry.points, entry.reason) for entry in line.entries]
        for line in screen.sheet.lines
    }
    assert lines["Nigiri"] == [(10, "2 cards, 1 on wasabi"), (0, ""), (0, "")]
    assert lines["Sashimi"][2] == (10, "3 cards")
    assert lines["Maki"] == [(3, "3 rolls, tied 1st"), (3, "3 rolls, tied 1st"), (0, "1 roll, 3rd")]
    assert lines["Puddings"] == [(-3, "0 cards"), (6, "1 card"), (-3, "0 cards")]
    assert screen.sheet.notes == [
        "You and seat 1 tie for the most maki, so they share 6 points. "
        "There is then no second prize.",
        "You and seat 2 tie for the fewest puddings, so they share −6 points.",
    ]


@pytest.mark.parametrize(
    ("game", "seats", "sentence"),
    [
        (TWO, "score 9 / score 8", "Seat 0 wins, with the highest score, 9 points."),
        (DIET, "score 9 / score 8", "Seat 1 wins, with the lowest score, 8 points."),
        (TWO, "score 9 / score 9 puddings 2", "seat 0 has 0 and seat 1 has 2. So seat 1 wins."),
        (TWO, "score 9 / score 9", "each has 0 puddings. So seat 0 and seat 1 share the win."),
        (DIET, "score 9 / score 9 puddings 2", "Nothing breaks a tie in this game, so seat 0 and"),
        (
            THREE,
            "score 9 puddings 1 / score 9 / score 9 puddings 1",
            "seat 1 has 0 and seat 2 has 1. So seat 0 and seat 2 share the win.",
        ),
    ],
)
def test_the_end_says_who_has_won_and_how_a_tie_was_settled(game, seats, sentence):
    assert sentence in game.why_over(game.parse(f"round 1 game over / {seats}"))
    assert game.why_over(game.start(0)) == ""


@each_size
def test_a_screen_shows_only_the_seats_view_and_offers_just_its_actions(players):
    game = pk.make("sushigo", players=players)
    seat = players - 1  # the others have picked by then, in secret
    for states, actions in list(turns_of(game, 1, seat))[:-1]:
        screens = game.card_tables(states, actions, seat)
        view = game.view(states[-1], seat)
        guess = game.sample(view, 7)
        guessed_actions = [*actions[:-seat], *guess.picks[:seat]]
        assert game.card_tables([*states[:-1], guess], guessed_actions, seat) == screens
        screen = screens[-1]
        assert screen.hand == view.hands[seat]
        assert {play.action for play in screen.plays} == set(game.actions(view))
        for play in screen.plays:
            assert game.legal(view, "+".join(play.cards)) == play.action
        for row in screen.rows[:seat]:
            assert row.hand_note.startswith("Remembered") == ("?" not in row.hand)


def test_piles_say_what_they_are_worth_and_which_is_new():
    diagram = """round 1
        puddings 1 table wasabi tempura maki3 sashimi hand squid egg
        table tempura tempura maki3 wasabi hand maki1 egg"""
    (screen,) = screens_after(TWO, diagram, "squid", "maki1")
    yours, theirs = screen.rows
    assert [(pile.title, pile.worth, pile.new) for pile in yours.piles] == [
        ("1 tempura", "needs 1 more", False),
        ("1 sashimi", "needs 2 more", False),
        ("3 maki rolls", "scored later", False),
        ("squid on wasabi", "9 points", True),
        ("1 pudding", "kept", False),
    ]
    assert theirs.latest == "played maki ×1"
    assert [pile.cards for pile in theirs.piles if pile.new] == [("maki3", "maki1")]


def test_the_order_of_a_pair_is_explained():
    (screen,) = screens_after(TWO, "round 1 / table chopsticks hand squid wasabi / hand egg egg")
    effects = {play.action: play.effect for play in screen.plays}
    assert "goes on your wasabi, and scores 9 points" in effects["wasabi+squid"]
    assert "The squid scores 3 points." in effects["squid+wasabi"]


def test_chopsticks_are_not_offered_with_one_card_left():
    (screen,) = screens_after(TWO, "round 1 / table chopsticks hand squid / table egg hand egg")
    assert "chopsticks" not in screen.prompt
    assert screen.rows[0].piles[0].worth == "0 points"


@each_size
def test_a_replay_shows_the_end_of_a_round_with_its_maki(players):
    game = pk.make("sushigo", players=players)
    replay = pk.play(game, "random", 2, against="random")
    last = len(replay.actions) // 3 - 1
    move = (replay.states[last], replay.actions[last], 0)
    totals = [f"{score} points" for score in game.scores(replay.states[last + 1])]
    for frames in (game.frames(*move), game.frames_for(*move, 1)):
        words = words_in(frames[-2])
        assert words[0] == "Round 1 of 3 has ended"
        after_names = [words[i + 1] for i, word in enumerate(words) if word.startswith("Seat ")]
        assert after_names == totals
    assert len({(state.draw().width, state.draw().height) for state in replay.states}) == 1


def test_a_mark_is_on_the_movers_cards_and_stays_out_of_other_views():
    diagram = "round 1 / hand egg egg egg pick egg / table chopsticks hand squid squid wasabi"
    state = TWO.parse(diagram)
    plain = state.draw()
    cards = [sprite for sprite in plain.sprites if re.search(">(squid|wasabi)<", sprite.svg)]
    for action, places in [("squid", [0]), ("squid+squid", [0, 1]), ("wasabi+squid", [2, 0])]:
        marked = TWO.marked_picture(state, action)
        marks = [sprite for sprite in marked.sprites if sprite not in plain.sprites]
        assert [(mark.x, mark.y) for mark in marks] == [(cards[i].x, cards[i].y) for i in places]
    rivals_view = TWO.view(state, 0)
    assert TWO.marked_picture(rivals_view, "squid") == rivals_view.draw()


@pytest.mark.parametrize(
    ("table", "action", "reason"),
    [
        ("tempura", "salmon", "Your hand has no salmon."),
        ("tempura", 7, "There is no card called '7'."),
        ("tempura", "egg+squid", "only when you have chopsticks"),
        ("chopsticks", "egg+egg", "Your hand has only one egg."),
        ("chopsticks", "egg+squid+squid", "more than two"),
    ],
)
def test_an_illegal_pick_is_explained(table, action, reason):
    state = TWO.parse(f"round 1 / table {table} hand egg squid squid / hand egg egg egg")
    assert reason in TWO.why_illegal(state, action)


def test_the_aim_still_takes_two_cards_with_chopsticks():
    state = TWO.parse("round 1 seen by 0 / table chopsticks hand egg squid wasabi / hand ? ? ?")
    aimed = None
    for control in (None, "use chopsticks", 9999.0):
        aimed, scene = TWO.aim(state, aimed, control)
    assert aimed == "egg+wasabi"
    assert scene == TWO.marked_picture(state, aimed)
