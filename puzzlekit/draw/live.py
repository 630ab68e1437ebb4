"""Progress while work runs: a bar in a terminal; in a notebook, a bar and perhaps a live plot.

It uses a plain output that is updated and then emptied, not a widget, so nothing broken is
left in a saved notebook. PUZZLEKIT_PROGRESS=0 turns it off.
"""

import math
import os
import sys
import time
from collections.abc import Callable
from html import escape
from typing import Any, Self

from puzzlekit.draw.markup import Html
from puzzlekit.draw.plots import Plot

QUIET_SECONDS = 0.5  # work that is done sooner shows nothing
BAR_SECONDS = 0.2  # between updates of the bar
PLOTTING_SHARE = 0.05  # the share of the time that may go on redrawing the plot
LONGEST_PLOT_WAIT = 3.0  # seconds


def in_notebook() -> bool:
    """Whether this code runs in a Jupyter kernel."""
    if "IPython" not in sys.modules:
        return False
    shell = sys.modules["IPython"].get_ipython()
    return hasattr(shell, "kernel")


def announce(output: object) -> None:
    """Show something now, in a notebook or a terminal."""
    if in_notebook():
        from IPython.display import display

        display(output)
    else:
        print(output)


class Progress:
    """A progress bar. Use it in a `with` block, and call `advance` as the work gets done.

    In a notebook, `plot` is called from time to time, and its result is shown under the bar.
    """

    def __init__(
        self,
        label: str,
        total: int,
        unit: str,
        done: int = 0,
        plot: Callable[[], Plot] | None = None,
    ) -> None:
        self.label = label
        self.total = total
        self.unit = unit
        self.done = done
        self._plot = plot
        self._started = time.monotonic()
        self._done_at_start = done
        turned_off = os.environ.get("PUZZLEKIT_PROGRESS") == "0"
        self._bar_due = math.inf if turned_off else self._started + QUIET_SECONDS
        self._plot_due = self._bar_due
        self._displays: dict[str, Any] = {}  # IPython's handles, by which outputs are updated
        self._terminal_bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for handle in self._displays.values():
            handle.update({"text/plain": ""}, raw=True)
        if self._terminal_bar is not None:
            self._terminal_bar.close()

    def advance(self, amount: int = 1) -> None:
        """Count some more of the work as done, and redraw if it is time to."""
        self.done += amount
        now = time.monotonic()
        if now < self._bar_due:
            return
        self._bar_due = now + BAR_SECONDS
        if in_notebook():
            self._update_notebook(now)
        else:
            self._update_terminal()

    def _update_notebook(self, now: float) -> None:
        self._display("bar", self._bar(now))
        if self._plot and now >= self._plot_due:
            started = time.thread_time()
            self._display("plot", self._plot())
            plotting_seconds = time.thread_time() - started
            self._plot_due = now + min(LONGEST_PLOT_WAIT, plotting_seconds / PLOTTING_SHARE)

    def _bar(self, now: float) -> Html:
        seconds_each = (now - self._started) / max(1, self.done - self._done_at_start)
        seconds_left = max(0, self.total - self.done) * seconds_each
        wait = f"{seconds_left / 60:.0f} min" if seconds_left > 100 else f"{seconds_left:.0f} s"
        text = f"{self.label}: {self.done:,} of {self.total:,} {self.unit}, about {wait} left"
        bar = f'<progress value="{self.done}" max="{self.total}" style="width:220px"></progress>'
        return Html(f"{bar} {escape(text)}", text)

    def _display(self, name: str, output: object) -> None:
        """Show an output in the place of the last one of this name."""
        from IPython.display import display

        if name in self._displays:
            self._displays[name].update(output)
        else:
            self._displays[name] = display(output, display_id=True)

    def _update_terminal(self) -> None:
        if self._terminal_bar is None:
            from tqdm import tqdm

            self._terminal_bar = tqdm(
                desc=self.label,
                total=self.total,
                initial=self.done,
                unit=f" {self.unit}",
                leave=False,
                disable=None,  # off unless someone is watching
            )
        self._terminal_bar.update(self.done - self._terminal_bar.n)
