import pytest

from playground.service.operations import OPERATIONS
from tests.playground.page_requests import ask, post


def test_a_request_is_traced_with_its_settings():
    trace = ask("trace", source="abc", format="hermes", chunking="cuts:1")["trace"]
    assert trace["format"] == "hermes"
    assert [step["end"] for step in trace["steps"]] == [1, 3, 3]


def test_a_mistake_is_answered_with_a_sentence():
    assert "'nope'" in ask("trace", source="abc", format="nope")["error"]


@pytest.mark.parametrize(
    "request_text",
    ["", "[]", "{}", '{"source": 1}', '{"source": "", "raw": 1}', '{"source": "", "x": 1}'],
)
def test_a_malformed_request_is_refused(request_text):
    answer = post("trace", request_text.encode())[1][0]
    assert answer["error"].startswith("The request")


def test_formats_are_ranked_best_first():
    answer = ask("detect", source="[TOOL_CALLS]moon[ARGS]{}")
    assert answer["detections"][0]["format"] == "mistral"


@pytest.mark.parametrize(
    "request_text",
    ['{"format": "hermes"}', '{"format": "hermes", "tools": "", "ebnf": "yes"}'],
)
def test_a_malformed_request_for_a_grammar_is_refused(request_text):
    assert post("grammar", request_text.encode())[1][0]["error"].startswith("The request")


def test_a_public_server_refuses_an_unlisted_tokenizer(tmp_path):
    answer = ask(
        "trace", public=True, source="abc", chunking=" tokens : 1", tokenizer=str(tmp_path)
    )
    assert "public server" in answer["error"]


@pytest.mark.parametrize("name", ["trace", "detect", "verdicts", "export"])
def test_a_public_server_decodes_ids_with_no_unlisted_tokenizer(name, tmp_path):
    answer = ask(name, public=True, source="[1, 2, 3]", tokenizer=str(tmp_path))
    assert "public server" in answer["error"]


@pytest.mark.parametrize("field", ["python", "plugin", "timeout"])
def test_a_request_cannot_choose_how_an_engine_is_run(field):
    assert "unknown" in ask("trace", source="a", **{field: "x"})["error"]
    assert "unknown" in ask("compare", source="a", left={}, right={field: "x"})["error"]


def test_a_public_comparison_refuses_an_unlisted_tokenizer(tmp_path):
    right = {"chunking": "tokens:1", "tokenizer": str(tmp_path)}
    assert "public server" in ask("compare", public=True, source="a", left={}, right=right)["error"]


@pytest.mark.parametrize("field", ["format", "tools", "response_format", "structured_outputs"])
def test_a_grammars_inputs_are_held_to_the_limit(field):
    request = {"format": "hermes", "tools": None, field: " " * 2_000_001}
    answer = ask("grammar", **request)
    assert answer["error"].endswith("is over the limit of 2 MB.")


def test_a_public_translation_refuses_an_unlisted_tokenizer(tmp_path):
    answer = ask("learn", public=True, view="translate", tokenizer=str(tmp_path))
    assert "public server" in answer["error"]


def test_a_list_is_checked_item_by_item():
    assert "mistyped field 'formats'" in ask("learn", view="translate", formats=[1])["error"]


def test_the_page_cannot_remove_an_engine():
    assert not OPERATIONS["remove"].on_page


@pytest.mark.parametrize("option", ["tool_parser", "reasoning_parser"])
def test_the_built_in_engine_accepts_a_parsers_name_with_a_note(option):
    plain, named = (ask("trace", source="[f()]", **more)["trace"] for more in ({}, {option: "x"}))
    assert f"so the {option.replace('_', ' ')} was ignored" in named["notes"].pop()
    assert named == plain


def decode(data, **options):
    return post("decode", data, **{"content_type": "application/octet-stream", **options})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_files_bytes_become_text(encoding):
    assert decode("é\r\n".encode(encoding)) == (200, [{"text": "é\r\n"}])


def test_a_file_that_is_not_text_is_refused_by_name():
    _, [answer] = decode(b"ab\xff", query="name=my%20file.txt")
    assert answer["error"].startswith("'my file.txt' is not UTF-8 text")


def test_a_type_that_any_site_can_send_is_refused():
    assert decode(b"a", content_type="text/plain")[0] == 415
    assert post("trace", b'{"source": ""}', content_type="text/plain")[0] == 415
