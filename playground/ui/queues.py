"""Separate threads for each kind of work, so that slow work queues only behind its own kind."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from playground.engines.registry import ENGINE_NAMES
from playground.model.errors import InputError
from playground.ui.requests import WORK_FIELDS, read

T = TypeVar("T")

_THREADS_A_LANE = 8
_FIELDS = {**WORK_FIELDS, "left": dict, "right": dict, "budget": object, "inside_markers": object}


class Lanes:
    def __init__(self) -> None:
        self._limiters: dict[str, CapacityLimiter] = {}

    async def run(self, lane: str, work: Callable[[], T]) -> T:
        if lane not in self._limiters:
            self._limiters[lane] = CapacityLimiter(_THREADS_A_LANE)
        return await to_thread.run_sync(work, limiter=self._limiters[lane])


def lane_for(request: str) -> str:
    """Names the real engines that a request needs. A bad request is its handler's to refuse."""
    try:
        fields = read(request, _FIELDS)
    except InputError:
        return "builtin"
    named = [
        each.get("engine") for each in (fields, fields.get("left"), fields.get("right")) if each
    ]
    return (
        "+".join(name for name in ENGINE_NAMES if name in named and name != "builtin") or "builtin"
    )
