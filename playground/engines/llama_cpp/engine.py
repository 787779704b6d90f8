"""llama.cpp as an engine."""

import re
import subprocess
from functools import partial
from pathlib import Path
from typing import cast

from parsers.inspection import Format
from playground.engines.host.jobs import Plan, make_plan
from playground.engines.llama_cpp.doubts import is_as_ours, maybe_doubt
from playground.engines.llama_cpp.template import written_template
from playground.engines.llama_cpp.tokens import script_of
from playground.engines.llama_cpp.tools import loosened
from playground.engines.llama_cpp.usage import USAGE
from playground.engines.servers.engine import RecitingEngine
from playground.engines.servers.recital import Recital
from playground.engines.servers.script import Script
from playground.model.engine import Inventory
from playground.model.errors import InputError, UndrivableError
from playground.model.messages import Tool
from playground.model.recording import Recording
from playground.model.trace import DEPARTURE, Trace

_VERSION = re.compile(r"version: (?:\S+ \(build )?(\d+),? \(?(?:commit )?(\w+)")
_SECONDS_TO_ANSWER = 60.0
_GIVE_THE_TEMPLATE = "Give the model's own chat template."
# The tested build cannot read a plain call in these with the template that is written for them.
UNREAD = frozenset(
    (
        *("beam", "deepseek_v4", "deepseek_v41", "functiongemma", "gigachat35", "hunyuan_a13b"),
        *("hy_v3", "inkling", "internlm", "kimi_k3", "llama3_function", "minicpm5", "minimax_m3"),
        *("muse", "olmo3", "pythonic"),
    )
)

# Whether a build read a plain turn, by a hash of the two and of the template.
_was_read: dict[int, bool] = {}


class LlamaCpp(RecitingEngine):
    name = "llama.cpp"
    title = "llama.cpp"
    usage = USAGE
    program = "llama-server"
    tested = "9222"
    oldest = "5649"
    bytes_on_disk = 930_000_000

    def reads(self, format: Format) -> bool:
        """With no template of the user's."""
        return bool(format.definition) or format.name not in UNREAD

    def read_inventory(self, binary: Path) -> Inventory:
        try:
            asked = subprocess.run(
                [binary, "--version"], capture_output=True, timeout=_SECONDS_TO_ANSWER, check=False
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            raise UndrivableError(f"{binary} did not run: {error}") from None
        said = (asked.stderr + asked.stdout).decode(errors="replace")
        if not (found := _VERSION.search(said)):
            last = "".join(said.strip().splitlines()[-1:])[:200]
            raise UndrivableError(f"{binary} did not give llama-server's version. It said: {last}")
        # A build that was made without the project's history has a small number.
        version = found[1] if int(found[1]) > 1000 else found[2]
        return Inventory(version=version, tool_parsers=[], reasoning_parsers=[])

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        format, given = recording.format, recording.chat_template
        if recording.tool_parser or recording.reasoning_parser not in (None, "none"):
            raise InputError("llama.cpp has no named parsers: the chat template decides.")
        if given and given["language"] != "jinja":
            raise InputError("llama.cpp takes a chat template in Jinja, and this one is in Go.")
        is_as_measured = inventory["version"] == self.tested
        if not given and is_as_measured and not self.reads(format):
            raise InputError(
                f"llama.cpp derives no working parser from the template that Chunkscope writes "
                f"for {format.name}. {_GIVE_THE_TEMPLATE}"
            )
        note = "llama.cpp took its parser from your chat template."
        if not given:
            note = (
                "llama.cpp takes its parser from the chat template. None was given, so one was "
                f"written for {format.name}, and the model's own may behave differently."
            )
        plan = make_plan(recording)
        if not recording.tools:
            inferred = cast(list[Tool], plan.job["tools"])
            plan.job["tools"] = [loosened(tool, recording) for tool in inferred]
        return plan._replace(notes=(note, *plan.notes))

    def record(
        self, recording: Recording, *, inspect: bool = True, timeout: float | None = None
    ) -> Trace:
        trace = super().record(recording, timeout=timeout)
        failure = trace.get("failure")
        if recording.chat_template or (failure and failure["kind"] == "timeout"):
            return trace
        if why := maybe_doubt(recording, trace, self._reads_plain_turn):
            doubt = (
                f"The template that Chunkscope wrote for {recording.format.name} {why}, so "
                f"llama.cpp is not judged. {_GIVE_THE_TEMPLATE}"
            )
            trace["stand_in"] = doubt
            trace["notes"].append(doubt)
            if failure and failure["kind"] == DEPARTURE:
                failure["message"] += f" {doubt}"
        return trace

    def script(self, plan: Plan, recording: Recording) -> Script:
        return script_of(plan.job, recording)

    def recite(self, binary: Path, recital: Recital, seconds: float) -> None:
        from playground.engines.llama_cpp.running import run

        run(partial(self.serving, binary), recital, seconds)

    def _reads_plain_turn(self, turn: Recording) -> bool:
        binary, template = self.binary(), written_template(turn.format, turn.prompt_opens_reasoning)
        key = hash((binary, binary.stat().st_mtime_ns, template, turn.text))
        if key not in _was_read:
            try:
                _was_read[key] = is_as_ours(
                    super().record(turn, timeout=_SECONDS_TO_ANSWER)["result"], turn
                )
            except InputError:
                _was_read[key] = False
        return _was_read[key]


ENGINE = LlamaCpp
