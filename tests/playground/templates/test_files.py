"""Every way in which people keep a chat template gives the same template."""

import json

import huggingface_hub
import pytest

from playground.inputs.chat_templates import read_template, template_text_at
from playground.inputs.forms.templates import looks_like_a_template
from playground.model.errors import InputError
from playground.model.limits import MAX_TEMPLATE_BYTES
from playground.templates.rendering import render
from tests.playground.templates.own_templates import CALL, HERMES, NO_CALLS, TOOLS

NAMED = [{"name": "default", "template": NO_CALLS}, {"name": "tool_use", "template": HERMES}]
TOKENS = {
    "eos_token": {"content": "<|im_end|>"},
    "added_tokens_decoder": {
        "1": {"content": "<|im_end|>", "special": True},
        "2": {"content": "<tool_call>", "special": False},
    },
}


def rendered(text):
    return render(read_template(text), [{"role": "user", "content": "Hi"}], TOOLS)


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{HERMES}\n".replace("\n", "\r\n"),
        f"```jinja\n{HERMES}\n```",
        json.dumps(HERMES),
        f'  "chat_template": {json.dumps(HERMES)},\n',
        json.dumps({"chat_template": HERMES}, indent=2),
        json.dumps({"chat_template": NAMED}),
    ],
    ids=["windows", "fenced", "quoted", "its line", "config", "named"],
)
def test_each_form_renders_alike(text):
    assert rendered(text) == rendered(HERMES)


def test_a_folder_joins_its_files(tmp_path):
    (tmp_path / "tokenizer_config.json").write_text(json.dumps(TOKENS | {"chat_template": "{{}}"}))
    (tmp_path / "chat_template.jinja").write_text(HERMES, "utf-16")
    template = read_template(template_text_at(str(tmp_path)))
    assert (template.source, template.named_tokens) == (HERMES, {"eos_token": "<|im_end|>"})
    assert template.added_tokens == ("<|im_end|>", "<tool_call>")
    assert template.special_tokens == ("<|im_end|>",)


def test_only_a_name_that_is_no_file_goes_to_the_hub(tmp_path, monkeypatch):
    (tmp_path / "chat_template.jinja").write_text(HERMES)
    asked = []
    monkeypatch.setattr(
        huggingface_hub, "snapshot_download", lambda name, **_: asked.append(name) or tmp_path
    )
    assert read_template(template_text_at("terns/Tern-1.5")).source == HERMES
    with pytest.raises(InputError, match="No such file"):
        template_text_at("terns/template.jinja")
    assert asked == ["terns/Tern-1.5"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (CALL, "not a chat template"),
        (json.dumps(TOKENS), "chat_template.jinja"),
        ('{"chat_template": "{{ a }}"', "JSON"),
        ("{{ a }}" + " " * MAX_TEMPLATE_BYTES, "over the limit of 0.2 MB"),
    ],
    ids=["output", "no template", "cut off", "huge"],
)
def test_a_refusal_names_its_cause(text, said):
    with pytest.raises(InputError, match=said):
        read_template(text)


def test_a_template_is_told_from_output_that_holds_one():
    config = {"eos_token": "</s>", "chat_template": HERMES}
    assert all(map(looks_like_a_template, [HERMES, json.dumps(config, indent=2)]))
    written = json.dumps({"name": "save", "parameters": config})
    assert not any(map(looks_like_a_template, [f"Here:\n{HERMES}", written, "{{ name }} is here."]))
