# %% [markdown]
# By the end of this course you will have written several. Today you play, so that you know what
# there is to beat. Then you write the loop that runs every game in the course, and your first
# three agents.
#
# Click in the next cell and press **Shift+Enter** to run it. The very first run compiles the game,
# which takes a few seconds.

# %%
import numpy as np

import puzzlekit as pk

game = pk.make("2048")
pk.play_yourself(game, seed=1)

# %% [markdown]
# Click the board and use the arrow keys. Every tile slides as far as it can. Two equal tiles that
# meet merge into their sum, and that sum is added to your score. After each move a new tile appears:
# a 2, or one time in ten a 4. The game ends when nothing can move.
#
# **Play one game to the end.** Your score is kept. As you play, notice what you are trying to do:
# you will soon have to explain it to a computer.
#
# ## A game, as a program sees it
#
# A position is called a **state**. The things that you may do there are its **actions**.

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
# `"left"` is legal here because it merges tiles. A move that would change nothing is not in the list,
# and when the list is empty the game is over.
#
# `game.step` makes a move. It returns the next state and the **reward**: the points that this one move
# earned. It needs `rng`, a generator of random numbers, to place the new tile.
#
# *Predict: what is the reward for `"left"`?*

# %%
rng = np.random.default_rng(0)  # 0 is the seed: the same seed always gives the same luck
next_state, reward = game.step(state, "left", rng)
pk.show({"state": state, f"after left, with reward {reward}": next_state})

# %% [markdown]
# `state` is still what it was. States never change; a move makes a new one. That lets a program try
# a move, look at the result, and try another.
#
# ## An agent is a function
#
# An **agent** is anything that picks actions. Here it is a function that is given the game, a state and
# a generator, and returns one legal action. This one does not think at all:


# %%
def first_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    return game.actions(state)[0]


pk.play(game, first_agent, seed=1)

# %% [markdown]
# Press **Play**, or drag the slider. Behind that replay is a short loop, and you can write it.
#
# ### Exercise 00.1
#
# Play one game and return its score, which is the sum of its rewards.
#
# 1. `game.start(rng)` gives the opening state.
# 2. As long as there are legal actions, ask the agent for one: `agent(game, state, rng)`.
# 3. Make that move with `game.step`, and go on from the state that it returns.
#
# Replace the two marked lines with your code. Run the cell, then the check below it.


# %% exercise="00.1"
def play_game(game: pk.Game, agent, rng: np.random.Generator) -> float:
    """Let the agent play one game to its end, and return the score."""
    ### BEGIN SOLUTION
    state, score = game.start(rng), 0
    while game.actions(state):
        action = agent(game, state, rng)
        state, reward = game.step(state, action, rng)
        score += reward
    return score
    ### END SOLUTION


# %%
pk.check("00.1", play_game)

# %% [markdown]
# You never have to stay stuck. `pk.hint("00.1")`, in a new cell, opens one hint at a time. And
# `pk.use` hands back your function if it is right, or else a stand-in from the kit, so the rest of a
# lesson always runs.

# %%
play = pk.use("00.1", play_game)
[play(game, first_agent, np.random.default_rng(seed)) for seed in range(6)]

# %% [markdown]
# One agent, six seeds, and very different scores. A single game says little, so from now on we play
# hundreds. `pk.evaluate` is your loop, run on all of your computer's cores.

# %%
pk.evaluate(game, first_agent, games=200)

# %% [markdown]
# The **95% interval** is the range in which the agent's true mean score probably lies. Lesson 01 shows
# where it comes from, and explains the standard deviation, the quartiles and the median.
#
# ## Three ways to choose
#
# Ask a 2048 player for advice, and you will hear: keep your big tiles in a corner.
#
# ### Exercise 00.2
#
# Play `"down"` if it is legal. If not, play `"left"`; failing that `"right"`; and `"up"` only when
# nothing else is left.


# %% exercise="00.2"
def corner_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """The first legal move of down, left, right, up."""
    ### BEGIN SOLUTION
    legal = game.actions(state)
    for action in ("down", "left", "right", "up"):
        if action in legal:
            return action
    ### END SOLUTION


# %%
pk.check("00.2", corner_agent)

# %% [markdown]
# That agent never looks at the tiles. To look, we split a move in two. Your half, the slide, is certain,
# and its result is called the **afterstate**. The world's half, the new tile, is chance.
# `game.afterstate` does only your half, so it needs no `rng`.

# %%
options = {}
for action in game.actions(state):
    after, reward = game.afterstate(state, action)
    options[f"{action}: reward {reward}"] = after
pk.show({"state": state} | options, scale=0.5)

# %% [markdown]
# ### Exercise 00.3
#
# Write a **greedy** agent: one that takes the legal move with the highest reward. If several tie, any of
# them will do. Often no move earns anything, and the agent must still pick one.


# %% exercise="00.3"
def greedy_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """The legal move with the highest reward."""
    ### BEGIN SOLUTION
    best_action, best_reward = None, -1
    for action in game.actions(state):
        _, reward = game.afterstate(state, action)
        if reward > best_reward:
            best_action, best_reward = action, reward
    return best_action
    ### END SOLUTION


# %%
pk.check("00.3", greedy_agent)

# %% [markdown]
# `pk.compare` gives several agents the same seeds, and sets each beside the last one.
#
# *Predict: put corner, greedy, first and random in order. Are any two the same?*

# %%
agents = {
    "greedy": pk.use("00.3", greedy_agent),
    "corner": pk.use("00.2", corner_agent),
    "random": "random",
    "first": first_agent,
}
pk.compare(game, agents, games=300)

# %% [markdown]
# In the plot, each box holds the middle half of an agent's games, and the diamond is its mean.
#
# Corner and first cannot be told apart, and both are far ahead of random. Greedy is better, but not
# by much, although it is the only one that looks at the board.

# %% [markdown] question="00.q1"
# **Question 1.** `first_agent` was not meant to be clever. Why does it do as well as the corner
# strategy? (Look at the order in which `game.actions` lists the moves.)
#
# ### BEGIN SOLUTION
# The actions come in the order up, left, right, down, so `first_agent` is the corner strategy turned
# upside down: it packs its tiles into the top left corner instead of the bottom left. The rules do not
# care which way up the board is, so the two have exactly the same true mean. Any fixed order that
# avoids one direction keeps the big tiles together.
# ### END SOLUTION

# %% [markdown]
# ## Your turn
#
# ### Exercise 00.4
#
# Write any agent that scores **5,300 or more** on average. The check plays 40 games.
#
# What did you do when you played? You probably thought about the move after this one. An agent can do
# that too: `game.actions` and `game.afterstate` also work on an afterstate, as if no new tile had
# appeared. You can also judge a board by its tiles, with `after.tiles` (all 16, with 0 for an empty
# cell), `after.rows` and `after.columns`.
#
# Try an idea, measure it with `pk.evaluate(game, my_agent)`, watch it with `pk.play(game, my_agent)`,
# and mend what you see.


# %% exercise="00.4"
def my_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> str:
    """Your own way of playing 2048."""

    ### BEGIN SOLUTION
    def two_moves(action: str) -> float:
        after, reward = game.afterstate(state, action)
        follow_ups = [game.afterstate(after, second)[1] for second in game.actions(after)]
        return reward + max(follow_ups, default=0)

    return max(game.actions(state), key=two_moves)
    ### END SOLUTION


# %%
pk.check("00.4", my_agent)

# %%
mine = pk.use("00.4", my_agent)
results = pk.evaluate(game, mine, games=200, seed=1)
pk.record("my first agent", results, exercise="00.4")
results

# %%
pk.play(game, mine, seed=1)

# %% [markdown] question="00.q2"
# **Question 2.** Watch the last fifty moves of that game. What does the agent do that you would not?
# What would it have to know to avoid that?
#
# ### BEGIN SOLUTION
# The two-move agent takes any merge that it sees, even when that pulls its largest tile away from the
# edge. Small tiles then appear on both sides of the large ones and cannot reach each other, and the board
# clogs. The cost of such a move comes dozens of moves later, far beyond its look-ahead. It would need a
# way to judge how *promising* a board is, apart from the points on offer right now.
# ### END SOLUTION

# %% [markdown]
# ## The other games
#
# **Tetris.** Move the piece with ← and →, turn it with ↑, and drop it with ↓. A full row disappears. The game is lost when a piece
# sticks out above the dashed line. This board is half the usual height, and what counts is the lines that you clear.

# %%
tetris = pk.make("tetris", height=10)
pk.play_yourself(tetris, seed=1)

# %% [markdown]
# **Drop7.** A disc breaks when its number equals the length of the unbroken run that it sits in, across or down. A break cracks the grey discs
# beside it, and a second one opens them. Discs then fall, and may break in turn. Every ten drops the floor rises, and that is a new level. Last as long as you can.

# %%
drop7 = pk.make("drop7")
pk.play_yourself(drop7, seed=1)

# %% [markdown]
# **Suika.** Point, and click to drop. Two circles of the same number merge into the next, and earn twice that number. The game is lost when a circle lands above the dashed line. A whole game takes a while, so you may want to come back to it.

# %%
suika = pk.make("suika")
pk.play_yourself(suika, seed=1)

# %% [markdown]
# **Sushi Go.** You are seat 0, against three programs. Keep one card; then all the hands pass on. Each card says what it earns: two tempura make 5 points, and wasabi triples your next egg, salmon or squid. The most maki rolls in a round earn 6, and the second most 3. After three rounds, the most puddings earn 6 and the fewest lose 6. With chopsticks on your table, press *use chopsticks* to take a second card.

# %%
pk.play_yourself(pk.make("sushigo"), seed=1, against="empirical")

# %% [markdown]
# Every game has states, actions and rewards. So the loop that you wrote for 2048 plays all the solo games, and so does your greedy agent.
#
# *Predict: will being greedy help in Tetris and Drop7 too?*

# %%
for other in (tetris, drop7):
    actions = other.actions(other.start(rng))
    print(f"{other.name}: {len(actions)} actions at the start, such as {actions[-1]}")
    for name in ("greedy", "first"):
        scores = [play(other, agents[name], rng) for _ in range(100)]
        print(f"   {name:7} has a median of {np.median(scores):,.0f} points")

# %% [markdown]
# It helps in both. But these are each game's *points*. The scoreboard ranks Tetris by lines and Drop7 by level, as their studies do.

# %% [markdown]
# ## The scoreboard
#
# Your games and agents are ranked here beside the results of published studies, and the kit's own
# agents. It grows with every lesson. `pk.progress()` shows your exercises.

# %%
pk.scoreboard()

# %%
pk.progress()

# %% [markdown]
# ## Summary
#
# - A game is **states**, **actions** and **rewards**. An **agent** is a function from a state to an action.
# - A move has a certain half, which gives the **afterstate**, and a chance half.
# - One game proves nothing. Compare agents on many.
# - Points now are a poor guide to points later. Most of this course is about closing that gap.
#
# **Stretch.** Get `my_agent` past 9,000. What happens if it plays `"up"` only when it must? If it looks
# three moves ahead?
#
# **Sources.** 2048 is by Gabriele Cirulli (2014). Tetris is by Alexey Pajitnov, Drop7 by Area/Code (2009), Suika by Aladdin X (2021), and Sushi Go by Phil Walker-Harding (2013). The studies on the scoreboard are
# Minho Cho, Jason Andrade, Alyssa Lowe and Ethan Weaver, "New Approach on 2048" (2023); Adam Zaffram, "Reinforcement Learning in Drop7" (undated); Julian Poelsma, "Creating an AI that plays Suika game" (2025); Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated); and
# Erez Klein and Ben Friedmann, "Final Report – Drop7" (2018).
