"""Runs that were set up so that the engine could not read the output."""

from playground.analysis.compare import step_at
from playground.analysis.differences import differences, step_of
from playground.analysis.faults import Fault, last_step
from playground.model.engine import Engine
from playground.model.messages import ParseResult
from playground.model.recording import Recording
from playground.model.tool_choice import CALLS_AS_CONTENT, CALLS_DROPPED, NOT_JSON
from playground.model.trace import Trace


def maybe_wrong_parser(
    trace: Trace, recording: Recording, engine: Engine, ours: ParseResult
) -> Fault | None:
    """For a parser that is not the format's: it is wrong if it misses calls that we read."""
    names = [call["name"] for call in ours["tool_calls"]]
    sent = [call["name"] for call in trace["message"]["tool_calls"]]
    if not names or sent == names:
        return None
    format, parser = recording.format, trace["engine"].get("tool_parser")
    ran = f"{parser} is not a parser for that format" if parser else "no tool parser ran"
    message = (
        f"The output has {len(names)} call{'s' * (len(names) > 1)} in the {format.name} format, "
        f"but {ran}, so the client gets {'other calls' if sent else 'no call'}."
    )
    right = next(iter(engine.parsers_for(format).tool_parsers), None)
    remedy = f"Use {engine.title}'s {right} tool parser." if right else None
    if engine.has_plugin():
        remedy = f"If the plugin's parser is meant for {format.name}, choose that format by name."
    step = min(step_of(trace, each, 0) for each in differences(trace["message"], ours))
    return Fault("wrong_parser", message, step, "setup", remedy)


def maybe_request_fault(trace: Trace, recording: Recording) -> Fault | None:
    """The request made the server change the text, or expect another one, before it parsed."""
    rules = set(trace.get("call_rules", ()))
    unruled = recording._replace(call_rules=())
    if rules & {CALLS_AS_CONTENT, CALLS_DROPPED} and unruled.reference_parse().tool_calls:
        fate = "drops it" if CALLS_DROPPED in rules else "sends it as content"
        message = f"The model wrote a call, but under this tool_choice the server {fate}."
        remedy = 'Send tool_choice="auto" if calls are wanted, or else leave the tools out.'
        return Fault("tool_choice_mismatch", message, last_step(trace), "setup", remedy)
    if stripped := trace.get("stripped"):
        message = (
            f"The model wrote {', '.join(stripped)}, but skip_special_tokens removed "
            f"{'them' if stripped[1:] else 'it'} before the parser saw the text."
        )
        remedy = (
            'Send "skip_special_tokens": false, or turn it off in the parser\'s adjust_request.'
        )
        step = step_at(trace, min(map(trace["text"].find, stripped)) + 1)
        return Fault("stripped_markers", message, step, "setup", remedy)
    if NOT_JSON in rules:
        message = (
            "With this tool_choice the server forces the model to write bare JSON and reads "
            "only that, but this output is something else."
        )
        remedy = "Replay it with the tool_choice of the request that it answered."
        return Fault("tool_choice_mismatch", message, 0, "setup", remedy)
    return None
