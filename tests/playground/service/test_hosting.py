import pytest

from playground.model.errors import InputError
from playground.service import hosting


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    monkeypatch.delenv("SPACE_ID", raising=False)
    monkeypatch.delenv("CHUNKSCOPE_TOKENIZERS", raising=False)


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "localhost", "::1", "[::1]"])
def test_loopback_is_local(host):
    assert not hosting.is_public(host)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "localhost.example"])
def test_any_other_address_is_public(host):
    assert hosting.is_public(host)


def test_only_a_space_is_public_by_default(monkeypatch):
    assert not hosting.is_public(hosting.default_host())
    monkeypatch.setenv("SPACE_ID", "someone/chunkscope")
    assert hosting.default_host() == "0.0.0.0"
    assert hosting.is_public("127.0.0.1")


def test_only_a_public_server_refuses_unlisted_tokenizers():
    hosting.check_tokenizer("./mine", public=False)
    hosting.check_tokenizer("HuggingFaceTB/SmolLM3-3B", public=True)
    hosting.check_tokenizer(None, public=True)
    with pytest.raises(InputError, match="only these tokenizers: HuggingFaceTB/SmolLM2"):
        hosting.check_tokenizer("./mine", public=True)


def test_the_operator_replaces_the_list(monkeypatch):
    monkeypatch.setenv("CHUNKSCOPE_TOKENIZERS", "one/a, two/b,")
    assert hosting.listed_tokenizers() == ("one/a", "two/b")
    monkeypatch.setenv("CHUNKSCOPE_TOKENIZERS", "")
    with pytest.raises(InputError, match="no tokenizers"):
        hosting.check_tokenizer("HuggingFaceTB/SmolLM3-3B", public=True)
