"""Runs in SGLang's own environment, and prints what its server does with our plugin.

    python sglang_probe.py ENGINES_FOLDER < requests.json

The plugin is found as a server finds it, through PYTHONPATH. Unlike the driver, this gives the
server token ids, several choices, a history and any finish reason, and keeps its grammar.
"""

import argparse
import asyncio
import importlib
import importlib.util
import json
import os
import sys
import traceback
from functools import cache
from pathlib import Path
from types import SimpleNamespace

spec = importlib.util.spec_from_file_location("engines", Path(sys.argv[1], "__init__.py"))
sys.modules["engines"] = importlib.util.module_from_spec(spec)
importlib.import_module("engines.host.worker.no_torch").install()
loading, server = (importlib.import_module(f"engines.sglang.{n}") for n in ("loading", "server"))
FOREIGN = "<|pad|>"
server.MarkerTokenizer.all_special_tokens = (FOREIGN,)


@cache
def real(name):
    """A module for which the driver has a stand-in."""
    path = loading.sglang_folder().parent / f"{name.replace('.', '/')}.py"
    spec = importlib.util.spec_from_file_location(name, path)
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def parse_flags(flags):
    """With the release's own argument parser."""
    real("sglang.srt.configs.unlimited_ocr_v2")
    module = real("sglang.srt.server_args")
    parser = argparse.ArgumentParser(exit_on_error=False)
    module.ServerArgs.add_cli_args(parser)
    try:
        found = parser.parse_args(["--model-path", "model", *flags])
    except argparse.ArgumentError as error:
        return str(error)
    return [found.tool_call_parser, found.reasoning_parser]


def outputs(case, tokenizer, *, stream):
    """The choices take turns. A stop token has an id and no text."""
    texts, ids = {}, {}
    for step in range(max(map(len, case["choices"]))):
        for index, chunks in enumerate(case["choices"]):
            if step >= len(chunks):
                continue
            new = tokenizer.encode(chunks[step])
            texts[index], ids[index] = texts.get(index, "") + chunks[step], ids.get(index, []) + new
            ending = dict(case["ending"]) if step == len(chunks) - 1 else None
            meta = {"id": "0", "finish_reason": ending, "weight_version": "0", "prompt_tokens": 1}
            meta["completion_tokens"] = len(ids[index])
            if stream or ending:
                yield {
                    "index": index,
                    "text": texts[index],
                    "output_ids": ids[index],
                    "meta_info": meta,
                }


async def streamed(chat, scheduled, request, case):
    async def generate(*_):
        for output in outputs(case, chat.tokenizer_manager.tokenizer, stream=True):
            yield output

    chat.tokenizer_manager.generate_request = generate
    events = [event async for event in chat._generate_chat_stream(scheduled, request, None)]
    bodies = [json.loads(event[6:]) for event in events if event.startswith("data: {")]
    return [choice for body in bodies for choice in body["choices"]]


def serve(case):
    job = {"thinking": None, "tokens": [*case["tokens"], FOREIGN], "chunks": [], "tools": None}
    job |= {"tool_choice": None, "parallel_tool_calls": None, **case["job"]}
    made = server.ChatServer(job)
    chat, tokenizer = made.chat, made.tokenizer
    del chat._process_messages
    answer = {}
    for stream in (True, False):
        request = loading.serving_module().ChatCompletionRequest(**case["request"], stream=stream)
        with server.temporarily(loading.serving_module(), "GenerateReqInput", server._Scheduled):
            scheduled, request = chat._convert_to_internal_request(request)
        if stream:
            answer["stream"] = asyncio.run(streamed(chat, scheduled, request, case))
        else:
            last = sorted(outputs(case, tokenizer, stream=False), key=lambda each: each["index"])
            answer["whole"] = chat._build_chat_response(request, last, 0).model_dump()["choices"]
    asked = {key: scheduled.sampling_params.get(key) for key in ("structural_tag", "json_schema")}
    asked["skips"] = scheduled.sampling_params["skip_special_tokens"]
    return {**answer, **asked, "waits": scheduled.require_reasoning}


def think_end(case):
    """What the scheduler asks as it starts."""
    tokenizer = server.MarkerTokenizer(case["tokens"])
    parser = loading.serving_module().ReasoningParser(
        model_type=case["name"], stream_reasoning=False, tokenizer=tokenizer
    )
    ids = parser.detector.get_think_end_token_ids(tokenizer)
    return [tokenizer.decode([number]) for number in ids]


def detectors_alone(case):
    """As /v1/responses and /parse_function_call use them, with no chat request."""
    serving = loading.serving_module()
    reasoning = serving.ReasoningParser(case["name"], tool_call_parser_active=True)
    tools = [serving.Tool(**tool) for tool in case["tools"]]
    thought, text = reasoning.parse_non_stream(case["text"])
    content, calls = serving.FunctionCallParser(tools, case["name"]).parse_non_stream(text)
    reasoning = serving.ReasoningParser(case["name"], tool_call_parser_active=True)
    parser = serving.FunctionCallParser(tools, case["name"])
    texts = [*map(reasoning.parse_stream_chunk, case["text"]), reasoning.parse_stream_end()]
    sent = [*(parser.parse_stream_chunk(text) for _, text in texts), parser.parse_stream_end()]
    arguments = "".join(call.parameters for _, each in sent for call in each)
    assert arguments == "".join(call.parameters for call in calls), arguments
    return [thought, content, [[call.name, call.parameters] for call in calls]]


def main():
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    loading.import_server()
    probe = SimpleNamespace(
        load=lambda _: importlib.import_module("sglang.srt.plugins").load_plugins(),
        parse_flags=parse_flags,
        serve=serve,
        think_end=think_end,
        detectors_alone=detectors_alone,
    )
    for line in sys.stdin:
        name, argument = json.loads(line)
        try:
            reply = {"result": getattr(probe, name)(argument)}
        except Exception:  # noqa: BLE001 - one test fails with it, and the rest still run
            reply = {"raised": traceback.format_exc()}
        print(json.dumps(reply), file=replies, flush=True)


main()
