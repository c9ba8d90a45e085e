"""Finds a verified copy of a catalog file in the mirror directory, the cache, at a URL or in a package."""

import hashlib
import importlib.util
import io
import os
import threading
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import platformdirs

from siftlab.core.errors import InputError
from siftlab.core.files import write_file_atomically
from siftlab.data.downloads import Downloader

type FileCopy = dict[str, Any]  # one item under an entry's `files`

_FILE_LOCKS: dict[str, threading.Lock] = {}  # by path, so that concurrent requests download a file once


class DataUnavailableError(InputError):
    """No source has a valid copy."""


@dataclass(frozen=True)
class FetchedFile:
    content: bytes
    copy: FileCopy  # its keys override the entry's parsing options
    source: str

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


type FileValidator = Callable[[FetchedFile], bool]


def _get_default_mirror() -> Path | None:
    return Path(os.environ["SIFTLAB_MIRROR"]) if os.environ.get("SIFTLAB_MIRROR") else None


@dataclass
class Sources:
    """The locations in which one run looks for data files. Thread-safe."""

    mirror: Path | None = field(default_factory=_get_default_mirror)
    cache: Path = field(default_factory=lambda: platformdirs.user_cache_path("siftlab"))
    offline: bool = field(default_factory=lambda: os.environ.get("SIFTLAB_OFFLINE", "") not in ("", "0"))
    downloader: Downloader = field(default_factory=Downloader, repr=False, compare=False)

    def __post_init__(self) -> None:
        self.cache = Path(os.environ.get("SIFTLAB_CACHE") or self.cache)

    def fetch_file(self, copies: list[FileCopy], is_valid: FileValidator = lambda file: False) -> FetchedFile:
        """Return the first copy that matches its checksum or, if it has none, passes `is_valid`."""
        failures = []
        with _FILE_LOCKS.setdefault(copies[0]["path"], threading.Lock()):
            for copy, source, read_content in self._iter_candidates(copies):
                source_name = urlsplit(source).netloc or source
                try:
                    file = FetchedFile(read_content(), copy, source)
                except OSError as error:
                    failures.append(f"{source_name}: {error.strerror or error}")
                    continue
                except KeyError, zipfile.BadZipFile, zlib.error:
                    failures.append(f"{source_name}: not the expected archive")
                    continue
                if file.sha256 == copy["sha256"] if "sha256" in copy else is_valid(file):
                    if "://" in source:
                        write_file_atomically(self.cache / copy["path"], file.content)
                    return file
                failures.append(f"{source_name}: not the expected content")
        details = "; ".join(dict.fromkeys(failures)) or "no copy on this machine, and downloads are off"
        raise DataUnavailableError(f"{copies[0]['path']} is unavailable ({details})")

    def _iter_candidates(self, copies: list[FileCopy]) -> Iterator[tuple[FileCopy, str, Callable[[], bytes]]]:
        """Yield (copy, source description, function that reads it), in order of preference."""
        for source, directory in (("mirror directory", self.mirror), ("download cache", self.cache)):
            if directory is None:
                continue
            for copy in copies:
                for path in (Path(directory, copy["path"]), Path(directory, Path(copy["path"]).name)):
                    if path.is_file():
                        yield copy, source, path.read_bytes
        if not self.offline:
            for copy in copies:
                for address in copy.get("addresses", []):
                    yield copy, address, partial(self._download_address, address, Path(copy["path"]).name)
        for copy in copies:
            package, _, relative_path = copy.get("package", "").partition("/")
            # find_spec locates the package without importing it.
            if package and (spec := importlib.util.find_spec(package)) and spec.origin:
                yield copy, f"package {package}", (Path(spec.origin).parent / relative_path).read_bytes

    def _download_address(self, address: str, file_name: str) -> bytes:
        """Download a URL. `archive.zip#name` is one member, read in memory and never extracted to disk."""
        url, _, member = address.partition("#")
        content = self.downloader.download_file(url, file_name)
        if not member:
            return content
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            matches = [path for path in archive.namelist() if Path(path).name == member]
            return archive.read(matches[0] if matches else member)
