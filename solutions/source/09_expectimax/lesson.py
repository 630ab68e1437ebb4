# %% [markdown]
# Learning does its thinking before the game. **Search** does it during the game, by trying moves in its
# head. You will write the search that won a 2023 study of 2048, and reproduce its results. One game took
# the study's authors half an hour, or more; the kit's compiled copy of yours takes less than a second. Then you will beat them.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.games.twenty48 import Board

game = pk.make("2048")
pk.play(game, "expectimax:depth=2", seed=1)

# %% [markdown]
# ## Judging a board
#
# A search cannot go on to the end of the game. It has to stop somewhere and guess how good the board is.
# That guess is its **evaluation**. Cho, Andrade, Lowe and Weaver (2023) use
#
# $$E = 350 \times \text{empty} + 800 \times \text{merges} + 20 \times \text{monotonicity}.$$
#
# They name the three **features** without defining them exactly, so this is our reading. Each is
# measured on one line, and added up over the four rows and the four columns. We write a line as **ranks**:
# 0 for an empty cell, 1 for a 2, 2 for a 4, 3 for an 8, and so on.
#
# - **empty**: the number of empty cells.
# - **merges**: close up the gaps, then count the pairs of equal neighbours.
# - **monotonicity**: a line should only rise or only fall, above all where the tiles are large. Square
#   each rank. Add up the rises from each cell to the next, and separately the falls. Take the smaller
#   total, and make it negative.
#
# | line | empty | merges | squares | rises | falls | monotonicity |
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


# %% exercise="09.1"
def line_features(line: tuple[int, int, int, int]) -> tuple[int, int, int]:
    """(empty, merges, monotonicity) for the ranks of one row or column."""
    ### BEGIN SOLUTION
    tiles = [tile for tile in line if tile]
    merges = sum(tiles[i] == tiles[i + 1] for i in range(len(tiles) - 1))
    steps = [line[i + 1] ** 2 - line[i] ** 2 for i in range(3)]
    rises = sum(step for step in steps if step > 0)
    falls = sum(-step for step in steps if step < 0)
    return 4 - len(tiles), merges, -min(rises, falls)
    ### END SOLUTION


# %%
pk.check("09.1", line_features)

# %% [markdown]
# *Predict: these two boards hold the same tiles. Which does the evaluation prefer?*

# %%
features_of = pk.use("09.1", line_features)


def evaluate(after: Board) -> float:
    ranks, total = after.ranks, 0  # all 16 cells, row by row
    rows, columns = [ranks[i : i + 4] for i in (0, 4, 8, 12)], [ranks[i::4] for i in range(4)]
    for line in rows + columns:
        empty, merges, monotonicity = features_of(line)
        total += 350 * empty + 800 * merges + 20 * monotonicity
    return total


tidy = game.parse("256 64 16 4 / 32 16 4 2 / 8 2 . . / 2 . . .")
messy = game.parse("2 64 4 16 / 16 2 256 2 / 4 32 . . / 8 . . .")
pk.show({f"E = {evaluate(board):,}": board for board in (tidy, messy)})

# %% [markdown]
# ## Two kinds of node
#
# An evaluation is only a rule of thumb, and it misses dangers that are one move away. So we look ahead.
# The future is a **tree**, in which two kinds of node take turns:
#
# - In a state, *we* choose. It is worth the **maximum** over our moves.
# - In an afterstate, *the dice* choose. It is worth the **average** over the new tiles, each weighted by
#   its probability. Another word for that average is the expectation, hence *expectimax*.
#
# These futures form a **tree**. Each board in it is a **node**: a *max node* where we choose, and a *chance node* where the dice do. Those at which we stop and evaluate are its **leaves**.
#
# Here is a whole tree, two of our moves deep. Each row opens the highlighted board of the row above. Click
# on the boards, and follow one number from the bottom to the top.

# %%
state = game.parse("128 64 32 4 / 16 32 8 2 / 8 4 16 4 / 2 2 8 16")
pk.search_tree(game, state, evaluate, depth=2, lost=-100_000)

# %% [markdown]
# ### Exercise 09.2
#
# Write the chance node. `game.outcomes(after)` lists `(probability, state, extra_reward)`; the extra
# reward is always 0 in 2048. You are handed a function, `state_value(state)`, that values a state.
#
# If a 2 (probability 0.9) leads to a state worth 100, and a 4 to one worth 50, the answer is 95.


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
# Write the max node. `game.afterstates(state)` lists `(action, after, reward)`. A move is worth its reward
# plus `after_value(after)`; return the highest worth.
#
# With no legal move, return `lost`. It is far below 0 because evaluations can be negative too, and an ugly
# board must still look better than a dead one.


# %% exercise="09.3"
def max_value(game: pk.Game, state: Board, after_value, lost: float = -100_000) -> float:
    """The worth of the best move in this state, or `lost` if the game is over."""
    ### BEGIN SOLUTION
    worths = [reward + after_value(after) for _, after, reward in game.afterstates(state)]
    return max(worths, default=lost)
    ### END SOLUTION


# %%
pk.check("09.3", max_value)

# %% [markdown]
# ## The search
#
# Each node needs a function to value the level below it. Let $W_d$ be the worth of an afterstate when we
# look $d$ more moves ahead. With none left we evaluate; otherwise we go through one node of each kind:
#
# $$W_0(\text{after}) = E(\text{after}) \qquad\quad W_d(\text{after}) = \sum_{s} p(s) \max_a \big[\, r_a + W_{d-1}(\text{after}_a) \big]$$
#
# Here $s$ is a state that follows with probability $p(s)$, and $a$ is a move there, with reward $r_a$ and
# afterstate $\text{after}_a$.
#
# ### Exercise 09.4
#
# Compute $W_d$, where $d$ is `depth`. You are handed both kinds of node. Define two small functions inside
# this one: one that values an afterstate, by calling `look_ahead` again, and one that values a state, by
# calling `max_value`.


# %% exercise="09.4"
def look_ahead(game: pk.Game, after: Board, depth: int, evaluate, chance_value, max_value) -> float:
    """The worth of an afterstate, looking `depth` more of our moves ahead."""
    ### BEGIN SOLUTION
    if depth == 0:
        return evaluate(after)

    def after_value(later: Board) -> float:
        return look_ahead(game, later, depth - 1, evaluate, chance_value, max_value)

    def state_value(state: Board) -> float:
        return max_value(game, state, after_value)

    return chance_value(game, after, state_value)
    ### END SOLUTION


# %%
pk.check("09.4", look_ahead)

# %% [markdown]
# An agent of **depth** 2 tries each move, and looks one more move ahead from there. Here is yours, for the
# first 150 moves of a game.

# %%
chance, maximum = pk.use("09.2", chance_value), pk.use("09.3", max_value)
search = pk.use("09.4", look_ahead)


def searcher(game: pk.Game, state: Board, rng: np.random.Generator) -> pk.Choice:
    values = {}
    for action, after, reward in game.afterstates(state):
        values[action] = reward + search(game, after, 1, evaluate, chance, maximum)
    return pk.Choice.best(values)


replay = pk.play(game, searcher, seed=2, max_moves=150)
replay

# %% [markdown]
# It works, but in Python it is slow. The kit has the same search compiled. Before we trust that, we check
# that it gives every move of your game the value that you gave it.

# %%
compiled, rng = game.agent("expectimax", depth=2), np.random.default_rng(0)
same = [
    np.allclose(list(compiled(game, s, rng).values.values()), list(yours.values()))
    for s, yours in zip(replay.states, replay.values, strict=False)
]
print(f"The two agree on {sum(same)} of {len(same)} positions.")

# %% [markdown]
# ## Reproducing the study
#
# *Predict: depth 1 scored 15,883 in the study. Does each further level add the same amount?*

# %%
study = pk.published("2048")
depths = {d: pk.evaluate(game, f"expectimax:depth={d}", games=100) for d in (1, 2, 3)}
pk.record("expectimax, depth 3", depths[3], exercise="09.4")

print(f"{'depth':6}{'the study':>10}   {'ours':34}{'moves':>6}{'made 2048':>11}{'made 4096':>11}")
for d, results in depths.items():
    theirs, moves = study.loc[f"expectimax, depth {d}", "mean"], results.table.moves.mean()
    rates = "".join(f"{results.rate('max_tile', tile).value:11.0%}" for tile in (2048, 4096))
    print(f"{d:<6}{theirs:10,.0f}   {results.mean!s:34}{moves:6,.0f}{rates}")

tiles = {f"depth {d}": r.table.max_tile.value_counts() for d, r in depths.items()}
sizes = sorted({tile for counts in tiles.values() for tile in counts.index})
bars = {name: {tile: counts.get(tile, 0) for tile in sizes} for name, counts in tiles.items()}
pk.plot.bars(bars, x="top tile", y="games out of 100")

# %% [markdown]
# Ours does better than the study's, and more so as it goes deeper. We cannot be sure why, as the study does not
# define its features, its depth, or what a lost game is worth. Both agree on the main point: each level
# helps a great deal. Score, moves and top tile rise together, since in 2048 you score by staying alive.
#
# ## The price of depth
#
# The study stopped at depth 3 because it ran out of time. Let us count the boards that one decision evaluates.


# %%
def work(value_of_after) -> tuple[int, str]:
    """How many boards a search evaluates to choose one move, and that move."""
    leaves = []

    def counting(after: Board) -> float:
        leaves.append(after)
        return evaluate(after)

    values = {a: r + value_of_after(after, counting) for a, after, r in game.afterstates(tidy)}
    return len(leaves), max(values, key=values.get)


for depth in (1, 2, 3):
    leaves, move = work(lambda after, e, d=depth: search(game, after, d - 1, e, chance, maximum))
    print(f"depth {depth}: {leaves:6,} boards, and it plays {move}")

# %% [markdown]
# Every level multiplies the work by the number of new tiles times the number of moves. Much of it is wasted
# on futures that will hardly ever happen: two 4s in a row, each on one given cell out of five, have a
# probability of 0.02 × 0.02 = 0.0004.
#
# So we keep track of the **likelihood** of getting to each afterstate: the product of the probabilities on the
# way. When that falls below a **cut-off**, we stop and evaluate, as if the depth had run out.
#
# ### Exercise 09.5
#
# Write the search again, with a cut-off. Evaluate if `depth` is 0, or if `likelihood` is below `cutoff`.
# Otherwise loop over `game.outcomes(after)` yourself, as you need each probability twice: to weight the
# average, and to pass a smaller likelihood down.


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
    total = 0.0
    for probability, state, _ in game.outcomes(after):

        def after_value(later: Board, reach: float = likelihood * probability) -> float:
            return pruned_look_ahead(game, later, depth - 1, evaluate, max_value, cutoff, reach)

        total += probability * max_value(game, state, after_value)
    return total
    ### END SOLUTION


# %%
pk.check("09.5", pruned_look_ahead)

# %%
pruned = pk.use("09.5", pruned_look_ahead)
for cutoff in (0, 0.03, 0.3):
    leaves, move = work(lambda after, e, c=cutoff: pruned(game, after, 2, e, maximum, c))
    print(f"depth 3, cut-off {cutoff:4}: {leaves:6,} boards, and it plays {move}")

# %% [markdown]
# The cut-off adapts by itself. On an open board each outcome is unlikely, so the search stays shallow. On a
# crowded board, where the danger is, there are few outcomes, and it goes deep.
#
# ## Changing the weights
#
# The study remarks that small changes to its evaluation can have huge effects. To see what each feature
# contributes, we take them away one at a time. This is called an **ablation**.
#
# *Predict: which feature will be missed the most?*

# %%
ablations = {
    "no empty": game.agent("expectimax", depth=2, empty=0),
    "no merges": game.agent("expectimax", depth=2, merges=0),
    "no monotonicity": game.agent("expectimax", depth=2, monotonicity=0),
    "all three": game.agent("expectimax", depth=2),
}
pk.compare(game, ablations, games=200, seed=1)

# %% [markdown]
# All three earn their place. But merges, with the largest weight, is missed the least, and losing
# monotonicity, with the smallest, more than halves the score. A weight means nothing without the scale of its
# feature: one large tile out of place can cost a hundred in squared ranks, while a line has three merges at most.
#
# ## Search over a learned value
#
# The study set search *against* learning, and search won. But they are not rivals. A search needs an
# evaluation of afterstates, and that is just what TD learning makes. We train a small network for a few
# seconds, and put it at the leaves.

# %%
network = pk.train(game, "td", games=8000).learned
agents = {
    "learned, depth 2": game.agent("td", weights=network, depth=2),
    "learned, depth 1": game.agent("td", weights=network),
    "hand-made, depth 2": game.agent("expectimax", depth=2),
}
pk.compare(game, agents, games=100, seed=2)

# %% [markdown]
# The two gains add up. The kit's `best` agent is this idea at full size: its large network, searched to depth
# 3. These figures were measured beforehand, as its games are long.

# %%
columns = ["mean", "low", "high", "games", "reached 16384"]
pk.measured("2048").loc[["td", "best"], columns]

# %% [markdown]
# ## When the outcomes cannot be listed
#
# In Drop7, a grey that opens may show any of seven numbers, and each may set off a chain that opens more. There is no short list of what
# can follow, so `game.outcomes` returns `None`. But we can still *try* it. Here are three tries from one afterstate:

# %%
drop7 = pk.make("drop7", rules="stanford")
start = drop7.parse("next 2 / ....... / ....... / ..4.... / ..6.... / .61.7.. / .+1#5.. / 4##12#.")
after, _ = drop7.afterstate(start, 0)
tries = {f"try {key}": drop7.chance(after, key)[0] for key in (1, 2, 3)}
print("outcomes:", drop7.outcomes(after))
pk.show({"after": after} | tries, scale=0.55)

# %% [markdown]
# Likely outcomes turn up more often, so the plain mean of such **samples** estimates the weighted average.
#
# ### Exercise 09.6
#
# Write a chance node for any game. If `game.outcomes(after)` gives a list, use it as before. If it gives `None`, call `game.chance(after, rng)`
# `samples` times, and return the mean of `state_value`. Ignore the extra rewards: this agent cares only about surviving.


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
# At the leaves we put the kit's n-tuple network for these rules, which guesses how many drops are still to come. Here is your search, for part of a game.

# %%
sampled, V = pk.use("09.6", sampled_value), drop7.agent("td").values


def survivor(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
    def state_value(state: pk.State) -> float:
        return max((1 + V[later] for _, later, _ in game.afterstates(state)), default=0)

    options = game.afterstates(state)
    return pk.Choice.best(
        {a: sampled(game, after, state_value, 14, rng) for a, after, _ in options}
    )


pk.play(drop7, survivor, seed=1, max_moves=50)

# %% [markdown]
# The kit's compiled search samples a little more evenly, by trying each next disc equally often. Klein and Friedmann's human players lasted 73.2 drops under these
# rules. The kit's `best` goes to depth 3, and its figure was measured beforehand.

# %%
best = pk.measured("drop7").loc["stanford, best"]
print(f"depth 3: {best['mean']:.0f} drops ({best.low:.0f} to {best.high:.0f})")
pk.compare(drop7, {"depth 2": "td:depth=2", "depth 1": "td"}, games=200)

# %% [markdown] question="09.q1"
# **Question 1.** A chess program assumes that its opponent makes the move that is worst for it, and takes a
# minimum where we take an average. How would that play 2048? When would it be the right choice?
#
# ### BEGIN SOLUTION
# It would treat the nastiest tile as certain, however unlikely. So it would give up good positions to avoid
# tiny risks; and when every move *could* lose, all would look the same, even if one loses far more often than
# another. It would score less on average. It is right when the other side really is choosing against you, as
# in a variant where an opponent places the tiles.
# ### END SOLUTION

# %% [markdown] question="09.q2"
# **Question 2.** In lesson 05, the agent with the true values needed no search at all. Why, then, does search
# improve a learned value?
#
# ### BEGIN SOLUTION
# True values already satisfy the Bellman equation, so backing them up changes nothing. A network's values are
# only roughly right. Search replaces the next few moves of that guess with the exact rules, so it sees a
# coming merge or a dead end for certain. It also averages many leaves, whose errors partly cancel.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Expectimax** takes the maximum where we choose, and the average where chance does.
# - It stops at an **evaluation**. Each level of depth helps, and multiplies the work.
# - A **cut-off** spends that work on the futures that are likely.
# - Where chance cannot be listed, **sample** it.
# - Search and learning combine: the best evaluation is a learned one.
#
# **Stretch.** Find better weights than the study's for depth 2. Tune them on one seed, then measure them on
# another: how much of your gain is left? Or compare `depth=5, cutoff=0.01` with plain depth 3, by score and by
# `results.ms_per_move`.
#
# **Sources.** Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on 2048" (2023). Donald
# Michie, "Game-Playing and Game-Learning Automata" (1966). Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018).
