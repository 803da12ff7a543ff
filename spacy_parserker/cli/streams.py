"""Where a command's text comes from, and where its result goes."""

import io
import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from ..errors import ParserkerError
from ..files import STDIN, list_files, read_lines, replacing

T = TypeVar("T")


def open_sources(paths: list[Path] | None, text: str | None, encoding: str) -> list[Iterable[str]]:
    """The lines of each. A file is not opened until they are asked for."""
    if text is not None:
        if paths:
            raise ParserkerError("Give files or --text, not both.")
        return [io.StringIO(check_text(text, "--text"), newline=None)]
    paths = paths or [STDIN]
    if missing := [str(path) for path in paths if path != STDIN and not os.path.lexists(path)]:
        raise ParserkerError(f"There is no file {missing[0]!r}. Check the path, or use --text.")
    files = list_files(paths)
    if not files:
        raise ParserkerError(f"There are no files in {paths[0]}. Check the path.")
    for file in files:
        if file != STDIN and file.is_file():
            sum(1 for _ in read_lines(file, encoding))  # Finds a wrong encoding before any output.
    return [read_lines(file, encoding) for file in files]


def check_text(text: str, name: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise ParserkerError(f"{name} is not valid Unicode. Set the terminal to UTF-8.") from None
    return text


def write(output: Path | None, parts: Iterable[bytes]) -> None:
    if output is None:
        sys.stdout.buffer.writelines(parts)
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as scratch, scratch.open("wb") as file:
            file.writelines(parts)


def counted(
    items: Iterable[T], unit: str, progress: bool | None, output: Path | None
) -> Iterator[T]:
    """By default progress shows in a terminal, unless the result is going there too."""
    if progress is None:
        progress = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
    return iter(tqdm(items, unit=f" {unit}", disable=not progress))
