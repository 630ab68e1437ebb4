# %% [markdown]
# Lesson 11's DQN went wrong in two ways: its values grew far too large, and it never learned to
# aim. In this lesson you try six repairs, and measure which of them matter.
#
# By the end you will be able to:
#
# - explain why DQN overestimates, and reduce that with a target network and double Q-learning;
# - design an observation and a network that share what they learn between actions;
# - write the whole of double DQN, and judge a change to it over several training seeds.
#
# This lesson needs PyTorch. If you do not have it yet, the first code cell tells you how to add it.
# Run the next two cells to watch a repaired DQN.

# %%
import puzzlekit as pk

pk.require("deep")

# %%
# NBVAL_IGNORE_OUTPUT
import copy
import math

import numpy as np
import torch
from torch import nn

from puzzlekit.agents import dqn
from puzzlekit.arena import statistics
from puzzlekit.games.suika import Pile
from puzzlekit.games.suika.deep import Observation

torch.set_num_threads(1)  # small networks run fastest on one core
suika = pk.make("suika", physics="fast")
pk.play(suika, "long_dqn", seed=2, max_moves=100).window(70, 100)

# %% [markdown]
# # Sitting 1: values that stay near the truth
#
# *About 60 minutes. The exercises come in the order 12.3, 12.4, 12.1, 12.2, 12.5. That is on
# purpose, so do them as you meet them.*
#
# ## A casino
#
# You stand in a casino with 20 machines. Each bet costs 0.1, and then wins 1 or loses 1 with equal
# probability. You may bet as often as you like, or leave. Every bet loses 0.1 on average, so the
# optimal policy is to leave at once, and the true value of being in the casino is 0.
#
# `class Casino(pk.Game)` means that our class *inherits* the methods of `pk.Game`, such as `step`,
# so we write only its own rules. `afterstate` is the player's half of a move, and `outcomes` lists
# what luck can do next.


# %%
class Casino(pk.Game):
    def start(self, rng):
        return "inside"

    def actions(self, state):
        if state == "inside":
            return range(21)  # 0 leaves, and 1 to 20 are the machines
        return ()

    def afterstate(self, state, action):
        if action == 0:
            return "leaving", 0
        return "betting", -0.1

    def outcomes(self, after):  # each is (probability, next state, reward)
        if after == "leaving":
            return [(1, "outside", 0)]
        return [(0.5, "inside", 1), (0.5, "inside", -1)]

    def parse(self, text):  # every game must be able to read a state from text
        return text


# %% [markdown]
# Recall DQN's target for a move that earns the reward $r$ and leads to the state $s'$. With the
# discount factor $\gamma$, it is
#
# $$y = r + \gamma \max_{a'} Q(s', a')$$
#
# The network learns each machine's value from a limited number of bets, so each estimate has an
# error. An estimate is as likely to be too low as too high. The next cell draws 10,000 sets of
# random estimates.
#
# *Predict: 20 actions are all truly worth 0, and each estimate has a random error of about 1. How
# large is the largest estimate, on average?*

# %%
rng = np.random.default_rng(0)
estimates = rng.normal(size=(10_000, 20))  # a row for each experiment
print(f"the largest estimate, on average: {estimates.max(axis=1).mean():.2f}")

# %% [markdown]
# The maximum picks out the action whose error happens to be most positive. This is lesson 02's
# winner's curse, and in reinforcement learning it is called **maximisation bias**.
#
# In DQN the bias also feeds itself. A target that is too high raises the network's values, and
# those values make the next targets. Suppose that all rewards are 0, that $\gamma = 0.95$, and that
# the maximum makes each target 0.5 too high. The value rises until $Q = 0.5 + 0.95\,Q$, which is at
# $Q = 10$. So the bias of 0.5 is multiplied by $1 / (1 - \gamma) = 20$.
#
# ## A target network
#
# The first repair slows this feedback down. We keep a second copy of the network, called the
# **target network**, and use it only to compute targets. The network that we train, and that
# chooses the moves, is the **online network**.
#
# The target network gets no gradient steps. Instead, whenever the online network takes a step, each
# target weight moves a small fraction $\tau$ (tau) of the way towards the matching online weight.
# If the target weight is 10, the online weight is 20, and $\tau = 0.02$, the 10 becomes 10.2. This
# is a **soft update**:
#
# $$w_\text{target} \leftarrow w_\text{target} + \tau\,(w_\text{online} - w_\text{target})$$
#
# So the target network is an average of the online network over roughly its last $1 / \tau = 50$
# steps. One lucky batch now hardly changes the targets. With $\tau = 1$ the two networks are always
# equal, and we are back at lesson 11.
#
# ### Exercise 12.3
#
# Make a soft update. `target.parameters()` and `network.parameters()` give the two networks'
# tensors of weights, in the same order. Change each of the target's tensors in place, with `+=`.
# PyTorch allows that only inside `with torch.no_grad():`. Return nothing.
#
# ```python
# slow, fast = nn.Linear(1, 1), nn.Linear(1, 1)
# nn.init.constant_(slow.weight, 10)
# nn.init.constant_(fast.weight, 20)
# follow(slow, fast, 0.02)
# slow.weight.item()  # should give about 10.2
# ```


# %% exercise="12.3"
def follow(target: nn.Module, network: nn.Module, tau: float) -> None:
    """Move each weight of the target network a fraction tau of the way to the online network's."""
    ### BEGIN SOLUTION
    with torch.no_grad():
        for slow, quick in zip(target.parameters(), network.parameters(), strict=True):
            slow += tau * (quick - slow)
    ### END SOLUTION


# %%
pk.check("12.3", follow)

# %% [markdown]
# ### By hand: maximisation bias
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run
# the cell again. Another seed gives other numbers.

# %%
pk.quiz("12.a", seed=1, answer=None)

# %% [markdown]
# ## Double Q-learning
#
# The second repair reduces the bias itself. A maximum does two jobs: it *picks* an action, and it
# *values* that action. An estimate that is too high gets picked, and is then used as the value. So
# let one set of estimates pick the action, and let a second set, with errors of its own, say what
# it is worth.

# %%
second_estimates = rng.normal(size=(10_000, 20))
picked = estimates.argmax(axis=1)  # the index of the largest estimate in each row
second_opinions = second_estimates[np.arange(10_000), picked]
print(f"the second estimate of the picked action, on average: {second_opinions.mean():.3f}")

# %% [markdown]
# The bias has gone. An action that was lucky in the first set has no reason to be lucky in the
# second. This idea is **double Q-learning**. We already have two networks, so the online network
# can pick the next action, and the target network can value it. In the diagram, the reward is 2 and
# $\gamma = 0.9$.

# %% [markdown] diagram="two_networks"
# In double Q-learning the online network picks action 2, because its own output 10 is the largest.
# The target network values that action at 6, so the target is 7.4. After each gradient step, the
# target network moves a little towards the online network.

# %% [markdown]
# In the formula, $\arg\max$ means the action that has the largest value, and not that value itself.
# As before, $y$ is just $r$ if $s'$ is terminal.
#
# $$a^* = \arg\max_{a'} Q_\text{online}(s', a') \qquad\qquad y = r + \gamma\, Q_\text{target}(s', a^*)$$
#
# DQN with this target is called **double DQN**. The box below is lesson 11's, with four lines added
# or changed. They are marked with ★. $Q(x, \cdot)$ is all of a network's outputs for the
# observation $x$. (Exercises 12.1 and 12.2 make an observation and a network for Suika. The box
# works with any.)
#
# > **Algorithm: double DQN**
# >
# > ```text
# > target network ← a copy of the online network                       ★
# > buffer ← an empty replay buffer;  total moves ← 0
# > for episode = 0, 1, ..., episodes − 1:
# >     progress ← min(1, 2 · episode / episodes)
# >     ε ← first_epsilon + progress · (last_epsilon − first_epsilon)
# >     s ← a starting state;  score ← 0
# >     repeat at most max_moves times:
# >         x ← the observation of s                                      ◀ 12.1
# >         a ← with probability ε the index of a random output, and
# >             otherwise the index of the largest of Q_online(x, ·)      ◀ 12.2
# >         play action number a, or the first legal one if it is illegal
# >         r, s′ ← the reward and the next state;  score ← score + r
# >         x′ ← the observation of s′;  done ← whether s′ is terminal
# >         add (x, a, r, x′, done) to the buffer
# >         if it holds more than capacity, forget the oldest
# >         total moves ← total moves + 1
# >         if total moves ≥ warm_up and total moves % every = 0:
# >             draw batch_size transitions from the buffer at random
# >             for each, from its own fields and with no gradient:
# >                 a* ← the index of the largest of Q_online(x′, ·)    ★ ◀ 12.4
# >                 y ← r if done, else r + γ · Q_target(x′, a*)        ★ ◀ 12.4
# >             take one gradient step on the mean of (Q_online(x, a) − y)²
# >             move each target weight τ of the way to the online one  ★ ◀ 12.3
# >         if s′ is terminal, end this episode
# >         s ← s′
# > return the score of each episode
# > ```
#
# ### Exercise 12.4
#
# Return a tensor with the double Q target of each transition, with no gradient. `network` is the
# online network. Do not change the batch, whose fields are `inputs`, `action`, `reward`,
# `next_inputs` and `done`. `outputs.argmax(dim=1)` gives the index of the largest entry in each
# row, and `outputs[torch.arange(n), indices]` picks one entry from each row, where `n` is
# `len(outputs)`.
#
# Here is the diagram's example. The online network is `nn.Identity()`, which returns its inputs.
# The target network is a function that always returns 4, 8 and 6.
#
# ```python
# move = dqn.Transition(
#     inputs=[4, 5, 1], action=1, reward=2, next_inputs=[3, 6, 10], done=False
# )
# batch = dqn.as_batch([move])
# fixed = lambda inputs: torch.tensor([[4.0, 8.0, 6.0]])
# double_targets(nn.Identity(), fixed, batch, 0.9)  # should give tensor([7.4000])
# ```


# %% exercise="12.4"
def double_targets(
    network: nn.Module, target: nn.Module, batch: dqn.Transition, gamma: float
) -> torch.Tensor:
    """One target for each transition of the batch."""
    ### BEGIN SOLUTION
    with torch.no_grad():
        picked = network(batch.next_inputs).argmax(dim=1)
        worth = target(batch.next_inputs)[torch.arange(len(picked)), picked]
        return batch.reward + gamma * worth * (1 - batch.done)
    ### END SOLUTION


# %%
pk.check("12.4", double_targets)

# %% [markdown]
# ### By hand: a double Q target
#
# Work out one target from the outputs of the two networks.

# %%
pk.quiz("12.b", seed=1, answer=None)

# %% [markdown]
# ## Do they help?
#
# We run the kit's loop in the casino, with your two functions. The observation is always the
# number 1. The agent always acts at random, so every version learns from the same kind of
# experience. After each episode we note the network's largest output, which is its estimate of the
# casino's value.

# %%
components = dqn.Components(
    soft_update=pk.use("12.3", follow), double_targets=pk.use("12.4", double_targets)
)
ONE = np.ones(1, dtype=np.float32)
casino_task = dqn.Task(Casino(), range(21), lambda state: ONE)


def casino_values(tau: float, double: bool, seed: int) -> list[float]:
    """The network's estimate of the casino's value, after each episode."""
    torch.manual_seed(seed)
    network = nn.Sequential(nn.Linear(1, 32), nn.ReLU(), nn.Linear(32, 21))
    settings = dqn.Settings(
        games=200,
        max_moves=40,
        gamma=0.95,
        first_epsilon=1,
        last_epsilon=1,
        batch=32,
        every=4,
        learning_rate=0.01,
        decay=False,  # the learning rate does not fall
        tau=tau,
        double=double,
    )
    learner = dqn.DQN(casino_task, network, settings, components, seed)
    return [learner.q(ONE).max() for _ in learner.games()]


# %% [markdown]
# We train each version with five seeds, plot the mean, and give a 95% interval over the seeds. This
# takes about 20 seconds.
#
# *Predict: the true value is 0. Will any version find it?*

# %%
# NBVAL_IGNORE_OUTPUT
versions = {  # each has its tau, and whether it uses double Q
    "plain DQN": (1, False),
    "target network": (0.02, False),
    "target network and double Q": (0.02, True),
}
curves = {}
final_values = {}
for name, (tau, double) in versions.items():
    runs = np.array([casino_values(tau, double, seed) for seed in range(5)])
    curves[name] = runs.mean(axis=0)  # the mean over the seeds
    final_values[name] = runs[:, -1]  # each seed's last estimate
    print(f"{name:28} final estimate {statistics.mean(final_values[name])}")

differences = final_values["target network"] - final_values["target network and double Q"]
print("seed by seed, double Q lowers the estimate by", statistics.mean(differences))
pk.plot.lines(curves, x="episodes", y="estimated value", marks={"the true value": 0})

# %% test=true
plain, with_target, with_both = map(statistics.mean, final_values.values())
assert plain.low > with_target.high
assert statistics.mean(differences).low > 0
assert with_both.low > 0

# %% [markdown]
# Plain DQN believes that this losing game is worth about 13. The target network brings that down to
# between 3 and 4, and double Q lowers it further, to about 2. The last two intervals overlap. But
# each seed gives both versions the same starting weights and the same games, so we can compare them
# seed by seed, as in lesson 02. The interval of that difference lies above 0, so double Q helps
# too.
#
# No version finds the true value. Our guess is that the second opinion is not independent enough:
# the target network follows the online one, so it shares some of its errors. And a target network
# slows learning, so part of its gain may be only a delay.

# %% [markdown]
# # Sitting 2: a network that can aim
#
# *About 85 minutes. If you have restarted the kernel, click this text and choose Run > Run All
# Above Selected Cell.*
#
# Now we teach a Suika network to aim. Look at these two piles, in a low box. In each, the best drop
# is on a *twin*: a circle of the same type as the one that you hold.

# %%
low_box = pk.make("suika", physics="fast", height=200)
first_pile = low_box.parse("next 2 1 / 2 120 15.4 / 3 158 23.1 / 6 400 46.2")
second_pile = low_box.parse("next 4 1 / 4 380 30.8 / 5 311 38.5 / 1 60 7.7")
pk.show({"holding a 2": first_pile, "holding a 4": second_pile}, scale=0.9)

# %% [markdown]
# To you they are the same problem: there is a twin, and it lies beside a circle of the next size.
# To lesson 11's network they have nothing in common. The types differ, so its inputs differ. The
# places differ, so different outputs must learn the answer. We remove both differences.
#
# ## Relative inputs
#
# We choose 32 evenly spaced *places* at which a circle may be dropped, and describe what would
# happen at each. We give the types relative to the held one, so that "a 2 lands on a 2" and "a 4
# lands on a 4" get the same numbers.
#
# First we must find where the circle lands. Let a circle of radius 20 fall at x = 130, towards one
# of radius 30 whose centre is at (100, 30). Two circles touch when the distance between their
# centres is the sum of their radii, here 50. That distance is the long side of a right-angled
# triangle.

# %% [markdown] diagram="contact_triangle"
# At the moment of contact, the two centres are 50 apart, and 30 apart sideways. By Pythagoras the
# falling centre is 40 higher than the other, so it stops at y = 70.

# %% [markdown]
# Call the sum of the radii `reach`, and the sideways distance `aside`. The falling centre is then
# $\sqrt{\text{reach}^2 - \text{aside}^2}$ above the other centre. If `aside` is at least `reach`,
# the circles miss each other. Several circles may be in the way, and the falling one stops at the
# *highest* contact. If it hits nothing on the way down, it lands on the floor, where its y equals
# its radius.
#
# ### Exercise 12.1
#
# Return a list of four numbers for a circle of this `radius` that falls at `x`. Each of
# `state.circles` has a `type`, `x`, `y` and `radius`. The divisions keep the inputs at about 0
# to 1.
#
# 1. The y of its centre at the first contact, divided by `rim`, the height of the box.
# 2. 1 if the circle that it hits there is a twin, of the type `state.held`.
# 3. If that circle's type is larger than the held type: their difference, divided by 5.
# 4. If that circle's type is smaller: their difference, as a positive number, divided by 5.
#
# Any number that does not apply is 0, so on the floor the last three are all 0. Here a 2 lands on
# top of the 6:
#
# ```python
# row = relative_inputs(first_pile, x=400, radius=15.4, rim=200)
# row  # should give about [0.539, 0, 0.8, 0]
# ```


# %% exercise="12.1"
def relative_inputs(state: Pile, x: float, radius: float, rim: float) -> list[float]:
    """[height, hits a twin, hits larger, hits smaller]."""
    ### BEGIN SOLUTION
    y = radius
    hit = None
    for circle in state.circles:
        reach = radius + circle.radius
        aside = abs(x - circle.x)
        if aside < reach:
            contact_y = circle.y + math.sqrt(reach**2 - aside**2)
            if contact_y > y:
                y = contact_y
                hit = circle
    if hit is None:
        return [y / rim, 0, 0, 0]
    step = hit.type - state.held
    return [y / rim, int(step == 0), max(0, step) / 5, max(0, -step) / 5]
    ### END SOLUTION


# %%
pk.check("12.1", relative_inputs)

# %% [markdown]
# The kit has a fast version of your four inputs, and adds five more, in this order:
#
# - *near a twin* and *near the next size*: how close the circle lands to each;
# - *chain*: how many merges in a row seem possible;
# - *slope*: how far to one side it hits the other circle;
# - *loses*: whether it lands above the top of the box.
#
# All nine come from geometry, with no simulation of physics. The next cell shows them for the drop
# on the twin in each pile.

# %%
describe = pk.use("12.1", relative_inputs)
observation = Observation("relative", reward="merges", places=32)
low_task = observation.task(low_box)


def show_row(pile: Pile, place: int, radius: float) -> None:
    """Print your inputs and the kit's, for the drop at this place (0 to 31)."""
    x = low_task.actions[place]
    row = low_task.inputs(pile)[place].tolist()
    print(f"holding a {pile.held}, dropped at x = {x}")
    print("    yours:    ", np.round(describe(pile, x, radius, 200), 2))
    print("    the kit's:", np.round(row, 2))


print("the shape of an observation:", low_task.inputs(first_pile).shape)
show_row(first_pile, place=7, radius=15.4)
show_row(second_pile, place=24, radius=30.8)

# %% [markdown]
# Both rows have a 1 for "hits a twin", although the types and the places differ.
#
# ## Shared weights and a dueling head
#
# A good row of inputs is good wherever it is in the box. So we use one small network that turns
# nine inputs into one number, and apply it to each of the 32 rows. These are **shared weights**:
# what the network learns at one place, it also knows at every other place. This needs no loop:
# `nn.Linear(9, 1)` treats every row alike, and turns a tensor of shape (32, 9) into one of shape
# (32, 1).
#
# But a Q value also depends on how full the whole box is, and one row cannot show that. So we split
# Q into two parts: the value $V(s)$ of the pile, and the **advantage** $A(s, a)$, which says how
# much better one place is than the others. This is a **dueling head**. (The last layers of a
# network are called its *head*, and the earlier ones its *body*.)
#
# Say that $V = 10$, and that three places have the advantages 1, 2 and 6. We subtract their mean,
# 3, and add $V$, which gives Q values of 8, 9 and 13:
#
# $$Q(s, a) = V(s) + A(s, a) - \text{mean}_{a'}\, A(s, a')$$
#
# The subtraction makes $V$ the mean of the Q values. Without it, $V$ would have no fixed meaning:
# adding 100 to $V$ and −100 to every advantage would give the same Q.
#
# In the diagram, `batch` is the number of piles, and `units` is the number of hidden units.

# %% [markdown] diagram="dueling_head"
# The body turns each place's nine inputs into hidden units. One branch makes an advantage for each
# place, and subtracts their mean. The other averages the hidden units over the places, and makes
# one value for the pile. Their sum is Q.

# %% [markdown]
# ### Exercise 12.2
#
# Follow the diagram, and return Q with the shape (batch, places). `body`, `advantage` and `value`
# are layers, which you call like functions. If `value` is `None`, there is no dueling head, so
# return just the advantages, without subtracting their mean.
#
# `t.squeeze(-1)` drops a last axis of length 1. `t.mean(dim=1)` averages over the places, and with
# `keepdim=True` it leaves an axis of length 1 in their position. When you add a tensor of shape
# (batch, 1) to one of shape (batch, places), its one number is added to the whole row.
#
# In the example, the body and the advantage return their inputs. The value is their mean plus 7,
# which is 10.
#
# ```python
# three_places = torch.tensor([[[1.0], [2.0], [6.0]]])
# q_values(nn.Identity(), nn.Identity(), lambda mean: mean + 7, three_places)
# # should give tensor([[8., 9., 13.]])
# ```


# %% exercise="12.2"
def q_values(body, advantage, value, inputs: torch.Tensor) -> torch.Tensor:
    """A row of Q for each pile, with a value for each place."""
    ### BEGIN SOLUTION
    hidden = body(inputs)
    advantages = advantage(hidden).squeeze(-1)
    if value is None:
        return advantages
    state_value = value(hidden.mean(dim=1))
    return state_value + advantages - advantages.mean(dim=1, keepdim=True)
    ### END SOLUTION


# %%
pk.check("12.2", q_values)

# %% [markdown]
# ### By hand: a dueling head
#
# Work out one Q value of a very small network of this kind.

# %%
pk.quiz("12.c", seed=1, answer=None)

# %% [markdown]
# ## All the repairs together
#
# This network has two branches, so `nn.Sequential` cannot describe it. We write a class that
# inherits from `nn.Module`. The line `super().__init__()` runs the set-up of `nn.Module`, which
# lets PyTorch find the weights. Calling the network runs its method `forward`.

# %%
combine = pk.use("12.2", q_values)


class DuelingNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(nn.Linear(9, 32), nn.ReLU(), nn.Linear(32, 32), nn.ReLU())
        self.advantage = nn.Linear(32, 1)
        self.value = nn.Linear(32, 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return combine(self.body, self.advantage, self.value, inputs)


# %% [markdown]
# So far we have five repairs. The kit adds a sixth, *mirrored samples*: it stores half of the
# transitions with left and right swapped, because the rules are the same in a mirror.
#
# We also change some settings. The reward is the number of merges minus 1, or −3 for losing.
# $\gamma$ is 0.9, and the learning rate falls during training. The loss is the **Huber loss**,
# which is like the squared error for small errors but grows only in a straight line for large ones.
# We train for 50 episodes, as in lesson 11, and then play 20 new games without exploring.

# %%
# NBVAL_IGNORE_OUTPUT
torch.manual_seed(0)
learner = dqn.DQN(observation.task(suika), DuelingNetwork(), dqn.Settings(games=50), components)
scores = pk.track(learner.games(), 50, "Suika")

ours = pk.measured("suika")
pk.plot.curves({"your DQN": scores}, x="episodes", marks={"random": ours["mean"]["random"]})

# %%
# NBVAL_IGNORE_OUTPUT
results = pk.evaluate(suika, learner.agent(), games=20, jobs=1)
published_medians = pk.published("suika")["median"]
print("median score of your DQN:       ", statistics.median(results.scores))
print(f"median score of Poelsma's DQN:   {published_medians['DQN, normal top view']:,.0f}")
print(f"median score of Poelsma's human: {published_medians['human']:,.0f}")

# %% test=true
assert np.median(results.scores) > 4500

# %% [markdown]
# After only 50 episodes, the median is about twice that of Poelsma's DQN, which trained for 1,000.
# It is also a little above that of Poelsma's human player. The comparison is rough, because this is
# one training run, and our fast physics engine is not Poelsma's.
#
# ## Which repair did it?
#
# We changed many things at once. To find out which mattered, we trained 14 versions beforehand,
# each with four seeds, and played 20 games with each network. Some versions have only one repair.
# Others have all but one, which is called an *ablation*. All of them use the 32 places, the new
# settings and 50 episodes, and the intervals are over the four seeds.
#
# Double Q needs a second network. So "only double Q" has a target network too, and "without target
# network" has neither.
#
# *Predict: which repair helps most alone? Which is missed most when it is taken away?*

# %%
REPAIRS = [
    "relative inputs",
    "shared weights",
    "dueling head",
    "target network",
    "double Q",
    "mirrored samples",
]


def measured_mean(name: str) -> tuple[float, float, float]:
    """A version's mean score, and the ends of its interval."""
    row = ours.loc[f"twin, {name}"]  # this label marks runs in the fast physics engine
    return row["mean"], row["low"], row["high"]


added = {"no repair": measured_mean("no repair")}
taken_away = {"every repair": measured_mean("every repair")}
for repair in REPAIRS:
    added[f"only {repair}"] = measured_mean(f"only {repair}")
    taken_away[f"without {repair}"] = measured_mean(f"without {repair}")
pk.plot.intervals({"added": added, "taken away": taken_away}, x="mean score")

# %% [markdown]
# Alone, shared weights help most, double Q helps a little, and relative inputs do almost nothing.
# Yet if we take either relative inputs or shared weights away from the full set, about a third of
# the score is lost. So each of those two helps most when the other is there.
#
# Taking away any of the other four makes no difference that we can measure. That includes the two
# that helped in the casino. Our guess is that the bias does less harm here. With $\gamma = 0.9$ a
# bias is multiplied by only 10, where lesson 11's $\gamma = 0.99$ multiplied it by 100. Also, a
# bias that raises all the values equally does not change which action is best.
#
# ## How much was learned?
#
# A learner should also be compared with simple players that have the same information. One is the
# same DQN with $\gamma = 0$, which cares only about the next reward. The other, the *landing rule*,
# learns nothing. It takes the place with the highest sum of five of its inputs, with weights that
# were chosen by hand:
#
# $$3 \times \text{chain} + \text{near a twin} + \text{near the next size} - \text{height} - 9 \times \text{loses}$$

# %%
for name in ("no repair", "landing rule", "every repair, γ 0", "every repair"):
    mean, low, high = measured_mean(name)
    print(f"{name:18} mean score {mean:,.0f}   (95%: {low:,.0f} to {high:,.0f})")

# %% [markdown]
# The last three have about twice the score of the first, and their intervals overlap. So a good
# description of each place, judged in the same way everywhere, is enough for this score. Our short
# training did no better than a sensible guess at the weights. Guessing gets harder with more
# inputs: the DQN at the top of this page has 66 for each place, and was trained for 1,400 episodes.

# %% [markdown]
# ## Questions

# %% [markdown] question="12.q1"
# **Question 1.** A paper adds five repairs at once, trains once, and reports twice the score. What
# can you conclude, and what would you ask for?
#
# ### BEGIN SOLUTION
# I can conclude only that this one run, with all five repairs, did well. Any one repair may be
# useless or even harmful, and another seed may give another result. I would ask for several
# training seeds, with intervals. I would ask for each repair to be both added alone and taken away,
# since some work only together. And I would ask for a simple baseline that has the same inputs.
# ### END SOLUTION

# %% [markdown] question="12.q2"
# **Question 2.** Why do shared weights help so much more with relative inputs than without?
# (Without relative inputs, a place's row has only three numbers: the type that is seen there from
# above, the held type, and the next type.)
#
# ### BEGIN SOLUTION
# With shared weights, a place is judged by its own row alone, so the row must hold what matters.
# The type that is seen at one pixel does not say how high the circle lands, what it hits first, or
# what lies beside that. Relative rows do say so, in the same terms at every place and for every
# type. So each drop teaches the network something about all of them.
# ### END SOLUTION

# %% [markdown] question="12.q3"
# **Question 3.** Think back to the casino. Suppose that you use the double Q target, but set
# $\tau = 1$. What does the target become, and what estimate do you expect?
#
# ### BEGIN SOLUTION
# With $\tau = 1$ the two networks are always equal. The target network's value for the online
# network's best action is then simply the largest value, so the target is that of plain DQN. The
# estimate should be as much too high as plain DQN's. A second opinion helps only if its errors
# differ from those of the first.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: write double DQN yourself
#
# *About 50 minutes. If you have restarted the kernel, click this text and choose Run > Run All
# Above Selected Cell.*
#
# ### Exercise 12.5
#
# Write double DQN from the box in the first sitting. Train `network`, the online network, on the
# mean squared error, with the `optimizer` that you are given. Make the target network with
# `copy.deepcopy(network)`, because `target = network` would only give the same network a second
# name. Return a list with each episode's score, which is the sum of its rewards, with no discount.
#
# You may call your own functions from above, and start from a copy of your answer to 11.5. As
# there, `done` is false when an episode is only cut off, and the buffer gets the index that was
# chosen, even if its action was illegal.
#
# | You can use | What it is |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.actions(state)` | the legal actions, of which a terminal state has none |
# | `game.step(state, action, rng)` | makes a move, and returns `(next_state, reward)` |
# | `observe(state)` | the observation of any state, terminal or not, as a NumPy array of `float32` |
# | `actions` | all the actions: output number `i` stands for `actions[i]` |
# | `network(torch.tensor(inputs).unsqueeze(0))` | the outputs for one observation, as a batch of one |
# | `dqn.as_batch(sample)` | the tensors for a list of `dqn.Transition(inputs, index, reward, next_inputs, done)` |
# | `rng.random() < epsilon` | true with probability `epsilon` |
# | `optimizer.zero_grad()`, `loss.backward()`, `optimizer.step()` | one gradient step |
# | `settings` | a dict with the ten keys in the example below |
#
# ```python
# network = nn.Linear(1, 21)
# optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
# settings = {
#     "episodes": 50, "max_moves": 40, "gamma": 0.95, "tau": 0.02,
#     "first_epsilon": 1, "last_epsilon": 1,
#     "capacity": 1000, "warm_up": 50, "batch_size": 32, "every": 4,
# }
# scores = train_double_dqn(
#     Casino(), lambda state: ONE, range(21), network, optimizer, settings, rng
# )
# leaving = network(torch.tensor(ONE))[0].item()
# len(scores), leaving  # should give 50 scores, and a value near 0
# ```


# %% exercise="12.5"
def train_double_dqn(
    game: pk.Game,
    observe,
    actions: tuple,
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    settings: dict,
    rng: np.random.Generator,
) -> list[float]:
    """Train the network by double DQN, and return the score of each episode."""
    ### BEGIN SOLUTION
    target = copy.deepcopy(network)
    buffer = []
    scores = []
    total_moves = 0
    for episode in range(settings["episodes"]):
        progress = min(1, 2 * episode / settings["episodes"])
        epsilon = (1 - progress) * settings["first_epsilon"] + progress * settings["last_epsilon"]
        state = game.start(rng)
        inputs = observe(state)
        score = 0
        for _ in range(settings["max_moves"]):
            index = choose_output(network, inputs, len(actions), epsilon, rng)
            legal = game.actions(state)
            action = actions[index] if actions[index] in legal else legal[0]
            next_state, reward = game.step(state, action, rng)
            next_inputs = observe(next_state)
            done = not game.actions(next_state)  # false if the episode is only cut off
            score += reward

            buffer.append(dqn.Transition(inputs, index, reward, next_inputs, done))
            if len(buffer) > settings["capacity"]:
                buffer.pop(0)

            total_moves += 1
            if total_moves >= settings["warm_up"] and total_moves % settings["every"] == 0:
                drawn = rng.integers(len(buffer), size=settings["batch_size"])
                batch = dqn.as_batch([buffer[i] for i in drawn])
                learn_from(batch, network, target, optimizer, settings["gamma"])
                soft_update(target, network, settings["tau"])

            if done:
                break
            state = next_state
            inputs = next_inputs
        scores.append(score)
    return scores


def choose_output(network, inputs, outputs: int, epsilon: float, rng) -> int:
    """The index of an output, by the ε-greedy policy."""
    if rng.random() < epsilon:
        return int(rng.integers(outputs))
    with torch.no_grad():
        return network(torch.tensor(inputs).unsqueeze(0)).argmax().item()


def learn_from(batch: dqn.Transition, network, target, optimizer, gamma: float) -> None:
    """Take one gradient step towards the double Q targets."""
    rows = torch.arange(len(batch.action))
    with torch.no_grad():
        picked = network(batch.next_inputs).argmax(dim=1)
        next_values = target(batch.next_inputs)[rows, picked]
        y = batch.reward + gamma * next_values * (1 - batch.done)
    estimates = network(batch.inputs)[rows, batch.action]
    loss = ((estimates - y) ** 2).mean()

    optimizer.zero_grad()
    loss.backward()
    optimizer.step()


def soft_update(target, network, tau: float) -> None:
    """Move the target network a fraction tau of the way to the online network."""
    with torch.no_grad():
        for slow, quick in zip(target.parameters(), network.parameters(), strict=True):
            slow += tau * (quick - slow)
    ### END SOLUTION


# %%
pk.check("12.5", train_double_dqn)

# %% [markdown]
# ## Your double DQN on Drop7
#
# Zaffram's study of Drop7 suggests trying a neural network, and now you can. In Drop7 you drop
# numbered discs into seven columns, and lose when the board overflows. A place is now a column.
# Each column has 49 inputs: lesson 07's features of the board after that drop, and how much the
# drop changed them.
#
# A longer game earns more points, and survival is a steadier reward than points. So we wrap the
# game in a small class that pays 0.1 for each drop.

# %%
from puzzlekit.games.drop7.deep import Observation as Drop7Observation

drop7 = pk.make("drop7")
observe_columns = Drop7Observation().task(drop7).inputs


class Survival:
    def start(self, rng):
        return drop7.start(rng)

    def actions(self, state):
        return drop7.actions(state)

    def step(self, state, action, rng):
        next_state, _ = drop7.step(state, action, rng)
        return next_state, 0.1


# %% [markdown]
# The network shares its weights between the seven columns. Its last layer, `nn.Flatten(-2)`, turns
# seven rows of one number into one row of seven.

# %%
# NBVAL_IGNORE_OUTPUT
train = pk.use("12.5", train_double_dqn)
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(49, 32), nn.ReLU(), nn.Linear(32, 1), nn.Flatten(-2))
optimizer = torch.optim.Adam(network.parameters(), lr=0.003)
settings = {
    "episodes": 200,
    "max_moves": 500,
    "gamma": 0.97,
    "first_epsilon": 0.5,
    "last_epsilon": 0.02,
    "capacity": 20_000,
    "warm_up": 200,
    "batch_size": 64,
    "every": 8,
    "tau": 0.05,
}
rng = np.random.default_rng(0)
drop7_scores = train(Survival(), observe_columns, range(7), network, optimizer, settings, rng)

drops = 10 * np.array(drop7_scores)
random_drops = pk.evaluate(drop7, "random", games=200, jobs=1).mean_of("moves").value
pk.plot.curves({"your DQN": drops}, x="episodes", y="mean drops", marks={"random": random_drops})

# %% test=true
assert drops[-50:].mean() > 1.5 * random_drops

# %% [markdown]
# By the end, the agent survives about twice as many drops as random play. We changed nothing in
# your function, only its arguments.
#
# ## Summary
#
# - The maximum of noisy estimates is too high, and DQN feeds that bias back into its own targets.
# - A target network and double Q-learning each lowered the overestimate in the casino. In Suika,
#   they were not enough without a better observation and network.
# - Relative inputs and shared weights let one move teach the network about many others. In Suika,
#   they made the difference.
# - Measure each change alone and by ablation, over several training seeds, beside a simple player
#   that has the same information.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Run the casino with $\gamma = 0.99$, then with only 2 machines, and then for 2,000 episodes.
# Predict each result first. Then change your loop so that it copies all the weights to the target
# network after every 50 gradient steps, as Mnih and others did with a longer gap.
# `target.load_state_dict(network.state_dict())` makes the copy. Does that do as well as soft
# updates?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 6.7 for
#   maximisation bias and double Q-learning, section 11.3 for why values can diverge, and section
#   16.5 for the target network.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section
#   21.3, on convolutional networks, which share weights between the parts of a picture.
#
# **Sources.** The target network: Volodymyr Mnih and others, "Human-level control through deep
# reinforcement learning" (2015). Soft updates: Timothy Lillicrap and others, "Continuous control
# with deep reinforcement learning" (2016). Hado van Hasselt, "Double Q-learning" (2010), whose
# roulette example our casino follows. Van Hasselt, Arthur Guez and David Silver, "Deep
# reinforcement learning with double Q-learning" (2016). Ziyu Wang and others, "Dueling network
# architectures for deep reinforcement learning" (2016). Julian Poelsma, "Creating an AI that plays
# Suika game" (2025). Adam Zaffram, "Reinforcement Learning in Drop7".
