"""transformers as an engine. It is one of Chunkscope's own dependencies."""

import sys
from importlib import metadata
from pathlib import Path

from parsers.inspection import Format
from playground.engines.host.engine import HostedEngine
from playground.engines.host.jobs import Plan, make_plan, prompt_notes, without_special_tokens
from playground.engines.transformers.templates import maybe_template, obstacle, template_notes
from playground.model.engine import Capabilities, Inventory
from playground.model.errors import InputError
from playground.model.recording import Recording


class Transformers(HostedEngine):
    name = "transformers"
    title = "transformers"
    capabilities = Capabilities(internals=True, interpreter=True)
    oldest = "5.27"
    imports_torch = False

    def reads(self, format: Format) -> bool:
        return not obstacle(format)

    def usual_version(self) -> str:
        return metadata.version("transformers")

    def installed(self) -> tuple[Path, Inventory]:
        version = self.usual_version()
        return Path(sys.executable), Inventory(
            version=version, tool_parsers=[], reasoning_parsers=[]
        )

    def maybe_source_url(self, version: str, file: str) -> str:
        return f"https://github.com/huggingface/transformers/blob/v{version}/src/{file}"

    def plan(self, recording: Recording, inventory: Inventory) -> Plan:
        format = recording.format
        if recording.tool_parser or recording.reasoning_parser:
            raise InputError("transformers has no named parsers: the format chooses its template.")
        if why := obstacle(format):
            raise self.no_parser_for(format, why)
        job, notes, *_ = make_plan(recording)
        job["template"] = maybe_template(format)
        ignored = (f"transformers' server ignores {field}." for field in recording.tool_fields)
        plan = Plan(job, (*template_notes(format), *prompt_notes(job), *notes, *ignored))
        # Its server gives the parser every token.
        return without_special_tokens(plan) if job["force_skipping"] else plan


ENGINE = Transformers
