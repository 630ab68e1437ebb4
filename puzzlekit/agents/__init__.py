"""The algorithms of the course, one to a file, in plain Python and for any game.

    value_iteration   q_learning   td   linear   dqn        learn values
    expectimax        monte_carlo       mcts                search
    evolve            genetic           cross_entropy       evolve weights

Each file opens with its algorithm in a box, as a textbook gives it. Each can also be given a
learner's own version of its central step.
"""

from puzzlekit.core import lazy
from puzzlekit.game import AGENTS_FOR_ANY_GAME

__getattr__ = lazy.submodules(__name__)

AGENTS_FOR_ANY_GAME.update(
    random="puzzlekit.agents.baselines:random",
    first="puzzlekit.agents.baselines:first",
    greedy="puzzlekit.agents.expectimax:greedy",
    expectimax="puzzlekit.agents.expectimax:expectimax",
    monte_carlo="puzzlekit.agents.monte_carlo:monte_carlo",
)
