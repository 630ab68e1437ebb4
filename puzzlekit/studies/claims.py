"""Each published figure, beside ours, with a verdict.

A *row* holds the figures of one agent, such as its "mean" and its number of "games". A study's
rows are in data/published/, and ours are in data/measured/. The *pairings*, which are the `tables`
of data/claims.toml, say which to compare. A pairing may have these fields:

    published   a pattern for the names of the study's rows
    ours        the name of our row, which may use the pattern's groups
    figures     a pattern for the figures to compare; by default the mean, or else the median
    within      a difference that is too small to matter
    beats       what to say if ours is higher
    why         why the two differ, if that has been tested; it says where
    guess       why they might differ, if it has not
    about, says, verdict   the texts of a claim that the study makes only in words

A figure is judged by the first pairing that sets it beside a given row of ours. So a pairing for
one row can come before another for the rest of its group.
"""

import math
import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from puzzlekit.arena import statistics
from puzzlekit.arena.statistics import Estimate, Z
from puzzlekit.core.errors import unknown
from puzzlekit.core.files import shipped
from puzzlekit.draw.markup import figure
from puzzlekit.studies import figures

Row: TypeAlias = Mapping[str, Any]
Pairing: TypeAlias = Mapping[str, Any]

# The names of the figures that are shares, from 0 to 1.
SHARES = re.compile(r"reached \d+|first cards.*|.*wins|.*the game")
FIRST_CARDS_A_GAME = 3  # Sushi Go has three rounds
# In a normal distribution, the standard error of a median is 1.253 σ / √n, and the quartiles
# are 1.349 σ apart.
MEDIAN_ERROR = 1.253 / 1.349
# A figure is too rough to match if its interval reaches further than this to either side.
WIDEST_MARGIN = 0.2  # as a share of the published figure
WIDEST_MARGIN_OF_A_SHARE = 0.05  # five percentage points
# Where our rows keep the ends of an interval.
INTERVAL_ENDS = {"mean": ("low", "high"), "median": ("median low", "median high")}


class Claim(NamedTuple):
    """One published figure and ours, ready to print."""

    name: str
    row: str  # the name of our row
    published: str
    ours: str
    games: int  # that we played
    verdict: str


def studies() -> dict[str, Any]:
    """What data/claims.toml says of each study, by the name of its game."""
    return tomllib.loads((shipped("data") / "claims.toml").read_text(encoding="utf-8"))


def study(name: str) -> dict[str, Any]:
    """What data/claims.toml says of the study of this game."""
    known = studies()
    if name not in known:
        raise unknown("study of", name, known)
    return dict(known[name])


def claims(game: str, our_rows: Mapping[str, Row]) -> Iterator[Claim]:
    """The claims of a game's study, each judged by the rows that we have measured."""
    published_rows = {}
    if game in figures.games_with_figures("published"):
        published_rows = figures.stored("published", game)["rows"]
    judged = set()
    for pairing in study(game)["tables"]:
        if "says" in pairing:
            yield _claim_in_words(pairing, our_rows[pairing["ours"]])
            continue
        for claim in _claims_in_figures(pairing, published_rows, our_rows):
            if (claim.name, claim.row) not in judged:
                judged.add((claim.name, claim.row))
                yield claim


def estimate_of(row: Row, key: str) -> Estimate:
    """One figure of a row of ours, with its 95% interval. If it has none, both ends are itself."""
    value = _flattened(row)[key]
    if SHARES.fullmatch(key):
        trials = row["games"]
        if key.startswith("first cards"):
            trials *= FIRST_CARDS_A_GAME
        return statistics.rate(round(value * trials), trials)
    if key in INTERVAL_ENDS:
        low, high = INTERVAL_ENDS[key]
        return Estimate(value, row.get(low, value), row.get(high, value))
    return Estimate(value, value, value)


def _claim_in_words(pairing: Pairing, ours: Row) -> Claim:
    mean = estimate_of(ours, "mean")
    found = f"{figure(mean.value)} ({mean.interval()}) {ours['measure']}"
    if ours["cut off"] == ours["games"]:  # no game ended, so the mean is only the limit on moves
        found = f"over {figure(mean.value)} {ours['measure']}; every game was cut off"
    elif ours["cut off"]:
        found += f"; {ours['cut off']} games cut off"
    return Claim(
        name=pairing["about"],
        row=pairing["ours"],
        published=pairing["says"],
        ours=found,
        games=ours["games"],
        verdict=pairing["verdict"],
    )


def _claims_in_figures(
    pairing: Pairing, published_rows: Mapping[str, Row], our_rows: Mapping[str, Row]
) -> Iterator[Claim]:
    """A claim for each figure that the pairing asks for, in each published row that it fits."""
    for name, theirs in published_rows.items():
        match = re.fullmatch(pairing["published"], name)
        if not match:
            continue
        our_name = match.expand(pairing["ours"])
        for key in _keys_to_compare(pairing, theirs):
            ours = our_rows[our_name]
            is_share = _is_share(ours, key)
            what = f"{key} {ours['measure']}" if key in ("mean", "median") else key
            yield Claim(
                name=f"{name}: {what}",
                row=our_name,
                published=_as_text(_flattened(theirs)[key], is_share),
                ours=_with_interval(estimate_of(ours, key), is_share),
                games=ours["games"],
                verdict=_verdict(pairing, theirs, ours, key),
            )


def _is_share(ours: Row, key: str) -> bool:
    return bool(SHARES.fullmatch(key)) or ours["measure"] == "win"


def _keys_to_compare(pairing: Pairing, theirs: Row) -> list[str]:
    average = "mean" if "mean" in theirs else "median"
    pattern = pairing.get("figures", average)
    return [key for key in _flattened(theirs) if re.fullmatch(pattern, key)]


def _flattened(row: Row) -> dict[str, Any]:
    """The row, with a figure such as "first cards, tempura" for each card in its "first cards"."""
    flat = dict(row)
    for card, share in flat.pop("first cards", {}).items():
        flat[f"first cards, {card}"] = share
    return flat


def _verdict(pairing: Pairing, theirs: Row, ours: Row, key: str) -> str:
    """Two figures match if they differ by no more than their margins of error together.

    But a very wide interval would match almost anything, and so tells us nothing.
    """
    published = _flattened(theirs)[key]
    estimate = estimate_of(ours, key)
    if published < estimate.value:
        our_margin = estimate.value - estimate.low
    else:
        our_margin = estimate.high - estimate.value
    their_margin = _published_margin(theirs, key, estimate, ours["games"])
    tolerance = max(math.hypot(their_margin, our_margin), pairing.get("within", 0))

    if abs(published - estimate.value) <= tolerance:
        widest = WIDEST_MARGIN_OF_A_SHARE if _is_share(ours, key) else WIDEST_MARGIN * published
        is_too_wide = (estimate.high - estimate.low) / 2 > widest
        return "too few games" if is_too_wide else "matches"
    if pairing.get("beats") and estimate.value > published:
        return f"beaten, by {pairing['beats']}"
    return f"differs: {_reason(pairing, ours)}"


def _reason(pairing: Pairing, ours: Row) -> str:
    """What is known of a difference, and then what is guessed.

    In either text, {busiest} stands for the share of our drops that fell on their commonest spot.
    """
    parts = []
    if "why" in pairing:
        parts.append(pairing["why"])
    if "guess" in pairing:
        parts.append(f"our untested guess is that {pairing['guess']}")
    reason = "; ".join(parts) or "the cause is unknown"
    if "landings" in ours:
        busiest = max(ours["landings"]) / sum(ours["landings"])
        reason = reason.format(busiest=f"{busiest:.0%}")
    return reason


def _published_margin(theirs: Row, key: str, ours: Estimate, our_games: int) -> float:
    """Half the width of the published figure's own interval, as far as the study lets us tell."""
    if "games" not in theirs:
        return 0
    if key == "median" and "upper quartile" in theirs:
        spread = theirs["upper quartile"] - theirs["lower quartile"]
        return float(Z * MEDIAN_ERROR * spread / math.sqrt(theirs["games"]))
    # Take it that their games vary as much as ours.
    our_margin = (ours.high - ours.low) / 2
    return our_margin * math.sqrt(our_games / theirs["games"])


def _as_text(value: float, is_share: bool) -> str:
    return f"{value:.1%}" if is_share else figure(value)


def _with_interval(estimate: Estimate, is_share: bool) -> str:
    value, low, high = (_as_text(number, is_share) for number in estimate)
    has_interval = 0 < estimate.high - estimate.low < math.inf
    return f"{value} ({low} to {high})" if has_interval else value
