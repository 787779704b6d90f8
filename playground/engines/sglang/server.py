"""Builds a release's own `OpenAIServingChat` around a model that is not there."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any

from .doubts import Substitute
from .loading import has_source, serving_module
from .request import chat_request, prompt_of
from .settings import ServerSettings
from .tokenizer import ErgoTokenizer, MarkerTokenizer

# The formats whose models the server treats in a way of their own: `model_type` and architecture.
SPECIAL_MODELS = {
    "harmony": ("gpt_oss", "GptOssForCausalLM"),
    "gemma4": ("gemma4", "Gemma4ForConditionalGeneration"),
    "deepseek_v4": ("deepseek_v4", "DeepseekV4ForCausalLM"),
    "deepseek_v41": ("deepseek_v41", "DeepseekV41ForCausalLM"),
}
ERGO_MODEL = ("ergo", "ErgoForCausalLM")
PLAIN_MODEL = ("model", "ModelForCausalLM")
RECIPE_SPECS = ("dsv4", "dsv41")


class ChatServer:
    """The server for one job. Its `manager` needs a `generate_request` before it can answer."""

    def __init__(self, job: Mapping[str, Any]) -> None:
        tool, reasoning = job["tool_parser"], job["reasoning_parser"]
        self.is_ergo = tool == "ergo" or (tool, reasoning) == (None, "ergo")
        if "chunkscope_ergo" in (tool, reasoning):
            self.is_ergo = True  # The server's own check then refuses these parsers.
        elif self.is_ergo:
            # Its server always has both parsers. A request turns one off.
            job = job if tool else {**job, "tool_choice": "none"}
            tool, reasoning = "ergo", reasoning or "ergo"
        self._job = job
        self.tokenizer = ErgoTokenizer() if self.is_ergo else MarkerTokenizer(job["tokens"])
        settings = ServerSettings(tool_call_parser=tool, reasoning_parser=reasoning)
        _publish(settings)
        self.manager: Any = self._tokenizer_manager(settings)
        vars(settings)["get_hf_config"] = lambda: self.manager.model_config.hf_config
        kind = serving_module().OpenAIServingChat
        self.chat = kind.__new__(kind)
        self.chat._apply_jinja_template = self._rendered_prompt
        self.chat._process_messages = self._process_without_grammar
        if not find_spec("deepseek_recipe"):
            self.chat._build_chat_encoding_adapter = self._adapter_unless_recipe
        try:
            self.chat.__init__(self.manager, self._template_manager())
        except ValueError as error:
            raise ValueError(f"its server does not start: {error}") from error
        self._request = chat_request(job)
        # Why it would refuse the request. Checking that also tidies the tools' schemas.
        self.objection: str | None = self.chat._validate_request(self._request)

    @property
    def reads_ids(self) -> bool:
        """Whether a parser of token ids runs in place of the detectors."""
        adapter = getattr(self.chat, "encoding_adapter", None)
        return getattr(adapter, "output", None) is not None

    @property
    def wants_recipe(self) -> bool:
        """Whether it gives this model's output to the deepseek-recipe library, if it has that."""
        names = self._job["tool_parser"], self._job["reasoning_parser"]
        return (
            getattr(self.chat, "chat_encoding_spec", None) in RECIPE_SPECS
            and any(name and name.replace("-", "").startswith("deepseekv4") for name in names)
            and has_source("srt/parser/deepseek_recipe_output.py")
        )

    def accept(self, *, stream: bool) -> tuple[Any, Any]:
        """What the server sends its scheduler, and the request as the server leaves it."""
        request = self._request.model_copy(update={"stream": stream}, deep=True)
        with temporarily(serving_module(), "GenerateReqInput", _Scheduled):
            try:
                scheduled, request = self.chat._convert_to_internal_request(request)
            except ValueError:
                if self._job["tool_parser"] or not request.tools:
                    raise
                # An early release takes tools only if it has a tool parser.
                self._request.tools, self._request.tool_choice = None, "none"
                return self.accept(stream=stream)
        return scheduled, request

    def _tokenizer_manager(self, settings: ServerSettings) -> Substitute:
        special = SPECIAL_MODELS.get(self._job["format"], PLAIN_MODEL)
        model_type, architecture = ERGO_MODEL if self.is_ergo else special
        config = {"model_type": model_type, "architectures": [architecture]}
        return Substitute(
            "the tokenizer manager",
            server_args=settings,
            config_value=lambda name: getattr(settings, name),
            tokenizer=self.tokenizer,
            served_model_name="model",
            # The Hub's client refuses this name, so nothing is downloaded for it.
            model_path="no model",
            image_token_id=None,
            model_config=Substitute(
                "the model's configuration",
                is_multimodal=False,
                vocab_size=2**21,
                get_default_sampling_params=dict,
                hf_config=Substitute("the model's configuration", **config, to_dict=config.copy),
            ),
        )

    def _template_manager(self) -> Substitute:
        """A template that thinks when the request turns that on."""
        job = self._job
        return Substitute(
            "the chat template",
            chat_template_name=None,
            python_chat_template=None,
            force_reasoning=job["thinking"] == "open" or job["reasoning_parser"] == "k2_horizon",
            reasoning_config=Substitute(
                "the chat template",
                toggle_param="enable_thinking",
                default_enabled=False,
                always_on=False,
                special_case=None,
                effort_kwarg=None,
                default_effort=None,
            ),
        )

    def _process_without_grammar(self, *args: object, **kwargs: object) -> Any:
        """Any output can be pasted, so nothing held the model to a grammar."""
        parser = serving_module().FunctionCallParser
        with temporarily(parser, "get_structure_constraint", lambda *_, **__: None):
            processed = type(self.chat)._process_messages(self.chat, *args, **kwargs)
        processed.tool_call_constraint = None
        return processed

    def _rendered_prompt(self, request: Any, *_: object, **__: object) -> Any:
        prompt = prompt_of(self._job)
        return serving_module().MessageProcessingResult(
            prompt=prompt,
            prompt_ids=self.tokenizer.encode(prompt),
            stop=request.stop,
            modalities=[],
            **dict.fromkeys(("image_data", "video_data", "audio_data")),
        )

    def _adapter_unless_recipe(self) -> Any:
        if self.chat.chat_encoding_spec in RECIPE_SPECS:
            return None
        return type(self.chat)._build_chat_encoding_adapter(self.chat)


class _Scheduled(SimpleNamespace):
    """In place of `GenerateReqInput`, whose fields are optional."""

    def __getattr__(self, name: str) -> None:
        return None


def _publish(settings: ServerSettings) -> None:
    """Later releases read their settings from one context for the process."""
    if context := sys.modules.get("sglang.srt.runtime_context"):
        type(context.get_context()).config_bag = lambda *_: settings


@contextmanager
def temporarily(owner: object, name: str, value: object) -> Iterator[None]:
    original = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, original)
