# %% [markdown]
# The agent of lesson 13 gave every move the same number of rollouts, even the hopeless moves, and it had no
# opponent. In this lesson you write a search that spends its rollouts where they matter, and that expects
# the opponent to play well.
#
# By the end you will be able to:
#
# - choose between a good option and a little-known one, with the UCB rule;
# - trace the four phases of Monte Carlo tree search by hand;
# - write the whole search, and run it unchanged on three games.
#
# First play a round of Sushi Go. Click a card in your hand, and then press **Play** to keep it.
# The rules follow the next cell.

# %%
import math
from typing import NamedTuple

import numpy as np

import puzzlekit as pk
from puzzlekit.agents.mcts import Node, Search

sushi = pk.make("sushigo", players=2, rounds=1, open=True)
pk.play_yourself(sushi, seed=3, against="osla")

# %% [markdown]
# In each turn, every player picks one card from their *hand*, the cards that they hold. The picks are shown together, and then each hand goes to the next player.
# In this lesson there is one round, and you can see the other hand.
#
# | card | points |
# |---|---|
# | tempura | 5 for each pair |
# | sashimi | 10 for each set of three |
# | dumplings | 1, 3, 6, 10 or 15, for one to five of them |
# | egg, salmon and squid (the *nigiri*) | 1, 2 and 3 |
# | wasabi | triples your next nigiri |
# | maki, with 1 to 3 rolls | at the end, 6 for the most rolls and 3 for the second most |
# | pudding | at the end, 6 for the most puddings; with three or more players, −6 for the fewest |
# | chopsticks | on a later turn, take two cards and put the chopsticks back |
#
# # Sitting 1: the parts of the search
#
# *About 90 minutes.*
#
# ## Looking one step ahead
#
# The players sit in **seats**, numbered from 0. `game.player(state)` is the seat that is to move, and `game.scores(state)`
# lists each seat's points. Use those scores, because in a game with opponents `game.step` always gives the reward 0. In Sushi Go the seats pick one after another, but no card reaches the table
# until the last seat has picked. Then it is seat 0's turn again. The next cell plays one turn.

# %%
position = sushi.parse("""
    round 1
    table sashimi dumpling dumpling maki1 maki2 egg pudding hand sashimi squid egg
    table tempura tempura maki2 maki3 dumpling egg pudding hand sashimi sashimi salmon
""")
rng = np.random.default_rng(0)
picked, _ = sushi.step(position, "squid", rng)
revealed, _ = sushi.step(picked, "salmon", rng)
for state in (position, picked, revealed):
    print(f"seat {sushi.player(state)} is to pick, and the scores are {sushi.scores(state)}")
pk.show({"before the turn": position, "after the turn": revealed}, scale=1)

# %% [markdown]
# The squid's 3 points appear only after the second pick. So the simplest agent tries each card, lets the
# turn finish, and looks at its own score. This is called **one-step look-ahead**.
#
# ### Exercise 14.1
#
# We are the seat that is to move in `state`. That may be any seat, and there may be more than two. Return a dict from each
# legal action to our score once the turn is over. For each action, start from `state` and take that action. Then let the
# seats after ours, if any, pick at random, until seat 0 is to move. For a random pick, use `actions[rng.integers(len(actions))]`.
# Avoid `rng.choice(actions)`, which turns an action that is a tuple into an array.
#
# ```python
# values = look_ahead(sushi, position, rng)
# values  # should give {'sashimi': 4, 'egg': 5, 'squid': 7}
# ```


# %% exercise="14.1"
def look_ahead(game: pk.Game, state: pk.State, rng: np.random.Generator) -> dict:
    """For each action, the score of the seat that takes it, once this turn is over."""
    ### BEGIN SOLUTION
    me = game.player(state)
    values = {}
    for action in game.actions(state):
        later, _ = game.step(state, action, rng)
        while game.player(later) != 0:
            actions = game.actions(later)
            later, _ = game.step(later, actions[rng.integers(len(actions))], rng)
        values[action] = game.scores(later)[me]
    return values
    ### END SOLUTION


# %%
pk.check("14.1", look_ahead)

# %% [markdown]
# An agent is given only its seat's **view** of the state. Even when the hands are visible, the view hides what the others have
# picked in this turn. A search needs a whole state, so `game.sample(view, rng)` fills in the hidden cards with a guess.

# %%
values_of = pk.use("14.1", look_ahead)


def one_step(game: pk.Game, view: pk.State, rng: np.random.Generator) -> pk.Choice:
    state = game.sample(view, rng)
    return pk.Choice.best(values_of(game, state, rng))


print(one_step(sushi, position, rng))

# %% [markdown]
# The agent takes the squid, and that is a mistake. We have one sashimi, and can take a second now. The
# opponent's hand has two sashimi, and they can pick only one before that hand comes to us. So we are sure to get a third, for 10 points. To see this,
# an agent must look several turns ahead. Early in a round there are far too many sequences of moves to try
# them all, so it must decide which ones deserve its time.
#
# ## Bandits, and the UCB rule
#
# Here is that decision in its simplest form. A slot machine has several levers, called *arms*. When you pull
# an arm, it pays 1 or 0, and each arm has its own unknown chance of paying. You want to earn as much as you
# can. This is the **multi-armed bandit** problem.
#
# Suppose that arm A has paid a mean of 0.6 in 18 pulls, and arm B a mean of 0.5 in 2 pulls. To pull A is to
# *exploit* what you know. To pull B is to *explore*: two pulls tell you little, so B may really be the better
# arm. We can weigh the two by adding a bonus to each mean, which is large when the arm has had few pulls.

# %% [markdown] diagram="upper_bounds"
# Arm A has the higher mean, but its bonus is only 0.41, because it has had 18 pulls. Arm B has had 2 pulls,
# so its bonus is 1.22, and it has the higher sum.

# %% [markdown]
# There have been 20 pulls in all. A's bonus is $\sqrt{(\ln 20) / 18} = 0.41$, and B's is
# $\sqrt{(\ln 20) / 2} = 1.22$, where $\ln$ is the natural logarithm. B has the larger sum, so we pull B. In
# general, if there have been $N$ pulls in all, and $n$ of them were of one arm, that arm's **upper confidence bound** is
#
# $$\text{UCB} = \text{mean} + k \sqrt{\frac{\ln N}{n}}.$$
#
# It is a hopeful estimate, like the top of a confidence interval. The rule is to pull the arm whose UCB is highest. Pulling
# an arm raises its $n$, so its bonus shrinks, as a standard error does. Ignoring it raises only $N$, so its bonus slowly grows, and no
# arm is ignored for ever. The **exploration constant** $k$ sets the size of the bonus. It is 1 in the diagram.
# Books call it $c$ or $C$, and call the rule UCB1.
#
# ### Exercise 14.2
#
# Return the index of the arm to pull. If an arm has never been pulled, return that arm. Otherwise return
# the one with the highest UCB. Means may be negative. In Python, $\ln$ is `math.log`.
#
# ```python
# ucb([0.6, 0.5], [18, 2], k=1)  # should give 1
# ucb([0.6, 0.5], [18, 2], k=0.1)  # should give 0
# ```


# %% exercise="14.2"
def ucb(means: list[float], pulls: list[int], k: float) -> int:
    """The index of the arm whose mean plus bonus is largest."""
    ### BEGIN SOLUTION
    if 0 in pulls:
        return pulls.index(0)
    all_pulls = sum(pulls)
    bounds = []
    for mean, n in zip(means, pulls, strict=True):
        bonus = k * math.sqrt(math.log(all_pulls) / n)
        bounds.append(mean + bonus)
    return bounds.index(max(bounds))
    ### END SOLUTION


# %%
pk.check("14.2", ucb)

# %% [markdown]
# The next cell lets your rule make 300 pulls on a bandit with four arms. It repeats that 200 times for each
# of three values of $k$, and plots how often the best arm is pulled.
#
# *Predict: with k = 0 there is no bonus. Will the rule always end up on the best arm? Will it with k = 3?*

# %%
pick_arm = pk.use("14.2", ucb)
CHANCES = [0.3, 0.4, 0.5, 0.7]
BEST_ARM = 3


def pulls_of_best_arm(k: float) -> list[bool]:
    means = [0.0, 0.0, 0.0, 0.0]
    pulls = [0, 0, 0, 0]
    was_best = []
    for _ in range(300):
        arm = pick_arm(means, pulls, k)
        payment = 1 if rng.random() < CHANCES[arm] else 0
        means[arm] = (means[arm] * pulls[arm] + payment) / (pulls[arm] + 1)
        pulls[arm] += 1
        was_best.append(arm == BEST_ARM)
    return was_best


curves = {}
for k in (0, 0.5, 3):
    shares = np.mean([pulls_of_best_arm(k) for _ in range(200)], axis=0)
    print(f"k = {k:3}: {shares[-50:].mean():.0%} of the last 50 pulls go to the best arm")
    curves[f"k = {k}"] = shares
pk.plot.curves(curves, x="pulls", y="share that go to the best arm")

# %% [markdown]
# With $k = 0$ the curve soon stops rising. If the best arm is unlucky at first, its mean stays low, because
# it is never pulled again. With $k = 3$ the bonuses are much larger than the differences between the means,
# so about half of the pulls still go to worse arms. The middle value does best.

# %% [markdown]
# ### By hand: a UCB choice
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("14.a", seed=1, answer=None)

# %% [markdown]
# ## A game small enough to draw
#
# In **Nim** there is a pile of stones. Two players take turns to remove one or two, and whoever takes the
# last stone wins. If you leave your opponent 3 stones, you win: if they take 1 you take 2, and if they take 2 you take 1.
# For the same reason you win if you leave 6, or any multiple of 3. The search is not told this.
#
# The next two cells define the game. Read each `def` as one of the
# methods, such as `game.actions`, that you have been calling, and ignore `self`. A `Pile` is a state with two named fields.
# `afterstate` returns the next state and a reward of 0. Nim has no luck, so `game.step` returns the same pair.


# %%
class Pile(NamedTuple):
    stones: int
    player: int  # the seat that is to move


# %%
class Nim(pk.Game):
    players = 2

    def start(self, rng):
        return Pile(stones=7, player=0)

    def actions(self, state):
        return tuple(take for take in (1, 2) if take <= state.stones)

    def afterstate(self, state, action):
        return Pile(state.stones - action, 1 - state.player), 0

    def player(self, state):
        return state.player

    def scores(self, state):
        if state.stones > 0:
            return [0, 0]
        return [-1, 1] if state.player == 0 else [1, -1]  # the other seat took the last stone

    def parse(self, text):
        stones, player = text.split()
        return Pile(int(stones), int(player))


# %% [markdown]
# A *terminal state* is one with no legal actions. A **utility function** says how good a terminal state is
# for the seat `me`. In Nim we use the final score, which is 1 for a win and −1 for a loss.

# %%
nim = Nim()


def final_score(game: pk.Game, state: pk.State, me: int) -> float:
    return game.scores(state)[me]


# %% [markdown]
# ## A tree of bandits
#
# **Monte Carlo tree search** (MCTS) treats every state as a bandit, whose arms are the legal actions. It keeps
# its counts in a tree of *nodes*. The *root* is the node of the present state, and a node's *children* are the
# states one move later. Each node counts its `visits`, and the `total` of their results. These are like
# an arm's pulls and payments, so the node's mean is `total / visits`.
#
# At first the tree is only the root. Then the search repeats four phases, many times. One pass through them is
# an **iteration**.
#
# 1. **Selection.** Start at the root. If every action of the node has been tried, go to the child with the
#    highest UCB, and repeat from there. Here $n$ is the child's visits, and $N$ is its parent's visits.
# 2. **Expansion.** Take one untried action, and add a node for the state that follows. This is the new *leaf*.
# 3. **Simulation.** From the leaf, play random moves for both players until the game ends. This is a *rollout*,
#    as in lesson 13. Its states are not added to the tree.
# 4. **Backpropagation.** Count the rollout's result in the leaf, and in every node above it.
#
# The diagram shows the fifth iteration of a search, on a pile of 7 stones, with $k = 1$. Follow the thick arrows.

# %% [markdown] diagram="four_phases"
# One iteration of MCTS on Nim. Selection goes from 7 stones to 6 and then 5. Expansion adds a leaf with 3
# stones. A random rollout from there ends in our win. Backpropagation counts it in each node of the path.

# %% [markdown]
# Check the selection by hand, in the first panel. The root has 4 visits. Its left child has the UCB
# $1/3 + \sqrt{(\ln 4) / 3} = 1.01$, and its right child has $-1/1 + \sqrt{(\ln 4) / 1} = 0.18$, so we go left.
# The node with 6 stones has two children with one visit each. Their bonuses are equal, so the higher mean decides. The orange node with 5
# stones has untried actions, so selection stops and expansion adds a child to it.
#
# ## Whose point of view?
#
# In the last panel we won the rollout, and yet the total of the orange node on the path went *down*.
# This step is easy to get wrong.
#
# A node's total is read only when someone chooses between that node and the other children of its parent.
# The one who chooses is the player whose move *leads to* the node. We call that player the node's **mover**.
# UCB always prefers a high mean, so the total must be high when the move is good *for the mover*. Our win is
# the opponent's loss. So we add the result where we are the mover, and subtract it where the opponent is.

# %% [markdown] diagram="points_of_view"
# Each node keeps its total from the point of view of the player who moved into it. Our win adds 1 to the
# nodes after our moves, and takes 1 from the node after the opponent's move.

# %% [markdown]
# The mover is not the player who is to move *in* the node. If you keep the total for that other player, each player chooses its worst
# moves. And if you add our result everywhere, the opponent in the tree tries to help us win. The root has no
# mover, and its total is never used.
#
# A game such as Nim, in which one player's gain is the other's loss, is called **zero-sum**. With three or more players, we
# subtract the result for every opponent, as if they had all joined up against us. Such a search is called
# **paranoid**.
#
# ## The algorithm
#
# MCTS that selects by UCB is called **UCT**, for "UCB applied to trees". When the iterations are used up, the agent plays the action whose child has the most visits. For its next
# move it starts a new tree.
#
# > **Algorithm: Monte Carlo tree search (UCT)**
# >
# > ```text
# > me ← the seat that is to move in the present state
# > root ← a new node for the present state
# > repeat `iterations` times:
# >     1. Selection
# >     node ← root
# >     while node has children, and no untried action:                ◀ 14.3
# >         node ← the child with the highest                          ◀ 14.2
# >             child.total / child.visits + k·√(ln(node.visits) / child.visits)
# >
# >     2. Expansion
# >     if node has an untried action:
# >         remove one action a from node.untried                      ◀ 14.3
# >         node ← a new child of node, for the state after a          ◀ 14.3
# >
# >     3. Simulation
# >     s ← node.state
# >     while s is not terminal:
# >         s ← the state after a random legal action in s
# >     result ← the utility of s for me
# >
# >     4. Backpropagation
# >     while node is not None:
# >         node.visits ← node.visits + 1                              ◀ 14.4
# >         add result to node.total if node.mover is me,              ◀ 14.4
# >             and otherwise subtract it
# >         node ← node.parent                                         ◀ 14.4
# > play the action of the root's child that has the most visits
# > ```
#
# Selection can reach a terminal state, which has no children and no untried actions. Then nothing is added, and
# the rollout has no moves, but its result is still counted.

# %% [markdown]
# A node only stores eight fields, shown here in the kit's class. `Node(game, state)` makes a root, which has no parent, and
# `Node(game, next_state, parent, action)` makes a child and adds it to its parent's `children`.
#
# ```python
# class Node:
#     def __init__(self, game, state, parent=None, action=None):
#         self.state = state
#         self.parent = parent
#         self.action = action  # the action that led here from the parent
#         self.mover = game.player(parent.state) if parent else None
#         self.untried = list(game.actions(state))  # actions with no child yet
#         self.children = []
#         self.visits = 0
#         self.total = 0.0  # the sum of the results, as the mover sees them
#         if parent:
#             parent.children.append(self)
# ```
#
# ### Exercise 14.3
#
# Write selection and expansion. You are given `choose(node)`, which returns the child with the highest UCB. Go
# down from the root for as long as the node has children and no untried action. If you stop at a node with an
# untried action, remove any one from its list. Take that action with `game.step`, and return a new child for the next state. If you stop at a terminal state,
# return that node itself.
#
# ```python
# root = Node(nim, Pile(stones=7, player=0))
# for _ in range(3):
#     leaf = descend(nim, root, lambda node: node.children[0], rng)
# len(root.children)  # should give 2
# leaf.parent is root.children[0]  # should give True
# ```


# %% exercise="14.3"
def descend(game: pk.Game, root: Node, choose, rng: np.random.Generator) -> Node:
    """The leaf from which the next rollout starts."""
    ### BEGIN SOLUTION
    node = root
    while node.children and not node.untried:
        node = choose(node)
    if not node.untried:
        return node
    action = node.untried.pop(rng.integers(len(node.untried)))
    next_state, _ = game.step(node.state, action, rng)
    return Node(game, next_state, node, action)
    ### END SOLUTION


# %%
pk.check("14.3", descend)

# %% [markdown]
# ### Exercise 14.4
#
# Write backpropagation. `value` is the rollout's result for the seat `me`. For the leaf and every node above it,
# including the root, add 1 to `visits`. Add `value` to `total` if that node's `mover` is `me`, and subtract it
# otherwise. The root's `parent` is `None`. Change the nodes, and return nothing.
#
# ```python
# root = Node(nim, Pile(7, 0))
# ours = Node(nim, Pile(6, 1), root, 1)
# theirs = Node(nim, Pile(5, 0), ours, 1)
# back_up(theirs, 1, me=0)
# root.visits  # should give 1
# ours.total  # should give 1.0
# theirs.total  # should give -1.0
# ```


# %% exercise="14.4"
def back_up(leaf: Node, value: float, me: int) -> None:
    """Count one result in every node from the leaf up to the root."""
    ### BEGIN SOLUTION
    node = leaf
    while node is not None:
        node.visits += 1
        node.total += value if node.mover == me else -value
        node = node.parent
    ### END SOLUTION


# %%
pk.check("14.4", back_up)

# %% [markdown]
# ## Watch it work
#
# The kit's `Search` adds the rollouts and the outer loop to your three functions. Its setting `moves` cuts a
# rollout short after that many moves. We set it to 100, so that every rollout reaches the end. We use $k = 1.4$, about $\sqrt{2}$, which is the usual first choice when results
# are about 1 in size. The cell shows the tree after 60 iterations on a pile of 7 stones. Press **Play** to watch it grow.

# %%
your_descend = pk.use("14.3", descend)
your_back_up = pk.use("14.4", back_up)


def choose(node: Node) -> Node:
    means = [child.total / child.visits for child in node.children]
    visits = [child.visits for child in node.children]
    return node.children[pick_arm(means, visits, 1.4)]


def find_leaf(game: pk.Game, root: Node, rng: np.random.Generator) -> Node:
    return your_descend(game, root, choose, rng)


def nim_search(iterations: int) -> Search:
    return Search(find_leaf, your_back_up, final_score, rollouts=iterations, moves=100)


nim_search(60).watch(nim, Pile(stones=7, player=0))

# %% [markdown]
# In the replay, the number in a node is its visits, and the label above a child of the root is its action. The tree grows
# unevenly, towards the moves that have done well. The winning move is to take 1 and leave 6. One search may be lucky, so the next cell prints how often 40 searches
# find the winning move, for several piles and numbers of iterations.

# %%
print("iterations:     10     30    100   1000")
found = {}
for stones in (4, 7, 10, 16):
    winning_move = stones % 3
    print(f"{stones:2} stones: ", end="")
    for iterations in (10, 30, 100, 1000):
        search = nim_search(iterations)
        moves = [search(nim, Pile(stones, 0), rng).action for _ in range(40)]
        found[stones, iterations] = moves.count(winning_move) / 40
        print(f"{found[stones, iterations]:7.0%}", end="")
    print()

# %% test=true
assert found[7, 1000] == found[10, 1000] == 1
assert found[16, 100] < 0.7 < found[16, 1000]

# %% [markdown]
# Guessing would be right half of the time. With 1,000 iterations the search is nearly always right, although its
# rollouts are random. As the tree grows, more of each imagined game is chosen by UCB, for both
# players, and less of it by chance. Given enough iterations, UCT finds the best move. A larger pile needs a deeper tree, and so more iterations: with 16 stones, 100
# iterations are no better than guessing.
#
# # Sitting 2: the whole search
#
# *About 80 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*

# %% [markdown]
# ### By hand: one iteration of MCTS
#
# Before you write the whole search, follow one iteration on paper.

# %%
pk.quiz("14.b", seed=1, answer=None)

# %% [markdown]
# ### Exercise 14.5
#
# Write the whole of UCT, from the box under "The algorithm", with the exploration constant `k`. Return a dict from the action of each of the root's
# children to that child's visits. The visits will add up to `iterations`. You may use `Node`, and you may call
# your own earlier functions or write those lines again. The game is zero-sum, with two players and no luck.
# You need only these calls:
#
# | Call | Returns |
# |---|---|
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.step(state, action, rng)` | the pair `(next_state, reward)`; ignore the reward |
# | `game.player(state)` | the seat that is to move; in some games, a seat moves twice in a row |
# | `utility(game, state, me)` | the result of a *terminal* state for the seat `me` |
#
# Pick random actions with `actions[rng.integers(len(actions))]`. The check uses small games that you have not seen.
#
# ```python
# visits = uct(nim, Pile(stones=4, player=0), final_score, 100, 1.4, rng)
# sum(visits.values())  # should give 100
# visits[1]  # should give about 93
# ```


# %% exercise="14.5"
def uct(
    game: pk.Game, state: pk.State, utility, iterations: int, k: float, rng: np.random.Generator
) -> dict:
    """Search from `state` with UCT, and return the visits of each action at the root."""
    ### BEGIN SOLUTION
    me = game.player(state)
    root = Node(game, state)
    for _ in range(iterations):
        # Selection
        node = root
        while node.children and not node.untried:
            node = max(node.children, key=lambda child: upper_bound(child, k))

        # Expansion
        if node.untried:
            action = node.untried.pop(rng.integers(len(node.untried)))
            next_state, _ = game.step(node.state, action, rng)
            node = Node(game, next_state, node, action)

        # Simulation
        end = node.state
        while actions := game.actions(end):
            end, _ = game.step(end, actions[rng.integers(len(actions))], rng)
        result = utility(game, end, me)

        # Backpropagation
        while node is not None:
            node.visits += 1
            node.total += result if node.mover == me else -result
            node = node.parent
    return {child.action: child.visits for child in root.children}


def upper_bound(child: Node, k: float) -> float:
    """The child's mean result for its mover, plus the bonus for exploring."""
    mean = child.total / child.visits
    return mean + k * math.sqrt(math.log(child.parent.visits) / child.visits)
    ### END SOLUTION


# %%
pk.check("14.5", uct)

# %% [markdown]
# ## A new game: four in a row
#
# Two players take turns to drop a disc into a column, and the first with four in a line wins. Your search knows
# nothing about lines. In the next cell, `uct_agent` takes the settings of a search, and returns an agent that
# plays the most visited action. The cell also shows a position in which X is to move.

# %%
your_uct = pk.use("14.5", uct)


def uct_agent(utility, iterations: int, k: float):
    def agent(game: pk.Game, view: pk.State, rng: np.random.Generator) -> pk.Choice:
        state = game.sample(view, rng)
        visits = your_uct(game, state, utility, iterations, k, rng)
        return pk.Choice.best(visits)

    return agent


four = pk.make("four", width=6, height=5)
puzzle = four.parse("....../....../....../..OO../..XX..")
puzzle

# %% [markdown]
# *Predict: X can force a win. Which column would you play? They are numbered from 0.* The next cell searches with 2,000 iterations.

# %%
visits = your_uct(four, puzzle, final_score, 2000, 1.4, rng)
for column in sorted(visits):
    print(f"column {column}: {visits[column]:5} visits")

# %% test=true
assert visits[1] + visits[4] > 1600

# %% [markdown]
# Nearly all of the visits go to columns 1 and 4. Either move wins, because it makes three in a row with both ends open, and O can
# block only one end. Now your agent plays whole games against `"simple"`, which wins at once if it can, blocks
# your win if it must, and otherwise plays at random. The agents take turns to start, and a draw counts as half a win.

# %%
four_wins = {}
for iterations in (10, 30, 100):
    agent = uct_agent(final_score, iterations, k=1.4)
    four_wins[iterations] = pk.evaluate(four, agent, games=60, against="simple").mean_of("win")
    print(f"iterations = {iterations:3}: share of wins {four_wins[iterations]}")

# %% test=true
assert four_wins[10].high < 0.5 < four_wins[100].low

# %% [markdown]
# The same code loses most games with 10 iterations, and wins most with 100. MCTS can use whatever *budget* of simulations you have. To play against it yourself, run
# `pk.play_yourself(four, against=uct_agent(final_score, 1000, k=1.4))` in a new cell.
#
# ## Back to Sushi Go
#
# The search itself does not change. The utility is now our *lead*: our score minus the best opponent's. The bonus is added to a mean of those leads,
# so $k$ must be measured in points too. The usual $k = 1.4$ suits results of about 1, and leads here are several
# points, so we use $k = 4$. Here is the position in which one-step look-ahead took the squid.


# %%
def lead(game: pk.Game, state: pk.State, me: int) -> float:
    scores = list(game.scores(state))
    my_score = scores.pop(me)
    return my_score - max(scores)


sushi_agent = uct_agent(lead, iterations=60, k=4)
print("The visits of one search:", sushi_agent(sushi, position, rng).values)
picks = [sushi_agent(sushi, position, rng).action for _ in range(50)]
print(f"{picks.count('sashimi')} of 50 searches take the sashimi.")

# %% test=true
assert picks.count("sashimi") >= 47

# %% [markdown]
# The search takes the sashimi, because its rollouts reach the end of the round, where the set is complete. Its tree does let the
# opponent reply to our hidden pick, which the real game does not; lesson 17 measures how much that matters. Next the search plays whole rounds against your `one_step`.
#
# *Predict: a hand starts with ten cards. How many iterations does MCTS need to win more often than it loses?*

# %%
sushi_wins = {}
for iterations in (1, 3, 10):
    agent = uct_agent(lead, iterations, k=4)
    sushi_wins[iterations] = pk.evaluate(sushi, agent, games=120, against=one_step).mean_of("win")
    print(f"iterations = {iterations:2}: share of wins {sushi_wins[iterations]}")

# %% test=true
assert sushi_wins[3].low < 0.5 < sushi_wins[10].low

# %% [markdown]
# Ten iterations are enough to win about four games in five. With only 1 or 3, the search cannot even try each card of
# a full hand once, and it wins at most about half of the games.
#
# ## A published surprise
#
# Embring Klang and others (2021) found the opposite: one-step look-ahead won 39% of their games of Sushi Go, and
# MCTS only 21%. We take these figures from a later paper, by Cuervo, Deuskar and Thanga Jawahar, which offers an
# explanation. That MCTS stops each rollout early, and judges it by the score so far, which gives nothing for an
# unfinished set. The later paper argues that a search with a limited budget cannot overcome this fault.
#
# We can test that explanation. The kit's `basic_mcts` judges in the same way, and `osla` is one-step look-ahead.
# Both copy the players in TAG, the program for tabletop games that these authors used. In the next cell, one
# `osla` plays against three `basic_mcts` in the full game, so an equal player would win 25%. Here the budget is counted
# in simulated picks, and one iteration uses about 11.

# %%
full_game = pk.make("sushigo")
osla_wins = {}
for budget in (20, 60, 200, 4000):
    results = pk.evaluate(full_game, "osla", games=300, against=f"basic_mcts:budget={budget}")
    osla_wins[budget] = results.mean_of("win").value
    print(f"budget {budget:4}: osla's share of wins {results.mean_of('win')}")
published = pk.published("sushigo")["mean"]["Embring Klang, osla"]
marks = {"published": published, "an equal player": 0.25}
pk.plot.lines({"osla": osla_wins}, "the budget of MCTS", "osla's share of wins", marks, log="x")

# %% [markdown]
# The curve passes the published 39% between budgets of 20 and 60, which is about two to five iterations. At
# TAG's usual budget of 4,000 it wins very few games, although MCTS judges its rollouts in the same way. So that way of
# judging does not explain the published result by itself. A very small budget would explain it, but that is our
# guess, as we do not know what budget their search really had. When you report that one agent beats another,
# always give their budgets.
#
# ## Questions

# %% [markdown] question="14.q1"
# **Question 1.** Why does the agent play the action with the most visits, and not the one with the highest mean?
#
# ### BEGIN SOLUTION
# An action with two lucky rollouts can have the highest mean of all, although we know very little about it. An action gets many visits only if its mean stays high while the evidence comes in. So the count is the safer guide. With many iterations, the two nearly always agree.
# ### END SOLUTION

# %% [markdown] question="14.q2"
# **Question 2.** `basic_mcts` judges a rollout by its score divided by 50, and has $k = 1.4$. Suppose that one card is worth 2 points more than another. Compare that difference with the bonus of a child that has 100 of its parent's 400 visits. What will the tree look like?
#
# ### BEGIN SOLUTION
# The 2 points become 0.04, and the bonus is 1.4 × √((ln 400) / 100) = 0.34. The bonus is far larger than the difference, so all actions get nearly equal visits, and the tree is wide and shallow. The search then behaves much like the flat Monte Carlo of lesson 13. k must be on the scale of the differences that matter.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - UCB adds a bonus to the mean of each option. The bonus is large for options that have been tried little.
# - MCTS repeats selection, expansion, simulation and backpropagation. UCT is MCTS that selects by UCB.
# - A node keeps its total from the point of view of its mover, so both players in the tree choose well.
# - The search needs only the rules and a utility function. Its strength depends on its budget.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# Play `uct_agent(final_score, 50, k)` against `"simple"` at four in a row, with $k$ of 0, 0.5, 1.4 and 20. Then
# improve the rollouts, so that a player who can win at once always does. Does that help more than doubling the
# iterations?
#
# ## What to read next
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 2.7 on UCB, and section
#   8.11 on MCTS. They call the rule for selection the *tree policy*, and backpropagation the *backup*.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 5.4. They call a
#   rollout a *playout*.
#
# **Sources.** Peter Auer, Nicolò Cesa-Bianchi and Paul Fischer, "Finite-time analysis of the multiarmed bandit problem" (2002).
# Levente Kocsis and Csaba Szepesvári, "Bandit based Monte-Carlo planning" (2006).
# Carl-Magnus Embring Klang, Victor Enhörning, Alberto Alvarez and Jose Font, "Assessing simultaneous action
# selection and complete information in TAG with Sushi Go!" (2021).
# Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and
# Applicability of Probabilistic Scoring Functions" (undated). Sushi Go is by Phil Walker-Harding.
