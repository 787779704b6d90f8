import pytest

from tests.playground.inputs.reports.samples import GOT, WANTED, fence, read, texts

LINE = GOT.replace("\n", "")
A, B = fence(GOT), fence(WANTED)


@pytest.mark.parametrize(
    "body",
    [
        f"### Expected behavior\n{B}\n### Actual behavior\n{A}",
        f"### Actual behavior\n{A}\n### Expected behavior\nThe server returns:\n{B}",
        f"**Expected**\n{B}\n**Actual**\n{A}",
        f"Expected output:\n{WANTED}\nActual output:\n{GOT}",
        f"Expected\n{WANTED}\n\nGot\n{GOT}",
        f"It should be:\n{B}\nInstead:\n{A}",
        f"I expected to get this:\n{B}\nbut it is\n{A}",
        f"I expected a call, but got:\n{A}\ninstead of\n{B}",
        f"Instead of the expected call, it returns:\n{A}\nThe correct output is:\n{B}",
        f"This is not what I expected:\n{A}\nI want:\n{B}",
        f"Instead of\n{B}\nthe model writes\n{A}",
        f"{B}\nis what I expected, and\n{A}\nis what I got.",
        f"{B}\nThe above is what it should be.\n{A}",
        f"{B}\nThat is the expected output. Here is mine.\n{A}",
        f"### Expected behavior\n{B}\nBut it gives:\n{A}",
        f"### Expected vs. actual\nWanted:\n{B}\nSeen:\n{A}",
        f"<details><summary>Expected</summary>\n\n{B}\n</details>\n\n{A}",
        f"期望输出：\n{B}\n实际输出：\n{A}",
        fence(f"# expected\n{WANTED}\n\n# actual\n{GOT}"),
        fence(f"// what I get\n{GOT}\n// what I want\n{WANTED}", "json"),
        fence(f"Expected: {WANTED}\nActual:   {GOT}"),
        fence(f"--- Expected ---\n{WANTED}\n--- Got ---\n{GOT}"),
        fence(f"{WANTED}  # expected\n{GOT}  # actual"),
        fence(f"expected = {WANTED!r}\noutput = {GOT!r}", "python"),
        f"It should be parsed correctly, like this:\n{B}\nIt is not working:\n{A}",
        f"This output should be parsed as a call:\n{A}\nExpected:\n{B}",
    ],
)
def test_what_was_expected_is_told_from_what_came_out(body):
    report = read(body)
    assert (texts(report.outputs), texts(report.expected)) == ([GOT], [WANTED])


def test_a_table_and_a_sentence_tell_them_apart_too():
    wanted = WANTED.replace("\n", "")
    for body in (
        f"| Expected | Actual |\n|---|---|\n| `{wanted}` | `{LINE}` |",
        f"| | Text |\n|---|---|\n| expected | `{wanted}` |\n| actual | `{LINE}` |",
        f"I get `{LINE}` instead of `{wanted}`.",
    ):
        report = read(body)
        assert (texts(report.outputs), texts(report.expected)) == ([LINE], [wanted])
