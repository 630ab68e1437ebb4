# %% [markdown]
# It depends on whether two more will come. The Sushi Go study proposes to work that out afresh at every pick, calls this *dynamic probabilistic scoring*, and leaves it as too hard to build. You will build it in four short functions. With no search at all, it beats everything in the study.

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.games.sushigo import Deal

game = pk.make("sushigo")
pk.play_yourself(game, seed=2, against="dps")

# %% [markdown]
# ## Fixed values
#
# The simplest plan gives each card a fixed value, which the study calls *empirical scoring*. The kit's `empirical` takes a set's best points and shares them out: 2.5 for a tempura, 3.3 for a sashimi. The study also prints a table of values for the start of a game.

# %%
study, ours = pk.published("sushigo"), pk.measured("sushigo")
table_2 = game.agent("empirical", values=study["values"]["card values, round 1"])
for name, agent in {"shared out": "empirical", "the study's table": table_2}.items():
    print(f"{name:18} wins", pk.evaluate(game, agent, 400, against="basic_mcts").mean_of("win"))

# %% [markdown]
# An equal player would win 0.25. But a fixed value takes a first sashimi as gladly in the last turn as in the first. We need odds.
#
# ## The chance of a card
#
# A hand of 5 holds 2 sashimi. Others will take 2 cards before it reaches you, so 3 are kept. If they pick at random, any 3 of the 5 are equally likely, and there are $\binom{5}{3} = 10$ ways to choose them. Only $\binom{3}{3} = 1$ of those has no sashimi. So your chance is 9 in 10.
#
# A hand that you have not seen works in the same way: its cards are drawn from the pool of unseen ones. With $K$ copies in a pool of $N$, and $n$ drawn,
#
# $$P(\text{at least one}) = 1 - \binom{N - K}{n} \Big/ \binom{N}{n}.$$
#
# ### Exercise 16.1
#
# `math.comb(N, n)` is $\binom{N}{n}$.


# %% exercise="16.1"
def chance_of_one(copies: int, pool: int, drawn: int) -> float:
    """The chance that the drawn cards hold at least one of the copies."""
    ### BEGIN SOLUTION
    without = math.comb(pool - copies, drawn)
    return 1 - without / math.comb(pool, drawn)
    ### END SOLUTION


# %%
pk.check("16.1", chance_of_one)

# %% [markdown]
# That is enough to rebuild one row of the study's table. Wasabi adds twice a nigiri's points, if there is a nigiri among the round's 32 cards. At first there are 20 in 108, worth 2 on average. In the study's second round, only the 5 squid are left, in 76.

# %%
chance = pk.use("16.1", chance_of_one)
for number, (points, copies, pool) in {1: (2, 20, 108), 2: (3, 5, 76)}.items():
    theirs = study["values"][f"card values, round {number}"]["wasabi"]
    print(f"round {number}: {2 * points * chance(copies, pool, 32):.3f}; the study: {theirs}")

# %% [markdown]
# We could not derive its other rows. Its one figure counts the ways for *exactly* $x$ sashimi to be dealt in a round, after some have gone:


# %%
def exactly(x: int, copies: int, pool: int) -> float:
    return math.comb(copies, x) * math.comb(pool - copies, 32 - x) / math.comb(pool, 32)


cases = {"round 1": (14, 108), "round 2, with 5 gone": (9, 76), "round 3, with 10 gone": (4, 44)}
curves = {name: {x: exactly(x, *case) for x in range(15)} for name, case in cases.items()}
pk.plot.lines(curves, x="sashimi among the 32 cards dealt", y="probability")

# %% [markdown]
# ## How many chances will I get?
#
# What matters to you is not how many are dealt, but how many of your turns will offer one. Call that $J$. Say that the next two turns have the chances 0.9 and 0.5. Before either, $J$ is surely 0. Each turn then moves a share of every entry one place up:
#
# | | $J = 0$ | $J = 1$ | $J = 2$ |
# |---|---|---|---|
# | at first | 1 | | |
# | after 0.9 | 0.1 | 0.9 | |
# | after 0.5 | 0.05 | 0.05 + 0.45 | 0.45 |
#
# ### Exercise 16.2
#
# Return the last row: a list that is one longer than `chances`.


# %% exercise="16.2"
def count_distribution(chances: list[float]) -> list[float]:
    """The chance that exactly 0, 1, 2 ... of these turns offer the card."""
    ### BEGIN SOLUTION
    row = [1.0]
    for p in chances:
        stays, moves_up = [*row, 0], [0, *row]
        row = [(1 - p) * a + p * b for a, b in zip(stays, moves_up, strict=True)]
    return row
    ### END SOLUTION


# %%
pk.check("16.2", count_distribution)

# %% [markdown]
# ## The worth of a card
#
# A later pick is not free: it could have gone on something else. Give it a **cost** of 2.4 points. With one sashimi and two more on offer, you would take both, for 10 − 2 × 2.4 = 5.2. With only one on offer you would leave it, for 0. So by the table above, holding one sashimi promises 0.45 × 5.2 = 2.34.
#
# In general, with $k$ held, you take the best number $i$ of the $J$ on offer:
#
# $$U(k) = \sum_J P(J)\; \max_{0 \le i \le J} \big(\text{points}(k + i) - \text{cost} \times i\big).$$
#
# A card is then worth $U(k + 1) - U(k)$: what it adds to your outlook.
#
# ### Exercise 16.3
#
# `points(n)` gives the points for `n` cards of this kind, and `distribution[J]` is $P(J)$.


# %% exercise="16.3"
def outlook(points, held: int, distribution: list[float], cost: float) -> float:
    """U(held): the points to expect, less the cost of the picks that they take."""
    ### BEGIN SOLUTION
    expected = 0
    for offered, probability in enumerate(distribution):
        best = max(points(held + i) - cost * i for i in range(offered + 1))
        expected += probability * best
    return expected
    ### END SOLUTION


# %%
pk.check("16.3", outlook)

# %% [markdown]
# Here is the glue. The hand that arrives in `turn` turns is now that many seats before ours. Each time that a hand has been with us, we assume that we took a copy. And we never plan for more than four further cards of a kind.

# %%
spread, promise = pk.use("16.2", count_distribution), pk.use("16.3", outlook)
POINTS = {
    "tempura": lambda n: n // 2 * 5,
    "sashimi": lambda n: n // 3 * 10,
    "dumpling": lambda n: [0, 1, 3, 6, 10, 15][min(n, 5)],
}


def worth(view: Deal, card: str, cost: float = 2.4) -> float:
    me, hands, unseen, chances = view.viewer, view.hands, view.unseen, []
    for turn in range(1, len(hands[me])):
        hand = hands[(me - turn) % 4]
        seen = max(0, hand.count(card) - turn // 4), len(hand)
        copies, pool = (unseen[card], sum(unseen.values())) if "?" in hand else seen
        chances.append(chance(copies, pool, len(hand) - turn))
    row, held = list(spread(chances)), view.tables[me].count(card)
    row = [*row[:4], sum(row[4:])]
    return promise(POINTS[card], held + 1, row, cost) - promise(POINTS[card], held, row, cost)


# %% [markdown]
# The kit's `dps` has this compiled. It values wasabi by when to stop waiting for a better nigiri, and maki and puddings by the chance of each rank. Let us see that it agrees with you on the sets.

# %%
dps, games = game.agent("dps"), [pk.play(game, "dps", seed, against="dps") for seed in range(40)]
views = [game.view(state, 0) for replay in games for state in replay.states[:-1:4]]
pairs = [
    (worth(v, c), kit) for v in views for c, kit in dps(game, v, 0).values.items() if c in POINTS
]
print(f"{len(pairs):,} values agree:", np.allclose(*np.transpose(pairs), atol=1e-3))

first_cards = {
    f"a first {card}": {
        9 - left: np.mean(
            [worth(v, card) for v in views if len(v.hands[0]) == left and card not in v.tables[0]]
        )
        for left in range(8, 0, -1)
    }
    for card in POINTS
}
pk.plot.lines(first_cards, x="turn", y="mean worth")

# %% [markdown]
# That is the answer to our opening question, on average. In any one game it swings with the hands that you remember.
#
# *Predict: the study's best heuristic won 21% of its games against three `basic_mcts`. What will this one win, with no search?*


# %%
def mine(game: pk.Game, view: Deal, rng: np.random.Generator) -> pk.Choice:
    """Your worth for the three sets, and the kit's for the other picks."""
    values = dict.fromkeys(game.actions(view), 0) | dps(game, view, rng).values
    return pk.Choice.best(
        {pick: worth(view, pick) if pick in POINTS else values[pick] for pick in values}
    )


results = pk.evaluate(game, mine, games=400, against="basic_mcts")
pk.record("my DPS", results, exercise="16.3")
print("wins:", results.mean_of("win"))
pk.play(game, mine, seed=1, against="basic_mcts").seen_by(0).window(0, 32)

# %% [markdown]
# ## Four ways to help a search
#
# The study's future work lists four uses for such a score. In lesson 15's `ismcts` they are:
#
# | use | what it does |
# |---|---|
# | **heuristic** | judges where a rollout ends, by each seat's outlook, turned into a chance of winning |
# | **rank** | explores most the picks that it likes, and makes our own picks in rollouts |
# | **opponents** | makes the others' picks in rollouts, with a little noise |
# | **prune** | leaves out our picks that are far behind the best |
#
# ### Exercise 16.4
#
# Return the picks whose value is at most `margin` below the best: the best first, and no more than `most` of them.


# %% exercise="16.4"
def prune(values: dict[str, float], margin: float, most: int) -> list[str]:
    """The picks that are worth searching."""
    ### BEGIN SOLUTION
    ranked = sorted(values, key=values.get, reverse=True)
    close = [pick for pick in ranked if values[pick] >= values[ranked[0]] - margin]
    return close[:most]
    ### END SOLUTION


# %%
pk.check("16.4", prune)

# %% [markdown]
# Pruning saves work, and risks cutting the best pick. We can measure both: how often does the choice of a long search, with no pruning, survive?

# %%
shortlist, rng = pk.use("16.4", prune), np.random.default_rng(0)
careful = game.agent("ismcts", budget=20_000, heuristic=True, rank=True, opponents=True)
asked = [
    (dps(game, v, 0).values, careful(game, v, rng).action)
    for v in views
    if len(game.actions(v)) > 2
]
for margin in (0, 1, 2, 3, 5):
    kept = [shortlist(values, margin, 99) for values, _ in asked]
    share = sum(map(len, kept)) / sum(len(values) for values, _ in asked)
    safe = np.mean([choice in picks for picks, (_, choice) in zip(kept, asked, strict=True)])
    print(
        f"margin {margin}: keeps {share:4.0%} of the picks, and the search's choice {safe:4.0%} of the time"
    )

# %% [markdown]
# The kit prunes at 3. As in lesson 12, we measured each use alone, and each taken away from the rest. Every row is 2,000 games against three `dps`, at the same budget.


# %%
def wins(names: list[str], rival: str) -> dict[str, list[float]]:
    return {
        n: list(100 * ours.loc[f"{n}, against {rival}", ["mean", "low", "high"]]) for n in names
    }


uses = ["heuristic", "rank", "opponents", "prune"]
added = wins(["ismcts", *(f"only {use}" for use in uses)], "dps")
removed = wins(["every use", *(f"without {use}" for use in [*uses, "memory"])], "dps")
pk.plot.intervals({"added": added, "taken away": removed}, "% of wins", {"an equal player": 25})

# %% [markdown]
# Plain `ismcts` is weaker than the score that it is about to use. Each use helps it alone, and together they give more than the sum: a search gains most when its rollouts resemble real play. The model of the opponents is missed most, and then the heuristic. Pruning adds nothing that we can measure, once the other three are there. And without memory, most of the gain is gone.
#
# The kit's `best` is "every use" with four times the budget, which adds little.

# %%
for rival in ("basic_mcts", "dps"):
    for name, (mean, low, high) in wins(["dps", "best"][rival == "dps" :], rival).items():
        print(f"{name:4} against three {rival:10} wins {mean:.1f}% ({low:.1f} to {high:.1f})")

# %% [markdown] question="16.q1"
# **Question 1.** Name two things that `worth` assumes which are not true at a table of good players. In which direction does each push a sashimi's worth?
#
# ### BEGIN SOLUTION
# It assumes that the others pick at random. A rival who is collecting sashimi takes them first, and one who sees my two may take the third to spite me, so the worth is too high; if nobody else wants them, it is too low. It also assumes that every later pick costs the same. The last picks of a round have poor alternatives and cost almost nothing, so there the worth is too low. It ignores, too, what my pick denies the next player.
# ### END SOLUTION

# %% [markdown] question="16.q2"
# **Question 2.** "Opponents" was measured against three `dps`. Why does that flatter it, and what would be a fairer test?
#
# ### BEGIN SOLUTION
# The search's model of the others is then almost exactly right, which it would never be against people. Part of its gain is from knowing their very rule. A fairer test uses opponents that the model was not built from, such as `basic_mcts`, or several different kinds at one table.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A card's **worth** is what it adds to your outlook, given the odds of what is to come and the **cost** of a pick.
# - A little probability beat hundreds of random rollouts a move.
# - The same knowledge makes a search stronger still. Measure each use: they do not all help.
#
# **Stretch.** Compare `dps:cost=0`, `dps:cost=1.5` and `dps:cost=4` against three `dps`. Then let the cost in `worth` fall as the round goes on. Can you beat 25%?
#
# **Sources.** Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated).
