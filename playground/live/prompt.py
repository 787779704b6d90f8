"""Renders a raw prompt with a model's own chat template."""

from dataclasses import dataclass, field

from parsers.inspection import all_formats, spell
from playground.inputs.tokenizers import load_tokenizer
from playground.live.request import LiveRequest, read_messages
from playground.model.errors import InputError
from playground.model.messages import Tool
from playground.templates.prompts import with_arguments_read

# SmolLM3's template takes its tools under the second name.
_TOOL_ARGUMENTS = ("tools", "xml_tools")


@dataclass
class Prompt:
    """What a source has learned about its request, before its first event."""

    starts_in_reasoning: bool | None = None
    # JSON text, if the source brings its own tools.
    tools: str | None = None
    # The tokenizer's added tokens, which a server may skip as special. The end token is not one.
    special_tokens: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def render(name: str, request: LiveRequest, tools: list[Tool] | None, prompt: Prompt) -> str:
    """The prompt's text. What it says about the output goes into `prompt`."""
    messages = read_messages(request)
    with_objects = list(map(with_arguments_read, messages))
    tokenizer = load_tokenizer(name)
    if not tokenizer.chat_template:
        raise InputError(
            f"The tokenizer {name!r} has no chat template. Name another, or use chat mode."
        )
    options = {} if request.thinking is None else {"enable_thinking": request.thinking}

    def with_tools(**offered: object) -> str:
        # Most templates take a call's arguments as an object, and a few as the API's own text.
        errors = []
        for history in (with_objects, messages):
            try:
                return str(
                    tokenizer.apply_chat_template(
                        history, tokenize=False, add_generation_prompt=True, **options, **offered
                    )
                )
            except Exception as error:  # noqa: BLE001 (a template may raise anything)
                errors.append(error)
        cause = str(errors[0]).partition("\n")[0]
        raise InputError(
            f"The chat template of {name!r} refuses these messages: {cause}"
        ) from errors[0]

    text = bare = with_tools()
    if tools:
        rendered = (with_tools(**{argument: tools}) for argument in _TOOL_ARGUMENTS)
        text = next((each for each in rendered if each != bare), bare)
        if text == bare:
            prompt.notes.append(
                f"The chat template of {name} ignores tools, so the model saw none."
            )
    added = (token.content for token in tokenizer.added_tokens_decoder.values())
    prompt.special_tokens = [token for token in added if token != tokenizer.eos_token]
    prompt.starts_in_reasoning = opens_reasoning(text)
    return text


def opens_reasoning(text: str) -> bool:
    openers = tuple(spell(format.thinking.opener) for format in all_formats() if format.thinking)
    return text.rstrip().endswith(openers)
