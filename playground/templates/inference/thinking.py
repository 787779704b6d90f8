"""Finds the thinking block: in a rendered turn, in the prompts, or in what history drops."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .described import THINKING_FIELDS, described_pair
from .lexemes import (
    closers_like,
    first_pieces,
    is_marker,
    last_pieces,
    leading_blanks,
    length_in_common,
    openers_like,
    pieces,
    shared_end,
    shared_start,
    trailing_blanks,
)
from .source import clues_in
from .turns import ANSWER, AS_PART, CALLING, CONTENT, REASONING, Renderer, Turn

_PROBE_WORD = re.compile("qz(?:content|name|callid)")
# More than this after the assistant's header is an instruction, and no marker.
_LONGEST_ADDITION = 120


class Thinking(NamedTuple):
    open: str
    close: str
    # The blanks after the opener, before the closer and after it.
    padding: tuple[str, str, str]
    # Renders turns with their reasoning, if the template ever does.
    renderer: Renderer | None = None
    # A marker that the template never shows, and that custom suggests.
    assumed: str = ""


def maybe_thinking(renderer: Renderer) -> Thinking | None:
    if renderer.history(ANSWER) is None:
        return None
    for each in _ways_to_give_reasoning(renderer):
        if thinking := _maybe_shown(each):
            return thinking
    if pair := described_pair(renderer.template, *THINKING_FIELDS):
        return _unshown(renderer, *pair)
    return _maybe_hinted(renderer)


def unexplained_addition(renderer: Renderer) -> str:
    """A marker that ends the prompt and that no rendered turn starts with."""
    prompt, lead = renderer.prompt(), _lead(renderer.history(ANSWER))
    added = prompt[length_in_common(prompt, lead) :].strip()
    return added if is_marker(added) else ""


def _ways_to_give_reasoning(renderer: Renderer) -> Iterator[Renderer]:
    yield renderer
    clues = clues_in(renderer.template.source)
    if not clues.reasoning_keys:
        return
    for variables in clues.settings:
        yield renderer._replace(variables=variables)
    for key in (*clues.reasoning_keys, AS_PART):
        yield renderer._replace(reasoning_key=key)


def _lead(text: str | None) -> str:
    """What stands before the content or the first call's name."""
    return _PROBE_WORD.split(text or "")[0]


def _maybe_shown(renderer: Renderer) -> Thinking | None:
    """From turns that the template renders with their reasoning."""
    shown: list[tuple[Turn, str, str]] = []
    for turn in (ANSWER, CALLING):
        text = renderer.history(turn._replace(reasoning=REASONING)) or ""
        before, found, after = text.partition(REASONING)
        # In quotes, it is a part of the content that the template printed as it was.
        if found and _PROBE_WORD.search(after) and not after.startswith(("'", '"')):
            shown.append((turn, before, _lead(after)))
    if not shown:
        return None
    turn, before, after = shown[0]
    if len(shown) > 1:
        closing = shared_start(after, shown[1][2])
    else:
        closing = after.removesuffix(shared_end(after.rstrip(), _plain_lead(renderer, turn)))
    closing = closing if closing.strip() else after
    if not closing.strip():
        return None
    opener = _opener(renderer, before, closing)
    header = renderer.header().removesuffix(opener).strip()
    if header and header in after and not after.lstrip().startswith(header):
        # Reasoning is a message of its own, and the next one has a header.
        closing = "".join(after.partition(header)[:2])
    else:
        # A closer has as many pieces as its opener, less any label that follows that.
        marked = [n for n, piece in enumerate(pieces(opener), 1) if is_marker(piece)]
        closing = first_pieces(closing, max(marked, default=1))
    closer = closing.strip()
    following = leading_blanks(after.partition(closer)[2])
    padding = trailing_blanks(before), leading_blanks(after), following
    return Thinking(opener, closer, padding, renderer) if opener else None


def _plain_lead(renderer: Renderer, turn: Turn) -> str:
    return _lead(renderer.history(turn)).rstrip()


def _opener(renderer: Renderer, before: str, closing: str) -> str:
    """What stands between the assistant's header and the reasoning."""
    others = [renderer.prompt(), *_history_leads(renderer)]
    header = min(length_in_common(before, other) for other in others if other.strip() or not before)
    is_mirrored = pieces(closing)[0] in closers_like(last_pieces(before).strip())
    if not (before[header:].strip() or is_mirrored):
        prompts = _prompts(renderer._replace(variables={}), others)
        header = min([header, *(length_in_common(before, prompt) for prompt in prompts)])
    opener = before[header:].strip() or last_pieces(before).strip()
    # Markers made of several tokens end alike, as in <open>think<sep> and <close>think<sep>.
    closer = pieces(closing)
    if len(closer) > 2 and pieces(before)[-2:] == closer[1:3]:
        return last_pieces(before, 3).strip()
    return opener


def _history_leads(renderer: Renderer) -> list[str]:
    texts = (renderer.history(ANSWER), renderer.history(ANSWER, followed=True))
    return [_lead(text) for text in texts if text and CONTENT in text]


def _maybe_hinted(renderer: Renderer) -> Thinking | None:
    """From what the prompts add to the assistant's header, and what history cuts content at."""
    clues = clues_in(renderer.template.source)
    leads = _history_leads(renderer)
    prompts = _prompts(renderer, leads)
    texts = [*prompts, *leads]
    headers = [min(length_in_common(prompt, other) for other in texts) for prompt in prompts]
    added = [prompt[end:].strip() for prompt, end in zip(prompts, headers, strict=True)]
    added = [*dict.fromkeys(filter(None, added))]
    closer = next((text.strip() for text in clues.searched if _cuts_content(renderer, text)), "")
    for text in added:
        last = pieces(text)[-1]
        if len(pieces(text)) > 1 and (is_marker(last) or last == closer):
            return _unshown(renderer, text.removesuffix(last).strip(), last)
    # One that history writes before a finished answer closes the block.
    closers = [t for t in added if openers_like(t) or all(x.rstrip().endswith(t) for x in leads)]
    closer = closer or next(iter(closers[::-1]), "") or next(iter(added[1:]), "")
    opener = next((text for text in added if text != closer), "")
    if closer and not opener and closer in added and len(prompts) > 1:
        opener = pieces(prompts[0][: headers[0]])[-1] if headers[0] else ""
        opener = opener if not openers_like(closer) or closer in closers_like(opener) else ""
    if opener and closer:
        return _unshown(renderer, opener, closer)
    guesses = openers_like(closer) if closer else closers_like(opener) if is_marker(opener) else []
    known = [*clues.pieces, *renderer.template.added_tokens]
    other = next((guess for guess in guesses if guess in known), "")
    if not guesses:
        return None
    assumed = "" if other else guesses[0]
    pair = (other or assumed, closer) if closer else (opener, other or assumed)
    return _unshown(renderer, *pair)._replace(assumed=assumed)


def _prompts(renderer: Renderer, leads: list[str]) -> list[str]:
    """The prompts that the template's variables give."""
    settings = (*clues_in(renderer.template.source).settings, {})
    prompts = dict.fromkeys(renderer._replace(variables=each).prompt() for each in settings)
    # A variable that is printed is no switch.
    return [p for p in prompts if _is_near(p, leads) and not re.search("True|False", p[-40:])]


def _is_near(prompt: str, leads: list[str]) -> bool:
    """Whether it is history's header, give or take a marker or two."""
    return any(
        length_in_common(prompt, lead) >= len(prompt) - _LONGEST_ADDITION
        and (length_in_common(prompt, lead) or not lead.strip())
        for lead in leads
    )


def _cuts_content(renderer: Renderer, text: str) -> bool:
    """Whether history drops all that stands before this text in an earlier answer."""
    history = renderer.history(Turn(content=REASONING + text + CONTENT), followed=True) or ""
    return CONTENT in history and REASONING not in history


def _unshown(renderer: Renderer, opener: str, closer: str) -> Thinking:
    """The blanks are those of a prompt that holds the opener, or else a newline's worth."""
    prompt = renderer.prompt()
    line = "\n" if opener not in prompt or f"{opener}\n" in prompt else ""
    return Thinking(opener, closer, (line, line, line * 2))
