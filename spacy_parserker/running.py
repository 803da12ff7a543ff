"""Running a command so that what goes wrong is told in one line."""

import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer

from .errors import ParserkerError
from .render.text import escape_controls


def run(app: typer.Typer) -> None:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {escape_controls(str(message))}\n"
    try:
        sys.exit(app(standalone_mode=False))
    except (ParserkerError, OSError) as error:
        sys.exit(escape_controls(f"Error: {error}"))
    except typer.TyperException as error:
        sys.exit(escape_controls(f"Error: {error.format_message()} See --help."))


def run_function(function: Callable[..., Any]) -> None:
    app = typer.Typer(add_completion=False)
    app.command()(function)
    run(app)
