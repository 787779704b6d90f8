"""Renders a chat template in Jinja's sandbox, to the same text as transformers."""

import json
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any, NoReturn

import jinja2
from jinja2 import nodes
from jinja2.ext import Extension
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from playground.model import limits
from playground.templates.template import ChatTemplate, RunawayError, TemplateError

ChatMessage = Mapping[str, Any]

# A key of a message whose value is `None` is left out. Given this instead, it stays as `None`.
NULL = object()

# A message's reasoning goes by these names. Templates read the first two.
_REASONING_KEYS = ("reasoning_content", "thinking", "reasoning")
_LONGEST_CAUSE = 200


def render(
    template: ChatTemplate,
    messages: Sequence[ChatMessage],
    tools: Sequence[Mapping[str, Any]] | None = None,
    *,
    add_generation_prompt: bool = False,
    **variables: object,
) -> str:
    """Raises `TemplateError` if the template refuses, and `RunawayError` if it writes too much."""
    compiled = compile_template(template.source)
    context = {
        "documents": None,
        **template.named_tokens,
        **variables,
        "messages": list(map(_as_templates_expect, messages)),
        "tools": tools,
        "add_generation_prompt": add_generation_prompt,
    }
    pieces, length = [], 0
    try:
        for piece in compiled.generate(context):
            pieces.append(piece)
            if (length := length + len(piece)) > limits.MAX_PROMPT_CHARACTERS:
                raise MemoryError
    except (MemoryError, RecursionError, OverflowError):
        raise RunawayError("The chat template writes, repeats or nests without end.") from None
    except Exception as error:  # A template may raise anything.
        cause = str(error).partition("\n")[0][:_LONGEST_CAUSE].rstrip(".")
        raise TemplateError(f"The chat template refuses the conversation: {cause}.") from error
    return "".join(pieces)


@lru_cache(maxsize=1)
def compile_template(source: str) -> jinja2.Template:
    try:
        return _environment().from_string(source)
    except jinja2.TemplateSyntaxError as error:
        cause = (error.message or "")[:_LONGEST_CAUSE].rstrip(".")
        sentence = f"The chat template is not valid Jinja at line {error.lineno}: {cause}."
        raise TemplateError(sentence) from None
    except (MemoryError, RecursionError, SyntaxError, ValueError):
        raise RunawayError("The chat template nests too deeply to be compiled.") from None


def _as_templates_expect(message: ChatMessage) -> ChatMessage:
    present = {k: None if v is NULL else v for k, v in message.items() if v is not None}
    if key := next(filter(present.__contains__, _REASONING_KEYS), None):
        return {"thinking": present[key], **present, "reasoning_content": present[key]}
    return present


def _environment() -> jinja2.Environment:
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=[_Generation, "jinja2.ext.loopcontrols"]
    )
    environment.filters["tojson"] = _to_json
    environment.globals |= {
        "raise_exception": _refuse,
        "strftime_now": lambda spelling: datetime.now().strftime(spelling),
        "dict": _DictMaker(),
        "namespace": _PublicNamespace,
    }
    return environment


class _Generation(Extension):
    """`{% generation %}` marks what a model is trained on, and changes no text."""

    tags = {"generation"}  # noqa: RUF012 (Jinja's own declaration)

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("body_of"), [], [], body, lineno=line)

    def body_of(self, caller: Callable[[], str]) -> str:
        return caller()


class _DictMaker:
    """`dict` itself would lend a template the methods that change a dictionary."""

    __call__: Any = staticmethod(dict)
    fromkeys = staticmethod(dict.fromkeys)


class _PublicNamespace(Namespace):
    """Python looks up names such as `__html__` on an object, which a template must not set."""

    def __init__(self, /, *pairs: Any, **values: object) -> None:
        super().__init__()
        for name, value in dict(*pairs, **values).items():
            self[name] = value

    def __setitem__(self, name: str, value: object) -> None:
        if str(name).startswith("_"):
            _refuse(f"a namespace cannot hold {name}")
        super().__setitem__(name, value)


def _to_json(
    value: object,
    ensure_ascii: bool = False,
    indent: int | None = None,
    separators: tuple[str, str] | None = None,
    sort_keys: bool = False,
) -> str:
    """Jinja's own filter sorts keys and escapes HTML."""
    return json.dumps(
        value, ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys
    )


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)
