"""Let `pk.games.tetris` work after a plain `import puzzlekit`, without loading it in advance."""

import importlib
from collections.abc import Callable
from importlib.util import find_spec
from types import ModuleType


def submodules(package: str) -> Callable[[str], ModuleType]:
    """A `__getattr__` for a package, which imports a submodule when it is first asked for."""

    def import_submodule(name: str) -> ModuleType:
        if not name.isidentifier() or name.startswith("_") or not find_spec(f"{package}.{name}"):
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{name}")

    return import_submodule
