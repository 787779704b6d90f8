"""Says what llama-server did to the output before its parser saw it."""

from playground.engines.llama_cpp.doubts import is_as_ours
from playground.engines.servers.recital import Recital

_LONGEST_QUOTE = 60


def refusal(recital: Recital, *, aborted: bool) -> str:
    """Its grammar forbade the token after those that were recited."""
    tokens, at = recital.script.tokens, recital.recited
    what = f"write {_quoted(tokens[at])}" if at < len(tokens) else "end its turn"
    where = f" after {_quoted(''.join(tokens[:at])[-_LONGEST_QUOTE // 2 :])}" if at else " first"
    sentences = [f"llama-server's grammar would not let the model {what}{where}."]
    if aborted:
        sentences.append("That chunk also starts the grammar, so the server gave up on it.")
    return " ".join([*sentences, _rules(recital)])


def early_end(recital: Recital) -> str:
    token = "".join(recital.script.tokens[recital.recited :][:1])
    return f"llama-server ends the turn at {_quoted(token)}, so the model could not go on."


def note_dropped(recital: Recital, places: list[int]) -> None:
    """Whether a token is special is up to the user's GGUF file, which is not here."""
    script, stops = recital.script, recital.recording.format.stops
    dropped = dict.fromkeys(script.tokens[at] for at in places)
    if not (names := [each for each in dropped if each in script.special and each not in stops]):
        return
    note = (
        "llama-server takes out the special tokens that its parser does not ask for, so that "
        f"parser never saw {', '.join(names)}."
    )
    if is_as_ours(recital.result, recital.recording._replace(call_rules=recital.call_rules)):
        recital.notes.append(note)
    else:
        recital.stand_in = recital.stand_in or (
            f"{note} Your GGUF file may not mark the same tokens as special, so llama.cpp is not "
            "judged."
        )


def note_extra_calls(recital: Recital) -> None:
    """llama-server leaves `parallel_tool_calls` to its grammar, which is not the parser."""
    calls = recital.result["tool_calls"] if recital.result else []
    if recital.job["parallel_tool_calls"] is False and calls[1:]:
        recital.stand_in = recital.stand_in or (
            f"The request allows one call, but llama-server's grammar let the model write "
            f"{len(calls)}, and the client gets them all."
        )


def _rules(recital: Recital) -> str:
    job, ours = recital.job, recital.recording.reading().message
    if job["parallel_tool_calls"] is False and ours.tool_calls[1:]:
        return "With parallel_tool_calls false, it allows one call."
    if job["tool_choice"] == "required" and not ours.tool_calls:
        return 'With tool_choice "required", it demands a call.'
    tools = "the request's tools" if recital.recording.tools else "the tools that were inferred"
    return (
        f"Once a call opens, it allows only calls that fit {tools}, spaced and ordered as it "
        "expects, with no text after them. A model on that server would have written otherwise."
    )


def _quoted(text: str) -> str:
    return repr(text[:_LONGEST_QUOTE]) + "…" * (len(text) > _LONGEST_QUOTE)
