import os

import pytest

from playground.engines import registry
from playground.engines.host.pool import Pool
from playground.inputs.recordings import make_recording
from playground.model.settings import Settings
from playground.service.hunt_worker import try_chunking


@pytest.mark.parametrize(("gives_way", "lower_by"), [(False, 0), (True, 10)])
def test_only_a_servers_workers_give_way(gives_way, lower_by, monkeypatch):
    pool = Pool()
    pool.gives_way = gives_way
    monkeypatch.setattr("playground.engines.host.pool.POOL", pool)
    try_chunking(registry.get("builtin"), make_recording("a", Settings()), 600)
    (worker,) = pool.workers()
    own, its = (os.getpriority(os.PRIO_PROCESS, pid) for pid in (0, worker.pid))
    session, group = os.getsid(worker.pid), os.getpgid(worker.pid)
    pool.shutdown()
    assert its == min(own + lower_by, 19)
    # Priorities count only within a session, and Ctrl-C reaches only our own group.
    assert (session, group) == (os.getsid(0), worker.pid)
