# %% [markdown]
# A search starts from a state, but in most card games you do not know the state, because you cannot see the
# other hands. In this lesson you search from guesses, find out where that goes wrong, and mend it.
#
# By the end you will be able to:
#
# - say what an information set is, and draw a random state from one;
# - write perfect-information Monte Carlo, and explain its main fault, strategy fusion;
# - write information-set MCTS, which avoids that fault.
#
# Press **Play** to watch a round of Sushi Go as seat 0 sees it. Watch the cards that are face down.
# A star marks seat 0. A hand that it has held and passed on is labelled *remembered*.

# %%
import math
from collections import Counter
from typing import NamedTuple

import numpy as np

import puzzlekit as pk

sushi = pk.make("sushigo")
replay = pk.play(sushi, "basic_mcts", seed=5, against="basic_mcts")
replay.seen_by(0).window(0, 32)

# %% [markdown]
# # Sitting 1: what you know, and what you must guess
#
# *About 85 minutes.*
#
# In chess and Nim, every player sees the whole state. They are games of **perfect information**. Poker and
# Sushi Go are games of **imperfect information**: each seat has only its *view*, the part of the state that it
# is allowed to know.
#
# ## Remembering
#
# In the replay, one more hand turns face up in each turn, although nobody shows it to you. The reason is that
# the hands travel round the table. You have seen every hand that you pass on, and each card that leaves it is
# laid face up. So you can always work out what it still holds. Follow hand A in the diagram.

# %% [markdown] diagram="passing_hands"
# Four hands travel round a circle of four seats. In each turn you see one more hand, so from the fourth turn
# you know them all.

# %% [markdown]
# Suppose that you hold an egg, a squid and a tempura, and you lay the squid. You pass the egg and the tempura to
# seat 1. If it lays the egg, then seat 2 gets the tempura. There is one special case. A seat that laid `"chopsticks"` in
# an earlier turn may use them to lay two cards. It then puts the `"chopsticks"` card into the hand that it passes on.
#
# ### Exercise 15.1
#
# `known` has an entry for each seat: a list of the cards in its hand, or `None` if you have not seen that hand.
# `picks` says what each seat has just laid, such as `"egg"`, or `"egg+squid"` with chopsticks. Return a new list
# like `known`, for the next turn. Seat 0's hand goes to seat 1, and the last seat's hand goes to seat 0. The order
# within a hand does not matter. Do not change `known` or the lists in it.
#
# ```python
# known = [["egg", "squid", "egg"], None, None]
# picks = ["squid", "wasabi", "egg"]
# pass_hands(known, picks)  # should give [None, ['egg', 'egg'], None]
# ```


# %% exercise="15.1"
def pass_hands(known: list, picks: list[str]) -> list:
    """What is known of each seat's hand in the next turn. `known` itself must not change."""
    ### BEGIN SOLUTION
    passed = [None] * len(known)
    for seat, hand in enumerate(known):
        if hand is None:
            continue
        rest = list(hand)
        for card in picks[seat].split("+"):
            rest.remove(card)
        if "+" in picks[seat]:
            rest.append("chopsticks")
        passed[(seat + 1) % len(known)] = rest
    return passed
    ### END SOLUTION


# %%
pk.check("15.1", pass_hands)

# %% [markdown]
# The next cell follows the game in the replay. In each turn it looks only at seat 0's hand and at the four picks.
# Then it compares what your function remembers with the real hands.

# %%
remember = pk.use("15.1", pass_hands)
known = [None, None, None, None]
for turn in range(5):
    first_move = 4 * turn
    real_hands = replay.states[first_move].hands
    known[0] = list(real_hands[0])
    right_seats = []
    for seat in range(4):
        if known[seat] is not None and sorted(known[seat]) == sorted(real_hands[seat]):
            right_seats.append(seat)
    print(f"turn {turn + 1}: we know the hands of the seats {right_seats}")
    known = list(remember(known, replay.actions[first_move : first_move + 4]))

# %% [markdown]
# From turn 4, no hand is hidden any more. The kit's views remember in the same way, so an agent need not do it.
#
# ## Information sets
#
# In the earlier turns, many different states would look exactly the same to you. Take a tiny case. The opponent
# holds two cards, and there are just four cards that you have not seen: two eggs, a squid and a tempura. Two of
# the four cards can be chosen in six ways, and these give four different hands.

# %% [markdown] diagram="information_set"
# One view agrees with four states, which differ in the opponent's hand. Together they are an information set.
# The hands with one egg are twice as likely as the others.

# %% [markdown]
# All the states that agree with your view form your **information set**. You cannot tell these states apart, so *you
# must choose the same action in all of them*. An information set with a probability for each state, as in the
# diagram, is called a **belief state**.
#
# A real information set is far too large to list. Here is seat 0's view in turn 2. Its field `unseen` counts the
# cards that are either in the deck or in the two hidden hands.

# %%
view = sushi.view(replay.states[4], 0)
print(f"{sum(view.unseen.values())} cards are unseen:", view.unseen)
view

# %% [markdown]
# ## Determinization
#
# We cannot list the states, but we can easily draw one at random: shuffle the unseen cards, and deal them into the
# hidden places. A state that is made in this way is called a **determinization**. It has no hidden cards, so any
# search for games of perfect information can start from it.
#
# ### Exercise 15.2
#
# `hands` has a list of cards for each seat, with `"?"` for a hidden card. Return a list of lists like it, with each
# `"?"` replaced by an unseen card. `unseen` maps each kind of card to its number of copies. Every *copy* is equally
# likely, so a kind with 14 copies comes more often than a kind with 4. No copy may be dealt twice, even to different
# hands.
#
# A `Counter` is a dict of counts, and `list(Counter(unseen).elements())` lists every copy. `rng.shuffle(cards)`
# shuffles a list in place.
#
# ```python
# rng = np.random.default_rng(0)
# hands = [["squid"], ["?"]]
# unseen = {"egg": 2, "wasabi": 0}
# sample_hands(hands, unseen, rng)  # should give [['squid'], ['egg']]
# ```


# %% exercise="15.2"
def sample_hands(hands: list, unseen: dict[str, int], rng: np.random.Generator) -> list:
    """One deal that agrees with all that has been seen."""
    ### BEGIN SOLUTION
    deck = list(Counter(unseen).elements())
    rng.shuffle(deck)
    dealt = []
    for hand in hands:
        dealt.append([deck.pop() if card == "?" else card for card in hand])
    return dealt
    ### END SOLUTION


# %%
pk.check("15.2", sample_hands)

# %% [markdown]
# The kit's `game.sample(view, rng)` does the same job, and returns a whole state. Samples let us estimate any
# probability. For example, seat 3's hand comes to us next. How likely is it to hold a squid now?

# %%
deal_hands = pk.use("15.2", sample_hands)
rng = np.random.default_rng(0)
your_squids = 0
kit_squids = 0
for _ in range(10_000):
    hands = [list(hand) for hand in view.hands]
    if "squid" in deal_hands(hands, view.unseen, rng)[3]:
        your_squids += 1
    if "squid" in sushi.sample(view, rng).hands[3]:
        kit_squids += 1
print(f"your deals: {your_squids / 10_000:.2f}   the kit's: {kit_squids / 10_000:.2f}")

# %% [markdown]
# Both estimates are close to 0.28. Lesson 16 calculates such probabilities exactly.

# %% [markdown]
# ### By hand: the probability of a hidden hand
#
# Run the cell to see a question. Work it out on paper, put your result in place of `None`, and run the cell
# again. Another seed gives other numbers.

# %%
pk.quiz("15.a", seed=1, answer=None)

# %% [markdown]
# ## A study of search in Sushi Go
#
# The players in the replay were the kit's `basic_mcts`. It draws *one* determinization, and runs the MCTS of lesson
# 14 on it. Each rollout stops after 10 picks, and is judged by the player's score so far. Cuervo, Deuskar and Thanga
# Jawahar studied such a player. They first recorded which card the winner of a game had taken first in each round.
# The chart compares their 5,000 games with 5,000 of ours.

# %%
published = pk.published("sushigo")
measured = pk.measured("sushigo")
first_cards = {
    "Cuervo and others": published["first cards"]["survey, basic_mcts"],
    "ours": measured["first cards"]["survey, basic_mcts"],
}
pk.plot.bars(first_cards, y="share of first cards")

# %% [markdown]
# In both, the winners mostly start with salmon or squid, which score at once. They hardly ever start with sashimi,
# maki or pudding, probably because a short rollout stops before those cards score.
#
# A quick way to judge the end of a rollout is called a *heuristic*. `basic_mcts` uses the plain score, and the
# authors tried three others. The first two compare us with the other players. If the scores are 12, 20, 8 and 10,
# then seat 0 gets:
#
# - by the *basic* heuristic, its score divided by the highest score: 12 / 20 = 0.6;
# - by the *zoomed* heuristic, how far it has come from the lowest score to the highest: (12 − 8) / (20 − 8) = 0.33.
#
# ### Exercise 15.3
#
# Return the pair `(basic, zoomed)` for the seat `me`. Its own score counts when you find the lowest and the highest.
# If one of the two would divide by 0, that one is 0.
#
# ```python
# basic_and_zoomed([20, 12, 10, 16], me=3)  # should give (0.8, 0.6)
# ```


# %% exercise="15.3"
def basic_and_zoomed(scores: list[int], me: int) -> tuple[float, float]:
    """The basic and the zoomed heuristic, for the seat `me`."""
    ### BEGIN SOLUTION
    mine = scores[me]
    lowest = min(scores)
    highest = max(scores)
    basic = mine / highest if highest != 0 else 0
    zoomed = (mine - lowest) / (highest - lowest) if highest > lowest else 0
    return basic, zoomed
    ### END SOLUTION


# %%
pk.check("15.3", basic_and_zoomed)

# %% [markdown]
# The third heuristic adds a *potential* to the score: some credit for points that may come later. Tempura score in
# pairs, and sashimi in sets of three. Each card of an unfinished set counts 2 points, if any hand still holds at
# least one card of that kind.
#
# ### Exercise 15.4
#
# `table` lists the cards that we have laid, and `hands` has a list of cards for each seat. Return the potential of our
# tempura and sashimi together. In the example, the third tempura counts 2, and the two sashimi count 4.
#
# ```python
# table = ["tempura", "tempura", "tempura", "sashimi", "sashimi"]
# potential(table, [["egg", "sashimi"], ["tempura", "squid"]])  # should give 6
# ```


# %% exercise="15.4"
def potential(table: list[str], hands: list[list[str]]) -> int:
    """2 for each card of an unfinished set that could still grow."""
    ### BEGIN SOLUTION
    total = 0
    for card, set_size in (("tempura", 2), ("sashimi", 3)):
        if any(card in hand for hand in hands):
            total += 2 * (table.count(card) % set_size)
    return total
    ### END SOLUTION


# %%
pk.check("15.4", potential)

# %% [markdown]
# A heuristic guides a search only if it rises when we play better. The next cell raises our score while the others
# stay at 20, 8 and 10. Then it adds sashimi to our table, one at a time.

# %%
compare_scores = pk.use("15.3", basic_and_zoomed)
potential_of = pk.use("15.4", potential)
for score in (2, 8, 14, 20, 26):
    basic, zoomed = compare_scores([score, 20, 8, 10], 0)
    print(f"our score {score:2}: basic {basic:.2f}, zoomed {zoomed:.2f}")
for count in (0, 1, 2):
    print(f"{count} sashimi: score 0, potential", potential_of(["sashimi"] * count, [["sashimi"]]))

# %% [markdown]
# Once we lead, basic and zoomed stay at 1, so they give no reason to score more. Zoomed also stays at 0 while we are
# last. The potential, in contrast, shows progress that the score misses. The authors played each heuristic for 1,200
# games against three `basic_mcts`, and so did we. An equal player would win 25%.


# %%
def measured_wins(name: str) -> str:
    """A stored result against three basic_mcts, with its 95% interval."""
    row = measured.loc[f"{name}, against basic_mcts"]
    return f"{row['mean']:.1%} ({row['low']:.1%} to {row['high']:.1%})"


for name in ("basic heuristic", "zoomed heuristic", "potential heuristic"):
    theirs = published["mean"][f"{name}, against basic_mcts"]
    print(f"{name:20} published {theirs:.1%}, ours {measured_wins(name)}")

# %% [markdown]
# The authors found that none of the three helped. As a possible cause, they noted that the leader always gets 1. In our
# games, basic and zoomed do not help either: neither reaches the 25% of an equal player. Our version of the potential wins about 60% of its games. We have not
# seen their code, so we cannot say why theirs won only 20%.
#
# <details><summary>How our version of the potential works</summary>
#
# It adds your function's result to the score. Like theirs, it also adds the points that maki and puddings would earn
# if the game ended now. The paper describes this in a few lines, so our reading may differ from what the authors ran.
# Their main proposal was to replace the fixed 2 points by calculated probabilities. Lesson 16 does that, and it works
# very well.
#
# </details>
#
# # Sitting 2: searching many determinizations
#
# *About 65 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# One determinization is a poor guide, because the search then relies on cards that may not be there. Suppose that you
# can take a salmon for 2 points, or a tempura that earns 5 if a second tempura reaches you. Here are four
# determinizations, with the value that a search finds for each action.
#
# | action | deal 1 | deal 2 | deal 3 | deal 4 | mean |
# |---|---|---|---|---|---|
# | salmon | 2 | 2 | 2 | 2 | 2 |
# | tempura | 5 | 0 | 5 | 5 | 3.75 |
#
# A search of deal 2 alone would take the salmon. It is better to search many deals, and to play the action with the
# highest mean. This is **perfect-information Monte Carlo** (PIMC). It has given strong programs for bridge and other
# card games.
#
# Any search can supply the values. Our games will be tiny, so we use *minimax*, from lesson 09. It tries every
# sequence of moves, and assumes that we choose the highest value and that the opponent chooses the lowest.
#
# > **Algorithm: perfect-information Monte Carlo**
# >
# > ```text
# > me ← the seat that is to move in the view
# > total(a) ← 0 for each legal action a
# > repeat `samples` times:
# >     s ← a new determinization of the view                          ◀ 15.2
# >     for each legal action a:
# >         total(a) ← total(a) + minimax(the state after a in s, me)
# > return total(a) / samples for each action a
# >
# > minimax(s, me):
# >     if s is terminal: return the score of me in s
# >     values ← minimax(the state after a in s, me) for each legal action a
# >     if the seat that is to move in s is me: return the largest value
# >     else: return the smallest value
# > ```

# %% [markdown]
# ### By hand: perfect-information Monte Carlo
#
# Follow the box on paper, for a game with an opponent.

# %%
pk.quiz("15.b", seed=1, answer=None)

# %% [markdown]
# ## A tiny game: two cups
#
# A coin is under the left cup with probability 0.6, and otherwise under the right one. You play alone, and make two
# moves. First you choose `"peek"`, which costs 2 points and shows you the coin, or `"skip"`, which is free and shows
# nothing. Then you name a cup, and win 10 points if the coin is there. The next two cells give these rules.


# %%
class Cups(NamedTuple):
    coin: str  # "left" or "right"; or "?" in a view that hides it
    moves: tuple  # the actions that have been taken so far


def hide_coin(rng: np.random.Generator) -> str:
    return "left" if rng.random() < 0.6 else "right"


# %%
class CupRules(pk.Game):
    def start(self, rng):
        return Cups(hide_coin(rng), ())

    def actions(self, state):
        if len(state.moves) == 0:
            return ("peek", "skip")
        if len(state.moves) == 1:
            return ("left", "right")
        return ()

    def afterstate(self, state, action):
        moves = (*state.moves, action)  # the old moves, and then this one
        return Cups(state.coin, moves), 0  # 0 is the reward, which we do not use

    def scores(self, state):
        found_coin = state.coin in state.moves  # "left" or "right" was named
        prize = 10 if found_coin else 0
        cost = 2 if "peek" in state.moves else 0
        return [prize - cost]

    def parse(self, text):  # every game needs this, but our searches do not call it
        coin, *moves = text.split()
        return Cups(coin, tuple(moves))


# %% [markdown]
# So far nothing is hidden. `CupGame` inherits all the methods of `CupRules`, and adds the two methods that any game
# of imperfect information needs: `view` hides what a seat may not know, and `sample` fills it in again at random.


# %%
class CupGame(CupRules):
    def view(self, state, seat):
        if "peek" in state.moves:
            return state
        return Cups("?", state.moves)

    def sample(self, view, rng):
        if view.coin == "?":
            return Cups(hide_coin(rng), view.moves)
        return view


cups = CupGame()
opening = cups.view(cups.start(rng), 0)
print("the view:", opening)
print("the coin in six determinizations:", [cups.sample(opening, rng).coin for _ in range(6)])

# %% [markdown]
# ### Exercise 15.5
#
# Write the whole of PIMC, from the box. Return a dict from each legal action to its mean value. You can put a function
# for minimax in the same cell. The check uses small games that you have not seen, with two players whose scores add up
# to 0. Nothing in them is random after the deal. This is all that you need from a game:
#
# | Call | Returns |
# |---|---|
# | `game.sample(view, rng)` | a determinization |
# | `game.actions(state)` | a tuple of the legal actions, which is empty in a terminal state |
# | `game.player(state)` | the seat that is to move; a seat may move twice in a row |
# | `game.step(state, action, rng)` | the pair `(next_state, reward)`; ignore the reward |
# | `game.scores(state)` | a list of each seat's score, in a terminal state |
#
# `game.actions` and `game.player` also accept your view, but `game.step` needs a whole state.
#
# ```python
# after_peek = Cups("left", ("peek",))
# pimc(cups, after_peek, 5, rng)  # should give {'left': 8.0, 'right': -2.0}
# ```


# %% exercise="15.5"
def pimc(game: pk.Game, view: pk.State, samples: int, rng: np.random.Generator) -> dict:
    """Each legal action's minimax value, averaged over `samples` determinizations."""
    ### BEGIN SOLUTION
    me = game.player(view)
    totals = dict.fromkeys(game.actions(view), 0)
    for _ in range(samples):
        deal = game.sample(view, rng)
        for action in totals:
            after_action, _ = game.step(deal, action, rng)
            totals[action] += minimax(game, after_action, me, rng)
    return {action: total / samples for action, total in totals.items()}


def minimax(game: pk.Game, state: pk.State, me: int, rng: np.random.Generator) -> float:
    """The final score of `me`, if everyone sees the whole state and plays perfectly."""
    if not game.actions(state):
        return game.scores(state)[me]
    values = []
    for move in game.actions(state):
        after_move, _ = game.step(state, move, rng)
        values.append(minimax(game, after_move, me, rng))
    return max(values) if game.player(state) == me else min(values)
    ### END SOLUTION


# %%
pk.check("15.5", pimc)

# %% [markdown]
# Let us ask your search about two decisions: which cup to name after a skip, and whether to peek at the start.
#
# *Predict: work out by hand what you earn on average if you peek, and if you skip. Will PIMC find those numbers?*

# %%
your_pimc = pk.use("15.5", pimc)
after_skip = your_pimc(cups, Cups("?", ("skip",)), 2000, rng)
at_start = your_pimc(cups, opening, 2000, rng)
print("after a skip:", after_skip)
print("at the start:", at_start)

# %% test=true
assert 5.5 < after_skip["left"] < 6.5
assert at_start == {"peek": 8, "skip": 10}

# %% [markdown]
# The first line is right: without a peek, the best that you can do is to name the left cup, for about 6 points on
# average. A peek always earns 10 − 2 = 8, so you should peek. But the second line says that skipping is worth 10. So
# PIMC skips, and then earns only 6. More samples will not help, because every single sample says 10.
#
# ## Strategy fusion
#
# The diagram shows the two determinizations. Each circle is a state, with its minimax value. The thick lines lead to
# the cups that minimax names. Look at the two states inside the dashed box.

# %% [markdown] diagram="strategy_fusion"
# After a skip, minimax names the left cup in one determinization and the right cup in the other, and earns 10 in both.
# A real player cannot do this, because the two states are in the same information set.

# %% [markdown]
# Those two states are in one information set, so a real player must name the same cup in both. But PIMC solves each
# determinization separately, and so it lets itself name a different cup in each. It joins two plans into one that
# nobody could follow. This fault is called **strategy fusion**.
#
# In effect, PIMC assumes that it will know everything from the next move on. That is why it never pays for a peek. It
# also assumes that the opponent will know everything, so it never tries to keep its own cards secret. PIMC tends to
# do well where the hidden cards are soon shown anyway, and badly where finding them out is part of the game.

# %% [markdown]
# ### By hand: strategy fusion
#
# Work out on paper how large this fault is in another small game.

# %%
pk.quiz("15.c", seed=1, answer=None)

# %% [markdown]
# # Sitting 3: one tree for all the determinizations
#
# *About 85 minutes. If you have restarted the kernel, click this text and choose Run > Run All Above Selected Cell.*
#
# To prevent strategy fusion, the search must make one choice for each information set. So we run MCTS with a node for
# each *view*, in place of a node for each state. Every iteration starts from a new determinization, but all of them share
# one tree. This is **information-set MCTS** (ISMCTS). Here is its tree for the cups. Each box is a node. After a
# peek, the determinization decides which of two views comes next.

# %% [markdown] diagram="tree_of_views"
# After a skip, both determinizations reach the same node, where the left cup has a mean of 6. After a peek they reach
# different nodes, and each earns 8. So the search learns to peek.

# %% [markdown]
# Follow two iterations that both skip and then name the left cup. In the first, the coin happens to be on the left, and
# the result is 10. In the second it is on the right, and the result is 0. The view is the same in both, so both
# results go to the same node, and the left cup's mean there is 5. After many iterations that mean is close to the
# true 6.
#
# The determinization is used only to make moves and to score them. The *choice* of a move depends only on the view of the
# seat that makes it. An opponent also chooses by its own view, and tries to raise its own score.
#
# We need no `Node` class, because two tables can hold the tree. For a view $v$ and an action $a$, `visits[v, a]` counts
# how often $a$ was chosen in $v$, and `totals[v, a]` adds up the results. The choice is made by UCB, as in lesson 14: an
# action's mean result, plus a bonus that is large if it has been tried little. The constant $k$ sets the size of the bonus.
# The tree grows when an action is tried in a view for the first time, because that adds an entry to each table.
#
# > **Algorithm: information-set MCTS**
# >
# > ```text
# > visits[v, a] ← 0 and totals[v, a] ← 0 for every view v and action a
# > repeat `iterations` times:
# >     s ← a new determinization of our view                          ◀ 15.2
# >     path ← an empty list
# >     while s is not terminal:                   (selection and expansion)
# >         seat ← the seat that is to move in s
# >         v ← that seat's view of s
# >         if some legal actions have visits[v, a] = 0:
# >             a ← one of those untried actions
# >         else:
# >             N ← the sum of visits[v, a] over the legal actions
# >             a ← the legal action with the highest
# >                 totals[v, a] / visits[v, a] + k·√(ln(N) / visits[v, a])
# >         add (v, a, seat) to path
# >         s ← the state after a in s
# >         if a was untried: leave this loop
# >     while s is not terminal:                   (simulation)
# >         s ← the state after a random legal action in s
# >     for each (v, a, seat) in path:             (backpropagation)
# >         visits[v, a] ← visits[v, a] + 1
# >         totals[v, a] ← totals[v, a] + the score of that seat in s
# > return visits[our view, a] for each legal action a
# > ```
#
# ### Exercise 15.6
#
# Write the whole of ISMCTS. Return a dict from each legal action to its visits, which will add up to `iterations`. An
# agent would play the action with the most.
#
# You need the calls in the table of 15.5, and `game.view(state, seat)`. Two views that show the same things are
# equal, so the pair `(v, a)` can be a key in a dict. An empty `Counter()` makes a good table: a missing key counts as
# 0, so `visits[v, a] += 1` always works. The natural logarithm is `math.log`. To pick a random action, write
# `actions[rng.integers(len(actions))]`.
#
# ```python
# visits = ismcts(cups, Cups("left", ("peek",)), 100, 10, rng)
# sum(visits.values())  # should give 100
# visits["left"]  # should give about 97
# ```


# %% exercise="15.6"
def ismcts(
    game: pk.Game, view: pk.State, iterations: int, k: float, rng: np.random.Generator
) -> dict:
    """Search from `view` with information-set MCTS, and return the visits of each legal action."""
    ### BEGIN SOLUTION
    visits = Counter()
    totals = Counter()
    for _ in range(iterations):
        state = game.sample(view, rng)

        # Selection and expansion
        path = []
        while game.actions(state):
            legal = game.actions(state)
            seat = game.player(state)
            seen = game.view(state, seat)
            untried = [a for a in legal if visits[seen, a] == 0]
            if untried:
                action = untried[rng.integers(len(untried))]
            else:
                action = highest_ucb(visits, totals, seen, legal, k)
            path.append((seen, action, seat))
            state, _ = game.step(state, action, rng)
            if untried:
                break

        # Simulation
        while game.actions(state):  # until the game is over
            moves = game.actions(state)
            state, _ = game.step(state, moves[rng.integers(len(moves))], rng)
        scores = game.scores(state)

        # Backpropagation
        for seen, action, seat in path:
            visits[seen, action] += 1
            totals[seen, action] += scores[seat]
    return {action: visits[view, action] for action in game.actions(view)}


def highest_ucb(visits: Counter, totals: Counter, seen: pk.State, legal: tuple, k: float):
    """The action with the highest upper confidence bound in the view `seen`."""
    all_visits = sum(visits[seen, a] for a in legal)
    bounds = {}
    for a in legal:
        mean = totals[seen, a] / visits[seen, a]
        bounds[a] = mean + k * math.sqrt(math.log(all_visits) / visits[seen, a])
    return max(bounds, key=bounds.get)
    ### END SOLUTION


# %%
pk.check("15.6", ismcts)

# %% [markdown]
# Does it peek? The next cell runs 40 searches for each number of iterations. We use $k = 10$, because results differ
# by about 10 points, and a much smaller bonus would hardly matter.

# %%
your_ismcts = pk.use("15.6", ismcts)
peeks = Counter()
for iterations in (10, 100, 1000):
    for _ in range(40):
        visits = your_ismcts(cups, opening, iterations, 10, rng)
        if visits["peek"] > visits["skip"]:
            peeks[iterations] += 1
    print(f"{iterations:4} iterations: {peeks[iterations]} of 40 searches peek")

# %% test=true
assert peeks[10] < 30
assert peeks[1000] == 40

# %% [markdown]
# With 100 iterations or more, it peeks. With 10, it usually does not. The likely reason is that a peek looks good
# only after the search has learned which cup to name in both views that follow.
#
# ## A new game: Kuhn poker
#
# This is the smallest interesting poker. The deck has the cards 1, 2 and 3. Two players each put one chip (a token
# for money) in the middle, and get one secret card. Seat 0 may *bet* one more chip, or *check*, which means not to
# bet. After a check, seat 1 has the same choice. After a bet, the other player must *fold*, which means to give up,
# or *call* by adding a chip too. If nobody folds, the higher card wins. The winner takes all the chips in the middle.
# The next three cells give these rules, and you may run them without studying them.


# %%
class Poker(NamedTuple):
    cards: tuple  # each seat's card; 0 stands for one that is hidden
    moves: tuple


def chips_won_by_seat_0(state: Poker) -> int:
    if "fold" in state.moves:
        seat_that_folded = state.moves.index("fold") % 2  # the seats take turns
        return -1 if seat_that_folded == 0 else 1
    stake = 2 if "call" in state.moves else 1
    return stake if state.cards[0] > state.cards[1] else -stake


# %%
class PokerRules(pk.Game):
    players = 2

    def start(self, rng):
        return Poker(tuple(rng.permutation([1, 2, 3])[:2]), ())

    def actions(self, state):
        if state.moves in [(), ("check",)]:
            return ("check", "bet")
        return ("fold", "call") if state.moves[-1] == "bet" else ()

    def afterstate(self, state, action):
        return Poker(state.cards, (*state.moves, action)), 0

    def player(self, state):
        return len(state.moves) % 2

    def scores(self, state):
        return [chips_won_by_seat_0(state), -chips_won_by_seat_0(state)]

    def parse(self, text):
        first, second, *moves = text.split()
        return Poker((int(first), int(second)), tuple(moves))


# %%
class KuhnPoker(PokerRules):
    def view(self, state, seat):
        cards = [0, 0]
        cards[seat] = state.cards[seat]
        return Poker(tuple(cards), state.moves)

    def sample(self, view, rng):
        unseen = [card for card in (1, 2, 3) if card not in view.cards]
        cards = list(view.cards)
        cards[cards.index(0)] = unseen[rng.integers(2)]
        return Poker(tuple(cards), view.moves)


# %% [markdown]
# Both of your searches run on it unchanged. We give them four decisions.
#
# *Predict: you hold the 1 and move first. A bet would be a bluff: it pretends that your card is high, so that the
# opponent may fold. Will either search choose it?*

# %%
poker = KuhnPoker()
decisions = {
    "we hold the 3, and face a bet": Poker((0, 3), ("bet",)),
    "we hold the 2, and face a bet": Poker((0, 2), ("bet",)),
    "we hold the 1, and face a bet": Poker((0, 1), ("bet",)),
    "we hold the 1, and move first": Poker((1, 0), ()),
}
for description, poker_view in decisions.items():
    print(description)
    print("    PIMC's values:  ", your_pimc(poker, poker_view, 200, rng))
    print("    ISMCTS's visits:", your_ismcts(poker, poker_view, 1000, 3, rng))

# %% test=true
expected_moves = ["call", "call", "fold", "check"]
for poker_view, move in zip(decisions.values(), expected_moves, strict=True):
    assert pk.Choice.best(your_pimc(poker, poker_view, 200, rng)).action == move
    assert pk.Choice.best(your_ismcts(poker, poker_view, 1000, 3, rng)).action == move

# %% [markdown]
# Both call with the 3 and fold with the 1, which is clearly right. Both call with the 2, because their samples give
# the opponent the 1 as often as the 3. A call then wins 2 chips as often as it loses 2, while a fold always loses 1.
#
# Neither bluffs: `check` has the higher value, and far more visits. Yet Kuhn showed that the best play includes some
# bluffing. PIMC thinks that the opponent can see our card. In ISMCTS the opponent cannot see it, but we hold the 1 in
# *every* determinization, so the opponent in the tree learns that calling always wins. A real opponent would fear
# that we hold the 3. Strong poker programs therefore also search deals in which their own cards are different.
#
# ## Back to Sushi Go
#
# The kit has a fast ISMCTS for Sushi Go. Its tree holds only its own picks, and its rollouts run to the end of the
# round. Here are 2,000 stored games against three `basic_mcts`, with the same budget of simulated picks. In the
# second row it forgets each hand that it passes on.

# %%
for name in ("ismcts", "ismcts, no memory"):
    print(f"{name:18} wins {measured_wins(name)}")

# %% [markdown]
# ISMCTS wins half of its games, where an equal player would win a quarter. It differs from `basic_mcts` in several
# ways, so the many determinizations may not be the only cause. But the two printed rows differ only in memory.
# Remembering makes the information set smaller, and that raises the share of wins from 37% to 50%.
#
# ## Questions

# %% [markdown] question="15.q1"
# **Question 1.** The bar chart in the first sitting shows that winners often took a squid first. Does that show that taking a squid first wins games?
#
# ### BEGIN SOLUTION
# Not by itself. All four players are the same agent, so the losers probably like squid just as much, and the chart mostly describes that agent's taste. We would need to compare the winners' share with the losers' share. Even then, being dealt a squid is luck. The real test is an experiment: change the first pick on the same deals, and count the wins.
# ### END SOLUTION

# %% [markdown] question="15.q2"
# **Question 2.** `sample_hands` treats every unseen card as equally likely. In turn 3, is that right for a hand from which two good players have already picked?
#
# ### BEGIN SOLUTION
# Not quite, because their picks are evidence. If both took an egg, that hand can hardly have held a squid, so a squid is less likely there than its share of the unseen cards. Our deals agree with all that was *seen*, but they ignore what could be *inferred*. To use that, we would weight each deal by how well it explains the others' picks, which needs a model of how they play.
# ### END SOLUTION

# %% [markdown]
# ## Summary
#
# - An information set holds all the states that agree with a player's view. The player must choose the same action in all of them.
# - A determinization is one of those states, drawn at random. Remembering what you have seen makes it a better guess.
# - PIMC solves many determinizations separately, and averages the values. It suffers from strategy fusion, so it never
#   pays for information.
# - ISMCTS draws a new determinization in each iteration, and keeps its counts by view. It can learn to gather information,
#   but it still does not bluff.

# %% [markdown] terms=true
# ## New terms

# %% [markdown]
# ## Stretch
#
# In the game of cups, raise the cost of a peek. Work out the cost above which you should skip, and see whether ISMCTS agrees. Then
# suppose that your poker opponent bets with every 3, with one in ten of its 1s, and never with a 2. After a bet, it
# then holds the 3 ten times as often as the 1. Change `sample` to deal in that way. Should you still call with the 2?
#
# ## What to read next
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach* (4th edition, 2020): section 4.4 on belief states, and section
#   5.6 on games of imperfect information, which they call *partially observable*. Their name for PIMC is *averaging over clairvoyance*.
# - Sutton and Barto, *Reinforcement Learning: An Introduction* (2nd edition, 2018): section 17.3. They call a view an *observation*.
#
# **Sources.** Harold Kuhn, "A simplified two-person poker" (1950). Ian Frank and David Basin, "Search in games with incomplete
# information: a case study using Bridge card play" (1998), which names strategy fusion. Matthew Ginsberg, "GIB: imperfect information in a
# computationally challenging game" (2001). Peter Cowling, Edward Powley and Daniel Whitehouse, "Information set Monte Carlo tree
# search" (2012); our box is closest to their version with a tree for each player. Ricardo Cuervo, Rohan Deuskar and Reshi Krish Thanga
# Jawahar, "Improved Heuristics for Sushi Go and Applicability of Probabilistic Scoring Functions" (undated).
