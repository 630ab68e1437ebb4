# %% [markdown]
# So far, our agents have learned from rewards. In this lesson a model is simply told the right moves, and
# learns to copy them. On the way you will meet PyTorch, and train your first neural network.
#
# By the end you will be able to:
#
# - fit a model to labelled examples, and explain why the choice of loss matters;
# - build a network from layers, and say what a tensor, an optimiser and an epoch are;
# - write the whole training loop, and test its result on examples that it has not seen.
#
# This lesson needs PyTorch. If you do not have it yet, the first code cell tells you how to add it. Run the
# next two cells, and set the replay's speed to × 12 or more.

# %%
import puzzlekit as pk

pk.require("deep")

# %%
# NBVAL_IGNORE_OUTPUT
import numpy as np
import torch
from torch import nn

from puzzlekit.games.suika.cursor import OBSERVATIONS, TableAgent

torch.set_num_threads(1)  # small networks run fastest on one core
game = pk.make("suika", controls="cursor", physics="fast", height=300)
pk.play(game, "regression:labels=one_hot", seed=3, max_moves=1400)

# %% [markdown]
# This Suika player steers a cursor, one pixel at a time. It was shown 5,000 examples of how to walk to a
# *twin*, which is a circle (a fruit) of the type that it holds, and to drop there. It does that once, soon after move
# 1,000. But it spends most of its time pushing against the left wall, until the game forces a drop after 500
# moves. We will find out why, and cure it in two ways.
#
# # Sitting 1: learning from examples
#
# *About 55 minutes.*
#
# ## A teacher
#
# The player sees only five features, each of which is 1 for true or 0 for false. They come from the *top
# view*, which lists the type that is seen from above at each pixel, with 0 for the floor. Is a twin *under*
# the cursor? Is the *next* different thing to its left a twin, or the next to its right? Is there *any* twin
# to its left, or any to its right?

# %% [markdown] diagram="cursor_view"
# The cursor holds a 3, and is over a 5. In the top view, the next thing to its left is the floor, and the
# next thing to its right is a twin. Another twin lies further left.

# %% [markdown]
# So the input for this pile is `[0, 0, 1, 1, 1]`. Poelsma (2025) generated 5,000 such inputs, and gave each a
# **label**, which is the right answer for it. Learning a function from inputs and their labels is called
# **supervised learning**. The function that we learn is called a *model*. (That is a different meaning from
# lesson 05's model of a game.)
#
# When the labels are the moves of a teacher, the model learns a policy. Learning from a teacher is
# **imitation learning**, and this simplest form of it is **behavioural cloning**. Poelsma does not give the
# rule that made the labels, so we wrote our own teacher. It drops if a twin is under the cursor, and
# otherwise walks towards one. If it sees no twin, it drops at once.

# %%
MOVES = ("left", "right", "drop")
LEFT, RIGHT, DROP = 0, 1, 2


def teacher(features) -> int:
    under, next_left, next_right, any_left, any_right = features
    if under:
        return DROP
    if next_left:
        return LEFT
    if next_right:
        return RIGHT
    if any_left:
        return LEFT
    if any_right:
        return RIGHT
    return DROP


print("For the pile in the diagram, the teacher says:", MOVES[teacher([0, 0, 1, 1, 1])])

# %% [markdown]
# The model will have three outputs, one for each move, and will play the move with the highest output. So we
# write the label "right" as the row `[0, 1, 0]`, with a 1 for the right answer and 0 for the others. Such a
# row is called **one-hot**. The examples from which a model learns are its **training set**.
#
# ### Exercise 10.1
#
# Return two arrays. `X` has `count` rows of five random numbers, each equally likely to be 0 or 1. Each row
# of `Y` is the one-hot label that `teacher` gives to that row of `X`. `rng.integers(2, size=(4, 5))` gives
# four such rows of `X`.
#
# ```python
# xs, ys = labelled_set(teacher, 4, np.random.default_rng(0))
# xs.shape, ys.shape, ys[0, teacher(xs[0])]  # should give ((4, 5), (4, 3), 1)
# ```


# %% exercise="10.1"
def labelled_set(teacher, count: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """(X, Y), of shapes (count, 5) and (count, 3)."""
    ### BEGIN SOLUTION
    X = rng.integers(2, size=(count, 5))
    Y = np.zeros((count, 3))
    for row, features in enumerate(X):
        Y[row, teacher(features)] = 1
    return X, Y
    ### END SOLUTION


# %%
pk.check("10.1", labelled_set)

# %% [markdown]
# Here are the first rows of a training set of 5,000 examples.

# %%
make_examples = pk.use("10.1", labelled_set)
X, Y = make_examples(teacher, 5000, np.random.default_rng(0))
X = np.array(X, dtype=float)
Y = np.array(Y, dtype=float)
for row in range(4):
    print(X[row], "has the label", Y[row])

# %% [markdown]
# ## Linear regression
#
# Our first model is linear, as in lesson 07: each output is a weighted sum of the inputs, plus a constant.
# Say that the output "drop" has the weight 0.9 for *under*, the weight −0.1 for *next left*, and the constant
# 0.1. Then the input `[1, 1, 0, 0, 0]` gives 0.9 − 0.1 + 0.1 = 0.9. The teacher drops here, so this output
# should be 1. Its squared error is (0.9 − 1)² = 0.01.
#
# A **loss** is one number that says how badly a model fits its examples. Ours is the **mean squared error**,
# taken over every output of every example. **Linear regression** finds the weights that make this loss as
# small as possible.
#
# We keep the weights in a matrix $W$, with a row for each input and a column for each output. The constant is
# the weight of one more input, which is always 1. So we add a column of 1s to `X`, and call the result `A`.
# The *matrix product* `A @ W` takes the weighted sum of each row of `A` with each column of `W`. So it has a
# row for each example, and a column for each output.
#
# ### Exercise 10.2
#
# Return $W$, with the constants in its *last* row. `np.column_stack([X, column])` adds a column to `X`.
# `np.linalg.lstsq(A, Y)[0]` is the `W` for which `A @ W` has the least squared error. In this example, the
# labels are 2 × the input + 5.
#
# ```python
# xs = np.array([[0], [1], [2]])
# regression(xs, np.array([[5], [7], [9]]))  # should give [[2.0], [5.0]]
# ```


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
# There are only 2⁵ = 32 possible inputs, and `OBSERVATIONS` lists them. So we can examine the model on every
# one.
#
# *Predict: it has seen each input about 150 times, always with the same label. How many will it get wrong?*


# %%
# NBVAL_IGNORE_OUTPUT
def linear_outputs(inputs: np.ndarray, W: np.ndarray) -> np.ndarray:
    return inputs @ W[:-1] + W[-1]


def wrong_rows(outputs: np.ndarray) -> list[int]:
    """The inputs, out of the 32, for which the highest output is not the teacher's move."""
    return [row for row in range(32) if outputs[row].argmax() != teacher(OBSERVATIONS[row])]


fit = pk.use("10.2", regression)
fitted_W = np.array(fit(X, Y))
fitted_outputs = linear_outputs(OBSERVATIONS, fitted_W)
for row in wrong_rows(fitted_outputs):
    wanted = MOVES[teacher(OBSERVATIONS[row])]
    played = MOVES[fitted_outputs[row].argmax()]
    print(OBSERVATIONS[row], f"teacher: {wanted}, model: {played},", fitted_outputs[row].round(2))

# %% [markdown]
# When no twin is in sight, the teacher drops, but the model goes left. That is how the player in the replay
# ends up at the wall. (Your training set may give another mistake or two as well.)
#
# ## Is the model at fault, or the loss?
#
# Perhaps a weighted sum is too simple to copy this teacher. We can test that by choosing weights by hand. The
# teacher tries its rules in order. So we give each rule a weight that is larger than all the later ones
# together: 16, 8, 4, 2, 1, and 0.5 for the last rule. The first rule that applies then always gives the
# highest output.
#
# *Predict: how many inputs will these weights get wrong? Will their loss be lower or higher than the
# regression's?*

# %%
# NBVAL_IGNORE_OUTPUT
hand_W = np.array(
    [  # the columns are left, right and drop
        [0, 0, 16],  # under
        [8, 0, 0],  # next left
        [0, 4, 0],  # next right
        [2, 0, 0],  # any left
        [0, 1, 0],  # any right
        [0, 0, 0.5],  # the constant
    ]
)
for name, W in [("regression", fitted_W), ("by hand", hand_W)]:
    wrong = len(wrong_rows(linear_outputs(OBSERVATIONS, W)))
    loss = np.mean((linear_outputs(X, W) - Y) ** 2)
    print(f"{name:10} is wrong on {wrong} of 32, and has the loss {loss:.2f}")

# %% [markdown]
# So a linear model *can* copy this teacher exactly. The regression did not choose such weights because their
# loss is higher. To play well, the right output only has to be the highest. But the squared error demands
# that it be exactly 1, and that the others be exactly 0. No weighted sum can do that for all 32 inputs, so
# the regression makes a compromise, and one move comes out wrong.
#
# Training makes the loss small, and a small loss is not always what we want. There are two cures. We can use
# a more flexible model than a weighted sum. Or we can use a loss that asks only for the right move. The next
# two sittings try one each.

# %% [markdown] question="10.q1"
# **Question 1.** Some teachers really are beyond any linear model. Take one that says "drop" when *any left*
# and *any right* are equal, and "left" when they differ. Why can no weighted sums copy it, whatever their
# weights? (Let $d$ be the output for "left" minus the output for "drop". It is a weighted sum too. In which
# of the four cases must $d$ be positive, and in which negative?)
#
# ### BEGIN SOLUTION
# Write $d = c + a \cdot \text{left} + b \cdot \text{right}$. It must be positive for (1, 0) and for (0, 1),
# and adding those two gives $2c + a + b > 0$. It must be negative for (0, 0) and for (1, 1), and adding those
# gives $2c + a + b < 0$. Both cannot hold. This is known as the XOR problem. A network solves it with two
# hidden units, for "left and not right" and "right and not left".
# ### END SOLUTION

# %% [markdown]
# # Sitting 2: a neural network
#
# *About 90 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# ## Layers
#
# In lesson 07 you designed features by hand. A **neural network** makes its own. It first takes several
# weighted sums of the inputs, and replaces each negative result by 0. That replacement is called a **ReLU**
# (rectified linear unit), and the results are called **hidden units**. Here is one hidden unit with weights
# chosen by hand:
#
# $$h = \max(0,\ \text{any left} - \text{under})$$
#
# | any left | under | the weighted sum | $h$ |
# |---|---|---|---|
# | 0 | 0 | 0 | 0 |
# | 1 | 0 | 1 | 1 |
# | 0 | 1 | −1 | 0 |
# | 1 | 1 | 0 | 0 |
#
# This $h$ is a new feature, which means "a twin to the left, and none under me". No weighted sum has these
# four values, because *any left* adds 1 to $h$ in one case and 0 in the other.
#
# The outputs of the network are weighted sums of its hidden units. Each set of weighted sums is called a
# **layer**. In the diagram, numbers flow from left to right, and every grey line is one weight.

# %% [markdown] diagram="layers"
# A network with five inputs, four hidden units and three outputs. The first layer takes weighted sums of the
# inputs, a ReLU replaces the negative ones by 0, and the second layer takes weighted sums of the results.

# %% [markdown]
# The ReLU is essential. Without it, each output would be a weighted sum of weighted sums, which is just
# another weighted sum. Any function that is put between layers for this purpose is called an *activation
# function*.
#
# ## Tensors
#
# PyTorch is a library for building and training networks. Its arrays are called **tensors**. You can index
# them, add them and multiply them just like NumPy's arrays. Layers expect 32-bit floats, so we ask for those
# when we make a tensor.

# %%
all_inputs = torch.tensor(OBSERVATIONS, dtype=torch.float32)
print("shape:", all_inputs.shape)
print("row 7:", all_inputs[7])
print("its mean, as a tensor:", all_inputs[7].mean())
print("its sum, as a plain number:", all_inputs[7].sum().item())

# %% [markdown]
# `nn.Linear(5, 4)` makes a layer with 5 inputs and 4 weighted sums. Each sum has its own constant, which is
# called a *bias*. The weights and biases start as small random numbers, and together they are called the
# layer's *parameters*. (Unlike our $W$, a layer stores its weights with a row for each sum.)
#
# You call a layer like a function. Give it a tensor with one row for each example, and it returns one row for
# each example. `nn.ReLU()` makes a ReLU, which you call in the same way.

# %%
layer = nn.Linear(5, 4)
relu = nn.ReLU()
print("weights:", layer.weight.shape, " biases:", layer.bias.shape)
print("in:", all_inputs.shape, " out:", layer(all_inputs).shape)
print("ReLU of -2, 0.5 and 3:", relu(torch.tensor([-2.0, 0.5, 3.0])))

# %% [markdown]
# ### Exercise 10.3
#
# Return a network like the one in the diagram, with the given numbers of inputs, hidden units and outputs.
# `nn.Sequential(a, b, c)` is a network that passes its input through `a`, then `b`, then `c`. The outputs
# must be free to be negative, so they get no ReLU. (`nn.Module` is PyTorch's name for any layer or network.)
#
# ```python
# list(make_network(5, 4, 3)(all_inputs).shape)  # should give [32, 3]
# ```


# %% exercise="10.3"
def make_network(inputs: int, hidden: int, outputs: int) -> nn.Module:
    """Weighted sums, a ReLU, and weighted sums again."""
    ### BEGIN SOLUTION
    first = nn.Linear(inputs, hidden)
    second = nn.Linear(hidden, outputs)
    return nn.Sequential(first, nn.ReLU(), second)
    ### END SOLUTION


# %%
pk.check("10.3", make_network)

# %% [markdown]
# ### By hand: a network's output
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("10.a", seed=1, answer=None)

# %% [markdown]
# ## Gradient descent
#
# No formula gives the best weights of a network, so we improve them in small steps. Take a model whose output
# is $w$ × its input, and start with $w = 1$. Our only example has the input 2 and the label 6, so the loss is
# $(2w - 6)^2 = 16$. If we raise $w$ by 0.01, the loss falls by about 0.16. So its slope is −0.16 / 0.01 =
# −16.
#
# A negative slope tells us to raise $w$. With a learning rate $\alpha$ of 0.05, we raise it by 0.05 × 16, to
# 1.8. The diagram shows this step and the next two. They get shorter, because the curve gets flatter near its
# lowest point.

# %% [markdown] diagram="descent"
# The loss is a U-shaped curve over the weight w. At w = 1 its slope is −16, so one step moves w to 1.8. Later
# steps are shorter, and approach the lowest point, at w = 3.

# %% [markdown]
# A network has many weights, and the loss has a slope for each. The list of these slopes is the gradient of
# the loss. (Lesson 07 used the gradient of a *value*.) We want the loss to go down, so a gradient step
# subtracts the slope:
#
# $$w \leftarrow w - \alpha \times (\text{the slope of the loss for } w)$$
#
# Repeating such steps is called **gradient descent**. We never have to work out the slopes ourselves. PyTorch
# records how each tensor was computed. When we call `loss.backward()`, it goes backwards through that record,
# and stores each weight's slope in that weight's `.grad`. This is called **backpropagation**.
#
# An **optimiser** is the object that then changes the weights. We tell it once which weights it may change,
# and its learning rate `lr`. The simplest one, `SGD`, applies the formula above. Here are the three steps of
# the diagram.

# %%
w = torch.tensor(1.0, requires_grad=True)  # "record what is computed from this tensor"
optimizer = torch.optim.SGD([w], lr=0.05)

for _ in range(3):
    optimizer.zero_grad()
    loss = (2 * w - 6) ** 2
    loss.backward()
    print(f"w = {w.item():.2f}, loss = {loss.item():5.2f}, slope = {w.grad.item():6.2f}")
    optimizer.step()

# %% [markdown]
# The first line of the loop is easy to forget. `backward()` *adds* the new slopes to whatever is in `.grad`
# already. So each step must clear the old ones first, with `optimizer.zero_grad()`.
#
# ### Exercise 10.4
#
# Take one gradient step on the mean squared error between `network(X)` and `Y`. The optimiser has already
# been given `network.parameters()`. For the mean of a tensor, use its own `.mean()`, and not `np.mean`.
# Return the loss from before the step, as a plain number. The first two lines of this example make the model
# of the diagram: one weight, which starts at 1, and no bias.
#
# ```python
# tiny = nn.Linear(1, 1, bias=False)
# nn.init.ones_(tiny.weight)
# sgd = torch.optim.SGD(tiny.parameters(), lr=0.05)
# x, y = torch.tensor([[2.0]]), torch.tensor([[6.0]])
# training_step(tiny, sgd, x, y)  # should give 16.0
# tiny.weight.item()  # should give about 1.8
# ```


# %% exercise="10.4"
def training_step(
    network: nn.Module, optimizer: torch.optim.Optimizer, X: torch.Tensor, Y: torch.Tensor
) -> float:
    """Take one gradient step, and return the loss from before it."""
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
# ## Batches and epochs
#
# A step need not look at all 5,000 examples. A random **batch** of a few dozen gives roughly the same
# gradient, for much less work. Because of this randomness, the method is called **stochastic gradient
# descent**, which is what SGD stands for. We shuffle the examples, cut them into batches, and take one step
# on each batch. One such pass through the whole training set is an **epoch**.
#
# > **Algorithm: supervised training by stochastic gradient descent**
# >
# > ```text
# > for each epoch:
# >     put the row numbers of the examples in a new random order      ◀ 10.5
# >     for each batch of rows in that order (the last may be short):  ◀ 10.5
# >         outputs ← the network's outputs for those rows of X        ◀ 10.4
# >         loss ← loss function(outputs, the same rows of Y)          ◀ 10.4
# >         clear the old gradient                                     ◀ 10.4
# >         find the gradient of the loss, by backpropagation          ◀ 10.4
# >         let the optimiser change the weights                       ◀ 10.4
# >     note the mean of this epoch's losses                           ◀ 10.6
# > return those means                                                 ◀ 10.6
# > ```

# %% [markdown]
# ### By hand: one epoch
#
# Follow the box through one epoch, for a model that has only one weight.

# %%
pk.quiz("10.b", seed=1, answer=None)

# %% [markdown]
# ### Exercise 10.5
#
# Shuffle the rows, cut them into batches of `size` rows, and call `step(X_batch, Y_batch)` on each batch. The
# last batch may be smaller. Return the list of what `step` returned. `rng.permutation(n)` gives the numbers
# below `n` in a random order, and `X[rows]` picks out the rows with those numbers. In this example, the step
# only counts its rows.
#
# ```python
# rng = np.random.default_rng(0)
# sizes = epoch(lambda x, y: len(x), all_inputs, all_inputs, 10, rng)
# sizes  # should give [10, 10, 10, 2]
# ```


# %% exercise="10.5"
def epoch(step, X: torch.Tensor, Y: torch.Tensor, size: int, rng: np.random.Generator) -> list:
    """Train once on every example. Return each batch's loss."""
    ### BEGIN SOLUTION
    order = rng.permutation(len(X))
    losses = []
    for first in range(0, len(X), size):
        rows = order[first : first + size]
        losses.append(step(X[rows], Y[rows]))
    return losses
    ### END SOLUTION


# %%
pk.check("10.5", epoch)

# %% [markdown]
# Now we put your pieces together. We use the optimiser **Adam**, which adjusts the size of the step
# separately for each weight, and usually learns faster than SGD. When we only want a network's outputs, we
# compute them inside `with torch.no_grad():`, so that PyTorch records nothing.

# %%
build = pk.use("10.3", make_network)
take_step = pk.use("10.4", training_step)
one_epoch = pk.use("10.5", epoch)
X_tensor = torch.tensor(X, dtype=torch.float32)
Y_tensor = torch.tensor(Y, dtype=torch.float32)


def train_with_pieces(network: nn.Module) -> list[float]:
    """Train for eight epochs, and return the mean loss of each."""
    optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
    rng = np.random.default_rng(0)

    def step(x: torch.Tensor, y: torch.Tensor) -> float:
        return take_step(network, optimizer, x, y)

    return [np.mean(one_epoch(step, X_tensor, Y_tensor, 64, rng)) for _ in range(8)]


def outputs_of(network: nn.Module, inputs: torch.Tensor) -> np.ndarray:
    with torch.no_grad():
        return network(inputs).numpy()


# %% [markdown]
# We train a single linear layer, and a network with 16 hidden units. The grey line will mark the loss of your
# regression.
#
# *Predict: will either curve go below that line?*

# %%
# NBVAL_IGNORE_OUTPUT
torch.manual_seed(0)  # fixes the random weights that layers start with
models = {"one linear layer": nn.Linear(5, 3), "16 hidden units": build(5, 16, 3)}
losses = {}
for name, model in models.items():
    losses[name] = train_with_pieces(model)
    print(f"{name:16} is wrong on {len(wrong_rows(outputs_of(model, all_inputs)))} of 32")

regression_loss = np.mean((linear_outputs(X, fitted_W) - Y) ** 2)
pk.plot.lines(losses, x="epoch", y="loss", marks={"the regression": regression_loss})

# %% [markdown]
# The linear layer comes down to the regression's loss and stays there, because no linear model has a lower
# one. (Its weights are not exactly the regression's, so its mistakes can differ.) The network's loss goes on
# towards 0, and it gets every move right.
#
# ## Does it play well?
#
# `TableAgent` plays Suika from a table of outputs for the 32 inputs. The regression, the network and the
# teacher each play the same 60 games, in a low box so that they end sooner. `max_moves=0` means that there is
# no limit on moves.
#
# *Predict: how much will the regression's mistake cost? Can the network beat its teacher?*

# %%
# NBVAL_IGNORE_OUTPUT
teacher_outputs = np.zeros((32, 3))
for row in range(32):
    teacher_outputs[row, teacher(OBSERVATIONS[row])] = 1

players = {
    "regression": TableAgent(fitted_outputs),
    "network": TableAgent(outputs_of(models["16 hidden units"], all_inputs)),
    "teacher": TableAgent(teacher_outputs),
}
match = pk.compare(game, players, games=60, max_moves=0)
match

# %% [markdown]
# The network makes exactly the teacher's moves, so it gets exactly the teacher's scores. We cannot expect
# more from behavioural cloning, because its loss knows nothing about points.
#
# The regression is right on nearly all 32 inputs, and yet it scores less than the teacher. To see why, we
# count how often the input with no twin comes up in three of its games.

# %%
# NBVAL_IGNORE_OUTPUT
no_twin = []
for seed in range(3):
    for state in pk.play(game, players["regression"], seed, max_moves=0).states:
        no_twin.append(state.held not in state.top_view)
print(f"No twin is in sight in {np.mean(X.sum(axis=1) == 0):.0%} of the training set,")
print(f"but on {np.mean(no_twin):.0%} of the regression's own moves.")

# %% [markdown]
# A step to the left does not bring a twin into sight, so the model repeats its mistake all the way to the
# wall, and goes on pushing there until it is forced to drop. So these circles all land at the left wall.
#
# The inputs that a model meets in play can be very different from those of its training set. This is called
# **distribution shift**, and it is a well-known weakness of behavioural cloning.
#
# Poelsma compared a regression that learned from labels ("pretrained") with one that learned from the points
# of its own play. Here are those median scores beside ours, which were measured beforehand in a box of the
# full height.

# %%
for name, figures in [("Poelsma", pk.published("suika")), ("ours", pk.measured("suika"))]:
    from_labels = figures["median"]["regression, pretrained"]
    from_points = figures["median"]["regression, not pretrained"]
    print(f"{name:8} from labels {from_labels:,.0f}, from points {from_points:,.0f}")

# %% [markdown]
# Learning from labels gives the higher median in both, and ours is close to Poelsma's. That is because the
# regression in this comparison does not have labels of 0 and 1. Its labels are the outputs of the weights that
# we chose by hand in sitting 1, which a weighted sum can match exactly. With 0s and 1s, like yours, it has a
# median of only about 3,000. Poelsma does not say what his labels were, so ours are a guess.

# %% [markdown] question="10.q2"
# **Question 2.** Half of our random inputs have a twin under the cursor. Is that so in play? What could go
# wrong for a model that is too small to get everything right, and how would you choose a better training set?
#
# ### BEGIN SOLUTION
# No. In play the cursor spends nearly all its moves walking. Some of our inputs cannot occur at all, such as
# a twin next on the left but none anywhere on the left. A small model fits the inputs that are common in its
# training set, and may be wrong on those that are common in play. It would be better to let the model play,
# and to have the teacher label the inputs that it really meets. That method is called DAgger.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: the whole training loop
#
# *About 60 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# ## A loss for choosing
#
# The second cure from sitting 1 is a loss that asks only for the right move. To make one, we first turn the
# outputs into probabilities. Say that they are 2, 0 and 0. Raising $e$ (about 2.72) to these powers gives
# 7.39, 1 and 1, which are all positive. Dividing by their sum gives three numbers that add up to 1: roughly
# 0.79, 0.11 and 0.11. These two steps are called **softmax**.
#
# The **cross-entropy loss** is minus the natural logarithm of the probability that the right move gets. If
# the first move is right, it is $-\ln 0.79 = 0.24$. The further the right output is ahead of the others, the
# nearer this loss is to 0. (It is not lesson 04's cross-entropy *method*.) The next cell compares the two
# losses for the label `[1, 0, 0]`.

# %%
squared_error = nn.MSELoss()
cross_entropy = nn.CrossEntropyLoss()  # it does the softmax too
label = torch.tensor([[1.0, 0.0, 0.0]])
for numbers in ([0.0, 1.0, 0.0], [2.0, 0.0, 0.0], [8.0, 0.0, 0.0]):
    outputs = torch.tensor([numbers])
    print(f"outputs {numbers}: squared error {squared_error(outputs, label):5.2f},", end=" ")
    print(f"cross-entropy {cross_entropy(outputs, label):.2f}")

# %% [markdown]
# The first row picks the wrong move, and the last row picks the right one very clearly. The squared error
# prefers the first row to the last, and cross-entropy has them in the order that we want. So cross-entropy is
# the usual loss for choosing among a few answers, a task that is called **classification**. The squared error
# is the usual loss for predicting a quantity, such as a value.
#
# ### Exercise 10.6
#
# Write the whole training loop, from the algorithm under "Batches and epochs". Train `network` on the tensors
# `X` and `Y` for `epochs` epochs, in batches of `batch_size` rows. Shuffle with `rng` at the start of every
# epoch. `loss_function(outputs, labels)` returns a batch's loss as a tensor, and you must use it in place of
# the squared error.
#
# Return a list with one plain number for each epoch: the mean of the losses of its batches. You may call your
# own `epoch`, or write its lines again. The example is the gradient descent of the diagram once more.
#
# ```python
# tiny = nn.Linear(1, 1, bias=False)
# nn.init.ones_(tiny.weight)
# sgd = torch.optim.SGD(tiny.parameters(), lr=0.05)
# x, y = torch.tensor([[2.0]]), torch.tensor([[6.0]])
# rng = np.random.default_rng(0)
# means = train_network(tiny, sgd, squared_error, x, y, 3, 1, rng)
# means  # should give about [16.0, 5.76, 2.07]
# ```


# %% exercise="10.6"
def train_network(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    loss_function,
    X: torch.Tensor,
    Y: torch.Tensor,
    epochs: int,
    batch_size: int,
    rng: np.random.Generator,
) -> list[float]:
    """Train the network, and return the mean loss of each epoch."""
    ### BEGIN SOLUTION
    epoch_losses = []
    for _ in range(epochs):
        order = rng.permutation(len(X))
        batch_losses = []
        for first in range(0, len(X), batch_size):
            rows = order[first : first + batch_size]
            loss = loss_function(network(X[rows]), Y[rows])
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            batch_losses.append(loss.item())
        epoch_losses.append(sum(batch_losses) / len(batch_losses))
    return epoch_losses
    ### END SOLUTION


# %%
pk.check("10.6", train_network)

# %% [markdown]
# Now we can test the second cure. We train a single linear layer twice, and change only the loss.

# %%
# NBVAL_IGNORE_OUTPUT
train = pk.use("10.6", train_network)
mistakes = {}
for name, loss_function in [("squared error", squared_error), ("cross-entropy", cross_entropy)]:
    torch.manual_seed(0)
    model = nn.Linear(5, 3)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.03)
    train(model, optimizer, loss_function, X_tensor, Y_tensor, 20, 64, np.random.default_rng(0))
    mistakes[name] = len(wrong_rows(outputs_of(model, all_inputs)))
    print(f"With {name}, a linear model is wrong on {mistakes[name]} of 32.")

# %% [markdown]
# With cross-entropy, the linear model copies the teacher exactly, with no hidden units at all.
#
# ## A new game: cloning a Tetris player
#
# Your loop knows nothing about Suika, so let it copy Dellacherie's hand-made Tetris player, on a board 5 wide
# and 8 high. The network gets no clever features. Its 47 inputs are the 40 cells, and the piece as a one-hot
# row of 7. An action is one of 4 rotations and one of 5 columns, so there are 20 outputs. The examples come
# from the teacher's own games.

# %%
tetris = pk.make("tetris", width=5, height=8)


def inputs_of(state: pk.State) -> list[bool]:
    cells = [cell == "#" for cell in "".join(state.rows)]
    piece = [name == state.pieces for name in "IOTSZJL"]  # `pieces` is one letter here
    return cells + piece


def index_of(action: tuple[int, int]) -> int:
    rotation, column = action
    return 5 * rotation + column


def record_teacher(seeds: range) -> tuple[torch.Tensor, torch.Tensor]:
    """The inputs and the one-hot labels of every move in these games."""
    inputs = []
    labels = []
    for seed in seeds:
        replay = pk.play(tetris, "dellacherie", seed)
        for move, action in enumerate(replay.actions):
            inputs.append(inputs_of(replay.states[move]))
            one_hot = [0.0] * 20
            one_hot[index_of(action)] = 1.0
            labels.append(one_hot)
    return torch.tensor(inputs, dtype=torch.float32), torch.tensor(labels)


# %% [markdown]
# In Suika we could examine every possible input. Here there are far too many, and the network will mostly
# meet boards that it was not trained on. So we record some more games, and never train on them. Those
# examples are the **test set**. We measure the *accuracy* on it, which is the share of examples for which the
# highest output is the teacher's move.
#
# We train one network on 20 games, and another on 400. The first gets more epochs, so that both take about
# the same number of steps.
#
# *Predict: which network will be more accurate on its own training set? And on the test set?*


# %%
# NBVAL_IGNORE_OUTPUT
def accuracy(network: nn.Module, inputs: torch.Tensor, labels: torch.Tensor) -> float:
    chosen = outputs_of(network, inputs).argmax(axis=1)
    return np.mean(chosen == labels.numpy().argmax(axis=1))


test_X, test_Y = record_teacher(range(5000, 5050))
clones = {}
for games, epochs in [(20, 400), (400, 20)]:
    train_X, train_Y = record_teacher(range(1000, 1000 + games))
    torch.manual_seed(0)
    clone = build(47, 128, 20)
    optimizer = torch.optim.Adam(clone.parameters(), lr=0.01)
    train(clone, optimizer, cross_entropy, train_X, train_Y, epochs, 128, np.random.default_rng(0))
    clones[games] = clone
    print(f"{games} games, {len(train_X):,} examples:")
    print(f"    accuracy on the training set {accuracy(clone, train_X, train_Y):.0%}")
    print(f"    accuracy on the test set     {accuracy(clone, test_X, test_Y):.0%}")

# %% [markdown]
# The first network has learned its whole training set, but is wrong on about half of the test set. It has
# memorised its examples instead of finding the rule behind them. That is called **overfitting**, and only a
# test set can reveal it. The second network saw twenty times as many examples, each far less often. It does
# worse on its training set, but much better on new boards. Last, we let both play.


# %%
# NBVAL_IGNORE_OUTPUT
def agent_of(network: nn.Module):
    """The agent that plays the legal action with the highest output."""

    def clone_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
        outputs = outputs_of(network, torch.tensor(inputs_of(state), dtype=torch.float32))
        return pk.Choice.best({action: outputs[index_of(action)] for action in game.actions(state)})

    return clone_agent


tetris_agents = {
    "teacher": "dellacherie",
    "400 games": agent_of(clones[400]),
    "20 games": agent_of(clones[20]),
    "random": "random",
}
tetris_match = pk.compare(tetris, tetris_agents, games=200, jobs=1)
tetris_match

# %% test=true
assert 0 in wrong_rows(fitted_outputs)
assert not wrong_rows(linear_outputs(OBSERVATIONS, hand_W))
assert match.difference("network", "teacher").value == 0
assert match.difference("regression", "teacher").value < 0
assert np.mean(no_twin) > 0.3
assert mistakes["cross-entropy"] == 0 < mistakes["squared error"]
assert accuracy(clones[20], test_X, test_Y) < 0.6 < accuracy(clones[400], test_X, test_Y)
assert tetris_match.difference("400 games", "20 games").low > 0
assert tetris_match.difference("teacher", "400 games").low > 0

# %% [markdown]
# The better clone clears many times more lines than random play, although it was never told what a line is.
# But it is still far behind its teacher. A game needs many good moves in a row, and this clone differs from
# its teacher on about one move in four. Distribution shift probably adds to that, because a bad move leads to
# untidy boards that the teacher seldom made.
#
# ## Summary
#
# - Supervised learning fits a model to labelled examples, by making a loss small. Behavioural cloning uses a
#   teacher's moves as the labels.
# - The loss must ask for what you want. Use cross-entropy to choose among answers, and the squared error to
#   predict a quantity.
# - A network is made of linear layers with ReLUs between them. Its hidden units are features that it learns.
# - One training step computes the loss on a batch, clears the old gradient, calls `backward()`, and lets the
#   optimiser step.
# - Judge a model on a test set, and judge a player by its play. To improve on its teacher, a network needs
#   rewards again, which is the subject of lesson 11.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Train a linear layer and a network on the teacher of question 1, both with cross-entropy. Then improve the
# Tetris clone. Let it play 200 games, ask the teacher for its move in each state that the clone met, add
# those examples to the training set, and train again.
# `tetris.agent("dellacherie")(tetris, state, rng).action` is the teacher's move. Does that help more than 200
# more games by the teacher?
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): sections 19.2 and
#   19.4 for supervised learning and test sets, 19.6 for linear regression and gradient descent, 21.1 and 21.2
#   for networks, softmax and cross-entropy, and 22.6 for imitation learning.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 9.3 for
#   stochastic gradient descent, and 9.7 for neural networks.
#
# **Sources.** Julian Poelsma, "Creating an AI that plays Suika game" (2025). David Rumelhart, Geoffrey Hinton
# and Ronald Williams, "Learning representations by back-propagating errors" (1986). Diederik Kingma and Jimmy
# Ba, "Adam: a method for stochastic optimization" (2015). Stéphane Ross, Geoffrey Gordon and Andrew Bagnell,
# "A Reduction of Imitation Learning and Structured Prediction to No-Regret Online Learning" (2011), for the
# method of the stretch task.
