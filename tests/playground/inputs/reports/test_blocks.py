import html
import json
import textwrap

import pytest

from playground.inputs.reader import read_paste
from tests.playground.inputs.reports.samples import (
    GOT,
    MESSAGES,
    REQUEST,
    TOOLS,
    WANTED,
    XML_CALL,
    call,
    fence,
    read,
    response,
    stream,
    texts,
)

LINE = GOT.replace("\n", "")
README = (
    "<tool_call>\n<function=write>\n<parameter=text>\n# Tides\n\nInstall it:\n\n```bash\n"
    "pip install tides\n```\n\n## Usage\n\nOutput:\n```\n3 m\n```\n"
    "</parameter>\n</function>\n</tool_call>"
)
LISTED = '1. `<tool_call>`\n2. `{"name": "tide"}`\n3. `</tool_call>`'
WITH_A_COMMAND = f"<think>Easy.</think>\nRun this:\n\ncurl -s localhost\n{GOT}"
DEEPSEEK = (
    "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>tide\n```json\n"
    '{"port": "Cork"}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>'
)
OUTPUTS = {
    "hermes": GOT,
    "two calls": f"{GOT}\n{call('Hull')}",
    "thinking": f"<think>\nThey want a tide.\n\nI have a tool for that:\ntide.\n</think>\n\n{GOT}",
    "opened by the prompt": f"They want a tide.\n</think>\n\n{GOT}",
    "words first": f"Let me look.\n\n{XML_CALL}",
    "readme": README,
    "deepseek": DEEPSEEK,
    "mistral": '[TOOL_CALLS]tide[ARGS]{"port": "Cork"}',
    "old mistral": '[TOOL_CALLS] [{"name": "tide", "arguments": {"port": "Cork"}}]',
    "llama": '{"name": "tide", "parameters": {"port": "Cork"}}',
    "python tag": '<|python_tag|>{"name": "tide", "parameters": {"port": "Cork"}}',
    "pythonic": '[tide(port="Cork"), tide(days=-3)]',
    "glm": "<tool_call>tide\n<arg_key>port</arg_key>\n<arg_value>Cork</arg_value>\n</tool_call>",
    "gemma": '<|tool_call>call:tide{port:<|"|>Cork<|"|>}<tool_call|>',
    "harmony": "<|channel|>analysis<|message|>Ask the tool. It knows.<|end|><|start|>assistant"
    '<|channel|>commentary to=functions.tide <|constrain|>json<|message|>{"port": "Cork"}<|call|>',
    "kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.tide:0"
    '<|tool_call_argument_begin|>{"port": "Cork"}<|tool_call_end|><|tool_calls_section_end|>',
    "minimax": '<minimax:tool_call>\n<invoke name="tide">\n<parameter name="port">'
    "Cork</parameter>\n</invoke>\n</minimax:tool_call>",
    "no opener": "<function=tide>\n<parameter=days>\n3\n</parameter>\n</function>\n</tool_call>",
    "cut off": '<tool_call>\n{"name": "tide", "arguments": {"port": "Co',
    "unknown tags": '<tools>\n{"name": "tide", "arguments": {}}\n</tools>',
    "functools": 'functools[{"name": "tide", "arguments": {"port": "Cork"}}]',
    "closer in a value": XML_CALL.replace("3", "a</parameter>b"),
    "cut off in a value": XML_CALL.partition("\n</parameter>")[0],
    "chunks": '["<tool_call>", "{\\"name\\": \\"tide\\"", "}</tool_call>"]',
    "stream": stream("<tool", "_call>"),
    "response": json.dumps(response(GOT), indent=2),
    "repr": f"ChatCompletionMessage(content={GOT!r}, role='assistant', tool_calls=[])",
}


@pytest.mark.parametrize("wrap", [fence, str], ids=["fenced", "bare"])
@pytest.mark.parametrize("name", OUTPUTS)
def test_an_output_is_taken_whole_and_alone(name, wrap):
    report = read(
        f"I get:\n{wrap(OUTPUTS[name])}\nThat is all that there is. The <tool_call> tag is lost."
    )
    assert (texts(report.outputs), report.expected, report.errors) == ([OUTPUTS[name]], (), ())


@pytest.mark.parametrize(
    ("body", "output"),
    [
        (f"~~~\n{GOT}\n~~~", GOT),
        (f"````text\n{README}\n````", README),
        (f"<details><summary>Raw</summary>\n{fence(GOT)}\n</details>", GOT),
        (f"<pre>{html.escape(GOT)}</pre>", GOT),
        (f'<pre lang="xml"><code>\n{html.escape(GOT)}\n</code></pre>', GOT),
        (f"It is <code>{html.escape(LINE)}</code> there.", LINE),
        (textwrap.indent(fence(GOT), "> "), GOT),
        (textwrap.indent(GOT, "> "), GOT),
        ("1. Ask.\n2. See this:\n" + textwrap.indent(fence(GOT), "   "), GOT),
        ("See this:\n\n" + textwrap.indent(GOT, "    ") + "\n\nThanks.", GOT),
        (f"```\n{GOT}", GOT),
        (f"```\n{GOT}\n\n### Environment\n\n```\nLinux\n```", GOT),
        (f"```\n{GOT}```\nThanks.\n```\nLinux\n```", GOT),
        (f"I get: ```\n{GOT}\n```\nThanks.", GOT),
        (f"```{GOT}\n```", GOT),
        (f"It writes `{LINE}` and `</tool_call>` is kept.", LINE),
        (f"It writes ```{LINE}```.", LINE),
        (f"It writes {LINE} and stops.", LINE),
        (f"| Mode | Output |\n|---|---|\n| stream | `{LINE}` |", LINE),
        (f"<!-- For example:\n{WANTED}\n-->\n{fence(GOT)}", GOT),
        (f"{fence(GOT)}\n\n{textwrap.indent(fence(GOT), '> ')}", GOT),
        (fence(f"text = {GOT!r}\nparser.extract_tool_calls(text, None)", "python"), GOT),
        (fence(f"from a import p\np.detect_and_parse({GOT!r}, [])", "python"), GOT),
        (fence(f"INFO 03-01 10:00:00 [serving.py:1] model_output={GOT!r}"), GOT),
        (fence(f"INFO 03-01 10:00:00 [serving.py:1] raw text: {GOT}"), GOT),
        (fence(json.dumps({"finish": "stop", "reply": {"said": GOT}})), GOT),
        (fence(f"$ ollama run qwen3\n>>> When is high water?\n{GOT}"), GOT),
        (fence(f"model='m' done=True message=Message(role='assistant', content={GOT!r})"), GOT),
        (fence("print(text)\n# Output:\n" + textwrap.indent(GOT, "# "), "python"), GOT),
        (
            fence("piece='<tool_call>' n=1\npiece='{\"na' n=2\npiece='me' n=3"),
            '["<tool_call>", "{\\"na", "me"]',
        ),
        (
            fence('{"id": ..., "choices": [{"message": {"content": "Hi", ...}}], // no call\n}'),
            '{"id": null, "choices": [{"message": {"content": "Hi"}}]}',
        ),
        ("I get:\n" + fence('tide{"port": "Cork"}'), 'tide{"port": "Cork"}'),
        (fence("\n".join(f"Parsing chat message: {GOT[:n]}" for n in (20, 40, 99))), GOT),
        (fence("\n".join(f"INFO: current_text={GOT[:n]!r}" for n in (20, 40, 99))), GOT),
        ("Chunks:\n" + LISTED, LISTED),
        (
            fence('"content": "Hi", "tool_calls": []'),
            '{"role": "assistant", "content": "Hi", "tool_calls": []}',
        ),
        (fence(WITH_A_COMMAND), WITH_A_COMMAND),
        (f"- `{LINE}`\n- `{LINE}`", LINE),
        (f"The raw output:\n{fence('It is at noon.')}", "It is at noon."),
    ],
)
def test_an_output_is_found_however_it_is_quoted(body, output):
    assert texts(read(body).outputs) == [output]


A, B = fence(GOT), fence(WANTED)
HISTORY = [*MESSAGES, {"role": "assistant", "content": GOT}]


@pytest.mark.parametrize(
    "body",
    [
        fence(json.dumps({"messages": HISTORY}, indent=2)),
        fence(json.dumps(HISTORY, indent=2)),
        fence(f"curl localhost:8000 -d '{json.dumps({'messages': HISTORY})}'"),
        fence(f"before = {GOT!r}\nchat(messages=[dict(role='assistant', content=before)])"),
        fence(f"SYSTEM_PROMPT = {'Answer so: ' + GOT!r}"),
        fence(json.dumps(TOOLS[0]["function"])),
        fence(f"<|im_start|>system\nCall so:\n{WANTED}<|im_end|>\n<|im_start|>assistant"),
        f"My system prompt:\n{fence('Answer so: ' + WANTED)}",
        fence("{%- if tools %}\n" + WANTED + "\n{%- endif %}"),
        fence("-    if '<tool_call>{' in text:\n+    if opener in text:", "diff"),
        fence("if text.startswith('<tool_call>{\"name\"'):\n    return None", "python"),
        fence("self.pattern = re.compile(r'<tool_call>(.*?)</tool_call>')"),
        fence('const opener = "<tool_call>{";\nlet a = 1;', "js"),
        "It looks for `<tool_call>...</tool_call>`, or <tool_call> and </tool_call>.",
        'A call looks like `<tool_call>{"name": ..., "arguments": ...}</tool_call>`.',
        fence("<tool_call>"),
        fence('["<|im_end|>", "</s>"]'),
        fence("Linux 6.8, 2 GPUs"),
    ],
)
def test_prompts_templates_and_code_are_not_output(body):
    assert read(body).outputs == ()


def test_the_best_to_diagnose_comes_first_and_the_rest_keep_their_order():
    function = {"name": "tide", "arguments": "{}"}
    parsed = json.dumps(response(None, tool_calls=[{"id": "a", "function": function}]))
    leaked, short = json.dumps(response(GOT)), f"{XML_CALL[:40]}\n(...)\n</tool_call>"
    shown = [f"It gives:\n{fence(text)}" for text in (short, parsed, leaked, GOT, XML_CALL)]
    report = read("\n".join([f"On the old release it works:\n{B}", *shown]))
    assert texts(report.outputs) == [GOT, XML_CALL, leaked, parsed, short, WANTED]


def test_a_session_in_one_block_is_taken_apart():
    reply = json.dumps(response(GOT))
    report = read(fence(f"Request:\n{json.dumps(REQUEST)}\nResponse:\n{reply}"))
    assert (json.loads(report.request.value), texts(report.outputs)) == (REQUEST, [reply])


def test_errors_that_quote_nothing_are_kept_apart():
    trace = 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 0'
    refusal = '{"error": {"message": "tool choice requires a parser", "code": 400}}'
    for wrap in (fence, str):
        report = read(f"The log:\n{wrap(trace)}\nThe client:\n{wrap(refusal)}")
        assert (report.outputs, texts(report.errors)) == ((), [trace, refusal])


def test_each_capture_of_a_block_is_an_output():
    both = stream("one") + "\n\n" + stream("two", id="b")
    source = read(f"{fence(both)}\n{A}").text
    assert [read_paste(source, capture=n).text for n in (1, 2, 3)] == [GOT, "one", "two"]


JINJA = "{%- for message in messages %}\n<|im_start|>{{ message.role }}\n\nText\n{%- endfor %}"
GO = "{{- range .Messages }}<|im_start|>{{ .Role }}\n{{ end }}"


@pytest.mark.parametrize(
    ("body", "template"),
    [
        (fence(JINJA, "jinja"), JINJA),
        (f"My template:\n{JINJA}\nIt is the stock one.", JINJA),
        (fence(f'FROM qwen3\nTEMPLATE """{GO}"""\nPARAMETER top_k 20'), GO),
        (f'FROM qwen3\nTEMPLATE """{GO}\n"""\nPARAMETER top_k 20', GO + "\n"),
        (fence("{%- if tools %}\n{{ tools }}\n{%- endif %}", "jinja"), None),
    ],
)
def test_a_whole_template_is_found(body, template):
    report = read(body)
    assert (report.template and report.template.value, report.outputs) == (template, ())
