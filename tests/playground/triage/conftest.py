import pytest

from playground.engines import registry
from tests.playground.triage.support import Server


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Call it with the releases' letters, and the numbers of those that are installed."""
    kind = registry._kind
    monkeypatch.setattr(registry, "_kind", lambda name: Server if name == "vllm" else kind(name))

    def set_up(history, installed=None, has_index=True):
        numbers = range(len(history)) if installed is None else installed
        monkeypatch.setattr(Server, "history", history)
        monkeypatch.setattr(Server, "installed", set(numbers))
        monkeypatch.setattr(Server, "has_index", has_index)

    set_up("rrr")
    return set_up
