"""The keys of a definition's `calls`, for each call syntax."""

from .call_keys import (
    CALL,
    FRAMING,
    HEADER,
    LINE_BREAKS,
    WORD,
    WRAPPER,
    literal_key,
    pair_key,
)
from .channel_language import CHANNEL_SYNTAXES
from .kinds import Flag, Key, ListOf, Literal, Marker, Option, Section, Variants
from .syntax import envelopes, headers, json_calls, python_calls
from .tag_language import TAG_SYNTAXES

_KEYS = Key(
    Section(
        envelopes.keys_of,
        {
            "name": Key(ListOf(WORD, 1), "Keys for the tool's name, the usual one first."),
            "arguments": Key(ListOf(WORD, 1), "Keys for the arguments, the usual one first."),
            "id": Key(ListOf(WORD), "Keys for the call's id, if the model may write one."),
            "id_is_written": Key(Flag(), "The template writes the id, before the name."),
            "compact": Key(Flag(), "The template writes no space after a comma or a colon."),
            "nested_under": Key(WORD, "The key of an inner object that holds name and arguments."),
            "name_is_key": Key(Flag(), "The object's only key is the tool's name."),
        },
    ),
    "The keys of a call's JSON object.",
)

_FENCE = Section(
    headers.Fence,
    {
        "marker": literal_key("The fence, such as three backticks."),
        "language": literal_key("The word that may follow the opening fence."),
    },
)

_OBJECT_ARGUMENTS = Variants(
    "style",
    {
        "json": Section(headers.json_arguments, {}, '{"port": "Brest"}'),
        "bare_keys": Section(
            headers.bare_key_arguments,
            {"quote": literal_key("The token around strings, in which nothing is escaped.")},
            "{port:<escape>Brest<escape>}",
        ),
    },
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

CALLS = Variants(
    "syntax",
    {
        "json_in_tags": Section(
            envelopes.json_in_tags,
            {
                "wrapper": WRAPPER._replace(required=False),
                "call": CALL,
                "keys": _KEYS,
                "separator": Key(Literal(False), "What stands between two calls, besides blanks."),
                "framing": FRAMING,
                "line_breaks": LINE_BREAKS,
            },
            '<tool_call>{"name": "tide", "arguments": {…}}</tool_call>',
        ),
        "json_after_marker": Section(
            json_calls.json_after_marker,
            {
                "marker": literal_key("The marker before each call."),
                "other_markers": Key(ListOf(Marker()), "Others that are read but not written."),
                "no_space": Key(Flag(), "The template writes no space after the marker."),
                "keys": _KEYS,
                "framing": FRAMING,
            },
            '<function_call> {"name": "tide", "arguments": {…}}',
        ),
        "bare_json": Section(
            json_calls.bare_json,
            {
                "marker": Key(
                    Literal(), "What calls follow after prose. With none, they stand anywhere."
                ),
                "wrapper": pair_key("Markers that may stand around them instead.", required=False),
                "keys": _KEYS,
                "framing": FRAMING,
            },
            '{"name": "tide", "parameters": {…}}; {"name": "moon", "parameters": {}}',
        ),
        "array_in_tags": Section(
            json_calls.array_in_tags,
            {
                "wrapper": WRAPPER,
                "keys": _KEYS,
                "framing": FRAMING,
                "line_breaks": LINE_BREAKS,
                "no_brackets": Key(Flag(), "The template writes the objects alone, in no array."),
            },
            '<|START_ACTION|>[{"tool_name": "tide", "parameters": {…}}]<|END_ACTION|>',
        ),
        "array_after_marker": Section(
            json_calls.array_after_marker,
            {
                "markers": Key(ListOf(Literal(), 1), "Its markers, the usual one first.", True),
                "ordinary_word": Key(Flag(), "A marker is also a word, so it counts only at [{."),
                "keys": _KEYS,
                "framing": FRAMING,
            },
            '<|tool_call|>[{"name": "tide", "arguments": {…}}]',
        ),
        "bare_array": Section(
            json_calls.bare_array,
            {
                "wrapper": pair_key(
                    "Markers around it. With none, it stands anywhere.", required=False
                ),
                "marker": Key(Literal(), "A marker that the array may follow instead."),
                "fence": Key(_FENCE, "A fence that it may stand in instead."),
                "keys": _KEYS,
                "framing": FRAMING,
            },
            '[{"name": "tide", "arguments": {…}}]',
        ),
        "array_or_header": Section(
            json_calls.array_or_header,
            {
                "marker": literal_key("The marker before an array, an object or a header."),
                "header": Key(HEADER, "What stands before the arguments.", required=True),
                "header_tokens": Key(ListOf(Literal(False)), "The single tokens in the header."),
                "keys": _KEYS,
                "framing": FRAMING,
            },
            '[TOOL_CALLS]tide[ARGS]{"port": "Brest"}',
        ),
        "header_then_object": Section(
            headers.header_then_object,
            {
                "wrapper": WRAPPER._replace(required=False),
                "call": CALL,
                "header": Key(HEADER, "What stands before the arguments.", required=True),
                "nameless_header": Key(
                    Marker(("index",), is_header=True), "A faulty header that lacks the name."
                ),
                "fence": Key(_FENCE, "A fence around the arguments."),
                "arguments": Key(_OBJECT_ARGUMENTS, "How the arguments are spelled."),
                "framing": FRAMING,
                "line_breaks": LINE_BREAKS,
            },
            '<call>tide<sep>{"port": "Brest"}</call>',
        ),
        **TAG_SYNTAXES,
        "python_in_prose": Section(
            python_calls.python_in_prose,
            {
                "wrapper": pair_key("Markers that may stand around the calls.", required=False),
                "marker": Key(Literal(), "A marker that calls may follow instead."),
            },
            '[tide(port="Brest"), moon()]',
        ),
        "python_in_tags": Section(
            python_calls.python_in_tags,
            {
                "wrapper": WRAPPER,
                "in_list": Key(Flag(), "The template writes a list, not one call a line."),
                "arguments": Key(_PYTHON_ARGUMENTS, "How the values are spelled."),
                "framing": FRAMING,
            },
            '<function_calls>tide(port="Brest")</function_calls>',
        ),
        **CHANNEL_SYNTAXES,
    },
)
