"""Kernels: functions that numba compiles to machine code, on their first call."""

import functools
from collections.abc import Callable
from typing import Any, Generic, ParamSpec, TypeVar, cast

import numba
from numba.core.registry import CPUDispatcher
from numba.extending import overload

from puzzlekit.core import compile_cache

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


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile `function` on its first call. It may not allocate arrays."""
    return cast(Callable[P, R], _Kernel(function, OPTIONS))


def inline_kernel(function: Callable[P, R]) -> Callable[P, R]:
    """A kernel that is always pasted into its callers: for the few on the hottest paths."""
    return cast(Callable[P, R], _Kernel(function, INLINE))


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], options: dict[str, Any]) -> None:
        super().__init__(function, targetoptions=options)
        self._cache = compile_cache.for_function(function)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Compile a callee once, where numba would do so for each constant that it is passed."""
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), kws)


class Polymorphic(Generic[P, R]):
    """`functools.singledispatch` for kernels, on the NamedTuple class of the first argument.

    The choice is made while compiling, so one loop serves a table and a network at full speed.
    `default` is the version for a class that has registered none.
    """

    def __init__(
        self, declaration: Callable[P, R], default: Callable[..., R] | None = None
    ) -> None:
        self.call = declaration
        self._versions: dict[type, Callable[..., R]] = {}

        @functools.wraps(declaration)
        def choose(*types: Any) -> Callable[..., R] | None:
            return self._versions.get(types[0].instance_class, default)

        overload(declaration, jit_options=INLINE, strict=False)(choose)

    def register(self, kind: type) -> Callable[[Callable[..., R]], Callable[..., R]]:
        """A decorator for the version that is used when the first argument is of this class."""
        return lambda version: self._versions.setdefault(kind, version)
