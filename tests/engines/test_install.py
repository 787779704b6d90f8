"""The environments that `make test-engines` installed, and installs that do not get that far."""

import os
import signal
import subprocess
import sys

import pytest

from playground.engines import registry
from playground.engines.host import environments
from playground.engines.host.install import size_of
from playground.model.errors import EngineError

INSTALLABLE = [
    each.key
    for each in registry.all_engines()
    if each.capabilities.installable and each.capabilities.interpreter
]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty cache, and a pip that can find no package."""
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path))
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    return tmp_path / "engines"


def interrupt_an_install(signal_number):
    command = [sys.executable, "-m", "playground", "engines", "install", "sglang"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as process:
        assert b"[1/4]" in process.stderr.readline()
        os.killpg(process.pid, signal_number)
    return process.returncode


@pytest.mark.parametrize("engine", INSTALLABLE)
def test_an_environment_is_small_pinned_and_without_pytorch(engine):
    environment = environments.find(registry.get(engine).package)
    assert size_of(environment) < 1_000_000_000
    command = [environment.python, "-m", "pip", "list", "--format", "freeze"]
    listed = subprocess.check_output(command, text=True).lower().replace("_", "-").split()
    pins = registry.get(engine).package.pins.read_text().splitlines()
    installed = {pin for pin in listed if not pin.startswith(("pip==", "setuptools=="))}
    assert installed == {pin.partition(";")[0] for pin in pins if "==" in pin}
    assert not any(pin.startswith("torch") for pin in installed)


@pytest.mark.parametrize("engine", INSTALLABLE)
def test_installing_again_does_nothing(engine):
    package = registry.get(engine).package
    before = environments.find(package)
    (line,) = registry.get(engine).install()
    assert (environments.find(package), f"is installed in {before.folder}" in line) == (
        before,
        True,
    )


def test_ctrl_c_leaves_nothing(home):
    assert interrupt_an_install(signal.SIGINT) == 130
    assert list(home.glob("sglang-*")) == []
    assert not registry.get("sglang").status()["installed"]


def test_a_killed_install_does_not_count_and_a_failed_one_names_its_cause(home):
    interrupt_an_install(signal.SIGKILL)
    assert len(list(home.glob("sglang-*"))) == 1
    assert not registry.get("sglang").status()["installed"]
    with pytest.raises(EngineError, match=r"Downloading sglang==.* failed: .*No matching"):
        list(registry.get("sglang").install())
    assert list(home.glob("sglang-*")) == []
