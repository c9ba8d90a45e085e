"""Decorators that compile functions with numba. Under NUMBA_DISABLE_JIT=1 they return the function unchanged.

Allocating arrays inside a kernel adds to its compile time, so callers usually pass in outputs and buffers.
"""

from collections.abc import Callable
from math import prod
from typing import Any, cast

import numpy as np
from numba import njit
from numba.extending import is_jitted
from numpy.typing import DTypeLike

from siftlab.core._kernels.disk_cache import enable_disk_cache

_CACHE_LINE_BYTES = 64

# Casts, typed as `int` for mypy. A uint64 index skips numba's wraparound check for negative indices.
# A constant argument wrapped in int64 avoids a second compilation specialized to that literal.
int64 = cast(Callable[[Any], int], np.int64)
uint64 = cast(Callable[[Any], int], np.uint64)


def compile_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    dispatcher = njit(function, error_model="numpy", nogil=True)
    if is_jitted(dispatcher):
        enable_disk_cache(dispatcher)
    return cast(F, dispatcher)


def compile_helper[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only compiled code calls. It is cached as part of its callers."""
    return cast(F, njit(function, error_model="numpy"))


def compile_fastmath_helper[F: Callable[..., Any]](function: F) -> F:
    """Compile a helper whose sums may be reassociated, so that their rounding depends on the processor."""
    return cast(F, njit(function, error_model="numpy", fastmath={"reassoc", "contract"}))


def allocate_aligned(*shape: int, dtype: DTypeLike = float) -> np.ndarray:
    """Return a zero-filled array that starts on a cache line, so that no SIMD load spans two lines."""
    n_bytes = prod(shape) * np.dtype(dtype).itemsize
    buffer = np.zeros(n_bytes + _CACHE_LINE_BYTES, np.uint8)
    offset = -buffer.ctypes.data % _CACHE_LINE_BYTES
    return np.ndarray(shape, dtype, buffer, offset)
