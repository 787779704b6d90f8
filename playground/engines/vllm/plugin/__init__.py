"""The adapter that runs inside vLLM. Only `register` may be used without vLLM."""

from collections.abc import Sequence

from playground.plugins.runtime.catalog import Entry


def register(entries: Sequence[Entry]) -> None:
    """Nothing is registered in a release that cannot be served, so its server does not start."""
    from . import release

    release.check()
    from . import classes

    if release.HAS_ONE_PARSER:
        from . import unified

        unified.install()
    if not release.HAS_STREAM_PROCESSOR:
        from . import relay

        relay.install()
    for entry in entries:
        classes.register(entry)
