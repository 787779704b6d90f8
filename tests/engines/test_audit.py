"""An audit finds a real engine's faults, and what it prints shows them again."""

import os
import subprocess
import sys

from playground.cli import main


def test_it_finds_the_negative_number_and_prints_a_command_that_shows_it(capsys, pytestconfig):
    status = main(["audit", "--engine", "vllm", "--format", "pythonic", "--cases", "4"])
    lines = capsys.readouterr().out.splitlines()
    at = next(n for n, line in enumerate(lines) if "a negative number" in line)
    message, command = lines[at + 2].strip(), lines[at + 3]
    done = subprocess.run(
        ["bash", "-c", f'chunkscope() {{ "$PYTHON" -m playground "$@"; }}; {command}'],
        env={**os.environ, "PYTHON": sys.executable},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
        timeout=200,
        check=True,
    )
    assert status == 1
    assert f"vLLM is at fault. {message}" in done.stdout
