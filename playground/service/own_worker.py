"""How to start a worker that runs this package's own code, in this interpreter."""

import sys
from pathlib import Path

from playground.engines.host.process import Launch

# The package may be run from a checkout that is not installed.
_ROOT = str(Path(__file__).parents[2])


def own_launch(key: str, module: str, *arguments: str) -> Launch:
    """Calls `serve(*arguments)` of `module`. A pool bounds the workers that share a `key`."""
    boot = (
        f"import sys; sys.path[0] = sys.argv[1]; from {module} import serve; serve(*sys.argv[2:])"
    )
    return Launch(key, "A worker", Path(sys.executable), ("-c", boot, _ROOT, *arguments))
