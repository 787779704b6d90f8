"""Whether strangers can reach the server, and what it may then load."""

import ipaddress
import os

from playground.model.errors import InputError

DEFAULT_TOKENIZERS = ("HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM3-3B")


def on_space() -> bool:
    """Whether this is a Hugging Face Space."""
    return bool(os.environ.get("SPACE_ID"))


def default_host() -> str:
    """Loopback, except on a Space, whose proxy connects from outside the container."""
    return "0.0.0.0" if on_space() else "127.0.0.1"


def is_public(host: str) -> bool:
    """Whether a server bound to `host` is public: on a Space, or anywhere but loopback."""
    return on_space() or not _is_loopback(host)


def listed_tokenizers() -> tuple[str, ...]:
    """The tokenizers that the page offers, and the only ones that a public server loads."""
    listed = os.environ.get("CHUNKSCOPE_TOKENIZERS")
    if listed is None:
        return DEFAULT_TOKENIZERS
    return tuple(name.strip() for name in listed.split(",") if name.strip())


def check_tokenizer(name: str | None, *, public: bool) -> None:
    """Refuse a tokenizer that a public server's operator has not listed."""
    listed = listed_tokenizers()
    if public and name and name.strip() not in listed:
        choices = f"only these tokenizers: {', '.join(listed)}" if listed else "no tokenizers"
        raise InputError(f"This public server loads {choices}. Run Chunkscope locally for others.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
