"""Tasks for a request's worker, which finds them by this module's name."""

import os
import time
from itertools import count

from playground.engines.host import config
from playground.service.request_worker import Work


def pid():
    return b"%d" % os.getpid()


def endless(_):
    return Work(pid() for _ in count())


def stuck(_):
    def lines():
        yield pid()
        time.sleep(3600)

    return Work(lines())


def waiting(body):
    return stuck(body)._replace(waits=True)


def dying(_):
    os._exit(7)


def surroundings(_):
    print("Noise from a library.", flush=True)
    seen = [config.time_limit(), os.environ.get("HF_HUB_OFFLINE")]
    return Work(str(each).encode() for each in seen)
