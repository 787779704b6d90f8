"""Reports to triage, and a server whose releases behave as a string of letters says."""

from typing import ClassVar

from playground.engines.builtin.engine import ENGINE as BUILT_IN
from playground.engines.vllm.usage import USAGE
from playground.model.engine import Capabilities, Engine
from playground.model.errors import EngineError, MissingParserError, UndrivableError
from playground.model.settings import Settings
from playground.service import operations
from playground.service.requests import Caller, TriageRequest

CALL = '<tool_call>\n{"name": "tide", "arguments": {"days": 1}}\n</tool_call>'
FLAGS = "--enable-auto-tool-choice --tool-call-parser hermes"
TOOLS = (
    '{"model": "m", "messages": [], "tools": [{"type": "function", "function": {"name": "tide", '
    '"parameters": {"type": "object", "properties": {"days": {"type": "integer"}}}}}]}'
)


def report(output=CALL, version="0.1.0", model="Qwen/Qwen3-8B", flags=FLAGS, request=TOOLS):
    parts = [
        "### Your current environment",
        version and f"```text\nvLLM Version : {version}\n```",
        "### Describe the bug",
        "The harbour agent gets the wrong number of days. I start the server with:",
        f"```sh\nvllm serve {model} {flags}\n```",
        request and f"This is the request:\n\n```json\n{request}\n```",
        output and f"Actual output:\n\n```\n{output}\n```",
    ]
    return "\n\n".join(filter(None, parts)) + "\n"


def answers(source, caller=Caller.OPERATOR, install=False, model=None, **settings):
    request = TriageRequest(source, Settings(**settings), model, install)
    return [reply["triage"] for reply in operations.TRIAGE(request, caller) if reply]


def triage(source, **options):
    return answers(source, **options)[-1]


def runs(found):
    return [(run["engine"], run["verdict"]) for run in found["runs"]]


class Server(Engine):
    """Release 0.N.0 does as letter N says.

    `r` is right, `w` streams a wrong number, `c` does so only if the output is one chunk,
    `-` lacks the parser, and `?` will not run.
    """

    name, title, usage = "vllm", "vLLM", USAGE
    capabilities = Capabilities(releases=True, installable=True, named_parsers=True)
    history = "r"
    installed: ClassVar[set] = set()
    has_index = True

    @property
    def letter(self):
        return self.history[int(self.version.split(".")[1])]

    def inventory(self):
        return {"version": self.version, "tool_parsers": ["hermes"], "reasoning_parsers": []}

    def usual_version(self):
        return f"0.{len(self.history) - 1}.0"

    def releases(self):
        if not self.has_index:
            raise EngineError("The index did not answer.")
        return [f"0.{number}.0" for number in range(len(self.history))]

    def installed_versions(self):
        return [f"0.{number}.0" for number in sorted(self.installed)]

    def install(self, *, force=False):
        yield "Fetching"
        if self.letter == "?":
            raise UndrivableError("It will not run.")
        self.installed.add(int(self.version.split(".")[1]))

    def standalone(self, recording):
        return BUILT_IN().standalone(recording)

    def record(self, recording, **_):
        if self.letter == "-":
            raise MissingParserError("It has no tool parser named 'hermes'. It has: none.")
        is_wrong = self.letter == "w" or (self.letter == "c" and len(recording.cuts) == 1)
        text = recording.text.replace("1", "2") if is_wrong else recording.text
        right = BUILT_IN().record(recording)
        parsers = {"tool_parser": recording.tool_parser or "hermes", "reasoning_parser": None}
        return BUILT_IN().record(recording._replace(text=text)) | {
            "text": recording.text,
            "result": right["result"],
            "engine": {"name": self.name, "version": self.version, **parsers},
        }
