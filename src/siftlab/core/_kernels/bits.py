"""Bit operations on 64-bit words. In compiled code, each is one LLVM instruction."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

INFINITY_BITS = 0x7FF0_0000_0000_0000  # to_bits(inf)
_ZERO_IS_DEFINED = ir.IntType(1)(0)  # LLVM's is_zero_poison=false: a zero word has 64 zero bits


def _register_intrinsic[F: Callable[..., Any]](
    argument_type: types.Type, return_type: types.Type, emit: Callable[[ir.IRBuilder, ir.Value], ir.Value]
) -> Callable[[F], F]:
    """Make compiled code replace calls to the decorated Python function with the IR that `emit` builds."""

    def decorator(function: F) -> F:
        type_callable(function)(lambda context: lambda value: return_type(argument_type))
        lower_builtin(function, argument_type)(
            lambda context, builder, signature, arguments: emit(builder, arguments[0])
        )
        return function

    return decorator


@_register_intrinsic(types.uint64, types.int64, lambda builder, word: builder.ctpop(word))
def count_set_bits(word: int) -> int:
    return int(word).bit_count()


@_register_intrinsic(types.uint64, types.int64, lambda builder, word: builder.ctlz(word, _ZERO_IS_DEFINED))
def count_leading_zeros(word: int) -> int:
    return 64 - int(word).bit_length()


@_register_intrinsic(types.uint64, types.int64, lambda builder, word: builder.cttz(word, _ZERO_IS_DEFINED))
def count_trailing_zeros(word: int) -> int:
    lowest_bit = int(word) & -int(word)
    return lowest_bit.bit_length() - 1 if word else 64


@_register_intrinsic(
    types.float64, types.int64, lambda builder, value: builder.bitcast(value, ir.IntType(64))
)
def to_bits(value: float) -> int:
    """Reinterpret a float64 as an int64. For value >= 0 this is monotonic, and roughly logarithmic.

    LLVM vectorizes a minimum or maximum over integers, but not over floats.
    """
    return int(np.float64(value).view(np.int64))


@_register_intrinsic(types.int64, types.float64, lambda builder, bits: builder.bitcast(bits, ir.DoubleType()))
def from_bits(bits: int) -> float:
    """Reinterpret an int64 as a float64: the inverse of `to_bits`."""
    return np.int64(bits).view(np.float64)
