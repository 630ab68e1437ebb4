"""Counting bits in a kernel, each in one machine instruction."""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic

from puzzlekit.core.compiled import inline_kernel

instruction: Callable[..., Callable[[int], int]] = intrinsic


@instruction
def _ones(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@instruction
def _leading_zeros(typing: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@inline_kernel
def count(bits: int) -> int:
    """The number of bits that are set."""
    return _ones(bits)


@inline_kernel
def length(bits: int) -> int:
    """One more than the index of the highest bit that is set; 0 if none is."""
    return 64 - _leading_zeros(bits)


@inline_kernel
def lowest(bits: int) -> int:
    """The index of the lowest bit that is set."""
    bits_below_it = ~bits & (bits - 1)
    return count(bits_below_it)
