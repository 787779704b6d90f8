"""vLLM as an engine."""

from playground.engines.host.engine import HostedEngine
from playground.engines.host.jobs import Plan
from playground.engines.vllm.beam import beam_template
from playground.model.engine import Inventory
from playground.model.recording import Recording


class Vllm(HostedEngine):
    name = "vllm"
    title = "vLLM"
    capabilities = HostedEngine.capabilities._replace(plugins=True)
    oldest = "0.8.5"
    always_thinking = (
        "deepseek_r1",
        "granite",
        "minimax_m2",
        "ernie45",
        "step3",
        "k2_horizon",
        "hunyuan_a13b",
    )
    need_the_opener = ("mistral", "openai_gptoss", "cohere_command3", "hunyuan_a13b", "muse")
    need_their_tokenizer = (("tool", "hf"), ("reasoning", "hf"))

    def maybe_source_url(self, version: str, file: str) -> str:
        return f"https://github.com/vllm-project/vllm/blob/v{version}/{file}"

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        plan = super().plan(recording, inventory)
        if "beam" in (plan.job["tool_parser"], plan.job["reasoning_parser"]):
            plan.job["template"] = beam_template()
        return plan


ENGINE = Vllm
