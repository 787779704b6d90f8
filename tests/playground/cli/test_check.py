import json
from pathlib import Path

import pytest

CASES = Path(__file__).parents[2] / "cases"


def case(arguments, **rest):
    expected = {"tool_calls": [{"name": "f", "arguments": arguments}]}
    return json.dumps(
        {"id": "mine", "output": "[f(n=1, s='\u2028')]", "expected": expected, **rest},
        ensure_ascii=False,
    )


GOOD = case({"s": "\u2028", "n": 1})


@pytest.mark.parametrize("path", sorted(CASES.glob("*.jsonl")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_the_bundled_cases_pass(chunkscope, path):
    done = chunkscope("check", path)
    assert (done.returncode, done.stdout) == (
        0,
        f"{len(path.read_bytes().splitlines())} passed, 0 failed\n",
    )


def test_bad_lines_are_reported_by_number_and_the_rest_still_run(chunkscope):
    lines = [
        GOOD,
        "{oops",
        "",
        case({"n": 1.0, "s": "\u2028"}),
        "[]",
        case({}, format="x"),
        case({}, chunks=["a"]),
        GOOD,
    ]
    done = chunkscope("check", "-", "--json", stdin="\ufeff" + "\r\n".join(lines))
    report = json.loads(done.stdout)
    assert (done.returncode, report["passed"]) == (1, 2)
    problems = {failure["line"]: failure["problem"] for failure in report["failures"]}
    wanted = {
        2: "Invalid JSON",
        4: "arguments of call 0",
        5: "JSON object",
        6: "Unknown format",
        7: "join to",
    }
    assert problems.keys() == wanted.keys()
    assert all(wanted[line] in problem for line, problem in problems.items())


def test_failures_are_a_table(chunkscope):
    done = chunkscope("check", "-", stdin=f"{GOOD}\n{case({'n': True})}")
    assert "line 2" in done.stdout
    assert done.stdout.endswith("1 passed, 1 failed\n")


def test_an_empty_file_is_refused(chunkscope):
    assert chunkscope("check", "-", stdin="\n").returncode == 2
