"""An exponential function that LLVM can vectorize, unlike a call to libm."""

from siftlab.core._kernels.jit import compile_helper

MAX_EXPONENT = 36.0  # exp(-36) is the resolution of float64


@compile_helper
def compute_negative_exp(exponent: float) -> float:
    """Return exp(-exponent) for exponent >= 0, within 2e-14, as exp(-exponent / 64)**64."""
    x = min(exponent, MAX_EXPONENT) * (-1 / 64)
    x2 = x * x  # the Taylor series to x**8, in Estrin's scheme for instruction-level parallelism
    high_terms = 1 / 24 + x * (1 / 120) + x2 * (1 / 720 + x * (1 / 5040) + x2 * (1 / 40320))
    result = 1 + (x + x2 * ((1 / 2 + x * (1 / 6)) + x2 * high_terms))
    for _ in range(6):
        result *= result
    return result
