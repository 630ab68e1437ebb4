# %% [markdown]
# You will pick a variant that the kit's players were not trained for, build an agent for it, enter it in a tournament, and report on it as a researcher would. The lesson works one small example from start to end. Your own project follows the same steps.

# %%
import numpy as np

import puzzlekit as pk

game = pk.make("2048-cramped")
pk.play_yourself(game, seed=1)

# %% [markdown]
# ## Pick a game
#
# | variant | what has changed | a way in |
# |---|---|---|
# | `2048-cramped` | The board is 3×3. | A table or n-tuples (08), and a search (09) |
# | `tetris-sprint` | It ends at 40 lines, and the score counts. Four rows at once earn 12,000, and one earns 400. | New features (03), and evolution (04) |
# | `drop7-sprint` | It ends after six levels, and the score counts. Long chains earn most. | A new reward (07), or rollouts (13) |
# | `suika-crowd` | The score is the number of circles in the box, so a merge costs a point. | Simulation (13), or DQN (12) |
# | `sushigo-diet` | The lowest score wins. | Card odds (16), and MCTS (14) |
#
# Measure the baselines first. Here are a random player and the kit's `best`, which in the last four still plays for the old goal.

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
print("Your class plays:", pk.capstone_game() or "any of these")
for name in ("2048-cramped", "tetris-sprint", "drop7-sprint", "suika-crowd", "sushigo-diet"):
    variant, games = pk.make(name), {"suika-crowd": 2, "drop7-sprint": 8}.get(name, 20)
    for player, count in (("random", 50), ("best", games)):
        results = pk.evaluate(variant, player, count)
        print(f"{name:14}{player:7} mean {variant.headline}: {results.mean_of(variant.headline)}")

# %% [markdown]
# Playing for the old goal leaves a great deal: ten clears of four rows would earn 120,000 in the Tetris sprint. In the last two games it does no better than random play.
#
# ## A first agent
#
# Start with the simplest thing that could work. For the cramped board, that is a greedy agent on a few features.


# %%
def features(board) -> np.ndarray:
    ranks = np.log2(np.maximum(board.rows, 1))
    steps = np.concatenate([np.diff(ranks, axis=0).ravel(), np.diff(ranks, axis=1).ravel()])
    return np.array([(ranks == 0).sum(), ranks[0, 0], abs(steps).sum(), (steps > 0).sum()])


def choose(game: pk.Game, state: pk.State, weights: np.ndarray) -> pk.Choice:
    return pk.Choice.best({a: weights @ features(after) for a, after, _ in game.afterstates(state)})


# %% [markdown]
# The weights need tuning. The plainest method is **hill climbing**: try a small random change, and keep it if it is better.
#
# ### Exercise 18.1
#
# Do this `tries` times: add `rng.normal(0, step, len(weights))` to the best weights so far, and keep the result if its `fitness` is higher. Return the best. Games are slow, so call `fitness` only once for any weights.


# %% exercise="18.1"
def hill_climb(
    fitness, weights: np.ndarray, tries: int, step: float, rng: np.random.Generator
) -> np.ndarray:
    """The best weights that were found."""
    ### BEGIN SOLUTION
    record = fitness(weights)
    for _ in range(tries):
        trial = weights + rng.normal(0, step, len(weights))
        if (result := fitness(trial)) > record:
            weights, record = trial, result
    return weights
    ### END SOLUTION


# %%
pk.check("18.1", hill_climb)

# %% [markdown]
# We tune on seed 1, and test on seed 2.
#
# *Predict: will the test agree with the tuning?*


# %%
# NBVAL_IGNORE_OUTPUT
# Your figures depend on the order of your random draws.
def player(weights: np.ndarray):
    return lambda game, state, rng: choose(game, state, weights)


def fitness(weights: np.ndarray) -> float:
    return pk.evaluate(game, player(weights), games=20, seed=1).mean.value


guess = np.array([1.0, 0, 0, 0])
weights = pk.use("18.1", hill_climb)(fitness, guess, 40, 0.3, np.random.default_rng(0))
print("weights:", weights.round(2), f" mean on the tuning games: {fitness(weights):,.0f}")
players = {"tuned": player(weights), "the first guess": player(guess), "kit's best": "best"}
test = pk.compare(game, players | {"random": "random"}, games=150, seed=2)
assert test.difference("tuned", "random").low > 0
test

# %% [markdown]
# The figure from the tuning games is too high, as we kept whatever was lucky on them. Only the test may go in a report.
#
# ## The tournament
#
# Every entry plays the same secret seeds. Two entries whose difference could be luck share a rank. Say that A has the best mean. B trails it by 5 ± 20, so it shares rank 1. C trails A by 30 ± 20, so it gets rank 3, its own place, and those below are now compared with C.
#
# ### Exercise 18.2
#
# `results` maps each name to its score in each game. Return each name's rank. `surely_better(a, b)` says whether the scores `a` beat the scores `b` by more than luck.


# %% exercise="18.2"
def shared_ranks(results: dict[str, list[float]], surely_better) -> dict[str, int]:
    """Ranks from 1, in the order of the means."""
    ### BEGIN SOLUTION
    order = sorted(results, key=lambda name: np.mean(results[name]), reverse=True)
    ranks, first = {order[0]: 1}, order[0]
    for place, name in enumerate(order[1:], start=2):
        if surely_better(results[first], results[name]):
            first, ranks[name] = name, place
        ranks[name] = ranks[first]
    return ranks
    ### END SOLUTION


# %%
pk.check("18.2", shared_ranks)


# %%
# NBVAL_IGNORE_OUTPUT
# Your figures depend on the order of your random draws.
def surely_better(a, b) -> bool:
    gaps = np.subtract(a, b)
    return gaps.mean() > 1.96 * gaps.std(ddof=1) / len(gaps) ** 0.5


pk.use("18.2", shared_ranks)({name: r.scores for name, r in test.results.items()}, surely_better)

# %% [markdown]
# `pk.pack` writes your entry: the agent's code, every function that it calls, and the variables that it reads, with their present values. Arrays may take 5 MB. It then plays a few games as the tournament will, in a process of its own, at 50 ms a move on average. An agent that hangs, crashes or moves illegally forfeits that game.
#
# **Replace this agent with yours**, and hand in `entry.zip` with this notebook.


# %%
# NBVAL_IGNORE_OUTPUT
# Its speed depends on your computer.
def agent(game: pk.Game, state: pk.State, rng: np.random.Generator):
    if game.name != "2048-cramped":
        return rng.choice(game.actions(state))
    return choose(game, state, weights)


pk.pack(pk.capstone_game() or game, agent)

# %% [markdown]
# ## Your report
#
# | part | full marks for |
# |---|---|
# | Method | It can be rebuilt from your words. You say why it suits this game, and what you tried first. |
# | Results | Two baselines, on the same seeds. Intervals, and the number of games. No test seed was used in tuning. The time for a move. |
# | What matters | One part is taken away, and measured. One weakness is seen in a replay. No claim goes beyond the figures. |
#
# An honest report on a modest agent earns more than a loose one on a strong agent.

# %% [markdown] question="18.q1"
# **Question 1.** Method. What does your agent do, and why?
#
# ### BEGIN SOLUTION
# For the example: it takes the move whose afterstate has the highest weighted sum of four features. They are the empty cells, the rank in the top left corner, the sum of the steps between neighbours, and how many of those steps rise away from that corner. On nine cells one tile out of order can end the game, so order seemed worth more than points. I began with empty cells alone, and tuned by 40 steps of hill climbing, each on the same 20 games of seed 1.
# ### END SOLUTION

# %% [markdown] question="18.q2"
# **Question 2.** Results. How well does it play, and how sure are you?
#
# ### BEGIN SOLUTION
# The table above has 150 games of seed 2, which tuning never saw, with 95% intervals. The tuned agent is surely better than random play, and surely worse than the kit's two-move search. Its mean is lower than on the 20 tuning games, so that figure was partly luck. The trial of `pk.pack` shows that it needs a tiny share of the time allowed.
# ### END SOLUTION

# %% [markdown] question="18.q3"
# **Question 3.** What matters? Which part does the work, and where does it fail?
#
# ### BEGIN SOLUTION
# "The first guess" is the agent with all but the empty cells taken away, and it scores far less, so the features of order do most of the work. I tuned only once, so I cannot say how much another run would differ. It never looks at the new tile, so it can make a move that one unlucky tile turns into a loss. The unused time should go to expectimax over this same evaluation.
# ### END SOLUTION

# %% [markdown]
# ## The whole course on one chart
#
# Once any training is done, a method is worth running if nothing else is both quicker and stronger. Those that pass this test form the **frontier**.
#
# ### Exercise 18.3
#
# `methods` maps each name to `(time, score)`. Return the names on the frontier, the quickest first. No two have the same time. A method is off it if a quicker one scores at least as much.


# %% exercise="18.3"
def frontier(methods: dict[str, tuple[float, float]]) -> list[str]:
    """The methods that no other beats on both counts."""
    ### BEGIN SOLUTION
    kept = []
    for name in sorted(methods, key=methods.get):
        if not kept or methods[name][1] > methods[kept[-1]][1]:
            kept.append(name)
    return kept
    ### END SOLUTION


# %%
pk.check("18.3", frontier)

# %%
CHART = {
    "2048": {
        "random": "random",
        "Q table": "Q-learning, table, 100,000 games",
        "Monte Carlo": "monte_carlo",
        "expectimax 1": "expectimax, depth 1",
        "expectimax 3": "expectimax, depth 3",
        "TD": "td",
        "TD + search": "best",
    },
    "tetris": {
        "the study": "study",
        "by hand": "dellacherie",
        "evolved": "best",
    },
    "drop7": {
        "random": "random",
        "Q table": "Q-learning, no trials",
        "linear TD": "linear",
        "DQN": "dqn",
        "TD": "td",
        "TD + search": "best",
    },
    "suika": {
        "random": "random",
        "type matching": "type matching",
        "DQN": "dqn",
        "Monte Carlo": "monte_carlo",
        "TD + search": "best",
    },
}
panels = {}
for name, rows in CHART.items():
    table = pk.measured(name).loc[list(rows.values())]
    points = zip(table["ms a move"], table["mean"], strict=True)
    panels[f"{name}: mean {table.measure.iloc[0]}"] = dict(zip(rows, points, strict=True))

# The time is that of a whole turn against random players. `basic_mcts` wins 1 in 4 against itself.
cards = pk.measured("sushigo")
rows = {
    "one step": "osla",
    "MCTS": "basic_mcts",
    "DPS": "dps",
    "ISMCTS": "ismcts",
    "DPS + search": "best",
}
panels["sushigo: % of wins against MCTS"] = {
    label: (
        4 * cards["ms a move"][f"{row}, against random"],
        100 * cards["mean"].get(f"{row}, against basic_mcts", 0.25),
    )
    for label, row in rows.items()
}

# %%
edge = pk.use("18.3", frontier)
frontiers = {title: edge(methods) for title, methods in panels.items()}
print(*(f"{title}: {', '.join(names)}" for title, names in frontiers.items()), sep="\n")
pk.plot.trade_offs(panels, frontiers, x="ms a move, with the game's own step")

# %% [markdown]
# The chart leaves out training time, and it flatters whatever is compiled. The quickest times are mostly that of loading the code, so their order means little. A full Suika box is slow to step, which is why even random play takes long there. Still, it tells a story.
#
# | If you have | try first | seen in |
# |---|---|---|
# | only a simulator | Monte Carlo, or MCTS with opponents | 13, 14 |
# | good ideas for features | weights by evolution or linear TD | 04, 07 |
# | a quick game with afterstates | TD with n-tuples | 08 |
# | few states, which come back | a table | 05 |
# | no simulator in play, and many inputs | DQN, with inputs that share what is learned | 12 |
# | hidden cards with known odds | work out the odds | 16 |
# | any good evaluation, and time to spare | a search on top of it | 09, 13, 16 |
#
# ## Summary
#
# - Measure the baselines, start simple, and keep your test seeds apart.
# - In every game, what the agent *sees* mattered more than how it learned.
# - Search usually adds to knowledge. In four of the five games, the best player has both.
#
# **Stretch.** Add a game of your own, in under 80 lines. `docs/own_game.md` shows how.
#
# **Sources.** The five studies of this course are credited in lessons 01 and 03.
