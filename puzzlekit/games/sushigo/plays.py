"""The ways to choose cards at the table, each with words on what it would do."""

from collections.abc import Sequence

from puzzlekit.draw.cards import Play
from puzzlekit.games.sushigo.drawing import Row
from puzzlekit.games.sushigo.piles import NIGIRI_POINTS, ROLLS, piles_of, rolls_in
from puzzlekit.games.sushigo.rules import SASHIMI_SET_SIZE, TEMPURA_SET_SIZE
from puzzlekit.games.sushigo.wording import cards_in_words, counted

SET_SIZES = {"tempura": TEMPURA_SET_SIZE, "sashimi": SASHIMI_SET_SIZE}


def plays_of(actions: Sequence[str], row: Row) -> list[Play]:
    """A play for each action. A pair may be chosen in either order, even if only one is listed."""
    action_for = {tuple(action.split("+")): action for action in actions}
    for chosen, action in list(action_for.items()):
        action_for.setdefault(chosen[::-1], action)
    return [_play(chosen, action, row) for chosen, action in action_for.items()]


def _play(chosen: Sequence[str], action: str, row: Row) -> Play:
    table = list(row.table)
    effects = []
    for card in chosen:
        effects.append(_effect(card, table, row))
        table.append(card)
    if len(chosen) > 1:
        effects.append("Your chopsticks go back into the hand.")
    return Play(chosen, action, f"Play {cards_in_words(chosen)}", " ".join(effects))


def _effect(card: str, table: Sequence[str], row: Row) -> str:
    """A sentence on what a card would do, if it were laid after these."""
    before = piles_of(table)
    after = piles_of([*table, card])
    gain = sum(pile.points for pile in after) - sum(pile.points for pile in before)
    later_turns = len(row.hand) - 1
    if card in NIGIRI_POINTS and gain > NIGIRI_POINTS[card]:
        return f"The {card} goes on your wasabi, and scores {counted(gain, 'point')}."
    if card in ROLLS:
        return f"You will have {counted(rolls_in([*table, card]), 'maki roll')}."
    if card == "pudding":
        return "The pudding is kept until the end of the game."
    if gain:
        return f"The {card} scores {counted(gain, 'point')}."
    is_too_late = later_turns < (2 if card == "chopsticks" else 1)
    if is_too_late or card == "dumpling":  # a sixth dumpling adds nothing
        return "This card scores nothing."
    if card in SET_SIZES:
        in_unfinished_set = (table.count(card) + 1) % SET_SIZES[card]
        missing = SET_SIZES[card] - in_unfinished_set
        return f"You will need {missing} more {card} for a set."
    if card == "wasabi":
        return "The wasabi will triple a later egg, salmon or squid."
    return "The chopsticks let you take two cards in a later turn."
