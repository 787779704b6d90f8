import json

import pytest

from parsers import ebnf, structural_tag
from playground.cli import main
from playground.model.errors import InputError
from playground.service.grammar import architectures, grammar_text

TOOLS = [{"name": "tide", "parameters": {"properties": {"port": {"type": "string"}}}}]
ANY_OBJECT = {"type": "json_object"}
OUTPUTS = {"json": {"type": "array"}}
CUSTOM = {"version": 1, "base": "hermes", "markers": {"<tool_call>": "<do>"}}


@pytest.fixture
def grammar(tmp_path, capsys):
    """Run the command. An argument that is not a string is passed as a JSON file."""

    def as_argument(number, value):
        if isinstance(value, str):
            return value
        path = tmp_path / f"{number}.json"
        path.write_text(json.dumps(value))
        return str(path)

    def run(*args):
        status = main(["grammar", *(as_argument(*pair) for pair in enumerate(args))])
        return status, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("args", "format", "options"),
    [
        (["--format", "hermes", "--json"], "hermes", {}),
        (["--format", CUSTOM], CUSTOM, {}),
        (
            ["--format", "xlam", "--structured-outputs", OUTPUTS],
            "xlam",
            {"structured_outputs": OUTPUTS},
        ),
        (
            ["--architecture", "Cohere2ForCausalLM", "--response-format", ANY_OBJECT],
            "cohere_command3",
            {"response_format": ANY_OBJECT},
        ),
        (
            [
                "--architecture",
                "Cohere2VisionForConditionalGeneration",
                "--response-format",
                ANY_OBJECT,
            ],
            "cohere_command4",
            {"response_format": ANY_OBJECT},
        ),
    ],
)
def test_prints_the_tag(grammar, args, format, options):
    status, out, err = grammar("--tools", TOOLS, *args)
    assert (status, err) == (0, "")
    assert json.loads(out) == structural_tag(format, TOOLS, **options)


def test_ebnf_defaults_to_pythonic(grammar):
    assert grammar("--tools", TOOLS, "--ebnf") == (0, ebnf("pythonic", TOOLS), "")


@pytest.mark.parametrize(
    "request_body",
    [
        {"tools": TOOLS, "response_format": ANY_OBJECT},
        {"tools": TOOLS, "structured_outputs": OUTPUTS},
        {"response_format": ANY_OBJECT},
    ],
)
def test_a_request_body_supplies_the_answers_schema(grammar, request_body):
    _, out, _ = grammar("--format", "cohere_command3", "--tools", request_body)
    assert json.loads(out) == structural_tag("cohere_command3", **request_body)


def test_an_option_overrides_the_request_body(grammar):
    body = {"tools": TOOLS, "response_format": ANY_OBJECT}
    _, out, _ = grammar(
        "--format", "hermes", "--tools", body, "--response-format", {"type": "text"}
    )
    assert json.loads(out) == structural_tag("hermes", TOOLS)


@pytest.mark.parametrize(
    ("args", "reason"),
    [
        (["--tools", TOOLS], "--format"),
        (["--format", "hermes"], "nothing to constrain"),
        (["--format", "pythonic", "--tools", TOOLS], "EBNF"),
        (["--format", "hermes", "--tools", TOOLS, "--ebnf"], "not Python"),
        (["--architecture", "Llama", "--tools", TOOLS], "Cohere2ForCausalLM"),
        (["--ebnf", "--tools", TOOLS, "--response-format", ANY_OBJECT], "only calls"),
        (["--ebnf", "--tools", TOOLS, "--architecture", "Cohere2ForCausalLM"], "no architecture"),
        (["--ebnf", "--tools", "-", "--response-format", "-"], "standard input"),
        (["--ebnf", "--tools", "no-such-file"], "cannot be read"),
    ],
)
def test_a_mistake_is_one_line(grammar, args, reason):
    status, out, err = grammar(*args)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert reason in err


def test_architectures_start_with_the_default():
    assert architectures("cohere_command3")[0] == "Cohere2ForCausalLM"
    assert architectures("cohere_command4")[0] == "Cohere2MoeForCausalLM"
    assert architectures("hermes") == []
    with pytest.raises(InputError, match="Unknown format"):
        architectures("nope")


def test_the_text_can_always_be_encoded():
    tools = json.dumps([{"name": "é\ud800"}])
    assert json.loads(grammar_text("hermes", tools).encode()) == structural_tag("hermes", tools)
