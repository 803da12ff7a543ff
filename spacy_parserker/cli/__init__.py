"""The ``parserker`` command. Each command imports what it needs when it runs."""

import typer

from .benchmark import benchmark
from .evaluate import evaluate
from .parse import parse
from .running import run

app = typer.Typer(help="Constituency parsing from raw text.", add_completion=False)
for command in parse, evaluate, benchmark:
    app.command()(command)


def main() -> None:
    run(app)
