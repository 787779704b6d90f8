"""What llama-server's log says about one request. Only the log names every token that it made."""

import re
from collections import defaultdict

from playground.model.trace import Log

# It comes after a request's last token.
END_OF_REQUEST = "| stop processing: n_"

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
# Some entries end with no newline, so the next one's time stamp may be anywhere in a line.
_STAMP = re.compile(r"[0-9]{1,6}\.[0-9]{2}\.[0-9]{3}\.[0-9]{3} ([DIWE]) ")
_TOKEN = re.compile(r"slot .{,50}\| n_decoded = (\d+), n_remaining = \S+ next token: +(\d+) '(.?)")
_LEVELS = {"D": "DEBUG", "I": "INFO", "W": "WARNING", "E": "ERROR"}
_TELLING = re.compile(
    r"Grammar triggered|Using specialized template|.{,40}using differential autoparser|"
    r".{,40}(?:Chat format:|Grammar trigger \w+:)"
).match
# These are about how it is run here, or repeat an error that the client was sent.
_NOISE = re.compile(r"cancel task|got exception|prompt tokens|n_past|cache|checkpoint").search
_SPEAKER = re.compile(r"\A(?:(?:srv|slot) +\S+|common_\w+): (?:id +\d+ \| task \d+ \| )?")
# The rest of what it quotes is on the next lines.
_OPEN_QUOTE = re.compile(r"Grammar trigger[^:]*: ([`'])(?!.*\1$)").search
_BROKEN_GRAMMAR = "Unexpected empty grammar stack"
_MOST_AT_A_TOKEN = 5


class RequestLog:
    def __init__(self) -> None:
        # The ids that were generated, and the places of those that the parser got no text for.
        self.tokens: list[int] = []
        self.textless: list[int] = []
        # The lines worth showing, by the token that was being made.
        self.lines: dict[int, list[Log]] = defaultdict(list)
        # The token that starts the grammar is sampled without it. If it then fails, so does this.
        self.grammar_broke = False
        self.has_ended = False

    def read(self, lines: list[str]) -> None:
        for line in lines:
            if _BROKEN_GRAMMAR in line[:120] and "next token" not in line:
                self.grammar_broke = True
            parts = _STAMP.split(_COLOURS.sub("", line))
            for level, text in zip(parts[1::2], parts[2::2], strict=True):
                self._read_entry(level, text)

    def _read_entry(self, level: str, text: str) -> None:
        at = len(self.tokens)
        if token := _TOKEN.match(text):
            if int(token[1]) == at + 1:
                self.tokens.append(int(token[2]))
                self.textless += [at] * (token[3] == "'" and token.end() == len(text))
        elif END_OF_REQUEST in text[:80] and text.startswith("slot"):
            self.has_ended = True
        elif _TELLING(text) or (level in "WE" and not _NOISE(text)):
            message = _SPEAKER.sub("", text) + "\\n…" * bool(_OPEN_QUOTE(text))
            log = Log(level=_LEVELS[level], message=message, file="llama-server", line=0)
            if log not in self.lines[at] and len(self.lines[at]) < _MOST_AT_A_TOKEN:
                self.lines[at].append(log)
