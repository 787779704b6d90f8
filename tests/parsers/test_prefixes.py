"""Our own partial matching, against the `regex` package's."""

import random
import re

import pytest
import regex

from parsers.machine.prefixes import unfinished

ATOMS = ["a", "b", r"\|", "[ab]", r"[^\]a]", r"[^\s\S]", "abab"]
COUNTS = ["", "", "", "?", "{0,2}", "{1,3}", "{2,3}"]


def random_source(rng, depth=2):
    def item():
        nested = depth and rng.random() < 0.3
        atom = f"(?:{random_source(rng, depth - 1)})" if nested else rng.choice(ATOMS)
        return atom + rng.choice(COUNTS)

    options = rng.randint(1, 2)
    return "|".join("".join(item() for _ in range(rng.randint(1, 3))) for _ in range(options))


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_an_independent_partial_match(seed):
    rng = random.Random(seed)
    for _ in range(150):
        source = random_source(rng)
        ours, theirs = re.compile(unfinished(source)), regex.compile(f"(?:{source})(*FAIL)")
        for _ in range(30):
            text = "".join(rng.choices("aab|]", k=rng.randint(1, 7)))
            assert bool(ours.match(text)) == bool(theirs.match(text, partial=True)), (source, text)


@pytest.mark.parametrize(
    ("text", "waits"), [("<", True), ("<key", True), ("<key>", False), ("<key>x", False)]
)
def test_a_lazy_run_waits_no_longer_than_a_greedy_one(text, waits):
    assert bool(re.match(unfinished("<[^>]{1,9}?>"), text)) == waits


def test_a_long_literal_waits_at_every_character():
    word = "tide" * 200
    waits = re.compile(unfinished(word)).match
    assert all(waits(word[:length]) for length in range(1, len(word)))
    assert not waits(word)
