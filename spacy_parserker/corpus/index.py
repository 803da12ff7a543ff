"""An index on disk: a manifest, Parquet shards of constituents, and the model that made them."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pyarrow as pa

from ..errors import ParserkerError, first_line
from ..files import write_files

FORMAT = 1
MANIFEST, SHARDS, MODEL = "manifest.json", "shards", "model"
SCHEMA = pa.schema(
    {
        "document": pa.string(),
        "start": pa.int64(),
        "end": pa.int64(),
        "text": pa.string(),
        "words": pa.int32(),
        "code": pa.int64(),
        "category": pa.string(),
        "probability": pa.float32(),
        "node": pa.int32(),  # Its number in its sentence, in pre-order.
        "parent": pa.int32(),
        "sentence_start": pa.int64(),
        "sentence": pa.string(),
        # Only a sentence's root has these: its brackets, and its tokens' bounds in ``sentence``.
        "tree": pa.string(),
        "tokens": pa.list_(pa.list_(pa.int32())),
    }
)


@dataclass
class Manifest:
    """model: a pipeline's name or path. With None, it is the copy in the index."""

    fingerprint: str
    model: str | None
    lang: str
    bits: int
    labelled: bool
    inputs: list[str]
    shards: list[str] | None = None  # None until the first run has finished.
    skipped: list[str] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        text = json.dumps({"format": FORMAT, **asdict(self)}, indent=2)
        write_files(folder, {MANIFEST: f"{text}\n".encode()})

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (folder / MANIFEST).is_file():
            raise ParserkerError(f"There is no index in {folder}. Make one with `parserker index`.")
        try:
            values = json.loads((folder / MANIFEST).read_bytes())
            if (found := values.pop("format")) <= FORMAT:
                return cls(**values)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ParserkerError(
                f"{folder / MANIFEST} is damaged ({first_line(error)}). Index into a new folder."
            ) from None
        raise ParserkerError(
            f"The index {folder} is in format {found}, from a later release. "
            "Upgrade spacy-parserker."
        )


def shard_path(folder: Path, name: str) -> Path:
    return folder / SHARDS / f"{name}.parquet"
