"""The static site, made fit for tests that watch or mock the page's requests. See `tap.js`."""

import shutil
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

from filelock import FileLock

from playground.model.assets import ASSETS
from tests.browser.site import Files, built_site, hosting

_TAP = """
import { tapped } from "../../../chunkscope/tap.js";
transportTo = tapped(transportTo);
"""


class _FilesAndTap(Files):
    def do_POST(self):  # noqa: N802
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(HTTPStatus.NO_CONTENT)
        self.end_headers()


def _build(folder):
    (transport,) = built_site(folder).glob("*/js/site/transport.js")
    transport.write_text(transport.read_text("utf-8") + _TAP, "utf-8")
    (folder / "chunkscope").mkdir()
    # Tests go to the icon to reach the page's storage while the page is not open.
    for path in (Path(__file__).with_name("tap.js"), ASSETS / "icon.svg"):
        shutil.copy(path, folder / "chunkscope")


@contextmanager
def tapped_site(folder):
    """Gives its address. Of the processes that share `folder`, the first builds it."""
    with FileLock(folder.with_suffix(".lock")):
        if not (folder / "chunkscope").exists():
            _build(folder)
    with hosting(folder, _FilesAndTap) as host:
        yield host.url


def is_stray(request, site, endpoints):
    """Whether `request` is other than for one of the site's files, the tap's, or to `endpoints`."""
    if urlsplit(request.url).scheme in ("blob", "data"):
        return False
    if request.method == "GET" and request.url.startswith(site):
        return False
    return not request.url.startswith((f"{site}chunkscope/", *(f"{url}/" for url in endpoints)))
