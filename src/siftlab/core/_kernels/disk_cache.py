"""The on-disk cache of compiled kernels. This is the only module that uses numba's private cache classes.

It differs from `njit(cache=True)` in three ways:

- numba invalidates a kernel only when the kernel's own file changes, so an edit to a helper in another file
  would leave stale machine code. Here the key includes a checksum of the kernel's package and of this one.
- An unreadable cache file is a cache miss, not an exception.
- Without a writable cache directory, the kernel is compiled in each process instead of failing on import.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache


def enable_disk_cache(dispatcher: Any) -> None:
    """Cache the dispatcher's machine code on disk, if any of numba's cache directories is writable."""
    with suppress(RuntimeError):  # numba found no writable directory
        dispatcher._cache = _KernelCache(dispatcher.py_func)


class _KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        directories = Path(function.__code__.co_filename).parent, Path(__file__).parent
        self._checksums = tuple(map(_compute_source_checksum, directories))

    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        return super()._index_key(sig, codegen), self._checksums

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a corrupt or outdated file can raise any exception
            self.flush()
            return None


@cache
def _compute_source_checksum(directory: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(directory.glob("*.py"))))
