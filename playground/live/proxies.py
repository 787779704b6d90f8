"""Which of the environment's proxies a request goes through."""

import ipaddress
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass


class Proxy(NamedTuple):
    url: str
    # What messages call it, since its URL may hold a password.
    name: str


def maybe_proxy(url: str) -> Proxy | None:
    """A server on this machine is always reached directly, so that its key goes nowhere else."""
    parts, proxies = urlsplit(url), getproxies()
    scheme = next((each for each in (parts.scheme, "all") if proxies.get(each)), None)
    host = (parts.hostname or "").removesuffix(".")
    if scheme is None or _is_direct(host, proxies.get("no", "")):
        return None
    if proxy_bypass(parts.netloc.rpartition("@")[2]):
        return None
    address = proxies[scheme] if "://" in proxies[scheme] else f"http://{proxies[scheme]}"
    return Proxy(address, f"the proxy in {scheme.upper()}_PROXY")


def _is_direct(host: str, no_proxy: str) -> bool:
    """`proxy_bypass` knows the names in `NO_PROXY`, but not its networks."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    for entry in no_proxy.split(","):
        with suppress(ValueError):
            if address in ipaddress.ip_network(entry.strip(), strict=False):
                return True
    address = getattr(address, "ipv4_mapped", None) or address
    # Servers print 0.0.0.0 as their own address, and people copy it.
    return address.is_loopback or address.is_unspecified
