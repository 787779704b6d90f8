import threading

from playground.engines import registry
from playground.model.errors import EngineError
from playground.service import background


def test_engines_are_installed_only_on_request_and_say_so_meanwhile(monkeypatch, tmp_path, capsys):
    go_on, asked = threading.Event(), []

    def install(package, _build, force):
        go_on.wait(60)
        asked.append(package.key)
        raise EngineError("The disk is full.")

    monkeypatch.setattr("playground.engines.host.install.install", install)
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    assert background.maybe_install_engines() is None
    monkeypatch.setenv("CHUNKSCOPE_INSTALL_ENGINES", "1")
    thread = background.maybe_install_engines()
    assert "being installed" in registry.get("vllm").status()["install_hint"]
    go_on.set()
    thread.join()
    assert asked == ["vllm", "sglang"]
    assert "engines install vllm" in registry.get("vllm").status()["install_hint"]
    assert "The disk is full." in capsys.readouterr().err


def test_a_list_of_keys_installs_those_and_names_a_wrong_one(monkeypatch, tmp_path, capsys):
    asked = []

    def install(package, _build, force):
        asked.append(package.key)
        return iter(())

    monkeypatch.setattr("playground.engines.host.install.install", install)
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    monkeypatch.setenv("CHUNKSCOPE_INSTALL_ENGINES", "ollama, olama ollama@0.12.3")
    background.maybe_install_engines().join()
    assert asked == ["ollama", "ollama@0.12.3"]
    assert "olama was not installed: Unknown engine" in capsys.readouterr().err
