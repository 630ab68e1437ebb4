"""How the scoreboard looks: for each game, the learner's own games and a ranking of players."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from puzzlekit.draw.direction import isolated
from puzzlekit.draw.markup import Html, figure, paragraph, stack, table
from puzzlekit.draw.meters import BLUE, GREY, RULE, meter, small_print
from puzzlekit.game import title_of

YOU = "★ you"
CELL_STYLE = f"padding:6px 8px;border:none;border-top:{RULE};vertical-align:top"


class Line(NamedTuple):
    """One player's line in the table of a game."""

    player: str
    whose: str
    mean: float
    interval: str
    games: str


class Tile(NamedTuple):
    """A figure in large type, between its name and a remark."""

    name: str
    value: str
    remark: str = ""

    def __str__(self) -> str:
        text = f"{self.name}: {self.value}"
        return f"{text} ({self.remark})" if self.remark else text


class Tally(NamedTuple):
    """Some figures about the games that a learner has played by hand."""

    player: str
    tiles: list[Tile]


def ranking(
    spec: str, measure: str, lines: Sequence[Line], tallies: Sequence[Tally], notes: Sequence[str]
) -> Html:
    """A game's part of the scoreboard."""
    ranked = sorted(lines, key=lambda line: -line.mean)
    parts = stack(
        _title(spec),
        *map(_tally, tallies),
        _table(measure, ranked),
        *map(paragraph, notes),
    )
    style = "max-width:620px;margin:8px 0 24px;font-size:14px;line-height:1.35"
    return Html(f'<div style="{style}">{parts.markup}</div>', f"{parts.text}\n")


def folded(title: str, rankings: Sequence[Html]) -> Html:
    """Rankings that show when their title is clicked."""
    inside = stack(*rankings)
    summary = f'<summary style="cursor:pointer;font-weight:600">{escape(title)}</summary>'
    return Html(f"<details>{summary}{inside.markup}</details>", inside.text)


def _title(spec: str) -> Html:
    name, _, options = spec.partition(":")
    markup = f'<span style="font-size:20px;font-weight:600">{escape(title_of(name))}</span>'
    if options:
        markup += f" with {escape(options.replace(',', ', '))}"
    return Html(f'<div style="margin-bottom:6px">{markup}</div>', spec)


def _tally(tally: Tally) -> Html:
    title = tally.player[:1].upper() + tally.player[1:]
    tiles = "".join(map(_tile, tally.tiles))
    style = "display:flex;flex-wrap:wrap;gap:6px;margin:4px 0 10px"
    markup = f'<div>{isolated(title)}</div><div style="{style}">{tiles}</div>'
    return Html(markup, f"{title}. {'. '.join(map(str, tally.tiles))}.")


def _tile(tile: Tile) -> str:
    style = f"flex:1 1 auto;padding:6px 10px;border-radius:8px;background:rgba({BLUE},0.15)"
    value = f'<div style="font-size:18px;font-weight:600">{escape(tile.value)}</div>'
    return f'<div style="{style}">{small_print(tile.name)}{value}{small_print(tile.remark)}</div>'


def _table(measure: str, ranked: Sequence[Line]) -> Html:
    """Two columns, so that it fits a phone. As text it has a column for each figure."""
    header_style = "padding:4px 8px;border:none;font-weight:600"
    header = (
        f'<tr style="background:none">'
        f'<th scope="col" style="{header_style};text-align:left">player</th>'
        f'<th scope="col" style="{header_style};text-align:right;width:34%">'
        f"mean {escape(measure)}{small_print('95% interval')}</th></tr>"
    )
    rows = "".join(_row(line, top_mean=ranked[0].mean) for line in ranked)
    style = "width:100%;margin:0;border-collapse:collapse;table-layout:fixed;font-size:14px"
    markup = f'<table style="{style}"><thead>{header}</thead><tbody>{rows}</tbody></table>'
    names = ["player", "whose", f"mean {measure}", "95% interval", "games"]
    return Html(markup, table(names, ranked, left=2).text)


def _row(line: Line, top_mean: float) -> str:
    is_yours = line.whose == YOU
    background = f"rgba({BLUE},0.15)" if is_yours else "none"
    weight = 600 if is_yours else 400
    bar = ""
    if top_mean > 0:
        bar = meter(max(0, line.mean) / top_mean, BLUE if is_yours else GREY)
    return (
        f'<tr style="background:{background}">'
        f'<th scope="row" style="{CELL_STYLE};text-align:left;font-weight:{weight}">'
        f"{isolated(line.player)}{small_print(_about(line))}{bar}</th>"
        f'<td style="{CELL_STYLE};text-align:right;font-weight:600">'
        f"{figure(line.mean)}{small_print(line.interval)}</td></tr>"
    )


def _about(line: Line) -> str:
    """Such as "the kit · 100 games (2 cut off)"."""
    if not line.games:
        return line.whose
    count, _, remark = line.games.partition(" ")
    noun = "game" if count == "1" else "games"
    return f"{line.whose} · {count} {noun} {remark}".strip()
