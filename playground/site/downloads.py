"""What the site carries of other projects. Each file is checked against its pinned hash."""

import hashlib
import io
import os
import re
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import httpx2
from packageurl.contrib.purl2url import get_download_url

from playground.engines.host import pip
from playground.engines.host.config import engines_folder
from playground.model.errors import EngineError

Files = dict[str, bytes]
Tell = Callable[[str], None]

WHEELS = Path(__file__).with_name("wheels.txt")
_PLATFORMS = ("--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux_2_17_x86_64")
_TIMEOUT_SECONDS = 120


class NpmPackage(NamedTuple):
    name: str
    version: str
    sha256: str


PYODIDE = NpmPackage(
    "pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb"
)
_PYTHON_VERSION = "3.14"
# A quarter of the size of the whole library, with the bars and lines that the timeline draws.
PLOTLY = NpmPackage(
    "plotly.js-basic-dist-min",
    "4.2.0",
    "58567c92c45bea6c7813c9b43defa118baec278f7abba56ab5d67e6be81b672c",
)


def npm_files(package: NpmPackage, tell: Tell) -> Files:
    if not (archive := _maybe_kept(package.sha256)):
        tell(f"Downloading {package.name} {package.version}")
        archive = _download(package)
        if _sha256(archive) != package.sha256:
            raise EngineError(
                f"The download of {package.name} {package.version} does not have its pinned hash, "
                "so it was not used."
            )
        _keep(archive)
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        members = ((each.name.removeprefix("package/"), tar.extractfile(each)) for each in tar)
        return {name: file.read() for name, file in members if file}


def wheel_files(tell: Tell) -> Files:
    hashes = re.findall(r"sha256:(\w+)", WHEELS.read_text("utf-8"))
    if not all(map(_maybe_kept, hashes)):
        tell("Downloading the Python libraries")
        with tempfile.TemporaryDirectory() as folder:
            command = (sys.executable, "-m", "pip", "download", f"--dest={folder}", "--no-deps")
            pinned = ("--require-hashes", f"--requirement={WHEELS}")
            target = (f"--python-version={_PYTHON_VERSION}", *_PLATFORMS)
            pip.run("Downloading the Python libraries", *command, *pip.FLAGS, *pinned, *target)
            for wheel in Path(folder).iterdir():
                _keep(wheel.read_bytes())
    files = {name: data for each in hashes for name, data in unzipped(_maybe_kept(each)).items()}
    return {name: data for name, data in files.items() if not name.endswith("linux-gnu.so")}


def unzipped(archive: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(archive)) as zipped:
        return {each.filename: zipped.read(each) for each in zipped.infolist() if not each.is_dir()}


def _download(package: NpmPackage) -> bytes:
    name, version, _ = package
    url = get_download_url(f"pkg:npm/{name}@{version}")  # type: ignore[no-untyped-call]
    if mirror := os.environ.get("NPM_CONFIG_REGISTRY") or os.environ.get("npm_config_registry"):  # noqa: SIM112
        url = f"{mirror.rstrip('/')}/{name}/-/{name}-{version}.tgz"
    try:
        reply = httpx2.get(url, follow_redirects=True, timeout=_TIMEOUT_SECONDS)
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise EngineError(f"Downloading {name} {version} failed: {error}") from None
    if not reply.is_success:  # Its own message would quote the mirror's login.
        raise EngineError(f"Downloading {name} {version} failed with status {reply.status_code}.")
    return reply.content


def _folder() -> Path:
    return engines_folder().with_name("site")


def _maybe_kept(sha256: str) -> bytes:
    """Empty if there is no such file, or it has been damaged."""
    path = _folder() / sha256
    data = path.read_bytes() if path.is_file() else b""
    return data if _sha256(data) == sha256 else b""


def _keep(data: bytes) -> None:
    try:
        _folder().mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=_folder(), delete=False) as draft:
            draft.write(data)
        Path(draft.name).replace(_folder() / _sha256(data))
    except OSError as error:
        raise EngineError(f"Cannot keep downloads in {_folder()}: {error.strerror}.") from error


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
