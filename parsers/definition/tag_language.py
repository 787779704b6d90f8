"""The keys of the call syntaxes that put each argument between tags."""

from .call_keys import (
    CALL,
    FRAMING,
    LINE_BREAKS,
    NAMING,
    WORD,
    WRAPPER,
    pair_key,
)
from .kinds import Flag, Key, ListOf, Marker, Section
from .syntax import key_value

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
            "json": pair_key("Tags that may hold all the arguments as JSON.", required=False),
        },
    ),
    "The tags around each argument. Values are raw text.",
    required=True,
)

TAG_SYNTAXES = {
    "nested_tags": Section(
        key_value.nested_tags,
        {
            "wrapper": WRAPPER,
            "wrapper_per_call": Key(Flag(), "The template gives each call its own wrapper."),
            "call": pair_key("The tags around each call.", NAMING),
            "empty_call": Key(NAMING, "One tag that is a whole call, with no arguments."),
            "arguments": _TAG_ARGUMENTS,
            "framing": FRAMING,
            "line_breaks": LINE_BREAKS,
            "blank_line_if_empty": Key(Flag(), "A call with no arguments has a blank line."),
        },
        "<tool_call><function=tide><parameter=port>Brest</parameter></function></tool_call>",
    ),
    "name_then_tags": Section(
        key_value.name_then_tags,
        {
            "call": CALL,
            "arguments": _TAG_ARGUMENTS,
            "framing": FRAMING,
            "line_breaks": LINE_BREAKS,
        },
        "<tool_call>tide<arg_key>port</arg_key><arg_value>Brest</arg_value></tool_call>",
    ),
}
