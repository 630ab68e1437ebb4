"""How the result of a stopped run says that it is partial, wherever it is shown."""

from typing import TYPE_CHECKING

from puzzlekit.draw.plot_style import GREY
from puzzlekit.draw.plots import Plot

if TYPE_CHECKING:
    import pandas as pd

LABEL = "Partial: the run was stopped"


def note(how_far: str) -> str:
    """The sentence for a summary. `how_far` is such as "3 of 10 games"."""
    return f"Interrupted after {how_far}, so this result is partial."


def table(rows: "pd.DataFrame") -> "pd.DataFrame":
    """The table, with the label in its top left corner and `attrs["interrupted"]` set."""
    rows.columns.name = LABEL
    rows.attrs["interrupted"] = True
    return rows


def plot(drawn: Plot) -> Plot:
    """The plot, with the label as its title."""
    drawn.figure.suptitle(LABEL, color=GREY)
    return Plot(drawn.figure, f"{drawn.description}. {LABEL}", drawn.finding)
