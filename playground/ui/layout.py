"""The Gradio side of the page: one component that hands its element to `assets/js/page`."""

import json

import gradio as gr

from playground.model.assets import styles
from playground.service import operations
from playground.service.request_workers import RequestWorkers
from playground.service.requests import Caller, EmptyRequest
from playground.ui.api import add_api
from playground.ui.static import PREFIX
from playground.ui.tickets import Tickets

# Gradio evaluates templates, so this one is fixed and no text ever passes through it.
_TEMPLATE = '<div class="chunkscope playground"></div>'

_ON_LOAD = f"""
import(`${{window.gradio_config.root}}/{PREFIX}/js/page/page.js`).then((page) =>
  page.mount(element.querySelector(".playground"), JSON.parse(props.catalog))
);
"""


def build_page(
    caller: Caller,
    workers: RequestWorkers,
    tickets: Tickets,
    *,
    has_proxy: bool = False,
    site: str | None = None,
) -> gr.Blocks:
    catalog = {**operations.CATALOG(EmptyRequest(), caller), "proxy": has_proxy, "share_site": site}
    page = gr.Blocks(title="Chunkscope", fill_width=True, analytics_enabled=False)
    # Told of a Space, Gradio lays the Hub's header over our controls, with fonts from another site.
    page.space_id = None
    with page:
        gr.HTML(
            html_template=_TEMPLATE,
            js_on_load=_ON_LOAD,
            # A style element, because Gradio rewrites the selectors of `css=`.
            head=f"<style>{styles()}</style>",
            apply_default_css=False,
            catalog=json.dumps(catalog),
        )
        add_api(caller, workers, tickets)
    return page
