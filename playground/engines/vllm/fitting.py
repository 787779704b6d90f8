"""Works out the model that wrote an output: its tokenizer, prompt and template options."""

import inspect
import re
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from .backend import Backend, Renderer
from .parts import Parts
from .release import parser_class
from .server import PROMPT_START, Exchange, Server
from .vocabulary import (
    HUNYUAN_IDS,
    HarmonyTokenizer,
    HunyuanTokenizer,
    MistralTokenizer,
    Tokenizer,
    any_of,
)

OUR_PLUGIN = "chunkscope_"
ANY_STOP = "<|end of turn|>"
MISTRAL_CALLS = "[TOOL_CALLS]"
# K2 Horizon names its thinking block after the request's effort.
K2_EFFORTS = {"ifm|think_fast>": "medium", "ifm|think_faster>": "low"}
BEAM_START = "<|start|>assistant"
TRIAL_TOOL = {"type": "function", "function": {"name": "f", "description": "", "parameters": {}}}
# What reasoning parsers have called the markers of the thinking block, newest first.
THINKING_MARKERS = (
    ("reasoning_start_str", "reasoning_end_str"),
    ("start_token", "end_token"),
    ("think_start_token", "think_end_token"),
)
# The tokens that were added for each pair of parsers and set of markers.
FITTED: dict[str, tuple[list[str], list[str]]] = {}
MAX_FITTED = 256


class Model:
    def __init__(self, job: Any) -> None:
        self.job = job
        self.names = job["tool_parser"], job["reasoning_parser"]
        self.has_our_plugin = any((name or "").startswith(OUR_PLUGIN) for name in self.names)
        # Our plugin looks for the token that ends a turn, which a format need not name.
        self.stop: str | None = job["stop"] or (ANY_STOP if self.has_our_plugin else None)
        self.notes: list[str] = []
        self.chunks = list(job["chunks"])
        if "kimi_k3" in self.names and {"cohere_command3", "cohere_command4"} & set(self.names):
            raise ValueError("Cohere's parsers work only inside a class that Kimi K3's replaces.")
        self.is_harmony = self.names[0] == "openai" or self.names[1] in ("openai_gptoss", "GptOss")
        # The server treats these two kinds of model in ways of their own.
        self.kind = "gpt_oss" if self.is_harmony else "kimi_k2" * (self.names[0] == "kimi_k2")
        self.tokenizer: Any = HarmonyTokenizer() if self.is_harmony else self.fit_tokenizer()
        thinking, prompt = self.choose_prompt()
        self.prompt = PROMPT_START + BEAM_START * ("beam" in self.names) + prompt
        options = template_options(job, thinking != "closed")
        if options:
            self.notes.append(f"To fit the output, chat_template_kwargs has {options}.")
        self.template_options = {**(switches(thinking != "closed") if thinking else {}), **options}
        self.server = self.new_server(self.tokenizer, self.prompt)

    def answer(self, body: dict[str, Any]) -> Exchange:
        return Exchange(self.server, with_options(body, self.tokenizer, self.template_options))

    def new_server(self, tokenizer: Any, prompt: str) -> Server:
        return Server(Backend(self.kind, Renderer(tokenizer, prompt)), self.names)

    def fit_tokenizer(self) -> Tokenizer | HunyuanTokenizer:
        """The format's markers, and any other token without which the parsers will not start."""
        if self.job["reasoning_parser"] == "hunyuan_a13b":
            self.chunks = keep_whole(self.chunks, list(HUNYUAN_IDS))
            self.notes.append(
                "The hunyuan_a13b reasoning parser takes one token at a time, so a chunk that "
                "holds several is given to it token by token."
            )
            return HunyuanTokenizer(self.stop or "</s>")
        markers = self.job["tokens"]
        if self.job["reasoning_parser"] == "olmo3":  # It looks for the pieces of these.
            markers = [marker for marker in markers if marker not in ("<think>", "</think>")]
        if self.is_mistral_array():  # vLLM knows the models that write it by their lack of this.
            markers = [marker for marker in markers if marker != "[ARGS]"]
        key = repr((self.names, markers, self.job["stop"], self.job["template"]))
        if key not in FITTED:
            if len(FITTED) >= MAX_FITTED:
                FITTED.clear()
            FITTED[key] = self.tokens_to_add(markers)
        needed, named = FITTED[key]
        added = [*needed, *named]
        self.chunks = keep_whole(self.chunks, added)
        if self.chunks != self.job["chunks"]:
            self.notes.append(
                f"These are taken for single tokens: {' '.join(added)}. Where a chunk ends "
                "inside one, the parser gets the whole token with the next chunk."
            )
        return self.new_tokenizer([*markers, *needed])

    def tokens_to_add(self, markers: list[str]) -> tuple[list[str], list[str]]:
        """Those that the parsers need and, as they then read another format, its other markers."""
        needed: list[str] = []
        while True:
            tokenizer = self.new_tokenizer([*markers, *needed])
            parts = self.maybe_trial(tokenizer)
            if parts or not tokenizer.vocab.missed:
                break
            needed += tokenizer.vocab.missed
        named = named_tokens(parts.tool) if needed and parts else []
        return needed, [token for token in named if token not in tokenizer.ids]

    def new_tokenizer(self, markers: list[str]) -> Tokenizer:
        markers = [*markers, ANY_STOP] if self.stop == ANY_STOP else markers
        tokenizer = Tokenizer(markers, self.stop, self.job["template"])
        if self.needs_mistrals_tokenizer():
            tokenizer = MistralTokenizer(markers, self.stop, 7 if self.is_mistral_array() else 13)
        if self.has_our_plugin:
            tokenizer.declare(self.stop or "", self.job["special_tokens"])
        return tokenizer

    def needs_mistrals_tokenizer(self) -> bool:
        """Some reasoning parsers take no other, and some tool parsers have never seen `[ARGS]`."""
        tool, reasoning = self.names
        if reasoning == "mistral" and "instance of MistralTokenizer" in mistral_source("reasoning"):
            return True
        is_newer_form = tool == "mistral" and not self.is_mistral_array()
        return is_newer_form and "[ARGS]" not in mistral_source("tool")

    def is_mistral_array(self) -> bool:
        """Whether the calls are in the older form. A forced call has no marker before its array."""
        before, marker, after = "".join(self.chunks).partition(MISTRAL_CALLS)
        calls = after if marker else before * self.forces_call()
        is_array = re.match(r"\s*\[\s*(\{|\]|$)", calls)
        return self.job["tool_parser"] == "mistral" and bool(is_array)

    def forces_call(self) -> bool:
        return self.job["tool_choice"] not in (None, "none")

    def maybe_trial(self, tokenizer: Tokenizer) -> Parts | None:
        try:
            return self.trial(tokenizer)
        except Exception:  # noqa: BLE001 - each parser has its own way to refuse a tokenizer
            return None

    def trial(self, tokenizer: Any) -> Parts:
        body = {"stream": True, **({"tools": [TRIAL_TOOL]} if self.names[0] else {})}
        server = self.new_server(tokenizer, PROMPT_START)
        exchange = Exchange(server, with_options(body, tokenizer, switches(thinks=True)))
        exchange.close()
        return Parts(exchange.backend.reader_locals)

    def choose_prompt(self) -> tuple[str | None, str]:
        """The job's, unless only the reasoning parser knows the markers of the thinking block."""
        if self.job["thinking"] or not self.job["reasoning_parser"]:
            return self.job["thinking"], self.job["prompt"]
        reasoner = self.trial(self.tokenizer).reasoning
        pairs = ([getattr(reasoner, name, None) for name in pair] for pair in THINKING_MARKERS)
        known = (pair for pair in pairs if all(isinstance(marker, str) for marker in pair))
        opener, closer = next(known, (None, None))
        text = "".join(self.chunks)
        if not (opener and closer) or opener in text:
            return "model", ""
        thinking, prompt = ("open", opener) if closer in text else ("closed", opener + closer)
        self.notes.append(f"To fit the output, the engine's prompt ends with {prompt}.")
        return thinking, prompt


def with_options(body: dict[str, Any], tokenizer: object, options: object) -> dict[str, Any]:
    """Mistral's tokenizer has no chat template, and its server takes no options for one."""
    takes_none = isinstance(tokenizer, MistralTokenizer)
    return body if takes_none else {**body, "chat_template_kwargs": options}


@cache
def mistral_source(kind: str) -> str:
    """The modules that define Mistral's tool or reasoning parser, and the classes that it uses."""
    parser = parser_class(kind, "mistral")
    classes = (*parser.__mro__, getattr(parser, "_parser_engine_cls", parser))
    modules = set(map(inspect.getmodule, classes))
    files = (module for module in modules if module and hasattr(module, "__file__"))
    return "".join(map(inspect.getsource, files))


def named_tokens(parser: object) -> list[str]:
    fields = getattr(parser, "__dict__", {})
    return [v for k, v in fields.items() if k.endswith("_token") and isinstance(v, str) and v]


def switches(thinks: bool) -> dict[str, bool]:
    """Chat templates turn thinking on and off by one of these names."""
    return {"enable_thinking": thinks, "thinking": thinks}


def template_options(job: Any, thinks: bool) -> dict[str, object]:
    """What a request must have asked of these models' templates, for them to write this output."""
    text, reasoner = "".join(job["chunks"]), job["reasoning_parser"]
    options: dict[str, object] = {}
    if reasoner in ("hy_v3", "hy_v4"):
        options["reasoning_effort"] = "high" if thinks else "no_think"
    elif reasoner == "minimax_m3":
        modes = {"open": "enabled", "closed": "disabled"}
        options["thinking_mode"] = modes.get(job["thinking"], "adaptive")
    elif reasoner == "k2_horizon":
        efforts = (effort for tag, effort in K2_EFFORTS.items() if tag in text)
        options["reasoning_effort"] = next(efforts, "high")
    if job["tool_parser"] == "k2_horizon":
        tags = "xml_typed" if "<ifm|arg_type>" in text else "xml"
        options["tool_call_format"] = (
            "json" if re.search(r"<ifm\|tool_call>\s*[{[]", text) else tags
        )
    return options


def keep_whole(chunks: list[str], tokens: list[str]) -> list[str]:
    """Move each cut that is inside one of the tokens back to its start."""
    text = "".join(chunks)
    spans = (match.span() for match in any_of(tokens).finditer(text))
    moved = {cut: start for start, end in spans for cut in range(start + 1, end)}
    cuts = [moved.get(cut, cut) for cut in accumulate(map(len, chunks), initial=0)]
    return [text[start:end] for start, end in pairwise(cuts)]
