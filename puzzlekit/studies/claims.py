"""Each published figure, beside ours, with a verdict. data/claims.toml says which is which."""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from puzzlekit.arena import statistics
from puzzlekit.arena.statistics import Estimate, Z
from puzzlekit.core.errors import unknown
from puzzlekit.core.files import shipped
from puzzlekit.draw.markup import figure
from puzzlekit.studies import figures

Row = Mapping[str, Any]
SHARES = re.compile(r"reached \d+|first cards.*|.*wins|.*the game")
MEDIAN_ERROR = 1.253 / 1.349  # of a median of one game, in widths of the middle half


class Claim(NamedTuple):
    name: str
    row: str  # of ours
    published: str
    ours: str
    games: int
    verdict: str


def studies() -> dict[str, Any]:
    return tomllib.loads((shipped("data") / "claims.toml").read_text(encoding="utf-8"))


def study(name: str) -> dict[str, Any]:
    if name not in studies():
        raise unknown("study of", name, studies())
    return dict(studies()[name])


def claims(game: str, ours: Mapping[str, Row]) -> Iterator[Claim]:
    """A table of the file is matched with each published row that its pattern fits."""
    published = (
        figures.stored("published", game)["rows"]
        if game in figures.games_with_figures("published")
        else {}
    )
    for table in study(game)["tables"]:
        if "says" in table:
            yield _in_words(table, ours[table["ours"]])
            continue
        for name, theirs in published.items():
            if match := re.fullmatch(table["published"], name):
                row = match.expand(table["ours"])
                yield from (
                    _claim(name, key, table, theirs, row, ours[row]) for key in _keys(table, theirs)
                )


def _keys(table: Row, theirs: Row) -> list[str]:
    wanted = table.get("figures", "mean" if "mean" in theirs else "median")
    return [key for key in _flat(theirs) if re.fullmatch(wanted, key)]


def _flat(row: Row) -> dict[str, Any]:
    cards = {f"first cards, {card}": share for card, share in row.get("first cards", {}).items()}
    return {key: value for key, value in row.items() if key != "first cards"} | cards


def _claim(name: str, key: str, table: Row, theirs: Row, row: str, ours: Row) -> Claim:
    value, estimate = _flat(theirs)[key], estimate_of(ours, key)
    doubt = _doubt(theirs, key, estimate, ours["games"])
    reach = math.hypot(
        doubt,
        estimate.value - estimate.low if value < estimate.value else estimate.high - estimate.value,
    )
    if abs(value - estimate.value) <= max(reach, table.get("within", 0)):
        verdict = "matches"
    elif table.get("beats") and estimate.value > value:
        verdict = f"beaten, by {table['beats']}"
    else:
        verdict = f"differs: {table.get('why', 'we know of no reason')}"
    is_share = SHARES.fullmatch(key) or ours["measure"] == "win"
    show = (lambda n: f"{n:.1%}") if is_share else figure
    interval = f" ({show(estimate.low)} to {show(estimate.high)})" * (
        0 < estimate.high - estimate.low < math.inf
    )
    label = f"{name}: {key} {ours['measure']}" if key in ("mean", "median") else f"{name}: {key}"
    return Claim(
        label, row, show(value), f"{show(estimate.value)}{interval}", ours["games"], verdict
    )


def estimate_of(row: Row, key: str) -> Estimate:
    value = _flat(row)[key]
    if SHARES.fullmatch(key):
        trials = row["games"] * (3 if key.startswith("first cards") else 1)
        return statistics.rate(round(value * trials), trials)
    ends = {"mean": "", "median": "median "}.get(key, "none")
    return Estimate(value, row.get(f"{ends}low", value), row.get(f"{ends}high", value))


def _doubt(theirs: Row, key: str, ours: Estimate, our_games: int) -> float:
    """Half the width of the published figure's own interval, as far as the study lets us tell."""
    if "games" not in theirs:
        return 0
    if key == "median" and "upper quartile" in theirs:
        spread = theirs["upper quartile"] - theirs["lower quartile"]
        return float(Z * MEDIAN_ERROR * spread / math.sqrt(theirs["games"]))
    return (ours.high - ours.low) / 2 * math.sqrt(our_games / theirs["games"])


def _in_words(table: Row, ours: Row) -> Claim:
    cut_off = f"; {ours['cut off']} games cut off" * bool(ours["cut off"])
    found = f"{estimate_of(ours, 'mean')} {ours['measure']}{cut_off}".replace("95%: ", "")
    return Claim(
        table["about"], table["ours"], table["says"], found, ours["games"], table["verdict"]
    )
