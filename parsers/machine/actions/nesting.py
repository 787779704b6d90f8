"""Actions on the stack of open markers and brackets."""

from functools import cache

from ...readers.scalars import excerpt
from ...states import Action, Level
from ...terminals import Lexeme
from ..context import Context

_BLOCK = Level.BLOCK


def _close(context: Context, level: Level) -> None:
    while level in context.stack:
        context.stack.popitem()
    if level is _BLOCK:
        context.channel.abandon_citation()


@cache
def opens(level: Level) -> Action:
    def open_level(context: Context, lexeme: Lexeme) -> None:
        if level in context.stack or level is _BLOCK:
            _close(context, level)
        context.stack[level] = lexeme.captures.get("opener", lexeme)

    return open_level


@cache
def closes(level: Level) -> Action:
    """Close `level`, if it is open, and all that is inside it."""

    def close_level(context: Context, _: Lexeme) -> None:
        _close(context, level)

    return close_level


@cache
def closes_or_strays(level: Level) -> Action:
    """Close `level`. The closer is stray if that is not open."""

    def close_level(context: Context, lexeme: Lexeme) -> None:
        if level in context.stack:
            _close(context, level)
        else:
            drop_stray_closer(context, lexeme)

    return close_level


@cache
def abandons(level: Level) -> Action:
    """Close `level`, whose closer is missing."""

    def abandon_level(context: Context, _: Lexeme) -> None:
        if opener := context.stack.get(level):
            context.warn(opener, "unclosed", f"{excerpt(opener.text.strip())} is never closed.")
            _close(context, level)

    return abandon_level


def drop_stray_closer(context: Context, lexeme: Lexeme) -> None:
    message = f"{lexeme.text.strip()} closes nothing, so it was dropped."
    context.warn(lexeme, "stray_closer", message)
    context.out.mark(lexeme.start, lexeme.end, "dropped")
