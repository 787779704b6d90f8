"""How people run vLLM."""

from playground.model.usage import Sign, Usage

USAGE = Usage(
    version_command="pip show vllm",
    capture=(
        'send the same request with `"return_token_ids": true, "logprobs": true`, and paste '
        "the whole reply"
    ),
    tool_flag="--tool-call-parser",
    reasoning_flag="--reasoning-parser",
    companion_flag="--enable-auto-tool-choice",
    signs=(
        Sign(
            r"tool.choice\S* requires --(enable-auto-tool-choice|tool-call-parser)",
            "The server refused the request, because it was started with no tool parser.",
            "Start it with --enable-auto-tool-choice and --tool-call-parser.",
        ),
        Sign(
            r"invalid tool call parser: ",
            "The server has no tool parser of that name.",
            "Use one of the names that the error lists, or a release that has the parser.",
        ),
        Sign(
            r"could not locate [\w /-]{1,40} in the tokenizer",
            "The parser's markers are not in the model's tokenizer, so it is for another model.",
            "Use the parser that goes with the model.",
        ),
    ),
)
