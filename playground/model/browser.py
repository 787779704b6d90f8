"""What differs on the static site, where this package runs in a browser's web worker.

That Python has one thread, and can start no process. So nothing in it can stop a piece of work that
does not end: the page does, by ending the whole worker.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

IN_BROWSER = sys.platform == "emscripten"

# Python is about half as fast there.
_SLOWDOWN = 2


class Alarm:
    """The page's timer, which the worker connects."""

    # Takes a name for the work and its seconds. Gives false if it has run out of time before.
    start: Callable[[str, float], bool]
    stop: Callable[[], None]


def needs_a_server(subject: str, *commands: str) -> str:
    """`commands` are what to run before the server is started."""
    run = " && ".join(f"chunkscope {command}" for command in (*commands, "serve"))
    return f"{subject} needs a server, and this site has none. On your own machine, run: {run}"


@contextmanager
def stopped_after(seconds: float, *work: object) -> Iterator[None]:
    """In a browser, raises `TimeoutError` if the block takes longer, or overflows the stack.

    The page replaces the worker and sends the request again, and it is raised on that second pass.
    `work` is all that the block depends on.
    """
    if not IN_BROWSER:
        yield
        return
    from hashlib import sha256

    if not Alarm.start(sha256(ascii(work).encode()).hexdigest(), _SLOWDOWN * seconds):
        raise TimeoutError
    try:
        yield
    finally:
        Alarm.stop()
