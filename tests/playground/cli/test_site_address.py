"""The address that share links open on."""

import pytest

from playground.cli import main
from playground.cli.serve import configure_site
from playground.model.errors import InputError
from playground.service.share_site import VARIABLE, maybe_site, read_site

SPACE = "https://ada-l-chunk-scope-1-0.static.hf.space/"


@pytest.mark.parametrize(
    ("given", "site"),
    [
        ("https://example.com", "https://example.com/"),
        (" Example.com/Tools/scope\n", "https://example.com/Tools/scope/"),
        ("HTTP://example.com:8080/a//", "http://example.com:8080/a/"),
        ("example.com/a/index.html?next=http://b#v1.abc", "https://example.com/a/index.html"),
        ("https://example.com/my site/%C3%A9", "https://example.com/my%20site/%C3%A9/"),
        ("https://example.com/@ada#v1." + "a" * 9000, "https://example.com/@ada/"),
        ("localhost:8000", "http://localhost:8000/"),
        ("[::1]:8000/a", "http://[::1]:8000/a/"),
        ("http://intranet", "http://intranet/"),
        ("huggingface.co/spaces/Ada-L/Chunk_scope-1.0", SPACE),
        ("https://hf.co/spaces/Ada-L/Chunk_scope-1.0/tree/main?logs=build", SPACE),
        (SPACE, SPACE),
    ],
    ids=lambda value: value[:40],
)
def test_an_address_is_read_as_people_paste_it(given, site):
    assert read_site(given) == site


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        ("ftp://example.com", "must start with https://"),
        ("file:///srv/site/index.html", "must start with https://"),
        ("https://ada:hunter2@example.com", "holds a login"),
        ("ada:hunter2@example.com/site", "holds a login"),
        ("https://ada:hunter2/@example.com", "no valid host"),
        ("javascript:alert(1)", "no valid host"),
        ("https://", "no valid host"),
        ("https://example.com:99999", "no valid host"),
        ("https://exa mple.com", "no valid host"),
        ("out", "no valid host"),
        ("./out", "no valid host"),
        ("/srv/site", "no valid host"),
        ("https://example.com/\x1b[2J", "control character"),
        ("huggingface.co/spaces/ada", "names no Space"),
        ("huggingface.co/spaces/ada/" + "a" * 60, "Embed this Space"),
        ("example.com/" + "a" * 2000, "limit of 2,000"),
    ],
    ids=lambda value: value[:40],
)
def test_a_bad_address_is_refused_and_not_quoted(given, fault):
    with pytest.raises(InputError, match=fault) as refusal:
        read_site(given)
    assert "hunter2" not in str(refusal.value)


def test_the_flag_overrides_the_variable(monkeypatch):
    monkeypatch.setenv(VARIABLE, "example.com")
    for flag, site in [(None, "https://example.com/"), (SPACE, SPACE), ("", None)]:
        configure_site(flag)
        assert maybe_site() == site


@pytest.mark.parametrize("command", [["serve"], ["proxy", "--upstream", "http://127.0.0.1:9"]])
@pytest.mark.parametrize("flag", [[], ["--site", "ftp://example.com"]], ids=["variable", "flag"])
def test_a_mistake_stops_the_start(command, flag, monkeypatch, capsys):
    monkeypatch.setenv(VARIABLE, "" if flag else "ftp://example.com")
    assert main([*command, *flag]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert "The site's address must start with https://" in line
    assert (VARIABLE in line) == (not flag)
