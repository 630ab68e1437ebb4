"""Sushi Go: keep a card, pass the rest, and collect sets."""

from puzzlekit.games.sushigo.cards import CARDS, DECK
from puzzlekit.games.sushigo.deal import Deal, score_puddings, score_round
from puzzlekit.games.sushigo.game import SushiGo

__all__ = ["CARDS", "DECK", "Deal", "SushiGo", "score_puddings", "score_round"]
