"""The compiled code of 2048. Each file uses only those above it.

bitboard.py   a board as one 64-bit number, and its turns and reflections
rules.py      sliding, merging and new tiles, on such a board
playouts.py   whole random games, several at a time
values.py     what every value function can do: `read` a value, and `nudge` it
heuristic.py  a hand-written value function
hashtable.py  a value function that keeps a value for each whole board
ntuples.py    a value function that is an n-tuple network
search.py     expectimax, over any of those value functions
learning.py   greedy play, afterstate TD and Q-learning
online.py     afterstate TD(λ) after every move, in several games at once, for large networks
"""
