"""How people run SGLang."""

from playground.model.usage import Sign, Usage

USAGE = Usage(
    version_command="pip show sglang",
    capture=(
        "start the server with `--log-requests --log-requests-level 3`, send the request again, "
        "and paste the output's text from the log"
    ),
    tool_flag="--tool-call-parser",
    reasoning_flag="--reasoning-parser",
    signs=(
        Sign(
            r"argument --(tool-call|reasoning)-parser: invalid choice|Unsupported tool_call_parser",
            "The server has no parser of that name.",
            "Use one of the names that the error lists, or a release that has the parser.",
        ),
    ),
)
