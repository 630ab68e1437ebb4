# %% [markdown]
# A **heuristic** is a rule of thumb. You will turn "this stack looks bad" into a few things that a program can
# count, and build an agent from them. It is the agent of a study that reports 240 hours of unbroken play. You
# will see how long it really lasts, and what makes it last far longer.
#
# Press **Play**. This agent cares about just three things, and the sliders say how much. Can you make it lose at
# once? Can you make it last?

# %%
import numpy as np

import puzzlekit as pk

game = pk.make("tetris", height=10)
pk.sliders(game, {"holes": -0.5, "total_height": 0, "roughness": 0})

# %% [markdown]
# We play on a board 10 rows high, half of the usual, because good agents would otherwise play for days.
#
# ## What makes a stack bad?
#
# An action is `(rotation, leftmost column)`: the piece is turned, and dropped straight down. Here are three of the
# places where this T can go.
#
# *Which would you choose? Try to say why, in a way that could be counted.*

# %%
small = pk.make("tetris", width=6, height=6)
state = small.parse("next T / ...... / ...... / ...... / #..... / ##...# / ###.##")
afters = {str(action): small.afterstate(state, action)[0] for action in [(2, 2), (0, 2), (1, 0)]}
pk.show({"state": state} | afters, scale=0.9)

# %% [markdown]
# The first clears two rows. The second clears one but roofs over a gap, and the third builds a tower. A number that describes one
# such thing about a position is called a **feature**.
#
# Your code will see a board as its `rows`: strings, with the top row first.

# %%
rows = afters["(1, 0)"].rows
print(*rows, sep="\n")

# %% [markdown]
# ### Exercise 03.1
#
# Return each column's **height**: how far its highest full cell is from the floor, or 0 if it is empty. Gaps below
# that cell make no difference. The board above has the heights `[6, 5, 1, 0, 1, 2]`.


# %% exercise="03.1"
def column_heights(rows: tuple[str, ...]) -> list[int]:
    """The height of each column, from left to right."""
    ### BEGIN SOLUTION
    heights = []
    for x in range(len(rows[0])):
        column = "".join(row[x] for row in rows)
        heights.append(len(column.lstrip(".")))
    return heights
    ### END SOLUTION


# %%
pk.check("03.1", column_heights)

# %% [markdown]
# ### Exercise 03.2
#
# A **hole** is an empty cell with a full cell anywhere above it in the same column. No piece can get there until
# the rows above have been cleared. Count the holes. Two empty cells under one roof are two holes.


# %% exercise="03.2"
def count_holes(rows: tuple[str, ...]) -> int:
    """The number of empty cells that have a full cell somewhere above them."""
    ### BEGIN SOLUTION
    holes = 0
    for x in range(len(rows[0])):
        covered = False
        for row in rows:
            if row[x] == "#":
                covered = True
            elif covered:
                holes += 1
    return holes
    ### END SOLUTION


# %%
pk.check("03.2", count_holes)

# %% [markdown]
# ## The study's six features
#
# Sahu (2018) judges a move by these. The example has the heights 4, 1, 1, 3.
#
# | name | what it is | example |
# |---|---|---|
# | `rows_cleared` | the rows that this move cleared | |
# | `weighted_height` | the greatest height, to the power 1.5 | 8 |
# | `total_height` | the sum of the heights | 9 |
# | `relative_height` | the greatest height minus the least | 3 |
# | `holes` | as above | |
# | `roughness` | the sizes of the steps between neighbouring columns, added up | 3 + 0 + 2 = 5 |
#
# ### Exercise 03.3
#
# Return a dict with these six names. You are handed `cleared`, and working versions of your two functions.


# %% exercise="03.3"
def study_features(
    rows: tuple[str, ...], cleared: int, column_heights, count_holes
) -> dict[str, float]:
    """The six features of the board that a move has left."""
    ### BEGIN SOLUTION
    heights = column_heights(rows)
    steps = [abs(heights[x + 1] - heights[x]) for x in range(len(heights) - 1)]
    return {
        "rows_cleared": cleared,
        "weighted_height": max(heights) ** 1.5,
        "total_height": sum(heights),
        "relative_height": max(heights) - min(heights),
        "holes": count_holes(rows),
        "roughness": sum(steps),
    }
    ### END SOLUTION


# %%
pk.check("03.3", study_features)

# %% [markdown]
# Each feature gets a **weight**: positive if we like it, negative if we do not. A move's **worth** is the sum of each
# weight $w_i$ times its feature $x_i$:
#
# $$\text{worth} = w_1 x_1 + w_2 x_2 + \dots + w_6 x_6$$
#
# Here is that sum for our three moves, with the weights that the study published.

# %%
heights_of, holes_of = pk.use("03.1", column_heights), pk.use("03.2", count_holes)
six_of = pk.use("03.3", study_features)


def features(rows: tuple[str, ...], cleared: int) -> dict[str, float]:
    return six_of(rows, cleared, heights_of, holes_of)


weights = game.agent("study").weights
seen = [features(after.rows, after.lines) for after in afters.values()]
print(f"{'':16}{'weight':>7}", *(f"{move:>8}" for move in afters))
for name, weight in weights.items():
    print(f"{name:16}{weight:7.2f}", *(f"{x[name]:8.1f}" for x in seen))
print(f"{'worth':23}", *(f"{sum(weights[n] * x[n] for n in x):8.2f}" for x in seen))

# %% [markdown]
# ### Exercise 03.4
#
# Return the action with the highest worth. `game.afterstates(state)` lists `(action, after, reward)` for every
# placement; ignore the reward. An afterstate's features are `features(after.rows, after.lines - state.lines)`.
#
# If `after.lost` is true, the piece stuck out at the top and was never placed, so the board looks better than it is.
# Pick such a move only when there is no other.


# %% exercise="03.4"
def best_placement(
    game: pk.Game, state: pk.State, features, weights: dict[str, float]
) -> tuple[int, int]:
    """The action whose features, weighted, add up to the most."""
    ### BEGIN SOLUTION
    worths = {}
    for action, after, _ in game.afterstates(state):
        if after.lost:
            worths[action] = -np.inf
        else:
            x = features(after.rows, after.lines - state.lines)
            worths[action] = sum(weights[name] * x[name] for name in weights)
    return max(worths, key=worths.get)
    ### END SOLUTION


# %%
pk.check("03.4", best_placement)

# %%
place = pk.use("03.4", best_placement)


def my_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> tuple[int, int]:
    return place(game, state, features, weights)


pk.record("my six features", pk.evaluate(game, my_agent, games=30), exercise="03.4")
replay = pk.play(game, my_agent, seed=0)
replay

# %% [markdown]
# It plays real Tetris, and it never looks further than the piece in hand. On so low a board, a few bad pieces can end a game early: try other seeds. The kit has the same agent compiled. Let us check
# that it rates each of your moves as highly as any other, and then use it for the long runs.

# %%
compiled, rng = game.agent("study"), np.random.default_rng(0)
values = [compiled(game, s, rng).values for s in replay.states[:-1]]
same = [np.isclose(v[a], max(v.values())) for v, a in zip(values, replay.actions, strict=True)]
print(f"The two agree on {sum(same)} of {len(same)} moves.")

# %% [markdown]
# ## 240 hours?
#
# The study plays on the full board, 20 rows high, and says that this agent lasted more than 240 hours. Even at one piece a
# second, that is 864,000 pieces.
#
# *Predict: how many pieces will it last here?*

# %%
full = pk.make("tetris")
print("pieces:", pk.evaluate(full, "study", games=500).mean_of("moves"))

# %% [markdown]
# That is minutes, not days. Something is missing. Most Tetris programs also show the piece *after* the one in hand, though the
# study does not mention it. With `preview=True`, the agent tries every placement of both pieces, and adds the two worths. This is
# called **look-ahead**. We stop each game at 20,000 pieces.

# %%
previewed = pk.make("tetris", preview=True)
agents = {"look-ahead": "study", "none": "study:look_ahead=false"}
pk.compare(previewed, agents, games=20, max_moves=20_000)

# %% [markdown]
# Nearly all of those games were still going. So with look-ahead the study's claim is believable, and without it, it is
# not. The same six weights do both: seeing one piece ahead hides what the features miss.
#
# ## What the features miss
#
# These two boards have the same heights and the same number of holes, so to the study they are exactly alike.

# %%
tidy = small.parse("next T / ...... / ...... / #####. / #####. / #...#. / #####.")
messy = small.parse("next T / ...... / ...... / #####. / #.###. / ###.#. / ##.##.")
pk.show({"holes together": tidy, "holes apart": messy}, scale=0.9)

# %% [markdown]
# But on the left only one row is spoiled, and on the right three. Pierre Dellacherie found a way to count disorder of every
# kind at once. Walk along a row, and count the **transitions**: the changes from full to empty, or back.
#
# The walls count as full. So the row `#.##..` is walked as `#` `#.##..` `#`, and has 4 transitions. An empty row has 2.
#
# Columns are walked in the same way, from the sky, which is empty, to the floor, which is full. A column without holes has exactly 1.
#
# ### Exercise 03.5
#
# Return the total for all the rows, and the total for all the columns.


# %% exercise="03.5"
def transitions(rows: tuple[str, ...]) -> tuple[int, int]:
    """(row transitions, column transitions)."""

    ### BEGIN SOLUTION
    def changes(line: str) -> int:
        return sum(line[i] != line[i + 1] for i in range(len(line) - 1))

    columns = ["".join(row[x] for row in rows) for x in range(len(rows[0]))]
    across = sum(changes("#" + row + "#") for row in rows)
    down = sum(changes("." + column + "#") for column in columns)
    return across, down
    ### END SOLUTION


# %%
pk.check("03.5", transitions)

# %%
transitions_of = pk.use("03.5", transitions)
for name, board in {"together": tidy, "apart": messy}.items():
    across, down = transitions_of(board.rows)
    print(f"holes {name}: {across} transitions along the rows, {down} down the columns")

# %% [markdown]
# The rows tell the two boards apart, as none of the study's features could.
#
# Dellacherie's player has three more features, and weights that he tuned by hand:
#
# | name | what it is | weight |
# |---|---|---|
# | `landing_height` | how high the middle of the piece came to rest | −1 |
# | `eroded_cells` | the rows cleared, times the piece's own cells that went with them | +1 |
# | `row_transitions`, `column_transitions` | as you wrote them | −1 each |
# | `holes` | as you wrote it | −4 |
# | `wells` | gaps one cell wide; a gap 3 deep counts 1 + 2 + 3 | −1 |
#
# Thiery and Scherrer (2009) added two features, for how deeply the holes are buried (`hole_depth`) and how many rows they spoil (`rows_with_holes`), and let a program tune the
# weights. Their player is called BCTS. Below, `max_moves=0` lifts the usual limit on a game's length.
#
# *Predict: on our low board, and with no look-ahead, how many times longer than the study's agent will these last?*

# %%
agents = {"BCTS": "bcts", "Dellacherie": "dellacherie", "the study": "study"}
pk.compare(game, agents, games=200, max_moves=0)

# %% [markdown]
# The method is the same, and so is the number of features for Dellacherie. Only *what is counted* has changed. Now try to improve on his weights. Choose
# "very fast", and remember lesson 02 before you believe a result.

# %%
pk.sliders(game, game.agent("dellacherie").weights)

# %% [markdown]
# ## A heuristic without a sum
#
# Some rules of thumb need no weights. In Suika, two circles of a type merge, so why not drop each circle on one of its own type? Poelsma (2025) calls this **type matching**. `state.held` is the type in hand. `state.visible` lists the circles that can
# be seen from above, each with its `type` and its `x`.

# %%
suika = pk.make("suika")
pile = pk.make("suika", height=200).parse(
    "next 3 1 / 3 60 23.1 / 5 150 38.5 / 3 300 23.1 / 6 300 92.4"
)
print(*pile.visible, sep="\n")
pile

# %% [markdown]
# ### Exercise 03.6
#
# List the `x` of each visible circle of the held type. Return one of them at random, rounded to a whole number. If there is none, return a random place from 0 to 499.


# %% exercise="03.6"
def type_matching(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
    """Drop on a twin if one can be seen, and else anywhere."""
    ### BEGIN SOLUTION
    twins = [circle.x for circle in state.visible if circle.type == state.held]
    if not twins:
        return int(rng.integers(500))
    return round(twins[rng.integers(len(twins))])
    ### END SOLUTION


# %%
pk.check("03.6", type_matching)

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your game may differ.
matcher = pk.use("03.6", type_matching)
pk.play(suika, matcher, seed=1, max_moves=50)

# %% [markdown]
# We measure it with the kit's fast copy of the physics.
#
# *Predict: the study's random player has a median of 2,259, and its human 5,076. Where does this one rule land?*

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
comparison = pk.compare(suika.model(), {"type matching": matcher, "random": "random"}, games=60)
for name, results in comparison.results.items():
    ours, theirs = np.median(results.scores), pk.published("suika")["median"][name]
    print(f"{name:14} median: ours {ours:,.0f}, the study's {theirs:,.0f}")
    assert 0.7 < ours / theirs < 1.3
comparison.plot()

# %% [markdown]
# One rule closes about half of the gap. It stalls because it has nothing to say when no twin is in sight, and never asks what a drop buries. Lesson 13 mends both.

# %% [markdown] question="03.q1"
# **Question 1.** The study's weight for holes is only −0.17, yet its agent avoids holes carefully. Which other feature
# punishes a hole, and by how much in all?
#
# ### BEGIN SOLUTION
# The total height is the number of full cells plus the number of holes. Every placement adds four cells, so among moves that clear
# nothing, the total height differs only by the new holes. Each hole therefore costs 0.62 + 0.17 = 0.79. When features overlap, one
# weight cannot be read alone.
# ### END SOLUTION

# %% [markdown] question="03.q2"
# **Question 2.** What happens to an agent's play if you multiply all its weights by 10? If you add 1 to each?
#
# ### BEGIN SOLUTION
# Multiplying changes nothing: every worth is ten times as large, so the same move is the best. Only the ratios between the weights
# matter. Adding 1 changes those ratios, and even the signs. The study's agent would then *like* holes and height, and lose at once.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A **feature** counts one thing about a position. A weighted sum of features gives each move a worth, and a **greedy** agent takes the best.
# - An agent cannot tell apart positions that have the same features. Choosing them well matters more than anything else.
# - **Look-ahead** can make up for weak features, at a price in time.
# - Tuning weights by hand is slow. In lesson 04, evolution does it.
#
# **Stretch.** Invent a feature, add it to `features` and `weights`, and see whether `my_agent` lasts longer. To try it on the sliders, give
# `pk.sliders(game, weights, agent=...)` a function that turns weights into an agent.
#
# **Sources.** Sachin Kumar Sahu, "The Bot - God of Tetris" (2018). Christophe Thiery and Bruno Scherrer, "Building Controllers for Tetris" (2009), which also
# describes Dellacherie's player. Julian Poelsma, "Creating an AI that plays Suika game" (2025).
