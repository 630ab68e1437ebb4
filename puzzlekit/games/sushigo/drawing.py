"""The card table: a row for each seat, with its score, its played cards, and then its hand."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.sushigo.rules import CARDS, HAND_SIZES, HIDDEN, NIGIRI

# Sizes, in pixels.
CARD_WIDTH = 50
CARD_HEIGHT = 62
CARD_STEP = 53  # from one card to the next
ROW_HEIGHT = 74
MARGIN = 10
TITLE_Y = 22
FIRST_ROW_Y = 34
TABLE_X = 84
HAND_GAP = 18  # between the longest table and the hands
LIFT = 5  # of a chosen card

INK = "#26221f"
PALE = "#f3f5f8"
GREY = "#c6d0e0"
GOLD = "#ffd54a"
WOOD = "#6b4a35"
TRAY = "#2f3948"
RICE = "#fffdf6"
NORI = "#24382c"
RED = "#e2543e"
BROWN = "#8a4b22"
CARD_BACK = "#5b6b86"
MAKI_CARD = "#f3b1a8"
NIGIRI_CARD = "#fbe3a0"

NIGIRI_NAMES = [CARDS[card] for card in NIGIRI]


class Row(NamedTuple):
    """What is shown of one seat."""

    score: int
    puddings: int
    table: Sequence[str]
    hand: Sequence[str]
    pick: str | None


class CardTable(NamedTuple):
    """What is shown of a position."""

    rows: Sequence[Row]
    round: int
    rounds: int
    over: bool
    viewer: int | None
    text: str  # its diagram


def still(card_table: CardTable, aimed: str | None = None, seconds: float = 0.35) -> Scene:
    """The picture of a position. `aimed` is outlined in the viewer's hand, as a pick is."""
    rows = card_table.rows
    cards_left = len(rows[0].hand)
    cards_across = max(HAND_SIZES[len(rows)], _longest_table(card_table) + cards_left)
    width = TABLE_X + HAND_GAP + MARGIN + CARD_STEP * cards_across
    height = FIRST_ROW_Y + ROW_HEIGHT * len(rows) + 4
    hand_x = _hand_x(card_table)

    sprites = [Sprite(_shape("rect", WOOD, width=width, height=height, rx=10))]
    if cards_left:
        sprites += _tray(hand_x, cards_left, height)
    title = label(_title(card_table), 13, PALE, "start", bold=True)
    sprites.append(Sprite(title, MARGIN, TITLE_Y))
    for seat, row in enumerate(rows):
        y = FIRST_ROW_Y + ROW_HEIGHT * seat
        is_viewer = seat == card_table.viewer
        pick = aimed if is_viewer and aimed else row.pick
        sprites += _seat_labels(seat, is_viewer, row, y)
        sprites += _played_cards(row.table, y)
        sprites += _hand_cards(row.hand, pick, hand_x, y)
    return Scene(width, height, tuple(sprites), card_table.text, seconds)


def card_at(card_table: CardTable, seat: int, x: float) -> str:
    """The card in a seat's hand that is nearest to the mouse's x."""
    hand = card_table.rows[seat].hand
    index = int((x - _hand_x(card_table)) // CARD_STEP)
    return hand[max(0, min(index, len(hand) - 1))]


def _longest_table(card_table: CardTable) -> int:
    return max(len(row.table) for row in card_table.rows)


def _hand_x(card_table: CardTable) -> int:
    return TABLE_X + CARD_STEP * _longest_table(card_table) + HAND_GAP


def _title(card_table: CardTable) -> str:
    if card_table.over:
        return "Game over"
    this_round = f"Round {card_table.round} of {card_table.rounds}"
    cards_left = len(card_table.rows[0].hand)
    if cards_left == 0:
        return f"{this_round} has ended"
    turns = HAND_SIZES[len(card_table.rows)]
    return f"{this_round}, turn {turns - cards_left + 1} of {turns}"


def _tray(hand_x: int, cards_left: int, height: int) -> Iterator[Sprite]:
    """The dark panel behind the hands."""
    cards_width = CARD_STEP * cards_left
    panel = _shape("rect", TRAY, width=cards_width + 11, height=height - 8, rx=8)
    yield Sprite(panel, hand_x - 7, 4)
    caption = "hands pass down ↓" if cards_left > 2 else "hands"
    yield Sprite(label(caption, 11, GREY, "end"), hand_x + cards_width - 4, TITLE_Y)


def _seat_labels(seat: int, is_viewer: bool, row: Row, y: int) -> Iterator[Sprite]:
    if is_viewer:
        name = label(f"Seat {seat} ★", 12, GOLD, "start")
    else:
        name = label(f"Seat {seat}", 12, PALE, "start")
    if row.pick == HIDDEN:
        status = "has picked"
    elif row.puddings == 1:
        status = "1 pudding"
    else:
        status = f"{row.puddings} puddings"
    yield Sprite(name, MARGIN, y + 14)
    yield Sprite(label(str(row.score), 20, PALE, "start", bold=True), MARGIN, y + 38)
    yield Sprite(label(status, 11, PALE, "start"), MARGIN, y + 55)


def _played_cards(table: Sequence[str], y: int) -> Iterator[Sprite]:
    previous = None
    for index, name in enumerate(table):
        dipped = previous == "wasabi" and name in NIGIRI_NAMES
        yield Sprite(_card(name, dipped=dipped), TABLE_X + CARD_STEP * index, y)
        previous = name


def _hand_cards(hand: Sequence[str], pick: str | None, hand_x: int, y: int) -> Iterator[Sprite]:
    """The cards of a hand, with those of its pick lifted and outlined."""
    to_lift: Counter[str] = Counter()
    if pick and pick != HIDDEN:
        to_lift.update(pick.split("+"))
    for index, name in enumerate(hand):
        x = hand_x + CARD_STEP * index
        if to_lift[name] > 0:
            to_lift[name] -= 1
            yield Sprite(_card(name, chosen=True), x, y - LIFT)
        else:
            yield Sprite(_card(name), x, y)


@functools.cache
def _card(name: str, dipped: bool = False, chosen: bool = False) -> str:
    """The SVG of one card."""
    middle = CARD_WIDTH / 2
    if name == HIDDEN:
        question_mark = label(HIDDEN, 22, GREY, bold=True)
        return _blank_card(CARD_BACK, chosen) + _at(middle, 39, question_mark)
    face = FACES[name]
    title_size = min(10, round(72 / len(name), 1))  # a long name shrinks to fit
    title = label(name, title_size, INK, bold=True)
    hint_size = 8.5 if len(face.hint) < 11 else 7.5
    hint = label(f"{face.hint} × 3" if dipped else face.hint, hint_size, INK, bold=dipped)
    front = _at(0, -7, face.picture) + _at(middle, 45, title) + _at(middle, 56, hint)
    return _blank_card(face.colour, chosen) + front


def _blank_card(colour: str, chosen: bool) -> str:
    outline = f' stroke="{GOLD}" stroke-width="4"' if chosen else ""
    return f'<rect width="{CARD_WIDTH}" height="{CARD_HEIGHT}" rx="6" fill="{colour}"{outline}/>'


def _at(x: float, y: float, svg: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{svg}</g>'


def _shape(tag: str, fill: str, **geometry: object) -> str:
    attributes = " ".join(f"{name}='{value}'" for name, value in geometry.items())
    return f'<{tag} {attributes} fill="{fill}"/>'


def _stroke(path: str, colour: str, width: float) -> str:
    look = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round"'
    return f'<path d="{path}" fill="none" {look}/>'


def _nigiri(topping: str, marks: str) -> str:
    rice = _shape("rect", RICE, x=10, y=24, width=30, height=13, rx=6)
    return rice + _shape("path", topping, d="M7 28q0-12 18-12t18 12q-18-5-36 0") + marks


def _rolls(*centres: tuple[int, int]) -> str:
    svg = ""
    for x, y in centres:
        for colour, radius in ((NORI, 8), (RICE, 6), (RED, 2.5)):
            svg += _shape("circle", colour, cx=x, cy=y, r=radius)
    return svg


class Face(NamedTuple):
    """The front of a card."""

    colour: str
    picture: str
    hint: str  # a reminder of its points


FACES = {
    "tempura": Face(
        "#d9c6ee",
        _stroke("M13 35q2-15 20-13", "#e8a33a", 10) + _shape("path", RED, d="M35 22l9-6v13z"),
        "2 = 5",
    ),
    "sashimi": Face(
        "#d4e8a8",
        _stroke("M12 35l6-16M22 35l6-16M32 35l6-16", "#e8566a", 7),
        "3 = 10",
    ),
    "dumpling": Face(
        "#b9d9f2",
        _shape("path", "#fff1d6", d="M7 35q3-19 18-19t18 19q-18 5-36 0")
        + _stroke("M18 20l2 6M25 18v7M32 20l-2 6", "#c79a52", 1.5),
        "1 3 6 10 15",
    ),
    "maki1": Face(MAKI_CARD, _rolls((25, 27)), "most: 6, 3"),
    "maki2": Face(MAKI_CARD, _rolls((16, 27), (34, 27)), "most: 6, 3"),
    "maki3": Face(MAKI_CARD, _rolls((10, 31), (25, 23), (40, 31)), "most: 6, 3"),
    "egg": Face(NIGIRI_CARD, _nigiri("#f2b705", _stroke("M25 17v19", NORI, 5)), "1"),
    "salmon": Face(
        NIGIRI_CARD,
        _nigiri("#f47b45", _stroke("M17 24l3-5M24 23l3-5M31 24l3-5", RICE, 1.2)),
        "2",
    ),
    "squid": Face(
        NIGIRI_CARD,
        _nigiri("#b7a3dd", _stroke("M17 22h0M25 20h0M33 22h0", RICE, 3)),
        "3",
    ),
    "wasabi": Face(
        NIGIRI_CARD,
        _shape("path", "#5fa83e", d="M11 37q-2-9 8-12q5-3 6-10q5 5 6 10q10 3 8 12z"),
        "nigiri × 3",
    ),
    "pudding": Face(
        "#f8d3e3",
        _shape("path", "#f3c65b", d="M16 18h18l6 19h-30z")
        + _shape("path", BROWN, d="M16 17h18l2 7h-22z"),
        "+6, −6",
    ),
    "chopsticks": Face("#bfe8e2", _stroke("M10 38L38 14M16 39L43 19", BROWN, 2.5), "take 2"),
}
