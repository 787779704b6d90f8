import json

import pytest

from parsers import format_names, write
from playground.model.assets import ASSETS


def test_the_table_has_a_row_for_every_format(chunkscope):
    lines = chunkscope("formats").stdout.splitlines()[2:]
    assert [line.split()[0] for line in lines if line[:1].strip()] == list(format_names())


def test_json_describes_every_format(chunkscope):
    listed = {entry["name"]: entry for entry in json.loads(chunkscope("formats", "--json").stdout)}
    assert list(listed) == list(format_names())
    assert listed["ernie45"]["starts_in_reasoning"] is True
    assert all(entry["summary"] and entry["models"] for entry in listed.values())


@pytest.mark.parametrize("name", ["seed_oss", "deepseekv32"])
def test_a_printed_definition_is_read_back_from_a_file(chunkscope, tmp_path, name):
    definition, output = tmp_path / "format.json", tmp_path / "output.txt"
    definition.write_text(chunkscope("formats", "--definition", name).stdout, "utf-8")
    output.write_text(write(name, tool_calls=[{"name": "moon"}]), "utf-8")
    named, defined = (
        json.loads(chunkscope("trace", output, "--json", "--format", format).stdout)
        for format in (name, definition)
    )
    assert defined.pop("custom_format") == json.loads(definition.read_text("utf-8"))
    assert defined == named
    assert named["message"]["tool_calls"][0]["name"] == "moon"


def test_a_definition_survives_a_console_that_is_not_utf_8(chunkscope):
    ascii_only, usual = (
        chunkscope("formats", "--definition", "deepseek_v3", PYTHONIOENCODING=encoding).stdout
        for encoding in ("cp1252", "utf-8")
    )
    assert ascii_only.isascii()
    assert json.loads(ascii_only) == json.loads(usual)


def test_an_unknown_name_is_refused_with_the_choices(chunkscope):
    result = chunkscope("formats", "--definition", "hermez")
    assert (result.returncode, result.stdout) == (2, "")
    assert "Unknown format 'hermez'. Choose from: apertus" in result.stderr


def test_the_printed_schema_is_the_published_one(chunkscope):
    published = (ASSETS / "definition.schema.json").read_text("utf-8")
    assert chunkscope("formats", "--schema").stdout == published
