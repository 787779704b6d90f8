"""The views of the Learn and Define tabs."""

from parsers.inspection import all_formats
from playground.engines import registry
from playground.learn import gallery, scoreboard
from playground.learn.definition_lesson import about_definition_lesson, load_definition_lesson
from playground.learn.definitions import preview, whole_definition
from playground.learn.formats import format_page
from playground.learn.lessons import load_lessons
from playground.learn.translate import translate
from playground.model.errors import InputError
from playground.service.requests import LearnRequest
from playground.service.runs import trace_source


def learn_view(request: LearnRequest) -> dict[str, object]:
    match request.view:
        case "index":
            return {
                "lessons": load_lessons(),
                "definition_lesson": about_definition_lesson(),
                "gallery": gallery.listing(),
            }
        case "definition_lesson":
            return {"lesson": load_definition_lesson()}
        case "definition":
            return {"definition": whole_definition(request.name)}
        case "preview":
            return {**preview(request.definition)}
        case "format":
            return format_page(request.name)
        case "exhibit":
            return gallery.exhibit(request.name, trace_source)
        case "scoreboard":
            return {"columns": list(map(_described, scoreboard.columns(registry.KEYS)))}
        case "scoreboard_cell":
            return {"groups": scoreboard.groups_of(request.name, registry.KEYS)}
        case "translate":
            message = request.reasoning, request.content, request.calls
            return {"translations": translate(request.formats, *message, request.tokenizer)}
    raise InputError(f"Unknown view {request.view!r}.")


def _described(column: scoreboard.Column) -> dict[str, object]:
    """With the formats that it could have a cell for, and what a chunk costs in each."""
    engine = registry.get(scoreboard.engine_of(column["engine"]))
    costs = scoreboard.costs_of(engine.key)
    if engine.key == column["engine"]:
        return {**column, "reads": engine.formats(), "costs": costs}
    adapter = engine.adapter()
    reads = [each.name for each in all_formats() if adapter.serves(each, column["version"])]
    return {**column, "reads": reads, "costs": costs, "plugin_for": engine.key}
