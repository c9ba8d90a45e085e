"""The pseudorandom number generator of all kernels: Park and Miller's MINSTD, with multiplier 48271.

The state is an explicit array, so that concurrent kernels share nothing and runs are reproducible.
"""

import numpy as np

from siftlab.core._kernels.jit import compile_helper

_MULTIPLIER = 48271
_MODULUS = 2**31 - 1


def create_rng_state(seed: int) -> np.ndarray:
    """Return a state of shape (1,). `seed` is mapped into the valid range, 1 to 2**31 - 2."""
    return np.array([(int(seed) - 1) % (_MODULUS - 1) + 1], np.int64)


@compile_helper
def draw_integer(state: np.ndarray, upper_bound: int) -> int:
    """Advance `state`, and return an integer in [0, upper_bound). `upper_bound` must be far below 2**31."""
    state[0] = state[0] * _MULTIPLIER % _MODULUS
    return state[0] % upper_bound
