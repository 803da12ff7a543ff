"""The ``parserker`` command. Each command imports what it needs when it runs."""

import typer

from ..running import run
from .benchmark import benchmark
from .chunk import chunk
from .download import download
from .draw import draw
from .evaluate import evaluate
from .extract import extract
from .index import index
from .measure import measure
from .parse import parse
from .search import search
from .serve import serve
from .train import train

app = typer.Typer(
    help="Constituency parsing from raw text.", add_completion=False, rich_markup_mode=None
)
COMMANDS = parse, extract, draw, serve, chunk, measure, index, search, train, evaluate
for command in *COMMANDS, benchmark, download:
    app.command()(command)


def main() -> None:
    run(app)
