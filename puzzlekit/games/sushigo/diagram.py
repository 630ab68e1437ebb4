"""The text diagram of a position: a heading, and then a line for each seat.

    round 2 seen by 1 discards egg egg tempura
    score 9 puddings 1 table wasabi squid hand ? ? ? pick ?
    score 12 table tempura sashimi hand chopsticks egg maki2 returned 1

A line is made of *parts*, each a keyword and the words after it. Every part may be left out, but
for `round` and `hand`. A slash may stand for the end of a line.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from puzzlekit.core import diagrams
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.games.sushigo.kernels import layout, rules, views
from puzzlekit.games.sushigo.kernels.layout import CARDS_LEFT, PLAYERS, Position, hand_of, table_of
from puzzlekit.games.sushigo.rules import DECK, DECK_SIZE, HAND_SIZES, HIDDEN, PICKS, card_number

Parts: TypeAlias = dict[str, list[str]]  # each keyword of a line, and the words after it

HEADING_KEYWORDS = ("round", "seen", "discards", "game")
SEAT_KEYWORDS = ("score", "puddings", "table", "hand", "returned", "pick")
LOWEST_SCORE = -6
HIGHEST_SCORE = 300
LONGEST_NUMBER = 5  # characters
LONGEST_QUOTE = 60  # characters of a line, in an error


class Seat(NamedTuple):
    """What a seat's line says."""

    score: int  # from earlier rounds
    puddings: int  # from earlier rounds
    table: Sequence[str]
    hand: Sequence[str]
    returned: int  # the chopsticks that everyone saw go back into the hand
    pick: str | None


def write(
    seats: Sequence[Seat],
    round_number: int,
    viewer: int | None,
    unseen: Mapping[str, int],
    over: bool,
) -> str:
    """The diagram of a position. `unseen` counts the cards that are out of the viewer's sight."""
    heading = ["round", str(round_number)]
    if viewer is not None:
        heading += ["seen by", str(viewer)]
    discards = _discards(seats, unseen)
    if discards:
        heading += ["discards", *discards]
    if over:
        heading += diagrams.OVER
    return "\n".join([" ".join(heading), *map(_write_seat, seats)])


def _discards(seats: Sequence[Seat], unseen: Mapping[str, int]) -> list[str]:
    """The cards that were cleared away after earlier rounds: all that are nowhere else."""
    counts = Counter(DECK)
    counts.subtract(unseen)
    for seat in seats:
        counts.subtract(seat.table)
        counts.subtract(seat.hand)
        counts["pudding"] -= seat.puddings
    return list(counts.elements())


def _write_seat(seat: Seat) -> str:
    words = ["score", str(seat.score)]
    if seat.puddings:
        words += ["puddings", str(seat.puddings)]
    if seat.table:
        words += ["table", *seat.table]
    if seat.hand:
        words += ["hand", *seat.hand]
    if seat.returned:
        words += ["returned", str(seat.returned)]
    if seat.pick:
        words += ["pick", seat.pick]
    return " ".join(words)


def read(text: str, players: int, rounds: int) -> Position:
    """The position that a diagram shows, in a game of so many players and rounds."""
    lines = _lines(text, players)
    position = layout.blank(players, rounds)
    for index, line in enumerate(lines):
        try:
            if index == 0:
                _read_heading(position, _parts(line, HEADING_KEYWORDS))
            else:
                _read_seat(position, index - 1, _parts(line, SEAT_KEYWORDS))
        except PuzzlekitError as error:
            quote = line.strip()[:LONGEST_QUOTE]
            raise PuzzlekitError(f"Line {index + 1} of the diagram, {quote!r}: {error}") from None
    _check_viewer(position)
    _check_pool(position)
    return position


def _lines(text: str, players: int) -> list[str]:
    """The heading and each seat's line, without any blank lines."""
    if not isinstance(text, str) or len(text) > diagrams.MAX_CHARACTERS:
        limit = f"{diagrams.MAX_CHARACTERS:,}"
        raise PuzzlekitError(f"A diagram is text, of at most {limit} characters.")
    text = text.lstrip("\N{BYTE ORDER MARK}").replace("/", "\n")
    lines = [line for line in text.splitlines() if line.strip()]
    if len(lines) != 1 + players:
        raise PuzzlekitError(
            f"A diagram has a line such as 'round 1', and then one for each of the {players} "
            f"seats. This has {len(lines)} lines."
        )
    return lines


def _parts(line: str, keywords: Sequence[str]) -> Parts:
    parts: Parts = {}
    keyword = None
    for word in line.split():
        if word in keywords and word not in parts:
            keyword = word
            parts[keyword] = []
        elif keyword is None:
            raise PuzzlekitError(f"It must start with one of: {', '.join(keywords)}.")
        else:
            parts[keyword].append(word)
    return parts


def _number(parts: Parts, keyword: str, least: int, most: int) -> int:
    """The whole number after a keyword; or 0, if that part is left out."""
    text = " ".join(parts.get(keyword, ["0"]))
    is_number = text.removeprefix("-").isdecimal() and len(text) <= LONGEST_NUMBER
    if not is_number or not least <= int(text) <= most:
        raise PuzzlekitError(f"It needs a whole number from {least} to {most} after {keyword!r}.")
    return int(text)


def _take_from_pool(position: Position, name: str) -> int:
    """Take the card with this name out of the pool, and return its number."""
    card = card_number(name)
    if position[layout.POOL + card] == 0:
        raise PuzzlekitError(f"The deck has only {DECK[name]} of {name}.")
    position[layout.POOL + card] -= 1
    position[layout.POOL_SIZE] -= 1
    return card


def _read_heading(position: Position, parts: Parts) -> None:
    position[layout.ROUND] = _number(parts, "round", 1, position[layout.ROUNDS])
    if "seen" in parts:
        parts["seen by"] = [word for word in parts["seen"] if word != "by"]
        position[layout.VIEWER] = _number(parts, "seen by", 0, position[PLAYERS] - 1)
    if "game" in parts:
        if ["game", *parts["game"]] != diagrams.OVER:
            raise PuzzlekitError("It may end with 'game over'.")
        position[layout.OVER] = True
    for name in parts.get("discards", []):
        _take_from_pool(position, name)


def _read_seat(position: Position, seat: int, parts: Parts) -> None:
    held = parts.get("hand", [])
    _set_hand_size(position, seat, len(held))

    table = table_of(seat)
    position[table + layout.SCORE] = _number(parts, "score", LOWEST_SCORE, HIGHEST_SCORE)
    for _ in range(_number(parts, "puddings", 0, DECK["pudding"])):
        _take_from_pool(position, "pudding")
        position[table + layout.PUDDINGS] += 1
    for name in parts.get("table", []):
        rules.lay(position, seat, _take_from_pool(position, name))

    hand = hand_of(position, seat)
    for name in held:
        if name == HIDDEN:
            position[hand + layout.UNKNOWN] += 1
        else:
            position[hand + _take_from_pool(position, name)] += 1
    position[hand + layout.RETURNED] = _number(parts, "returned", 0, held.count("chopsticks"))

    if "pick" in parts:
        _read_pick(position, seat, " ".join(parts["pick"]))


def _set_hand_size(position: Position, seat: int, size: int) -> None:
    """Note the size of a seat's hand, which also says how often the hands have been passed."""
    players = int(position[PLAYERS])
    over = position[layout.OVER]
    least = 0 if over else 1
    most = 0 if over else HAND_SIZES[players]
    differs = seat > 0 and size != position[CARDS_LEFT]
    if differs or not least <= size <= most:
        raise PuzzlekitError(f"Every hand needs the same number of cards, from {least} to {most}.")
    position[CARDS_LEFT] = size
    if not over:
        position[layout.SHIFT] = -rules.turns_played(position) % players


def _read_pick(position: Position, seat: int, name: str) -> None:
    if seat != position[layout.MOVER]:
        raise PuzzlekitError("It has a pick, and an earlier seat has none.")
    if name == HIDDEN and not position[layout.OVER]:
        rules.choose(position, layout.FACE_DOWN)
    elif name in rules.legal_picks(position, seat):
        rules.choose(position, PICKS.index(name))
    else:
        raise PuzzlekitError(f"It cannot pick {name!r}.")


def _check_viewer(position: Position) -> None:
    """Only a view may hide anything, and never the viewer's own cards."""
    viewer = position[layout.VIEWER]
    for seat in range(position[PLAYERS]):
        hides_cards = position[hand_of(position, seat) + layout.UNKNOWN] > 0
        hides_pick = position[table_of(seat) + layout.PICK] == layout.FACE_DOWN
        if (hides_cards or hides_pick) and viewer in (layout.NOBODY, seat):
            raise PuzzlekitError(
                "A diagram with '?' needs 'seen by' and a seat whose own cards show."
            )


def _check_pool(position: Position) -> None:
    """The pool must have enough cards for the hidden hands, and for the rounds to come."""
    players = int(position[PLAYERS])
    later_rounds = int(position[layout.ROUNDS] - position[layout.ROUND])
    needed = later_rounds * players * HAND_SIZES[players] + views.unknown_cards(position)
    if position[layout.POOL_SIZE] < needed:
        raise PuzzlekitError(f"Too few of the {DECK_SIZE} cards are left to deal from.")
