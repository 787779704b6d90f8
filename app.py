"""Start the playground. This is the file that Hugging Face Spaces runs."""

import os
import sys

from playground.model.errors import InputError
from playground.service.hosting import default_host
from playground.ui.server import serve

if __name__ == "__main__":
    try:
        serve(os.environ.get("GRADIO_SERVER_NAME") or default_host(), None)
    except InputError as error:
        sys.exit(f"chunkscope: {error}")
