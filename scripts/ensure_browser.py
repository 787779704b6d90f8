"""Make sure that the tests have `chromium` or `firefox` to drive, and install it if not."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

_FIREFOXES = ("firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox")


def find_chromium() -> str | None:
    return _find("CHUNKSCOPE_CHROMIUM", "chromium")


def find_firefox() -> str | None:
    return _find("CHUNKSCOPE_FIREFOX", *_FIREFOXES)


def _find(variable: str, *programs: str) -> str | None:
    if not (chosen := os.environ.get(variable)):
        return next(filter(None, map(shutil.which, programs)), None)
    return shutil.which(chosen) or sys.exit(f"{variable} is {chosen!r}, which is not a program.")


def playwright_has_chromium() -> bool:
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def is_root_on_debian() -> bool:
    # Ubuntu has apt-get too, but its packages are only stubs that point to snaps.
    release = Path("/etc/os-release")
    return release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0


def succeeds(*command: str) -> bool:
    environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=environment, check=False).returncode == 0


def install_from_debian(package: str) -> bool:
    return succeeds("apt-get", "update", "-qq") and succeeds(
        "apt-get", "install", "-qq", "--no-install-recommends", package
    )


def ensure_chromium() -> bool:
    if find_chromium() or playwright_has_chromium():
        return True
    if is_root_on_debian():
        return install_from_debian("chromium")
    return succeeds(sys.executable, "-m", "playwright", "install", "chromium")


def ensure_firefox() -> bool:
    return bool(find_firefox()) or (is_root_on_debian() and install_from_debian("firefox-esr"))


def main(browser: str) -> None:
    if not {"chromium": ensure_chromium, "firefox": ensure_firefox}[browser]():
        variable = f"CHUNKSCOPE_{browser.upper()}"
        sys.exit(f"Could not install {browser.title()}. Put one on PATH or in {variable}.")


if __name__ == "__main__":
    main(*sys.argv[1:])
