"""How vLLM is started with Chunkscope's plugin, and what its wiring keeps from the plugin."""

from pathlib import Path

from parsers.inspection import Format
from playground.model.adapter import Adapter

HARMONY = (
    "vLLM always reads gpt-oss with its own Harmony code, so the plugin refuses to serve that "
    "model. chunkscope_harmony is only for other models that write the format."
)
NO_REASONING_FLAG = (
    "Before 0.11.1, vLLM takes no reasoning parser from a plugin. There, leave out the two "
    "reasoning flags, or name one of its own reasoning parsers."
)


class VllmAdapter(Adapter):
    package = f"{__package__}.plugin"
    taken_names = ("vllm", "torch", "transformers", "regex")

    def flags(self, path: Path, parser: str, format: Format | None) -> list[str]:
        flags = ["--enable-auto-tool-choice", "--tool-parser-plugin", str(path)]
        flags += ["--tool-call-parser", parser]
        if format is None or format.thinking:
            flags += ["--reasoning-parser-plugin", str(path), "--reasoning-parser", parser]
        return flags

    def serves(self, format: Format, version: str) -> bool:
        return not is_hard_wired(format)

    def caveats(self, format: Format | None) -> list[str]:
        notes = [HARMONY] if format is None or is_hard_wired(format) else []
        if format and format.needs_token_ids:
            notes.append(
                f"The markers of {format.name} have no text for a grammar to match, so a request "
                "whose tool_choice forces a call is refused."
            )
        return notes + [NO_REASONING_FLAG] * bool(format is None or format.thinking)


def is_hard_wired(format: Format) -> bool:
    return "openai" in format.parsers_in("vllm").tool_parsers
