# %% [markdown]
# Suppose that you know the rules of a game, but nothing about how to play it well. You can still imagine many
# random games after each possible move, and see which move does best. In this lesson that simple idea plays 2048
# well, and then plays Suika, where each imagined move is expensive.
#
# By the end you will be able to:
#
# - estimate the worth of a move from random games, and say what that estimate means;
# - spend a small number of simulations well;
# - explain why a planner is too hopeful about the move that it picks;
# - write a whole Monte Carlo agent, and run it on a new game.
#
# Run the cell and press **Play**, to see the first 600 moves of a game. This agent has no features and has had no training.

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.games.suika import Pile

tiles = pk.make("2048")
pk.play(tiles, "monte_carlo", seed=1, max_moves=600)

# %% [markdown]
# # Sitting 1: strength from random play
#
# *About 45 minutes.*
#
# ## Rollouts
#
# To judge a move, the agent makes the move in its imagination, and then plays *at random* until the game is over. One
# such imagined game is a **rollout**. The sum of its rewards is called its *return*. One return says little, because it
# depends so much on luck. So the agent plays several rollouts after each move, and takes their mean.
#
# The diagram shows three rollouts for each legal move of a real position. Each bend in a line is one move, and the number
# at its end is the return.

# %% [markdown] diagram="fan_of_rollouts"
# From one board of 2048, each legal move is followed by three random games of different lengths. The agent takes the mean
# of their points, and plays the move whose mean is highest.

# %% [markdown]
# The three tries of "up" earn 144, 200 and 1,736. Their mean, 693, is the highest, so this agent would play "up". That
# choice rests on one lucky rollout, and we will soon see whether more rollouts agree. In general, for $n$ tries of an action $a$ in a state $s$,
#
# $$Q(s, a) \approx \frac{G_1 + G_2 + \dots + G_n}{n}.$$
#
# Here $G_i$ is the return of the $i$-th try, including the reward of $a$ itself. $Q(s, a)$ is the return that we would get on
# average, if we took the action $a$ in the state $s$ and played at random afterwards.
#
# Estimating a number by random trials is called a **Monte Carlo method**. This agent is called **flat Monte Carlo**, because it
# keeps a mean only for each first move, and remembers nothing about the later moves. A *policy* is a rule for choosing actions, and the one that is used
# inside the rollouts is the **rollout policy**. Ours is random.
#
# Why should bad play tell us anything about good play? Because the same policy follows every first move. So, apart from luck,
# a difference between two means must come from the first moves. If even random play lasts a long time after a move, that move has probably left
# a safe position.
#
# > **Algorithm: flat Monte Carlo**
# >
# > ```text
# > for each legal action a in the state s:
# >     repeat n times:
# >         take a in s, and observe the reward r and the next state s′   ◀ 13.2
# >         G ← r
# >         while s′ is not terminal:                                     ◀ 13.1
# >             take a random legal action in s′                          ◀ 13.1
# >             G ← G + its reward, and s′ ← the next state               ◀ 13.1
# >     Q(s, a) ← the mean of these n returns G                           ◀ 13.2
# > play the action with the highest Q(s, a)
# > ```
#
# The arrow ← means "becomes", and a *terminal* state is one in which the game is over. The agent keeps nothing from one move to the
# next. It does all of this again in each new state. Here is the position of the diagram, for you to test your code on.

# %%
board = tiles.parse("256 128 32 8 / 8 16 64 4 / 4 8 2 . / 2 4 2 .")
rng = np.random.default_rng(0)
board

# %% [markdown]
# ### Exercise 13.1
#
# Play random legal moves from `state` until the game is over, and return the sum of the rewards. `game.actions(state)` is a tuple,
# which is empty once the game is over. `game.step(state, action, rng)` returns `(next_state, reward)`. Take all luck from `rng`:
# `actions[rng.integers(len(actions))]` picks one of the `actions` at random.
#
# ```python
# returns = [rollout(tiles, board, rng) for _ in range(3000)]
# np.mean(returns)  # should give about 385
# ```


# %% exercise="13.1"
def rollout(game: pk.Game, state: pk.State, rng: np.random.Generator) -> float:
    """The points that random play earns from this state until the game is over."""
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
# Return a dict from each legal action to its mean return over `rollouts` tries. In one try, take the action with `game.step`, and add
# its reward to a rollout from the state that follows. Call `game.step` again for each try, because the new tile is luck too. You are
# given the function `rollout(game, state, rng)`. In this example it always returns 100, and "up" and "down" each merge two tiles, for 4 points.
#
# ```python
# values = move_values(tiles, board, 3, lambda game, state, rng: 100, rng)
# values  # should give {'up': 104.0, 'right': 100.0, 'down': 104.0}
# ```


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
# ## It works in a maze
#
# First try a game that is small enough to see all at once. In this maze the exit pays 10 points, the pit costs 10, and either one ends
# the game. The next cell runs your functions on every square of the maze. On each square it draws the highest mean return, and an arrow for the move that has it.
#
# *Predict: a random walk from the start ends in the pit more often than at the exit. Will the arrows still lead to the exit?*

# %%
your_rollout = pk.use("13.1", rollout)
your_move_values = pk.use("13.2", move_values)

maze = pk.make("maze", layout="..E/..X/S..", noise=0)
best_means = {}
arrows = {}
for state in maze.states():
    means = your_move_values(maze, state, 600, your_rollout, rng)
    arrows[state] = max(means, key=means.get)
    best_means[state] = max(means.values())
maze.draw_values(best_means, arrows)

# %% test=true
assert pk.play(maze, lambda game, state, rng: arrows[state], max_moves=10).score == 10
assert best_means[maze.start(0)] < 0

# %% [markdown]
# Follow the arrows from the start, at the bottom left: they lead to the exit. So this agent earns 10, although its own estimate at the start is
# negative. The estimates describe *random* play, and the agent is much better than that, because it chooses the best mean again at every move.
# The means only need to put the moves in the right order.
#
# ## How many rollouts?
#
# Back in 2048, the next cell estimates the values of our position several times, with few rollouts and with many.

# %%
print("rollouts     up  right   down   best")
for rollouts in (3, 3, 3, 1000, 1000, 1000):
    means = your_move_values(tiles, board, rollouts, your_rollout, rng)
    best = max(means, key=means.get)
    print(f"{rollouts:8} {means['up']:6.0f} {means['right']:6.0f} {means['down']:6.0f}   {best}")

# %% [markdown]
# With 3 rollouts the means jump about by hundreds of points, so the choice is unreliable. With 1,000 they vary much less, and "down" is clearly best, so the diagram's "up" was luck. As in
# lesson 01, the standard error of a mean is proportional to $1/\sqrt{n}$, so halving the error takes four times as many rollouts. The amount of simulation that an
# agent may use for one decision is its **budget**. The next cell plays 20 games at each budget, with the kit's faster version of this agent.
#
# *Predict: random play scores about 1,100. What will one rollout for each move score? And 100?*

# %%
mean_scores = {}
for rollouts in (1, 3, 10, 30, 100):
    results = pk.evaluate(tiles, f"monte_carlo:rollouts={rollouts}", games=20)
    mean_scores[rollouts] = results.mean.value
    print(f"rollouts = {rollouts:3}: {results.mean}")
pk.plot.lines({"flat Monte Carlo": mean_scores}, "rollouts for each move", "mean score", log="x")

# %% [markdown]
# Even one rollout for each move scores about four times as much as random play, and 100 score about 34,000. We gave the agent no knowledge of 2048 at all. It needs only a way to simulate the game, and time to use it.

# %% [markdown] question="13.q1"
# **Question 1.** With an unlimited number of rollouts, would the 2048 agent play perfectly?
#
# ### BEGIN SOLUTION
# No. Its means would become exact, but they are the values of *random* play from each position. A position that is good only if one precise move follows looks bad to it, because random play rarely finds that move. More rollouts remove the noise, but they leave this bias. To remove the bias too, the rollout policy itself must get better.
# ### END SOLUTION

# %% [markdown]
# ### By hand: what random rollouts estimate
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("13.a", seed=1, answer=None)

# %% [markdown]
# # Sitting 2: when simulation is expensive
#
# *About 75 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# In Suika you drop circles, which are drawn as fruit, into a box. Two circles of the same type merge into one of the next type when they touch, which earns points. The game is lost
# when the pile reaches the top. There are 500 places to drop a circle, and each drop needs a physics engine, so rollouts to the end would take far too long.
#
# Poelsma (2025) wrote a Monte Carlo player for Suika. Of all his agents, only this one scored more than the person he tested. It saves time in three ways, and you will
# write each of them:
#
# 1. It judges a drop with an *evaluation function*, a quick estimate of how good the result is, in place of a rollout.
# 2. It tries only some of the 500 places.
# 3. It looks only one or two turns ahead.
#
# An agent that chooses by simulating is a *planner*, and what it simulates with is its *model* of the game. Ours is `suika.model()`, a faster copy of the physics
# engine. We use a low box, to keep the games short. Here the model imagines two drops on one pile.

# %%
# NBVAL_IGNORE_OUTPUT
suika = pk.make("suika", height=300)
model = suika.model()
pile = model.parse("""
    next 2 4
    7 54 54
    5 146 38.5
    4 215 30.8
    3 268.4 23.1
    2 306 15.4
    6 453.8 46.2
    4 378.4 30.8
    1 113.2 71
""")
pictures = {"before": pile}
for x in (303, 180):
    imagined, points = model.step(pile, x, rng)
    pictures[f"a drop at x = {x} earns {points}"] = imagined
pk.show(pictures, scale=0.7)

# %% [markdown]
# In the text of a pile, `next 2 4` says that we hold a circle of type 2, and that a 4 comes next. Each other line gives a circle's type, and the x and y of its centre, with y measured up from the floor. The first drop lands
# on a circle of its own type, and starts a chain of merges. The second merges with nothing.
#
# ## Judging a drop
#
# Poelsma's evaluation function compares the pile before a drop with the pile after it, and adds up three things. Its points are only for comparing drops, and are not the game's score.
#
# - **3 points for each merge.** A drop adds one circle, and each merge removes one. So if 5 circles become 4, there were 2 merges.
# - **1 point if the pile has not risen** by more than 1 pixel. Its height is the greatest `y + radius`, or 0 if the box is empty.
# - **1 point for each circle that touches the new circle and is exactly one type larger**, because that prepares a chain of merges. Two circles touch if the distance between their
#   centres is at most the sum of their radii, plus 1 pixel.

# %% [markdown] diagram="judged_turn"
# A 2 is dropped on a 2, and they merge into a 3 that touches a 4. The merge earns 3 points, the unchanged height earns 1, and the touch earns 1, which makes 5.

# %% [markdown]
# ### Exercise 13.3
#
# Return that sum, or −1000 if `after.lost` is true. `pile.circles` lists the circles, and each has a `type`, `x`, `y` and `radius`. The last circle in `after.circles` is the
# new one: the circle that was dropped, or what it has merged into. `math.dist((x1, y1), (x2, y2))` gives a distance. This example is the drop in the diagram:
#
# ```python
# before = model.parse("next 2 1 \n 4 153 30.8 \n 2 100 15.4")
# after = model.parse("next 1 1 \n 4 153 30.8 \n 3 100 23.1")
# turn_reward(before, after)  # should give 5
# ```


# %% exercise="13.3"
def turn_reward(before: Pile, after: Pile) -> int:
    """Poelsma's evaluation of the drop that led from `before` to `after`."""
    ### BEGIN SOLUTION
    if after.lost:
        return -1000

    def height(pile: Pile) -> float:
        return max((circle.y + circle.radius for circle in pile.circles), default=0)

    reward = 3 * (len(before.circles) + 1 - len(after.circles))
    if height(after) <= height(before) + 1:
        reward += 1
    last = after.circles[-1]
    for other in after.circles:
        gap = math.dist((other.x, other.y), (last.x, last.y)) - other.radius - last.radius
        if other.type == last.type + 1 and gap <= 1:
            reward += 1
    return reward
    ### END SOLUTION


# %%
pk.check("13.3", turn_reward)

# %% [markdown]
# ## Choosing which drops to try
#
# The actions that a planner chooses to simulate are its **candidates**. Poelsma compares four rules for picking them. Two of the rules use a little knowledge of the game: it is often good
# to drop a circle on a *twin*, a circle of the same type that is not buried. The twins are the circles in `state.visible` whose `type` is `state.held`.
#
# | `rule` | The candidates |
# |---|---|
# | `"random"` | `count` random places |
# | `"steps"` | the middles of `count` equal strips of the box: `int((i + 0.5) * 500 / count)` for `i` from 0 to `count - 1` |
# | `"type_matching"` | the place of each twin, as a whole number such as `round(twin.x)`; or one random place, if there is no twin |
# | `"combined"` | the places of the twins, if any, and then random places until the list has `count` entries |
#
# ### Exercise 13.4
#
# Return the list of candidates for the given rule. It must never have more than `count` entries, even if there are more twins. A place is a whole number from 0 to 499, and
# `rng.integers(500)` draws one.
#
# ```python
# candidates(pile, "steps", 4, rng)  # should give [62, 187, 312, 437]
# candidates(pile, "type_matching", 4, rng)  # should give [306]
# ```


# %% exercise="13.4"
def candidates(state: Pile, rule: str, count: int, rng: np.random.Generator) -> list[int]:
    """The places at which to simulate a drop."""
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
# ## Looking two turns ahead
#
# The game also shows us the *next* circle, so a simulation can go on for a second turn. Trying 50 places for the second circle after each of 50 for the first would take 2,500 drops. So
# Poelsma tries just one place for the second circle.
#
# ### Exercise 13.5
#
# You are given the functions `turn_reward` and `second_drop` as arguments. Drop a circle with `model.step(state, x, rng)`, and judge that turn with `turn_reward`. If `turns` is 2 and the game is not lost, drop again, at the place `second_drop(after, rng)`, where `after` is
# the pile after the first drop. Judge the second turn by the piles just before and after it, and return the sum for both turns. Ignore the points that `model.step` returns. In this example every turn is worth 1, and the second drop is at 400:
#
# ```python
# total = simulate(
#     model, pile, 180, 2, lambda before, after: 1, lambda after, rng: 400, rng
# )
# total  # should give 2
# ```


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
    """The evaluation of one or two imagined turns, which begin with a drop at x."""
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
# In the next cell, `planner` takes three settings and returns an agent, built from your functions. The agent simulates each candidate once, and `pk.Choice.best` picks the one
# with the highest value. The second drop aims at a twin, if there is one.

# %%
your_turn_reward = pk.use("13.3", turn_reward)
your_candidates = pk.use("13.4", candidates)
your_simulate = pk.use("13.5", simulate)


def second_drop(state: Pile, rng: np.random.Generator) -> int:
    return your_candidates(state, "combined", 1, rng)[0]


def planner(rule: str, count: int, turns: int):
    def agent(game: pk.Game, state: Pile, rng: np.random.Generator) -> pk.Choice:
        places = list(your_candidates(state, rule, count, rng))
        rng.shuffle(places)  # so that ties are broken at random
        values = {}
        for x in places:
            values[x] = your_simulate(model, state, x, turns, your_turn_reward, second_drop, rng)
        return pk.Choice.best(values)

    return agent


# %% [markdown]
# Here it plays 30 drops. Beside the box, the replay lists the best candidates for each drop, with their values.

# %%
# NBVAL_IGNORE_OUTPUT
pk.play(suika, planner("combined", count=25, turns=2), seed=1, max_moves=30)

# %% [markdown]
# ## Knowledge or budget?
#
# Now three rules play 12 games each in the low box, with three budgets, looking one turn ahead. The physics differs a little between computers, so your figures will not be exactly ours.
#
# *Predict: which rule is best with one simulation for each drop? Which gains least from having 16?*

# %%
# NBVAL_IGNORE_OUTPUT
scores = {}
for rule in ("combined", "random", "type_matching"):
    scores[rule] = {}
    for count in (1, 4, 16):
        mean = pk.evaluate(model, planner(rule, count, turns=1), games=12).mean
        scores[rule][count] = mean.value
        print(f"{rule:14} simulations = {count:2}: {mean}")
pk.plot.lines(scores, x="simulations for each drop", y="mean score in the low box", log="x")

# %% test=true
assert scores["random"][16] > 1.3 * scores["random"][1]
assert scores["combined"][4] > scores["random"][4]
assert scores["type_matching"][16] < scores["combined"][16]

# %% [markdown]
# With one candidate there is nothing to choose between, so the two rules that aim at a twin play alike. Their mean is higher than that of `"random"`, although 12 games give wide intervals.
# With 16 simulations, `"random"` does about as well as `"combined"` does with 4. So a larger budget can replace some knowledge. Type matching gains least,
# because there are only a few twins to try, however large the budget is.
#
# Poelsma played in the full box, with 25 or 50 simulations. That takes too long for a lesson, so we measured his settings beforehand, with 30 games each in the real engine. The table gives median scores, and the quartiles between which the middle half of our games lie. "2 × 25" means two turns and 25
# candidates, which costs as many drops as "1 × 50".

# %%
published = pk.published("suika")
measured = pk.measured("suika")
print("rule      turns × count   Poelsma    ours   our quartiles")
for rule in ("random", "steps", "combined"):
    for setting in ("1 × 50", "2 × 25"):
        name = f"Monte Carlo, {rule}, {setting}"
        his = published.loc[name, "median"]
        ours = measured.loc[name]
        quartiles = f"{ours['lower quartile']:,.0f} to {ours['upper quartile']:,.0f}"
        print(f"{rule:9} {setting:>13} {his:9,.0f} {ours['median']:7,.0f}   {quartiles}")

# %% [markdown]
# For the same cost, looking two turns ahead shows no clear gain over one. Poelsma's medians stay about the same or fall. Ours rise, but by much less than the spread between games, and 30 games cannot tell that from luck. Our guess is that one try for the second circle adds
# nearly as much noise as information: a good first drop looks bad whenever that one try is unlucky. Our medians are all higher than his, but he does not give the sizes of his circles, so our game is not exactly the same.
#
# ## A model is not the real game
#
# Poelsma writes that his planner "knows precisely what is going to happen". Ours does not. Each real drop is off by up to half a pixel, and the real physics engine differs a little from the model. To measure the effect, we collect 800
# piles. On each, the model simulates 30 drops. We then make two of them in the real engine: one chosen at random, and the one that promised the most points.
#
# *Predict: will the real points fall short of the promise more often for one of these two?*

# %%
# NBVAL_IGNORE_OUTPUT
real_game = pk.make("suika")
piles = []
for seed in range(16):
    replay = pk.play(real_game.model(), "type_matching", seed, max_moves=300)
    piles += replay.states[100:300:4]  # every fourth pile, from drop 100 on


def points_of(game: pk.Game, state: Pile, x: int) -> float:
    _, points = game.step(state, x, rng)
    return points


# %%
# NBVAL_IGNORE_OUTPUT
shortfalls = {"a random drop": [], "the most promising": []}
for state in piles:
    places = your_candidates(state, "steps", 30, rng)
    promised = {x: points_of(model, state, x) for x in places}
    random_x = places[rng.integers(len(places))]
    best_x = max(promised, key=promised.get)
    for name, x in [("a random drop", random_x), ("the most promising", best_x)]:
        earned = points_of(real_game, state, x)
        shortfalls[name].append(promised[x] - earned)

for name, gaps in shortfalls.items():
    margin = 1.96 * np.std(gaps, ddof=1) / math.sqrt(len(gaps))
    share = np.mean(np.array(gaps) > 0)
    print(f"{name}: falls short {share:.0%} of the time;", end=" ")
    print(f"promised minus earned is {np.mean(gaps):.1f} ± {margin:.1f} points")

# %% test=true
assert np.mean(shortfalls["the most promising"]) > np.mean(shortfalls["a random drop"]) + 0.5

# %% [markdown]
# Each ± gives a 95% interval, which is rough, because piles from one game are alike. For a random drop, the model's errors go both ways, and their mean is close to 0. For the most promising drop they do not cancel. The diagram shows why, with made-up numbers. A drop can look best because it is good, or because its simulation
# was lucky. So the drop that we pick is more often overestimated than underestimated.

# %% [markdown] diagram="winners_curse"
# Over eight candidates, the errors of the simulations add up to zero. But the candidate that looks best is the one with the largest lucky error, so it earns less than it promised.

# %% [markdown]
# This is the *winner's curse* of lesson 02, and it affects every planner whose model has errors. The remedy is the same as there: measure the winners again, with new luck.
#
# The kit's strongest agent, named `best`, does that with its ten best candidates. It also has a better evaluation, which judges the whole pile. That evaluation uses 18 features, with weights evolved as in lesson 04, and a small network trained as in lesson 08.
# The next plot compares our agents with Poelsma's, in the real engine and the full box. Each bar runs from the lower to the upper quartile, with a line at the median. If you finished a game of Suika in lesson 00, your score is shown too.

# %%
QUARTILES = ["lower quartile", "median", "upper quartile"]
his_boxes = {
    "random": published.loc["random", QUARTILES],
    "type matching": published.loc["type matching", QUARTILES],
    "human": published.loc["human", QUARTILES],
    "Monte Carlo": published.loc["Monte Carlo, combined, 2 × 50", QUARTILES],
}
our_boxes = {
    "random": measured.loc["random", QUARTILES],
    "type matching": measured.loc["type matching", QUARTILES],
    "Monte Carlo": measured.loc["monte_carlo", QUARTILES],
    "best": measured.loc["best", QUARTILES],
}
your_scores = pk.own_games(real_game)
if your_scores:
    our_boxes["you"] = np.percentile(your_scores, [25, 50, 75])
pk.plot.quartiles({"Poelsma": his_boxes, "ours": our_boxes}, x="score")

# %% [markdown]
# In both versions of the game, Monte Carlo scores about twice as much as dropping on a twin without simulating. The median of `best` is higher again, at over 12,000.

# %% [markdown] question="13.q2"
# **Question 2.** You have 60 simulations for one drop. Why might it be better to try 40 candidates, and spend the other 20 simulations on the best few again, than to try 60 candidates? When would it not be better?
#
# ### BEGIN SOLUTION
# With one try each, the winner is often the luckiest candidate and not the best, and more candidates make that worse. Repeats tell a drop that always works from one that worked once. If the model were exact and the game had no luck, a repeat would give the same answer, and every simulation should go to a new candidate.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: write the whole agent
#
# *About 35 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# Rollouts in 2048 went to the end of the game, and Suika's planner stopped after one or two turns. A general agent lets us set a limit on the number of random moves in a rollout. That limit is the **horizon**. A short horizon is cheaper, and its returns
# are less noisy, but it cannot see rewards that come later.
#
# > **Algorithm: flat Monte Carlo with a horizon**
# >
# > ```text
# > for each legal action a in the state s:
# >     repeat `rollouts` times:
# >         take a in s, and observe the reward r and the next state s′
# >         G ← r
# >         repeat `horizon` times, but stop if s′ is terminal:
# >             take a random legal action in s′
# >             G ← G + its reward, and s′ ← the next state
# >     Q(s, a) ← the mean of these returns G
# > play the action with the highest Q(s, a)
# > ```
#
# ### Exercise 13.6
#
# Write this agent. Collect the means in a dict from each legal action to its mean, and return `pk.Choice.best(means)`, which holds the best action and the dict. A `horizon` of 0 means no random moves, so that only the first reward counts. You may call your
# own functions from above, or write their lines again. The check uses a game that you have not seen, so rely only on these calls:
#
# | Call | Returns |
# |---|---|
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, rng)` | `(next_state, reward)`: one move, with luck; a reward can be negative |
#
# ```python
# choice = flat_monte_carlo(tiles, board, 5, 0, rng)
# choice.values  # should give {'up': 4.0, 'right': 0.0, 'down': 4.0}
# ```


# %% exercise="13.6"
def flat_monte_carlo(
    game: pk.Game, state: pk.State, rollouts: int, horizon: int, rng: np.random.Generator
) -> pk.Choice:
    """The action with the best mean return, over rollouts of at most `horizon` random moves."""
    ### BEGIN SOLUTION
    means = {}
    for action in game.actions(state):
        returns = []
        for _ in range(rollouts):
            imagined, total = game.step(state, action, rng)
            for _ in range(horizon):
                legal = game.actions(imagined)
                if not legal:
                    break
                imagined, reward = game.step(imagined, legal[rng.integers(len(legal))], rng)
                total += reward
            returns.append(total)
        means[action] = sum(returns) / rollouts
    return pk.Choice.best(means)
    ### END SOLUTION


# %%
pk.check("13.6", flat_monte_carlo)

# %% [markdown]
# Now run it, unchanged, on Drop7. There you drop numbered discs into seven columns. A disc breaks, and earns points, when its number equals the number of discs in its column, or in its unbroken row. The board rises every five drops, and the game ends when it overflows.
# Your agent is told none of this. It gets 5 rollouts for each column, and plays 40 games with each horizon.
#
# *Predict: will the longest horizon be the best?*

# %%
your_agent = pk.use("13.6", flat_monte_carlo)


def with_horizon(horizon: int):
    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
        return your_agent(game, state, 5, horizon, rng)

    return agent


drop7 = pk.make("drop7", rules="stanford")
agents = {f"horizon {horizon}": with_horizon(horizon) for horizon in (0, 2, 8)}
agents["random"] = "random"
pk.compare(drop7, agents, games=40, measure="score")

# %% [markdown]
# Every horizon beats random play, and a horizon of 2 scores more than four times as much. A horizon of 8 takes more time, but these games show no gain from it: its mean is lower, and the two intervals overlap widely. Our guess is that the later
# random moves add more noise than five rollouts can average away. So do not assume that a longer horizon is better. Measure it.

# %% [markdown]
# ### By hand: rollouts with a horizon
#
# Work on paper again, and put your result in place of `None`.

# %%
pk.quiz("13.b", seed=1, answer=None)

# %% [markdown]
# ## Summary
#
# - Flat Monte Carlo estimates each action's value by the mean return of random rollouts, and plays the best. It needs only a way to simulate the game.
# - The estimates are values of the rollout policy. More rollouts reduce their noise, but do not change what they estimate.
# - When simulation is expensive, try a few candidates, look a short way ahead, and use an evaluation function.
# - The action that looks best in a model earns less on average than it promises, so measure the best few again.
#
# This agent gives as many rollouts to a hopeless move as to a promising one. Lesson 14 gives more of them to the promising moves.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Make `planner` measure its winners again: simulate its three best candidates four more times each, and choose by their means. Does that beat spending the same twelve simulations on new candidates?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 8.10 on rollout algorithms, and section 8.8 on planning at decision time. Their chapter 5 uses Monte Carlo estimates to *learn* values, which our agent does not do.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): the start of section 5.4. They call this method *pure Monte Carlo search*, and a rollout a *playout*.
#
# **Sources.** Gerald Tesauro and Gregory Galperin, "On-line policy improvement using Monte-Carlo search" (1996). Julian Poelsma, "Creating an AI that plays Suika game" (2025).
