"""The last release, as a peer for the benchmarks. It is read from this repository's history."""

import compileall
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

COMMIT = "1ede2d3"
ROOT = Path(__file__).resolve().parents[2]


@contextmanager
def released():
    """A folder with the release's files, compiled as after an install."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for package in ("parsers", "playground"):
            compileall.compile_dir(Path(folder, package), quiet=1)
        yield Path(folder)


@contextmanager
def released_core():
    """The release's `parsers`, under another name."""
    with released() as folder:
        spec = spec_from_file_location("released_parsers", folder / "parsers" / "__init__.py")
        core = sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(core)
        yield core


def environment_for(folder):
    """Makes `python -m playground` or `app.py` run the code in `folder`: a release, or `ROOT`.

    Run the command outside this repository, since `-m` looks in the working directory first.
    """
    return os.environ | {"PYTHONPATH": str(folder), "PYTHONDONTWRITEBYTECODE": ""}
