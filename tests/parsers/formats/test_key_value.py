"""The variants of GLM, DSML, Kimi K3, MiniMax and MiMo."""

import pytest

from tests.parsers.support import MOON, TIDE, TOOLS, expect, tool

PORT = "<arg_key>port</arg_key><arg_value>Brest</arg_value>"
DAYS = "<arg_key>days</arg_key><arg_value>2"
NOT_THINKING = {"starts_in_reasoning": False, "tools": TOOLS}


@pytest.mark.parametrize("name", ["glm45", "glm47"])
@pytest.mark.parametrize("space", ["", "\n"])
def test_glm_reads_either_spacing(name, space):
    text = f"\n<think>a</think><tool_call>tide{PORT}{DAYS}</arg_value></tool_call>"
    expect(text.replace("><", f">{space}<"), name, TIDE, reasoning="a", **NOT_THINKING)


def test_glm_variants():
    text = f"a<tool_call>tide{PORT}{DAYS}</tool_call>"
    expect(
        text,
        "glm47",
        TIDE,
        reasoning="a",
        kinds=["call_in_reasoning", "missing_closer"],
        tools=TOOLS,
    )
    expect("<tool_call>moon", "glm45", MOON, kinds=["missing_closer"], tools=TOOLS)
    expect("<tool_call>moon", "glm45", kinds=["cut_off_call"], tools=TOOLS, finish_reason="length")
    expect("<tool_call>mo", "glm45", kinds=["cut_off_call"], tools=TOOLS)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("glm45", "<tool_call>f<arg_key>v</arg_key><arg_value>%s</arg_value></tool_call>"),
        ("mimo", "<tool_call><function=f><parameter=v>%s</parameter></function></tool_call>"),
        (
            "seed_oss",
            "<seed:tool_call><function=f><parameter=v>%s</parameter></function></seed:tool_call>",
        ),
        (
            "minimax_m2",
            "<minimax:tool_call><invoke name=f><parameter name='v'>%s</parameter></invoke>"
            "</minimax:tool_call>",
        ),
    ],
)
def test_values_are_verbatim(name, text):
    options = {"tools": [tool("f", v="string")], "starts_in_reasoning": False}
    expect(text % "\n a \n", name, ("f", {"v": "\n a \n"}), **options)


def test_minimax_value_ended_by_the_next():
    text = (
        '<invoke name="tide">\n<parameter name="port">Brest\n<parameter name="days">2</parameter>'
    )
    expect(
        text + "</invoke>",
        "minimax_m2",
        TIDE,
        kinds=["missing_opener", "missing_closer"],
        **NOT_THINKING,
    )


def dsml(body, wrapper="tool_calls"):
    text = f"<D{wrapper}>\n{body}\n</D{wrapper}>" if wrapper else body
    return text.replace("<D", "<｜DSML｜").replace("</D", "</｜DSML｜")


def tide(body):
    return f'<Dinvoke name="tide">\n{body}\n</Dinvoke>'


def parameter(key, value, string=None):
    attribute = f' string="{string}"' if string else ""
    return f'<Dparameter name="{key}"{attribute}>{value}</Dparameter>'


JSON = '{"port": "Brest", "days": 2}'


@pytest.mark.parametrize("tools", [None, TOOLS])
@pytest.mark.parametrize("wrapper", ["tool_calls", "toolcalls", "tool", None])
def test_dsml_variants(wrapper, tools):
    untyped = parameter("port", "Brest") + parameter("days", 2)
    text = dsml(f'{tide(untyped)}{tide(JSON)}<Dinvoke name="moon"/>', wrapper)
    expect(
        text,
        "deepseek_v4",
        TIDE,
        TIDE,
        MOON,
        tools=tools,
        kinds=[] if wrapper else ["missing_opener"] * 3,
    )


def test_dsml_attributes_outrank_the_schema():
    text = dsml(tide(parameter("days", 2, "true") + parameter("port", '"a"', "false")))
    expect(text, "deepseek_v4", ("tide", {"days": "2", "port": "a"}), tools=TOOLS)
    text = dsml(tide(parameter("port", "a", "false")))
    expect(text, "deepseek_v4", ("tide", {"port": "a"}), kinds=["wrong_type"])


@pytest.mark.parametrize("string", ["true", "false"])
def test_dsml_nested_arguments_are_taken_out_unless_the_tool_has_that_key(string):
    text = dsml(tide(parameter("input", JSON, string)))
    expect(text, "deepseek_v4", TIDE, kinds=["nested_arguments"], tools=TOOLS)
    kept = ("tide", {"input": JSON if string == "true" else TIDE[1]})
    expect(text, "deepseek_v4", kept, tools=[tool("tide", input={"description": "anything"})])


def test_only_two_newlines_before_a_dsml_block_are_framing():
    expect("a\n\n\n" + dsml(tide(JSON)), "deepseek_v4", TIDE, content="a\n")


def test_dsml_block_before_the_end_of_reasoning():
    expect(
        "<think>a\n\n" + dsml(tide(JSON)),
        "deepseek_v4",
        TIDE,
        reasoning="a",
        kinds=["call_in_reasoning"],
    )


def k3(text):
    return text.replace("<<", "<|open|>").replace("//", "<|close|>").replace(">>", "<|sep|>")


@pytest.mark.parametrize("start", ["a//think>><<response>>", "a<<response>>", "a// think >>"])
def test_kimi_k3_variants(start):
    calls = f'<<tools>><< call tool="tide" >><<json type="object">>{JSON}//json>>//call>>//tools>>'
    expect(k3(f"{start}b//response>>{calls}"), "kimi_k3", TIDE, reasoning="a", content="b")


@pytest.mark.parametrize(("index", "kind"), [("one more", "number"), ("1", "a number")])
def test_kimi_k3_reports_stray_text_in_attributes(index, kind):
    argument = f'<<argument key="days" type="{kind}">>2//argument>>'
    text = k3(f'//think>><<tools>><<call tool="tide" index="{index}">>{argument}//call>>//tools>>')
    expect(text, "kimi_k3", ("tide", {"days": 2}), kinds=["stray_text"])


def test_kimi_k3_unescapes_attributes_but_not_bodies():
    argument = '<<argument key="&quot;&amp;quot;" type="string">>&amp;//argument>>'
    text = k3(f'//response>><<tools>><<call tool="f" index="1">>{argument}')
    call = ("f", {'"&quot;': "&amp;"})
    expect(text, "kimi_k3", call, kinds=["missing_closer"], starts_in_reasoning=False)
