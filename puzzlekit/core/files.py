"""Stored files: JSON or npz, each with a format name and a version, written atomically."""

import contextlib
import json
import os
import tokenize
import uuid
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlekit.core.errors import FileError
from puzzlekit.core.text import read_text

PathLike: TypeAlias = str | os.PathLike[str]
Fields: TypeAlias = dict[str, Any]
Arrays: TypeAlias = dict[str, NDArray[Any]]

PACKAGE = Path(__file__).resolve().parent.parent
MAX_JSON_BYTES = 500 * 2**20
MAX_ARRAY_BYTES = 8 * 2**30


def shipped(name: str) -> Path:
    """The path of a file or folder that comes with the kit, such as `data` or `start.py`.

    It is inside the package where that is installed, and beside it in a checkout.
    """
    installed = PACKAGE / "shipped"
    root = installed if installed.is_dir() else PACKAGE.parent
    return root / name


@contextlib.contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A file to write that takes the place of `path` only once it is whole."""
    target = Path(path)
    draft = target.parent / f".{uuid.uuid4().hex[:12]}.tmp"
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise FileError(f"Cannot write {target}: {error.strerror}.") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def writable(folder: Path) -> bool:
    """Whether files can be made in `folder`, which is created if need be."""
    # Not tempfile, which can retry for hours in a folder that Windows will not let us write to.
    trial = folder / f".{uuid.uuid4().hex[:12]}.tmp"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        trial.touch()
        trial.unlink()
    except OSError:
        return False
    return True


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode("utf-8"))


def _for_json(value: Any) -> Any:
    """What JSON stores for the NumPy values and paths that it does not know."""
    if isinstance(value, (np.generic, np.ndarray)):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"{type(value).__name__} cannot be stored")


def expect(what: str, value: Any, *kinds: type) -> Any:
    """A stored value, if it is of one of these types. For use under `Format.reading`."""
    if type(value) not in kinds or (type(value) is int and abs(value) >= 2**63):
        raise TypeError(f"{what} cannot be {value!r:.40}")
    return value


@dataclass(frozen=True)
class Format:
    """One kind of stored file."""

    name: str
    version: int

    def dumps(self, fields: Mapping[str, Any], indent: int | None = None) -> str:
        header = {"format": f"puzzlekit {self.name}", "version": self.version}
        return json.dumps({**header, **fields}, default=_for_json, indent=indent) + "\n"

    def write(self, path: PathLike, fields: Mapping[str, Any], indent: int | None = None) -> None:
        write_text(path, self.dumps(fields, indent))

    def read(self, path: PathLike) -> Fields:
        with self.reading(path):
            _refuse_over(MAX_JSON_BYTES, Path(path).stat().st_size, path)
            return self._checked(json.loads(read_text(Path(path))), path)

    def write_arrays(
        self, path: PathLike, fields: Mapping[str, Any], arrays: Arrays, compress: bool = True
    ) -> None:
        save: Any = np.savez_compressed if compress else np.savez
        with replacing(path) as file:
            save(file, header=np.frombuffer(self.dumps(fields).encode(), np.uint8), **arrays)

    def read_arrays(self, path: PathLike) -> tuple[Fields, Arrays]:
        with self.reading(path):
            with zipfile.ZipFile(path) as archive:
                _refuse_over(MAX_ARRAY_BYTES, sum(f.file_size for f in archive.filelist), path)
            with np.load(path, allow_pickle=False) as stored:
                fields = self._checked(json.loads(stored["header"].tobytes()), path)
                return fields, {name: stored[name] for name in stored.files if name != "header"}

    @contextlib.contextmanager
    def reading(self, path: PathLike) -> Iterator[None]:
        """Turn whatever a missing or damaged file raises, bad values too, into one clear error."""
        try:
            yield
        except FileError:
            raise
        except OSError as error:
            raise FileError(f"Cannot read {path}: {error.strerror or error}.") from error
        except _DAMAGE as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else error
            raise FileError(
                f"{path} is damaged, or is not a puzzlekit {self.name} file ({cause})."
            ) from error

    def _checked(self, fields: Any, path: PathLike) -> Fields:
        found = expect("its content", fields, dict)["format"]
        if not str(found).startswith("puzzlekit "):
            raise ValueError(f"its format is {found!r:.40}")
        if found != f"puzzlekit {self.name}":
            raise FileError(f"{path} is a {found} file, not a puzzlekit {self.name} file.")
        if expect("its version", fields["version"], int) > self.version:
            raise FileError(
                f"{path} has format version {fields['version']}, and this puzzlekit reads up to "
                f"version {self.version}. Upgrade puzzlekit to open it."
            )
        return dict(fields)


# What reading a damaged file can raise. The last two come from the header of a NumPy array.
_DAMAGE = (
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    OverflowError,
    EOFError,
    RuntimeError,
    zipfile.BadZipFile,
    zlib.error,
    SyntaxError,
    tokenize.TokenError,
)


def _refuse_over(limit: int, size: int, path: PathLike) -> None:
    if size > limit:
        raise FileError(f"{path} holds {size >> 20:,} MB; the limit is {limit >> 20:,} MB.")
