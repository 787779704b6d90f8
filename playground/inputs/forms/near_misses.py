"""Captures that no reader could read, and that would otherwise pass for a model's own prose."""

import json
import re

from playground.inputs.forms.dialects.reader import EVENTS
from playground.inputs.forms.literals import QUOTED, maybe_listed_chunk, unquoted
from playground.inputs.forms.log_lines import lines_of
from playground.inputs.forms.python_source import LONGEST_SOURCE
from playground.inputs.paste import PasteFinding, damaged_capture, unknown_dialect
from playground.model.markup import has_markup, marker_pattern

_SSE_START = (
    r"\s*+(?:(?:id:|retry:|:).*+\s++)*+"
    r'(?:event: ?\S++\s++data:|data: ?(?:\{"|.*+\s++data:))'
)
_SSE_OF_A_MODEL = r'data: ?\{.{0,400}?"(?:choices|delta|candidates|token|object|model)"'
_OTHER_DIALECT = (
    r"""["'](?:contentBlockDelta|generated_text)["']:"""
    r"""|"candidates":\s*+\[\s*+\{\s*+"content\""""
)
_REPLY = (
    r"""["']choices["']:\s*+\[\s*+\{|["']created_at["']:.{0,60}?["'](?:message|response)["']:"""
    rf"""|type["']?[:=] ?["'](?:{"|".join(map(re.escape, EVENTS))})"""
    r"""|["']object["']: ?["']response["']|["']type["']: ?["']message["'],\s*+["']role["']"""
)
_SDK_OBJECT = (
    r"\s*+(?:[\w ]{0,40}[:=] ?)?"
    r"(?:ChatCompletion|ModelResponse|Choice|(?:Raw|Response)\w{1,64}Event)\w*+\(\s*+\w+="
)
# The start of a list of strings, of which the first may have lost its quote.
_LIST_START = r"""\[\s*+(?:["']|[^"'(\[\]{\n]{0,40}+["'],)"""
_BETWEEN_STRINGS = r"""["'],\s*+["']?|,\s*+["']"""
_TAG = r"\s*+(?:<[^<>]*+>|\[[^\[\]]*+\])\s*+"
_COPY_AGAIN = "Mend it or copy it again, and paste it with nothing around it."


def maybe_near_miss(text: str) -> PasteFinding | None:
    return (
        _maybe_sse(text)
        or _maybe_objects(text)
        or _maybe_logged_events(text)
        or _maybe_json_around_output(text)
        or _maybe_sdk_object(text)
        or _maybe_list(text)
        or _maybe_quoted_lines(text)
    )


def _is_outside_output(found: re.Match[str] | None) -> bool:
    return found is not None and not has_markup(found.string[: found.start()])


def _maybe_sse(text: str) -> PasteFinding | None:
    if "data:" not in text:
        return None
    # An answer about streams would show its sample in a fence.
    after_other_text = (
        "```" not in text
        and text.count("data:") > 1
        and _is_outside_output(re.search(_SSE_OF_A_MODEL, text))
    )
    if not (re.match(_SSE_START, text) or after_other_text):
        return None
    values = [line.partition("data:")[2].strip() for line in lines_of(text)]
    objects = [value for value in values if value.startswith("{")]
    is_whole = all(map(_is_json, objects[:-1] or objects))
    if is_whole or re.search(_OTHER_DIALECT, text):
        return unknown_dialect("This is a stream of events in an unknown dialect.")
    return damaged_capture("This is a stream of events, but its lines are hard-wrapped or cut off.")


def _maybe_objects(text: str) -> PasteFinding | None:
    if not re.match(r"""[\s\[]*+(?:\{\s*+["']|\w++\(\w++=)""", text):
        return None
    if _is_outside_output(re.search(_OTHER_DIALECT, text)) or _is_a_stream_of_lines(text):
        return unknown_dialect("This is a server's reply in an unknown dialect.")
    if not _is_outside_output(re.search(_REPLY, text)) or _is_json(text):
        return None
    if len(text) > LONGEST_SOURCE and re.match(r"[\s\[{]*+'", text):
        return _too_long("a reply printed as a Python dict")
    return damaged_capture("This is a server's reply, but it is hard-wrapped, cut off or damaged.")


def _maybe_logged_events(text: str) -> PasteFinding | None:
    """The first two lines each hold an event, after whatever the logger put before it."""
    first_lines = text.lstrip().split("\n", 2)[:2]
    events = [_is_outside_output(re.search(_OTHER_DIALECT, line)) for line in first_lines]
    if events != [True, True]:
        return None
    return unknown_dialect("This is a log of events in an unknown dialect.")


def _maybe_json_around_output(text: str) -> PasteFinding | None:
    """Inside a string, a call's quotes and newlines are escaped, so it would look malformed."""
    if not re.match(r'[\s\[]*+\{\s*+"', text) or re.search(r'"(?:arguments|parameters)":', text):
        return None
    if not (re.search(marker_pattern(), text) and _is_json(text)):
        return None
    message = "This is JSON of an unknown shape, with a model's output in one of its strings."
    return unknown_dialect(message)._replace(remedy="Paste that string alone, with its quotes.")


def _is_a_stream_of_lines(text: str) -> bool:
    """JSON lines may also be a model's answer, so they need a stream's keys, or markers."""
    lines = [line for line in lines_of(text) if line.strip()]
    if len(lines) < 2 or not all(line.startswith('{"') for line in lines):
        return False
    sign = re.search(rf'"(?:delta|token|chunk)":|{marker_pattern()}', text)
    return sign is not None and not re.search(r'"(?:arguments|parameters)":', lines[0])


def _maybe_sdk_object(text: str) -> PasteFinding | None:
    if "(" not in text[:200] or not re.match(_SDK_OBJECT, text):
        return None
    if len(text) > LONGEST_SOURCE:
        return _too_long("an SDK's printed object")
    return damaged_capture(
        "This is an SDK's printed object, but it is wrapped, cut off or damaged."
    )


def _too_long(what: str) -> PasteFinding:
    return damaged_capture(
        f"This is {what}, which is not read past {LONGEST_SOURCE:,} characters.",
        "Paste the reply as JSON, which model_dump_json() or json.dumps() gives.",
    )


def _maybe_list(text: str) -> PasteFinding | None:
    start = re.search(rf"(?m)(?:^|[:=])[ \t]*+(?={_LIST_START})", text) if "[" in text else None
    if not (start and _is_outside_output(start)):
        return None
    before, rest = text[: start.start()], text[start.end() :]
    if whole := re.match(rf"\[(?:\s*+(?:{QUOTED})\s*+(?:,|(?=\])))++\s*+\]", rest):
        listed, fault = whole[0], "there is other text around it"
        chunks = list(map(unquoted, re.findall(QUOTED, listed)))
    elif place := _maybe_json_fault(text, start.end()):
        # A string holds no line break, so a bracket before one closes the list.
        listed, fault = re.split(r"(?<=\])(?=\r?\n)", rest, maxsplit=1)[0], place
        chunks = re.split(_BETWEEN_STRINGS, listed.lstrip("[\"' \r\n"))
    else:
        return None
    after = rest[len(listed) :]
    is_all = not (whole or (before + after).strip()) and re.fullmatch(r'(?s)\[\s*+".*\]\s*', rest)
    # A model's answer may hold a list too, on the way to a call of its own.
    if not (is_all or (_are_chunks(chunks) and before.count("\n") < 5)) or has_markup(after):
        return None
    message = f"This looks like a list of chunks, but {fault}."
    return damaged_capture(message, _COPY_AGAIN)


def _maybe_json_fault(text: str, start: int) -> str | None:
    try:
        json.JSONDecoder().raw_decode(text, start)
    except json.JSONDecodeError as error:
        return f"it is not valid JSON at line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError):  # a number too long, or nesting too deep, for Python
        pass
    return None


def _maybe_quoted_lines(text: str) -> PasteFinding | None:
    """Each line should be a chunk, but one has lost a quote or is prose."""
    chunks: list[str] = []
    odd: list[int] = []
    before_chunks: list[str] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if (chunk := maybe_listed_chunk(line.rstrip())) is not None:
            chunks.append(chunk)
        elif line.strip():
            odd.append(number)
            if not chunks and '"' not in line:
                before_chunks.append(line)
            if len(odd) > 3:
                return None
    if not (odd and len(chunks) >= len(odd) and _are_chunks(chunks)):
        return None
    # Asked last, because looking for markup loads every format.
    if any(map(has_markup, before_chunks)):
        return None
    message = f"This looks like a chunk on each line, but line {odd[0]} is not one."
    return damaged_capture(message, _COPY_AGAIN)


def _are_chunks(texts: list[str]) -> bool:
    """They add up to markup, and are not merely a list of markers, as stop strings are."""
    only_tags = all(re.fullmatch(_TAG, text) for text in texts)
    return len(texts) > 1 and has_markup("".join(texts)) and not only_tags


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True
