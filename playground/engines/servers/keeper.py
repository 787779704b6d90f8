"""Runs a server for as long as its own input stays open: `keeper.py HOME BYTES COMMAND...`.

However Chunkscope ends, that input closes. The server then goes, with the processes that it
started and its home folder. The exit status is the server's, with 128 added to a signal's number.
On Linux, each of those processes may take BYTES of memory, unless that is 0.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import threading

SIGNALLED = 128


def keep(home: str, memory: str, *command: str) -> int:
    if sys.platform == "linux" and int(memory):
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (int(memory), int(memory)))
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL, cwd=home, process_group=0)

    def end(*_: object) -> None:
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(server.pid)], check=False)
        else:
            with contextlib.suppress(OSError):
                os.killpg(server.pid, signal.SIGKILL)

    signal.signal(signal.SIGTERM, end)
    threading.Thread(target=lambda: end(os.read(0, 1)), daemon=True).start()
    status = server.wait()
    end()
    return SIGNALLED - status if status < 0 else status


if __name__ == "__main__":
    try:
        sys.exit(keep(*sys.argv[1:]))
    finally:
        shutil.rmtree(sys.argv[1], ignore_errors=True)
