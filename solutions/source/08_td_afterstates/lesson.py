# %% [markdown]
# You will write the study's two learners, watch them stall just as the study's did, and find the cause.
# Then you will change where the values are stored, and in about half a minute train an agent that reaches the 2048 tile.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents import q_learning, td
from puzzlekit.games.twenty48 import Board, Network

game = pk.make("2048")
pk.play(game, "td", seed=1)

# %% [markdown]
# This is the end of a long game. Nobody told this agent about corners, or about anything else. The
# numbers beside the board are its guesses of how many points are still to come.
#
# ## The study's first learner
#
# Cho, Andrade, Lowe and Weaver (2023) begin with Q-learning. $Q(s, a)$ is a guess of the points to come
# if we take action $a$ in state $s$. After a move earns the reward $r$ and leads to state $s'$, the guess
# moves a fraction $\alpha$ of the way to a better one:
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha \big( r + \max_{a'} Q(s', a') - Q(s, a) \big)$$
#
# This is lesson 05's rule without a discount. They do not explore either: the random tiles bring variety
# enough.
#
# One thing is new. To add an amount to a value, write **`Q.nudge(key, amount)`** instead of
# `Q[key] += amount`. On a table the two are the same. But later today the values will live in something
# that is not a table, and your code will work there unchanged.
#
# ### Exercise 08.1
#
# Write the update. The key is `(state, action)`. Take the maximum over the legal actions only; if there
# are none, it is 0.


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
    best_next = max((Q[next_state, a] for a in game.actions(next_state)), default=0)
    Q.nudge((state, action), alpha * (reward + best_next - Q[state, action]))
    ### END SOLUTION


# %%
pk.check("08.1", q_update)

# %% [markdown]
# ## The second learner: value the afterstate
#
# Q-learning has to learn what each move *does*. But we know that already: the slide is certain, and
# only the new tile is not. So let us put the value on the board in between, the **afterstate**.

# %%
state = game.parse(". . . . / . . . . / 2 . . 2 / 8 4 4 .")
after, reward = game.afterstate(state, "left")
next_state, _ = game.chance(after, 3)  # adds the new tile; 3 is a seed
pk.show({"state": state, f"after (left, reward {reward})": after, "next_state": next_state})

# %% [markdown]
# $V(\text{after})$ is a guess of the points still to come *after* that slide. The 12 points that it
# earned are in the past, and are not part of it.
#
# To choose a move, try each slide and add its reward to the value of its afterstate.
# `game.afterstates(state)` lists `(action, afterstate, reward)` for each legal move. Here are the choices in `next_state`, with made-up values:

# %%
made_up = {"up": 60, "left": 90, "right": 70, "down": 100}
choices = game.afterstates(next_state)
pk.show({f"{a}: reward {r}, V = {made_up[a]}": later for a, later, r in choices})

# %% [markdown]
# The best is left, with 16 + 90 = 106. That same number is a better guess of what `after` was worth,
# since it has seen one move more of the future. If $V(\text{after})$ was 80 and $\alpha$ is 0.5, it
# becomes 80 + 0.5 × (106 − 80) = 93.
#
# $$V(\text{after}) \leftarrow V(\text{after}) + \alpha \Big( \max_{a} \big[\, r_a + V(\text{after}_a) \big] - V(\text{after}) \Big)$$
#
# Here $a$ runs over the legal moves of `next_state`, each with its reward $r_a$ and its afterstate
# $\text{after}_a$. This is lesson 07's **TD learning**, from the difference
# between one guess and the next.
#
# ### Exercise 08.2
#
# Write the update, with `V.nudge(after, amount)`. If the game is over in `next_state`, no more points
# will come, and the target is 0. This is how the agent learns to fear losing, so do not skip it.


# %% exercise="08.2"
def td_update(game: pk.Game, V: pk.Table, after: Board, next_state: Board, alpha: float) -> None:
    """Nudge V[after] a fraction alpha of the way to the worth of the best move in next_state."""
    ### BEGIN SOLUTION
    worths = [reward + V[later] for _, later, reward in game.afterstates(next_state)]
    target = max(worths, default=0)
    V.nudge(after, alpha * (target - V[after]))
    ### END SOLUTION


# %%
pk.check("08.2", td_update)

# %% [markdown]
# ## Reproducing the study
#
# We give each learner a table and the study's $\alpha = 0.0025$, and train it for 1,000 games, like the
# study's shortest run. The kit supplies the loops, and calls your updates.

# %%
update_q, update_v = pk.use("08.1", q_update), pk.use("08.2", td_update)
Q, V = pk.Table(), pk.Table()


def best_guess(values, epsilon, rng):
    return max(values, key=values.get)


def without_discount(game, Q, state, action, reward, next_state, alpha, gamma):
    update_q(game, Q, state, action, reward, next_state, alpha)


q_run = q_learning.episodes(game, Q, best_guess, without_discount, 1000, alpha=0.0025, epsilon=0)
td_run = td.episodes(game, V, update_v, 1000, alpha=0.0025)
curves = {"Q-learning": pk.track(q_run, 1000), "afterstate TD": pk.track(td_run, 1000)}

for name, scores in curves.items():
    print(f"{name}: mean score {np.mean(scores):,.0f}")
pk.plot.curves(curves, marks={"the study's TD": 3077, "the study's Q": 2487})

# %% [markdown]
# Our scores are close to the study's, and TD beats Q-learning as it did there. But look at the *shape*. These
# curves are flat from the first game. Did either agent learn anything?
#
# *Predict: what would each score with no training at all, every value still at 0?*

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
# Training did nothing at all for the Q agent, and little if anything for TD. With every value at 0, the Q agent takes the first legal
# move, and the TD agent takes the move with the most reward. They are the first and the greedy agents of
# lesson 00. The gap between the two learners was there before they learned.
#
# ## Why it stalled
#
# Let us play new games, and count how often the table has ever seen the afterstate in front of it.

# %%
known = {}  # for each move number: whether each game's afterstate is in the table
for seed in range(200):
    replay = pk.play(game, agents["TD, trained"], seed)
    for move, (s, action) in enumerate(zip(replay.states, replay.actions, strict=False)):
        known.setdefault(move, []).append(game.afterstate(s, action)[0] in V)

late = np.concatenate([known[move] for move in known if move >= 100])
print(
    f"The table holds {len(V):,} boards. From move 100 on, it knows {late.mean():.1%} of those met."
)
shares = [100 * np.mean(known[move]) for move in range(250)]
pk.plot.lines({"seen before": shares}, x="move of a new game", y="% of afterstates")

# %% [markdown]
# The table knows the opening, where it hardly matters what you do. By the time the board is crowded and the
# game is decided, nearly every value that it looks up is 0. Even a board that it has met has had only a few
# tiny nudges. The study does not say how it stored its values, but a table of whole boards
# reproduces its results. The learning rule is fine. The trouble is that a table learns nothing about one
# board from another, however alike they are.
#
# ## The fix: look at a few cells at a time
#
# A whole board hardly ever comes back. A *corner* of it comes back all the time. So pick a few cells,
# called an **n-tuple**, and keep a table just for them. Cells are numbered 0 to 15, row by row.

# %%
board = game.parse("128 64 8 2 / 16 8 2 . / 4 2 . . / 2 . . .")
tuples = Network("small").tuples
pk.show({str(cells): board.draw(outline=cells) for cells in tuples}, scale=0.42)

# %% [markdown]
# The third tuple sees 128, 64, 16 and 8. To find its entry in a table, we need one number for that.
#
# `board.ranks` gives each cell's **rank**: 0 if it is empty, 1 for a 2, 2 for a 4, and so on up to 15. Our
# four tiles have the ranks 7, 6, 4 and 3. Read them as the digits of a number in base 16:
#
# $$7 \times 16^3 + 6 \times 16^2 + 4 \times 16 + 3 = 30{,}275$$
#
# Every pattern of four cells gets its own index, below $16^4 = 65{,}536$.
#
# ### Exercise 08.3
#
# Return that index, for a tuple of any length. The first cell is the highest digit.


# %% exercise="08.3"
def tuple_index(board: Board, cells: tuple[int, ...]) -> int:
    """The ranks in these cells, read as a number in base 16."""
    ### BEGIN SOLUTION
    ranks, index = board.ranks, 0
    for cell in cells:
        index = 16 * index + ranks[cell]
    return index
    ### END SOLUTION


# %%
pk.check("08.3", tuple_index)

# %% [markdown]
# The entries of these tables are called **weights**, and a board's value is the sum of the weights that
# its tuples pick out. That is an **n-tuple network**.
#
# Our five tuples leave much of the board unseen. But a board is just as good when it is turned or
# mirrored, so we show each tuple all eight of its **symmetries**. That covers every cell, and what is
# learned in one corner holds in all four.

# %%
views = board.symmetries()
pk.show({f"view {n}": v.draw(outline=tuples[2]) for n, v in enumerate(views, 1)}, scale=0.29)

# %% [markdown]
# ### Exercise 08.4
#
# Add up the weights: one for each tuple, on each of `board.symmetries()`. With five tuples, that is 40.
# `weights[t]` is the table of `tuples[t]`. You are handed a `tuple_index` that works.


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
# The kit's `Network` is this same sum, compiled. Let us prove that, with random weights on the boards of
# a whole game. From then on we can use the fast one with a clear conscience.

# %%
index_of, value_of = pk.use("08.3", tuple_index), pk.use("08.4", network_value)
trial = Network("small")
for table in trial.weights:
    table[:] = np.random.default_rng(0).integers(-99, 100, len(table))

boards = pk.play(game, "random", seed=0).states
same = [value_of(b, trial.tuples, trial.weights, index_of) == trial[b] for b in boards]
print(f"The two agree on {sum(same)} of {len(boards)} boards.")

# %% [markdown]
# A network's `nudge` shares the amount equally among those 40 weights. Other boards use some of the
# same weights, so they move too. This is called **generalisation**, and it is what the table lacked.
#
# *Predict: we nudge one board by 100. What happens to the other three?*

# %%
fresh = Network("small")
fresh.nudge(board, 100)
others = {
    "nudged": board,
    "mirrored": views[1],
    "one tile more": game.parse("128 64 8 2 / 16 8 2 . / 4 2 . . / 2 . . 2"),
    "nothing alike": game.parse("4 32 4 32 / 32 4 32 4 / 4 32 4 32 / 32 4 32 4"),
}
pk.show({f"{name}: V = {fresh[b]:.0f}": b for name, b in others.items()})

# %% [markdown]
# (The nudged board gains more than 100, because some of its 40 look-ups land on the same
# weight.)
#
# ## Train your own
#
# ### Exercise 08.5
#
# Play one game, and learn as you go. Begin at `game.start(rng)`, and on each move:
#
# 1. Among `game.afterstates(state)`, pick the one with the highest reward plus `V[after]`.
# 2. Let the new tile appear: `next_state, _ = game.chance(after, rng)`.
# 3. Call `update(game, V, after, next_state, alpha)`, which is your TD update. Do so on the last move too.
#
# Return the score.


# %% exercise="08.5"
def train_game(game: pk.Game, V: Network, update, alpha: float, rng: np.random.Generator) -> float:
    """Play one game by V, updating V after every move. Return the score."""
    ### BEGIN SOLUTION
    state, score = game.start(rng), 0
    while options := game.afterstates(state):
        _, after, reward = max(options, key=lambda option: option[2] + V[option[1]])
        state, _ = game.chance(after, rng)
        update(game, V, after, state, alpha)
        score += reward
    return score
    ### END SOLUTION


# %%
pk.check("08.5", train_game)

# %% [markdown]
# Here are your loop and your update, the very update that stalled, with a network in place of the table.
# We also raise $\alpha$, to learn in fewer games. It takes about half a minute.

# %%
train_one = pk.use("08.5", train_game)
network, rng = Network("small"), np.random.default_rng(0)
run = (train_one(game, network, update_v, 0.25, rng) for _ in range(2000))
scores = pk.track(run, 2000, "n-tuples")

marks = {"the study, after\n200,000 games": 3441}
pk.plot.curves({"n-tuples": scores, "table": curves["afterstate TD"]}, marks=marks)

# %% [markdown]
# That is what learning looks like. Now we stop training, and test the agent on games that it has never
# seen. Then we watch the first of them in which it made 2048.

# %%
mine = game.agent("td", weights=network)
results = pk.evaluate(game, mine, games=1000, seed=1)
pk.record("my TD agent", results, exercise="08.5")
results

# %%
winners = results.table.query("max_tile >= 2048")
pk.play(game, mine, seed=winners.seed.iloc[0])

# %% [markdown]
# ## Run it fast
#
# The curve was still rising, and Python is what holds it back. `pk.train` runs the same loop compiled,
# with two refinements. It learns from each game backwards, so that news of the ending spreads in one pass.
# And it lowers $\alpha$ towards the end, as in lesson 05. With that speed we can afford tuples of five cells.

# %%
training = pk.train(game, "td", games=15_000, network="medium", alpha=0.4, alpha_decay=0.6)
print("On new games:", pk.evaluate(game, training.agent, games=1000, seed=1).mean)
training.plot()

# %% [markdown]
# Longer runs would not fit in a lesson, so the next figures were measured beforehand, with the commands
# that `pk.measured("2048")` lists. Both axes are logarithmic.

# %%
published, measured = pk.published("2048"), pk.measured("2048")
series = {}
for method in ("afterstate TD", "Q-learning"):
    for store in ("n-tuples", "table"):
        rows = measured[(measured.method == method) & (measured.store == store)]
        series[f"{method}, {store}"] = rows.set_index("training games")["mean"]
    rows = published[published.method == method]
    series[f"{method}, the study"] = rows.set_index("training games")["mean"]

shipped = measured.loc["td"]
print(f"The kit's td agent: {shipped['mean']:,.0f} ({shipped.low:,.0f} to {shipped.high:,.0f})")
pk.plot.lines(series, x="training games", y="mean score", log="xy")

# %% [markdown]
# Our tables crawl along near the study's results, and n-tuples lift both learners far above them.
#
# The kit's `td` agent, which opened this lesson, goes two steps further. Its four tuples have six cells
# each, so they can see more. And each weight has its own learning rate, which stays high while its errors
# all point one way, and falls when they start to cancel. That is called *temporal coherence*.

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
# ## Summary
#
# - **TD learning** moves each guess towards the next one. Where a move has a certain half, value its
#   **afterstate**.
# - Always measure the untrained agent. A flat learning curve means that something is wrong.
# - A table cannot **generalise**. An **n-tuple network** can, and the same update then works.
#
# **Stretch.** Design your own tuples, with the cells in hex:
# `pk.train(game, "td", network="0123 4567", games=5000)`. Are rows or squares better? Can you beat the
# small network with no more weights?
#
# **Sources.** Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on 2048" (2023). Richard
# Sutton, "Learning to Predict by the Methods of Temporal Differences" (1988). Marcin Szubert and Wojciech
# Jaśkowski, "Temporal Difference Learning of N-Tuple Networks for the Game 2048" (2014). Jaśkowski, "Mastering
# 2048 with Delayed Temporal Coherence Learning, Multi-Stage Weight Promotion, Redundant Encoding and Carousel
# Shaping" (2018).
