"""What the page has before its Python has loaded."""

import os
from dataclasses import asdict
from unittest.mock import patch

from playground.inputs.examples import load_examples
from playground.service import operations
from playground.service.requests import Caller, EmptyRequest, RunRequest


def site_catalog() -> dict[str, object]:
    """A local server's, without what was set up for the machine that builds the site."""
    others = {name: value for name, value in os.environ.items() if "CHUNKSCOPE_" not in name}
    with patch.dict(os.environ, others, clear=True):
        return {**operations.CATALOG(EmptyRequest(), Caller.LOCAL), "in_browser": True}


def first_answer() -> dict[str, object]:
    """The request with which the page opens, and its answer."""
    example = load_examples()[0]
    answer = operations.TRACE(RunRequest(example.source, example.settings), Caller.LOCAL)
    return {"request": {"source": example.source, **asdict(example.settings)}, "answer": answer}
