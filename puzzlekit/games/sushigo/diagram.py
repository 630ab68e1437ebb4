"""The text diagram of a position. Every part of a line may be left out, but for `round` and `hand`.

round 2 seen by 1 discards egg egg tempura
score 9 puddings 1 table wasabi squid hand ? ? ? pick ?
score 12 table tempura sashimi hand chopsticks egg maki2 returned 1

`score` and `puddings` are from earlier rounds. `returned` counts chopsticks that all saw go back.
"""

from collections import Counter

import numpy as np

from puzzlekit.core.diagrams import MAX_CHARACTERS, OVER
from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.games.sushigo import cards, knowledge, rules
from puzzlekit.games.sushigo.cards import DECK, Cells, hand_of, table_of
from puzzlekit.games.sushigo.state import HIDDEN, Deal, number_of

HEADING = ("round", "seen", "discards", "game")
SEAT = ("score", "puddings", "table", "hand", "returned", "pick")


def write(deal: Deal) -> str:
    cells, kept = deal._cells, deal._each(cards.PUDDINGS)
    in_sight = Counter(card for row in (*deal.hands, *deal.tables) for card in row)
    gone = Counter(DECK) - Counter(deal.unseen) - in_sight - Counter(pudding=sum(kept))
    heading = {"round": deal.round, "seen by": None if deal.viewer is None else str(deal.viewer)}
    lines = [
        _line(heading | {"discards": " ".join(gone.elements())})
        + " game over" * int(cells[cards.OVER])
    ]
    rows = zip(deal._each(cards.SCORE), kept, deal.tables, deal.hands, deal.picks, strict=True)
    for seat, (score, puddings, table, hand, pick) in enumerate(rows):
        returned = cells[hand_of(cells, seat) + cards.RETURNED]
        parts = str(score), puddings, " ".join(table), " ".join(hand), returned, pick
        lines.append(_line(dict(zip(SEAT, parts, strict=True))))
    return "\n".join(lines)


def _line(parts: dict[str, object]) -> str:
    return " ".join(f"{name} {value}" for name, value in parts.items() if value)


def read(text: str, players: int, rounds: int) -> Deal:
    if not isinstance(text, str) or len(text) > MAX_CHARACTERS:
        raise PuzzlekitError(f"A diagram is text, of at most {MAX_CHARACTERS:,} characters.")
    lines = [line for line in text.lstrip("\ufeff").replace("/", "\n").splitlines() if line.strip()]
    if len(lines) != 1 + players:
        raise PuzzlekitError(
            f"A diagram has a line such as 'round 1', and then one for each of the {players} "
            f"seats. This has {len(lines)} lines."
        )
    cells = cards.blank(players, rounds)
    for number, line in enumerate(lines):
        try:
            if number:
                _read_seat(cells, number - 1, _parts(line, SEAT))
            else:
                _read_heading(cells, _parts(line, HEADING))
        except PuzzlekitError as error:
            shown = line.strip()[:60]
            raise PuzzlekitError(f"Line {number + 1} of the diagram, {shown!r}: {error}") from None
    _check(cells)
    return Deal(cells.tobytes())


def _parts(line: str, names: tuple[str, ...]) -> dict[str, list[str]]:
    parts: dict[str, list[str]] = {}
    for word in line.split():
        if word in names and word not in parts:
            words = parts[word] = []
        elif not parts:
            raise PuzzlekitError(f"It must start with one of: {', '.join(names)}.")
        else:
            words.append(word)
    return parts


def _number(parts: dict[str, list[str]], name: str, least: int, most: int) -> int:
    text = " ".join(parts.get(name, ["0"]))
    if not (text.removeprefix("-").isdecimal() and len(text) < 6 and least <= int(text) <= most):
        raise PuzzlekitError(f"It needs a whole number from {least} to {most} after {name!r}.")
    return int(text)


def _from_pool(cells: Cells, name: str) -> int:
    card = number_of(name)
    if not cells[cards.POOL + card]:
        raise PuzzlekitError(f"The deck has only {DECK[name]} of {name}.")
    cells[[cards.POOL + card, cards.POOL_SIZE]] -= 1
    return card


def _read_heading(cells: Cells, parts: dict[str, list[str]]) -> None:
    cells[cards.ROUND] = _number(parts, "round", 1, cells[cards.ROUNDS])
    if "seen" in parts:
        by = {"seen by": [word for word in parts["seen"] if word != "by"]}
        cells[cards.VIEWER] = _number(by, "seen by", 0, cells[cards.PLAYERS] - 1)
    if "game" in parts and ["game", *parts["game"]] != OVER:
        raise PuzzlekitError("It may end with 'game over'.")
    cells[cards.OVER] = "game" in parts
    for name in parts.get("discards", []):
        _from_pool(cells, name)


def _read_seat(cells: Cells, seat: int, parts: dict[str, list[str]]) -> None:
    table, held, most = table_of(seat), parts.get("hand", []), cards.hand_size(cells[cards.PLAYERS])
    least, most = (0, 0) if cells[cards.OVER] else (1, most)
    if not least <= len(held) <= most or (seat and len(held) != cells[cards.LEFT]):
        raise PuzzlekitError(f"Every hand needs the same number of cards, from {least} to {most}.")
    cells[cards.LEFT] = len(held)
    cells[cards.SHIFT] = -knowledge.turns_played(cells) % cells[cards.PLAYERS] if held else 0
    hand = hand_of(cells, seat)
    cells[table + cards.SCORE] = _number(parts, "score", -6, 300)
    for _ in range(_number(parts, "puddings", 0, DECK["pudding"])):
        _from_pool(cells, "pudding")
        cells[table + cards.PUDDINGS] += 1
    for name in parts.get("table", []):
        rules.lay(cells, seat, _from_pool(cells, name))
    for name in held:
        cells[hand + (cards.UNKNOWN if name == HIDDEN else _from_pool(cells, name))] += 1
    cells[hand + cards.RETURNED] = _number(parts, "returned", 0, held.count("chopsticks"))
    if "pick" in parts:
        if seat != cells[cards.MOVER]:
            raise PuzzlekitError("It has a pick, and an earlier seat has none.")
        rules.choose(cells, _pick(cells, seat, " ".join(parts["pick"])))


def _pick(cells: Cells, seat: int, name: str) -> int:
    picks = np.empty(cards.MOST_PICKS, np.int64)
    legal = {cards.PICKS[pick]: pick for pick in picks[: rules.list_picks(cells, seat, picks)]}
    if name not in legal and not (name == HIDDEN and cells[cards.LEFT]):
        raise PuzzlekitError(f"It cannot pick {name!r}.")
    return int(legal.get(name, cards.FACE_DOWN))


def _check(cells: Cells) -> None:
    deal, viewer = Deal(cells.tobytes()), cells[cards.VIEWER]
    hidden = [
        (*hand, pick).count(HIDDEN) for hand, pick in zip(deal.hands, deal.picks, strict=True)
    ]
    if any(hidden) and (viewer == cards.NOBODY or hidden[viewer]):
        raise PuzzlekitError("A diagram with '?' needs 'seen by' and a seat whose own cards show.")
    to_deal = (cells[cards.ROUNDS] - deal.round) * len(hidden) * cards.hand_size(len(hidden))
    if cells[cards.POOL_SIZE] < to_deal + sum(hand.count(HIDDEN) for hand in deal.hands):
        raise PuzzlekitError(f"Too few of the {sum(DECK.values())} cards are left to deal from.")
