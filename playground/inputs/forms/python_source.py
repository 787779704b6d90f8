"""Python source read as data. Nothing in it is run."""

import ast
import re
import warnings
from typing import Any

# Python's own parser is slow, and takes much memory, on longer text.
LONGEST_SOURCE = 200_000
# Before 3.12 it goes over the text again for each field of an f-string. This bounds that product.
_MOST_F_STRING_WORK = 200_000_000
_F_STRING = re.compile(r"""(?i)\b(?:fr?|rf)["']""")
# A hexadecimal literal can spell a number that Python then refuses to print in decimal.
_MOST_BITS = 10_000


def maybe_syntax_tree(source: str, mode: str) -> ast.AST | None:
    if len(source) > LONGEST_SOURCE:
        return None
    if source.count("{") * len(source) > _MOST_F_STRING_WORK and _F_STRING.search(source):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source, mode=mode)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def plain(node: ast.expr | None) -> Any:
    """A literal's value. A call is its keywords, and a name is `None`."""
    match node:
        case ast.Constant(value=str() | float() as value):
            return value
        case ast.Constant(value=int() as value) if value.bit_length() <= _MOST_BITS:
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float()) as number):
            return (size := plain(number)) and -size
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return [plain(item) for item in items]
        case ast.Dict(keys=keys, values=values):
            pairs = zip(map(plain, keys), map(plain, values), strict=True)
            # Spelling out a key that is itself a dict would double its escapes at every level.
            return {str(key): item for key, item in pairs if not isinstance(key, dict | list)}
        case ast.Call(keywords=keywords, func=function):
            fields = {keyword.arg: plain(keyword.value) for keyword in keywords}
            return {"__type__": getattr(function, "id", ""), **fields}
    return None
