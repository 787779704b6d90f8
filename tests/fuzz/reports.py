"""Fuzzes the reader of bug reports. Run as `python -m tests.fuzz.reports`, with libFuzzer's flags.

The promise: any text can be read as a report, every place lies in that text, the request is one
that a run accepts, and each output gives a sound trace or is refused with an `InputError`.
Blanking secrets keeps a text's length.
"""

from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["playground.inputs", "playground.model.secrets"]):
    # Imported by name, since what is first imported during a run would not be instrumented.
    from playground.inputs.recordings import offer_of
    from playground.inputs.reports import as_paste, stated, threads  # noqa: F401
    from playground.inputs.reports.contents import read_report
    from playground.inputs.reports.reader import maybe_report
    from playground.model.errors import InputError
    from playground.model.secrets import without_secrets
    from playground.model.settings import Settings
    from playground.service.runs import trace_source

from tests.fuzz import seeds
from tests.fuzz.runner import fuzz
from tests.fuzz.traces import check_trace
from tests.playground.inputs.reports import samples
from tests.playground.inputs.reports.test_blocks import GO, OUTPUTS

_WORDS = (
    *("```\n", "\n> ", "<pre>", "</pre>", "<code>", "<!--", "|---|", "\\\n", "<<EOF\n", "...", "`"),
    *("Expected:\n", "Actual:\n", "# ", "a commented:\n", "api_key=", "sk-", "${A}", "tools = "),
)


def check(data):
    source = seeds.as_text(data)
    assert len(without_secrets(source)) == len(source)
    found = maybe_report(source)
    report = found or read_report(source)
    facts = (report.command, report.template, report.template_file, report.request)
    blocks = (*report.outputs, *report.expected, *report.errors)
    for each in filter(None, (*report.setup.values(), *facts, *blocks)):
        assert 0 <= each.place.start <= each.place.end <= len(report.text)
    if report.request:
        offer_of(report.request.value)
    if found and report.outputs:
        settings = Settings(capture=1 + len(data) % len(report.outputs))
        with suppress(InputError):
            check_trace(trace_source(source, settings, study_template=False), stored=False)


def _seeds():
    for report in samples.WHOLE.values():
        yield from (report, samples.as_copied(report), samples.as_json(report))
    for output in [*OUTPUTS.values(), GO]:
        yield f"[Bug]: On vLLM 0.13.0\nI get:\n{output}\nExpected:\n{samples.fence(output)}"


if __name__ == "__main__":
    fuzz(
        "reports", check, map(seeds.as_bytes, _seeds()), [*seeds.words(), *_WORDS], max_length=2500
    )
