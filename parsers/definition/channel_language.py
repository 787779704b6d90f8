"""The keys of the call syntaxes in which a turn is a series of messages."""

from .call_keys import (
    literal_key,
)
from .kinds import Key, ListOf, Literal, Section
from .syntax import channels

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
