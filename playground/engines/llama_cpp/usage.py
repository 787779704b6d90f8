"""How people run llama.cpp's server."""

from playground.model.usage import Sign, Usage

USAGE = Usage(
    version_command="llama-server --version",
    capture=(
        "start the server with `--special`, send the request to `/apply-template` and that "
        "reply to `/completion`, and paste what comes back"
    ),
    template_place="`chat_template` in the reply of `/props`",
    checks_schemas=True,
    signs=(
        Sign(
            r"(?:what\(\): +|\"message\": ?\")Invalid diff: ",
            "Its parse of more of the output took back what it had already sent, so it gave up.",
            "Try a later build, or a request without streaming.",
            "parser",
        ),
        Sign(
            r"param requires --jinja|--no-jinja",
            "The server does not use the model's chat template, so it has no tool parser.",
            "Start it with --jinja.",
        ),
    ),
    generic_call=Sign(
        r'\s*\{\s*"tool_?calls?"\s*:',
        "This call is in llama.cpp's generic format, which the server itself asks for when it "
        "does not know the chat template's.",
        "Look for 'Chat format: Generic' in the log, and try a template that supports tools.",
    ),
)
