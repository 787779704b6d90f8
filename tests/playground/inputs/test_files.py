import codecs

import pytest

from playground.inputs.files import decode, read_file
from playground.model import limits
from playground.model.errors import InputError

TEXT = 'Zürich 東京 👋\r\n[note(text="a\rb")]\n'


@pytest.mark.parametrize("mark", ["", "\ufeff", "\ufeff\ufeff"], ids=["bare", "marked", "twice"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_every_unicode_encoding_gives_the_same_text(encoding, mark, tmp_path):
    path = tmp_path / "output.txt"
    path.write_bytes((mark + TEXT).encode(encoding))
    assert read_file(str(path)) == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\0\0\0\x18ftypmp42\0\0\0\0", "binary"),
        (b"\0\1\0\0\0\x0e\0\x80", "binary"),
        (b"SQLite format 3\0", "binary"),
        ("ああ a".encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (codecs.BOM_UTF8 + "Zürich".encode("cp1252"), "not UTF-8 text: byte 0xFC at offset 4"),
        (codecs.BOM_UTF16_LE + b"a\0\0\xdcb\0", "not UTF-16 text: byte 0x00 at offset 4"),
        ("Zürich".encode("cp1252"), "not UTF-8 text: byte 0xFC at offset 1"),
        ("cut".encode("utf-16")[:-1], "not UTF-16 text"),
    ],
)
def test_bytes_that_are_not_text_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-32"])
def test_a_file_marked_as_text_may_hold_a_nul(encoding):
    assert decode("a\0b".encode(encoding)) == "a\0b"


@pytest.mark.parametrize("text", ["", "a", "é", "ab", "abc", "東"])
def test_the_shortest_files_are_utf8(text):
    assert decode(text.encode()) == text


def test_a_huge_file_is_refused_by_name(tmp_path):
    path = tmp_path / "huge.txt"
    path.write_bytes(b"a" * (limits.MAX_FILE_BYTES + 100))
    with pytest.raises(InputError, match=r"huge\.txt' is over the limit of 2 MB"):
        read_file(str(path))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt' cannot be read: No such file"):
        read_file(str(tmp_path / "gone.txt"))
