"""Compile kernels with numba, into a cache that cannot go stale.

numba checks only the file that a kernel is defined in, so it misses a change to a callee in
another file. Here the cache folder is named after all the source that a kernel may call: its own
folder, and this one.
"""

import functools
import hashlib
import inspect
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
import platformdirs
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from puzzlekit.core.files import writable

P = ParamSpec("P")
R = TypeVar("R")

# Kernels work in arrays that they are handed. Without numba's reference counting (_nrt), which
# is atomic, calls between kernels cost nothing. Without the GIL, threads can share a network.
OPTIONS: dict[str, Any] = {
    "nopython": True,
    "nogil": True,
    "_nrt": False,
    "no_cfunc_wrapper": True,
    "error_model": "numpy",
}
INLINE: Any = {**OPTIONS, "forceinline": True}
CORE = Path(__file__).parent


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` on its first call. It may not allocate arrays."""
    return _cached(function, _Kernel(function, targetoptions=OPTIONS))


def inline_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is always pasted into its callers: for the few on the hottest paths."""
    return _cached(function, _Kernel(function, targetoptions=INLINE))


class _Kernel(CPUDispatcher):
    """numba compiles a callee again for each constant that it is passed. This compiles it once."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class Polymorphic(Generic[P, R]):
    """`functools.singledispatch` for kernels, on the NamedTuple class of the first argument.

    The choice is made while compiling, so one loop serves a table and a network at full speed.
    """

    def __init__(self, declaration: Callable[P, R]) -> None:
        self.call = declaration
        self._versions: dict[type, Callable[..., R]] = {}

        @functools.wraps(declaration)
        def choose(*types: Any) -> Callable[..., R]:
            return self._versions[types[0].instance_class]

        overload(declaration, jit_options=INLINE, strict=False)(choose)

    def register(self, kind: type) -> Callable[[Callable[..., R]], Callable[..., R]]:
        return lambda version: self._versions.setdefault(kind, version)


def cache_root() -> Path:
    return Path(os.environ.get("PUZZLEKIT_CACHE") or platformdirs.user_cache_dir("puzzlekit"))


def cache_folders() -> list[Path]:
    """Those that hold code for the source as it is now."""
    folders = (_cache_folder(package) for package in (CORE, *CORE.parent.glob("games/*/")))
    return [folder for folder in folders if folder is not None]


def _cached(function: Callable[P, R], dispatcher: Any) -> Callable[P, R]:
    folder = _cache_folder(Path(inspect.getfile(function)).parent)
    if folder is not None:
        config: Any = numba.config
        usual, config.CACHE_DIR = config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            config.CACHE_DIR = usual
    return cast(Callable[P, R], dispatcher)


def _cache_folder(package: Path) -> Path | None:
    """Where this version of a folder's kernels keeps its code; None if it must not be kept."""
    stamps, digest = _as_first_seen(package)
    if stamps != _stamps(package):
        return None  # edited under a running process, which may now hold a mix of versions
    both = hashlib.sha256(digest + _as_first_seen(CORE)[1])
    return _if_writable(cache_root() / both.hexdigest()[:12])


@functools.cache
def _as_first_seen(package: Path) -> tuple[dict[Path, int], bytes]:
    """The source that this process runs, which an upgrade may since have replaced on disk."""
    stamps = _stamps(package)
    return stamps, hashlib.sha256(b"".join(map(Path.read_bytes, sorted(stamps)))).digest()


def _stamps(package: Path) -> dict[Path, int]:
    # Hidden files are an editor's locks and the like, and may not even be readable.
    return {source: source.stat().st_mtime_ns for source in package.glob("[!.]*.py")}


@functools.cache
def _if_writable(folder: Path) -> Path | None:
    return folder if writable(folder) else None
