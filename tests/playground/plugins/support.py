"""Reads a plugin without running it."""

import base64
import io
import json
import zipfile


def manifest_of(path):
    """The format behind each parser's name."""
    text = path.read_text().partition('ARCHIVE = """')[2].partition('"""')[0]
    archive = zipfile.ZipFile(io.BytesIO(base64.b64decode(text)))
    [name] = [name for name in archive.namelist() if name.endswith("/manifest.json")]
    return json.loads(archive.read(name))["formats"]
