"""The script that an exported HTML file carries."""

from playground.exports.html import BUNDLE
from scripts.bundle_stepper import first_line


def test_it_was_made_from_the_present_sources():
    assert BUNDLE.read_text("utf-8").startswith(first_line()), "Run `make bundle`."


def test_nothing_in_it_ends_or_hides_its_script_element():
    script = BUNDLE.read_text("utf-8").lower()
    assert [text for text in ("</script", "<!--") if text in script] == []
