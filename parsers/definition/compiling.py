"""Compiles a whole definition, with its tokens spelled as one checkpoint spells them."""

from dataclasses import replace
from functools import lru_cache

from ..format import Format
from .extending import renamed
from .kinds import Document
from .language import FORMAT
from .reading import read


def compile_format(whole: Document) -> Format:
    """`whole` has all that it inherits filled in, and is known to be right."""
    bare: Format = read(FORMAT, whole)
    if not bare.suffix:
        return bare
    suffix = bare.suffix.on(bare.tokens)
    spelled = renamed(whole, suffix.spellings, bare.tokens)
    format: Format = read(FORMAT, spelled) if suffix.written else bare
    return replace(format, suffix=suffix, unsuffixed=whole)


def as_spelled_in(text: str, format: Format) -> Format:
    """The same format, whose markers have the suffix that the text uses. It parses alike."""
    if not format.suffix or (written := format.suffix.usual_in(text)) == format.suffix.written:
        return format
    return _with_suffix(format, written)


@lru_cache(maxsize=16)
def _with_suffix(format: Format, written: str) -> Format:
    whole = format.unsuffixed or {}
    changed = whole | {"token_suffix": whole["token_suffix"] | {"written": written}}
    return replace(compile_format(changed), definition=format.definition)
