"""Keep several sandboxes busy at once."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import TypeVar

from puzzlekit.draw.live import Progress

T = TypeVar("T")


def run_in_threads(
    label: str,
    task: Callable[[T], object],
    items: Sequence[T],
    jobs: int,
    cancelled: threading.Event,
) -> None:
    """Call `task` on every item, with a progress bar. An error or a Ctrl-C sets `cancelled`.

    Threads are enough to use every core, as each of them only waits for a sandbox's process.
    """
    with ThreadPoolExecutor(jobs) as pool, Progress(label, len(items), "done") as progress:
        try:
            futures = [pool.submit(task, item) for item in items]
            for future in as_completed(futures):
                future.result()
                progress.advance()
        except BaseException:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
            raise
