# %% [markdown]
# In lesson 06, Q-learning never found out how to walk Suika's cursor to a twin. Here a model is simply *told* the right moves, and learns to copy them. You will fit a regression, see where it falls short of its teacher, and mend that with your first neural network.
#
# *This lesson needs PyTorch. `python start.py` installs it, unless you gave it `--light`. In an environment of your own, run `pip install ".[deep]"` in the course's folder.*

# %%
import puzzlekit as pk

pk.require("deep")

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
import numpy as np
import torch
from torch import nn

from puzzlekit.games.suika.cursor import OBSERVATIONS, TableAgent

game = pk.make("suika", controls="cursor", physics="fast", height=300)
pk.play(game, "regression", seed=3, max_moves=8000)

# %% [markdown]
# The cursor moves one pixel at a time, so set the replay's speed to × 12 or more.
#
# ## A teacher
#
# That player was never given a point. It sees lesson 06's five answers: is a twin **under** the cursor, **next** to it on the left or right, or **anywhere** to the left or right? Poelsma (2025) made up 5,000 such inputs, labelled each with a move, and fitted a model to them. Learning from right answers is called
# **supervised learning**.
#
# The study does not say which rule gave its labels, so here is ours. Moves are numbered: 0 is left, 1 is right and 2 is drop.

# %%
MOVES = ("left", "right", "drop")


def teacher(sight) -> int:
    under, next_left, next_right, any_left, any_right = sight
    if under:
        return 2
    if next_left or next_right:
        return 0 if next_left else 1
    if any_left or any_right:
        return 0 if any_left else 1
    return 2


print(
    "a twin next door on the right, and another far to the left:", MOVES[teacher([0, 0, 1, 1, 1])]
)

# %% [markdown]
# The model will have three outputs, one for each move, and play the highest. So the label "right" is written as the row `[0, 1, 0]`: a 1 for the right answer, and 0 for the others. Such a row is called **one-hot**.
#
# ### Exercise 10.1
#
# Return two arrays. `X` has `count` rows of five random 0s and 1s, each as likely as the other. Each row of `Y` is the one-hot label that `teacher` gives to that row of `X`.


# %% exercise="10.1"
def labelled_set(teacher, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """(X, Y), of shapes (count, 5) and (count, 3)."""
    ### BEGIN SOLUTION
    X = rng.integers(2, size=(count, 5))
    Y = np.zeros((count, 3))
    for row, sight in enumerate(X):
        Y[row, teacher(sight)] = 1
    return X, Y
    ### END SOLUTION


# %%
pk.check("10.1", labelled_set)

# %%
label = pk.use("10.1", labelled_set)
X, Y = label(teacher, 5000, np.random.default_rng(0))
print("share of each label:", dict(zip(MOVES, np.mean(Y, axis=0).round(1).tolist(), strict=True)))

# %% [markdown]
# ## A regression
#
# As in lesson 07, each output is a weighted sum of the inputs, plus a constant. Say that "drop" has the weight 0.9 for *under*, −0.1 for *next left*, and the constant 0.1. Then the input `[1, 1, 0, 0, 0]` gives 0.9 − 0.1 + 0.1 = 0.9. Its label is 1, so its **squared error** is 0.01.
#
# The **loss** is the mean of all the squared errors, and **regression** finds the weights that make it least. Put the weights in a table $W$, with a column for each output, and add a column of 1s to $X$ for the constant. Then all the outputs at once are the matrix product $XW$, written `X @ W`.
#
# ### Exercise 10.2
#
# Return $W$: a row for each input, and a *last* row for the constant. `np.linalg.lstsq(A, Y)[0]` is the `W` that brings `A @ W` closest to `Y`. `np.column_stack` joins columns.


# %% exercise="10.2"
def regression(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The weights with the least squared error."""
    ### BEGIN SOLUTION
    with_constant = np.column_stack([X, np.ones(len(X))])
    return np.linalg.lstsq(with_constant, Y)[0]
    ### END SOLUTION


# %%
pk.check("10.2", regression)

# %% [markdown]
# There are only 32 possible inputs, and `OBSERVATIONS` lists them. So we can examine the pupil on every one.
#
# *Predict: it has seen each about 150 times, always with the same label. How many will it get wrong?*

# %%
# NBVAL_IGNORE_OUTPUT
# Near ties depend on which inputs were drawn.
fit_line = pk.use("10.2", regression)
W = np.asarray(fit_line(X, Y))
linear = OBSERVATIONS @ W[:-1] + W[-1]


def mistakes(outputs: np.ndarray, teacher=teacher) -> list[int]:
    return [row for row, seen in enumerate(OBSERVATIONS) if outputs[row].argmax() != teacher(seen)]


for row in mistakes(linear):
    said, got = MOVES[teacher(OBSERVATIONS[row])], MOVES[linear[row].argmax()]
    print(OBSERVATIONS[row], f"teacher: {said:6} pupil: {got:6} outputs:", linear[row].round(2))
assert 0 < len(mistakes(linear)) < 8

# %% [markdown]
# In a weighted sum, an input always adds the same amount. But *any left* means "go left" when nothing is nearer, and nothing at all when a twin is under the cursor. The regression has to split the difference. It does worst with no twin in sight, where none of its three outputs is near 0 or 1.
#
# Still, it is mostly right. The study compared this **pretrained** model with one that was fitted to the points of its own play. Here are its medians, and ours, each over 30 games in the full box.

# %%
names = {"not pretrained": "regression, not pretrained", "pretrained": "regression, pretrained"}
tables = {"the study": pk.published("suika"), "ours": pk.measured("suika")}
medians = {whose: {n: t["median"][row] for n, row in names.items()} for whose, t in tables.items()}
for whose, row in medians.items():
    print(f"{whose:10}", *(f"{name}: {median:,.0f}  " for name, median in row.items()))
pk.plot.bars(medians, y="median score")

# %% [markdown]
# The pretrained median is the higher in both, though our gap is small. A model that can copy its teacher exactly will show what the pupil's mistakes cost.
#
# ## A hidden layer
#
# A **neural network** makes its own features. Its first **layer** takes some weighted sums of the inputs, and replaces each negative one with 0. That step is called a **ReLU**, and the results are the **hidden units**. A second layer is a regression on those.
#
# Here is one hidden unit, made by hand: $h = \max(0,\ \text{any left} - \text{under})$.
#
# | any left | under | the sum | $h$ |
# |---|---|---|---|
# | 0 | 0 | 0 | 0 |
# | 1 | 0 | 1 | **1** |
# | 0 | 1 | −1 | 0 |
# | 1 | 1 | 0 | 0 |
#
# It means "a twin to the left, *and not* one under me", which no weighted sum can say. Without the ReLU, two layers would be a sum of sums, and that is just a sum again.
#
# PyTorch is a library for such models. Its arrays are called **tensors**, and work much like NumPy's. `nn.Linear(5, 8)` is a layer with 5 inputs and 8 weighted sums, which starts with random weights. Call it on a tensor with a row for each example:

# %%
layer = nn.Linear(5, 8)
inputs = torch.tensor(OBSERVATIONS, dtype=torch.float32)
print("in:", inputs.shape, " out:", layer(inputs).shape)
print("ReLU:", nn.ReLU()(torch.tensor([-2.0, 0.5, 3.0])))

# %% [markdown]
# ### Exercise 10.3
#
# Return a network with one hidden layer. `nn.Sequential(a, b, c)` is a network that passes its input through `a`, then `b`, then `c`. The outputs may be negative, so they get no ReLU.


# %% exercise="10.3"
def make_network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    """Weighted sums, a ReLU, and weighted sums again."""
    ### BEGIN SOLUTION
    first, second = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)
    return nn.Sequential(first, nn.ReLU(), second)
    ### END SOLUTION


# %%
pk.check("10.3", make_network)

# %% [markdown]
# ## Training it
#
# No formula gives a network's best weights. So we take lesson 07's gradient steps: find the slope of the loss for each weight, and move that weight a little way downhill. PyTorch remembers how a tensor was worked out, and `backward()` finds all the slopes for us.
#
# Take one weight $w = 1$, the input 2 and the label 6. The loss is $(2w - 6)^2 = 16$. Raise $w$ by 0.01 and it falls by about 0.16, so the slope is −16.

# %%
w = torch.tensor(1.0, requires_grad=True)
optimizer = torch.optim.SGD([w], lr=0.05)  # moves each weight by -0.05 × its slope

loss = (2 * w - 6) ** 2
loss.backward()
print("loss:", loss.item(), " slope:", w.grad.item())
optimizer.step()
print(f"w is now {w.item():.1f}")

# %% [markdown]
# There is one trap. `backward()` *adds* to the slopes that are already there, so each step must first clear them with `optimizer.zero_grad()`.
#
# ### Exercise 10.4
#
# Make one step on the mean squared error between `network(X)` and `Y`. Use the tensor's own `.mean()`, as `np.mean` does not work on it. Return the loss from before the step, as a plain number: `loss.item()`.


# %% exercise="10.4"
def training_step(
    network: nn.Module, optimizer: torch.optim.Optimizer, X: torch.Tensor, Y: torch.Tensor
) -> float:
    """Move the weights a little way downhill."""
    ### BEGIN SOLUTION
    loss = ((network(X) - Y) ** 2).mean()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    return loss.item()
    ### END SOLUTION


# %%
pk.check("10.4", training_step)

# %% [markdown]
# A step need not look at all 5,000 examples. A random **batch** of a few dozen gives nearly the same slopes, far sooner. One pass through all the examples, batch by batch, is an **epoch**.
#
# ### Exercise 10.5
#
# Shuffle the rows, and call `step(X_batch, Y_batch)` on each `size` of them in turn. The last batch may be smaller. Return the list of what `step` returned. `rng.permutation(n)` shuffles the numbers below `n`, and `X[rows]` picks out those rows.


# %% exercise="10.5"
def epoch(step, X: torch.Tensor, Y: torch.Tensor, size: int, rng: np.random.Generator) -> list:
    """Train once on every example. Return each batch's loss."""
    ### BEGIN SOLUTION
    order, losses = rng.permutation(len(X)), []
    for first in range(0, len(X), size):
        rows = order[first : first + size]
        losses.append(step(X[rows], Y[rows]))
    return losses
    ### END SOLUTION


# %%
pk.check("10.5", epoch)

# %% [markdown]
# Now we train three models with your code. The optimizer is **Adam**, which finds a step size for each weight by itself.

# %%
build, descend = pk.use("10.3", make_network), pk.use("10.4", training_step)
one_pass = pk.use("10.5", epoch)


def train(network: nn.Module, X: np.ndarray, Y: np.ndarray) -> tuple[np.ndarray, list[float]]:
    """Its outputs for all 32 inputs, and its mean loss in each epoch."""
    optimizer, rng = torch.optim.Adam(network.parameters(), lr=0.01), np.random.default_rng(0)
    X, Y = (torch.tensor(np.asarray(a), dtype=torch.float32) for a in (X, Y))

    def step(x: torch.Tensor, y: torch.Tensor) -> float:
        return descend(network, optimizer, x, y)

    losses = [np.mean(one_pass(step, X, Y, 64, rng)) for _ in range(8)]
    with torch.no_grad():  # we only want numbers here, and no slopes
        return network(inputs).numpy(), losses


# %%
# NBVAL_IGNORE_OUTPUT
# A network's last digits differ between processors.
torch.manual_seed(0)
models = {"no hidden layer": nn.Linear(5, 3)}
models |= {f"{units} hidden units": build(5, units, 3) for units in (2, 16)}
outputs, losses = {}, {}
for name, network in models.items():
    outputs[name], losses[name] = train(network, X, Y)
    print(f"{name:16} wrong on {len(mistakes(outputs[name]))} of 32")
assert not mistakes(outputs["16 hidden units"])

least = np.mean((np.asarray(X) @ W[:-1] + W[-1] - Y) ** 2)
pk.plot.lines(losses, x="epoch", y="loss", marks={"the regression": least})

# %% [markdown]
# With no hidden layer, the gradient steps come down to the regression's loss and stop, as no weights can do better. Two hidden units are a bottleneck, and do worse. With enough of them the loss goes on towards 0.
#
# ## Pupil against teacher
#
# `TableAgent` plays by a table of outputs for the 32 inputs. All three players get the same 60 games, in the low box.
#
# *Predict: can the network beat its teacher?*

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
answers = np.eye(3)[[teacher(seen) for seen in OBSERVATIONS]]
pupils = {"regression": linear, "network": outputs["16 hidden units"], "teacher": answers}
players = {name: TableAgent(table) for name, table in pupils.items()}
match = pk.compare(game, players, games=60, max_moves=0)
assert match.difference("network", "teacher").value == 0
match

# %% [markdown]
# The network makes the teacher's very moves, so it gets the teacher's very scores. That is the ceiling: the loss pays for copying, and knows nothing of points.
#
# The regression is wrong on hardly any input, yet it plays clearly worse. "No twin in sight" is 1 input in 32 of our made-up set, but it comes up all the time in play. And a step to the left does not change it, so the pupil makes the same mistake again and again, all the way to the wall. Accuracy on a test is not strength in play.

# %% [markdown] question="10.q1"
# **Question 1.** A new teacher says "drop" when *any left* and *any right* are equal, and "left" when they differ. Why can no weighted sums copy it, whatever their weights?
#
# ### BEGIN SOLUTION
# Call the output for "left" minus that for "drop" $d = c + a \cdot \text{left} + b \cdot \text{right}$. It must be positive for (1, 0) and (0, 1), so adding those two gives $2c + a + b > 0$. It must be negative for (0, 0) and (1, 1), and adding those gives $2c + a + b < 0$. Both cannot hold. Two hidden units, for "left and not right" and "right and not left", solve it.
# ### END SOLUTION

# %% [markdown] question="10.q2"
# **Question 2.** Half of our random inputs have a twin under the cursor. Is that so in play? What could go wrong for a pupil that is too small to get everything right?
#
# ### BEGIN SOLUTION
# No. In play the cursor spends nearly all its moves walking, and some of our inputs cannot occur at all, such as a twin next door on the left but none anywhere on the left. A small model spends its weights on the inputs that are common in its training set, and may be wrong on those that are common in play. Labelling the inputs that the pupil really meets would mend that.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Supervised learning** fits a model to right answers, by making a **loss** small.
# - A **hidden layer** with a ReLU makes features that no weighted sum can.
# - A **training step** is: work out the loss, clear the slopes, `backward()`, `step()`.
# - A pupil that only imitates cannot be expected to pass its teacher. For that it needs rewards again, which is lesson 11.
#
# **Stretch.** Train the model without a hidden layer on `nn.functional.cross_entropy(network(X), Y)`, a loss that asks only that the right output be well ahead. How many of the 32 does it get wrong now? Try the teacher of question 1 too.
#
# **Sources.** Julian Poelsma, "Creating an AI that plays Suika game" (2025). David Rumelhart, Geoffrey Hinton and Ronald Williams, "Learning representations by back-propagating errors" (1986). Diederik Kingma and Jimmy Ba, "Adam: a method for stochastic optimization" (2015).
