"""The request that a client would have sent, and the prompt made of it, to get a job's output."""

from collections.abc import Mapping
from typing import Any

from .loading import serving_module

# K2 Horizon names its thinking block after the request's effort.
K2_EFFORTS = {"ifm|think_fast>": "medium", "ifm|think_faster>": "low"}
# These models open their own thinking block, so a prompt only does by continuing their message.
SELF_OPENING = ("mistral", "apertus2509")
# These think only if the request names an effort.
NEED_AN_EFFORT = ("mistral", "hunyuan")
BEAM_START = "<|start|>assistant"


def job_thinks(job: Mapping[str, Any]) -> bool:
    """SGLang goes by whether the request has thinking on, not by what the prompt ends with."""
    return job["thinking"] in ("open", "model")


def prompt_of(job: Mapping[str, Any]) -> str:
    """Only Beam's detectors read the end of the prompt."""
    return BEAM_START + str(job["prompt"])


def chat_request(job: Mapping[str, Any]) -> Any:
    reasoning = job["reasoning_parser"]
    fields = {key: job[key] for key in ("tools", "tool_choice", "parallel_tool_calls")}
    if reasoning in NEED_AN_EFFORT and job_thinks(job):
        fields["reasoning_effort"] = "high"
    messages = [{"role": "user", "content": "Hello"}]
    continues = job["thinking"] == "open" and reasoning in SELF_OPENING
    if continues:
        messages.append({"role": "assistant", "content": job["prompt"]})
    return serving_module().ChatCompletionRequest(
        model="model",
        messages=messages,
        continue_final_message=continues,
        separate_reasoning=bool(reasoning),
        chat_template_kwargs=_template_switches(job) if job["thinking"] else None,
        **{key: value for key, value in fields.items() if value is not None},
    )


def _template_switches(job: Mapping[str, Any]) -> dict[str, object]:
    switches: dict[str, object] = dict.fromkeys(("thinking", "enable_thinking"), job_thinks(job))
    if job["reasoning_parser"] == "k2_horizon":
        text = "".join(job["chunks"])
        efforts = (effort for tag, effort in K2_EFFORTS.items() if tag in text)
        switches["reasoning_effort"] = next(efforts, "high")
    if job["reasoning_parser"] == "minimax-m3" and job["thinking"] == "open":
        switches["thinking_mode"] = "enabled"
    return switches
