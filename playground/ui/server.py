"""Launch the page."""

import os
import signal
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from functools import partial

import gradio as gr
from gradio.utils import colab_check, is_hosted_notebook
from starlette.applications import Starlette
from starlette.middleware import Middleware

from playground.engines.host import pool
from playground.model.assets import ASSETS
from playground.service.background import maybe_install_engines
from playground.service.host_check import HostCheck
from playground.service.hosting import Names, is_public, names_for, on_space
from playground.service.request_workers import RequestWorkers
from playground.service.requests import Caller
from playground.service.share_site import maybe_site
from playground.ui.body_limit import BodyLimit
from playground.ui.layout import build_page
from playground.ui.proxy_replies import ReplyList
from playground.ui.routes import operation_routes
from playground.ui.static import static_routes
from playground.ui.ticket_exchange import TicketExchange
from playground.ui.tickets import Tickets


def serve(
    host: str,
    port: int | None,
    allowed_hosts: Sequence[str] = (),
    replies: ReplyList | None = None,
    on_ready: Callable[[str], None] | None = None,
) -> None:
    """Serve until interrupted. Without a port, Gradio takes `GRADIO_SERVER_PORT` or a free one.

    `replies` are a proxy's, which only a local page lists. `on_ready` gets the page's address.
    """
    site, shared = maybe_site(), _is_shared()
    public = is_public(host) or shared
    caller = Caller.PUBLIC if public else Caller.LOCAL
    names = names_for(host, [*allowed_hosts, *_gradios_names(public=public)], public=public)
    if threading.current_thread() is threading.main_thread():
        # As for Ctrl-C, so that the workers are ended on the way out.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    # After each API call, Gradio would summarise its last 10,000 for a dashboard that is off.
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
    pool.POOL.gives_way = True  # Or a hang and a hunt would take both cores of a Space.
    maybe_install_engines()
    workers, tickets = RequestWorkers(), Tickets(public=public)
    workers.pool.gives_way = True
    workers.warm_up()
    of_a_proxy = replies.routes() if replies and not public else []
    page = build_page(caller, workers, tickets, has_proxy=bool(of_a_proxy), site=site)
    if site:
        print(f"* Share links open on {site}")
    _, address, _ = page.launch(
        prevent_thread_lock=on_ready is not None,
        server_name=host,
        server_port=port,
        share=shared,
        app_kwargs={
            "routes": [*operation_routes(caller, workers), *of_a_proxy, *static_routes()],
            "middleware": [
                Middleware(BodyLimit, public=public),
                Middleware(TicketExchange, tickets, workers),
            ],
            "lifespan": partial(_checking_hosts, names),
        },
        favicon_path=ASSETS / "icon.svg",
        footer_links=[],
        # Gradio's default theme fetches fonts from another site.
        theme=gr.themes.Base(font=["sans-serif"], font_mono=["monospace"]),
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        # Files are read in the browser, so nothing has a reason to reach Gradio's upload cache.
        max_file_size=1,
        # Each API call may open a session, which holds nothing of ours. Gradio would keep 10,000.
        state_session_capacity=100,
    )
    if on_ready:
        on_ready(address)
        page.block_thread()


def _is_shared() -> bool:
    """Whether Gradio would open its tunnel, by which strangers reach even a loopback address."""
    asked = os.environ.get("GRADIO_SHARE", "").lower() == "true"
    return (asked or colab_check() or is_hosted_notebook()) and not on_space()


def _gradios_names(*, public: bool) -> list[str]:
    """An operator who has told Gradio a reverse proxy's address need not say it twice."""
    root = os.environ.get("GRADIO_ROOT_PATH", "")
    return [root] if "://" in root and not public else []


@asynccontextmanager
async def _checking_hosts(names: Names, app: Starlette) -> AsyncIterator[None]:
    """Gradio puts its own middleware outside any that it is given, so this goes on at start-up."""
    assert app.middleware_stack
    app.middleware_stack = HostCheck(app.middleware_stack, names)
    yield
