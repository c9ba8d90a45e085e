"""The location of the bundled files, and atomic file writes."""

import os
import shutil
from pathlib import Path

_PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]

# A wheel has the workflow, default config and catalog inside the package; a checkout has them at its root.
BUNDLE_DIRECTORY = _PACKAGE_DIRECTORY / "bundle"
if not BUNDLE_DIRECTORY.is_dir():
    BUNDLE_DIRECTORY = _PACKAGE_DIRECTORY.parents[1]


def write_file_atomically(path: Path, content: str | bytes) -> None:
    """Write a temporary file and rename it, so that a kill or a full disk never leaves `path` truncated.

    An existing file keeps its permissions, and a symbolic link keeps pointing to the file that it names.
    """
    data = content.encode() if isinstance(content, str) else content
    if path.exists() and not path.is_file():  # a pipe or device, such as /dev/stdout, must not be replaced
        path.write_bytes(data)
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        with temporary_path.open("wb") as file:
            if path.exists():
                shutil.copymode(path, temporary_path)
            file.write(data)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
