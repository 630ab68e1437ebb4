# %% [markdown]
# Now the hands are hidden. You will keep track of what a player can know, and fill in the rest with guesses that a search can use. Then you will write the study's three heuristics, repeat its tournaments, and find out what two of them miss, and what the third is really worth.

# %%
from collections import Counter

import numpy as np

import puzzlekit as pk
from puzzlekit.games.sushigo import CARDS
from puzzlekit.games.sushigo.survey import survey

game = pk.make("sushigo")
replay = pk.play(game, "basic_mcts", seed=5, against="basic_mcts")
replay.seen_by(0).window(0, 32)

# %% [markdown]
# ## What you can know
#
# That is one round, as seat 0 saw it. Watch the hidden hands turn face up, one each turn. Nobody showed them: a hand that you pass on is a hand that you have seen, and every card that leaves it is laid in the open.
#
# Say that you hold `egg, squid, tempura` and keep the squid. The next seat now holds `egg, tempura`. If it then lays the egg, the seat after it holds the tempura. And if a seat uses chopsticks, two cards leave its hand, and the chopsticks go back in.
#
# ### Exercise 15.1
#
# `known` has an entry for each seat: a list of its cards, or `None` if you have not seen that hand. `picks` has what each seat has just laid, such as `"egg"` or `"egg+squid"`. Return a new `known`, for after the hands have passed. Seat 0's goes to seat 1, and the last seat's to seat 0.


# %% exercise="15.1"
def pass_hands(known: list, picks: list[str]) -> list:
    """What is known of each seat's hand in the next turn. `known` itself must not change."""
    ### BEGIN SOLUTION
    passed = []
    for hand, pick in zip(known, picks, strict=True):
        if hand is not None:
            hand = list(hand)
            for card in pick.split("+"):
                hand.remove(card)
            if "+" in pick:
                hand.append("chopsticks")
        passed.append(hand)
    return passed[-1:] + passed[:-1]
    ### END SOLUTION


# %%
pk.check("15.1", pass_hands)

# %% [markdown]
# Here is your memory at work in that game, checked against the real hands. The kit's views remember in the same way, so an agent need not.

# %%
remember, known = pk.use("15.1", pass_hands), [None] * 4
for turn in range(5):
    hands = replay.states[4 * turn].hands
    known[0] = list(hands[0])
    right = [sorted(k) == sorted(hand) for k, hand in zip(known, hands, strict=True) if k]
    print(f"turn {turn + 1}: {len(right)} of 4 hands known, and {sum(right)} of those right")
    known = list(remember(known, replay.actions[4 * turn : 4 * turn + 4]))

# %% [markdown]
# ## Guessing the rest
#
# A search needs a whole position. So we deal the hidden cards at random from all those that we have not seen, and search as if that were the truth. This is called **determinization**. `view.unseen` counts the cards that could be there.

# %%
view = game.view(replay.states[4], 0)
print(view.unseen)
view

# %% [markdown]
# ### Exercise 15.2
#
# Return the hands as lists, with each `"?"` replaced by a card. Every unseen *card* is equally likely, so a kind with 14 left comes more often than one with 4. No card can be dealt twice. `Counter(unseen).elements()` gives them one by one.


# %% exercise="15.2"
def sample_hands(hands: list, unseen: dict[str, int], rng: np.random.Generator) -> list:
    """One deal that agrees with all that has been seen."""
    ### BEGIN SOLUTION
    deck = list(Counter(unseen).elements())
    rng.shuffle(deck)
    return [[deck.pop() if card == "?" else card for card in hand] for hand in hands]
    ### END SOLUTION


# %%
pk.check("15.2", sample_hands)

# %% [markdown]
# `game.sample` does the same, compiled. How often does the hand that comes to us next hold a squid?

# %%
guess, rng = pk.use("15.2", sample_hands), np.random.default_rng(0)
yours = np.mean(["squid" in guess(view.hands, view.unseen, rng)[3] for _ in range(20_000)])
kits = np.mean(["squid" in game.sample(view, rng).hands[3] for _ in range(20_000)])
print(f"your deals: {yours:.2f}   the kit's: {kits:.2f}")

# %% [markdown]
# ## Knowing the game
#
# Cuervo, Deuskar and Thanga Jawahar began by watching 5,000 games of four random players, and 5,000 of four `basic_mcts`. We did the same beforehand, and repeat a tenth of the random ones here.

# %%
study, ours = pk.published("sushigo"), pk.measured("sushigo")
columns = {
    "random: study": study.loc["survey, random"],
    "ours": ours.loc["survey, random"],
    "live": survey(game, "random", games=500).figures,
    "MCTS: study": study.loc["survey, basic_mcts"],
    "ours ": ours.loc["survey, basic_mcts"],
}
print(f"{'winning scores':32}", *(f"{name:>13}" for name in columns))
for row in ("lowest", "lower quartile", "median", "upper quartile", "highest"):
    print(f"{row:32}", *(f"{column[row]:13.0f}" for column in columns.values()))
print("\nshare of games")
for row in ("first round's winner wins", "a wasabi is wasted", "a wasted wasabi costs the game"):
    shares = (
        f"{column.get(row, np.nan):13.0%}".replace("nan%", "   -") for column in columns.values()
    )
    print(f"{row:32}", *shares)

# %% [markdown]
# The quartiles of our long runs are within a point of the study's, and winning the first round matters about as much. Wasabi is wasted in nearly every game, often as a last card that nobody could refuse. The study counts the games in which that "resulted in a loss", without saying how. We count those where the waster lost by 4 points or fewer, and get more.
#
# *Predict: which card does a winning MCTS player take first in a round?*

# %%
first_cards = {name: table["first cards"] for name, table in columns.items()}
shown = {
    "MCTS, the study": "MCTS: study",
    "MCTS, ours": "ours ",
    "random, the study": "random: study",
    "random, ours": "ours",
}
pk.plot.bars(
    {name: {card: 100 * first_cards[key][card] for card in CARDS} for name, key in shown.items()},
    y="% of winners' first cards",
)

# %% [markdown]
# Salmon and squid, which score at once; ours takes squid more often than the study's. As in the study, MCTS hardly ever starts with sashimi, maki or pudding, whose points lie beyond the end of its short rollouts. That is good evidence that our `basic_mcts` is close to the study's player. (Its random winners seem to have maki2 and maki3 swapped: the deck has 12 of the one and 8 of the other.)
#
# ## Three heuristics
#
# `basic_mcts` judges a rollout by its own score, divided by 50. The study proposes three better **heuristics**. Two compare us with the others. With the scores 12, 20, 8 and 10, the first seat gets:
#
# - **basic**: its score over the highest, 12 / 20 = 0.6;
# - **zoomed**: its place between the lowest and the highest, (12 − 8) / (20 − 8) = 0.33.
#
# ### Exercise 15.3
#
# Return both. Where one would divide by 0, it is 0.


# %% exercise="15.3"
def basic_and_zoomed(scores: list[int], me: int) -> tuple[float, float]:
    """The study's first two heuristics, for this seat."""
    ### BEGIN SOLUTION
    mine, low, high = scores[me], min(scores), max(scores)
    basic = mine / high if high else 0
    zoomed = (mine - low) / (high - low) if high > low else 0
    return basic, zoomed
    ### END SOLUTION


# %%
pk.check("15.3", basic_and_zoomed)

# %% [markdown]
# The third adds a **potential** to the score. Each card of an unfinished set counts 2, if any hand still holds a card of its kind. So a third tempura counts 2, and a fourth and fifth sashimi together 4. (It also counts maki and puddings as if the game ended now. The kit does that part.)
#
# ### Exercise 15.4
#
# Return the potential of the tempura and the sashimi on this table.


# %% exercise="15.4"
def potential(table: list[str], hands: list[list[str]]) -> int:
    """2 for each card of an unfinished set that could still grow."""
    ### BEGIN SOLUTION
    total = 0
    for card, size in (("tempura", 2), ("sashimi", 3)):
        if any(card in hand for hand in hands):
            total += 2 * (table.count(card) % size)
    return total
    ### END SOLUTION


# %%
pk.check("15.4", potential)

# %% [markdown]
# The study played each for 1,200 games against three `basic_mcts`, where an equal player would win 25%. So did we. A bare mark is the study's figure.
#
# *Predict: all three know more than the plain score does. How much more will they win?*

# %%
names = [f"{name} heuristic" for name in ("basic", "zoomed", "potential")]


def wins(table, names: list[str], rival: str = "basic_mcts") -> dict[str, list[float]]:
    ends = ["mean", "low", "high"] if "low" in table else ["mean"] * 3
    return {name: [100 * table[end][f"{name}, against {rival}"] for end in ends] for name in names}


for name, (mean, low, high) in wins(ours, names).items():
    print(
        f"{name:20} the study {wins(study, names)[name][0]:.1f}%; ours {mean:.1f}% ({low:.1f} to {high:.1f})"
    )
series = {"the study": wins(study, names), "ours": wins(ours, names)}
pk.plot.intervals(series, x="% of wins", marks={"an equal player": 25})

# %% [markdown]
# Basic and zoomed fail for us as they did for the study. Potential does not: as we read it, it wins well over half of its games. The study's description is loose, and we have not seen its code, so we cannot say where the two part. Even with no help for maki and puddings, which is just your function, it wins this often:

# %%
print(
    "{:.1f}% ({:.1f} to {:.1f})".format(
        *wins(ours, ["potential of sets only"])["potential of sets only"]
    )
)

# %% [markdown]
# So why do the other two fail? Let us ask your functions. On many positions, we add 3 points to a seat's score, and see whether the heuristic notices. And we ask how much it jumps about from one random rollout to the next, compared with those 3 points.

# %%
judge, bonus = pk.use("15.3", basic_and_zoomed), pk.use("15.4", potential)
heuristics = {
    "score": lambda scores, end: scores[0] / 50,
    "basic": lambda scores, end: judge(scores, 0)[0],
    "zoomed": lambda scores, end: judge(scores, 0)[1],
    "potential": lambda scores, end: (scores[0] + bonus(end.tables[0], end.hands)) / 50,
}


def rollout(state: pk.State) -> pk.State:
    for _ in range(12):
        state, _ = game.step(state, rng.choice(game.actions(state)), rng)
    return state


rng = np.random.default_rng(0)
starts = [
    pk.play(game, "osla", seed, against="osla").states[4 * (seed % 20)] for seed in range(200)
]
ends = [[rollout(start) for _ in range(10)] for start in starts]
print(f"{'':10}{'blind to 3 more points':>24}{'noise, in points':>18}")
for name, value in heuristics.items():
    plain = np.array([[value(game.scores(e), e) for e in row] for row in ends])
    richer = [[value(list(np.add(game.scores(e), [3, 0, 0, 0])), e) for e in row] for row in ends]
    gains = richer - plain
    print(
        f"{name:10}{np.mean(gains == 0):24.0%}{3 * plain.std(axis=1).mean() / gains.mean():18.1f}"
    )

# %% [markdown]
# The study guessed half of this itself: a leader's basic value is 1 however far ahead it is, so it has no reason to score. Zoomed is blind when last as well. The other half is that both bring in the *others'* random picks, which are only noise.
#
# Nor do they mend the real fault of the plain score, which is that a short rollout ends before an unfinished set has paid. Potential does, crudely: it gives 2 points whatever the odds. Lesson 16 works the odds out.
#
# ## What is remembering worth?
#
# The kit's `dps`, which you will write in lesson 16, works out its odds from the hands that it remembers. With `memory=false` it sees only its own hand and the tables. Here each plays against three that do remember.

# %%
players = {"forgets": "dps:memory=false", "remembers": "dps"}
pk.compare(game, players, games=2000, against="dps")

# %% [markdown]
# A search needs memory too. `basic_mcts` samples one deal, and so it plans for cards that may not be there. **Information-set MCTS**, or `ismcts`, samples a new deal for every rollout, and keeps one tree for all of them. These are longer runs, against three `basic_mcts`:

# %%
for name, (mean, low, high) in wins(ours, ["ismcts, no memory", "ismcts"]).items():
    print(f"{name:18} wins {mean:.1f}% ({low:.1f} to {high:.1f})")

# %% [markdown]
# Memory seems worth more to the search, though the opponents differ. `dps` uses it only for rough odds, while a search can see just what it will pass to whom, and what will come back. Lesson 16 measures it against `dps` too.

# %% [markdown] question="15.q1"
# **Question 1.** The bar chart shows that winners often took a squid first. Does that show that taking a squid first wins games?
#
# ### BEGIN SOLUTION
# Not by itself. All four MCTS players take a squid whenever they can, so the losers' first cards look much the same, and the table mostly describes the agent's taste. We would need the share among winners set beside the share among losers. Even then, being dealt a squid is luck. The real test is an experiment: change the first pick on the same deals, and count wins.
# ### END SOLUTION

# %% [markdown] question="15.q2"
# **Question 2.** `sample_hands` treats every unseen card as equally likely. In turn 3, is that right for a hand that two good players have already picked from?
#
# ### BEGIN SOLUTION
# Not quite. Their picks are evidence. If both took an egg, that hand can hardly have held a squid, so a squid is less likely there than its share of the unseen cards. Our deals agree with all that was *seen*, but ignore what could be *inferred*. To use that, we would weigh each deal by how well it explains the others' picks, which needs a model of how they play.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - In Sushi Go, **memory** turns hidden hands into known ones within a few turns.
# - **Determinization** samples what is hidden, so that an ordinary search can run.
# - A heuristic that knows more can still play worse, if it is flat where it matters or adds noise.
#
# **Stretch.** Give lesson 14's MCTS the heuristic "my score and potential, less the mean of the others'". It is never flat. Does it beat the plain score at the same number of rollouts?
#
# **Sources.** Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated). Peter Cowling, Edward Powley and Daniel Whitehouse, "Information set Monte Carlo tree search" (2012).
