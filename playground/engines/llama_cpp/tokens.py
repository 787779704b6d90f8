"""Which pieces of an output are tokens of their own, and which of those are special."""

import re
from dataclasses import replace

from playground.engines.host.worker.protocol import Job
from playground.engines.llama_cpp.handlers import handler_for
from playground.engines.servers.script import Script, script_for
from playground.model.recording import Recording

# llama.cpp's converter makes these special in a GGUF file, whatever the tokenizer says of them.
_LOOKS_SPECIAL = re.compile(r"<\|.*\|>|<｜.*｜>").fullmatch


def named_tokens(recording: Recording) -> dict[str, str]:
    """Those of the user's that llama-server gives to the template."""
    given = recording.chat_template["named_tokens"] if recording.chat_template else {}
    return {name: given[name] for name in ("bos_token", "eos_token") if given.get(name)}


def script_of(job: Job, recording: Recording) -> Script:
    """With the tokens that the user's own model has, where the output holds them."""
    format = recording.format
    if template := recording.chat_template:
        added, special = (
            [token for token in tokens if token and token in recording.text]
            for tokens in (template["added_tokens"], template["special_tokens"])
        )
        special += named_tokens(recording).values()
        tokens = (*format.tokens, *added, *special)
        special += [*format.special_tokens, *filter(_LOOKS_SPECIAL, tokens)]
        format = replace(format, tokens=tokens, special_tokens=tuple(special))
    script = script_for(job, format, split_at_markers=True)
    visible = handler_for(recording.format).visible
    return script._replace(special=tuple(each for each in script.special if each not in visible))
