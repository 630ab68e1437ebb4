# %% [markdown]
# Three sashimi earn 10 points, and one or two earn nothing. So the worth of the first one depends on whether two
# more will reach you. In this lesson you calculate that, and get a strong player that needs no search at all.
#
# By the end you will be able to:
#
# - find the probability that a card reaches you, with the hypergeometric distribution;
# - turn such probabilities into the expected value and the marginal value of a card;
# - use those values to guide and prune a search, and write the whole method for a new game.
#
# First, play against three players that calculate in this way. Choose a card, and then press **Play**
# to keep it. How late would you start a set of sashimi?

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.games.sushigo import Deal

sushi = pk.make("sushigo")
pk.play_yourself(sushi, seed=2, against="dps")

# %% [markdown]
# # Sitting 1: the worth of a card
#
# *About 90 minutes.*
#
# A game in which you pick one card from a hand, and pass the rest on, is called a **draft**. The simplest way to play a
# draft is to give each kind of card a fixed value, such as 10 / 3 for a sashimi. But a first sashimi is useless in
# the last turn, and a fixed value does not show that. A card's value must depend on what is still to come.
#
# ## One card, by hand
#
# It is turn 5 of a round, and you are seat 0. You have seen all four hands by now, and you remember them, as in lesson 15.
# You have no sashimi yet. Should you take the sashimi, or the salmon, which earns a sure 2 points?

# %%
position = sushi.parse("""
    round 1 seen by 0
    table egg maki2 maki3 pudding hand sashimi salmon maki1 chopsticks
    table squid maki2 dumpling dumpling hand sashimi tempura maki1 pudding
    table salmon maki3 tempura tempura hand sashimi dumpling egg maki2
    table wasabi salmon maki2 pudding hand sashimi tempura dumpling maki1
""")
position

# %% [markdown]
# We answer in four steps. The rest of this sitting turns the same four steps into code.
#
# **Step 1: will each hand still have its sashimi when it reaches you?** Hands pass one seat along after each turn. So seat 3's
# hand reaches you in one turn, seat 2's in two turns, and seat 1's in three. Each hand loses one card in each turn. We do not
# know what the others will take, so we assume that they pick at random.

# %% [markdown] diagram="arriving_hands"
# Three hands are on their way to you, each with one sashimi among four cards. They arrive with three, two and one cards, so the
# sashimi is still there with the probabilities 3/4, 2/4 and 1/4.

# %% [markdown]
# Three of seat 3's four cards will reach you, so its sashimi arrives with probability 3/4. For the other two hands the
# probabilities are 2/4 and 1/4.
#
# **Step 2: how many chances to take a sashimi will you get?** You get one such chance from each hand that arrives
# with a sashimi. Call their number $J$. What happens to one hand does not affect another, so the three events are
# **independent**, and we may multiply their probabilities. All three sashimi arrive with probability 3/4 × 2/4 × 1/4
# = 3/32. Exactly two can arrive in three ways. If only the last is missing, the probability is 3/4 × 2/4 × (1 − 1/4)
# = 9/32. The other two ways have 3/32 and 1/32, so the sum is 13/32. In the same way, $J = 1$ has the probability
# 13/32, and $J = 0$ has 3/32. Such a list, with a probability for each possible number, is called a *distribution*.
#
# **Step 3: what will you earn in each case?** A later pick is not free, because you could have spent it on another card. What
# you give up is called the **opportunity cost**. We subtract 2.4 points for each later pick, because that number
# worked well in test games.
#
# To keep things simple, we pretend that you learn $J$ before you make those picks. If you hold one sashimi and get
# two chances, you take both, and gain 10 − 2 × 2.4 = 5.2. With only one chance you cannot finish the set, so you take
# none, and gain 0. The top row of the diagram has the gain for each $J$.

# %% [markdown] diagram="with_and_without"
# With the sashimi, two or three chances gain 5.2, and the expected value is 2.60. Without it, only three chances gain anything,
# and the expected value is 0.26. The difference, 2.34, is the worth of the card.

# %% [markdown]
# Multiply each gain by its probability, and add up: 13/32 × 5.2 + 3/32 × 5.2 = 2.60. Such a weighted mean is called an
# **expected value**. It is what you would gain on average, if our assumptions were true and you played this position
# many times.
#
# **Step 4: how much of that is due to this card?** Even if you leave it, you may still collect three later sashimi, for
# 10 − 3 × 2.4 = 2.8. That is the bottom row, and its expected value is 3/32 × 2.8 = 0.26. So taking the card adds
# 2.60 − 0.26 = 2.34 points. The amount that one more item adds is called its **marginal value**, and this is what we mean by a
# card's worth. It is more than the salmon's 2, so by this estimate the sashimi is the better pick.
#
# We subtract nothing for the pick that you make now, because the salmon would use that pick too.
#
# ## Step 1 in general: the hypergeometric distribution
#
# A hand may hold several copies of a card. Suppose that a hand of 5 has 2 sashimi, and that 3 of its cards will reach you. The
# number of ways to choose $n$ things out of $N$ is written $\binom{N}{n}$, and read as "$N$ choose $n$". Here there are
# $\binom{5}{3} = 10$ equally likely sets of three cards. A set with no sashimi must come from the 3 other cards, and there is only
# $\binom{3}{3} = 1$ such set. So at least one sashimi arrives with probability 1 − 1/10 = 0.9.
#
# In general, a *pool* of $N$ cards has $K$ copies of the card that you want, and $n$ cards are drawn from it without
# being put back. To get exactly $x$ copies, you choose $x$ of the $K$ copies, and the remaining $n - x$ cards from
# the $N - K$ others:
#
# $$P(x \text{ copies}) = \frac{\binom{K}{x} \binom{N - K}{n - x}}{\binom{N}{n}} \qquad\qquad P(\text{at least one}) = 1 - \frac{\binom{N - K}{n}}{\binom{N}{n}}$$
#
# The first formula is the **hypergeometric distribution**. You can take only one card in a turn, so we need only the
# second formula, which is 1 minus the probability of $x = 0$.
#
# ### Exercise 16.1
#
# Return the probability of at least one copy. `copies` is $K$, `pool` is $N$, and `drawn` is $n$. In Python, $\binom{N}{n}$ is
# `math.comb(N, n)`, which gives 0 if $n$ is larger than $N$.
#
# ```python
# chance_of_one(copies=2, pool=5, drawn=3)  # should give 0.9
# ```


# %% exercise="16.1"
def chance_of_one(copies: int, pool: int, drawn: int) -> float:
    """The probability that the drawn cards hold at least one of the copies."""
    ### BEGIN SOLUTION
    draws_without_a_copy = math.comb(pool - copies, drawn)
    all_draws = math.comb(pool, drawn)
    return 1 - draws_without_a_copy / all_draws
    ### END SOLUTION


# %%
pk.check("16.1", chance_of_one)

# %% [markdown]
# The same formula serves for a hand that you have not seen. Its cards are a random draw from all the unseen cards, so those are the
# pool. In lesson 15 we asked whether a hidden hand of 7 held a squid, when 4 of the 90 unseen cards were squid. Ten thousand
# random deals gave about 0.28. The next cell calculates the answer, and then repeats step 1 of our example.

# %%
at_least_one = pk.use("16.1", chance_of_one)
print(f"a squid in a hidden hand of 7: {at_least_one(4, 90, 7):.4f}")
for cards_left in (3, 2, 1):
    print(f"the sashimi is among {cards_left} of 4 cards: {at_least_one(1, 4, cards_left):.2f}")

# %% [markdown]
# The formula agrees with the random deals, and it needs no sampling.
#
# ## Step 2 in general: counting the chances
#
# In each turn the card either arrives or does not. With seven turns to come, that makes $2^7 = 128$ cases, which is
# too many to list by hand. It is easier to add one turn at a time. Before any turn, $J$ is certainly 0. Now add a
# turn that offers the card with probability $p$. Whatever $J$ was, it goes up by one with probability $p$, and stays
# the same with probability $1 - p$. So each bar in the diagram is split in two.

# %% [markdown] diagram="counting_chances"
# The distribution of the number of chances, after no turn and after one, two and three. In each turn, a share p of every bar moves one
# place to the right, and the rest stays where it is.

# %% [markdown]
# Look at the middle bar of the third chart, where $p = 0.5$. Half of the old 0.75 has stayed at $J = 1$, and half of the old 0.25 has
# moved up from $J = 0$. That makes 0.375 + 0.125 = 0.5. The last chart has the 3/32 = 0.094 and 13/32 = 0.406 that we found by hand. The rule is
#
# $$P_\text{new}(J) = (1 - p)\, P_\text{old}(J) + p\, P_\text{old}(J - 1).$$
#
# An entry that is outside the old list, such as $P_\text{old}(-1)$, counts as 0. The result is called the **Poisson
# binomial distribution**.
#
# ### Exercise 16.2
#
# The list `chances` holds probabilities: the $p$ of each turn. Return a list whose entry at index $J$ is $P(J)$. It
# is one longer than `chances`, so with no turns it is `[1.0]`.
#
# ```python
# count_distribution([0.75, 0.5])  # should give [0.125, 0.5, 0.375]
# ```


# %% exercise="16.2"
def count_distribution(chances: list[float]) -> list[float]:
    """The probability that exactly 0, 1, 2 ... of these turns offer the card."""
    ### BEGIN SOLUTION
    old = [1.0]
    for p in chances:
        new = [0.0] * (len(old) + 1)
        for count, probability in enumerate(old):
            new[count] += (1 - p) * probability
            new[count + 1] += p * probability
        old = new
    return old
    ### END SOLUTION


# %%
pk.check("16.2", count_distribution)

# %% [markdown]
# ### By hand: the chances to take a card
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("16.a", seed=1, answer=None)

# %% [markdown]
# ## Step 3 in general: the expected value
#
# Suppose that you hold $h$ cards of a kind, and get $J$ chances. You may take any number $i$ of them, from 0 to $J$. You then score
# $\text{points}(h + i)$, and pay the cost of $i$ picks. For each $J$, find the best $i$, and multiply its gain by the
# probability $P(J)$. Then add up:
#
# $$U(h) = \sum_J P(J)\; \max_{0 \le i \le J} \big(\text{points}(h + i) - \text{cost} \times i\big)$$
#
# $U(h)$ is the expected value of holding $h$ cards. The sign $\sum_J$ means "add up over every $J$", and $\max$ means "take the largest".
# In the example, $U(1)$ was 2.60 and $U(0)$ was 0.26.
#
# ### Exercise 16.3
#
# Return $U(\text{held})$. `points` is a function: `points(n)` gives the points for `n` cards of this kind.
# `distribution[J]` is $P(J)$. In the example, `lambda` makes a small function that gives 10 points for every three
# cards.
#
# ```python
# distribution = [3 / 32, 13 / 32, 13 / 32, 3 / 32]
# outlook(lambda n: n // 3 * 10, 1, distribution, 2.4)  # should give 2.6
# ```


# %% exercise="16.3"
def outlook(points, held: int, distribution: list[float], cost: float) -> float:
    """U(held): the expected points, minus the cost of the later picks that they need."""
    ### BEGIN SOLUTION
    expected = 0
    for offered, probability in enumerate(distribution):
        gains = [points(held + taken) - cost * taken for taken in range(offered + 1)]
        expected += probability * max(gains)
    return expected
    ### END SOLUTION


# %%
pk.check("16.3", outlook)

# %% [markdown]
# ## The whole method
#
# Step 4 is one subtraction, $U(h + 1) - U(h)$. We do all four steps for each kind of card in our hand, and take the card with the highest
# worth. In the next turn we know more, so we calculate everything again. Cuervo, Deuskar and Thanga Jawahar proposed to value cards by
# such changing probabilities, and named the idea **dynamic probabilistic scoring** (DPS). They left its details to future work, so the
# formulas here are ours.
#
# > **Algorithm: dynamic probabilistic scoring**
# >
# > ```text
# > for each kind of card that is on offer now:
# >     P ← the list [1]                           (the distribution of J)
# >     for each later turn:
# >         N ← the number of cards in that turn's pool
# >         K ← how many of those N are of this kind
# >         n ← how many of those N will reach us
# >         p ← 1 − comb(N − K, n) / comb(N, n)                        ◀ 16.1
# >         new P(J) ← (1 − p) · P(J) + p · P(J − 1), for every J      ◀ 16.2
# >         P ← new P, which is one entry longer
# >     h ← the number of this kind that we hold
# >     worth(kind) ← U(h + 1, P) − U(h, P)
# > take the kind with the highest worth
# >
# > U(h, P):
# >     for each J:                                                    ◀ 16.3
# >         gain(J) ← the largest points(h + i) − cost · i, for i from 0 to J
# >     return the sum of P(J) · gain(J)
# > ```
#
# Apart from the cost, only two things in the box depend on the game: the points, and each turn's pool. Here are the points for the three kinds of set.

# %%
DUMPLING_POINTS = [0, 1, 3, 6, 10, 15]
POINTS = {
    "tempura": lambda n: n // 2 * 5,
    "sashimi": lambda n: n // 3 * 10,
    "dumpling": lambda n: DUMPLING_POINTS[min(n, 5)],
}

# %% [markdown]
# Next come the pools. As in the first diagram, the hand that reaches seat 0 in two turns is now at seat 2, and it
# will lose two cards on the way. If you know that hand, the pool is the cards in it. If you do not, the pool is all
# the unseen cards.
#
# Early in a round, the same hand will reach you twice, four turns apart. If you know that hand, we assume that you
# take one copy the first time, so it has one fewer the second time.


# %%
def arrival_chances(view: Deal, card: str) -> list[float]:
    """For each later turn of the round, the probability that the arriving hand has this card."""
    hands = view.hands
    me = view.viewer
    hand_size = len(hands[me])
    chances = []
    for turns_ahead in range(1, hand_size):
        holder = (me - turns_ahead) % len(hands)  # the seat that has that hand now
        if "?" in hands[holder]:
            pool = sum(view.unseen.values())
            copies = view.unseen[card]
        else:
            pool = hand_size
            copies = hands[holder].count(card)
            if turns_ahead >= len(hands) and copies > 0:
                copies -= 1  # we took one when we last held this hand
        cards_left = hand_size - turns_ahead
        chances.append(at_least_one(copies, pool, cards_left))
    return chances


# %% [markdown]
# Now `worth` is just the four steps, with your three functions. We try it on the position that we worked by hand.

# %%
distribution_of = pk.use("16.2", count_distribution)
expected_value = pk.use("16.3", outlook)


def worth(view: Deal, card: str, cost: float = 2.4) -> float:
    """The marginal value of one more tempura, sashimi or dumpling."""
    chances = arrival_chances(view, card)
    distribution = list(distribution_of(chances))
    held = view.tables[view.viewer].count(card)
    with_card = expected_value(POINTS[card], held + 1, distribution, cost)
    without_card = expected_value(POINTS[card], held, distribution, cost)
    return with_card - without_card


print("p for each later turn:", arrival_chances(position, "sashimi"))
print(f"the worth of the sashimi: {worth(position, 'sashimi'):.2f}")

# %% test=true
assert math.isclose(worth(position, "sashimi"), 2.6 - 3 / 32 * 2.8)

# %% [markdown]
# It finds our 2.34. To see how a card's worth changes during a round, we collect seat 0's views from 40 games between copies of the kit's
# own DPS player, `dps`. For each kind and each turn, we average the card's worth over the views in which seat 0 has
# laid none of that kind yet.
#
# *Predict: what is a first sashimi worth in turn 1, compared with 10 / 3? And in turn 7, with one more pick to come?*

# %%
views = []
for seed in range(40):
    replay = pk.play(sushi, "dps", seed, against="dps")
    for move in range(0, len(replay.actions), 4):  # seat 0 makes every fourth move
        views.append(sushi.view(replay.states[move], 0))

curves = {}
for card in POINTS:
    curves[card] = {}
    for turn in range(1, 9):
        hand_size = 9 - turn  # 8 cards in turn 1
        worths = []
        for view in views:
            if len(view.hands[0]) == hand_size and card not in view.tables[0]:
                worths.append(worth(view, card))
        curves[card][turn] = np.mean(worths)
pk.plot.lines(curves, x="turn", y="mean worth of the first card")

# %% [markdown]
# In turn 1, a first sashimi is worth nearly 3, which is not far from the fixed 10 / 3. By turn 4 its mean worth has
# fallen to about 0.5, and from turn 7 it is 0, because two more can no longer come. A tempura needs only one partner,
# so it keeps its worth for longer. A dumpling never falls below the 1 point that it earns alone. These are averages:
# the sashimi of our example was worth 2.34 in turn 5, because we knew of three more.
#
# ## Does it win?
#
# The other cards need formulas of their own. For example, the worth of a maki depends on the probability of finishing with the most rolls. The
# kit's `dps` has those formulas, so our agent uses your `worth` for the three sets, and the kit's values for all other picks.

# %%
dps = sushi.agent("dps")


def my_dps(game: pk.Game, view: Deal, rng: np.random.Generator) -> pk.Choice:
    kit_values = dps(game, view, rng).values  # empty if there is only one legal pick
    values = {}
    for pick in game.actions(view):
        if pick in POINTS:
            values[pick] = worth(view, pick)
        else:
            values[pick] = kit_values.get(pick, 0)
    return pk.Choice.best(values)


# %% [markdown]
# Our agent plays against three `basic_mcts`, the search from lesson 15, which simulates 4,000 picks for each
# decision. For comparison, we also test `empirical`, an agent that gives each card a fixed value. An equal player
# would win a share of 0.25.
#
# *Predict: can an agent that simulates nothing beat three searches?*

# %%
fixed_results = pk.evaluate(sushi, "empirical", games=300, against="basic_mcts")
dps_results = pk.evaluate(sushi, my_dps, games=300, against="basic_mcts")
pk.record("my DPS", dps_results, exercise="16.3")
print("fixed values win", fixed_results.mean_of("win"))
print("your DPS wins   ", dps_results.mean_of("win"))

# %% test=true
assert fixed_results.mean_of("win").value < 0.25
assert dps_results.mean_of("win").low > 0.7

# %% [markdown]
# Fixed values win about one game in five, but DPS wins about four in five. So the proposal of Cuervo and others was a
# very good one. The replay shows one round, with the worth of each card that your agent could have taken.

# %%
pk.play(sushi, my_dps, seed=1, against="basic_mcts").seen_by(0).window(0, 32)

# %% [markdown]
# # Sitting 2: helping a search, and a new draft
#
# *About 85 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# DPS is quick, but it rests on rough assumptions. A search follows the real rules, but it spends time on bad moves
# too. So we combine them. The same authors suggested four ways to do that. The kit's `ismcts`, the information-set
# MCTS of lesson 15, has an option for each.
#
# | option | standard name | how the search uses DPS |
# |---|---|---|
# | `heuristic` | evaluation function | At the end of a rollout, DPS estimates each seat's points. |
# | `rank` | move ranking | Picks with a high worth are explored most. In rollouts, DPS chooses our picks. |
# | `opponents` | **opponent model** | In rollouts, DPS chooses the others' picks, with a little randomness. |
# | `prune` | **forward pruning** | Our picks with a worth far below the best are not searched at all. |
#
# ## Forward pruning
#
# Suppose that DPS gives a squid 3, a tempura 2.5 and an egg 1. With a *margin* of 1, we keep the picks that are worth at least 3 − 1 = 2. The egg
# is never searched, so the whole budget goes to the other two. This is called *forward* pruning because it decides before it has looked at what
# follows. It can therefore throw away the best move. Alpha-beta pruning, in lesson 17, never does that.
#
# ### Exercise 16.4
#
# `values` maps each pick to its worth, which may be negative. Return a list of the picks whose worth is at least the
# best worth minus `margin`. Put the best first. If there are more than `most` such picks, return only the first
# `most`.
#
# ```python
# values = {"egg": 1, "tempura": 2.5, "squid": 3}
# prune(values, margin=1, most=5)  # should give ['squid', 'tempura']
# ```


# %% exercise="16.4"
def prune(values: dict[str, float], margin: float, most: int) -> list[str]:
    """The picks that are worth searching."""
    ### BEGIN SOLUTION
    ranked = sorted(values, key=values.get, reverse=True)
    threshold = max(values.values()) - margin
    kept = [pick for pick in ranked if values[pick] >= threshold]
    return kept[:most]
    ### END SOLUTION


# %%
pk.check("16.4", prune)

# %% [markdown]
# How large should the margin be? We can measure both the saving and the risk. The next cell takes the views from our
# 40 games that have at least three legal picks. It gives each to a long search that does not prune. For each margin,
# it then counts the picks that your function keeps, and how often the search's choice is among them.

# %%
keep_best = pk.use("16.4", prune)
long_search = sushi.agent("ismcts", budget=20_000, heuristic=True, rank=True, opponents=True)
rng = np.random.default_rng(0)
decisions = []
for view in views:
    if len(sushi.actions(view)) > 2:
        values = dps(sushi, view, rng).values
        choice = long_search(sushi, view, rng).action
        decisions.append((values, choice))

all_picks = sum(len(values) for values, _ in decisions)
for margin in (0, 1, 2, 3):
    picks_kept = 0
    choices_kept = 0
    for values, choice in decisions:
        kept = keep_best(values, margin, len(values))
        picks_kept += len(kept)
        if choice in kept:
            choices_kept += 1
    print(f"margin {margin}: keeps {picks_kept / all_picks:.0%} of all picks,", end=" ")
    print(f"and {choices_kept / len(decisions):.0%} of the search's choices")

# %% [markdown]
# A margin of 1 removes about half of the picks, and loses the search's choice in only about 4% of the decisions. A
# larger margin is safer, but saves less. This search is itself guided by DPS, so the test may make pruning look safer
# than it is. The experiment below uses a careful margin of 3.
#
# ## Which of the four help?
#
# To find out, we added each option alone to plain `ismcts`. Then we switched all four on, and removed one at a time, which is called an
# *ablation*. Each row of the chart is 2,000 stored games against three `dps`, with the same budget. The lines are 95% intervals.

# %%
measured = pk.measured("sushigo")


def percent_of_wins(name: str) -> list[float]:
    """A stored result: the mean, and the two ends of its interval."""
    row = measured.loc[f"{name}, against dps"]
    return [100 * row["mean"], 100 * row["low"], 100 * row["high"]]


added = {"plain ismcts": percent_of_wins("ismcts")}
removed = {"all four": percent_of_wins("every use")}
for option in ("heuristic", "rank", "opponents", "prune"):
    added[f"only {option}"] = percent_of_wins(f"only {option}")
    removed[f"without {option}"] = percent_of_wins(f"without {option}")
groups = {"starting from none": added, "starting from all four": removed}
pk.plot.intervals(groups, "% of wins", {"an equal player": 25})

# %% [markdown]
# Plain `ismcts` wins about 19%, so it is weaker than `dps`. One option alone raises that to between 25% and 33%, and
# all four together win about 64%. Removing the opponent model costs most, and removing the evaluation function comes
# next. Removing pruning makes no difference that we can measure. Our guess is that move ranking already keeps the
# search away from the few picks that this margin removes.
#
# ## A new draft: bags of gems
#
# Nothing in the box was special to sushi. Here is a different draft. You collect gems, and you take one from each of several bags in turn. You can see
# what is in every bag now. But before a bag reaches you, other people remove some of its gems at random. Each bag reaches you only once.
#
# ### Exercise 16.5
#
# Write the whole of DPS, from the box under "The whole method". Return a dict from each kind of gem in `offer` to its worth. You may call your own
# earlier functions, or write their lines again. The check uses gems and points that you have not seen.
#
# | Argument | Is |
# |---|---|
# | `offer` | a list of the gems from which you pick now |
# | `collection` | a list of the gems that you already hold |
# | `bags` | a list with a pair `(gems, left)` for each later turn. `gems` lists what is in that bag now, and `left` is how many gems will remain when it reaches you |
# | `points` | a function: `points(kind, n)` gives the points, which may be negative, for `n` gems of that kind |
# | `cost` | the opportunity cost of each later pick |
#
# In the example, a pair of pearls earns 6, a later pick costs 2, and the one later bag brings a pearl with
# probability 0.5. So $U(1)$ is 0.5 × (6 − 2) = 2, and $U(0)$ is 0.
#
# ```python
# bags = [(["pearl", "jade"], 1)]
# points = lambda kind, n: n // 2 * 6
# draft_values(["pearl"], [], bags, points, 2)  # should give {'pearl': 2.0}
# ```


# %% exercise="16.5"
def draft_values(
    offer: list[str], collection: list[str], bags: list[tuple], points, cost: float
) -> dict[str, float]:
    """The marginal value of each kind of gem in `offer`."""
    ### BEGIN SOLUTION
    worths = {}
    for kind in offer:
        distribution = chances_to_take(kind, bags)
        held = collection.count(kind)
        with_gem = value_of_holding(kind, held + 1, distribution, points, cost)
        without_gem = value_of_holding(kind, held, distribution, points, cost)
        worths[kind] = with_gem - without_gem
    return worths


def chances_to_take(kind: str, bags: list[tuple]) -> list[float]:
    """The probability that exactly 0, 1, 2 ... of the bags arrive with a gem of this kind."""
    P = [1.0]
    for gems, left in bags:
        others = len(gems) - gems.count(kind)
        p = 1 - math.comb(others, left) / math.comb(len(gems), left)
        new_P = [0.0] * (len(P) + 1)
        for J in range(len(P)):
            new_P[J] += (1 - p) * P[J]
            new_P[J + 1] += p * P[J]
        P = new_P
    return P


def value_of_holding(kind: str, h: int, P: list[float], points, cost: float) -> float:
    """U(h): the expected points for this kind, minus the cost of the later picks."""
    total = 0.0
    for J in range(len(P)):
        gain = max(points(kind, h + i) - cost * i for i in range(J + 1))
        total += P[J] * gain
    return total
    ### END SOLUTION


# %%
pk.check("16.5", draft_values)

# %% [markdown]
# Let us play whole drafts. There are eight bags of five random gems, and two gems of each bag reach you. Three rubies earn 15, two pearls earn 7, and each
# jade earns 2. Only your first opal counts, for 4. The player is given as a function,
# `valuer(offer, collection, bags)`, which returns a value for each kind on offer.

# %%
GEMS = ["ruby", "pearl", "jade", "opal"]


def gem_points(kind: str, n: int) -> int:
    points = {"ruby": n // 3 * 15, "pearl": n // 2 * 7, "jade": 2 * n, "opal": 4 * min(n, 1)}
    return points[kind]


def play_draft(valuer, seed: int) -> int:
    """The score of a player who always takes the gem with the highest value."""
    rng = np.random.default_rng(seed)
    bags = []
    for _ in range(8):
        gems = rng.choice(GEMS, 5).tolist()
        bags.append((gems, 2))

    collection = []
    for turn, (gems, left) in enumerate(bags):
        shuffled = rng.permutation(gems).tolist()
        offer = shuffled[:left]
        later_bags = bags[turn + 1 :]
        values = valuer(offer, collection, later_bags)
        collection.append(max(values, key=values.get))
    return sum(gem_points(kind, collection.count(kind)) for kind in GEMS)


# %% [markdown]
# Three valuers play the same 1,000 drafts. The first counts only the points that a gem earns at once. The second has
# fixed values: the points of a set, divided by its size. The third is your DPS, with a cost of 2, which is what a
# pick earns if it is spent on a jade.

# %%
your_draft_values = pk.use("16.5", draft_values)
FIXED_VALUES = {"ruby": 15 / 3, "pearl": 7 / 2, "jade": 2, "opal": 4}


def points_at_once(offer: list, collection: list, bags: list) -> dict:
    return your_draft_values(offer, collection, [], gem_points, 2)  # as if no bag were to come


def fixed_values(offer: list, collection: list, bags: list) -> dict:
    return {kind: FIXED_VALUES[kind] for kind in offer}


def gem_dps(offer: list, collection: list, bags: list) -> dict:
    return your_draft_values(offer, collection, bags, gem_points, 2)


mean_scores = {}
for valuer in (points_at_once, fixed_values, gem_dps):
    scores = [play_draft(valuer, seed) for seed in range(1000)]
    mean_scores[valuer] = np.mean(scores)
    error = 1.96 * np.std(scores) / math.sqrt(len(scores))
    print(f"{valuer.__name__:15} mean score {mean_scores[valuer]:.1f} ± {error:.1f} (95% interval)")

# %% test=true
assert mean_scores[gem_dps] > max(mean_scores[points_at_once], mean_scores[fixed_values]) + 1

# %% [markdown]
# DPS scores about 26, which is 5 points more than fixed values, and 8 more than counting only the points at once. The gaps are far larger than the
# intervals. The points, the pools and the cost are new, but the four steps are the same as in Sushi Go.

# %% [markdown]
# ### By hand: a marginal value
#
# Do steps 3 and 4 on paper, for one gem.

# %%
pk.quiz("16.b", seed=1, answer=None)

# %% [markdown]
# ## Questions

# %% [markdown] question="16.q1"
# **Question 1.** Name two things that `worth` assumes, but that are not true at a table of good players. For each, say whether it makes a sashimi's worth too high or too low.
#
# ### BEGIN SOLUTION
# It assumes that the others pick at random. A rival who is collecting sashimi takes them first, and one who sees my two may take the third to stop me, so the worth is too high. If nobody else wants them, it is too low. It also assumes that every later pick has the same cost. The last picks of a round have poor alternatives and cost almost nothing, so there the worth is too low. Finally, it assumes that I know J before I decide how many to take. In fact I must take a second sashimi before I know about the third, so the worth of a first one is too high.
# ### END SOLUTION

# %% [markdown] question="16.q2"
# **Question 2.** The option `opponents` was measured against three `dps`. Why does that make it look better than it may be, and what would be a fairer test?
#
# ### BEGIN SOLUTION
# The search's model of the others is then almost exactly right, which it would never be against people. A part of its gain comes from knowing the very rule that they follow. A fairer test uses opponents from which the model was not built, such as `basic_mcts`, or several different kinds at one table.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - The hypergeometric distribution gives the probability that a hand arrives with a card.
# - Adding one turn at a time gives the distribution of the number of chances to take it.
# - A card's worth is its marginal value: the expected value with it, minus the expected value without it. Each later pick has an opportunity cost.
# - These values play well with no search. They also help a search, as an evaluation function, a move ranking, an opponent model, or a rule for forward pruning.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Play the gem draft with the costs 0, 1, 2, 3 and 4, and test the best one on new seeds. Then let the cost in `worth` fall as the round goes on. Can `my_dps` win more
# than 25% against three `dps`?
#
# Our $U$ chooses $i$ as if it knew $J$ in advance, which is the strategy fusion of lesson 15. Remove that fault: work backwards from the last turn, and decide at each
# turn whether to take the card, as value iteration did in lesson 05. Is the sashimi of our example still better than
# the salmon?
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): chapter 12 on probability, section 16.1 on choosing by expected value (they say
#   *expected utility*), section 5.3.1 on evaluation functions, and section 5.3.3 on forward pruning.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 8.5, which compares calculating an expected value with sampling it.
# - Blitzstein and Hwang, *Introduction to Probability* (2nd edition, 2019): section 3.4 on the hypergeometric distribution, and chapter 4 on expected values.
#
# **Sources.** Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated).
