# %% [markdown]
# A *capstone* is a project that brings together what you have learned. Until now, each lesson has told you which
# method to use, but here you choose. You pick a game whose rules have been changed, build an agent for it, enter a tournament,
# and write a short report. This page takes one small example through all of those steps, and your project
# then follows the same ones.
#
# By the end you will be able to:
#
# - choose a method that suits a new game;
# - build an agent in steps, and measure each step fairly;
# - hand in an entry that runs, with a report that claims no more than you have shown.
#
# Our example is 2048 on a board of 3×3 cells. Run the cell, click the board, and play with the arrow keys.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents.expectimax import expectimax

game = pk.make("2048-cramped")
pk.play_yourself(game, seed=1)

# %% [markdown]
# ## The plan
#
# The project has six stages, called *milestones*. Do them in order. If you have too little time, leave out
# milestone 4, but always write the report.
#
# | Milestone | You have finished it when | Hours |
# |---|---|---|
# | 1. Baselines | you have played your game by hand, and measured two of the kit's agents on it | ½ to 1 |
# | 2. A first agent | a simple agent beats random play, and `pk.pack` can save it as a tournament entry | 1 to 2 |
# | 3. Tuning | a program has tuned or trained it, on seeds that you will not test on | 1 to 2 |
# | 4. One improvement | you have watched it lose, changed one thing, and measured the change | 2 to 3 |
# | 5. The entry | `entry.zip` holds your final agent, and has passed its trial games | ½ |
# | 6. The report | you have answered the three questions at the end of this page | 1 to 1½ |
#
# ## Milestone 1: choose a game, and measure the baselines
#
# A *variant* is one of the course's games with a changed board or a changed goal. There are five. Your
# instructor may have chosen one for the whole class, and the next cell tells you if so.
#
# | Variant | What has changed | Ranked by |
# |---|---|---|
# | `2048-cramped` | The board has 3×3 cells. | score |
# | `tetris-sprint` | It ends at 40 lines. One row cleared alone earns 400 points, but four at once earn 12,000. | score |
# | `drop7-sprint` | It ends after six levels. Long chains earn far more than short ones. | score |
# | `suika-crowd` | The box is low, and the score is the number of circles in it. A merge turns two circles into one, so it costs a point. | score |
# | `sushigo-diet` | The player with the lowest score wins. | share of wins |

# %%
print("Your class plays:", pk.capstone_game() or "any of the five")

# %% [markdown]
# A score means little until you know what simple agents get. Those are your *baselines*. Use a random player, and
# the kit's agent `"best"`. In our example, `"best"` searches two moves ahead and counts only points. In
# `sushigo-diet` it searches for the lowest score. In the other three variants it still plays for the goal of the
# original game, so it may do badly.

# %%
baselines = pk.compare(game, {"the kit's best": "best", "random": "random"}, games=100, seed=1)
baselines

# %% [markdown]
# ### Scores to aim at
#
# The next table gives the mean result of both baselines in every variant, with its 95% interval: 188 ± 20
# means 168 to 208. For `sushigo-diet`, the result is the share of the games that are won. Beside the
# baselines is a simple agent that plays for the *new* goal.
#
# First try to beat random play, then both baselines, and then the simple agent. In `drop7-sprint` the last
# two aims are about the same, because neither the simple agent nor `"best"` is clearly the better. In `sushigo-diet`,
# `"best"` is far stronger than the simple agent, so it is your last aim.
#
# | Variant | Random | The kit's `"best"` | A simple agent | How the simple agent plays |
# |---|---|---|---|---|
# | `2048-cramped` | 188 ± 20 | 792 ± 72 | 2,010 ± 170 | It searches two moves ahead, and likes similar tiles side by side. |
# | `tetris-sprint` | 201 ± 13 | 19,700 ± 270 | 49,700 ± 3,700 | It uses the kit's features, with weights evolved for the score. |
# | `drop7-sprint` | 830 ± 180 | 2,870 ± 640 | 2,440 ± 330 | It tries each column ten times, with five random moves after it. |
# | `suika-crowd` | 19.9 ± 0.8 | 13.9 ± 0.7 | 36.0 ± 1.1 | It simulates about 20 drops, and avoids merges and high piles. |
# | `sushigo-diet` | 0 to 0.01 | 0.93 ± 0.03 | 0.25 | It is the kit's `"lowest_dps"`, which takes the card that lesson 16's `"dps"` likes least. |
#
# <details><summary>Where these figures come from</summary>
#
# The command `python benchmarks/capstone.py`, in puzzlekit's source code, prints them. Each is the mean of 100
# games, except that `"best"` played 30 games of `drop7-sprint` and of `suika-crowd`, and that each result in
# `sushigo-diet` is from 400 games. Physics differs a little between computers, so the figures for `suika-crowd`
# may too.
#
# </details>
#
# **In `sushigo-diet`, always name your opponents.** The figures in the table are against three copies of
# `"lowest_dps"`. Four equal agents win a quarter of the games each, so the simple agent's 0.25 needs no measuring.
# Your agent is better than its opponents if its share is clearly above 0.25. To measure that share, use
# `pk.evaluate(game, agent, against="lowest_dps")`. `pk.compare` takes `against` too. When you win most of those
# games, move on to `against="best"`. There the simple agent wins only 0.05 ± 0.02.
#
# Without `against`, the other players move at random, as they also do in the trial games of `pk.pack`. Almost any
# agent that avoids points beats them. The kit's other agents, such as `"dps"` and `"ismcts"`, are no test either,
# because they still aim for the *highest* score. In the tournament, entries play against each other.

# %% [markdown]
# ## Milestone 2: choose a method, and build a first agent
#
# No method is best for every game. To find one that suits yours, go down the questions in the diagram, and stop at
# the first to which you answer "yes". The numbers are those of the lessons.

# %% [markdown] diagram="choosing_a_method"
# Five questions about a game lead to a method. Opponents call for tree search, few states for a table, good features
# for a linear evaluation, fast afterstates for TD learning, a simulator alone for rollouts, and no simulator for DQN.

# %% [markdown]
# The diagram gives a place to start, and methods can be combined. For each variant, here is a promising start.
#
# - **`2048-cramped`**: features, as below. The game is also fast, so you can learn the values of afterstates (lesson 08).
# - **`tetris-sprint`**: features that reward a deep well at one side (03), tuned by evolution for the score (04).
# - **`drop7-sprint`**: rollouts (13), because it is hard to count how near a position is to a long chain.
# - **`suika-crowd`**: simulate each drop (13), and evaluate the pile that it leaves.
# - **`sushigo-diet`**: work out what each card is likely to score (16), or guess the hidden cards and search
#   (14 and 15).
#
# DQN is not among them, because every variant gives you its rules to simulate with. You may still use it, or use a
# network as your evaluation function. Your entry can hold a small PyTorch network, as milestone 5 explains.
# `pk.require("deep")` tells you how to add PyTorch if you lack it.
#
# ### Reusing your earlier work
#
# Each notebook runs on its own, so this one cannot see your functions from other lessons. Copy their cells
# into this notebook, along with any helper functions and imports that they use. Where an exercise asked for a
# whole algorithm, your answer was not tied to one game, so it is a good thing to copy. For instance, after
# copying `genetic_algorithm` from lesson 04, you could run `pk.check("04.6", genetic_algorithm)` here to make
# sure that the copy is complete.
#
# If you never finished an exercise, `pk.solution("04.6")` shows a worked answer, unless you are in a class. You may also import the kit's own
# algorithms from `puzzlekit.agents`. In your report, say which parts you wrote yourself.

# %% [markdown]
# ### The example's first agent
#
# On nine cells, one tile in the wrong place can end the game, so we expect the order of the tiles to matter. We
# describe a board by three *features*, which are numbers that each measure one thing about it. They are its empty
# cells, the tile in its top left corner, and its *roughness*: the differences between neighbouring tiles, added up.


# %%
def features(board: pk.State) -> list[int]:
    """[empty cells, the top left tile, roughness]."""
    tiles = board.tiles  # the nine cells, row by row; an empty cell is 0
    roughness = 0
    for cell in range(9):
        if cell % 3 < 2:  # it has a neighbour to its right
            roughness += abs(tiles[cell] - tiles[cell + 1])
        if cell < 6:  # it has a neighbour below
            roughness += abs(tiles[cell] - tiles[cell + 3])
    return [tiles.count(0), tiles[0], roughness]


# %% [markdown]
# The *evaluation function* multiplies each feature by a weight, and adds them up. The kit's `expectimax`
# turns an evaluation into an agent. At depth 1 it simply tries each move, and takes the one with the highest
# reward plus evaluation. At depth 2 it also averages over every new tile that could appear, and tries its
# next move after each. If a new tile would end the game, that position gets the value −10,000. Our first
# guess at the weights cares only about empty cells.


# %%
def make_agent(weights: np.ndarray, depth: int):
    """An agent that searches `depth` moves ahead, and evaluates with these weights."""

    def evaluate(board: pk.State) -> float:
        return np.dot(weights, features(board))

    return expectimax(game, depth, evaluate, lost=-10_000)


first_guess = np.array([1.0, 0.0, 0.0])
print("mean score:", pk.evaluate(game, make_agent(first_guess, depth=1), games=100, seed=1).mean)

# %% [markdown]
# That beats random play, so we have a first agent. In your own project, jump to milestone 5 at this point and pack
# it. It is far better to discover a problem with packing now than on the last evening.
#
# ## Milestone 3: tune it
#
# You could tune the weights with lesson 04's genetic algorithm. For three weights, a simpler method is
# enough. Keep one list of weights, try a small random change to it, and keep the change only if the agent
# plays better. This is **hill climbing**. As in lesson 04, the number that says how well some weights play is
# their *fitness*.
#
# Say that the weights `[1, 0]` have the fitness 300. We try `[1.2, -0.3]` and get 340, so we move there. We then try
# `[1.1, 0.2]` and get 310. That is less than 340, so we stay, and the next try starts from `[1.2, -0.3]` again.
#
# > **Algorithm: hill climbing**
# >
# > ```text
# > best ← the starting weights;  record ← their fitness
# > repeat for the given number of tries:
# >     trial ← best + a small random change to every weight
# >     if the fitness of trial is higher than record:
# >         best ← trial;  record ← that fitness
# > return best
# > ```
#
# Hill climbing can get stuck at a **local optimum**: weights that are better than all those nearby, although much
# better ones lie further away. The usual remedy is to run it several times from different starts.
#
# ### Exercise 18.1
#
# Write the whole algorithm. In the box, *record* is the highest fitness so far, and a *trial* is the weights
# that are being tried. The random change is `rng.normal(0, step, len(weights))`. A fitness may be negative.
# Games are slow, so call `fitness` just once for the starting weights, and once for each trial.
#
# ```python
# def closeness(weights):
#     return -abs(weights[0] - 3)
#
# hill_climb(closeness, np.zeros(1), 100, 0.5, np.random.default_rng(0))
# # should give about [3.0]
# ```


# %% exercise="18.1"
def hill_climb(
    fitness, weights: np.ndarray, tries: int, step: float, rng: np.random.Generator
) -> np.ndarray:
    """The best weights that were found."""
    ### BEGIN SOLUTION
    best = weights
    record = fitness(best)
    for _ in range(tries):
        trial = best + rng.normal(0, step, len(weights))
        trial_fitness = fitness(trial)
        if trial_fitness > record:
            best = trial
            record = trial_fitness
    return best
    ### END SOLUTION


# %%
pk.check("18.1", hill_climb)

# %% [markdown]
# Our fitness is the mean score in 20 games. One seed gives a whole series of different games, and the same
# series every time. We use seed 1 for every choice that we make, and keep seed 2 for the final test. Games
# that played no part in any choice are called *held-out* games. (If your `hill_climb` draws its random
# numbers in another order than ours, your figures will differ from those in the text.)


# %%
def fitness(weights: np.ndarray) -> float:
    return pk.evaluate(game, make_agent(weights, depth=1), games=20, seed=1).mean.value


your_hill_climb = pk.use("18.1", hill_climb)
tuned_weights = your_hill_climb(fitness, first_guess, 60, 0.5, np.random.default_rng(0))
print("weights of empty cells, corner tile and roughness:", np.round(tuned_weights, 2))
print(f"mean score in the 20 tuning games: {fitness(tuned_weights):,.0f}")

# %% [markdown]
# ### By hand: hill climbing
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("18.a", seed=1, answer=None)

# %% [markdown]
# ## Milestone 4: watch it lose, and improve one thing
#
# A mean tells you how good an agent is, but not what is wrong with it. For that, watch the end of a few games. Here
# are the last moves of one. The replay shows the value that the agent gave to each action.

# %%
replay = pk.play(game, make_agent(tuned_weights, depth=1), seed=1)
last_move = len(replay.actions)
replay.window(last_move - 8, last_move)

# %% [markdown]
# This agent judges the board *before* the new tile appears, so it may not see that a move risks the game. Did
# that happen here? The next cell takes the position before the last move, which is `replay.states[-2]`. For
# each action, `game.outcomes` lists the positions that the new tile can give. We add up the probabilities of
# those that have no legal action left.

# %%
last_state = replay.states[-2]
for action, after, _ in game.afterstates(last_state):
    risk = 0
    for probability, next_state, _ in game.outcomes(after):
        if not game.actions(next_state):
            risk += probability
    print(f"{action:6} loses at once with probability {risk:.1f}")
print("The agent chose:", replay.actions[-1])

# %% [markdown]
# In our run, the agent chose a move that loses nine times in ten, although the other move was safe. One game
# proves nothing, but it gives us an idea to test. A search of depth 2 looks at the new tile, so that is our
# one improvement.
#
# Now comes the final test, on 100 held-out games. It includes the final agent with its search taken away.
# Taking away one part to measure what it contributes is called an *ablation*.
#
# *Predict: will the tuned agent at depth 1 score as much here as it did in its 20 tuning games?*

# %%
agents = {
    "tuned, depth 2": make_agent(tuned_weights, depth=2),
    "tuned, depth 1": make_agent(tuned_weights, depth=1),
    "first guess, depth 1": make_agent(first_guess, depth=1),
    "random": "random",
    "the kit's best": "best",
}
final_test = pk.compare(game, agents, games=100, seed=2)
print("gain from search:", final_test.difference("tuned, depth 2", "tuned, depth 1"))
print("gain from tuning:", final_test.difference("tuned, depth 1", "first guess, depth 1"))
final_test

# %% test=true
assert final_test.difference("tuned, depth 2", "tuned, depth 1").low > 0
assert final_test.difference("tuned, depth 1", "first guess, depth 1").low > 0
assert final_test.difference("tuned, depth 2", "the kit's best").low > 0
assert final_test.results["tuned, depth 1"].mean.high < fitness(tuned_weights)

# %% [markdown]
# Both tuning and search help, since the intervals of both gains lie above 0. But "tuned, depth 1" scores less
# than it did in its tuning games. Hill climbing kept the weights that scored most in those 20 games. That
# score was partly skill and partly luck, and only the skill helps in new games. This is lesson 02's *winner's
# curse*, and it is why only held-out results may go in a report.
#
# ## Milestone 5: enter the tournament
#
# Every entry plays the same secret seeds. Entries whose difference could be luck share a rank, by this rule:
#
# 1. Sort the entries by their mean scores, the highest first. The first has rank 1, and is the *leader*.
# 2. Go down the list. If the leader is not surely better than an entry, that entry shares the leader's rank.
# 3. Otherwise that entry becomes the new leader. Its rank is its position in the list, counted from 1.

# %% [markdown] diagram="sharing_ranks"
# Five entries in the order of their means. B is close to the leader A and shares rank 1. C is surely worse than A, so
# it leads a new rank 3, which D shares. E is surely worse than C, and gets rank 5.

# %% [markdown]
# In the diagram, "surely better" means "better by more than 10 points". Notice that C is close to B, but it does not
# share B's rank, because it is compared with A. Otherwise a long chain of small gaps would put everyone in first place.
#
# ### Exercise 18.2
#
# `results` maps each entry's name to a list of its scores, one for each game. Return a dict from each name to its
# rank. `surely_better(a, b)` takes two lists of scores, and says whether `a` beats `b` by more than luck.
#
# ```python
# def ten_better(a, b):
#     return np.mean(a) - np.mean(b) > 10
#
# shared_ranks({"C": [86], "A": [100], "B": [93]}, ten_better)
# # should give {'A': 1, 'B': 1, 'C': 3}
# ```


# %% exercise="18.2"
def shared_ranks(results: dict[str, list[float]], surely_better) -> dict[str, int]:
    """Each entry's rank, from 1. Entries that cannot be told apart share one."""
    ### BEGIN SOLUTION
    order = sorted(results, key=lambda name: np.mean(results[name]), reverse=True)
    leader = order[0]
    rank = 1
    ranks = {}
    for position, name in enumerate(order, start=1):
        if name != leader and surely_better(results[leader], results[name]):
            leader = name
            rank = position
        ranks[name] = rank
    return ranks
    ### END SOLUTION


# %%
pk.check("18.2", shared_ranks)

# %% [markdown]
# Let us rank the agents of our final test. As in lesson 02, one is surely better than another if the 95% interval of
# their difference, taken game by game, lies above 0.


# %%
def surely_better(a: list[float], b: list[float]) -> bool:
    differences = np.subtract(a, b)
    standard_error = np.std(differences, ddof=1) / np.sqrt(len(differences))
    return np.mean(differences) > 1.96 * standard_error


your_ranks = pk.use("18.2", shared_ranks)
scores = {name: results.scores for name, results in final_test.results.items()}
your_ranks(scores, surely_better)

# %% [markdown]
# ### What can be packed
#
# `pk.pack` writes your entry, `entry.zip`. It stores your agent's code, the code of each of your functions
# that it calls, and the present value of each variable that they read. So your training is not run again.
#
# | Your agent is, or uses | Can it be packed? |
# |---|---|
# | your own functions and classes, and objects of those classes | Yes. |
# | modules and functions that you imported, such as `np` and `expectimax` | Yes. |
# | numbers, strings, lists, tuples, dicts and a `pk.Table` | Yes. |
# | NumPy arrays, tensors and PyTorch networks | Yes, up to 5 MB in all. That is about a million weights. |
# | one of the kit's agents, such as `rival = game.agent("dps")` | Yes, with any settings or learned values that you gave it. |
# | a DQN that you trained as in lesson 12 | Yes. Pack `learner.agent()`. |
# | a file of your own, such as `helpers.py` or saved weights | No. Copy the code into this notebook, and load the weights into a variable. |
#
# Everything in a variable is packed, even the parts that your agent never looks at. An agent that reads
# `learner.network` therefore takes the whole `learner` with it, and its replay buffer may be over the limit. So first
# write `network = learner.network`, and let the agent read only `network`.
#
# After writing the file, `pk.pack` plays eight trial games just as the tournament will. An agent may take 50
# ms a move on average, unless your instructor sets another limit. If it is too slow, crashes or moves
# illegally, it *forfeits* that game, which means that its result is 0. `pk.pack` also warns you if, in the
# first trial game, the entry does not make the same moves as the agent in your notebook.
#
# **Replace the agent below with yours**, and hand in `entry.zip` with this notebook. If you are free to choose your
# variant, also replace `game` in the last line with yours, such as `pk.make("tetris-sprint")`.


# %%
# NBVAL_IGNORE_OUTPUT
search = make_agent(tuned_weights, depth=2)


def agent(game: pk.Game, state: pk.State, rng: np.random.Generator):
    if game.name != "2048-cramped":  # the example knows no other game
        return rng.choice(game.actions(state))
    return search(game, state, rng)


pk.pack(pk.capstone_game() or game, agent)

# %% [markdown]
# ## Milestone 6: the report
#
# ### Strength and time
#
# A report gives an agent's time for a move as well as its score, because an agent can usually play better if
# it takes longer. So which of several methods is best? Often none is both the quickest and the strongest, but
# some are never worth choosing. A method is **dominated** if a quicker one scores at least as much. Those
# that are not dominated form the **Pareto frontier**.

# %% [markdown] diagram="pareto_frontier"
# Five methods plotted by time and score. A, B and E form the frontier. C and D are dominated, because B is quicker
# than both and also scores more.

# %% [markdown]
# ### Exercise 18.3
#
# `methods` maps each name to a pair `(time, score)`. Return a list of the names on the frontier, the quickest first.
# No two methods have the same time. Scores may be equal, and may be negative.
#
# ```python
# frontier({"C": (4, 4), "A": (1, 2), "E": (9, 9), "B": (2, 7), "D": (6, 5)})
# # should give ['A', 'B', 'E']
# ```


# %% exercise="18.3"
def frontier(methods: dict[str, tuple[float, float]]) -> list[str]:
    """The names of the methods that are not dominated, the quickest first."""
    ### BEGIN SOLUTION
    kept = []
    best_score = -np.inf
    for name in sorted(methods, key=methods.get):
        _, score = methods[name]
        if score > best_score:
            kept.append(name)
            best_score = score
    return kept
    ### END SOLUTION


# %%
pk.check("18.3", frontier)

# %% [markdown]
# Here is the frontier of this course's methods on the full 2048. `pk.measured` holds figures that were
# measured beforehand. In the next cell, each short label stands for one row of its table. On both axes of the
# chart, each step is ten times the last.

# %%
row_names = {
    "random": "random",
    "Q table": "Q-learning, table, 100,000 games",
    "rollouts": "monte_carlo",
    "expectimax 1": "expectimax, depth 1",
    "expectimax 3": "expectimax, depth 3",
    "TD": "td",
    "TD + search": "best",
}
measured = pk.measured("2048")
methods = {}
for label, row_name in row_names.items():
    row = measured.loc[row_name]
    methods[label] = (row["ms a move"], row["mean"])

your_frontier = pk.use("18.3", frontier)
on_frontier = your_frontier(methods)
print("The frontier:", ", ".join(on_frontier))
pk.plot.trade_offs({"2048: mean score": methods}, {"2048: mean score": on_frontier}, x="ms a move")

# %% [markdown]
# In these measurements, learned values (TD) dominate both rollouts and expectimax with hand-made features.
# The strongest agent adds a search to those values, just as our example added one to its tuned weights.
#
# The times are only a rough guide. These agents run as machine code, so they are much faster than plain
# Python. Loading that code is counted too, which can make a quick agent look slower than it is. The chart
# also leaves out the cost of training. Give that in your report, in games or in minutes.

# %% [markdown]
# ### By hand: the Pareto frontier
#
# Find a frontier on paper, and put the names of its methods in place of `None`.

# %%
pk.quiz("18.b", seed=1, answer=None)

# %% [markdown]
# ### What earns the marks
#
# | Part | Full marks for |
# |---|---|
# | Method | Someone could rebuild your agent from your words. You say why it suits this game, and what you tried first. |
# | Results | Two baselines, on the same held-out seeds. Intervals, and the number of games. The time for a move. |
# | What matters | One ablation. One weakness that you saw in a replay. No claim goes beyond your figures. |
#
# A careful report on a modest agent earns more than a careless one on a strong agent. Here is a model report on our
# example. Yours may be about twice as long.
#
# > **Method.** My agent plays `2048-cramped`. It uses the kit's expectimax at depth 2, and counts a lost game as
# > −10,000. My own part is the evaluation and its tuning. The evaluation is a weighted sum of the number of empty
# > cells (weight −0.24), the top left tile (−0.11), and the differences between neighbouring tiles, added up (−0.93).
# > I chose this method because the game has few moves and known probabilities, so a search is cheap. I began with
# > the empty cells alone, at depth 1. I then tuned the weights by 60 tries of hill climbing, with a step of 0.5. Each
# > try played the same 20 games of seed 1, at depth 1.
# >
# > **Results.** I tested on 100 games of seed 2, which I had not used for any choice. My agent's mean score
# > is 1,940 (95% interval: 1,762 to 2,118). On the same games, random play scores 183 (163 to 202), and the
# > kit's `"best"` scores 841 (765 to 918). Game by game, my lead over `"best"` is 1,099 (902 to 1,296). My
# > interval overlaps that of the simple agent in the table of scores to aim at, so I cannot claim to have
# > passed it. A move takes about 1 ms, and the tuning played 61 × 20 = 1,220 games.
# >
# > **What matters.** Without the search, the same weights score only 431, so the search gains 1,509 (1,325 to
# > 1,693). I added it after the replay of seed 1, where the agent at depth 1 took a 90% risk of losing
# > although it had a safe move. Tuning gains 96 (49 to 142) at depth 1. The weights that I kept scored 612 in
# > their tuning games, so that figure was partly luck. It is odd that empty cells have a negative weight. My
# > guess is that 20 games are too few to settle the two small weights, but I have not tested that. I tuned
# > only once, and never at depth 2, so other weights may be better there.

# %% [markdown] question="18.q1"
# **Question 1.** Method. What does your agent do, and why?
#
# ### BEGIN SOLUTION
# Answers differ, and the page's model report shows the standard. A full answer names the variant and the algorithm,
# defines every feature or input, and gives the settings and the budget of any tuning or training. It links the choice
# of method to a property of the game, says what was tried first, and says which parts are the student's own code.
# ### END SOLUTION

# %% [markdown] question="18.q2"
# **Question 2.** Results. How well does it play, and how sure are you?
#
# ### BEGIN SOLUTION
# A full answer sets the agent beside two baselines on the same seeds, with 95% intervals and the number of games. It
# says which seeds were used for tuning, and that the test used others. It gives the time for a move. For
# `sushigo-diet` it names the opponents, which should aim for a low score too, as `"lowest_dps"` and `"best"` do.
# ### END SOLUTION

# %% [markdown] question="18.q3"
# **Question 3.** What matters? Which part does the work, and where does your agent fail?
#
# ### BEGIN SOLUTION
# A full answer takes away one part, and gives the difference with its interval. It describes a mistake that was seen in
# a replay, with the seed. It keeps what was measured apart from what is only a guess, and names a limit of the
# evidence, such as having trained only once.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - Measure the baselines first, and start with the simplest agent that could work. Pack it early.
# - Let the game choose the method: ask about its opponents, its size, its features and its simulator.
# - Make every choice on one set of seeds, and report results on another.
# - Watch replays to find a weakness, change one thing, and measure that change with an ablation.
# - Report intervals and time as well as scores, and say what you have not shown.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Run the example's hill climbing with five different seeds for its `rng`, and test each result. How much do the runs
# differ, compared with the gain from tuning? Or invent a game of your own, and run your agent on it unchanged. The page
# `docs/own_game.md`, in puzzlekit's source code, shows how to add one.
#
# ## Where to go from here
#
# Two more lessons follow this one. In lesson 19, *policy gradients* train a policy directly, instead of choosing
# moves by learned values. In lesson 20, a network and a tree search teach each other by *self-play*, as in AlphaZero.
#
# There are also three projects, in which you write whole algorithms from empty cells: P1 on mazes, P2 on games
# against an opponent, and P3 on a game that is new to you.
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 4.1.1 for hill
#   climbing, section 5.5 for search in games with luck, and section 19.4 for keeping tuning apart from testing.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 8.13 places the methods of
#   this course on one map, and chapter 16 has case studies that are models of a report.
# - Peter Henderson and others, "Deep Reinforcement Learning That Matters" (2018), shows how much results can differ
#   between training runs.
