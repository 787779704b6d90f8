"""axe-core, from its makers' npm package. Deno, which lints our JavaScript, fetches it."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

PACKAGE = "npm:axe-core@4.14.1"
SHA256 = "29348999450cdf2849a8e70b7912fc2da85a849da39c0d0d5394f51d4a9ed95c"

_FETCH = f"""
import "{PACKAGE}";
await Deno.copyFile(new URL(import.meta.resolve("{PACKAGE}/axe.min.js")), "axe.min.js");
"""
# Every rule that axe runs by default, whatever its impact. Only contrast depends on the theme.
_RUN = """async (themes) => {
  const faults = [];
  // What lies behind a dialog is checked as a view of its own.
  const scope = document.querySelector("dialog[open], :popover-open") ?? document;
  for (const theme of themes) {
    document.body.classList.toggle("dark", theme === "dark");
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
    const runOnly = theme === "dark" ? ["color-contrast", "link-in-text-block"] : undefined;
    const { violations } = await axe.run(scope, { runOnly, resultTypes: ["violations"] });
    for (const { id, nodes } of violations) {
      for (const { target, failureSummary } of nodes) {
        faults.push(`${theme}, ${id}, ${target}: ${failureSummary}`);
      }
    }
  }
  document.body.classList.remove("dark");
  return faults;
}"""


def fetch_axe(folder):
    subprocess.run(
        [Path(sys.executable).with_name("deno"), "eval", _FETCH],
        cwd=folder,
        env={**os.environ, "DENO_TLS_CA_STORE": "system,mozilla"},
        check=True,
    )
    script = (folder / "axe.min.js").read_bytes()
    assert hashlib.sha256(script).hexdigest() == SHA256
    return script.decode()


def faults(page, themes=("light", "dark")):
    """What axe says against `page` as it is now. The script must have been evaluated there."""
    return page.evaluate(_RUN, list(themes))
