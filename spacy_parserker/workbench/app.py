"""The web application: the API, its description and the page."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from ..errors import ParserkerError
from ..render.text import escape_controls
from . import routes, status
from .bench import Workbench
from .guard import MOST_BYTES, TOO_LARGE, Guard
from .refusals import describe

PAGE = Path(__file__).with_name("page")


class Refusal(BaseModel):
    """The cause, and then the fix."""

    detail: str


def make_app(bench: Workbench, host: str | None = None) -> Guard:
    """With a ``host``, it is for other machines too, and has a token."""
    app = FastAPI(
        title="Parserker's workbench",
        version="1",
        docs_url=None,  # Those pages load their scripts from another site.
        redoc_url=None,
        max_body_size=MOST_BYTES,
        responses={"4XX": {"model": Refusal}, 503: {"model": Refusal}},
        exception_handlers={
            ParserkerError: _refuse,
            RequestValidationError: _refuse_shape,
            413: _refuse_size,
        },
    )
    app.state.bench = bench
    app.include_router(routes.router)
    app.include_router(status.router)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text.
    app.mount("/", StaticFiles(directory=PAGE, html=True))
    return Guard(app, host)


async def _refuse(_: Request, error: ParserkerError) -> JSONResponse:
    code = getattr(error, "status", 400)
    return JSONResponse(
        {"detail": describe(error)}, code, {"Retry-After": "5"} if code == 503 else {}
    )


async def _refuse_shape(_: Request, error: RequestValidationError) -> JSONResponse:
    first = error.errors()[0]
    place = ".".join(map(str, first["loc"]))
    detail = f"{place}: {first['msg']}. Send JSON, as application/json. See /openapi.json."
    return JSONResponse({"detail": escape_controls(detail)}, 422)


async def _refuse_size(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": TOO_LARGE}, 413)
