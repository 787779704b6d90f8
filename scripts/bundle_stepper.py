"""Bundle the stepper into the one script that an exported HTML file carries.

A file opened from disk cannot import modules, and an installed Chunkscope has no bundler, so the
bundle is committed. Its first line holds a digest of its sources, by which a test can tell that it
is current without the network, from which deno fetches esbuild.
"""

import hashlib
import json
import subprocess
from pathlib import Path

from deno import find_deno_bin

from playground.exports.html import BUNDLE

ENTRY = BUNDLE.parent / "js" / "share" / "standalone.js"


def deno(*arguments: str | Path) -> str:
    return subprocess.check_output([find_deno_bin(), *arguments], encoding="utf-8")


def first_line() -> str:
    modules = json.loads(deno("info", "--json", ENTRY))["modules"]
    sources = [Path(path).read_text("utf-8") for path in sorted(m["local"] for m in modules)]
    digest = hashlib.sha256("".join(sources).encode()).hexdigest()
    return f"// Written by `make bundle`, from sources with the SHA-256 {digest}.\n"


if __name__ == "__main__":
    script = deno("bundle", "--quiet", "--minify", "--platform=browser", ENTRY)
    BUNDLE.write_text(first_line() + script, "utf-8")
