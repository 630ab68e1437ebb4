# %% [markdown]
# You will build that study's agent, and take it apart to see which piece does the work. Then you will count what its table
# really holds, and make a table a thousand times smaller that really learns.
#
# Play a little first. A disc breaks when its number equals the length of its run, across or down.

# %%
import numpy as np

import puzzlekit as pk
from puzzlekit.agents.table import SummaryTable
from puzzlekit.games.drop7 import Position, QTable

game = pk.make("drop7")
pk.play_yourself(game, seed=4)

# %% [markdown]
# ## The study's agent
#
# Zaffram's agent keeps a table $Q(s, a)$. A state $s$ is the 49 cells and the disc in hand, and an action $a$ is a column. The reward is the
# game's points, and −10 for losing. The update is the one that you wrote in lesson 05, with $\alpha = 0.4$ and $\gamma = 0.9$.
#
# `Q.nudge(key, amount)` adds an amount to a value.


# %%
def update(
    Q, state: Position, action: int, reward: float, next_state: Position, alpha=0.4, gamma=0.9
) -> None:
    later = [Q[next_state, a] for a in game.actions(next_state)]
    target = reward + gamma * max(later) if later else reward - 10
    Q.nudge((state, action), alpha * (target - Q[state, action]))


Q = QTable()
state = game.parse("next 3 / ....... / ....... / ....... / ....... / ....... / 5...... / 6.4#..7")
next_state, reward = game.step(state, 0, np.random.default_rng(1))
update(Q, state, 0, reward, next_state)

print("Q for each column:", [round(Q[state, column], 1) for column in range(7)])
pk.show({"state": state, f"after column 0, with reward {reward}": next_state}, scale=0.7)

# %% [markdown]
# The 3 made its column three high, and broke. That move's value went 0.4 of the way from 0 to 7. The other six values are still tied at 0, as nearly all
# values will be. So it matters how ties are broken: always taking the first would pile every disc into column 0.
#
# ### Exercise 06.1
#
# Return the legal action with the highest `Q[state, action]`. If several tie, pick among them at random, with `rng`.


# %% exercise="06.1"
def pick(game: pk.Game, Q: QTable, state: Position, rng: np.random.Generator) -> int:
    """One of the best actions, each as likely as the others."""
    ### BEGIN SOLUTION
    values = {action: Q[state, action] for action in game.actions(state)}
    top = max(values.values())
    best = [action for action in values if values[action] == top]
    return best[rng.integers(len(best))]
    ### END SOLUTION


# %%
pk.check("06.1", pick)

# %% [markdown]
# The study adds one thing: its agent makes "20 iterations before every turn". It says no more than that. We read it as 20 **trials**. The agent imagines a
# drop, learns from what would happen, and takes it back.
#
# ### Exercise 06.2
#
# Do this `trials` times: pick a legal action at random, try it with `game.step(state, action, rng)`, and call `update(Q, state, action, reward, next_state)`. Every trial starts from the same `state`.
# Return nothing.


# %% exercise="06.2"
def practise(
    game: pk.Game, Q: QTable, state: Position, update, trials: int, rng: np.random.Generator
) -> None:
    """Learn from imagined drops in this state."""
    ### BEGIN SOLUTION
    actions = game.actions(state)
    for _ in range(trials):
        action = actions[rng.integers(len(actions))]
        next_state, reward = game.step(state, action, rng)
        update(Q, state, action, reward, next_state)
    ### END SOLUTION


# %%
pk.check("06.2", practise)

# %% [markdown]
# ### Exercise 06.3
#
# Put it together, and play one game from `game.start(rng)`. On each turn:
#
# 1. `practise(game, Q, state, update, trials, rng)`.
# 2. Choose with `pick(game, Q, state, rng)`, and make that move.
# 3. `update` on the real move too, the last one included.
#
# Return the list of all the states, from the opening to the lost one, and the score.


# %% exercise="06.3"
def learn_game(
    game: pk.Game, Q: QTable, pick, practise, update, trials: int, rng: np.random.Generator
) -> tuple[list[Position], float]:
    """Play one game, and learn on the way. Return (its states, its score)."""
    ### BEGIN SOLUTION
    state, score = game.start(rng), 0
    states = [state]
    while game.actions(state):
        practise(game, Q, state, update, trials, rng)
        action = pick(game, Q, state, rng)
        next_state, reward = game.step(state, action, rng)
        update(Q, state, action, reward, next_state)
        state, score = next_state, score + reward
        states.append(state)
    return states, score
    ### END SOLUTION


# %%
pk.check("06.3", learn_game)

# %% [markdown]
# ## Reproducing the study
#
# Like the study, we let the agent learn during 1,000 games, and take those games as its results. We do so with and without the trials. This takes up to a minute.
#
# *Predict: random play reaches level 5.6. Where will the two curves start, and where will they end?*

# %%
choose, imagine = pk.use("06.1", pick), pk.use("06.2", practise)
learn = pk.use("06.3", learn_game)


def run(tables, trials: int, update=update, seed: int = 0) -> list[tuple[list[Position], float]]:
    """Learn from one game with each table in the list. Return each game's states and score."""
    rng, played = np.random.default_rng(seed), []

    def levels():
        for Q in tables:
            played.append(learn(game, Q, choose, imagine, update, trials, rng))
            yield played[-1][0][-1].level

    pk.track(levels(), len(tables), f"{trials} trials", measure="level")
    return played


Q = QTable()
runs = {"20 trials": run([Q] * 1000, 20), "no trials": run([QTable()] * 1000, 0)}
levels = {name: [states[-1].level for states, _ in played] for name, played in runs.items()}
study = pk.published("drop7").loc["Q-learning", "mean"]
pk.plot.curves(levels, y="mean level", marks={"the study": study})

# %% [markdown]
# The study also shows how its levels and scores are spread. Here are ours, beside 1,000 random games. The scores come in clumps, one for each power of 7.

# %%
baseline = pk.evaluate(game, "random", games=1000).table
levels["random"] = baseline.level
scores = {name: [score for _, score in played] for name, played in runs.items()}
scores["random"] = baseline.score

for name in levels:
    level, margin = np.mean(levels[name]), 1.96 * np.std(levels[name], ddof=1) / 1000**0.5
    print(
        f"{name:10} level {level:.2f} ± {margin:.2f}, median score {np.median(scores[name]):,.0f}"
    )
pk.plot.histogram(levels, x="level")

# %%
pk.plot.histogram(scores, x="score", log=True)

# %% [markdown]
# The study got level 5.59 for its agent, and 5.56 for random play. Without trials we find the same: an agent that cannot be told from random. With trials, as we read them, ours is clearly better. So the study's
# iterations cannot have told its agent much about the position in hand. We do not know what they did instead.
#
# But look at the curves again. **Neither one rises.** The thousandth game is no better than the first.
#
# *Predict: what happens if we keep the trials, but throw the table away after every game?*

# %%
forgetful = [states[-1].level for states, _ in run([QTable() for _ in range(300)], 20, seed=1)]
margin = 1.96 * np.std(forgetful, ddof=1) / 300**0.5
print(f"A new table for every game: level {np.mean(forgetful):.2f} ± {margin:.2f}")
print(f"The table that we kept holds {len(Q):,} values.")

# %% [markdown]
# Nothing happens. The trials are a look-ahead of one move, and the table is only their scratch paper. Taking out one part to see what it did is called an **ablation**.
#
# ## Why it stalled
#
# A table can help only in a state that it has met before. How often is that?
#
# ### Exercise 06.4
#
# `games` is a list of games, in the order that they were played, and each is a list of keys that stand for its states. Return a list with a share for each move number: of the games that lasted that long,
# the share whose key had come up in an *earlier game*, on any move.
#
# For `[["a", "b"], ["a", "c", "b"]]` the answer is `[0.5, 0.0, 1.0]`. There are tens of thousands of keys, so keep those that you have seen in a `set`.


# %% exercise="06.4"
def revisits(games: list[list]) -> list[float]:
    """For each move number, the share of states that an earlier game had already met."""
    ### BEGIN SOLUTION
    longest = max(len(keys) for keys in games)
    known, reached, seen = [0] * longest, [0] * longest, set()
    for keys in games:
        for move, key in enumerate(keys):
            reached[move] += 1
            known[move] += key in seen
        seen.update(keys)
    return [known[move] / reached[move] for move in range(longest)]
    ### END SOLUTION


# %%
pk.check("06.4", revisits)

# %%
shares_of = pk.use("06.4", revisits)
keys = [[(s.columns, s.disc) for s in states[:-1]] for states, _ in runs["no trials"]]
shares = shares_of(keys)

everything = [key for game_keys in keys for key in game_keys]
print(f"{len(everything):,} states were met, and {len(set(everything)):,} of them were different.")
print(f"From move 10 on, the highest share is {max(shares[10:]):.1%}.")
pk.plot.lines({"met before": dict(enumerate(shares[:20]))}, x="move", y="share of games")

# %% [markdown]
# After a handful of moves, every game is somewhere new, and stays there. Each of 49 cells can hold ten things, so the number of states has dozens of digits. No amount of training will fill that table. The study names the
# same cause.
#
# ## The fix: forget most of the state
#
# You did not need to have seen a position before in order to play it. You looked at a few things: the disc, and the two runs that it would land in. So let us file each move under just those. All the moves
# with the same **summary** then share one value.

# %%

print(state.disc, state.columns)
state

# %% [markdown]
# `state.columns` lists each column's discs from the floor up, with 8 for a grey. Dropped in column 1, this 3 would be alone in its column, and join a run of four across. Its summary is `(3, 1, 4)`. In column 0 it would be
# `(3, 3, 1)`.
#
# ### Exercise 06.5
#
# Return `(disc, down, across)`: `state.disc`, and the lengths of the two runs that it would be in on landing, itself included. You need only the heights of the columns. The run across goes on, to the left and to the right,
# as long as the columns there reach the disc's row.


# %% exercise="06.5"
def summary(state: Position, column: int) -> tuple[int, int, int]:
    """(the disc in hand, its run down, its run across), if it were dropped in this column."""
    ### BEGIN SOLUTION
    heights = [len(discs) for discs in state.columns]
    down, across = heights[column] + 1, 1
    for direction in (-1, 1):
        x = column + direction
        while 0 <= x < 7 and heights[x] >= down:
            across += 1
            x += direction
    return state.disc, down, across
    ### END SOLUTION


# %%
pk.check("06.5", summary)

# %% [markdown]
# The disc in hand is one of seven numbers or a grey, so there are at most 8 × 7 × 7 = 392 summaries. The common ones will be updated hundreds of times, so we can use a small $\alpha$ and average the luck away. We also cap each reward at 7, or one long chain would swamp all else, as in lesson 02. And we set $\gamma = 0$, because a summary says almost nothing about the board that comes next. Your
# loop stays as it is, for just 100 games, with 7 trials a move.
#
# `SummaryTable(summary)` is a table that does the filing: `Q[state, action]` is the entry for `summary(state, action)`.
#
# Then comes the real test. We take the trials away, so that the agent has nothing but its table.

# %%
small = SummaryTable(pk.use("06.5", summary))


def gentle_update(Q, state, action, reward, next_state):
    update(Q, state, action, min(reward, 7), next_state, alpha=0.05, gamma=0)


def playing_by(table):
    def by_the_table(game, state, rng):
        return choose(game, table, state, rng)

    return by_the_table


run([small] * 100, 7, gentle_update)
agents = {f"{len(t):,} values": playing_by(t) for t in (small, Q)} | {"random": "random"}
comparison = pk.compare(game, agents, games=300, jobs=1)
pk.record("my small table", comparison.results[f"{len(small):,} values"], exercise="06.5")
comparison

# %%
pk.play(game, playing_by(small), seed=1)

# %% [markdown]
# The large table, without its trials, is no better than random. The small one has really learned. A single game, like this replay, can still be short, but 300 games leave no doubt. And it is small enough to read. Here are its values for a 3, with a dot for a summary that it never met.
#
# *Predict: where will the highest values be?*

# %%
print("across:", *(f"{across:5}" for across in range(1, 8)))
for down in range(1, 8):
    values = (small.get((3, down, across)) for across in range(1, 8))
    print(f"down {down}:", *("    ·" if value is None else f"{value:5.1f}" for value in values))

# %% [markdown]
# It has found the rule of the game: a 3 belongs in a run of three. The last rows have seldom been met, so they are still on their way up from 0. And the table is blind to all that the summary leaves out, such as the other discs that a drop would break. A larger summary would see more, and be met less often. Lesson 07
# escapes from that trap.
#
# ## Suika in 32 states
#
# Poelsma (2025) did the same for Suika, where no pile ever comes back. The agent steers a cursor, one pixel at a time, with three actions: left, right and drop. All that it sees is five answers about *twins*, the circles of the type that it holds.

# %%
suika = pk.make("suika", controls="cursor", physics="fast")
low_box = pk.make("suika", controls="cursor", height=200)
pile = low_box.parse("next 3 1 cursor 150 / 3 60 23.1 / 5 150 38.5 / 3 209.7 23.1 / 6 400 46.2")
print("every tenth pixel:", *pile.top_view[::10])
pile

# %% [markdown]
# `top_view` gives the type that is seen from above at each x, with 0 for the floor. Call it `view`, and the cursor's place `x`. Here the cursor is at 150, over the 5, and holds a 3.
#
# | feature | true if a twin is | here |
# |---|---|---|
# | under | at `view[x]` | no |
# | next left | the first type to the left of `x` that differs from `view[x]` | no: that is the floor |
# | next right | the same, going right | yes |
# | any left | anywhere to the left of `x` | yes |
# | any right | anywhere to the right of `x` | yes |
#
# ### Exercise 06.6
#
# Return the five answers, in that order. `view` is a top view of any length, `x` is the cursor, and `held` is the type in hand.


# %% exercise="06.6"
def cursor_features(view: tuple[int, ...], x: int, held: int) -> tuple[bool, ...]:
    """(under, next left, next right, any left, any right)."""
    ### BEGIN SOLUTION
    left, right = view[x::-1], view[x:]

    def next_door(side: tuple[int, ...]) -> bool:
        return next((kind for kind in side if kind != view[x]), 0) == held

    return view[x] == held, next_door(left), next_door(right), held in left[1:], held in right[1:]
    ### END SOLUTION


# %%
pk.check("06.6", cursor_features)

# %% [markdown]
# Five answers make 32 states, so the table has 32 × 3 values. The kit trains it compiled, with the study's settings: a drop earns its points, and ε falls from 0.5 to 0.1. Then it plays through *your* features.
#
# *Predict: will it learn to walk to a twin?*

# %%
# NBVAL_IGNORE_OUTPUT
# Physics is chaotic, so your figures may differ a little.
sight_of, table = pk.use("06.6", cursor_features), pk.train(suika, "q", games=60).learned


def cursor_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
    sight = "".join(str(int(yes)) for yes in sight_of(state.top_view, state.cursor, state.held))
    return pk.Choice.best({move: table[f"{sight} {move}"] for move in game.actions(state)})


for sight, meaning in [("10011", "over a twin"), ("01010", "next left"), ("00101", "next right")]:
    values = (f"{move} {table[f'{sight} {move}']:5.1f}" for move in ("left", "right", "drop"))
    print(f"{meaning:12}", *values, sep="   ")
results = pk.evaluate(suika, cursor_agent, games=10, max_moves=0)
print("median score:", np.median(results.scores))
assert 1000 < np.median(results.scores) < 5000

# %% [markdown]
# The study also tried six learning rates. Here are its medians, and ours from longer runs, each over 30 games.

# %%
published, measured = pk.published("suika"), pk.measured("suika")
sweeps = {"the study": published, "ours": measured}
medians = {
    name: t.dropna(subset="alpha").set_index("alpha")["median"] for name, t in sweeps.items()
}
marks = {name: measured["median"][f"twin, {name}"] for name in ("type matching", "random")}
pk.plot.lines(medians, x="learning rate", y="median score", marks=marks)

# %% [markdown]
# Both are above random, but no learning rate takes either as far as lesson 03's type matching, which is a rule of one line. The table shows why: it has not learned to walk, even to a twin next door. A twin 30 pixels away is 30 moves away, so $\gamma = 0.9$
# shrinks its reward to 4%, and all those moves look alike. The agent mostly just drops where it is. The study did better by *showing* a model what to do with the same five features: `suika.agent("regression")` is that player.

# %% [markdown] question="06.q1"
# **Question 1.** The study suggests that many more games might help its table. Use the plot of revisits to argue for or against.
#
# ### BEGIN SOLUTION
# Against. Each move multiplies the number of possible states by dozens: eight discs, times seven columns. So a thousand times the games would push the curve only about two moves to the right. A game lasts about 50 moves, and is
# decided on a crowded board, which the table would still never have met.
# ### END SOLUTION

# %% [markdown] question="06.q2"
# **Question 2.** In lesson 05, Q-learning came close to the true values. Why can it not do so with the summary, however long it trains?
#
# ### BEGIN SOLUTION
# Moves with the same summary have different true values: one may save a nearly lost game, and another be made on an empty board. They share one entry, so the best that it can hold is an average over the situations in which it is used. What
# happens next depends on things that the summary does not show, and lesson 05's guarantee needs a state that shows everything that matters.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - A table learns only about states that come back. In most real games, they do not.
# - A flat learning curve means that nothing is being learned, even if the agent is good. An **ablation** shows which part does the work.
# - A **summary** lets many states share a value. It learns quickly, and is blind to what it leaves out.
#
# **Stretch.** Add one thing to the summary, such as whether the disc under the new one is grey. Does it play better after 100 games? After 1,000?
#
# **Sources.** Adam Zaffram, "Reinforcement Learning in Drop7" (undated; it cites sources from 2022). Julian Poelsma, "Creating an AI that plays Suika game" (2025). Christopher Watkins and Peter Dayan, "Q-learning" (1992).
