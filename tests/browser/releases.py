"""Stands in for a server that has releases of vLLM, which the browser tests' server has not."""

import json

from playwright.sync_api import expect

from playground.analysis.bisection import Outcome
from playground.engines import registry
from playground.service.bisection_report import make_report

VERSIONS = [f"0.{minor}.0" for minor in range(10, 22)]


def outcome(verdict, arguments):
    call = {"id": "a", "name": "now", "arguments": arguments}
    message = {"reasoning": None, "content": "<b>", "tool_calls": [call], "finish_reason": "stop"}
    return Outcome("run", f"It is {verdict}.", verdict, message)


def report():
    outcomes = {
        "0.10.0": Outcome("missing", "It has no such parser."),
        "0.11.0": outcome("faulty", ""),
        "0.14.0": outcome("faulty", ""),
        "0.15.0": outcome("faulty", "{}}"),
        "0.16.0": Outcome("unchecked", "It cannot be driven."),
        "0.17.0": outcome("faulty", "{}}"),
        "0.18.0": outcome("sound", "{}"),
        "0.21.0": outcome("sound", "{}"),
    }
    made = make_report(registry.get("vllm"), VERSIONS, VERSIONS, outcomes, {}, [])
    lines = [
        "@@ -1,1 +1,1 @@",
        "-if arguments:",
        "+if arguments is not None:  # <i>" + "long " * 60,
    ]
    for change in made["changes"]:
        change |= {"diff": [{"before": "a.py", "after": "b/a.py", "lines": lines}]}
    return made | {"done": True}


def answer(app, name, *replies):
    body = "".join(f"{json.dumps(reply)}\n" for reply in replies)
    app.page.route(f"**/chunkscope/{name}", lambda route: route.fulfill(body=body))


def bisect(app):
    answer(app, "bisect", {"report": report()})
    app.page.get_by_label("Every release", exact=True).check()
    app["bisect-start"].click()
    expect(app["bisect-summary"]).to_be_visible()
    app.settle("bisect-report")
