import codecs

import pytest

from playground.inputs.files import decode, read_file
from playground.model import limits
from playground.model.errors import InputError

TEXT = 'Zürich 東京 👋\r\n[note(text="a\rb")]\n'


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
        codecs.BOM_UTF32_LE + TEXT.encode("utf-32-le"),
        codecs.BOM_UTF32_BE + TEXT.encode("utf-32-be"),
    ],
    ids=["utf-8", "utf-8-bom", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"],
)
def test_every_declared_encoding_gives_the_same_text(data, tmp_path):
    path = tmp_path / "output.txt"
    path.write_bytes(data)
    assert read_file(str(path)) == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        ("plain".encode("utf-16-le"), "UTF-16 without a byte order mark"),
        ("Zürich".encode("cp1252"), "not UTF-8 text: byte 0xFC at offset 1"),
        ("cut".encode("utf-16")[:-1], "not UTF-16 text"),
    ],
)
def test_bytes_that_are_not_text_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        decode(data)


def test_a_huge_file_is_refused_by_name(tmp_path):
    path = tmp_path / "huge.txt"
    path.write_bytes(b"a" * (limits.MAX_FILE_BYTES + 100))
    with pytest.raises(InputError, match=r"huge\.txt' is over the limit of 2 MB"):
        read_file(str(path))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt' cannot be read: No such file"):
        read_file(str(tmp_path / "gone.txt"))
