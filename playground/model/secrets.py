"""Blanks the keys, tokens and passwords in a text."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

# Patterns are left for `re` to compile on use. In each, the group `secret` is what is blanked.
_BY_SHAPE = (
    r"(?:(?<![A-Za-z0-9_-])|(?<=\\[nt]))(?P<secret>"
    r"sk-(?=[\w-]{0,80}[0-9A-Z])[\w-]{8,}+|sk-[a-z-]{20,}+|(?:hf|gsk|r8)_[A-Za-z0-9]{16,}+"
    r"|(?:gh[pousr]_|github_pat_|[sr]k_live_|glpat-|xox[abprs]-|nvapi-|pplx-|tvly-)[\w-]{16,}+"
    r"|(?:xai|csk)-[A-Za-z0-9]{24,}+|AIza[\w-]{30,}+|A[KS]IA[A-Z0-9]{16}"
    r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+)"
)
_VALUE = r"""(?P<secret>[^\s"'`\\<>$&,;|(){}\[\]][^\s"'`\\<>&,;|(){}\[\]]*+)(?![(\[])"""
_QUOTED_VALUE = r"""\\*+["'](?P<secret>[^\s"'\\<${\[][^\s"'\\]*+)"""
_NAME = (
    r"(?:api[-_ ]?keys?|(?:secret|access|master|admin|private|subscription)[-_]?key|secret"
    r"|passw(?:or)?d|(?:api|access|auth|bearer|session|refresh|hf|hub|github|gh)[-_]?token)"
)
# A parser's constants are called tokens too.
_VARIABLE = r"(?:_KEY|(?<![BE]OS)(?<!PAD)(?<!MAX)(?<!END)(?<!START)_TOKEN|SECRET|PASSWORD)"
_ASSIGNED = r"""\\*+["']?\]?(?:: ?str)? ?[:=] {0,8}\[?"""
_LOOKS_RANDOM = r"(?=[A-Za-z]{0,24}\d)(?=\w{20})"
_BY_PLACE = (
    rf"(?i:authorization){_ASSIGNED}\\*+[\"']?(?i:bearer|basic|token) +{_VALUE}",
    rf"(?i:\bbearer) (?=[\w.~+/-]{{0,40}}[\d_-]|\S{{20}}){_VALUE}",
    rf"(?i:authorization){_ASSIGNED}\\*+[\"']?(?=[\w.-]{{0,40}}\d){_VALUE}",
    rf"(?i:{_NAME}){_ASSIGNED}{_QUOTED_VALUE}",
    # Unquoted and in lower case, it may be a variable or a word of a sentence.
    rf"(?i:{_NAME}){_ASSIGNED}`?(?=[\w.+/]{{0,40}}[\d-]|[A-Za-z]{{20}}){_VALUE}",
    rf"(?i:x-api-key|^ *api[-_]key): ?{_VALUE}",
    rf"""{_VARIABLE}["']?(?:=| = |: |\] = )\\*+["']?{_VALUE}""",
    rf"""{_VARIABLE}["']?\n *value: ["']?{_VALUE}""",
    rf"""{_VARIABLE}["'], ?{_QUOTED_VALUE}""",
    rf"""--(?:[a-z]{{1,12}}-)?(?:{_NAME}|token)(?:=| +|["'], ?|["']?,?\n *(?:- )?)["']?(?!-)"""
    + _VALUE,
    rf"[?&](?i:key|token|sig|signature|{_NAME})={_VALUE}",
    rf"""(?i:\b(?:token|key))(?:{_ASSIGNED}| is )["'`]?{_LOOKS_RANDOM}{_VALUE}""",
    r"""://[^\s/:@"']{0,64}:(?P<secret>[^\s/@"'\\$]{1,256})@""",
    r"""\bcurl [^\n]{0,200}?-(?:u|-user) ["']?[\w.@-]{0,64}:""" + _VALUE,
)
_PRIVATE_KEY = r"PRIVATE KEY-----(?P<secret>(?:[A-Za-z0-9+/=\s]|\\n){40,}+)"
# A stream's text is in strings under one key, or in a list, and a secret may be cut across them.
_PIECE = (
    r"""(?:\b(content|text|arguments|partial_json|delta|token|thinking|reasoning\w*+|response)"""
    r"""["']? ?[:=] ?|[\[,]\s*+(?=["'](?:[^"'\\\n]|\\.)*+["'] ?[,\]]))"""
    r"""(?:"((?:[^"\\\n]|\\.)*+)"|'((?:[^'\\\n]|\\.)*+)')"""
)
_PLACEHOLDER = (
    r"(?i)(?:sk-)?(?:empty|none|null|true|false|dummy|test|ollama|string|str|x+|\*+|\.+|…|-+|n/?a"
    r"|(?:no|not|dummy|fake|your)[-_ ][a-z_-]*|redactedx*|10*|[a-z_]*api_key"
    r"|is|and|or|to|in|the|flag|option|set|with)[.:]?"
)
# A shorter secret may also be a word or a number that means something else.
_SHORTEST_REPEATED = 8
_MOST_REPEATED = 50


def without_secrets(text: str) -> str:
    """Each is replaced by a word of its length, so that offsets hold and code stays valid."""
    spans = list(_secret_spans(text))
    blanked = _blanked(text, spans)
    # A key that one line gives away may stand unlabelled in another.
    secrets = dict.fromkeys(text[a:b] for a, b in spans if b - a >= _SHORTEST_REPEATED)
    random = [each for each in secrets if re.search(r"\d|[a-z][A-Z]", each)]
    for secret in random[:_MOST_REPEATED]:
        blanked = blanked.replace(secret, _blank(secret))
    return _without_cut_secrets(blanked)


def _blanked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    parts, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            parts += [text[done:start], _blank(text[max(start, done) : end])]
            done = end
    return "".join([*parts, text[done:]])


def _without_cut_secrets(text: str) -> str:
    by_key = defaultdict(list)
    for found in re.finditer(_PIECE, text):
        by_key[found[1]].append(found.span(found.lastindex or 0))
    changes = []
    for places in by_key.values():
        joined = "".join(text[start:end] for start, end in places)
        blanked, at = _blanked(joined, _secret_spans(joined)), 0
        for start, end in places if blanked != joined else ():
            changes.append((start, end, blanked[at : (at := at + end - start)]))
    parts, done = [], 0
    for start, end, piece in sorted(changes):
        parts += [text[done:start], piece]
        done = end
    return "".join([*parts, text[done:]])


def _secret_spans(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (_BY_SHAPE, *_BY_PLACE):
        for found in re.finditer(pattern, text, re.MULTILINE | re.ASCII):
            if not re.fullmatch(_PLACEHOLDER, found["secret"]):
                yield found.span("secret")
    for found in re.finditer(_PRIVATE_KEY, text):
        start = found.start("secret")
        for line in re.finditer(r"(?<!\\)[A-Za-z0-9+/=]+", found["secret"]):
            yield start + line.start(), start + line.end()


def _blank(secret: str) -> str:
    if secret.isdigit():
        return "1".ljust(len(secret), "0")
    return ("REDACTED" if len(secret) >= len("REDACTED") else "").ljust(len(secret), "x")
