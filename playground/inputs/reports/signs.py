"""Tells a bug report from a model's output, which may be Markdown about the same things."""

import re

from playground.inputs.forms.log_lines import is_a_log_line, unprefixed
from playground.inputs.reports import headings, markers
from playground.inputs.reports.roles import is_a_label, role_of
from playground.inputs.reports.servers import either, find, find_all, servers

# The signs are at a report's start, after at most a few dumps of its environment.
_HEAD = 60_000
# A report of a sentence or two may only state its facts, as a longer explanation does too.
_LONGEST_REMARK = 600
_FENCED = r"(?ms)^[ >]{0,12}(`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^[ >]{0,12}\1[`~]*+ *$|\Z)"
_OTHER_CODE = r"(?s)<pre\b.*?(?:</pre>|\Z)|<code>.*?(?:</code>|\Z)|`[^`\n]++`"
_FLAG = r"(?:tool.call|reasoning).parser\b|--jinja\b|enable.auto.tool.choice"
_ASSISTANTS_OPENING = (
    r"\A\W{0,4}(?:sure\b|certainly|of course|absolutely|great question|(?:okay|ok|alright), "
    r"(?:the user|let|so the user|i need)|the user\b|we need to|let me (?!know|describe|explain)"
    r"|i(?:'ll| will) (?!keep|try|be )|i've (?:written|drafted|created|filed)"
    r"|(?:here(?:'s| is)|below is) (?:how|your|(?:a|an|the) (?:\w+ ){0,2}"
    r"(?:draft|readme|guide|template|summary|overview|bug report|issue)))"
)
_ASSISTANTS_VOICE = r"\b(?:i'll|i will|let me(?! know)|let's|i need to|now i)\b"
_ADVICE = (
    r"\b(?:you(?:'ll| will| can| should| need| may| must)|your (?!current)|if you|make sure"
    r"|for example|looks? like this|to (?:enable|use|serve|start|run) )"
    r"|^#+ (?:usage|install|quick ?start|getting started|example|overview)"
)
_REPORTERS_VOICE = (
    r"\b(?:i|we)(?:'m|'re|'ve| am| are| have| was| keep| only| just| still| always| sometimes)*+ "
    r"(?:get|got|getting|see|seeing|saw|receiv\w+|expect\w*|notic\w+|hit|hitting|tried|ran|run"
    r"|running|use|using|serve|serving|upgraded|updated|deployed|started|sent|send)\b"
    r"|\b(?:my|our) (?:server|client|agent|setup|request|command|model|app)\b"
    r"|\b(?:any ideas?|anyone|is this (?:a bug|expected|known)|please help|what am i)\b"
)
_COMPLAINT = (
    r"\b(?:bug|broken?|breaks|fail\w*|wrong|leak\w*|empty|missing|lost|loses|drop\w*|instead"
    r"|error|crash\w*|never|no tool|(?:is|are|does|did) not (?:\w+ed|work|parse)|"
    r"expected|actual|truncat\w+|garbled|ends? up|raw|500)\b"
    r"|n't\b|\bnot work|报错|错误|失败|无法|问题"
)
_SERVERS_WORDS = (
    r"""data: ?\{|["'](?:choices|tool_calls|done|error)["'] ?:|ChatCompletion\w*\(|Traceback \("""
    r"|parsing (?:tool call|failed)|Failed to parse|delta_text"
)
_NOT_PROSE = re.compile(
    r"""\s{4}|\s*(?:["'{}\[\]$]|--|data:|event:|curl |import |from \S+ import|[\w.]+(?: ?=|\())"""
)


def is_a_report(source: str) -> bool:
    text = source[:_HEAD].replace("\r\n", "\n").replace("’", "'").lstrip()
    # The rest needs the markers, which loads every format.
    if not _has_any_sign(text) or find(_ASSISTANTS_OPENING, text):
        return False
    unquoted = re.sub(_OTHER_CODE, _blanks, re.sub(_FENCED, _blanks, text))
    start, end = _bare_output(unquoted)
    around, words = text[:start] + "\n" + text[end:], unquoted[:start] + "\n" + unquoted[end:]
    if not words.strip():
        return False
    is_named = bool(find(rf"\b{_names()}|{_FLAG}", around))
    is_quoted = bool(re.search(_SERVERS_WORDS, text)) or _quotes_an_output(around, words)
    has_output = is_quoted or start < len(text)
    own = _count(headings.CHROME, words) + _count_headings(headings.trackers_own(), words)
    usual = _count_headings(headings.FORM, words)
    last_words = unquoted[:start].rstrip().rpartition("\n")[2]
    ends_in_a_call = start < len(text) and not text[end:].strip()
    if ends_in_a_call and find(_ASSISTANTS_VOICE, last_words) and not find(headings.CHROME, words):
        return False
    if own and (own + usual > 1 or is_named or has_output):
        return True
    # A model says what it is about to do, and then calls. A reporter shows what it did.
    if start < len(text) and not _is_shown(text[:start], unquoted[:start], text[end:]):
        return False
    if usual > 1 and (is_named or is_quoted):
        return True
    return _reads_as_a_complaint(
        around, words, is_named=is_named, has_output=has_output, is_quoted=is_quoted
    )


def _has_any_sign(text: str) -> bool:
    forms = either([headings.FORM, headings.trackers_own()])
    signs = (_names(), _FLAG, _REPORTERS_VOICE, headings.CHROME, headings.alone_on_a_line(forms))
    return any(find(sign, text) for sign in signs)


def _reads_as_a_complaint(
    around: str, words: str, *, is_named: bool, has_output: bool, is_quoted: bool
) -> bool:
    """With no form to go by, the voice decides."""
    prose = "\n".join(filter(_is_prose, words.split("\n")))
    is_versioned = find(rf"{_names()}\W{{1,4}}(?:version\W{{1,3}})?[vb]?\d", around)
    is_exact = is_versioned or find(_FLAG, around)
    is_personal, is_unhappy = find(_REPORTERS_VOICE, prose), find(_COMPLAINT, prose)
    if find(_ADVICE, prose) and not (is_personal and is_unhappy):
        return False
    if not has_output:
        is_about_calls = is_named and find(r"tool|function.call|reasoning", prose)
        is_brief = len(around) < _LONGEST_REMARK and find(_FLAG, around)
        return bool(is_unhappy and is_about_calls and (is_personal or (is_brief and is_versioned)))
    if is_named:
        is_terse = is_exact and 0 < len(prose) < _LONGEST_REMARK and not around.startswith("#")
        return bool(is_personal or is_unhappy or is_terse)
    return bool(is_quoted and is_personal and is_unhappy)


def _blanks(code: re.Match[str]) -> str:
    """An ellipsis is left, so that the words after it do not seem to be indented."""
    return "…".ljust(len(code[0]))


def _bare_output(text: str) -> tuple[int, int]:
    """From the first call that is not quoted to the last. A call's arguments may hold anything."""
    uses = filter(None, [markers.maybe_first_use(text), markers.maybe_unmarked_call(text)])
    start = min((use.start() for use in uses), default=len(text))
    last = markers.maybe_last_marker(text)
    if last and last.start() >= start and markers.is_closer(last[0]):
        is_over = not markers.is_about_thinking(last[0]) and text[:start].strip()
        return start, last.end() if is_over else len(text)
    return start, len(text)


def _quotes_an_output(around: str, words: str) -> bool:
    code = "".join(a if a != b else " " for a, b in zip(around, words, strict=True))
    return markers.looks_like_output(
        code.replace("`", " ").replace("&lt;", "<").replace("&gt;", ">")
    )


def _is_shown(before: str, words: str, after: str) -> bool:
    """Whether the words before an output present it, as "I get:" does."""
    # A model seldom says anything after its call.
    if find(f"{_REPORTERS_VOICE}|{_FLAG}|{_names()}", after):
        return True
    # The model's own first words may stand between those and its marker.
    for line in before.rstrip().split("\n")[:-8:-1]:
        if "```" in line:
            return False
        if is_a_label(line) and not find(_ASSISTANTS_VOICE, line):
            roles = ("actual", "expected") if before.rstrip().endswith(line) else ("actual",)
            return role_of(line, "", "") in roles or bool(find(r"\b(?:content|text)\b", line))
    is_markdown = re.search(r"(?m)`|^#", before)
    if find(_ASSISTANTS_VOICE, words):
        return False
    return bool(find(_FLAG, words) and not is_markdown)


def _is_prose(line: str) -> bool:
    if _NOT_PROSE.match(line) or is_a_log_line(unprefixed(line)) or '{"' in line[:80]:
        return False
    return re.search(r"[^\W\d]{2}[,.:]? +[^\W\d]|[\u4e00-\u9fff]{4}|\w:\s*$", line) is not None


def _count(pattern: str, text: str) -> int:
    return len({found[0] for found in find_all(pattern, text)})


def _count_headings(words: str, text: str) -> int:
    return _count(headings.alone_on_a_line(words), text)


def _names() -> str:
    return either(server.name for server in servers() if not server.is_a_library)
