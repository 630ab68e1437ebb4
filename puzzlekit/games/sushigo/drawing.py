"""The card table: a row for each seat, with its played cards and then its hand."""

import functools
from collections import Counter
from collections.abc import Iterator

from puzzlekit.draw.scene import Scene, Sprite, label
from puzzlekit.games.sushigo import cards, scoring
from puzzlekit.games.sushigo.state import HIDDEN, Deal

WIDE, HIGH, STEP, ROW = 50, 62, 53, 74
LEFT, TOP, GAP = 84, 34, 18
INK, PALE, RICE, NORI, GOLD = "#26221f", "#f3f5f8", "#fffdf6", "#24382c", "#ffd54a"


def _shape(tag: str, fill: str, **geometry: object) -> str:
    return f'<{tag} {" ".join(f"{k}={str(v)!r}" for k, v in geometry.items())} fill="{fill}"/>'


def _stroke(path: str, colour: str, width: float) -> str:
    look = f'stroke="{colour}" stroke-width="{width}" stroke-linecap="round"'
    return f'<path d="{path}" fill="none" {look}/>'


def _nigiri(topping: str, marks: str) -> str:
    rice = _shape("rect", RICE, x=10, y=24, width=30, height=13, rx=6)
    return rice + _shape("path", topping, d="M7 28q0-12 18-12t18 12q-18-5-36 0") + marks


def _rolls(*centres: tuple[int, int]) -> str:
    rings = ((NORI, 8), (RICE, 6), ("#e2543e", 2.5))
    return "".join(_shape("circle", c, cx=x, cy=y, r=r) for x, y in centres for c, r in rings)


# For each card: its colour, its picture, and a reminder of its points.
FACES = {
    "tempura": (
        "#d9c6ee",
        _stroke("M13 35q2-15 20-13", "#e8a33a", 10) + _shape("path", "#e2543e", d="M35 22l9-6v13z"),
        "2 = 5",
    ),
    "sashimi": ("#d4e8a8", _stroke("M12 35l6-16M22 35l6-16M32 35l6-16", "#e8566a", 7), "3 = 10"),
    "dumpling": (
        "#b9d9f2",
        _shape("path", "#fff1d6", d="M7 35q3-19 18-19t18 19q-18 5-36 0")
        + _stroke("M18 20l2 6M25 18v7M32 20l-2 6", "#c79a52", 1.5),
        "1 3 6 10 15",
    ),
    "maki1": ("#f3b1a8", _rolls((25, 27)), "most: 6, 3"),
    "maki2": ("#f3b1a8", _rolls((16, 27), (34, 27)), "most: 6, 3"),
    "maki3": ("#f3b1a8", _rolls((10, 31), (25, 23), (40, 31)), "most: 6, 3"),
    "egg": ("#fbe3a0", _nigiri("#f2b705", _stroke("M25 17v19", NORI, 5)), "1"),
    "salmon": (
        "#fbe3a0",
        _nigiri("#f47b45", _stroke("M17 24l3-5M24 23l3-5M31 24l3-5", RICE, 1.2)),
        "2",
    ),
    "squid": ("#fbe3a0", _nigiri("#b7a3dd", _stroke("M17 22h0M25 20h0M33 22h0", RICE, 3)), "3"),
    "wasabi": (
        "#fbe3a0",
        _shape("path", "#5fa83e", d="M11 37q-2-9 8-12q5-3 6-10q5 5 6 10q10 3 8 12z"),
        "nigiri × 3",
    ),
    "pudding": (
        "#f8d3e3",
        _shape("path", "#f3c65b", d="M16 18h18l6 19h-30z")
        + _shape("path", "#8a4b22", d="M16 17h18l2 7h-22z"),
        "+6, −6",
    ),
    "chopsticks": ("#bfe8e2", _stroke("M10 38L38 14M16 39L43 19", "#8a4b22", 2.5), "take 2"),
}


@functools.cache
def card(name: str, dipped: bool = False, chosen: bool = False) -> str:
    edge = f' stroke="{GOLD}" stroke-width="4"' if chosen else ""
    colour, art, hint = FACES.get(name, ("#5b6b86", "", ""))
    back = f'<rect width="{WIDE}" height="{HIGH}" rx="6" fill="{colour}"{edge}/>'
    if name == HIDDEN:
        return back + _at(WIDE / 2, 39, label(HIDDEN, 22, "#c6d0e0", bold=True))
    title = label(name, min(10, round(72 / len(name), 1)), INK, bold=True)
    note = label(
        f"{hint} × 3" if dipped else hint, 8.5 if len(hint) < 11 else 7.5, INK, bold=dipped
    )
    return back + _at(0, -7, art) + _at(WIDE / 2, 45, title) + _at(WIDE / 2, 56, note)


def _at(x: float, y: float, svg: str) -> str:
    return f'<g transform="translate({x:g} {y:g})">{svg}</g>'


def _hand_x(deal: Deal) -> int:
    return LEFT + STEP * max(map(len, deal.tables)) + GAP


def card_at(deal: Deal, seat: int, x: float) -> str:
    hand = deal.hands[seat]
    return hand[max(0, min(len(hand) - 1, int((x - _hand_x(deal)) // STEP)))]


def still(deal: Deal, aimed: str | None = None, seconds: float = 0.35) -> Scene:
    """`aimed` is outlined in the viewer's hand, as a pick is."""
    cells, seats = deal._cells, len(deal.hands)
    left, full = len(deal.hands[0]), cards.hand_size(seats)
    width = LEFT + GAP + 10 + STEP * max(full, max(map(len, deal.tables)) + left)
    height, x = TOP + ROW * seats + 4, _hand_x(deal)
    turn = f", turn {full - left + 1} of {full}" if left else " has ended"
    title = (
        "Game over" if cells[cards.OVER] else f"Round {deal.round} of {cells[cards.ROUNDS]}{turn}"
    )
    sprites = [Sprite(_shape("rect", "#6b4a35", width=width, height=height, rx=10))]
    if left:
        tray = _shape("rect", "#2f3948", width=STEP * left + 11, height=height - 8, rx=8)
        note = label("hands pass down ↓" if left > 2 else "hands", 11, "#c6d0e0", "end")
        sprites += [Sprite(tray, x - 7, 4), Sprite(note, x + STEP * left - 4, 22)]
    sprites.append(Sprite(label(title, 13, PALE, "start", bold=True), 10, 22))
    for seat in range(seats):
        sprites += _row(deal, seat, aimed if seat == deal.viewer and aimed else deal.picks[seat])
    return Scene(width, height, tuple(sprites), str(deal), seconds)


def _row(deal: Deal, seat: int, pick: str | None) -> Iterator[Sprite]:
    y, table, puddings = TOP + ROW * seat, deal.tables[seat], deal.puddings[seat]
    name = f"Seat {seat}" + " ★" * (seat == deal.viewer)
    status = "has picked" if pick == HIDDEN else f"{puddings} pudding{'s' * (puddings != 1)}"
    yield Sprite(label(name, 12, GOLD if seat == deal.viewer else PALE, "start"), 10, y + 14)
    yield Sprite(
        label(str(scoring.score_of(deal._cells, seat)), 20, PALE, "start", True), 10, y + 38
    )
    yield Sprite(label(status, 11, PALE, "start"), 10, y + 55)
    for place, name in enumerate(table):
        dipped = (
            place > 0
            and table[place - 1] == "wasabi"
            and name in cards.CARDS[cards.EGG : cards.WASABI]
        )
        yield Sprite(card(name, dipped), LEFT + STEP * place, y)
    chosen = Counter(pick.split("+") if pick and pick != HIDDEN else [])
    for place, name in enumerate(deal.hands[seat]):
        raised = chosen[name] > 0
        chosen[name] -= 1
        yield Sprite(card(name, chosen=raised), _hand_x(deal) + STEP * place, y - 5 * raised)
