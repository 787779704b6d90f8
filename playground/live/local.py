"""Streams greedily from the transformers model that was named at start-up."""

import asyncio
import os
import threading
from collections.abc import AsyncIterator
from functools import cache
from typing import Any

from playground.inputs.forms.events import ServerEvent
from playground.inputs.tokenizers import load_tokenizer
from playground.live.prompt import Prompt, render
from playground.live.request import LiveRequest, StreamError
from playground.model.errors import InputError
from playground.model.messages import Tool

VARIABLE = "CHUNKSCOPE_MODEL"
NEEDS_PYTORCH = 'A local model needs PyTorch. Install it with: pip install ".[local]"'

# One generation takes every core, so a second would only slow both.
_generating = threading.Lock()


def model_name() -> str | None:
    return os.environ.get(VARIABLE, "").strip() or None


async def from_local_model(
    request: LiveRequest, tools: list[Tool] | None, prompt: Prompt
) -> AsyncIterator[ServerEvent]:
    name = model_name()
    if name is None:
        raise InputError("No local model was chosen. Start with: chunkscope serve --model NAME")
    text = render(name, request, tools, prompt)
    if not _generating.acquire(blocking=False):
        raise StreamError("The local model is busy with another stream. Try again in a moment.")
    try:
        async for event in _generate(name, text, request.max_tokens):
            yield event
    finally:
        _generating.release()


async def _generate(name: str, text: str, max_tokens: int) -> AsyncIterator[ServerEvent]:
    model, tokenizer = _load(name), load_tokenizer(name)
    import torch
    from tokenizers.decoders import DecodeStream

    ends = model.generation_config.eos_token_id
    stops = {tokenizer.eos_token_id, *(ends if isinstance(ends, list) else [ends])}
    decoder = DecodeStream(skip_special_tokens=False)
    ids, past = tokenizer.encode(text, add_special_tokens=False), None
    for _ in range(max_tokens):
        with torch.inference_mode():
            output = model(torch.tensor([ids], device=model.device), cache=past, use_cache=True)
        ids, past = [int(output.logits[0, -1].argmax())], output.cache
        # A token that ends inside a character is an empty chunk.
        chunk = decoder.step(tokenizer.backend_tokenizer, ids[0]) or ""
        yield ServerEvent(chunk, token_ids=(ids[0],))
        if ids[0] in stops:
            yield ServerEvent(finish_reason="stop")
            return
        await asyncio.sleep(0)  # Lets the stream be stopped.
    yield ServerEvent(finish_reason="length")


@cache
def _load(name: str) -> Any:
    from transformers import AutoModelForCausalLM

    try:
        return AutoModelForCausalLM.from_pretrained(name, trust_remote_code=False)
    except ImportError as error:
        raise StreamError(NEEDS_PYTORCH) from error
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise StreamError(f"Cannot load the model {name!r}: {cause}") from error
