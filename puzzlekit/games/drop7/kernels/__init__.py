"""The compiled parts of Drop7. Each file uses only those above it.

bitboard.py   the discs as bits, so that one operation works on all 49 cells
rules.py      a drop, its chain of waves, the reveals and the rise
features.py   the hand-written features of a board
values.py     what a value function offers, and the linear one
patterns.py   the small patterns of a board, as indices into tables
ntuples.py    the n-tuple network
neural.py     the neural network, whose inputs are patterns
playouts.py   whole games, played at random or greedily
learning.py   TD(λ) on a game's trajectory
search.py     expectimax
"""
