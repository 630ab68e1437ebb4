# %% [markdown]
# Q-learning keeps a table with a row for every state, so it can learn only small games. In this
# lesson a neural network takes the table's place. You will test the result on small games, and then
# on Suika, where you drop circles into a box and two of the same type (size) merge when they touch.
#
# By the end you will be able to:
#
# - write a Python class, and use it as a replay buffer;
# - explain where a deep Q-network (DQN) gets its labels, and why no gradient flows through them;
# - write the whole DQN loop, and tell a bug in it from a hard problem.
#
# This lesson needs PyTorch. If you do not have it yet, the first code cell tells you how to add it.
# Run the next two cells to watch a trained DQN. The bars beside the box show the values that it
# gives to its best drops.

# %%
import puzzlekit as pk

pk.require("deep")

# %%
# NBVAL_IGNORE_OUTPUT
from collections import Counter

import numpy as np
import torch
from torch import nn

from puzzlekit.agents import dqn
from puzzlekit.agents.deep import probes
from puzzlekit.games.suika import Pile
from puzzlekit.games.suika.deep import REWARDS

torch.set_num_threads(1)  # small networks run fastest on one core
suika = pk.make("suika", physics="fast")
pk.play(suika, "long_dqn", seed=1, max_moves=140).window(100, 140)

# %% [markdown]
# # Sitting 1: the parts of a DQN
#
# *About 90 minutes.*
#
# ## From a table to a network
#
# Recall from lesson 05 that the action value $Q(s, a)$ is the return that you can expect if you
# take the action $a$ in the state $s$, and play well afterwards. Q-learning improves an entry of
# its table only when it tries that action in that state.
#
# *Predict: in five random episodes (whole games) of Suika, how many states will come up more than
# once?*

# %%
# NBVAL_IGNORE_OUTPUT
visits = Counter()
for seed in range(5):
    visits.update(pk.play(suika, "random", seed=seed).states)
repeated = [state for state in visits if visits[state] > 1]
print(f"{len(visits):,} different states, of which {len(repeated)} came up more than once.")

# %% test=true
assert len(visits) > 1000 and len(repeated) < 5

# %% [markdown]
# A table must meet each state many times, but here almost every state is new. We need a function
# that gives *similar* values to *similar* states. That ability is called *generalisation*, and
# lesson 10's neural networks have it.
#
# We describe the state by a fixed number of inputs, called the **observation**. The network has one
# output for each action, so one call gives a whole row of the table. Such a network is a
# **Q-network**.

# %% [markdown] diagram="table_and_network"
# A table stores one row of Q values for each state that it has met, and has none for a new state. A
# Q-network computes a row for any state, from weights that all states share.

# %% [markdown]
# ## Where the labels come from
#
# In lesson 10, a teacher gave us the label, or right answer, for each example. Here nobody knows
# the right values. So we make a label from one move of play, just as Q-learning does.
#
# Say that the network's outputs in the state $s$ are 4, 5 and 1. We take action 1 (counting from
# 0), earn a reward $r$ of 2, and reach the next state $s'$. There the *same* network gives 3, 6
# and 10. With a discount factor $\gamma$ of 0.9, the action now seems to be worth 2 + 0.9 ×
# 10 = 11. That is a better guess than 5, because it includes a reward that really came. So we use
# 11 as the label, and call it the **target**.

# %% [markdown] diagram="one_update"
# The network is used twice. For the next state its largest output, 10, gives the target 11. For the
# first state the output of the action taken, 5, is compared with that target. The gradient flows
# back only through this second path.

# %% [markdown]
# The upper path makes the target $y$, and the lower path makes the estimate that we want to
# improve:
#
# $$y = r + \gamma \max_{a'} Q(s', a') \qquad\qquad \text{loss} = \big(Q(s, a) - y\big)^2$$
#
# Here $\max_{a'}$ takes the largest value over all the next actions $a'$. If $s'$ is a terminal
# state, the game is over and nothing more can be earned, so $y$ is just $r$. The outputs 4 and 1
# get no label, because we did not try those actions. Learning one estimate from another in this way
# is called *bootstrapping*. (It has nothing to do with lesson 02's bootstrap.)
#
# ## Why we keep old moves
#
# The record of one move is a **transition**: the observation, the action, the reward, the next
# observation, and a flag `done` that says whether the next state is terminal.
#
# We could train on each transition as it comes, and then throw it away. But all states share the
# same weights, so a step that improves one value also changes the others. Consecutive states are
# very much alike. The network would fit the last few moves, with all their good or bad luck, and
# would spoil what it had learned before.
#
# So we keep thousands of transitions in a **replay buffer**. Each gradient step uses a batch that
# is drawn from it at random, which mixes many episodes. A transition can also be used many times.
# Old transitions stay useful because Q-learning is off-policy: its target uses the best next
# action, whichever policy made the move.

# %% [markdown] diagram="data_flow"
# DQN has two loops that meet in the replay buffer. Acting turns the network's values into moves,
# and stores them as transitions. Learning draws a random batch, makes targets, and changes the
# network's weights.

# %% [markdown]
# ## The whole algorithm
#
# Q-learning with a Q-network and a replay buffer is called **DQN**. In the box, $Q(x, a)$ is the
# network's output number $a$ for the observation $x$, and $Q(x, \cdot)$ is all its outputs.
# $\varepsilon$ is the probability of exploring, and % gives the remainder of a division.
#
# This sitting covers the marked lines. The next one explains the rest.
#
# > **Algorithm: deep Q-learning (DQN)**
# >
# > ```text
# > buffer ← an empty replay buffer;  total moves ← 0
# > for episode = 0, 1, ..., episodes − 1:
# >     progress ← min(1, 2 · episode / episodes)
# >     ε ← first_epsilon + progress · (last_epsilon − first_epsilon)
# >     s ← a starting state;  score ← 0
# >     repeat at most max_moves times:
# >         x ← the observation of s                                    ◀ 11.4
# >         a ← with probability ε the index of a random output,
# >             and otherwise the index of the largest of Q(x, ·)
# >         play action number a, or the first legal one if it is illegal
# >         r, s′ ← the reward and the next state;  score ← score + r
# >         x′ ← the observation of s′;  done ← whether s′ is terminal
# >         add (x, a, r, x′, done) to the buffer                       ◀ 11.1
# >         if it holds more than capacity, forget the oldest           ◀ 11.1
# >         total moves ← total moves + 1
# >         if total moves ≥ warm_up and total moves % every = 0:
# >             draw batch_size transitions from the buffer at random   ◀ 11.1
# >             for each, from its own fields and with no gradient:
# >                 y ← r if done, and otherwise r + γ · max Q(x′, ·)   ◀ 11.2
# >             take one gradient step on the mean of (Q(x, a) − y)²    ◀ 11.3
# >         if s′ is terminal, end this episode
# >         s ← s′
# > return the score of each episode
# > ```
#
# ## Classes
#
# A **class** keeps some data together with the functions that work on it. This small one keeps
# scores and gives their mean.


# %%
class Scores:
    def __init__(self, name: str) -> None:
        self.name = name
        self.values = []

    def add(self, score: float) -> None:
        self.values.append(score)

    def mean(self) -> float:
        return sum(self.values) / len(self.values)

    def __len__(self) -> int:
        return len(self.values)


# %% [markdown]
# The class is only a description. The call `Scores("mine")` makes one **object** from it, and runs
# `__init__` to set that object up. The functions inside a class are called **methods**. Their first
# argument, `self`, is the object before the dot, and Python fills it in for you: `mine.add(10)`
# runs `add` with `self = mine` and `score = 10`.
#
# A variable such as `self.values` is an **attribute**. It belongs to one object, and it lasts from
# one call to the next. The method `__len__` is what `len(mine)` calls.

# %%
mine = Scores("mine")
yours = Scores("yours")
mine.add(10)
mine.add(20)
yours.add(7)
print(mine.name, mine.values, "length:", len(mine), "mean:", mine.mean())
print(yours.name, yours.values, "length:", len(yours), "mean:", yours.mean())

# %% [markdown]
# Each object has a list of its own.
#
# ### Exercise 11.1
#
# Write the two missing methods. `add` stores a transition in the list `self.moves`. If the list is
# then longer than `self.capacity`, it removes the oldest one. `sample` returns a list of `count`
# stored transitions, drawn at random, and leaves them in the buffer. It may draw the same one
# twice. `rng.integers(n, size=count)` gives `count` random indices below `n`.
#
# You can try it with letters:
#
# ```python
# buffer = ReplayBuffer(2)
# for letter in "abc":
#     buffer.add(letter)
# rng = np.random.default_rng(0)
# buffer.sample(5, rng)  # should give five letters, each 'b' or 'c'
# ```


# %% exercise="11.1"
class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.moves = []

    def __len__(self) -> int:
        return len(self.moves)

    def add(self, move: dqn.Transition) -> None:
        """Keep this transition, and no more than `capacity` in all."""
        ### BEGIN SOLUTION
        self.moves.append(move)
        if len(self.moves) > self.capacity:
            self.moves.pop(0)
        ### END SOLUTION

    def sample(self, count: int, rng: np.random.Generator) -> list[dqn.Transition]:
        """A list of `count` transitions, drawn at random."""
        ### BEGIN SOLUTION
        indices = rng.integers(len(self.moves), size=count)
        return [self.moves[index] for index in indices]
        ### END SOLUTION


# %%
pk.check("11.1", ReplayBuffer)

# %% [markdown]
# ## Targets for a whole batch
#
# The kit's `dqn.Transition` is a tuple whose five fields have names. It calls the observation
# `inputs`. A network needs tensors, so `dqn.as_batch` turns a list of transitions into one tensor
# for each field, with a row for each transition. The first transition below is our example, and the
# second ends a game.

# %%
sample = [
    dqn.Transition(inputs=[4, 5, 1], action=1, reward=2, next_inputs=[3, 6, 10], done=False),
    dqn.Transition(inputs=[7, 0, 2], action=0, reward=-1, next_inputs=[8, 8, 9], done=True),
]
batch = dqn.as_batch(sample)
print("next_inputs:", batch.next_inputs.tolist())
print("action:", batch.action)
print("reward:", batch.reward)
print("done:", batch.done)

# %% [markdown]
# `done` has become 0 or 1, so you can use it in arithmetic.
#
# We need two more operations on tensors. `.max(dim=1).values` gives the largest entry of each row.
# Indexing with two lists, one of rows and one of columns, picks one entry from each row. We try
# both on `copier`, a layer that just copies its inputs.

# %%
copier = nn.Linear(3, 3, bias=False)
nn.init.eye_(copier.weight)  # sets the weights so that output i equals input i

rows = torch.arange(2)  # the row numbers 0 and 1
print("the largest next value:", copier(batch.next_inputs).max(dim=1).values.tolist())
print("the value of the action taken:", copier(batch.inputs)[rows, batch.action].tolist())

# %% [markdown]
# ## Why no gradient flows through the target
#
# The network's weights appear on *both* sides of our loss, because the network also made the
# target. The next cell treats the 5 and the 10 of our example as if they were weights, and asks
# PyTorch for their gradients.

# %%
estimate = torch.tensor(5.0, requires_grad=True)
best_next = torch.tensor(10.0, requires_grad=True)

squared_error = (estimate - (2 + 0.9 * best_next)) ** 2
squared_error.backward()
print(f"gradient of the estimate: {estimate.grad:.1f}; of the next value: {best_next.grad:.1f}")

# %% [markdown]
# A step goes against the gradient. So it would raise the 5, which we want, but it would also lower
# the 10. That is wrong, because this transition tells us nothing about what happens *after* $s'$.
#
# For example, say that a coin toss leads to the state *heads*, which is worth 1, or to *tails*,
# which is worth −1. The value before the toss is 0, their mean, so it misses both targets. Training
# could make that loss smaller by pulling the values of *heads* and *tails* towards 0, which would
# make them wrong.
#
# So we treat the target as a fixed label. PyTorch records no gradients for anything that is
# computed inside a block that starts `with torch.no_grad():`. A method that leaves out this part of
# the gradient is called **semi-gradient**.
#
# ### Exercise 11.2
#
# Return a tensor with the target $y$ of each transition in the batch. It must carry no gradient. Do
# not change the batch itself.
#
# ```python
# targets(copier, batch, 0.9)  # should give tensor([11., -1.])
# ```


# %% exercise="11.2"
def targets(network: nn.Module, batch: dqn.Transition, gamma: float) -> torch.Tensor:
    """One target for each transition of the batch."""
    ### BEGIN SOLUTION
    with torch.no_grad():
        best_next = network(batch.next_inputs).max(dim=1).values
        return batch.reward + gamma * best_next * (1 - batch.done)
    ### END SOLUTION


# %%
pk.check("11.2", targets)

# %% [markdown]
# ### Exercise 11.3
#
# Take one gradient step. Here the argument `targets` is a tensor, such as your last function
# returns.
#
# 1. From the network's outputs for `batch.inputs`, pick each row's output for `batch.action`.
# 2. Compute `error = loss(picked, targets)`.
# 3. As in lesson 10, call `optimizer.zero_grad()`, `error.backward()` and `optimizer.step()`.
# 4. Return `error.item()`, which is a plain number.
#
# The number of transitions is `len(targets)`. Do not use `len(batch)`, which counts the five
# fields. In this example, `nn.MSELoss()` is the mean squared error, and the loss is the mean of (5
# − 11)² and (7 + 1)².
#
# ```python
# optimizer = torch.optim.SGD(copier.parameters(), lr=0)  # 0 keeps the weights
# y = torch.tensor([11.0, -1.0])
# training_step(copier, optimizer, nn.MSELoss(), batch, y)  # should give 50.0
# ```


# %% exercise="11.3"
def training_step(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss,
    batch: dqn.Transition,
    targets: torch.Tensor,
) -> float:
    """Move the values of the actions taken towards their targets, and return the loss."""
    ### BEGIN SOLUTION
    taken = network(batch.inputs)[torch.arange(len(targets)), batch.action]
    error = loss(taken, targets)
    optimizer.zero_grad()
    error.backward()
    optimizer.step()
    return error.item()
    ### END SOLUTION


# %%
pk.check("11.3", training_step)

# %% [markdown]
# ### By hand: the loss on a batch
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run
# the cell again. Another seed gives other numbers.

# %%
pk.quiz("11.a", seed=1, answer=None)

# %% [markdown]
# ## An observation
#
# We must still choose what the network sees. Poelsma (2025), whose study of Suika we repeat in the
# third sitting, shows it the pile from above. `state.top_view` lists the type of circle that is
# seen at each of the 500 pixels across the box, with 0 for the floor. This list is cut into equal
# *slices*, and each slice gives its most common type. For example, nine pixels in three slices,
# `0 0 3 | 3 3 5 | 5 5 5`, become `0 3 5`.
#
# That is the *normal* view. Poelsma's *simple* view shows only circles of the *held* type, which is
# the type that you are about to drop. Every other pixel is set to 0 *before* the list is cut.
#
# ### Exercise 11.4
#
# Return a list with the most common type of each slice, then `state.held`, and then `state.next`
# (the type that comes after it). Use the simple view if `simple` is true. `slices` always divides
# 500, and you may break ties as you like. `Counter(types).most_common(1)` gives `[(type, count)]`.
# This pile has a 5 at x = 50 and a 6 at x = 350:
#
# ```python
# pile = suika.parse("next 5 1 / 5 50 38.5 / 6 350 46.2")
# top_view(pile, 5, False)  # should give [5, 0, 0, 6, 0, 5, 1]
# top_view(pile, 5, True)  # should give [5, 0, 0, 0, 0, 5, 1]
# ```


# %% exercise="11.4"
def top_view(state: Pile, slices: int, simple: bool) -> list[int]:
    """The observation of a pile: slices + 2 numbers."""
    ### BEGIN SOLUTION
    view = state.top_view
    if simple:
        view = [kind if kind == state.held else 0 for kind in view]
    width = 500 // slices
    inputs = []
    for left in range(0, 500, width):
        part = view[left : left + width]
        inputs.append(Counter(part).most_common(1)[0][0])
    return [*inputs, state.held, state.next]
    ### END SOLUTION


# %%
pk.check("11.4", top_view)

# %% [markdown]
# # Sitting 2: the whole loop
#
# *About 90 minutes. If you have restarted the kernel, click this text and choose Run > Run All
# Above Selected Cell.*
#
# ## Is it right?
#
# A DQN with a bug seldom crashes. It just learns badly, and so does a correct DQN on a hard game.
# So we first try **probe games**, which last one or two moves and whose true values we know. Each
# game tests one more thing than the game before, so the first failure points to the bug. We run the
# kit's loop with your buffer, targets and training step, whether they are right or wrong.

# %%
probes.run(dqn.Components(buffer=ReplayBuffer, targets=targets, training_step=training_step))

# %% [markdown]
# The next function has a bug on purpose: it takes the largest value of the whole batch, not of each
# row. (`torch.where(test, a, b)` takes `a` where the test is true, and `b` elsewhere.)
#
# *Predict: which probe game will be the first to notice?*


# %%
# NBVAL_IGNORE_OUTPUT
def careless_targets(network: nn.Module, batch: dqn.Transition, gamma: float) -> torch.Tensor:
    largest = network(batch.next_inputs).max().item()
    return torch.where(batch.done == 1, batch.reward, batch.reward + gamma * largest)


report = probes.run(dqn.Components(targets=careless_targets))
report

# %% test=true
assert report.failed == "forks"

# %% [markdown]
# Five games pass in spite of the bug. "Forks" is the first with two next states that are not
# terminal and have different values. Its high road leads to a state worth 1, and its low road to
# one worth −0.5. The bug uses the 1 for both.

# %% [markdown] question="11.q1"
# **Question 1.** A friend's DQN passes "gift", "lamps" and "doors", which all have $\gamma = 0$. In
# "last move" its value climbs towards 10. In that game the terminal state has the same observation
# as the start. What is the bug, and why 10?
#
# ### BEGIN SOLUTION
# The target adds the next state's value even when the game has ended. The network gives the
# terminal state the same value as the start, so the target is $1 + 0.9\,Q$. The value stops
# changing when $Q = 1 + 0.9\,Q$, which is at 10. The first three games cannot notice, because they
# multiply the next value by 0.
# ### END SOLUTION

# %% [markdown]
# ## Watch it learn a maze
#
# In lesson 05's slippery maze, value iteration tells us every true value. The observation is
# *one-hot*: it has an input for each of the 12 cells, which is 1 where the player stands and 0
# elsewhere. The network has five outputs, one for each action.

# %%
from puzzlekit.agents.value_iteration import bellman_backup, sweeps

maze = pk.make("maze", layout="classic", noise=0.2)
MAZE_ACTIONS = ("up", "down", "left", "right", "exit")


def observe_maze(state: pk.State) -> np.ndarray:
    inputs = np.zeros(12, dtype=np.float32)
    inputs[4 * state.row + state.column] = 1
    return inputs


true_V = list(sweeps(maze, gamma=0.9))[-1]
true_Q = {}
for state in maze.states():
    for action in maze.actions(state):
        true_Q[state, action] = bellman_backup(maze, true_V, state, action, 0.9)

# %% [markdown]
# The kit's `dqn.DQN` has a loop like the one in the box, except that it also lowers the learning
# rate as it goes. We give it your three parts, and a `dqn.Task`, which holds the game, its actions
# and its observation.

# %%
components = dqn.Components(
    buffer=pk.use("11.1", ReplayBuffer),
    targets=pk.use("11.2", targets),
    training_step=pk.use("11.3", training_step),
)
maze_task = dqn.Task(maze, MAZE_ACTIONS, observe_maze)


def maze_learner(capacity: int, seed: int) -> dqn.DQN:
    """A DQN for the maze, with new random weights."""
    settings = dqn.Settings(
        games=800,  # episodes
        max_moves=50,
        gamma=0.9,
        first_epsilon=1,
        last_epsilon=0.3,
        memory=capacity,
        batch=32,
        every=8,
        learning_rate=0.005,
        loss="mse",  # the mean squared error
        tau=1,  # this line and the next two turn off repairs from lesson 12
        double=False,
        mirror=False,
    )
    torch.manual_seed(seed)
    network = nn.Sequential(nn.Linear(12, 32), nn.ReLU(), nn.Linear(32, 5))
    return dqn.DQN(maze_task, network, settings, components, seed)


# %% [markdown]
# A loop over `learner.games()` trains for one episode each time round, and `learner.q` gives the
# network's outputs. We draw them at three stages. Each triangle is one action, and the best action
# of a cell is in bold.


# %%
# NBVAL_IGNORE_OUTPUT
def learned_Q(learner: dqn.DQN) -> dict:
    """The network's value for each state and legal action."""
    Q = {}
    for state, action in true_Q:
        outputs = learner.q(observe_maze(state))
        Q[state, action] = float(outputs[MAZE_ACTIONS.index(action)])
    return Q


learner = maze_learner(capacity=20_000, seed=0)
pictures = {}
for episode, _ in enumerate(learner.games(), start=1):  # counts the episodes from 1
    if episode in (5, 50, 800):
        pictures[f"after {episode} episodes"] = maze.draw_q(learned_Q(learner))
pictures["the true values"] = maze.draw_q(true_Q)
pk.show(pictures, scale=1)

# %% test=true
final_Q = learned_Q(learner)
assert np.mean([abs(final_Q[pair] - true_Q[pair]) for pair in true_Q]) < 1

# %% [markdown]
# After 5 episodes, the outputs are still close to 0. After 50, the values are highest near the
# exit. After 800, most values are within about 0.5 of the true ones. The largest errors are for the
# moves into the pit.
#
# Does the buffer help? We compare it with one that holds only the latest 32 transitions. Another
# seed gives another network, so we train five of each, and give 95% intervals. The error is the
# distance from the true Q, averaged over all states and actions. This takes about 20 seconds.

# %%
# NBVAL_IGNORE_OUTPUT
from puzzlekit.arena import statistics

mean_errors = {}
for capacity in (32, 20_000):
    errors = []
    for seed in range(1, 6):
        learner = maze_learner(capacity, seed)
        list(learner.games())  # plays all the episodes
        Q = learned_Q(learner)
        errors.append(np.mean([abs(Q[pair] - true_Q[pair]) for pair in true_Q]))
    mean_errors[capacity] = statistics.mean(errors)
    print(f"capacity {capacity:6,}: the mean error of Q is {mean_errors[capacity]}")

# %% test=true
assert mean_errors[32].value > 1.3 * mean_errors[20_000].value

# %% [markdown]
# With the small buffer, the error is about twice as large. So keeping old transitions helps.
#
# ## The details of the loop
#
# Five things in the first sitting's box still need a reason.
#
# **ε decay.** A new network's values mean nothing, so $\varepsilon$ starts high. Later we want
# experience of the states that good play reaches, so $\varepsilon$ falls in a straight line during
# the first half of the episodes, and then stays. From 1 to 0.1 in 100 episodes, it is 0.55 in
# episode 25, and 0.1 from episode 50 on.
#
# **Warm-up.** A nearly empty buffer would give the same few transitions again and again. So we take
# no gradient step until `warm_up` moves have been stored.
#
# **When to update.** Gradient steps take time, and one move hardly changes the buffer. So if
# `every` is 4, we take a step only after every fourth move. Count the moves of all episodes
# together, or an episode of three moves would never lead to a step.

# %% [markdown]
# **Illegal actions.** The network has an output for every action, legal or not. If the chosen one
# is illegal, we play the first legal action instead, and still store the index that was *chosen*.
# So the output of an illegal action learns the value of the action that replaces it, and the
# maximum can safely include every output.
#
# **Two ways for an episode to stop.** A poor policy may walk into a wall for ever, so we cut an
# episode off after `max_moves` moves. This is called **truncation**. The game itself is not over,
# and more rewards could still come, so `done` stays false there. Otherwise the network would learn
# that an ordinary state is sometimes worth nothing.

# %% [markdown] diagram="endings"
# When an episode reaches a terminal state, done is true and the last target is only the reward.
# When it is cut off, done is false and the last target still includes the value of the next state.

# %% [markdown]
# ### By hand: what the replay buffer holds
#
# Before you write the loop, follow it through two short episodes.

# %%
pk.quiz("11.b", seed=1, answer=None)

# %% [markdown]
# ### Exercise 11.5
#
# Write DQN from the box. Train `network` with the `optimizer` that you are given, on the mean
# squared error. Return a list with each episode's score, which is the sum of its rewards, with no
# discount. You may call your own parts from above.
#
# | You can use | What it is |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, rng)` | makes a move, and returns `(next_state, reward)` |
# | `observe(state)` | the observation of any state, terminal or not, as a NumPy array of `float32` |
# | `actions` | a tuple of all the actions: output number `i` stands for `actions[i]` |
# | `rng.random() < epsilon` | true with probability `epsilon` |
# | `rng.integers(n)` | a random index below `n` |
# | `dqn.as_batch(sample)` | the tensors for a list of `dqn.Transition` |
# | `settings` | a dict with the nine keys in the example below |
#
# To choose a move, call the network on a batch of one:
# `network(torch.tensor(inputs).unsqueeze(0))`. Then `.argmax().item()` gives the index of the
# largest output. The check uses tiny games about travelling between stations. In the example, the
# exit pays 10 after two steps, so the start is worth 0.9² × 10.
#
# ```python
# corridor = pk.make("maze", layout="S.E", noise=0)
# network = nn.Linear(12, 5)
# optimizer = torch.optim.Adam(network.parameters(), lr=0.05)
# settings = {
#     "episodes": 300, "max_moves": 20, "gamma": 0.9,
#     "first_epsilon": 1, "last_epsilon": 0.1,
#     "capacity": 1000, "warm_up": 50, "batch_size": 32, "every": 2,
# }
# rng = np.random.default_rng(0)
# train_dqn(
#     corridor, observe_maze, MAZE_ACTIONS, network, optimizer, settings, rng
# )
# start = torch.tensor(observe_maze(corridor.start(rng)))
# network(start).max().item()  # should give about 8.1
# ```


# %% exercise="11.5"
def train_dqn(
    game: pk.Game,
    observe,
    actions: tuple,
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    settings: dict,
    rng: np.random.Generator,
) -> list[float]:
    """Train the network by DQN, and return the score of each episode."""
    ### BEGIN SOLUTION
    buffer = []
    scores = []
    total_moves = 0
    for episode in range(settings["episodes"]):
        progress = min(1, 2 * episode / settings["episodes"])
        epsilon = (1 - progress) * settings["first_epsilon"] + progress * settings["last_epsilon"]
        state = game.start(rng)
        score = 0
        for _ in range(settings["max_moves"]):
            inputs = observe(state)
            index = choose_output(network, inputs, len(actions), epsilon, rng)
            legal = game.actions(state)
            action = actions[index] if actions[index] in legal else legal[0]
            next_state, reward = game.step(state, action, rng)
            done = not game.actions(next_state)  # false if the episode is only cut off
            score += reward

            buffer.append(dqn.Transition(inputs, index, reward, observe(next_state), done))
            if len(buffer) > settings["capacity"]:
                buffer.pop(0)

            total_moves += 1
            if total_moves >= settings["warm_up"] and total_moves % settings["every"] == 0:
                drawn = rng.integers(len(buffer), size=settings["batch_size"])
                learn_from([buffer[i] for i in drawn], network, optimizer, settings["gamma"])

            if done:
                break
            state = next_state
        scores.append(score)
    return scores


def choose_output(network, inputs, outputs: int, epsilon: float, rng) -> int:
    """The index of an output, by the ε-greedy policy."""
    if rng.random() < epsilon:
        return int(rng.integers(outputs))
    with torch.no_grad():
        return network(torch.tensor(inputs).unsqueeze(0)).argmax().item()


def learn_from(sample: list, network, optimizer, gamma: float) -> None:
    """Take one gradient step on a list of transitions."""
    batch = dqn.as_batch(sample)
    with torch.no_grad():
        y = batch.reward + gamma * network(batch.next_inputs).max(dim=1).values * (1 - batch.done)
    estimates = network(batch.inputs)[torch.arange(len(sample)), batch.action]
    loss = ((estimates - y) ** 2).mean()

    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    ### END SOLUTION


# %%
pk.check("11.5", train_dqn)

# %% [markdown]
# ## Your DQN on another game
#
# Your function knows nothing about mazes. To learn 2048 on a board of 2×2 cells, it needs only
# another observation and another network. Each of the four cells gets six inputs, one for each
# thing that it can hold.

# %%
mini = pk.make("2048-mini")
MINI_ACTIONS = ("up", "left", "right", "down")
TILES = (0, 2, 4, 8, 16, 32)  # 0 is an empty cell


def observe_mini(state: pk.State) -> np.ndarray:
    inputs = np.zeros((4, 6), dtype=np.float32)
    for cell, tile in enumerate(state.tiles):
        inputs[cell, TILES.index(tile)] = 1
    return inputs.flatten()


# %%
# NBVAL_IGNORE_OUTPUT
train = pk.use("11.5", train_dqn)
torch.manual_seed(0)
mini_network = nn.Sequential(nn.Linear(24, 64), nn.ReLU(), nn.Linear(64, 4))
optimizer = torch.optim.Adam(mini_network.parameters(), lr=0.01)
settings = {
    "episodes": 1500,
    "max_moves": 100,
    "gamma": 0.95,
    "first_epsilon": 1,
    "last_epsilon": 0.1,
    "capacity": 10_000,
    "warm_up": 200,
    "batch_size": 64,
    "every": 4,
}
rng = np.random.default_rng(0)
mini_scores = train(mini, observe_mini, MINI_ACTIONS, mini_network, optimizer, settings, rng)

random_score = pk.evaluate(mini, "random", games=1000, jobs=1).mean.value
pk.plot.curves({"your DQN": mini_scores}, x="episodes", marks={"random": random_score})

# %% test=true
assert np.mean(mini_scores[-300:]) > 1.4 * random_score

# %% [markdown]
# The score rises during the first 750 episodes, while $\varepsilon$ falls and the network learns.
# It ends at more than twice the score of random play, although one move in ten is still random.

# %% [markdown]
# # Sitting 3: DQN on Suika
#
# *About 25 minutes. If you have restarted the kernel, click this text and choose Run > Run All
# Above Selected Cell.*
#
# Poelsma's network sees your `top_view` with 50 slices. It has one hidden layer, and 500 outputs:
# one for each pixel at which the circle can be dropped. The loss is the size of the error rather
# than its square, and is called the *L1 loss*.
#
# The reward is not the game's score. A drop earns 3 for each merge, and 1 if the pile gets no
# higher. It also earns 1 for each circle that it touches which is one type larger.
#
# Poelsma trained for 1,000 episodes. We train for 50, with your parts in the kit's loop, and plot
# the game's score.

# %%
# NBVAL_IGNORE_OUTPUT
view_from_above = pk.use("11.4", top_view)


def observe_pile(state: Pile) -> np.ndarray:
    return np.array(view_from_above(state, 50, False), dtype=np.float32)


task = dqn.Task(suika, range(500), observe_pile, REWARDS["study"])
suika_settings = dqn.Settings(
    games=50,
    gamma=0.99,
    last_epsilon=0,
    learning_rate=0.01,
    decay=False,  # the learning rate does not fall
    loss="l1",
    tau=1,  # again with no repairs from lesson 12
    double=False,
    mirror=False,
)
torch.manual_seed(0)
suika_network = nn.Sequential(nn.Linear(52, 256), nn.ReLU(), nn.Linear(256, 500))
learner = dqn.DQN(task, suika_network, suika_settings, components)
scores = pk.track(learner.games(), 50, "Suika")

ours = pk.measured("suika")
pk.plot.curves({"your DQN": scores}, x="episodes", marks={"random": ours["mean"]["random"]})

# %% test=true
assert np.mean(scores[-20:]) < 4200

# %% [markdown]
# The curve stays close to random play. The same parts passed the probe games and learned the maze,
# so a bug in them is unlikely. Now we watch the agent play, without exploring.
#
# *Predict: will its drops look like random ones?*

# %%
# NBVAL_IGNORE_OUTPUT
replay = pk.play(suika, learner.agent(), seed=1)
spot, times = Counter(replay.actions).most_common(1)[0]
print(f"{times} of its {len(replay.actions)} drops were at x = {spot}.")
replay.window(30, 60)

# %% test=true
assert times > len(replay.actions) / 10

# %% [markdown]
# It keeps dropping circles on the same spot, and Poelsma reports the same habit. To see why, we
# plot the network's outputs near that spot, for three different piles from this episode. A value is
# a discounted sum of rewards, so we also add up the episode's rewards, to see roughly how large a
# value can be.

# %%
# NBVAL_IGNORE_OUTPUT
total_reward = 0
for move in range(len(replay.actions)):
    total_reward += task.reward(replay.states[move], replay.states[move + 1], 0)
print(f"All the rewards of the episode add up to {total_reward:,}.")

nearby = range(max(0, spot - 15), min(500, spot + 16))
lines = {}
for drops in (20, 60, 100):
    outputs = learner.q(observe_pile(replay.states[drops]))
    lines[f"after {drops} drops"] = {x: outputs[x] for x in nearby}
pk.plot.lines(lines, x="x of the drop", y="Q")

# %% test=true
assert max(outputs) > 3 * total_reward

# %% [markdown]
# The piles differ, but the peaks stay at the same places. So the network has learned which
# *outputs* are high, and not where a circle would merge. The scale is wrong too: the values are far
# larger than all the rewards of the episode together. This is **divergence**. We suspect three
# causes, and lesson 12 tests a repair for each.
#
# - **Each output learns alone.** A merge at x = 200 trains output 200. It gives no label to output
#   201, although that drop is almost the same.
# - **The observation hides what matters.** To find a circle of the held type, the network must
#   learn to test whether two inputs are equal, and it must learn that again for each of the 50
#   slices.
# - **Errors feed themselves.** Among 500 outputs, some are too high by chance. Every target takes
#   the maximum, so it is too high as well. Training on it raises the outputs, which raises the next
#   targets.
#
# Would other settings help? Poelsma tried twelve with the normal view. We trained each beforehand,
# for 100 episodes, and took the median score of 30 games. For the last column we cut the box into
# strips 10 pixels wide, and give the share of our drops in the most used strip.

# %%
published = pk.published("suika")["median"]
print("learning rate, slices, γ       Poelsma   ours (95% interval)    one spot")
for name, theirs in published.items():
    if name.startswith("DQN, normal, "):
        setting = name.removeprefix("DQN, normal, ")
        row = ours.loc[f"twin, {name}"]  # this label marks runs in the fast physics engine
        median = row["median"]
        interval = f"({row['median low']:,.0f} to {row['median high']:,.0f})"
        share = max(row["landings"]) / sum(row["landings"])
        print(f"{setting:32} {theirs:,.0f}  {median:,.0f} {interval}      {share:.0%}")
print(f"Poelsma's median for random play is {published['random']:,.0f}.")

# %% [markdown]
# Our medians are much like Poelsma's. With all twelve settings our drops go to one spot, so none of
# them learned to aim. (Two of our rows are equal, probably because both networks chose the same
# spot.) The DQN at the top of this page has the repairs of lesson 12.

# %% [markdown]
# ## Questions

# %% [markdown] question="11.q2"
# **Question 2.** Poelsma picked the best setting by the median of 30 games, and reported its score
# of 2,903. Use the table above to say how much that number tells us.
#
# ### BEGIN SOLUTION
# It tells us little. The settings differ by about as much as one median of 30 games is uncertain,
# and our order of them is not Poelsma's. The best of many noisy figures is usually also one of the
# luckiest, so on new games it would fall back towards the others. The sound conclusion is Poelsma's
# own: none of the settings learned to aim.
# ### END SOLUTION

# %% [markdown] question="11.q3"
# **Question 3.** A friend sets `done` to true whenever an episode stops, even when it is only cut
# off. Their game has one state, pays 1 for each move, and never ends. They use $\gamma = 0.9$ and
# `max_moves` = 2. What is the true value, and what value does their DQN learn?
#
# ### BEGIN SOLUTION
# The true value solves $Q = 1 + 0.9\,Q$, so it is 10. In the friend's buffer, half of the
# transitions have the target $1 + 0.9\,Q$ and the other half have the target 1. The squared error
# is smallest at their mean, so $Q = 1 + 0.45\,Q$, which gives about 1.8. The network has learned
# the values of a different game, which ends with probability one half after each move.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - DQN is Q-learning with a network in place of the table, so that it can generalise to states that
#   it has never met.
# - Its labels are targets that the network itself helps to make. No gradient flows through them.
# - A replay buffer mixes transitions from many episodes in each batch.
# - `done` is true only in a terminal state, and not when an episode is cut off.
# - Test a DQN on games whose values you know. A correct one can still fail on a hard game, as ours
#   did on Suika.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Give your `train_dqn` the maze with an observation of only two inputs, the row and the column.
# Does it need more episodes, or fewer? Then give the Suika network only 25 outputs, with
# `range(10, 500, 20)`, and 25 slices of the simple view. Does it still use one spot? Does it with
# $\gamma = 0$?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 9.3 for
#   semi-gradient methods, section 11.3 for why values can diverge, and section 16.5 for DQN. They
#   call the use of a buffer *experience replay*.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section
#   22.4, on generalisation in reinforcement learning.
#
# **Sources.** Volodymyr Mnih and others, "Playing Atari with deep reinforcement learning" (2013),
# describes the DQN of this lesson. Julian Poelsma, "Creating an AI that plays Suika game" (2025).
# The idea of probe games is from Andy Jones, "Debugging reinforcement learning systems" (2021).
