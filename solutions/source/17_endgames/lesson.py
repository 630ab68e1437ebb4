# %% [markdown]
# After a few turns nothing is hidden and no luck is left, so we can try every line to the end. You will write the classic search for two players, make it many times faster, and extend it to four. Each step needs an assumption about the others, and you will measure what it costs.

# %%
import math

import numpy as np

import puzzlekit as pk

duel = pk.make("sushigo", players=2, rounds=1)
state = duel.parse("""
    round 1
    table maki1 maki3 dumpling egg pudding egg tempura salmon hand squid sashimi
    table sashimi sashimi maki1 salmon dumpling pudding dumpling maki2 hand egg tempura
""")
state

# %% [markdown]
# ## Minimax
#
# You are seat 0, and the card that you leave goes to seat 1. The squid is worth 3. The sashimi is worth nothing to you. Which do you take? Here is your lead at the end, for each pair of picks:


# %%
def lead(game: pk.Game, state: pk.State, me: int) -> float:
    scores = list(game.scores(state))
    return scores.pop(me) - max(scores)


def after(game: pk.Game, state: pk.State, *picks: str) -> pk.State:
    for pick in picks:
        state, _ = game.step(state, pick, 0)
    return state


for ours, left in (("squid", "sashimi"), ("sashimi", "squid")):
    for theirs, passed in (("egg", "tempura"), ("tempura", "egg")):
        end = after(duel, state, ours, theirs, passed, left)
        print(f"we take {ours:8} they take {theirs:8} lead {lead(duel, end, 0):3}")

# %% [markdown]
# Assume that they answer as well as they can. Then each of our picks is worth the *least* in its rows, and we take the pick for which that is *most*: the useless sashimi. This is **minimax**. It is lesson 09's expectimax, with an opponent in the place of chance.
#
# ### Exercise 17.1
#
# If the game is over, return `value(game, state, me)`. If not, search the position after each legal action. Return the largest result if `game.player(state)` is `me`, and the smallest if not. No luck is left, so `game.step` can be given 0 for its `rng`.


# %% exercise="17.1"
def minimax(game: pk.Game, state: pk.State, me: int, value) -> float:
    """The most that `me` can be sure of."""
    ### BEGIN SOLUTION
    actions = game.actions(state)
    if not actions:
        return value(game, state, me)
    results = [minimax(game, game.step(state, a, 0)[0], me, value) for a in actions]
    return max(results) if game.player(state) == me else min(results)
    ### END SOLUTION


# %%
pk.check("17.1", minimax)

# %% [markdown]
# ## Alpha-beta
#
# Say that our first pick is sure of 5. We try a second, and their first answer to it leaves us 2. We need not look at their other answers: that pick is worth 2 *or less*, and we already have 5.
#
# So carry two numbers down the tree. **α** is the most that we are already sure of, and **β** the least that they can already hold us to. Our nodes raise α, and theirs lower β. Once α ≥ β, one side would never let the game come here, and the rest of the node is **pruned**.
#
# ### Exercise 17.2
#
# Return minimax's value, trying the actions in the order in which they are listed.


# %% exercise="17.2"
def alpha_beta(
    game: pk.Game, state: pk.State, me: int, value, alpha=-math.inf, beta=math.inf
) -> float:
    """The same as minimax, from fewer positions."""
    ### BEGIN SOLUTION
    if not game.actions(state):
        return value(game, state, me)
    ours = game.player(state) == me
    for action in game.actions(state):
        result = alpha_beta(game, game.step(state, action, 0)[0], me, value, alpha, beta)
        if ours:
            alpha = max(alpha, result)
        else:
            beta = min(beta, result)
        if alpha >= beta:
            break
    return alpha if ours else beta
    ### END SOLUTION


# %%
pk.check("17.2", alpha_beta)

# %% [markdown]
# *Predict: with five cards in each hand, what share of the endings must alpha-beta look at?*

# %%
searches = {"minimax": pk.use("17.1", minimax), "alpha-beta": pk.use("17.2", alpha_beta)}


def endgames(game: pk.Game, cards: int, count: int) -> list[pk.State]:
    """From games of `dps` players, with no chopsticks ready for use."""
    played = (pk.play(game, "dps", seed, against="dps") for seed in range(10**6))
    states = (replay.states[-1 - cards * game.players] for replay in played)
    plain = (state for state in states if "chopsticks" not in str((state.tables, state.hands)))
    return [next(plain) for _ in range(count)]


def counted(search, state: pk.State) -> tuple[float, int]:
    """Its value, and how many endings it looked at."""
    seen = []
    return search(duel, state, 0, lambda *ending: seen.append(1) or lead(*ending)), len(seen)


endings = {name: {} for name in searches}
for cards in (2, 3, 4, 5):
    found = {
        n: np.array([counted(s, at) for at in endgames(duel, cards, 20)])
        for n, s in searches.items()
    }
    for name in searches:
        endings[name][cards] = found[name][:, 1].mean()
    same = (found["minimax"][:, 0] == found["alpha-beta"][:, 0]).all()
    print(
        f"{cards} cards:",
        *(f"{n} {endings[n][cards]:6,.0f} " for n in searches),
        f" same values: {same}",
    )
pk.plot.lines(endings, x="cards in each hand", y="endings looked at", log="y")

# %% [markdown]
# ## But the picks are not turns
#
# We let them answer our pick. Really both pick at once. Does that matter? Take a table of our leads, with a row for each of our picks and a column for each of theirs:
#
# | | they take A | they take B |
# |---|---|---|
# | **we take X** | 4 | 0 |
# | **we take Y** | 1 | 3 |
#
# If we must show first, they choose the least in our row, and Y gets us 1. If *they* must show first, we choose the most in their column, and B holds us to 3. The truth lies between.
#
# ### Exercise 17.3
#
# Return both numbers, for a table that is given as a list of rows.


# %% exercise="17.3"
def bounds(table: list[list[float]]) -> tuple[float, float]:
    """(our lead if we show first, our lead if they show first)."""
    ### BEGIN SOLUTION
    columns = zip(*table, strict=True)
    we_show = max(min(row) for row in table)
    they_show = min(max(column) for column in columns)
    return we_show, they_show
    ### END SOLUTION


# %%
pk.check("17.3", bounds)

# %% [markdown]
# When the two are equal, the order makes no difference. Let us see how often they are not. Each entry is found by your alpha-beta, which still treats the *later* turns as turns.

# %%
both_ways, solve = pk.use("17.3", bounds), searches["alpha-beta"]


def table_of(state: pk.State) -> list[list[float]]:
    rows = [after(duel, state, pick) for pick in duel.actions(state)]
    return [
        [solve(duel, after(duel, row, pick), 0, lead) for pick in duel.actions(row)] for row in rows
    ]


gaps = {}
for cards in (2, 3, 4):
    gaps[cards] = {at: np.diff(both_ways(table_of(at)))[0] for at in endgames(duel, cards, 200)}
    found = np.array(list(gaps[cards].values()))
    print(
        f"{cards} cards: the order matters in {np.sum(found > 0)} of 200, by up to {found.max():.0f} points"
    )

guessing_game = max(gaps[2], key=gaps[2].get)
print("rows:", duel.actions(guessing_game), " table:", table_of(guessing_game))
guessing_game

# %% [markdown]
# Such positions are rare, as one pick is usually best whatever they do. But in one, any fixed pick can be punished, as in rock-paper-scissors. The best play is to toss a weighted coin. In our small table, taking X a third of the time earns 2 against A and 2 against B: more than the 1 that minimax promises. So treating picks as turns is too gloomy, and makes a player predictable.
#
# ## More than two
#
# With four players, their gain is not simply our loss. **Max-n** assumes that each seat does the best for itself. A position then has a value for *every* seat. If seat 1 can choose between the values (9, 2, 4) and (1, 5, 8), it takes the second, and that whole tuple is passed up.
#
# ### Exercise 17.4
#
# At the end, return `value(game, state, seat)` for each of the `game.players` seats. Before that, return the result that is best for the seat that is to pick.


# %% exercise="17.4"
def max_n(game: pk.Game, state: pk.State, value) -> list[float]:
    """Each seat's value, if each looks after itself."""
    ### BEGIN SOLUTION
    if not game.actions(state):
        return [value(game, state, seat) for seat in range(game.players)]
    mover = game.player(state)
    results = [max_n(game, game.step(state, a, 0)[0], value) for a in game.actions(state)]
    return max(results, key=lambda values: values[mover])
    ### END SOLUTION


# %%
pk.check("17.4", max_n)

# %% [markdown]
# Max-n can hardly prune, as nobody's gain bounds anybody's loss. The **paranoid** search assumes instead that all the others have joined up against us. That makes two sides again, so it is just your alpha-beta.
#
# ### Exercise 17.5
#
# Return a dict with the paranoid value of each pick of the seat that is to move. `search(game, state, me, value)` is alpha-beta. Mind that after your pick, it is someone else's turn.


# %% exercise="17.5"
def paranoid(game: pk.Game, state: pk.State, search, value) -> dict[str, float]:
    """For each pick, what the mover can be sure of."""
    ### BEGIN SOLUTION
    me, worst_cases = game.player(state), {}
    for pick in game.actions(state):
        picked, _ = game.step(state, pick, 0)
        worst_cases[pick] = search(game, picked, me, value)
    return worst_cases
    ### END SOLUTION


# %%
pk.check("17.5", paranoid)

# %% [markdown]
# Each search makes a promise. Here are 60 endgames of four players, with three cards each. We let each search play them out against three `dps`, and compare what it promised with what it got.
#
# *Predict: which promise is never broken? Which search ends with the larger lead?*

# %%
four, dps = pk.make("sushigo", rounds=1), duel.agent("dps")
selfish, gloomy = pk.use("17.4", max_n), pk.use("17.5", paranoid)
planners = {
    "max-n": lambda s: {a: selfish(four, after(four, s, a), lead)[0] for a in four.actions(s)},
    "paranoid": lambda s: gloomy(four, s, solve, lead),
}


def played_out(state: pk.State, planner) -> tuple[float, float]:
    promises = []
    while four.actions(state):
        if (seat := four.player(state)) == 0:
            pick, values = pk.Choice.best(planner(state))
            promises.append(values[pick])
        else:
            pick = dps(four, four.view(state, seat), 0).action
        state = after(four, state, pick)
    return promises[0], lead(four, state, 0)


for name, planner in planners.items():
    promised, got = np.transpose([played_out(at, planner) for at in endgames(four, 3, 60)])
    print(
        f"{name:9} promised {promised.mean():5.1f}, got {got.mean():5.1f}, fell short in {np.mean(got < promised):.0%}"
    )

# %% [markdown]
# The paranoid value is a guarantee, and a low one. Max-n's is a forecast, which fails when the others do not play as it expects. What the two really earn is about the same.
#
# **Best-reply search** lies between: in each turn only one opponent turns on us, and the rest make their usual pick. The kit's `endgame` has all three compiled. It plays as `dps` until three cards are left in a round, and then searches. These are longer runs of the full game, against three `dps`.

# %%
ours = pk.measured("sushigo")


def wins(*names: str) -> dict[str, list[float]]:
    return {n: list(100 * ours.loc[f"{n}, against dps", ["mean", "low", "high"]]) for n in names}


series = {
    "after dps": wins("endgame, max_n", "endgame, paranoid", "endgame, best_reply"),
    "after a search": wins("every use", "every use, then max_n"),
}
for name, (mean, low, high) in (series["after dps"] | series["after a search"]).items():
    print(f"{name:22} wins {mean:.1f}% ({low:.1f} to {high:.1f})")
pk.plot.intervals(series, x="% of wins", marks={"dps alone": 25})

# %% [markdown]
# Each search adds a few wins to `dps`, and the three are hard to tell apart. But after lesson 16's `ismcts`, switching to max-n *loses* games. That search is only a sample, yet it knows how these opponents play, and it lets nobody answer a face-down pick. An exact answer to the wrong question is worth less. So the kit's `best` uses none of the three.

# %% [markdown] question="17.q1"
# **Question 1.** Alpha-beta looks at fewer endings if the best actions come first. Why? Where could you get a good order in Sushi Go?
#
# ### BEGIN SOLUTION
# A good first action raises α at once, or lowers β, so each later action is refuted by the first decent answer to it. If the best comes last, every bound arrives too late to prune anything. Lesson 16's card values give a cheap and mostly right order. The value found is the same in any order.
# ### END SOLUTION

# %% [markdown] question="17.q2"
# **Question 2.** You are one point ahead in the last round. In another game you are eight behind. In which would you rather use the paranoid search, and why?
#
# ### BEGIN SOLUTION
# When ahead. If the paranoid search finds a pick that keeps the lead, the win is certain whatever the others do, and they may really be aiming at the leader. When far behind, it finds that every pick loses, and only makes the loss smaller. A win then needs the others to look after themselves, or to slip, so a search that models how they really play is better.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **Minimax** finds what you can be sure of. **Alpha-beta** finds the same value far sooner.
# - Treating simultaneous picks as turns gives a bound, not the value. The best play may need a coin.
# - With more players you must assume something: that they are selfish (**max-n**), or all against you (**paranoid**). An exact search is only as right as that assumption.
#
# **Stretch.** Sort the actions in `alpha_beta` by `dps`'s values, and count the endings again. Then find the best weighted coin for a table of any size, with `scipy.optimize.linprog`.
#
# **Sources.** Donald Knuth and Ronald Moore, "An analysis of alpha-beta pruning" (1975). Carol Luckhardt and Keki Irani, "An algorithmic solution of n-person games" (1986). Nathan Sturtevant and Richard Korf, "On pruning techniques for multi-player games" (2000). Maarten Schadd and Mark Winands, "Best reply search for multiplayer games" (2011). Markus Esser and others, "Improving best-reply search" (2014).
