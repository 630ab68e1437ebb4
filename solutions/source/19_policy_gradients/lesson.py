# %% [markdown]
# Q-learning learns what each action is worth, and then takes the best one. Evolution tries many whole
# players, and keeps those that score well. This lesson shows a third way. One player chooses its moves at
# random, and after each game it makes the moves that went well a little more likely.
#
# By the end you will be able to:
#
# - turn features into a softmax policy, and find the direction that improves it;
# - write REINFORCE, and explain why it needs a baseline;
# - say what actor-critic and PPO add to it, and train a Tetris player with your own functions.
#
# Run the cell. A player that knows nothing practises Tetris for a few seconds, and then you can watch it.
# Nobody tells it that holes are bad, or that full rows are good. It is only paid 1 for each piece that it
# manages to place.

# %%
# NBVAL_IGNORE_OUTPUT
import dataclasses

import numpy as np

import puzzlekit as pk
from puzzlekit.agents import evolve
from puzzlekit.agents.policy_gradient import Components, PolicyGradient, Task
from puzzlekit.arena import statistics
from puzzlekit.games.tetris.policy import PlacementTask

ten_rows = pk.make("tetris", height=10)
practised = pk.train(ten_rows, "policy_gradient", updates=20, batch=1000)
pk.play(ten_rows, practised.agent, seed=1, max_moves=150)

# %% [markdown]
# # Sitting 1: making good actions more likely
#
# *About 70 minutes.*
#
# ## A policy that gives probabilities
#
# Lesson 04's Tetris player gives each move a weighted sum of features, and takes the highest. Change one
# weight very slightly, and it nearly always plays the same moves as before. So its score has no slope that
# could tell us which way to change that weight.
#
# A **stochastic policy** gives each action a *probability* instead, and draws one at random. We write
# $\pi(a \mid s)$ for the probability of the action $a$ in the state $s$. Now a small change of a weight
# makes a small change to the probabilities, and so to the average score. There is a slope to follow.
#
# Take three moves and two features: rows cleared, and holes made. The weights are called $\theta$ (theta),
# and here they are 1 and −1. A move's weighted sum is its **preference** $h$. Preferences can be negative,
# so they are not yet probabilities. We raise the number $e \approx 2.718$ to the power of each, which makes
# them all positive. Then we divide each result by the sum of them all.

# %% [markdown] diagram="softmax"
# The preferences 1, 0 and −1 become the powers 2.72, 1.00 and 0.37. Divided by their sum, these are the
# probabilities 0.67, 0.24 and 0.09, so the best-looking move is likeliest but not certain.

# %% [markdown]
# This is a **softmax policy**. With $x_a$ for the features of the action $a$:
#
# $$h_a = \theta \cdot x_a \qquad\qquad \pi(a \mid s) = \frac{e^{h_a}}{\sum_{a'} e^{h_{a'}}}$$
#
# The dot means "multiply in pairs and add up", and the sum $\sum_{a'}$ is over all the legal actions. When
# every weight is 0, all actions are equally likely. As the weights grow, the policy becomes more certain.
# So it explores by itself, and needs no $\varepsilon$.
#
# ### Exercise 19.1
#
# `x` is an array with one row of features for each action, so `x @ theta` gives all the preferences. Return
# an array of the probabilities, and do not change `x` or `theta`. `np.exp` raises $e$ to the power of each
# number in an array.
#
# A preference can be 1,000, and $e^{1000}$ is too large for a computer. So first subtract the largest
# preference from them all. That divides every power by the same number, and the probabilities do not change.
#
# ```python
# x = np.array([[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]])
# softmax_policy(np.array([1.0, -1.0]), x)  # should give about [0.67, 0.24, 0.09]
# ```


# %% exercise="19.1"
def softmax_policy(theta: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The probability of each action. `x` has a row of features for each."""
    ### BEGIN SOLUTION
    preferences = x @ theta
    powers = np.exp(preferences - preferences.max())
    return powers / powers.sum()
    ### END SOLUTION


# %%
pk.check("19.1", softmax_policy)

# %% [markdown]
# ## Which way makes an action more likely?
#
# Suppose that the policy in the diagram happens to make the hole, whose features are (0, 1). How would we
# change $\theta$ to make that move more likely?
#
# First find the *expected* features, by weighting each row by its probability:
# 0.67 × (1, 0) + 0.24 × (0, 0) + 0.09 × (0, 1) = (0.67, 0.09). The chosen move differs from them by
# (0, 1) − (0.67, 0.09) = (−0.67, 0.91). It clears fewer rows than expected, and makes more holes. So we
# should lower the first weight, and raise the second.
#
# These two numbers are slopes. Raise the second weight by 0.01, and the move's probability grows by about
# 0.91% of itself. Raise the first by 0.01, and it shrinks by about 0.67% of itself. When $\pi$ grows by
# 0.91%, its natural logarithm $\ln \pi$ grows by about 0.0091. So these are the slopes of $\ln \pi$. A list
# of slopes, one for each weight, is a *gradient*, written $\nabla$. We have found the **log-probability
# gradient**, which we will call $g$:
#
# $$g = \nabla \ln \pi(a \mid s) = x_a - \sum_{a'} \pi(a' \mid s)\, x_{a'}$$
#
# In words: the features of the chosen action, minus the expected features.
#
# ### Exercise 19.2
#
# Return $g$, as an array with one number for each feature. `chosen` is the index of the chosen action's row
# in `x`. The product `probabilities @ x` weights each row by its probability, and adds the rows up. Do not
# change the arrays that you are given.
#
# ```python
# x = np.array([[1.0, 0.0], [0.0, 0.0], [0.0, 1.0]])
# log_gradient(x, np.array([0.67, 0.24, 0.09]), 2)  # should give about [-0.67, 0.91]
# ```


# %% exercise="19.2"
def log_gradient(x: np.ndarray, probabilities: np.ndarray, chosen: int) -> np.ndarray:
    """The direction in which theta makes the chosen action more likely."""
    ### BEGIN SOLUTION
    expected_features = probabilities @ x
    return x[chosen] - expected_features
    ### END SOLUTION


# %%
pk.check("19.2", log_gradient)

# %% [markdown]
# ## Which way earns more reward?
#
# We start with the smallest game there is. A *multi-armed bandit* is a slot machine with several arms. You
# pull one arm, you are paid, and the game is over. Our arms A, B and C pay 0, 1 and 2 on average, but the
# player does not know that. Their features are (1, 0, 0), (0, 1, 0) and (0, 0, 1), so each arm has a weight
# of its own.
#
# Here is the main idea. Pull an arm, and get the reward $r$. Then move $\theta$ a little in
# the direction $r \times g$. The larger the reward, the more likely that arm becomes.
#
# | Arm | Probability | $r$ | $g$ | $r \times g$ |
# |---|---|---|---|---|
# | A | 1/3 | 0 | (2/3, −1/3, −1/3) | (0, 0, 0) |
# | B | 1/3 | 1 | (−1/3, 2/3, −1/3) | (−1/3, 2/3, −1/3) |
# | C | 1/3 | 2 | (−1/3, −1/3, 2/3) | (−2/3, −2/3, 4/3) |
#
# One pull can mislead, since B's step makes the best arm *less* likely. But the average of the last column
# is (−1/3, 0, 1/3), which points away from A and towards C. Let us compare that with the true slopes. We
# can measure those by raising each weight a little, and seeing how much the expected reward changes.

# %%
policy = pk.use("19.1", softmax_policy)
direction = pk.use("19.2", log_gradient)
arms = np.eye(3)  # the rows (1, 0, 0), (0, 1, 0) and (0, 0, 1)
mean_payments = np.array([0.0, 1.0, 2.0])

expected_reward = np.dot(policy(np.zeros(3), arms), mean_payments)
for index, name in enumerate("ABC"):
    theta = np.zeros(3)
    theta[index] = 0.001
    change = np.dot(policy(theta, arms), mean_payments) - expected_reward
    print(f"the slope for the weight of {name}: {change / 0.001:z5.2f}")

# %% [markdown]
# They are the same, and here is why. The expected reward is the sum of $\pi \times r$ over the arms. The
# slope of each $\pi$ is $\pi \times g$, because $g$ is that slope as a share of $\pi$. So the slope of the
# expected reward is the sum of $\pi \times g \times r$. That is the average of $r \times g$ when the policy
# pulls the arms.
#
# This gradient of the expected reward is the **policy gradient**. We can estimate it by playing, with no
# model of the game. Small steps along it are called **gradient ascent**, and their size is the learning
# rate $\alpha$.
#
# ## A baseline
#
# Now add 10 to every payment. C is still the best arm, by as much as before. But every pull now gives a
# large step towards whichever arm was pulled, and the useful differences are small in comparison.
#
# The cure is to subtract a **baseline** $b$, such as the mean reward so far, and step along
# $(r - b) \times g$. (In lesson 01, the word meant a simple agent.) The average step does not change. The
# column $g$ in the table has an average of zero, so the average of $b \times g$ is zero too. That holds for
# any $b$ that does not depend on which action was taken.

# %% [markdown] diagram="baseline"
# With no baseline, the rewards 10, 11 and 12 all push their arm up strongly. With a baseline of 11, the
# pushes are −1, 0 and +1, so only the differences between the arms remain.

# %% [markdown]
# The next function plays the bandit with your two functions. Each payment has some random noise. The
# baseline includes the newest reward, which only shortens the step. `rng.choice(3, p=probabilities)` draws
# 0, 1 or 2 with those probabilities.


# %%
def play_bandit(extra: float, use_baseline: bool, seed: int) -> list[float]:
    """Learn from 200 pulls. Return the probability of the best arm at each pull."""
    rng = np.random.default_rng(seed)
    theta = np.zeros(3)
    total_reward = 0.0
    history = []
    for pull in range(1, 201):
        probabilities = np.array(policy(theta, arms))
        arm = rng.choice(3, p=probabilities)
        reward = extra + mean_payments[arm] + rng.normal()
        total_reward += reward
        baseline = total_reward / pull if use_baseline else 0
        theta += 0.1 * (reward - baseline) * np.array(direction(arms, probabilities, arm))
        history.append(probabilities[2])
    return history


# %% [markdown]
# *Predict: we add 10 to every payment, and use no baseline. After 200 pulls, will the probability of C be
# about 0.5, 0.7 or 0.9 on average?*

# %%
bandit_settings = {
    "pays 0, 1, 2": (0, False),
    "pays 10, 11, 12": (10, False),
    "pays 10, 11, 12, with a baseline": (10, True),
}
curves = {}
at_the_end = {}
for name, (extra, use_baseline) in bandit_settings.items():
    histories = np.array([play_bandit(extra, use_baseline, seed) for seed in range(100)])
    curves[name] = histories.mean(axis=0)
    at_the_end[name] = statistics.mean(histories[:, -1])
    print(f"{name}: the best arm ends with the probability {at_the_end[name]}")
pk.plot.lines(curves, x="pulls", y="mean probability of C")

# %% test=true
assert at_the_end["pays 10, 11, 12"].high < 0.8
assert at_the_end["pays 0, 1, 2"].low > 0.9
assert at_the_end["pays 10, 11, 12, with a baseline"].low > 0.9

# %% [markdown]
# Without a baseline, the extra 10 does great harm. An arm that is pulled early by luck becomes more likely,
# so it is pulled again, and soon the others are hardly tried. The steps are right *on average*, but they
# have a high *variance*: they differ widely from pull to pull. The baseline takes most of that variance away.

# %% [markdown] question="19.q1"
# **Question 1.** A friend suggests a better baseline: for each arm, subtract the mean reward of *that arm*.
# The steps would have even less variance. What would the policy learn, and which condition on a baseline
# does this break?
#
# ### BEGIN SOLUTION
# It would learn nothing useful. Each arm's reward minus its own mean is 0 on average, so no arm is pushed up
# or down, except by noise. A baseline must not depend on the action that was taken. This one does, and so it
# subtracts exactly the differences between the arms that the learner needs.
# ### END SOLUTION

# %% [markdown]
# ### By hand: a step along the policy gradient
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("19.a", seed=1, answer=None)

# %% [markdown]
# # Sitting 2: REINFORCE
#
# *About 85 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## From one move to many
#
# In a maze, the reward comes long after the moves that earned it. So we judge each move by its *return*
# $G$: all the reward from that move to the end of the episode, discounted by $\gamma$ as in lesson 05.
# Rewards that came before a move do not count, because the move cannot have caused them.
#
# It is easiest to work backwards. With the rewards 4, 0, 8 and $\gamma = 0.5$, the last move's return is 8.
# The move before has 0 + 0.5 × 8 = 4, and the first has 4 + 0.5 × 4 = 6. Each return is the move's own
# reward, plus $\gamma$ times the next return.
#
# ### Exercise 19.3
#
# `rewards` is the list of one episode's rewards. Return a new list or array with the return from each move,
# in the order in which the moves were made.
#
# ```python
# returns_to_go([4, 0, 8], 0.5)  # should give [6.0, 4.0, 8.0]
# ```


# %% exercise="19.3"
def returns_to_go(rewards: list[float], gamma: float) -> list[float]:
    """For each move, the discounted sum of its own reward and all the later ones."""
    ### BEGIN SOLUTION
    returns = []
    G = 0.0
    for reward in reversed(rewards):
        G = reward + gamma * G
        returns.append(G)
    return returns[::-1]
    ### END SOLUTION


# %%
pk.check("19.3", returns_to_go)

# %% [markdown]
# The *policy gradient theorem* says that the bandit's rule still works, with $G$ in place of $r$. The
# baseline can now differ from state to state. A return of 5 is poor near the exit, and good far away from
# it. So the natural baseline is the state's value $V(s)$, which is the return that this policy usually gets
# from there.
#
# The difference $A = G - V(s)$ estimates the move's **advantage**: how much better it is than the policy's
# average move in that state. A move with $A > 0$ becomes more likely, and one with $A < 0$ less likely. This
# is **REINFORCE** (Williams, 1992), with a baseline. It learns $V$ as it goes, with a second learning rate
# $\beta$ (beta). With $\beta = 0$ there is no baseline.
#
# > **Algorithm: REINFORCE with a baseline**
# >
# > ```text
# > V(s) ← 0 for every state s
# > for each episode:
# >     s ← a starting state
# >     while s is not terminal:
# >         π ← the softmax policy's probabilities in s, from θ         ◀ 19.1
# >         a ← an action drawn at random, with the probabilities π
# >         g ← the features of a, minus the expected features          ◀ 19.2
# >         take a, and observe the reward r and the next state s′
# >         remember s, g and r
# >         s ← s′
# >     G ← the return from each move of this episode                   ◀ 19.3
# >     for each move of this episode, with its own s, g and G:
# >         A ← G − V(s)
# >         V(s) ← V(s) + β · A
# >         θ ← θ + α · A · g                                           ◀ 19.4
# > return θ
# > ```
#
# Most programs first play a *batch* of several episodes. Then they take one step, along the mean
# of $A \times g$ over all their moves. Say that one move has $g = (1, 0)$ and $A = 4$, and another has
# $g = (1, 2)$ and $A = -1$. The products are (4, 0) and (−1, −2), and their mean is (1.5, −1).
#
# ### Exercise 19.4
#
# Return that mean, as an array with one number for each feature. The array `log_gradients` has one row $g$
# for each move, and the array `advantages` has one number for each move.
#
# ```python
# two_moves = np.array([[1.0, 0.0], [1.0, 2.0]])
# gradient_estimate(two_moves, np.array([4.0, -1.0]))  # should give [1.5, -1.0]
# ```


# %% exercise="19.4"
def gradient_estimate(log_gradients: np.ndarray, advantages: np.ndarray) -> np.ndarray:
    """The mean, over the moves, of the advantage times the log-probability gradient."""
    ### BEGIN SOLUTION
    total = advantages @ log_gradients
    return total / len(advantages)
    ### END SOLUTION


# %%
pk.check("19.4", gradient_estimate)

# %% [markdown]
# ### By hand: the advantage of a move
#
# Work on paper again, and put your result in place of `None`.

# %%
pk.quiz("19.b", seed=1, answer=None)

# %% [markdown]
# ## Watch it learn the maze
#
# Here is lesson 05's slippery maze. As with the bandit, each pair of a state and an action gets a weight of
# its own. Its row of features has a single 1, and is 0 everywhere else.

# %%
maze = pk.make("maze", layout="classic", noise=0.2)
pairs = [(state, action) for state in maze.states() for action in maze.actions(state)]
row_of = dict(zip(pairs, np.eye(len(pairs)), strict=True))


def maze_features(state: pk.State) -> np.ndarray:
    return np.array([row_of[state, action] for action in maze.actions(state)])


def draw_probabilities(theta: np.ndarray):
    """A picture of how many times in 10 the policy takes each action."""
    table = pk.Table()
    for state in maze.states():
        probabilities = policy(theta, maze_features(state))
        for action, probability in zip(maze.actions(state), probabilities, strict=True):
            table[state, action] = 10 * probability
    table[maze.state_at(1, 3), "exit"] = -10  # the pit shows its reward, as the exit does
    picture = maze.draw_q(table)
    alt_text = picture.text.replace("The Q-value of", "How many times in 10 the policy takes")
    return dataclasses.replace(picture, text=alt_text)


# %% [markdown]
# The kit's `PolicyGradient` uses batches, and gets your four functions in `Components`. It differs from
# the box in three more ways. It *fits* $V$: it chooses values that best match each batch's returns. Its
# $\alpha$ falls towards 0 during training. And a rule called *Adam* scales the steps so that
# each weight moves by about $\alpha$ at most, however steep its slope is.
#
# Each triangle shows how many times in 10 the policy takes that action. The start is at the bottom left.
#
# *Predict: in which cells will the policy become almost certain, and in which will it stay unsure?*

# %%
# NBVAL_IGNORE_OUTPUT
your_steps = {
    "softmax_policy": policy,
    "log_gradient": direction,
    "returns_to_go": pk.use("19.3", returns_to_go),
    "gradient_estimate": pk.use("19.4", gradient_estimate),
}
maze_task = Task(maze, maze_features)
learner = PolicyGradient(maze_task, "baseline", Components(**your_steps), batch=300, alpha=0.3)
pictures = {}
for update, _ in enumerate(learner.train(), start=1):
    if update in (4, 60):
        pictures[f"after {update} batches"] = draw_probabilities(learner.theta)
pk.show(pictures, scale=0.88)

# %% test=true
for cell in [(2, 0), (1, 0), (0, 0), (0, 1), (0, 2)]:
    assert max(policy(learner.theta, maze_features(maze.state_at(*cell)))) > 0.9
assert max(policy(learner.theta, maze_features(maze.state_at(2, 3)))) < 0.9
assert pk.evaluate(maze, learner.agent(), games=300, jobs=1).mean.value > 9

# %% [markdown]
# Every triangle started at 2.5. After four batches, many of the changes are still just noise. By the end,
# the policy is almost certain along its route: up the left side, and then along the top. It is less sure in
# the bottom right corner. It has stopped going there, and it learns only from the moves that it makes.
#
# ## Write the loop yourself
#
# ### Exercise 19.5
#
# Write the algorithm in the box, and return the final `theta`. You may call your own functions from above,
# or write their lines again. The check uses a small game of caves, which this lesson has not used. So rely
# only on these calls:
#
# | Call | Returns |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, rng)` | `(next_state, reward)` |
# | `features(state)` | the array `x`, with a row for each legal action, in the same order |
# | `rng.choice(len(probabilities), p=probabilities)` | a random index |
# | `pk.Table()` | an empty table for `V`, in which every state starts at 0 |
#
# Follow the box: each move makes a step of its own, so do not take a mean.
#
# In this example the exit is to the right of the start. The learner should come to prefer that action.
#
# ```python
# corridor = pk.make("maze", layout="SE", noise=0)
#
# def by_action(state):
#     return np.eye(4)[: len(corridor.actions(state))]
#
# theta = reinforce(corridor, by_action, np.zeros(4), 200, 0.05, 0.1, 0.9, np.random.default_rng(0))
# corridor.actions(corridor.start(0))[np.argmax(theta)]  # should give 'right'
# ```


# %% exercise="19.5"
def reinforce(
    game: pk.Game,
    features,
    theta: np.ndarray,
    episodes: int,
    alpha: float,
    beta: float,
    gamma: float,
    rng: np.random.Generator,
) -> np.ndarray:
    """The policy's weights after so many episodes, starting from `theta`."""
    ### BEGIN SOLUTION
    V = pk.Table()
    for _ in range(episodes):
        states, gradients, rewards = [], [], []
        state = game.start(rng)
        while game.actions(state):
            x = features(state)
            preferences = x @ theta
            powers = np.exp(preferences - preferences.max())
            probabilities = powers / powers.sum()
            chosen = rng.choice(len(probabilities), p=probabilities)
            next_state, reward = game.step(state, game.actions(state)[chosen], rng)
            states.append(state)
            gradients.append(x[chosen] - probabilities @ x)
            rewards.append(reward)
            state = next_state

        returns = []
        G = 0.0
        for reward in reversed(rewards):
            G = reward + gamma * G
            returns.insert(0, G)

        for state, g, G in zip(states, gradients, returns, strict=True):
            advantage = G - V[state]
            V[state] += beta * advantage
            theta = theta + alpha * advantage * g
    return theta
    ### END SOLUTION


# %%
pk.check("19.5", reinforce)

# %% [markdown]
# Now your loop can do something that a greedy policy cannot. We hide the player's position, so that every
# cell has the same features. The policy must then use the same four probabilities everywhere. The floor is
# not slippery, so a player that always takes the same action only ends up against a wall.
#
# *Predict: which actions will the policy keep, and will one of them get a probability near 1?*

# %%
# NBVAL_IGNORE_OUTPUT
dry_maze = pk.make("maze", layout="classic", noise=0)


def without_position(state: pk.State) -> np.ndarray:
    """A weight for each direction. On the exit and in the pit, there is only one action."""
    return np.eye(4)[: len(dry_maze.actions(state))]


your_loop = pk.use("19.5", reinforce)
rng = np.random.default_rng(0)
theta = your_loop(dry_maze, without_position, np.zeros(4), 2000, 0.003, 0.1, 0.9, rng)
directions = dry_maze.actions(dry_maze.start(0))
for action, probability in zip(directions, policy(theta, np.eye(4)), strict=True):
    print(f"{action:5} {probability:.2f}")
mixed_agent = Task(dry_maze, without_position).agent(theta)
mixed_score = pk.evaluate(dry_maze, mixed_agent, games=500, jobs=1).mean
print("mean score:", mixed_score)

# %% test=true
learned = dict(zip(directions, policy(theta, np.eye(4)), strict=True))
assert 0.85 > learned["up"] > learned["right"] > 0.15
assert mixed_score.low > 5

# %% [markdown]
# The policy mixes up and right, and usually reaches the exit. It goes up more often, which keeps it away
# from the bottom route and the pit. Any one fixed action would score 0. When the features cannot tell two
# states apart, the best policy may have to be random, and a policy gradient can learn how random.
#
# # Sitting 3: actor-critic and PPO
#
# *About 60 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## Let a critic judge each move
#
# A return contains all the luck of the rest of the episode. A good move gets the blame for a slip ten moves
# later. But we have learned $V$, so we can judge the move after just one step, as Q-learning did.
#
# Say that we move from a state worth 4 to a state worth 8, and earn 0. We expected a return of 4, and we now
# expect 0 + 0.9 × 8 = 7.2. So the move was 3.2 better than expected. This is lesson 07's *TD error*
# $\delta$ (delta), and we use it as the advantage:
#
# $$A = \delta = r + \gamma\, V(s') - V(s)$$
#
# This is **actor-critic**. The *actor* is the policy, and the *critic* is $V$.

# %% [markdown] diagram="actor_critic"
# The actor chooses a move, and the game gives a reward and the next state. The critic turns those into a TD
# error of 3.2, which is positive, so the actor makes that move more likely.

# %% [markdown]
# This has a price. A poor baseline only leaves more variance, but a poor critic can push the policy in the
# wrong direction even on average. Such an error is called *bias*. Actor-critic accepts some bias, to get
# less variance.
#
# ### Exercise 19.6
#
# Return a new list or array with the TD error of each move in one episode. `values[t]` is the value of the
# state *in which* move `t` was made, so `rewards` and `values` are equally long. The state after the last
# move is terminal, and is worth 0.
#
# ```python
# td_errors([0, 10], np.array([4.0, 8.0]), 0.9)  # should give about [3.2, 2.0]
# ```


# %% exercise="19.6"
def td_errors(rewards: list[float], values: np.ndarray, gamma: float) -> list[float]:
    """For each move, how much better it turned out than the critic expected."""
    ### BEGIN SOLUTION
    errors = []
    for t, reward in enumerate(rewards):
        next_value = values[t + 1] if t + 1 < len(values) else 0
        errors.append(reward + gamma * next_value - values[t])
    return errors
    ### END SOLUTION


# %%
pk.check("19.6", td_errors)

# %% [markdown]
# Here is actor-critic in the slippery maze, with your TD errors. The second picture shows the critic.

# %%
# NBVAL_IGNORE_OUTPUT
your_steps["td_errors"] = pk.use("19.6", td_errors)
learner = PolicyGradient(maze_task, "actor_critic", Components(**your_steps), batch=300, alpha=0.3)
scores = list(learner.train())
critic = {state: learner.value(state) for state in maze.states()}
pictures = {"the actor": draw_probabilities(learner.theta), "the critic": maze.draw_values(critic)}
pk.show(pictures, scale=0.88)

# %% test=true
assert pk.evaluate(maze, learner.agent(), games=300, jobs=1).mean.value > 9
assert critic[maze.state_at(0, 2)] > critic[maze.state_at(0, 0)] > critic[maze.start(0)] > 3

# %% [markdown]
# The values rise along the route to the exit, and the actor climbs towards them. Our critic is fitted to the
# latest batch alone, so it knows little about a cell that the actor no longer visits.
#
# ## PPO: use each batch more than once
#
# Playing is often the expensive part, so we would like to take several steps on each batch. But policy
# gradients are *on-policy*: a batch tells us about the policy that played it. The further $\theta$ moves,
# the less that batch applies.
#
# We can measure how far it has moved. Say that a move had the probability 0.2 when it was played, and has
# 0.3 now. Its **probability ratio** $\rho$ (rho) is 0.3 ÷ 0.2 = 1.5. The new policy would make that move 1.5
# times as often, so it would collect $\rho \times A$ from it. We want the mean of $\rho \times A$ to be
# high. A number that we try to make high is called an *objective*.
#
# If we simply climbed this objective, a move that was lucky once would be pushed towards certainty. So
# **proximal policy optimisation**, or PPO, gives no more gain once the ratio is more than a small amount
# $c$ from 1. ("Proximal" means "nearby".) To *clip* a ratio is to keep it between $1 - c$ and $1 + c$. PPO
# climbs the **clipped objective**:
#
# $$L = \min\big(\rho \times A,\;\; \text{clip}(\rho) \times A\big)$$
#
# With $c = 0.2$, our ratio of 1.5 is clipped to 1.2. If $A = 2$, then $L$ is the smaller of 3 and 2.4, which
# is 2.4. A still higher ratio would gain nothing. But if $A = -2$, then $L$ is the smaller of −3 and −2.4,
# which is −3. We have made a bad move more likely, and that error still counts in full.

# %% [markdown] diagram="clipping"
# For a good move, the objective rises with the ratio and is flat above 1.2. For a bad move, it is flat below
# 0.8. So a move stops pushing once its probability has changed enough in the helpful direction.

# %% [markdown]
# > **Algorithm: PPO** (Schulman and others, 2017)
# >
# > ```text
# > for each batch:
# >     play some episodes, and remember each move's probability
# >     fit V to the returns                                            ◀ 19.3
# >     A ← the TD error of each move                                   ◀ 19.6
# >     repeat a few times:
# >         for each move:
# >             ρ ← its probability now ÷ the remembered one            ◀ 19.1
# >             g ← its log-probability gradient now                    ◀ 19.2
# >             L ← min(ρ · A, clip(ρ) · A)                             ◀ 19.7
# >             push ← ρ · (the slope of L as ρ changes)
# >         θ ← θ + α · (the mean of push · g)                          ◀ 19.4
# > ```
#
# The slope of $L$ is $A$, or 0 where $L$ is flat. The push has a factor $\rho$ because the gradient of
# $\rho$ is $\rho \times g$. At first every $\rho$ is 1, so the first step is actor-critic's. (The published
# PPO blends several TD errors into each $A$, as TD(λ) does.)
#
# ### Exercise 19.7
#
# `ratios` and `advantages` are arrays with a number for each move, and `clip` is $c$. Return an array with
# $L$ for each move, and not their mean. `np.clip(array, low, high)` clips every number in an array.
# `np.minimum(first, second)` compares two arrays, and takes the smaller number at each index. Do not
# change the arrays that you are given.
#
# ```python
# clipped_objective(np.array([1.5, 1.5]), np.array([2.0, -2.0]), 0.2)  # should give [2.4, -3.0]
# ```


# %% exercise="19.7"
def clipped_objective(ratios: np.ndarray, advantages: np.ndarray, clip: float) -> np.ndarray:
    """PPO's objective L, for each move."""
    ### BEGIN SOLUTION
    clipped_ratios = np.clip(ratios, 1 - clip, 1 + clip)
    return np.minimum(ratios * advantages, clipped_ratios * advantages)
    ### END SOLUTION


# %%
pk.check("19.7", clipped_objective)

# %% [markdown]
# We give the bandit one tiny, misleading batch. Each arm was pulled once, and the worst arm, A, was
# lucky. We take 200 steps on this batch, and measure the slope of your objective by raising the ratios
# a little.
#
# *Predict: arm A starts with the probability 1/3. Where will it end without a clip? And with $c = 0.2$?*

# %%
objective = pk.use("19.7", clipped_objective)
your_steps["clipped_objective"] = objective
lucky_advantages = np.array([1.0, -0.5, -0.5])


def reuse_the_batch(clip: float) -> list[float]:
    """The probability of the arm A, before each step."""
    theta = np.zeros(3)
    history = []
    for _ in range(200):
        probabilities = np.array(policy(theta, arms))
        ratios = probabilities / (1 / 3)
        now = objective(ratios, lucky_advantages, clip)
        raised = objective(ratios + 0.001, lucky_advantages, clip)
        pushes = ratios * np.subtract(raised, now) / 0.001
        gradients = np.array([direction(arms, probabilities, arm) for arm in range(3)])
        theta += 0.1 * np.array(your_steps["gradient_estimate"](gradients, pushes))
        history.append(probabilities[0])
    return history


# %%
curves = {"no clip": reuse_the_batch(clip=1000), "c = 0.2": reuse_the_batch(clip=0.2)}
for name, history in curves.items():
    print(f"{name}: A ends with the probability {history[-1]:.2f}")
pk.plot.lines(curves, x="steps on the same batch", y="probability of the worst arm")

# %% [markdown]
# Without the clip, three pulls make the policy almost certain of the worst arm. With it, learning stops
# when the ratios of B and C have fallen to about 0.8. Arm A's ratio is then about 1.4, so the clip is not a
# strict limit. But all three arms will still be tried, and the next batch can correct the error.
#
# Do the extra steps help? We give actor-critic and PPO the same amount of play in the maze: 15 batches, with
# a small $\alpha$. PPO takes four steps on each batch. Runs differ by luck, so we make eight of each.

# %%
# NBVAL_IGNORE_OUTPUT
components = Components(**your_steps)
curves = {}
last_scores = {}
for method in ("actor_critic", "ppo"):
    histories = []
    for seed in range(8):
        learner = PolicyGradient(
            maze_task, method, components, updates=15, batch=300, alpha=0.1, seed=seed
        )
        histories.append(list(learner.train()))
    curves[method] = np.mean(histories, axis=0)
    last_scores[method] = statistics.mean([history[-1] for history in histories])
    print(f"{method}: the mean score in the last batch is {last_scores[method]}")
pk.plot.lines(curves, x="batches", y="mean score")

# %% test=true
assert last_scores["ppo"].value > last_scores["actor_critic"].value
assert curves["ppo"].mean() > curves["actor_critic"].mean() + 1

# %% [markdown]
# With these small steps, PPO learns more from the same amount of play.

# %% [markdown]
# ### By hand: PPO's clipped objective
#
# Work out on paper what PPO gains from a small batch.

# %%
pk.quiz("19.c", seed=1, answer=None)

# %% [markdown]
# # Sitting 4: Tetris
#
# *About 35 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## Four methods
#
# In Tetris, an action is a placement that fits under the ceiling, and its row holds lesson 04's eight
# features. The reward is 1 for each piece, and $\gamma = 0.9$. In a long game, nearly every return is close
# to 1 + 0.9 + 0.81 + … = 10. Only the last moves before the loss have much less. We train on a board of 7
# rows, where losses come often.
#
# Compiled code plays the games, and draws from the same softmax as yours. Your functions work out every
# gradient. The critic is a weighted sum of the expected features and their squares. To test a policy, we
# let it take its likeliest move every time, in games that it has never met.

# %%
seven_rows = pk.make("tetris", height=7)
tetris_task = PlacementTask(seven_rows)


def mean_lines(board: pk.Game, theta: np.ndarray, games: int):
    """The mean lines of the greedy player with these weights, and its 95% interval."""
    agent = board.agent("weighted", weights=tetris_task.weights(theta))
    return pk.evaluate(board, agent, games=games, seed=19, max_moves=0).mean_of("lines")


def lines_after_short_training(method: str, seed: int) -> float:
    learner = PolicyGradient(
        tetris_task, method, components, updates=20, batch=1000, alpha=0.3, seed=seed
    )
    list(learner.train())
    return mean_lines(seven_rows, learner.theta, games=50).value


# %% [markdown]
# Each method gets 20 batches of at least 1,000 pieces. Again we make eight runs of each, and give an
# interval over the runs. `"reinforce"` has no baseline, and `"baseline"` is REINFORCE with one. The cell
# takes about half a minute, or a few minutes if your 19.1 and 19.2 use Python loops.
#
# *Predict: which change will matter most: the baseline, the critic, or PPO's extra steps?*

# %%
# NBVAL_IGNORE_OUTPUT
runs = {}
for method in ("reinforce", "baseline", "actor_critic", "ppo"):
    runs[method] = [lines_after_short_training(method, seed) for seed in range(10, 18)]

gains = {}
for new, old in [("baseline", "reinforce"), ("actor_critic", "baseline"), ("ppo", "actor_critic")]:
    gains[new] = statistics.mean(np.subtract(runs[new], runs[old]))
    print(f"lines of {new} minus lines of {old}: {gains[new]}")
estimates = {method: statistics.mean(lines) for method, lines in runs.items()}
pk.plot.intervals({"": estimates}, x="mean lines on 7 rows")

# %% test=true
assert gains["baseline"].low > 50
assert gains["actor_critic"].low < 0
assert gains["ppo"].low < 0

# %% [markdown]
# The baseline matters greatly: the whole interval of its gain lies far above 0. The critic and PPO bring no
# further gain that we can measure. In the worked notebook's run, PPO even did a little worse. Our guess is
# that one large step already uses what a batch can tell us about only eight weights, so that more steps
# mostly follow its noise. A newer method is not always better.
#
# ## A longer run
#
# Now we train actor-critic on 60 batches of at least 3,000 pieces, with three different seeds. We chose this
# method and its settings in trials on other seeds. Each result is tested in 300 games on the board of 10
# rows, on which it has never trained.


# %%
def train_actor_critic(seed: int) -> tuple[np.ndarray, dict[int, float]]:
    """The learned weights, and a curve of {pieces played so far: pieces in a game}."""
    learner = PolicyGradient(
        tetris_task, "actor_critic", components, updates=60, batch=3000, alpha=0.5, seed=seed
    )
    curve = {}
    pieces_before = 0
    games_before = 0
    for _ in learner.train():
        curve[learner.moves] = (learner.moves - pieces_before) / (learner.episodes - games_before)
        pieces_before = learner.moves
        games_before = learner.episodes
    return learner.theta, curve


# %%
# NBVAL_IGNORE_OUTPUT
weights = {}
actor_curves = {}
actor_lines = {}
for seed in (1, 2, 3):
    name = f"seed {seed}"
    theta, actor_curves[name] = train_actor_critic(seed)
    weights[name] = tetris_task.weights(theta)
    actor_lines[name] = mean_lines(ten_rows, theta, games=300)
    print(f"{name}: after {max(actor_curves[name]):,} pieces, the lines are {actor_lines[name]}")
pk.plot.bars(weights, y="learned weight")

# %% test=true
assert all(lines.value > 2000 for lines in actor_lines.values())
for learned in weights.values():
    assert [name for name, weight in learned.items() if weight > 0] == ["eroded_cells"]

# %% [markdown]
# All three runs clear more than 2,000 lines in an average game. From a reward of 1 for each piece, each has
# found that only `eroded_cells`, which rewards clearing rows, deserves a positive weight.
#
# ## Compared with evolution
#
# Lesson 04 tuned the same eight weights with the cross-entropy method. A fair way to compare two learners is
# by how much they learn from the same amount of play, which is their **sample efficiency**. So we let
# evolution play at most as many pieces as actor-critic did. It has 100 genomes and 10 elites, and a genome's
# fitness is the pieces that it places in one game.
#
# *Predict: evolution learns one number from a whole game, and actor-critic learns from every move. Which
# will end with the better player?*

# %%
one_game = evolve.Trial(seven_rows, tetris_task.names, games=1, measure="moves")


def breed(population: list[np.ndarray], fitnesses: list[float], rng: np.random.Generator):
    """The cross-entropy method, with a noise of 4."""
    elites = np.array(population)[np.argsort(fitnesses)[-10:]]
    return rng.normal(elites.mean(axis=0), np.sqrt(elites.var(axis=0) + 4), (100, 8))


def evolve_within(budget: int, seed: int) -> tuple[np.ndarray, dict[int, float]]:
    """The weights and the curve of the generations that fit into a budget of pieces."""
    population = np.random.default_rng(seed).normal(0, 10, (100, 8))
    run = evolve.run(one_game, population, breed, generations=12, seed=seed)
    curve = {}
    pieces = 0
    for fitnesses in run.fitnesses[:-1]:
        pieces += int(sum(fitnesses))
        if pieces <= budget:
            curve[pieces] = np.mean(fitnesses)
    next_population = run.populations[len(curve)]
    return next_population.mean(axis=0), curve


# %%
# NBVAL_IGNORE_OUTPUT
evolution_curves = {}
evolution_lines = {}
for seed in (1, 2, 3):
    name = f"seed {seed}"
    centre, evolution_curves[name] = evolve_within(max(actor_curves[name]), seed)
    evolution_lines[name] = mean_lines(ten_rows, centre, games=150)
    print(f"{name}: evolution {evolution_lines[name]}, actor-critic {actor_lines[name]}")

curves = {"actor-critic": actor_curves["seed 1"], "evolution": evolution_curves["seed 1"]}
pk.plot.lines(curves, x="pieces played (seed 1)", y="pieces in a training game", log="y")

# %% test=true
evolution_mean = np.mean([lines.value for lines in evolution_lines.values()])
actor_mean = np.mean([lines.value for lines in actor_lines.values()])
assert 0.75 < evolution_mean / actor_mean < 1.33

# %% [markdown]
# The printed lines on 10 rows are about the same for both methods, and three runs cannot tell them apart.
# The curves show the training games on 7 rows, in which both methods are still exploring. Both make most of
# their progress early, and then level off. The vertical axis is logarithmic.
#
# Why does learning from every move not win? Our guess is that these features make the problem easy. Here is
# a player whose weights have only the learned signs, and are all 1 or −1.

# %%
# NBVAL_IGNORE_OUTPUT
only_the_signs = mean_lines(ten_rows, np.sign(theta), games=150)
only_the_signs

# %% test=true
assert 0.5 * actor_mean < only_the_signs.value < actor_mean

# %% [markdown]
# These eight signs alone give more than half of the lines, so there is little to learn. Policy
# gradients matter most when the policy is a neural network, with thousands or millions of weights. One batch
# then gives a slope for every weight, while each of evolution's games still gives only one number.

# %% [markdown] question="19.q2"
# **Question 2.** Lesson 05's Q-learning could learn from moves that a clumsy, random policy had made. Why can
# REINFORCE not learn in the same way from a store of old games? What two things does PPO do so that it can
# use one batch several times?
#
# ### BEGIN SOLUTION
# The mean of $A \times g$ is the policy gradient only if the actions were drawn from the present policy. Old
# games hold each action as often as an old policy chose it, and their returns are that policy's too. PPO
# weights each move by its probability ratio, which corrects for how often the new policy would choose it. It
# also clips the objective, so that the policy gains nothing by moving far from the one that played the batch.
# ### END SOLUTION

# %% [markdown] question="19.q3"
# **Question 3.** Use the returns in our Tetris task to explain why the baseline mattered so much. Then
# suggest other rewards that would need a baseline less, and would still ask the player to survive.
#
# ### BEGIN SOLUTION
# With 1 for each piece and $\gamma = 0.9$, almost every return is close to 10, whether the move was good or
# bad. As in the bandit that paid 10, 11 and 12, every chosen move is pushed up strongly, and the small
# differences are lost in that noise. We could pay 0 for each piece, and −10 on the last move before a loss.
# Then most returns are close to 0, and only the moves that lead towards a loss get a push.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A softmax policy turns preferences into probabilities, so its expected return has a gradient.
# - The mean of $A \times g$ over played moves estimates that gradient. REINFORCE gets $A$ from the return.
# - Subtracting a baseline keeps the average step, and can take away most of its variance.
# - Actor-critic uses the TD error for $A$. That has less variance, but a poor critic adds bias.
# - PPO takes several steps on each batch, and its clip removes the gain from moving far.
# - With only a few weights, evolution is a strong rival.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Test your answer to Question 3. Write a version of `returns_to_go` that uses your new rewards in place of
# the given ones, and put it in `Components`. Does `"reinforce"` now learn Tetris with no baseline? Make
# eight runs, and give an interval.
#
# Then change your `td_errors`, so that each move's advantage is its own TD error plus $\gamma \lambda$ times
# the next move's advantage. This is *generalised advantage estimation*. With $\lambda = 0$ it is actor-critic.
# Which method is it with $\lambda = 1$? Is a value between them better than both?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 2.8 for the
#   bandit, and chapter 13. REINFORCE is in 13.3, the baseline in 13.4, and actor-critic in 13.5. Their boxes
#   also multiply the step of move $t$ by $\gamma^t$. We leave that out, as most programs do.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 22.5, on
#   policy search.
# - John Schulman, Filip Wolski, Prafulla Dhariwal, Alec Radford and Oleg Klimov, "Proximal Policy
#   Optimization Algorithms" (2017): sections 2 and 3. They write $r$ for our $\rho$, and $\epsilon$ for $c$.
#
# **Sources.** Ronald Williams, "Simple Statistical Gradient-Following Algorithms for Connectionist
# Reinforcement Learning" (1992). Richard Sutton, David McAllester, Satinder Singh and Yishay Mansour, "Policy
# Gradient Methods for Reinforcement Learning with Function Approximation" (2000). Diederik Kingma and Jimmy
# Ba, "Adam: A Method for Stochastic Optimization" (2015). John Schulman and others, "High-Dimensional
# Continuous Control Using Generalized Advantage Estimation" (2016).
