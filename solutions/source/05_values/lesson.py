# %% [markdown]
# If you knew how many points each position would bring in the end, playing would be easy: move to the
# best one. Today you compute that number exactly, for a game small enough to solve. Then you throw away
# the rules, and get the very same numbers from experience alone. That is Q-learning.
#
# The game is 2048 on a 2×2 board. Play it a few times. How high a tile can you make?

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents import q_learning, value_iteration

game = pk.make("2048-mini")
pk.play_yourself(game, seed=2)

# %% [markdown]
# ## The return
#
# A reward is what one move earns. What we care about is everything from now to the end, which is
# called the **return**. Here is one game, and its rewards.

# %%
replay = pk.play(game, "random", seed=4)
print("rewards:", replay.rewards)
replay

# %% [markdown]
# Often we count later rewards for less: they are less certain, and in a game without an end their
# plain sum would be infinite. So each move of delay multiplies a reward by a **discount** $\gamma$
# (gamma), between 0 and 1. With $\gamma = 0.5$, the rewards 4, 0, 8 are worth 4 + 0.5 × 0 + 0.25 × 8 = 6.
#
# $$G = r_0 + \gamma\, r_1 + \gamma^2 r_2 + \dots$$
#
# Here $G$ is the return, and $r_k$ the reward that comes $k$ moves from now.
#
# ### Exercise 05.1
#
# Compute $G$. With no rewards left, it is 0.


# %% exercise="05.1"
def discounted_return(rewards: list[float], gamma: float) -> float:
    """The sum of the rewards, each multiplied by gamma once for every move of delay."""
    ### BEGIN SOLUTION
    total = 0.0
    for delay, reward in enumerate(rewards):
        total += gamma**delay * reward
    return total
    ### END SOLUTION


# %%
pk.check("05.1", discounted_return)

# %%
return_of = pk.use("05.1", discounted_return)
for gamma in (0, 0.5, 0.9, 1):
    print(f"gamma = {gamma:3}: the return is {return_of(replay.rewards, gamma):.1f}")

# %% [markdown]
# With $\gamma = 0$ only this move counts, as for the greedy agent of lesson 00. With $\gamma = 1$ the
# return is the score.
#
# ## The value of a state
#
# The return depends on luck, and on how you play. The **value** of a state, $V(s)$, is the *average*
# return from state $s$ if you play as well as possible. A finished game is worth 0.
#
# That sounds as if we had to imagine every possible game. We need only one move. Look at this one:

# %%
state = game.parse("2 2 / 8 16")
after, reward = game.afterstate(state, "left")
outcomes = {f"chance {p:.1f}": next_state for p, next_state, _ in game.outcomes(after)}
pk.show({"state": state, f"left: reward {reward}": after} | outcomes)

# %% [markdown]
# Left earns 4 points. Nine times in ten a 2 appears, and the game is over: value 0. One time in ten a 4
# appears, and the game goes on. Suppose that the board with the new 4 is worth 30. Then, with
# $\gamma = 1$, left is worth
#
# $$4 + (0.9 \times 0 + 0.1 \times 30) = 7.$$
#
# This is a **Bellman backup**. It gives the worth of action $a$ in state $s$, written $Q(s, a)$, from
# the values of the states $s'$ that can follow, each with its probability $p(s')$:
#
# $$Q(s, a) = r + \gamma \sum_{s'} p(s')\, V(s') \qquad\qquad V(s) = \max_a Q(s, a)$$
#
# The second formula says that a state is worth as much as its best action.
#
# ### Exercise 05.2
#
# Compute $Q(s, a)$. `V[state]` is a state's value. `game.outcomes(after)` lists what can follow an
# afterstate, as `(probability, next_state, extra_reward)`. In 2048 the extra reward is always 0, so you
# may ignore it.


# %% exercise="05.2"
def backup(game: pk.Game, V: pk.Table, state: pk.State, action: str, gamma: float) -> float:
    """The action's reward, plus gamma times the average value of what follows."""
    ### BEGIN SOLUTION
    after, reward = game.afterstate(state, action)
    later = 0.0
    for probability, next_state, _ in game.outcomes(after):
        later += probability * V[next_state]
    return reward + gamma * later
    ### END SOLUTION


# %%
pk.check("05.2", backup)

# %% [markdown]
# ## Value iteration
#
# Nobody tells us the values, so we start with every one at 0. A `pk.Table` is a dict in which whatever
# is missing is worth 0. Then we **sweep**: give every state the best of its backups. After one sweep, a
# value holds the points of one move. After two it holds those of two moves, and so on until nothing
# changes.
#
# *Predict: about how many sweeps will that take?*

# %%
back_up = pk.use("05.2", backup)
tables = list(value_iteration.sweeps(game, back_up, gamma=1))
V = tables[-1]
print(f"{len(V)} states, settled after {len(tables)} sweeps")

watched = ["2 2 / . .", "8 4 / . 2", "2 2 / 8 16"]
growth = {text: [table[game.parse(text)] for table in tables] for text in watched}
pk.plot.lines(growth, x="sweeps", y="value")

# %% [markdown]
# News of the end of the game travels back one move in each sweep, so it takes as many sweeps as there
# are moves in the longest game. Now the game is **solved**. To play perfectly, take the action with the
# best backup. `pk.Choice.best` does that, and passes the values on for the replay to show.


# %%
def true_q(state: pk.State) -> dict[str, float]:
    return {action: back_up(game, V, state, action, 1) for action in game.actions(state)}


def perfect(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
    return pk.Choice.best(true_q(state))


pk.play(game, perfect, seed=4)

# %% [markdown]
# The values make a prediction that we can test: the mean value of an opening should be this agent's mean
# score.

# %%
promised = np.mean([V[game.start(seed)] for seed in range(2000)])
print(f"The values promise {promised:.1f} points a game.")
pk.compare(game, {"perfect": perfect, "greedy": "greedy", "random": "random"}, games=2000, jobs=1)

# %% [markdown]
# The promise is kept. Even on four cells, knowing the values more than doubles the greedy agent's score,
# and no agent can do better.
#
# ## Learning without the rules
#
# Value iteration needs `game.outcomes`, and a list of every state. Often we have neither: all that we
# can do is play, and see what happens. **Q-learning** (Watkins 1989) keeps a table of guesses
# $Q(s, a)$, and improves one of them after each move.
#
# It has a problem to solve first. If it always takes the action that looks best, it never finds out
# that another is better. So with a small probability $\varepsilon$ (epsilon), it **explores**.
#
# ### Exercise 05.3
#
# `values` maps each legal action to its guess, such as `{"up": 3.0, "left": 7.5}`. With probability
# `epsilon`, return any of the actions at random, the best one included. Otherwise return the best.
# `rng.random()` is a number from 0 up to 1.


# %% exercise="05.3"
def epsilon_greedy(values: dict[str, float], epsilon: float, rng: np.random.Generator) -> str:
    """A random action with probability epsilon; otherwise the one with the highest value."""
    ### BEGIN SOLUTION
    actions = list(values)
    if rng.random() < epsilon:
        return actions[rng.integers(len(actions))]
    return max(actions, key=values.get)
    ### END SOLUTION


# %%
pk.check("05.3", epsilon_greedy)

# %% [markdown]
# Now the learning. Say that our guess for a move is 10. We make the move, earn 4, and land in a state
# whose best guess is 12. So this time the move turned out to be worth 4 + 12 = 16. That is the
# **target**.
#
# One try is only one roll of the dice, so we do not jump to 16. We go a fraction $\alpha$ (alpha, the
# **learning rate**) of the way. With $\alpha = 0.5$, the new guess is 10 + 0.5 × (16 − 10) = 13.
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha \Big( \underbrace{r + \gamma \max_{a'} Q(s', a')}_{\text{target}} - Q(s, a) \Big)$$
#
# Here $a'$ runs over the legal actions of the next state $s'$. Compare this with the backup: the sum
# over probabilities has gone. Likely outcomes simply turn up more often, and the small steps average
# them.
#
# ### Exercise 05.4
#
# Change `Q[state, action]` in place; return nothing. If the game is over in `next_state`, there is
# nothing more to earn, and the target is just the reward.


# %% exercise="05.4"
def q_update(
    game: pk.Game,
    Q: pk.Table,
    state: pk.State,
    action: str,
    reward: float,
    next_state: pk.State,
    alpha: float,
    gamma: float,
) -> None:
    """Move Q[state, action] a fraction alpha of the way to its target."""
    ### BEGIN SOLUTION
    best_next = max((Q[next_state, a] for a in game.actions(next_state)), default=0)
    target = reward + gamma * best_next
    Q[state, action] += alpha * (target - Q[state, action])
    ### END SOLUTION


# %%
pk.check("05.4", q_update)

# %% [markdown]
# ## Does it find the true values?
#
# `q_learning.episodes` is the game loop of lesson 00, with your two functions plugged in: choose, step,
# update. Since we have solved this game, we can do something rare, and measure how wrong the guesses
# are. We do so on the positions of 300 perfect games.

# %%
choose, update = pk.use("05.3", epsilon_greedy), pk.use("05.4", q_update)
seen = [s for seed in range(300) for s in pk.play(game, perfect, seed).states]
truth = [((s, action), value) for s in seen for action, value in true_q(s).items()]


def learn(name: str, games: int, **settings) -> tuple[pk.Table, dict[int, float]]:
    """The learned table, and its mean error after every 1,000 games."""
    Q, errors = pk.Table(), {}

    def scores():
        run = q_learning.episodes(game, Q, choose, update, games, **settings)
        for played, score in enumerate(run, 1):
            if played % 1000 == 0:
                errors[played] = np.mean([abs(Q[move] - value) for move, value in truth])
            yield score

    pk.track(scores(), games, name)
    return Q, errors


# %% [markdown]
# We try three learners. One never explores. One explores, with a fixed learning rate. The last also lowers
# its rate for each move as it tries that move more often.
#
# *Predict: which of them will get the error down to 0?*

# %%
learners = {
    "no exploring": {"epsilon": 0, "alpha": 0.5},
    "fixed rate": {"epsilon": 0.3, "alpha": 0.5},
    "falling rate": {"epsilon": 0.3, "alpha": lambda tries: 10 / (9 + tries)},
}
runs = {name: learn(name, 60_000, **settings) for name, settings in learners.items()}
for name, (_, errors) in runs.items():
    print(f"{name:13} ends {errors[60_000]:5.1f} points from the truth")
pk.plot.lines({n: run[1] for n, run in runs.items()}, x="games", y="mean error", log="y")

# %% [markdown]
# Without exploring, most moves are never tried, and their guesses stay at 0. With a fixed rate, each guess
# keeps chasing its latest few outcomes, and the error levels off. With both exploring and a falling rate,
# the error keeps shrinking. Watkins and Dayan (1992) proved that it goes to 0, provided that every move
# keeps being tried and the rate falls neither too fast nor too slowly.
#
# Here are the two methods side by side, on positions from the perfect agent's game.

# %%
Q, _ = runs["falling rate"]
print(f"{'state':16}{'action':8}{'solved':>8}{'learned':>9}")
for s in pk.play(game, perfect, seed=4).states[:-1:3]:
    for action, value in true_q(s).items():
        print(f"{s.tiles!s:16}{action:8}{value:8.1f}{Q[s, action]:9.1f}")

# %%
pk.compare(game, {"Q-learning": q_learning.agent(Q), "perfect": perfect}, games=2000, jobs=1)

# %% [markdown]
# The guesses are best where the learner has been most often, and worst in the rare positions at the end of
# a lucky game. An agent that was never told the rules plays about as well as the one that solved them.

# %% [markdown] question="05.q1"
# **Question 1.** The learner moved at random three times in ten. Why did it learn the values of *perfect*
# play, and not those of its own clumsy play?
#
# ### BEGIN SOLUTION
# The target uses the *maximum* over the next state's actions, whichever action the learner then goes on to
# take. So each guess means "this move, and the best moves afterwards". Exploring decides only which
# guesses get updated, not what they are moved towards. This is called learning *off-policy*.
# ### END SOLUTION

# %% [markdown] question="05.q2"
# **Question 2.** Each of the 16 cells of real 2048 is empty or holds one of at least 11 tiles. Estimate the
# number of boards. What goes wrong with each of today's two methods?
#
# ### BEGIN SOLUTION
# There are about 12¹⁶, or 2 × 10¹⁷, boards. Not all can be reached, but even a millionth of them would not
# fit in memory, so value iteration cannot make one sweep. Q-learning can run, as it stores only what it
# meets. But it needs many tries of each move, and past the opening it will hardly ever meet a board twice,
# so nearly every guess stays at 0. It needs a way to carry what it learns over to *similar* boards.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - The **return** is all the reward to come. A **value** is the average return under the best play.
# - A **backup** gets a value from those one move later. Repeating it solves a small game.
# - **Q-learning** replaces the backup's probabilities with experience. It needs to explore, and to settle.
#
# A 2023 study ran this very algorithm on the full 2048 for 200,000 games, and its mean score went from
# 2,487 to 2,568. Lesson 08 finds out why it gained so little, and mends it.
#
# **Stretch.** Solve the game with $\gamma = 0.5$. In how many states does the best move change, and what
# does that cost? Then start Q-learning with every guess at 200 and $\varepsilon = 0$. Why does it explore?
#
# **Sources.** Richard Bellman, *Dynamic Programming* (1957). Christopher Watkins, *Learning from Delayed
# Rewards* (1989). Watkins and Peter Dayan, "Q-learning" (1992). Minho Cho, Jason Andrade, Alyssa Lowe and
# Ethan Weaver, "New Approach on 2048" (2023).
