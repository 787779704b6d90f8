"""Tells a bug report from a model's output, which may be Markdown about the same things."""

import re

from playground.inputs.forms.log_lines import is_a_log_line, unprefixed
from playground.inputs.reports import headings, markers
from playground.inputs.reports.servers import either, find, find_all, servers

# The signs are at a report's start, after at most a few dumps of its environment.
_HEAD = 60_000
_FENCED = r"(?ms)^[ >]{0,12}(`{3,}+|~{3,}+)[^`\n]*+$.*?(?:^[ >]{0,12}\1[`~]*+ *$|\Z)"
_OTHER_CODE = r"(?s)<pre\b.*?(?:</pre>|\Z)|<code>.*?(?:</code>|\Z)|`[^`\n]++`"
_FLAG = r"(?:tool.call|reasoning).parser\b|--jinja\b|enable.auto.tool.choice"
_ASSISTANTS_OPENING = (
    r"\A\W{0,4}(?:sure\b|certainly|of course|absolutely|great question|(?:okay|ok|alright), "
    r"(?:the user|let|so the user|i need)|the user\b|we need to|let me (?!know)"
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
    r"|error|crash\w*|never|not|no tool|expected|actual|truncat\w+|garbled|ends? up|raw|500)\b"
    r"|n't\b|报错|错误|失败|无法|问题"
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
    if find(_ASSISTANTS_OPENING, text):
        return False
    unquoted = re.sub(_OTHER_CODE, _blanks, re.sub(_FENCED, _blanks, text))
    start, end = _bare_output(unquoted)
    around, words = text[:start] + "\n" + text[end:], unquoted[:start] + "\n" + unquoted[end:]
    if not words.strip():
        return False
    names = either(server.name for server in servers() if not server.is_a_library)
    is_named = bool(find(rf"\b{names}|{_FLAG}", around))
    is_quoted = bool(re.search(_SERVERS_WORDS, text)) or _quotes_an_output(around, words)
    has_output = is_quoted or start < len(text)
    own = _count(headings.CHROME, words) + _count_headings(headings.trackers_own(), words)
    usual = _count_headings(headings.FORM, words)
    if own and (own + usual > 1 or is_named or has_output):
        return True
    # A model says what it is about to do, and then calls. A reporter shows what it did.
    if start < len(text) and _leads_to_a_call(unquoted[:start]):
        return False
    if usual > 1 and (is_named or is_quoted):
        return True
    prose = "\n".join(filter(_is_prose, words.split("\n")))
    is_exact = bool(find(rf"{_FLAG}|{names}\W{{1,4}}(?:version\W{{1,3}})?[vb]?\d", around))
    is_personal, is_unhappy = find(_REPORTERS_VOICE, prose), find(_COMPLAINT, prose)
    if find(_ADVICE, prose) and not (is_personal and is_unhappy):
        return False
    if not has_output:
        return bool(is_personal and is_unhappy and (is_exact or (is_named and "tool" in prose)))
    if is_named:
        return bool(is_personal or is_unhappy or (is_exact and is_quoted and prose))
    return bool(is_quoted and is_personal and is_unhappy)


def _blanks(code: re.Match[str]) -> str:
    """An ellipsis is left, so that the words after it do not seem to be indented."""
    return "…".ljust(len(code[0]))


def _bare_output(text: str) -> tuple[int, int]:
    """From the first call that is not quoted to the last. A call's arguments may hold anything."""
    uses = [markers.maybe_first_use(text), markers.maybe_unmarked_call(text)]
    start = min((use.start() for use in uses if use), default=len(text))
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


def _leads_to_a_call(before: str) -> bool:
    last_line = before.rstrip().rpartition("\n")[2]
    if find(_REPORTERS_VOICE, before) and find(_COMPLAINT, before):
        return bool(find(_ASSISTANTS_VOICE, last_line)) and not re.search(r":\s*\n", before)
    is_shown = re.search(r"[:：][* ]*\n", before + "\n") or headings.is_known_heading(last_line)
    return bool(find(_ASSISTANTS_VOICE, last_line)) or not (is_shown or find(_FLAG, before))


def _is_prose(line: str) -> bool:
    if _NOT_PROSE.match(line) or is_a_log_line(unprefixed(line)) or '{"' in line[:80]:
        return False
    return re.search(r"[^\W\d]{2}[,.:]? +[^\W\d]|[\u4e00-\u9fff]{4}|\w:\s*$", line) is not None


def _count(pattern: str, text: str) -> int:
    return len({found[0] for found in find_all(pattern, text)})


def _count_headings(words: str, text: str) -> int:
    return _count(headings.alone_on_a_line(words), text)
