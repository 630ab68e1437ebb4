# %% [markdown]
# Those are published figures, and the answer is that they tell us nothing. Today you learn how a mean can
# fool you, and write four tools that will protect every experiment in this course.

# %%
import math

import numpy as np

import puzzlekit as pk

game = pk.make("drop7")
games = pk.evaluate(game, "random", games=1000).table
pk.play(game, "random", seed=games.seed[games.score.idxmax()])

# %% [markdown]
# This is the luckiest of 1,000 random games. Press **Play**, and watch the score. A disc breaks when its number equals the
# length of its run, across or down. Those above it fall and may break in turn: each round is a **wave** of a **chain**. Every ten drops the floor
# rises, and the **level** goes up by 1. Each disc earns 7 points in the first wave, 49 in the second, and $7^k$ in wave $k$.
#
# ## Two agents that are the same
#
# A study by Zaffram set a learning agent beside a random one, for 1,000 games each. Let us do the same with
# two agents that *cannot* differ: random, and random again.
#
# *Predict: how far apart will their mean scores be? 1%? 10%?*

# %%
runs = [pk.evaluate(game, "random", games=1000, seed=seed).table for seed in range(200)]
print(f"{'run':4}{'mean score':>14}{'median score':>14}{'mean level':>12}{'best game':>18}")
for number, run in enumerate(runs[:6]):
    means = f"{run.score.mean():14,.0f}{run.score.median():14,.0f}{run.level.mean():12.2f}"
    print(f"{number:<4}{means}{run.score.max():18,}")

# %% [markdown]
# The medians and the levels agree. The means are all over the place, and the last column shows why: in a
# mean of 1,000 games, one game can outweigh the other 999. A spread like this has a **heavy tail**.
#
# Here are the means of all 200 runs, with the study's two figures among them. (Its learner is called Q-learning: lesson 05 has that.) Each step along the axis is a
# factor of ten.

# %%
study = pk.published("drop7")["mean score"]
marks = {"the study's learner": study["Q-learning"], "the study's random": study["random"]}
means = np.array([run.score.mean() for run in runs])

ratios = np.maximum(means[:100] / means[100:], means[100:] / means[:100])
gap = study["random"] / study["Q-learning"]
print(f"The study's means differ by a factor of {gap:.1f}.")
print(f"Of 100 pairs of identical agents, {np.sum(ratios >= gap)} differ by more.")
pk.plot.histogram({"random": means}, "mean of 1,000 games", marks, log=True, y="% of runs")

# %% [markdown]
# To be fair, the study puts the gap down to chance as well. We can do better than suspect it.
#
# ## An interval for anything
#
# The median looks trustworthy. But how much of *it* is luck? Lesson 01's formula is only for means. We
# would like to repeat the experiment many times, as we just did, but real experiments are expensive.
#
# The **bootstrap** (Efron 1979) repeats it on paper. It treats the games that we have as if they were all the
# games there are, and draws a new sample from them: as many again, *with replacement*. From the scores 10,
# 20 and 60:
#
# | resample | its median |
# |---|---|
# | 20, 60, 20 | 20 |
# | 10, 10, 60 | 10 |
# | 60, 20, 60 | 60 |
#
# Do that thousands of times. The middle 95% of the results is the interval.
#
# ### Exercise 02.1
#
# Draw `resamples` new samples, and apply `statistic`, a function such as `np.median`, to each. Return the
# 2.5th and the 97.5th percentile of the results.
#
# `rng.choice(scores, n)` draws `n` scores with replacement, and `np.percentile(values, 2.5)` is the value 2.5% of the way along the sorted list.


# %% exercise="02.1"
def bootstrap_interval(
    scores: list[float], statistic, rng: np.random.Generator, resamples: int = 2000
) -> tuple[float, float]:
    """The low and the high end of a 95% interval for statistic(scores)."""
    ### BEGIN SOLUTION
    scores, results = np.array(scores), []
    for _ in range(resamples):
        resample = rng.choice(scores, len(scores))
        results.append(statistic(resample))
    return np.percentile(results, 2.5), np.percentile(results, 97.5)
    ### END SOLUTION


# %%
pk.check("02.1", bootstrap_interval)

# %% [markdown]
# A 95% interval makes a promise that we can test. We take all 200,000 games as the truth, make an interval
# from each of 40 runs, and count how many hold that truth.
#
# *Predict: about 38 of the 40, in all three rows?*

# %%
interval, rng = pk.use("02.1", bootstrap_interval), np.random.default_rng(0)
for column, statistic in [("level", np.mean), ("score", np.median), ("score", np.mean)]:
    truth = statistic(np.concatenate([run[column] for run in runs]))
    ends = [interval(run[column].tolist(), statistic, rng, 500) for run in runs[:40]]
    held = sum(low <= truth <= high for low, high in ends)
    print(f"{statistic.__name__:>6} {column}: {truth:16,.2f} lies in {held} of 40 intervals")

# %% [markdown]
# For the level and the median, the promise is kept. For the mean score it is broken badly. That mean is made
# of chains so rare that most runs never see one, and no method can resample a game that it does not have. The
# cure is not a cleverer interval but a better measure. That is why the kit ranks Drop7 agents by how long they last.
#
# ## The same luck for both
#
# Now to Tetris, and a subtler question. We borrow a good agent, which lesson 03 explains, and change one of its
# settings a little, from −4 to −3.9. Did that help? A board just 5 rows high keeps the games short.
#
# With the same seed, both agents get the same pieces. So we can compare them game by game:

# %%
low_board = pk.make("tetris", height=5)
weights = low_board.agent("dellacherie").weights
changed = low_board.agent("weighted", weights=weights | {"holes": -3.9})

new = pk.evaluate(low_board, changed, games=1000).table.lines.tolist()
old = pk.evaluate(low_board, "dellacherie", games=1000).table.lines.tolist()
print("lines, new:", *(f"{lines:4}" for lines in new[:14]))
print("lines, old:", *(f"{lines:4}" for lines in old[:14]))

# %% [markdown]
# The games differ hugely, but they rise and fall *together*. Subtract them, and the shared luck cancels.
#
# Take 105, 22 and 63 against 100, 20 and 55. Each list is spread widely, but the differences are 5, 2 and 8. Their mean
# is 5, their standard deviation (with $n - 1$) is 3, and so the standard error is $3 / \sqrt 3 = 1.73$.
#
# ### Exercise 02.2
#
# Return the mean of the differences, first minus second, and the standard error of that mean.


# %% exercise="02.2"
def paired_difference(first: list[float], second: list[float]) -> tuple[float, float]:
    """(mean difference, its standard error), for games that were played on the same seeds."""
    ### BEGIN SOLUTION
    differences = np.array(first) - np.array(second)
    error = differences.std(ddof=1) / math.sqrt(len(differences))
    return differences.mean(), error
    ### END SOLUTION


# %%
pk.check("02.2", paired_difference)

# %% [markdown]
# How much does this **pairing** buy? We measure each standard error twice: on shared seeds, and on
# separate ones. Halving a standard error is worth four times the games.
#
# *Predict: will it help more for similar agents or for different ones, such as `bcts`, another of lesson 03's? In short games or in long ones?*

# %%
difference = pk.use("02.2", paired_difference)


def errors(game: pk.Game, agent, baseline, column: str) -> tuple[float, float]:
    """The standard error of a difference: on shared seeds, and on separate ones."""
    ours = pk.evaluate(game, agent, games=1000).table[column].tolist()
    theirs = [pk.evaluate(game, baseline, 1000, seed).table[column].tolist() for seed in (0, 1)]
    return difference(ours, theirs[0])[1], difference(ours, theirs[1])[1]


contests = {
    "Tetris, 5 rows, nearly the same agent": (low_board, changed, "dellacherie", "lines"),
    "Tetris, 8 rows, nearly the same agent": (pk.make("tetris", height=8), changed, "dellacherie", "lines"),
    "Tetris, 5 rows, another agent": (low_board, "bcts", "dellacherie", "lines"),
    "Drop7, first column against random": (game, "first", "random", "level"),
}  # fmt: skip
print(f"{'standard error':40}{'shared':>8}{'separate':>10}{'games saved':>13}")
for name, contest in contests.items():
    shared, separate = errors(*contest)
    print(f"{name:40}{shared:8.3f}{separate:10.3f}{1 - (shared / separate) ** 2:13.0%}")

# %% [markdown]
# Shared seeds help only while the two games stay alike. One different move changes the board, and from then
# on the same piece may be a gift to one agent and a disaster for the other. Pairing costs nothing, so
# `pk.compare` always does it. But do not count on it.
#
# The 95% interval of a difference is its mean ± 1.96 standard errors. If that leaves 0 out, `pk.compare` says "better" or "worse". If not, it says "cannot tell".
#
# ## How many games?
#
# Decide that *before* you run. Say that the differences have a standard deviation $s$, and the smallest gap that
# you care about is $d$. To be noticed, a gap must come out at 1.96 standard errors or more. Luck may shrink it, so
# we ask for a margin of 0.84 more, which is enough four times out of five. That makes 2.8:
#
# $$d \ge 2.8 \times \frac{s}{\sqrt n} \qquad\text{so}\qquad n \ge \left( \frac{2.8\, s}{d} \right)^2$$
#
# With $s = 100$ and $d = 30$, that is 87.1, so 88 games.
#
# ### Exercise 02.3
#
# Return the smallest whole number of games that is enough.


# %% exercise="02.3"
def games_needed(deviation: float, gap: float) -> int:
    """How many games for each agent will show this gap, four times out of five."""
    ### BEGIN SOLUTION
    return math.ceil((2.8 * deviation / gap) ** 2)
    ### END SOLUTION


# %%
pk.check("02.3", games_needed)

# %% [markdown]
# The study also gives mean levels: 5.59 for its learner and 5.56 for random. Could its 1,000 games have shown a
# gap that small?

# %%
needed = pk.use("02.3", games_needed)
deviation = np.std(runs[0].level - runs[1].level, ddof=1)
for levels in (1, 0.3, 0.03):
    print(f"A gap of {levels:4} levels takes {needed(deviation, levels):6,} games.")

# %% [markdown]
# No. But it would have shown a gap of 0.3, so the study did establish something: if its agent learned at all, it
# learned very little. Lesson 06 finds out why.
#
# ## The winner's curse
#
# One trap is left, and it catches careful people. You try many settings, keep the best, and report its score. Here
# are 50 "settings" that are all the random agent, with 40 games each.

# %%
settings = {f"setting {n}": run.level[:40].tolist() for n, run in enumerate(runs[:50])}
winner = max(settings, key=lambda name: np.mean(settings[name]))
low, high = interval(settings[winner], np.mean, rng)
truth = np.mean([run.level.mean() for run in runs])
print(f"{winner} reaches level {np.mean(settings[winner]):.2f} ({low:.2f} to {high:.2f}).")
print(f"Its true mean is {truth:.2f}.")

# %% [markdown]
# The winner was chosen *for* its luck, so its score includes that luck, and its interval is moved up with it. Here it only just holds the truth. The cure is to choose on some games, and
# measure on others.
#
# ### Exercise 02.4
#
# `results` maps each name to a list of scores. All the lists have the same, even length. Choose the name with the highest
# mean in the *first* half of its list. Return that name, and its mean in the *second* half.


# %% exercise="02.4"
def honest_winner(results: dict[str, list[float]]) -> tuple[str, float]:
    """(the best on the first half of the games, its mean on the second half)."""
    ### BEGIN SOLUTION
    half = len(next(iter(results.values()))) // 2
    chosen = max(results, key=lambda name: np.mean(results[name][:half]))
    return chosen, np.mean(results[chosen][half:])
    ### END SOLUTION


# %%
pk.check("02.4", honest_winner)

# %%
honest, claims = pk.use("02.4", honest_winner), {"best of 50": [], "chosen, then measured": []}
for first in range(0, 1000, 40):
    for some in (runs[:50], runs[50:100], runs[100:150], runs[150:]):
        trial = {str(n): run.level[first : first + 40].tolist() for n, run in enumerate(some)}
        claims["best of 50"].append(max(map(np.mean, trial.values())))
        claims["chosen, then measured"].append(honest(trial)[1])

for name, levels in claims.items():
    print(f"{name}: claims level {np.mean(levels):.2f} on average")
pk.plot.histogram(claims, "the level that is claimed", {"the truth": truth}, y="% of contests")

# %% [markdown]
# The honest claim wobbles more, as it rests on fewer games, but it wobbles around the truth. This is why the kit never
# trains on the games that `pk.evaluate` plays, and why you should change `seed=` for your final measurement.

# %% [markdown] question="02.q1"
# **Question 1.** A classmate runs `pk.compare`, gets "cannot tell", and writes: "The two agents are equally good."
# What is wrong with that? What could they write instead?
#
# ### BEGIN SOLUTION
# "Cannot tell" means that the interval for the difference includes 0. It may include large gaps too, if there were few
# games. They should give the interval: "any difference lies between −0.1 and +0.2 levels". If that is too wide to be
# useful, `games_needed` says how many more games to play.
# ### END SOLUTION

# %% [markdown] question="02.q2"
# **Question 2.** Another classmate adds 20 games at a time, and stops as soon as the interval leaves 0 out. Why will
# they find too many differences?
#
# ### BEGIN SOLUTION
# Each look is another chance for luck to carry the interval past 0, and they stop at the luckiest moment. It is the
# winner's curse, with moments in place of settings. The 5% risk holds for one look at a number of games that was fixed
# beforehand. With enough looks, even identical agents will be told apart.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - With a **heavy tail**, a mean is a few lucky games. Use a median, or a tamer measure.
# - The **bootstrap** gives an interval for any statistic, but only from what the sample holds.
# - **Pair** games by seed. It helps when the games stay alike.
# - Work out the **games needed** first. Choose on some games, and measure on others.
#
# **Stretch.** Test Question 2. Compare two of the `runs` after every 20 games, and count how many of 100 pairs are ever
# found to differ.
#
# **Sources.** Adam Zaffram, "Reinforcement Learning in Drop7" (undated; it cites sources from 2022). Bradley Efron,
# "Bootstrap Methods: Another Look at the Jackknife" (1979).
