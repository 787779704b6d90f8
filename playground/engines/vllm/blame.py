"""Tells what went wrong in Chunkscope's stand-ins from what went wrong in vLLM."""

import traceback

from ..host.worker.no_torch import CALLED_STAND_INS, is_stand_in


def maybe_our_cause(error: BaseException) -> str | None:
    """What an exception came from, if a real server need not have raised it."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_in_ours = bool(frames) and is_our_module(frames[-1].f_globals.get("__name__", ""))
    lacking = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    if isinstance(error, ImportError):
        return f"a library or compiled extension that is not installed here ({error})"
    if is_in_ours or is_our_object(lacking):
        return f"what Chunkscope puts in the place of the model ({type(error).__name__}: {error})"
    return maybe_our_cause(error.__cause__) if error.__cause__ else None


def doubt_about(error: Exception) -> str | None:
    cause = maybe_our_cause(error)
    return cause and f"The exception came from {cause}, so the server's result may differ."


def doubt_about_stand_ins() -> str | None:
    if not CALLED_STAND_INS:
        return None
    used = ", ".join(sorted(CALLED_STAND_INS))
    return f"vLLM used {used}, which is only a stand-in here, so the server's result may differ."


def is_our_object(value: object) -> bool:
    return is_stand_in(value) or is_our_module(type(value).__module__)


def is_our_module(name: str) -> bool:
    return name == __name__ or name.startswith(f"{__package__}.")
