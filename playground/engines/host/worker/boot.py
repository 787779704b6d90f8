"""Starts a worker: `python boot.py ENGINE TORCH [PLUGIN]`.

It imports the folder of engines as a package, without putting anything on the engine's path.
"""

import importlib
import importlib.util
import sys
from pathlib import Path

PACKAGE = "chunkscope_engines"


def boot() -> None:
    folder = Path(__file__).resolve().parent
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != folder]
    spec = importlib.util.spec_from_file_location(PACKAGE, folder.parents[1] / "__init__.py")
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    importlib.import_module(f"{PACKAGE}.host.worker.main").main(*sys.argv[1:])


if __name__ == "__main__":
    boot()
