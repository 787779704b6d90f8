"""The `chunkscope` command.

Each command is a module here with `configure(parser)` and `run(args)`, which may return an exit
status. Only the chosen one is imported, so a quick command never waits for another's libraries.
"""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from parsers import __version__
from playground.cli.output import tell
from playground.cli.status import BAD_INPUT, DONE, ENGINE_FAILED, INTERRUPTED
from playground.model.errors import EngineError, InputError

COMMANDS = {
    "serve": "start the page (the default)",
    "parse": "print the parsed message as JSON",
    "trace": "print what the parser does with each chunk",
    "triage": "read a whole bug report, and say what is wrong",
    "formats": "list the formats",
    "detect": "rank the formats that fit a model's output",
    "infer": "derive a format from a chat template",
    "check": "replay files of cases against their expected results",
    "audit": "run generated cases on an engine, and group those that fail",
    "hunt": "search for a chunking that changes an engine's result",
    "compare": "find where two engines, formats or chunkings conflict",
    "verdicts": "give a verdict for every installed engine",
    "bisect": "find the releases of an engine at which the result changes",
    "proxy": "stand between a client and its server, and check each reply",
    "export": "write a trace as a test, a bug report, a case or JSON",
    "engines": "list or install the real engines",
    "grammar": "print a grammar for constrained decoding",
    "plugin": "write the built-in parser as a plugin for vLLM or SGLang",
    "site": "write the page as static files that need no server",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    # Python's last search for garbage would take a twentieth of a quick command's time.
    atexit.register(gc.freeze)
    # So would the searches during its imports, which come every 700 objects by default.
    gc.set_threshold(50_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _read_arguments(list(sys.argv[1:] if argv is None else argv))
        status = args.run(args) or DONE
        sys.stdout.flush()
    except InputError as error:
        tell("error", str(error))
        return BAD_INPUT
    except EngineError as error:
        tell("error", str(error))
        return ENGINE_FAILED
    except BrokenPipeError:
        # The reader has all it wants. This stops the flush at exit from failing again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except KeyboardInterrupt:
        return INTERRUPTED
    return status


def _read_arguments(argv: list[str]) -> argparse.Namespace:
    if not argv or (argv[0].startswith("-") and argv[0] not in ("-h", "--help", "--version")):
        argv = ["serve", *argv]
    parser = _Parser(
        prog="chunkscope",
        description="Show what a streaming parser does to a language model's output.",
    )
    parser.add_argument("--version", action="version", version=f"chunkscope {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        # An abbreviated option would change its meaning when another option is added.
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if name == argv[0]:
            module = importlib.import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            module.configure(command)
            return command.parse_args(argv[1:])
    return parser.parse_args(argv)  # prints the help or the version, or refuses the command
