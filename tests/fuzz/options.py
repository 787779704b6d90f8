"""Fuzzes engines' keys, sites and known failures. Run as `python -m tests.fuzz.options`.

The promise: each is refused with an `InputError`, or it is read. A key that is read names itself,
can be ordered, and is no path, since it becomes part of a folder's name. A site's address is read
as itself a second time, and has no login, query or fragment.
"""

import json
import re
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["playground"]):
    from playground.cli.known_failures import read_known
    from playground.engines import registry
    from playground.engines.host import versions
    from playground.service.share_site import read_site

from playground.model.errors import InputError
from tests.fuzz import seeds
from tests.fuzz.runner import fuzz


def check_key(text):
    try:
        engine = registry.get(text)
    except InputError:
        return
    assert re.fullmatch(r"[a-z.]+(@[0-9][0-9a-z.]*)?", engine.key)
    assert registry.get(engine.key).key == engine.key
    if engine.version:
        assert not versions.is_older(engine.version, engine.version)


def check_site(text):
    try:
        site = read_site(text)
    except InputError:
        return
    assert re.fullmatch(r"https?://[^/@?#\s]+/[^?#\s]*", site)
    assert len(site) > 2000 or read_site(site) == site


def check_known(data, file):
    file.write_bytes(data)
    try:
        known = read_known(str(file))
    except InputError:
        return
    assert all(isinstance(name, str) for name in known)
    json.dumps(known)


if __name__ == "__main__":
    texts = [*registry.KEYS, "vllm@v0.13", "sglang@0.5.3.post2+cu129", "llama.cpp@b7880"]
    texts.append(json.dumps({"version": 1, "known_failures": {"cases.jsonl::sign": "It differs."}}))
    texts += ["https://example.com:8443/a/index.html?b#c", "hf.co/spaces/a/b", "[::1]:80"]
    words = [*registry.KEYS, "@", ".post", ".dev", "rc", "+", "../", '"known_failures"']
    with tempfile.TemporaryDirectory() as folder:

        def check(data):
            check_key(seeds.as_text(data))
            check_site(seeds.as_text(data))
            check_known(data, Path(folder, "known.json"))

        fuzz("options", check, [text.encode() for text in texts], words, max_length=512)
