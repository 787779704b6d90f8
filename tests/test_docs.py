"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from scripts.write_format_docs import current_files

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]}
EXAMPLES = [
    pytest.param(code, id=f"{path.name}-{number}")
    for path, text in sorted(PAGES.items())
    for number, code in enumerate(re.findall(r"(?ms)^```python\n(.*?)^```", text))
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_an_example_runs_and_its_assertions_hold(code):
    assert "assert " in code
    exec(code, {})


@pytest.mark.parametrize("path", sorted(PAGES), ids=lambda path: path.name)
def test_links_resolve(path):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", PAGES[path])
    assert [target for target in targets if not (path.parent / target).exists()] == []


def test_the_index_lists_every_page():
    index = ROOT / "docs" / "README.md"
    pages = {path.name for path in index.parent.glob("*.md")} - {index.name}
    assert pages - set(re.findall(r"\]\(([^)]+)\)", PAGES[index])) == set()


def test_what_follows_from_the_definitions_is_current():
    for path, text in current_files().items():
        assert path.read_text("utf-8") == text, "run: python -m scripts.write_format_docs"


def test_no_table_stands_twice():
    tables = [
        table for text in PAGES.values() for table in re.findall(r"(?m)(?:^\|.*\n){6,}", text)
    ]
    assert len(tables) == len(set(tables))
