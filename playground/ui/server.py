"""Launch the page."""

import os
import signal
import sys
import threading

import gradio as gr
from starlette.middleware import Middleware

from playground.engines.host import pool
from playground.model.assets import ASSETS
from playground.service.background import maybe_install_engines
from playground.service.hosting import is_public
from playground.service.requests import Caller
from playground.ui.body_limit import BodyLimit
from playground.ui.layout import build_page
from playground.ui.routes import operation_routes
from playground.ui.static import static_routes


def serve(host: str, port: int | None) -> None:
    """Serve until interrupted. Without a port, Gradio takes `GRADIO_SERVER_PORT` or a free one."""
    caller = Caller.PUBLIC if is_public(host) else Caller.LOCAL
    if threading.current_thread() is threading.main_thread():
        # As for Ctrl-C, so that the workers are ended on the way out.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
    # After each API call, Gradio would summarise its last 10,000 for a dashboard that is off.
    os.environ.setdefault("GRADIO_ANALYTICS_CACHE_FREQUENCY", str(sys.maxsize))
    pool.POOL.gives_way = True  # Or a hang and a hunt would take both cores of a Space.
    maybe_install_engines()
    routes = [*operation_routes(caller), *static_routes()]
    build_page(caller).launch(
        server_name=host,
        server_port=port,
        app_kwargs={"routes": routes, "middleware": [Middleware(BodyLimit)]},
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
