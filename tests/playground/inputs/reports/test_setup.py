import pytest

from playground.engines import registry
from playground.inputs.reports.servers import servers
from tests.playground.inputs.reports.samples import call, fence, read, stated


def test_every_real_engine_is_described():
    assert [server.engine for server in servers()] == registry.KEYS[1:]


@pytest.mark.parametrize(
    ("words", "engine", "version"),
    [
        ("It is on vLLM v0.13.0.", "vllm", "0.13.0"),
        ("We have **vLLM** `0.13`, with Python 3.12.1.", "vllm", "0.13.0"),
        ("- vLLM version: 0.10.1.1\n- CUDA 12.8", "vllm", "0.10.1.1"),
        ("| vLLM | 0.9.2 |\n| torch | 2.7.0 |", "vllm", "0.9.2"),
        ("pip install 'vllm[audio]==0.11.2'", "vllm", "0.11.2"),
        ("torch    2.9.0\ntransformers    4.57.1\nvllm    0.12.0+cu129", "vllm", "0.12.0"),
        ("$ pip show vllm\nName: vllm\nVersion: 0.8.5.post1", "vllm", "0.8.5.post1"),
        ("$ vllm --version\n0.14.1", "vllm", "0.14.1"),
        ("image: vllm/vllm-openai:v0.11.0", "vllm", "0.11.0"),
        ("INFO 01-02 03:04:05 [api_server.py:1] vLLM API server version 0.10.2", "vllm", "0.10.2"),
        ("vLLM Version : 0.11.1rc2.dev45+g1a2b3c (git sha: 1a2b3c)", "vllm", "0.11.1rc2.dev45"),
        ("vllm serve m\nI am using version v0.11.0 of it.", "vllm", "0.11.0"),
        ("It worked in vLLM 0.11.0, and is broken in 0.12.0.", "vllm", "0.12.0"),
        ("vLLM 0.11.0 works, but vLLM 0.12.0 does not.", "vllm", "0.12.0"),
        ("vLLM 0.11.0 was fine. 0.12.0 drops the call.", "vllm", "0.12.0"),
        ("Tool calls do not work on vLLM 0.12.0 (0.11.0 is fine).", "vllm", "0.12.0"),
        ("After upgrading vLLM from 0.10.2 to 0.11.0 it fails.", "vllm", "0.11.0"),
        ("Downgrading to vllm==0.9.1 helps. We run vllm 0.9.2.", "vllm", "0.9.2"),
        ("vLLM 0.13.0 with transformers 4.57.1 (text works fine)", "vllm", "0.13.0"),
        ("It worked in vLLM 0.11.0.", "vllm", None),
        ("vllm serve m --host 0.0.0.0 on 127.0.0.1, with openai version 1.99.1", "vllm", None),
        ("vLLM needs vllm>=0.9.0.", "vllm", None),
        ("docker run lmsysorg/sglang:v0.5.6.post2-cu129-amd64", "sglang", "0.5.6.post2"),
        ("vllm==0.11.0\nsglang==0.5.3rc0\npython -m sglang.launch_server", "sglang", "0.5.3rc0"),
        ("SGLang 0.5.5 loses it. The same request works in vLLM 0.11.0.", "sglang", "0.5.5"),
        ("- `transformers` version: 5.2.0\n- vllm: 0.13.0", "transformers", "5.2.0"),
        ("version: 9222 (1a2b3c4d)\nbuilt with cc 13.3.0", "llama.cpp", "9222"),
        ("llama.cpp b9222, on a 4090", "llama.cpp", "9222"),
        ("On my 4090, llama-server (build 8123) fails.", "llama.cpp", "8123"),
        ("ghcr.io/ggml-org/llama.cpp:server-cuda-b7880", "llama.cpp", "7880"),
        ('{"system_fingerprint":"b9010-1a2b3c4d"}', "llama.cpp", "9010"),
        ("llama.cpp b9100 is fine, b9222 is broken", "llama.cpp", "9222"),
        ("llama-server --port 8080 -c 8192", "llama.cpp", None),
        ("ollama version is 0.12.3\nWarning: client version is 0.12.1", "ollama", "0.12.3"),
        ("docker run -p 11434:11434 ollama/ollama:0.13.5-rocm", "ollama", "0.13.5"),
        ('source=routes.go:1 msg="Listening on [::]:11434 (version 0.11.4)"', "ollama", "0.11.4"),
        ("### Ollama version\n\n_No response_", "ollama", None),
        ("ollama version is 0.0.0", "ollama", None),
        (f"I run SGLang:\n{fence(call('vllm serve x, vLLM version: 0.9.0'))}", "sglang", None),
        ("Python 3.12.1", None, None),
    ],
)
def test_the_engine_and_its_version(words, engine, version):
    found = stated(read(words))
    assert (found.get("engine"), found.get("version")) == (engine, version)


def test_a_version_that_names_no_release_is_noted():
    latest = read("docker run vllm/vllm-openai:latest")
    assert (stated(latest), '"latest"' in latest.notes[0]) == ({"engine": "vllm"}, True)
    assert "between releases" in read("vllm 0.14.0.dev3+gabc").notes[0]


@pytest.mark.parametrize(
    "words",
    [
        "vllm serve org/M-8B --tool-call-parser hermes --reasoning-parser qwen3",
        "`vllm serve 'org/M-8B' --tool_call_parser=hermes --reasoning_parser='qwen3'`, as usual.",
        "vllm serve \\\n  org/M-8B \\\n  --tool-call-parser \\\n  hermes"
        " \\\n  --reasoning-parser qwen3",
        "docker run -v a:b \\\n vllm/vllm-openai:v0.9.0 \\\n --model org/M-8B"
        ' --tool-call-parser "hermes" --reasoning-parser qwen3',
        "image: vllm/vllm-openai\nports:\n  - 80:80\ncommand: >\n  --model org/M-8B\n"
        "  --tool-call-parser hermes\n  --reasoning-parser qwen3",
        "args:\n  - --model\n  - org/M-8B\n  - --tool-call-parser\n  - hermes\n"
        '  - "--reasoning-parser=qwen3"',
        'command: ["vllm", "serve", "org/M-8B", "--tool-call-parser", "hermes",\n'
        '  "--reasoning-parser", "qwen3"]',
        '"--model", "org/M-8B",\n"--tool-call-parser",\n"hermes",\n"--reasoning-parser", "qwen3"',
        "model: org/M-8B\ntool-call-parser: hermes\nreasoning_parser: 'qwen3'",
        'Engine(model_path="org/M-8B", tool_call_parser="hermes", reasoning_parser="qwen3")',
        "INFO non-default args: {'model_tag': 'org/M-8B', 'tool_call_parser': 'hermes', "
        "'reasoning_parser': 'qwen3'}",
        "server_args=ServerArgs(model_path='org/M-8B', chat_template=None, "
        "reasoning_parser='qwen3', tool_call_parser='hermes')",
        "MODEL=org/M-8B\nP=hermes\nvllm serve $MODEL --tool-call-parser ${P}"
        " --reasoning-parser qwen3",
        "The --tool-call-parser flag is set: --tool-call-parser hermes. So is "
        "--reasoning-parser qwen3.\n**Model:** `org/M-8B`",
        "It is https://huggingface.co/org/M-8B with the `hermes` tool parser and the qwen3 "
        "reasoning parser.",
        "It works with --tool-call-parser pythonic.\nIt fails with --tool-call-parser hermes "
        "--reasoning-parser qwen3.\nModel: org/M-8B",
    ],
)
def test_the_model_and_the_parsers_in_any_spelling(words):
    found = stated(read(words))
    assert [found.get(key) for key in ("model", "tool_parser", "reasoning_parser")] == [
        "org/M-8B",
        "hermes",
        "qwen3",
    ]


def test_a_command_has_its_own_flags_only():
    command = "vllm serve m -tp 2 --tool-call-parser hermes --chat-template ./a.jinja --seed -1"
    report = read(
        f"{fence('$ ' + command)}\nAdd --enable-auto-tool-choice or --reasoning-parser qwen3?"
    )
    flags = {"tp": "2", "tool-call-parser": "hermes", "chat-template": "./a.jinja", "seed": "-1"}
    assert (report.command.value, report.flags) == (command, flags)
    assert report.template_file.value == "./a.jinja"


def test_a_flag_in_a_sentence_is_no_command():
    report = read(
        "I pass `--tool-call-parser hermes` to vLLM, without `--enable-auto-tool-choice`."
    )
    assert (report.command, report.flags) == (None, {"tool-call-parser": "hermes"})


@pytest.mark.parametrize(
    ("words", "key", "value"),
    [
        (
            fence("FROM ./a.gguf\nRENDERER qwen3-coder\nPARSER qwen3-coder"),
            "tool_parser",
            "qwen3-coder",
        ),
        ("ollama run gpt-oss:20b", "model", "gpt-oss:20b"),
        (
            "llama-server -hf ggml-org/gemma-3-4b-it-GGUF --jinja",
            "model",
            "ggml-org/gemma-3-4b-it-GGUF",
        ),
        ("llama-server.exe -m D:\\m\\Qwen3-8B.gguf ^\n --jinja", "model", "D:\\m\\Qwen3-8B.gguf"),
        ("GLM-4.6 fails.\nvllm serve /model --tool-call-parser glm45", "model", "GLM-4.6"),
        ("vllm serve /model --tool-call-parser glm45", "model", "/model"),
        ("I use vllm serve with Mistral-Small-24B.", "model", "Mistral-Small-24B"),
        ("I use vllm serve with it.", "model", None),
    ],
)
def test_other_ways_to_state_them(words, key, value):
    assert stated(read(words)).get(key) == value
