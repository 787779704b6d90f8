"""Tells what went wrong in Chunkscope's stand-ins from what went wrong in vLLM."""

import traceback

from ..host.worker.no_torch import CALLED_STAND_INS, is_stand_in


def doubt_about(error: Exception) -> str | None:
    """A sentence, if a real server need not have raised this."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    lacking = getattr(error, "obj", None) if isinstance(error, AttributeError) else None
    if isinstance(error, ImportError):
        cause = f"a library that is not installed here ({error})"
    elif is_our_module(frame.f_globals["__name__"]) or is_our_object(lacking):
        cause = f"what Chunkscope puts in the place of the model ({type(error).__name__}: {error})"
    else:
        return None
    return f"The exception came from {cause}, so the server's result may differ."


def doubt_about_stand_ins() -> str | None:
    if not CALLED_STAND_INS:
        return None
    used = ", ".join(sorted(CALLED_STAND_INS))
    return f"vLLM used {used}, which Chunkscope does not have, so the server's result may differ."


def is_our_object(value: object) -> bool:
    return is_stand_in(value) or is_our_module(type(value).__module__)


def is_our_module(name: str) -> bool:
    return name == __name__ or name.startswith(f"{__package__}.")
