import json
import shlex

import pytest

from parsers.inspection import read_tools
from tests.playground.inputs.reports.samples import MESSAGES, REQUEST, SCHEMA, TOOLS, fence, read

BODY, INDENTED = json.dumps(REQUEST), json.dumps(REQUEST, indent=2)
WITH_A_QUOTE = BODY.replace("When is", "When's")
CURL = (
    "curl http://localhost:8000/v1/chat/completions \\\n  -H 'Content-Type: application/json' \\\n"
)


@pytest.mark.parametrize("wrap", [fence, str], ids=["fenced", "bare"])
@pytest.mark.parametrize(
    "code",
    [
        INDENTED,
        f"POST /v1/chat/completions HTTP/1.1\nHost: localhost\n\n{INDENTED}",
        f"{CURL}  -d '{INDENTED}'",
        f"{CURL}  --data-raw {shlex.quote(WITH_A_QUOTE)}",
        f"{CURL}  -d '{WITH_A_QUOTE}'",
        f"{CURL}  -d {json.dumps(BODY)}",
        f"{CURL}  -d @- <<'EOF'\n{INDENTED}\nEOF",
        f"cat > body.json <<EOF\n{INDENTED}\nEOF\ncurl -d @body.json localhost:8000",
        f'{{"messages": [...], // left out\n "tools": {json.dumps(TOOLS)[:-1]}, ...],\n}}',
        f'"tools": {json.dumps(TOOLS, indent=2)}',
        json.dumps(TOOLS[0], indent=2),
        json.dumps({"messages": MESSAGES, "tools": [{"name": "tide", "input_schema": SCHEMA}]}),
        json.dumps({"input": "Hi", "tools": [{"type": "function", **TOOLS[0]["function"]}]}),
        f"DEBUG 01-02 03:04:05 [client.py:1] Request options: {{'json_data': {REQUEST!r}}}",
        f"import requests\nbody = {REQUEST!r}\nrequests.post(URL, json=body)",
        f"schema = {SCHEMA!r}\nname = 'ti' + 'de'\n"
        "one = dict(type='function', function={'name': name, 'parameters': schema})\n"
        "options = {'tools': [*[one]]}\nawait client.create(messages=m, **options)",
        f"def offered():\n    return {TOOLS!r}\n\nchat(messages=load(), tools=offered())",
        f"import json\nTOOLS = json.loads('''{json.dumps(TOOLS)}''')",
        f"tools = [Tool(type='function', function=Function(name='tide', parameters={SCHEMA!r}))]",
        f"tools = {TOOLS!r}\nclient.create(tools=tools, <the rest>",
        f'"""A client."""\nimport a\n\nschema = {SCHEMA!r}\nClient().warm_up()\n'
        "functions = [{'name': 'tide', 'parameters': schema}]",
        f">>> tools = {TOOLS!r}",
        "const reply = await client.create({\n  tools: [{type: 'function', function: "
        f"{{name: 'tide', parameters: {json.dumps(SCHEMA)}}}}}],\n}});",
    ],
)
def test_the_tools_are_found(code, wrap):
    report = read(f"I send this:\n{wrap(code)}\nIt's not working.")
    assert (read_tools(report.request.value), report.outputs) == (TOOLS, ())


def test_a_scripts_options_go_with_its_tools():
    script = (
        f"tools = {TOOLS!r}\nclient.create(model=models[0].id, messages={MESSAGES!r}, tools=tools, "
        "tool_choice='required', extra_body={'skip_special_tokens': False})"
    )
    assert json.loads(read(fence(script)).request.value) == {
        "messages": MESSAGES,
        "tools": TOOLS,
        "tool_choice": "required",
        "skip_special_tokens": False,
    }


def test_a_function_that_is_given_as_a_tool_has_its_signatures_types():
    script = "def tide(port: str, days: int = 1):\n    pass\n\nollama.chat('m', tools=[tide])"
    [tool] = read_tools(read(fence(script)).request.value)
    assert tool["function"]["parameters"] == SCHEMA | {"required": ["port"]}


def test_tools_that_are_shown_apart_join_their_request():
    report = read(f"{fence(json.dumps({'messages': MESSAGES}))}\nwith\n{fence(json.dumps(TOOLS))}")
    assert json.loads(report.request.value) == {"messages": MESSAGES, "tools": TOOLS}


def test_a_script_is_not_run_and_cannot_grow_without_bound(tmp_path):
    doubling = "".join(f"a{n + 1} = [a{n}, a{n}]\n" for n in range(50))
    script = f"import os\nos.mkdir({str(tmp_path / 'ran')!r})\na0 = b = b\n{doubling}f(tools=a50)"
    assert (read(fence(script)).request, list(tmp_path.iterdir())) == (None, [])


def test_tools_that_a_run_would_refuse_are_left_out():
    assert read(fence('{"messages": [], "tools": [{"type": "function"}]}')).request is None
