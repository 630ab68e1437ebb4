# %% [markdown]
# You will write the heart of a **deep Q-network**, or DQN, and prove it right on games so small that you know the answers. Then you will run the study's own setting, and watch it fail in just the way that the study reports.
#
# *This lesson needs PyTorch. `python start.py` installs it, unless you gave it `--light`. In an environment of your own, run `pip install ".[deep]"` in the course's folder.*

# %%
import puzzlekit as pk

pk.require("deep")

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
from collections import Counter

import numpy as np
import torch
from torch import nn

from puzzlekit.agents import dqn
from puzzlekit.agents.deep import probes
from puzzlekit.games.suika import Pile
from puzzlekit.games.suika.deep import REWARDS

game = pk.make("suika", physics="fast")
pk.play(game, "dqn", seed=1, max_moves=140).window(100, 140)

# %% [markdown]
# That is a DQN too: the kit's, a larger version of the one that you will build in lesson 12. It simulates nothing.
#
# ## Q-learning without a table
#
# A DQN replaces lesson 05's table with lesson 10's network. A position goes in, and one value comes out for each action. But who gives the labels? Q-learning does. Say that action 1 earned 2 points, and that γ is 0.9:
#
# | | action 0 | action 1 | action 2 |
# |---|---|---|---|
# | the outputs for the position | 4 | **5** | 1 |
# | the outputs for the next position | 3 | 6 | **10** |
#
# The label for that 5 is 2 + 0.9 × 10 = 11. It is called the **target**. The other two outputs get no label, as those actions were not tried. With $r$ for the reward and $s'$ for the next position,
#
# $$\text{target} = r + \gamma \max_{a'} Q(s', a'), \quad \text{or just } r \text{ if the game has ended.}$$
#
# ## A memory
#
# A step on one position changes the values of all the others. If we trained on each move as it came, the network would see a hundred nearly equal piles in a row, and forget the rest. So the moves go into a **replay buffer**, and each batch is drawn from it at random.
#
# ### Exercise 11.1
#
# A *class* keeps data together with the functions that use it. `ReplayBuffer(1000)` runs `__init__`, and in each function `self` is that buffer. Write the other two. When the buffer is full, `add` forgets the oldest move. `sample` may give the same move twice.


# %% exercise="11.1"
class ReplayBuffer:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.moves = []

    def __len__(self) -> int:
        return len(self.moves)

    def add(self, move: dqn.Transition) -> None:
        """Keep this move, and no more than `capacity` in all."""
        ### BEGIN SOLUTION
        self.moves.append(move)
        if len(self.moves) > self.capacity:
            self.moves.pop(0)
        ### END SOLUTION

    def sample(self, count: int, rng: np.random.Generator) -> list[dqn.Transition]:
        """A list of `count` moves, drawn at random."""
        ### BEGIN SOLUTION
        picks = rng.integers(len(self.moves), size=count)
        return [self.moves[pick] for pick in picks]
        ### END SOLUTION


# %%
pk.check("11.1", ReplayBuffer)

# %% [markdown]
# ## Targets, a batch at a time
#
# A move is kept as a `Transition`, with five fields. `dqn.as_batch` turns a list of them into one tensor for each field. Here is the example above, and a move that ended the game. Our "network" just returns its inputs.

# %%
batch = dqn.as_batch(
    [
        dqn.Transition(inputs=[4, 5, 1], action=1, reward=2, next_inputs=[3, 6, 10], done=False),
        dqn.Transition(inputs=[7, 0, 2], action=0, reward=-1, next_inputs=[8, 8, 9], done=True),
    ]
)
network = nn.Identity()
print("done:", batch.done)
print("the largest in each row:", network(batch.next_inputs).max(dim=1).values)
print("one entry from each row:", network(batch.inputs)[torch.arange(2), batch.action])

# %% [markdown]
# ### Exercise 11.2
#
# Return a tensor with the target of each move: for this batch, 11 and −1. A target is a label, which training must not move. So work it out inside `with torch.no_grad():`, where PyTorch keeps no track of slopes.


# %% exercise="11.2"
def targets(network: nn.Module, batch: dqn.Transition, gamma: float) -> torch.Tensor:
    """One number for each move of the batch."""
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
# This is lesson 10's step, but only the output of the action that was taken has a label. Pick out that output for each move, and step on `loss(those, targets)`. Return the loss as a plain number. There are `len(targets)` moves; `len(batch)` counts its five fields.


# %% exercise="11.3"
def training_step(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss,
    batch: dqn.Transition,
    targets: torch.Tensor,
) -> float:
    """Move the values of the actions taken towards their targets."""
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
# ## Is it right?
#
# The rest is a loop: pick an ε-greedy move, add it to the buffer, and every few moves train on a batch. The kit's fits on a screen. To read it, run `dqn.DQN.play_game??`.
#
# A DQN with a bug seldom crashes. It just learns badly, and so does a right one on a hard game. So we first try **probe games**, of one or two moves, whose true values we know. Each needs one thing more than the last, so the first that fails points at the bug. They run your code as it is, right or wrong.

# %%
probes.run(dqn.Components(buffer=ReplayBuffer, targets=targets, training_step=training_step))

# %% [markdown]
# *Predict: the next cell uses the largest value in the whole batch, instead of in each row. Which probe game will notice?*


# %%
# NBVAL_IGNORE_OUTPUT
# A network's last digits differ between processors.
def careless(network: nn.Module, batch: dqn.Transition, gamma: float) -> torch.Tensor:
    later = network(batch.next_inputs).detach().max()
    return torch.where(batch.done == 1, batch.reward, batch.reward + gamma * later)


report = probes.run(dqn.Components(targets=careless))
assert report.failed == "forks"
report

# %% [markdown]
# ## The study's setting
#
# Poelsma (2025) shows the network the pile from above. `state.top_view` has the type that is seen at each of the 500 pixels, with 0 for the floor. That is cut into equal **slices**, and each gives its commonest type. In three slices, `0 0 3 | 3 3 5 | 5 5 5` becomes `0 3 5`.
#
# The study also tries a **simple** view, in which every pixel that does not show the held type is first set to 0.
#
# ### Exercise 11.4
#
# Return a list: the commonest type of each slice, then `state.held`, then `state.next`. `slices` divides 500. Break ties as you like. `Counter(types).most_common(1)` gives `[(type, count)]`.


# %% exercise="11.4"
def top_view(state: Pile, slices: int, simple: bool) -> list[int]:
    """The network's inputs: slices + 2 numbers."""
    ### BEGIN SOLUTION
    view, width = state.top_view, 500 // slices
    if simple:
        view = [kind if kind == state.held else 0 for kind in view]
    parts = [view[x : x + width] for x in range(0, 500, width)]
    return [Counter(part).most_common(1)[0][0] for part in parts] + [state.held, state.next]
    ### END SOLUTION


# %%
pk.check("11.4", top_view)

# %% [markdown]
# The study's network has one hidden layer, and 500 outputs: one for each pixel. Its reward is 3 for each merge, 1 if the pile is no higher, and 1 for each circle of the next size that is touched. Its loss is **L1**, the size of the error rather than its square. Its best run had 50 slices, a fixed learning rate of 0.01, and γ = 0.99.
#
# It trained for 1,000 games. We train your DQN for 80, which takes about half a minute. The stop button keeps what has been learned.
#
# *Predict: random play scores about 2,200. What will the curve do?*

# %%
components = dqn.Components(
    buffer=pk.use("11.1", ReplayBuffer),
    targets=pk.use("11.2", targets),
    training_step=pk.use("11.3", training_step),
)
look = pk.use("11.4", top_view)
task = dqn.Task(game, range(500), lambda s: np.float32(look(s, 50, False)), REWARDS["study"])
as_published = {"gamma": 0.99, "learning_rate": 0.01, "loss": "l1", "decay": False}
no_repairs = {"tau": 1, "double": False, "mirror": False}  # these are for lesson 12
settings = dqn.Settings(games=80, last_epsilon=0, **as_published, **no_repairs)

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
torch.manual_seed(0)
network = nn.Sequential(nn.Linear(52, 256), nn.ReLU(), nn.Linear(256, 500))
learner = dqn.DQN(task, network, settings, components)
scores = pk.track(learner.games(), settings.games, "the study's setting")

study, ours = pk.published("suika"), pk.measured("suika")
assert np.mean(scores[-30:]) < 4200
pk.plot.curves({"your DQN": scores}, marks={"random": ours["median"]["random"]})

# %% [markdown]
# Hardly anything. Your code passed the probe games, so the fault lies elsewhere. When a number does not explain itself, watch the agent.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
replay = pk.play(game, learner.agent(), seed=1)
spot, times = Counter(replay.actions).most_common(1)[0]
print(f"{times} of its {len(replay.actions)} drops were at x = {spot}.")
assert times > len(replay.actions) / 10
replay.window(30, 70)

# %% [markdown]
# The study saw the same: its models "have the tendency to drop all circles on the same spot". Would the full 1,000 games help? We ran those beforehand, for both views, and counted where the drops of five games land.

# %%
runs = {"normal view": "DQN, normal top view", "simple view": "DQN, simple top view"}
print(f"{'median score':14}{'the study':>10}{'ours':>8}{'95% interval':>18}")
for name, row in runs.items():
    interval = f"{ours['median low'][row]:,.0f} to {ours['median high'][row]:,.0f}"
    print(f"{name:14}{study['median'][row]:10,.0f}{ours['median'][row]:8,.0f}{interval:>18}")

counts = {name: np.array(ours.landings[row]) for name, row in (runs | {"repaired": "dqn"}).items()}
shares = {
    n: dict(zip(range(5, 500, 10), 100 * c / c.sum(), strict=True)) for n, c in counts.items()
}
pk.plot.lines(shares, x="where the drop is let go, in slices of 10 pixels", y="% of drops")

# %% [markdown]
# With the normal view, every drop goes to one slice. With the simple view, two slices get them all. That still beats random play, perhaps because a heap in one place partly sorts itself. Do other settings help? Here is the study's sweep, beside ours. To save time, ours trained for 100 games each, in the fast engine. Each median is over 30 games, so it is uncertain by a few hundred.

# %%
print(f"{'view, learning rate, slices, γ':40}{'the study':>10}{'ours':>8}{'busiest slice':>15}")
for name in study.index[study.slices.notna()]:
    row = ours.loc[f"twin, {name}"]
    busiest = max(row.landings) / sum(row.landings)
    print(f"{name[5:]:40}{study['median'][name]:10,.0f}{row['median']:8,.0f}{busiest:15.0%}")

# %% [markdown]
# The normal view always collapses. Only one of our runs mostly escapes: the simple view, with a γ so small that its values cannot run away.
#
# ## Why it collapses
#
# Look at the values themselves. Each line is your network's outputs near that spot, for one pile of that game.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
values = {f"after {n} drops": learner.q(task.inputs(replay.states[n])) for n in (20, 60, 100)}
near = range(max(0, spot - 15), min(500, spot + 16))
pk.plot.lines({n: {x: q[x] for x in near} for n, q in values.items()}, x="x", y="Q")

# %% [markdown]
# The piles differ, and the spikes stay where they are. The network has learned which *outputs* are high, and nothing about where the twins lie. Look at the scale, too. A whole game earns about a thousand in this reward, so the values have run away. Three things work together.
#
# - **Nothing is shared.** That a drop at 200 merged with a twin says nothing to output 201, let alone to 350. Each of the 500 must learn the game alone, from the few moves that tried it.
# - **The inputs hide what matters.** A twin is "this input equals that one", a different test for each slice and each type.
# - **Luck feeds itself.** Some output is too high by chance. The agent then plays it, so the others are hardly trained again. Every target takes the maximum, so the error is passed on as well.
#
# Lesson 12 repairs these one at a time.

# %% [markdown] question="11.q1"
# **Question 1.** A friend's DQN passes "gift", "lamps" and "doors". In "last move" its value climbs towards 10. What is the bug, and why 10?
#
# ### BEGIN SOLUTION
# The target adds the next position's value even when the game has ended. In that probe the end looks like the start, so the target is $1 + 0.9\,Q$. The value stops changing when $Q = 1 + 0.9\,Q$, which is at 10. The first three probes have γ = 0, so they cannot notice.
# ### END SOLUTION

# %% [markdown] question="11.q2"
# **Question 2.** The study picked its best setting out of more than twenty, by the median of 30 games. Use the sweep to say how much that 2,903 tells us.
#
# ### BEGIN SOLUTION
# Little. The study's settings differ by about as much as one median of 30 games is uncertain, and our order is not theirs. The best of twenty noisy figures is mostly the luckiest, so on new games it would fall back towards the others. The sound conclusion is the study's own: none of its settings learned to aim.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **DQN** is supervised learning whose labels, the **targets**, come from the network itself.
# - A **replay buffer** mixes old moves with new.
# - **Probe games** tell a bug from a hard problem, in seconds.
# - A right DQN can still fail, if its inputs and outputs make it learn each case separately.
#
# **Stretch.** Give the task only 25 outputs, with `range(10, 500, 20)`, and use 25 slices of the simple view. Does it still collapse? Does it with γ = 0?
#
# **Sources.** Julian Poelsma, "Creating an AI that plays Suika game" (2025). Volodymyr Mnih and others, "Playing Atari with deep reinforcement learning" (2013). The idea of probe games is from Andy Jones, "Debugging reinforcement learning systems" (2021).
