import json

import pytest

from playground.engines import registry
from playground.learn import scoreboard
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import AuditRequest, LearnRequest
from playground.service.runs import trace_source
from scripts.record_scoreboard import record

COLUMNS = operations.LEARN(LearnRequest("scoreboard"))["columns"]
each_column = pytest.mark.parametrize("column", COLUMNS, ids=lambda column: column["engine"])


def groups_of(engine, format):
    return operations.LEARN(LearnRequest("scoreboard_cell", f"{engine}/{format}"))["groups"]


def test_every_stored_file_is_shown():
    files = (scoreboard.column_file, scoreboard.groups_file)
    shown = {file(column["engine"]) for column in COLUMNS for file in files}
    shown |= {scoreboard.costs_file(c["plugin_for"]) for c in COLUMNS if "plugin_for" in c}
    assert shown == set(scoreboard.FOLDER.iterdir())
    assert sum(file.stat().st_size for file in shown) < 1_000_000


@each_column
def test_a_column_has_the_engines_formats(column):
    """A format that was added since is shown as not recorded, so it needs no engine to add one."""
    formats = set(column["reads"])
    assert column["cells"].keys() <= formats, "run: make scoreboard"
    assert len(formats - column["cells"].keys()) <= 3, "run: make scoreboard"
    for cell in column["cells"].values():
        assert cell["passed"] + cell["failed"] + cell["unchecked"] == column["cases"]
        assert bool(cell["reason"]) == bool(cell["unchecked"])


@each_column
def test_each_failure_has_a_group_that_opens_at_its_finding(column):
    for format, cell in column["cells"].items():
        groups = groups_of(column["engine"], format)
        assert sum(group["count"] for group in groups) == cell["failed"]
        for group in groups:
            trace = trace_source(json.dumps(group["trace"]), Settings())
            found = [(each["message"], each["cause"]) for each in trace["findings"]]
            assert (trace["format"], (group["message"], "parser") in found) == (format, True)


@pytest.mark.parametrize("server", ["vllm", "sglang"])
def test_a_plugin_stands_beside_its_server_and_loses_nothing(server):
    at = [column["engine"] for column in COLUMNS].index(server)
    stock, plugin = COLUMNS[at : at + 2]
    assert (plugin["plugin_for"], plugin["version"]) == (server, stock["version"])
    assert {cell["passed"] for cell in plugin["cells"].values()} == {plugin["cases"]}
    assert all(plugin["costs"][format]["plugin"] > 0 for format in plugin["cells"])


@pytest.mark.parametrize("cell", ["", "builtin/nothing", "../gallery/hermes"])
def test_an_unknown_cell_is_refused(cell):
    with pytest.raises(InputError, match="no cell"):
        operations.LEARN(LearnRequest("scoreboard_cell", cell))


def test_a_column_is_recorded_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(scoreboard, "FOLDER", tmp_path)
    record(registry.get("builtin"), AuditRequest(Settings(), ["hermes"], cases=3, seed=5))
    [column] = scoreboard.columns(registry.KEYS)
    assert (column["seed"], column["cells"]["hermes"]["passed"]) == (5, 3)
