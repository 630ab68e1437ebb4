"""Suika: drop circles into a box, where two of a type merge into the next.

Start with rules.py, state.py and game.py. Then:

    pymunk_engine.py    the physics that people play in, and that scores are measured in
    fast_engine.py      a compiled imitation of it, for planning and training
    fruit.py            the fruit that drawing.py shows for each type
    study.py            the study's players that drop on a pixel
    cursor.py           the study's players that steer a cursor
    deep.py             DQN's observations, rewards and recipes
    planner.py          our planner, with the heuristic's features.py and the learned values.py
    agents.py           the planner with the weights and networks that we ship
    training.py         Q-learning for the cursor, and evolution of the heuristic
    value_training.py   TD learning of the planner's value network, which needs PyTorch
    distillation.py     a Q network learns from the planner, which needs PyTorch too
"""

from puzzlekit.core import lazy
from puzzlekit.games.suika.game import Suika
from puzzlekit.games.suika.rules import Circle
from puzzlekit.games.suika.state import Pile

__all__ = ["Circle", "Pile", "Suika"]
__getattr__ = lazy.submodules(__name__)
