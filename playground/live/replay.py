"""Replays a bundled real recording at the pace of a model."""

import asyncio
import json
from collections.abc import AsyncIterator

from playground.inputs.examples import Example, load_examples
from playground.inputs.forms.events import ServerEvent
from playground.live.prompt import Prompt
from playground.model.errors import InputError

SECONDS_A_TOKEN = 0.06


def replays() -> list[Example]:
    return [example for example in load_examples() if example.recorded_from]


async def from_replay(name: str | None, prompt: Prompt) -> AsyncIterator[ServerEvent]:
    known = {example.id: example for example in replays()}
    if name not in known:
        raise InputError(f"Unknown replay {name!r}. Choose from: {', '.join(known)}.")
    example = known[name]
    prompt.tools = example.settings.tools
    prompt.notes.append(
        f"This is a replay of a recording of {example.recorded_from}, not a live model."
    )
    for chunk in json.loads(example.source):
        await asyncio.sleep(SECONDS_A_TOKEN)
        yield ServerEvent(chunk)
    yield ServerEvent(finish_reason=example.settings.finish_reason or "stop")
