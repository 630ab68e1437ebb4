"""Suika's compiled code. A kernel cannot allocate, so it is handed the arrays that it fills.

    rules.py             the rules that both engines share: the deal, the free fall, and losing
    physics.py           the fast engine: bodies that move, sleep, wake and merge
    contacts.py          its contact solver
    features.py          the features of the planner's heuristic
    search.py            the planner's simulation and evaluation of many drops
    network.py           the value network's forward pass
    circle_inputs.py     what the value network is given about each circle
    relative_inputs.py   what DQN is given about each drop, with inputs="relative"
    prospect_inputs.py   the longer description of each drop, with inputs="prospects"
    geometry.py          gaps and chains of merges, for those three kinds of input
    study.py             what the study's cursor observes
    learning.py          Q-learning while the cursor walks

The physics is chaotic. Even a new order of floating-point operations changes every seeded game.
"""
