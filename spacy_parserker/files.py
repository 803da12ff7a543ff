"""Finding and reading text files, and writing so that nothing half-written ever looks whole."""

import codecs
import errno
import io
import os
import re
import shutil
import sys
import tempfile
import warnings
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import chain, pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import filelock
import smart_open

from .errors import Option, ParserkerError, ParserkerWarning, first_line

STDIN = Path("-")
ENCODING = Option("encoding")
_HEAD = 4096  # How many of a file's first bytes are looked at.
_FAILED_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)

# The first bytes of each kind of file that is refused.
_REFUSED = {
    rb"\{\\rtf": "an RTF file. Save it as plain text",
    rb"%PDF-": "a PDF file. Export its text, as with pdftotext",
    rb"\xd0\xcf\x11\xe0": "an Office file. Save it as plain text or CSV",
    rb"PK\x03\x04": "an Office file or a ZIP archive. Save it as plain text or CSV, or unpack it",
    rb"(?s).{257}ustar(\0|  \0)": "a tar archive. Unpack it, and name the folder",
    rb"\x1f\x8b|BZh[1-9]1AY&SY|\xfd7zXZ|\(\xb5/\xfd": "compressed. Unpack it, or end its name in "
    ".gz, .bz2, .xz or .zst",
}
_COMPRESSED_ENDINGS = {".gz", ".bz2", ".xz", ".zst"}
_TEXT_ENDINGS = {".txt", ".csv", ".tsv", ".conllu", ".mrg", ".json", ".jsonl", ".ndjson"}
_NO_TEXT_NAME = re.compile(
    r"thumbs\.db|desktop\.ini|icon\r|~\$.*|.*\.(jpe?g|png|gif|bmp|tiff?|webp|svg|ico|mp[34]|wav"
    r"|pdf|rtf|docx?|xlsx?|pptx?|od[tsp]|zip|exe|lnk|db|parquet|spacy|safetensors)",
    re.IGNORECASE,
)


def list_files(
    paths: Iterable[Path], encoding: str = "utf-8", outputs: Iterable[Path] = ()
) -> list[Path]:
    """The files given, and the text files under the folders given, with a warning of the others.

    In a folder, hidden files, backups and the command's own output are passed over: that is
    ``outputs``, and any file that standard output or standard error is going to.
    """
    own = {*map(_identify, outputs), _identify(1), _identify(2)} - {None}
    files: list[Path] = []
    skipped: list[Path] = []
    for path in paths:
        if path.is_dir():
            for file in sorted(_walk(path, own)):
                (files if _holds_text(file, encoding) else skipped).append(file)
        elif _is_standard_output(0 if path == STDIN else path):
            raise ParserkerError(f"{path} is both the input and the output. Write to another file.")
        elif path == STDIN or path.exists():
            files.append(path)
        else:
            raise ParserkerError(f"There is no file or folder {str(path)!r}. Check the path.")
    if skipped:
        names = ", ".join(file.name for file in skipped[:3]) + ", ..." * (len(skipped) > 3)
        message = f"Skipping {len(skipped)} of the files, as not plain text: {names}"
        warnings.warn(message, ParserkerWarning, stacklevel=1)
    return files


def plain_suffix(path: Path) -> str:
    """A file's ending, in lower case and less that of its compression: .csv for a.CSV.gz."""
    compressed = path.suffix.lower() in _COMPRESSED_ENDINGS
    return (Path(path.stem) if compressed else path).suffix.lower()


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader]:
    """A file's bytes, decompressed as its ending says. A PDF, an archive or the like is refused."""
    try:
        # A whole path is never taken for an address.
        stream: Any = sys.stdin.buffer if path == STDIN else smart_open.open(path.absolute(), "rb")
        with io.BufferedReader(stream) as data:
            for mark, problem in _REFUSED.items():
                if re.match(mark, data.peek(_HEAD)):
                    raise ParserkerError(f"{path} is {problem}.")
            yield data
    except Exception as error:  # Each kind of compression has errors of its own.
        is_packed = path.suffix.lower() in _COMPRESSED_ENDINGS
        if not is_packed or isinstance(error, ValueError | LookupError | PermissionError):
            raise
        raise ParserkerError(
            f"{path} is damaged or cut short ({first_line(error)}). Copy it again."
        ) from None


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return "".join(read_lines(path, encoding))


def read_lines(path: Path, encoding: str = "utf-8", errors: str = "strict") -> Iterator[str]:
    """A file's lines, with plain newlines."""
    number = 0
    try:
        with open_bytes(path) as data, io.TextIOWrapper(data, encoding, errors, "") as file:
            # Line ends that were converted twice are CR CR LF.
            lines = (b for a, b in pairwise(chain([""], file)) if a[-1:] + b != "\r\r\n")
            for number, line in enumerate(lines, 1):
                if "\0" in line:
                    raise ParserkerError(
                        f"{path}, line {number}: has NUL characters, so it is not {encoding} text. "
                        "If it is UTF-16, say so with ",
                        ENCODING,
                        ", as utf-16 or utf-16-le.",
                    )
                line = line.replace("\r\n", "\n").replace("\r", "\n")
                yield line.removeprefix("\ufeff")  # Files that were joined have several marks.
    except UnicodeError as error:
        before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
        number += len((before.decode(encoding, "ignore") + ".").splitlines())
        raise wrong_encoding(f"{path}, line {number}", encoding) from None
    except LookupError as error:
        raise ParserkerError(
            f"{first_line(error)}. Give ", ENCODING, " a name like cp1252."
        ) from None


def wrong_encoding(origin: str, encoding: str) -> ParserkerError:
    return ParserkerError(
        f"{origin}: not {encoding} text. Name the file's encoding with ",
        ENCODING,
        ", such as cp1252, utf-16 or utf-16-le.",
    )


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path, moved to ``path`` only if the block ends well. Errors name ``path``."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
            scratch = Path(folder, path.name)
            yield scratch
            if path.is_file():
                shutil.copymode(path, scratch)
            scratch.replace(path)
    except OSError as error:
        unnamed = error.filename is None and error.errno in _FAILED_WRITE
        if unnamed or ".partial-" in str(error.filename):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


@contextmanager
def claiming(path: Path) -> Iterator[None]:
    """Keep other commands from writing a file while the block runs. A crash frees it too."""
    lock = filelock.FileLock(path.with_name(f".{path.name[:50]}-{crc32(bytes(path)):x}.lock"))
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ParserkerError(f"{path} is being written already. Wait, or name another.") from None
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    try:
        yield
    finally:
        with suppress(OSError):  # Windows keeps an open file, and the release removes it.
            Path(lock.lock_file).unlink()
        lock.release()


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, data in files.items():
        with replacing(folder / name) as scratch:
            scratch.write_bytes(data)


def _identify(path: Path | int) -> tuple[int, int] | None:
    """What a file or descriptor is, under any name. None if it is not there."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _is_standard_output(file: Path | int) -> bool:
    return os.path.isfile(file) and _identify(file) == _identify(1)  # noqa: PTH113


def _walk(root: Path, own: set[tuple[int, int] | None]) -> Iterator[Path]:
    """The files under a folder. Links are followed last, and no folder is entered twice."""
    seen, folders = set(map(_identify, root.resolve().parents)), deque([root])
    while folders:
        if _identify(folder := folders.popleft()) in seen:
            continue
        seen.add(_identify(folder))
        for path in sorted(folder.iterdir()):
            if path.name.startswith(".") or path.name.endswith("~") or _identify(path) in own:
                continue
            if path.is_dir():
                (folders.append if path.is_symlink() else folders.appendleft)(path)
            else:
                yield path


def _holds_text(file: Path, encoding: str) -> bool:
    """Text in the wrong encoding counts, so that reading it says what to do."""
    if not file.is_file() or _NO_TEXT_NAME.fullmatch(file.name):
        return False
    if plain_suffix(file) in _TEXT_ENDINGS:
        return True
    try:
        with open_bytes(file) as data:
            head = data.read(_HEAD)
        marked = head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        return marked or "\0" not in head.decode(encoding, "ignore")
    except ParserkerError:
        return False
    except (OSError, LookupError):
        return True
