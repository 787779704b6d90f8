"""Start the playground. This is the file that Hugging Face Spaces runs."""

import os

from playground.service.hosting import default_host
from playground.ui.server import serve

if __name__ == "__main__":
    serve(os.environ.get("GRADIO_SERVER_NAME") or default_host(), None)
