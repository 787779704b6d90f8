"""How SGLang finds and starts the plugin, whose code is in `plugin/`."""

from pathlib import Path

from parsers.inspection import Format
from playground.engines.host.versions import is_older
from playground.model.adapter import Adapter
from playground.model.errors import InputError

# The first release that loads plugins.
OLDEST = "0.5.11"

_GENERAL = [
    f"It needs SGLang {OLDEST} or later. If PYTHONPATH is already set, add the folder to it, and "
    "if SGLANG_PLUGINS is, add chunkscope.",
    "SGLang's gateway and its Rust server have parsers of their own, and load no plugin.",
    "On /v1/responses, SGLang makes the calls' ids itself, and does not tell a parser why the "
    "output ended, so a call that only the end of the turn would close is taken for cut off.",
]
_ERGO = (
    "SGLang does not start an Ergo model with any parsers but its own, so chunkscope_ergo cannot "
    "serve one."
)
_MESSAGES = (
    "Use both of the plugin's parsers for {name}. Its turn is a series of messages, which a stock "
    "parser beside it would cut in other places."
)


class SglangAdapter(Adapter):
    package = f"{__package__}.plugin"
    taken_names = ("sglang", "sgl_kernel", "torch", "transformers", "xgrammar")

    def flags(self, path: Path, parser: str, format: Format | None) -> list[str]:
        return ["--tool-call-parser", parser, "--reasoning-parser", parser]

    def environment(self, path: Path) -> dict[str, str]:
        return {"PYTHONPATH": str(path.parent)}

    def files_beside(self, path: Path) -> dict[Path, str]:
        """Python finds an entry point in any folder of its path, with nothing installed."""
        if not path.stem.isidentifier():
            raise InputError(
                f"SGLang imports the file by its name, and {path.stem!r} is not a module's. "
                "Use only letters, digits and underscores."
            )
        folder = path.with_name(f"{path.stem}-0.dist-info")
        return {
            folder / "METADATA": f"Metadata-Version: 2.1\nName: {path.stem}\nVersion: 0\n",
            folder
            / "entry_points.txt": f"[sglang.srt.plugins]\nchunkscope = {path.stem}:register\n",
        }

    def serves(self, format: Format, version: str) -> bool:
        return not (format.needs_token_ids or is_older(version, OLDEST))

    def caveats(self, format: Format | None) -> list[str]:
        notes = [_ERGO] if not format or format.needs_token_ids else []
        if format and format.layout.between:
            notes.append(_MESSAGES.format(name=format.name))
        return notes + _GENERAL
