"""Arguments checked against a tool's schema, which is a stranger's and may be slow or wrong."""

import json
import time
from collections.abc import Callable, Iterator
from functools import cache, lru_cache, partial
from typing import Any

from jsonschema import Draft202012Validator, ValidationError, validators
from jsonschema.exceptions import best_match
from jsonschema.protocols import Validator
from referencing import Registry

from parsers.inspection import types_named
from playground.analysis.patterns import compile_pattern
from playground.model.browser import stopped_after
from playground.model.messages import Tool

# For all the calls of one trace. Honest schemas take about a millisecond a call.
SECONDS = 2.0
_LONGEST_MESSAGE = 160
# These run the schema's patterns through `re`, which cannot be interrupted.
_UNBOUNDED = ("patternProperties", "additionalProperties", "unevaluatedProperties")
# These search a list once for each member of the value, and cannot be interrupted either.
_QUADRATIC = {"unevaluatedItems": list, "unevaluatedProperties": dict}
_MOST_MEMBERS = 2_000

Keyword = Callable[..., Iterator[ValidationError] | None]


class SchemaChecker:
    def __init__(self, tools: list[Tool]) -> None:
        self._schemas = {tool["function"]["name"]: tool["function"]["parameters"] for tool in tools}
        self._deadline = time.monotonic() + SECONDS
        self._validators: dict[str, Validator] = {}
        self._compiled = cache(compile_pattern)
        # The tools whose schema is broken or too slow, each with the cause.
        self.unchecked: dict[str, str] = {}

    def maybe_violation(self, name: str, arguments: str) -> str | None:
        if not self._schemas.get(name) or name in self.unchecked:
            return None
        try:
            with stopped_after(SECONDS, self._schemas[name], arguments):
                error = best_match(self._validator(name).iter_errors(json.loads(arguments)))
        except (TimeoutError, RecursionError):
            self.unchecked[name] = "it takes too long"
            return None
        except Exception as failure:  # noqa: BLE001 (a wrong schema can raise anything)
            self.unchecked[name] = _shortened(str(failure).partition("\n")[0] or repr(failure))
            return None
        return error and _shortened(f"at {error.json_path}, {error.message}")

    def _validator(self, name: str) -> Validator:
        if name not in self._validators:
            self._seconds_left()
            text = json.dumps(self._schemas[name])
            keywords: dict[str, Keyword] = {
                **Draft202012Validator.VALIDATORS,
                **{key: partial(_if_few_members, key) for key in _QUADRATIC},
                "pattern": self._pattern,
                "type": _type,
                "uniqueItems": _unique_items,
            }
            if '"patternProperties"' in text:
                keywords |= dict.fromkeys(_UNBOUNDED, lambda *_: None)
            timed = {key: self._timed(keyword) for key, keyword in keywords.items()}
            extended = validators.extend(Draft202012Validator, timed, type_checker=_Types())  # type: ignore[no-untyped-call]
            # A subschema of `true` or `false` has no keyword at which to look at the clock.
            extended.descend = self._timed(extended.descend)
            schema = json.loads(text, object_hook=_without_draft)
            # With a registry of its own, it never fetches a remote reference.
            self._validators[name] = extended(schema, registry=Registry())
        return self._validators[name]

    def _seconds_left(self) -> float:
        if (left := self._deadline - time.monotonic()) <= 0:
            raise TimeoutError
        return left

    def _timed(self, keyword: Keyword) -> Keyword:
        def check(*arguments: Any, **options: Any) -> Iterator[ValidationError]:
            self._seconds_left()
            return map(_with_short_message, keyword(*arguments, **options) or ())

        return check

    def _pattern(self, _: Any, pattern: str, value: object, __: Any) -> Iterator[ValidationError]:
        if isinstance(value, str) and not self._compiled(pattern)(value, self._seconds_left()):
            yield ValidationError(f"{value!r} does not match {pattern!r}")


def _without_draft(node: dict[str, object]) -> dict[str, object]:
    """A subschema that names its draft would be handed to a stock validator, which has no clock."""
    if isinstance(node.get("$schema"), str):
        del node["$schema"]
    return node


class _Types:
    """A type checker that takes types as the parser does, so also as `int` or `STRING`."""

    def is_type(self, value: object, name: object) -> bool:
        stock = Draft202012Validator.TYPE_CHECKER
        if name in ("any", "Any"):
            return True
        if not (types := _meaning(str(name))):
            raise ValueError(f"{name!r} is not a type")
        return any(stock.is_type(value, each) for each in types)


_meaning = lru_cache(maxsize=64)(types_named)


def _type(validator: Any, name: Any, value: object, schema: Any) -> Iterator[ValidationError]:
    """With OpenAPI's `nullable`, which Gemini's schemas use."""
    if not (value is None and schema.get("nullable") is True):
        yield from Draft202012Validator.VALIDATORS["type"](validator, name, value, schema)


def _if_few_members(
    keyword: str, validator: Any, rule: object, value: Any, schema: Any
) -> Iterator[ValidationError]:
    if isinstance(value, _QUADRATIC[keyword]) and len(value) > _MOST_MEMBERS:
        raise ValueError(f"{keyword} takes too long on more than {_MOST_MEMBERS:,} members")
    yield from Draft202012Validator.VALIDATORS[keyword](validator, rule, value, schema)


def _unique_items(_: Any, asked: object, value: object, __: Any) -> Iterator[ValidationError]:
    """The stock keyword compares every pair of objects."""
    if asked and isinstance(value, list):
        items = json.loads(json.dumps(value), parse_float=_whole_if_it_is)
        if len({json.dumps(item, sort_keys=True) for item in items}) < len(items):
            yield ValidationError(f"{value!r} has non-unique elements")


def _whole_if_it_is(spelling: str) -> float:
    number = float(spelling)
    return int(number) if number.is_integer() else number


def _with_short_message(error: ValidationError) -> ValidationError:
    """A message quotes the whole value, and `anyOf` keeps one for each of its branches."""
    error.message = _shortened(error.message)
    error.args = (error.message,)
    return error


def _shortened(text: str) -> str:
    half = _LONGEST_MESSAGE // 2
    return text if len(text) <= _LONGEST_MESSAGE else f"{text[:half]}…{text[-half:]}"
