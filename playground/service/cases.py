"""Replays a file of cases against their expected results."""

import hashlib
import json
import math
from collections.abc import Iterator
from dataclasses import replace

from playground.analysis.differences import differences, streamed
from playground.engines import registry
from playground.inputs.cases import Case, case_texts, read_case
from playground.inputs.recordings import tools_of
from playground.model import limits
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.replies import CaseReply
from playground.service.runs import trace_source


def check_cases(text: str, defaults: Settings, inside_markers: bool = False) -> Iterator[CaseReply]:
    # A mistake in the options is no fault of each case.
    limits.check_size(defaults.tools or "", "The tools' JSON")
    tools_of(defaults)
    limits.check_size(text, "The file of cases")
    lines = case_texts(text)
    taken: set[str] = set()
    for number, line in lines:
        id_ = ""
        try:
            case = read_case(line, defaults)
            id_ = case.id
            problem = _maybe_problem(case, inside_markers)
        except InputError as error:
            problem = str(error)
        name = id_ if id_ and id_ not in taken else f"{id_}#{_digest(line)}"
        taken.add(name)
        yield {"line": number, "id": id_, "name": name, "problem": problem, "total": len(lines)}


def _digest(case: str) -> str:
    """It outlasts a move to another line, and a change of indentation or line endings."""
    bare = "".join(line.strip() for line in case.split("\n"))
    return hashlib.sha256(bare.encode(errors="surrogatepass")).hexdigest()[:12]


def _chunkings(case: Case, inside_markers: bool) -> list[str]:
    """The one asked for, or else several, down to the finest that the limit on steps allows."""
    if case.settings.chunking:
        return [case.settings.chunking]
    finest = max(1, math.ceil(len(case.output) / (limits.MAX_STEPS - 1)))
    # Each marker ends a chunk early, so this kind needs room to spare.
    around_markers = f"markers:{4 * finest}"
    coarse = ["recorded"] * bool(case.chunks) + ["whole", around_markers]
    if inside_markers or registry.get(case.settings.engine).capabilities.reference:
        return [*coarse, f"chars:{finest}"]
    return coarse + ["markers:1"] * (finest == 1)


def _maybe_problem(case: Case, inside_markers: bool) -> str | None:
    for chunking in _chunkings(case, inside_markers):
        recorded = chunking == "recorded" and bool(case.chunks)
        source = (
            json.dumps(case.chunks, ensure_ascii=False, separators=(",", ":"))
            if recorded
            else case.output
        )
        trace = trace_source(
            source, replace(case.settings, chunking=chunking, raw=not recorded), lines=False
        )
        if trace["result"] is None or "failure" in trace:
            return f"With {chunking} chunks: {trace['failure']['message']}"
        for way, message in (
            ("Not streamed", trace["result"]),
            (f"With {chunking} chunks", streamed(trace)),
        ):
            if found := next(differences(case.expected, message), None):
                return f"{way}, {found.part}: expected {found.shown(0)}, got {found.shown(1)}."
    return None
