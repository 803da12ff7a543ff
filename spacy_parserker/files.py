"""Reading text, and writing so that nothing half-written ever looks whole."""

import io
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from .errors import ParserkerError, first_line

STDIN = Path("-")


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
    """A file's text, with plain newlines. ``option`` is how the user sets the encoding."""
    data = sys.stdin.buffer.read() if path == STDIN else path.read_bytes()
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding).read().removeprefix("\ufeff")
    except UnicodeError as error:
        line = len(
            (data[: getattr(error, "start", 0)].decode(encoding, "ignore") + ".").splitlines()
        )
        raise ParserkerError(
            f"{path}, line {line}: not {encoding} text. Name the file's encoding with "
            f"{option}, such as cp1252, utf-16 or utf-16-le."
        ) from None
    except LookupError as error:
        raise ParserkerError(f"{first_line(error)}. Give {option} a name like cp1252.") from None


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
