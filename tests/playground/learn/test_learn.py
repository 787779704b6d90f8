"""Lessons, format pages, translations and the gallery say only what the parsers do."""

import json

import pytest

from parsers import format_names
from parsers.inspection import get_format
from playground.learn import gallery
from playground.learn.formats import format_page
from playground.learn.lessons import load_lessons
from playground.learn.translate import translate
from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.runs import trace_source
from scripts.record_gallery import cases


def run(work):
    return trace_source(
        work["source"], Settings(**{k: v for k, v in work.items() if k != "source"})
    )


def seen_at(trace, index):
    now = {}
    for step in trace["steps"][: index + 1]:
        now |= step
    delta = trace["steps"][index].get("delta", {})
    arguments = [call["function"]["arguments"] for call in delta.get("tool_calls", ())]
    return {
        "emits": "".join([delta.get("reasoning", ""), delta.get("content", ""), *arguments]),
        "held": "" if now["held_from"] is None else trace["text"][now["held_from"] : now["end"]],
        "suffix": now["withheld_suffix"],
    }


@pytest.mark.parametrize("lesson", load_lessons(), ids=lambda lesson: lesson["id"])
def test_a_lesson_matches_its_trace(lesson):
    trace = run(lesson["work"])
    for note in lesson["notes"]:
        claims = {key: value for key, value in note.items() if key not in ("step", "text")}
        assert claims
        assert claims.items() <= seen_at(trace, note["step"]).items()
    question = lesson["question"]
    assert question["options"].count(seen_at(trace, question["step"])["emits"]) == 1


@pytest.mark.parametrize("name", format_names())
def test_a_formats_page_and_diagram_match_its_run(name):
    page = format_page(name)
    trace = run(page["work"])
    assert "".join(text for text, _ in page["sample"]) == trace["text"]
    assert (len(trace["result"]["tool_calls"]), trace["findings"]) == (2, [])
    assert page["traps"]
    assert bool(page["flags"]["vLLM"]) == bool(get_format(name).parsers_in("vllm").tool_parsers)
    spelled = [step["moves"] for step in trace["steps"] if isinstance(step.get("moves"), list)]
    moves = [move for each in spelled for move in each]
    assert moves
    assert all(move in page["diagram"]["edges"] for move in moves)


def test_translations_count_tokens_and_give_reasons():
    calls = json.dumps([{"name": "f", "arguments": {"s": '<|"|>'}}])
    hermes, pythonic, gemma = translate(
        ["hermes", "pythonic", "gemma4"], "a", "", calls, "HuggingFaceTB/SmolLM3-3B"
    )
    assert hermes["tokens"] > pythonic["tokens"] > 0
    assert (hermes["note"], "left out" in pythonic["note"]) == (None, True)
    assert "cannot represent" in gemma["error"]
    with pytest.raises(InputError, match="must be a list"):
        translate(["hermes"], calls='{"name": "f"}')


@pytest.mark.parametrize("case", cases(), ids=lambda case: case["id"])
def test_every_known_fault_is_in_the_gallery_beside_a_sound_parse(case):
    shown = gallery.exhibit(case["id"], trace_source)
    assert (shown["left"]["engine"]["name"], shown["left"]["text"]) == (
        case["engine"],
        case["output"],
    )
    assert shown["finding"] in shown["left"]["findings"]
    assert (shown["left"]["verdict"], shown["finding"]["cause"]) == ("faulty", "parser")
    assert (shown["right"]["engine"]["name"], shown["right"]["findings"]) == ("builtin", [])
