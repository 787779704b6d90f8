"""The keys of a definition's `calls`, for each call syntax."""

from .kinds import Flag, Key, ListOf, Literal, Marker, Option, Section, Text, Variants
from .syntax import channels, envelopes, headers, json_calls, key_value, python_calls
from .syntax.common import FRAMINGS, Pair

WORD = Text("[A-Za-z0-9_][A-Za-z0-9_.-]{0,63}", "up to 64 letters, digits, '_', '.' and '-'")
FRAMING = Key(Option(FRAMINGS), "Which newlines around its markers are the template's, not text.")

_COUNTERS = ("id", "index", "number")
_NAMING = Marker(needs=("name",), allows=_COUNTERS)
_HEADER = Marker(needs=("name",), allows=_COUNTERS, is_header=True)


def _pair(description: str, opener: Marker | None = None, *, required: bool = True) -> Key:
    keys = {
        "open": Key(opener or Marker(), "The marker that opens it.", required=True),
        "close": Key(Marker(), "The marker that closes it.", required=True),
    }
    return Key(Section(Pair, keys), description, required)


def _literal(description: str) -> Key:
    return Key(Literal(), description, required=True)


_CALL = _pair("The markers around each call.")
_WRAPPER = _pair("The markers around all the calls of a turn.")
_LINE_BREAKS = Key(Flag(), "The template writes a newline between markers. Both ways are read.")

_KEYS = Key(
    Section(
        envelopes.keys_of,
        {
            "name": Key(ListOf(WORD, 1), "Keys for the tool's name, the usual one first."),
            "arguments": Key(ListOf(WORD, 1), "Keys for the arguments, the usual one first."),
            "id": Key(ListOf(WORD), "Keys for the call's id, if the model may write one."),
            "id_is_written": Key(Flag(), "The template writes the id, before the name."),
            "name_is_key": Key(Flag(), "The object's only key is the tool's name."),
        },
    ),
    "The keys of a call's JSON object.",
)

_FENCE = Section(
    headers.Fence,
    {
        "marker": _literal("The fence, such as three backticks."),
        "language": _literal("The word that may follow the opening fence."),
    },
)

_OBJECT_ARGUMENTS = Variants(
    "style",
    {
        "json": Section(headers.json_arguments, {}, '{"port": "Brest"}'),
        "bare_keys": Section(
            headers.bare_key_arguments,
            {"quote": _literal("The token around strings, in which nothing is escaped.")},
            "{port:<escape>Brest<escape>}",
        ),
    },
)

_TYPES = Section(
    key_value.Types,
    {
        "string": Key(WORD, "What {type} says of a string. Anything else means JSON."),
        "other": Key(WORD, "What is written for other values, if not their JSON type."),
    },
)

_TAG_ARGUMENTS = Key(
    Section(
        key_value.Arguments,
        {
            "open": Key(Marker(("key",), ("type",)), "The tag that holds the key.", required=True),
            "value_open": Key(Marker(), "A second tag, if one stands before the value."),
            "close": Key(Marker(), "The tag after the value.", required=True),
            "on_own_lines": Key(Flag(), "One newline at each end of a value is not part of it."),
            "types": Key(_TYPES, "What {type} means. Without it, the tool's schema decides."),
            "guess_types": Key(Flag(), "With no {type} and no schema, try JSON before text."),
            "nested_in": Key(ListOf(WORD), "Keys that may wrongly hold all the arguments."),
            "json": _pair("Tags that may hold all the arguments as JSON.", required=False),
        },
    ),
    "The tags around each argument. Values are raw text.",
    required=True,
)

_PYTHON_ARGUMENTS = Section(
    python_calls.python_arguments,
    {
        "written_as": Key(
            Option({style: style for style in ("python", "json", "repr")}),
            "How the template spells values. All three are read.",
        ),
        "unescaped": Key(Flag(), "Strings may hold line breaks, and numbers leading zeros."),
    },
)

_CHANNEL_KEYS = {
    "start": _literal("The token that starts a message."),
    "role": _literal("The word after it."),
    "channel": _literal("The token before a channel's name."),
    "thinking_channel": _literal("The channel for reasoning."),
    "answer_channel": _literal("The channel for the answer."),
    "call_channel": _literal("The channel for calls, and for text before them."),
    "recipient": _literal("What stands before a recipient."),
    "namespace": _literal("What a recipient starts with if it is a tool."),
    "constrain": _literal("The token before a content type."),
    "content_types": Key(ListOf(Literal(), 1), "Content types, the written one first.", True),
    "message": _literal("The token between a header and its body."),
    "end": _literal("The token that ends a message."),
    "end_of_call": _literal("The token that ends a call."),
}

CALLS = Variants(
    "syntax",
    {
        "json_in_tags": Section(
            envelopes.json_in_tags,
            {"call": _CALL, "keys": _KEYS, "framing": FRAMING, "line_breaks": _LINE_BREAKS},
            '<tool_call>{"name": "tide", "arguments": {…}}</tool_call>',
        ),
        "json_after_marker": Section(
            json_calls.json_after_marker,
            {"marker": _literal("The marker before each call."), "keys": _KEYS},
            '<function_call> {"name": "tide", "arguments": {…}}',
        ),
        "bare_json": Section(
            json_calls.bare_json,
            {
                "marker": _literal("A marker that calls may follow, after prose."),
                "wrapper": _pair("Markers that may stand around them instead.", required=False),
                "keys": _KEYS,
            },
            '{"name": "tide", "parameters": {…}}; {"name": "moon", "parameters": {}}',
        ),
        "array_in_tags": Section(
            json_calls.array_in_tags,
            {"wrapper": _WRAPPER, "keys": _KEYS, "line_breaks": _LINE_BREAKS},
            '<|START_ACTION|>[{"tool_name": "tide", "parameters": {…}}]<|END_ACTION|>',
        ),
        "array_after_marker": Section(
            json_calls.array_after_marker,
            {
                "markers": Key(ListOf(Literal(), 1), "Its markers, the usual one first.", True),
                "ordinary_word": Key(Flag(), "A marker is also a word, so it counts only at [{."),
                "keys": _KEYS,
            },
            '<|tool_call|>[{"name": "tide", "arguments": {…}}]',
        ),
        "bare_array": Section(
            json_calls.bare_array,
            {
                "wrapper": _WRAPPER,
                "marker": _literal("A marker that the array may follow instead."),
                "fence": Key(_FENCE, "A fence that it may stand in instead.", required=True),
                "keys": _KEYS,
            },
            '[{"name": "tide", "arguments": {…}}]',
        ),
        "array_or_header": Section(
            json_calls.array_or_header,
            {
                "marker": _literal("The marker before an array, an object or a header."),
                "header": Key(_HEADER, "What stands before the arguments.", required=True),
                "header_tokens": Key(ListOf(Literal(False)), "The single tokens in the header."),
                "keys": _KEYS,
            },
            '[TOOL_CALLS]tide[ARGS]{"port": "Brest"}',
        ),
        "header_then_object": Section(
            headers.header_then_object,
            {
                "wrapper": _WRAPPER._replace(required=False),
                "call": _CALL,
                "header": Key(_HEADER, "What stands before the arguments.", required=True),
                "nameless_header": Key(
                    Marker(("index",), is_header=True), "A faulty header that lacks the name."
                ),
                "fence": Key(_FENCE, "A fence around the arguments."),
                "arguments": Key(_OBJECT_ARGUMENTS, "How the arguments are spelled."),
                "line_breaks": _LINE_BREAKS,
            },
            '<call>tide<sep>{"port": "Brest"}</call>',
        ),
        "nested_tags": Section(
            key_value.nested_tags,
            {
                "wrapper": _WRAPPER,
                "wrapper_per_call": Key(Flag(), "The template gives each call its own wrapper."),
                "call": _pair("The tags around each call.", _NAMING),
                "empty_call": Key(_NAMING, "One tag that is a whole call, with no arguments."),
                "arguments": _TAG_ARGUMENTS,
                "framing": FRAMING,
                "line_breaks": _LINE_BREAKS,
                "blank_line_if_empty": Key(Flag(), "A call with no arguments has a blank line."),
            },
            "<tool_call><function=tide><parameter=port>Brest</parameter></function></tool_call>",
        ),
        "name_then_tags": Section(
            key_value.name_then_tags,
            {
                "call": _CALL,
                "arguments": _TAG_ARGUMENTS,
                "framing": FRAMING,
                "line_breaks": _LINE_BREAKS,
            },
            "<tool_call>tide<arg_key>port</arg_key><arg_value>Brest</arg_value></tool_call>",
        ),
        "python_in_prose": Section(
            python_calls.python_in_prose,
            {
                "wrapper": _pair("Markers that may stand around the calls."),
                "marker": _literal("A marker that calls may follow instead."),
            },
            '[tide(port="Brest"), moon()]',
        ),
        "python_in_tags": Section(
            python_calls.python_in_tags,
            {
                "wrapper": _WRAPPER,
                "in_list": Key(Flag(), "The template writes a list, not one call a line."),
                "arguments": Key(_PYTHON_ARGUMENTS, "How the values are spelled."),
            },
            '<function_calls>tide(port="Brest")</function_calls>',
        ),
        "channels": Section(
            channels.Channels,
            _CHANNEL_KEYS,
            '<|channel|>commentary to=functions.tide<|message|>{"port": "Brest"}<|call|>',
        ),
    },
)
