"""An outside yardstick: MCTS with the settings that the TAG framework has tuned for this game.

They are in `SushiGo_3+P_HiBudget.json`, in GAIGResearch/TabletopGames. The search is in
kernels/multitree.py.
"""

from dataclasses import dataclass

import numpy as np

from puzzlekit.core.errors import whole
from puzzlekit.game import Agent
from puzzlekit.games.sushigo.agents import Rater
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.kernels import multitree
from puzzlekit.games.sushigo.kernels.layout import MOVER, PLAYERS, Position, pick_buffer
from puzzlekit.games.sushigo.kernels.tree import children, empty_tree

MAX_ITERATIONS = 100_000  # a kernel cannot be interrupted, so one move must not take long


@dataclass
class TunedMCTS(Rater):
    """Rates a pick by its mean result in the mover's tree."""

    iterations: int

    def rate(self, view: Position, key: int) -> dict[int, float]:
        players = int(view[PLAYERS])
        capacity = 1 + players * (1 + self.iterations)  # an iteration adds a node for each seat
        tree = empty_tree(capacity)
        forest = multitree.Forest(
            tree=tree,
            squares=np.zeros(capacity),
            nodes=np.empty(players, np.int64),
            position=view.copy(),
            picks=pick_buffer(),
        )
        multitree.search(view, key, self.iterations, forest)
        values = {}
        for child in children(tree, multitree.root_of(int(view[MOVER]))):
            values[int(tree.pick[child])] = float(tree.total[child] / tree.visits[child])
        return values


def tuned_mcts(game: SushiGo, iterations: int = 4000) -> Agent:
    """TAG's tuned MCTS. Its budget there is 400 ms, and here a number of `iterations`."""
    return TunedMCTS(whole("iterations", iterations, 1, MAX_ITERATIONS))
