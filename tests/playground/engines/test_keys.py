"""How an engine is named: a release, the user's own copy, and the two sides of a comparison."""

import argparse

import pytest

from playground.cli import compare
from playground.cli.engine_options import configure_workers
from playground.engines import registry
from playground.engines.host import config
from playground.model.errors import InputError, UndrivableError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import RunRequest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "src/vllm").mkdir(parents=True)
    (tmp_path / "src/vllm/__init__.py").touch()
    for name, engine in {"v.py": "vllm", "w.py": "vllm", "s.py": "sglang"}.items():
        (tmp_path / name).write_text(f"from {engine}.parsers import Base\n")
    yield
    config.configure()


def sides(options):
    parser = argparse.ArgumentParser()
    compare.configure(parser)
    configure_workers(args := parser.parse_args(["-", *options.split()]))
    engines = map(registry.get, (args.engine, args.other_engine or args.engine))
    return [(each.copy, each.plugin_name()) for each in engines]


@pytest.mark.parametrize("written", ["0.13.0", "v0.13.0", "0.13", "0.13.0+cu129"])
def test_a_version_is_read_as_people_write_it(written):
    assert registry.get(f"vllm@{written}").key == "vllm@0.13.0"


@pytest.mark.parametrize("key", ["vllm@", "vllm@./src", "vllm@1.0 --pre", "vllm+v.py", "builtin@1"])
def test_a_request_cannot_name_a_path_or_a_plugin(key):
    with pytest.raises(InputError):
        operations.TRACE(RunRequest("Hi.", Settings(engine=key)))


def test_a_release_that_cannot_be_driven_is_unchecked_and_never_faulty():
    with pytest.raises(UndrivableError, match=r"too old .* 0\.8\.5 and later"):
        list(registry.get("vllm@0.6.0").install())
    *_, last = operations.VERDICTS(RunRequest("Hi.", Settings(engine="vllm@0.6.0")))
    verdict = last["verdict"]
    assert (verdict["engine"], verdict["verdict"]) == ("vllm@0.6.0", "unchecked")


@pytest.mark.parametrize(
    ("options", "left", "right"),
    [
        ("vllm --plugin v.py --with-engine vllm", ("vllm", "v.py"), ("vllm", None)),
        ("vllm --plugin v.py --with-chunking whole", ("vllm", "v.py"), ("vllm", "v.py")),
        ("vllm --with-plugin v.py", ("vllm", None), ("vllm", "v.py")),
        ("vllm --plugin v.py --with-plugin w.py", ("vllm", "v.py"), ("vllm", "w.py")),
        ("sglang --plugin v.py --with-engine vllm", ("sglang", None), ("vllm", "v.py")),
        ("sglang --plugin s.py --with-engine vllm", ("sglang", "s.py"), ("vllm", None)),
        ("vllm@0.9 --plugin v.py --with-engine vllm", ("vllm@0.9.0", "v.py"), ("vllm", None)),
        ("vllm@./src --with-engine vllm", ("vllm@./src", None), ("vllm", None)),
        ("vllm@src --plugin v.py --with-engine vllm@src", ("vllm@src", "v.py"), ("vllm@src", None)),
        ("vllm --python src --with-engine vllm", ("vllm", None), ("vllm@0.35.0", None)),
    ],
)
def test_each_side_has_its_own_copy_and_plugin(options, left, right):
    assert sides(f"--engine {options}") == [left, right]


def test_a_plugin_for_another_engine_is_not_ignored_in_silence(capsys):
    assert sides("--engine sglang --plugin v.py")[0] == ("sglang", None)
    assert "v.py is a plugin for vLLM, so SGLang runs without" in capsys.readouterr().err
