"""A file of cases may be JSON lines or an array."""

import json

import pytest

from playground.model.errors import InputError
from playground.model.settings import Settings
from playground.service.cases import check_cases

CASES = [{"output": text, "expected": {"content": "a"}} for text in "ab"]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (json.dumps(CASES), [1, 1]),
        (json.dumps(CASES, indent=1).replace("\n", "\r\n") + "\r\n", [2, 8]),
        ("\n".join(json.dumps(case, indent=1) for case in CASES), [1, 7]),
    ],
)
def test_each_case_is_run_and_has_its_line(text, lines):
    checked = list(check_cases(text, Settings()))
    assert [case["line"] for case in checked] == lines
    assert [case["problem"] is None for case in checked] == [True, False]


def test_a_damaged_array_is_one_mistake():
    with pytest.raises(InputError, match="line 3, column 12"):
        list(check_cases(json.dumps(CASES, indent=1).replace(":", "", 1), Settings()))
