"""Separate threads for each kind of work, so that slow work queues only behind its own kind."""

from collections.abc import Callable
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from playground.engines import registry
from playground.service import operations
from playground.service.requests import settings_in

T = TypeVar("T")

_THREADS_A_QUEUE = 8


class WorkQueues:
    def __init__(self) -> None:
        self._limiters: dict[str, CapacityLimiter] = {}

    async def run(self, queue: str, work: Callable[[], T]) -> T:
        if queue not in self._limiters:
            self._limiters[queue] = CapacityLimiter(_THREADS_A_QUEUE)
        return await to_thread.run_sync(work, limiter=self._limiters[queue])


def queue_for(operation: str, request: tuple[object, ...]) -> str:
    """Names the operation, and the other processes that the request will wait for."""
    engines = filter(None, (registry.maybe_get(each.engine) for each in settings_in(request)))
    # By name, since there is no end to the versions that a request may ask for.
    awaited = sorted({each.name for each in engines if not each.capabilities.in_process})
    has_template = any(settings.chat_template for settings in settings_in(request))
    return " ".join([operation, *awaited, *["template"] * has_template])


def waits(operation: str, request: tuple[object, ...]) -> bool:
    """Whether the request waits for other processes, as some operations always do."""
    always = (
        operations.HUNT,
        operations.BISECT,
        operations.TRIAGE,
        operations.VERDICTS,
        operations.JUDGE,
        operations.INFER,
        operations.INSTALL,
        operations.RELEASES,
    )
    return operations.OPERATIONS[operation] in always or queue_for(operation, request) != operation
