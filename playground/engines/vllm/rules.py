"""What a release's server does about `tool_choice` and `parallel_tool_calls`."""

import sys

from .fitting import MISTRAL_CALLS, OUR_PLUGIN, Model
from .parts import Parts
from .release import parser_class

# Parser classes that treat `tool_choice` in a way of their own, as does any server of gpt-oss.
NEVER_READ_JSON = {"CohereCommandParser", "ParserEngine"}
DROP_CALLS = {*NEVER_READ_JSON, "KimiK3Parser"}


def rules_for_calls(model: Model, parts: Parts) -> list[str]:
    job, choice = model.job, model.job["tool_choice"]
    kinds = {kind.__name__ for kind in type(parts.parser).__mro__}
    if not job["tool_parser"]:
        return []
    if choice == "none":
        drops = kinds & DROP_CALLS or getattr(parts.parser, "_engine_based", False)
        return ["calls_dropped" if drops or model.is_harmony else "calls_as_content"]
    rules = []
    tool = parts.tool or parser_class("tool", job["tool_parser"])
    has_own_way = model.is_harmony or kinds & NEVER_READ_JSON
    if (
        model.forces_call()
        and getattr(tool, "supports_required_and_named", True)
        and not has_own_way
    ):
        rules.append("json_calls" if choice == "required" else "json_arguments")
    elif model.is_mistral_array() and MISTRAL_CALLS not in "".join(model.chunks):
        rules.append("json_calls")
    if isinstance(choice, dict):
        rules.append("stop_after_call")
    is_ours = job["tool_parser"].startswith(OUR_PLUGIN)
    if job["parallel_tool_calls"] is False and (is_ours or limits_calls()):
        rules.append("first_call_only")
    return rules


def limits_calls() -> bool:
    """Older servers take `parallel_tool_calls`, and say that they ignore it."""
    servers = [module for name, module in sys.modules.items() if name.startswith("vllm.entry")]
    return any("maybe_filter_parallel_tool_calls" in vars(module) for module in servers)
