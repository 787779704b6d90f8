"""A release may add to the Python API and the command line, and may take nothing away."""

import json

import pytest

import parsers
from tests.frozen.surface import chunkscope, fields_of, flags_of, keys_of, parameters_of, sample

PYTHON = sample("api-v1-python.json")
COMMANDS = sample("api-v1-commands.json")


def assert_takes_the_same_calls(function, released):
    now = parameters_of(function)
    in_order = [each for each in released if each["kind"].startswith("POSITIONAL")]
    assert now[: len(in_order)] == in_order
    assert [each for each in released if each not in now] == []
    assert [each for each in now if each not in released and each["default"] is None] == []


@pytest.mark.parametrize(("name", "released"), PYTHON["names"].items(), ids=list(PYTHON["names"]))
def test_a_public_name_keeps_its_parameters_fields_and_methods(name, released):
    assert name in parsers.__all__
    value = getattr(parsers, name)
    if "parameters" in released:
        assert_takes_the_same_calls(value, released["parameters"])
    if fields := released.get("fields"):
        assert fields_of(value)[: len(fields)] == fields
    for member, parameters in released.get("members", {}).items():
        assert hasattr(value, member)
        if parameters is not None:
            assert_takes_the_same_calls(getattr(value, member), parameters)


def test_every_format_keeps_its_name():
    assert set(PYTHON["formats"]) <= set(parsers.format_names())


@pytest.mark.slow
@pytest.mark.parametrize("command", COMMANDS["flags"])
def test_a_command_keeps_its_flags(command):
    assert set(COMMANDS["flags"][command]) <= set(flags_of(command))


@pytest.mark.slow
@pytest.mark.parametrize("released", COMMANDS["runs"], ids=lambda run: run["command"])
def test_a_command_keeps_its_exit_status_and_json_keys(released, tmp_path):
    arguments = released["command"].split()
    run = chunkscope(*arguments, stdin=released["stdin"], CHUNKSCOPE_CACHE=str(tmp_path))
    assert run.returncode == released["status"], run.stderr
    assert set(released["keys"]) <= keys_of(json.loads(run.stdout))
