"""The ``parserker`` command. Each command imports what it needs when it runs."""

import typer

from ..running import run
from .benchmark import benchmark
from .chunk import chunk
from .download import download
from .draw import draw
from .evaluate import evaluate
from .index import index
from .measure import measure
from .parse import parse
from .search import search
from .train import train

app = typer.Typer(
    help="Constituency parsing from raw text.", add_completion=False, rich_markup_mode=None
)
for command in parse, draw, chunk, measure, index, search, train, evaluate, benchmark, download:
    app.command()(command)


def main() -> None:
    run(app)
