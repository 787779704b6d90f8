"""The worker's loop: one JSON request a line in, JSON replies a line out.

At start it replies `ready` or `refused`. To a request it replies `refused`, or else `started`, a
`step` for each chunk and one for the flush, and `result`. The last step, or the result, may come
with what was `raised`. A request with a `window` is a run for the lines of the engine's source: it
ends with the window, and its result is `None` unless the non-streaming parse is wanted too.
A run that is about to reach its time limit says where it is `stuck`.

A request to `fork` makes a twin with that plugin, which replies as a worker does at start. One
that is `on_twin` is passed to it. A request to `time` a job gets its `seconds`.

Every reply is flushed, so the steps before a hang or a crash are not lost.
"""

import faulthandler
import gc
import importlib
import importlib.metadata
import json
import os
import signal
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from types import FrameType, ModuleType

from . import no_torch
from .engine_code import EngineCode, package_of
from .frames import maybe_stuck
from .lifeline import end_with_parent
from .line_recorder import LineRecorder
from .observer import Observer
from .protocol import Delta, Driver, Job, StateReader, Window
from .timing import maybe_seconds
from .twin import Twin

Reply = dict[str, object]
Action = Callable[[], Delta | None]

_GRACE_SECONDS = 5
_WARNING_SECONDS = 0.25
# What a driver may say about a job before it runs it.
_SAID = ("notes", "call_rules", "stripped", "stand_in")


def main(engine: str, torch: str, plugin: str | None = None) -> None:
    """`torch` is `stand-in` for an engine that imports PyTorch, and otherwise `none`."""
    send = _take_stdout()
    end_with_parent()
    _serve(engine, torch, plugin, send, sys.stdin.buffer)


def _serve(
    engine: str,
    torch: str,
    plugin: str | None,
    send: Callable[[Reply], None],
    lines: Iterable[bytes],
) -> None:
    # Searching an engine's two thousand modules for garbage takes a tenth of its start-up.
    gc.disable()
    try:
        if torch == "stand-in":
            no_torch.install()
        inventory = _module(engine, "driver").load(plugin)
    except Exception as error:  # noqa: BLE001 - an engine's import can raise anything
        send({"refused": _describe(error), "version": _installed_version(engine)})
        return
    gc.freeze()
    gc.enable()
    send({"ready": inventory, "version": inventory["version"]})
    twin = None
    for line in lines:
        request = json.loads(line)
        if "time" in request:
            make_driver = _module(engine, "driver").Driver
            send({"seconds": maybe_seconds(make_driver, request["time"], request["repeats"])})
            continue
        if "fork" in request:
            if twin:
                twin.end()
            twin = Twin(partial(_serve, engine, "none", request["fork"], send))
            continue
        if twin and request.get("on_twin"):
            twin.ask(line)
            continue
        for reply in _run(
            engine, plugin, request["job"], request["inspect"], request.get("window")
        ):
            send(reply)
            if "started" in reply:
                # A hung regular expression stops every Python thread, but not this timer. It only
                # goes off if the parent is no longer there to enforce the time limit.
                faulthandler.dump_traceback_later(request["timeout"] + _GRACE_SECONDS, exit=True)
                if request["inspect"]:
                    _report_if_stuck(EngineCode(engine, plugin), request["timeout"], send)
        faulthandler.cancel_dump_traceback_later()
        _set_alarm(0)


def _report_if_stuck(code: EngineCode, timeout: float, send: Callable[[Reply], None]) -> None:
    """Just before the time limit, say where the engine is. A signal reaches a hung regex too."""

    def report(_: int, frame: FrameType | None) -> None:
        if stuck := maybe_stuck(code, frame):
            send({"stuck": stuck})

    _set_alarm(timeout - min(_WARNING_SECONDS, timeout / 4), report)


def _set_alarm(seconds: float, act: Callable[[int, FrameType | None], None] | None = None) -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGALRM, act or signal.SIG_IGN)
        signal.setitimer(signal.ITIMER_REAL, seconds)


def _run(
    engine: str, plugin: str | None, job: Job, inspect: bool, window: Window | None
) -> Iterator[Reply]:
    try:
        driver: Driver = _module(engine, "driver").Driver(job)
    except Exception as error:  # noqa: BLE001 - whatever the engine raises is the answer
        yield {"refused": _refusal(error)}
        return
    feeds: list[Action] = [partial(driver.feed, chunk) for chunk in job["chunks"]]
    actions = [*feeds, driver.finish]
    take_step: Callable[[Action], Reply] = _plain_step
    parse: Callable[[], Reply] = partial(_parse, driver)
    if window:
        lines = LineRecorder(_code_of(engine, plugin, driver), driver.roots, window)
        actions = actions[: window["stop"]]
        take_step = lambda action: lines.step(partial(_plain_step, action))  # noqa: E731
        parse = partial(lines.whole, parse)
    elif inspect:
        take_step = _inspector(engine, driver, _code_of(engine, plugin, driver))
    yield {"started": True, **{key: getattr(driver, key) for key in _SAID if hasattr(driver, key)}}
    for action in actions:
        step = take_step(action)
        if "raised" in step:
            yield {"raised": step.pop("raised"), "step": step, "finish_reason": None}
            break
        yield {"step": step, "finish_reason": driver.finish_reason}
    # A driver may learn only while it runs that what ran is not what its server runs.
    yield parse() | {"stand_in": getattr(driver, "stand_in", None)}


def _parse(driver: Driver) -> Reply:
    try:
        return {"result": driver.parse()}
    except Exception as error:  # noqa: BLE001
        return {"result": None, "raised": _describe(error)}


def _code_of(engine: str, plugin: str | None, driver: Driver) -> EngineCode:
    """The package has the engine's name, or else it is the one that its parsers come from."""
    packages = map(package_of, driver.roots().values())
    return EngineCode(engine if engine in sys.modules else next(packages, engine), plugin)


def _plain_step(action: Action) -> Reply:
    try:
        return {"delta": action()}
    except Exception as error:  # noqa: BLE001 - a server would answer with an error, and go on
        return {"raised": _describe(error)}


def _inspector(engine: str, driver: Driver, code: EngineCode) -> Callable[[Action], Reply]:
    state = _module(engine, "state")
    reader: StateReader = state.StateReader(driver)
    observer = Observer(driver.roots(), state.WATCHED, code)

    def observed(action: Action) -> Delta | None:
        with observer:
            return action()

    def take_step(action: Action) -> Reply:
        step = _plain_step(partial(observed, action))
        return {
            **step,
            **reader.read(observer.locals),
            "changed": observer.changed,
            "logs": observer.logs,
        }

    return take_step


def _module(engine: str, name: str) -> ModuleType:
    return importlib.import_module(f"...{engine}.{name}", __package__)


def _installed_version(engine: str) -> str | None:
    try:
        return importlib.metadata.version(engine)
    except importlib.metadata.PackageNotFoundError:
        return None


def _refusal(error: Exception) -> str:
    """A driver's own `ValueError` is a sentence for the user."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    is_ours = Path(place.filename).parents[1:2] == Path(__file__).parents[2:3]
    return str(error) if is_ours and isinstance(error, ValueError) else _describe(error)


def _describe(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    message = " ".join(str(error).split())
    return f"{type(error).__name__}: {message} ({Path(place.filename).name}:{place.lineno})"


def _take_stdout() -> Callable[[Reply], None]:
    """Keep standard output for replies. What an engine prints goes to standard error."""
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "w", encoding="ascii")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return lambda reply: print(json.dumps(reply), file=replies, flush=True)
