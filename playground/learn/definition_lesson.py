"""The lesson that builds a format from nothing. What each step must achieve is computed."""

import json
from typing import Any

from parsers.inspection import tools_for
from playground.learn.definitions import laid_out, preview
from playground.learn.samples import trace_of
from playground.learn.translate import PageInput
from playground.model.assets import ASSETS
from playground.model.errors import InputError


def about_definition_lesson() -> dict[str, str]:
    lesson = _stored()
    return {key: lesson[key] for key in ("id", "title", "summary")}


def load_definition_lesson() -> dict[str, Any]:
    """Each step has its `text`, the keys that it `adds`, the `definition` after it and a `goal`."""
    lesson = _stored()
    tools = json.dumps(tools_for(lesson["calls"]), indent=2)
    work: PageInput = {"source": lesson["source"], "format": "own", "tools": tools, "raw": True}
    whole: dict[str, Any] = {}
    steps = []
    for step in lesson["steps"]:
        adds = _additions(whole, step["adds"])
        whole = _merged(whole, step["adds"])
        text = laid_out(whole)
        goal = {step["changes"]: _outcome(text, work)[step["changes"]]}
        steps.append({"text": step["text"], "adds": adds, "definition": text, "goal": goal})
    return {"title": lesson["title"], "work": work, "steps": steps, "ending": lesson["ending"]}


def _stored() -> dict[str, Any]:
    return dict(json.loads((ASSETS / "definition-lesson.json").read_text("utf-8")))


def _merged(base: dict[str, Any], more: dict[str, Any]) -> dict[str, Any]:
    inner = {key: _merged(base[key], more[key]) for key in base.keys() & more.keys()}
    return base | more | inner


def _additions(base: dict[str, Any], more: dict[str, Any]) -> list[dict[str, str | None]]:
    """What to type, and in which of the sections that are there already."""
    new = {key: value for key, value in more.items() if key not in base}
    places = [(None, new), *((key, more[key]) for key in more if key in base)]
    return [{"inside": key, "keys": json.dumps(keys)[1:-1]} for key, keys in places if keys]


def _outcome(definition: str, work: PageInput) -> dict[str, object]:
    """What the editor shows, so that any definition with the same effect passes a step."""
    try:
        sample = preview(definition)["sample"]
    except InputError as error:
        return {"mistake": str(error)}
    return {"spans": trace_of(work, definition)["spans"], "sample": sample["pieces"]}
