"""Sushi Go as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.kernels import layout
from puzzlekit.games.sushigo.kernels.layout import Floats
from puzzlekit.games.sushigo.rules import KINDS, PICKS
from puzzlekit.games.sushigo.state import Deal

LARGEST_COUNT = 15  # which is encoded as 1
POINTS_PER_COUNT = 20


def encoding(game: SushiGo) -> Encoding:
    """The picks as actions, and a view as an array of counts, each divided by 15.

    The round and the unseen cards come first. Then for each seat, from the viewer on, come its
    hand, its hidden cards, its table, its spare wasabi, its dipped nigiri, its earlier puddings,
    and a twentieth of its earlier score.
    """

    def observe(view: Deal) -> Floats:
        game.check_state(view)
        position = view.unpack()
        counts = [position[layout.ROUND]]
        counts += position[layout.POOL : layout.POOL + KINDS].tolist()
        first_seat = view.viewer or 0
        for distance in range(game.players):
            seat = (first_seat + distance) % game.players
            hand = layout.hand_of(position, seat)
            table = layout.table_of(seat)
            counts += position[hand : hand + KINDS].tolist()
            counts.append(position[hand + layout.UNKNOWN])
            counts += position[table : table + layout.TABLE_SIZE].tolist()
            counts.append(position[table + layout.PUDDINGS])
            counts.append(int(position[table + layout.SCORE]) / POINTS_PER_COUNT)
        observation: Floats = np.array(counts, float) / LARGEST_COUNT
        return observation.clip(0, 1)

    return Encoding(PICKS, observe)
