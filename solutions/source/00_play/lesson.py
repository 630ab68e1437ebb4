# %% [markdown]
# In this course you will write several such programs. Today you play a game yourself, and then write
# your first programs that play it.
#
# By the end you will be able to:
#
# - describe a game in terms of states, actions and rewards;
# - write the loop that runs a game, and three simple programs that play;
# - test your code, and find a bug in it.
#
# Click in the next cell, and press **Shift+Enter** to run it. After a few seconds, a game appears
# below the cell.

# %%
from collections.abc import Callable

import numpy as np

import puzzlekit as pk

game = pk.make("2048")
pk.play_yourself(game, seed=1)

# %% [markdown]
# This is 2048. Click the board, and use the arrow keys. Every tile slides as far as it can. Two equal
# tiles that meet merge into their sum, and that sum is added to your score. After each move a new tile
# appears: usually a 2, but one time in ten a 4. The game ends when no tile can slide or merge.
#
# **Play for about five minutes**, and notice how you choose your moves. Your game is saved after each
# move, so you can come back to it later. You may press **H** to ask a program what it would play, but
# your score then counts as one "with advice". After that, go down the page, and run each cell.
#
# # Sitting 1: the game loop
#
# *About 65 minutes.*
#
# ## A game, as a program sees it
#
# A position in a game is called a **state**. It holds everything that matters for the rest of the
# game: in 2048, the tiles on the board. The moves that you may make in a state are its legal
# **actions**. The next cell makes a state from text, in which a dot is an empty square, and prints its
# actions.

# %%
state = game.parse("""
    2  2  .  .
    4  .  .  .
    8  8  .  .
    16 4  .  .
""")
print(game.actions(state))
state

# %% [markdown]
# A move is legal if it slides or merges a tile, so all four are legal here. The actions come as a
# *tuple*, which is like a list that cannot be changed. When the game is over, the tuple is empty, and
# the state is called a **terminal state**.
#
# `game.step` makes a move, and returns two things: the next state, and the **reward**, which is the
# points that this one move earned. The new tile is random, so `game.step` also needs a *random number
# generator*, which we call `rng`. A generator starts from a number called its **seed**. The same seed
# always gives the same random numbers.
#
# *Predict: what is the reward for `"left"`? Guess before you run the cell.*

# %%
rng = np.random.default_rng(0)  # 0 is the seed
next_state, reward = game.step(state, "left", rng)
print("The reward is", reward)
pk.show({"state": state, "next state": next_state})

# %% [markdown]
# The two 2s made a 4, and the two 8s made a 16, so the reward is 4 + 16 = 20. Notice that `state` has
# not changed: a move always makes a new state. So a program can try several moves from the same state.
#
# ## The agent and the environment
#
# The player who chooses the actions is called the **agent**. Everything else is the **environment**:
# here, the game with its rules and its luck.

# %% [markdown] diagram="loop"
# The agent and the environment form a loop. The agent sees a state and sends an action. The environment
# answers with a reward and the next state, and the agent then chooses again.

# %% [markdown]
# The agent sees a state $s$, and chooses an action $a$. The environment answers with a reward $r$ and
# the next state, which is written $s'$ and read "s prime". Then $s'$ becomes the present state, and
# the loop repeats. One whole game, from the opening state to a terminal state, is an **episode**. Its
# *score* is the sum of its rewards.
#
# The rule by which an agent chooses its action in each state is called its **policy**. The aim of this
# course is to find policies that get high scores.

# %% [markdown]
# We call the package `puzzlekit` *the kit*. In the kit, an agent is a Python function. It gets the
# game, a state and a generator (for random choices), and returns one legal action. Here is a very
# simple one.
#
# (The words after each `:` and after `->` are *type hints*. They say what kind of value goes in and
# comes out, and do not change what the function does.)


# %%
def first_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """Always the first legal action."""
    return game.actions(state)[0]


pk.play(game, first_agent, seed=1)

# %% [markdown]
# Press **Play** to watch the episode. Here is the loop that made it, in *pseudocode*: the steps of an
# algorithm, without the details of a programming language. The arrow ← means "becomes", like `=` in
# Python.
#
# > **Algorithm: play one episode**
# >
# > ```text
# > s ← the opening state                      ◀ 00.1: all these lines
# > score ← 0
# > while s has legal actions:
# >     a ← the action that the agent chooses in s
# >     s′, r ← the next state and the reward, after a in s
# >     score ← score + r
# >     s ← s′
# > return score
# > ```
#
# ### Exercise 00.1
#
# Write the whole loop, and return the score. The argument `agent` is a function (a `Callable`), such as
# `first_agent`. You need these four calls:
#
# | Call | Gives |
# |---|---|
# | `game.start(rng)` | the opening state |
# | `game.actions(state)` | a tuple of the legal actions |
# | `agent(game, state, rng)` | the action that the agent chooses |
# | `game.step(state, action, rng)` | the next state and the reward |
#
# Replace the lines `# YOUR CODE HERE` and `raise NotImplementedError` with your code. Run that cell,
# and then the *check* under it, which tests your function. If it fails, read the next section.
#
# To try the function yourself, add a cell with the **+** button in the toolbar, and run:
#
# ```python
# play_game(game, first_agent, np.random.default_rng(0))  # should give 3236
# ```


# %% exercise="00.1"
def play_game(game: pk.Game, agent: Callable, rng: np.random.Generator) -> float:
    """Let the agent play one episode, and return the sum of its rewards."""
    ### BEGIN SOLUTION
    state = game.start(rng)
    score = 0
    while game.actions(state):
        action = agent(game, state, rng)
        next_state, reward = game.step(state, action, rng)
        score += reward
        state = next_state
    return score
    ### END SOLUTION


# %%
pk.check("00.1", play_game)

# %% [markdown]
# ## When a check fails
#
# A check gives a *verdict*: ○ not tried, ✓ right, or ✗ not right yet. You may try as often as you
# like, without losing points. Here is the verdict on a loop that has `score = reward` instead of
# `score += reward`.

# %% [markdown] diagram="verdict"
# A wrong verdict has five parts: which parts of the check passed, the likely mistake, the simplest case
# that fails, the right result beside yours, and a call that runs that case.

# %% [markdown]
# The bold sentence (2) is the check's guess at your mistake. If that is not enough:
#
# 1. Look at the case (3), and compare the two results (4).
# 2. Add `print(action, reward, score)` inside your loop. Run the function's cell again, because Python
#    uses the old version until you do.
# 3. Run `play_game(*pk.case("00.1"))` in a new cell (5). `pk.case` gives the arguments of the failing
#    case, and the `*` passes them to your function.
# 4. Find the first printed line that you did not expect. Fix the code, and remove the `print`.

# %% [markdown]
# **If a cell never finishes,** it shows `[*]` at its left. Press the stop button **■** in the toolbar,
# once. Then look for a loop whose condition never becomes false.
#
# **If you are stuck,** run `pk.hint("00.1")` in a new cell, and run it again for another hint. You can
# also just go on. Later cells call `pk.use`, which returns your function if it is right, and otherwise
# a working one from the kit.
#
# ## One episode is not enough
#
# The next cell uses your loop to play six episodes, each with its own seed.

# %%
play = pk.use("00.1", play_game)
for seed in range(6):
    score = play(game, first_agent, np.random.default_rng(seed))
    print(f"seed {seed}: score {score:,.0f}")

# %% [markdown]
# The best score is more than four times the worst, although the policy is the same. So one episode says
# little about an agent, and from now on we take the mean of many.
#
# ## Two ideas for a policy
#
# Players of 2048 often advise you to keep your large tiles in a corner. A simple way to do that is to
# prefer down and left.
#
# ### Exercise 00.2
#
# Return the first of `"down"`, `"left"`, `"right"` and `"up"` that is legal. The test
# `"down" in game.actions(state)` tells you whether down is legal.
#
# In this example, a `/` starts a new row. The tiles are already at the bottom, so down is not legal:
#
# ```python
# low_tiles = game.parse(". . . . / . . . . / . . . . / . 2 4 .")
# corner_agent(game, low_tiles, rng)  # should give "left"
# ```


# %% exercise="00.2"
def corner_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """The first of down, left, right and up that is legal."""
    ### BEGIN SOLUTION
    legal = game.actions(state)
    for action in ("down", "left", "right", "up"):
        if action in legal:
            return action
    ### END SOLUTION


# %%
pk.check("00.2", corner_agent)

# %% [markdown]
# That agent never looks at the numbers on the tiles. A second idea is to try each move in advance, and
# see what it would earn. For that, we split a move into two halves.

# %% [markdown] diagram="afterstate"
# A move has two halves. The slide is certain, and leads from the state to one afterstate. Then chance
# adds a new tile, which leads to one of many possible next states.

# %% [markdown]
# The first half is the slide, whose result is certain. The board just after the slide is called the
# **afterstate**. The second half is the random new tile, so one afterstate can lead to many next
# states.
#
# `game.afterstate(state, action)` makes only the first half, so it needs no `rng`. It returns the
# afterstate and the reward.

# %%
boards = {"state": state}
for action in game.actions(state):
    after, reward = game.afterstate(state, action)
    boards[f"{action}: reward {reward}"] = after
pk.show(boards, scale=0.5)

# %% [markdown]
# An agent that takes whatever looks best right now, with no thought for later moves, is called
# **greedy**.
#
# ### Exercise 00.3
#
# Write a greedy agent: return the legal action with the highest reward. If several actions tie, you
# may return any of them. Often every reward is 0, and the agent must still return a legal action. In
# this example, `state` is the first board above:
#
# ```python
# greedy_agent(game, state, rng)  # should give "left" or "right"
# ```


# %% exercise="00.3"
def greedy_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """The legal action with the highest reward."""
    ### BEGIN SOLUTION
    best_action = None
    best_reward = -np.inf  # minus infinity, which is lower than any reward
    for action in game.actions(state):
        _, reward = game.afterstate(state, action)
        if reward > best_reward:
            best_action = action
            best_reward = reward
    return best_action
    ### END SOLUTION


# %%
pk.check("00.3", greedy_agent)

# %% [markdown]
# The kit has a fourth agent, `"random"`, which picks any legal action at random. `pk.compare` lets
# each agent play 300 episodes, and compares it with the last one that we list.
#
# *Predict: put the four agents in order, from the best to the worst. Will any two be equally good?*

# %%
agents = {
    "greedy": pk.use("00.3", greedy_agent),
    "corner": pk.use("00.2", corner_agent),
    "random": "random",
    "first": first_agent,
}
comparison = pk.compare(game, agents, games=300)
comparison

# %% test=true
assert comparison.difference("greedy", "first").low > 0
assert (
    comparison.difference("corner", "first").low < 0 < comparison.difference("corner", "first").high
)
assert comparison.results["corner"].scores.mean() > 2 * comparison.results["random"].scores.mean()

# %% [markdown]
# The column "minus first" is each agent's mean score minus that of `first_agent`. "Cannot tell" means
# that this difference is small enough to be luck. (Lesson 01 explains the intervals.) In the plot,
# each box covers the middle half of an agent's scores.
#
# Corner and first both score more than twice as much as random. Our greedy agent is only about 10%
# better than first. Yours may differ, if it chooses another action when rewards tie.
#
# To see *why* one agent is better, watch two of them play from the same seed. Press **Play**, and look
# at where each keeps its largest tiles.

# %%
pk.watch(game, {"corner": agents["corner"], "random": "random"}, seed=1)

# %% [markdown] question="00.q1"
# **Question 1.** Which moves does `first_agent` prefer? Why does it do as well as the corner agent?
#
# ### BEGIN SOLUTION
# The actions come in the order up, left, right, down, so `first_agent` is the corner agent turned
# upside down: it packs its tiles into the top left corner instead of the bottom left. The rules do not
# care which way up the board is, so the two have exactly the same mean score in the long run.
# ### END SOLUTION

# %% [markdown]
# ### By hand: a greedy move
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the
# cell again. Another seed gives other numbers. These questions are for practice, and earn no points.

# %%
pk.quiz("00.a", seed=1, answer=None)

# %% [markdown]
# # Sitting 2: an agent of your own
#
# *About 45 minutes.* If you have closed Jupyter since sitting 1, Python has forgotten your functions.
# In that case click this cell, and choose *Run > Run All Above Selected Cell*.
#
# ## Looking ahead
#
# Sometimes a move earns nothing, but it puts two large tiles in line, so that the next move can merge
# them. A greedy agent cannot see that.
#
# An agent can look ahead, because `game.actions` and `game.afterstate` also work on an afterstate.
# They then act as if no new tile had appeared.

# %%
example = game.parse("""
    .  .  .  .
    .  .  .  .
    32 .  .  .
    .  32 2  .
""")
after_one, first_reward = game.afterstate(example, "left")
after_two, second_reward = game.afterstate(after_one, "down")
boards = {
    "state": example,
    f"left: reward {first_reward}": after_one,
    f"then down: reward {second_reward}": after_two,
}
pk.show(boards, scale=0.6)

# %% [markdown]
# The first move earns nothing, but it makes 64 points possible on the second. Another idea is to count
# the empty squares of an afterstate. `after.tiles` gives its 16 numbers, row by row, with 0 for an
# empty square.
#
# ### Exercise 00.4
#
# Write any agent that scores **5,300 or more** on average. The check plays 40 episodes.
#
# Try one idea, and measure it. Then watch an episode, look for a bad habit, and change one thing.
# `pk.evaluate` plays many episodes: for now, read only its row "mean score". Run each of these lines
# in a cell of its own:
#
# ```python
# pk.evaluate(game, my_agent, games=100)  # the mean score should be 5,300 or more
# pk.play(game, my_agent)
# ```


# %% exercise="00.4"
def my_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """Your own policy for 2048."""
    ### BEGIN SOLUTION
    totals = {}
    for action in game.actions(state):
        after, reward = game.afterstate(state, action)
        best_second_reward = 0
        for second_action in game.actions(after):
            _, second_reward = game.afterstate(after, second_action)
            best_second_reward = max(best_second_reward, second_reward)
        totals[action] = reward + best_second_reward
    return max(totals, key=totals.get)  # the action with the highest total
    ### END SOLUTION


# %%
pk.check("00.4", my_agent)

# %% [markdown]
# We measure your agent on 200 new episodes, and then watch one. If you have passed the check,
# `pk.record` puts the result on your scoreboard.

# %%
mine = pk.use("00.4", my_agent)
results = pk.evaluate(game, mine, games=200, seed=1)
pk.record("my first agent", results, exercise="00.4")
results

# %%
pk.play(game, mine, seed=1)

# %% [markdown] question="00.q2"
# **Question 2.** Watch the last fifty moves, and follow the largest tiles. What does the agent do that
# you would not? What would it have to know to avoid that?
#
# ### BEGIN SOLUTION
# The two-move agent takes any merge that it sees, even when that pulls its largest tile away from the
# edge. Small tiles then appear on both sides of the large ones and cannot reach each other, so the
# board fills up. The cost of such a move comes dozens of moves later, far beyond the two that it looks
# at. It would need a way to judge how *promising* a board is, apart from the rewards that it offers
# right now.
# ### END SOLUTION

# %% [markdown]
# ### By hand: two moves ahead
#
# Do on paper what an agent does when it looks ahead. It helps to draw the afterstate.

# %%
pk.quiz("00.b", seed=1, answer=None)

# %% [markdown]
# ## The scoreboard
#
# The scoreboard ranks your games and agents beside the kit's agents, and beside published studies. You
# do not need to know their names yet: later lessons show how they work. It also gives your latest and
# your best game. Below it, `pk.progress()` shows which exercises you have solved.

# %%
pk.scoreboard()

# %%
# NBVAL_IGNORE_OUTPUT
pk.progress()

# %% [markdown]
# ## Summary
#
# - An **agent** sees a **state** and chooses an **action**. The **environment** answers with a
#   **reward** and the next state. This repeats until the **episode** ends.
# - A **policy** is the rule by which an agent chooses. A **greedy** agent takes the highest reward now,
#   but an agent that looks further ahead can score much more.
# - A move has a certain half, which gives the **afterstate**, and a half that depends on chance.
# - Scores vary widely, so compare agents on many episodes.
# - When a check fails, read its verdict, and run the failing case with `pk.case`.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# # Optional: the other games
#
# *About 15 minutes, now or when a lesson first uses the game.* These four games also have states,
# actions and rewards. Make a few moves in each, to learn its rules. If you finish a game, run
# `pk.scoreboard()` again to see it there.
#
# ## Tetris
#
# Move the piece with ← and →, turn it with ↑, and drop it with ↓. With the mouse, point to move it,
# right-click to turn it, and click to drop it. As you aim, a hollow piece shows where it will land. A full row,
# which is called a *line*, disappears.
#
# - **Rewards:** 400, 1,000, 3,000 or 12,000 points for clearing one, two, three or four lines at once,
#   and 1 point for each row that a piece falls.
# - **The end:** you lose when a piece sticks out above the dashed line.
# - **The scoreboard counts** the lines that you clear.

# %%
pk.play_yourself(pk.make("tetris", height=10), seed=1)

# %% [markdown]
# ## Drop7
#
# Click a column to drop a disc into it. A *run* is an unbroken line of discs, across or down. A disc
# breaks when its number equals the length of a run that it is in. When it breaks, it cracks each grey
# disc beside it. A grey disc that is cracked twice gets a number.

# %% [markdown] diagram="drop7"
# In Drop7, dropping a 6 beside a 3 and a grey disc makes a run of three discs across. So the 3 breaks,
# earns 7 points, and cracks the grey disc beside it.

# %% [markdown]
# The discs above a broken disc fall, and some of them may break too. Each round of breaking is called
# a *wave*. Every ten drops, a row of grey discs rises from the floor, and the *level* goes up by 1.
# The dots under the board count the drops that are left until then.
#
# - **Rewards:** each disc that breaks earns 7 points in the first wave, 49 in the second, 343 in the
#   third, and so on.
# - **The end:** you lose when the rising floor would push a disc out at the top, or when the board is full.
# - **The scoreboard counts** the level that you reach.

# %%
pk.play_yourself(pk.make("drop7"), seed=1)

# %% [markdown]
# ## Suika
#
# Point at a place, and click to drop a fruit there. Each fruit is a circle with a number, which is its
# *type*. When two of the same type touch, they merge into one larger fruit of the next type. The strip
# under the box shows the order.
#
# - **Rewards:** a merge earns twice the type of the two fruit, so two 3s make a 4 and earn 6 points.
# - **The end:** you lose when a dropped fruit lands with its centre above the dashed line.
# - **The scoreboard counts** your score.
#
# The usual box is 600 pixels high. This one is lower, so that your first game is short.

# %%
pk.play_yourself(pk.make("suika", height=200), seed=1)

# %% [markdown]
# ## Sushi Go
#
# You play this card game against three programs. In each turn, every player keeps one card from their
# hand, and passes the rest to the next player. A round ends when the hands are empty.
#
# Click a card in your hand to choose it, and then press the **Play** button. After each round, a
# sheet shows how everyone scored. A hand that you have passed on stays face up, because you could
# remember its cards.
#
# | Card | Earns |
# |---|---|
# | egg, salmon, squid | 1, 2 and 3 points. These three cards are called *nigiri*. |
# | wasabi | nothing itself, but it triples your next nigiri |
# | tempura | 5 points for every two |
# | sashimi | 10 points for every three |
# | dumpling | 1, 3, 6, 10 or 15 points, for one to five of them |
# | maki | each card shows 1 to 3 rolls: 6 points for the most rolls in the round, 3 for the second most |
# | pudding | 6 points for the most at the end of the game, and −6 for the fewest |
# | chopsticks | nothing, but in a later turn you may choose two cards instead of one |
#
# - **The end:** after three rounds, the player with the highest score wins. The most puddings break a tie.
# - **The scoreboard counts** the share of your games that you win.

# %%
rival = "empirical"  # the name of one of the kit's agents
pk.play_yourself(pk.make("sushigo"), seed=1, against=rival)

# %% [markdown]
# # Going further
#
# ## Stretch
#
# Try to get the mean score of `my_agent` above 9,000. What happens if it plays `"up"` only when it
# must? What happens if it looks three moves ahead? Then try your `greedy_agent`, unchanged, in another
# game: `pk.play(pk.make("drop7"), greedy_agent)`.
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition (2018): sections 1.1 to 1.3
#   for the main ideas, section 3.1 for the agent and the environment, and section 6.8 for afterstates.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition (2020), chapter 2, on
#   agents and kinds of environment.
#
# 2048 is by Gabriele Cirulli (2014), Tetris by Alexey Pajitnov, Drop7 by Area/Code (2009), Suika by
# Aladdin X (2021), and Sushi Go by Phil Walker-Harding (2013). Lesson 01 lists the studies.
