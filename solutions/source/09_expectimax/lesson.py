# %% [markdown]
# An agent that learns does most of its work before the game. An agent that *searches* works during the
# game: it imagines the next few moves, and takes the one that leads to the best future.
#
# By the end you will be able to:
#
# - work out a game tree by minimax and by expectimax;
# - write a search with recursion, and limit the work that it does;
# - write the whole of expectimax, and run it on a new game.
#
# Run the cell, and try to get four in a row against an agent that searches. Click a column to drop a
# disc.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.games.twenty48 import Board

pk.play_yourself("four", seed=1, against="alpha_beta")

# %% [markdown]
# # Sitting 1: game trees
#
# *About 70 minutes.*
#
# ## Minimax
#
# That opponent imagines each move that it could make, each reply that you could make, and so on. To see
# how it then chooses, let us study a game that lasts only two turns. We go left or right, then the
# opponent replies, and then we get some points. We want many points, and the opponent wants us to get
# few.
#
# The diagram is the **game tree**. Each position is a **node**, and the nodes that can follow it are its
# *children*. The present position, at the top, is the *root*. A node with no children is a **leaf**.

# %% [markdown] diagram="minimax_tree"
# A game tree of two moves. The opponent takes the minimum of each pair of leaves, which gives 4 and 1. We
# take the maximum of those, so we go left and get 4.

# %% [markdown]
# Read it from the bottom upwards. The best leaf is the 9, but we will never get it: if we go right, the
# opponent picks the 1. If we go left, the opponent picks the 4. So left is the better move, and the root is
# worth 4.
#
# A node where we choose is a **max node**, and takes the largest value of its children. A node where the
# opponent chooses is a **min node**, and takes the smallest. This rule is called **minimax**.
#
# ## Recursion
#
# Each child is the root of a smaller tree. So a function that finds the value of a tree can call *itself*
# to find the values of the children. This is **recursion**. It needs a **base case**, which is answered
# without another call, or it would never end. Here the base case is a leaf.
#
# In the next cell, a leaf is a number, and any other node is the list of its children.
# `isinstance(tree, int)` asks whether `tree` is a whole number, and the type `list | int` means "a list
# or a whole number". Each max node and min node prints its result just before it returns.


# %%
def minimax(tree: list | int, our_turn: bool) -> int:
    """The value of a tree, if both players choose as well as they can."""
    if isinstance(tree, int):
        return tree  # the base case

    child_values = []
    for child in tree:
        child_values.append(minimax(child, not our_turn))

    if our_turn:
        print(f"max of {child_values} is {max(child_values)}")
        return max(child_values)
    print(f"min of {child_values} is {min(child_values)}")
    return min(child_values)


minimax([[4, 6], [9, 1]], our_turn=True)

# %% [markdown]
# The root was called first, but it prints last, because it waits for its children. Each call has its own
# `tree` and its own `child_values`, so the calls do not disturb each other. When you write a recursive
# function, do not try to follow all the calls. Assume that the calls for the children give the right values,
# and ask only how to combine them.
#
# *Predict: in the next tree we move, then the opponent, and then we move again. Draw it. What is it worth?*

# %%
left = [[3, 8], [5, 1]]
right = [[9, 2], [4, 6]]
minimax([left, right], our_turn=True)

# %% [markdown]
# If the opponent chooses well, we get 5 on the left and 6 on the right, so the tree is worth 6. Lesson 17
# shows how to get the same answer without looking at every leaf.

# %% [markdown]
# ### By hand: a minimax tree
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("09.a", seed=1, answer=None)

# %% [markdown]
# ## When chance moves next
#
# In 2048 there is no opponent. After our slide, a new tile appears at random, and it is not trying to
# hurt us. So we replace each min node by a **chance node**. Its value is the average of its children,
# each weighted by its probability. Here is our first tree again. Chance now picks the first leaf of each
# pair with probability 0.8, and the second with probability 0.2.

# %% [markdown] diagram="expectimax_tree"
# The same leaves under chance nodes. The weighted averages are 4.4 and 7.4, so now the root takes the branch
# on the right.

# %% [markdown]
# It is now better to go right, because the bad leaf there is rare. A weighted average is also called an
# *expectation*, so this rule is called **expectimax**.
#
# In our games, a state is a max node. Each move earns a reward and leads to an afterstate, which is the board
# after the slide and before the new tile. An afterstate is a chance node, and its children are states again.

# %% [markdown] question="09.q1"
# **Question 1.** Suppose that we played 2048 by minimax, as if an opponent chose each new tile. How would that
# agent play, and would it score more or less? When would it be the right choice?
#
# ### BEGIN SOLUTION
# It would treat the worst tile as certain, however unlikely. So it would give up good positions to avoid
# tiny risks; and when every move *could* lose, all would look the same, even if one loses far more often than
# another. It would score less on average. It is right when the other side really is choosing against you, as
# in a variant where an opponent places the tiles.
# ### END SOLUTION

# %% [markdown]
# ## Judging a board
#
# A game of 2048 can last for thousands of moves, so we cannot search to its end. We stop early, and guess how
# good the board is with an evaluation function, as in lesson 03. Cho, Andrade, Lowe and Weaver (2023) use a
# weighted sum of three features:
#
# $$E = 350 \times \text{empty} + 800 \times \text{merges} + 20 \times \text{monotonicity}$$
#
# They do not define these exactly, so the definitions below are ours. Each feature is measured on one line,
# and added up over the four rows and four columns. We write a line as *ranks*: 0 for an empty cell, 1 for a 2,
# 2 for a 4, 3 for an 8, and so on.
#
# - *Empty* is the number of empty cells.
# - *Merges* is the number of pairs of equal neighbours, once the empty cells are taken out. Three equal
#   tiles side by side count as two pairs.
# - *Monotonicity* is a penalty for a line that both rises and falls. Square each rank, so that large tiles
#   matter most. Add up the rises from each cell to the next, and separately the falls. Take the smaller total,
#   and make it negative.
#
# | ranks | empty | merges | squared ranks | rises | falls | monotonicity |
# |---|---|---|---|---|---|---|
# | 4, 3, 2, 0 | 1 | 0 | 16, 9, 4, 0 | 0 | 7 + 5 + 4 | 0 |
# | 1, 0, 1, 3 | 1 | 1 | 1, 0, 1, 9 | 1 + 8 | 1 | −1 |
# | 2, 2, 2, 0 | 1 | 2 | 4, 4, 4, 0 | 0 | 4 | 0 |
# | 1, 6, 2, 3 | 0 | 0 | 1, 36, 4, 9 | 35 + 5 | 32 | −32 |
#
# ### Exercise 09.1
#
# Return the three features of one line. Each is marked separately, so you can return 0 for those that you
# have not written yet.
#
# ```python
# line_features((1, 0, 1, 3))  # should give (1, 1, -1)
# ```


# %% exercise="09.1"
def line_features(line: tuple[int, int, int, int]) -> tuple[int, int, int]:
    """(empty, merges, monotonicity) for the ranks of one row or column."""
    ### BEGIN SOLUTION
    tiles = [rank for rank in line if rank != 0]
    empty = len(line) - len(tiles)
    merges = sum(tiles[i] == tiles[i + 1] for i in range(len(tiles) - 1))

    steps = [line[i + 1] ** 2 - line[i] ** 2 for i in range(3)]
    rises = sum(step for step in steps if step > 0)
    falls = sum(-step for step in steps if step < 0)
    return empty, merges, -min(rises, falls)
    ### END SOLUTION


# %%
pk.check("09.1", line_features)

# %% [markdown]
# The next cell builds $E$ from your features, and tries it on two boards that hold the same tiles.

# %%
game = pk.make("2048")
features_of = pk.use("09.1", line_features)


def evaluate(after: Board) -> float:
    """The evaluation function E."""
    ranks = after.ranks  # all 16 cells, row by row
    total = 0
    for i in range(4):
        row = ranks[4 * i : 4 * i + 4]
        column = ranks[i::4]  # every fourth cell
        for line in (row, column):
            empty, merges, monotonicity = features_of(line)
            total += 350 * empty + 800 * merges + 20 * monotonicity
    return total


tidy = game.parse("256 64 16 4 / 32 16 4 2 / 8 2 . . / 2 . . .")
messy = game.parse("2 64 4 16 / 16 2 256 2 / 4 32 . . / 8 . . .")
pk.show({f"E = {evaluate(tidy):,}": tidy, f"E = {evaluate(messy):,}": messy})

# %% [markdown]
# It prefers the board whose tiles are in order. Notice that an evaluation can be negative.
#
# ## The two kinds of node
#
# Each kind of node needs the values of its children. In the next two exercises you are handed a function
# that gives them. In Python, a function can be passed as an argument like any other value. For example,
# `evaluate` is the function itself, which you can pass on, while `evaluate(tidy)` calls it.
#
# ### Exercise 09.2
#
# Write the chance node. `game.outcomes(after)` lists `(probability, state, extra_reward)` for everything that
# chance can do. The extra reward is always 0 in 2048. Return the weighted average of `state_value(state)`.
#
# In this example, the new tile must land in the bottom right cell, and we use that tile as the state's
# value. It is a 2 with probability 0.9, and otherwise a 4. So the average is 0.9 × 2 + 0.1 × 4.
#
# ```python
# def last_tile(board):
#     return board.tiles[15]
#
# one_gap = game.parse("2 4 2 4 / 4 2 4 2 / 2 4 2 4 / 4 2 4 .")
# chance_value(game, one_gap, last_tile)  # should give 2.2
# ```


# %% exercise="09.2"
def chance_value(game: pk.Game, after: Board, state_value) -> float:
    """The average of state_value over what may follow this afterstate."""
    ### BEGIN SOLUTION
    total = 0.0
    for probability, state, _ in game.outcomes(after):
        total += probability * state_value(state)
    return total
    ### END SOLUTION


# %%
pk.check("09.2", chance_value)

# %% [markdown]
# ### Exercise 09.3
#
# Write the max node. `game.afterstates(state)` lists `(action, after, reward)` for each legal move. The
# value of a move is its reward plus `after_value(after)`. Return the highest of these values, which may
# all be negative.
#
# If there is no legal move, the game is lost, so return `lost`. That number is far below 0, because
# even a board with a negative evaluation is better than a lost game. In a game whose ending is not a
# failure, pass `lost=0`, since the end means only that no more rewards will come.
#
# ```python
# max_value(game, tidy, evaluate)  # should give 4840
# ```


# %% exercise="09.3"
def max_value(game: pk.Game, state: Board, after_value, lost: float = -100_000) -> float:
    """The value of the best move in this state, or `lost` if the game is over."""
    ### BEGIN SOLUTION
    move_values = []
    for _, after, reward in game.afterstates(state):
        move_values.append(reward + after_value(after))
    return max(move_values, default=lost)
    ### END SOLUTION


# %%
pk.check("09.3", max_value)

# %% [markdown]
# # Sitting 2: the search
#
# *About 75 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## Depth
#
# The **depth** at a node is the number of our own moves that the search will still make below it. A search
# "of depth 2" has depth 2 at its root. Each of our moves lowers the depth by 1, and a new tile leaves it as it
# is. When an afterstate has depth 0, we stop and evaluate it. This is called **depth-limited search**.

# %% [markdown] diagram="depth"
# A search of depth 2. The root has depth 2. Our first move lowers it to 1, the new tile leaves it at 1, and
# our second move lowers it to 0, where the afterstates are evaluated.

# %% [markdown]
# The whole algorithm is three short functions that call each other. The agent calls the first one, and plays
# the action with the highest value.
#
# > **Algorithm: depth-limited expectimax**
# >
# > ```text
# > action_values(s, depth):
# >     Q ← an empty dict
# >     for each legal action a, with its reward r and its afterstate:
# >         Q(a) ← r + after_value(after, depth − 1)                     ◀ 09.3
# >     return Q
# >
# > state_value(s, depth):                                 (a max node)
# >     if s is terminal: return lost                                    ◀ 09.3
# >     return the largest value in action_values(s, depth)              ◀ 09.3
# >
# > after_value(after, depth):                             (a chance node)
# >     if depth = 0: return evaluate(after)                             ◀ 09.4
# >     total ← 0
# >     for each state s′ that can follow, with its probability p:
# >         total ← total + p · state_value(s′, depth)                   ◀ 09.2
# >     return total
# > ```
#
# Your `max_value` does the work of the first two functions, and your `chance_value` does the loop in the
# third. What they still lack is the depth.
#
# Lesson 05's Bellman backup also takes a maximum and a weighted average. Value iteration backs up every
# state of a game. A search backs up only the states that can soon follow the present one, so it works in
# games of any size.
#
# Here is a real tree of depth 2. Each row shows the children of the highlighted board in the row above. Click
# on the boards, and follow one number from the bottom to the top.

# %%
crowded = game.parse("128 64 32 4 / 16 32 8 2 / 8 4 16 4 / 2 2 8 16")
pk.search_tree(game, crowded, evaluate, depth=2, lost=-100_000)

# %% [markdown]
# ## Functions inside functions
#
# We would like to put your max node below your chance node. But `chance_value` calls the function that it is
# handed with just one argument, a state, while `max_value` needs at least three. So we wrap `max_value`
# in a small function of one argument, which supplies the other two.
#
# A function that is defined inside another function can use the variables of the outer one. It is called
# a **closure**. Below, `state_value` is a closure: it uses the `game` and the `evaluate` that were passed
# to `value_at_depth_1`. From here on, `chance` is your `chance_value`, and `maximum` is your `max_value`.

# %%
chance = pk.use("09.2", chance_value)
maximum = pk.use("09.3", max_value)


def value_at_depth_1(game: pk.Game, after: Board, evaluate) -> float:
    """The value of an afterstate, when the search makes one more move."""

    def state_value(state: Board) -> float:
        return maximum(game, state, evaluate)

    return chance(game, after, state_value)


for action, after, reward in game.afterstates(crowded):
    print(f"{action}: {reward + value_at_depth_1(game, after, evaluate):,.0f}")

# %% [markdown]
# These are the values of the two moves at the top of the tree. The root had depth 2, so its afterstates have
# depth 1. To search deeper, the max node should not evaluate its afterstates at once. It should
# continue the search below each of them, and for that we use recursion.
#
# ### Exercise 09.4
#
# Return the value of an afterstate at any `depth`. The arguments `chance_value` and `max_value` are the
# functions for the two kinds of node.
#
# At depth 0, which is the base case, return `evaluate(after)`. Otherwise, do as `value_at_depth_1` does,
# but give `max_value` a second closure in place of `evaluate`. That closure takes an afterstate, and
# returns what `look_ahead` gives for it with `depth - 1`.
#
# In this example, the result is the 1,100 that we saw above, without the move's reward of 4.
#
# ```python
# after, _ = game.afterstate(crowded, "right")
# look_ahead(game, after, 1, evaluate, chance, maximum)  # about 1096
# ```


# %% exercise="09.4"
def look_ahead(game: pk.Game, after: Board, depth: int, evaluate, chance_value, max_value) -> float:
    """The value of an afterstate, when the search makes `depth` more of our moves."""
    ### BEGIN SOLUTION
    if depth == 0:
        return evaluate(after)

    def after_value(next_after: Board) -> float:
        return look_ahead(game, next_after, depth - 1, evaluate, chance_value, max_value)

    def state_value(state: Board) -> float:
        return max_value(game, state, after_value)

    return chance_value(game, after, state_value)
    ### END SOLUTION


# %%
pk.check("09.4", look_ahead)

# %% [markdown]
# Now your search can play. This agent has depth 2, and we watch the first 150 moves of its game.

# %%
search = pk.use("09.4", look_ahead)


def search_root(state: Board, depth: int, evaluate) -> pk.Choice:
    """The best action, with the value of each action."""
    found = {}
    for action, after, reward in game.afterstates(state):
        depth_left = depth - 1  # we have just made one of the moves
        found[action] = reward + search(game, after, depth_left, evaluate, chance, maximum)
    return pk.Choice.best(found)


def searcher(game: pk.Game, state: Board, rng: np.random.Generator) -> pk.Choice:
    return search_root(state, depth=2, evaluate=evaluate)


replay = pk.play(game, searcher, seed=2, max_moves=150)
replay

# %% [markdown]
# Python is too slow for hundreds of whole games, so the kit has the same search in compiled code. Before
# we rely on it, we compare it with your search, on every position of that game. `replay.values` holds
# your action values, as one dict for each position.

# %%
compiled = game.agent("expectimax", depth=2)
rng = np.random.default_rng(0)
agreements = []
for move, your_values in enumerate(replay.values):
    kit_choice = compiled(game, replay.states[move], rng)
    kit_values = kit_choice.values  # a dict, like yours
    gaps = [abs(kit_values[action] - your_values[action]) for action in your_values]
    agreements.append(max(gaps) < 0.01)
print(f"The two agree on {sum(agreements)} of {len(agreements)} positions.")

# %% [markdown]
# ### By hand: an expectimax tree
#
# Make a whole search of depth 2 on paper. Remember that moves earn rewards.

# %%
pk.quiz("09.b", seed=1, answer=None)

# %% [markdown]
# ## What depth gains, and what it costs
#
# The text `"expectimax:depth=2"` names the compiled agent and its settings. We play 50 games at each
# depth, and look up the published scores in the table `pk.published("2048")`.
#
# *Predict: Cho and colleagues scored 15,883 at depth 1. What will depths 2 and 3 score?*

# %%
published = pk.published("2048")
results = {}
for depth in (1, 2, 3):
    results[depth] = pk.evaluate(game, f"expectimax:depth={depth}", games=50)
    theirs = published.loc[f"expectimax, depth {depth}", "mean"]
    print(f"depth {depth}: Cho and colleagues {theirs:,.0f}, ours {results[depth].mean}")
pk.record("expectimax, depth 3", results[3], exercise="09.4")

# %% test=true
assert results[1].mean.high < results[2].mean.low
assert results[2].mean.high < results[3].mean.low

# %% [markdown]
# Each extra move of depth adds a great deal, in their results and in ours. Our searches score more than
# theirs. We cannot be sure why, because they do not give their features exactly.
#
# Cho and colleagues stopped at depth 3, where one game took them half an hour or more. To see what
# takes so long, let us count the leaves that are evaluated to choose one move on the board `tidy`.

# %%
leaves = []


def evaluate_and_count(after: Board) -> float:
    leaves.append(after)
    return evaluate(after)


for depth in (1, 2, 3):
    leaves.clear()
    choice = search_root(tidy, depth, evaluate_and_count)
    print(f"depth {depth}: {len(leaves):5,} leaves, and it plays {choice.action}")

# %% [markdown]
# The number of children of a node is its **branching factor**. The root here has only 2 legal moves.
# Below it, a chance node has about 10 children, and a max node usually has 3 or 4. So each extra move
# of depth should multiply the work by 30 to 40. In the output, the factor is about 36.
#
# Much of that work goes on futures that will hardly ever happen. So we keep track of the *likelihood* of
# each afterstate, which is the product of the probabilities on the way to it. The afterstates just below
# the root have the likelihood 1. If the likelihood is below a **probability cut-off**, we evaluate the
# afterstate at once, as if its depth were 0.
#
# In the diagram, every afterstate has five empty cells. So a 2 appears on one given cell with probability
# 0.9 / 5 = 0.18, and a 4 with probability 0.02. Read it downwards, and multiply as you go.

# %% [markdown] diagram="cut_off"
# Likelihoods shrink on the way down the tree. With a cut-off of 0.03,
# the search goes on after one 2 and after two 2s, but it stops after any 4.

# %% [markdown]
# ### Exercise 09.5
#
# Write the search again, with a cut-off. Evaluate `after` if `depth` is 0, or if `likelihood` is below
# `cutoff`. Otherwise loop over `game.outcomes(after)` yourself, because `chance_value` cannot pass a
# probability down to the next afterstates. For each outcome:
#
# 1. Make a closure that calls `pruned_look_ahead` on an afterstate, with `depth - 1` and
#    `likelihood * probability`.
# 2. Pass that closure to `max_value`, and weight the result by `probability`.
#
# In this example the cut-off is 0, so nothing is cut off, and the result is that of `look_ahead`.
#
# ```python
# after, _ = game.afterstate(crowded, "right")
# pruned_look_ahead(game, after, 1, evaluate, maximum, 0)  # about 1096
# ```


# %% exercise="09.5"
def pruned_look_ahead(
    game: pk.Game,
    after: Board,
    depth: int,
    evaluate,
    max_value,
    cutoff: float,
    likelihood: float = 1,
) -> float:
    """Like look_ahead, but an afterstate that is less likely than `cutoff` is just evaluated."""
    ### BEGIN SOLUTION
    if depth == 0 or likelihood < cutoff:
        return evaluate(after)

    def state_value(state: Board, state_likelihood: float) -> float:
        def after_value(next_after: Board) -> float:
            return pruned_look_ahead(
                game, next_after, depth - 1, evaluate, max_value, cutoff, state_likelihood
            )

        return max_value(game, state, after_value)

    total = 0.0
    for probability, state, _ in game.outcomes(after):
        total += probability * state_value(state, likelihood * probability)
    return total
    ### END SOLUTION


# %%
pk.check("09.5", pruned_look_ahead)

# %% [markdown]
# We repeat the search of depth 3 on `tidy`, with three cut-offs.

# %%
pruned = pk.use("09.5", pruned_look_ahead)
depth = 3
for cutoff in (0, 0.03, 0.3):
    leaves.clear()
    found = {}
    for action, after, reward in game.afterstates(tidy):
        found[action] = reward + pruned(game, after, depth - 1, evaluate_and_count, maximum, cutoff)
    print(f"cut-off {cutoff:4}: {len(leaves):5,} leaves, and it plays {max(found, key=found.get)}")

# %% [markdown]
# A cut-off of 0.03 halves the work here, and the move stays the same. At 0.3, every new tile is too unlikely,
# so we are left with the 72 leaves of depth 2. On a crowded board there are fewer outcomes, and each is more
# likely. So the same cut-off lets the search go deeper on crowded boards, where the danger of losing is
# greatest.

# %% [markdown]
# ### By hand: the leaves under a cut-off
#
# Count the work that a small search does. It helps to draw the tree below one move.

# %%
pk.quiz("09.c", seed=1, answer=None)

# %% [markdown]
# # Sitting 3: better leaves, and other games
#
# *About 65 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above
# Selected Cell.*
#
# ## What makes a good evaluation?
#
# To see what each feature contributes, we set its weight to 0 and play again. Such an experiment is called an
# **ablation**.
#
# *Predict: the weights are 350 for empty, 800 for merges and 20 for monotonicity. Which feature
# can we take away with the least harm?*

# %%
ablations = {
    "no empty": "expectimax:depth=2,empty=0",
    "no merges": "expectimax:depth=2,merges=0",
    "no monotonicity": "expectimax:depth=2,monotonicity=0",
    "all three": "expectimax:depth=2",
}
pk.compare(game, ablations, games=100, seed=1)

# %% [markdown]
# The feature *merges* has the largest weight, but taking it away does the least harm. Taking away either
# *empty* or *monotonicity* costs more than half of the score, and these games cannot tell which of those
# two matters more. So a weight alone does not say how important a feature is. The scale of the feature
# matters too: a line has at most 3 merges, but its monotonicity can easily be −50.
#
# We need not write the evaluation function by hand. Lesson 08 *learns* the value of each afterstate, and stores
# it in an n-tuple network. Here we train such a network for a few seconds, and use it at the leaves.

# %%
network = pk.train(game, "td", games=8000).learned
agents = {
    "learned, depth 2": game.agent("td", weights=network, depth=2),
    "learned, depth 1": game.agent("td", weights=network, depth=1),
    "hand-made, depth 2": game.agent("expectimax", depth=2),
}
pk.compare(game, agents, games=60, seed=2)

# %% [markdown]
# At depth 1, the learned evaluation does about as well as the hand-made one does at depth 2. At depth 2,
# the learned one beats both. So learning and search work well together.

# %% [markdown] question="09.q2"
# **Question 2.** In lesson 05, the agent with the true values did not need to search deeper than one
# move. Why, then, does an agent with learned values play better when it searches deeper?
#
# ### BEGIN SOLUTION
# True values already satisfy the Bellman equation, so backing them up changes nothing. A network's values are
# only roughly right. Search replaces the next few moves of that guess with the exact rules, so it sees a
# coming merge or a dead end for certain. It also averages many leaves, whose errors partly cancel.
# ### END SOLUTION

# %% [markdown]
# ## When the outcomes cannot be listed
#
# In Drop7, from lesson 00, you drop numbered discs into columns, and try to last for many moves. A
# *run* is a row or column of discs with no gap in it. A disc breaks when its number equals the length
# of its run. The grey discs beside it then crack, or open to show a random number. That number may
# break more discs, which may open more grey ones. The outcomes are too many to list, so `game.outcomes`
# returns `None`. But we can still *try* chance, with `game.chance`. Here are three tries from one
# afterstate. The `?` is a grey disc that is about to show its number.


# %%
def count_discs(state: pk.State) -> int:
    return sum(len(column) for column in state.columns)


drop7 = pk.make("drop7", rules="stanford")
start = drop7.parse("next 2 / ....... / ....... / ..4.... / ..6.... / .61.7.. / .+1#5.. / 4##12#.")
drop7_after, _ = drop7.afterstate(start, 0)
print("outcomes:", drop7.outcomes(drop7_after))
pictures = {"the afterstate": drop7_after}
for seed in (1, 2, 3):
    state, _ = drop7.chance(drop7_after, seed)  # a seed can take the place of an rng
    pictures[f"try {seed}: {count_discs(state)} discs"] = state
pk.show(pictures, scale=0.55)

# %% [markdown]
# Each try is a *sample*. Likely outcomes turn up in more of the samples, so the plain mean of their values
# estimates the weighted average. We do not need to know the probabilities.
#
# ### Exercise 09.6
#
# Write a chance node for any game. If `game.outcomes(after)` gives a list, return the weighted average,
# as in 09.2. If it gives `None`, take `samples` samples, each with `state, _ = game.chance(after, rng)`,
# and return the mean of their `state_value`. Ignore the extra rewards, because our Drop7 agents care only
# about surviving.
#
# ```python
# rng = np.random.default_rng(0)
# sampled_value(drop7, drop7_after, count_discs, 500, rng)  # should give about 12
# ```


# %% exercise="09.6"
def sampled_value(
    game: pk.Game, after: pk.State, state_value, samples: int, rng: np.random.Generator
) -> float:
    """The average of state_value over what may follow: exact if it can be, else estimated."""
    ### BEGIN SOLUTION
    outcomes = game.outcomes(after)
    if outcomes is not None:
        return sum(p * state_value(state) for p, state, _ in outcomes)
    tried = [game.chance(after, rng)[0] for _ in range(samples)]
    return sum(state_value(state) for state in tried) / samples
    ### END SOLUTION


# %%
pk.check("09.6", sampled_value)

# %% [markdown]
# How many discs will be left after that afterstate, on average? We estimate it five times with each number of
# samples.

# %%
sampled = pk.use("09.6", sampled_value)
rng = np.random.default_rng(0)
for samples in (5, 50, 500):
    estimates = [sampled(drop7, drop7_after, count_discs, samples, rng) for _ in range(5)]
    print(f"{samples:3} samples:", np.round(estimates, 1))

# %% [markdown]
# More samples give steadier estimates, but cost more time. The kit's Drop7 agent samples at its chance nodes,
# and has a learned evaluation at its leaves. Klein and Friedmann (2018) found that people last for 73 moves on
# average under these rules. Here is the agent at two depths.

# %%
drop7_comparison = pk.compare(drop7, {"depth 2": "td:depth=2", "depth 1": "td:depth=1"}, games=200)
drop7_comparison

# %% [markdown]
# At depth 1 it already lasts longer than those people did. Depth 2 adds about 20 moves more.
#
# ## The whole search
#
# ### Exercise 09.7
#
# Write depth-limited expectimax, from the box in the second sitting. Return a dict that gives the value of each
# legal action in `state`. `depth` is the depth at the root, and is at least 1. `evaluate(after)` judges an
# afterstate at depth 0, and `lost` is the value of every terminal state. You need no cut-off and no samples.
#
# You may call your own functions from above, or write the box's three functions as closures inside this
# one. The check uses a small game that you have not seen, whose states are caves and whose afterstates
# are tunnels. So rely only on these:
#
# | Call | Returns |
# |---|---|
# | `game.afterstates(state)` | a list of `(action, after, reward)`, which is empty in a terminal state |
# | `game.outcomes(after)` | a list of `(probability, next_state, extra_reward)`; the extra reward is 0 here |
#
# ```python
# values = expectimax(game, crowded, 2, evaluate, -100_000)
# values["right"]  # should give about 1100
# ```


# %% exercise="09.7"
def expectimax(game: pk.Game, state: pk.State, depth: int, evaluate, lost: float) -> dict:
    """The value of each legal action, by a search that makes `depth` of our moves."""
    ### BEGIN SOLUTION

    def action_values(state: pk.State, depth: int) -> dict:
        values = {}
        for action, after, reward in game.afterstates(state):
            values[action] = reward + after_value(after, depth - 1)
        return values

    def state_value(state: pk.State, depth: int) -> float:
        return max(action_values(state, depth).values(), default=lost)

    def after_value(after: pk.State, depth: int) -> float:
        if depth == 0:
            return evaluate(after)
        total = 0.0
        for probability, next_state, _ in game.outcomes(after):
            total += probability * state_value(next_state, depth)
        return total

    return action_values(state, depth)
    ### END SOLUTION


# %%
pk.check("09.7", expectimax)

# %% [markdown]
# Your function knows nothing about 2048, so it can play Tetris too. There, an afterstate is the board
# when a piece has landed, and chance picks one of seven pieces to come next. We use a board of 4×6 cells,
# and a very simple evaluation function: a lower stack is better. `after.lost` says whether the piece has
# ended the game. `after.rows` gives each row as text, with `#` for a full cell.

# %%
whole_search = pk.use("09.7", expectimax)
LOST = -10_000


def low_is_good(after: pk.State) -> float:
    if after.lost:
        return LOST
    rows_in_use = [row for row in after.rows if "#" in row]
    return -100 * len(rows_in_use)


def tetris_agent(depth: int):
    """An agent that searches to this depth. It is a closure, so it remembers the depth."""

    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
        return pk.Choice.best(whole_search(game, state, depth, low_is_good, LOST))

    return agent


# %%
tetris = pk.make("tetris", width=4, height=6)
tetris_agents = {"depth 2": tetris_agent(2), "depth 1": tetris_agent(1)}
tetris_comparison = pk.compare(tetris, tetris_agents, games=100, jobs=1)
tetris_comparison

# %% test=true
assert drop7_comparison.difference("depth 2", "depth 1").low > 0
assert tetris_comparison.difference("depth 2", "depth 1").low > 0

# %% [markdown]
# With the same evaluation function, depth 2 clears about twice as many lines as depth 1. Neither agent knows
# which piece comes next, but the deeper one tries all seven before it moves.
#
# Other games may need a change to the box. If chance pays an extra reward, or if there is a discount
# $\gamma$, each outcome adds `p · (extra_reward + γ · state_value(s′, depth))` to the total.
#
# ## Summary
#
# - Minimax takes the maximum where we choose, and the minimum where an opponent does. Expectimax takes a
#   weighted average where chance chooses.
# - A depth-limited search is recursive. Its base case is depth 0, where it calls an evaluation function.
# - Each extra move of depth usually improves play, but it multiplies the work. A probability cut-off
#   spends that work on the likely futures.
# - Where the outcomes cannot be listed, sample them.
# - The evaluation function can be learned.
#
# The next lesson needs PyTorch, which is a large download. To add it beforehand, start the course once with
# `python start.py --pytorch`.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Find better weights for $E$ at depth 2. Tune them on one seed, and then measure them on another. How much of
# your gain is left? Or compare `"expectimax:depth=5,cutoff=0.01"` with plain depth 3, by score and by the
# `ms_per_move` of their results.
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 5.2 for minimax,
#   5.3 for evaluation functions and depth limits, and 5.5 for chance nodes. They call one player's move a *ply*.
#   Their *expectiminimax* has max, min and chance nodes in one tree.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): sections 8.8 and 8.9, where
#   search is called *decision-time planning*, and 8.5 for expected and sample updates.
#
# **Sources.** Claude Shannon, "Programming a Computer for Playing Chess" (1950). Donald Michie, "Game-Playing
# and Game-Learning Automata" (1966). Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on
# 2048" (2023). Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018).
