"""The part of the API that says how things stand. The page asks often, so no work pauses for it."""

from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from ..model.heads.functions import FunctionHead
from ..render.text import escape_controls
from .adapting import Adaptation
from .bench import Workbench
from .parsers import State, list_languages
from .routes import Id

router = APIRouter(prefix="/api")


class Model(BaseModel):
    name: str
    state: State
    message: str


class Status(BaseModel):
    name: str = Field(description="The input's. It is empty if there is none.")
    saved_in: str
    lang: str
    model: Model = Field(description="That of the sentence asked about, or of the language.")
    sentences: int
    checked: int
    waiting: int = Field(description="How many the model has yet to see.")
    is_reading: bool
    problems: list[str]
    adaptation: Adaptation
    revision: int | None = Field(description="That of the sentence asked about.")


class Labels(BaseModel):
    categories: list[str] = []
    functions: list[str] = []
    tags: list[str] = []


@router.get("/status")
def get_status(request: Request, sentence: Annotated[int, Query(ge=0, lt=2**63)] = 0) -> Status:
    """How far the reading, the parsing and the adapting have come."""
    bench: Workbench = request.app.state.bench
    is_reading = bench.background.is_reading  # Asked first, so the counts are no older than it.
    adaptation, watched = bench.adapter.report(), bench.store.select("WHERE id = ?", sentence)
    loader = bench.parsers.start(watched[0].lang if watched else bench.parsers.lang)
    return Status(
        name=escape_controls(bench.name),
        saved_in=escape_controls(str(bench.store.path)),
        lang=bench.parsers.lang,
        model=Model(name=Path(loader.name).name, state=loader.state, message=loader.message),
        sentences=bench.store.count(),
        checked=bench.store.count("checked"),
        waiting=bench.store.count_waiting(),
        is_reading=is_reading,
        problems=bench.background.problems,
        adaptation=adaptation,
        revision=watched[0].revision if watched else None,
    )


@router.get("/languages")
def get_languages() -> list[str]:
    """The codes that `lang` takes. xx is for any other language."""
    return [*list_languages()]


@router.get("/sentences/{id}/labels")
def get_labels(request: Request, id: Id) -> Labels:
    """The labels that a sentence's model knows. There are none until it has loaded."""
    bench: Workbench = request.app.state.bench
    loaded = bench.parsers.start(bench.store.get(id).lang).loaded
    if not loaded or not (book := loaded.model.network.book):
        return Labels()
    head = loaded.model.network.named_heads.get("functions")
    names = head.names if isinstance(head, FunctionHead) else []
    return Labels(
        categories=[*book.categories],
        functions=sorted({name.partition(" ")[2] for name in names}),
        tags=sorted({*(label.tag for label in book.labels), *book.marks.values()} - {""}),
    )
