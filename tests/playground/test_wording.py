"""What may reach the page is said in its words, and not in the command line's."""

import ast
import re
from pathlib import Path

import pytest

from playground.inputs.chunking import read_chunking
from playground.model.errors import InputError

ROOT = Path(__file__).resolve().parents[2]
COMMAND_LINE = re.compile(r"(?<![\w-])--[a-z]|\b(chars|markers|tokens|random|cuts):[0-9A-Z]")
# These flags are right on the page too: they are a server's, or part of a command to copy.
MEANT = re.compile(
    r"--(tool-call-parser|reasoning-parser|enable-auto-tool-choice)|chunkscope \w+.*"
    r"|start the server with --.*"
)
TERMINAL_ONLY = ("cli", "exports", "plugins", "proxy")


def sentences(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
        if is_text and node not in docstrings and " " in node.value:
            yield node.value


def test_no_shared_sentence_names_a_flag_or_spells_a_chunking():
    files = [*ROOT.glob("playground/**/*.py"), *ROOT.glob("parsers/**/*.py")]
    shared = [path for path in files if path.relative_to(ROOT).parts[1] not in TERMINAL_ONLY]
    shared = [path for path in shared if path.name != "usage.py"]  # Its flags are a server's.
    said = [sentence for path in shared for sentence in sentences(path)]
    assert len(said) > 500
    assert [each for each in said if COMMAND_LINE.search(MEANT.sub("", each))] == []


@pytest.mark.parametrize("kind", ["chars", "markers", "tokens", "random", "cuts"])
def test_a_bad_number_in_the_picker_is_refused_without_a_spelling(kind):
    with pytest.raises(InputError, match="needs") as refusal:
        read_chunking(f"{kind}:x")
    assert not COMMAND_LINE.search(str(refusal.value))


def test_a_typed_rule_without_its_number_is_shown_the_spelling():
    with pytest.raises(InputError, match="Write it as chars:N"):
        read_chunking("chars")
