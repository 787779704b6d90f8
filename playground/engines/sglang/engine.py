"""SGLang as an engine."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import cast

from playground.engines.host.engine import HostedEngine
from playground.engines.host.jobs import Plan
from playground.engines.host.parser_names import NO_PARSER
from playground.engines.sglang.adapter import SglangAdapter
from playground.engines.sglang.usage import USAGE
from playground.model.adapter import Adapter
from playground.model.engine import Inventory
from playground.model.recording import Recording


class Sglang(HostedEngine):
    name = "sglang"
    title = "SGLang"
    usage = USAGE
    oldest = "0.4.10"
    capabilities = HostedEngine.capabilities._replace(plugins=True)
    former_names = MappingProxyType(
        {
            ("tool", "qwen"): ("qwen25",),
            ("tool", "glm"): ("glm45",),
            ("reasoning", "mimo"): ("qwen3",),
            ("reasoning", "nemotron_3"): ("nano_v3",),
        }
    )
    always_thinking = ("deepseek-r1", "minimax", "step3", "gigachat35", "k2_horizon")
    need_the_opener = ("muse", "inkling")
    need_their_tokenizer = (
        ("tool", "response_template"),
        ("reasoning", "response_template"),
    )

    def adapter(self) -> Adapter:
        return SglangAdapter()

    def maybe_source_url(self, version: str, file: str) -> str:
        return f"https://github.com/sgl-project/sglang/blob/v{version}/python/{file}"

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        """The driver names the reasoning parsers that always think in this release alone."""
        plan = super().plan(recording, inventory)
        name = plan.job["reasoning_parser"]
        always = cast(Mapping[str, list[str]], inventory).get("always_thinking", [])
        if recording.reasoning_parser or plan.job["thinking"] != "closed" or name not in always:
            return plan
        plan = super().plan(recording._replace(reasoning_parser=NO_PARSER), inventory)
        note = f"The output has no reasoning, so {name} was left off."
        return plan._replace(notes=(note, *plan.notes))


ENGINE = Sglang
