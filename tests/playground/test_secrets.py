import json

import pytest

from playground.model.secrets import without_secrets

KEY = "q7Zp2Lm9Xw4Rt8Vb1Nc6Hd3K"


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(("it is {}.", start + KEY) for start in ("sk-", "sk-ant-api03-", "hf_", "gsk_", "ghp_")),
        ("a\\n{}", f"sk-proj-{KEY}"),
        ("id {}", "AKIA" + KEY[:16].upper()),
        ("{}", f"eyJ{KEY}.{KEY}.{KEY}"),
        ('-H "Authorization: Bearer {}" -d x', "hunter"),
        ("{{'Authorization': 'Basic {}'}}", "dXNlcjpwdw=="),
        ("-H 'x-api-key: {}'", "hunter"),
        ("--api-key {} --port 1", "hunter"),
        ("--api_key={}", "token-abc123"),
        ('["--api-key", "{}"]', "hunter"),
        ("- --hf-token\n- {}\n", "hunter"),
        ('OpenAI(api_key="{}")', "hunter"),
        ("{{'api_key': ['{}']}}", "hunter"),
        ('"{{\\"apiKey\\": \\"{}\\"}}"', "hunter"),
        ("-e HF_TOKEN={} image", "hunter"),
        ('os.environ["OPENAI_API_KEY"] = "{}"', "hunter"),
        ('os.getenv("OPENAI_API_KEY", "{}")', "hunter"),
        ("- name: HF_TOKEN\n  value: {}", "hunter"),
        ("https://example.org/v1?alt=sse&key={}&a=1", "hunter"),
        ("https://me:{}@example.org", "hunter"),
        ("curl -u me:{} localhost", "hunter"),
        ("My API key is {}.", KEY),
        ("login(token='{}')", KEY),
        ("--api-key {0}\nand then I typed {0} there", "hunter2222"),
        ("-----BEGIN PRIVATE KEY-----\n{}\n-----END", KEY * 2),
    ],
)
def test_a_secret_is_blanked_in_place(text, secret):
    blanked = without_secrets(text.format(secret))
    assert secret not in blanked
    assert len(blanked) == len(text.format(secret))
    assert blanked.startswith(text.format("\0").partition("\0")[0])
    assert without_secrets(blanked) == blanked


@pytest.mark.parametrize(
    "text",
    [
        '{"max_tokens": 512, "eos_token": "<|im_end|>", "token": "Hello", "token_ids": [151657]}',
        'EOS_TOKEN = "</s>"; MAX_TOKEN=4096; START_TOKEN = "[TOOL_CALLS]"; --max-tokens 5',
        'api_key="EMPTY", api_key=os.environ["KEY"], api_key=key, api_key=None, api_key="ollama"',
        "Authorization: Bearer $TOKEN, Bearer <key>, --api-key ${KEY}, Bearer {key}",
        '"api_key": {"type": "string"}',
        "The bearer of a task-management-dashboard-project key: it is at http://localhost:8000/a@b",
        "<arg_key>port</arg_key> --tokenizer org/m hf_overrides",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert without_secrets(text) == text


@pytest.mark.parametrize(
    "spell", [json.dumps, lambda cut: "\n".join(f"text={each!r}" for each in cut)]
)
def test_a_secret_that_is_cut_into_chunks_is_blanked_too(spell):
    blanked = without_secrets(spell(["It is s", "k-q7Zp", "2Lm9Xw", "."]))
    assert blanked == spell(["It is R", "EDACTE", "Dxxxxx", "."])


def test_json_stays_valid():
    text = json.dumps(
        {"api_key": 123456789, "a": f"Bearer {KEY}\n", "b": json.dumps({"secret": KEY})}
    )
    assert json.loads(without_secrets(text)) == {
        "api_key": 100000000,
        "a": f"Bearer {'REDACTED':x<24}\n",
        "b": json.dumps({"secret": f"{'REDACTED':x<24}"}),
    }
