# %% [markdown]
# That is little more than you get by always taking the biggest merge. In this lesson you write that
# learning rule, watch it stall, and find the cause. Then you change only the way in which the values are
# stored, and train an agent that makes the 2048 tile.
#
# By the end you will be able to:
#
# - learn the values of afterstates with TD(0), and say what bootstrapping means;
# - read and update an n-tuple network, and explain why it succeeds where a table fails;
# - write the whole learner, and run it on a new game.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents import q_learning, td
from puzzlekit.games.twenty48 import Board, Network

game = pk.make("2048")
pk.play(game, "td", seed=1)

# %% [markdown]
# This replay shows a long game by the kit's agent `td`. Nobody told it to keep its large tiles together.
# It learned that by playing. Beside the board is a number for each move: the points that the agent still
# expects to earn if it makes that move.
#
# The curve under the board shows that number for each move that the agent chose. Press **Largest fall**,
# and then step forward once. What happened to the board, to make the agent expect so much less?
#
# # Sitting 1: learning the values of afterstates
#
# *About 65 minutes.*
#
# ## Q-learning again
#
# Cho, Andrade, Lowe and Weaver (2023) tried two learners on 2048. The first is the Q-learning of lesson 05.
# Recall that $Q(s, a)$ estimates the return, which is the sum of the rewards to come, if we take the action
# $a$ in the state $s$. When that action earns the reward $r$ and leads to the state $s'$, the estimate moves
# towards a target. The learning rate $\alpha$ says what fraction of the way it moves:
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha \Big( \underbrace{r + \max_{a'} Q(s', a')}_{\text{target}} - Q(s, a) \Big)$$
#
# There is no discount in this lesson ($\gamma = 1$), because every game ends, and a late point counts as
# much as an early one.
#
# Lesson 07 showed that a value need not be an entry in a table. It can be a sum of weights, and then we
# change it by changing those weights. We want one update that works for both. So we write
# `Q.nudge(key, amount)`, which means "raise this value by about `amount`". On a `pk.Table` it does
# exactly the same as `Q[key] += amount`.
#
# ### Exercise 08.1
#
# Make this update with `Q.nudge`, and return nothing. The key is the pair `(state, action)`. Take the
# maximum over `game.actions(next_state)`, or use 0 if there are no such actions. Estimates can be
# negative.
#
# In this example, the reward is 4 and the best next estimate is 10. So the estimate moves from 6 half of
# the way to 14.
#
# ```python
# first = game.parse("2 2 . . / . . . . / . . . . / . . . .")
# second = game.parse("4 . . . / . . . . / . . . . / . . . 2")
# Q = pk.Table({(first, "left"): 6, (second, "up"): 10})
# q_update(game, Q, first, "left", 4, second, 0.5)
# Q[first, "left"]  # should give 10.0
# ```


# %% exercise="08.1"
def q_update(
    game: pk.Game,
    Q: pk.Table,
    state: Board,
    action: str,
    reward: float,
    next_state: Board,
    alpha: float,
) -> None:
    """Nudge Q[state, action] a fraction alpha of the way to its target."""
    ### BEGIN SOLUTION
    next_estimates = [Q[next_state, a] for a in game.actions(next_state)]
    target = reward + max(next_estimates, default=0)
    Q.nudge((state, action), alpha * (target - Q[state, action]))
    ### END SOLUTION


# %%
pk.check("08.1", q_update)

# %% [markdown]
# ## Afterstate values
#
# Q-learning assumes that we know nothing about what an action does. In 2048 we know a lot. A move has two
# halves: first the tiles slide, and then a new tile appears. Only the second half is random. The board
# between the two halves is the afterstate, and we can work it out exactly before we move.
#
# In the diagram, two different moves from two different states give the same afterstate. From there on,
# their futures are the same.

# %% [markdown] diagram="shared_afterstate"
# Two different states and actions lead to one afterstate, and chance then adds a tile. Q-learning must
# learn two values for them, but one value for the afterstate serves both.

# %% [markdown]
# So we keep one estimate for each afterstate. The **afterstate value** $V(\text{after})$ is the expected
# return from that afterstate onwards. It does *not* include the reward of the slide that led there, because
# that reward has already been paid. The full value of a move is therefore the sum of two parts:
#
# $$Q(s, a) = r + V(\text{after})$$
#
# The rules give us $r$ and the afterstate, so only $V$ has to be learned. To play, we try every slide and
# take the one with the highest sum. `game.afterstates(state)` does the trying. It returns a list with one
# `(action, afterstate, reward)` for each legal move, and the list is empty when the game is over.

# %%
after = game.parse(". . . . / . . . . / 4 . . . / 8 8 . .")
next_state = game.parse(". . . 2 / . . . . / 4 . . . / 8 8 . .")
pictures = {"next_state": next_state}
for action, next_after, reward in game.afterstates(next_state):
    pictures[f"{action}: reward {reward}"] = next_after
pk.show(pictures, scale=0.45)

# %% [markdown]
# ## Updating an afterstate's value
#
# Suppose that we have just moved to `after`, and that our estimate of its value is 80. Chance adds a 2,
# which gives `next_state`. Each of the four moves above is worth its reward plus our estimate for its
# afterstate. Say that going left is the best, with a reward of 16 and an estimate of 90, which make
# 106.
#
# Both 80 and 106 estimate the same thing: the points that we will earn from the board `after` onwards.
# But 106 is better informed, since it uses a tile that really appeared and a reward that is certain. So
# 106 is the target. With $\alpha = 0.5$, the estimate becomes 80 + 0.5 × (106 − 80) = 93.
#
# In the diagram, the game moves from left to right. The green arrow shows that learning goes the other way.

# %% [markdown] diagram="backup"
# The afterstate that we have just left is updated from the best afterstate that can come next. Its value
# moves from 80 towards 16 + 90 = 106. The state between them has no stored value.

# %% [markdown]
# Let $a'$ run over the legal moves of the next state, each with its reward $r'$ and its afterstate
# $\text{after}'$. The gap between the target and the old estimate is lesson 07's TD error, $\delta$ (delta):
#
# $$\delta = \max_{a'} \big[\, r' + V(\text{after}') \,\big] - V(\text{after}) \qquad\qquad V(\text{after}) \leftarrow V(\text{after}) + \alpha\, \delta$$
#
# The target itself contains an estimate. Learning one estimate from another is called **bootstrapping**.
# Temporal-difference (TD) learning does this, and the form that looks just one move ahead is **TD(0)**.
# Lesson 07 used it to find the values of a given policy. Here the target takes the *best* next move, so
# we learn the values of the best play.
#
# ### Exercise 08.2
#
# Make this update with `V.nudge(after, amount)`, and return nothing. `game.afterstates(next_state)` gives
# the moves to compare, and their values can be negative. If the game is over in `next_state`, no more
# points will come, so the target is 0. That is how the agent learns which boards are dangerous. In this
# example the other values are all 0, so the target is 16:
#
# ```python
# V = pk.Table({after: 80})
# td_update(game, V, after, next_state, 0.5)
# V[after]  # should give 48.0
# ```


# %% exercise="08.2"
def td_update(game: pk.Game, V: pk.Table, after: Board, next_state: Board, alpha: float) -> None:
    """Nudge V[after] a fraction alpha of the way to the value of the best move in next_state."""
    ### BEGIN SOLUTION
    move_values = []
    for _, next_after, reward in game.afterstates(next_state):
        move_values.append(reward + V[next_after])
    target = max(move_values, default=0)
    V.nudge(after, alpha * (target - V[after]))
    ### END SOLUTION


# %%
pk.check("08.2", td_update)

# %% [markdown]
# How can we learn anything from estimates that all start at 0? Let us watch it happen in 2048 on a board
# of 2×2 cells. We record one short game, and apply your update to each of its moves in order, with
# $\alpha = 1$. Then we go through the same game again, several times.
#
# A replay keeps its `states`, `actions` and `rewards` in lists. Each column of the output belongs to one
# move. Each pass through the game prints a row, with the value of each move's afterstate.

# %%
update_v = pk.use("08.2", td_update)
mini = pk.make("2048-mini")
replay = pk.play(mini, "greedy", seed=1)
afterstates = []
for move, action in enumerate(replay.actions):
    afterstate, _ = mini.afterstate(replay.states[move], action)
    afterstates.append(afterstate)

mini_V = pk.Table()
print("reward:", " ".join(f"{reward:3.0f}" for reward in replay.rewards))
for number in range(1, 8):
    for move, afterstate in enumerate(afterstates):
        update_v(mini, mini_V, afterstate, replay.states[move + 1], 1)
    print(f"pass {number}:", " ".join(f"{mini_V[each]:3.0f}" for each in afterstates))

# %% [markdown]
# After one pass, each value is just the reward of the next move. After two passes it is the sum of the
# next two rewards. In the end, each value is the sum of all the later rewards in the top row. That is
# the return that really followed the afterstate. So bootstrapping works because every target adds one
# real reward, and because the last target, 0, is exactly right. In real training the tiles differ from
# game to game, so we use a smaller $\alpha$ to average over them.

# %% [markdown]
# ### By hand: a TD update on afterstates
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("08.a", seed=1, answer=None)

# %% [markdown]
# ## The whole algorithm
#
# > **Algorithm: TD(0) on afterstates**
# >
# > ```text
# > V(after) ← 0 for every afterstate
# > for each episode:
# >     s ← a starting state
# >     while s is not terminal:
# >         list the moves of s, each with its reward r and its afterstate
# >         with probability ε: choose any one of them at random           ◀ 08.7
# >         otherwise: choose the one with the highest r + V(after)        ◀ 08.5
# >         after ← the afterstate of the chosen move
# >         s′ ← the state that chance makes from after                    ◀ 08.5
# >         target ← the highest r′ + V(after′) among the moves of s′,     ◀ 08.2
# >                  or 0 if s′ is terminal
# >         V(after) ← V(after) + α · (target − V(after))                  ◀ 08.2
# >         s ← s′
# > ```
#
# You have written the lines marked 08.2, and the other marked lines come later. The random moves are the
# ε-greedy exploration of lesson 05. The target always uses the *best* next move, even if the learner then
# explores, so this method is off-policy, as Q-learning is. It is the second learner of Cho and
# colleagues. They do not explore, so we too set $\varepsilon = 0$ for now.
#
# ## The learners stall
#
# Like Cho and colleagues, we train each learner for 1,000 games with $\alpha = 0.0025$. We give each a
# table. The kit supplies the loops, which call your updates. Its Q-learning loop also passes a `gamma`,
# which the function `without_discount` drops. Its TD loop differs a little from the box: it plays a
# whole game first, and then makes the updates from the last move back to the first.
#
# `pk.track` runs a loop and collects its scores. On the plot, each band is a 95% interval, and the grey
# lines are the scores that Cho and colleagues reached.

# %%
update_q = pk.use("08.1", q_update)


def without_discount(game, Q, state, action, reward, next_state, alpha, gamma):
    """Call your update with every argument but gamma, which it does not need."""
    update_q(game, Q, state, action, reward, next_state, alpha)


Q = pk.Table()
V = pk.Table()
q_run = q_learning.episodes(game, Q, update=without_discount, games=1000, alpha=0.0025, epsilon=0)
td_run = td.episodes(game, V, update=update_v, games=1000, alpha=0.0025)
curves = {"Q-learning": pk.track(q_run, 1000), "afterstate TD": pk.track(td_run, 1000)}
for name, scores in curves.items():
    print(f"{name}: mean score {np.mean(scores):,.0f}")
pk.plot.curves(curves, marks={"their TD": 3077, "their Q": 2487})

# %% [markdown]
# Our scores are close to theirs, and TD beats Q-learning, as they found. But neither curve rises. Let us
# test the two agents on new games, beside two that have had no training.
#
# *Predict: what does each agent score with no training at all, when every value is 0?*

# %%
agents = {
    "Q, trained": q_learning.agent(Q),
    "Q, untrained": q_learning.agent(pk.Table()),
    "TD, trained": td.agent(game, V),
    "TD, untrained": td.agent(game, pk.Table()),
}
for name, agent in agents.items():
    print(f"{name:14}", pk.evaluate(game, agent, games=300, jobs=1).mean)

# %% [markdown]
# Training did nothing for the Q agent. It did little if anything for the TD agent: the gain is small, and
# the two intervals overlap. With every value at 0, the Q agent takes the first legal move, and the TD
# agent takes the move with the highest reward. So the two untrained rows show that TD was ahead before
# any learning began.
#
# To find the cause, we let the trained TD agent play new games, and count how often the afterstate that it
# moves to is in its table.

# %%
early_moves = []
late_moves = []
for seed in range(100):
    replay = pk.play(game, agents["TD, trained"], seed)
    for move, action in enumerate(replay.actions):
        afterstate, _ = game.afterstate(replay.states[move], action)
        if move < 10:
            early_moves.append(afterstate in V)
        elif move >= 100:
            late_moves.append(afterstate in V)

print(f"The table holds {len(V):,} afterstates.")
print(f"In the first 10 moves, {np.mean(early_moves):.0%} of afterstates are in the table.")
print(f"After the first 100 moves, {np.mean(late_moves):.0%} are.")

# %% [markdown]
# The table knows the first few moves of a game. But later, when the board is crowded and a bad move can
# lose the game, more than nine values in ten are still 0. A table learns nothing about one board from
# another, however alike the two are. In other words, it cannot generalise. Cho and colleagues do not say
# how they stored their values, so it is only our guess that they used a table too.
#
# # Sitting 2: n-tuple networks
#
# *About 65 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## Look at a few cells at a time
#
# A whole board hardly ever comes back, but a small part of it comes back all the time. So we pick a few
# cells, and keep a table just for the patterns that appear in them. A list of $n$ cells that is used in
# this way is an **n-tuple**. The cells are numbered row by row: 0 to 3 in the top row, 4 to 7 in the
# second, and so on up to 15. In code, an n-tuple is a Python tuple of these numbers. Here are the five
# that we will use, which the kit keeps in `Network("small")`.

# %%
board = game.parse("128 64 8 2 / 16 8 2 . / 4 2 . . / 2 . . .")
tuples = Network("small").tuples
pk.show({str(cells): board.draw(outline=cells) for cells in tuples}, scale=0.42)

# %% [markdown]
# The third tuple sees the tiles 128, 64, 16 and 8. Its table is a NumPy array, not a dict, so we must
# turn that pattern into an index. First we replace each tile by its **rank**: 0 for an empty cell, 1 for
# a 2, 2 for a 4, 3 for an 8, and so on up to 15. Our four tiles have the ranks 7, 6, 4 and 3.
#
# In base 10, the digits 7, 6, 4, 3 mean 7 × 10³ + 6 × 10² + 4 × 10 + 3. There are 16 possible ranks, so we
# read them in base 16 instead. Every pattern of four cells then gets its own index, below 16⁴ = 65,536. The
# diagram follows these steps from left to right.

# %% [markdown] diagram="look_up"
# A tuple picks four tiles from the board. Their ranks, read as a number in base 16, give the index 30,275,
# and that index picks one weight from the tuple's table.

# %% [markdown]
# ### Exercise 08.3
#
# Return that index, for a tuple of any length. `board.ranks[cell]` is the rank in one cell. The first cell of
# the tuple gives the highest digit.
#
# ```python
# tuple_index(board, (0, 1, 4, 5))  # should give 30275
# ```


# %% exercise="08.3"
def tuple_index(board: Board, cells: tuple[int, ...]) -> int:
    """The ranks in these cells, read as a number in base 16."""
    ### BEGIN SOLUTION
    index = 0
    for cell in cells:
        index = 16 * index + board.ranks[cell]
    return index
    ### END SOLUTION


# %%
pk.check("08.3", tuple_index)

# %% [markdown]
# The entries of these tables are called weights. Each tuple picks one weight from its own table, and the
# value of the board is the sum of those weights. This is an **n-tuple network**. Despite its name, it is
# not a neural network. It is a linear function, $w \cdot x$, as in lesson 07. Each possible pattern of
# each tuple has a feature $x$, which counts how often the tuple sees that pattern on this board. Nearly
# all of these features are 0, so we need to add up only a few weights.
#
# Our five tuples never look at the bottom row. But a board is exactly as good when it is turned or mirrored.
# There are eight such views of a board, which are called its **symmetries**. Every tuple looks at all
# eight views. That covers every cell, and whatever is learned in one corner holds in all four.

# %%
views = board.symmetries()
pictures = {}
for number, view in enumerate(views, start=1):
    pictures[f"view {number}"] = view.draw(outline=tuples[2])
pk.show(pictures, scale=0.29)

# %% [markdown]
# ### Exercise 08.4
#
# Return the network's value for a board. Add up one weight for each tuple on each of
# `board.symmetries()`. With five tuples, that makes 40 look-ups. `weights[t]` is the table of
# `tuples[t]`. The last argument is a function: call it as `tuple_index(view, cells)`. The check passes in
# a correct one, in case yours is not finished.
#
# In this example, the only tuple is `(0,)`, which holds just the top left cell. Each weight equals its
# index. The corners of `board` have the ranks 7, 1, 1 and 0, and each comes to the top left in two views.
# So the value is 2 × (7 + 1 + 1 + 0).
#
# ```python
# tables = [np.arange(16.0)]
# network_value(board, [(0,)], tables, tuple_index)  # should give 18.0
# ```


# %% exercise="08.4"
def network_value(board: Board, tuples, weights: list[np.ndarray], tuple_index) -> float:
    """The sum of every tuple's weight, on all eight symmetries of the board."""
    ### BEGIN SOLUTION
    total = 0.0
    for view in board.symmetries():
        for cells, table in zip(tuples, weights, strict=True):
            total += table[tuple_index(view, cells)]
    return total
    ### END SOLUTION


# %%
pk.check("08.4", network_value)

# %% [markdown]
# The kit's `Network` computes the same sum in compiled code, which is much faster. You read it as you read a
# table, with `network[board]`. Before we rely on it, we fill one with random weights, and compare it with
# your function on every board of a game.

# %%
index_of = pk.use("08.3", tuple_index)
value_of = pk.use("08.4", network_value)
rng = np.random.default_rng(0)
random_network = Network("small")
for table in random_network.weights:
    table[:] = rng.integers(-99, 100, len(table))

agreements = []
for state in pk.play(game, "random", seed=0).states:
    your_value = value_of(state, tuples, random_network.weights, index_of)
    agreements.append(your_value == random_network[state])
print(f"The two agree on {sum(agreements)} of {len(agreements)} boards.")

# %% [markdown]
# A network also has a `nudge`, which shares the amount equally among the board's 40 look-ups. You will write
# it in the third sitting. Let us try it on a new network, in which every weight is 0.
#
# *Predict: we nudge one board by 100. How much will a second board gain, which differs from it by one
# tile? And a third, which is quite different?*

# %%
new_network = Network("small")
new_network.nudge(board, 100)
boards = {
    "nudged": board,
    "mirrored": views[1],
    "one more tile": game.parse("128 64 8 2 / 16 8 2 . / 4 2 . . / 2 . . 2"),
    "different": game.parse("4 32 4 32 / 32 4 32 4 / 4 32 4 32 / 32 4 32 4"),
}
pictures = {}
for name, other_board in boards.items():
    pictures[f"{name}: V = {new_network[other_board]:.0f}"] = other_board
pk.show(pictures)

# %% [markdown]
# The mirror image uses the same weights, so it gains just as much. The similar board shares most of them, and
# the different board shares none. This is the generalisation that the table lacked. The nudged board gains
# more than 100 because some of its look-ups pick the same weight. Such a weight is raised more than once, and
# is also counted more than once in the sum.
#
# ## Train a network
#
# ### Exercise 08.5
#
# Play one game, learn as you go, and return the score, which is the sum of the rewards. This is one
# episode of the algorithm in the box, with $\varepsilon = 0$. `V` may be a network or a table. Begin at
# `game.start(rng)`. Until the game is over:
#
# 1. Among `game.afterstates(state)`, choose the move with the highest reward plus `V[after]`.
# 2. Let the new tile appear, with `next_state, _ = game.chance(after, rng)`.
# 3. Call `update(game, V, after, next_state, alpha)`, which is a TD update like yours. Do so after the last
#    move too.
#
# ```python
# rng = np.random.default_rng(0)
# train_game(mini, pk.Table(), update_v, 0.5, rng)  # should give 24
# ```
#
# That is the score if you take the first of several equally good moves. Any other way to break ties is
# right too, and may give another score.


# %% exercise="08.5"
def train_game(game: pk.Game, V: Network, update, alpha: float, rng: np.random.Generator) -> float:
    """Play one game by V, updating V after every move. Return the score."""
    ### BEGIN SOLUTION
    state = game.start(rng)
    score = 0
    while game.actions(state):
        moves = game.afterstates(state)
        values = [reward + V[after] for _, after, reward in moves]
        _, after, reward = moves[values.index(max(values))]
        next_state, _ = game.chance(after, rng)
        update(game, V, after, next_state, alpha)
        score += reward
        state = next_state
    return score
    ### END SOLUTION


# %%
pk.check("08.5", train_game)

# %% [markdown]
# Now we run your loop and your update twice, for 2,000 games each: once with a table, and once with a
# network. Both get a larger learning rate than before, so that we can also see whether the small rate was
# to blame. This takes about half a minute.
#
# The line that makes `run` looks like a list comprehension in round brackets. It is a *generator*: it
# plays each game only when `pk.track` asks for the next score, so you can watch the curve grow.
#
# *Predict: Cho and colleagues reached 3,441 after 200,000 games. What will the network reach in 2,000?*

# %%
train_one = pk.use("08.5", train_game)


def train(name: str, V) -> list[float]:
    """Train V for 2,000 games, with a live curve, and return their scores."""
    rng = np.random.default_rng(0)
    run = (train_one(game, V, update_v, 0.25, rng) for _ in range(2000))
    return pk.track(run, 2000, name)


network = Network("small")
curves = {"table": train("table", pk.Table()), "n-tuples": train("n-tuples", network)}
for name, scores in curves.items():
    print(f"{name}: mean score of the last 200 games {np.mean(scores[-200:]):,.0f}")
pk.plot.curves(curves)

# %% [markdown]
# The table stays near 3,000, even with the larger learning rate. The network's curve rises from the start,
# and it is still rising at the end. The two runs differ only in how the values are stored. Now we stop
# training, and test the network on 1,000 new games.

# %%
trained_agent = game.agent("td", weights=network)
results = pk.evaluate(game, trained_agent, games=1000, seed=1)
pk.record("my TD agent", results, exercise="08.5")
results

# %% test=true
assert np.mean(curves["table"][-200:]) < 4000
assert 20_000 < results.mean.value < 27_000

# %% [markdown]
# The mean score has jumped from about 3,000 to about 23,000, and the agent makes the 2048 tile in roughly
# four games out of ten. Your figures may differ, because they depend on how your loop breaks ties.
#
# `results.table` has a row for each game. We keep the rows that reached 2048, and replay the first one
# from its seed.

# %%
winners = results.table.query("max_tile >= 2048")
first_seed = winners["seed"].iloc[0]  # iloc[0] is the first row
pk.play(game, trained_agent, seed=first_seed)

# %% [markdown]
# Longer runs would not fit in a lesson, so the next figures were measured beforehand with the kit's
# compiled trainer. `pk.measured("2048")` lists them, with their commands. We keep the rows for 100,000
# training games, which give the mean score for both learners and both ways to store the values.

# %%
measured = pk.measured("2048")
long_runs = measured.query("`training games` == 100_000")
long_runs[["mean", "low", "high"]].round()

# %% [markdown]
# The columns `low` and `high` are the ends of a 95% interval. Even after 100,000 games, both tables score
# less than 4,000. N-tuples lift both learners far above that, and afterstate TD scores about twice as
# much as Q-learning. The agent at the top of this lesson is stronger still. Its tuples have six cells
# each, and it adjusts the learning rate of each weight separately, as Jaśkowski (2018) does. After a
# million training games, it scores about 240,000.

# %% [markdown] question="08.q1"
# **Question 1.** On the same tuples, afterstate TD learns far more than Q-learning. Give two reasons.
#
# ### BEGIN SOLUTION
# First, TD is given the slide and its reward by the rules, and has to learn only what a board is worth.
# Q-learning must also work out what each move does, from tuples that see only a few cells. Second, TD keeps
# one value where Q-learning keeps four, and all the moves that lead to an afterstate share it, so each
# game teaches it more.
# ### END SOLUTION

# %% [markdown] question="08.q2"
# **Question 2.** If six cells are better than four, why not use one tuple of all sixteen? What would go wrong
# with sixteen tuples of one cell each?
#
# ### BEGIN SOLUTION
# A tuple of sixteen cells is the whole-board table again: it can hold any values at all, but no pattern comes
# back, so it learns nothing. Single cells come back constantly and are learned at once, but a sum of them
# cannot say that two tiles are *next to each other*, which is what matters in 2048. The size of a tuple trades
# how much it can express against how much experience it needs.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: write the rest yourself
#
# *About 60 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## Nudging a network
#
# To raise a sum by some amount, we can raise each of its terms by an equal share of that amount. The diagram
# shows this in a simpler network, which has three tuples and no symmetries. We nudge the left board by 30, so
# each of its three weights gains 10. The right board differs in one cell, and uses two of those weights.

# %% [markdown] diagram="shared_weights"
# Nudging one board by 30 adds 10 to each of its three weights. A similar board uses two of the same weights,
# so its value rises by 20 although it was never visited.

# %% [markdown]
# This is lesson 07's gradient step, $w \leftarrow w + \alpha\, \delta\, x$, in which each weight $w$
# changes in proportion to its feature $x$. The amount of our nudge is $\alpha\, \delta$. A weight that
# the board does not look up has $x = 0$, so it stays as it is. We add one thing to lesson 07's rule: we
# divide the amount by the number of look-ups. Otherwise all 40 weights would gain the whole amount, and
# the value would move 40 times as far.
#
# ### Exercise 08.6
#
# Write `nudge` for a network. Make the same look-ups as in `network_value`. At each one, add an equal share of
# `amount` to the weight, so that the shares add up to `amount`. A weight that is looked up twice gets two
# shares. Change the arrays in `weights`, and return nothing.
#
# In this example there are 8 look-ups, so a share is 10. Two of them find the rank 0, four find the rank
# 1, and two find the rank 7.
#
# ```python
# tables = [np.zeros(16)]
# network_nudge(board, 80, [(0,)], tables, tuple_index)
# print(tables[0][:8])  # should give [20. 40. 0. 0. 0. 0. 0. 20.]
# ```


# %% exercise="08.6"
def network_nudge(
    board: Board,
    amount: float,
    tuples: list[tuple[int, ...]],
    weights: list[np.ndarray],
    tuple_index,
) -> None:
    """Share `amount` equally among the look-ups that make up the board's value."""
    ### BEGIN SOLUTION
    views = board.symmetries()
    share = amount / (len(views) * len(tuples))
    for view in views:
        for cells, table in zip(tuples, weights, strict=True):
            table[tuple_index(view, cells)] += share
    ### END SOLUTION


# %%
pk.check("08.6", network_nudge)

# %% [markdown]
# You have now written every part of an n-tuple network. Let us repeat the nudge by 100 with your three
# functions alone, and set the values beside the kit's.

# %%
nudge = pk.use("08.6", network_nudge)
your_weights = [np.zeros(16**4) for _ in tuples]
nudge(board, 100, tuples, your_weights, index_of)
for name, other_board in boards.items():
    your_value = value_of(other_board, tuples, your_weights, index_of)
    print(f"{name:14} yours {your_value:3.0f}, the kit's {new_network[other_board]:3.0f}")

# %% [markdown]
# ### By hand: boards that share weights
#
# Work out what a network learns about a board that it has never seen.

# %%
pk.quiz("08.b", seed=1, answer=None)

# %% [markdown]
# ## The whole learner
#
# ### Exercise 08.7
#
# Write TD(0) on afterstates, from the box in the first sitting, this time with exploration. Play `episodes`
# whole games, and return the list of their scores. You are handed `V`, which may be a table or a network. Do
# not reset it. Read it with `V[after]`, and change it only with `V.nudge(after, amount)`.
#
# You may call your own functions from above, or write their lines again. The check uses a small game that
# you have not seen. Its states are caves, its afterstates are tunnels, and its rewards can be negative.
# So rely only on these calls:
#
# | Call | Returns |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.afterstates(state)` | a list of `(action, after, reward)`, which is empty in a terminal state |
# | `game.chance(after, rng)` | `(next_state, extra_reward)`; the extra reward is 0 in this lesson's games |
# | `rng.random()` | a random number from 0 up to 1 |
# | `rng.integers(n)` | a random whole number from 0 to `n - 1` |
#
# ```python
# rng = np.random.default_rng(0)
# scores = td_learning(mini, pk.Table(), 2000, 0.1, 0.2, rng)
# np.mean(scores[-500:])  # should give about 45
# ```


# %% exercise="08.7"
def td_learning(
    game: pk.Game,
    V: pk.Table | Network,
    episodes: int,
    alpha: float,
    epsilon: float,
    rng: np.random.Generator,
) -> list[float]:
    """Learn the afterstate values V from so many episodes, and return the score of each."""
    ### BEGIN SOLUTION
    scores = []
    for _ in range(episodes):
        state = game.start(rng)
        score = 0
        while game.afterstates(state):
            moves = game.afterstates(state)
            if rng.random() < epsilon:
                chosen = rng.integers(len(moves))
            else:
                chosen = np.argmax([reward + V[after] for _, after, reward in moves])
            _, after, reward = moves[chosen]
            score += reward
            next_state, _ = game.chance(after, rng)

            next_moves = game.afterstates(next_state)
            next_values = [r + V[next_after] for _, next_after, r in next_moves]
            target = max(next_values, default=0)
            V.nudge(after, alpha * (target - V[after]))
            state = next_state
        scores.append(score)
    return scores
    ### END SOLUTION


# %%
pk.check("08.7", td_learning)

# %% [markdown]
# On the 2×2 board, afterstates come back often, so a table is enough. We can also compare the result with
# perfect play, which lesson 05 computed. We train one learner that explores and one that does not. Random
# moves cost points, so in the test both always take the move that they think is best.
#
# *Predict: the network did well without exploring. Will exploring matter here?*

# %%
learn = pk.use("08.7", td_learning)
mini_agents = {"untrained": td.agent(mini, pk.Table())}
for epsilon in (0, 0.2):
    mini_V = pk.Table()
    learn(mini, mini_V, 5000, 0.1, epsilon, np.random.default_rng(0))
    mini_agents[f"epsilon = {epsilon}"] = td.agent(mini, mini_V)
mini_agents["perfect"] = "best"
mini_comparison = pk.compare(mini, mini_agents, games=1000, jobs=1)
mini_comparison

# %% [markdown]
# With exploration, the learner comes close to perfect play. Without it, the learner usually stays far
# behind. Once it has tried an afterstate, that value rises above 0, while the untried ones stay at 0. So
# it keeps repeating its first choices. Why did the network not suffer in the same way? Our guess is that
# its shared weights raise the values of untried afterstates too.
#
# Finally, here is your function on a game that this lesson has not used: Tetris on a board of 4×4 cells. An
# afterstate is the board when a piece has landed, and chance then picks the next piece.

# %%
tetris = pk.make("tetris", width=4, height=4)
tetris_V = pk.Table()
learn(tetris, tetris_V, 6000, 0.1, 0.2, np.random.default_rng(0))
tetris_agents = {"trained": td.agent(tetris, tetris_V), "untrained": td.agent(tetris, pk.Table())}
tetris_comparison = pk.compare(tetris, tetris_agents, games=1000, measure="score", jobs=1)
tetris_comparison

# %% test=true
mini_means = {name: each.mean.value for name, each in mini_comparison.results.items()}
assert mini_means["epsilon = 0.2"] > 0.9 * mini_means["perfect"]
assert mini_means["epsilon = 0"] < 0.8 * mini_means["perfect"]
assert tetris_comparison.difference("trained", "untrained").low > 0

# %% [markdown]
# The trained agent scores clearly more than the untrained one, and you did not change a line of the
# learner.
#
# Other games may need two changes to the box. For a discount, multiply the target by $\gamma$. After
# that, add any extra reward from chance to the target, even when $s'$ is terminal, and to the score.
#
# ## Summary
#
# - If you know the first half of a move exactly, learn afterstate values. A move is then worth its reward plus
#   the value of its afterstate.
# - TD(0) bootstraps. It moves the value of each afterstate towards that of the best next move.
# - Always test the untrained agent too, because a good score does not show that anything was learned.
# - A table cannot generalise. An n-tuple network can, because similar boards share weights.
# - A learner that never explores may keep repeating its first choices.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# `pk.train(game, "td", network="0123 4567", games=5000)` trains a network in compiled code, and the result's
# `agent` can go into `pk.evaluate`. Each word is a tuple, with the letters a to f for the cells 10 to 15.
# Design your own tuples. Are rows or squares better? Can you beat the small network with no more weights?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): sections 6.1 and 6.2 for
#   TD(0) and bootstrapping, 6.8 for afterstates, and 9.4 for linear methods. Their TD(0) learns the values of
#   a fixed policy, so its target has no maximum. Tile coding, in section 9.5.4, is much like our n-tuples.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 22.2.3 for TD
#   learning, and 22.4 for generalisation.
#
# **Sources.** Richard Sutton, "Learning to Predict by the Methods of Temporal Differences" (1988). Marcin
# Szubert and Wojciech Jaśkowski, "Temporal Difference Learning of N-Tuple Networks for the Game 2048" (2014).
# Jaśkowski, "Mastering 2048 with Delayed Temporal Coherence Learning, Multi-Stage Weight Promotion, Redundant
# Encoding and Carousel Shaping" (2018). Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach
# on 2048" (2023).
