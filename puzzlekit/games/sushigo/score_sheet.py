"""The itemised score of a round, and who has won the game, in words."""

from collections.abc import Sequence

from puzzlekit.core.wording import with_and
from puzzlekit.draw.cards import Entry, Line, Sheet
from puzzlekit.games.sushigo.drawing import CardTable, Row
from puzzlekit.games.sushigo.piles import DIPPED_PILE, NIGIRI_POINTS, piles_of, rolls_in
from puzzlekit.games.sushigo.rules import (
    FEWEST_PLAYERS,
    MAKI_FIRST_PRIZE,
    MAKI_SECOND_PRIZE,
    PUDDING_PENALTY,
    PUDDING_PRIZE,
)
from puzzlekit.games.sushigo.wording import counted, seat_name, seat_names

SET_TITLES = {"tempura": "Tempura", "sashimi": "Sashimi", "dumpling": "Dumplings"}
RANKS = ("1st", "2nd", "3rd", "4th", "5th")


def sheet_of(ended: CardTable, earlier: Sequence[int], you: int, verdict: str) -> Sheet:
    """The score of a round that has ended. `earlier` has each seat's points from earlier rounds."""
    rows = ended.rows
    lines = [
        Line(title, [_set_entry(row, kind) for row in rows]) for kind, title in SET_TITLES.items()
    ]
    lines.append(Line("Nigiri", [_nigiri_entry(row) for row in rows]))
    lines.append(Line("Maki", [_maki_entry(row, rows) for row in rows]))
    carried = [_total(f"Round {ended.round}", lines)]
    if ended.round > 1 or any(earlier):
        carried.append(Line("Earlier rounds", [Entry(points) for points in earlier]))
    notes = _maki_notes(rows, you)
    if ended.over:
        carried.append(Line("Puddings", [_pudding_entry(row) for row in rows]))
        notes += _pudding_notes(rows, you)
    else:
        notes.append("Puddings are kept, and count at the end of the game.")
    total = _total("Final score" if ended.over else "Total so far", carried)
    return Sheet(
        title="The final score" if ended.over else f"The score of round {ended.round}",
        players=[seat_name(seat, you).capitalize() for seat in range(len(rows))],
        lines=[*lines, *carried, total],
        notes=notes,
        verdict=verdict,
    )


def verdict_of(
    rows: Sequence[Row], winners: Sequence[int], you: int | None, lowest_wins: bool
) -> str:
    """Who has won, and why. Where the lowest score wins, puddings do not break a tie."""
    best = rows[winners[0]].score
    score = f"the {'lowest' if lowest_wins else 'highest'} score, {counted(best, 'point')}"
    names = seat_names(winners, you)
    if len(winners) > 1:
        result = f"{names} share the win"
    else:
        result = f"{names} win" if winners[0] == you else f"{names} wins"
    tied = [seat for seat, row in enumerate(rows) if row.score == best]
    if len(tied) == 1:
        return f"{result.capitalize()}, with {score}."

    tie = f"{seat_names(tied, you).capitalize()} tie for {score}."
    if lowest_wins:
        return f"{tie} Nothing breaks a tie in this game, so {result}."
    if len(tied) == len(winners):
        puddings = counted(rows[tied[0]].puddings, "pudding")
        return f"{tie} Puddings would break the tie, but each has {puddings}. So {result}."
    counts = [
        f"{seat_name(seat, you)} {'have' if seat == you else 'has'} {rows[seat].puddings}"
        for seat in tied
    ]
    return f"{tie} The most puddings break a tie: {with_and(counts)}. So {result}."


def _total(title: str, lines: Sequence[Line]) -> Line:
    columns = zip(*(line.entries for line in lines), strict=True)
    sums = [sum(entry.points for entry in column) for column in columns]
    return Line(title, [Entry(points) for points in sums], total=True)


def _set_entry(row: Row, kind: str) -> Entry:
    for pile in piles_of(row.table):
        if pile.kind == kind:
            return Entry(pile.points, counted(len(pile.cards), "card"))
    return Entry(0)


def _nigiri_entry(row: Row) -> Entry:
    piles = [pile for pile in piles_of(row.table) if pile.cards[-1] in NIGIRI_POINTS]
    if not piles:
        return Entry(0)
    reason = counted(sum(card in NIGIRI_POINTS for card in row.table), "card")
    dipped = sum(pile.kind == DIPPED_PILE for pile in piles)
    if dipped:
        reason += f", {dipped} on wasabi"
    return Entry(sum(pile.points for pile in piles), reason)


def _maki_entry(row: Row, rows: Sequence[Row]) -> Entry:
    rolls = rolls_in(row.table)
    if rolls == 0:
        return Entry(0)
    everyones = [rolls_in(other.table) for other in rows]
    rank = RANKS[sum(theirs > rolls for theirs in everyones)]
    if everyones.count(rolls) > 1:
        rank = f"tied {rank}"
    return Entry(row.maki_points or 0, f"{counted(rolls, 'roll')}, {rank}")


def _pudding_entry(row: Row) -> Entry:
    return Entry(row.pudding_points or 0, counted(row.puddings, "card"))


def _seats_with(count: int, counts: Sequence[int]) -> list[int]:
    return [seat for seat, theirs in enumerate(counts) if theirs == count]


def _sharing(seats: Sequence[int], you: int, place: str, points: int) -> str:
    names = seat_names(seats, you).capitalize()
    remainder = " What is left over is dropped." if points % len(seats) else ""
    return f"{names} tie for {place}, so they share {counted(points, 'point')}.{remainder}"


def _maki_notes(rows: Sequence[Row], you: int) -> list[str]:
    rolls = [rolls_in(row.table) for row in rows]
    most, second, *_ = sorted(rolls, reverse=True)
    tied = _seats_with(second, rolls)
    if second == 0 or len(tied) == 1:
        return []
    if second < most:
        return [_sharing(tied, you, "the second most maki", MAKI_SECOND_PRIZE)]
    sharing = _sharing(tied, you, "the most maki", MAKI_FIRST_PRIZE)
    return [f"{sharing} There is then no second prize."]


def _pudding_notes(rows: Sequence[Row], you: int) -> list[str]:
    counts = [row.puddings for row in rows]
    most = _seats_with(max(counts), counts)
    fewest = _seats_with(min(counts), counts)
    if most == fewest:
        return ["All players have the same number of puddings, so puddings earn nothing."]
    if len(rows) == FEWEST_PLAYERS:
        return ["With two players, nobody loses points for the fewest puddings."]
    notes = []
    if len(most) > 1:
        notes.append(_sharing(most, you, "the most puddings", PUDDING_PRIZE))
    if len(fewest) > 1:
        notes.append(_sharing(fewest, you, "the fewest puddings", -PUDDING_PENALTY))
    return notes
