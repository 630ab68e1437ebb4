"""The rules of Sushi Go, as Gamewright publishes them.

A game has three rounds, and a round starts with a new hand for each player. In a *turn*, everyone
picks a card from their hand, all the picks are revealed together and laid on the players' tables,
and each hand passes to the next seat. When the hands are empty, the tables are scored and cleared:

    tempura      5 points for every two
    sashimi      10 points for every three
    dumpling     1, 3, 6, 10 or 15 points, for one to five of them
    maki         6 points for the most maki icons, and 3 for the next most
    nigiri       1 point for an egg, 2 for a salmon, and 3 for a squid
    wasabi       triples the next nigiri that its owner lays, which is then said to be *dipped*
    chopsticks   let their owner pick two cards in a later turn, and then go back into the hand
    pudding      is kept until the game ends: 6 points for the most, and −6 for the fewest

Players who tie for a prize share it, rounded down. After a tie for the most maki there is no second
prize. Puddings earn nothing if all players are level, and with two players there is no penalty.
The highest score wins, and puddings break a tie.

This file has the numbers. kernels/rules.py makes the moves, and kernels/scoring.py counts points.
"""

from puzzlekit.core.errors import unknown

FEWEST_PLAYERS = 2
MOST_PLAYERS = 5
MOST_ROUNDS = 3
HAND_SIZES = (0, 0, 10, 9, 8, 7)  # indexed by the number of players

# The number of copies of each card.
DECK = {
    "tempura": 14,
    "sashimi": 14,
    "dumpling": 14,
    "maki1": 6,
    "maki2": 12,
    "maki3": 8,
    "egg": 5,
    "salmon": 10,
    "squid": 5,
    "wasabi": 6,
    "pudding": 10,
    "chopsticks": 4,
}
DECK_SIZE = sum(DECK.values())
CARDS = tuple(DECK)
KINDS = len(CARDS)

# Kernels know a card by its index in CARDS.
TEMPURA, SASHIMI, DUMPLING = 0, 1, 2
MAKI1, MAKI2, MAKI3 = 3, 4, 5
EGG, SALMON, SQUID = 6, 7, 8
WASABI, PUDDING, CHOPSTICKS = 9, 10, 11

SET_CARDS = (TEMPURA, SASHIMI, DUMPLING)
MAKI = (MAKI1, MAKI2, MAKI3)  # with 1, 2 and 3 icons
NIGIRI = (EGG, SALMON, SQUID)  # for 1, 2 and 3 points

TEMPURA_SET_SIZE = 2
TEMPURA_SET_POINTS = 5
SASHIMI_SET_SIZE = 3
SASHIMI_SET_POINTS = 10
MOST_DUMPLINGS = 5  # any more earn nothing
WASABI_FACTOR = 3
MAKI_FIRST_PRIZE = 6
MAKI_SECOND_PRIZE = 3
PUDDING_PRIZE = 6
PUDDING_PENALTY = 6

# A *pick* is one card or, with chopsticks, two. Kernels know a pick by its index in PICKS.
PAIRS = tuple(f"{first}+{second}" for first in CARDS for second in CARDS)
PICKS = CARDS + PAIRS

HIDDEN = "?"  # stands for a card or a pick that a player cannot see


def card_number(name: object) -> int:
    """The index in CARDS of the card with this name."""
    if not isinstance(name, str) or name not in DECK:
        raise unknown("card called", name, CARDS)
    return CARDS.index(name)
