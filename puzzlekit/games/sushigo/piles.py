"""A seat's played cards, sorted into the piles that score together."""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlekit.games.sushigo.kernels import scoring
from puzzlekit.games.sushigo.rules import CARDS, MAKI, NIGIRI, SET_CARDS, WASABI_FACTOR

SET_NAMES = [CARDS[card] for card in SET_CARDS]
ROLLS = {CARDS[card]: rolls for rolls, card in enumerate(MAKI, 1)}
NIGIRI_POINTS = {CARDS[card]: points for points, card in enumerate(NIGIRI, 1)}

MAKI_PILE = "maki"  # the kind of pile that holds all three maki cards
DIPPED_PILE = "dipped"  # and of one wasabi with its nigiri
PILE_ORDER = (*SET_NAMES, MAKI_PILE, *NIGIRI_POINTS, DIPPED_PILE, "wasabi", "chopsticks", "pudding")


class Pile(NamedTuple):
    """Cards that score together."""

    kind: str  # a card's name, MAKI_PILE or DIPPED_PILE
    cards: tuple[str, ...]

    @property
    def points(self) -> int:
        """Its points so far. Those of maki and puddings depend on the others, and are left out."""
        if self.kind in SET_NAMES:
            return int(scoring.set_points(CARDS.index(self.kind), len(self.cards)))
        points = sum(NIGIRI_POINTS.get(card, 0) for card in self.cards)
        return WASABI_FACTOR * points if self.kind == DIPPED_PILE else points


def piles_of(table: Sequence[str]) -> list[Pile]:
    """The piles of these cards, which are given in the order of play."""
    by_kind: dict[str, list[str]] = {kind: [] for kind in PILE_ORDER}
    piles = []
    for card in table:
        if card in NIGIRI_POINTS and by_kind["wasabi"]:
            wasabi = by_kind["wasabi"].pop()
            piles.append(Pile(DIPPED_PILE, (wasabi, card)))
        elif card in ROLLS:
            by_kind[MAKI_PILE].append(card)
        else:
            by_kind[card].append(card)
    piles += [Pile(kind, tuple(cards)) for kind, cards in by_kind.items() if cards]
    return sorted(piles, key=lambda pile: PILE_ORDER.index(pile.kind))


def rolls_in(cards: Sequence[str]) -> int:
    """The number of maki rolls on these cards."""
    return sum(ROLLS.get(card, 0) for card in cards)
