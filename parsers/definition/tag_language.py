"""The keys of the call syntaxes that put each argument between tags."""

from ..spelling import Verbatim
from .call_keys import (
    CALL,
    FRAMING,
    LINE_BREAKS,
    NAMING,
    WORD,
    WRAPPER,
    pair_key,
)
from .kinds import Flag, Key, ListOf, Literal, Marker, Section
from .syntax import elements, json_bodies, key_value, tag_arguments

_TYPES = Section(
    tag_arguments.Types,
    {
        "string": Key(WORD, "What {type} says of a string. Anything else means JSON."),
        "other": Key(WORD, "What is written for other values, if not their JSON type."),
    },
)

_VERBATIM = Section(
    Verbatim,
    {
        "open": Key(Literal(), "The marker that opens it.", required=True),
        "close": Key(Literal(), "The marker that closes it.", required=True),
    },
)

_TAG_ARGUMENTS = Key(
    Section(
        tag_arguments.Arguments,
        {
            "open": Key(Marker(("key",), ("type",)), "The tag that holds the key.", required=True),
            "type_tag": Key(
                Marker(("type",)),
                "A tag that may follow the key's and name a type, such as `integer` or "
                "`array[string]`. It decides where the schema leaves a choice. It is not written.",
            ),
            "value_open": Key(Marker(), "A second tag, if one stands before the value."),
            "close": Key(
                Marker(allows=("key",)),
                "The tag after the value. It may repeat the key.",
                required=True,
            ),
            "on_own_lines": Key(Flag(), "One newline at each end of a value is not part of it."),
            "verbatim": Key(
                _VERBATIM,
                "Markers inside a value, such as CDATA's, between which all is text. They are "
                "written around a value that holds `<`, `&` or a newline.",
            ),
            "json_values": Key(Flag(), "Every value is JSON, so a string has quotes."),
            "entities": Key(Flag(), "XML's entities in a value, such as `&amp;`, are decoded."),
            "types": Key(_TYPES, "What {type} means. Without it, the tool's schema decides."),
            "guess_types": Key(Flag(), "With no {type} and no schema, try JSON before text."),
            "nested_in": Key(ListOf(WORD), "Keys that may wrongly hold all the arguments."),
            "json": pair_key("Tags that may hold all the arguments as JSON.", required=False),
        },
    ),
    "The tags around each argument. Values are raw text.",
    required=True,
)

_ELEMENTS = Key(
    Section(
        elements.Elements,
        {
            "open": Key(Marker(("key",)), "The tag that opens an element.", required=True),
            "close": Key(Marker(("key",)), "The tag that closes it, with the same key.", True),
            "item": Key(WORD, "The key of each entry of a list. The usual one is `item`."),
        },
    ),
    "The tags around each value, at any depth. The tool's schema gives the types.",
    required=True,
)

_JSON_BODY = Section(
    json_bodies.JsonBody,
    {
        "name": Key(ListOf(WORD, 1), "Its keys for the tool's name."),
        "arguments": Key(ListOf(WORD, 1), "Its keys for the arguments."),
        "may_be_list": Key(Flag(), "An array of such objects is read too."),
    },
)

_MAYBE_WRAPPER = WRAPPER._replace(required=False)
_NAMED_CALL = {
    "wrapper": _MAYBE_WRAPPER,
    "wrapper_per_call": Key(Flag(), "The template gives each call its own wrapper."),
    "call": pair_key("The tags around each call.", NAMING),
    "empty_call": Key(NAMING, "One tag that is a whole call, with no arguments."),
}
_LAYOUT = {
    "framing": FRAMING,
    "line_breaks": LINE_BREAKS,
    "calls_on_one_line": Key(Flag(), "It writes those newlines only outside a call's own tags."),
}

TAG_SYNTAXES = {
    "nested_tags": Section(
        key_value.nested_tags,
        {
            **_NAMED_CALL,
            "arguments": _TAG_ARGUMENTS,
            "json_body": Key(
                _JSON_BODY, "The wrapper may hold a call as a JSON object. It is not written."
            ),
            **_LAYOUT,
            "blank_line_if_empty": Key(Flag(), "A call with no arguments has a blank line."),
        },
        "<tool_call><function=tide><parameter=port>Brest</parameter></function></tool_call>",
    ),
    "name_then_tags": Section(
        key_value.name_then_tags,
        {
            "wrapper": _MAYBE_WRAPPER,
            "call": CALL,
            "name_close": Key(Marker(), "A marker after the name."),
            "arguments": _TAG_ARGUMENTS,
            "json_body": Key(
                _JSON_BODY, "A JSON object may stand for the name and tags. It is not written."
            ),
            "framing": FRAMING,
            "line_breaks": LINE_BREAKS,
        },
        "<tool_call>tide<arg_key>port</arg_key><arg_value>Brest</arg_value></tool_call>",
    ),
    "tags_named_by_key": Section(
        key_value.nested_tags,
        {**_NAMED_CALL, "arguments": _ELEMENTS, **_LAYOUT},
        '<invoke name="tide"><ports><item>Brest</item><item>Cork</item></ports></invoke>',
    ),
}
