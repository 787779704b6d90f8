"""SGLang as an engine."""

from playground.engines.host.engine import HostedEngine
from playground.engines.host.process import Releases


class Sglang(HostedEngine):
    name = "sglang"
    title = "SGLang"
    releases = Releases(r"1\.0\.", "1.0.x")
    always_thinking = ("deepseek-r1", "minimax")


ENGINE = Sglang
