"""Rank the formats that fit a model's output, with the reasons and the servers' flags."""

import argparse

from playground.cli.options import add_shared_options, read_request
from playground.cli.output import print_json, print_notes, visible
from playground.service import operations
from playground.service.replies import Detection


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_options(parser, json_help="print a JSON list, best first")


def run(args: argparse.Namespace) -> None:
    reply = operations.DETECT(read_request(args))
    ranking = reply["detections"]
    print_notes(reply["notes"])
    if args.json:
        print_json(ranking)
        return
    if not ranking:
        print("No format finds a marker or a call in this text.")
    for place, detection in enumerate(ranking, start=1):
        print(f"{place}. {detection['format']}")
        for line in _lines(detection):
            print(f"   {visible(line)}")


def _lines(detection: Detection) -> list[str]:
    flags = {"vLLM": detection["vllm_flags"], "SGLang": detection["sglang_flags"]}
    return [
        " ".join(detection["reasons"]),
        *(f"{engine}: {text or 'has no parser for it'}" for engine, text in flags.items()),
    ]
