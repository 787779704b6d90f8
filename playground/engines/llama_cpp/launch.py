"""The model and the command line of the llama-server for one run."""

from pathlib import Path

from playground.engines.llama_cpp.tokens import named_tokens
from playground.engines.servers.model import vocabulary_of, write_model
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import Script
from playground.engines.servers.server import Command

_MODEL = "recital.gguf"
# It runs the user's template.
_MEMORY_BYTES = 2_000_000_000
_ARGUMENTS = (
    *("--model", _MODEL, "--jinja", "--host", "127.0.0.1", "--ctx-size", "0", "--parallel", "1"),
    *("--threads", "1", "--threads-http", "2", "--n-gpu-layers", "0", "--no-warmup", "--no-webui"),
    *("--verbose", "--log-prefix", "--log-timestamps"),
)
# Builds that are too old for a setting ignore it here, but would refuse it as a flag.
_ENVIRONMENT = {
    "LLAMA_ARG_FIT": "off",
    "LLAMA_ARG_CACHE_RAM": "0",
    "GGML_NO_BACKTRACE": "1",
}


def with_prompt(script: Script, prompt: str) -> Script:
    """The whole prompt becomes one token, so that a long list of tools takes no time to read."""
    return script._replace(markers=(*script.markers, prompt)) if prompt else script


def prepare(recital: Recital, template: str, home: Path, port: int) -> Command:
    script = recital.script
    write_model(home / _MODEL, script, 1, template)
    vocabulary, _ = vocabulary_of(script)
    tokens = {**named_tokens(recital.recording), "eot_token": script.stop}
    arguments = [*_ARGUMENTS, "--port", str(port)]
    for name, token in tokens.items():
        arguments += ["--override-kv", f"tokenizer.ggml.{name}_id=int:{vocabulary.index(token)}"]
    return Command(arguments, _ENVIRONMENT, "/health", memory_bytes=_MEMORY_BYTES)
