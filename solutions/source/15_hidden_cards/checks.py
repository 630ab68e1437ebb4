"""The exercises of 15_hidden_cards."""

import copy
from collections import Counter
from typing import Any

import numpy as np

from puzzlekit.core.keys import Dice
from puzzlekit.course.checking.cases import Cases, new_key
from puzzlekit.course.checking.exercise import (
    Answer,
    ByDistribution,
    Case,
    Exercise,
    Function,
    Part,
)

KINDS = ("tempura", "sashimi", "dumpling", "maki2", "egg", "squid", "wasabi")
DRAWS = 2000


def some(dice: Dice, count: int, kinds: tuple[str, ...] = KINDS) -> list[str]:
    return [kinds[dice.below(len(kinds))] for _ in range(count)]


def turns(seen: int, taken: int) -> Cases:
    def one(dice: Dice, players: int) -> Case:
        hands = [some(dice, 3) for _ in range(players)]
        hands = [dice.shuffled([*hand, hand[0]]) for hand in hands]
        picks = ["+".join(hand[: taken if seat == 1 else 1]) for seat, hand in enumerate(hands)]
        return {"known": [h if s < seen else None for s, h in enumerate(hands)], "picks": picks}

    return lambda dice: [one(dice, 3), one(dice, 4), one(dice, 5)]


def probe_pass(pass_hands: Function, case: Case) -> Answer:
    known = copy.deepcopy(case["known"])
    passed = pass_hands(known, list(case["picks"]))
    if passed is None:
        return None
    hands = [None if hand is None else sorted(hand) for hand in passed]
    return hands if known == case["known"] else {"hands": hands, "known was changed to": known}


def views(hidden: int, **more: Any) -> Cases:
    def one(dice: Dice) -> Case:
        rare, middling, common, gone, *others = dice.shuffled(KINDS)
        unseen = {rare: 1, gone: 0, middling: 2 + dice.below(2), common: 7 + dice.below(3)}
        hands = [others[:hidden], ["?"] * hidden, ["chopsticks", *["?"] * (hidden - 1)]]
        return {"hands": hands, "unseen": unseen, "_key": new_key(dice), **more}

    return lambda dice: [one(dice), one(dice)]


def probe_sample(sample_hands: Function, case: Case) -> Answer:
    rng, hands, unseen = np.random.default_rng(case["_key"]), case["hands"], case["unseen"]
    deals = [
        sample_hands(copy.deepcopy(hands), dict(unseen), rng) for _ in range(case.get("draws", 200))
    ]
    if deals[0] is None:
        return None
    if "draws" in case:
        return {card: np.mean([card in deal[1] for deal in deals]) for card in unseen}
    shown = [Counter(card for card in hand if card != "?") for hand in hands]
    dealt = [Counter(map(str, np.concatenate(deal))) - sum(shown, Counter()) for deal in deals]
    return {
        "sizes of the hands": sorted({tuple(map(len, deal)) for deal in deals}),
        "known cards stay": all(
            s <= Counter(h) for deal in deals for s, h in zip(shown, deal, strict=False)
        ),
        "no more of a card than are unseen": all(cards <= Counter(unseen) for cards in dealt),
    }


def standings(dice: Dice) -> list[Case]:
    scores = dice.shuffled(range(3, 40))[:4]
    return [{"scores": scores, "me": me} for me in (1, 2, 3, 0)]


def level(dice: Dice) -> list[Case]:
    return [{"scores": [points] * 4, "me": 1} for points in (1 + dice.below(20), 0)]


def tables(card: str, still_about: bool) -> Cases:
    def one(dice: Dice, count: int) -> Case:
        hands = [some(dice, 2, KINDS[2:]) for _ in range(3)]
        hands[1 + dice.below(2)][0] = card if still_about else "egg"
        return {"table": dice.shuffled([card] * count + some(dice, 2, KINDS[2:])), "hands": hands}

    return lambda dice: [one(dice, count) for count in (1, *dice.shuffled(range(2, 6)), 0)]


def probe_potential(potential: Function, case: Case) -> Answer:
    return potential(*copy.deepcopy((case["table"], case["hands"])))


EXERCISES = [
    Exercise(
        id="15.1",
        title="card memory",
        function="pass_hands",
        minutes=15,
        probe=probe_pass,
        parts=[
            Part("every hand is known", 1, turns(5, 1)),
            Part("some are not", 1, turns(2, 1)),
            Part("chopsticks", 1, turns(2, 2)),
        ],
    ),
    Exercise(
        id="15.2",
        title="sampling a deal",
        function="sample_hands",
        minutes=10,
        probe=probe_sample,
        parts=[
            ByDistribution("how often seat 1 gets each card", 2, views(1, draws=DRAWS)),
            Part("it agrees with what was seen", 1, views(3)),
        ],
    ),
    Exercise(
        id="15.3",
        title="the basic and the zoomed heuristic",
        function="basic_and_zoomed",
        minutes=5,
        probe=lambda function, case: function(list(case["scores"]), case["me"]),
        parts=[Part("different scores", 1, standings), Part("equal scores", 1, level)],
    ),
    Exercise(
        id="15.4",
        title="the potential heuristic",
        function="potential",
        minutes=10,
        probe=probe_potential,
        parts=[
            Part("tempura", 1, tables("tempura", True)),
            Part("sashimi", 1, tables("sashimi", True)),
            Part("none is left to take", 1, tables("sashimi", False)),
        ],
    ),
]
