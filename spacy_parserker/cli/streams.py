"""Where a command's text comes from, and where its result goes."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from ..documents.reading import (
    MARKUP,
    Document,
    Reading,
    as_markup,
    as_treebank,
    check_file,
    is_rereadable,
    read_documents,
    split_lines,
)
from ..errors import ParserkerError, check_setting
from ..files import STDIN, list_files, replacing
from ..render.text import escape_controls
from ..treebanks.kinds import KINDS, find_kind

T = TypeVar("T")


def open_documents(
    paths: list[Path] | None, text: str | None, reading: Reading, output: Path | None = None
) -> Iterable[Document]:
    """The documents to parse. Every file is checked first, so an error comes before any output."""
    if text is not None:
        if paths:
            raise ParserkerError("Give files or --text, not both.")
        text = re.sub(r"\r\n?", "\n", check_text(text, "--text"))
        kind = reading.input_format or find_kind(STDIN, text)
        if kind in KINDS:
            trees = as_treebank(text, "--text", kind, reading)
            return [Document(sentences=[*trees.sentences], trees=[*trees.trees])]
        if kind in MARKUP:
            return [as_markup(text, kind, reading)]
        check_setting("--input-format", kind, kind in (None, "text"), "text, or name a file")
        return [Document(split_lines(text))]
    paths = paths or [STDIN]
    if missing := [str(path) for path in paths if path != STDIN and not os.path.lexists(path)]:
        raise ParserkerError(f"There is no file {missing[0]!r}. Check the path, or use --text.")
    files = list_files(paths, reading.encoding, [output] if output else [])
    if not files:
        raise ParserkerError(f"There are no files of text in {paths[0]}. Check the path.")
    for file in filter(is_rereadable, files):
        check_file(file, reading)
    return (
        document._replace(file=None if file == STDIN else str(file))
        for file in files
        for document in read_documents(file, reading)
    )


def check_text(text: str, name: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise ParserkerError(f"{name} is not valid Unicode. Set the terminal to UTF-8.") from None
    return text


def write(output: Path | None, parts: Iterable[bytes]) -> None:
    """Write to a file, or to standard output. A terminal is sent no control characters."""
    if output is None:
        if sys.stdout.isatty():
            texts = (part.decode(errors="backslashreplace") for part in parts)
            parts = (escape_controls(text, keep="\n\t").encode() for text in texts)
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
