# %% [markdown]
# Adam Zaffram wrote the Drop7 paper whose random baseline you checked in lesson 01. You will build that
# paper's agent, measure what it learns, and try to repair it.
#
# By the end you will be able to:
#
# - test whether an agent has learned anything, and measure why it has not;
# - let similar states share one value, by state aggregation;
# - write SARSA, and say how an on-policy method differs from Q-learning.
#
# Play a little first. Click a column to drop the disc into it.

# %%
from collections import Counter

import numpy as np

import puzzlekit as pk
from puzzlekit.agents import q_learning
from puzzlekit.agents.table import SummaryTable
from puzzlekit.games.drop7 import Position, QTable

game = pk.make("drop7")
pk.play_yourself(game, seed=4)

# %% [markdown]
# # Sitting 1: Q-learning in Drop7
#
# *About 55 minutes.*
#
# ## The rules and the score
#
# A *run* is an unbroken line of discs, across or down. A disc breaks when its number equals the length of a
# run that it is in. A grey disc hides its number. It cracks when a disc next to it breaks, and opens when a
# second one does.
#
# When discs break, those above them fall, and some of these may break in a second *wave*. Each disc earns 7
# points in the first wave, 7² = 49 in the second, 7³ = 343 in the third, and so on. So a chain that breaks
# two discs and then one more earns 7 + 7 + 49 = 63.
#
# Every ten drops, a row of grey discs rises from the floor, and the *level* goes up by 1. You lose when the
# discs no longer fit on the board. One lucky chain can earn millions of points, so we compare agents by their
# level.
#
# ## Zaffram's agent
#
# Zaffram uses the Q-learning of lesson 05. A table holds $Q(s, a)$, an estimate of the return that follows
# the action $a$ in the state $s$. Here a state is the 49 cells and the disc in hand, and an action is a
# column. After a move that earns the reward $r$ and leads to the state $s'$, the estimate moves towards a
# target:
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha \Big( \underbrace{r + \gamma \max_{a'} Q(s', a')}_{\text{target}} {} - Q(s, a) \Big)$$
#
# Zaffram's learning rate $\alpha$ is 0.4, and the discount factor $\gamma$ is 0.9. The reward is the move's
# points, minus 10 if it loses the game. The next cell makes one such update. A `QTable` is a compact table
# for Drop7, in which every value starts at 0. `Q.nudge(key, amount)` adds an amount to one value.


# %%
def update(
    Q, state: Position, action: int, reward: float, next_state: Position, alpha=0.4, gamma=0.9
) -> None:
    """Q-learning's update, with a penalty of 10 for losing."""
    if next_state.lost:
        target = reward - 10
    else:
        best_next = max(Q[next_state, column] for column in game.actions(next_state))
        target = reward + gamma * best_next
    Q.nudge((state, action), alpha * (target - Q[state, action]))


Q = QTable()
state = game.parse("next 3 / ....... / ....... / ....... / ....... / ....... / 5...... / 6.4#..7")
next_state, reward = game.step(state, 0, np.random.default_rng(1))
update(Q, state, 0, reward, next_state)

print("Q for each column:", [round(Q[state, column], 1) for column in range(7)])
pk.show({"state": state, f"after column 0, with reward {reward}": next_state}, scale=0.7)

# %% [markdown]
# The 3 made column 0 three discs high, so it broke and earned 7. That action's estimate went 0.4 of the way
# from 0 to 7. The other six are still tied at 0. In a new state all seven are tied, so it matters how we
# break ties. If we always took the first action, we would pile every disc into column 0.
#
# ### Exercise 06.1
#
# Return the action in `game.actions(state)` with the highest `Q[state, action]`. If several tie, each of them
# must be equally likely. `rng.integers(n)` gives a random index below `n`. Remember that estimates can be
# negative.
#
# ```python
# estimates = pk.Table({(state, 4): 2.8})
# pick(game, estimates, state, np.random.default_rng(0))  # should give 4
# ```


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
# Zaffram's agent also makes "20 iterations before every turn". The paper says no more than that, so we have
# to guess what it means. We take an iteration to be a *trial*: the agent imagines a drop, sees what would
# happen, and updates its table. Here is the whole method.
#
# > **Algorithm: one episode of Q-learning with trials**
# >
# > ```text
# > s ← a starting state
# > while s is not terminal:                                            ◀ 06.3
# >     repeat once for each trial:                                     ◀ 06.2
# >         a ← a random legal action                                   ◀ 06.2
# >         simulate action a to get r and s′, and update Q(s, a)       ◀ 06.2
# >     a ← the action with the highest Q(s, a), with ties at random    ◀ 06.1
# >     really take action a to get r and s′, and update Q(s, a)        ◀ 06.3
# >     s ← s′                                                          ◀ 06.3
# > ```
#
# ### Exercise 06.2
#
# Do this `trials` times: draw a legal action at random, get `next_state, reward` from
# `game.step(state, action, rng)`, and call `update(Q, state, action, reward, next_state)`. Every trial starts
# from the same `state`, which `game.step` does not change. Return nothing.
#
# ```python
# practised = QTable()
# practise(game, practised, state, update, 200, np.random.default_rng(0))
# practised[state, 0]  # should give about 7.0
# ```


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
# Play one game from `game.start(rng)`, with the three functions that you are handed. On each turn:
#
# 1. Call `practise(game, Q, state, update, trials, rng)`.
# 2. Choose an action with `pick(game, Q, state, rng)`, and make that move.
# 3. Call `update` on that move, even if it was the last one.
#
# Return a pair: the list of all the states, from the opening to the lost one, and the sum of the rewards.
#
# ```python
# rng = np.random.default_rng(0)
# states, score = learn_game(game, QTable(), pick, practise, update, 5, rng)
# states[0].level, states[-1].lost  # should give (1, True)
# ```


# %% exercise="06.3"
def learn_game(
    game: pk.Game, Q: QTable, pick, practise, update, trials: int, rng: np.random.Generator
) -> tuple[list[Position], float]:
    """Play one game, and learn on the way. Return (its states, its score)."""
    ### BEGIN SOLUTION
    state = game.start(rng)
    score = 0
    states = [state]
    while game.actions(state):
        practise(game, Q, state, update, trials, rng)
        action = pick(game, Q, state, rng)
        next_state, reward = game.step(state, action, rng)
        update(Q, state, action, reward, next_state)
        score += reward
        states.append(next_state)
        state = next_state
    return states, score
    ### END SOLUTION


# %%
pk.check("06.3", learn_game)

# %% [markdown]
# ## Does it learn?
#
# The next cell uses your loop to play many games. `yield` hands each game's level to `pk.track`, which
# collects the levels and draws a curve while you wait.

# %%
choose = pk.use("06.1", pick)
imagine = pk.use("06.2", practise)
learn = pk.use("06.3", learn_game)


def train(Q, games: int, trials: int, update) -> list[float]:
    """The level of each game. If Q is None, every game gets a new table."""
    rng = np.random.default_rng(0)

    def play_games():
        for _ in range(games):
            table = QTable() if Q is None else Q
            states, _ = learn(game, table, choose, imagine, update, trials, rng)
            yield states[-1].level

    return pk.track(play_games(), games, measure="level")


def report(name: str, levels: list[float]) -> None:
    """Print the mean level, with its 95% interval."""
    margin = 1.96 * np.std(levels, ddof=1) / np.sqrt(len(levels))
    print(f"{name:10} level {np.mean(levels):.2f} ± {margin:.2f}")


# %% [markdown]
# Like Zaffram, we let the agent learn while it plays, and take those same games as its results. We play
# Zaffram's 1,000 games without trials, and 500 games with them, because trials are slow. This takes about
# half a minute.
#
# *Predict: random play reaches level 5.6. Where will the two curves start, and where will they end?*

# %%
large_table = QTable()
curves = {}
curves["20 trials"] = train(large_table, 500, 20, update)
curves["no trials"] = train(QTable(), 1000, 0, update)
for name, levels in curves.items():
    report(name, levels)
report("random", pk.evaluate(game, "random", games=1000).table.level)
zaffram = pk.published("drop7").loc["Q-learning", "mean"]
pk.plot.curves(curves, y="mean level", marks={"Zaffram's agent": zaffram})

# %% [markdown]
# Zaffram reports level 5.59 for the agent, and 5.56 for random play. Without trials, we too find no clear
# difference between them. With trials, our agent reaches level 9. So Zaffram's iterations were probably not
# like our trials, and we do not know what they did.
#
# Level 9 looks like a success, but neither curve rises. The last games are no better than the first. To find
# out which part of an agent does the work, we take that part away and measure again. Such an experiment is
# called an **ablation**.
#
# *Predict: we keep the trials, but throw the table away after every game. What level will the agent reach?*

# %%
print(f"The table that we kept holds {len(large_table):,} values.")
report("kept", curves["20 trials"])
report("forgotten", train(None, 200, 20, update))

# %% [markdown]
# Forgetting a quarter of a million values makes no difference that we can measure. The trials find out which
# column earns points in the present state, and the agent then plays that column. That is a look-ahead of one
# move, and it needs no memory of earlier games.
#
# # Sitting 2: sharing values between states
#
# *About 70 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# ## Why the table does not help
#
# A table can help only in a state that it has met before. Let us count how often that happens.
#
# ### Exercise 06.4
#
# `games` is a list of games, in the order in which they were played. Each game is a list of keys that stand
# for its states. Call a key *known* if it came up in an earlier game, on any move. Return a list with one
# number for each of the moves 0, 1, 2 and so on. For each move, count the games whose key on that move was
# known, and divide by the number of games that have such a move.
#
# In this example, both games have a move 0, and only the second game's `"a"` is known, which gives 0.5. No
# key on move 1 is known. Only the second game has a move 2, and its `"b"` is known. Keep the known keys in a
# `set`, because searching a long list is slow.
#
# ```python
# revisits([["a", "b"], ["a", "c", "b"]])  # should give [0.5, 0.0, 1.0]
# ```


# %% exercise="06.4"
def revisits(games: list[list]) -> list[float]:
    """For each move number, the share of states that an earlier game had already met."""
    ### BEGIN SOLUTION
    longest = max(len(keys) for keys in games)
    known = [0] * longest
    reached = [0] * longest
    seen = set()
    for keys in games:
        for move, key in enumerate(keys):
            reached[move] += 1
            if key in seen:
                known[move] += 1
        seen.update(keys)
    return [known[move] / reached[move] for move in range(longest)]
    ### END SOLUTION


# %%
pk.check("06.4", revisits)

# %% [markdown]
# We apply it to 1,000 games of the learner without trials. A key is the board and the disc in hand, as in the
# table.

# %%
shares_of = pk.use("06.4", revisits)
rng = np.random.default_rng(0)
Q = QTable()
played = []
for _ in range(1000):
    states, _ = learn(game, Q, choose, imagine, update, 0, rng)
    played.append([(each.columns, each.disc) for each in states[:-1]])

shares = shares_of(played)
print(f"From move 10 on, the highest share is {max(shares[10:]):.1%}.")
pk.plot.lines({"met before": dict(enumerate(shares[:20]))}, x="move", y="share of games")

# %% [markdown]
# After a few moves, every game is in a state that no earlier game has met. There every estimate is still 0,
# so the agent plays at random. Each of the 49 cells can hold any of ten things, so the number of states has
# dozens of digits. Zaffram also names the number of states as the cause.

# %% [markdown] question="06.q1"
# **Question 1.** Zaffram suggests that many more games might help the table. Use the plot above to argue for
# or against that.
#
# ### BEGIN SOLUTION
# Against. Each move multiplies the number of possible states by dozens: eight discs, times seven columns. So
# a thousand times as many games would push the curve only about two moves to the right. A game lasts about 50
# moves, and is decided on a crowded board, which the table would still never have met.
# ### END SOLUTION

# %% [markdown]
# ## State aggregation
#
# When you played, you had not seen those boards before either. You probably looked at only a few things: the
# disc's number, and the lengths of the two runs in which it would land. Let us call these three numbers the
# *summary* of a move, and keep one table entry for each summary. The diagram shows three moves that now share
# an entry. The run across is outlined in each.

# %% [markdown] diagram="aggregation"
# Three different boards, on each of which a 3 is about to land in a run of one down and three across. All
# three moves read and update the same entry of the table.

# %% [markdown]
# Putting states into groups, and learning one value for each group, is called **state aggregation**. (Our
# groups hold pairs of a state and an action, because we learn $Q$.) What the agent learns from one move now
# applies to every move in its group, even on a board that it has never seen. Carrying knowledge over to new
# cases is called **generalisation**.
#
# To compute a summary you need `state.disc`, and `state.columns`, which lists the discs of each column from
# the floor up. A grey disc is written as 8.

# %%
print("disc:", state.disc, " columns:", state.columns)
state

# %% [markdown]
# ### Exercise 06.5
#
# Return `(disc, down, across)`: `state.disc`, and the lengths of the two runs in which it would land,
# counting the disc itself. You need only the heights of the columns. The run across goes on to the left and
# to the right, for as long as the columns there reach the disc's row.
#
# In column 1 above, the 3 would be alone in its column. It would join the 6, the 4 and the grey disc in a run
# of four.
#
# ```python
# summary(state, 1)  # should give (3, 1, 4)
# summary(state, 0)  # should give (3, 3, 1)
# ```


# %% exercise="06.5"
def summary(state: Position, column: int) -> tuple[int, int, int]:
    """(the disc in hand, its run down, its run across), if it were dropped in this column."""
    ### BEGIN SOLUTION
    heights = [len(discs) for discs in state.columns]
    down = heights[column] + 1
    across = 1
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
# The disc is one of seven numbers or is grey, so there are at most 8 × 7 × 7 = 392 summaries. The common ones
# will be updated hundreds of times. So we can lower $\alpha$ to 0.05. Each update then changes an entry only
# a little, so the entry becomes an average over many moves. We also count any reward above 7 as 7, because
# otherwise one long chain would outweigh everything else in that average.
#
# ## What γ = 0 does
#
# We make one more change: we set $\gamma$ to 0. The target $r + \gamma \max_{a'} Q(s', a')$ is then just $r$,
# so each entry becomes the average *immediate* reward of its moves. The agent sees a situation, picks an
# action, and is paid at once, as if the action had no effect on what comes later. A problem of that kind is
# called a **contextual bandit**. (A "one-armed bandit" is a slot machine, and the context is the situation
# that you see before you choose.)
#
# Why give up the future? The future depends on the whole board, and a summary leaves nearly all of the board
# out. So we expect $\max_{a'} Q(s', a')$ to vary a lot by luck, and to say little about whether our move was
# good. The cost is that this agent can never learn to prepare a chain, or to give up points now in order to
# survive later.
#
# Let us test that choice, with one table for $\gamma = 0$ and one for $\gamma = 0.9$. In a
# `SummaryTable(summary)`, `Q[state, action]` is the entry for `summary(state, action)`. So your loop runs
# unchanged, for just 100 games with 7 trials a move.

# %%
summary_of = pk.use("06.5", summary)


def train_small_table(gamma: float) -> SummaryTable:
    """A table of summaries, after 100 games with this discount factor."""

    def gentle_update(Q, state, action, reward, next_state):
        update(Q, state, action, min(reward, 7), next_state, alpha=0.05, gamma=gamma)

    table = SummaryTable(summary_of)
    train(table, 100, 7, gentle_update)
    return table


def playing_by(table):
    """Make an agent that always plays this table's best action."""

    def table_agent(game: pk.Game, state: Position, rng: np.random.Generator) -> pk.Choice:
        values = {action: round(table[state, action], 1) for action in game.actions(state)}
        action = choose(game, table, state, rng)
        return pk.Choice(action, values)  # a replay shows these values beside the board

    return table_agent


# %% [markdown]
# In the test there are no trials and no updates, so an agent can use only what its table has learned.
#
# *Predict: which of the three tables will beat random play?*

# %%
small_table = train_small_table(gamma=0)
agents = {
    "small, γ = 0": playing_by(small_table),
    "small, γ = 0.9": playing_by(train_small_table(gamma=0.9)),
    "large": playing_by(large_table),
    "random": "random",
}
print(f"The small table holds {len(small_table)} values, and the large one {len(large_table):,}.")
comparison = pk.compare(game, agents, games=300, jobs=1)
pk.record("my small table", comparison.results["small, γ = 0"], exercise="06.5")
comparison

# %% [markdown]
# Only the small table with $\gamma = 0$ is better than random play, by nearly two levels. With
# $\gamma = 0.9$, the same 100 games bring no gain that we can measure. The large table gains nothing either,
# now that it has no trials. (It is marked "worse", but its interval almost includes 0. One such result among
# three may well be chance.)
#
# The small table is small enough to read. Here are its values for a disc with the number 3. A dot marks a
# summary that it never met.
#
# *Predict: where will the highest values be?*

# %%
print("across:     1     2     3     4     5     6     7")
for down in range(1, 8):
    line = f"down {down}:"
    for across in range(1, 8):
        value = small_table.get((3, down, across))
        line += "     ·" if value is None else f"{value:6.1f}"
    print(line)

# %% [markdown]
# The values near 7 form a cross, where either run has the length 3. So the table has found the rule of the
# game. Outside the cross, the disc does not break as it lands, but it may make other discs break. A negative
# value comes from the penalty for losing. The last two rows are less regular, probably because columns are
# seldom that high.
#
# Now watch the agent play. To show a typical game, we sort its 300 test games by level and score, and take
# the middle one. Step through the replay, and watch the values. When the agent drops into a column with a
# value near 7, a disc breaks.

# %%
test_games = comparison.results["small, γ = 0"].table.sort_values(["level", "score"])
middle_seed = test_games.seed.iloc[150]
replay = pk.play(game, agents["small, γ = 0"], seed=middle_seed)

scored = []
for move, action in enumerate(replay.actions):
    if small_table[replay.states[move], action] > 6.5:
        scored.append(replay.rewards[move] > 0)
print(f"This game reached level {replay.states[-1].level}.")
print(f"Of its {len(scored)} drops with a value above 6.5, {sum(scored)} broke a disc.")
replay

# %% [markdown]
# State aggregation has a price. The table cannot see anything that the summary leaves out, such as the other
# discs that a drop would break. A longer summary would see more, but each of its entries would be met less
# often. Lesson 07 shows a way to see many things and still learn quickly.

# %% [markdown] question="06.q2"
# **Question 2.** In lesson 05, Q-learning came close to the true action values. Why can it not do so with the
# summary, however long it trains?
#
# ### BEGIN SOLUTION
# Moves with the same summary have different true values: one may save a nearly lost game, and another may be
# made on an empty board. They share one entry, so the best that it can hold is an average over them. Also,
# what happens next depends on things that the summary does not show. So the summary lacks the Markov
# property, which lesson 05's guarantee needs.
# ### END SOLUTION

# %% [markdown]
# ### By hand: moves that share an entry
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("06.a", seed=1, answer=None)

# %% [markdown]
# # Sitting 3: SARSA on a cliff
#
# *About 60 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# ## Q-learning falls off
#
# We now return to a game that is small enough for a table, to look at a different weakness of Q-learning. In
# this maze, a cliff made of pits lies between the start and the exit. The floor is not slippery. Each move
# costs 1 point, the exit pays 10, and a pit costs 100 and ends the episode.
#
# We run lesson 05's Q-learning with $\gamma = 1$. Its policy is ε-greedy with $\varepsilon = 0.1$, so it
# chooses one move in ten at random. Afterwards we draw the route of the greedy policy, which always takes the
# highest $Q$.

# %%
cliff = pk.make("maze", layout="cliff", noise=0, step_reward=-1, pit_reward=-100)
off_policy_Q = pk.Table()
run = q_learning.episodes(cliff, off_policy_Q, games=3000, alpha=0.1, epsilon=0.1, gamma=1)
q_learning_scores = list(run)  # this plays the episodes, and collects their scores

greedy_game = pk.play(cliff, q_learning.agent(off_policy_Q), seed=0)
print(f"The greedy route scores {greedy_game.score:.0f}.")
late_mean = np.mean(q_learning_scores[-1000:])
print(f"The last 1,000 training episodes scored {late_mean:.0f} on average.")
cliff.draw_path(greedy_game.states)

# %% [markdown]
# Q-learning has found the optimal route, along the very edge. But its own episodes score badly, because one
# random step downwards is enough to fall. It never learns to avoid that risk. Its target uses the *best* next
# action, so it learns the values of a policy that never explores, while it follows one that does. That is
# what *off-policy* means.
#
# ## Learn from the action that you really take
#
# Say that we move along the edge, earn −1, and arrive in $s'$. The best estimate there is 4, for going right.
# But this time the learner explores, and chooses to go down, whose estimate is −100.
#
# Q-learning ignores that choice. With $\gamma = 1$, its target is −1 + 4 = 3. We could instead use the action
# that was really chosen, which gives the target −1 − 100 = −101. With an old estimate of 3 and
# $\alpha = 0.1$, the new estimate is then 3 + 0.1 × (−101 − 3) = −7.4. The diagram shows that the two methods
# differ only in which next action they use.

# %% [markdown] diagram="two_targets"
# After the same move, Q-learning makes its target from the best next action, and gets 3. SARSA makes it from
# the next action that the learner really takes, here a step into the pit, and gets −101.

# %% [markdown]
# Write $a'$ for the action that the ε-greedy policy chooses in $s'$. The new update has no maximum:
#
# $$Q(s, a) \leftarrow Q(s, a) + \alpha \Big( \underbrace{r + \gamma\, Q(s', a')}_{\text{target}} {} - Q(s, a) \Big)$$
#
# It uses the five things $s, a, r, s', a'$, and so it is called **SARSA**. Most of the time $a'$ is the best
# action, and the two targets agree. But the rare falls now lower the values of the cells along the edge.
# SARSA learns the values of the policy that it follows, random moves included. Such a method is called
# **on-policy**.
#
# The loop changes too. We must choose $a'$ *before* the update, and then really take that same action on the
# next turn.
#
# > **Algorithm: SARSA**
# >
# > ```text
# > for each episode:
# >     s ← a starting state
# >     a ← the ε-greedy choice in s
# >     while s is not terminal:
# >         take a, and observe the reward r and the next state s′
# >         if s′ is terminal:
# >             target ← r
# >         otherwise:
# >             a′ ← the ε-greedy choice in s′
# >             target ← r + γ · Q(s′, a′)
# >         Q(s, a) ← Q(s, a) + α · (target − Q(s, a))
# >         s ← s′
# >         a ← a′, unless s′ is terminal
# >
# > the ε-greedy choice in s:
# >     with probability ε, any legal action of s, at random;
# >     otherwise, a legal action with the highest Q(s, a)
# > ```

# %% [markdown]
# ### By hand: an episode of SARSA
#
# Before you write SARSA, follow the box through one short episode.

# %%
pk.quiz("06.b", seed=1, answer=None)

# %% [markdown]
# ### Exercise 06.7
#
# Write the whole of SARSA. Play `episodes` episodes, and return the list of their scores, where a score is
# the plain sum of the rewards. `Q` is a `pk.Table` with the keys `(state, action)`. Change it in place, and
# do not reset it. You may break ties as you like, and you may define a helper function in the same cell. The
# check uses a small game of caves and tunnels, so rely only on these calls:
#
# | Call | Returns |
# |---|---|
# | `game.start(rng)` | a starting state |
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, rng)` | `(next_state, reward)` |
# | `rng.random()` | a random number from 0 up to 1 |
#
# ```python
# corridor = pk.make("maze", layout="SE", noise=0)
# Q = pk.Table()
# sarsa(corridor, Q, 200, 0.5, 0.9, 0.3, np.random.default_rng(0))
# Q[corridor.start(0), "right"]  # should give about 9.0
# ```


# %% exercise="06.7"
def sarsa(
    game: pk.Game,
    Q: pk.Table,
    episodes: int,
    alpha: float,
    gamma: float,
    epsilon: float,
    rng: np.random.Generator,
) -> list[float]:
    """Learn Q by playing the episodes, and return the score of each."""
    ### BEGIN SOLUTION

    def choose_in(state):
        legal = game.actions(state)
        if rng.random() < epsilon:
            return legal[rng.integers(len(legal))]
        return max(legal, key=lambda a: Q[state, a])

    scores = []
    for _ in range(episodes):
        state = game.start(rng)
        action = choose_in(state)
        score = 0
        while game.actions(state):
            next_state, reward = game.step(state, action, rng)
            score += reward
            if game.actions(next_state):
                next_action = choose_in(next_state)
                target = reward + gamma * Q[next_state, next_action]
            else:
                next_action = None
                target = reward
            Q[state, action] += alpha * (target - Q[state, action])
            state = next_state
            action = next_action
        scores.append(score)
    return scores
    ### END SOLUTION


# %%
pk.check("06.7", sarsa)

# %% [markdown]
# Now your SARSA learns the cliff, with the same settings as Q-learning.
#
# *Predict: which route will it take? Which method scores more while it explores, and which when it stops
# exploring?*

# %%
learn_on_policy = pk.use("06.7", sarsa)
on_policy_Q = pk.Table()
sarsa_scores = learn_on_policy(cliff, on_policy_Q, 3000, 0.1, 1, 0.1, np.random.default_rng(0))

pictures = {}
for name, table in [("Q-learning", off_policy_Q), ("SARSA", on_policy_Q)]:
    greedy_game = pk.play(cliff, q_learning.agent(table), seed=0)
    caption = f"{name}: the greedy route scores {greedy_game.score:.0f}"
    pictures[caption] = cliff.draw_path(greedy_game.states)
pk.show(pictures, scale=0.7)

# %%
cliff_curves = {"Q-learning": q_learning_scores, "SARSA": sarsa_scores}
for name, scores in cliff_curves.items():
    last = np.array(scores[-1000:])
    margin = 1.96 * np.std(last, ddof=1) / np.sqrt(1000)
    falls = np.sum(last <= -100)
    print(f"{name:10} last 1,000 episodes: score {np.mean(last):.1f} ± {margin:.1f}, {falls} falls")
pk.plot.curves(cliff_curves, x="training episodes")

# %% [markdown]
# SARSA keeps away from the edge. Its route is longer, so it scores a little less when nobody explores. But
# while both methods explore, SARSA falls far less often, and scores more.
#
# Neither method is always the better choice. Q-learning suits an agent that practises in a simulator, where a
# fall costs nothing, and that will stop exploring afterwards. SARSA suits one whose mistakes count while it
# learns, such as a real robot.

# %% [markdown] question="06.q3"
# **Question 3.** Suppose that we lower $\varepsilon$ very slowly towards 0 while SARSA trains. Which route
# will it take in the end, and why?
#
# ### BEGIN SOLUTION
# It will take the route along the edge. SARSA learns the values of the policy that it follows. As
# $\varepsilon$ falls, that policy steps into a pit less and less often, until the risk costs less than the
# extra moves of the safe route. At $\varepsilon = 0$ the next action is always the best one, so SARSA's
# target equals that of Q-learning.
# ### END SOLUTION

# %% [markdown]
# # Sitting 4 (optional): Suika in 32 states
#
# *About 30 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected
# Cell.*
#
# This sitting tries state aggregation in another game. No later lesson needs it, so you may go straight to
# the end of the lesson. But if your work is marked, the exercise below (06.6) still counts, unless your
# instructor says otherwise.
#
# Poelsma (2025) used Q-learning in Suika. The agent steers a cursor with three actions: one pixel left, one
# pixel right, and drop. It earns points by dropping its circle on a *twin*, which is a circle of the same
# type. It sees only the *top view*, which lists the type that is seen from above at each pixel, with 0 for
# the floor. Even that is reduced to five features, each of which is true or false. (The pictures draw
# each circle as a fruit.)

# %% [markdown] diagram="cursor_view"
# The cursor holds a 3, and is over a 5. In the top view, the next thing to its left is the floor, and the
# next thing to its right is a twin. Another twin lies further left.

# %% [markdown]
# Call the top view `view`, and the cursor's position `x`.
#
# | Feature | It is true if a twin is | In the diagram |
# |---|---|---|
# | under | at `view[x]` | false |
# | next left | the first entry to the left of `x` that differs from `view[x]` | false, as that is the floor |
# | next right | the first such entry to the right | true |
# | any left | anywhere to the left of `x` | true |
# | any right | anywhere to the right of `x` | true |
#
# ### Exercise 06.6
#
# Return the five features, in that order. `view` may have any length, and `held` is the type in hand. If you
# reach a wall before any entry differs, there is no twin next on that side. This example is a shorter version
# of the diagram.
#
# ```python
# view = (0, 3, 0, 5, 5, 5, 3, 0, 6)
# cursor_features(view, 4, 3)  # should give (False, False, True, True, True)
# ```


# %% exercise="06.6"
def cursor_features(view: tuple[int, ...], x: int, held: int) -> tuple[bool, ...]:
    """(under, next left, next right, any left, any right)."""
    ### BEGIN SOLUTION
    left = view[:x][::-1]  # nearest first
    right = view[x + 1 :]

    def twin_is_next(side: tuple[int, ...]) -> bool:
        for kind in side:
            if kind != view[x]:
                return kind == held
        return False

    return view[x] == held, twin_is_next(left), twin_is_next(right), held in left, held in right
    ### END SOLUTION


# %%
pk.check("06.6", cursor_features)

# %% [markdown]
# Five such features put all piles into 2⁵ = 32 groups, so the table has 32 × 3 values. The kit trains it in
# compiled code, with $\gamma = 0.9$. A key such as `"00111 drop"` holds the five features, with 1 for true,
# and an action. Then the agent plays five games through your features, and we count its actions.
#
# *Predict: will it learn to walk to a twin?*

# %%
# NBVAL_IGNORE_OUTPUT
features_of = pk.use("06.6", cursor_features)
suika = pk.make("suika", controls="cursor", physics="fast")
cursor_Q = pk.train(suika, "q", games=60).learned


def cursor_agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> pk.Choice:
    digits = ""
    for feature in features_of(state.top_view, state.cursor, state.held):
        digits += "1" if feature else "0"
    values = {action: cursor_Q[f"{digits} {action}"] for action in game.actions(state)}
    return pk.Choice.best(values)


for digits, meaning in [("10011", "under"), ("01010", "next left"), ("00101", "next right")]:
    values = {}
    for action in ("left", "right", "drop"):
        values[action] = round(cursor_Q[f"{digits} {action}"])
    print(f"{digits} (a twin {meaning}): {values}")

actions = Counter()
for seed in range(5):
    actions.update(pk.play(suika, cursor_agent, seed).actions)
print("actions in five games:", dict(actions))

# %% [markdown]
# It has not learned to walk. Even with a twin next to it, dropping at once has the highest value, and most of
# its actions are drops. Here is our guess at the cause. A twin that is 30 pixels away is 30 actions away, so
# its reward is multiplied by 0.9³⁰, which is about 0.04. And all 30 positions on the way may fall into the
# same group, so a step seems to change nothing.
#
# Poelsma tried six learning rates. The plot shows those median scores beside ours, which were measured
# beforehand. The grey lines are our scores for random drops, and for lesson 03's rule of dropping on a twin,
# which is called type matching.

# %%
medians = {}
for name, figures in [("Poelsma", pk.published("suika")), ("ours", pk.measured("suika"))]:
    q_rows = figures.dropna(subset="alpha")  # only the rows that have a learning rate
    medians[name] = q_rows.set_index("alpha")["median"]  # the median for each learning rate

# In these two names, "twin" means that the games were played with physics="fast".
ours = pk.measured("suika")["median"]
marks = {"type matching": ours["twin, type matching"], "random": ours["twin, random"]}
pk.plot.lines(medians, x="learning rate", y="median score", marks=marks)

# %% test=true
assert comparison.difference("small, γ = 0", "random").low > 1
assert np.mean(sarsa_scores[-1000:]) > np.mean(q_learning_scores[-1000:]) + 5
assert (
    cursor_Q["00101 drop"] > cursor_Q["00101 right"]
    or cursor_Q["01010 drop"] > cursor_Q["01010 left"]
)

# %% [markdown]
# No learning rate takes Q-learning as far as that simple rule. Lesson 10 returns to the same five features.
# There a model does learn to walk to a twin, by copying a teacher.
#
# ## Summary
#
# - A table learns only about states that come back. In most real games, states do not come back.
# - If a learning curve is flat, the agent is not improving, even if it plays well. An ablation shows which
#   part does the work.
# - State aggregation gives one value to a whole group. It learns quickly, but cannot see differences within a
#   group.
# - With $\gamma = 0$, Q-learning learns only the immediate reward, as in a contextual bandit.
# - Q-learning is off-policy: its target uses the best next action. SARSA is on-policy: its target uses the
#   next action that it really takes.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Add one thing to the summary, such as whether the disc lands on a grey one. Does the agent play better after
# 100 games? After 1,000? Then change SARSA's target to use the *average* of $Q(s', a')$, weighted by the
# probability that the ε-greedy policy gives to each $a'$. This is called Expected SARSA. Try it on the cliff
# with $\alpha = 1$.
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): sections 6.4 to 6.6 for
#   SARSA, Q-learning and Expected SARSA, 2.9 for contextual bandits, and 9.3 for state aggregation. Our cliff
#   is a smaller form of their example 6.6, in which a fall leads back to the start.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 22.3.3 for
#   Q-learning and SARSA, and 22.4 for generalisation.
#
# **Sources.** Gavin Rummery and Mahesan Niranjan, "On-line Q-learning Using Connectionist Systems" (1994).
# Christopher Watkins and Peter Dayan, "Q-learning" (1992). Adam Zaffram, "Reinforcement Learning in Drop7"
# (undated). Julian Poelsma, "Creating an AI that plays Suika game" (2025).
