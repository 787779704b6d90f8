"""Which of a release's parsers serves a run."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from playground.model.errors import MissingParserError

NO_PARSER = "none"
# By `tool` or `reasoning` and a parser's name, what older releases called that parser.
FormerNames = Mapping[tuple[str, str], tuple[str, ...]]


def maybe_first(
    kind: str, wanted: Iterable[str], has: list[str], former: FormerNames
) -> str | None:
    names = (each for name in wanted for each in (name, *former.get((kind, name), ())))
    return next((name for name in names if name in has), None)


def no_such_parser(title: str, kind: str, name: str, has: list[str]) -> MissingParserError:
    guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, has, 1))
    return MissingParserError(
        f"{title} has no {kind} parser named {name!r}.{guess} "
        f"It has: {', '.join([*has, NO_PARSER])}."
    )
