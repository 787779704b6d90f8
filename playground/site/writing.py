"""Puts the site in a folder, which may hold an earlier build or be a Space's checkout."""

import re
import shutil
from pathlib import Path

from playground.model.errors import InputError
from playground.site.contents import FOLDER_PREFIX, site_files
from playground.site.downloads import Files, Tell

# Each file that is written at the top says this, and so may be replaced.
_SIGNATURE = b"`chunkscope site`"
_REPLACED = ("index.html", "service-worker.js")
_STATIC_SPACE = re.compile(rb"(?m)^sdk: *static\b")


def write_site(out: str, tell: Tell) -> Files:
    if not out.strip():
        raise InputError("OUT is empty. Name a folder.")
    folder = Path(out).expanduser()
    try:
        _check_is_replaceable(folder)
        folder.mkdir(parents=True, exist_ok=True)
        files = site_files(tell)
        # The page comes last, so a host that serves the folder meanwhile has a whole build.
        for name, data in files.items():
            if not (name == "README.md" and (folder / name).exists()):  # It may have been edited.
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(data)
        _remove_earlier_builds(folder, files)
    except OSError as error:
        raise InputError(f"{out!r} cannot be written: {error.strerror}.") from error
    return files


def _check_is_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{str(folder)!r} is a file. Name a folder.")
    for path in filter(Path.exists, map(folder.joinpath, _REPLACED)):
        if _SIGNATURE not in path.read_bytes():
            raise InputError(
                f"{str(path)!r} exists, and Chunkscope did not write it. "
                "Remove it, or choose another folder."
            )
    if (path := folder / "README.md").exists() and not _STATIC_SPACE.search(path.read_bytes()):
        raise InputError(
            f"{str(path)!r} exists, and is not that of a static Space. "
            "Remove it, or choose another folder."
        )


def _remove_earlier_builds(folder: Path, files: Files) -> None:
    for build in folder.glob(FOLDER_PREFIX + "[0-9a-f]" * 12):
        if (build / "python/library.bin").exists() and f"{build.name}/page.css" not in files:
            shutil.rmtree(build)
