# %% [markdown]
# Near the end of a game, so few moves are left that a program can try them all. In this lesson you write the
# classic search for two players, and make it much faster without changing its answer. Then you extend it to
# four players, and to games that are too long to search to the end.
#
# By the end you will be able to:
#
# - trace alpha-beta search by hand, and say why it is safe to skip those moves;
# - say what a search assumes about the other players, and when that assumption fails;
# - write alpha-beta with a depth limit, an evaluation function and move ordering.
#
# Here is the end of a round of Sushi Go. You are seat 0, and the card that you leave goes to seat 1. Would you
# take the squid, which is worth 3 points, or the sashimi, which is worth nothing to you?

# %%
import math

import numpy as np

import puzzlekit as pk

duel = pk.make("sushigo", players=2, rounds=1)
position = duel.parse("""
    round 1
    table maki1 maki3 dumpling egg pudding egg tempura salmon hand squid sashimi
    table sashimi sashimi maki1 salmon dumpling pudding dumpling maki2 hand egg tempura
""")
position

# %% [markdown]
# # Sitting 1: minimax and alpha-beta
#
# *About 75 minutes.*
#
# ## Minimax
#
# Lesson 14 has the rules of Sushi Go. Here you need only know that three sashimi earn 10 points, two tempura earn 5, and an egg
# earns 1. Each player has one choice left, so the game has four *terminal states*, or endings. We judge an ending by
# our *lead*, which is our score minus the opponent's. The next cell plays all four. In the last turn, each player must take the card that the other passed.


# %%
def lead(game: pk.Game, state: pk.State, me: int) -> float:
    scores = list(game.scores(state))
    my_score = scores.pop(me)
    return my_score - max(scores)


def after(game: pk.Game, state: pk.State, picks: list[str]) -> pk.State:
    for pick in picks:
        state, _ = game.step(state, pick, 0)  # no luck is left, so we pass 0 as the rng
    return state


for we_take, we_pass in [("squid", "sashimi"), ("sashimi", "squid")]:
    for they_take, they_pass in [("egg", "tempura"), ("tempura", "egg")]:
        end = after(duel, position, [we_take, they_take, they_pass, we_pass])
        print(f"we take {we_take:8} they take {they_take:8} our lead is {lead(duel, end, 0):2}")

# %% [markdown]
# In the tree below, each *node* is a state, and its *children* are the states one move later. Suppose that the opponent sees our
# pick, and replies as well as they can. They want our lead to be small, so a *min node*, where they move, is worth the minimum of
# its children. A *max node*, where we move, is worth the maximum. Read the tree from the bottom upwards. A
# thick line shows the move that each player chooses.

# %% [markdown] diagram="minimax_tree"
# After the opponent's best reply, the squid gives us a lead of minus 3, and the sashimi a lead of 1. We take the larger of
# the two, so the position is worth 1.

# %% [markdown]
# So we take the useless sashimi, because otherwise it would complete the opponent's set. This is *minimax*, which you met in
# lesson 09. The number at the top is the **minimax value**: we can be sure of at least that much, whatever the opponent
# does. To compute it, a function calls itself on each child, until it reaches a terminal state.
#
# ### Exercise 17.1
#
# Return the minimax value of `state` for the seat `me`. The argument `value` is a function that judges an ending, such as `lead`.
# If `game.actions(state)` is empty, return `value(game, state, me)`. Otherwise find the minimax value of the state after each legal action. Return the largest
# if `game.player(state)` is `me`, and the smallest if it is not. Remember that `game.step(state, action, 0)` returns a
# pair, and that values can be negative.
#
# ```python
# minimax(duel, position, 0, lead)  # should give 1
# ```


# %% exercise="17.1"
def minimax(game: pk.Game, state: pk.State, me: int, value) -> float:
    """The most that `me` can be sure of, whatever the others do."""
    ### BEGIN SOLUTION
    if not game.actions(state):
        return value(game, state, me)
    results = []
    for action in game.actions(state):
        next_state, _ = game.step(state, action, 0)
        results.append(minimax(game, next_state, me, value))
    return max(results) if game.player(state) == me else min(results)
    ### END SOLUTION


# %%
pk.check("17.1", minimax)

# %% [markdown]
# ## Alpha-beta pruning
#
# The number of legal actions in a state is the *branching factor*, $b$. A tree that is $d$ moves deep has about
# $b^d$ endings, and minimax looks at every one. Many of them cannot affect the answer.
#
# Suppose that we have searched our first move, and it is worth 4. We start on our second move, and find that the
# opponent has a reply that leaves us 3. Their other replies may be even better for them, but they can always choose
# this one. So our second move is worth *at most* 3, and we will not play it. We can skip its other replies. To skip
# part of a tree is to *prune* it, and the place where we stop is a **cut-off**.
#
# To do this at any depth, the search carries two numbers down the tree:
#
# - $\alpha$ (alpha) is a lower limit: *we* have already found a choice, here or higher in the tree, that gives us at least $\alpha$.
# - $\beta$ (beta) is an upper limit: *they* have already found a choice, here or higher in the tree, that gives us at most $\beta$.
#
# At the root, nothing is known, so $\alpha = -\infty$ and $\beta = +\infty$. (This $\alpha$ is not a learning rate.) A
# child starts with a copy of its parent's $\alpha$ and $\beta$. At a max node, a result above $\alpha$ becomes the new $\alpha$. At a min
# node, a result below $\beta$ becomes the new $\beta$.
#
# We have no use for a result below $\alpha$, and they will not allow one above $\beta$. So only a result between the two can change
# anyone's choice. Once $\alpha \ge \beta$, no such result is possible, and we skip the node's remaining children. This is **alpha-beta pruning**.
#
# The search goes through this tree from left to right. Follow it with the steps under the diagram.

# %% [markdown] diagram="alpha_beta_tree"
# Alpha-beta on a tree with eight endings. Node E is cut off when its alpha of 7 passes beta, which is 4. Node C is cut
# off when its beta falls to 3, below alpha, which is 4. Three endings are never looked at, and the value is 4.

# %% [markdown]
# 1. The search goes from A to B to D, each with $\alpha = -\infty$ and $\beta = +\infty$. D sees 2 and 4, and returns 4.
# 2. B is a min node, so it lowers its $\beta$ to 4: by choosing D, the opponent can make sure that we get at most 4.
# 3. E starts with $\beta = 4$. It sees 7, and raises its $\alpha$ to 7. Now $\alpha \ge \beta$, so **we cut**. E is worth at
#    least 7, so the opponent will prefer D, whatever E's other ending holds.
# 4. B returns 4, the smaller of 4 and 7. A raises its $\alpha$ to 4: we can be sure of 4 by choosing B.
# 5. C and then F start with $\alpha = 4$. F sees 3 and −1, and returns 3.
# 6. C lowers its $\beta$ to 3. Now $\alpha \ge \beta$, so **we cut**. C is worth at most 3, so we will prefer B. G is never visited.
# 7. A returns 4, the larger of 4 and 3.
#
# Notice that $\alpha$ and $\beta$ travel only *down*. E's $\alpha$ of 7 does not change B's $\alpha$, because each call has
# its own copy. Only a result travels up. The result of a node that was cut off is not exact: E's 7 means "at least 7". But that is
# enough to show that one of the players will avoid the node. So the value at the root is exactly the minimax value.
#
# > **Algorithm: alpha-beta**
# >
# > ```text
# > function ALPHA-BETA(s, α, β):                                        ◀ 17.2
# >     if s is terminal: return the value of s for me
# >     best ← −∞ if I am to move in s, and otherwise +∞
# >     for each legal action a:
# >         result ← ALPHA-BETA(the state after a, α, β)
# >         if I am to move in s:
# >             best ← max(best, result)
# >             α ← max(α, best)
# >         else:
# >             best ← min(best, result)
# >             β ← min(β, best)
# >         if α ≥ β: leave the loop
# >     return best
# > ```
#
# The next cell makes the drawn tree into a game, so that you can test your code on it. A state is a node's letter or an
# ending's number, and an action is the child to go to. `shown_value` prints each ending that a search looks at.

# %%
CHILDREN = {"A": ["B", "C"], "B": ["D", "E"], "C": ["F", "G"]}
CHILDREN.update({"D": [2, 4], "E": [7, 1], "F": [3, -1], "G": [8, 6]})


class DrawnTree:
    def actions(self, state):
        return CHILDREN.get(state, [])

    def step(self, state, action, rng):
        return action, 0

    def player(self, state):
        return 1 if state in ("B", "C") else 0


def shown_value(game, state, me):
    print(state, end=" ")
    return state


# %% [markdown]
# ### Exercise 17.2
#
# Write alpha-beta. The first four arguments are those of `minimax`, and so is the result. Try the actions in the order in
# which `game.actions` lists them. In Python, $\infty$ is `math.inf`.
#
# ```python
# tree = DrawnTree()
# alpha_beta(tree, "A", 0, shown_value)  # should print 2 4 7 3 -1, and give 4
# ```


# %% exercise="17.2"
def alpha_beta(
    game: pk.Game, state: pk.State, me: int, value, alpha=-math.inf, beta=math.inf
) -> float:
    """The minimax value of `state`, found without looking at endings that cannot matter."""
    ### BEGIN SOLUTION
    if not game.actions(state):
        return value(game, state, me)
    is_my_turn = game.player(state) == me
    best = -math.inf if is_my_turn else math.inf
    for action in game.actions(state):
        next_state, _ = game.step(state, action, 0)
        result = alpha_beta(game, next_state, me, value, alpha, beta)
        if is_my_turn:
            best = max(best, result)
            alpha = max(alpha, best)
        else:
            best = min(best, result)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best
    ### END SOLUTION


# %%
pk.check("17.2", alpha_beta)

# %% [markdown]
# The next cell runs both of your searches on the drawn tree. Then it runs alpha-beta on the same tree from right to left.
#
# *Predict: how many of the eight endings will that last search look at? Trace it by hand first.*

# %%
your_minimax = pk.use("17.1", minimax)
your_alpha_beta = pk.use("17.2", alpha_beta)


class MirroredTree(DrawnTree):
    def actions(self, state):
        return list(reversed(CHILDREN.get(state, [])))


for name, search, tree in [
    ("minimax", your_minimax, DrawnTree()),
    ("alpha-beta", your_alpha_beta, DrawnTree()),
    ("alpha-beta from the right", your_alpha_beta, MirroredTree()),
]:
    print(f"{name} looks at: ", end="")
    result = search(tree, "A", 0, shown_value)
    print(f"and finds the value {result}")

# %% [markdown]
# From the right it prunes nothing, because at A, B and C the worse move now comes first. A cut-off needs a good move that has
# *already* been found. So it saves time to try the moves that look best first, which is called **move ordering**. Knuth and Moore
# (1975) showed that with a perfect order, alpha-beta looks at only about $b^{d/2}$ endings. It can then search twice as deep
# as minimax in the same time.

# %% [markdown]
# ### By hand: a tree to prune
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("17.a", seed=1, answer=None)

# %% [markdown]
# ## How much does it save in Sushi Go?
#
# To get realistic endgames, we take them from games between copies of `dps`, the kit's hand-made player. Lesson 16 builds it,
# but you need not know how it works. We leave out games with chopsticks, which would add many actions.


# %%
def has_chopsticks(state: pk.State) -> bool:
    on_a_table = any("chopsticks" in table for table in state.tables)
    in_a_hand = any("chopsticks" in hand for hand in state.hands)
    return on_a_table or in_a_hand


def endgames(game: pk.Game, cards: int, count: int) -> list[pk.State]:
    """States in which every hand holds this many cards."""
    states = []
    seed = 0
    while len(states) < count:
        replay = pk.play(game, "dps", seed, against="dps")
        picks_left = cards * game.players
        state = replay.states[-1 - picks_left]  # count back from the final state
        if not has_chopsticks(state):
            states.append(state)
        seed += 1
    return states


# %%
def count_endings(search, state: pk.State) -> int:
    endings = []

    def recorded_lead(game: pk.Game, ending: pk.State, me: int) -> float:
        endings.append(ending)
        return lead(game, ending, me)

    search(duel, state, 0, recorded_lead)
    return len(endings)


print("The mean number of endings looked at, in 20 endgames")
print("cards    minimax  alpha-beta  share")
for cards in (2, 3, 4, 5):
    states = endgames(duel, cards, 20)
    full = np.mean([count_endings(your_minimax, state) for state in states])
    pruned = np.mean([count_endings(your_alpha_beta, state) for state in states])
    print(f"{cards:5} {full:10,.1f} {pruned:11,.1f} {pruned / full:6.0%}")

# %% [markdown]
# The deeper the tree, the smaller the share that alpha-beta needs. With five cards in each hand it looks at less than a fifth
# of the endings, although we have done nothing to order the moves.

# %% [markdown] question="17.q1"
# **Question 1.** Alpha-beta looks at fewer endings if the best actions come first. Explain why, using $\alpha$ and $\beta$. Where could you get a good order in Sushi Go?
#
# ### BEGIN SOLUTION
# A good first action raises α at once, or lowers β. Each later action is then cut off as soon as one good enough reply to it is found. If the best action comes last, the tight bound arrives when there is nothing left to prune. In Sushi Go, a quick estimate of each card's worth, such as the one in lesson 16, gives a cheap order that is often right. The value found is the same in any order.
# ### END SOLUTION

# %% [markdown]
# # Sitting 2: what the search assumes
#
# *About 65 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# ## Picks that are made at the same time
#
# Our tree let the opponent see our pick before they replied. In the real game both pick at once. To see whether that matters,
# write our final lead in a table, with a row for each of our picks and a column for each of theirs. This is a **payoff matrix**.
# Here is a made-up one.
#
# | | they take A | they take B |
# |---|---|---|
# | **we take X** | 4 | 0 |
# | **we take Y** | 1 | 3 |
#
# If we must show our pick first, they choose the smallest entry in our row. X then gives 0 and Y gives 1, so we get 1. If *they*
# must show first, we choose the largest entry in their column. A then gives 4 and B gives 3, so they take B, and we get 3. When nobody
# shows first and both play well, our average lead lies between these two *bounds*, 1 and 3.
#
# ### Exercise 17.3
#
# Return both bounds as a pair, for a table that is given as a list of rows. `zip(*table)` gives its columns.
#
# ```python
# bounds([[4, 0], [1, 3]])  # should give (1, 3)
# ```


# %% exercise="17.3"
def bounds(table: list[list[float]]) -> tuple[float, float]:
    """Our lead if we show our pick first, and our lead if they show theirs first."""
    ### BEGIN SOLUTION
    columns = zip(*table, strict=True)
    we_show = max(min(row) for row in table)
    they_show = min(max(column) for column in columns)
    return we_show, they_show
    ### END SOLUTION


# %%
pk.check("17.3", bounds)

# %% [markdown]
# If the bounds are equal, the order of the picks makes no difference. The next cell counts how often they differ in real endgames.
# Your alpha-beta finds each entry of the matrix, so the picks of *later* turns are still made one after the other.

# %%
bounds_of = pk.use("17.3", bounds)


def payoff_matrix(state: pk.State) -> list[list[float]]:
    table = []
    for our_pick in duel.actions(state):
        picked = after(duel, state, [our_pick])
        row = []
        for their_pick in duel.actions(picked):
            row.append(your_alpha_beta(duel, after(duel, picked, [their_pick]), 0, lead))
        table.append(row)
    return table


for cards in (2, 3, 4):
    gaps = []
    for state in endgames(duel, cards, 200):
        we_show, they_show = bounds_of(payoff_matrix(state))
        gaps.append(they_show - we_show)
    differing = np.count_nonzero(gaps)
    print(f"{cards} cards: the bounds differ in {differing} of 200; the widest gap is {max(gaps)}")

# %% [markdown]
# They differ in fewer than one endgame in twenty, and by at most 2 points, so little is lost by treating these picks as turns. Where they do differ, an
# opponent who can predict our pick can take advantage of it, as in rock-paper-scissors. The remedy is to choose at random, which is
# called a **mixed strategy**. In our made-up matrix, take X one time in three, a share chosen so that their pick makes no difference. Against A that earns
# $\frac13 \times 4 + \frac23 \times 1 = 2$ on average, and against B it earns $\frac13 \times 0 + \frac23 \times 3 = 2$. Both are
# more than the 1 that minimax promises.

# %% [markdown]
# ### By hand: a mixed strategy
#
# Write your average lead against each of their picks, and find the share of X for which the two are equal.

# %%
pk.quiz("17.b", seed=1, answer=None)

# %% [markdown]
# ## More than two players
#
# With two players, their gain is our loss. With more, one number is no longer enough, so we give each ending a list, with a value
# for every seat. Then we must assume something about how the others choose.
#
# **Max-n** assumes that each seat does the best for itself. At each node, the seat that is to move picks the child whose list has
# the highest entry for that seat, and the *whole list* is passed up. A *paranoid* search, as in lesson 14, assumes that all the others
# try to make our value small. The diagram applies both to the same tree, in which we are seat 0.

# %% [markdown] diagram="two_assumptions"
# On the same tree, max-n goes left and expects 6, because seat 1 prefers the ending that is also good for us. The paranoid search fears
# the ending in which we get 1, so it goes right and is sure of 3.

# %% [markdown]
# If we go left, max-n expects seat 1 to choose [6, 5, 1], because seat 1 gets 5 there and only 2 in the other ending. That gives us 6, so
# max-n goes left. The paranoid search fears that seat 1 will choose [1, 2, 9] just to hurt us. So it goes right, where we are sure of 3.
#
# ### Exercise 17.4
#
# Write max-n. In a terminal state, return a list with `value(game, state, seat)` for each seat in `range(game.players)`. Otherwise
# find the list of each child, and return the one that is best for `game.player(state)`. Values can be negative.
#
# ```python
# max_n(duel, position, lead)  # should give [1, -1]
# ```


# %% exercise="17.4"
def max_n(game: pk.Game, state: pk.State, value) -> list[float]:
    """Each seat's value, if every seat chooses what is best for itself."""
    ### BEGIN SOLUTION
    if not game.actions(state):
        return [value(game, state, seat) for seat in range(game.players)]
    chooser = game.player(state)
    results = []
    for action in game.actions(state):
        next_state, _ = game.step(state, action, 0)
        results.append(max_n(game, next_state, value))
    return max(results, key=lambda values: values[chooser])
    ### END SOLUTION


# %%
pk.check("17.4", max_n)

# %% [markdown]
# Max-n can prune very little, because a good result for one seat says little about the result for another. The paranoid search has
# only two sides, us and the rest. So your alpha-beta is already a paranoid search: it takes the minimum whenever the seat to move is not `me`.
#
# ### Exercise 17.5
#
# Return a dict from each legal pick to its paranoid value, for the seat that is to move in `state`. You are given alpha-beta as
# `search(game, state, me, value)`. After the pick it is another seat's turn, but `me` must stay the same.
#
# ```python
# values = paranoid(duel, position, your_alpha_beta, lead)
# values  # should give {'sashimi': 1, 'squid': -3}
# ```


# %% exercise="17.5"
def paranoid(game: pk.Game, state: pk.State, search, value) -> dict[str, float]:
    """For each pick, what the seat that makes it can be sure of."""
    ### BEGIN SOLUTION
    me = game.player(state)
    worst_cases = {}
    for pick in game.actions(state):
        picked, _ = game.step(state, pick, 0)
        worst_cases[pick] = search(game, picked, me, value)
    return worst_cases
    ### END SOLUTION


# %%
pk.check("17.5", paranoid)

# %% [markdown]
# Which assumption is better? The next two cells take 60 endgames of four players, with three cards each. Each search plays them to the end in
# seat 0, against three `dps`. We compare the lead that it expected at the start with the lead that it really got.
#
# *Predict: will either search ever get less than it expected? Which will end with the larger lead?*

# %%
table_of_four = pk.make("sushigo", players=4, rounds=1)
dps = table_of_four.agent("dps")
your_max_n = pk.use("17.4", max_n)
your_paranoid = pk.use("17.5", paranoid)


def max_n_values(game: pk.Game, state: pk.State) -> dict[str, float]:
    values = {}
    for pick in game.actions(state):
        values[pick] = your_max_n(game, after(game, state, [pick]), lead)[0]
    return values


def paranoid_values(game: pk.Game, state: pk.State) -> dict[str, float]:
    return your_paranoid(game, state, your_alpha_beta, lead)


# %%
def play_out(game: pk.Game, state: pk.State, values_of) -> float:
    while game.actions(state):
        seat = game.player(state)
        if seat == 0:
            choice = pk.Choice.best(values_of(game, state))
        else:
            choice = dps(game, game.view(state, seat), 0)
        state = after(game, state, [choice.action])
    return lead(game, state, 0)


states = endgames(table_of_four, 3, 60)
got = {}
for name, values_of in [("max-n", max_n_values), ("paranoid", paranoid_values)]:
    expected = np.array([max(values_of(table_of_four, state).values()) for state in states])
    got[name] = np.array([play_out(table_of_four, state, values_of) for state in states])
    print(f"{name:9} expected {expected.mean():.1f} and got {got[name].mean():.1f}.", end=" ")
    print(f"It got less than it expected in {np.mean(got[name] < expected):.0%} of the games.")
gains = got["paranoid"] - got["max-n"]
margin = 1.96 * gains.std(ddof=1) / math.sqrt(len(gains))
print(f"paranoid minus max-n: {gains.mean():.2f} ± {margin:.2f} points (95% interval)")

# %% [markdown]
# The leads are negative, because we are compared with the best of three others. The paranoid value is a guarantee: it is low, but the
# search never gets less. Max-n's value is a forecast, which fails when the others do not play as it assumes. We cannot tell their real
# results apart, since the interval of the difference includes 0.
#
# Does searching the last turns help to win a whole game? The kit's `endgame` agent switches to a search when three cards are left in a round.
# These figures were measured beforehand, in thousands of games against three `dps`. A fourth `dps` would win 25%.

# %%
measured = pk.measured("sushigo")
ROWS = {
    "dps, then max-n": "endgame, max_n, against dps",
    "dps, then paranoid": "endgame, paranoid, against dps",
    "ismcts alone": "every use, against dps",
    "ismcts, then max-n": "every use, then max_n, against dps",
}
for name, row in ROWS.items():
    mean, low, high = measured.loc[row, ["mean", "low", "high"]]
    print(f"{name:20} wins {mean:.1%} (95%: {low:.1%} to {high:.1%})")

# %% [markdown]
# Either search helps `dps` a little. But `ismcts`, a version of MCTS for hidden cards (lessons 15 and 16), gets *worse* when it switches to max-n. Our
# guess is that the assumptions of `ismcts` are closer to the truth: it imitates these opponents, and it knows that they cannot see our pick before they make theirs. A
# search that tries every move can still be wrong about what the others will do.

# %% [markdown]
# ### By hand: max-n and the paranoid search
#
# Apply both assumptions to one tree, on paper.

# %%
pk.quiz("17.c", seed=1, answer=None)

# %% [markdown] question="17.q2"
# **Question 2.** In one game you are one point ahead in the last round. In another you are eight points behind. In which game would you prefer the paranoid search to max-n, and why?
#
# ### BEGIN SOLUTION
# When ahead. If the paranoid search finds a pick that keeps the lead, the win is certain whatever the others do, and they may really be playing against the leader. When far behind, it finds that every pick loses, and only makes the loss smaller. A win then needs the others to look after themselves, or to make a mistake, so a search that models how they really play is better.
# ### END SOLUTION

# %% [markdown]
# # Sitting 3: games that are too long to solve
#
# *About 55 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# In four in a row, two players take turns to drop a disc into a column, and the first with four in a line wins. Play a game against an
# alpha-beta search, by clicking on the columns.

# %%
four = pk.make("four")
pk.play_yourself(four, against="alpha_beta:depth=4")

# %% [markdown]
# ## A depth limit and an evaluation function
#
# This game has a branching factor of 7 and lasts up to 42 moves, so our search could never reach the end. Instead we stop after a fixed
# number of moves, the **depth limit**. One move by one player is called a **ply**, and here we count the depth in plies. So depth 1 tries our
# own moves, and depth 2 also tries the opponent's replies. Each call passes `depth - 1` to its children.
#
# When the depth reaches 0, the game is usually not over, so we must estimate who is winning. That is the job of an *evaluation function*,
# as in lesson 09. The search treats its estimates as if they were real endings. So it stops in two kinds of state, which are the boxes in
# the diagram: where the depth is 0, and where the game is over sooner.

# %% [markdown] diagram="depth_limit"
# A search of depth 2 stops in two kinds of state: where the game is over, and where the depth has reached 0. It evaluates both kinds, and
# sees nothing below the limit.

# %% [markdown]
# Our evaluation function looks at every line of four squares on the board. A line that holds $n$ of our discs and none of theirs could still win for us,
# and counts $+n^2$. A line with only their discs counts $-n^2$. So `"XX.."` is worth 4 to X, and `"XX.O"` is worth nothing. `game.read_lines` gives each line as text.
#
# A real win counts 1,000, and a loss −1,000. Every estimate must lie between these two, or the search could prefer a good-looking position
# to a win. All values must also be finite: if a loss were $-\infty$, no result in a lost position would beat the starting $\alpha$.


# %%
def evaluate_lines(game: pk.Game, state: pk.State, me: int) -> float:
    if not game.actions(state):
        return 1000 * game.scores(state)[me]  # a score is 1, -1, or 0 for a draw
    mine = "X" if me == 0 else "O"
    theirs = "O" if me == 0 else "X"
    total = 0
    for line in game.read_lines(state):
        if theirs not in line:
            total += line.count(mine) ** 2
        if mine not in line:
            total -= line.count(theirs) ** 2
    return total


boards = {}
for column in (0, 3):
    board = after(four, four.start(0), [column])
    boards[f"worth {evaluate_lines(four, board, 0)} to X"] = board
pk.show(boards)

# %% [markdown]
# A disc in the middle is worth more, because it lies on more lines. That also suggests a move ordering: try the columns nearest the
# middle first.


# %%
def middle_first(game: pk.Game, state: pk.State) -> list[int]:
    middle = (game.width - 1) / 2
    return sorted(game.actions(state), key=lambda column: abs(column - middle))


middle_first(four, four.start(0))

# %% [markdown]
# ## The whole search
#
# An agent needs an action, and so far alpha-beta has returned only a value. So the root gets a loop of its own, which remembers the action
# that gave the best result.
#
# > **Algorithm: depth-limited alpha-beta**
# >
# > ```text
# > function BEST-MOVE(s, depth):
# >     me ← the seat that is to move in s
# >     α ← −∞
# >     best action ← the first action in order(s)
# >     for each action a in order(s):
# >         result ← SEARCH(the state after a, depth − 1, α, +∞)
# >         if result > α:
# >             α ← result
# >             best action ← a
# >     return best action, α
# >
# > function SEARCH(s, depth, α, β):
# >     if depth = 0, or s is terminal: return evaluate(s) for me
# >     best ← −∞ if I am to move in s, and otherwise +∞
# >     for each action a in order(s):
# >         result ← SEARCH(the state after a, depth − 1, α, β)
# >         if I am to move in s:
# >             best ← max(best, result)
# >             α ← max(α, best)
# >         else:
# >             best ← min(best, result)
# >             β ← min(β, best)
# >         if α ≥ β: leave the loop
# >     return best
# > ```
#
# Two details are easy to get wrong. First, always evaluate for `me`, the seat at the root, whoever is to move in the state. Second, the
# root must test `result > α`, and not `≥`. Suppose that our first action is worth 4, and that the replies to our second give 4 and −20. The search
# cuts after the first reply and returns 4, which means only "at most 4". With `≥`, we would choose an action that is worth −20.
#
# ### Exercise 17.6
#
# Write the whole search, and return the pair `(action, value)`. `state` is not terminal, and `depth` is at least 1. You will need a second
# function for SEARCH, in the same cell. The check uses small games that you have not seen. In each, two players take turns, there is no
# luck, and one player's gain is the other's loss.
#
# | Call | Returns |
# |---|---|
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, 0)` | `(next_state, reward)`; ignore the reward |
# | `game.player(state)` | the seat that is to move |
# | `evaluate(game, state, me)` | the worth of any state, terminal or not, to the seat `me` |
# | `order(game, state)` | a list of the legal actions, in the order in which to try them |
#
# ```python
# empty = four.start(0)
# best_move(four, empty, 1, evaluate_lines, middle_first)  # should give (3, 7)
# ```


# %% exercise="17.6"
def best_move(game: pk.Game, state: pk.State, depth: int, evaluate, order) -> tuple:
    """The best action and its value, by an alpha-beta search that is `depth` plies deep."""
    ### BEGIN SOLUTION
    me = game.player(state)

    def search(state: pk.State, depth: int, alpha: float, beta: float) -> float:
        if depth == 0 or not game.actions(state):
            return evaluate(game, state, me)
        is_my_turn = game.player(state) == me
        best = -math.inf if is_my_turn else math.inf
        for action in order(game, state):
            next_state, _ = game.step(state, action, 0)
            result = search(next_state, depth - 1, alpha, beta)
            if is_my_turn:
                best = max(best, result)
                alpha = max(alpha, best)
            else:
                best = min(best, result)
                beta = min(beta, best)
            if alpha >= beta:
                break
        return best

    best_action = order(game, state)[0]
    best_value = -math.inf  # this is the root's alpha
    for action in order(game, state):
        child, _ = game.step(state, action, 0)
        value = search(child, depth - 1, best_value, math.inf)
        if value > best_value:
            best_value = value
            best_action = action
    return best_action, best_value
    ### END SOLUTION


# %%
pk.check("17.6", best_move)

# %% [markdown]
# The next cell searches the empty board to depth 6, with three orders, and counts the states that are evaluated. Minimax would evaluate
# $7^6$ of them, which is 117,649.
#
# *Predict: will the order change the value? By what factor will it change the count?*

# %%
your_best_move = pk.use("17.6", best_move)
evaluated = []


def recorded_evaluation(game: pk.Game, state: pk.State, me: int) -> float:
    evaluated.append(state)
    return evaluate_lines(game, state, me)


def left_to_right(game: pk.Game, state: pk.State) -> list[int]:
    return list(game.actions(state))


def edges_first(game: pk.Game, state: pk.State) -> list[int]:
    return list(reversed(middle_first(game, state)))


for order in (edges_first, left_to_right, middle_first):
    evaluated.clear()
    column, value = your_best_move(four, four.start(0), 6, recorded_evaluation, order)
    print(f"{order.__name__:14} column {column}, value {value}, {len(evaluated):6,} evaluations")

# %% [markdown]
# The value is the same in every order, but `edges_first` needs over 40 times as many evaluations as `middle_first`, which needs less than 1% of minimax's. Finally, your search plays whole games against
# `"simple"`, which wins at once if it can, blocks your win if it must, and otherwise plays at random. A draw counts as half a win.


# %%
def searcher(depth: int):
    def agent(game: pk.Game, state: pk.State, rng: np.random.Generator) -> int:
        column, _ = your_best_move(game, state, depth, evaluate_lines, middle_first)
        return column

    return agent


wins = {}
for depth in (1, 2, 4):
    wins[depth] = pk.evaluate(four, searcher(depth), games=100, against="simple").mean_of("win")
    print(f"depth {depth}: share of wins {wins[depth]}")
pk.play(four, searcher(4), seed=1, against="simple")

# %% test=true
assert wins[1].high < wins[4].low

# %% [markdown]
# At depth 1 the search never looks at a reply, so it can overlook a win for the opponent. At depth 2 it sees those, and wins nearly
# every game. This opponent is too weak to show any further gain from depth 4.
#
# The search cannot see a loss that lies beyond its depth limit. So it may make useless threats, which the opponent must block, only because they
# delay a loss until after the limit. This is called the **horizon effect**.
#
# ## Summary
#
# - Minimax finds the most that you can be sure of. Alpha-beta finds the same value, and skips a node's remaining children once
#   $\alpha \ge \beta$.
# - Alpha-beta prunes most when the best moves are tried first.
# - In a long game, stop at a depth limit, and estimate the states there with an evaluation function.
# - Treating simultaneous picks as turns gives only a bound. With more than two players, you must assume that the others play for
#   themselves (max-n), or that they are all against you (paranoid).

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Search to depth 1, then 2, then 3, and so on, until a budget of evaluations is spent. At the root, try the best move of the last search
# first. This is *iterative deepening*. Then play your search against the MCTS that you wrote in lesson 14. How many iterations does MCTS
# need to match depth 4?
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 5.2 for minimax, games of more than two
#   players, alpha-beta and move ordering, and section 5.3 for evaluation functions and depth limits. They call the value of an ending its
#   *utility*. Section 18.2 covers mixed strategies.
#
# **Sources.** Donald Knuth and Ronald Moore, "An analysis of alpha-beta pruning" (1975). Carol Luckhardt and Keki Irani, "An algorithmic
# solution of n-person games" (1986). Nathan Sturtevant and Richard Korf, "On pruning techniques for multi-player games" (2000).
