"""What is known before a run about how it differs from one on a real server."""

import inspect
from collections.abc import Mapping
from functools import cache
from importlib.metadata import packages_distributions, version
from typing import Any

from .loading import has_source, serving_module
from .outputs import INKLING_PARSERS, ModelOutput
from .server import ChatServer

RECIPE_BUILD = "sgl-deepseek-recipe"
BEAM_NOTE = (
    "SGLang's server usually holds Beam to a grammar. Any output can be pasted here, so it is "
    "parsed as it is with that grammar off."
)
PARALLEL_NOTE = (
    "SGLang uses parallel_tool_calls only to constrain what the model writes, so its parser sends "
    "every call."
)
INKLING_STAND_IN = (
    "SGLang's server parses this model from token ids with the tml-renderers library, which "
    "Chunkscope does not run. SGLang's text detectors ran in its place, so the server's result "
    "may differ."
)
SURROGATE_STAND_IN = (
    "The output has half of a surrogate pair, which no tokenizer writes. SGLang was given U+FFFD "
    "in its place."
)
OPEN_BLOCK_STAND_IN = (
    "This release cannot tell its reasoning parser that the prompt opened the thinking block. "
    "It serves such a model with another parser, such as deepseek-r1."
)


def job_notes(job: Mapping[str, Any], objection: str | None) -> list[str]:
    notes = [BEAM_NOTE] * ("beam" in (job["tool_parser"], job["reasoning_parser"]))
    notes += [PARALLEL_NOTE] * (job["parallel_tool_calls"] is False)
    if objection:
        reason = objection.partition("\n")[0].removesuffix(".")
        notes.append(f"SGLang's server would refuse this request: {reason}.")
    return notes


def maybe_known_stand_in(
    job: Mapping[str, Any], server: ChatServer, output: ModelOutput, roots: Mapping[str, object]
) -> str | None:
    is_inkling = {job["tool_parser"], job["reasoning_parser"]} & INKLING_PARSERS
    if is_inkling and has_source("srt/entrypoints/openai/serving_inkling.py"):
        return INKLING_STAND_IN
    if server.wants_recipe and (sentence := _maybe_recipe_stand_in()):
        return sentence
    if job["thinking"] == "open" and _cannot_start_in_reasoning(roots.get("reasoning")):
        return OPEN_BLOCK_STAND_IN
    return SURROGATE_STAND_IN if output.is_altered else None


def _cannot_start_in_reasoning(detector: object) -> bool:
    takes = inspect.signature(serving_module().ReasoningParser).parameters
    return "force_reasoning" not in takes and not getattr(detector, "_in_reasoning", True)


@cache
def _maybe_recipe_stand_in() -> str | None:
    builds = packages_distributions().get("deepseek_recipe", [])
    if RECIPE_BUILD in (build.replace("_", "-") for build in builds):
        return None
    ran = (
        f"DeepSeek's own build of it, {builds[0]} {version(builds[0])}, ran in its place"
        if builds
        else "SGLang's text detectors, which the server does not use for it, ran in its place"
    )
    return (
        f"SGLang's server parses this model with {RECIPE_BUILD}, which this environment lacks. "
        f"{ran}, so the server's result may differ."
    )
