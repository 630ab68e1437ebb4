"""A second right answer to each exercise, written differently from the worked one."""

import itertools
from collections import Counter, deque

import numpy as np


def pass_hands(known, picks):
    hands = deque()
    for hand, pick in zip(known, picks, strict=True):
        left = Counter(hand) + Counter(["chopsticks"] * pick.count("+")) - Counter(pick.split("+"))
        hands.append(hand and tuple(left.elements()))
    hands.rotate()
    return hands


def sample_hands(hands, unseen, rng):
    for hand in hands:
        while "?" in hand:
            counts = np.array(list(unseen.values()))
            card = rng.choice(list(unseen), p=counts / counts.sum())
            unseen[card] -= 1
            hand[hand.index("?")] = card
    return hands


def basic_and_zoomed(scores, me):
    above = np.subtract(scores, min(scores))
    return np.array([scores[me] / max(*scores, 1), above[me] / max(*above, 1)])


def potential(table, hands):
    about = list(itertools.chain(*hands))
    sashimi = [0, 2, 4][table.count("sashimi") % 3] if "sashimi" in about else 0
    return sashimi + (2.0 if table.count("tempura") & 1 and "tempura" in about else 0)
