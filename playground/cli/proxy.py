"""Stand between a client and its server, pass everything on, and check each reply."""

import argparse
import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from typing import TextIO

from playground.analysis.verdict import with_other_findings
from playground.cli.options import add_shared_options, read_settings
from playground.cli.output import json_text, visible
from playground.cli.serve import add_site_option, configure_site, read_port
from playground.inputs.chunking import read_chunking
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.proxy import server
from playground.proxy.backlog import Backlog
from playground.proxy.files import Folder
from playground.proxy.page import Page
from playground.proxy.recorder import Recorder
from playground.proxy.relay import Relay
from playground.proxy.rows import Row
from playground.proxy.upstream import Upstream
from playground.service.hosting import names_for

DEFAULT_PORT = 7870
# Of lines that nobody reads. Later ones are dropped.
_MAX_UNREAD_BYTES = 10_000_000
_SECONDS_TO_FLUSH = 2.0


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--upstream", required=True, metavar="URL", help="the server, as http://localhost:8000")
    add("--port", type=read_port, default=DEFAULT_PORT, help="the proxy's (default: %(default)s)")
    add("--out", metavar="DIR", help="write a trace file for each reply there")
    add("--tokens", action="store_true", help="ask for tokens too, to capture the raw output")
    add("--page-port", type=read_port, metavar="PORT", help="default: the first free from 7860")
    add("--no-page", action="store_true", help="start no page")
    add(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this name, such as host.docker.internal; may be repeated",
    )
    add_site_option(parser)
    add_shared_options(parser, json_help="print a line of JSON for each reply", file_help=None)


def run(args: argparse.Namespace) -> None:
    upstream, settings = Upstream(args.upstream), read_settings(args)
    _check(settings)
    if not args.no_page:
        configure_site(args.site)
    names = names_for(server.HOST, args.allow_host, public=False)
    folder = Folder(args.out) if args.out else None
    listener = server.listen(args.port, upstream)
    out, notes = _Lines(sys.stdout), _Lines(sys.stderr)

    def tell(sentence: str) -> None:
        notes.add(f"chunkscope: {visible(sentence)}")

    def report(row: Row, opening: bytes) -> None:
        out.add(json_text(row, compact=True) if args.json else visible(_line(row)))
        if page:
            page.add(row, opening)

    page = None if args.no_page else Page(args.page_port, args.allow_host, tell)
    recorder = Recorder(settings, folder, report)
    relay = Relay(upstream, names, recorder.record, tokens=args.tokens)
    ready = f"Point the client at http://{server.HOST}:{args.port} in place of {upstream.name}"
    with suppress(KeyboardInterrupt):
        server.relay_until_stopped(listener, relay, lambda: tell(ready))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if page:
        page.close()
    if not recorder.backlog.wait_until_empty(_SECONDS_TO_FLUSH):
        tell("Checking the last replies. Press Ctrl-C again to give them up.")
        recorder.backlog.wait_until_empty()
    for lines in (out, notes):
        lines.backlog.wait_until_empty(_SECONDS_TO_FLUSH)


def _check(settings: Settings) -> None:
    """A mistake in the options is reported now, and not with each reply."""
    make_recording("", replace(settings, chunking=None, capture=None))
    if settings.chunking:
        read_chunking(settings.chunking)


def _line(row: Row) -> str:
    kinds = ", ".join(dict.fromkeys(finding["kind"] for finding in row["findings"]))
    verdict = f"{row['verdict']} ({kinds})" if kinds else row["verdict"]
    clock = row["time"].partition("T")[2][:8]
    sentences = [
        with_other_findings(row["summary"], row["findings"]),
        row["no_tokens"] and f"No tokens: {row['no_tokens']}.",
        row["file_error"] and f"Its file was not written: {row['file_error']}.",
    ]
    facts = [f"#{row['number']}", clock, row["route"], row["model"], row["status"], f"{verdict}:"]
    return " ".join(map(str, filter(None, [*facts, *sentences])))


class _Lines:
    """Output that never waits or fails, whether its reader is slow or has gone."""

    def __init__(self, stream: TextIO | None) -> None:
        self._stream = stream
        self.backlog = Backlog(self._write, _MAX_UNREAD_BYTES)

    def add(self, line: str) -> None:
        self.backlog.offer(f"{line}\n", len(line))

    def _write(self, line: str) -> None:
        """Past the stream's buffer, whose lock Python would wait for as it exits."""
        with suppress(OSError, ValueError):
            data = line.encode(self._stream.encoding, "backslashreplace") if self._stream else b""
            while data and self._stream:
                data = data[os.write(self._stream.fileno(), data) :]
