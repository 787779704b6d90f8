"""Turn a file's bytes into text, keeping every carriage return."""

import codecs
import sys
from pathlib import Path
from typing import BinaryIO

from playground.model import limits
from playground.model.errors import InputError

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_ENCODINGS_BY_MARK = (
    ((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE), "UTF-32"),
    ((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE), "UTF-16"),
)
# Enough to tell a saved trace from other input, in any encoding.
HEAD_BYTES = 1024
_BLOCK_BYTES = 1 << 20


def read_file(path: str) -> str:
    """The text of the file at `path`, or of standard input for `-`."""
    name = "Standard input" if path == "-" else repr(path)
    try:
        data = _read_bytes(path, name)
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror}.") from error
    return decode(data, name)


def check_file_size(data: bytes | bytearray, name: str) -> None:
    """Refuse a file once `data`, the part read so far, shows that it is too large."""
    if len(data) <= limits.MAX_FILE_BYTES:
        return
    if not limits.begins_as_trace(data[:HEAD_BYTES].decode(_encoding_of(data), "ignore")):
        raise limits.too_large(name)
    if len(data) > limits.MAX_TRACE_BYTES:
        raise limits.too_large(f"{name}, a saved trace,", limits.MAX_TRACE_BYTES)


def decode(data: bytes | bytearray, name: str = "The file") -> str:
    """Read `data` as UTF-8, or as the encoding that its byte order mark declares."""
    check_file_size(data, name)
    encoding = _encoding_of(data)
    if encoding == "UTF-8" and b"\0" in data:
        raise InputError(
            f"{name} holds NUL bytes, so it is binary or UTF-16 without a byte order mark. "
            "Give the text as UTF-8."
        )
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name} is not {encoding} text: byte 0x{data[error.start]:02X} at offset "
            f"{error.start:,} is invalid. Give the text as UTF-8."
        ) from error


def _encoding_of(data: bytes | bytearray) -> str:
    return next((e for marks, e in _ENCODINGS_BY_MARK if data.startswith(marks)), "UTF-8")


def _read_bytes(path: str, name: str) -> bytearray:
    if path != "-":
        with Path(path).open("rb") as file:
            return _read_within_limit(file, name)
    if sys.stdin is None:
        raise InputError("Standard input is closed.")
    return _read_within_limit(sys.stdin.buffer, name)


def _read_within_limit(file: BinaryIO, name: str) -> bytearray:
    data = bytearray()
    while block := file.read(_BLOCK_BYTES):
        data += block
        check_file_size(data, name)
    return data
