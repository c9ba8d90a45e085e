"""Decompression and text decoding of a file."""

import io
import re
import zipfile
import zlib
from compression import bz2, gzip, lzma, zstd
from pathlib import Path
from typing import IO, Any

lazy import chardet

from siftlab.core.errors import InputError

MAX_DECOMPRESSED_BYTES = 2**31
_CODECS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}
_DECOMPRESSION_ERRORS = (
    OSError,
    EOFError,
    RuntimeError,
    zlib.error,
    lzma.LZMAError,
    zstd.ZstdError,
    zipfile.BadZipFile,
)
# What spreadsheets save. Among all encodings, a short Western file is often misdetected as a rare one.
_CANDIDATE_ENCODINGS = [
    "cp1252",
    "cp1251",
    "gb18030",
    "cp932",
    "cp949",
    "utf-8",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
]


def read_decompressed(path: Path) -> tuple[bytes, str]:
    """Return the bytes, and the suffix that gives their format: `.csv` for `table.csv.gz`."""
    content, suffix = path.read_bytes(), path.suffix.lower()
    try:
        if suffix in _CODECS:
            with _CODECS[suffix].open(io.BytesIO(content)) as stream:
                return _read_bounded(stream, path), Path(path.stem).suffix.lower()
        if suffix != ".zip":
            return content, suffix
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            names = [name for name in archive.namelist() if not re.search(r"/$|(^|/)\.[^./]", name)]
            if len(names) == 1:
                with archive.open(names[0]) as stream:
                    return _read_bounded(stream, path), Path(names[0]).suffix.lower()
    except _DECOMPRESSION_ERRORS as error:
        raise InputError(f"{path.name} cannot be unpacked ({error}).") from None
    raise InputError(f"{path.name} holds {len(names)} files; unpack the one with the table.")


def _read_bounded(stream: IO[bytes], path: Path) -> bytes:
    buffer = io.BytesIO()
    while chunk := stream.read(2**24):
        buffer.write(chunk)
        if buffer.tell() > MAX_DECOMPRESSED_BYTES:
            raise InputError(
                f"{path.name} unpacks to more than {MAX_DECOMPRESSED_BYTES:,} bytes; use fewer rows."
            )
    return buffer.getvalue()


def to_utf8(content: bytes, file_name: str, encoding: str | None = None) -> tuple[bytes, str]:
    """Return the text as UTF-8 without a byte order mark, and a description of its original encoding."""
    if content.isascii() and b"\0" not in content and not encoding:
        return content, "UTF-8"
    source_encoding = encoding or _detect_encoding(content)
    try:
        text = content.decode(source_encoding)
    except LookupError:
        raise InputError(
            f"There is no encoding {source_encoding!r}; try utf-8, cp1252, cp1251 or gbk."
        ) from None
    except UnicodeDecodeError as error:
        line_number = content.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"Line {line_number} of {file_name} is not valid {source_encoding}. "
            "Correct it, or name the encoding with --encoding."
        ) from None
    if "\0" in text:
        raise InputError(
            f"{file_name} is not text. Save it as CSV (UTF-8), xlsx or Parquet, or give --encoding."
        )
    is_certain = encoding or source_encoding.upper().startswith("UTF")
    description = source_encoding if is_certain else f"{source_encoding} (a guess: see --encoding)"
    return text.removeprefix("\ufeff").encode(), description


def _detect_encoding(content: bytes) -> str:
    text = content.decode(errors="replace")
    n_invalid = text.count("\ufffd") - content.count("\ufffd".encode())
    n_non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    # Text in another encoding is seldom valid UTF-8, so a few invalid bytes among valid ones are corruption.
    if "\0" not in text and 2 * n_invalid <= n_non_ascii:
        return "UTF-8"
    sample = (
        content if "\0" in text else b"\n".join(line for line in content.splitlines() if not line.isascii())
    )
    return chardet.detect(sample, include_encodings=_CANDIDATE_ENCODINGS)["encoding"] or "latin-1"
