"""Sets of weight files. The first is JSON, with a format version and the set's checksums."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from safetensors import SafetensorError

from .errors import ParserkerError, first_line

Files = Mapping[str, bytes]  # By name.


def add_settings(name: str, settings: dict[str, Any], files: Files) -> dict[str, bytes]:
    """The files, and one more called ``name`` with their settings and checksums."""
    checksums = {name: _settings_checksum(settings)} | {k: _checksum(x) for k, x in files.items()}
    text = json.dumps(settings | {"checksums": checksums}, indent=2)
    return {name: f"{text}\n".encode(), **files}


def read_settings(files: Files, name: str, newest_format: int, source: object) -> dict[str, Any]:
    """The settings in the file ``name``, once every checksum has been found right.

    Early releases wrote no checksums, so a set may have none.
    """
    with reporting_damage(source):
        settings = json.loads(files[name])
        if settings["format"] > newest_format:
            raise ParserkerError(
                f"The weights in {source} are in format {settings['format']}, from a later "
                "release. Upgrade spacy-parserker."
            )
        for each, expected in dict(settings.pop("checksums", {})).items():
            if each not in files:
                raise ValueError(f"{each} is missing")
            found = _settings_checksum(settings) if each == name else _checksum(files[each])
            if found != expected:
                raise ValueError(f"{each} does not match its checksum")
        return settings


def read_files(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """The contents of those files that the folder has."""
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


@contextmanager
def reporting_damage(source: object) -> Iterator[None]:
    """Turn a failure to read weights into an error that names them."""
    try:
        yield
    except ParserkerError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise ParserkerError(
            f"The weights in {source} are damaged or incomplete ({first_line(error)}). "
            "Copy, install or export them again."
        ) from error


def digest(value: object) -> bytes:
    """A SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value).encode()).digest()


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _settings_checksum(settings: dict[str, Any]) -> str:
    """A checksum of the values, so that white space and line ends may change.

    The encoder's name and revision may change too, say to a folder: its fingerprint checks it.
    """
    values = json.loads(json.dumps(settings))
    if "encoder" in values:
        values["encoder"] |= {"name": None, "revision": None}
    return _checksum(json.dumps(values, sort_keys=True).encode())
