"""vLLM as an engine."""

import copy
import re
from types import MappingProxyType

from playground.engines.host import versions
from playground.engines.host.engine import HostedEngine
from playground.engines.host.jobs import Plan
from playground.engines.vllm.adapter import HARMONY, VllmAdapter, is_hard_wired
from playground.engines.vllm.beam import beam_template
from playground.engines.vllm.usage import USAGE
from playground.model.adapter import PLUGIN_PREFIX, Adapter
from playground.model.engine import Inventory
from playground.model.recording import Recording

# Reasoning parsers that were like those in `always_thinking`, and the first release that was not.
ALWAYS_THINKING_BEFORE = {
    "mistral": "0.13.0",
    "olmo3": "0.13.0",
    "kimi_k2": "0.15.0",
    "seed_oss": "0.25.0",
}
# Likewise for `need_the_opener`.
NEED_THE_OPENER_BEFORE = {"glm45": "0.14.0", "qwen3": "0.17.0"}


class Vllm(HostedEngine):
    name = "vllm"
    title = "vLLM"
    usage = USAGE
    capabilities = HostedEngine.capabilities._replace(plugins=True)
    oldest = "0.8.5"
    former_names = MappingProxyType(
        {
            ("tool", "glm45"): ("glm4_moe",),
            ("reasoning", "glm45"): ("glm4_moe",),
            ("reasoning", "openai_gptoss"): ("GptOss",),
            # These models were served with another's parser until they had their own.
            ("reasoning", "glm47"): ("glm45",),
            ("reasoning", "qwen3"): ("deepseek_r1",),
            ("reasoning", "deepseek_v3"): ("deepseek_r1",),
            ("reasoning", "muse"): ("muse_glimmer",),
        }
    )
    always_thinking: tuple[str, ...] = (
        "deepseek_r1",
        "granite",
        "minimax_m2",
        "ernie45",
        "step3",
        "k2_horizon",
        "hunyuan_a13b",
    )
    need_the_opener: tuple[str, ...] = (
        "mistral",
        "openai_gptoss",
        "cohere_command3",
        "hunyuan_a13b",
        "muse",
    )
    need_their_tokenizer = (("tool", "hf"), ("reasoning", "hf"))

    def adapter(self) -> Adapter:
        return VllmAdapter()

    def maybe_source_url(self, version: str, file: str) -> str:
        return f"https://github.com/vllm-project/vllm/blob/v{version}/{file}"

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        release = copy.copy(self)
        release.always_thinking += _true_of(inventory["version"], ALWAYS_THINKING_BEFORE)
        release.need_the_opener += _true_of(inventory["version"], NEED_THE_OPENER_BEFORE)
        plan = HostedEngine.plan(release, recording, inventory)
        if "beam" in (plan.job["tool_parser"], plan.job["reasoning_parser"]):
            plan.job["template"] = beam_template()
        if is_hard_wired(recording.format) and PLUGIN_PREFIX in (plan.job["tool_parser"] or ""):
            return plan._replace(notes=(*plan.notes, HARMONY))
        return plan


def _true_of(version: str, ends: dict[str, str]) -> tuple[str, ...]:
    """A checkout has no version, and is taken for a new release."""
    number = re.match(r"\d+\.\d+\.\d+", version)
    return tuple(name for name, end in ends.items() if number and versions.is_older(number[0], end))


ENGINE = Vllm
