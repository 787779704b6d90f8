"""Ends a worker when its parent has gone, however the parent went."""

import contextlib
import os
import signal
import sys
import threading
import time

_CHECK_SECONDS = 0.5
_PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """An idle worker sees its input close. A busy one needs this to notice that it is alone."""
    threading.Thread(target=_watch, args=(os.getppid(),), daemon=True).start()
    if sys.platform == "linux":
        # A hung regular expression stops every Python thread, so only the kernel can act at once.
        with contextlib.suppress(ImportError):  # Python can be built without ctypes.
            import ctypes

            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(_CHECK_SECONDS)
    os._exit(1)
