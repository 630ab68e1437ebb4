"""The compiled code of Sushi Go. Each file builds on some of those above it.

layout.py      how a position lies in an array, and how cards and picks are numbered
scoring.py     the points that cards earn, and who has won
rules.py       the moves: picking, revealing, passing and dealing
views.py       what one seat may know, and guesses at the rest
playouts.py    whole games of random play
dps.py         dynamic probabilistic scoring: the value of a pick, from the odds of what is to come
tree.py        the tree of a Monte Carlo tree search, in arrays
study.py       the study's one-step look-ahead, its basic MCTS and its heuristics
ismcts.py      information-set MCTS
multitree.py   information-set MCTS with a tree for each seat, as TAG tunes it
endgames.py    max-n, paranoid and best-reply search, to the end of a round
diet.py        rollouts for the variant in which the lowest score wins
"""
