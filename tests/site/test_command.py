"""`chunkscope site`: what it writes, what it leaves alone, and what it refuses to download."""

import gzip
import json
import re
from pathlib import Path

import pytest

import playground
from playground.cli import main
from playground.site import downloads
from tests.browser.site import hosting

ROOT = Path(playground.__file__).parents[1]


def contents(folder):
    files = filter(Path.is_file, folder.rglob("*"))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_the_readme_has_a_static_spaces_header(folder):
    header = (folder / "README.md").read_text("utf-8").split("---\n")[1]
    fields = dict(re.findall(r"(?m)^(\w+): (.*)$", header))
    assert (fields["sdk"], fields["app_file"]) == ("static", "index.html")
    assert len(fields["short_description"]) <= 60


def test_a_second_build_is_the_same_needs_no_network_and_keeps_the_users_files(
    folder, tmp_path, monkeypatch, capsys
):
    for name, value in {
        "PATH": "",
        "PIP_NO_INDEX": "1",
        "NPM_CONFIG_REGISTRY": "not an address",
        "CHUNKSCOPE_ENDPOINTS": '[{"name": "mine", "url": "http://127.0.0.1:1", "model": "m"}]',
        "CHUNKSCOPE_TOKENIZERS": "/home/me/tokenizer",
    }.items():
        monkeypatch.setenv(name, value)
    own = {"README.md": b"---\r\nsdk: static\r\n---\r\nMine.", "chunkscope-notes/a.txt": b"Mine."}
    earlier = {
        "chunkscope-0123456789ab/python/library.bin": b"",
        "index.html": b"`chunkscope site`",
    }
    for name, data in (own | earlier).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    assert main(["site", str(tmp_path)]) == 0
    assert "python -m http.server" in capsys.readouterr().out
    assert contents(tmp_path) == contents(folder) | own


def test_it_carries_this_very_python_and_no_path_of_the_machine(folder):
    library = gzip.decompress(next(folder.rglob("library.bin")).read_bytes())
    for name in ("parsers/machine/driver.py", "playground/service/operations.py"):
        assert (ROOT / name).read_bytes() in library
    names = [name for name, _ in json.loads(library.partition(b"\n")[0])]
    assert not [name for name in names if name.endswith(".pyc") or "/playground/ui/" in name]
    assert str(ROOT).encode() not in b"".join([library, *contents(folder).values()])


@pytest.mark.parametrize("name", ["index.html", "README.md", "service-worker.js"])
def test_a_file_that_it_did_not_write_is_not_replaced(tmp_path, capsys, name):
    (tmp_path / name).write_text("Mine.")
    assert main(["site", str(tmp_path)]) == 2
    assert f"{name}' exists" in capsys.readouterr().err
    assert contents(tmp_path) == {name: b"Mine."}


@pytest.mark.parametrize(
    ("out", "said"), [("", "is empty"), (__file__, "is a file"), (f"{__file__}/a", "be written")]
)
def test_what_is_no_folder_is_refused(capsys, out, said):
    assert main(["site", out]) == 2
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(("served", "said"), [(b"Other.", "its pinned hash"), (None, "status 404")])
def test_a_wrong_download_is_refused_and_not_kept(tmp_path, monkeypatch, capsys, served, said):
    name, version, sha256 = downloads.PYODIDE
    (tmp_path / name / "-").mkdir(parents=True)
    if served:
        (tmp_path / name / "-" / f"{name}-{version}.tgz").write_bytes(served)
    (tmp_path / "cache/site").mkdir(parents=True)
    (tmp_path / "cache/site" / sha256).write_bytes(b"Damaged.")
    monkeypatch.setenv("CHUNKSCOPE_CACHE", str(tmp_path / "cache"))
    with hosting(tmp_path) as mirror:
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", mirror.url)
        assert main(["site", str(tmp_path / "out")]) == 3
    assert said in capsys.readouterr().err
    assert contents(tmp_path / "cache") == {f"site/{sha256}": b"Damaged."}
    assert contents(tmp_path / "out") == {}


def test_the_site_pins_each_library_as_the_server_does():
    def pins(path):
        return dict(re.findall(r"(?m)^([\w-]+)==(\S+)", path.read_text("utf-8")))

    site, server = pins(downloads.WHEELS), pins(ROOT / "requirements.txt")
    shared = site.keys() & server.keys()
    assert {"jinja2", "jsonschema"} <= shared
    assert {name: site[name] for name in shared} == {name: server[name] for name in shared}
