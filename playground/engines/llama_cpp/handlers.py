"""The parsers that llama.cpp has for particular models, and what makes it pick them.

It looks for telltale strings in the template's source. Newer builds derive a parser from any other
template, and older ones have only these.
"""

from typing import NamedTuple

from parsers.inspection import Format, get_format


class Handler(NamedTuple):
    # What some build looks for, besides the format's own markers.
    signs: tuple[str, ...] = ()
    # What its parser expects before the assistant's turn, and after one.
    header: str = "<|role|>assistant\n"
    end: str = ""
    # Special tokens that llama.cpp's converter makes ordinary in the GGUF file, for that parser.
    visible: tuple[str, ...] = ()


_HANDLERS = {
    "apertus": Handler(("<|system_start|>",)),
    "cohere_command3": Handler(("<|END_THINKING|><|START_ACTION|>",)),
    "deepseek_v31": Handler(("message['prefix'] is defined and message['prefix'] and thinking",)),
    "deepseek_v32": Handler(("dsml_token",), "<｜Assistant｜>"),
    "gemma4": Handler(
        ("'<|tool_call>call:'", "{#- OpenAI Chat Completions:"),
        "<|turn>model\n",
        visible=('<|"|>',),
    ),
    "glm45": Handler(("[gMASK]<sop>",)),
    "glm47": Handler(("[gMASK]<sop>",)),
    "granite": Handler(("elif thinking",)),
    "harmony": Handler((), "<|start|>assistant", "<|end|>"),
    "kimi_k2": Handler(
        ("<|im_system|>tool_declare<|im_middle|>", "## Return of"),
        "<|im_assistant|>assistant<|im_middle|>",
    ),
    "lfm2": Handler(
        ("List of tools: <|tool_list_start|>[", "]<|tool_list_end|>"), "<|im_start|>assistant\n"
    ),
    "llama3_function": Handler(("<|start_header_id|>",)),
    "llama3_json": Handler(("<|start_header_id|>ipython<|end_header_id|>",)),
    "minimax_m2": Handler(("]~!b[",), "]~b]ai\n"),
    "mistral": Handler(("[SYSTEM_PROMPT]",), ""),
    "qwen3_coder": Handler(("<function>", "<parameters>")),
}


def handler_for(format: Format) -> Handler:
    """A user's own format has that of a built-in one whose calls are spelled the same."""
    if not format.definition:
        return _HANDLERS.get(format.name, Handler())
    alike = (name for name in _HANDLERS if get_format(name).spelling == format.spelling)
    return _HANDLERS.get(next(alike, ""), Handler())
