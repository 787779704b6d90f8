"""What vLLM's chat server is built on, with a recorded output in the place of a model."""

import dataclasses
import inspect
import sys
from collections import deque
from collections.abc import AsyncIterator, Generator
from types import SimpleNamespace
from typing import Any, NamedTuple

from .release import maybe_part, part

MODEL = "model"
# The prompt is never measured against the output, so this need only exceed the prompt.
CONTEXT_LENGTH = 1 << 20


class Output(NamedTuple):
    text: str
    ids: list[int]
    finish_reason: str | None
    choice: int = 0


class Pause:
    """Hands control back to whoever is running the server's coroutine."""

    def __await__(self) -> Generator["Pause", None, None]:
        yield self


class ModelConfig:
    """Whatever is not set here has the release's own default."""

    model = served_model_name = MODEL
    max_model_len = CONTEXT_LENGTH
    generation_config = "vllm"
    allowed_local_media_path = ""
    architecture = multimodal_config = encoder_config = logits_processor_pattern = None
    trust_remote_code = is_encoder_decoder = is_multimodal_model = False

    def __init__(self, model_type: str) -> None:
        self.hf_config = self.hf_text_config = SimpleNamespace(model_type=model_type)

    def get_diff_sampling_param(self) -> dict[str, object]:
        return {}

    def __getattr__(self, name: str) -> Any:
        field = getattr(part("ModelConfig"), "__dataclass_fields__", {}).get(name)
        if field and field.default_factory is not dataclasses.MISSING:
            return field.default_factory()
        if field and field.default is not dataclasses.MISSING:
            return getattr(field.default, "default", field.default)  # It may be pydantic's field.
        raise AttributeError(f"Chunkscope's model has no {name}", name=name, obj=self)


class Renderer:
    """Gives the same prompt for any messages. The rest of it is the release's own."""

    chat_template_config = None

    def __init__(self, tokenizer: Any, prompt: str) -> None:
        self.tokenizer = tokenizer
        self.ids = tokenizer.encode(prompt)
        self.prompt = {"type": "token", "prompt": prompt, "prompt_token_ids": self.ids}

    def get_tokenizer(self) -> Any:
        return self.tokenizer

    def __getattr__(self, name: str) -> Any:
        if name.startswith("validate_"):  # There is no template or media to check a request for.
            return lambda *_, **__: None
        kind = maybe_part("BaseRenderer")
        if not hasattr(kind, name):
            raise AttributeError(f"Chunkscope's renderer has no {name}", name=name, obj=self)
        found = inspect.getattr_static(kind, name)
        return found.__get__(self, kind) if hasattr(found, "__get__") else found

    async def render_chat_async(self, *_: object, **__: object) -> tuple[list[Any], list[Any]]:
        return [[]], [dict(self.prompt)]

    async def render_messages_async(self, *_: object, **__: object) -> tuple[list[Any], Any]:
        return [], dict(self.prompt)

    async def tokenize(self, *_: object, **__: object) -> dict[str, Any]:
        return dict(self.prompt)


class Backend:
    """The engine's client, its input processor and the list of served models, all in one."""

    errored = False
    io_processor = vllm_config = None
    prompt_adapter_requests = ()

    def __init__(self, model_type: str, renderer: Renderer) -> None:
        self.model_config = ModelConfig(model_type)
        self.renderer = renderer
        self.input_processor = self.processor = self
        self.lora_requests: dict[str, object] = {}
        self.base_model_paths = [SimpleNamespace(name=MODEL)]
        # What the model has written and the server has yet to read.
        self.outputs: deque[Output] = deque()
        # What the server asked the model for.
        self.sampling: Any = None
        self.options: dict[str, Any] = {}
        # The variables of the server's generator, as it began to read.
        self.reader_locals: dict[str, Any] = {}

    def is_base_model(self, _: str) -> bool:
        return True

    def model_name(self, *_: object, **__: object) -> str:
        return MODEL

    def check_admission(self, *_: object, **__: object) -> None:
        """There is always room."""

    def process_inputs(self, *_: object, **__: object) -> SimpleNamespace:
        """The request for the engine's core."""
        return SimpleNamespace(prompt_token_ids=self.renderer.ids)

    async def get_tokenizer(self, *_: object) -> Any:
        return self.renderer.tokenizer

    def generate(self, _: object, sampling: Any, *__: object, **options: Any) -> AsyncIterator[Any]:
        self.sampling, self.options = sampling, options
        return self.results()

    async def results(self) -> AsyncIterator[Any]:
        self.reader_locals = dict(sys._getframe(1).f_locals)
        completion, result = part("CompletionOutput"), part("RequestOutput")
        prompt, ids, running = self.renderer.prompt["prompt"], self.renderer.ids, self.sampling.n
        while running:
            while not self.outputs:
                await Pause()
            outputs = [
                completion(choice, text, new_ids, None, None, finish_reason=reason)
                for text, new_ids, reason, choice in self.outputs
            ]
            self.outputs.clear()
            running -= sum(bool(output.finish_reason) for output in outputs)
            yield result("request", prompt, ids, None, outputs, not running)
