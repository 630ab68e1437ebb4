"""Dynamic probabilistic scoring (DPS), as proposed by Cuervo, Deuskar and Thanga Jawahar.

The value of a card is what it adds to the points that its taker can expect. That depends on the
cards still to come: each later turn has some chance of bringing one, by what is known of the hand
that will arrive. A later pick is not free, since it could have gone on something else, so it costs
`Parameters.cost` points.

The file goes from the odds of cards, to the points to expect, to the values of picks and positions.
Turns are counted from this one, which is turn 0. The kernels read only what their position shows,
so on a view they use nothing that is hidden.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from puzzlekit.core.compiled import inline_kernel, kernel
from puzzlekit.games.sushigo.kernels import rules, scoring
from puzzlekit.games.sushigo.kernels.layout import (
    CARDS_LEFT,
    HAND,
    MOST_PICKS,
    NO_CARD,
    OVER,
    PLAYERS,
    POOL,
    POOL_SIZE,
    ROUND,
    ROUNDS,
    SCORE,
    SPARE_WASABI,
    UNKNOWN,
    Floats,
    Picks,
    Position,
    cards_of,
    hand_of,
    table_of,
)
from puzzlekit.games.sushigo.kernels.scoring import (
    face_value,
    is_maki,
    is_nigiri,
    maki_icons,
    set_points,
)
from puzzlekit.games.sushigo.rules import (
    CHOPSTICKS,
    DECK,
    DECK_SIZE,
    HAND_SIZES,
    KINDS,
    MAKI,
    MAKI_FIRST_PRIZE,
    MAKI_SECOND_PRIZE,
    NIGIRI,
    PUDDING,
    PUDDING_PRIZE,
    SET_CARDS,
    WASABI,
    WASABI_FACTOR,
)

# The chances that a card will be on offer in at least 1, 2, 3 and 4 turns.
Offers: TypeAlias = tuple[float, float, float, float]

THIS_TURN = 0
NEXT_TURN = 1
LEAST_VARIANCE = 0.01  # so that a tie with nothing left to come is not 0 / 0

# The variance of the final scores, when no turn is left, and for each one that is.
FINAL_VARIANCE = 4
VARIANCE_PER_TURN = 1.5

# `rate_picks` keeps the value of each single card after those of the picks, at SINGLES + card.
SINGLES = MOST_PICKS
VALUE_BUFFER_SIZE = SINGLES + KINDS


class Parameters(NamedTuple):
    """The constants of DPS, which were tuned by self-play."""

    cost: float = 2.4  # of a later pick, in points
    nigiri_decay: float = 0.6  # everyone wants nigiri, so their chance shrinks with each turn
    pudding_weight: float = 1.4  # a pudding also takes points from the others
    maki_variance: float = 1.1  # of a lead, for each maki icon that is still to be taken
    pudding_variance: float = 0.45  # of a lead, for each pudding that is still to be taken
    chopsticks_value: float = 0.6  # for each turn that is left to use them


def value_buffer() -> Floats:
    """An array for `rate_picks` to write its values in."""
    return np.empty(VALUE_BUFFER_SIZE)


# The odds of cards.


def _miss_chances() -> Floats:
    """MISS[cards, copies, drawn]: the chance that a draw from some cards has none of the copies."""
    miss = np.zeros((DECK_SIZE + 1, max(DECK.values()) + 1, max(HAND_SIZES) + 1))
    for cards, copies, drawn in np.ndindex(miss.shape):
        if drawn <= cards:
            others = max(0, cards - copies)
            miss[cards, copies, drawn] = math.comb(others, drawn) / math.comb(cards, drawn)
    return miss


MISS = _miss_chances()


@inline_kernel
def _arrival_chance(position: Position, seat: int, card: int, turn: int) -> float:
    """The chance that the hand which reaches a seat in this turn still has the card.

    The others are taken to pick at random. For each earlier visit of that hand to this seat, one
    copy is taken to be gone.
    """
    visits = 0
    seats_back = turn
    while seats_back >= position[PLAYERS]:  # quicker than a division
        visits += 1
        seats_back -= position[PLAYERS]
    holder = seat - seats_back
    if holder < 0:
        holder += position[PLAYERS]

    hand = hand_of(position, holder)
    size_on_arrival = position[CARDS_LEFT] - turn
    if position[hand + UNKNOWN]:
        return float(1 - MISS[position[POOL_SIZE], position[POOL + card], size_on_arrival])
    copies = max(0, position[hand + card] - visits)
    return float(1 - MISS[position[CARDS_LEFT], copies, size_on_arrival])


@kernel
def _offers(position: Position, seat: int, card: int, first_turn: int) -> Offers:
    """The chances that at least 1, 2, 3 and 4 of the turns from `first_turn` on offer the card."""
    one = two = three = four = 0.0
    for turn in range(first_turn, position[CARDS_LEFT]):
        chance = _arrival_chance(position, seat, card, turn)
        four += chance * (three - four)  # three - four is the chance of exactly three so far
        three += chance * (two - three)
        two += chance * (one - two)
        one += chance * (1 - one)
    return one, two, three, four


@inline_kernel
def _copies_in_hands(position: Position, card: int) -> float:
    """The number of copies of a card that all the hands are expected to hold."""
    known = 0
    unknown = 0
    for slot in range(position[PLAYERS]):
        hand = table_of(slot) + HAND  # it does not matter who holds it
        known += position[hand + card]
        unknown += position[hand + UNKNOWN]
    return float(known + unknown * position[POOL + card] / max(1, position[POOL_SIZE]))


@inline_kernel
def _maki_to_come(position: Position) -> float:
    """The number of maki icons that are expected to be taken in the rest of the round."""
    total = 0.0
    for card in MAKI:
        total += maki_icons(card) * _copies_in_hands(position, card)
    return total


@inline_kernel
def _puddings_to_come(position: Position) -> float:
    """The number of puddings that are expected to be taken in the rest of the game."""
    players = position[PLAYERS]
    cards_to_deal = _rounds_to_deal(position) * players * HAND_SIZES[players]
    share = position[POOL + PUDDING] / max(1, position[POOL_SIZE])
    return _copies_in_hands(position, PUDDING) + float(cards_to_deal * share)


@inline_kernel
def _rounds_to_deal(position: Position) -> int:
    """The number of rounds whose hands are still in the pool."""
    rounds = int(position[ROUNDS] - position[ROUND])
    between_rounds = position[CARDS_LEFT] == 0 and not position[OVER]
    return rounds + 1 if between_rounds else rounds


@inline_kernel
def _chance_lead_holds(lead: float, variance: float) -> float:
    """The chance of still being ahead at the end: a quick stand-in for the normal distribution."""
    return 0.5 + 0.5 * lead / math.sqrt(lead * lead + variance + LEAST_VARIANCE)


# The points to expect.


@inline_kernel
def _expected_set_points(card: int, held: int, offers: Offers, cost: float) -> float:
    """The points to expect of a set, less the cost of the picks that it pays to make for it."""
    best = float(set_points(card, held))  # with the copies that have been on offer so far
    expected = best
    for more in range(1, len(offers) + 1):
        gain = max(0.0, set_points(card, held + more) - cost * more - best)
        expected += gain * offers[more - 1]
        best += gain
    return expected


@kernel
def _expected_wasabi_points(
    position: Position, seat: int, first_turn: int, parameters: Parameters
) -> float:
    """The points to expect of a spare wasabi, less the cost of picking its nigiri.

    This is optimal stopping, worked from the last turn back: take a nigiri if it beats waiting.
    """
    expected = 0.0
    for turn in range(position[CARDS_LEFT] - 1, first_turn - 1, -1):
        decay = parameters.nigiri_decay**turn
        for nigiri in NIGIRI:
            chance = decay * _arrival_chance(position, seat, nigiri, turn)
            if_taken = WASABI_FACTOR * face_value(nigiri) - parameters.cost
            expected += chance * max(0.0, if_taken - expected)
    return expected


@kernel
def _expected_maki_points(position: Position, seat: int, more: int, variance: float) -> float:
    """The prize to expect for maki, if the seat had so many more icons."""
    mine = scoring.maki_of(position, seat) + more
    if mine == 0 and variance == 0:
        return 0.0
    first = 1.0  # the chances of each place, among the seats that have been looked at
    second = 0.0
    for other in range(position[PLAYERS]):
        if other != seat:
            ahead = _chance_lead_holds(mine - scoring.maki_of(position, other), variance)
            second = second * ahead + first * (1 - ahead)
            first *= ahead
    return MAKI_FIRST_PRIZE * first + MAKI_SECOND_PRIZE * second


@kernel
def _expected_pudding_points(position: Position, seat: int, more: int, variance: float) -> float:
    """The prize less the penalty to expect for puddings, if the seat had so many more."""
    mine = scoring.puddings_of(position, seat) + more
    most = 1.0  # the chance of having the most
    fewest = 1.0 if position[PLAYERS] > 2 else 0.0  # two players have no penalty
    for other in range(position[PLAYERS]):
        if other != seat:
            ahead = _chance_lead_holds(mine - scoring.puddings_of(position, other), variance)
            most *= ahead
            fewest *= 1 - ahead
    return PUDDING_PRIZE * (most - fewest)


@inline_kernel
def _expected_chopsticks_points(position: Position, parameters: Parameters) -> float:
    """The points to expect of having chopsticks on the table."""
    turns_of_use = max(0, int(position[CARDS_LEFT]) - 2)  # neither this turn nor the last
    return parameters.chopsticks_value * turns_of_use


# The values of picks. `earlier` is the card that is taken first with chopsticks, or else NO_CARD.


@inline_kernel
def _set_card_value(position: Position, seat: int, card: int, earlier: int, cost: float) -> float:
    held = position[table_of(seat) + card]
    if earlier == card:
        held += 1
    offers = _offers(position, seat, card, NEXT_TURN)
    with_it = _expected_set_points(card, held + 1, offers, cost)
    without_it = _expected_set_points(card, held, offers, cost)
    return with_it - without_it


@inline_kernel
def _maki_value(
    position: Position, seat: int, card: int, earlier: int, parameters: Parameters
) -> float:
    taken = maki_icons(earlier)
    icons = maki_icons(card)
    variance = parameters.maki_variance * max(0.0, _maki_to_come(position) - taken - icons)
    with_it = _expected_maki_points(position, seat, taken + icons, variance)
    without_it = _expected_maki_points(position, seat, taken, variance)
    return with_it - without_it


@inline_kernel
def _pudding_value(position: Position, seat: int, earlier: int, parameters: Parameters) -> float:
    taken = 1 if earlier == PUDDING else 0
    variance = parameters.pudding_variance * max(0.0, _puddings_to_come(position) - taken - 1)
    with_it = _expected_pudding_points(position, seat, taken + 1, variance)
    without_it = _expected_pudding_points(position, seat, taken, variance)
    return parameters.pudding_weight * (with_it - without_it)


@inline_kernel
def _diminished(value: float, already_held: int) -> float:
    """The value of one more spare wasabi, or pair of chopsticks: 1, 1/3, 1/5, ... of the first."""
    return value / (1 + 2 * already_held)


@inline_kernel
def _spare_wasabi(position: Position, seat: int, earlier: int) -> int:
    """The number of a seat's spare wasabi, once it has laid the earlier card."""
    spare = int(position[table_of(seat) + SPARE_WASABI])
    if earlier == WASABI:
        return spare + 1
    if is_nigiri(earlier):
        return max(0, spare - 1)
    return spare


@kernel
def card_value(
    position: Position, seat: int, card: int, earlier: int, parameters: Parameters
) -> float:
    """The points that taking a card adds to what a seat can expect."""
    if card in SET_CARDS:
        return _set_card_value(position, seat, card, earlier, parameters.cost)
    if is_maki(card):
        return _maki_value(position, seat, card, earlier, parameters)
    if card == PUDDING:
        return _pudding_value(position, seat, earlier, parameters)
    if card == CHOPSTICKS:
        held = int(position[table_of(seat) + CHOPSTICKS])
        return _diminished(_expected_chopsticks_points(position, parameters), held)

    spare = _spare_wasabi(position, seat, earlier)
    if is_nigiri(card) and spare == 0:
        return face_value(card)
    wasabi_points = _expected_wasabi_points(position, seat, NEXT_TURN, parameters)
    if card == WASABI:
        return _diminished(wasabi_points, spare)
    # The nigiri uses up a wasabi, which might have waited for a better one.
    return WASABI_FACTOR * face_value(card) - _diminished(wasabi_points, spare - 1)


@inline_kernel
def _interact(first: int, second: int) -> bool:
    """Whether taking the first card can change the value of the second."""
    if first == second or (is_maki(first) and is_maki(second)):
        return True
    return (is_nigiri(first) or first == WASABI) and (is_nigiri(second) or second == WASABI)


@kernel
def rate_picks(
    position: Position, seat: int, parameters: Parameters, picks: Picks, values: Floats
) -> int:
    """Write a seat's legal picks into `picks` and their values into `values`, and count them."""
    count = rules.list_picks(position, seat, picks)
    for index in range(count):
        first, second = cards_of(picks[index])
        if second == NO_CARD:  # these come first, so the pairs can use their values again
            values[index] = card_value(position, seat, first, NO_CARD, parameters)
            values[SINGLES + first] = values[index]
            continue
        if _interact(first, second):
            second_value = card_value(position, seat, second, first, parameters)
        else:
            second_value = values[SINGLES + second]
        chopsticks_spent = _expected_chopsticks_points(position, parameters)
        values[index] = values[SINGLES + first] + second_value - chopsticks_spent
    return count


# The values of positions.


@kernel
def expected_score(position: Position, seat: int, parameters: Parameters) -> float:
    """A seat's points so far, and those that its cards promise, before any pick of a turn."""
    table = table_of(seat)
    total = float(position[table + SCORE])
    if position[OVER]:
        return total
    variance = parameters.pudding_variance * _puddings_to_come(position)
    total += _expected_pudding_points(position, seat, 0, variance)
    if position[CARDS_LEFT] == 0:
        return total

    total += scoring.nigiri_points(position, seat)
    variance = parameters.maki_variance * _maki_to_come(position)
    total += _expected_maki_points(position, seat, 0, variance)
    if position[table + CHOPSTICKS]:
        total += _expected_chopsticks_points(position, parameters)
    if position[table + SPARE_WASABI]:
        total += _expected_wasabi_points(position, seat, THIS_TURN, parameters)
    for card in SET_CARDS:
        offers = _offers(position, seat, card, THIS_TURN)
        total += _expected_set_points(card, position[table + card], offers, parameters.cost)
    return total


@kernel
def win_chances(position: Position, parameters: Parameters, chances: Floats) -> None:
    """Write a guess at each seat's chance of winning into `chances`.

    It is a softmax of the expected scores, in which a lead counts for more as the end nears.
    """
    players = position[PLAYERS]
    turns_left = position[CARDS_LEFT] + _rounds_to_deal(position) * HAND_SIZES[players]
    temperature = math.sqrt(FINAL_VARIANCE + VARIANCE_PER_TURN * turns_left)
    total = 0.0
    for seat in range(players):
        chances[seat] = math.exp(expected_score(position, seat, parameters) / temperature)
        total += chances[seat]
    for seat in range(players):
        chances[seat] /= total
        if position[OVER]:  # the margin still counts, as the play that led here was only a guess
            chances[seat] = (chances[seat] + scoring.win_share(position, seat)) / 2
