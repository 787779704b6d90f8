"""How people run Ollama."""

from playground.model.usage import Sign, Usage

USAGE = Usage(
    version_command="ollama --version",
    capture=(
        "start the server with `OLLAMA_DEBUG=2`, send the request again, and paste the log of "
        "that request"
    ),
    signs=(
        Sign(
            r"\S+:\S+\s+does not support (tools|thinking)",
            "The server refused the request, because the model names no parser for it, and its "
            "template has no place for it.",
            "Give the model a RENDERER and a PARSER in its Modelfile, or its own template.",
        ),
    ),
)
