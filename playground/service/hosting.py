"""Whether strangers can reach the server, by which names, and what it may then load."""

import ipaddress
import os
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import NamedTuple

from playground.model.errors import InputError

DEFAULT_TOKENIZERS = ("HuggingFaceTB/SmolLM2-135M-Instruct", "HuggingFaceTB/SmolLM3-3B")
HOSTS_VARIABLE = "CHUNKSCOPE_ALLOWED_HOSTS"

_NAME_AND_PORT = re.compile(r"(?:\[([0-9a-f:.]{2,45})\]|([a-z0-9_.-]{1,254}))(?::\d{0,5})?")


class Names(NamedTuple):
    """The names that a server answers to, besides loopback's."""

    # Each is a name, `*.` and a domain, or `*`.
    listed: tuple[str, ...] = ()
    # A public server cannot know which addresses lead to it, and no other site can take one over.
    any_address: bool = False

    @property
    def allow_all(self) -> bool:
        return "*" in self.listed

    def is_own(self, name: str) -> bool:
        return self.is_trusted(name) or (self.any_address and _is_address(name))

    def is_trusted(self, name: str) -> bool:
        """Whether a page from there may use the server."""
        return is_loopback(name) or any(fnmatchcase(name, each) for each in self.listed)


def on_space() -> bool:
    """Whether this is a Hugging Face Space."""
    return bool(os.environ.get("SPACE_ID"))


def default_host() -> str:
    """Loopback, except on a Space, whose proxy connects from outside the container."""
    return "0.0.0.0" if on_space() else "127.0.0.1"


def is_public(host: str) -> bool:
    """Whether a server bound to `host` is public: on a Space, or anywhere but loopback."""
    return on_space() or not is_loopback(host)


def names_for(host: str, allowed: Iterable[str] = (), *, public: bool) -> Names:
    """For a server bound to `host`. A public one answers to any name until some are listed."""
    listed = listed_names(allowed)
    if not public:
        return Names(listed)
    if not listed:
        return Names(("*",))
    own = [host, socket.gethostname(), *os.environ.get("SPACE_HOST", "").split(",")]
    return Names((*listed, *filter(None, map(maybe_host_name, own))), any_address=True)


def listed_names(allowed: Iterable[str]) -> tuple[str, ...]:
    """Those of the command line and of the environment."""
    given = ",".join([*allowed, os.environ.get(HOSTS_VARIABLE, "")])
    return tuple(_listed_name(each.strip()) for each in given.split(",") if each.strip())


def maybe_host_name(authority: str) -> str | None:
    """The name or address in `name:port`, in the one spelling that is compared."""
    match = _NAME_AND_PORT.fullmatch(authority.strip().lower())
    if not match:
        return None
    name = match[1] or match[2].removesuffix(".")
    return str(ipaddress.ip_address(name)) if _is_address(name) else name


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


def _listed_name(given: str) -> str:
    """People paste a whole address as often as a name."""
    if given == "*":
        return given
    authority = given.split("://")[-1].partition("/")[0]
    if ":" in authority and _is_address(authority):
        authority = f"[{authority}]"
    name = maybe_host_name(authority.removeprefix("*."))
    if not name:
        raise InputError(
            f"{given!r} is not a host name to allow. Give one such as tools.example.com, "
            "or *.example.com for a whole domain."
        )
    return f"*.{name}" if authority.startswith("*.") else name


def _is_address(name: str) -> bool:
    with suppress(ValueError):
        ipaddress.ip_address(name)
        return True
    return False


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
