"""Serve the scripts and styles, and the copy of plotly.js that the plotly package carries."""

from importlib.resources import files
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from playground.model.assets import ASSETS

PREFIX = "chunkscope"


class _Assets(StaticFiles):
    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        """Have browsers check each file, or an upgrade could leave them a mix of two versions."""
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def static_routes() -> list[BaseRoute]:
    return [Route(f"/{PREFIX}/plotly.js", _plotly), Mount(f"/{PREFIX}", _Assets(directory=ASSETS))]


def _plotly(_: Request) -> Response:
    return FileResponse(str(files("plotly") / "package_data" / "plotly.min.js"))
