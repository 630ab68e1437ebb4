# %% [markdown]
# A good Tetris player sees at a glance that a stack looks bad. A program cannot glance, but it can count. In
# this lesson you turn "looks bad" into a few numbers, and build an agent from them.
#
# By the end you will be able to:
#
# - describe a position by features, and score it with a linear evaluation function;
# - write a one-step greedy policy that plays any game;
# - find out what a set of features cannot see.
#
# Run the cell and press **Play**. This agent looks at three things: the covered gaps in the stack, its
# height, and how uneven its top is. A slider below 0 makes the agent avoid that thing. Can you make it lose
# at once? Can you make it last?

# %%
import numpy as np

import puzzlekit as pk

game = pk.make("tetris", height=10)
pk.sliders(game, {"holes": -0.5, "total_height": 0, "roughness": 0})

# %% [markdown]
# # Sitting 1: from features to an agent
#
# *About 90 minutes.*
#
# ## What makes a stack bad?
#
# In our Tetris, an action is a pair `(rotation, leftmost column)`. The piece is turned, moved sideways, and
# dropped straight down. A full row is cleared, and a cleared row is also called a *line*. The game is lost
# when a piece sticks out at the top. We play on a board 10 rows high, half of the usual height, because good
# agents would otherwise play for days.
#
# The next cell shows a position on an even smaller board, and the *afterstates* of three actions. An
# afterstate is the position after your piece has landed, but before luck has chosen the next piece.
#
# *Which of the three would you choose? Try to give a reason that could be counted.*

# %%
small_game = pk.make("tetris", width=6, height=6)
example = small_game.parse("next T / ...... / ...... / ...... / #..... / ##...# / ###.##")
pictures = {"the state": example}
for action in [(2, 2), (0, 2), (1, 0)]:
    after, reward = small_game.afterstate(example, action)
    pictures[str(action)] = after
pk.show(pictures, scale=0.9)

# %% [markdown]
# The first action clears two rows. The second clears one, but covers a gap. The third builds a tower. You
# probably chose the first, without thinking through all the pieces that might come next. You used a
# **heuristic**: a quick rule that is usually right, but comes with no guarantee.
#
# To give a heuristic to a program, we describe each position by a few numbers. A number that measures one
# thing about a position is called a **feature**. The diagram marks three things that Tetris programs measure.

# %% [markdown] diagram="heights_holes_wells"
# The same Tetris board three times. A column's height reaches up to its highest full cell, a hole is an empty
# cell with a full one somewhere above it, and a well is a gap that is one cell wide.

# %% [markdown]
# Each of the three matters for its own reason. High columns leave little room before the game is lost. A row
# with a hole cannot be cleared until the rows above it have gone. A deep well can be filled neatly only by the
# long I piece, which may not come for a long time.
#
# Your functions will get a board as its `rows`. That is a tuple of strings, with the *top* row first, in which
# `#` is a full cell and `.` an empty one. So `rows[y][x]` is the cell in row `y` and column `x`. Here is the
# board of the diagram.

# %%
rows = (
    "......",
    ".#....",
    ".##..#",
    "#.##.#",
    "#.##.#",
    "##.#.#",
)
print("The board has", len(rows), "rows and", len(rows[0]), "columns. Its bottom row is", rows[-1])

# %% [markdown]
# ### Exercise 03.1
#
# Return a list with the height of each column, from left to right. The height is the number of cells from the
# floor up to and including the column's highest full cell. Gaps below that cell make no difference. An empty
# column has the height 0.
#
# ```python
# column_heights(rows)  # should give [3, 5, 4, 3, 0, 4]
# ```


# %% exercise="03.1"
def column_heights(rows: tuple[str, ...]) -> list[int]:
    """The height of each column, from left to right."""
    ### BEGIN SOLUTION
    heights = []
    for x in range(len(rows[0])):
        height = 0
        for y in range(len(rows)):
            if rows[y][x] == "#":
                height = len(rows) - y
                break
        heights.append(height)
    return heights
    ### END SOLUTION


# %%
pk.check("03.1", column_heights)

# %% [markdown]
# ### Exercise 03.2
#
# Return the number of holes. A hole is an empty cell with a full cell anywhere above it in the same column.
# So two empty cells under the same full cell are two holes, as in the second column of the diagram.
#
# ```python
# count_holes(rows)  # should give 3
# ```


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
# `pk.use` gives back your function if it is right, and otherwise a working one from the kit, so that the
# lesson can go on.

# %%
your_heights = pk.use("03.1", column_heights)
your_holes = pk.use("03.2", count_holes)
print("heights:", your_heights(rows), " holes:", your_holes(rows))

# %% [markdown]
# ## Six features
#
# Sahu (2018) built a Tetris player on six features. Five describe the board that a move leaves behind, and
# one counts the rows that the move cleared. The table's examples are for the board of the diagram, whose
# heights are 3, 5, 4, 3, 0 and 4.
#
# | Name | What it is | Example |
# |---|---|---|
# | `rows_cleared` | the number of rows that this move cleared | depends on the move |
# | `weighted_height` | the greatest height, raised to the power 1.5 | `5 ** 1.5` = 11.18 |
# | `total_height` | the sum of the heights | 19 |
# | `relative_height` | the greatest height minus the least | 5 − 0 = 5 |
# | `holes` | the number of holes | 3 |
# | `roughness` | the sizes of the steps between neighbouring columns, added up | 2 + 1 + 1 + 3 + 4 = 11 |
#
# ### Exercise 03.3
#
# Return a dict with these six names as its keys. `cleared` is the number of rows that the move cleared. The
# last two arguments are functions, which you call as `column_heights(rows)` and `count_holes(rows)`. The
# check passes in correct versions of them, so an earlier mistake costs you nothing here.
#
# ```python
# study_features(rows, 1, your_heights, your_holes)
# # should give the table's numbers
# ```


# %% exercise="03.3"
def study_features(
    rows: tuple[str, ...], cleared: int, column_heights, count_holes
) -> dict[str, float]:
    """The six features of a move that cleared `cleared` rows, and left these rows."""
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
# ## From features to one number
#
# Features can disagree. One move may clear a row but make a hole, while another does neither. To choose between
# them, we must say how much each feature counts. So we give each one a **weight**: a positive number if we want
# more of that feature, and a negative number if we want less.
#
# Take just three features, with the weights +2 for a cleared row, −4 for a hole and −1 for roughness. In our
# first example, the action `(0, 2)` cleared 1 row, and left 1 hole and a roughness of 3. Multiply each
# feature by its weight, and add: 2 × 1 − 4 × 1 − 1 × 3 = −5. The diagram does the same for all three actions.
# Read each row from left to right.

# %% [markdown] diagram="evaluation"
# Three actions lead to three afterstates. Each afterstate is reduced to three features, and their weighted sum
# is its evaluation. The agent takes the action with the highest evaluation, which clears two rows.

# %% [markdown]
# A function that gives a position one number, to say how good it looks, is an **evaluation function**. Write
# $x_1, x_2, \dots, x_n$ for the $n$ features of a position, and $w_1, w_2, \dots, w_n$ for their weights. Then
# ours is
#
# $$\text{evaluation} = w_1 x_1 + w_2 x_2 + \dots + w_n x_n$$
#
# A weighted sum like this is called a **linear evaluation function**. Books collect the features into a list
# $x$, the **feature vector**, and write the sum as the *dot product* $w \cdot x$. "Linear" means that what
# one feature adds does not depend on the others. In the diagram every hole costs 4, whether the stack is low
# or high.
#
# The evaluation is not a number of points, and it does not matter that it is negative. We use it only to put
# the actions in order. The next cell joins your three functions into one, and prints Sahu's published weights.

# %%
your_six_features = pk.use("03.3", study_features)


def features(rows: tuple[str, ...], cleared: int) -> dict[str, float]:
    return your_six_features(rows, cleared, your_heights, your_holes)


weights = game.agent("study").weights  # the kit's name for Sahu's agent is "study"
for name, weight in weights.items():
    print(f"{name:16}{weight:6.2f}")

# %% [markdown]
# The signs show that Sahu's agent likes to clear rows, and dislikes holes, roughness and a high stack.

# %% [markdown]
# ### By hand: the evaluation of a board
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the
# cell again. Another seed gives other numbers.

# %%
pk.quiz("03.a", seed=1, answer=None)

# %% [markdown]
# ## The one-step greedy policy
#
# A *policy* is a rule that says which action to take in each state. An evaluation function gives us one at
# once: imagine every action, evaluate its afterstate, and take the best. This is the **one-step greedy
# policy**. It is "one-step" because it imagines only one move. It is "greedy" because it takes whatever looks
# best after that move.
#
# > **Algorithm: one-step greedy policy**
# >
# > ```text
# > given: a state s, a function that measures features, and their weights w
# > for each legal action a in s:
# >     after ← the afterstate that a leads to                          ◀ 03.4
# >     x ← the features of the move from s to after                    ◀ 03.3
# >     evaluation(a) ← the sum of w[name] × x[name] over all names     ◀ 03.4
# > return the action with the highest evaluation (any one, if tied)    ◀ 03.4
# > ```
#
# The arrow ← means "becomes", and ◀ names the exercise in which you write that line.
#
# The greedy agent of lesson 00 was the special case with a single feature, the reward. It could not tell
# apart two moves that earn the same. Good features can, because they measure things that will cost or earn
# points *later*.

# %% [markdown]
# ### Exercise 03.4
#
# Return the action with the highest evaluation. `game.afterstates(state)` gives a list with one
# `(action, after, reward)` for each legal action. Ignore the reward here. A state's `lines` counts all the rows
# cleared so far, so a move's features are `features(after.rows, after.lines - state.lines)`.
#
# One case needs care. If `after.lost` is true, the piece stuck out at the top and was never placed, so that
# board can look better than all the others. Choose such an action only if every action loses.
#
# ```python
# best_placement(small_game, example, features, weights)  # should give (2, 2)
# ```


# %% exercise="03.4"
def best_placement(
    game: pk.Game, state: pk.State, features, weights: dict[str, float]
) -> tuple[int, int]:
    """The action whose features, weighted, add up to the most."""
    ### BEGIN SOLUTION
    evaluations = {}
    for action, after, _ in game.afterstates(state):
        if after.lost:
            evaluations[action] = -np.inf
        else:
            x = features(after.rows, after.lines - state.lines)
            evaluations[action] = sum(weights[name] * x[name] for name in weights)
    return max(evaluations, key=evaluations.get)
    ### END SOLUTION


# %%
pk.check("03.4", best_placement)

# %% [markdown]
# Our example is small enough to see everything that the agent considers. The kit has its own copy of Sahu's
# agent, which reports the evaluation of each action. Here are all 18 afterstates, the best first.

# %%
your_placement = pk.use("03.4", best_placement)
kits_agent = small_game.agent("study")
kits_choice = kits_agent(small_game, example, np.random.default_rng(0))
evaluations = kits_choice.values  # a dict from each action to its evaluation
best_first = sorted(evaluations, key=evaluations.get, reverse=True)

pictures = {}
for action in best_first:
    after, reward = small_game.afterstate(example, action)
    pictures[f"{action}: {evaluations[action]:.2f}"] = after
print("Your function chooses", your_placement(small_game, example, features, weights))
pk.show(pictures, scale=0.6)

# %% [markdown]
# The four actions that clear a row come first, and high, rough boards come last. Your function chooses the
# action in the first picture.
#
# An agent is a function of `(game, state, rng)`, so two more lines turn yours into a Tetris player. The next
# cell measures it over 30 games, and shows one. Press **Play** to watch it.


# %%
def my_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> tuple[int, int]:
    return your_placement(game, state, features, weights)


my_results = pk.evaluate(game, my_agent, games=30)
pk.record("my six features", my_results, exercise="03.4")  # for pk.progress()
print("lines cleared in a game:", my_results.mean_of("lines"))
pk.play(game, my_agent, seed=0)

# %% [markdown] question="03.q1"
# **Question 1.** Sahu's weight for holes is only −0.17, but a hole costs the agent more than that. Of two
# moves that clear nothing, one makes a hole. Which other feature must then be larger too? What does one hole
# cost, if you count both features?
#
# ### BEGIN SOLUTION
# The total height is the number of full cells plus the number of holes. Every piece adds four full cells, so among
# moves that clear nothing, the total height differs only by the new holes. Each hole therefore costs
# 0.62 + 0.17 = 0.79. When features overlap, one weight cannot be read alone.
# ### END SOLUTION

# %% [markdown] question="03.q2"
# **Question 2.** What happens to an agent's play if you multiply all its weights by 10? What happens if you add 1
# to each?
#
# ### BEGIN SOLUTION
# Multiplying changes nothing. Every evaluation becomes ten times as large, so the same action is still the best.
# Only the ratios between the weights matter. Adding 1 changes those ratios, and even the signs. Sahu's agent would
# then *like* holes and height, and would soon lose.
# ### END SOLUTION

# %% [markdown]
# ### By hand: a one-step greedy choice
#
# Now make the agent's choice yourself, on paper.

# %%
pk.quiz("03.b", seed=1, answer=None)

# %% [markdown]
# # Sitting 2: better features, and other games
#
# *About 65 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# ## Can it play for 240 hours?
#
# Sahu played on the full board, 20 rows high, and reports that the agent lasted for more than 240 hours. If
# it placed just one piece a second, that would be 864,000 pieces. We test this with the kit's copy of the
# agent, which is much faster than plain Python.
#
# *Predict: how many pieces will it last, on average?*

# %%
full_game = pk.make("tetris")
print("pieces:", pk.evaluate(full_game, "study", games=500).mean_of("moves"))

# %% [markdown]
# It lasts for about 500 pieces, which would take eight minutes. So Sahu's program probably differed from
# ours. Many Tetris programs show a *preview* of the piece that comes next, although the paper does not
# mention one. With a preview, an agent can imagine placing this piece and then the next. It adds the
# evaluations of the two moves, finds the best pair, and plays the first move of that pair. Imagining further
# moves in this way is called **look-ahead**.
#
# The next cell compares the same six weights with and without look-ahead. It stops each game at 20,000 pieces.

# %%
game_with_preview = pk.make("tetris", preview=True)
agents = {"two steps": "study", "one step": "study:look_ahead=false"}
looking_ahead = pk.compare(game_with_preview, agents, games=20, max_moves=20_000)
looking_ahead

# %% test=true
assert looking_ahead.results["two steps"].table["cut_off"].sum() >= 17

# %% [markdown]
# With two steps, 19 of the 20 games were still going when we stopped them. That is one loss in about 400,000
# pieces. A single loss gives only a rough rate, but a game of 240 hours now looks possible. Our guess is that
# Sahu's program used a preview.
#
# Look-ahead is expensive. A piece has up to 34 placements, so two pieces have up to 34 × 34 = 1,156. Lesson 09
# studies that kind of search. Here we take the cheaper way to a better agent, which is to find better features.
#
# ## What the features miss
#
# An agent sees a position only through its features. If two positions have the same features, then no choice of
# weights can make it prefer one. The next cell shows two such boards.

# %%
tidy = small_game.parse("next T / ...... / ...... / #####. / #####. / #...#. / #####.")
messy = small_game.parse("next T / ...... / ...... / #####. / #.###. / ###.#. / ##.##.")
print("Their six features are the same:", features(tidy.rows, 0) == features(messy.rows, 0))
pk.show({"holes together": tidy, "holes apart": messy}, scale=0.9)

# %% [markdown]
# They are not equally good. Drop an I piece down the last column, and the left board clears three rows, while the
# right board clears only one.
#
# Pierre Dellacherie found a feature that sees this difference. Walk along a row, and count how often you step from
# a full cell to an empty one, or back. Those steps are the **row transitions**. A row has few of them when its
# empty cells lie together. Walking down the columns gives the **column transitions**. The diagram shows how the
# edges of the board are counted.

# %% [markdown] diagram="transition_counts"
# A row is walked from wall to wall, and the walls count as full, which gives this row 4 transitions. A column is
# walked from the empty sky to the full floor, which gives this column with one hole 3 transitions.

# %% [markdown]
# ### Exercise 03.5
#
# Return two numbers: the transitions of all the rows together, and then those of all the columns together. The
# walls and the floor count as full, and the sky above the board counts as empty. So a row that is empty has 2
# transitions, and a column without holes has 1.
#
# ```python
# transitions(("...", "#.#", ".##"))
# # should give (6, 5), which is 2 + 2 + 2 and 3 + 1 + 1
# ```


# %% exercise="03.5"
def transitions(rows: tuple[str, ...]) -> tuple[int, int]:
    """(row transitions, column transitions)."""

    ### BEGIN SOLUTION
    def changes(line: str) -> int:
        return sum(line[i] != line[i + 1] for i in range(len(line) - 1))

    across = 0
    for row in rows:
        across += changes("#" + row + "#")
    down = 0
    for x in range(len(rows[0])):
        column = "".join(row[x] for row in rows)
        down += changes("." + column + "#")
    return across, down
    ### END SOLUTION


# %%
pk.check("03.5", transitions)

# %%
your_transitions = pk.use("03.5", transitions)
for name, board in {"holes together": tidy, "holes apart": messy}.items():
    across, down = your_transitions(board.rows)
    print(f"{name}: {across} row transitions and {down} column transitions")

# %% [markdown]
# The row transitions tell the two boards apart, which none of Sahu's features could do. Dellacherie's player has
# six features too, with weights that he tuned by hand:
#
# | Name | What it is | Weight |
# |---|---|---|
# | `landing_height` | the height at which the middle of the piece came to rest | −1 |
# | `eroded_cells` | (rows cleared) × (cells of this piece that were in those rows) | +1 |
# | `row_transitions` | as you wrote it | −1 |
# | `column_transitions` | as you wrote it | −1 |
# | `holes` | as you wrote it | −4 |
# | `wells` | the depths of the wells, where a well 3 deep counts 1 + 2 + 3 | −1 |
#
# Thiery and Scherrer (2009) added two more: how deeply the holes are buried, and how many rows have a hole.
# They let a program tune the eight weights, and called their player BCTS, after their paper "Building
# Controllers for Tetris". All three agents use the same one-step greedy policy. In the next cell,
# `max_moves=0` lets every game run until it is lost.
#
# *Predict: on our board of 10 rows, how many times as many lines as Sahu's agent will these two clear?*

# %%
agents = {"BCTS": "bcts", "Dellacherie": "dellacherie", "Sahu": "study"}
three_players = pk.compare(game, agents, games=200, max_moves=0)
three_players

# %% test=true
mean_lines = three_players.table["mean"]
assert 30 < mean_lines["Dellacherie"] / mean_lines["Sahu"] < 40
assert 50 < mean_lines["BCTS"] / mean_lines["Sahu"] < 65

# %% [markdown]
# Dellacherie's player clears about 35 times as many lines, and BCTS nearly 60 times as many. The algorithm
# has not changed at all, only the features and their weights. (We changed several at once, so this does not
# show how much the transitions alone are worth.)
#
# Choosing features is called **feature engineering**. You have just seen one way to do it: find two positions
# that the agent confuses, and add a number that separates them.
#
# Now try to improve on Dellacherie's weights. Choose the speed "very fast", and remember from lesson 02 that one
# long game may be mere luck.

# %%
pk.sliders(game, game.agent("dellacherie").weights)

# %% [markdown]
# ## A heuristic without an evaluation function
#
# A heuristic can also name an action directly. In Suika you drop circles into a box, and two circles of the same
# type merge when they touch. We call a circle of the type that you hold a *twin*. So why not always drop onto a
# twin? Poelsma (2025) calls this rule *type matching*. The pictures draw each circle as a fruit, with its type on it.
#
# An action is the `x` at which you let go, a whole number from 0 to 499. `state.held` is the type that you hold.
# `state.visible` lists the circles that can be seen from above, each with its `type` and its `x`. In this pile, one
# twin is visible and another is hidden.

# %%
suika = pk.make("suika")
low_box = pk.make("suika", height=200)
pile = low_box.parse("next 3 1 / 3 60 23.1 / 5 150 38.5 / 3 300 23.1 / 6 300 92.4")
print("held: type", pile.held)
for circle in pile.visible:
    print(f"visible: type {circle.type} at x = {circle.x}")
pile

# %% [markdown]
# ### Exercise 03.6
#
# Choose one of the visible twins at random, and return its `x`, rounded to the nearest whole number with `round`.
# If no twin is visible, return a random whole number from 0 to 499.
#
# Draw all luck from `rng`, and none from `random` or `np.random`, so that the same seed always gives the same game.
# `rng.integers(n)` gives one of the whole numbers from 0 to `n - 1`.
#
# ```python
# type_matching(low_box, pile, np.random.default_rng(0))  # should give 60
# ```


# %% exercise="03.6"
def type_matching(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
    """Drop on a twin if one can be seen, and otherwise anywhere."""
    ### BEGIN SOLUTION
    twins = [circle.x for circle in state.visible if circle.type == state.held]
    if not twins:
        return int(rng.integers(500))
    return round(twins[rng.integers(len(twins))])
    ### END SOLUTION


# %%
pk.check("03.6", type_matching)

# %% [markdown]
# Watch its first 50 drops. Computers round numbers in slightly different ways, and that changes how circles
# roll. So your game and your figures may differ a little from a classmate's.

# %%
# NBVAL_IGNORE_OUTPUT
your_matching = pk.use("03.6", type_matching)
pk.play(suika, your_matching, seed=1, max_moves=50)

# %% [markdown]
# Now we measure it over 60 whole games. `suika.model()` is the same game with faster physics.
#
# *Predict: Poelsma's random player has a median score of 2,259, and the human player 5,076. What will type
# matching score?*

# %%
# NBVAL_IGNORE_OUTPUT
agents = {"type matching": your_matching, "random": "random"}
on_suika = pk.compare(suika.model(), agents, games=60)
published_medians = pk.published("suika")["median"]
for name, results in on_suika.results.items():
    our_median = np.median(results.scores)
    print(f"{name}: our median is {our_median:,.0f}, and Poelsma's {published_medians[name]:,.0f}")
on_suika

# %% test=true
for name, results in on_suika.results.items():
    assert 0.7 < np.median(results.scores) / published_medians[name] < 1.3

# %% [markdown]
# With one rule, the median is about halfway from random play to the human's. But a rule of this kind is hard
# to extend. It has nothing to say when no twin is visible, and it never asks which circles a drop will cover.
# An evaluation function can weigh such things against each other. Lesson 13 improves on this rule by
# simulating each drop.
#
# ## Write the whole greedy agent
#
# Your `best_placement` works only for Tetris, because it reads `rows`, `lines` and `lost`. Yet the algorithm
# in the box never mentions Tetris. If we move everything about the game into the feature function, then one
# agent can play any game. Even losing can be a feature. It is 1 if the move loses and 0 if not, and it has a
# huge negative weight.
#
# Write that agent now, from the box above Exercise 03.4. Use only these two calls:
#
# | Call | Returns |
# |---|---|
# | `game.afterstates(state)` | a list with one `(action, after, reward)` for each legal action |
# | `features(state, after, reward)` | a dict with the features of that move, under the same names as in `weights` |
#
# ### Exercise 03.7
#
# Return the action with the highest evaluation. There is always at least one legal action. Do not add the reward
# yourself: it counts only if `features` makes it a feature. The check plays 2048 on a board of 3×3 cells.
#
# ```python
# def only_lines(state, after, reward):
#     return {"rows_cleared": after.lines - state.lines}
#
# one_step_greedy(small_game, example, only_lines, {"rows_cleared": 1})
# # should give (2, 2)
# ```


# %% exercise="03.7"
def one_step_greedy(game: pk.Game, state: pk.State, features, weights: dict[str, float]):
    """The action with the highest linear evaluation, in any game."""
    ### BEGIN SOLUTION
    best_action = None
    best_evaluation = -np.inf
    for action, after, reward in game.afterstates(state):
        x = features(state, after, reward)
        evaluation = sum(weights[name] * x[name] for name in weights)
        if evaluation > best_evaluation:
            best_action = action
            best_evaluation = evaluation
    return best_action
    ### END SOLUTION


# %%
pk.check("03.7", one_step_greedy)

# %% [markdown]
# Let it play the full 2048. All that it needs is a feature function. Ours measures the reward, the empty
# cells, and a roughness like that of Tetris, because we expect that keeping similar tiles together leads to
# more merges. For roughness we use each tile's *rank*, which is 1 for a 2, 2 for a 4, 3 for an 8, and so on.
# The weights are a first guess.

# %%
your_greedy = pk.use("03.7", one_step_greedy)
twenty48 = pk.make("2048")


def tile_features(state: pk.State, after: pk.State, reward: float) -> dict[str, float]:
    ranks = after.ranks  # the 16 cells, row by row; an empty cell has the rank 0
    roughness = 0
    for cell in range(16):
        if cell % 4 < 3:  # it has a neighbour to its right
            roughness += abs(ranks[cell] - ranks[cell + 1])
        if cell < 12:  # it has a neighbour below
            roughness += abs(ranks[cell] - ranks[cell + 4])
    return {"reward": reward, "empty_cells": ranks.count(0), "roughness": roughness}


tile_weights = {"reward": 0.1, "empty_cells": 1, "roughness": -1}


def tile_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    return your_greedy(game, state, tile_features, tile_weights)


# %% [markdown]
# We compare it with random play, and with lesson 00's greedy agent, which sees only the reward.

# %%
agents = {"three features": tile_agent, "random": "random", "reward only": "greedy"}
on_2048 = pk.compare(twenty48, agents, games=200)
on_2048

# %% test=true
assert on_2048.table["mean"]["three features"] > 2 * on_2048.table["mean"]["reward only"]

# %% [markdown]
# The same algorithm that placed Tetris pieces now plays 2048, and with the two extra features it scores over
# twice as much as with the reward alone. Our guessed weights are unlikely to be the best ones. In lesson 04,
# a program tunes the weights.
#
# ## Summary
#
# - A feature measures one thing about a position. A linear evaluation function adds the features up, each
#   multiplied by its weight.
# - The one-step greedy policy evaluates the afterstate of every action, and takes the best. It works in any game
#   whose rules it can use to imagine a move.
# - An agent cannot tell apart positions that have the same features, whatever its weights are.
# - In Tetris, better features and weights gave over 30 times as many lines. Look-ahead also helped greatly,
#   but it costs many more evaluations for each move.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Invent a fourth feature for 2048, such as whether the largest tile is in a corner. Add it to `tile_features` and
# `tile_weights`, and test whether it helps. Then write a feature function with which `one_step_greedy` plays Tetris
# exactly as `best_placement` does. You will need a feature for `after.lost`.
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 5.3.1 for
#   evaluation functions. They call ours a *weighted linear function*, and write the features as $f_i(s)$.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 6.8 for afterstates,
#   and sections 9.4 and 9.5 for linear methods and their features. Those will be easier after lesson 07.
#
# **Sources.** Sachin Kumar Sahu, "The Bot - God of Tetris" (2018). Christophe Thiery and Bruno Scherrer, "Building
# Controllers for Tetris" (2009), which also describes Dellacherie's player. Julian Poelsma, "Creating an AI that
# plays Suika game" (2025).
