"""Asking the processor to fetch from memory what a kernel will soon need.

A read that misses the cache takes as long as hundreds of additions. A prefetch starts the read and
does not wait for it, so that many can be under way at once. It never changes a result.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

instruction: Callable[..., Callable[[Any, Any], None]] = intrinsic

# The settings that LLVM's `prefetch` takes after the address.
FOR_READING = 0
INTO_EVERY_CACHE = 3
AS_DATA = 1


@instruction
def prefetch_item(typing: Any, array: Any, index: Any) -> Any:
    """Start to fetch `array.flat[index]`. Only a kernel can call this."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first_item = context.make_array(array)(context, builder, arguments[0]).data
        item = builder.gep(first_item, [arguments[1]])
        address = builder.bitcast(item, ir.IntType(8).as_pointer())
        operands = [address]
        for setting in (FOR_READING, INTO_EVERY_CACHE, AS_DATA):
            operands.append(ir.Constant(ir.IntType(32), setting))
        kind = ir.FunctionType(ir.VoidType(), [operand.type for operand in operands])
        builder.call(builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind), operands)
        return context.get_dummy_value()

    return types.void(array, index), generate
