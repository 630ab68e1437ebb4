"""Sushi Go: keep a card, pass the rest, and collect sets. Start with rules.py."""

from puzzlekit.core import lazy
from puzzlekit.games.sushigo.game import SushiGo
from puzzlekit.games.sushigo.rules import CARDS, DECK
from puzzlekit.games.sushigo.state import Deal, score_puddings, score_round

__all__ = ["CARDS", "DECK", "Deal", "SushiGo", "score_puddings", "score_round"]
__getattr__ = lazy.submodules(__name__)
