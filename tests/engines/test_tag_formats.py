"""The variants of the tag formats on the real engines, and each place where they differ from us."""

import pytest

from parsers import parse, write
from tests.engines.samples_support import CALLS, both, plain, run
from tests.parsers.samples import SAMPLES
from tests.parsers.support import TOOLS, tool

JSON_CALL = '{"name": "tide", "arguments": {"port": "Brest", "days": 2}}'
K2_CALL = "Hm.</ifm|{}><ifm|tool_calls><ifm|tool_call>{}</ifm|tool_call></ifm|tool_calls>"
TYPED = "tide<ifm|arg_key>days</ifm|arg_key><ifm|arg_type>integer</ifm|arg_type><ifm|arg_value>2"
LEGS = {"type": "array", "items": {"type": "object", "properties": {"km": {"type": "integer"}}}}
ROUTE = [tool("route", legs=LEGS)]


def written(format, name="tide", **arguments):
    calls = [{"name": name, "arguments": arguments}]
    return write(format, tool_calls=calls, starts_in_reasoning=False)


def arguments_of(trace):
    return [[call["arguments"] for call in side["tool_calls"]] for side in both(trace)]


VARIANTS = {
    "suffix-3": ("hy_v3", SAMPLES["hy_v3"].replace(">", ":9f3a>")),
    "suffix-4": ("hy_v4", SAMPLES["hy_v4"].replace(">", ":9f3a>")),
    "json": ("k2_horizon", K2_CALL.format("think_fast", JSON_CALL)),
    "typed": ("k2_horizon", K2_CALL.format("think_faster", TYPED + "</ifm|arg_value>")),
    "dots-json": ("dots", f"<dots_function_call>{JSON_CALL}</dots_function_call>"),
    "cdata": ("minicpm5", written("minicpm5", port="a</param>\n&amp;")),
    "nested": ("minimax_m3", "</mm:think>" + written("minimax_m3", "route", legs=[{"km": 3}])),
}


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_a_variant_is_read_as_we_read_it(engine, variant):
    format, text = VARIANTS[variant]
    expected = plain(parse(text, format, tools=TOOLS + ROUTE).to_dict())
    assert expected["tool_calls"]
    assert both(run(engine, text, format, tools=TOOLS + ROUTE)) == (expected, expected)


@pytest.mark.parametrize(
    ("engine", "format", "streamed", "whole"),
    [
        ("vllm", "step3", "a", "a"),
        ("vllm", "dots", "a", "a"),
        ("sglang", "step3", "a", "a"),
        ("sglang", "dots", "a", "a"),
        ("sglang", "xing4_0", "a", "a"),
        ("sglang", "minicpm5", "a", "a"),
        ("sglang", "ernie55", " a ", " a "),
        ("sglang", "minimax_m3", "\n a \n", "\n a"),
    ],
)
def test_these_parsers_trim_a_string(engine, format, streamed, whole):
    text = written(format, port="PORT").replace("PORT", "\n a \n")
    trace = run(engine, text, format, starts_in_reasoning=False)
    assert arguments_of(trace) == [[{"port": streamed}], [{"port": whole}]]


def test_sglang_drops_a_step3_value_that_holds_an_angle_bracket():
    trace = run("sglang", written("step3", port="a < b"), "step3", starts_in_reasoning=False)
    assert arguments_of(trace) == [[{}], [{}]]


def test_vllm_reads_a_list_that_no_schema_describes_as_an_object():
    text = written("minimax_m3", "route", legs=["a", "b"])
    trace = run("vllm", text, "minimax_m3", tools=[tool("route")])
    assert arguments_of(trace) == [[{"legs": {"item": ["a", "b"]}}]] * 2


@pytest.mark.parametrize(("engine", "calls"), [("vllm", []), ("sglang", CALLS[:1])])
def test_only_sglang_reads_a_list_of_k2_horizon_calls(engine, calls):
    trace = run(engine, K2_CALL.format("think", f"[{JSON_CALL}]"), "k2_horizon")
    assert [side["tool_calls"] for side in both(trace)] == [calls, calls]


@pytest.mark.parametrize("engine", ["vllm", "sglang"])
def test_inferred_tools_describe_nested_tags_at_every_depth(engine):
    arguments = {"legs": {"via": ["a", "true"]}}
    trace = run(engine, written("minimax_m3", "route", **arguments), "minimax_m3", tools=[])
    assert arguments_of(trace) == [[arguments]] * 2
