"""What formats add to plain tags: CDATA, a suffix, a JSON body, a type tag, a name's closer."""

import pytest

from parsers import StreamParser, detect, parse, structural_tag, write
from tests.parsers.samples import SAMPLES
from tests.parsers.support import MOON, TIDE, TOOLS, calls, checked, expect, tool

CALLS = [{"name": name, "arguments": arguments} for name, arguments in (TIDE, MOON)]
TIDE_JSON = '{"name": "tide", "arguments": {"port": "Brest", "days": 2}}'


def param(value, key="port"):
    return f'<function name="tide"><param name="{key}">{value}</param></function>'


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("<![CDATA[a</param></function>&amp;\n]]>", "a</param></function>&amp;\n"),
        ("\n  <![CDATA[ a ]]>\n", " a "),
        ("<![CDATA[]]>", ""),
        ("<![CDATA[a]]]]><![CDATA[>b]]>", "a]]>b"),
        ("a <![CDATA[<b>]]> c", "a <b> c"),
        ("&lt;a&gt; &amp;amp; &#233;&#x1F30A;", "<a> &amp; é🌊"),
        ("R&D &copy; &#0; &#xD800; &#9999999;", "R&D &copy; &#0; &#xD800; &#9999999;"),
        (" a ]]> ", " a ]]> "),
    ],
)
def test_cdata_and_entities_are_decoded(written, value):
    expect(param(written), "minicpm5", ("tide", {"port": value}), tools=TOOLS)


def test_cdata_is_typed_by_the_schema():
    expect(param("<![CDATA[2]]>", "days"), "minicpm5", ("tide", {"days": 2}), tools=TOOLS)


def test_cdata_streams():
    parser = StreamParser("minicpm5", tools=TOOLS)
    parser.feed('<function name="tide"><param name="port"><![CDATA[')
    assert [event.text for event in parser.feed("a</param>")] == ["a</param>"]


def test_the_end_of_cdata_ends_a_value_that_has_no_closer():
    text = param('<![CDATA[Brest]]><param name="days">2')
    expect(text, "minicpm5", TIDE, kinds=["missing_closer"], tools=TOOLS)


def test_cdata_that_never_closes_leaves_the_call_unfinished():
    text = param("<![CDATA[Brest")
    expect(text, "minicpm5", unfinished=["tide"], kinds=["cut_off_call"], tools=TOOLS)


def test_the_writer_uses_cdata_only_where_the_template_does():
    def written(value):
        return write("minicpm5", tool_calls=[{"name": "tide", "arguments": {"port": value}}])

    assert written("a > b") == param("a > b")
    assert written("a & b") == param("<![CDATA[a & b]]>")
    assert written("<]]>") == param("<![CDATA[<]]]]><![CDATA[>]]>")


@pytest.mark.parametrize(
    ("format", "text"),
    [
        ("minicpm5", "<functionname='moon'></function>"),
        ("minicpm5", '<function  name="moon" id="1">\n</function>'),
        ("dots", "<dots_function_call><invoke  name = moon ></invoke></dots_function_call>"),
        (
            "step3",
            "<｜tool_calls_begin｜><｜tool_call_begin｜> function <｜tool_sep｜>\n"
            '<steptml:invoke name="moon"><｜tool_call_end｜><｜tool_calls_end｜>',
        ),
        ("xing4_0", "<tool_call>moon {}</tool_call>"),
    ],
)
def test_loose_spellings_that_the_engines_read(format, text):
    expect(text, format, MOON, tools=TOOLS, starts_in_reasoning=False)


def suffixed(format, suffix):
    return SAMPLES[format].replace(">", f"{suffix}>") + f"<｜hy_eos{suffix}｜>"


@pytest.mark.parametrize("format", ["hy_v3", "hy_v4"])
def test_any_suffix_is_read_and_detected(format):
    text = suffixed(format, ":9f3a")
    expect(text, format, TIDE, MOON, reasoning="Need both.", content="Checking.", tools=TOOLS)
    best = detect(text)[0]
    assert (best.format, best.starts_in_reasoning) == (format, format == "hy_v4")


def test_tokens_with_a_suffix_are_matched_by_id():
    tokens = ["<tool_calls:x1>", "<tool_call:x1>", "</tool_call:x1>", "</tool_calls:x1>"]
    parser = StreamParser(
        "hy_v4", special_tokens=dict(enumerate(tokens)), starts_in_reasoning=False
    )
    parser.feed(tokens[0], [90, 91])
    for text, token in zip([*tokens[:2], "moon", *tokens[2:]], [0, 1, 92, 2, 3], strict=True):
        parser.feed(text, [token])
    parser.finish()
    assert (parser.message.content, calls(parser.message)) == (tokens[0], [MOON])


def test_a_dialect_can_write_a_suffix_of_its_own():
    suffix = {"separator": "@", "written": "v2"}
    format = {"version": 2, "extends": "hermes", "token_suffix": suffix}
    text = write(format, tool_calls=CALLS[1:])
    assert text == '<tool_call@v2>\n{"name": "moon", "arguments": {}}\n</tool_call@v2>'
    assert structural_tag(format, TOOLS)["format"]["triggers"] == ["<tool_call@v2>"]
    for other in ("@v3", ""):
        expect(text.replace("@v2", other), format, MOON)


@pytest.mark.parametrize("format", ["gigachat35", "step3", "xing4_0", "k2_horizon", "minicpm5"])
def test_tags_that_xgrammar_does_not_know_are_refused_with_the_reason(format):
    with pytest.raises(ValueError, match="xgrammar cannot fit a schema to arguments written with"):
        structural_tag(format, TOOLS)


def test_a_name_with_no_closer_is_read_and_reported():
    text = "<tool_calls><tool_call>moon</tool_call></tool_calls>"
    expect(text, "hy_v3", MOON, kinds=["missing_closer"])


JSON_BODIES = {
    "xing4_0": "<tool_call>{}</tool_call>",
    "dots": "<dots_function_call>\n{}\n</dots_function_call>",
    "k2_horizon": "<ifm|tool_calls>\n<ifm|tool_call>{}</ifm|tool_call>\n</ifm|tool_calls>",
}


@pytest.mark.parametrize("format", JSON_BODIES)
def test_json_and_tags_may_follow_each_other(format):
    tags = write(format, tool_calls=CALLS[1:], starts_in_reasoning=False)
    text = JSON_BODIES[format].format(TIDE_JSON) + tags
    expect(text, format, TIDE, MOON, tools=TOOLS, starts_in_reasoning=False)


@pytest.mark.parametrize("format", JSON_BODIES)
def test_a_broken_json_body_costs_only_its_own_call(format):
    bodies = TIDE_JSON.replace("2", "2 2"), '{"name": "moon"}'
    text = "".join(map(JSON_BODIES[format].format, bodies))
    kinds = ["malformed_call", "dropped"]
    expect(text, format, MOON, unfinished=["tide"], kinds=kinds, starts_in_reasoning=False)


@pytest.mark.parametrize("format", JSON_BODIES)
def test_a_json_body_is_finished_only_by_its_closer(format):
    text = JSON_BODIES[format].partition("{}")[0] + TIDE_JSON
    message = checked(text, format, finish_reason="length", starts_in_reasoning=False)
    assert (message.tool_calls, len(message.unfinished)) == ([], 1)


def test_a_json_body_may_be_a_list():
    text = JSON_BODIES["k2_horizon"].format(f'[{TIDE_JSON}, {{"name": "moon"}}]')
    expect(text, "k2_horizon", TIDE, MOON)


def test_a_json_body_needs_a_wrapper_to_stand_in():
    with pytest.raises(ValueError, match="needs a 'wrapper'"):
        parse("", {"version": 2, "extends": "dots", "calls": {"wrapper": None}})


@pytest.mark.parametrize(
    ("schema", "stated", "written", "value"),
    [
        (None, "integer", "2", 2),
        (None, "string", "2", "2"),
        (None, "array[integer]", "[2]", [2]),
        ("string", "integer", "2", "2"),
        ("integer", "Days", "2", 2),
        ({"type": ["string", "integer"]}, "string", "2", "2"),
        ({"type": ["string", "integer"]}, "any", "2", 2),
    ],
)
def test_a_type_tag_decides_what_the_schema_leaves_open(schema, stated, written, value):
    text = JSON_BODIES["k2_horizon"].format(
        f"f\n<ifm|arg_key>a</ifm|arg_key>\n<ifm|arg_type>{stated}</ifm|arg_type>\n"
        f"<ifm|arg_value>{written}</ifm|arg_value>\n"
    )
    expect(text, "k2_horizon", ("f", {"a": value}), tools=schema and [tool("f", a=schema)])


@pytest.mark.parametrize("tag", ["think_fast", "think_faster"])
def test_each_spelling_of_a_thinking_block_is_read_and_detected(tag):
    text = f"Hm.</ifm|{tag}>Yes."
    expect(text, "k2_horizon", reasoning="Hm.", content="Yes.")
    assert (detect(text)[0].format, detect(text)[0].starts_in_reasoning) == ("k2_horizon", True)
    parser = StreamParser("k2_horizon", special_tokens={1: f"<ifm|{tag}>", 2: f"</ifm|{tag}>"})
    assert (parser.is_reasoning_end([1, 9]), parser.content_ids([9, 2, 8])) == (False, [8])


def with_arguments(**keys):
    arguments = {"open": "<{key:word}>", "close": "</{key:word}>", **keys}
    call = {"open": "(use {name})", "close": "(done)"}
    return {"version": 2, "calls": {"syntax": "nested_tags", "call": call, "arguments": arguments}}


def test_every_value_may_be_json():
    format = with_arguments(json_values=True)
    text = write(format, tool_calls=CALLS[:1])
    assert text == '(use tide)<port>"Brest"</port><days>2</days>(done)'
    expect(text, format, TIDE)


def test_a_closing_tag_that_repeats_another_key_is_reported():
    text = "(use tide)<port>Brest</town><days>2</days>(done)"
    expect(text, with_arguments(), TIDE, kinds=["stray_closer"], tools=TOOLS)
