"""Drives vLLM's parsers as its Chat Completions server does."""

import importlib
import re
import sys
from collections.abc import Iterable
from itertools import accumulate, pairwise
from pathlib import Path
from types import ModuleType
from typing import Any

STREAMING = "entrypoints.openai.chat_completion.stream_processor"
# Stands for the conversation, which no parser reads: only the end of the prompt matters.
PROMPT_START = "Hello\n"
REQUEST_FIELDS = ("tools", "tool_choice", "parallel_tool_calls")
# Parser classes that treat `tool_choice` in a way of their own.
NEVER_READ_JSON = {"HarmonyParser", "CohereCommandParser"}
DROP_CALLS = {*NEVER_READ_JSON, "KimiK3Parser"}
MISTRAL_CALLS = "[TOOL_CALLS]"
SUFFIXED_CALLS = re.compile("<tool_calls(:[^>]+)>")
# K2 Horizon names its thinking block after the request's effort.
K2_EFFORTS = {"ifm|think_fast>": "medium", "ifm|think_faster>": "low"}
# Hunyuan A13B's reasoning parser has these ids built in. Its tags are made of them.
HUNYUAN_IDS = {
    "<th": 14023,
    "ink": 771,
    "think": 27963,
    "answer": 9399,
    "<": 27,
    "</": 524,
    ">": 29,
    ">\n": 397,
    ">\n\n": 1363,
    "\n": 198,
}
BEAM_START = "<|start|>assistant"
BEAM_STAND_IN = (
    "vLLM builds its beam parser from the response template in the model's tokenizer. It got one "
    "that Chunkscope wrote from the format, so the server's result may differ."
)


def vllm(module: str) -> Any:
    return importlib.import_module(f"vllm.{module}")


def load(plugin: str | None = None) -> dict[str, Any]:
    vllm(STREAMING)
    vllm("parser.response_template")
    if plugin:
        load_plugin(Path(plugin))
    return {
        "version": vllm("version").__version__,
        "tool_parsers": vllm("tool_parsers").ToolParserManager.list_registered(),
        "reasoning_parsers": vllm("reasoning").ReasoningParserManager.list_registered(),
    }


def load_plugin(path: Path) -> None:
    """vLLM's own loader only logs a failure, and its cached bytecode can hide a quick edit."""
    module = sys.modules["parser_plugin"] = ModuleType("parser_plugin")
    module.__file__ = str(path)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))


class Vocabulary(dict[str, int]):
    """Remembers the tokens that were asked for in vain."""

    def __init__(self, ids: dict[str, int]) -> None:
        super().__init__(ids)
        self.missed: list[str] = []

    def __contains__(self, token: object) -> bool:
        found = super().__contains__(token)
        if not found and isinstance(token, str) and token and token not in self.missed:
            self.missed.append(token)
        return found

    def __getitem__(self, token: str) -> int:
        if token in self:
            return super().__getitem__(token)
        raise KeyError(token)

    def get(self, token: str, default: Any = None) -> Any:
        return self[token] if token in self else default  # noqa: SIM401


class Tokenizer:
    """One token for each marker, and one for each byte of any other text."""

    def __init__(self, markers: Iterable[str], stop: str | None, template: object = None) -> None:
        self.ids = {marker: 256 + n for n, marker in enumerate(dict.fromkeys(markers))}
        self.pieces = [bytes([byte]) for byte in range(256)] + [m.encode() for m in self.ids]
        self.vocab = Vocabulary({f"<0x{byte:02X}>": byte for byte in range(256)} | self.ids)
        # Parsers drop these. Models list their end-of-turn token here, but not their markers.
        self.all_special_tokens = [marker for marker in self.ids if marker == stop]
        self.all_special_ids = [self.ids[marker] for marker in self.all_special_tokens]
        self.splitter = any_of(self.ids)
        suffixes = (match[1] for match in map(SUFFIXED_CALLS.fullmatch, self.ids) if match)
        self.init_kwargs = {"token_suffix": next(suffixes, "")}
        self.response_template = template

    def get_vocab(self) -> dict[str, int]:
        return self.vocab

    def convert_tokens_to_ids(self, tokens: str | list[str]) -> Any:
        if isinstance(tokens, str):
            return self.vocab.get(tokens)
        return [self.vocab.get(token) for token in tokens]

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        ids: list[int] = []
        for part in self.splitter.split(text):
            ids += [self.ids[part]] if part in self.ids else part.encode(errors="surrogatepass")
        return ids

    def decode(self, ids: int | Iterable[int], *_: object, **__: object) -> str:
        pieces = [self.pieces[token] for token in ([ids] if isinstance(ids, int) else ids)]
        return b"".join(pieces).decode(errors="replace")


class HunyuanTokenizer:
    """The real ids for the pieces of its tags, and one token for any run of other text."""

    def __init__(self, stop: str) -> None:
        self.splitter = any_of([*HUNYUAN_IDS, stop])
        self.vocab = dict(HUNYUAN_IDS)
        self.pieces = {number: piece for piece, number in self.vocab.items()}

    def get_vocab(self) -> dict[str, int]:
        return self.vocab

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        pieces = list(filter(None, self.splitter.split(text)))
        for piece in pieces:
            self.pieces[self.vocab.setdefault(piece, 100_000 + len(self.vocab))] = piece
        return [self.vocab[piece] for piece in pieces]

    def decode(self, ids: Iterable[int], *_: object, **__: object) -> str:
        return "".join(self.pieces[token] for token in ids)


class HarmonyTokenizer:
    """gpt-oss is parsed from token ids, in the vocabulary that the harmony library carries."""

    def __init__(self) -> None:
        self.encoding = vllm("entrypoints.openai.parser.harmony_utils").get_encoding()

    def get_vocab(self) -> dict[str, int]:
        return {token: self.encode(token)[0] for token in ("<|end|>", "<|start|>", "<|message|>")}

    vocab = property(get_vocab)

    def encode(self, text: str, *_: object, **__: object) -> list[int]:
        return list(self.encoding.encode(text, allowed_special="all"))

    def decode(self, ids: Iterable[int], *_: object, **__: object) -> str:
        return str(self.encoding.decode(ids))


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


def any_of(tokens: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(tokens, key=len, reverse=True)
    return re.compile(f"({'|'.join(map(re.escape, longest_first)) or '(?!)'})")


def keep_whole(chunks: list[str], tokens: list[str]) -> list[str]:
    """Move each cut that is inside one of the tokens back to its start."""
    text = "".join(chunks)
    spans = (match.span() for match in any_of(tokens).finditer(text))
    moved = {cut: start for start, end in spans for cut in range(start + 1, end)}
    cuts = [moved.get(cut, cut) for cut in accumulate(map(len, chunks), initial=0)]
    return [text[start:end] for start, end in pairwise(cuts)]


def merged(deltas: Iterable[dict[str, Any] | None]) -> dict[str, Any] | None:
    whole: dict[str, Any] = {}
    for delta in filter(None, deltas):
        whole |= {key: whole[key] + part if key in whole else part for key, part in delta.items()}
    return whole or None


class Driver:
    """One request. `feed` and `finish` stream it, and `parse` answers it without streaming."""

    def __init__(self, job: Any) -> None:
        self.job = job
        self.finish_reason: str | None = None
        self.notes: list[str] = []
        self.chunks = list(job["chunks"])
        self.fed = 0
        is_beam = "beam" in (job["tool_parser"], job["reasoning_parser"])
        self.stand_in = BEAM_STAND_IN if is_beam else None
        self.choose_parser()
        self.thinking, prompt = self.choose_prompt()
        self.prompt_ids = self.tokenizer.encode(PROMPT_START + BEAM_START * is_beam + prompt)
        # The server keeps the id of the token that ended the turn, and drops its text.
        stop_ids = self.tokenizer.encode(job["stop"] or "")
        self.stop_ids = stop_ids if job["finish_reason"] == "stop" and len(stop_ids) == 1 else []
        self.options = template_options(job, self.thinking != "closed")
        if self.options:
            self.notes.append(f"To fit the output, chat_template_kwargs has {self.options}.")
        self.request = self.new_request(stream=True)
        self.parser = self.new_parser(self.request)
        self.call_rules = self.rules_for_calls()
        self.stripped = self.tokens_to_skip()
        self.chunks = keep_whole(self.chunks, self.stripped)
        # The server strips these from the text, and still gives the parser their ids.
        self.skipped = any_of(self.stripped)
        self.stream = vllm(STREAMING).ChatStreamProcessor(
            self.request, self.parser, enable_auto_tools=True, parser_cls=self.parser_class
        )

    def choose_parser(self) -> None:
        names = self.job["tool_parser"], self.job["reasoning_parser"]
        if "kimi_k3" in names and {"cohere_command3", "cohere_command4"} & set(names):
            raise ValueError("Cohere's parsers work only inside a class that Kimi K3's replaces.")
        harmony = names[0] == "openai" or names[1] == "openai_gptoss"
        manager = vllm("parser").ParserManager
        self.parser_class = manager.get_parser(*names, True, is_harmony=harmony)
        self.tokenizer: Any = HarmonyTokenizer() if harmony else self.fit_tokenizer()
        manager.get_parser(*names, True, is_harmony=harmony, tokenizer=self.tokenizer)

    def fit_tokenizer(self) -> Tokenizer | HunyuanTokenizer:
        """The format's markers, and any other token without which the parsers will not start."""
        if self.job["reasoning_parser"] == "hunyuan_a13b":
            self.chunks = keep_whole(self.chunks, list(HUNYUAN_IDS))
            self.notes.append(
                "The hunyuan_a13b reasoning parser takes one token at a time, so a chunk that "
                "holds several is given to it token by token."
            )
            return HunyuanTokenizer(self.job["stop"] or "</s>")
        markers = self.job["tokens"]
        if self.job["reasoning_parser"] == "olmo3":  # It looks for the pieces of these.
            markers = [marker for marker in markers if marker not in ("<think>", "</think>")]
        if self.is_mistral_array():  # vLLM knows the models that write it by their lack of this.
            markers = [marker for marker in markers if marker != "[ARGS]"]
        added: list[str] = []
        while True:
            tokenizer = Tokenizer([*markers, *added], self.job["stop"], self.job["template"])
            if self.starts_with(tokenizer) or not tokenizer.vocab.missed:
                break
            added += tokenizer.vocab.missed
        if added and self.starts_with(tokenizer):
            # It reads another format, whose other markers are as likely to be single tokens.
            added += [token for token in self.named_tokens(tokenizer) if token not in tokenizer.ids]
        self.chunks = keep_whole(self.chunks, added)
        if self.chunks != self.job["chunks"]:
            self.notes.append(
                f"These are taken for single tokens: {' '.join(added)}. Where a chunk ends "
                "inside one, the parser gets the whole token with the next chunk."
            )
        return tokenizer

    def is_mistral_array(self) -> bool:
        """Whether the calls are in the older form. A forced call has no marker before its array."""
        before, marker, after = "".join(self.chunks).partition(MISTRAL_CALLS)
        calls = after if marker else before * self.forces_call()
        is_array = re.match(r"\s*\[\s*(\{|\]|$)", calls)
        return self.job["tool_parser"] == "mistral" and bool(is_array)

    def forces_call(self) -> bool:
        return self.job["tool_choice"] not in (None, "none")

    def rules_for_calls(self) -> list[str]:
        """What the server does about `tool_choice` and `parallel_tool_calls` here."""
        choice, tool_parser = self.job["tool_choice"], getattr(self.parser, "tool_parser", None)
        kinds = {kind.__name__ for kind in type(self.parser).__mro__}
        if tool_parser is None:
            return []
        if choice == "none":
            drops = kinds & DROP_CALLS or getattr(self.parser, "_engine_based", False)
            return ["calls_dropped" if drops else "calls_as_content"]
        rules = []
        takes_json = tool_parser.supports_required_and_named and not kinds & NEVER_READ_JSON
        if self.forces_call() and takes_json:
            rules.append("json_calls" if choice == "required" else "json_arguments")
        elif self.is_mistral_array() and MISTRAL_CALLS not in "".join(self.chunks):
            rules.append("json_calls")
        if isinstance(choice, dict):
            rules.append("stop_after_call")
        if self.job["parallel_tool_calls"] is False:
            rules.append("first_call_only")
        return rules

    def tokens_to_skip(self) -> list[str]:
        """The server skips special tokens unless a parser's `adjust_request` says not to."""
        special: list[str] = self.job["special_tokens"]
        if isinstance(self.tokenizer, HarmonyTokenizer):
            if special and self.job["force_skipping"]:
                self.notes.append("vLLM reads gpt-oss by token ids, so skipping changes nothing.")
            return []
        skips = self.job["force_skipping"] or self.request.skip_special_tokens is not False
        return special if skips else []

    def named_tokens(self, tokenizer: Tokenizer) -> list[str]:
        fields = getattr(self.trial_parser(tokenizer).tool_parser, "__dict__", {})
        return [v for k, v in fields.items() if k.endswith("_token") and isinstance(v, str) and v]

    def starts_with(self, tokenizer: Tokenizer) -> bool:
        try:
            return self.parser_class is None or bool(self.trial_parser(tokenizer))
        except Exception:  # noqa: BLE001 - each parser has its own way to refuse a tokenizer
            return False

    def trial_parser(self, tokenizer: Any) -> Any:
        return self.parser_class(tokenizer, chat_template_kwargs=switches(thinks=True))

    def choose_prompt(self) -> tuple[str | None, str]:
        """The job's, unless only the reasoning parser knows the markers of the thinking block."""
        if self.job["thinking"] or not self.job["reasoning_parser"]:
            return self.job["thinking"], self.job["prompt"]
        reasoner = self.trial_parser(self.tokenizer).reasoning_parser
        opener, closer = reasoner.reasoning_start_str, reasoner.reasoning_end_str
        text = "".join(self.chunks)
        if not (opener and closer) or opener in text:
            return "model", ""
        thinking, prompt = ("open", opener) if closer in text else ("closed", opener + closer)
        self.notes.append(f"To fit the output, the engine's prompt ends with {prompt}.")
        return thinking, prompt

    def feed(self, _: str) -> dict[str, Any] | None:
        text = self.chunks[self.fed]
        self.fed += 1
        # A length limit is reported with the last chunk, and a stop token in a chunk of its own.
        cut_off = self.job["finish_reason"] == "length" and self.fed == len(self.chunks)
        if not (text or cut_off):
            return None
        ids = self.tokenizer.encode(text)
        reason = "length" if cut_off else None
        if not (isinstance(self.tokenizer, HunyuanTokenizer) and ids):
            return self.step(self.skipped.sub("", text), ids, reason)
        reasons = [*[None] * (len(ids) - 1), reason]
        texts = (self.skipped.sub("", self.tokenizer.decode([token])) for token in ids)
        return merged(map(self.step, texts, ([token] for token in ids), reasons))

    def finish(self) -> dict[str, Any] | None:
        if self.finish_reason:
            return None
        return self.step("", self.stop_ids, self.job["finish_reason"])

    def parse(self) -> dict[str, Any]:
        output = "".join(self.job["chunks"])
        text = self.skipped.sub("", output)
        request = self.new_request(stream=False)
        parsed = None, text, None
        if parser := self.new_parser(request):
            parser.set_prompt_token_ids(self.prompt_ids)
            ids = self.tokenizer.encode(output) + self.stop_ids
            parsed = parser.parse(text, request, enable_auto_tools=True, model_output_token_ids=ids)
        assembly = vllm("entrypoints.openai.chat_completion.message_assembly")
        reasoning, content, calls = assembly.assemble_chat_message_fields(
            request, *parsed, enable_auto_tools=True, parser_cls=self.parser_class
        )
        resolve = vllm("entrypoints.serve.utils.tool_calls_utils").resolve_finish_reason
        return {
            "reasoning": reasoning or None,
            "content": content or None,
            "tool_calls": [
                {"id": call.id, "name": call.function.name, "arguments": call.function.arguments}
                for call in calls
            ],
            "finish_reason": resolve(self.job["finish_reason"], request, bool(calls)),
        }

    def roots(self) -> dict[str, object]:
        parts = {
            "tool_parser": getattr(self.parser, "tool_parser", None),
            "reasoning_parser": getattr(self.parser, "reasoning_parser", None),
            "parser": self.parser,
        }
        return {name: part for name, part in parts.items() if part is not None}

    def step(self, text: str, ids: list[int], finish_reason: str | None) -> dict[str, Any] | None:
        message, self.finish_reason = self.stream.step(text, ids, finish_reason, self.prompt_ids)
        sent = message.model_dump(exclude_none=True) if message else {}
        return {k: sent[k] for k in ("reasoning", "content", "tool_calls") if sent.get(k)} or None

    def new_request(self, *, stream: bool) -> Any:
        thinking = switches(self.thinking != "closed") if self.thinking else {}
        request = vllm("entrypoints.openai.chat_completion.protocol").ChatCompletionRequest(
            model="model",
            messages=[{"role": "user", "content": PROMPT_START}],
            stream=stream,
            chat_template_kwargs={**thinking, **self.options},
            **{key: self.job[key] for key in REQUEST_FIELDS if self.job[key] is not None},
        )
        parser = self.new_parser(request)
        adjusts = parser and (
            request.tool_choice != "none"
            or parser.reasoning_parser_cls is not None
            or parser.always_adjust_request
        )
        return parser.adjust_request(request) if adjusts else request

    def new_parser(self, request: Any) -> Any:
        if self.parser_class is None:
            return None
        return self.parser_class(
            self.tokenizer, request.tools, chat_template_kwargs=request.chat_template_kwargs
        )
