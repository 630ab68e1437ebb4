# %% [markdown]
# You will make the best-known ones, and train a network that passes the study's human in half a minute. Then you will measure each repair alone, and ask the awkward question: how much of that strength was *learned*?
#
# *This lesson needs PyTorch. `python start.py` installs it, unless you gave it `--light`. In an environment of your own, run `pip install ".[deep]"` in the course's folder.*

# %%
import puzzlekit as pk

pk.require("deep")

# %%
import math

import numpy as np
import torch
from torch import nn

from puzzlekit.agents import dqn
from puzzlekit.games.suika import Pile
from puzzlekit.games.suika.deep import Observation

game = pk.make("suika", physics="fast", height=200)
low = game.parse("next 2 1 / 2 120 15.4 / 3 158 23.1 / 6 400 46.2")
high = game.parse("next 4 1 / 4 380 30.8 / 5 311 38.5 / 1 60 7.7")
thoughts = [game.agent("landing_rule")(game, pile, 0).values for pile in (low, high)]
pk.show({"a 2 in hand": low.draw(thoughts[0]), "a 4 in hand": high.draw(thoughts[1])}, scale=0.9)

# %% [markdown]
# To you these are the same problem: there is a twin, beside a circle of the next size. The bars show a player that agrees. To lesson 11's network they have nothing in common, as the types differ and so do the places.
#
# ## Repair 1: relative inputs
#
# So we describe each *place* where the circle could fall, and tell the types **relative** to the held one. First, where would it land? Let a circle of radius 20 fall at x = 130, towards one of radius 30 at (100, 30). They touch when their centres are 50 apart. They are 30 apart sideways, so by Pythagoras the
# falling one is $\sqrt{50^2 - 30^2} = 40$ higher, at y = 70. It stops at the *highest* such contact, or else on the floor, where y is its radius.
#
# ### Exercise 12.1
#
# Return four numbers for a circle of this `radius` that falls at `x`. Each of `state.circles` has a `type`, `x`, `y` and `radius`.
#
# 1. Its y at the first contact, divided by `rim`, the height of the box.
# 2. 1 if it hits a twin: a circle of the type `state.held`.
# 3. How many types larger the circle that it hits is, divided by 5.
# 4. How many types smaller, divided by 5.
#
# Those that do not apply are 0. On the floor, the last three all are.


# %% exercise="12.1"
def relative_inputs(state: Pile, x: float, radius: float, rim: float) -> list[float]:
    """[height, hits a twin, hits larger, hits smaller]."""
    ### BEGIN SOLUTION
    y, hit = radius, None
    for circle in state.circles:
        reach, aside = radius + circle.radius, abs(x - circle.x)
        if aside < reach and (touch := circle.y + math.sqrt(reach**2 - aside**2)) > y:
            y, hit = touch, circle
    if hit is None:
        return [y / rim, 0, 0, 0]
    step = hit.type - state.held
    return [y / rim, step == 0, max(0, step) / 5, max(0, -step) / 5]
    ### END SOLUTION


# %%
pk.check("12.1", relative_inputs)

# %% [markdown]
# The kit has these four compiled, for 32 places, with five more: how **near a twin** and how **near the next size** it lands; the length of the **chain** of merges that seems within reach; the **slope** that it lands on; and whether it **loses**. All are geometry of the pile at rest, with no physics.

# %%
describe = pk.use("12.1", relative_inputs)
observation = Observation("relative", reward="merges", places=32)
task = observation.task(game)
rows = task.inputs(high)
yours = [describe(high, x, 30.8, 200) for x in task.actions[2:-2]]  # the walls stop the others
print("shape:", rows.shape, " your four agree:", np.allclose(yours, rows[2:-2, :4], atol=1e-6))
print(f"x = {task.actions[24]}:", rows[24].astype(float).round(2))

# %% [markdown]
# ## Repairs 2 and 3: shared weights, and a dueling head
#
# A good place is good wherever it is. So one small network can judge a row of nine numbers, and be used for all 32 rows. Those are **shared weights**: what is learned at one place holds at once for every other. It costs no code, as `nn.Linear` works on the last axis of whatever it is given.
#
# Most of a Q value says how good the *pile* is, and only a little how good the *place* is. A **dueling head** learns the two apart: a value $V$ for the pile, and an **advantage** $A$ for each place. If $V = 10$ and $A = (1, 2, 6)$, we first take off the mean advantage, 3, and get $Q = (8, 9, 13)$.
#
# $$Q(s, a) = V(s) + A(s, a) - \text{mean}_{a'}\, A(s, a')$$
#
# ### Exercise 12.2
#
# | tensor | shape |
# |---|---|
# | `inputs` | (batch, places, 9) |
# | `hidden = body(inputs)` | (batch, places, units) |
# | `advantage(hidden)` | (batch, places, 1) |
# | `value(...)` of the mean of `hidden` over the places | (batch, 1) |
# | your result | (batch, places) |
#
# If `value` is `None` there is no dueling head: return just the advantages. `t.squeeze(-1)` drops a last axis of length 1. `t.mean(dim=1, keepdim=True)` leaves an axis of length 1 where it averaged: you want that for the mean advantage, but not for the mean of `hidden`.


# %% exercise="12.2"
def q_values(body, advantage, value, inputs: torch.Tensor) -> torch.Tensor:
    """A row of Q for each position, with a value for each place."""
    ### BEGIN SOLUTION
    hidden = body(inputs)
    gains = advantage(hidden).squeeze(-1)
    if value is None:
        return gains
    return value(hidden.mean(dim=1)) + gains - gains.mean(dim=1, keepdim=True)
    ### END SOLUTION


# %%
pk.check("12.2", q_values)

# %% [markdown]
# ## Repair 4: a target network
#
# Each step changes the network, and so changes its own labels. It chases its tail. The cure is to take the targets from a second copy, the **target network**, which follows slowly. After each step, each of its weights moves a share $\tau$ of the way: from 10 towards 20, with $\tau = 0.02$, to 10.2.
#
# ### Exercise 12.3
#
# Move each of `target.parameters()` towards its partner in `network.parameters()`. They come in the same order. Change a tensor in place, with `+=`, under `torch.no_grad()`. Return nothing.


# %% exercise="12.3"
def follow(target: nn.Module, network: nn.Module, tau: float) -> None:
    """Move the target network a share tau of the way."""
    ### BEGIN SOLUTION
    with torch.no_grad():
        for slow, quick in zip(target.parameters(), network.parameters(), strict=True):
            slow += tau * (quick - slow)
    ### END SOLUTION


# %%
pk.check("12.3", follow)

# %% [markdown]
# ## Repair 5: double Q
#
# *Predict: 32 places are all truly worth 0, and each estimate is off by about 1. What is the largest estimate, on average?*

# %%
rng = np.random.default_rng(0)
first, second = rng.normal(size=(2, 10_000, 32))
print(f"the largest estimate:        {first.max(axis=1).mean():.1f}")
print(
    f"a second opinion of that one: {abs(second[range(10_000), first.argmax(axis=1)].mean()):.1f}"
)

# %% [markdown]
# This is the winner's curse of lesson 02, and every target has it. **Double Q-learning** asks for a second opinion: the network *picks* the next action, and the target network says what it is worth.
#
# ### Exercise 12.4
#
# Return the targets, as in exercise 11.2, but with that rule. `t.argmax(dim=1)` gives the place of the largest in each row.


# %% exercise="12.4"
def double_targets(
    network: nn.Module, target: nn.Module, batch: dqn.Transition, gamma: float
) -> torch.Tensor:
    """One number for each move of the batch."""
    ### BEGIN SOLUTION
    with torch.no_grad():
        picked = network(batch.next_inputs).argmax(dim=1)
        worth = target(batch.next_inputs)[torch.arange(len(picked)), picked]
        return batch.reward + gamma * worth * (1 - batch.done)
    ### END SOLUTION


# %%
pk.check("12.4", double_targets)

# %% [markdown]
# ## All together
#
# The kit adds repair 6, **mirrored samples**: half of the moves are stored with left and right swapped. We also change the recipe. The reward is the number of merges less 1, and −3 for losing. γ is 0.9, and the learning rate falls as training goes on. The loss is **Huber's**: the square for small errors, and L1 for large ones.
#
# A class that is built on `nn.Module` is a network: `super().__init__()` lets PyTorch find its weights. This one trains in the full box for 50 games, which takes about half a minute.

# %%
combine = pk.use("12.2", q_values)
components = dqn.Components(
    soft_update=pk.use("12.3", follow), double_targets=pk.use("12.4", double_targets)
)


class Repaired(nn.Module):
    def __init__(self, inputs: int, units: int = 32) -> None:
        super().__init__()
        layers = nn.Linear(inputs, units), nn.ReLU(), nn.Linear(units, units), nn.ReLU()
        self.body = nn.Sequential(*layers)
        self.advantage, self.value = nn.Linear(units, 1), nn.Linear(units, 1)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:  # what calling the network does
        return combine(self.body, self.advantage, self.value, inputs)


# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
torch.manual_seed(0)
full, settings = pk.make("suika", physics="fast"), dqn.Settings(games=50)
learner = dqn.DQN(observation.task(full), Repaired(9), settings, components)
scores = pk.track(learner.games(), settings.games, "repaired")

study, ours = pk.published("suika"), pk.measured("suika")
marks = {"the study's human": "human", "the study's DQN": "DQN, normal top view"}
pk.plot.curves({"your DQN": scores}, marks={n: study["median"][row] for n, row in marks.items()})

# %% [markdown]
# It was still exploring during those games. Here it plays new ones, as well as it can.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
results = pk.evaluate(full, learner.agent(), games=20, jobs=1)
print(f"median {np.median(results.scores):,.0f}; the study's human {study['median']['human']:,.0f}")
print("the same recipe in the real engine, on three training seeds:", end=" ")
print(*(f"{median:,.0f}" for median in ours["medians by training seed"]["DQN, repaired"]), sep=", ")
assert np.median(results.scores) > 4500
pk.play(full, learner.agent(), seed=1, max_moves=140).window(100, 140)

# %% [markdown]
# ## Which repair did it?
#
# One training run proves little: another seed gives another network. So we trained each variant beforehand on four seeds, with this same recipe, and played 20 games with each. The intervals are over the four seeds. Double Q needs a second network, so "only double Q" has one, and "without target network" has neither.
#
# *Predict: which repair helps most alone? Which is missed most?*

# %%
repairs = ["relative inputs", "shared weights", "dueling head"]
repairs += ["target network", "double Q", "mirrored samples"]


def estimates(names: list[str]) -> dict[str, tuple]:
    return {name: tuple(ours.loc[f"twin, {name}", ["mean", "low", "high"]]) for name in names}


alone = ["no repair", *(f"only {repair}" for repair in repairs)]
left_out = ["every repair", *(f"without {repair}" for repair in repairs)]
pk.plot.intervals({"added": estimates(alone), "taken away": estimates(left_out)}, x="mean score")

# %% [markdown]
# Alone, shared weights help most. Relative inputs do almost nothing alone, as a plain network must still learn each of the 32 places separately. Yet take either of those two away from the rest, and a third of the score is gone. They work as a pair.
#
# The famous repairs matter far less here. Double Q gives a small gain on its own, but once the inputs are right, we cannot tell any of the other four from nothing. They were made to steady long runs with γ near 1, and this is a short one.
#
# ## What did it learn?
#
# Here are two awkward rivals. One is the same DQN with γ = 0, which cares only for the next reward. The other is the player from the top of this lesson, which learns nothing. It is one line, on the same nine inputs:
#
# $$3 \times \text{chain} + \text{near a twin} + \text{near the next size} - \text{height} - 9 \times \text{loses}$$

# %%
rivals = estimates(["no repair", "landing rule", "every repair, γ 0", "every repair"])
for name, (mean, least, most) in rivals.items():
    print(f"{name:18}{mean:6,.0f}   ({least:,.0f} to {most:,.0f})")

# %% [markdown]
# The last three are at or above the study's human, and their intervals overlap. So nearly all of the gain came from *our* description of a place. Half a minute of learning finds weights about as good as a person's guess, and foresight adds no more than a little. What learning does offer is that it can take many more inputs than a person can weigh.
#
# The kit's `dqn` goes on along that road. It has 66 inputs for each place, such as where the circle is likely to roll. Its reward is how much tidier the pile has become, by the evaluation of lesson 13's planner. It trained for about twenty minutes.

# %%
for name in ("DQN, repaired", "monte_carlo", "dqn", "best"):
    row = ours.loc[name]
    interval = f"({row['median low']:,.0f} to {row['median high']:,.0f})"
    print(f"{name:14} median {row['median']:6,.0f} {interval:>19} {row['ms a move']:6g} ms a move")

# %% [markdown]
# `monte_carlo` and `best` are lesson 13's planners, which simulate many drops before each move. The times include the real drop itself.
#
# ## The same code on Drop7
#
# Zaffram's Drop7 study ends by naming a neural network as its next step. Nothing in your code is about Suika. A place is now a column. Its row holds lesson 07's features of the afterstate, and how the drop changed them. The reward is for staying alive.

# %%
# NBVAL_IGNORE_OUTPUT
# A network's last digits differ between processors.
from puzzlekit.games.drop7.deep import Observation as Drop7Observation

torch.manual_seed(0)
columns = Drop7Observation().task(pk.make("drop7"))
changes = {"gamma": 0.97, "learning_rate": 0.003, "first_epsilon": 0.2, "tau": 0.05}
learner = dqn.DQN(columns, Repaired(49), dqn.Settings(games=250, **changes), components)
levels = pk.track(learner.games(), 250, "Drop7", measure="level")

drop7 = pk.measured("drop7")["mean"]
print(
    f"mean level of the kit's dqn: {drop7['dqn']:.1f}; of lesson 07's linear TD: {drop7['linear']:.1f}"
)
assert np.mean(levels[-50:]) > 8
marks = {"the study's table": pk.published("drop7")["mean"]["Q-learning"]}
pk.plot.curves({"your DQN": levels}, y="mean level", marks=marks)

# %% [markdown] question="12.q1"
# **Question 1.** A paper adds five repairs at once, trains once, and reports twice the score. What can you conclude, and what would you ask for?
#
# ### BEGIN SOLUTION
# Only that this one run of the whole bundle did well. Any one repair may be useless or even harmful, and another seed may give another result. I would ask for several training seeds with intervals, for each repair both added alone and taken away, since some work only together, and for a simple baseline on the same inputs.
# ### END SOLUTION

# %% [markdown] question="12.q2"
# **Question 2.** Why do shared weights help so much more with relative inputs than without?
#
# ### BEGIN SOLUTION
# Sharing makes each place's value depend on that place's row alone, so the row must hold what matters. The type seen at one pixel does not say how high the circle lands, what it hits first, or what lies beside that. Relative rows do say so, and in the same terms at every place and for every type, so each drop teaches something about all of them.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Relative inputs** and **shared weights** let one experience teach many cases.
# - A **target network**, **double Q** and a **dueling head** steady the values. They cannot make up for poor inputs.
# - Measure each change alone, on several training seeds, beside the simplest rival that has the same knowledge.
#
# **Stretch.** Train with `gamma=0.99`, with and without a target network (`tau=1`). Compare the values that each predicts at the start of a game. Which has run away from what it can really earn?
#
# **Sources.** Julian Poelsma, "Creating an AI that plays Suika game" (2025). Adam Zaffram, "Reinforcement Learning in Drop7". Volodymyr Mnih and others, "Human-level control through deep reinforcement learning" (2015). Hado van Hasselt, Arthur Guez and David Silver, "Deep reinforcement learning with double Q-learning" (2016). Ziyu Wang and others, "Dueling network architectures for deep reinforcement learning" (2016).
