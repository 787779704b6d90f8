import json

import pytest

from playground.cli import main
from playground.engines import registry
from playground.engines.host import config
from tests.playground.audit.toy_engines import Toy


@pytest.fixture
def toy(monkeypatch):
    """Registers an engine that has these faults."""
    toys, get = {}, registry.get
    monkeypatch.setattr(registry, "get", lambda key: toys.get(key) or get(key))

    def make(key, *faults):
        toys[key] = Toy(*faults)
        toys[key].key = toys[key].copy = toys[key].name = key
        return toys[key]

    yield make
    config.configure()


@pytest.fixture
def run(capsys):
    return lambda *args: (main([*map(str, args)]), *capsys.readouterr())


@pytest.fixture
def audit(run):
    """The exit status, and the report on a few cases in Hermes."""

    def audit(*args):
        status, out, _ = run("audit", "--format", "hermes", "--cases", 20, "--json", *args)
        return status, json.loads(out)["formats"][0]

    return audit
