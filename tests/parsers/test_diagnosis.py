"""The first finding names the fault, blames the right party and quotes the text."""

import pytest

from parsers import write
from parsers.inspection import diagnose, get_format, is_the_models_fence, read_tools
from tests.parsers.support import TOOLS

CALL = '{"name": "tide", "arguments": {"port": "Brest"}}'
XML = "<function=tide>\n<parameter=port>\nBrest\n</parameter>\n</function>"
MOON = [{"name": "moon"}]


def review(text, name, tools=TOOLS, **options):
    options = {"starts_in_reasoning": False} | options
    return diagnose(text, get_format(name), tools=read_tools(tools), **options)


MODEL = [
    (f"<think>Hm.<tool_call>{CALL}</tool_call></think>", "hermes", "call_in_reasoning", "</think>"),
    (
        f"<think>Hm.<tool_call>{XML}</tool_call></think>",
        "qwen3_coder",
        "call_in_reasoning",
        "waits",
    ),
    (f"<think>Hm.\n{XML}</think>", "qwen3_coder", "call_in_reasoning", "'tide'"),
    (f"{XML}\n</tool_call>", "qwen3_coder", "missing_opener", "no <tool_call> before it"),
    (f"{CALL}\n</tool_call>", "hermes", "missing_opener", "as content"),
    ('tide[ARGS]{"port": "Brest"}', "mistral", "missing_opener", "[TOOL_CALLS]"),
    (f"```json\n{CALL}\n```", "hermes", "call_as_content", "Markdown fence"),
    (f"<action>{CALL}</action>", "hermes", "call_as_content", "stands in <action>"),
    (f"Checking.\n{CALL}", "hermes", "call_as_content", "looks for <tool_call>"),
    (f"Checking. {CALL}", "llama3_json", "call_as_content", "has no marker"),
    ('Action: tide\nAction Input: {"port": "Brest"}', "hermes", "call_as_content", "'tide'"),
    (
        f"<tool_call>{CALL}</tool_call></minimax:tool_call>",
        "hermes",
        "foreign_marker",
        "minimax_m2",
    ),
    (f"<function_call>{CALL}</function_call>", "hermes", "call_as_content", "in <function_call>"),
    ('<|channel|>commentary<|message|>{"a": 1}<|call|>', "harmony", "call_as_content", "no tool"),
    ('<tool_call>tide\n{"port": "Brest"}</tool_call>', "glm47", "wrong_argument_style", "are JSON"),
    (
        '[TOOL_CALLS][{"name": "moon", "arguments": "{}"}]',
        "mistral",
        "wrong_argument_style",
        "a string",
    ),
    ("<|tool_call>call:tide(days:2)<tool_call|>", "gemma4", "wrong_argument_style", "parentheses"),
    ("[TOOL_CALLS][]", "mistral", "empty_wrapper", "No call follows [TOOL_CALLS]"),
    ("<think>It is noon.</think>", "hermes", "no_answer", "no answer or call"),
    ("Checking.<|tool_call_be", "hermes", "cut_off_marker", "the start of <|tool_call_begin|>"),
    ("Done.<|endofturn|>", "hermes", "foreign_marker", "no known format"),
    ("Checking.<tool_ca", "hermes", "cut_off_marker", "the start of <tool_call>"),
    ("<tool_call>tide port</arg_key></tool_call>", "glm47", "malformed_call", "then <arg_key>"),
    ('<tool_call>{"function=tide", "a": 1}</tool_call>', "hermes", "malformed_call", "<function="),
    ("<|tool_call>call tide{}<tool_call|>", "gemma4", "malformed_call", "'<|tool_call>call tide{}"),
    ("<tool_call>sorry</tool_call>", "hermes", "stray_text", "'sorry' is part of no call"),
    (
        "<tool_call><function=tide><parameter=port>Brest<parameter=days>2</parameter></function>"
        "</tool_call>",
        "mimo",
        "marker_in_value",
        "<parameter=days>",
    ),
]
SETUP = [
    ("<think>Hm.</think>[moon()]", "pythonic", "foreign_marker", "<think>"),
    ("Noon.<|eot_id|>", "hermes", "foreign_marker", "llama3_json"),
    ("thought\nHm.Noon.", "gemma4", "stripped_markers", "'thought\\n'"),
    ("call:tide{port:Brest}", "gemma4", "stripped_markers", "gemma4"),
    ("analysisHm.assistantfinalNoon.", "harmony", "stripped_markers", "assistantfinal"),
    ("tideportBrest", "glm47", "stripped_markers", "'tideport'"),
    (f"<tool_call>\n{XML}\n</tool_call>", "hermes", "foreign_marker", "a marker of qwen3_coder."),
    (write("kimi_k2", tool_calls=MOON), "hermes", "foreign_marker", "kimi_k2"),
    (
        write("deepseek_v4", tool_calls=MOON).replace("｜", "|"),
        "deepseek_v4",
        "look_alike_marker",
        "U+FF5C",
    ),
]


@pytest.mark.parametrize(
    ("text", "name", "kind", "says", "cause"),
    [*((*row, "model") for row in MODEL), *((*row, "setup") for row in SETUP)],
)
def test_the_leading_finding(text, name, kind, says, cause):
    findings = review(text, name).findings
    assert (findings[0].kind, {finding.cause for finding in findings}) == (kind, {cause})
    assert says in findings[0].message
    assert all(each.remedy and 0 <= each.start <= each.end <= len(text) for each in findings)
    assert cause == "setup" or "skip_special_tokens" not in str(findings)


def test_one_mistake_is_not_reported_again_at_its_closer():
    for text in (f"{XML}\n</tool_call>", f"<think>Hm.<tool_call>{XML}</tool_call></think>"):
        assert len(review(text, "qwen3_coder").findings) == 1


def test_a_cut_off_output_needs_more_tokens_and_not_a_grammar():
    [finding] = review(f"<tool_call>{CALL[:-8]}", "hermes", finish_reason="length").findings
    assert finding.kind == "cut_off_call"
    assert "max_tokens" in finding.remedy


def test_having_no_tools_is_only_a_note():
    findings, [note] = review(f"<tool_call>{XML}</tool_call>", "qwen3_coder", tools=None)
    assert (findings, note[:19]) == ([], "No tools were given")
    made_up = f"<tool_call>{XML.replace('port', 'harbour')}</tool_call>"
    assert [each.kind for each in review(made_up, "qwen3_coder").findings] == ["no_schema"]


def test_a_bare_call_is_doubted_only_when_the_format_was_guessed():
    assert review(CALL, "llama3_json").findings == []
    assert review(CALL.replace("arguments", "parameters"), "llama3_json", detected=True) == ([], [])
    assert review(CALL, "llama3_json", detected=True).findings[0].kind == "missing_opener"


@pytest.mark.parametrize("name", ["look up a tide", "tide:tide", "functions_tide_1"])
def test_an_impossible_name_needs_no_tools_to_show(name):
    text = f"<tool_call>{CALL.replace('tide', name)}</tool_call>"
    assert [each.kind for each in review(text, "hermes", tools=None).findings] == ["unknown_tool"]


@pytest.mark.parametrize(
    ("name", "stop"),
    [
        ("hermes", "<|end_of_text|>"),
        ("glm45", "</assistant>"),
        ("glm47", "<|role_end|>"),
        ("glm47", "<｜end▁of▁sentence｜>"),
        ("longcat", "</longcat_s>"),
    ],
)
def test_each_listed_models_end_token_is_known(name, stop):
    assert review(f"Noon.{stop}", name).findings == []
    assert stop in get_format(name).stops


@pytest.mark.parametrize(
    ("inside", "name", "is_the_models"),
    [
        (CALL, "hermes", True),
        (CALL, None, True),
        (f"[{CALL}]", None, True),
        ('tide(port="Brest")', "hermes", True),
        (CALL, "llama3_json", False),
        (f"[{CALL}]", "xlam", False),
        (CALL.replace("arguments", "parameters"), None, False),
        (f"<tool_call>{CALL}</tool_call>", None, False),
        (f"{CALL}</tool_call>", "hermes", False),
        ('[tide(port="Brest")]', None, False),
        ("call:tide{port:Brest}", None, False),
        ("call:tide{port:Brest}", "gemma4", False),
        ("Noon.", None, False),
    ],
)
def test_whose_fence_it_is(inside, name, is_the_models):
    format = get_format(name) if name else None
    assert is_the_models_fence(inside, format, read_tools(TOOLS)) == is_the_models


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "tide", "parameters": {"properties": {"": {}}}},
        {"name": "tide", "parameters": {"properties": 5}},
        {"name": "t" * 300},
    ],
)
def test_an_odd_tool_raises_nothing(tool):
    assert review('The tide is in (see {"a": 1}).', "glm47", tools=[tool]).findings == []
