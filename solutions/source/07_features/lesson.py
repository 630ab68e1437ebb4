# %% [markdown]
# In lesson 03 you described a position by its features. In lesson 06 an agent learned from its rewards. Today you join the two. The result has 24 numbers where the
# Drop7 study's table had half a million, and lasts three times as long. You will also see that an agent learns exactly what it is paid for.

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.agents import linear
from puzzlekit.games.drop7 import FEATURES, Position

game = pk.make("drop7")
pk.play(game, "td", seed=1, max_moves=80)

# %% [markdown]
# This agent has learned to survive. The numbers beside the board are its guesses of how many more drops it will last.
#
# ## Features of a board
#
# We will judge a move by its **afterstate**: the board once the disc has landed and the chain has run. If a grey opens, the afterstate stops there, as its number is a matter of chance. It is shown as a `?`.

# %%
state = game.parse("next 2 / ....... / ....... / ..4.... / ..6.... / .61.7.. / .+1#5.. / 4##12#.")
after, points = game.afterstate(state, 0)
print(after.columns)
pk.show({"state": state, f"after column 0, with {points} points": after}, scale=0.7)

# %% [markdown]
# `columns` lists each column from the floor up. The **codes** 1 to 7 are numbers, 8 is a grey, 9 a cracked grey, and 10 a `?`.
#
# ### Exercise 07.1
#
# Return a list of 13 counts. The first ten are the discs with each code, from 1 to 10. The last three are the discs in row 5, row 6 and row 7, where row 1 is on the floor.


# %% exercise="07.1"
def tally(columns: tuple[tuple[int, ...], ...]) -> list[int]:
    """How many discs have each code, and how many lie in each of the top three rows."""
    ### BEGIN SOLUTION
    counts = [0] * 10
    for column in columns:
        for code in column:
            counts[code - 1] += 1
    crowding = [sum(len(column) >= row for column in columns) for row in (5, 6, 7)]
    return counts + crowding
    ### END SOLUTION


# %%
pk.check("07.1", tally)

# %% [markdown]
# Good features come from knowing the game. Look at the 1s in the middle of that board. Both of their runs are too long already, so they cannot break until other discs do. Call such a disc **stuck**.
#
# ### Exercise 07.2
#
# Count the numbered discs (codes 1 to 7) whose number is less than *both* of their runs. A disc's run down is the height of its column. Its run across goes on, to the left and right, as long as the columns there reach its row.


# %% exercise="07.2"
def stuck_discs(columns: tuple[tuple[int, ...], ...]) -> int:
    """How many numbered discs are too low for both of their runs."""
    ### BEGIN SOLUTION
    heights, stuck = [len(column) for column in columns], 0
    for x, column in enumerate(columns):
        for y, code in enumerate(column):
            if code < heights[x]:
                left = right = x
                while left > 0 and heights[left - 1] > y:
                    left -= 1
                while right < 6 and heights[right + 1] > y:
                    right += 1
                stuck += code < right - left + 1
    return stuck
    ### END SOLUTION


# %%
pk.check("07.2", stuck_discs)

# %% [markdown]
# We divide the counts by 10, so that all the features are of about the same size. We also add a feature that is always 1. Its weight is the value to start from, before any disc is counted.

# %%
tally_of, stuck_in = pk.use("07.1", tally), pk.use("07.2", stuck_discs)


def my_features(after: Position) -> np.ndarray:
    columns = after.columns
    return np.array([10, *tally_of(columns), stuck_in(columns)]) / 10


dict(zip(FEATURES, my_features(after).tolist(), strict=False))

# %% [markdown]
# ## Learning the weights
#
# As in lesson 03, a value is a weighted sum of features $x_i$, which NumPy writes `weights @ x`:
#
# $$V = w_1 x_1 + w_2 x_2 + \dots$$
#
# As in lesson 05, each move gives us a better guess, the **target**: the next reward, plus $\gamma$ times the value of the next afterstate. But there is no entry in a table to move towards it. We have to move the weights.
#
# Say that the weights are 10 and −2, and the features 1 and 3. Then $V = 10 - 6 = 4$. If the target is 9, the **error** is 9 − 4 = 5. Which weight should change more? Adding 1 to the first adds 1 to $V$. Adding 1 to the second adds 3. So *the slope of $V$
# against a weight is that weight's feature*, and we move each weight in proportion to its slope:
#
# $$w_i \leftarrow w_i + \alpha \times \text{error} \times x_i$$
#
# With $\alpha = 0.05$ the weights become 10.25 and −1.25, and $V$ becomes 6.5. The list of all the slopes is called the **gradient**, and this is a **gradient step**. Neural networks learn by the very same step.
#
# ### Exercise 07.3
#
# Return the new weights, as an array.


# %% exercise="07.3"
def linear_update(weights: np.ndarray, x: np.ndarray, target: float, alpha: float) -> np.ndarray:
    """The weights after one gradient step towards the target."""
    ### BEGIN SOLUTION
    error = target - weights @ x
    return weights + alpha * error * x
    ### END SOLUTION


# %%
pk.check("07.3", linear_update)

# %% [markdown]
# The kit supplies the loop. On each move, it takes the action with the highest reward plus $\gamma V$, where a lost game has $V = 0$. Games last hundreds of drops, so $\gamma$ is 0.995, with which a reward 200 drops ahead still counts for a third. After each game it calls your update for every move, the last one first. Learning from the difference between one value and the next is called **temporal-difference** learning, or **TD**. To learn faster, the kit makes each target partly from the rewards that really followed. That is TD(λ), where λ says how large a part.
#
# We start with the study's reward: the points, and −10 for losing.
#
# *Predict: random play reaches level 5.6. How far will this get?*

# %%
update = pk.use("07.3", linear_update)


def train(game: pk.Game, features, reward, games: int) -> tuple[linear.LinearTD, list[float]]:
    size = len(features(game.start(0)))
    learner = linear.LinearTD(features, np.zeros(size), reward, gamma=0.995)
    run = learner.episodes(game, update, games, alpha=0.02)
    return learner, pk.track(run, games, measure=game.headline)


def points_reward(points: float, lost: bool) -> float:
    return points - 10 * lost


by_points, _ = train(game, my_features, points_reward, 400)
print("level:", pk.evaluate(game, by_points, games=200).mean_of("level"))
print("weights:", *(f"{weight:,.0f}" for weight in by_points.weights[:6]), "...")

# %% [markdown]
# That is little better than lesson 06's small table, and the weights are in the millions. Lesson 02 showed why. Most rewards are 0 or 7, and then one chain pays millions. That single error throws every weight far off, and beside it −10 for losing is nothing. How this agent plays depends mostly on its last lucky chain.
#
# ## What are we paying for?
#
# The reward does not have to be the score. It is how we *tell* the agent what we want, and we are free to choose it. The study proposes a more even one as future work.
#
# ### Exercise 07.4
#
# Write a reward with three dials. A move that loses earns `-penalty`, and nothing else. Any other move earns
#
# $$\text{alive} + \text{greed} \times \log_7 (1 + \text{points}).$$
#
# The logarithm tames a chain: 7 points count about 1, and 7⁶ points about 6. In Python, $\log_7 n$ is `math.log(n, 7)`.


# %% exercise="07.4"
def shaped_reward(points: float, lost: bool, alive: float, greed: float, penalty: float) -> float:
    """What the agent is paid for one move."""
    ### BEGIN SOLUTION
    if lost:
        return -penalty
    return alive + greed * math.log(1 + points, 7)
    ### END SOLUTION


# %%
pk.check("07.4", shaped_reward)

# %% [markdown]
# *Predict: what will each of these three teach? The last is a common choice in mazes, where it means "hurry up".*

# %%
shaped = pk.use("07.4", shaped_reward)
rewards = {
    "1 for each drop": lambda points, lost: shaped(points, lost, alive=1, greed=0, penalty=0),
    "tamed points": lambda points, lost: shaped(points, lost, alive=0, greed=1, penalty=0),
    "−1 for each drop": lambda points, lost: shaped(points, lost, alive=-1, greed=0, penalty=0),
}
trained = {name: train(game, my_features, reward, 400) for name, reward in rewards.items()}

for name, (learner, _) in ({"the points": (by_points, [])} | trained).items():
    results = pk.evaluate(game, learner, games=200)
    level, median = results.mean_of("level"), np.median(results.scores)
    print(f"{name:18} level {level!s:28} median score {median:7,.0f}")
curves = {name: levels for name, (_, levels) in trained.items()}
pk.plot.curves(curves, y="mean level", marks={"the study": 5.59})

# %% [markdown]
# The agent with tamed points scores far more *points* than the one that was paid in full. The one that is paid only to stay alive starts more slowly, as all its news comes at the end of a game. After that their two curves overlap, so do not make much of which one won the test: the weights wander, and we stopped them somewhere. And the agent that is charged for each drop has learned, very well, to lose as fast as it can.
#
# ## More features
#
# The kit has your 15 features compiled, and nine more. Let us check that yours are its first 15, and then train your update on all 24, for longer. We pay for survival, because then a value is simply a number of drops, which we can read.

# %%
boards = pk.play(game, "random", seed=0).states
boards += [after for board in boards for _, after, _ in game.afterstates(board)]
same = [np.allclose(my_features(board), game.features(board)[:15]) for board in boards]
print(f"The two agree on {sum(same)} of {len(boards)} boards.")

survivor, levels = train(game, game.features, rewards["1 for each drop"], 1500)
results = pk.evaluate(game, survivor, games=400, seed=1)
pk.record("my linear agent", results, exercise="07.3")
print("On new games, level", results.mean_of("level"))

# %% [markdown]
# Unlike a table, these weights can be read. Each says how many drops one more of that thing is worth, if all else stays the same. These are the nine new features:
#
# | feature | counts |
# |---|---|
# | buried greys; greys touched | greys right under a grey; greys with a number beside them |
# | adjacent ones | pairs of 1s that touch |
# | until rise | the drops left before the next row of greys |
# | one short across; one short down | numbers that one more disc in that run would break |
# | too long across | numbers less than their run across |
# | stuck low | the same, with at least that many discs under them |
# | roughness | the steps in height between neighbouring columns |
#
# *Predict: what is the worst thing to have on the board?*

# %%
ranked = sorted(zip(survivor.weights[1:] / 10, FEATURES[1:], strict=True))
for drops, name in ranked[:6] + ranked[-3:]:
    print(f"{drops:+5.1f}  {name}")

# %%
pk.play(game, survivor, seed=2)

# %% [markdown]
# ## Against people
#
# Klein and Friedmann (2018) also learned a linear value, from six features, and they measured human players too. Their rules are harsher, with a rise every five drops, and they count drops. The kit has them as `rules="stanford"`.
#
# A weighted sum has a limit: a 1 always costs the same, wherever it lies. So we also train an **n-tuple network**, which adds a weight for every small pattern of neighbouring cells. Lesson 08 shows how those work. It is compiled, and learns by the same step.

# %%
stanford = pk.make("drop7", rules="stanford")
mine, _ = train(stanford, stanford.features, rewards["1 for each drop"], 2500)
network = pk.train(stanford, "td", games=30_000)

theirs = pk.published("drop7")["mean"]
agents = {"random": "random", "your linear agent": mine, "n-tuples": network.agent}
for name, agent in agents.items():
    print(f"{name:28}", pk.evaluate(stanford, agent, games=500).mean_of("moves"))
for name in ("random", "linear", "humans"):
    print(f"{f'Klein and Friedmann, {name}':28}", theirs[f"stanford, {name}"])

# %% [markdown]
# Your agent passes theirs, and the network comes close to their human players. In lesson 09, a little search takes it past them.

# %% [markdown] question="07.q1"
# **Question 1.** One update changes the value of *every* board. Why is that the whole point? How can it also do harm?
#
# ### BEGIN SOLUTION
# No board comes back, so what is learned on one is useful only if it carries over to others, and shared weights do that. But a mistake carries over as well. One huge reward moved every weight, and so spoiled the values of all boards at once. In a table it would have
# spoiled a single entry.
# ### END SOLUTION

# %% [markdown] question="07.q2"
# **Question 2.** Suppose that we keep −1 for each drop, and add a penalty for losing. With $\gamma = 0.98$, how large must it be before the agent wants to live?
#
# ### BEGIN SOLUTION
# Living for ever is worth −1 − 0.98 − 0.98² − … = −1 / (1 − 0.98) = −50. Losing now is worth −penalty. So the penalty must be more than 50. What an agent does depends on how whole futures compare, not on whether one reward sounds good or bad.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A **linear value** is a weighted sum of features. What it learns on one position carries over to all.
# - A **gradient step** moves each weight by $\alpha$ × error × its feature.
# - An agent learns what it is paid for. Keep rewards small and even, and pay for what you really want.
#
# **Stretch.** Add a feature of your own to `my_features`, and measure whether it helps. Then try `alpha=0.3` in `train`, and explain the error that you get.
#
# **Sources.** Adam Zaffram, "Reinforcement Learning in Drop7" (undated; it cites sources from 2022). Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018). Richard Sutton and Andrew Barto, "Reinforcement Learning: An Introduction" (2018), chapter 9.
