"""The keys of a definition, in the order of the output that they describe.

Checking, compiling, renaming, the JSON Schema and the reference in the docs all follow from this
table and the one in `call_language.py`.
"""

from string import ascii_letters, digits

from ..format import Architecture, EngineParsers
from ..ids import USUAL_IDS, Ids
from ..suffix import Suffix
from .call_keys import FRAMING, WORD
from .call_language import CALLS
from .channel_language import MESSAGES
from .kinds import (
    Flag,
    Key,
    ListOf,
    Literal,
    MapOf,
    Marker,
    Number,
    Option,
    Section,
    Text,
    Variants,
)
from .syntax.common import Pair
from .syntax.turn import Answer, Padding, ThinkingBlock, build_format

VERSION = 2

_SENTENCE = Text(r"[^\u0000-\u001f\u007f-\u009f]{0,200}", "one line of up to 200 characters")
_BLANKS = Text(r"[ \n]{0,8}", "up to 8 newlines and spaces")
_PREFIX = Text("[A-Za-z0-9_-]{0,32}", "up to 32 letters, digits, '_' and '-'")
_TOKEN = Literal(distinct=False)
_OPEN = Key(Marker(), "The marker that opens it.", required=True)
_CLOSE = Key(Marker(), "The marker that closes it.", required=True)

_PADDING = Section(
    Padding,
    {
        "after_open": Key(_BLANKS, "Written after the opener."),
        "before_close": Key(_BLANKS, "Written before the closer."),
        "after_close": Key(_BLANKS, "Written after the closer."),
    },
)

_THINKING = Section(
    ThinkingBlock,
    {
        "open": _OPEN,
        "close": _CLOSE,
        "framing": FRAMING,
        "padding": Key(_PADDING, "The blanks that the template writes, which must be framing."),
        "ended_by_call": Key(Flag(), "A call's opener also ends the block."),
        "open_may_repeat": Key(Flag(), "The opener is dropped anywhere inside the block."),
        "close_may_come_first": Key(Flag(), "A turn with no reasoning may start with the closer."),
        "close_alone_is_text": Key(Flag(), "A closer with no opener is ordinary text."),
    },
)

_ANSWER = Section(
    Answer,
    {
        "open": _OPEN,
        "close": Key(Marker(), "The marker that closes it, if one does."),
        "framing": FRAMING,
        "padding": Key(_BLANKS, "Written after the opener and before the closer."),
        "holds_calls": Key(Flag(), "Calls are written inside it, after the content."),
        "never_written": Key(Flag(), "It is read, but only some models write it."),
        "always_written": Key(Flag(), "It is there even when empty, so its opener ends thinking."),
    },
)

_CITATION = Section(
    Pair,
    {"open": _OPEN, "close": Key(Marker(("sources",)), "The marker that lists sources.", True)},
)

_ALPHABETS = {"hex": USUAL_IDS.alphabet, "letters_and_digits": ascii_letters + digits}
_CALL_IDS = Variants(
    "style",
    {
        "random": Section(
            Ids,
            {
                "prefix": Key(_PREFIX, "What every id starts with."),
                "alphabet": Key(Option(_ALPHABETS), "The characters after that."),
                "length": Key(Number(4, 64), "How many of them there are."),
            },
            "call_9f3c…",
        ),
        "counter": Section(lambda: Ids(length=None), {}, "0"),
    },
)

_LITERAL_PAIR = Section(
    Pair, {"open": _OPEN._replace(kind=_TOKEN), "close": _CLOSE._replace(kind=_TOKEN)}
)
_ARCHITECTURE = Section(
    Architecture,
    {
        "name": Key(WORD, "The model's class, as its config.json names it.", required=True),
        "answers": Key(ListOf(_LITERAL_PAIR), "The markers around its JSON answers.", True),
    },
)

_ENGINE = Section(
    EngineParsers,
    {
        "tool_parsers": Key(ListOf(WORD), "Its tool parsers for the format, the usual one first."),
        "reasoning_parser": Key(WORD, "Its reasoning parser."),
    },
)

_SUFFIX = Section(
    Suffix,
    {
        "separator": Key(
            Option({mark: mark for mark in ":@#~+="}), "The character before it.", required=True
        ),
        "written": Key(WORD, "The suffix that the writer and the grammars use, if any."),
    },
)

_RESIDUE = Marker(allows=("name", "id", "index", "number", "start"), is_header=True)

FORMAT = Section(
    build_format,
    {
        "name": Key(WORD, "The format's own name."),
        "summary": Key(_SENTENCE, "Its calls, in a few words."),
        "models": Key(_SENTENCE, "The models that write it, with commas between them."),
        "starts_in_reasoning": Key(Flag(), "The prompt usually opens the thinking block."),
        "messages": Key(MESSAGES, "The headers of a turn that is a series of messages."),
        "thinking": Key(_THINKING, "The thinking block."),
        "other_thinking": Key(_THINKING, "A second spelling of it, which is read but not written."),
        "answers": Key(ListOf(_ANSWER, most=4), "Markers around content, the written pair first."),
        "content_label": Key(Literal(), "A label that is dropped where it starts the content."),
        "citation": Key(_CITATION, "The markers around cited text."),
        "before_calls": Key(_BLANKS, "Written between content and calls. It must be framing."),
        "calls": Key(CALLS, "How calls are written.", required=True),
        "dotted_names": Key(
            Flag(), "In a tag or header, `tide.x` and `x.tide` are read as an offered `tide`."
        ),
        "message_close": Key(Marker(), "A marker that is written last, before the stop token."),
        "stops": Key(ListOf(_TOKEN), "The tokens that end a turn."),
        "turn_starts": Key(ListOf(_TOKEN), "The tokens that start another turn."),
        "tokens": Key(ListOf(_TOKEN), "Single tokens besides the markers that are plain text."),
        "token_suffix": Key(
            _SUFFIX,
            "A checkpoint may put a word after the name in each single token, as in "
            "`<tool_call:v2>`. Any such word is read, and so is none.",
        ),
        "special_tokens": Key(
            ListOf(_TOKEN), "The markers, besides stops, that `skip_special_tokens` strips."
        ),
        "needs_token_ids": Key(
            Flag(), "Its tokens decode to no text. Its markers are their names in the vocabulary."
        ),
        "call_ids": Key(_CALL_IDS, "The ids given to calls that the model gave none."),
        "without_tokens": Key(
            ListOf(_RESIDUE), "What is left of a call when special tokens are skipped."
        ),
        "architectures": Key(ListOf(_ARCHITECTURE), "Model classes that need their own grammar."),
        "engines": Key(MapOf(WORD, _ENGINE), "Each engine's parsers for the format."),
    },
)

# The channels syntax describes the whole turn, and so does `messages`.
CHANNEL_FORMAT_LACKS = (
    "thinking",
    "other_thinking",
    "answers",
    "content_label",
    "citation",
    "before_calls",
    "message_close",
)
