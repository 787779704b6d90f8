"""What the model and the detokenizer would have made of a job: its text, and its token ids."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from .loading import has_source, source_of
from .request import job_thinks
from .server import ChatServer
from .tokenizer import recipe_tokenizer

HARMONY_CALL = "<|call|>"
HARMONY_CALL_ID = "200012"
INKLING_START = "<|message_model|>"
INKLING_PARSERS = {"inkling", "inkling2"}
LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class ModelOutput:
    """`pieces` has the text and the ids of each chunk, and `stop` the text of the stop token."""

    def __init__(self, job: Mapping[str, Any], server: ChatServer, skips: bool) -> None:
        # A parser of ids sees every token, whatever the detokenizer does.
        skips = job["force_skipping"] or (skips and not server.reads_ids)
        self.stripped = list(job["special_tokens"]) if skips else []
        # No tokenizer writes a lone surrogate, and the server cannot send one.
        chunks = [LONE_SURROGATE.sub("\ufffd", chunk) for chunk in job["chunks"]]
        self.is_altered = chunks != job["chunks"]
        chunks = _without_tokens(chunks, self.stripped)
        if chunks and _starts_in_inklings_header(job, chunks):
            chunks[0] = INKLING_START + chunks[0]
        ids = _ids_by_chunk(job, server, chunks) if server.reads_ids else [[]] * len(chunks)
        self.pieces = list(zip(chunks, ids, strict=True))
        self.stop = "" if skips else _kept_stop(job)


def _without_tokens(chunks: list[str], tokens: Iterable[str]) -> list[str]:
    """A token goes even if the chunks cut through it."""
    pattern = "|".join(map(re.escape, sorted(tokens, key=len, reverse=True)))
    if not pattern:
        return chunks
    text = "".join(chunks)
    kept = list(text)
    for match in re.finditer(pattern, text):
        kept[match.start() : match.end()] = [""] * len(match[0])
    cuts = accumulate(map(len, chunks), initial=0)
    return ["".join(kept[start:end]) for start, end in pairwise(cuts)]


def _ids_by_chunk(job: Mapping[str, Any], server: ChatServer, chunks: list[str]) -> list[list[int]]:
    """A token comes with the chunk that completes it."""
    text = "".join(chunks)
    tokens = list(server.tokenizer.tokens_in(text)) if server.is_ergo else _recipe_ids(job, text)
    cuts = accumulate(map(len, chunks), initial=0)
    counts = [bisect_right(tokens, cut, key=lambda token: token[0]) for cut in cuts]
    return [[token for _, token in tokens[start:end]] for start, end in pairwise(counts)]


def _recipe_ids(job: Mapping[str, Any], text: str) -> list[tuple[int, int]]:
    encoded = recipe_tokenizer().encode(text, add_special_tokens=False)
    # The server's prompt always ends with the opener, so the parser never gets one.
    opener = re.match(r"\s*<think>", text) if job_thinks(job) else None
    start = opener.end() if opener else 0
    tokens = zip(encoded.offsets, encoded.ids, strict=True)
    return [(end, token) for (_, end), token in tokens if end > start]


def _starts_in_inklings_header(job: Mapping[str, Any], chunks: list[str]) -> bool:
    """SGLang's prompts leave the first token to the model, and the chat template's write it."""
    return (
        bool({job["tool_parser"], job["reasoning_parser"]} & INKLING_PARSERS)
        and job["thinking"] != "open"
        and bool(re.match(r"[\w.:/@-]*<\|content_", "".join(chunks)))
    )


def _kept_stop(job: Mapping[str, Any]) -> str:
    """The detokenizer takes off the stop token, unless it ends a gpt-oss or Beam call."""
    if job["tool_parser"] not in ("gpt-oss", "beam") or job["finish_reason"] == "length":
        return ""
    last_message = "".join(job["chunks"]).rpartition("<|start|>")[2]
    is_call = "to=" in last_message.partition("<|message|>")[0]
    return HARMONY_CALL if is_call and job["stop"] == HARMONY_CALL and _keeps_harmony_call() else ""


@cache
def _keeps_harmony_call() -> bool:
    """The first releases with gpt-oss take that one off too."""
    detokenizer = "srt/managers/detokenizer_manager.py"
    source = source_of(detokenizer) if has_source(detokenizer) else None
    return source is None or HARMONY_CALL_ID in source or "gpt_oss" in source
