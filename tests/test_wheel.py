"""Installed away from the checkout, from a wheel or a git URL, it is the whole product."""

import os
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

from playground.site.contents import site_files

ROOT = Path(__file__).resolve().parents[1]

pytestmark = pytest.mark.slow


def files_under(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def fetch(url):
    without_proxy = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with without_proxy.open(url, timeout=60) as response:
        return response.read()


def wheel(folder):
    """Built from the source archive."""
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


def git_url(folder):
    """Of a repository that holds the working tree, committed or not."""
    git = [
        "git",
        f"--git-dir={folder}",
        f"--work-tree={ROOT}",
        "-c",
        "user.name=a",
        "-c",
        "user.email=a@b",
    ]
    subprocess.run(["git", "init", "-q", "--bare", folder], check=True)
    for command in (["add", "-A"], ["commit", "-qm", "All", "--no-gpg-sign"]):
        subprocess.run([*git, *command], cwd=ROOT, check=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=[wheel, git_url])
def site(request, tmp_path_factory):
    """The folder that the project is installed in."""
    source, site = request.param(tmp_path_factory.mktemp("source")), tmp_path_factory.mktemp("site")
    options = ["--no-index", "--no-deps", "--no-build-isolation", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, source], check=True)
    return site


@pytest.fixture
def url(site, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen(
        [site / "bin" / "chunkscope", "--host", "127.0.0.1", "--port", str(port)],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site), "PYTHONUNBUFFERED": "1"},
        stdout=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            assert any(f":{port}" in line for line in server.stdout), "the server did not start"
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


def test_it_holds_every_asset(site):
    assert files_under(site / "playground" / "_assets") == files_under(ROOT / "assets")


def test_the_installed_command_serves_the_page_and_its_own_assets(site, url):
    assert b"Chunkscope" in fetch(url)
    for name, content in files_under(ROOT / "assets").items():
        assert fetch(f"{url}/chunkscope/{name}") == content

    # The checkout is importable too, so make sure that those came from the wheel.
    added = site / "playground" / "_assets" / "added.txt"
    added.write_text("only in the installed copy")
    try:
        assert fetch(f"{url}/chunkscope/added.txt") == added.read_bytes()
    finally:
        added.unlink()


def test_the_installed_command_writes_the_checkouts_static_site(site, tmp_path):
    subprocess.run(
        [site / "bin" / "chunkscope", "site", "out"],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(site)},
        check=True,
    )
    # The page names the folder of the other files, and that is named after their hash.
    assert (tmp_path / "out/index.html").read_bytes() == site_files(print)["index.html"]
