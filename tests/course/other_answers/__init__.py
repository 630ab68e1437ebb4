"""A second right answer to each exercise, written as differently from the solution as we could."""

from other_answers import cards, learning, measuring, networks, searching, simulating, weighing
from other_answers.registry import ANSWERS

__all__ = [
    "ANSWERS",
    "cards",
    "learning",
    "measuring",
    "networks",
    "searching",
    "simulating",
    "weighing",
]
