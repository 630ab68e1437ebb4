# %% [markdown]
# To say that an agent is good, you need something to compare it with. The simplest choice is an agent
# that moves at random. In this lesson you write that agent and measure it. Then you check a published
# result, and find out why it differs from yours.
#
# By the end you will be able to:
#
# - measure a random agent in any game;
# - describe its scores with quartiles and rates;
# - say how much of a mean is luck, and tell luck from a real difference.

# %%
import math

import numpy as np

import puzzlekit as pk

game = pk.make("2048")
pk.play(game, "random", seed=3)

# %% [markdown]
# ## An agent that knows nothing
#
# Press **Play** to watch a random agent. It never looks at the tiles, and it still scores more than
# 1,000 points in this game. So a score of 1,000 is no sign of skill, although it may sound large. A
# simple agent that we measure for comparison is called a **baseline**.
#
# A random baseline has a second use: it tests the game itself. There is only one way to play at
# random. So if two people measure random play carefully and get different results, then their rules
# differ, or they count the score differently.
#
# ### Exercise 01.1
#
# Return one of the legal actions in `game.actions(state)`. Each must be as likely as any other. The
# type hint `object` means any kind of value, because an action is not a string in every game.
#
# Take your random numbers from the generator `rng`, and not from the modules `random` or `np.random`.
# The kit makes `rng` from the game's seed. So the same seed will always give the same game, and you can
# replay a game in which something went wrong. `rng.integers(n)` gives a random whole number from 0 to
# n − 1, which you can use as an index.
#
# To try your function, copy this into a new cell:
#
# ```python
# rng = np.random.default_rng(0)
# state = game.parse("2 4 . . / 8 . . . / . . . . / . . . .")
# [random_agent(game, state, rng) for _ in range(10)]  # a mix of "right" and "down"
# ```


# %% exercise="01.1"
def random_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> object:
    """One of the legal actions, each with the same probability."""
    ### BEGIN SOLUTION
    actions = game.actions(state)
    return actions[rng.integers(len(actions))]
    ### END SOLUTION


# %%
pk.check("01.1", random_agent)

# %% [markdown]
# The next cell plays 2,000 games (that is, episodes) with your agent, and puts it on the scoreboard.
# It draws the scores as a *histogram*: each bar covers a small range of scores, and its height shows
# how many of the games ended in that range.
#
# *Predict: will the scores be spread evenly on both sides of their mean?*

# %%
baseline = pk.use("01.1", random_agent)
results = pk.evaluate(game, baseline, games=2000)
pk.record("random", results, exercise="01.1")
results.plot()

# %% [markdown]
# They are not. Most games score less than 1,500, but a few score twice as much, so the plot has a long
# *tail* on the right. It also has more than one peak. The way in which results are spread over their
# possible values is called their **distribution**. The mean alone cannot describe this one, so we need a
# few more numbers.
#
# ## Describing a distribution
#
# Take six scores, and sort them: 300, 500, 900, 1000, 1200 and 3600. Their mean is 1,250, although five
# of the six are lower than that. One lucky game has pulled the mean up.
#
# The **median** is the point half way along the sorted list, which here is 950. The three **quartiles**
# are the points a quarter, a half and three quarters of the way along, so the middle quartile is the
# median. If the luckiest game had scored 36,000, the mean would be 6,650, but the quartiles would not
# change at all.

# %% [markdown] diagram="quartiles"
# Six sorted scores stand at the indices 0 to 5. The quartiles lie at the indices 1.25, 2.5 and 3.75,
# between neighbouring scores, and are 600, 950 and 1,150.

# %% [markdown]
# The diagram shows how to find them. The indices run from 0 to 5, so a quarter of the way along is index
# 0.25 × 5 = 1.25. There is no score at that index. So we start from the score at index 1, and go 0.25 of
# the way to the score at index 2. That gives 500 + 0.25 × (900 − 500) = 600. This way of finding a value
# between two neighbours is called *linear interpolation*.
#
# In general, with $n$ sorted scores, the point that is a fraction $f$ of the way along has the index
# $f \times (n - 1)$. If that is a whole number, we just take the score at that index. In Python,
# `math.floor(1.25)` gives 1, the index of the score below.
#
# ### Exercise 01.2
#
# You get a list of two or more scores, which is not sorted. Return its three quartiles, the lowest
# first. NumPy has a function for this, but write it yourself once.
#
# **Do not change the list that you are given**, because later cells need the games in the order in which
# they were played. `scores.sort()` changes the list, whereas `sorted(scores)` makes a new one.
#
# ```python
# quartiles([1000, 300, 3600, 900, 500, 1200])  # should give (600.0, 950.0, 1150.0)
# ```


# %% exercise="01.2"
def quartiles(scores: list[float]) -> tuple[float, float, float]:
    """The points a quarter, a half and three quarters of the way along the sorted scores."""
    ### BEGIN SOLUTION
    ordered = sorted(scores)

    def at(fraction: float) -> float:
        index = fraction * (len(ordered) - 1)
        below = math.floor(index)
        gap = ordered[below + 1] - ordered[below]
        return ordered[below] + (index - below) * gap

    return at(0.25), at(0.5), at(0.75)
    ### END SOLUTION


# %%
pk.check("01.2", quartiles)

# %% [markdown]
# Now we apply your function to the 2,000 games. The middle half of the games lies between the lower and
# the upper quartile.

# %%
quartiles_of = pk.use("01.2", quartiles)
scores = results.scores.tolist()
lower, median, upper = quartiles_of(scores)
print(f"The middle half of the games score from {lower:,.0f} to {upper:,.0f}.")
print(f"The median is {median:,.0f}, and the mean is {np.mean(scores):,.0f}.")

# %% [markdown]
# So a typical random game scores between about 650 and 1,350. The quartiles do not explain the peaks,
# though. For that we use `results.table`, a table from the library *pandas* with a row for each game.
# Its column `table.max_tile` holds each game's *top tile*, the largest tile on the final board. The
# next cell draws a separate histogram for each of three top tiles.

# %%
table = results.table
scores_by_tile = {}
for tile in (64, 128, 256):
    games_with_tile = table[table.max_tile == tile]  # only the rows with this top tile
    scores_by_tile[f"top tile {tile}"] = games_with_tile.score
pk.plot.histogram(scores_by_tile)

# %% [markdown]
# Each top tile has its own peak. A 128 is made from two 64s, so building it earns more than twice as
# many points as building one 64. (Each histogram shows percentages of its own games, so the heights do
# not tell you which top tile is the most common.) As the top tile says so much about a game, studies
# of 2048 also report **tile rates**: the share of the games that reached each tile.
#
# ### Exercise 01.3
#
# `top_tiles` holds each game's top tile, and `levels` holds the tile values that we ask about, such as
# 64 and 128. Return a dict that maps each level to the share of the games, from 0 to 1, that reached
# it. A game that ends with a 128 has also reached 64.
#
# ```python
# tops = [64, 128, 128, 32]
# tile_rates(tops, [64, 128, 256])  # should give {64: 0.75, 128: 0.5, 256: 0.0}
# ```


# %% exercise="01.3"
def tile_rates(top_tiles: list[int], levels: list[int]) -> dict[int, float]:
    """For each level, the share of the games whose top tile is that level or higher."""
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
# ### By hand: a quartile
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the
# cell again. Another seed gives other numbers.

# %%
pk.quiz("01.a", seed=1, answer=None)

# %% [markdown]
# ## A published result that differs from ours
#
# Cho, Andrade, Lowe and Weaver (2023) also measured random play in 2048. They report a mean score of
# 962, and five tile rates. `pk.published` has their figures, and the next cell sets them beside ours.

# %%
rates_of = pk.use("01.3", tile_rates)
levels = [16, 32, 64, 128, 256]
our_rates = rates_of(table.max_tile.tolist(), levels)

published = pk.published("2048").loc["random"]  # .loc picks a row by its name
their_rates = {level: published[f"reached {level}"] for level in levels}

print(f"Their mean score is {published['mean']:,.0f}. Ours is {np.mean(scores):,.0f}.")
pk.plot.bars({"Cho and others": their_rates, "ours": our_rates}, x="tile", y="share of games")

# %% [markdown]
# Our random agent scores about 120 points more than theirs, and it reaches the large tiles more often.
# But one random agent cannot be more skilful than another. Either we were lucky in our 2,000 games, or
# the two programs differ. To decide which, we need to know how far luck can move a mean.
#
# ## How much of a mean is luck?
#
# The games that we played are only a **sample** of all the games that the agent could play. Its **true
# mean** is the mean that we would get from an endless number of games. We can never measure that
# exactly. The mean of our sample is an estimate of it, and another sample would give a slightly
# different estimate. We find the likely size of the error in three steps.
#
# **Step 1: how much do single games vary?** Suppose that we play 36 games. Twelve of them score 10,
# twelve score 20, and twelve score 60, so the mean is 30. The distances from the mean are −20, −10
# and 30. We square them, so that they do not cancel, and add them up: 12 × (400 + 100 + 900) = 16,800.
# Dividing by 35, one less than the number of games, gives 480. The square root of that is 21.9, which is
# a typical distance between one game and the mean.

# %% [markdown]
# That number is the **standard deviation**, $\sigma$ ("sigma"). We write the scores of $n$ games as
# $G_1, \dots, G_n$, and their mean as $\bar G$ ("G bar"). Then
#
# $$\sigma = \sqrt{\frac{(G_1 - \bar G)^2 + \dots + (G_n - \bar G)^2}{n - 1}}$$
#
# <details><summary>Why divide by n − 1, and not by n?</summary>
#
# We would like to measure each distance from the true mean, but we have only the sample's mean. The
# sample's mean comes from these same scores, so it lies a little closer to them than the true mean
# does. The squared distances therefore come out a little too small, and dividing by n − 1 makes up for
# that. Statistics books write this estimate as *s*. This course keeps that letter for a state.
#
# </details>

# %% [markdown]
# **Step 2: how much does the mean vary?** It varies far less than one game does, because lucky and
# unlucky games partly cancel each other. The typical distance between the mean of a sample and the true
# mean is called the **standard error**. Probability theory shows that it is $\sigma / \sqrt n$. In our
# example, that is $21.9 / \sqrt{36} = 3.65$.
#
# **Step 3: how far away could the true mean be?** Imagine that we take many large samples, and draw a
# histogram of their means. It has the shape of a bell, called the *normal distribution*, even when the
# histogram of single scores does not. In a normal distribution, 95% of the means lie within 1.96
# standard errors of the true mean. And whenever our mean is that close to the true mean, the true mean
# is that close to ours. So we report the range
#
# $$\bar G - 1.96 \, \frac{\sigma}{\sqrt n} \quad\text{to}\quad \bar G + 1.96 \, \frac{\sigma}{\sqrt n}$$
#
# This is the **95% confidence interval** for the mean, or just the *interval*. In our example it is 30 ±
# 7.2, which runs from 22.8 to 37.2.

# %% [markdown] diagram="interval"
# The 36 scores are spread from 10 to 60, with a standard deviation of 21.9. The 95% confidence interval
# for their mean is much narrower, from 22.8 to 37.2, and holds none of the single scores.

# %% [markdown]
# In the diagram, each dot is one game. Notice that no game lies inside the interval. A confidence
# interval does not say where the scores are, as the quartiles do. It says where the *true mean* is
# likely to be. With more games, the standard deviation stays about the same, but the interval becomes
# narrower.
#
# ### Exercise 01.4
#
# You get a list of two or more scores. Return the low and the high end of the 95% confidence interval
# for their mean. Use the factor 1.96, however short the list is.
#
# ```python
# mean_interval([10, 20, 60] * 12)  # should give about (22.84, 37.16)
# ```


# %% exercise="01.4"
def mean_interval(scores: list[float]) -> tuple[float, float]:
    """The low and the high end of the 95% confidence interval for the mean."""
    ### BEGIN SOLUTION
    n = len(scores)
    mean = sum(scores) / n
    squares = [(score - mean) ** 2 for score in scores]
    deviation = math.sqrt(sum(squares) / (n - 1))
    margin = 1.96 * deviation / math.sqrt(n)
    return mean - margin, mean + margin
    ### END SOLUTION


# %%
pk.check("01.4", mean_interval)

# %% [markdown]
# ### By hand: a confidence interval
#
# Take the three steps on paper. The square roots come out exactly.

# %%
pk.quiz("01.b", seed=1, answer=None)

# %% [markdown]
# ## What the 95% means
#
# The true mean is a fixed number, whereas the interval changes from one sample to the next. "95%"
# means that, if we repeat the whole experiment many times, about 95% of the intervals will contain the
# true mean. The diagram shows this for rolls of a six-sided die, whose true mean is 3.5. Each vertical
# line is the interval from one experiment of 100 rolls.

# %% [markdown] diagram="coverage"
# A hundred experiments with a die give a hundred different intervals. Most of them cross the line of the
# true mean, 3.5, and a few miss it by bad luck.

# %% [markdown]
# The share of intervals that contain the true mean is called their **coverage**, and we can measure it
# for 2048 too. The next cell plays 200,000 games with the kit's own random agent, which is much faster
# than one written in Python. Their mean is so close to the true mean that we can use it as the truth.
# The cell then cuts the games into small samples, and makes an interval from each.
#
# *Predict: will the coverage be 95% for every size of sample?*

# %%
interval_of = pk.use("01.4", mean_interval)
many_scores = pk.evaluate(game, "random", games=200_000, seed=1).scores.tolist()
true_mean = np.mean(many_scores)

coverage = {}
for size in (3, 10, 30, 100):
    hits = 0
    for number in range(2000):
        sample = many_scores[number * size : (number + 1) * size]
        low, high = interval_of(sample)
        if low <= true_mean <= high:
            hits += 1
    coverage[size] = hits / 2000
    print(f"Samples of {size:3} games: {coverage[size]:.0%} of 2,000 intervals contain the truth.")

# %% test=true
assert coverage[3] < 0.85 < coverage[10] < 0.93 < coverage[100] < 0.96

# %% [markdown]
# With 100 games the coverage is 95%. With 30 games it is 92%, and with 3 games it is only 81%. A small
# sample gives a poor estimate of $\sigma$. When that estimate happens to be too low, the interval is
# too narrow, and it misses. So **1.96 is too small for a small sample**: it is only roughly right for
# 30 games, and you should not trust it for fewer. For small samples, statisticians use a larger
# factor, from *Student's t distribution*: it is 4.30 for 3 games, and 2.26 for 10. The intervals that
# the kit prints use that factor.
#
# ## Was it luck?
#
# We can now go back to the published mean of 962. Here are the intervals from the first 20 of our games,
# the first 200, and all 2,000.

# %%
for size in (20, 200, 2000):
    low, high = interval_of(scores[:size])
    print(f"{size:5,} games: {low:5,.0f} to {high:5,.0f}   (width {high - low:.0f})")

# %% test=true
assert interval_of(scores[:20])[0] < published["mean"] < interval_of(scores)[0] - 50

# %% [markdown]
# Ten times as many games make the interval only about three times narrower, because $\sqrt{10}$ is about
# 3.2. After 20 games, 962 is inside the interval, so we could not have told the two results apart. After
# 2,000 games, it is about 100 points below the low end, so our luck cannot explain the gap.
#
# Their luck is not a likely cause either. We do not know how many games they played, but 99.99% of
# their games reached the tile 16. That is one failure in 10,000, so they must have played thousands.
# We conclude that the two programs differ.
#
# ## Finding the difference
#
# Cho and colleagues say only that their agent "makes completely random moves", so we have to guess.
# Suppose that it picks among all four directions, even those in which nothing can slide. Suppose also
# that their game adds a new tile after such a wasted move. A programmer could easily write it that
# way. We call this the *lenient rule*, because lenient means "not strict". The kit offers it as
# `rules="study"`.

# %%
lenient = pk.make("2048", rules="study")
state = game.parse("2 4 . . / 8 . . . / . . . . / . . . .")
print("Legal by the standard rule:", game.actions(state))
print("Legal by the lenient rule: ", lenient.actions(state))

next_state, reward = lenient.step(state, "left", np.random.default_rng(0))
pk.show({"before": state, "after left, by the lenient rule": next_state})

# %% [markdown]
# Nothing has moved, but there is a new tile. Now we test our guess. Many different changes could move
# the mean to 962, so that alone would prove little. But Cho and colleagues give seven numbers: the mean,
# the standard deviation and five tile rates. If the guess is right, it must explain all seven.
#
# *Predict: will the lenient rule bring all seven numbers close to theirs, or only some?*

# %%
lenient_results = pk.evaluate(lenient, "random", games=20_000)
lenient_scores = lenient_results.scores.tolist()
lenient_rates = rates_of(lenient_results.table.max_tile.tolist(), levels)
lenient_deviation = np.std(lenient_scores, ddof=1)  # ddof=1 divides by n - 1
our_deviation = np.std(scores, ddof=1)


def print_row(name: str, theirs: float, standard: float, lenient: float) -> None:
    print(f"{name:20}{theirs:10.2f}{standard:15.2f}{lenient:15.2f}")


print("                     published  standard rule   lenient rule")
print_row("mean", published["mean"], np.mean(scores), np.mean(lenient_scores))
print_row("standard deviation", published["sd"], our_deviation, lenient_deviation)
for level in levels:
    name = f"% that reached {level}"
    print_row(name, 100 * their_rates[level], 100 * our_rates[level], 100 * lenient_rates[level])

low, high = interval_of(lenient_scores)
print(f"\nBy the lenient rule, the interval for the mean is {low:.0f} to {high:.0f}.")

# %% test=true
assert low < published["mean"] < high
assert abs(np.std(lenient_scores) - published["sd"]) < 10
assert all(abs(lenient_rates[level] - their_rates[level]) < 0.01 for level in levels)

# %% [markdown]
# The interval now contains 962, the standard deviation matches, and every tile rate is within one
# percentage point of theirs. One change has explained all seven numbers. We have not seen their code, so
# this is not a proof, but it is strong evidence. Getting a published result again with your own program
# is called **reproducing** it.
#
# ## Baselines for the other games
#
# Your agent only asks the game for its legal actions, so it can play any game. Two studies give a
# random baseline for Drop7, each with its own rules. The study by Zaffram reports the *level* that a
# game reaches, which goes up by 1 every ten moves. Klein and Friedmann (2018), whose rules the kit
# calls `"stanford"`, report the number of moves. We have no published figure for Tetris.


# %%
def measure_baseline(game: pk.Game, column: str) -> None:
    """Play 1,000 random games, and print the interval for the mean of one column."""
    played = pk.evaluate(game, baseline, games=1000)
    pk.record("random", played, exercise="01.1")
    low, high = interval_of(played.table[column].tolist())
    print(f"{game.name}, mean {column}: our interval is {low:.2f} to {high:.2f}.")


drop7_means = pk.published("drop7")["mean"]

measure_baseline(pk.make("drop7"), "level")
print("    Zaffram reports", drop7_means["random"])

measure_baseline(pk.make("drop7", rules="stanford"), "moves")
print("    Klein and Friedmann report", drop7_means["stanford, random"])

measure_baseline(pk.make("tetris", height=10), "moves")

# %% [markdown]
# Zaffram's 5.56 lies inside our interval, so that result is reproduced. Klein and Friedmann's 31.2
# lies a little below our interval. Their figure comes from 5,000 games, so luck is not a likely
# reason. So we read their program, and found two rules that matter. Their agent loses at once if it
# picks a full column, which shortens a game by about two moves. And just after the board rises, their
# program uses the old lengths of the rows, which lengthens a game by about one. With their rules, we
# get 31.2 too. The first rule alone would have sounded like a good explanation, but it gives 29.8. So
# **test a reason before you give it**, or else say that it is a guess. Random Tetris is lost after
# about ten pieces.
#
# For Suika, Poelsma (2025) gives the quartiles of 30 games. Simulating the falling circles is slow, so
# we also play only 30, with the faster of the kit's two physics engines.

# %%
# NBVAL_IGNORE_OUTPUT
suika_results = pk.evaluate(pk.make("suika", physics="fast"), baseline, games=30)
ours = quartiles_of(suika_results.scores.tolist())

columns = ["lower quartile", "median", "upper quartile"]
published_row = pk.published("suika").loc["random"]
theirs = published_row[columns]
print("Our quartiles:      ", [round(score) for score in ours])
print("Poelsma's quartiles:", [round(score) for score in theirs])

# %% test=true
assert 0.75 < ours[1] / theirs["median"] < 1.25

# %% [markdown]
# Our median is about 10% below Poelsma's, but each comes from only 30 games, so both are rough. (Your
# figures may differ a little, because physics depends on how a processor rounds numbers.) But even a
# perfect match would not show that our game is the same as Poelsma's. Poelsma does not give the sizes
# of the circles, so we *chose* sizes that give results close to these. Choosing settings to match a
# known result is called **calibration**. A result that was used for calibration cannot also serve as a
# test.
#
# Last comes Sushi Go, for four players. `against=` puts your agent in the other three seats too, so it
# should win a quarter of the games. Cuervo, Deuskar and Thanga Jawahar give the quartiles of the
# *winner's* score.

# %%
sushi_results = pk.evaluate(pk.make("sushigo"), baseline, games=1000, against=baseline)
ours = quartiles_of(sushi_results.table.top_score.tolist())

published_row = pk.published("sushigo").loc["survey, random"]  # their games of random play
theirs = published_row[columns]
print("Share of wins:", sushi_results.mean_of("win"))
print("Our quartiles:  ", [round(score) for score in ours])
print("Their quartiles:", [round(score) for score in theirs])

# %% [markdown]
# The interval for the share of wins contains 0.25, and each quartile is within one point of theirs. This
# match is a real test, because the rules of Sushi Go are published in full and we calibrated nothing.
#
# (For a share, the kit uses *Wilson's interval*. With many games it is almost the same as the one that
# you wrote, but it never goes below 0 or above 1.)
#
# ## Questions

# %% [markdown] question="01.q1"
# **Question 1.** Why does the lenient rule of 2048 lower a random agent's score? Would it matter to an
# agent that never picks a move that changes nothing?
#
# ### BEGIN SOLUTION
# A move that changes nothing merges nothing, yet under this rule it still adds a tile. So the board fills
# sooner, and the game ends with fewer merges. An agent that never picks such a move meets exactly the
# same game under both rules. The rule makes the baseline look weaker, and so makes every other agent's
# lead look a little larger.
# ### END SOLUTION

# %% [markdown] question="01.q2"
# **Question 2.** A friend plays 20 games of 2048 with a new agent, gets a mean of 1,200, and says that
# it beats random. What do you tell them? Roughly how many games would they need for an interval of ±
# 20 points?
#
# ### BEGIN SOLUTION
# With 20 games the interval reaches more than 200 points to each side, as the lesson's output shows, so a
# random agent would often score 1,200 by luck. For ± 20 we need 1.96 σ / √n = 20. If σ is near 520, as it
# is for the random agent, that gives n = (1.96 × 520 / 20)², or about 2,600 games.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Measure a random **baseline** first. It shows what score needs no skill, and it tests the rules.
# - Scores are often spread unevenly, so give **quartiles** or rates beside the mean.
# - The **standard deviation** $\sigma$ says how much single games vary. The **standard error**
#   $\sigma / \sqrt n$ says how much their mean varies.
# - Give every mean with its **confidence interval**: 1.96 standard errors to each side, or more
#   for a small sample. To halve its width, you need four times as many games.
# - When you cannot reproduce a result, guess the cause, and test the guess on every number that you have.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Check one part of our explanation of the gap in Drop7. Klein and Friedmann's agent picks among all
# seven columns, and loses at once if the column is full. Write a game loop with that rule for
# `pk.make("drop7", rules="stanford")`, and count the moves of 5,000 games. Does the interval contain
# our 29.8? Does it matter whether you count the losing move? (The command
# `python benchmarks/drop7_baseline.py`, in puzzlekit's source code, tries each of their rules.)
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition (2020), appendix A.3,
#   on probability distributions and why means follow the normal distribution.
# - Diez, Çetinkaya-Rundel and Barr, *OpenIntro Statistics*, 4th edition (2019): section 2.1 on quartiles
#   and the standard deviation, chapter 5 on confidence intervals, and section 7.1 on Student's t.
#
# The published figures come from:
#
# - Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on 2048" (2023).
# - Adam Zaffram, "Reinforcement Learning in Drop7" (undated).
# - Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018).
# - Julian Poelsma, "Creating an AI that plays Suika game" (2025).
# - Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and
#   Applicability of Probabilistic Scoring Functions" (undated).
