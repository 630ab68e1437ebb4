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
    return sorted(path.stem for path in (shipped("data") / kind).glob("*.json"))


def stored(kind: str, game: str) -> dict[str, Any]:
    if game not in games_with_figures(kind):
        raise unknown(f"game with {kind} figures called", game, games_with_figures(kind))
    return FIGURES.read(shipped("data") / kind / f"{game}.json")


def _table(kind: str, game: str) -> "pd.DataFrame":
    import pandas as pd

    figures = stored(kind, str(game))
    table = pd.DataFrame(list(figures["rows"].values()), list(figures["rows"]))
    table.attrs["source"] = figures["source"]
    return table
