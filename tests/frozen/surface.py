"""What programs can rely on, described as JSON values so that two releases can be compared."""

import dataclasses
import inspect
import json
import os
import re
import subprocess
import sys
from pathlib import Path

FROZEN = Path(__file__).parent


def sample(name):
    return json.loads((FROZEN / name).read_text("utf-8"))


def chunkscope(*arguments, stdin="", **variables):
    """Run the command in the folder of the samples."""
    return subprocess.run(
        [sys.executable, "-m", "playground", *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=FROZEN,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **variables},
        check=False,
    )


def flags_of(command):
    usage = chunkscope(command, "-h").stdout.split("\n\n")[0]
    return sorted(set(re.findall(r"--[a-z][a-z-]+", usage)))


def parameters_of(function):
    return [
        {
            "name": parameter.name,
            "kind": parameter.kind.name,
            "default": None if parameter.default is parameter.empty else repr(parameter.default),
        }
        for parameter in inspect.signature(function).parameters.values()
    ]


def fields_of(kind):
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    return list(getattr(kind, "_fields", ()))


def keys_of(value, path=""):
    """The path to each part of a JSON value, alone and with the type of what is there."""
    keys = {path} if value is None else {path, f"{path}: {type(value).__name__}"}
    if isinstance(value, dict):
        keys.update(*(keys_of(item, f"{path}.{key}") for key, item in value.items()))
    elif isinstance(value, list):
        keys.update(*(keys_of(item, f"{path}[]") for item in value))
    return keys
