"""The model and the command line of the llama-server for one run."""

from dataclasses import replace
from pathlib import Path

from playground.engines.llama_cpp.handlers import handler_for
from playground.engines.servers.model import vocabulary_of, write_model
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import Script, script_for
from playground.engines.servers.server import Command

_MODEL = "recital.gguf"
_ARGUMENTS = (
    *("--model", _MODEL, "--jinja", "--host", "127.0.0.1", "--ctx-size", "0", "--parallel", "1"),
    *("--threads", "1", "--threads-http", "2", "--n-gpu-layers", "0", "--no-warmup", "--no-webui"),
    *("--verbose", "--log-prefix", "--log-timestamps"),
)
# Builds that are too old for a setting ignore it here, but would refuse it as a flag.
_ENVIRONMENT = {"LLAMA_ARG_FIT": "off", "LLAMA_ARG_CACHE_RAM": "0", "LLAMA_ARG_FLASH_ATTN": "off"}
_NAMED_TOKENS = ("bos_token", "eos_token")


def script_of(recital: Recital) -> Script:
    """With the tokens that the user's own model has, where the output holds them."""
    recording, format = recital.recording, recital.recording.format
    if template := recording.chat_template:
        named = tuple(filter(None, map(template["named_tokens"].get, _NAMED_TOKENS)))
        added, special = (
            [token for token in tokens if token and token in recording.text]
            for tokens in (template["added_tokens"], template["special_tokens"])
        )
        format = replace(
            format,
            tokens=(*format.tokens, *added, *special, *named),
            special_tokens=(*format.special_tokens, *special, *named),
        )
    script = script_for(recital.job, format, split_at_markers=True)
    visible = handler_for(recording.format).visible
    return script._replace(special=tuple(each for each in script.special if each not in visible))


def with_prompt(script: Script, prompt: str) -> Script:
    """The whole prompt becomes one token, so that a long list of tools takes no time to read."""
    return script._replace(markers=(*script.markers, prompt)) if prompt else script


def prepare(recital: Recital, template: str, home: Path, port: int) -> Command:
    script, given = recital.script, recital.recording.chat_template
    write_model(home / _MODEL, script, 1, template)
    vocabulary, _ = vocabulary_of(script)
    named = given["named_tokens"] if given else {}
    tokens = {name: named[name] for name in _NAMED_TOKENS if named.get(name)}
    arguments = [*_ARGUMENTS, "--port", str(port)]
    for name, token in {**tokens, "eot_token": script.stop}.items():
        arguments += ["--override-kv", f"tokenizer.ggml.{name}_id=int:{vocabulary.index(token)}"]
    return Command(arguments, _ENVIRONMENT, "/health")
