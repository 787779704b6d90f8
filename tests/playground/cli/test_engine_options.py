"""Which copy and which plugin the options give to each key. No engine is started."""

from argparse import Namespace

import pytest

from playground.cli.engine_options import configure_workers
from playground.engines import registry
from playground.engines.host import config


@pytest.fixture
def configure():
    def apply(**given):
        args = Namespace(**{"python": [], "binary": [], "plugin": [], "timeout": None} | given)
        configure_workers(args)
        return args

    yield apply
    config.configure()


def test_a_pages_keys_hold_no_path(configure, tmp_path):
    folders = [tmp_path / parent / "fix" for parent in "ab"]
    for folder in folders:
        folder.mkdir(parents=True)
    (plugin := tmp_path / "mine.py").touch()
    configure(copies=[f"vllm@{each}" for each in folders], plugin=[f"vllm@{folders[1]}={plugin}"])
    assert config.choices()["places"] == {"vllm@./fix": folders[0], "vllm@./fix-2": folders[1]}
    assert [registry.get(key).plugin_name() for key in config.own_keys()] == [None, "mine.py"]


def test_a_plugin_from_the_environment_is_on_the_first_side_only(configure, tmp_path, monkeypatch):
    (plugin := tmp_path / "mine.py").touch()
    monkeypatch.setenv("CHUNKSCOPE_VLLM_PLUGIN", str(plugin))
    args = configure(engine="vllm", other_engine="vllm", with_plugin=None)
    sides = map(registry.get, (args.engine, args.other_engine))
    assert [each.plugin_name() for each in sides] == ["mine.py", None]
