"""Notices when a run leans on something that a real server has and this process lacks.

SGLang swallows most exceptions and answers with plain text, so without this a gap of ours would
look just like a fault of its parser.
"""

import sys
from typing import Any

from ..host.worker.no_torch import CALLED_STAND_INS

# The server asks some models' code whether this model is theirs, which it never is.
_HARMLESS_CALLS = ("sglang.srt.models.",)
_missing_attributes: list[tuple[str, AttributeError]] = []
_missing_libraries: set[str] = set()


class Substitute:
    """Has only what it is given. Unlike a `None`, anything else that is read from it is noticed."""

    def __init__(self, title: str, /, **attributes: object) -> None:
        vars(self).update(attributes, _title=title)

    def __getattr__(self, name: str) -> Any:
        what = f"{name} from {vars(self).get('_title')}"
        error = AttributeError(f"Chunkscope has no {what}")
        _missing_attributes[:] = [entry for entry in _missing_attributes if _was_raised(entry[1])]
        _missing_attributes.append((what, error))
        raise error


class _ImportWatch:
    """The last of the finders, so it is asked only for modules that are not there."""

    def find_spec(self, name: str, *_: object) -> None:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_code.co_filename.startswith("<frozen importlib"):
            frame = frame.f_back
        if frame.f_globals.get("__name__", "").startswith("sglang."):
            _missing_libraries.add(name)


def watch_imports() -> None:
    sys.meta_path.append(_ImportWatch())


def forget_doubts() -> None:
    CALLED_STAND_INS.clear()
    _missing_attributes.clear()
    _missing_libraries.clear()


def maybe_doubt() -> str | None:
    """A sentence on what has been missed since `forget_doubts`."""
    lacked = {name for name in CALLED_STAND_INS if not name.startswith(_HARMLESS_CALLS)}
    lacked |= _missing_libraries
    lacked |= {what for what, error in _missing_attributes if _was_raised(error)}
    if not lacked:
        return None
    return (
        f"SGLang used {', '.join(sorted(lacked))}, which a server has and Chunkscope lacks, so "
        "the server's result may differ."
    )


def _was_raised(error: AttributeError) -> bool:
    """`hasattr`, and `getattr` with a default, drop the error before it reaches their caller."""
    return bool(error.__traceback__ and error.__traceback__.tb_next)
