"""The keys for a turn that is a series of messages."""

from .call_keys import literal_key
from .kinds import Flag, Key, ListOf, Literal, Marker, Section
from .syntax import channels, messages

_CHANNEL_KEYS = {
    "start": literal_key("The token that starts a message."),
    "role": literal_key("The word after it."),
    "channel": literal_key("The token before a channel's name."),
    "thinking_channel": literal_key("The channel for reasoning."),
    "answer_channel": literal_key("The channel for the answer."),
    "call_channel": literal_key("The channel for calls, and for text before them."),
    "recipient": literal_key("What stands before a recipient."),
    "namespace": literal_key("What a recipient starts with if it is a tool."),
    "constrain": literal_key("The token before a content type."),
    "content_types": Key(ListOf(Literal(), 1), "Content types, the written one first.", True),
    "message": literal_key("The token between a header and its body."),
    "end": literal_key("The token that ends a message."),
    "end_of_call": literal_key("The token that ends a call."),
}

CHANNEL_SYNTAXES = {
    "channels": Section(
        channels.Channels,
        _CHANNEL_KEYS,
        '<|channel|>commentary to=functions.tide<|message|>{"port": "Brest"}<|call|>',
    ),
}

MESSAGES = Section(
    messages.Messages,
    {
        "start": Key(Marker(), "What starts each message. The prompt may write the first.", True),
        "names_author": Key(
            Flag(), "A name may stand before any header. For a call, the tool's is written."
        ),
        "thinking": Key(Marker(), "The header of reasoning."),
        "answers": Key(ListOf(Marker(), 1), "The headers of content, the written one first.", True),
        "before_calls": Key(Marker(), "The header of content that calls follow, if that differs."),
        "faulty": Key(ListOf(Marker()), "Headers that do not say what follows. It is content."),
        "dropped": Key(ListOf(Marker()), "The headers of messages that the client does not get."),
        "call_header": Key(
            Marker(allows=("name",)),
            "The header of a message that holds calls. Without it, a call's opener is its header.",
        ),
        "end": Key(Literal(distinct=False), "The token that ends a message.", required=True),
        "end_may_be_missing": Key(Flag(), "A header also ends the message before it."),
        "last_end_is_written": Key(
            Flag(), "The last message has `end` too, before the stop token."
        ),
    },
)

# A message holds whole calls, so these are the syntaxes that can mark each call by itself.
SYNTAXES_IN_MESSAGES = (
    "json_in_tags",
    "json_after_marker",
    "header_then_object",
    "nested_tags",
    "name_then_tags",
)
