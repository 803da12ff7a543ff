"""Where a workbench keeps its work."""

import os
import shutil
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from zlib import crc32

import typer

from ..errors import ParserkerError
from ..files import claiming, replacing

ENDING = ".parserker.db"


def claim_store(path: Path | None, claims: ExitStack) -> Path:
    """The file for the work on an input. No other server can have it until ``claims`` closes.

    With no input, each server that runs at one time has a file of its own.
    """
    for number in count(1):
        name = f"pasted{'' if number == 1 else f'-{number}'}{ENDING}"
        file = _place_beside(path.resolve()) if path else _make_own_folder() / name
        try:
            claims.enter_context(claiming(file))
            break
        except ParserkerError:
            if path:
                raise ParserkerError(
                    f"Another `parserker serve` has {path} open. Use its page, or stop it first."
                ) from None
    return file


def find_models(store: Path) -> Path:
    """The folder of a store's adapted models. It is hidden, so no command reads it as input."""
    return store.with_name(f".{store.stem}-models")


def _place_beside(path: Path) -> Path:
    """Beside the input. If that place is read-only, the work goes on in the user's own folder."""
    beside = path.with_name(path.name + ENDING)
    own = _find_own_folder() / f"{path.name}-{crc32(bytes(path)):08x}{ENDING}"
    if own.exists():
        return own
    if all(os.access(each, os.W_OK) for each in (path.parent, beside) if each.exists()):
        return beside
    _make_own_folder()
    if beside.exists():
        with replacing(own) as scratch:
            shutil.copyfile(beside, scratch)
    return own


def _find_own_folder() -> Path:
    return Path(typer.get_app_dir("parserker"))


def _make_own_folder() -> Path:
    (folder := _find_own_folder()).mkdir(parents=True, exist_ok=True)
    return folder
