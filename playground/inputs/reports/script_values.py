"""What a script's expressions stand for, as far as its literals and assignments say."""

import ast
import json
from contextlib import suppress
from typing import Any

from playground.inputs.forms.python_source import plain

# Names can double a value at each step, so all that is worked out for one script is counted.
_MOST_WORK = 2_000_000
_DEEPEST = 60
_JSON_NAMES = {"true": True, "false": False}
_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}
_TYPES |= {"list": "array", "dict": "object"}


class Values:
    def __init__(self, tree: ast.AST) -> None:
        # A name that is assigned twice keeps its first value.
        self.assigned: dict[str, ast.expr] = {}
        self._functions: dict[str, ast.FunctionDef] = {}
        self._work = self._depth = 0
        for node in ast.walk(tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    self.assigned.setdefault(name, value)
                case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value):
                    self.assigned.setdefault(name, value)
                case ast.FunctionDef(name=name):
                    self._functions[name] = node

    def named(self, name: str) -> Any:
        if name in self.assigned:
            return self.of(self.assigned[name])
        return (
            _as_a_tool(self._functions[name]) if name in self._functions else _JSON_NAMES.get(name)
        )

    def of(self, node: ast.expr | None) -> Any:
        """`None` where it cannot be told."""
        if self._work > _MOST_WORK or self._depth > _DEEPEST:
            return None
        self._depth += 1
        value = self._value(node)
        self._depth -= 1
        self._work += 20 + (len(value) if isinstance(value, str) else 0)
        return value

    def keywords(self, call: ast.Call) -> dict[str, Any]:
        return self._mapping([(each.arg, each.value) for each in call.keywords])

    def _value(self, node: ast.expr | None) -> Any:
        match node:
            case ast.Name(id=name):
                return self.named(name)
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [value for item in items for value in self._spread(item)]
            case ast.Dict(keys=keys, values=values):
                names = [str(plain(key)) if key else None for key in keys]
                return self._mapping(list(zip(names, values, strict=True)))
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                first, second = self.of(left), self.of(right)
                can_add = type(first) is type(second) and isinstance(first, str | list)
                return first + second if can_add else None
            case ast.JoinedStr(values=parts):
                texts = [
                    self.of(getattr(p, "value", None) if isinstance(p, ast.FormattedValue) else p)
                    for p in parts
                ]
                return "".join(texts) if all(isinstance(text, str) for text in texts) else None
            case ast.UnaryOp(op=ast.USub(), operand=operand):
                return -number if isinstance(number := plain(operand), int | float) else None
            case ast.Call():
                return self._result(node)
        return plain(node)

    def _result(self, call: ast.Call) -> Any:
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        if name == "loads" and call.args and isinstance(text := self.of(call.args[0]), str):
            with suppress(ValueError, RecursionError):
                return json.loads(text)
        if isinstance(call.func, ast.Name) and name in self._functions:
            last = self._functions[name].body[-1]
            return self.of(last.value) if isinstance(last, ast.Return) else None
        # An SDK's types, such as `Tool(...)`, hold what their keywords say.
        return self.keywords(call) if name == "dict" or name[:1].isupper() else None

    def _spread(self, item: ast.expr) -> list[Any]:
        if not isinstance(item, ast.Starred):
            return [self.of(item)]
        return value if isinstance(value := self.of(item.value), list) else []

    def _mapping(self, pairs: list[tuple[str | None, ast.expr]]) -> dict[str, Any]:
        fields: dict[str, Any] = {}
        for key, node in pairs:
            value = self.of(node)
            fields |= {key: value} if key else value if isinstance(value, dict) else {}
        return fields


def _as_a_tool(function: ast.FunctionDef) -> dict[str, Any]:
    """Some clients take a function itself, and make its schema from its signature."""
    arguments = function.args.args[:100]
    properties = {}
    for each in arguments:
        named = (
            each.annotation.value if isinstance(each.annotation, ast.Subscript) else each.annotation
        )
        kind = _TYPES.get(getattr(named, "id", "").lower())
        properties[each.arg] = {"type": kind} if kind else {}
    required = [each.arg for each in arguments[: len(arguments) - len(function.args.defaults)]]
    schema = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": function.name, "parameters": schema}}
