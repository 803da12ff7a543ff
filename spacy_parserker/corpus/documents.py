"""The documents in text files and JSON Lines."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..errors import ParserkerError
from ..files import JSON_SUFFIXES, read_json_line, read_lines

Document = tuple[str, Iterable[str]]  # Its name, and its lines.


def read_documents(
    files: Iterable[Path], root: Path, encoding: str, skip: Callable[[str], None]
) -> Iterator[Document]:
    """Names are counted from ``root``. ``skip`` is told of each one that cannot be read."""
    for file in files:
        name = file.absolute().relative_to(root).as_posix().encode(errors="replace").decode()
        try:
            if file.suffix.lower() in JSON_SUFFIXES:
                yield from _json_documents(file, name, encoding, skip)
            else:
                sum(1 for _ in read_lines(file, encoding))  # So that it is in whole or not at all.
                yield name, read_lines(file, encoding)
        except (ParserkerError, OSError) as error:
            skip(str(error))


def _json_documents(
    file: Path, name: str, encoding: str, skip: Callable[[str], None]
) -> Iterator[Document]:
    for number, line in enumerate(read_lines(file, encoding, errors="surrogateescape"), 1):
        if line.strip():
            try:
                found = read_json_line(line, f"{file}, line {number}")
            except ParserkerError as error:
                skip(str(error))
            else:
                own = found.get("id")
                yield f"{name}:{number}" if own is None else str(own), io.StringIO(found["text"])
