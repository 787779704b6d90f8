"""Actions on content and reasoning, and on text that may be either prose or a call."""

from functools import cache

from ...states import Action, Level
from ...terminals import Lexeme
from ..context import Context
from .nesting import drop_stray_closer


def keep(context: Context, lexeme: Lexeme) -> None:
    context.content.write(lexeme.text, lexeme.start, lexeme.end)


def keep_unless_first(context: Context, lexeme: Lexeme) -> None:
    if context.content.begun:
        keep(context, lexeme)


def skip_newlines(context: Context, _: Lexeme) -> None:
    context.skips_newlines = True


@cache
def warns(kind: str, message: str) -> Action:
    def warn(context: Context, lexeme: Lexeme) -> None:
        context.warn(lexeme, kind, message)

    return warn


def begin_citation(context: Context, lexeme: Lexeme) -> None:
    context.channel.begin_citation(lexeme)


def end_citation(context: Context, lexeme: Lexeme) -> None:
    if not context.channel.end_citation(lexeme):
        drop_stray_closer(context, lexeme)


def hold(context: Context, lexeme: Lexeme) -> None:
    """From here on the text is tentative."""
    if context.tentative.start is None:
        context.tentative.start = lexeme.start


def give_back(context: Context, lexeme: Lexeme) -> None:
    """What was held, up to `lexeme`, is prose."""
    start = context.tentative.start
    if start is None:
        return
    context.tentative.cancel()
    context.leave_call(start)
    context.stack.pop(Level.TAG, None)
    if start < lexeme.start:
        context.content.write(context.buffer.between(start, lexeme.start), start, lexeme.start)


def discard(context: Context, _: Lexeme) -> None:
    """What was held is not prose, and stays dropped."""
    context.tentative.confirm()
