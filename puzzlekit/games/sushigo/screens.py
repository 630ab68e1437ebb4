"""What a person sees at the card table, as the plain data of draw/cards.py.

Everything here is made from one seat's view, and from picks that have been revealed.
"""

from collections.abc import Sequence
from typing import NamedTuple

from puzzlekit.draw import cards
from puzzlekit.game import Game
from puzzlekit.games.sushigo import art, drawing, round_end
from puzzlekit.games.sushigo.piles import (
    DIPPED_PILE,
    MAKI_PILE,
    NIGIRI_POINTS,
    ROLLS,
    Pile,
    piles_of,
    rolls_in,
)
from puzzlekit.games.sushigo.plays import SET_SIZES, plays_of
from puzzlekit.games.sushigo.rules import (
    FEWEST_PLAYERS,
    HIDDEN,
)
from puzzlekit.games.sushigo.score_sheet import sheet_of
from puzzlekit.games.sushigo.state import Deal
from puzzlekit.games.sushigo.wording import card_title, cards_in_words, counted, seat_name

HINTS = {
    "tempura": "5 points\nfor two",
    "sashimi": "10 points\nfor three",
    "dumpling": "1, 3, 6, 10,\n15 points",
    **dict.fromkeys(ROLLS, "most: 6\nsecond: 3"),
    **{card: f"nigiri:\n{counted(points, 'point')}" for card, points in NIGIRI_POINTS.items()},
    "wasabi": "triples the\nnext nigiri",
    "pudding": "most: 6\nfewest: −6",
    "chopsticks": "later, take\ntwo cards",
}
CHOOSE_ONE = "Choose a card to keep. The rest will pass to seat {next_seat}."
CHOOSE_THE_LAST = "Play the last card, and then the round is scored."
CHOOSE_TWO = "You have chopsticks, so you may choose one card or two."
REMEMBERED = (
    "A remembered hand shows only what you already know. You have held those cards and passed "
    "them on, and you have seen each card that was played from them since."
)
CHOPSTICKS_RETURN = "Used chopsticks go back into the hand, and everyone sees that too."
FACE_UP = "In this game, all hands are face up."


class Pick(NamedTuple):
    """What a seat has just laid, and what its table held before."""

    cards: Sequence[str]
    table_before: Sequence[str]


def screens_of(
    game: Game[Deal, str], states: Sequence[Deal], actions: Sequence[str], seat: int, face_up: bool
) -> list[cards.CardTable]:
    """The score sheet, if the last turn ended a round; and then the hand to play from."""
    view = game.view(states[-1], seat)
    is_over = view.card_table().over
    is_to_pick = not is_over and game.player(view) == seat
    revealed = len(actions) - len(actions) % game.players  # the picks of whole turns
    latest: Sequence[Pick | None] = [None] * game.players
    screens = []
    if revealed:
        last_turn, _ = game.afterstate(states[revealed - 1], actions[revealed - 1])
        if not round_end.ends_round(last_turn.unpack()):
            latest = _picks(last_turn)
        elif is_to_pick or is_over:
            screens.append(_sheet_screen(last_turn, view, seat, game.why_over(view)))
    if not is_over:
        legal = game.actions(view) if is_to_pick else ()
        screens.append(_turn_screen(view.card_table(), seat, legal, latest, face_up))
    return screens


def _picks(after: Deal) -> list[Pick]:
    """Each seat's pick, once all have picked."""
    picks = zip(after.picks, after.tables, strict=True)
    return [Pick(str(pick).split("+"), table) for pick, table in picks]


def _sheet_screen(last_turn: Deal, view: Deal, you: int, verdict: str) -> cards.CardTable:
    """The score of a round, from its last afterstate and the view of what followed."""
    ended = view.card_table()
    if not ended.over:
        ended = round_end.full_tables(last_turn, you)
    latest = _picks(last_turn)
    return cards.CardTable(
        title=ended.title,
        faces=_faces(len(ended.rows)),
        rows=[_row(ended, seat, pick, face_up=False) for seat, pick in enumerate(latest)],
        prompt="" if ended.over else f"Go on to round {ended.round + 1}",
        sheet=sheet_of(ended, round_end.earlier_points(last_turn), you, verdict),
    )


def _turn_screen(
    view: drawing.CardTable,
    you: int,
    actions: Sequence[str],
    latest: Sequence[Pick | None],
    face_up: bool,
) -> cards.CardTable:
    """Your hand, and the table."""
    own = view.rows[you]
    prompt = CHOOSE_ONE.format(next_seat=(you + 1) % len(view.rows))
    if len(own.hand) == 1:
        prompt = CHOOSE_THE_LAST
    elif "chopsticks" in own.table:
        prompt = CHOOSE_TWO
    return cards.CardTable(
        title=view.title,
        faces=_faces(len(view.rows)),
        rows=[_row(view, seat, pick, face_up) for seat, pick in enumerate(latest)],
        prompt=prompt,
        hand=own.hand,
        plays=plays_of(actions, own),
        note=FACE_UP if face_up else _note_on_memory(view),
    )


def _note_on_memory(view: drawing.CardTable) -> str:
    hands = [row.hand for seat, row in enumerate(view.rows) if view.remembers(seat)]
    if any("chopsticks" in hand for hand in hands):
        return f"{REMEMBERED} {CHOPSTICKS_RETURN}"
    return REMEMBERED if hands else ""


def _faces(players: int) -> dict[str, cards.Face]:
    hints = dict(HINTS)
    if players == FEWEST_PLAYERS:
        hints["pudding"] = "most: 6\nat the end"
    faces = {}
    for card, (colour, picture) in art.LOOKS.items():
        title = "" if card == HIDDEN else card_title(card)
        svg = f"<svg viewBox='0 0 {art.WIDTH} {art.HEIGHT}'>{picture}</svg>"
        faces[card] = cards.Face(title, hints.get(card, ""), colour, svg)
    return faces


def _row(view: drawing.CardTable, seat: int, pick: Pick | None, face_up: bool) -> cards.Row:
    row = view.rows[seat]
    played = pick.cards if pick else []
    latest = f"played {cards_in_words(played)}" if played else ""
    if len(played) > 1:
        latest += ", with chopsticks"
    is_rival = seat != view.viewer
    return cards.Row(
        name=seat_name(seat, view.viewer).capitalize(),
        score=counted(row.score, "point"),
        latest=latest,
        piles=_piles(row, pick),
        hand=row.hand if is_rival else (),
        hand_note=_hand_note(view, seat, face_up) if is_rival and row.hand else "",
    )


def _hand_note(view: drawing.CardTable, seat: int, face_up: bool) -> str:
    hand = view.rows[seat].hand
    if face_up:
        return "Their hand, face up"
    if view.remembers(seat):
        return "Remembered: you passed these on"
    unseen = f"{counted(hand.count(HIDDEN), 'card')} that you have not seen"
    if "chopsticks" in hand:
        return f"Chopsticks that you saw go back, and {unseen}"
    return unseen


def _piles(row: drawing.Row, latest: Pick | None) -> list[cards.Pile]:
    """A seat's piles. That of its puddings has those of earlier rounds too."""
    old_piles = piles_of(latest.table_before if latest else row.table)
    shown = []
    for pile in piles_of(row.table):
        is_new = pile not in old_piles
        if not is_new:
            old_piles.remove(pile)  # since two wasabi may hold the same nigiri
        elif pile.kind == MAKI_PILE and latest:
            just_played_last = sorted(pile.cards, key=lambda card: card in latest.cards)
            pile = Pile(MAKI_PILE, tuple(just_played_last))
        if pile.kind != "pudding":
            shown.append(_pile(pile, row, is_new))
    if row.puddings:
        is_new = latest is not None and "pudding" in latest.cards
        shown.append(_pile(Pile("pudding", ("pudding",) * row.puddings), row, is_new))
    return shown


def _pile(pile: Pile, row: drawing.Row, is_new: bool) -> cards.Pile:
    return cards.Pile(pile.cards, _pile_title(pile), _worth(pile, row), is_new)


def _pile_title(pile: Pile) -> str:
    count = len(pile.cards)
    if pile.kind == DIPPED_PILE:
        return f"{pile.cards[-1]} on wasabi"
    if pile.kind == MAKI_PILE:
        return counted(rolls_in(pile.cards), "maki roll")
    if pile.kind in ("dumpling", "pudding", "egg"):
        return counted(count, pile.kind)
    if pile.kind == "chopsticks":
        return pile.kind if count == 1 else f"{pile.kind} ×{count}"
    return f"{count} {pile.kind}"


def _worth(pile: Pile, row: drawing.Row) -> str:
    if pile.kind == "pudding" and row.pudding_points is not None:
        return counted(row.pudding_points, "point")
    if not row.hand:
        return drawing.worth(pile, row)
    if pile.kind == MAKI_PILE:
        return "scored later"
    if pile.kind == "wasabi":
        return "needs nigiri"
    if pile.kind in SET_SIZES and pile.points == 0:
        return f"needs {SET_SIZES[pile.kind] - len(pile.cards)} more"
    return drawing.worth(pile, row)
