"""Whether the words around a block say that it came out, or that it should have."""

import re
from typing import Literal

# `working` came out too, but on another release or with other settings, and is not the fault.
Role = Literal["actual", "expected", "working"]

_EXPECTED = (
    r"\bexpect(?:ed|ing|s|ation)?\b|\bshould(?! be parsed\W*$| reproduce| trigger| show)\b"
    r"|\bought\b|\bsupposed to|\bdesired|\bwant(?:ed)?\b|\bideal|\bhop(?:ed|ing)\b|'d like"
    r"|\bwould (?:be|look|like)|^\W*correct\W*$|期望|预期|应该"
    r"|\bcorrect (?:\w+ )?(?:output|format|result|response|one|form|behaviou?r)"
    r"|(?:instead of|rather than)(?: this| the following)?\W*$"
)
_NOT_EXPECTED = (
    r"(?:instead of|rather than|unlike|differs? from) (?:the |what (?:i|we) )?expect\w+"
    r"|(?:not|n't|never) (?:\w+ ){0,3}(?:expect\w*|want\w*)|\bshould(?: not|n't| never)|不符合预期"
    r"|(?:this|following) (?:\w+ ){0,2}should (?:be )?(?:pars|yield|give|produce|become)\w*"
)
_SURELY_ACTUAL = (
    r"\bactual|\binstead\b|\bgot\b|\bobserved|\bcurrent(?:ly)?\b|\bwhat happen(?:s|ed)|\bin reality"
    r"|\bbroken|\bwrong|\bincorrect|\bbuggy|\bfail|\bunexpected|\bwhat (?:i|we) (?:get|see)"
    r"|\bbefore (?:the |this )?(?:fix|patch)|❌|实际"
)
_ACTUAL = (
    r"\b(?:get|gets|getting|see|seeing|receiv\w+|return\w*|give\w*|gave|print\w*|produc\w+|emit\w*"
    r"|generat\w+|wr[io]te\w*|outputs?|respon\w+|repl(?:y|ies)|results?|raw|c[oa]mes?|completion)\b"
    r"|输出|返回"
)
_WORKING = (
    r"\b(?:works|worked|working|correctly|properly|successfully|as expected|for comparison)\b"
    r"|\b(?:is|looks|are) (?:fine|ok|correct|right)\b|\bwithout (?:any )?(?:issue|problem|error)"
    r"|\b(?:after|with) (?:the|this|my) (?:fix|patch)|^\W*good\b|\b(?:correct|good|ok)\)|✅"
)
_NEGATED = r"\b(?:not|no|never|stops?|stopped)\b|n't"
_OWN_WORDS = r"\braw\b|\bmodel (?:\w+ )?(?:output|emit|generat|wr[io]te|produc)"
_CLAUSE_END = (
    r"[.!?;。]\s|, (?:and |so )?(?=it |the |i |we )|\b(?=but\b|however|whereas|yet\b|while\b)"
)
_POINTS_BACK = (
    r"\W*(?:\^|is what|was what|(?:that|this|which) (?:is|was) what|(?:the \w+ |the )?above"
    r"|that (?:is|was) the)"
)
_LABEL = re.compile(
    r"(?i)[ \t]{0,8}(?:(?:#+|//|[-=*]{2,}) ?)?(?!let |i'll )(?:[\w'=-]+ ){0,3}?"
    r"(?:expected|actual|got|observed|output|response|request|result|should be|received|instead"
    r"|what (?:i|we) (?:get|want|expect|see))\b"
    r"[\w '=(),/-]{0,40}?(?:[:：]\**|(?P<bare> ?[-=*]*$))"
)


def maybe_label_end(line: str) -> int | None:
    """The end of a few words, such as `# Expected` or `Actual:`, that name what follows."""
    found = _LABEL.match(line[:120].rstrip())
    if found and found["bare"] is not None:
        is_marked = line.lstrip().startswith(("#", "//", "--", "==", "**"))
        return found.end() if is_marked or len(line.split()) < 3 else None
    return found.end() if found else None


def is_a_label(line: str) -> bool:
    return maybe_label_end(line) is not None or line.rstrip("* ").endswith((":", "："))


def role_of(lead: str, trail: str, heading: str) -> Role | None:
    """The nearest words that say anything decide."""
    section = _maybe_role(heading, is_strict=False)
    if re.match(_POINTS_BACK, trail, re.IGNORECASE):
        first = re.split(_CLAUSE_END, trail, maxsplit=1, flags=re.IGNORECASE)[0]
        if not trail.rstrip().endswith(":") and (role := _maybe_role(first, is_strict=True)):
            return role
    clauses = [each for each in re.split(_CLAUSE_END, lead, flags=re.IGNORECASE) if each.strip()]
    if re.match(_POINTS_BACK, lead, re.IGNORECASE) and not lead.endswith(":"):
        clauses = clauses[1:]
    for clause in reversed(clauses[-2:]):
        role = _maybe_role(clause, is_strict=section == "expected")
        if role == "actual" and not _has(_SURELY_ACTUAL, clause) and len(clauses) > 1:
            # "With the older release it works, and I get:" is still about what works.
            is_contrast = _has(r"^(?:but|however|whereas|yet|while)|\bwith\b|\bon\b", clause)
            if not is_contrast and _maybe_role(clauses[-2], is_strict=True) == "working":
                return "working"
        if role or _has(r"^(?:but|however|whereas|yet)\b", clause):
            return role or "actual"
    return section


def _maybe_role(words: str, *, is_strict: bool) -> Role | None:
    words = words.replace("’", "'")
    if _has(_NOT_EXPECTED, words):
        return "actual"
    if _has(r"expected (?:vs\.?|and|/) actual|actual (?:vs\.?|and|/) expected", words):
        return None
    is_only_hoped = _has(_EXPECTED, re.sub("(?i)as expected", "", words))
    if _has(_WORKING, words) and not (is_only_hoped or _has(f"{_SURELY_ACTUAL}|{_NEGATED}", words)):
        return "actual" if _has(_OWN_WORDS, words) else "working"
    expected = re.search(_EXPECTED, words, re.IGNORECASE)
    if expected and not _has(_SURELY_ACTUAL, words[expected.end() :]):
        return "expected"
    if _has(_SURELY_ACTUAL, words) or (not is_strict and _has(_ACTUAL, words)):
        return "actual"
    return None


def _has(pattern: str, words: str) -> bool:
    return re.search(pattern, words, re.IGNORECASE) is not None
