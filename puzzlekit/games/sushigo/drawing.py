"""The picture of a position: a row for each seat, with its played cards and then its hand."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.sushigo import art
from puzzlekit.games.sushigo.piles import DIPPED_PILE, MAKI_PILE, Pile, piles_of, rolls_in
from puzzlekit.games.sushigo.rules import HAND_SIZES, HIDDEN
from puzzlekit.games.sushigo.wording import counted

# Sizes, in pixels.
CARD_WIDTH = 58
CARD_HEIGHT = 72
CARD_STEP = 61  # from one card to the next
ART_SCALE = 0.84
NAME_Y = 53  # on a card
HINT_Y = 67
WORTH_HEIGHT = 15  # of the strip across the foot of a pile
ROW_HEIGHT = 106
ROW_TITLE_HEIGHT = 26
ROW_TITLE_Y = 16
TRAY_RIM = 4  # above and below a hand
MARGIN = 8
PADDING = 7  # inside a row
TITLE_Y = 23
FIRST_ROW_Y = 33
FOOT_HEIGHT = 22
HAND_GAP = 14  # between the longest table and the hands
FEWEST_CARDS_ACROSS = 8  # which leaves room for the words above them
LONG_LINES = ("chopsticks", "dumpling", "three: 10")  # which some fonts make wider than a card

PALE = "#f7f4ec"
GREY = "#cfe0e2"
GOLD = "#ffd54a"
CLOTH = "#17363d"
MAT = "#27505a"
TRAY = "#96683f"

# A reminder of each card's points.
HINTS = {
    "tempura": "two: 5",
    "sashimi": "three: 10",
    "dumpling": "1 to 15",
    "maki1": "most: 6",
    "maki2": "most: 6",
    "maki3": "most: 6",
    "egg": "1 point",
    "salmon": "2 points",
    "squid": "3 points",
    "wasabi": "next × 3",
    "pudding": "most: 6",
    "chopsticks": "take 2",
}


class Row(NamedTuple):
    """What is shown of one seat."""

    score: int
    puddings: int
    table: Sequence[str]
    hand: Sequence[str]
    pick: str | None
    maki_points: int | None = None  # once the round has ended
    pudding_points: int | None = None  # once the game has ended


class CardTable(NamedTuple):
    """What is shown of a position."""

    rows: Sequence[Row]
    round: int
    rounds: int
    over: bool
    viewer: int | None
    text: str  # its diagram

    @property
    def turns_played(self) -> int:
        """The number of turns that this round has had."""
        return HAND_SIZES[len(self.rows)] - len(self.rows[0].hand)

    @property
    def title(self) -> str:
        """How far the game has come."""
        if self.over:
            return "Game over"
        this_round = f"Round {self.round} of {self.rounds}"
        if not self.rows[0].hand:
            return f"{this_round} has ended"
        return f"{this_round}, turn {self.turns_played + 1} of {HAND_SIZES[len(self.rows)]}"

    def remembers(self, seat: int) -> bool:
        """Whether the viewer has held, and passed on, the hand that this seat now has."""
        if self.viewer is None:
            return False
        seats_along = (seat - self.viewer) % len(self.rows)
        return 0 < seats_along <= self.turns_played


def still(
    card_table: CardTable, aimed: str | None = None, seconds: float = 0.35, mover: int | None = None
) -> Scene:
    """The picture of a position. `aimed` is outlined in the hand of `mover`, or of the viewer."""
    rows = card_table.rows
    width = _width(card_table)
    height = FIRST_ROW_Y + ROW_HEIGHT * len(rows) + FOOT_HEIGHT
    aiming_seat = card_table.viewer if mover is None else mover

    sprites = [Sprite(_box(CLOTH, width, height, radius=12))]
    sprites.append(Sprite(label(card_table.title, 15, PALE, "start", bold=True), MARGIN, TITLE_Y))
    if rows[0].hand:
        passing = label("Each hand passes to the row below.", 12, GREY, "end")
        sprites.append(Sprite(passing, width - MARGIN, TITLE_Y))
    for seat, row in enumerate(rows):
        y = FIRST_ROW_Y + ROW_HEIGHT * seat
        pick = aimed if aimed and seat == aiming_seat else row.pick
        sprites.append(Sprite(_box(MAT, width - 2 * MARGIN, ROW_HEIGHT - 4), MARGIN, y))
        sprites += _hand(card_table, seat, pick, y)
        sprites += _row_title(card_table, seat, y)
        sprites += _played_cards(row, y + ROW_TITLE_HEIGHT)
    sprites.append(Sprite(label(_footnote(card_table), 12, GREY, "start"), MARGIN, height - 9))
    return Scene(width, height, tuple(sprites), card_table.text, seconds)


def card_at(card_table: CardTable, seat: int, x: float) -> str:
    """The card in a seat's hand that is nearest to the mouse's x."""
    hand = card_table.rows[seat].hand
    index = int((x - _hand_x(card_table)) // CARD_STEP)
    return hand[max(0, min(index, len(hand) - 1))]


def worth(pile: Pile, row: Row) -> str:
    """What a pile is worth so far, in a word or two."""
    if pile.kind == MAKI_PILE and row.maki_points is None:
        return counted(rolls_in(pile.cards), "roll")
    if pile.kind == MAKI_PILE:
        return counted(row.maki_points or 0, "point")
    if pile.kind == "pudding":
        return "kept"
    if pile.kind == "wasabi" and row.hand:
        return "ready"
    if pile.kind == "chopsticks" and len(row.hand) > 1:
        return "ready"
    return counted(pile.points, "point")


def _width(card_table: CardTable) -> int:
    rows = card_table.rows
    longest_row = max(len(row.table) + len(row.hand) for row in rows)
    cards_across = max(FEWEST_CARDS_ACROSS, HAND_SIZES[len(rows)], longest_row)
    return 2 * (MARGIN + PADDING) + HAND_GAP + CARD_STEP * cards_across


def _hand_x(card_table: CardTable) -> int:
    """The left edge of the hands, which end at the right of their rows."""
    cards_width = CARD_STEP * (len(card_table.rows[0].hand) - 1) + CARD_WIDTH
    return _width(card_table) - MARGIN - PADDING - cards_width


def _footnote(card_table: CardTable) -> str:
    seats = range(len(card_table.rows))
    if card_table.over:
        return "The scores include maki and puddings."
    if not card_table.rows[0].hand:
        return "The scores now include maki. Puddings count at the end of the game."
    if any(map(card_table.remembers, seats)):
        return f"Remembered: seat {card_table.viewer} has held these cards, and passed them on."
    return "Maki count at the end of the round, and puddings at the end of the game."


def _row_title(card_table: CardTable, seat: int, y: int) -> Iterator[Sprite]:
    row = card_table.rows[seat]
    if seat == card_table.viewer:
        name = label(f"Seat {seat} ★", 13, GOLD, "start", bold=True)
    else:
        name = label(f"Seat {seat}", 13, PALE, "start", bold=True)
    puddings = counted(row.puddings, "pudding")
    if row.pudding_points is not None:
        puddings += f": {counted(row.pudding_points, 'point')}"
    x = MARGIN + PADDING
    baseline = y + ROW_TITLE_Y
    yield Sprite(name, x, baseline)
    yield Sprite(label(counted(row.score, "point"), 13, PALE, "start", bold=True), x + 74, baseline)
    yield Sprite(label(puddings, 12, GREY, "start"), x + 160, baseline)


def _played_cards(row: Row, y: int) -> Iterator[Sprite]:
    """The piles, each with a strip across its foot that says what it is worth."""
    x = MARGIN + PADDING
    for pile in piles_of(row.table):
        left = x
        for card in pile.cards:
            yield Sprite(_card(card), x, y)
            x += CARD_WIDTH - 2  # the cards of a pile overlap a little
        text = worth(pile, row)
        if pile.kind == DIPPED_PILE:
            text = f"tripled: {text}"
        yield Sprite(_strip(text, x - left + 2), left, y + CARD_HEIGHT - WORTH_HEIGHT)
        x += CARD_STEP - CARD_WIDTH + 2


def _hand(card_table: CardTable, seat: int, pick: str | None, y: int) -> Iterator[Sprite]:
    """A seat's hand on its tray, with the cards of its pick outlined."""
    hand = card_table.rows[seat].hand
    if not hand:
        return
    left = _hand_x(card_table)
    right = _width(card_table) - MARGIN
    tray = _box(TRAY, right - left + PADDING, CARD_HEIGHT + 2 * TRAY_RIM)
    yield Sprite(tray, left - PADDING, y + ROW_TITLE_HEIGHT - TRAY_RIM)
    caption = label(_hand_caption(card_table, seat), 12, PALE, "end")
    yield Sprite(caption, right - PADDING, y + ROW_TITLE_Y)

    places = [(left + CARD_STEP * index, y + ROW_TITLE_HEIGHT) for index in range(len(hand))]
    for card, place in zip(hand, places, strict=True):
        yield Sprite(_card(card), *place)
    picked = pick.split("+") if pick and pick != HIDDEN else []
    taken: Counter[str] = Counter()
    for order, card in enumerate(picked, 1):
        index = hand.index(card) + taken[card]  # a hand keeps equal cards together
        taken[card] += 1
        yield Sprite(_outline(order if len(picked) > 1 else None), *places[index])


def _hand_caption(card_table: CardTable, seat: int) -> str:
    row = card_table.rows[seat]
    caption = "hand"
    if card_table.remembers(seat):
        caption = "remembered"
    elif HIDDEN in row.hand:
        caption = "not seen"
    return f"has picked · {caption}" if row.pick == HIDDEN else caption


@functools.cache
def _card(name: str) -> str:
    """The SVG of one card."""
    colour, picture = art.LOOKS[name]
    edge = PALE if name == HIDDEN else CLOTH
    size = f"width='{CARD_WIDTH}' height='{CARD_HEIGHT}'"
    blank = f"<rect {size} rx='6' fill='{colour}' stroke='{edge}'/>"
    if name == HIDDEN:
        return blank + f"<g transform='translate(2 16) scale({ART_SCALE})'>{picture}</g>"
    front = f"<g transform='translate(2 2) scale({ART_SCALE})'>{picture}</g>"
    return blank + front + _card_text(name, NAME_Y) + _card_text(HINTS[name], HINT_Y)


def _card_text(text: str, y: int) -> str:
    """A line across a card. A long one is narrowed to fit."""
    look = f"font-size='12' fill='{art.INK}' text-anchor='middle'"
    if text in LONG_LINES:
        look += f" textLength='{CARD_WIDTH - 6}' lengthAdjust='spacingAndGlyphs'"
    return f"<text x='{CARD_WIDTH // 2}' y='{y}' {look}>{text}</text>"


@functools.cache
def _strip(text: str, width: int) -> str:
    words = f"<g transform='translate({width / 2:g} 12)'>{label(text, 12, PALE)}</g>"
    return _box(CLOTH, width, WORTH_HEIGHT + 1, radius=4) + words


def _outline(order: int | None) -> str:
    """The mark on a picked card: a tick, or its place in a pair."""
    size = f"width='{CARD_WIDTH}' height='{CARD_HEIGHT}'"
    frame = f"<rect {size} rx='6' fill='none' stroke='{GOLD}' stroke-width='4'/>"
    badge = f"<circle cx='7' cy='5' r='9' fill='{GOLD}' stroke='{art.INK}'/>"
    if order is None:
        sign = f"<path d='M3 5l3 3l5-6' fill='none' stroke='{art.INK}' stroke-width='2'/>"
    else:
        sign = f"<g transform='translate(7 9.5)'>{label(str(order), 13, art.INK, bold=True)}</g>"
    return frame + badge + sign


def _box(colour: str, width: float, height: float, radius: float = 8) -> str:
    return f"<rect width='{width}' height='{height}' rx='{radius}' fill='{colour}'/>"
