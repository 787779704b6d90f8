"""Actions on elements, which are named after their keys and may nest."""

from functools import lru_cache

from ...readers.dialects import MalformedError
from ...readers.elements import Element, ElementTree
from ...readers.raw import ElementReader
from ...readers.scalars import excerpt
from ...readers.steps import MAX_DEPTH, repeated_key
from ...states import Action, Level
from ...terminals import Lexeme
from ..context import Context
from .arguments import add_to_value, schema_of_call, take_key, warn_of_no_schema


# Users' definitions bring keys of their own.
@lru_cache(maxsize=64)
def opens_element(item: str) -> Action:
    """`item` is the key of a list's entries."""

    def open_element(context: Context, tag: Lexeme) -> None:
        raw = context.raw
        if raw and raw.is_blank:
            context.out.mark(raw.start, tag.start, "framing")
        elif raw and tag.text.startswith("\n"):
            message = "The value before this has no closing tag, so it ends here."
            context.warn(tag, "missing_closer", message)
            _leave(context, tag)
        elif raw:
            add_to_value(context, tag.text, tag)
            return
        tree = _enter(context, context.tree, tag) if context.tree else _begin(context, tag, item)
        element = tree.open[-1]
        context.raw = ElementReader(element.lead, element.types, tag.end, held=tree.holds)
        context.calls.write(context.current_call, context.raw.begin(), tag.start, tag.end)

    return open_element


def close_element(context: Context, tag: Lexeme) -> None:
    key = _tree(context).open[-1].key.text
    if tag.captures["key"].text != key:
        raise MalformedError(f"{excerpt(tag.text)} stands where {excerpt(key)} should close")
    _leave(context, tag)


def end_last_element(context: Context, lexeme: Lexeme) -> None:
    """The call's closer ends a raw value, but never the object or list around one."""
    outermost, *inner = _tree(context).open
    if inner:
        raise MalformedError(f"it ends inside {excerpt(outermost.key.text)}")
    _leave(context, lexeme)


def _tree(context: Context) -> ElementTree:
    assert context.tree, "a format's edges open an element before they close it"
    return context.tree


def _begin(context: Context, tag: Lexeme, item: str) -> ElementTree:
    take_key(context, tag)
    key, schema = tag.captures["key"].text, schema_of_call(context)
    types = schema.allowed_types(key) if schema else frozenset()
    argument = Element(tag, context.current_call.lead, types, schema and schema.inside(key))
    context.stack[Level.VALUE] = tag
    context.tree = ElementTree(argument, item)
    return context.tree


def _enter(context: Context, tree: ElementTree, tag: Lexeme) -> ElementTree:
    if len(tree.open) >= MAX_DEPTH:
        raise MalformedError(f"its arguments nest deeper than {MAX_DEPTH} levels", "too_deep")
    call, key = context.current_call, tag.captures["key"]
    if tree.repeats(key.text):
        context.out.report(repeated_key(key.text, key.start, key.end))
    context.calls.write(call, tree.enter(tag), tag.start, tag.start)
    if call.waiting_from is None:
        call.waiting_from = tag.start
    return tree


def _leave(context: Context, lexeme: Lexeme) -> None:
    tree, raw, context.raw = _tree(context), context.raw, None
    value, diagnostics = raw.end(lexeme.start) if raw else ("", [])
    if raw and not tree.open[-1].types:
        warn_of_no_schema(context, tree.open[-1].key.text, tree.open[0].key)
    context.calls.write(context.current_call, tree.leave(value), lexeme.start, lexeme.end)
    for diagnostic in diagnostics:
        context.tentative.report(diagnostic)
    if not tree.open:
        context.tree = None
        del context.stack[Level.VALUE]
