# %% [markdown]
# Every claim that an agent is good means "better than something", and the first something is an agent
# that knows nothing. You will write that agent, and the three statistics that describe it. Then you
# will check the published figure, and find that even this simplest of results hides a surprise.

# %%
import math

import numpy as np

import puzzlekit as pk

game = pk.make("2048")
pk.play(game, "random", seed=3)

# %% [markdown]
# ## An agent that knows nothing
#
# A random agent is a **baseline**: a score that costs no thought. It is also a test of the game
# itself. It has no settings, so if two people measure it and disagree, they are not playing by the
# same rules.
#
# ### Exercise 01.1
#
# Return one of the legal actions, each as likely as any other.
#
# Take your luck from `rng`, and not from `random` or `np.random`. Then a seed always gives the same
# game, and a bug that you have seen once can be seen again. `rng.integers(n)` is a whole number from 0
# to n − 1, and `rng.choice(items)` is one of the items.


# %% exercise="01.1"
def random_agent(game: pk.Game, state: pk.State, rng: np.random.Generator):
    """Any legal action, with equal chances."""
    ### BEGIN SOLUTION
    actions = game.actions(state)
    return actions[rng.integers(len(actions))]
    ### END SOLUTION


# %%
pk.check("01.1", random_agent)

# %% [markdown]
# *Predict: over 2,000 games, will the scores be spread evenly on both sides of their mean?*

# %%
baseline = pk.use("01.1", random_agent)
results = pk.evaluate(game, baseline, games=2000)
pk.record("random", results, exercise="01.1")
results.plot()

# %% [markdown]
# They are not. There is a long tail to the right, and there is more than one hump. One number cannot
# describe this, so we need a few.
#
# ## Describing a spread
#
# Sort the scores. The **median** is the one in the middle. The **quartiles** lie a quarter, a half and
# three quarters of the way along, so the middle one is the median. Unlike the mean, they do not move
# when the luckiest game gets luckier.
#
# Take six scores, already sorted:
#
# | place | 0 | 1 | 2 | 3 | 4 | 5 |
# |---|---|---|---|---|---|---|
# | score | 300 | 500 | 900 | 1000 | 1200 | 3000 |
#
# The places run from 0 to 5, so a quarter of the way along is place 0.25 × 5 = 1.25. That falls between
# two scores: it is 500, plus 0.25 of the gap up to 900, which makes 600.
#
# In general, with $n$ scores, the point a fraction $q$ of the way along is at place $q\,(n - 1)$.
#
# ### Exercise 01.2
#
# Return the three quartiles of a list that is not yet sorted. For the six scores above, they are
# `(600, 950, 1150)`. NumPy can do this, but write it yourself once.


# %% exercise="01.2"
def quartiles(scores: list[float]) -> tuple[float, float, float]:
    """The scores a quarter, a half and three quarters of the way along. There are at least two."""
    ### BEGIN SOLUTION
    ordered = sorted(scores)

    def at(fraction: float) -> float:
        place = fraction * (len(ordered) - 1)
        below = math.floor(place)
        return ordered[below] + (place - below) * (ordered[below + 1] - ordered[below])

    return at(0.25), at(0.5), at(0.75)
    ### END SOLUTION


# %%
pk.check("01.2", quartiles)

# %%
scores = results.scores.tolist()
quartiles_of = pk.use("01.2", quartiles)
low, median, high = quartiles_of(scores)
print(f"Half of the games score from {low:,.0f} to {high:,.0f}.")
print(f"The median is {median:,.0f}, and the mean {np.mean(scores):,.0f}.")

# %% [markdown]
# Where do the humps come from? `results.table` has a row for each game, which includes its largest
# tile. Let us split the games by that.

# %%
table = results.table
by_tile = {f"top tile {tile}": table.score[table.max_tile == tile] for tile in (64, 128, 256)}
pk.plot.histogram(by_tile)

# %% [markdown]
# Each top tile has its own hump. (Here each is scaled to its own games.) So 2048 players also report
# **tile rates**: the share of games that reached each tile.
#
# ### Exercise 01.3
#
# You get each game's top tile, and a list of levels. Return a dict from each level to the share of
# games, from 0 to 1, that reached it. A game that ends with a 128 has also reached 64.
#
# `tile_rates([64, 128, 128, 32], [64, 128, 256])` is `{64: 0.75, 128: 0.5, 256: 0.0}`.


# %% exercise="01.3"
def tile_rates(top_tiles: list[int], levels: list[int]) -> dict[int, float]:
    """For each level, the share of games whose top tile is at least that."""
    ### BEGIN SOLUTION
    rates = {}
    for level in levels:
        reached = [tile for tile in top_tiles if tile >= level]
        rates[level] = len(reached) / len(top_tiles)
    return rates
    ### END SOLUTION


# %%
pk.check("01.3", tile_rates)

# %% [markdown]
# ## Beside the study
#
# Cho, Andrade, Lowe and Weaver (2023) report a mean of 962 for random play, a standard deviation of
# 473, and five tile rates. Here they are beside yours.

# %%
study = pk.published("2048").loc["random"]
levels = [16, 32, 64, 128, 256]
study_rates = {level: study[f"reached {level}"] for level in levels}
rates_of = pk.use("01.3", tile_rates)
our_rates = rates_of(table.max_tile.tolist(), levels)

print(f"Mean score: the study {study['mean']:,.0f}, ours {np.mean(scores):,.0f}")
pk.plot.bars({"the study": study_rates, "ours": our_rates}, x="tile", y="share of games")

# %% [markdown]
# Our random player is better than theirs. Were we just lucky?
#
# ## How much of a mean is luck?
#
# The **standard deviation** $s$ says how far one game typically lands from the mean $\bar x$. With $n$
# scores $x_1, \dots, x_n$:
#
# $$s = \sqrt{\frac{(x_1 - \bar x)^2 + \dots + (x_n - \bar x)^2}{n - 1}}$$
#
# (We divide by $n - 1$ because scores lie a little closer to their own mean than to the true one.)
#
# A mean of many games wobbles far less than one game, as good and bad luck cancel. Its wobble is the
# **standard error**, $s / \sqrt{n}$. In about 95% of experiments, the true mean lies within 1.96
# standard errors of the measured one.
#
# For the scores 10, 20 and 60: the mean is 30, $s = \sqrt{(400 + 100 + 900) / 2} = 26.5$, the standard
# error is $26.5 / \sqrt 3 = 15.3$, and the interval is 30 ± 29.9.
#
# ### Exercise 01.4
#
# Return the two ends of that **95% interval**: the mean, minus and plus 1.96 standard errors.


# %% exercise="01.4"
def mean_interval(scores: list[float]) -> tuple[float, float]:
    """The low and the high end of the 95% interval for the mean."""
    ### BEGIN SOLUTION
    n = len(scores)
    mean = sum(scores) / n
    deviation = math.sqrt(sum((score - mean) ** 2 for score in scores) / (n - 1))
    margin = 1.96 * deviation / math.sqrt(n)
    return mean - margin, mean + margin
    ### END SOLUTION


# %%
pk.check("01.4", mean_interval)

# %%
interval_of = pk.use("01.4", mean_interval)
for n in (20, 200, 2000):
    low, high = interval_of(scores[:n])
    print(f"{n:5} games: {low:6,.0f} to {high:5,.0f}   (width {high - low:.0f})")

# %% [markdown]
# Ten times the games make the interval only about three times narrower: that is the square root at
# work. (With very few games, 1.96 is too small. The kit's own summaries allow for that.)
#
# With 2,000 games, 962 is far outside the interval. This is not luck. The two programs must differ.
#
# ## Finding the difference
#
# The study says only that its agent "makes completely random moves". Suppose that it picks among all
# four directions, legal or not, and that its game adds a new tile even when nothing has moved. That is
# an easy thing to write. The kit offers it as an option:

# %%
lenient = pk.make("2048", rules="study")
stuck = game.parse("2 4 . . / 8 . . . / . . . . / . . . .")
print("standard rules:", game.actions(stuck))
print("lenient rules: ", lenient.actions(stuck))
pk.show({"before": stuck, "after left, by the lenient rule": lenient.step(stuck, "left", 0)[0]})

# %% [markdown]
# If that guess is right, it must explain all seven of the study's numbers, not only the mean. We use
# the kit's compiled random agent here, which plays the same way as yours but much faster.
#
# *Predict: will wasted moves raise the score or lower it?*

# %%
again = pk.evaluate(lenient, "random", games=20_000)
low, high = interval_of(again.scores.tolist())
rates = rates_of(again.table.max_tile.tolist(), levels)

print(f"{'':20}{'the study':>10}{'lenient rule':>14}")
print(f"{'mean':20}{study['mean']:10.0f}{again.scores.mean():14.0f}  ({low:.0f} to {high:.0f})")
print(f"{'standard deviation':20}{study['sd']:10.0f}{again.scores.std(ddof=1):14.0f}")
for level in levels:
    print(f"{f'reached {level}':20}{study_rates[level]:10.2%}{rates[level]:14.2%}")

# %% [markdown]
# One change brings all seven into line. We have not seen the study's code, so this is an inference, but
# it is a strong one.

# %% [markdown]
# ## The other games
#
# Your agent asks the game for its legal actions, so it plays any game. Two studies of Drop7 give a random baseline, each under its own rules and by its own
# measure. For Tetris, none is published.

# %%
drop7 = pk.published("drop7")["mean"]
baselines = [
    (pk.make("drop7"), "level", drop7["random"]),
    (pk.make("drop7", rules="stanford"), "moves", drop7["stanford, random"]),
    (pk.make("tetris", height=10), "moves", "none"),
]
for other, column, theirs in baselines:
    played = pk.evaluate(other, baseline, games=1000)
    pk.record("random", played, exercise="01.1")
    low, high = interval_of(played.table[column].tolist())
    print(f"{other!r:58} {column} {low:5.2f} to {high:5.2f}; published: {theirs}")

# %% [markdown]
# Zaffram's level of 5.56 agrees with ours. Klein and Friedmann's 31.2 drops is a little lower than ours. Their program also lets an agent drop a disc on a full column,
# which loses at once, so again the rules differ in a detail. Random Tetris is lost after about ten pieces, with most of the board still empty.
#
# Poelsma's study of Suika (2025) gives quartiles, from 30 games. Physics is slow, so we play 30 too, in the kit's fast copy of it.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
played = pk.evaluate(pk.make("suika", physics="fast"), baseline, games=30)
theirs = pk.published("suika").loc["random", ["lower quartile", "median", "upper quartile"]]
print("ours:     ", *(f"{score:6,.0f}" for score in quartiles_of(played.scores.tolist())))
print("the study:", *(f"{score:6,.0f}" for score in theirs))
assert 0.75 < np.median(played.scores) / theirs["median"] < 1.25

# %% [markdown]
# The two are close, but even a perfect match would test nothing. The study does not give the sizes of its circles, so we *chose* ours to match its baselines. That is called **calibration**, and it must be done before any clever agent is tuned.
#
# Sushi Go has four players, so a random one wins a quarter of its games against its like. Cuervo, Deuskar and Thanga Jawahar give the quartiles of the *winner's* score. `against=` puts your agent in the other seats too.

# %%
played = pk.evaluate(pk.make("sushigo"), baseline, games=1000, against=baseline)
theirs = pk.published("sushigo").loc[
    "survey, random", ["lower quartile", "median", "upper quartile"]
]
print("share of wins:", played.mean_of("win"))
print("ours:     ", *(f"{score:4.0f}" for score in quartiles_of(played.table.top_score.tolist())))
print("the study:", *(f"{score:4.0f}" for score in theirs))

# %% [markdown]
# Here nothing was calibrated: the rules are printed on the box.

# %% [markdown] question="01.q1"
# **Question 1.** Why does the lenient rule of 2048 lower a random agent's score? Would it matter to an agent that
# never picks a move that changes nothing?
#
# ### BEGIN SOLUTION
# A move that changes nothing merges nothing, yet under this rule it still adds a tile. So the board fills
# sooner, and the game ends with fewer merges. An agent that never picks such a move meets exactly the
# same game under both rules. The quirk makes the baseline look weaker, and so makes every other agent's
# lead look a little larger.
# ### END SOLUTION

# %% [markdown] question="01.q2"
# **Question 2.** A friend plays 20 games of 2048 with a new agent, gets a mean of 1,200, and says that it beats
# random. What do you tell them? Roughly how many games would pin its mean down to ± 20?
#
# ### BEGIN SOLUTION
# With 20 games the interval reaches more than 200 points to each side, as the output above shows, so a
# random agent would often score 1,200 by luck. For ± 20 we need 1.96 s / √n = 20. With s near 530 that
# is n = (1.96 × 530 / 20)², or about 2,700 games.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Measure a random **baseline** first. It sets the scale, and it tests the rules.
# - Scores are lopsided. Give **quartiles** or **tile rates** beside the mean.
# - A mean without an **interval** cannot be compared with anything. Its width shrinks as $1 / \sqrt n$.
# - When a result will not reproduce, guess the cause, and test the guess on every number you have.
#
# **Stretch.** Test the promise of "95%". Take the mean of 200,000 random games as the truth, cut them
# into batches of 5, 20 or 100, and count how often a batch's interval holds it.
#
# **Sources.** Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on 2048" (2023). Adam Zaffram, "Reinforcement
# Learning in Drop7" (undated). Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018). Julian Poelsma, "Creating an AI that plays Suika game" (2025). Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated).
