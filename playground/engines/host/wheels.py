"""Unpacks an engine's Python files from its wheel, without fetching the GPU code around them."""

import os
import ssl
import tempfile
import zipfile
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path, PurePosixPath
from typing import IO

import httpx2

from playground.engines.host import pip

_GPU_CODE = {".so", ".cubin", ".a", ".co", ".cu", ".cuh", ".h", ".hpp", ".cpp", ".inl", ".hip"}
_MOST_DATA_BYTES = 1_000_000
# Holds the list of a wheel's files, which is at its end.
_TAIL_BYTES = 4_000_000
# Fetching this much between two wanted files is quicker than another request.
_GAP_BYTES = 500_000
_TIMEOUT_SECONDS = 60


class _NoRangesError(Exception):
    """The server sent something other than the range that was asked for."""


def unpack(requirement: str, folder: Path) -> Iterator[str]:
    """Says so if it has to download the whole wheel."""
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        url = pip.wheel_url(requirement, scratch)
        try:
            with tempfile.TemporaryFile(dir=scratch) as copy:
                _fetch_wanted(url, copy)
                _extract(copy, folder)
        except (httpx2.HTTPError, _NoRangesError, zipfile.BadZipFile):
            # Only pip can log in to an index, and some serve no ranges or are a folder.
            yield "The index does not give parts of a wheel, so pip is fetching all of it"
            with pip.download(requirement, scratch).open("rb") as whole:
                _extract(whole, folder)


def _is_wanted(member: zipfile.ZipInfo) -> bool:
    suffixes = PurePosixPath(member.filename).suffixes
    is_small = member.file_size <= _MOST_DATA_BYTES
    return suffixes[-1:] == [".py"] or (is_small and _GPU_CODE.isdisjoint(suffixes))


def _extract(file: IO[bytes], folder: Path) -> None:
    with zipfile.ZipFile(file) as wheel:
        wheel.extractall(folder, [each for each in wheel.infolist() if _is_wanted(each)])


def _fetch_wanted(url: str, copy: IO[bytes]) -> None:
    """Make `copy` the wheel, with holes where the unwanted files are."""
    with _client() as client:
        size = int(client.head(url).raise_for_status().headers.get("content-length", 0))

        def fetch(start: int, end: int) -> None:
            asked = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
            with client.stream("GET", url, headers=asked) as reply:
                if reply.status_code != httpx2.codes.PARTIAL_CONTENT:
                    raise _NoRangesError
                copy.seek(start)
                copy.writelines(reply.iter_bytes())

        tail = max(0, size - _TAIL_BYTES)
        fetch(tail, size)
        with zipfile.ZipFile(copy) as wheel:
            ranges = _wanted_ranges(wheel.infolist(), size)
        for start, end in ranges:
            if start < tail:
                fetch(start, min(end, tail))


def _wanted_ranges(members: list[zipfile.ZipInfo], size: int) -> list[list[int]]:
    members = sorted(members, key=lambda member: member.header_offset)
    places = pairwise([*(member.header_offset for member in members), size])
    ranges: list[list[int]] = []
    for member, (start, end) in zip(members, places, strict=True):
        if not _is_wanted(member):
            continue
        if ranges and start - ranges[-1][1] <= _GAP_BYTES:
            ranges[-1][1] = end
        else:
            ranges.append([start, end])
    return ranges


def _client() -> httpx2.Client:
    settings = pip.settings()
    bundle = settings.get("cert") or os.environ.get("REQUESTS_CA_BUNDLE")
    return httpx2.Client(
        verify=ssl.create_default_context(cafile=bundle) if bundle else True,
        proxy=settings.get("proxy") or None,
        follow_redirects=True,
        timeout=_TIMEOUT_SECONDS,
    )
