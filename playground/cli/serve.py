"""Start the page."""

import argparse
import os
import socket
from importlib.util import find_spec

from playground.cli.engine_options import add_worker_options, configure_workers
from playground.live import local
from playground.live.endpoints import listed_endpoints
from playground.model.errors import InputError
from playground.service import hosting, share_site

_HIGHEST_PORT = 65535


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--host",
        default=hosting.default_host(),
        help="the address to bind; any but loopback makes the server public (default: %(default)s)",
    )
    parser.add_argument("--port", type=read_port, help="default: the first free port from 7860")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="also answer to this name, as for a reverse proxy; may be repeated",
    )
    parser.add_argument(
        "--model", help="a transformers model to stream from: a Hub name or a folder"
    )
    parser.add_argument(
        "--with-engine",
        dest="copies",
        action="append",
        default=[],
        metavar="NAME@PATH",
        help="also offer your own checkout, environment or build; may be repeated",
    )
    add_site_option(parser)
    add_worker_options(parser)


def add_site_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--site",
        metavar="URL",
        help="a static Chunkscope site, on which share links then open for anyone",
    )


def configure_site(given: str | None) -> None:
    """The page reads it from the environment, which a proxy's page inherits."""
    if given is not None:
        os.environ[share_site.VARIABLE] = given.strip() and share_site.read_site(given)
    share_site.maybe_site()  # A mistake in it is reported now.


def run(args: argparse.Namespace) -> None:
    configure_workers(args)
    configure_site(args.site)
    _check_can_listen(args.host, args.port)
    _configure_live(args.model)
    hosting.listed_names(args.allow_host)
    # Gradio takes seconds to import, so mistakes come first.
    from playground.ui.server import serve

    serve(args.host, args.port, args.allow_host)


def _configure_live(model: str | None) -> None:
    if model:
        os.environ[local.VARIABLE] = model
    if local.model_name() and find_spec("torch") is None:
        raise InputError(local.NEEDS_PYTORCH)
    listed_endpoints()  # A mistake in the list is reported now, not to the first visitor.


def read_port(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= _HIGHEST_PORT):
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 1 to {_HIGHEST_PORT}")
    return int(text)


def _check_can_listen(host: str, port: int | None) -> None:
    """Name the cause, since Gradio reports every failure to bind as a lack of free ports."""
    try:
        family, *_, address = socket.getaddrinfo(host.strip("[]"), port or 0)[0]
        socket.create_server(address, family=family).close()
    except (socket.gaierror, UnicodeError) as error:
        raise InputError(f"Cannot listen on {host!r}: no such host.") from error
    except OSError as error:
        place = host if port is None else f"{host}:{port}"
        cause = os.strerror(error.errno or 0)
        raise InputError(
            f"Cannot listen on {place}: {cause}. Choose another --host or --port."
        ) from error
