"""Stored figures: what the studies published, and what we measured on longer runs."""

from typing import TYPE_CHECKING, Any

from puzzlekit.core.errors import unknown
from puzzlekit.core.files import Format, shipped

if TYPE_CHECKING:
    import pandas as pd

FIGURES = Format("figures", 1)


def published(game: str) -> "pd.DataFrame":
    """The figures of the game's study, with a row for each agent. `.attrs["source"]` cites it."""
    return _table("published", game)


def measured(game: str) -> "pd.DataFrame":
    """Our own longer runs. Each row holds the commands that made it."""
    return _table("measured", game)


def games_with_figures(kind: str) -> list[str]:
    """The games that have figures of a kind, which is "published" or "measured"."""
    return sorted(path.stem for path in (shipped("data") / kind).glob("*.json"))


def stored(kind: str, game: str) -> dict[str, Any]:
    """A game's file of figures: its `source`, its `rows`, and those to put on the `scoreboard`."""
    games = games_with_figures(kind)
    if game not in games:
        raise unknown(f"game with {kind} figures called", game, games)
    return FIGURES.read(shipped("data") / kind / f"{game}.json")


def _table(kind: str, game: str) -> "pd.DataFrame":
    import pandas as pd

    figures = stored(kind, str(game))
    rows = figures["rows"]
    table = pd.DataFrame(list(rows.values()), index=list(rows))
    table.attrs["source"] = figures["source"]
    return table
