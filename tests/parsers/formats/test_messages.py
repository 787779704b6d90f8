"""Turns that are a series of messages: Muse, Inkling and Beam, and a stranger's."""

import pytest

from parsers import Arguments, StreamParser, detect, parse, structural_tag, write
from tests.parsers.support import MOON, TIDE, TOOLS, expect, tool

NEXT = "<|eom|><|start|>assistant"
CALLS = [{"name": name, "arguments": arguments} for name, arguments in (TIDE, MOON)]


def invoke(name, **arguments):
    tags = (f'<atem:parameter name="{k}">{v}</atem:parameter>' for k, v in arguments.items())
    return f'<atem:invoke name="{name}">{"".join(tags)}</atem:invoke>'


def to_tool(*invokes):
    return f" to=x<|message|><atem:function_calls>{''.join(invokes)}</atem:function_calls>"


@pytest.mark.parametrize(
    "header",
    [" to=user<|message|>", "to=commentary<|message|>", "<|start|>assistant to=user<|message|>"],
)
def test_muses_answers(header):
    expect(f"{header}Go to=sea.<|eot|>", "muse", content="Go to=sea.")


def test_a_header_with_no_recipient_is_a_fault():
    expect("<|message|>Yes.", "muse", content="Yes.", kinds=["broken_header"])


def test_muse_reads_several_calls_in_one_message_and_guesses_their_types():
    expect(to_tool(invoke("tide", port="Brest", days=2), invoke("moon")), "muse", TIDE, MOON)


def test_muses_tags_may_have_other_attributes():
    port = '<atem:parameter name="port" type="string" >Brest</atem:parameter>'
    text = to_tool(f'<atem:invoke name="tide" id="1">{port}</atem:invoke>')
    expect(text, "muse", ("tide", {"port": "Brest"}))


def test_muses_tags_are_a_call_only_in_a_message_to_a_tool():
    expect(f" to=user<|message|>{invoke('moon')}", "muse", content=invoke("moon"))


def test_a_header_may_end_the_message_before_it():
    text = " to=self<|message|>Hm.to=user<|message|>Yes." + to_tool(invoke("moon"))
    expect(text, "muse", MOON, reasoning="Hm.", content="Yes. ", kinds=["missing_closer"] * 2)


def test_a_message_to_the_developer_is_dropped():
    text = f" to=developer<|message|>Psst.{NEXT} to=user<|message|>Yes."
    expect(text, "muse", content="Yes.", kinds=["built_in_tool", "stray_text"])


@pytest.mark.parametrize(
    ("body", "unfinished", "kinds"),
    [
        ("", [], ["empty_wrapper"]),
        ("{}", [], ["stray_text"]),
        ("<atem:function_calls>", [], ["unclosed"]),
        (
            '<atem:function_calls><atem:invoke name="moon">',
            ["moon"],
            ["malformed_call", "unclosed"],
        ),
    ],
)
def test_nothing_outlives_its_message(body, unfinished, kinds):
    text = f" to=moon<|message|>{body}{NEXT} to=user<|message|>Yes."
    expect(text, "muse", content="Yes.", unfinished=unfinished, kinds=kinds)


@pytest.mark.parametrize(
    ("written", "offered", "read", "kind"),
    [
        ("moon.moon", ["moon", "moon.phase"], "moon", "dotted_name"),
        ("moon.show", ["moon"], "moon", "dotted_name"),
        ("sky.moon", ["moon"], "moon", "dotted_name"),
        ("moon.show", ["moon", "moon.phase"], "moon.show", "unknown_tool"),
        ("x.moon", ["a.moon", "b.moon"], "x.moon", "unknown_tool"),
    ],
)
def test_a_dotted_name_is_read_as_the_one_tool_that_it_can_be(written, offered, read, kind):
    tools = [tool(name) for name in offered]
    expect(to_tool(invoke(written)), "muse", (read, {}), tools=tools, kinds=[kind])


BLOCK = '<|content_invoke_tool_json|>{"name":"moon","args":{}}<|end_message|>'


@pytest.mark.parametrize("header", ["", "moon", "other", "<|message_model|>moon"])
def test_inklings_call_goes_by_the_name_in_its_json(header):
    expect(f"{header}{BLOCK}<|content_model_end_sampling|>", "inkling", MOON)


def test_inklings_blocks_come_in_any_order():
    blocks = [BLOCK, "<|content_text|>A.<|end_message|>", "<|content_thinking|>B.<|end_message|>"]
    text = "<|message_model|>".join([*blocks, "me<|content_tool_error|>C.<|end_message|>"])
    expect(text, "inkling", MOON, reasoning="B.", content="A.C.")


def test_inkling_may_call_from_thinking():
    expect(
        f"<|content_thinking|>Hm.{BLOCK}",
        "inkling",
        MOON,
        reasoning="Hm.",
        kinds=["call_in_reasoning"],
    )


@pytest.mark.parametrize("text", ["Yes.", "Two words."])
@pytest.mark.parametrize("format", ["muse", "inkling", "beam"])
def test_text_with_no_header_is_content(format, text):
    expect(text, format, content=text, kinds=["broken_header"])


def test_inklings_grammar_leaves_the_name_before_a_call_free():
    assert structural_tag("inkling", TOOLS)["format"]["triggers"] == [
        "<|content_invoke_tool_json|>"
    ]


@pytest.mark.parametrize("format", ["muse", "inkling", "beam"])
def test_a_string_streams(format):
    text = write(format, tool_calls=CALLS)
    events = StreamParser(format, tools=TOOLS).feed(text[: text.index("Brest") + 3])
    assert "".join(e.text for e in events if isinstance(e, Arguments)).endswith('"Bre')


BEAM = (
    ' to=tide<|channel|>analysis <|constrain|>xml<|message|><rfl:parameter name="port">\nBrest\n'
    '</rfl:parameter>\n<rfl:parameter name="days">\n2\n</rfl:parameter>'
)


@pytest.mark.parametrize("end", ["", "<|call|>", "\n<|end|>", "<|return|>"])
def test_beams_call_ends_with_its_message(end):
    expect(BEAM + end, "beam", TIDE, tools=TOOLS, every_split=False)
    assert detect(BEAM + end)[0].format == "beam"


def test_beams_call_is_unfinished_at_the_token_limit():
    options = {"tools": TOOLS, "finish_reason": "length", "every_split": False}
    expect(BEAM, "beam", unfinished=["tide"], kinds=["cut_off_call"], **options)


def test_beams_value_may_end_at_the_next_one():
    text = BEAM.replace("</rfl:parameter>\n", "")
    expect(text, "beam", TIDE, tools=TOOLS, kinds=["missing_closer"], every_split=False)


@pytest.mark.parametrize(
    "text",
    [
        "<|channel|>final<|message|>Yes.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>com",
        " to=python<|channel|>analysis<|message|>1 + 1<|end|>",
    ],
)
def test_channels_with_none_of_beams_calls_are_harmonys(text):
    assert detect(text)[0].format == "harmony"


TERN = {
    "version": 2,
    "name": "tern",
    "messages": {
        "start": "<turn>",
        "thinking": "[aside]",
        "answers": ["[say]"],
        "call_header": "[ask {name}]",
        "end": "<over>",
    },
    "calls": {
        "syntax": "header_then_object",
        "call": {"open": "<do>", "close": "</do>"},
        "header": "{name}=",
    },
}


def test_messages_go_around_another_syntax():
    text = write(TERN, reasoning="Hm.", content="Yes.", tool_calls=CALLS[1:])
    assert text == "[aside]Hm.<over><turn>[say]Yes.<over><turn>[ask moon]<do>moon={}</do>"
    expect(text, TERN, MOON, reasoning="Hm.", content="Yes.")


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"thinking": {"open": "<a>", "close": "</a>"}}, "'thinking' has no place beside"),
        ({"calls": {"syntax": "array_after_marker", "markers": ["@"]}}, "beside 'messages'"),
    ],
)
def test_what_cannot_stand_beside_messages(changes, reason):
    with pytest.raises(ValueError, match=reason):
        parse("", TERN | changes)


def test_a_turn_with_no_call_is_still_detected():
    assert detect(f" to=self<|message|>Hm.{NEXT} to=user<|message|>Yes.")[0].format == "muse"
    assert detect("<|content_text|>Yes.<|end_message|>")[0].format == "inkling"
