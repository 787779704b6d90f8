import pytest

from parsers import detect, format_names, write
from parsers.detection import maybe_best, signs
from tests.parsers.damage import clean_call
from tests.parsers.samples import SAMPLES

CALL = '<tool_call>\n{"name": "f", "arguments": {"s": "%s"}}\n</tool_call>'


def best(text):
    first = detect(text)[0]
    assert maybe_best(text) == first
    return first.format, first.starts_in_reasoning


@pytest.mark.parametrize("name", format_names())
def test_each_sample_is_its_own_format(name):
    first = detect(SAMPLES[name])[0]
    # MiMo differs from Qwen3-Coder only in newlines, which Qwen's own models also leave out.
    expected = "qwen3_coder" if name == "mimo" else name
    assert (first.format, first.calls, first.damage) == (expected, 2, ())
    assert name in f"{first.format} {first.reasons[-1]}"


# With no reasoning or answer around it, one call reads the same in both.
SAME_CALL = {"cohere_command4": "cohere_command3", "ernie45": "hermes", "mimo": "qwen3_coder"}


@pytest.mark.parametrize("name", format_names())
def test_one_call_alone_is_its_own_format(name):
    first = detect(clean_call(name))[0]
    assert first.format == SAME_CALL.get(name, name)
    assert name in f"{first.format} {first.reasons[-1]}"


@pytest.mark.parametrize("name", format_names())
@pytest.mark.slow
def test_stopping_at_the_best_changes_no_answer(name):
    sample = SAMPLES[name]
    for text in (sample, sample[:-40], SAMPLES["hermes"] + sample, sample + SAMPLES["pythonic"]):
        assert maybe_best(text) == next(iter(detect(text)), None)


@pytest.mark.parametrize(
    "text",
    [
        *("", "Hello.", "[1] a < b, f(x)", "```py\nimport functools\n```"),
        'Here.\n```json\n[{"name": "f", "arguments": {}}]\n```',
        '<function_call>{"name": "f", "arguments": {}}</function_call>',
        "Write `<tool_call>` first, and </think> only after thinking.",
    ],
)
def test_prose_fits_nothing(text):
    assert detect(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CALL % "", ("hermes", False)),
        ('<tool_call>\n{"na', ("hermes", False)),
        ("a</think>b", ("hermes", True)),
        ("<think>a</think>b", ("hermes", False)),
        (CALL % "</think>", ("hermes", False)),
        (CALL % "[g(x=1), g(x=2)] [TOOL_CALLS]", ("hermes", False)),
        ("<think>Maybe [g(x=1)]?</think>No.", ("hermes", False)),
        ("<think>a</think>[g(x=1)]", ("pythonic", False)),
        ("[g(s='</think>')]", ("pythonic", False)),
        ("<think>a<tool_call><function=f></function></tool_call> Done.", ("qwen3_coder", False)),
        ("a<|END_THINKING|><|START_TEXT|>b", ("cohere_command4", True)),
        ('{"name": "f", "parameters": {}}', ("llama3_json", False)),
        ('<|python_start|>{"name": "f", "parameters": {}}<|python_end|>', ("llama3_json", False)),
        ("<think>a<tool_call><function=f></function></tool_call></think>", ("qwen3_coder", False)),
        ("a<|tool_calls_section_begin|><|tool_call_begin|>f:0</think>", ("kimi_k2", True)),
        ('<think>a<minimax:tool_call><invoke name="f"></invoke></think>', ("minimax_m2", False)),
        ("<tool_call>f a</arg_key><arg_value>1</arg_value></tool_call>", ("glm47", False)),
        ('<｜DSML｜invoke name="f"></｜DSML｜invoke></｜DSML｜tool_calls>', ("deepseek_v4", False)),
        ('<tool_call>{"function=f", "arguments": {}}</tool_call>', ("hermes", False)),
        ("Done.<|eot_id|>", ("llama3_json", False)),
    ],
)
def test_the_best_fit(text, expected):
    assert best(text) == expected


def test_reasons_and_flags():
    first = detect("a</think>" + CALL % "")[0]
    assert "The prompt opened reasoning, since </think> has no opener." in first.reasons
    assert (
        first.vllm_flags
        == "--enable-auto-tool-choice --tool-call-parser hermes --reasoning-parser qwen3"
    )
    assert detect(CALL % "")[0].sglang_flags == "--tool-call-parser hermes"
    assert detect(SAMPLES["olmo3"])[0].sglang_flags is None


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("gemma4", "call:ring{tone:low}"),
        ("harmony", ' to=functions.ringcommentary json{"n": 2}'),
        ("kimi_k2", 'functions.ring:0{"n": 2}'),
        ("deepseek_v4", '<invoke name="ring">\n<parameter name="n" string="false">2</parameter>'),
        ("mistral", 'ring{"n": 2}'),
        ("deepseek_v32", SAMPLES["deepseek_v32"].replace("｜DSML｜", "")),
        ("cohere_command3", '[{"tool_call_id": "0", "tool_name": "ring", "parameters": {}}]'),
    ],
)
def test_stripped_markers(name, text):
    first = detect(text)[0]
    assert first.format == name
    assert "skip_special_tokens=False" in first.damage[0]


@pytest.mark.parametrize(
    ("name", "old", "new", "shown"),
    [
        ("deepseek_v4", "｜", "|", "U+FF5C"),
        ("deepseek_v4", "｜", "｜｜", "<｜｜DSML｜｜"),
        ("deepseek_v32", "｜", "‖", "U+2016"),
        ("deepseek_v31", "▁", "_", "U+2581"),
        ("kimi_k2", "|", "\\|", "<\\|"),
        ("hermes", "<", "&lt;", "&lt;"),
    ],
)
def test_look_alike_markers(name, old, new, shown):
    first = detect(SAMPLES[name].replace(old, new))[0]
    assert (first.format, first.calls) == (name, 2)
    assert shown in first.damage[0]


@pytest.mark.parametrize("format", SAMPLES)
def test_a_closer_of_reasoning_inside_a_value_is_no_sign_of_the_prompt(format):
    call = {"name": "tide", "arguments": {"port": "a</think>b"}}
    first = detect(write(format, tool_calls=[call], starts_in_reasoning=False))[0]
    assert (first.calls, first.starts_in_reasoning) == (1, False)


def test_a_bare_closer_counts_even_if_a_later_call_quotes_one():
    first = detect('a</think><tool_call>{"name": "f", "arguments": {"s": "</think>"}}</tool_call>')[
        0
    ]
    assert (first.format, first.starts_in_reasoning) == ("hermes", True)


def test_signs_that_were_kept_for_other_definitions_are_not_used(tmp_path, monkeypatch):
    current = signs.all_signs()
    stale = tmp_path / "signs.json"
    stale.write_text('{"checksum": 0, "hermes": [[], [], [], []]}')
    monkeypatch.setattr(signs, "KEPT_IN", stale)
    assert signs.all_signs.__wrapped__() == current
