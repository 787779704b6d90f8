"""Turn a file's bytes into text, keeping every carriage return."""

import json
import sys
from pathlib import Path
from typing import BinaryIO

from playground.model import limits
from playground.model.errors import InputError

# Enough to tell a saved trace from other input, in any encoding.
HEAD_BYTES = 1024
_BLOCK_BYTES = 1 << 20
# A file that begins with one of these marks is text, even if it holds a NUL.
_DECLARED_AS_TEXT = ("utf-16", "utf-32")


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
    head = data[:HEAD_BYTES]
    if not limits.begins_as_trace(head.decode(json.detect_encoding(head), "ignore")):
        raise limits.too_large(name)
    if len(data) > limits.MAX_TRACE_BYTES:
        raise limits.too_large(f"{name}, a saved trace,", limits.MAX_TRACE_BYTES)


def decode(data: bytes | bytearray, name: str = "The file") -> str:
    """Read `data` as UTF-8, UTF-16 or UTF-32, with or without a byte order mark."""
    check_file_size(data, name)
    encoding = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        offset = error.start + len(data) - len(error.object)  # The codec may have cut off the mark.
        raise InputError(
            f"{name} is not {encoding.removesuffix('-sig').upper()} text: "
            f"byte 0x{data[offset]:02X} at offset {offset:,} is invalid, "
            "so it is binary or in another encoding. Give the text as UTF-8."
        ) from error
    if "\0" in text and encoding not in _DECLARED_AS_TEXT:
        raise InputError(
            f"{name} holds NUL bytes, so it is binary or UTF-16 without a byte order mark. "
            "Give the text as UTF-8."
        )
    return text.removeprefix("\ufeff")  # Converting a file that has a mark gives it a second one.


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
