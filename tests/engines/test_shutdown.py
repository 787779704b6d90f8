"""However the server is stopped, no worker is left behind."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.browser.server import descendants, post, processes, running_process, wait_until
from tests.engines.test_workers import THIRTY_CALLS

SGLANG = {"format": "pythonic", "engine": "sglang", "chunking": "whole"}


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=str)
def test_a_hung_worker_and_a_hunting_one_end_with_the_server(stop, tmp_path):
    # With so long a limit, neither can have been ended by running out of time.
    with (
        ThreadPoolExecutor() as thread,
        running_process(tmp_path, CHUNKSCOPE_TIMEOUT="3600") as (server, url),
    ):

        def workers():
            return {each.pid: each.state for each in descendants(server.pid)}

        post(url, "trace", {"source": "Hi.", **SGLANG}).close()
        thread.submit(post, url, "trace", {"source": THIRTY_CALLS, **SGLANG})
        with post(url, "hunt", {"source": "word " * 20_000}) as hunt:
            hunt.readline()
            wait_until(lambda: list(workers().values()).count("R") == 2)
            started = set(workers())
            server.send_signal(stop)
            try:
                server.wait(120)
                wait_until(lambda: started.isdisjoint(each.pid for each in processes()))
            finally:
                server.kill()
                for pid in started.intersection(each.pid for each in processes()):
                    os.kill(pid, signal.SIGKILL)
