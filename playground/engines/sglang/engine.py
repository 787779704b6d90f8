"""SGLang as an engine."""

from playground.engines.host.engine import HostedEngine
from playground.engines.host.jobs import Plan, without_special_tokens
from playground.engines.host.worker.protocol import Job
from playground.model.engine import Inventory
from playground.model.recording import Recording

# With these, special tokens are kept even in a request that turns tools off.
_MODELS_THAT_KEEP = ("harmony", "gemma4")
_REASONING_PARSERS_THAT_KEEP = (
    "apertus2509",
    "gigachat4",
    "inkling",
    "kimi_k3",
    "muse",
    "qwen4",
    "xing4_0",
)


class Sglang(HostedEngine):
    name = "sglang"
    title = "SGLang"
    oldest = "0.4.10"
    always_thinking = ("deepseek-r1", "minimax", "step3", "gigachat35", "k2_horizon")
    need_the_opener = ("muse", "inkling")
    need_their_tokenizer = (
        ("tool", "response_template"),
        ("reasoning", "response_template"),
    )

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        plan = super().plan(recording, inventory)
        skips = plan.job["force_skipping"] or not _keeps_special_tokens(plan.job)
        return without_special_tokens(plan) if skips else plan


def _keeps_special_tokens(job: Job) -> bool:
    """SGLang's server decides this itself, and asks no parser. Every job offers a tool."""
    reasoning = job["reasoning_parser"]
    return (
        job["tool_choice"] != "none"
        or job["format"] in _MODELS_THAT_KEEP
        or reasoning in _REASONING_PARSERS_THAT_KEEP
        or (reasoning == "mistral" and job["thinking"] != "closed")
    )


ENGINE = Sglang
