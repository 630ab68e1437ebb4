# %% [markdown]
# In this project you build a program that plays four in a row, and you make it as strong as you can. At the end it climbs a
# ladder of five opponents. The last of them looks six moves ahead, and may think for as long as it likes. Your agent may look at
# only 300 positions for each move, so it must know more about the game.
#
# This is your board. Two players take turns to drop a disc into a column, and the first with four in a line wins. A striped cell is
# *blocked*: a disc falls past it, and no line runs through it. Click on a column, and try to beat the fourth opponent of the ladder.

# %%
import functools
import math

import numpy as np
from IPython.display import display

import puzzlekit as pk
from puzzlekit.arena import statistics

# %%
variant = pk.variant("P2", "default")

# %%
game = pk.make(variant["game"])
pk.play_yourself(game, against="alpha_beta:depth=4")

# %% [markdown]
# ## What you will write
#
# | Sitting | Exercise | You write | Points | Time |
# |---|---|---|---|---|
# | 1 | P2.1 | Alpha-beta with a depth limit | 12 | 60 minutes |
# | 1 | P2.2 | A move ordering | 8 | 50 minutes |
# | 2 | P2.3 | Iterative deepening on a budget | 8 | 40 minutes |
# | 2 | P2.4 | An evaluation function | 15 | 110 minutes |
# | 3 | P2.5 | Monte Carlo tree search | 12 | 70 minutes |
# | 4 | P2.6 | Your best agent, for the ladder | 20 | 90 minutes |
#
# Three written questions follow. Each exercise has several parts, and each part earns its own points.
#
# **Points come from what your code does.** A search is judged by its values, and by how many positions it makes. An evaluation or an agent
# is judged by its results in games. Nothing is judged by its speed, though the grader stops code that runs for very long. The grader uses
# this board, but draws its own random positions and games. A rung of a ladder that you reach here counts, unless your score in the grader's games falls
# clearly short of what the rung needs: by more than three standard errors.
#
# **The code must be your own.** You may paste in what you wrote in the lessons, and `pk.Table` is allowed. An answer that calls `puzzlekit.agents`, a
# built-in agent, `pk.train` or `pk.use` earns nothing.
#
# **Put your helpers and constants in the answer's cell.** An answer may use the imports above, and anything in your earlier answer cells. It must use the
# `game` that it is given as an argument, and not `variant`. If it needs a function that this page gives you, copy that into the cell. Each check brings its own versions of the other pieces, so you can do P2.1 to P2.5 in any order.
#
# If you are stuck, `pk.hint("P2.1")` gives a hint, and `pk.case("P2.1")` gives the arguments of the case that failed.
#
# ## The game
#
# Seat 0 has the X discs and moves first, and seat 1 has the O discs. The players always take turns, and one move by one player is a *ply*. A full board with
# no line is a draw. Rows are counted from the top and columns from the left, both from 0.
#
# | Write | To get |
# |---|---|
# | `game.actions(state)` | a tuple of the legal columns, from left to right; it is empty when the game is over |
# | `game.afterstate(state, column)` | the pair `(child, reward)`, where `child` is the next position; ignore the reward |
# | `game.player(state)` | the seat that is to move; at the end, the seat that did not move last |
# | `game.scores(state)` | a score for each seat: 1 for the winner and −1 for the loser, and otherwise `[0, 0]` |
# | `state.winner` | the seat that has won, or `None` |
# | `game.width`, `game.height` | the size of the board |
# | `state.cell(row, column)` | `"X"`, `"O"`, `"."` for an empty cell, or `"#"` for a blocked one |
# | `state.columns`, `state.rows` | a text for each column, read from the top; a text for each row |
# | `state.cells` | all the rows as one text, so `state.cells.count(".")` counts the empty cells |
# | `game.lines` | every line on which a player could win, each as four `(row, column)` pairs |
# | `game.read_lines(state)` | what each of those lines holds, in the same order, such as `"XX.O"` |
#
# A position never changes, and it can be a key of a dict. The examples use this small board, which is the same in every class.

# %%
small = pk.make("four", width=5, height=4, blocked=[(2, 4)])
example = small.parse("""
    . . . . .
    . . . . .
    . O O . #
    . X X . .
""")
print("the last line:", small.lines[-1], "holds", small.read_lines(example)[-1])
print("a disc in column 1 lands in row", example.columns[1].rfind("."))
example

# %% [markdown]
# ## What counts as a position
#
# **Each call of `game.afterstate` makes one position**, even if you have made the same one before. So does each call of `game.step`. Reading a
# position is free: you may look at its cells and lines as often as you like.
#
# Be careful with `game.afterstates(state)`, which has an *s* at its end. It makes *all* the children at once, so you pay for those that a cut-off would have skipped.
#
# `pk.counting_positions` counts for you. If you give it a limit, the call that would pass the limit raises `pk.OutOfPositions`. That
# error leaves a search at once, however deep the recursion is, and you can catch it outside.

# %%
with pk.counting_positions(small) as count:
    small.afterstate(example, 0)
    small.afterstates(example)
print("one child, and then all five:", count.positions)

try:
    with pk.counting_positions(small, limit=3) as count:
        for column in small.actions(example):
            small.afterstate(example, column)
except pk.OutOfPositions:
    print("stopped after", count.positions)

# %% [markdown]
# To keep the budget fair, **all looking ahead must go through the game**. Do not play moves on a board of your own, and do not keep
# positions from one move of a game for the next. Your teacher can see both in your code. You may keep tables that depend only on the board, such as the lines through each cell.
#
# # Sitting 1: alpha-beta
#
# *About 2 hours. Look back at lesson 17, sittings 1 and 3.*
#
# Your search will take an evaluation function and an order as arguments. Here are plain ones to start with. `count_lines` is from lesson 17: a line with $n$ discs
# of only one player is worth $n^2$ to that player.


# %%
def count_lines(game: pk.Game, state: pk.State, me: int) -> float:
    lead_of_x = 0
    for line in game.read_lines(state):
        if "O" not in line:
            lead_of_x += line.count("X") ** 2
        elif "X" not in line:
            lead_of_x -= line.count("O") ** 2
    return lead_of_x if me == 0 else -lead_of_x


def left_to_right(game: pk.Game, state: pk.State) -> list[int]:
    return list(game.actions(state))


def middle_first(game: pk.Game, state: pk.State) -> list[int]:
    middle = (game.width - 1) / 2
    return sorted(game.actions(state), key=lambda column: abs(column - middle))


# %% [markdown]
# One thing is new since lesson 17: the search itself gives a value to the end of a game, and that value depends on how far away the end is. If all
# wins were equal, an agent could see a win at every move and never take it.

# %% [markdown] diagram="ending_values"
# A search of depth 3. A win after one ply is worth 9,999, and a win after three plies 9,997, so the quicker win is chosen. A loss after two plies is
# worth minus 9,998. Only an unfinished game at the depth limit is evaluated.

# %% [markdown]
# ### Exercise P2.1
#
# Write `alpha_beta_search`. It searches `depth` plies from `state`, and returns the pair `(column, value)`: a best column, and its minimax value for the
# seat that is to move in `state`. The game is not over in `state`, and `depth` is at least 1. If several columns are equally good, return any of them.
#
# | Where the search stops | Value for the root's seat |
# |---|---|
# | That seat has won, $p$ plies below the root | $10{,}000 - p$ |
# | That seat has lost, $p$ plies below the root | $p - 10{,}000$ |
# | The board is full, and nobody has won | 0 |
# | The game goes on, `depth` plies below the root | `evaluate(game, position, seat)` |
#
# `evaluate` gives a number between −9,000 and 9,000, and its value for one seat is minus its value for the other. At every position, try the columns in the order of the list
# `order(game, position)`. The check also uses other boards.
#
# You may write max and min nodes, or *negamax*, in which one function serves both players and negates its children's values. Cut off once $\alpha \ge \beta$. After a
# cut-off you may return the best result or the bound, and at the root you may search each column afresh. The check allows for all of these. It refuses a search that prunes for only one player, or that
# uses `game.afterstates` below the root.
#
# ```python
# alpha_beta_search(small, example, 1, count_lines, left_to_right)  # should give (3, 14)
# alpha_beta_search(small, example, 4, count_lines, left_to_right)  # should give (3, 9997)
# ```


# %% exercise="P2.1"
def alpha_beta_search(game: pk.Game, state: pk.State, depth: int, evaluate, order) -> tuple:
    """A best column and its value, by an alpha-beta search that is `depth` plies deep."""
    ### BEGIN SOLUTION

    def negamax(position: pk.State, plies: int, alpha: float, beta: float) -> float:
        """The value of a position for the seat that is to move in it."""
        if position.winner is not None:
            return plies - WIN  # the other player has just won
        if not game.actions(position):
            return 0
        if plies == depth:
            return evaluate(game, position, game.player(position))
        best = -math.inf
        for column in order(game, position):
            child, _ = game.afterstate(position, column)
            best = max(best, -negamax(child, plies + 1, -beta, -alpha))
            alpha = max(alpha, best)
            if alpha >= beta:
                break
        return best

    best_column = None
    best_value = -math.inf
    for column in order(game, state):
        child, _ = game.afterstate(state, column)
        value = -negamax(child, 1, -math.inf, -best_value)
        if value > best_value:
            best_column = column
            best_value = value
    return best_column, best_value


WIN = 10_000
### END SOLUTION


# %%
pk.check("P2.1", alpha_beta_search)

# %% [markdown]
# The next cell counts your search's positions on the empty board. Then your search plays X at depth 4. Its opponent, `"simple"`, wins at once if it can, blocks
# your win if it must, and otherwise plays at random.


# %%
def searcher(depth: int, evaluate, order):
    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
        column, _ = alpha_beta_search(game, state, depth, evaluate, order)
        return column

    return agent


if pk.ready("P2.1"):
    print("depth   the whole tree   your search")
    for depth in range(1, 6):
        with pk.counting_positions(game) as count:
            alpha_beta_search(game, game.start(0), depth, count_lines, left_to_right)
        whole_tree = sum(game.width**plies for plies in range(1, depth + 1))
        print(f"{depth:5} {whole_tree:16,} {count.positions:13,}")
    display(pk.play(game, searcher(4, count_lines, left_to_right), seed=0, against="simple"))

# %% [markdown]
# ## Move ordering
#
# Alpha-beta prunes most when the best move comes first. On the usual board, `middle_first` is a fair guess, because the middle cells lie on the most lines. But
# a blocked cell removes every line through it, and so do the opponent's discs.

# %% [markdown] diagram="lines_through_cells"
# The number of lines through each cell, on the usual board and on one with two blocked cells. Without them the middle column is the best
# in every row. With them, the best cell of a row is often not the middle one.

# %% [markdown]
# ### Exercise P2.2
#
# Write `order_moves`. It returns a list with each legal column of `state` once, with the most promising for the player to move first. The game is not over.
#
# 1. If a column wins at once, such a column must come first.
# 2. Otherwise, if the opponent could win at once in some column, such a column must come first, because it blocks that win.
# 3. The rest is your design. The check's own alpha-beta uses your order and `count_lines`, to search some positions of your board to depth 5. You earn
#    points for staying within each of two limits on the positions that it makes. The cell after the check shows the limits.
#
# Any position that `order_moves` makes is counted too, so it is better to read the board. Lines that you can extend, and the opponent's lines that you can spoil, are
# a good place to start.
#
# ```python
# threatened = small.parse("..... / ..... / OO..# / XXX..")  # O is to move
# order_moves(small, threatened)[0]  # should give 3
# sorted(order_moves(small, threatened))  # should give [0, 1, 2, 3, 4]
# ```


# %% exercise="P2.2"
def order_moves(game: pk.Game, state: pk.State) -> list[int]:
    """The legal columns, with the most promising first."""
    ### BEGIN SOLUTION
    scores = column_scores(game, state)
    return sorted(scores, key=scores.get, reverse=True)


# What a disc is worth on a line that already has 0, 1, 2 or 3 discs of only one player.
EXTENDING = [1, 3, 6, 100_000]
SPOILING = [0, 1, 4, 1_000]


def column_scores(game: pk.Game, state: pk.State) -> dict[int, int]:
    """For each legal column, what a disc there does to the lines through its cell."""
    lines = game.read_lines(state)
    columns = state.columns
    through = lines_through(game)
    seat = game.player(state)
    scores = {}
    for column in game.actions(state):
        row = columns[column].rfind(".")
        numbers = through.get((row, column), [])
        scores[column] = sum([promise(lines[number], seat) for number in numbers])
    return scores


@functools.cache
def promise(line: str, seat: int) -> int:
    """What it is worth to a seat to add a disc to this line."""
    mine = line.count("XO"[seat])
    theirs = line.count("XO"[1 - seat])
    if mine and theirs:
        return 0
    return SPOILING[theirs] if theirs else EXTENDING[mine]


@functools.cache
def lines_through(game: pk.Game) -> dict[tuple, list[int]]:
    """For each cell, the places in `game.lines` of the lines that run through it."""
    through = {}
    for number, line in enumerate(game.lines):
        for cell in line:
            through.setdefault(cell, []).append(number)
    return through


### END SOLUTION


# %%
pk.check("P2.2", order_moves)

# %% [markdown]
# The next cell prints the two limits. The one after it runs your search on the check's positions, in three orders. (Your counts are the check's if you pass the root's $\alpha$
# down from one column to the next.) Then it plays the game from above again, two plies deeper.
#
# *Predict: will `middle_first` save more than half of the positions?*

# %%
print("The two limits are {:,} and {:,} positions.".format(*variant["ordering"]["limits"]))

# %%
if pk.ready("P2.1", "P2.2"):
    for order in (left_to_right, middle_first, order_moves):
        with pk.counting_positions(game) as count:
            for diagram in variant["ordering"]["positions"]:
                alpha_beta_search(game, game.parse(diagram), 5, count_lines, order)
        print(f"{order.__name__:14} {count.positions:7,}")
    display(pk.play(game, searcher(6, count_lines, order_moves), seed=0, against="simple"))

# %% [markdown]
# # Sitting 2: a budget, and knowing the game
#
# *About 2 hours and a half. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# ## Iterative deepening
#
# Which depth can you afford with 300 positions? That depends on the position, and you cannot know before you search. So search to depth 1, then to depth 2, and so on,
# until the budget runs out in the middle of a search. Then use the last search that finished. This is **iterative deepening**.

# %% [markdown] diagram="deepening"
# Iterative deepening on a budget of 300 positions. The searches of depths 1, 2 and 3 finish. The search of depth 4 runs out of
# positions and is thrown away, so the result is that of depth 3.

# %% [markdown]
# Each search costs a few times as much as the one before, so the shallow ones add little. They also help: the best column of one search is often the best of
# the next, so it should be tried first.
#
# ### Exercise P2.3
#
# Write `deepen`. Its argument `search` is a function like your `alpha_beta_search`. Call `search(game, state, depth, evaluate, order)` for the depths 1, 2, 3 and so on. Return
# `(column, value, depth)` for the deepest search that finished. The game is not over, and the budget is always enough for depth 1.
#
# 1. All the searches together may make at most `budget` positions. Go on until those are used up, unless rule 2 stops you.
# 2. Stop as soon as the value is certain. That is so when a search finds a win or a loss, which has a value above 9,000 or below −9,000. It is also so when the depth has reached
#    the number of empty cells.
# 3. At the root, each search after the first must start with the best column of the search before it. To arrange that, give `search` an order function of your own, which calls `order`.
#    It may put that column first below the root too, wherever the column is legal.
#
# ```python
# deepen(small, example, 5, count_lines, left_to_right, alpha_beta_search)  # should give (3, 14, 1)
# deepen(small, example, 300, count_lines, left_to_right, alpha_beta_search)  # should give (3, 9997, 3)
# ```


# %% exercise="P2.3"
def deepen(game: pk.Game, state: pk.State, budget: int, evaluate, order, search) -> tuple:
    """The column, value and depth of the deepest search that finishes within the budget."""
    ### BEGIN SOLUTION
    best_column = None

    def best_first(game: pk.Game, position: pk.State) -> list[int]:
        columns = order(game, position)
        if position is state:
            return sorted(columns, key=lambda column: column != best_column)
        return columns

    try:
        with pk.counting_positions(game, limit=budget):
            for depth in range(1, state.cells.count(".") + 1):
                best_column, value = search(game, state, depth, evaluate, best_first)
                finished_depth = depth
                if abs(value) > 9_000:
                    break
    except pk.OutOfPositions:
        pass  # the unfinished search is thrown away
    return best_column, value, finished_depth
    ### END SOLUTION


# %%
pk.check("P2.3", deepen)

# %% [markdown]
# Now your search plays on a budget. The cell prints how deep it looks at each move of one game.


# %%
def deepener(budget: int, evaluate, order):
    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
        column, _, _ = deepen(game, state, budget, evaluate, order, alpha_beta_search)
        return column

    return agent


if pk.ready("P2.1", "P2.3"):
    plain_agent = deepener(300, count_lines, middle_first)
    replay = pk.play(game, plain_agent, seed=0, against="alpha_beta:depth=2")
    print("The depth at each of your moves:", end=" ")
    for state in replay.states[:-1:2]:
        _, _, depth = deepen(game, state, 300, count_lines, middle_first, alpha_beta_search)
        print(depth, end=" ")
    display(replay)

# %% [markdown]
# ## What decides a game?
#
# A **threat** is an empty cell that would complete a player's line. If a disc can land there now, the opponent simply blocks it. A threat higher up is more dangerous, because
# it lasts: the opponent cannot play in the cell under it without losing. So the players fill the other columns, until somebody has no other move. To be forced to make a move that
# harms you is called **zugzwang**.

# %% [markdown] diagram="zugzwang"
# X has a threat in the only open column, with one empty cell under it. If O is to move, O must play under the threat, and X wins. So who
# gets a cell depends on whether an odd or an even number of other cells is filled before it.

# %% [markdown]
# You can work out early in the game who would get a cell in this way. Suppose that the board has 40 cells that are not blocked, and that 2 of them are above our cell in its column. If all
# the other columns fill up first, our cell takes disc number $40 - 2 = 38$. X plays the odd-numbered discs, and O the even-numbered ones. So a threat in this cell is worth much
# more to O than to X. Victor Allis (1988) used such rules to solve the usual board, where they depend only on the row. On your board, the blocked cells change the count.
#
# `count_lines` knows none of this. Here are some questions that a better evaluation could ask:
#
# - Can the player to move win at once? Does the other player have two threats that can be played now?
# - Whose threats are in cells that they would get? Which lines with two discs could make such a threat later?
# - Is a threat directly above one of the opponent's, so that it comes too late? Is it directly above one of the same player's?
# - Is a line that runs down a column worth as much as the others?
#
# ### Exercise P2.4
#
# Write `evaluate_position`. It returns a number that says how good `state` is for the seat `me`: the higher, the better. The game is not over in `state`, and either seat
# may be the one to move. The check requires two things: it must not make any positions, and **one seat's value must be the negative of the other's**, in every position. To use it in your own
# search, also keep it between −9,000 and 9,000.
#
# The check puts your evaluation into a search of its own, which is only 2 plies deep, and breaks ties at random. That search plays 40 games against the built-in agent `"simple"`, and 140 against
# `"alpha_beta:depth=4"`, which uses `count_lines`. Each game starts with four random moves, and each such opening is played from both seats. A win scores 1, a draw ½, and a loss 0.
# Each *rung* of the ladder needs a mean score, which the cell after the check shows. A copy of `count_lines` should reach the second rung of four.
#
# The check calls your function tens of thousands of times. If that takes long, put `@functools.cache` above any helper that depends only on the game, or only on a line's text.
#
# ```python
# x_wins_next = small.parse("..... / ..... / OO..# / OXXX.")
# evaluate_position(small, x_wins_next, 0) > 0  # should give True
# evaluate_position(small, example, 0) + evaluate_position(small, example, 1)  # should give 0
# ```


# %% exercise="P2.4"
def evaluate_position(game: pk.Game, state: pk.State, me: int) -> float:
    """How good an unfinished position is for the seat `me`."""
    ### BEGIN SOLUTION
    lines = game.read_lines(state)
    lead = sum(map(line_worth, lines, line_owners(game)))
    if not THREES.keys().isdisjoint(lines):
        threats = find_threats(game, lines)
        lead += threat_worth(game, state, threats, "X") - threat_worth(game, state, threats, "O")
    lead = max(-8_000, min(8_000, lead))
    return lead if me == 0 else -lead


# Each line that needs one more disc: whose it is, and the place of its empty cell.
THREES = {disc * gap + "." + disc * (3 - gap): (disc, gap) for disc in "XO" for gap in range(4)}
OTHER = {"X": "O", "O": "X"}


@functools.cache
def cell_owners(game: pk.Game) -> dict[tuple, str]:
    """Who gets each cell, if all the other columns fill up first."""
    empty_board = game.start(0)
    owners = {}
    for column, signs in enumerate(empty_board.columns):
        for row in range(game.height):
            disc_number = empty_board.cells.count(".") - signs[:row].count(".")
            owners[row, column] = "X" if disc_number % 2 == 1 else "O"
    return owners


@functools.cache
def line_owners(game: pk.Game) -> list[str]:
    """Who gets the cells of each line. A line down a column is easy to block, so nobody does."""
    owners = []
    for line in game.lines:
        is_vertical = line[0][1] == line[1][1]
        owners.append("----" if is_vertical else "".join(cell_owners(game)[cell] for cell in line))
    return owners


@functools.cache
def line_worth(line: str, owners: str) -> int:
    """What a line is worth to X. It is worth more to a player who would get its empty cells."""
    if ("X" in line) == ("O" in line):
        return 0
    disc = "X" if "X" in line else "O"
    owned = sum(sign == "." and owner == disc for sign, owner in zip(line, owners, strict=True))
    worth_by_discs = {1: 2 + 4 * owned, 2: 12 * 2**owned, 3: 12}  # a threat is counted elsewhere
    worth = worth_by_discs[line.count(disc)]
    return worth if disc == "X" else -worth


def find_threats(game: pk.Game, lines: list[str]) -> dict[str, set]:
    """The cells that would complete a line, for each player."""
    threats = {"X": set(), "O": set()}
    for cells, line in zip(game.lines, lines, strict=True):
        if line in THREES:
            disc, gap = THREES[line]
            threats[disc].add(cells[gap])
    return threats


def threat_worth(game: pk.Game, state: pk.State, threats: dict[str, set], disc: str) -> int:
    """What one player's threats are worth to that player."""
    worth = 0
    to_be_blocked = 0
    for row, column in threats[disc]:
        cells_under = state.cells[column :: game.width].count(".", row + 1)
        has_another_above = (row - 1, column) in threats[disc]
        if cells_under == 0 and disc == "XO"[game.player(state)]:
            return 7_000  # it wins at once
        if cells_under == 0:
            to_be_blocked += 2 if has_another_above else 1
            worth += 40
        elif (row + 1, column) not in threats[OTHER[disc]]:
            is_owned = cell_owners(game)[row, column] == disc
            worth += 200 - 20 * cells_under if is_owned else 40
            worth += 80 if has_another_above else 0
    return 3_000 if to_be_blocked > 1 else worth


### END SOLUTION


# %%
pk.check("P2.4", evaluate_position)

# %%
for rung, needs in variant["evaluation"].items():
    print(f"The rung '{rung}' needs a mean score of {needs:.2f}.")

# %% [markdown]
# To compare two of your own ideas, use `match`. It plays random openings from both seats, and prints the first agent's mean score with its 95% interval. Either agent may be
# the name of a built-in agent, as in `match(yours, "alpha_beta:depth=4", 20)`. Change one thing at a time, and believe
# only a difference that is larger than the interval (lesson 02). If you tune on `pk.check` alone, you may fit its particular games.


# %%
def match(agent, opponent, games: int, seed: int = 0) -> str:
    if isinstance(agent, str):
        agent = game.agent(agent)
    if isinstance(opponent, str):
        opponent = game.agent(opponent)
    rng = np.random.default_rng(seed)
    scores = []
    for _ in range(games // 2):
        opening = game.start(0)
        for _ in range(4):
            opening, _ = game.afterstate(opening, rng.choice(game.actions(opening)))
        for seat in (0, 1):
            state = opening
            while game.actions(state):
                player = agent if game.player(state) == seat else opponent
                choice = player(game, state, rng)
                column = choice.action if isinstance(choice, pk.Choice) else choice
                state, _ = game.afterstate(state, column)
            scores.append((game.scores(state)[seat] + 1) / 2)
    return str(statistics.share(scores))


# %%
if pk.ready("P2.1", "P2.4"):
    yours = searcher(2, evaluate_position, middle_first)
    plain = searcher(2, count_lines, middle_first)
    print("Your evaluation against count_lines, both at depth 2:", match(yours, plain, 100))
    display(pk.play(game, yours, seed=0, against="alpha_beta:depth=4"))

# %% [markdown]
# # Sitting 3: Monte Carlo tree search
#
# *About 80 minutes. Look back at lesson 14. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# MCTS needs no evaluation function and no order. It judges a position by playing on at random, which is called a *rollout*. But every move of a rollout makes a position,
# so one iteration can cost as much as a whole alpha-beta search of depth 2.

# %% [markdown] diagram="iteration_cost"
# What one iteration of MCTS costs. Selection is free, because each node keeps its position. Expansion makes one position, and the rollout
# makes one for each of its moves. Backpropagation is free.

# %% [markdown]
# ### Exercise P2.5
#
# Write `tree_search`, the whole of MCTS with UCB (also called UCT). Return a dict from each legal action of `state` to the visits of that child of the root. The game is not over, and
# the budget is always enough to visit each child. You will need nodes of your own.
#
# 1. **Selection.** While a node has children and no untried action, go to the child with the highest $\text{total}/n + k\sqrt{\ln(N) / n}$. Here $n$ is the child's visits, and $N$ is its parent's.
# 2. **Expansion.** If the node has an untried action, add the child for one such action, and go to it.
# 3. **Simulation.** Play uniformly random moves from there to the end of the game. Draw each with `actions[rng.integers(len(actions))]`.
# 4. **Backpropagation.** Add a visit to each node on the path. To its total, add the ending's `game.scores` entry for the seat that moved *into* that node.
#
# Stop when you have made `budget` positions, and throw away the iteration that is unfinished. An iteration that selects an ending makes no position, so also stop after `budget` iterations.
#
# The check also uses small games that you have not seen, in which two players take turns, and scores lie between −1 and 1. So use only `game.actions`, `game.afterstate`, `game.player` and `game.scores`.
#
# ```python
# x_wins_next = small.parse("..... / ..... / OO..# / OXXX.")
# visits = tree_search(small, x_wins_next, 300, 1.4, np.random.default_rng(0))
# sorted(visits)  # should give [0, 1, 2, 3, 4]
# max(visits, key=visits.get)  # should give 4
# ```


# %% exercise="P2.5"
def tree_search(
    game: pk.Game, state: pk.State, budget: int, k: float, rng: np.random.Generator
) -> dict:
    """The visits of each action at the root, after MCTS on a budget of positions."""
    ### BEGIN SOLUTION
    root = TreeNode(game, state, mover=None)
    try:
        with pk.counting_positions(game, limit=budget):
            for _ in range(budget):
                run_iteration(game, root, k, rng)
    except pk.OutOfPositions:
        pass  # nothing of the unfinished iteration has been counted
    return {action: child.visits for action, child in root.children.items()}


class TreeNode:
    """A position in the tree. `total` adds up the scores of `mover`, who moved into it."""

    def __init__(self, game: pk.Game, position: pk.State, mover: int | None) -> None:
        self.position = position
        self.mover = mover
        self.untried = list(game.actions(position))
        self.children = {}
        self.visits = 0
        self.total = 0

    def best_child(self, k: float) -> "TreeNode":
        def ucb(child: TreeNode) -> float:
            return child.total / child.visits + k * math.sqrt(math.log(self.visits) / child.visits)

        return max(self.children.values(), key=ucb)


def run_iteration(game: pk.Game, root: TreeNode, k: float, rng: np.random.Generator) -> None:
    """Select, expand, simulate and backpropagate, once."""
    path = [root]
    while path[-1].children and not path[-1].untried:
        path.append(path[-1].best_child(k))

    leaf = path[-1]
    if leaf.untried:
        action = leaf.untried.pop(rng.integers(len(leaf.untried)))
        position, _ = game.afterstate(leaf.position, action)
        leaf.children[action] = TreeNode(game, position, game.player(leaf.position))
        path.append(leaf.children[action])

    ending = path[-1].position
    while actions := game.actions(ending):
        ending, _ = game.afterstate(ending, actions[rng.integers(len(actions))])
    scores = game.scores(ending)

    root.visits += 1
    for node in path[1:]:
        node.visits += 1
        node.total += scores[node.mover]


### END SOLUTION


# %%
pk.check("P2.5", tree_search)

# %% [markdown]
# Now your MCTS plays the most visited column, with 3,000 positions for each move. The replay shows the visits of each column.


# %%
def showing_visits(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
    visits = tree_search(game, state, 3000, 1.0, rng)
    return pk.Choice.best(visits)


if pk.ready("P2.5"):
    display(pk.play(game, showing_visits, seed=0, against="simple"))

# %% [markdown]
# Next it plays your iterative deepening with `count_lines`, which keeps its budget of 300 positions. This can take half a minute.
#
# *Predict: with 500 positions, will MCTS play as well as alpha-beta does with 300?*


# %%
def mcts_agent(budget: int):
    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
        visits = tree_search(game, state, budget, 1.0, rng)
        return max(visits, key=visits.get)

    return agent


if pk.ready("P2.1", "P2.3", "P2.5"):
    plain_agent = deepener(300, count_lines, middle_first)
    for budget in (500, 3000):
        print(f"MCTS with {budget:5,} positions scores", match(mcts_agent(budget), plain_agent, 20))

# %% [markdown]
# A match of 20 games can show only a large difference. If the whole interval lies below 0.5, MCTS is the weaker player on that budget. If the interval includes 0.5, you cannot
# tell which is stronger. To find the budget at which the two are equal, you would need hundreds of games.

# %% [markdown]
# # Sitting 4: the ladder
#
# *About 2 hours, with the questions. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# These are your five opponents. They have no budget, and they choose at random among equally good moves.
#
# | Rung | Built-in agent | How it plays | Games |
# |---|---|---|---|
# | 5 | `"alpha_beta:depth=6"` | alpha-beta with `count_lines`, 6 plies deep | 44 |
# | 4 | `"alpha_beta:depth=4"` | the same, 4 plies deep | 24 |
# | 3 | `"alpha_beta:depth=2"` | the same, 2 plies deep | 20 |
# | 2 | `"simple"` | wins at once, or blocks, or else plays at random | 12 |
# | 1 | `"random"` | any legal column | 10 |
#
# The matches are played as in P2.4. They are short, so luck decides when your agent is near the score that a rung needs. The sure way up is an agent that is truly stronger.
#
# Rungs 1 to 3 are set *below* the scores of a plain agent on your board, which searches 3 plies deep with `count_lines`. Rungs 4 and 5 are set *above* its scores. That is why rung 4
# needs a higher score than rung 3, although its opponent is stronger.

# %%
for rung, (opponent, needs) in enumerate(variant["ladder"].items(), start=1):
    print(f"Rung {rung}: a mean score of {needs:.2f} against {opponent}")

# %% [markdown]
# ### Exercise P2.6
#
# Write `champion`, an agent that returns a legal column. It may make at most **300 positions for each move**, and one more ends the match with no points. It plays both seats. Any method is allowed, and any luck must come from `rng`.
#
# Start by joining your earlier answers, and see how high that climbs. Iterative deepening with a copy of `count_lines` should reach rung 3 or 4. To go higher, improve your evaluation, or spend the
# budget better. Here are some ideas:
#
# - When a player can win, or must block, only one column is worth searching. Write a second ordering function that leaves the others out, because `order_moves` must still list every column.
# - Iterative deepening makes the shallow positions again and again. A dict from `(position, column)` to the child would save those. Copy your search into this cell under a new name, and give it the dict.
#   This is allowed within one move, so start a new dict for each move.
# - Different orders of moves lead to the same position. A **transposition table** is a dict that keeps what the search has found about each position, such as its best column.
# - The unfinished search may already have found a better column.
#
# The check plays 110 games, so it can take a minute.
#
# ```python
# x_wins_next = small.parse("..... / ..... / OO..# / OXXX.")
# champion(small, x_wins_next, np.random.default_rng(0))  # should give 4
# ```


# %% exercise="P2.6"
def champion(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
    """The best column that can be found with at most 300 positions."""
    ### BEGIN SOLUTION
    columns = worth_searching(game, state)
    if len(columns) == 1:
        return columns[0]
    column, _, _ = deepen(game, state, 300, evaluate_position, worth_searching, alpha_beta_search)
    return column


def worth_searching(game: pk.Game, state: pk.State) -> list[int]:
    """Only the win or the block, if there is one; and otherwise all columns, the best first."""
    scores = column_scores(game, state)
    columns = sorted(scores, key=scores.get, reverse=True)
    is_forced = scores[columns[0]] >= SPOILING[3]
    return columns[:1] if is_forced else columns


### END SOLUTION


# %%
pk.check("P2.6", champion)

# %% [markdown]
# Watch your agent play X against the top of the ladder. Change the seed to see other games. A lost game often shows what your evaluation does not know.

# %%
if pk.ready("P2.6"):
    replay = pk.play(game, champion, seed=0, against="alpha_beta:depth=6")
    print("The positions made for each of your moves:", end=" ")
    for state in replay.states[:-1:2]:
        with pk.counting_positions(game) as count:
            champion(game, state, np.random.default_rng(0))
        print(count.positions, end=" ")
    display(replay)

# %% [markdown]
# Can you beat what you have built?

# %%
if pk.ready("P2.6"):
    display(pk.play_yourself(game, against=champion))

# %% [markdown]
# ## Questions
#
# Answer each in a short paragraph. Add cells for any experiments that you need.

# %% [markdown] question="P2.q1"
# **Question 1.** Name the feature of your evaluation that you think matters most, and say how the blocked cells of your board affect it. Then remove it, and measure the difference with `match`.
# Give the score, its interval and the number of games. What can you conclude?
#
# ### BEGIN SOLUTION
# The worked evaluation gives more to a threat, or to a line that could make one, if its player would get the empty cells once the other columns are full. Each blocked cell swaps the owner of every other cell, except for those under it in its own column. That this feature matters most is a guess: the match in sitting 2 measures only the whole evaluation against `count_lines`. To test the guess, make a copy that ignores the owners, and run `match` between the two at depth 2, for 400 games. A full answer quotes that score with its interval, which is about ±0.05. If the interval lies above 0.5, the feature helps at this depth on this board. If it includes 0.5, the games do not show a difference, which is not the same as showing that there is none.
# ### END SOLUTION

# %% [markdown] question="P2.q2"
# **Question 2.** Use the scores that your MCTS got in sitting 3. About how many iterations does it get from 300 positions early in a game, and what does that mean for its tree? Describe a game or a situation in which you
# would still choose MCTS.
#
# ### BEGIN SOLUTION
# An early rollout lasts about 20 moves, so 300 positions pay for about 15 iterations. That is about two for each column: the tree hardly reaches the opponent's replies, and each mean rests on one or two random games. Alpha-beta looks about three plies ahead for the same cost, and its evaluation is free in this budget. That fits the low score of MCTS on the small budget, although 20 games cannot say on which budget it would catch up. I would choose MCTS where I cannot write a good evaluation, as in a new game or in Go, or where there are so many actions that alpha-beta cannot get deep.
# ### END SOLUTION

# %% [markdown] question="P2.q3"
# **Question 3.** A better order never changes the value that `alpha_beta_search` finds. Why can it still make `champion` stronger? And in what way is a budget of positions unfair, compared with a budget of time?
#
# ### BEGIN SOLUTION
# At a fixed depth, the order changes only the cost. On a budget, a lower cost lets a deeper search finish, and that search can find a different and better column. The budget counts positions, but not the work that is done on each. So it favours a slow, thorough evaluation and order, which a clock would punish, and it is hard on MCTS, whose many positions are each very cheap. Its advantage is that the result is the same on every computer.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Alpha-beta finds the minimax value, and a good order lets it do so with far fewer positions.
# - Iterative deepening turns a search of fixed depth into one that fits any budget.
# - An evaluation can know about things that lie far beyond the depth limit, such as who will get a cell.
# - MCTS needs only the rules, and pays for that with many more positions.
#
# Before you hand in, save the notebook, and run `pk.validate("P2")` in a new cell. It marks the notebook as the grader will.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020), sections 5.2 to 5.4, for move ordering, transposition tables, evaluation functions and MCTS.
# - Victor Allis, *A Knowledge-based Approach of Connect-Four* (master's thesis, 1988), for threats and zugzwang.
