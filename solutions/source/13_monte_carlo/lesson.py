# %% [markdown]
# A **Monte Carlo** method answers a question by trying it at random, many times. You will use one to play 2048 with no knowledge at all. Then you will write the only player
# in a study of Suika that beat its human, see where its plans go wrong, and meet one that does better still.

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.games.suika import Pile

tiles = pk.make("2048")
pk.play(tiles, "monte_carlo", seed=1)

# %% [markdown]
# ## Strength from random play
#
# That agent has no evaluation, no features and no training. To judge a move, it makes the move and then plays *at random* to the end of the game. One such imagined game is a **rollout**. Say that
# three rollouts after "left" earn 200, 500 and 260, and three after "up" earn 120, 40 and 380. The means are 320 and 180, so it plays left.
#
# Random play is terrible. But it is terrible after every move alike, so a position in which it lasts longer is probably a better position.
#
# ### Exercise 13.1
#
# Play random legal moves from `state` until the game is over. Return the sum of the rewards.


# %% exercise="13.1"
def rollout(game: pk.Game, state: pk.State, rng: np.random.Generator) -> float:
    """The points that random play earns from here on."""
    ### BEGIN SOLUTION
    total = 0
    while legal := game.actions(state):
        state, reward = game.step(state, legal[rng.integers(len(legal))], rng)
        total += reward
    return total
    ### END SOLUTION


# %%
pk.check("13.1", rollout)

# %% [markdown]
# ### Exercise 13.2
#
# Return a dict from each legal action to its mean over `rollouts` tries. One try is: make the move with `game.step`, and add its reward to a rollout from the state that follows. Step anew for each try, as the
# new tile is luck too.


# %% exercise="13.2"
def move_values(
    game: pk.Game, state: pk.State, rollouts: int, rollout, rng: np.random.Generator
) -> dict:
    """For each legal action, the mean of its reward plus a rollout."""
    ### BEGIN SOLUTION
    values = {}
    for action in game.actions(state):
        total = 0
        for _ in range(rollouts):
            next_state, reward = game.step(state, action, rng)
            total += reward + rollout(game, next_state, rng)
        values[action] = total / rollouts
    return values
    ### END SOLUTION


# %%
pk.check("13.2", move_values)

# %% [markdown]
# Here are your values for one position, beside those of the kit's compiled version. They are estimates, so they agree only when there are many rollouts.

# %%
roll, values_of = pk.use("13.1", rollout), pk.use("13.2", move_values)
board, rng = tiles.parse("256 128 32 8 / 8 16 64 4 / 4 8 2 . / 2 4 2 ."), np.random.default_rng(0)
rows = {f"yours, {n:,}": values_of(tiles, board, n, roll, rng) for n in (3, 30, 3000)}
rows["compiled, 30,000"] = tiles.agent("monte_carlo", rollouts=30_000)(tiles, board, rng).values

print(f"{'rollouts':18}", *(f"{move:>6}" for move in tiles.actions(board)))
for name, values in rows.items():
    print(f"{name:18}", *(f"{values[move]:6.0f}" for move in tiles.actions(board)))
board

# %% [markdown]
# The number of simulations for each decision is the agent's **budget**.
#
# *Predict: random play scores about 1,100, and lesson 09's hand-made evaluation nearly 20,000 at depth 1. Where will 100 rollouts land?*

# %%
budgets = {
    n: pk.evaluate(tiles, f"monte_carlo:rollouts={n}", games=20) for n in (1, 3, 10, 30, 100)
}
print("100 rollouts:", budgets[100].mean)
means = {n: results.mean.value for n, results in budgets.items()}
pk.plot.lines({"Monte Carlo": means}, x="rollouts for each move", y="mean score", log="x")

# %% [markdown]
# Thinking time alone buys real strength. All that it needed was a way to simulate the game.
#
# ## When simulation is dear
#
# In Suika, one move takes hundreds of times as long to simulate, and there are 500 of them to choose from. Rollouts to the end are out of the question. So Poelsma (2025) tries only some of the drops, looks only one or two turns
# ahead, and then judges the pile.
#
# A planner simulates with a **model** of the game. Ours is `game.model()`: a compiled copy of the physics engine, which is many times faster. We use a low box at first, to keep the games short.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
game = pk.make("suika", height=300)
model = game.model()
pile = model.parse("""
    next 2 4
    7 54 54
    5 146 38.5
    4 215 30.8
    3 268.4 23.1
    2 306 15.4
    6 453.8 46.2
    4 378.4 30.8
    1 118 84
""")
tries = {  # a key of 0 fixes the luck, so that the picture repeats
    f"x = {x}: {model.step(pile, x, 0)[1]} points": model.step(pile, x, 0)[0] for x in (303, 180)
}
pk.show({"before": pile} | tries, scale=0.7)

# %% [markdown]
# The study judges a turn by three things. `pile.circles` lists the circles, each with a `type`, `x`, `y` and `radius`. The last one in the list is the one just dropped, or what it has merged into.
#
# - **3 points** for each circle fewer than there would have been without a merge.
# - **1 point** if the pile is no higher than before. Its height is the greatest `y + radius`, or 0 if it is empty. Allow it 1 pixel.
# - **1 point** for each circle that touches the last one and is of the next type up. Two circles touch if the distance between their centres is at most the sum of their radii, plus 1 pixel.
#
# ### Exercise 13.3
#
# Return that sum; or −1000 if `after.lost`. `math.dist((x1, y1), (x2, y2))` is a distance.


# %% exercise="13.3"
def turn_reward(before: Pile, after: Pile) -> int:
    """How good the study finds the drop that led from `before` to `after`."""
    ### BEGIN SOLUTION
    if after.lost:
        return -1000

    def height(pile: Pile) -> float:
        return max((circle.y + circle.radius for circle in pile.circles), default=0)

    reward = 3 * (len(before.circles) + 1 - len(after.circles))
    reward += height(after) <= height(before) + 1
    last = after.circles[-1]
    for other in after.circles:
        gap = math.dist((other.x, other.y), (last.x, last.y)) - other.radius - last.radius
        reward += other.type == last.type + 1 and gap <= 1
    return reward
    ### END SOLUTION


# %%
pk.check("13.3", turn_reward)

# %% [markdown]
# Which drops are worth a simulation? The study has four rules for picking these **candidates**. A *twin* is a circle in `state.visible` whose type is `state.held`.
#
# | `rule` | the candidates |
# |---|---|
# | `"random"` | `count` random places |
# | `"steps"` | the middles of `count` equal strips: `int((i + 0.5) * 500 / count)` |
# | `"type_matching"` | `round(twin.x)` for each twin; or one random place, if there is none |
# | `"combined"` | the twins, and then random places until there are `count` |
#
# ### Exercise 13.4
#
# Return the list, with at most `count` entries. A place is a whole number from 0 to 499.


# %% exercise="13.4"
def candidates(state: Pile, rule: str, count: int, rng: np.random.Generator) -> list[int]:
    """The drops to simulate."""
    ### BEGIN SOLUTION
    twins = [round(circle.x) for circle in state.visible if circle.type == state.held]
    anywhere = rng.integers(500, size=count).tolist()
    if rule == "random":
        return anywhere
    if rule == "steps":
        return [int((i + 0.5) * 500 / count) for i in range(count)]
    if rule == "type_matching":
        return twins[:count] or anywhere[:1]
    return (twins + anywhere)[:count]
    ### END SOLUTION


# %%
pk.check("13.4", candidates)

# %% [markdown]
# We also know the *next* circle, so a simulation can go on for a second turn. To save time, the study tries just one place for it.
#
# ### Exercise 13.5
#
# Drop with `model.step(state, x, rng)`, and judge that turn with `turn_reward`. If `turns` is 2 and the game is not lost, drop again, at `second_drop(after, rng)`, and add that turn's reward. Ignore the game's own points.


# %% exercise="13.5"
def simulate(
    model: pk.Game,
    state: Pile,
    x: int,
    turns: int,
    turn_reward,
    second_drop,
    rng: np.random.Generator,
) -> float:
    """The reward of one imagined future, which begins with a drop at x."""
    ### BEGIN SOLUTION
    after, _ = model.step(state, x, rng)
    reward = turn_reward(state, after)
    if turns == 2 and not after.lost:
        later, _ = model.step(after, second_drop(after, rng), rng)
        reward += turn_reward(after, later)
    return reward
    ### END SOLUTION


# %%
pk.check("13.5", simulate)

# %% [markdown]
# Here is your planner at work. Each bar stands over a candidate, and its height is that drop's value.

# %%
judge, drops_of = pk.use("13.3", turn_reward), pk.use("13.4", candidates)
imagine = pk.use("13.5", simulate)


def planner(rule: str, count: int, turns: int):
    def second_drop(state: Pile, rng: np.random.Generator) -> int:
        return drops_of(state, "combined", 1, rng)[0]

    def agent(game: pk.Game, state: Pile, rng: np.random.Generator) -> pk.Choice:
        drops = rng.permutation(drops_of(state, rule, count, rng)).tolist()  # ties go at random
        values = {x: imagine(model, state, x, turns, judge, second_drop, rng) for x in drops}
        return pk.Choice.best(values)

    return agent


# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
thoughts = {rule: planner(rule, 25, 1)(game, pile, rng).values for rule in ("steps", "combined")}
pk.show({rule: pile.draw(values) for rule, values in thoughts.items()}, scale=0.9)

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
pk.play(game, planner("combined", 25, 2), seed=1, max_moves=40)

# %% [markdown]
# ## Score against budget
#
# *Predict: with only a few simulations, which rule is best? And with many?*

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
scores = {
    rule: {n: pk.evaluate(model, planner(rule, n, 1), games=12).mean.value for n in (1, 4, 16)}
    for rule in ("combined", "random", "type_matching")
}
assert scores["random"][16] > 1.3 * scores["random"][1]
pk.plot.lines(scores, x="simulations for each drop", y="mean score in the low box", log="x")

# %% [markdown]
# Knowledge saves simulations: "combined" does about as well with 4 as "random" does with 16. With more simulations, blind tries find the good drops too, including bounces that no rule would suggest. Type matching alone cannot use a larger budget, as there are never many twins.
#
# The study played in the full box, with 25 or 50 simulations. That takes too long for a lesson, so we measured its settings beforehand, in the model. They rest on 6 games each, and the study's on 30, so
# read only the large differences.

# %%
study, ours = pk.published("suika"), pk.measured("suika")
print(f"{'candidates, turns × simulations':46}{'the study':>10}{'ours':>8}{'its quartiles':>20}")
for name in study.index[study.turns.notna()]:
    if f"twin, {name}" not in ours.index:
        continue
    row = ours.loc[f"twin, {name}"]
    spread = f"{row['lower quartile']:,.0f} to {row['upper quartile']:,.0f}"
    print(f"{name:46}{study['median'][name]:10,.0f}{row['median']:8,.0f}{spread:>20}")

# %% [markdown]
# ## A model is not the world
#
# The study says that its planner "knows precisely what is going to happen". Ours does not. Each real drop is off by up to half a pixel, and the real engine is not the model. Let us see what that costs. On 800 positions, we simulate 30 drops, and
# pick the one that promises the most points. Then we make that drop in the real engine.
#
# *Predict: the model and the real engine agree on about 19 drops in 20. Will that hold for the drops that a planner picks?*

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
full = pk.make("suika")
piles = [s for n in range(16) for s in pk.play(full.model(), "type_matching", n).states[100:300:4]]
tried = {"any drop": [], "the most promising": []}
for state in piles:
    promises = {x: model.step(state, x, rng)[1] for x in drops_of(state, "steps", 30, rng)}
    chosen = rng.choice(list(promises)), max(promises, key=promises.get)
    for outcomes, x in zip(tried.values(), chosen, strict=True):
        outcomes.append((promises[x], full.step(state, x, rng)[1]))

print(f"{'':20}{'promised':>9}{'earned':>8}{'points lost':>14}{'falls short':>13}")
for name, outcomes in tried.items():
    promised, earned = np.transpose(outcomes)
    lost = f"{np.mean(promised - earned):.1f} ± {1.96 * np.std(promised - earned) / len(earned) ** 0.5:.1f}"
    print(
        f"{name:20}{promised.mean():9.1f}{earned.mean():8.1f}{lost:>14}{np.mean(earned < promised):13.0%}"
    )
assert 0.6 < earned.mean() / promised.mean() < 1

# %% [markdown]
# On an ordinary drop, the model's errors go both ways and nearly cancel. On the chosen drop they do not. This is the winner's curse of lesson 02. Out of 30 tries, the best is sometimes a freak bounce, so a planner *seeks out* the very
# drops on which its model is too hopeful.
#
# ## Past the study
#
# The kit's `best` mends three things.
#
# - **It measures the winners again.** A first pass picks ten finalists. Each is simulated twice more, with new luck, and with ten places for the next circle.
# - **It judges the pile, not the turn.** The study pays for any merge, even one that buries a small circle for ever. `best` has 18 features, such as how far twins lie apart, and what lies under a larger circle. Their weights were evolved in the model from a first guess, by lesson 04's cross-entropy method.
# - **It has learned what comes next.** Two turns are nothing in a game of over a thousand. So a small network looks at each circle, and guesses how the features' verdict will change over the next few dozen drops. This *value network* was trained by TD, as in lesson 08.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
best = full.agent("best")
print(*(f"{name} {weight:+.2f}" for name, weight in best.weights.items()), sep=", ")
pk.play(full, best, seed=1, max_moves=250).window(200, 250)

# %% [markdown]
# Here is the study's closing plot, with our players beside its own. All of ours were measured in the real engine. Each box runs from the lower to the upper quartile, and has a line at the median. If you finished a game of Suika in lesson 00, you are on it too.

# %%
players = {
    "random": ("random", "random"),
    "regression, not pretrained": ("regression, not pretrained",) * 2,
    "Q-learning": ("Q-learning, α 0.08", "q"),
    "DQN, as published": ("DQN, normal top view",) * 2,
    "type matching": ("type matching", "type matching"),
    "regression, pretrained": ("regression, pretrained",) * 2,
    "human": ("human", None),
    "Monte Carlo": ("Monte Carlo, combined, 2 × 50", "monte_carlo"),
    "DQN, repaired": (None, "dqn"),
    "best": (None, "best"),
}
columns = ["lower quartile", "median", "upper quartile"]
boxes = {
    whose: {name: table.loc[rows[n], columns] for name, rows in players.items() if rows[n]}
    for n, (whose, table) in enumerate({"the study": study, "ours": ours}.items())
}
if yours := pk.own_games(full):
    boxes["ours"]["you"] = np.percentile(yours, [25, 50, 75])
pk.plot.quartiles(boxes, x="score")

# %% [markdown] question="13.q1"
# **Question 1.** With endless rollouts, would the 2048 agent play perfectly?
#
# ### BEGIN SOLUTION
# No. Its means would become exact, but they are the values of *random* play from each position. A position that needs one precise move looks bad to it, as random play rarely finds that move. More rollouts remove the noise and leave this bias. To remove the
# bias too, the rollouts themselves must get better.
# ### END SOLUTION

# %% [markdown] question="13.q2"
# **Question 2.** You have 60 simulations for one drop. Why might 40 candidates, with 20 repeats of the best few, beat 60 candidates? When would it not?
#
# ### BEGIN SOLUTION
# With one try each, the winner is often the luckiest candidate rather than the best, and more candidates make that worse. Repeats tell a drop that always works from one that worked once. If the model were exact and the game had no luck, a repeat would
# give the same answer, and every simulation should go to a new candidate.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Rollouts** turn a simulator into a player, with no other knowledge.
# - When simulation is dear, pick a few **candidates**, look a short way, and evaluate. Knowledge and **budget** can stand in for each other.
# - A planner favours the drops on which its **model** is too hopeful. Measure the winners again.
#
# **Stretch.** Give `planner` a second look: simulate its best three candidates four more times, and choose by their means. Does it beat the same budget spent on new candidates?
#
# **Sources.** Julian Poelsma, "Creating an AI that plays Suika game" (2025).
