# %% [markdown]
# Lesson 13 gave every move the same share, even the hopeless ones. You will write a rule that spends more on what looks good, apply it at every level of a tree, and watch that tree grow. The game is Sushi Go, our first with opponents.

# %%
import math

import numpy as np

import puzzlekit as pk
from puzzlekit.agents.mcts import Node, Search

game = pk.make("sushigo", players=2, rounds=1, open=True)
pk.play_yourself(game, seed=3, against="osla")

# %% [markdown]
# Everyone keeps one card, all show them at once, and the hands are passed on. In this lesson the hands lie **open**, and there is one round.
#
# | card | points |
# |---|---|
# | tempura; sashimi | 5 for two; 10 for three |
# | dumplings | 1, 3, 6, 10 or 15, for one to five |
# | egg, salmon and squid, the *nigiri* | 1, 2 and 3 |
# | wasabi | triples your next nigiri |
# | maki, with 1 to 3 rolls | 6 for the most rolls, and 3 for the second most |
# | pudding | at the end of the game, 6 for the most; and −6 for the fewest, unless two play |
# | chopsticks | on a later turn, take two cards and put these back |
#
# ## One step ahead
#
# To a program, the seats pick one after another. `game.player(state)` says whose pick it is. Nothing is laid down until the last seat has picked, and then it is seat 0's turn again. `game.scores(state)` lists everyone's points.

# %%
state = game.parse("""
    round 1
    table wasabi sashimi dumpling maki1 pudding hand sashimi sashimi salmon tempura egg
    table tempura maki2 maki3 dumpling egg hand sashimi sashimi squid dumpling tempura
""")
picked, _ = game.step(state, "salmon", 0)
revealed, _ = game.step(picked, "tempura", 0)
for now in (state, picked, revealed):
    print(f"seat {game.player(now)} to pick; scores {game.scores(now)}")
pk.show({"before": state, "after the turn": revealed}, scale=1)

# %% [markdown]
# ### Exercise 14.1
#
# For each legal action: make it, let the remaining seats end the turn with random picks, and note the score of the seat that was to pick. Return a dict.


# %% exercise="14.1"
def look_ahead(game: pk.Game, state: pk.State, rng: np.random.Generator) -> dict:
    """For each action, the mover's own score once this turn is over."""
    ### BEGIN SOLUTION
    me, values = game.player(state), {}
    for action in game.actions(state):
        later, _ = game.step(state, action, rng)
        while game.player(later) != 0:
            later, _ = game.step(later, rng.choice(game.actions(later)), rng)
        values[action] = game.scores(later)[me]
    return values
    ### END SOLUTION


# %%
pk.check("14.1", look_ahead)

# %% [markdown]
# An agent is not handed the whole state, but its seat's **view**, in which the others' picks are hidden. `game.sample` fills them in with a guess.

# %%
values_of = pk.use("14.1", look_ahead)


def one_step(game: pk.Game, view: pk.State, rng: np.random.Generator) -> pk.Choice:
    return pk.Choice.best(values_of(game, game.sample(view, rng), rng))


print(one_step(game, state, np.random.default_rng(0)).values)

# %% [markdown]
# It sees nothing in a second sashimi, although a third may well come. To see that, we must look deeper, and there are too many lines to try them all.
#
# ## Bandits
#
# Take the problem in its barest form. A slot machine has several *arms*, and each pays 1 with its own unknown chance. Should you pull the arm that has paid best, or one that you know little about?
#
# | arm | mean so far | pulls | bonus | sum |
# |---|---|---|---|---|
# | A | 0.6 | 18 | $\sqrt{(\ln 20) / 18} = 0.41$ | 1.01 |
# | B | 0.5 | 2 | $\sqrt{(\ln 20) / 2} = 1.22$ | **1.72** |
#
# The rule **UCB**, for *upper confidence bound*, gives each arm the benefit of the doubt. With $n$ pulls of this arm and $N$ of all, it pulls the arm with the largest
#
# $$\text{mean} + k \sqrt{\frac{\ln N}{n}}.$$
#
# The bonus shrinks like lesson 01's standard error, and creeps back up while an arm is neglected. $k$ says how much to explore; in the table it is 1.
#
# ### Exercise 14.2
#
# Return the number of the arm to pull. An arm that has never been pulled comes first. `math.log` is $\ln$.


# %% exercise="14.2"
def ucb(means: list[float], pulls: list[int], k: float) -> int:
    """The arm whose mean plus bonus is largest."""
    ### BEGIN SOLUTION
    if 0 in pulls:
        return pulls.index(0)
    doubt = math.log(sum(pulls))
    bounds = [mean + k * math.sqrt(doubt / n) for mean, n in zip(means, pulls, strict=True)]
    return bounds.index(max(bounds))
    ### END SOLUTION


# %%
pk.check("14.2", ucb)

# %% [markdown]
# *Predict: with k = 0, the rule always pulls the best so far. What can go wrong? And with k = 3?*

# %%
pick_arm, chances = pk.use("14.2", ucb), [0.3, 0.4, 0.5, 0.7]


def pulls_of_best(k: float, rng: np.random.Generator) -> list[bool]:
    means, pulls, best = [0.0] * 4, [0] * 4, []
    for luck in rng.random(300):
        arm = pick_arm(means, pulls, k)
        pulls[arm] += 1
        means[arm] += ((luck < chances[arm]) - means[arm]) / pulls[arm]
        best.append(arm == 3)
    return best


rng = np.random.default_rng(0)
runs = {f"k = {k}": np.mean([pulls_of_best(k, rng) for _ in range(200)], 0) for k in (0, 0.5, 3)}
print({name: f"{shares[-50:].mean():.0%}" for name, shares in runs.items()})
pk.plot.curves(runs, x="pulls", y="share that go to the best arm")

# %% [markdown]
# Too little exploring sticks to an early lucky arm. Too much never cashes in.
#
# ## A tree of bandits
#
# **Monte Carlo tree search**, or MCTS, treats each position as a bandit whose arms are its moves. It starts with only the **root**, the present position, and repeats four steps.
#
# 1. **Select.** From the root, follow UCB down to a node that still has an untried move.
# 2. **Expand.** Make that move, and add a node for it: a new **leaf**.
# 3. **Roll out.** Play on at random for a while, and judge the result.
# 4. **Back up.** Count that result in every node on the way.
#
# `Node(game, state, parent, action)` makes a node, and adds it to its parent's `children`. It has `state`, `parent`, `visits` and `total`; `untried`, a list of the moves that have no child yet; and `mover`, the seat whose move led to it.
#
# ### Exercise 14.3
#
# Write steps 1 and 2. While the node has no untried move, but has children, go to `choose(node)`: that is given to you, and returns the child that UCB picks. Then, if it has an untried move, take any one *out of* that list, and return the new node. If not, the game is over there: return the node itself.


# %% exercise="14.3"
def descend(game: pk.Game, root: Node, choose, rng: np.random.Generator) -> Node:
    """The leaf from which to roll out."""
    ### BEGIN SOLUTION
    node = root
    while not node.untried and node.children:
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
# UCB always looks for a large mean, so each node must keep its results as its own mover sees them. We assume that the others want us to do badly: a result of 4 for us is −4 for them. Such a search is called **paranoid**.
#
# ### Exercise 14.4
#
# Write step 4, for the leaf and every node above it, the root included. Add 1 to `visits`. Add `value` to `total` if the node's `mover` is `me`, and take it off if not. The root's `parent` is `None`.


# %% exercise="14.4"
def back_up(leaf: Node, value: float, me: int) -> None:
    """Count one result, from the leaf up to the root."""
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
# The kit adds the rollouts. We judge one by our lead in points, so $k$ is in points too. Press **Play** to watch the tree grow from the position above.

# %%
walk, count = pk.use("14.3", descend), pk.use("14.4", back_up)


def lead(game: pk.Game, state: pk.State, me: int) -> float:
    scores = list(game.scores(state))
    return scores.pop(me) - max(scores)


def mcts(rollouts: int, k: float = 4) -> Search:
    def choose(node: Node) -> Node:
        means = [child.total / child.visits for child in node.children]
        return node.children[pick_arm(means, [child.visits for child in node.children], k)]

    return Search(lambda game, root, rng: walk(game, root, choose, rng), count, lead, rollouts, 20)


mcts(60).watch(game, game.view(state, 0))

# %% [markdown]
# The tree is lopsided: it is deepest where the results have been best. The move that was visited most is the one to make.
#
# ## Does it beat one step?
#
# The seats change from game to game, and a shared first place counts as a share of a win.
#
# *Predict: how many rollouts does MCTS need to win more often than not?*

# %%
wins = {
    n: pk.evaluate(game, mcts(n), games=120, against=one_step).mean_of("win")
    for n in (1, 3, 10, 30)
}
print(*(f"{n:3} rollouts: {share}" for n, share in wins.items()), sep="\n")
curve = {n: share.value for n, share in wins.items()}
pk.plot.lines({"your MCTS": curve}, "rollouts", "share of wins", {"an even match": 0.5}, log="x")

# %% [markdown]
# ## A published surprise
#
# Embring Klang and others (2021) found one-step look-ahead *beating* MCTS at Sushi Go, with 39% of the wins to 21%. Cuervo, Deuskar and Thanga Jawahar, who quote this, blame the way that rollouts are judged: by the score so far, which is blind to unfinished sets.
#
# The kit has both players compiled, for the full game of four: `osla` is your `one_step`, and `basic_mcts` is a search like yours that judges by its own score. It has the settings of TAG, the program for tabletop games that those studies use. Its budget is counted in simulated picks, about 11 for each rollout. Here is one `osla` against three of them.

# %%
full = pk.make("sushigo")
shares = {
    budget: pk.evaluate(full, "osla", 600, against=f"basic_mcts:budget={budget}").mean_of("win")
    for budget in (20, 60, 200, 1000, 4000)
}
print(*(f"budget {budget:4}: {share}" for budget, share in shares.items()), sep="\n")
marks = {"published": pk.published("sushigo")["mean"]["Embring Klang, osla"], "an even match": 0.25}
curve = {budget: share.value for budget, share in shares.items()}
pk.plot.lines({"osla": curve}, "the MCTS players' budget", "osla's share of wins", marks, log="x")

# %% [markdown]
# Look-ahead wins only while the search is starved, with fewer rollouts than it has cards. At TAG's usual 4,000 it is far behind, with the very same way of judging. We do not know what budget that study's search really got, or who else sat at its table. But "A beats B" says little until you know how long B was allowed to think.

# %% [markdown] question="14.q1"
# **Question 1.** Why play the move that was visited most, and not the one with the highest mean?
#
# ### BEGIN SOLUTION
# A move with two lucky rollouts can have the highest mean of all, and we know next to nothing about it. A move is visited often only if its mean has stayed high while the evidence came in. So the count is the safer guide. With many rollouts the two nearly always agree.
# ### END SOLUTION

# %% [markdown] question="14.q2"
# **Question 2.** `basic_mcts` judges a rollout by its score divided by 50, and has k = 1.4. One card is worth 2 points more than another. Compare that with the bonus after 100 visits out of 400. What will its tree look like?
#
# ### BEGIN SOLUTION
# The 2 points are 0.04, and the bonus is 1.4 × √((ln 400) / 100) = 0.34. The bonus swamps the difference, so all moves get nearly equal visits and the tree is flat and shallow. It is really lesson 13's plain Monte Carlo. k must be on the scale of the differences that matter.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - **UCB** adds a bonus for doubt, and so balances exploring against cashing in.
# - **MCTS** selects, expands, rolls out and backs up. Its tree grows where the play is good.
# - A search has no strength of its own, only a strength *at a budget*.
#
# **Stretch.** Try `mcts(100, k)` with k of 0, 1, 4 and 50, and watch each tree. Then judge by your own score instead of your lead. Which wins more?
#
# **Sources.** Peter Auer, Nicolò Cesa-Bianchi and Paul Fischer, "Finite-time analysis of the multiarmed bandit problem" (2002). Levente Kocsis and Csaba Szepesvári, "Bandit based Monte-Carlo planning" (2006). Carl-Magnus Embring Klang, Victor Enhörning, Alberto Alvarez and Jose Font, "Assessing simultaneous action selection and complete information in TAG with Sushi Go!" (2021). Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated). Sushi Go is by Phil Walker-Harding.
