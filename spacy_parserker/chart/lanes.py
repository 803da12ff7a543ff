"""A Numba type that holds one score for each bit, in vector registers.

A loop over 16 bits is too short for LLVM to vectorise by itself; saying it outright
makes the kernels several times faster. ``Lanes`` has + - * / with other lanes and
with numbers, and the functions below. They exist only inside compiled code.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numba.extending import models, overload, register_model

intrinsic: Any = extending.intrinsic  # Its own type does not drop the first argument.
Typed = tuple[Any, Callable[..., Any]]  # An intrinsic's signature, and its code generator.


class Lanes(types.Type):
    def __init__(self, dtype: types.Float, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"Lanes({dtype}, {count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        element = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, lanes.count))


@intrinsic
def load(_: Any, bits: Any, table: Any, row: Any, column: Any) -> Typed:
    """``table[row, column]`` of a contiguous table. ``bits`` has an entry a lane."""
    lanes = Lanes(table.dtype, len(bits))

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, lanes, table, *args[1:]), align=4)

    return lanes(bits, table, types.intp, types.intp), emit


@intrinsic
def store(_: Any, table: Any, row: Any, column: Any, lanes: Any) -> Typed:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[3], _address(context, builder, lanes, table, *args[:3]), align=4)

    return types.none(table, types.intp, types.intp, lanes), emit


def _address(context: Any, builder: Any, lanes: Lanes, kind: Any, table: Any, *cell: Any) -> Any:
    array = context.make_array(kind)(context, builder, table)
    first = cgutils.get_item_pointer(context, builder, kind, array, [*cell, cgutils.intp_t(0)])
    return builder.bitcast(first, context.get_value_type(lanes).as_pointer())


def _lanewise(operation: Callable[[Any, Any, Any], Any]) -> Any:
    """An intrinsic of two operands. One may be a number, which every lane gets."""

    def typer(_: Any, a: Any, b: Any) -> Typed:
        lanes = a if isinstance(a, Lanes) else b

        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            vector = context.get_value_type(lanes)
            operands = []
            for value, kind in zip(args, (a, b), strict=True):
                if kind != lanes:
                    number = context.cast(builder, value, kind, lanes.dtype)
                    one = builder.insert_element(vector(None), number, cgutils.int32_t(0))
                    value = builder.shuffle_vector(one, one, _indices([0] * lanes.count))
                operands.append(value)
            return operation(builder, *operands)

        return lanes(a, b), emit

    return intrinsic(typer)


def _across_lanes(operation: Callable[[Any, Any, Any], Any], identity: float) -> Any:
    """An intrinsic that folds the lanes into one number, by halves."""

    def typer(_: Any, lanes: Any) -> Typed:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
            value, count = args[0], lanes.count
            while count > 1:
                half, padding = (count + 1) // 2, value.type(identity)
                low = builder.shuffle_vector(value, padding, _indices(range(half)))
                high = builder.shuffle_vector(value, padding, _indices(range(half, 2 * half)))
                value, count = operation(builder, low, high), half
            return builder.extract_element(value, cgutils.int32_t(0))

        return lanes.dtype(lanes), emit

    return intrinsic(typer)


def _indices(values: Any) -> Any:
    return ir.VectorType(cgutils.int32_t, len(values))(list(values))


def _define(symbol: Callable[..., Any], operation: Callable[[Any, Any, Any], Any]) -> None:
    function = _lanewise(operation)

    # Numba wants the same annotations here as on the lambda, which can have none.
    def implement(a, b):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return lambda a, b: function(a, b)
        return None

    overload(symbol)(implement)


_define(operator.add, ir.IRBuilder.fadd)
_define(operator.sub, ir.IRBuilder.fsub)
_define(operator.mul, ir.IRBuilder.fmul)
_define(operator.truediv, ir.IRBuilder.fdiv)
maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
total = _across_lanes(ir.IRBuilder.fadd, 0.0)
product = _across_lanes(ir.IRBuilder.fmul, 1.0)
