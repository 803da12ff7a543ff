"""Reading text, and writing so that nothing half-written ever looks whole."""

import io
import json
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .errors import ParserkerError, first_line

STDIN = Path("-")
JSON_SUFFIXES = {".jsonl", ".ndjson", ".json"}


def list_files(paths: Iterable[Path]) -> list[Path]:
    """The files given, and those under the folders given, less hidden files and backups."""
    files = []
    for path in paths:
        if path.is_dir():
            inside = (file.relative_to(path) for file in path.rglob("*") if file.is_file())
            files += sorted(path / file for file in inside if not _hidden(file))
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise ParserkerError(f"There is no file or folder {str(path)!r}. Check the path.")
    return files


def read_text(path: Path, encoding: str = "utf-8", option: str = "--encoding") -> str:
    return "".join(read_lines(path, encoding, option))


def read_lines(
    path: Path, encoding: str = "utf-8", option: str = "--encoding", errors: str = "strict"
) -> Iterator[str]:
    """A file's lines, with plain newlines. ``option`` is how the user sets the encoding."""
    number = 0
    try:
        with (
            sys.stdin.buffer if path == STDIN else path.open("rb") as data,
            io.TextIOWrapper(data, encoding, errors) as file,
        ):
            for number, line in enumerate(file, 1):
                yield line if number > 1 else line.removeprefix("\ufeff")
    except UnicodeError as error:
        before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
        number += len((before.decode(encoding, "ignore") + ".").splitlines())
        raise ParserkerError(
            f"{path}, line {number}: not {encoding} text. Name the file's encoding with "
            f"{option}, such as cp1252, utf-16 or utf-16-le."
        ) from None
    except LookupError as error:
        raise ParserkerError(f"{first_line(error)}. Give {option} a name like cp1252.") from None


def read_json_line(line: str, origin: str) -> dict[str, Any]:
    """An object that has a text."""
    try:
        found = json.loads(line)
        (found["text"] + str(found.get("id"))).encode()  # Which refuses half a character.
    except (ValueError, KeyError, TypeError, RecursionError):
        problem = 'each line must be a JSON object like {"text": "..."}, in valid Unicode'
        raise ParserkerError(f"{origin}: {problem}.") from None
    return found


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, moved to ``path`` only if the block ends well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        if path.is_file():
            shutil.copymode(path, scratch)
        scratch.replace(path)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(data)


def _hidden(relative: Path) -> bool:
    return any(part.startswith(".") or part.endswith("~") for part in relative.parts)
