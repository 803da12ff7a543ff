"""Running a command so that what goes wrong is told in one line."""

import re
import signal
import sys
import warnings
from collections.abc import Callable
from typing import Any

import typer

from .errors import Option, ParserkerError, Spelling, spell
from .render.text import escape_controls


def run(app: typer.Typer, spelling: Spelling = Option.as_flag) -> None:
    def show(message: object) -> str:
        return escape_controls(spell(message, spelling))

    warnings.formatwarning = lambda message, *_, **__: f"Warning: {show(message)}\n"
    # SIGTERM unwinds the stack, as Ctrl-C does, so that half-written files are removed.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        sys.exit(app(standalone_mode=False))
    except (ParserkerError, OSError) as error:
        sys.exit(f"Error: {show(error)}")
    except typer.TyperException as error:
        sys.exit(escape_controls(f"Error: {error.format_message()} See --help."))
    finally:
        signal.signal(signal.SIGTERM, before)


def run_function(function: Callable[..., Any]) -> None:
    """Run one of the workflow's scripts."""
    if sys.platform == "win32":  # There `spacy project run` leaves the quotes round each value.
        sys.argv[1:] = [re.sub(r'^"(.*)"$', r"\1", each) for each in sys.argv[1:]]
    app = typer.Typer(add_completion=False)
    app.command()(function)
    run(app, Option.as_variable)
