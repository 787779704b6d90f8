"""How a mistake in a definition is reported: by the key's path, with the valid choices."""

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST_QUOTE = 80


def mistake(path: str, problem: str) -> ValueError:
    return ValueError(f"In the format's definition, {quoted(path)} {problem}.")


def quoted(given: object) -> str:
    text = repr(given)
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…"


def choose_from(choices: Iterable[str], given: object = None) -> str:
    names = list(choices)
    near = get_close_matches(given[:_LONGEST_QUOTE], names, 1) if isinstance(given, str) else []
    return f"Choose from: {', '.join(names)}" + "".join(f". The nearest is {n}" for n in near)
