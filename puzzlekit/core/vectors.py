"""Adding up rows of a table in a kernel, each row in one vector operation.

numba would keep the running sum of a plain loop in memory, which is several times slower. The
rows are added in order, so every processor gets the same sum.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

instruction: Callable[..., Callable[[Any, Any, int, Any], None]] = intrinsic

ROW_LENGTH = 16  # 32-bit floats, which fill one line of the processor's cache
FLOAT_BYTES = 4


@instruction
def sum_rows(typing: Any, table: Any, indices: Any, count: Any, total: Any) -> Any:
    """Set `total` to `table[indices[:count]].sum(axis=0)`. Only a kernel can call this."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row_type = ir.VectorType(ir.FloatType(), ROW_LENGTH)
        table_data = context.make_array(table)(context, builder, arguments[0]).data
        index_data = context.make_array(indices)(context, builder, arguments[1]).data
        total_data = context.make_array(total)(context, builder, arguments[3]).data
        rows = builder.bitcast(table_data, row_type.as_pointer())
        running = cgutils.alloca_once_value(builder, ir.Constant(row_type, None))
        with cgutils.for_range(builder, arguments[2]) as loop:
            index = builder.load(builder.gep(index_data, [loop.index]))
            row = builder.load(builder.gep(rows, [index]), align=FLOAT_BYTES)
            builder.store(builder.fadd(builder.load(running), row), running)
        result = builder.bitcast(total_data, row_type.as_pointer())
        builder.store(builder.load(running), result, align=FLOAT_BYTES)
        return context.get_dummy_value()

    return types.void(table, indices, types.int64, total), generate
