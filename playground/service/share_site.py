"""The address of the static site that share links open on. It is never contacted."""

import os
import re
from urllib.parse import SplitResult, quote, urlsplit

from playground.model.errors import InputError
from playground.service.hosting import is_loopback

VARIABLE = "CHUNKSCOPE_SITE"

_HUB_NAMES = ("huggingface.co", "www.huggingface.co", "hf.co")
_AUTHORITY = re.compile(r"(?:[\w-]+(?:\.[\w-]+)*\.?|\[[0-9a-f:.]+\])(?::\d+)?")
_SPACE_PATH = re.compile(r"/spaces/([\w.-]+)/([\w.-]+)(?:/.*)?", re.ASCII)
# No label of a host name is longer, so the Hub makes up a shorter one.
_LONGEST_LABEL = 63
_LONGEST_ADDRESS = 2000


def maybe_site() -> str | None:
    """The address that the operator gave, ready for a fragment to follow it."""
    given = os.environ.get(VARIABLE, "").strip()
    try:
        return read_site(given) if given else None
    except InputError as error:
        raise InputError(f"{VARIABLE}: {error}") from None


def read_site(given: str) -> str:
    """People paste it from an address bar, with any query or link, or type it without a scheme."""
    address = re.split("[?#]", given.strip(), maxsplit=1)[0]
    parts = _split(address)
    if parts.hostname in _HUB_NAMES:
        return _space_itself(parts.path)
    # A page's name stays, since a bucket of files has nothing at the address of its folder.
    is_a_page = parts.path.lower().endswith((".html", ".htm"))
    path = parts.path if is_a_page else f"{parts.path.rstrip('/')}/"
    return f"{parts.scheme}://{parts.netloc.lower()}{quote(path, safe='/%:@+,=')}"


def _split(address: str) -> SplitResult:
    if len(address) > _LONGEST_ADDRESS:
        raise _refusal(f"is over the limit of {_LONGEST_ADDRESS:,} characters")
    has_scheme = "://" in address
    try:
        parts = urlsplit(address if has_scheme else f"https://{address}")
        host, port = parts.hostname or "", parts.port
    except ValueError:
        raise _refusal("has no valid host and port") from None
    if parts.scheme not in ("http", "https"):
        raise _refusal("must start with https:// or http://")
    if "@" in parts.netloc:
        raise _refusal("holds a login, which every link would give away")
    if not address.isprintable() or "\\" in address:
        raise _refusal("holds a backslash or a control character")
    # A lone word is more likely the site's folder than its host.
    is_a_host = has_scheme or "." in host or port or is_loopback(host)
    if not (is_a_host and _AUTHORITY.fullmatch(parts.netloc.lower())) or port == 0:
        raise _refusal("has no valid host and port")
    return parts._replace(scheme="http") if not has_scheme and is_loopback(host) else parts


def _space_itself(path: str) -> str:
    """The Hub's page hands a fragment to the Space's frame only once, so links go past it."""
    if not (found := _SPACE_PATH.fullmatch(path)):
        raise _refusal("names no Space", "https://huggingface.co/spaces/USER/NAME")
    label = re.sub("[^a-z0-9]+", "-", f"{found[1]}-{found[2]}".lower()).strip("-")
    if len(label) > _LONGEST_LABEL:
        raise _refusal(
            "names a Space whose own address cannot be told from so long a name",
            "https://USER-NAME.static.hf.space/, which “Embed this Space” shows",
        )
    return f"https://{label}.static.hf.space/"


def _refusal(fault: str, example: str = "https://example.com/chunkscope/") -> InputError:
    """It does not quote the address, which may hold a password."""
    return InputError(f"The site's address {fault}. Give one such as {example}")
