"""The parts of core/_kernels that rely on numba's internals: the disk cache, intrinsics and the SIMD type."""

import os
import subprocess
import sys

import numpy as np
import pytest

from siftlab.core._kernels import bits
from siftlab.core._kernels.jit import compile_kernel
from siftlab.core._kernels.rng import create_rng_state, draw_integer
from siftlab.core._kernels.simd import (
    N_LANES,
    compute_maximum,
    compute_signs,
    fill_vector,
    load_vector,
    store_vector,
)

KERNEL_SOURCE = """
from siftlab.core._kernels.jit import compile_kernel
from helper import get_value

@compile_kernel
def increment_value():
    return get_value() + 1

print(increment_value(), len(increment_value.stats.cache_hits))
"""
HELPER_SOURCE = """
from siftlab.core._kernels.jit import compile_helper

@compile_helper
def get_value():
    return {}
"""


def run_kernel(directory, helper_value):
    """Return the kernel's result and its number of cache hits, from a new process."""
    (directory / "kernel.py").write_text(KERNEL_SOURCE)
    (directory / "helper.py").write_text(HELPER_SOURCE.format(helper_value))
    cache_variables = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(directory / "cache"))
    output = subprocess.check_output(
        [sys.executable, "kernel.py"], cwd=directory, env=os.environ | cache_variables
    )
    return tuple(map(int, output.split()))


def test_kernel_cache_is_invalidated_by_helper_change_and_by_corruption(tmp_path):
    assert [run_kernel(tmp_path, value) for value in (1, 1, 20)] == [(2, 0), (2, 1), (21, 0)]
    [index_file] = tmp_path.rglob("*.nbi")
    index_file.write_bytes(index_file.read_bytes()[:50])
    assert [run_kernel(tmp_path, 20) for _ in range(2)] == [(21, 0), (21, 1)]


def test_kernel_runs_without_writable_cache_directory(tmp_path):
    # A regular file in place of each directory blocks even root, who ignores permissions.
    (tmp_path / "cache").touch()
    (tmp_path / "__pycache__").touch()
    assert run_kernel(tmp_path, 1) == (2, 0)


@compile_kernel
def count_bits(word):
    return bits.count_set_bits(word), bits.count_leading_zeros(word), bits.count_trailing_zeros(word)


@pytest.mark.kernel
def test_bit_counts_equal_binary_string_counts():
    for word in (0, 1, 0b101100, 2**63, 2**64 - 1):
        digits = f"{word:064b}"
        expected = digits.count("1"), 64 - len(digits.lstrip("0")), 64 - len(digits.rstrip("0"))
        assert count_bits(np.uint64(word)) == expected


@compile_kernel
def combine_vectors(array):
    first, second = load_vector(array, 0), load_vector(array, 1)
    store_vector(
        array, 2, compute_signs(first) * compute_maximum(first, second) - second * fill_vector(0.3) + first
    )


@pytest.mark.kernel
def test_simd_operations_equal_numpy():
    array = np.random.default_rng(0).normal(size=(4, N_LANES))
    first, second = array[:2]
    expected = array.copy()
    expected[2] = np.sign(first) * np.maximum(first, second) - second * 0.3 + first
    combine_vectors(array)
    np.testing.assert_array_equal(array, expected)


def test_rng_matches_minstd_check_value():
    state = create_rng_state(1)
    for _ in range(10_000):
        draw_integer(state, 10)
    assert state[0] == 399_268_537  # required of std::minstd_rand by the C++ standard
