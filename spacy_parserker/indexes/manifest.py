"""An index on disk: a manifest, Parquet shards of constituents, and the model that made them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ..errors import ParserkerError, first_line
from ..files import write_files

FORMAT = 2
MANIFEST, SHARDS, MODEL, LOCK = "manifest.json", "shards", "model", ".lock"
PENDING = ".pending"  # The folder of the passages that are still to be indexed, a file a shard.


@dataclass
class Manifest:
    """An index's description of itself. One of given trees has no fingerprint, and 0 bits.

    model: a pipeline's name or path. With None, it is the copy in the index.
    """

    fingerprint: str | None
    model: str | None
    lang: str | None
    bits: int
    labelled: bool
    inputs: list[str]
    shards: list[str] | None = None  # None until the first run has finished.
    skipped: list[str] = field(default_factory=list)
    format: int = FORMAT

    def write(self, folder: Path) -> None:
        text = json.dumps({"format": self.format, **asdict(self)}, indent=2)
        write_files(folder, {MANIFEST: f"{text}\n".encode()})

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not is_index(folder):
            raise ParserkerError(f"There is no index in {folder}. Make one with `parserker index`.")
        try:
            values = json.loads((folder / MANIFEST).read_bytes())
            if (found := values["format"]) <= FORMAT:
                return cls(**values)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ParserkerError(
                f"{folder / MANIFEST} is damaged ({first_line(error)}). Index into a new folder."
            ) from None
        raise ParserkerError(
            f"The index {folder} is in format {found}, from a later release. "
            "Upgrade spacy-parserker."
        )


def is_index(folder: Path) -> bool:
    return (folder / MANIFEST).is_file()


def shard_path(folder: Path, name: str) -> Path:
    return folder / SHARDS / f"{name}.parquet"
