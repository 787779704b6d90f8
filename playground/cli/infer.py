"""Derive a model's format from its chat template, and check the template against a request."""

import argparse

from playground.cli.formats import print_laid_out
from playground.cli.options import TEMPLATE_HELP, read_tools_file
from playground.cli.output import print_json, print_lines, print_notes, tell, visible
from playground.engines import registry
from playground.inputs.chat_templates import template_text_at
from playground.model.errors import InputError
from playground.service import operations
from playground.service.replies import InferReply
from playground.service.requests import InferRequest


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("template", metavar="TEMPLATE", help=f"{TEMPLATE_HELP}, or - for standard input")
    add("--tools", metavar="FILE", help="JSON: a request body or its tools, whose prompt to print")
    add("--json", action="store_true", help="print only the definition, or null if none is proven")


def run(args: argparse.Namespace) -> None:
    if args.template == args.tools == "-":
        raise InputError("TEMPLATE and --tools cannot both be standard input.")
    tools = None if args.tools is None else read_tools_file(args.tools)
    reply = operations.INFER(InferRequest(template_text_at(args.template), tools=tools))
    if args.json:
        _print_definition(reply)
    else:
        _print_report(reply, with_prompt=tools is not None)


def _print_definition(reply: InferReply) -> None:
    inferred = reply["inferred"]
    print_notes([inferred["summary"], *inferred["losses"]])
    for sentence in _findings(reply):
        tell("warning", sentence)
    if inferred["outcome"] in ("built_in", "defined"):
        print_laid_out(inferred["definition"])
    else:
        print_json(None)


def _print_report(reply: InferReply, *, with_prompt: bool) -> None:
    inferred = reply["inferred"]
    print(visible(inferred["summary"]))
    flags = [f"{registry.get(name).title}: {each}" for name, each in inferred["flags"].items()]
    for title, sentences in (
        ("Server flags", flags),
        (f"How it differs from {inferred['format']}", inferred["differences"]),
        ("What did not survive", inferred["losses"]),
        ("What is wrong with the template", _findings(reply)),
    ):
        if sentences:
            print(f"\n{title}:", *(f"  {visible(each)}" for each in sentences), sep="\n")
    if inferred["sample"] and inferred["outcome"] != "no_calls":
        print("\nA turn as it writes one:")
        print_lines(inferred["sample"])
    if inferred["definition"] and inferred["outcome"] != "built_in":
        is_proven = inferred["outcome"] == "defined"
        print(f"\n{'The definition' if is_proven else 'A draft, which does not work yet'}:")
        print_laid_out(inferred["definition"])
    if with_prompt and reply["prompt"] is not None:
        print_notes(reply["notes"])
        print("\nThe prompt:")
        print_lines(reply["prompt"])


def _findings(reply: InferReply) -> list[str]:
    return [f"{each['message']} {each['remedy']}" for each in reply["findings"]]
