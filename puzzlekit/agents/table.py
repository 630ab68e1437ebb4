"""Value functions that are tables."""

from collections.abc import Callable, Hashable
from typing import Any, Protocol

import numpy as np


class Values(Protocol):
    """A value function: a table, or a sum of weights such as an n-tuple network.

    `V[key]` reads a value. `V.nudge(key, amount)` is `V[key] += amount`, in a form that a sum
    can offer too: it shares the amount out among the weights that make up that value.
    """

    def __getitem__(self, key: Any, /) -> float: ...

    def nudge(self, key: Any, amount: float, /) -> None: ...


class Table(dict[Hashable, float]):
    """A dict of values in which whatever has not been stored is worth 0."""

    def __missing__(self, key: Hashable) -> float:
        return 0.0

    def nudge(self, key: Hashable, amount: float) -> None:
        """Add `amount` to the value of `key`."""
        self[key] += amount

    def __repr__(self) -> str:
        return f"<Table of {len(self):,} values>"


class SummaryTable(Table):
    """State aggregation: moves with the same `summary(state, action)` share `Q[state, action]`."""

    def __init__(self, summary: Callable[[Any, Any], Hashable]) -> None:
        self.summary = summary

    def __getitem__(self, key: Any) -> float:
        return self.get(self._entry(key), 0.0)

    def __setitem__(self, key: Any, value: float) -> None:
        super().__setitem__(self._entry(key), value)

    def _entry(self, key: Any) -> Hashable:
        entry = self.summary(*key)
        return tuple(entry) if isinstance(entry, (list, np.ndarray)) else entry

    # A dict is otherwise copied through __setitem__, which would summarise each summary.
    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.summary,), dict(self.items())

    def __setstate__(self, values: dict[Hashable, float]) -> None:
        self.update(values)
