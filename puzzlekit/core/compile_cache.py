"""Keep compiled kernels on disk, in a cache that cannot go stale.

numba checks only the file that a kernel is defined in, so it misses a change to a callee in
another file. Here the cache folder is named after all the code that a kernel may use: the files
in its own folder, and the files of puzzlekit that those import. Comments and docstrings do not
count, and nor does the place where the kit is installed.
"""

import ast
import contextlib
import functools
import hashlib
import inspect
import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, NullCache, _CacheLocator

from puzzlekit.core.files import PACKAGE, writable

WITH_DOCSTRINGS = (ast.Module, ast.ClassDef, ast.FunctionDef)


class _Source(NamedTuple):
    modified: int  # the file's time stamp when it was read
    code: str
    imports: list[Path]


class _Locator(_CacheLocator):
    """Tells numba where to keep the machine code of one function."""

    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._py_file = file
        self._folder = _cache_folder(Path(file).resolve().parent)
        self._line = function.__code__.co_firstlineno

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator":
        return cls(py_func, py_file)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> int:
        return 0  # the folder's name already tells one version of the source from another

    def get_disambiguator(self) -> str:
        return str(self._line)


class _Storage(CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _ForgivingCache(FunctionCache):
    """A cache only saves time, so no fault in it may stop a program."""

    _impl_class = _Storage

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            code = super().load_overload(sig, target_context)  # type: ignore[no-untyped-call]
        except Exception:  # a damaged pickle can raise almost anything
            with contextlib.suppress(OSError):
                self.flush()  # or a damaged index would make every later save fail
            return None
        # Two processes that save at once can leave the code for other arguments under this name.
        return code if code and tuple(code.signature.args) == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)  # type: ignore[no-untyped-call]


def cache_root() -> Path:
    return Path(os.environ.get("PUZZLEKIT_CACHE") or platformdirs.user_cache_dir("puzzlekit"))


def cache_folders() -> list[Path]:
    """The folders of the cache that belong to the kit's source as it is now."""
    with_kernels = [PACKAGE / "core", *PACKAGE.glob("games/*/kernels")]
    folders = map(_cache_folder, with_kernels)
    return [folder for folder in folders if folder is not None]


def for_function(function: Callable[..., Any]) -> Any:
    """The cache in which numba is to keep the machine code of `function`."""
    if _cache_folder(Path(inspect.getfile(function)).resolve().parent) is None:
        return NullCache()
    return _ForgivingCache(function)


def _cache_folder(source_folder: Path) -> Path | None:
    """Where the kernels of this folder keep their machine code; None if it must not be kept."""
    sources, digest = _sources_used_by(source_folder)
    for path, source in sources.items():
        if not path.exists() or path.stat().st_mtime_ns != source.modified:
            return None  # edited under a running process, which may now hold a mix of versions
    return _if_writable(cache_root() / digest)


@functools.cache
def _sources_used_by(folder: Path) -> tuple[dict[Path, _Source], str]:
    """The folder's files and all that they import, and a hash of their code."""
    sources: dict[Path, _Source] = {}
    waiting = list(folder.glob("[!.]*.py"))  # a hidden file may be an editor's unreadable lock
    while waiting:
        path = waiting.pop()
        if path not in sources and path != Path(__file__).resolve():
            sources[path] = _as_first_read(path)
            waiting += sources[path].imports
    code = "\n".join(path.name + sources[path].code for path in sorted(sources))
    return sources, hashlib.sha256(code.encode()).hexdigest()[:12]


@functools.cache
def _as_first_read(path: Path) -> _Source:
    """The source that this process runs, which an upgrade may since have replaced on disk."""
    modified = path.stat().st_mtime_ns
    tree = ast.parse(path.read_bytes())
    imports: list[Path] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            imports += _files_imported_by(node)
        elif isinstance(node, WITH_DOCSTRINGS) and ast.get_docstring(node) is not None:
            del node.body[0]
    return _Source(modified, ast.dump(tree), imports)


def _files_imported_by(statement: ast.ImportFrom) -> Iterator[Path]:
    """In `from a.b import c`, the module is a/b.py, or else a/b/c.py."""
    top, *rest = (statement.module or "").split(".")
    if top != PACKAGE.name:
        return
    module = PACKAGE.joinpath(*rest)
    for candidate in [module, *(module / alias.name for alias in statement.names)]:
        if candidate.with_suffix(".py").is_file():
            yield candidate.with_suffix(".py")


@functools.cache
def _if_writable(folder: Path) -> Path | None:
    return folder if writable(folder) else None
