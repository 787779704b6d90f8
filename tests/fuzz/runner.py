"""Starts libFuzzer on a harness, with its seeds, words, corpus and crashes under `.fuzz/`."""

import hashlib
import sys

import atheris

from tests.fuzz.seeds import ROOT

# Some inputs may take two seconds by design, and instrumented code is several times slower.
SECONDS_TO_HANG = 20


def fuzz(name, check, seeds, words, *, max_length, **options):
    """Flags on the command line override these. A path there is run in place of the corpus."""
    home = ROOT / ".fuzz" / name
    corpus = home / "corpus"
    corpus.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (corpus / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
    dictionary = home / "words.dict"
    dictionary.write_text("".join(f'"{_escaped(word)}"\n' for word in sorted(set(words))))
    defaults = [
        f"-artifact_prefix={home}/",
        f"-dict={dictionary}",
        f"-max_len={max_length}",
        f"-timeout={SECONDS_TO_HANG}",
        "-print_final_stats=1",
    ]
    given = sys.argv[1:]
    paths = [str(corpus)] if all(argument.startswith("-") for argument in given) else []
    atheris.Setup([sys.argv[0], *defaults, *given, *paths], check, **options)
    atheris.Fuzz()


def _escaped(word):
    return "".join(f"\\x{byte:02x}" for byte in word.encode(errors="surrogatepass"))
