"""The one table of operations. The command line, the page and the API only carry its requests.

A user's mistake raises `InputError`, and an engine that cannot run raises `EngineError`.
"""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from playground.service import handlers
from playground.service.requests import (
    AuditRequest,
    BisectRequest,
    Caller,
    CheckRequest,
    CompareRequest,
    DecodeRequest,
    EmptyRequest,
    ExportRequest,
    GrammarRequest,
    HuntRequest,
    InferRequest,
    InstallRequest,
    LearnRequest,
    RedactRequest,
    ReleasesRequest,
    RemoveRequest,
    RunRequest,
    StreamRequest,
    TriageRequest,
    check,
)

Request = TypeVar("Request", bound=tuple[object, ...])
Reply = TypeVar("Reply")

OPERATIONS: "dict[str, Operation[Any, Any]]" = {}


class Operation(Generic[Request, Reply]):
    """A row of the table. Making one enters it in `OPERATIONS`."""

    def __init__(
        self,
        name: str,
        request: type[Request],
        handler: Callable[[Request, Caller], Reply],
        *,
        streams: bool = False,
        on_page: bool = True,
    ) -> None:
        self.name = name
        self.request = request
        # Its reply is a generator of replies, and closing that ends the work.
        self.streams = streams
        # The page has a route for it.
        self.on_page = on_page
        self._handler = handler
        OPERATIONS[name] = self

    def __call__(self, request: Request, caller: Caller = Caller.OPERATOR) -> Reply:
        check(request, caller)
        return self._handler(request, caller)


PARSE = Operation("parse", RunRequest, handlers.parse, on_page=False)
TRACE = Operation("trace", RunRequest, handlers.trace)
TRACE_IN_PARTS = Operation("trace_in_parts", RunRequest, handlers.trace_in_parts, streams=True)
DETECT = Operation("detect", RunRequest, handlers.detect)
COMPARE = Operation("compare", CompareRequest, handlers.compare)
VERDICTS = Operation("verdicts", RunRequest, handlers.verdicts, streams=True)
JUDGE = Operation("judge", RunRequest, handlers.judge, streams=True)
HUNT = Operation("hunt", HuntRequest, handlers.hunt, streams=True)
BISECT = Operation("bisect", BisectRequest, handlers.bisect, streams=True)
TRIAGE = Operation("triage", TriageRequest, handlers.triage, streams=True)
CHECK = Operation("check", CheckRequest, handlers.check, streams=True, on_page=False)
AUDIT = Operation("audit", AuditRequest, handlers.audit, streams=True, on_page=False)
EXPORT = Operation("export", ExportRequest, handlers.export, streams=True)
LIVE = Operation("live", StreamRequest, handlers.live, streams=True)
INFER = Operation("infer", InferRequest, handlers.infer)
GRAMMAR = Operation("grammar", GrammarRequest, handlers.grammar)
LEARN = Operation("learn", LearnRequest, handlers.learn)
DECODE = Operation("decode", DecodeRequest, handlers.decode)
REDACT = Operation("redact", RedactRequest, handlers.redact)
CATALOG = Operation("catalog", EmptyRequest, handlers.catalog, on_page=False)
ENGINES = Operation("engines", EmptyRequest, handlers.engines)
INSTALL = Operation("install", InstallRequest, handlers.install, streams=True)
REMOVE = Operation("remove", RemoveRequest, handlers.remove, streams=True, on_page=False)
RELEASES = Operation("releases", ReleasesRequest, handlers.releases)
