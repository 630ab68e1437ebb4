"""Tell whether an agent has changed anything that it holds."""

import hashlib
import io
from typing import Any

import cloudpickle
import numpy as np

LARGE_ARRAY = 100_000  # bytes


def fingerprint(thing: object) -> bytes:
    """A hash of all that would be sent with `thing` to another process.

    For a function, that includes its closure and the notebook's variables that it uses.
    """
    file = io.BytesIO()
    _Pickler(file).dump(thing)
    return hashlib.sha256(file.getbuffer()).digest()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def persistent_id(self, thing: Any) -> int | None:
        """A large array, such as a network, counts by a checksum. That is far quicker."""
        if not isinstance(thing, np.ndarray) or thing.nbytes < LARGE_ARRAY or thing.dtype.hasobject:
            return None
        as_bytes = thing.ravel().view(np.uint8)
        whole_words = len(as_bytes) // 8 * 8
        return int(as_bytes[:whole_words].view(np.uint64).sum()) + int(as_bytes[whole_words:].sum())
