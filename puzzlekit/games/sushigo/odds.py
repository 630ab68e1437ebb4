"""Dynamic probabilistic scoring (DPS), as proposed by Cuervo, Deuskar and Thanga Jawahar.

A card is worth what it adds to the points that its taker can expect. That depends on the cards
still to come: each later turn has a chance of bringing one, by what is known of the arriving hand.
A later pick is not free, as it could have gone on something else: it costs `cost` points.

The kernels read only what their position shows, so on a view they use nothing hidden.
"""

import math
from typing import NamedTuple

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo import cards, rules, scoring
from puzzlekit.games.sushigo.cards import (
    CHOPSTICKS,
    DUMPLING,
    EGG,
    KINDS,
    LEFT,
    NO_PICK,
    OVER,
    PLAYERS,
    POOL,
    POOL_SIZE,
    PUDDING,
    ROUND,
    ROUNDS,
    SCORE,
    SPARE_WASABI,
    UNKNOWN,
    WASABI,
    Cells,
    Floats,
    Picks,
    hand_of,
    hand_size,
    table_of,
)
from puzzlekit.games.sushigo.scoring import FIRST_PRIZE, SECOND_PRIZE, set_points


class Tastes(NamedTuple):
    """The constants of the scoring, which were tuned by self-play."""

    cost: float = 2.4  # of a later pick
    nigiri_fade: float = 0.6  # everyone wants those, so their chance shrinks with each turn
    pudding: float = 1.4  # a pudding also takes points from the others
    maki_doubt: float = 1.1  # the variance of a lead, for each maki icon still about
    pudding_doubt: float = 0.45
    chopsticks: float = 0.6  # their worth, for each turn that is left to use them


# MISS[pool, copies, drawn]: the chance that the cards drawn from a pool hold none of the copies.
MISS = np.array(
    [
        [
            [math.comb(max(0, pool - k), n) / max(1, math.comb(pool, n)) for n in range(11)]
            for k in range(15)
        ]
        for pool in range(109)
    ]
)


@inline_kernel
def arrival(cells: Cells, seat: int, card: int, turn: int) -> float:
    """The chance that the hand which arrives in so many turns still has this card, if the others
    pick at random. Each time that it has been here already, one copy is taken to be gone."""
    laps, back = 0, turn
    while back >= cells[PLAYERS]:
        laps, back = laps + 1, back - cells[PLAYERS]
    hand = hand_of(cells, seat - back + (cells[PLAYERS] if back > seat else 0))
    kept = cells[LEFT] - turn
    if cells[hand + UNKNOWN]:
        return float(1 - MISS[cells[POOL_SIZE], cells[POOL + card], kept])
    return float(1 - MISS[cells[LEFT], max(0, cells[hand + card] - laps), kept])


@kernel
def _offers(cells: Cells, seat: int, card: int, first: int) -> tuple[float, ...]:
    """The chances that at least 1, 2, 3 and 4 of the turns from `first` on offer this card."""
    one = two = three = four = 0.0
    for turn in range(first, cells[LEFT]):
        p = arrival(cells, seat, card, turn)
        four, three = four + p * (three - four), three + p * (two - three)
        two, one = two + p * (one - two), one + p * (1 - one)
    return one, two, three, four


@inline_kernel
def _set_outlook(card: int, held: int, offers: tuple[float, ...], cost: float) -> float:
    """The points to expect of a set, less the cost of the picks that are worth making for it."""
    expected = best = float(set_points(card, held))
    for more in range(1, 5):
        gain = max(0.0, set_points(card, held + more) - cost * more - best)
        expected, best = expected + gain * offers[more - 1], best + gain
    return expected


@kernel
def _wasabi_outlook(cells: Cells, seat: int, first: int, tastes: Tastes) -> float:
    """Optimal stopping, from the last turn back: take a nigiri if it beats waiting."""
    waiting = 0.0
    for turn in range(cells[LEFT] - 1, first - 1, -1):
        expected, faded = waiting, tastes.nigiri_fade**turn
        for kind in range(3):
            p = faded * arrival(cells, seat, EGG + kind, turn)
            expected += p * max(0.0, 3 * (kind + 1) - tastes.cost - expected)
        waiting = expected
    return waiting


@inline_kernel
def _ahead(lead: float, variance: float) -> float:
    """Roughly the normal curve's chance that a lead holds."""
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + variance + 0.01)


@inline_kernel
def _about(cells: Cells, card: int) -> float:
    """How many copies the hands are expected to hold."""
    known, unknown = 0, 0
    for seat in range(cells[PLAYERS]):
        hand = table_of(seat) + cards.HAND
        known, unknown = known + cells[hand + card], unknown + cells[hand + UNKNOWN]
    return float(known + unknown * cells[POOL + card] / max(1, cells[POOL_SIZE]))


@inline_kernel
def _maki_about(cells: Cells) -> float:
    return (
        _about(cells, cards.MAKI1) + 2 * _about(cells, cards.MAKI2) + 3 * _about(cells, cards.MAKI3)
    )


@kernel
def _maki_outlook(cells: Cells, seat: int, more: int, variance: float) -> float:
    mine, first, second = scoring.maki_of(cells, seat) + more, 1.0, 0.0
    for other in range(cells[PLAYERS]):
        if other != seat:
            p = _ahead(mine - scoring.maki_of(cells, other), variance)
            first, second = first * p, second * p + first * (1 - p)
    return FIRST_PRIZE * first + SECOND_PRIZE * second if mine or variance else 0.0


@inline_kernel
def _puddings_about(cells: Cells) -> float:
    to_deal = (cells[ROUNDS] - cells[ROUND] + (cells[LEFT] == 0)) * cells[PLAYERS]
    share = cells[POOL + PUDDING] / max(1, cells[POOL_SIZE])
    return _about(cells, PUDDING) + float(to_deal * hand_size(cells[PLAYERS]) * share)


@kernel
def _pudding_outlook(cells: Cells, seat: int, more: int, variance: float) -> float:
    mine, most, fewest = (
        scoring.puddings_of(cells, seat) + more,
        1.0,
        1.0 if cells[PLAYERS] > 2 else 0.0,
    )
    for other in range(cells[PLAYERS]):
        if other != seat:
            p = _ahead(mine - scoring.puddings_of(cells, other), variance)
            most, fewest = most * p, fewest * (1 - p)
    return FIRST_PRIZE * (most - fewest)


@inline_kernel
def _chopsticks_outlook(cells: Cells, tastes: Tastes) -> float:
    return tastes.chopsticks * max(0, int(cells[LEFT]) - 2)


@kernel
def worth(cells: Cells, seat: int, card: int, beside: int, tastes: Tastes) -> float:
    """Of taking this card. `beside` is the one taken first with chopsticks, or NO_PICK."""
    table = table_of(seat)
    if card <= DUMPLING:
        held, offers = (
            cells[table + card] + (beside == card),
            _offers(cells, seat, card, 1),
        )
        with_it = _set_outlook(card, held + 1, offers, tastes.cost)
        return with_it - _set_outlook(card, held, offers, tastes.cost)
    if card < EGG:
        had, more = cards.icons(beside), cards.icons(card)
        variance = tastes.maki_doubt * max(0.0, _maki_about(cells) - had - more)
        with_it = _maki_outlook(cells, seat, had + more, variance)
        return with_it - _maki_outlook(cells, seat, had, variance)
    if card == PUDDING:
        had = 1 if beside == PUDDING else 0
        variance = tastes.pudding_doubt * max(0.0, _puddings_about(cells) - had - 1)
        with_it = _pudding_outlook(cells, seat, had + 1, variance)
        return tastes.pudding * (with_it - _pudding_outlook(cells, seat, had, variance))
    if card == CHOPSTICKS:
        return _chopsticks_outlook(cells, tastes) / (1 + 2 * int(cells[table + CHOPSTICKS]))
    spare = max(0, cells[table + SPARE_WASABI] + (beside == WASABI) - cards.is_nigiri(beside))
    if card == WASABI:
        return _wasabi_outlook(cells, seat, 1, tastes) / (1 + 2 * spare)
    if not spare:
        return card - EGG + 1
    return 3 * (card - EGG + 1) - _wasabi_outlook(cells, seat, 1, tastes) / (2 * spare - 1)


@kernel
def rate_picks(cells: Cells, seat: int, tastes: Tastes, picks: Picks, values: Floats) -> int:
    """List the seat's picks, and the worth of each. Counts them."""
    count, alone = rules.list_picks(cells, seat, picks), len(values) - KINDS
    for number in range(count):
        first, second = cards.cards_of(picks[number])
        if second == NO_PICK:
            values[number] = values[alone + first] = worth(cells, seat, first, NO_PICK, tastes)
            continue
        related = first == second or (cards.icons(first) and cards.icons(second))
        related = related or (EGG <= first <= WASABI and EGG <= second <= WASABI)
        other = worth(cells, seat, second, first, tastes) if related else values[alone + second]
        values[number] = values[alone + first] + other - _chopsticks_outlook(cells, tastes)
    return count


@kernel
def outlook(cells: Cells, seat: int, tastes: Tastes) -> float:
    """A seat's points so far, and what its table promises, before any pick of a turn."""
    table = table_of(seat)
    total = float(cells[table + SCORE])
    if cells[OVER]:
        return total
    total += _pudding_outlook(cells, seat, 0, tastes.pudding_doubt * _puddings_about(cells))
    if cells[LEFT]:
        total += scoring.nigiri_points(cells, seat)
        total += _maki_outlook(cells, seat, 0, tastes.maki_doubt * _maki_about(cells))
        total += min(1, cells[table + CHOPSTICKS]) * _chopsticks_outlook(cells, tastes)
        total += _wasabi_outlook(cells, seat, 0, tastes) if cells[table + SPARE_WASABI] else 0
        for card in range(DUMPLING + 1):
            offers = _offers(cells, seat, card, 0)
            total += _set_outlook(card, cells[table + card], offers, tastes.cost)
    return total


@kernel
def prospects(cells: Cells, tastes: Tastes, out: Floats) -> None:
    """For each seat, a guess at its chance of winning. A lead counts for more as the end nears."""
    rounds_left = cells[ROUNDS] - cells[ROUND] + (cells[LEFT] == 0 and not cells[OVER])
    turns_left, total = cells[LEFT] + rounds_left * hand_size(cells[PLAYERS]), 0.0
    for seat in range(cells[PLAYERS]):
        out[seat] = math.exp(outlook(cells, seat, tastes) / math.sqrt(4 + 1.5 * turns_left))
        total += out[seat]
    for seat in range(cells[PLAYERS]):
        out[seat] /= total
        if cells[OVER]:  # the margin still counts a little, as the play that led here was a guess
            out[seat] = (out[seat] + scoring.win_share(cells, seat)) / 2


def room_for_picks() -> tuple[Picks, Floats]:
    """Scratch space for `rate_picks`."""
    return np.empty(cards.MOST_PICKS, np.int64), np.empty(cards.MOST_PICKS + KINDS)
