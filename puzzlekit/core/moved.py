"""Keep the names of earlier releases working. `moved.toml`, beside this file, lists them.

A notebook, or an entry that `pk.pack` wrote, imports a name from the module where it used to be.
The finder here answers those imports, so no file has to stay behind in an old place.
"""

import importlib
import pkgutil
import sys
import tomllib
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

MODULES: dict[str, str] = _TABLE["modules"]
NAMES: dict[str, dict[str, str]] = _TABLE["names"]
SETTINGS: dict[str, str] = _TABLE["settings"]


def install() -> None:
    # Ours comes first. An upgrade that was unpacked over an earlier release leaves that
    # release's files behind, and they must not be imported.
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _MovedModule(), is_package=True)
        if name not in NAMES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:
            spec.loader = _ModuleWithOldNames(name, spec.origin)
        return spec


class _MovedModule(Loader):
    """Makes a module under the old name, with all that its successor holds."""

    def exec_module(self, module: ModuleType) -> None:
        successor = importlib.import_module(MODULES[module.__name__])
        for name in _public_names(successor):
            setattr(module, name, getattr(successor, name))
        _add_old_names(module)


class _ModuleWithOldNames(SourceFileLoader):
    """Loads a module that is still there, but that has lost or renamed something."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_old_names(module)


def _add_old_names(module: ModuleType) -> None:
    """Each is looked up only when it is asked for, since its new home may import `module`."""
    old_names = NAMES.get(module.__name__, {})

    def look_up(name: str) -> Any:
        if name not in old_names:
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
        return pkgutil.resolve_name(old_names[name])

    vars(module).update(__getattr__=look_up, __all__=[*_public_names(module), *old_names])


def _public_names(module: ModuleType) -> list[str]:
    return [name for name in vars(module) if not name.startswith("_")]
