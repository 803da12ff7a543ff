"""An index on disk: a manifest, Parquet shards of constituents, and the model that made them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from ..errors import ParserkerError, first_line
from ..files import write_files
from ..weight_files import digest

FORMAT = 3
MANIFEST, SHARDS, MODEL, LOCK = "manifest.json", "shards", "model", ".lock"
PENDING = ".pending"  # The folder of the passages that are still to be indexed, a file a shard.


@dataclass
class Manifest:
    """An index's description of itself. One of given trees has no fingerprint, and 0 bits.

    model: in formats 1 and 2, the name or path of a pipeline that the index has no copy of.
    model_folder: the index's own folder that has the copy of its model.
    reading: the options that chose the text. Formats 1 and 2 have none.
    checksums: each shard's SHA-256, by its name. Formats 1 and 2 have none.
    """

    fingerprint: str | None
    model: str | None
    lang: str | None
    bits: int
    labelled: bool
    inputs: list[str]
    shards: list[str] | None = None  # None until the first run has finished.
    skipped: list[str] = field(default_factory=list)
    model_folder: str = MODEL
    reading: dict[str, str | bool | None] | None = None
    checksums: dict[str, str] = field(default_factory=dict)
    format: int = FORMAT

    def write(self, folder: Path) -> None:
        values = {"format": self.format, **asdict(self)}
        text = json.dumps(values | {"checksum": _checksum(values)}, indent=2)
        write_files(folder, {MANIFEST: f"{text}\n".encode()})

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not is_index(folder):
            raise ParserkerError(f"There is no index in {folder}. Make one with `parserker index`.")
        try:
            values = json.loads((folder / MANIFEST).read_bytes())
            if (found := values["format"]) <= FORMAT:
                return _check_values(values)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ParserkerError(
                f"{folder / MANIFEST} is damaged ({first_line(error)}). Index into a new folder."
            ) from None
        raise ParserkerError(
            f"The index {folder} is in format {found}, from a later release. "
            "Upgrade spacy-parserker."
        )


def _check_values(values: dict) -> Manifest:
    """The manifest, if it is as it was written. Formats 1 and 2 have no checksum to show that."""
    if values.pop("checksum", None) != (_checksum(values) if values["format"] > 2 else None):
        raise ValueError("it does not match its checksum")
    manifest = TypeAdapter(Manifest).validate_json(json.dumps(values), strict=True)
    if manifest.shards == []:
        raise ValueError("it lists no shards")
    return manifest


def _checksum(values: dict) -> str:
    return digest(json.dumps(values, sort_keys=True)).hex()


def is_index(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def shard_path(folder: Path, name: str) -> Path:
    return folder / SHARDS / f"{name}.parquet"
