"""The JSON API. A request names sentences and languages, and never a path or a model."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, BackgroundTasks, Body, Depends, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from ..patterns import Pattern
from ..render.dependencies import to_arc_svg
from ..trees.heading import require_arcs
from . import history, listing, views
from .adapting import Adaptation
from .bench import Workbench
from .edits import Edit
from .entries import Entry
from .store import Order, Show
from .texts import MOST_CHARACTERS


async def _serve(request: Request) -> AsyncIterator[Workbench]:
    with request.app.state.bench.turns.serving():
        yield request.app.state.bench


Bench = Annotated[Workbench, Depends(_serve)]
Id = Annotated[int, InPath(ge=0, lt=2**63)]
Marked = Annotated[str, Query(max_length=2000, description="A Tregex pattern, to mark.")]
router = APIRouter(prefix="/api")


class Text(BaseModel):
    text: str = Field(description=f"At most {MOST_CHARACTERS:,} characters.")
    lang: str | None = Field(None, max_length=20, description="By default, the server's language.")


class Constituent(BaseModel):
    start: int
    end: int
    label: str
    code: int | None
    probability: float
    head: int | None = Field(None, description="Where its head word starts.")
    relation: str | None = None


class Line(BaseModel):
    """A line of `parserker parse --format jsonl`. Offsets count the characters of `text`."""

    text: str
    tree: str
    constituents: list[Constituent]
    dependencies: list[dict[str, Any]] = Field([], description="One for each token, if any.")


class Parsed(BaseModel):
    sentences: list[Line]


class Pasted(BaseModel):
    ids: list[int]
    start: int = Field(description="How many sentences stand before these in the text's order.")
    warning: str


class Drawn(BaseModel):
    svg: str


@router.post("/parse", response_model=Parsed)
def parse(bench: Bench, body: Text) -> Response:
    """Parse a text. Nothing is saved."""
    lines = bench.parsing.parse_text(body.text, body.lang or bench.parsers.lang)
    return JSONResponse({"sentences": lines})  # As they are: the model above only describes them.


@router.post("/sentences")
def add_sentences(bench: Bench, body: Text) -> Pasted:
    """Add a text's sentences, or trees in brackets, after all the others."""
    entries, warning = bench.paste(body.text, body.lang or bench.parsers.lang)
    start = max(bench.store.count() - len(entries), 0)
    return Pasted(ids=[entry.id for entry in entries], start=start, warning=warning)


@router.get("/sentences")
def list_sentences(
    bench: Bench,
    order: Order = "doubt",
    show: Show = "all",
    pattern: Annotated[str, Query(max_length=2000, description="A Tregex pattern to find.")] = "",
    start: Annotated[int, Query(ge=0, lt=2**31)] = 0,
    size: Annotated[int, Query(ge=1, le=500)] = 50,
) -> listing.Page:
    """List the sentences. A search keeps the text's order, and may give few: go on from `next`."""
    if pattern.strip():
        return listing.search(bench.store, Pattern(pattern), show, start, size)
    return listing.list_page(bench.store, order, show, start, size)


@router.get("/sentences/{id}")
def get_sentence(
    bench: Bench, id: Id, tasks: BackgroundTasks, pattern: Marked = ""
) -> views.Sentence:
    """A sentence and its tree."""
    entry = bench.open(id)
    tasks.add_task(bench.parsing.warm, entry)
    return _view(bench, entry, _compile(pattern))


@router.post("/sentences/{id}/edits")
def edit_sentence(
    bench: Bench, id: Id, edit: Annotated[Edit, Body(discriminator="action")], pattern: Marked = ""
) -> views.Sentence:
    """Change a sentence, and save it. If it is no longer at `revision`, the answer is 409."""
    marked = _compile(pattern)
    return _view(bench, bench.edit(id, edit), marked)


@router.get("/sentences/{id}/readings")
def get_readings(bench: Bench, id: Id) -> list[views.Reading]:
    """The parser's best few trees, each with its probability."""
    entry = bench.get_parsed(id)
    return [*views.view_readings(entry.tree, bench.parsing.list_readings(entry))]


@router.get("/sentences/{id}/dependencies")
def get_dependencies(bench: Bench, id: Id) -> Drawn:
    """A drawing of the dependencies that go with the tree."""
    tree = bench.parsing.add_arcs(bench.get_parsed(id))
    return Drawn(svg=to_arc_svg(tree, require_arcs(tree)))


@router.get("/sentences/{id}/predicates")
def get_predicates(bench: Bench, id: Id) -> list[views.Predicate]:
    """Who did what to whom."""
    return [*views.view_predicates(bench.parsing.add_arcs(bench.get_parsed(id)))]


@router.get("/sentences/{id}/tree.{kind}", response_class=Response)
def download_tree(
    bench: Bench, id: Id, kind: views.Kind, functions: bool = True, heads: bool = False
) -> Response:
    """The tree as a picture, as LaTeX for the forest package, or in brackets."""
    entry = bench.get_parsed(id)
    data = views.make_download(entry.tree, kind, functions, heads)
    return _attach(data, f"tree-{entry.name}.{kind}")


@router.get("/export", response_class=Response)
def export(bench: Bench, show: Show = "checked") -> Response:
    """The checked trees in the text's order, one a line, with their function tags."""
    return _attach(views.export_trees(bench.store.list_all(show)), f"{show}.mrg")


@router.post("/adaptation", status_code=202)
def start_adapting(bench: Bench) -> Adaptation:
    """Adapt the model to the checked trees in the background. `/api/status` follows it."""
    bench.adapter.start()
    return bench.adapter.report()


@router.delete("/adaptation")
def stop_adapting(bench: Bench) -> Adaptation:
    """Stop adapting."""
    bench.adapter.stop()
    return bench.adapter.report()


@router.put("/adaptation")
def choose_model(
    bench: Bench, use: Annotated[Literal["original", "latest"], Body(embed=True)]
) -> Adaptation:
    """Use the original model or the latest adapted one, and parse the unchecked trees again."""
    bench.adapter.use(use)
    return bench.adapter.report()


def _compile(pattern: str) -> Pattern | None:
    return Pattern(pattern) if pattern.strip() else None


def _view(bench: Workbench, entry: Entry, pattern: Pattern | None) -> views.Sentence:
    undo, redo = (history.name_next(bench.store, entry.id, is_redo) for is_redo in (False, True))
    return views.view_sentence(entry, pattern, undo, redo)


def _attach(data: bytes, name: str) -> Response:
    media = views.MEDIA.get(Path(name).suffix[1:], "text/plain")
    return Response(data, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, media)
