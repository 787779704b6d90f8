"""Derives the syntaxes in which a call is written as Python."""

import re
from collections.abc import Iterator

from playground.templates.adapting import Json

from .call_text import CallText
from .lexemes import KEY, NAME, VALUE
from .markers import given, pair
from .turns import KEYS

_CALL = re.compile(rf"{NAME}\s*\(\s*{KEY}\s*=\s*(?P<quote>['\"]){VALUE}['\"]\s*\)")


def python_calls(text: CallText) -> Iterator[Json]:
    call = _CALL.search(text.one)
    if not call:
        return
    opener, closer = text.one[: call.start()].strip(), text.one[call.end() :].strip()
    in_list = opener.endswith("[") and closer.startswith("]")
    if in_list:
        opener, closer = opener[:-1].strip(), closer[1:].strip()
    if not closer:
        yield given(syntax="python_in_prose", marker=opener)
        return
    awkward = text.of({KEYS[0]: "one\ntwo", KEYS[1]: True}) or ""
    written_as = "json" if "true" in awkward else "repr" if call["quote"] == "'" else "python"
    yield given(
        syntax="python_in_tags",
        wrapper=pair(opener, closer),
        in_list=in_list,
        arguments=given(written_as=written_as, unescaped="one\ntwo" in awkward),
        framing="newlines" if f"{closer}\n" in (text.two or "") else text.framing,
    )
