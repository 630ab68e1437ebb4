"""Sending work to a Dask cluster, through joblib."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from puzzlekit.core.errors import PuzzlekitError
from puzzlekit.core.extras import require

CONNECTING_SECONDS = 15
_in_use = ContextVar("cluster", default=False)


def in_use() -> bool:
    return _in_use.get()


@contextlib.contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Inside this, evaluations, evolution and sweeps run on that scheduler's workers.

    With None, they run here. Each worker needs the same puzzlekit.
    """
    if address is None:
        yield
        return
    require("cluster")
    import joblib
    from distributed import Client

    try:
        client = Client(address, timeout=CONNECTING_SECONDS)
    except (OSError, ValueError, TypeError) as error:
        raise PuzzlekitError(f"No Dask scheduler answers at {address}: {error}") from None
    with client, joblib.parallel_config("dask", wait_for_workers_timeout=60):
        token = _in_use.set(True)
        try:
            yield
        finally:
            _in_use.reset(token)
