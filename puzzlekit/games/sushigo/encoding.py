"""Sushi Go as arrays, for other libraries."""

import numpy as np

from puzzlekit.game import Encoding
from puzzlekit.games.sushigo import cards
from puzzlekit.games.sushigo.cards import Floats
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.state import Deal


def encoding(game: SushiGo) -> Encoding:
    """Counts over 15. First the round and the unseen cards. Then for each seat, from the viewer
    on: its hand and hidden cards, table, spare wasabi, dipped nigiri, puddings, and a twentieth
    of its earlier score."""

    def observe(view: Deal) -> Floats:
        cells = view._cells.astype(float)
        parts = [cells[[cards.ROUND]], cells[cards.POOL : cards.POOL_SIZE]]
        for seat in np.roll(range(game.players), -(view.viewer or 0)).tolist():
            hand, table = cards.hand_of(view._cells, seat), cards.table_of(seat)
            cells[table + cards.SCORE] /= 20
            parts += [cells[hand : hand + cards.RETURNED], cells[table : table + cards.PICK]]
        return np.array(np.concatenate(parts) / 15).clip(0, 1)

    return Encoding(cards.PICKS, observe)
