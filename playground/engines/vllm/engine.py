"""vLLM as an engine."""

from playground.engines.host.engine import HostedEngine
from playground.engines.host.process import Releases


class Vllm(HostedEngine):
    name = "vllm"
    title = "vLLM"
    capabilities = HostedEngine.capabilities._replace(plugins=True)
    releases = Releases(r"0\.35\.", "0.35.x")
    always_thinking = ("deepseek_r1", "granite", "minimax_m2", "ernie45", "step3", "k2_horizon")
    need_the_opener = ("mistral", "openai_gptoss", "cohere_command3")
    need_their_tokenizer = (
        ("tool", "beam"),
        ("tool", "hf"),
        ("reasoning", "beam"),
        ("reasoning", "hf"),
        ("reasoning", "hunyuan_a13b"),
    )


ENGINE = Vllm
