"""The page as the proxy starts it.

Its input is its pickled options, and then two lines of JSON for each reply: a row, and the inputs
that open it. Its one line of output is its address.
"""

import os
import pickle
import socket
import sys
import threading
from typing import BinaryIO

from playground.engines.host import config
from playground.engines.host.worker.lifeline import end_with_parent
from playground.ui.proxy_replies import ReplyList

_HOST = "127.0.0.1"


def serve(offline: str) -> None:
    end_with_parent()
    # Python aborts if it exits while a thread is reading its own standard input.
    given, told = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # What Gradio prints is not for the proxy's user.
    port, allowed_hosts, choices = pickle.load(given)
    config.configure(**choices)
    # Workers are started offline, but a page may fetch a tokenizer. It must never open a tunnel.
    os.environ.update(HF_HUB_OFFLINE=offline, GRADIO_SHARE="false")
    replies = ReplyList()
    threading.Thread(target=_read, args=(given, replies), daemon=True).start()
    if port:
        _check_is_free(port)
    from playground.ui import server  # Gradio takes seconds to import.

    server.serve(_HOST, port, allowed_hosts, replies, lambda url: print(url, file=told, flush=True))


def _check_is_free(port: int) -> None:
    try:
        socket.create_server((_HOST, port)).close()
    except OSError as error:
        sys.exit(f"Cannot listen on {_HOST}:{port}: {os.strerror(error.errno or 0)}.")


def _read(lines: BinaryIO, replies: ReplyList) -> None:
    for row in lines:
        replies.add(row, lines.readline().strip())
