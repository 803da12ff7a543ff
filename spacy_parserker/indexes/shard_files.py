"""A shard's Parquet file: its columns, and writing and checking it."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ..analysis.signatures import CONTENT_BITS
from ..files import write_files
from .rows import Row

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
        # Rows share their sentence, in memory and on disk. Readers see a plain string.
        "sentence": pa.dictionary(pa.int32(), pa.string()),
        # Only a sentence's root has these: its brackets, and its tokens' bounds in ``sentence``.
        "tree": pa.string(),
        "tokens": pa.list_(pa.list_(pa.int32())),
        # Format 2 adds the rest.
        "untagged": pa.list_(pa.int32()),  # On a root: the positions of the tokens with no tag.
        "children": pa.string(),
        "content": pa.binary(CONTENT_BITS // 8),
    }
)
ROW_GROUP = 32_768


def write_shard(path: Path, rows: Sequence[Row], skipped: list[str]) -> None:
    """Write a shard's rows and what it left out. The file appears only when it is whole."""
    sink = pa.BufferOutputStream()
    with pq.ParquetWriter(
        sink,
        SCHEMA,
        compression="zstd",
        use_dictionary=[name for name in SCHEMA.names if name not in ("tree", "content")],
        dictionary_pagesize_limit=2**30,  # Past the limit, each row would copy its sentence.
        store_schema=False,
        write_page_checksum=True,
    ) as writer:
        for first in range(0, len(rows), ROW_GROUP):
            writer.write_table(_to_table(rows[first : first + ROW_GROUP]))
        writer.add_key_value_metadata({"skipped": json.dumps(skipped)})
    write_files(path.parent, {path.name: sink.getvalue().to_pybytes()})


def read_shard(path: Path, checksum: str | None) -> pq.ParquetFile:
    """A shard that has that checksum, or with None whose pages pass their own.

    For any other, the error is an OSError or Arrow's own.
    """
    data = path.read_bytes()
    if checksum is None:
        open_shard(pa.BufferReader(data)).read(use_threads=False)
    elif compute_checksum(data) != checksum:
        raise OSError(f"{path.name} fails its checksum")
    return open_shard(pa.BufferReader(data))


def compute_checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def open_shard(source: object) -> pq.ParquetFile:
    """A reader of an open file, whose rows share their sentences."""
    return pq.ParquetFile(source, read_dictionary=["sentence"], page_checksum_verification=True)


def read_skipped(path: Path, checksum: str | None) -> list[str] | None:
    """What a shard left out. None if the shard is missing or damaged."""
    try:
        return json.loads(read_shard(path, checksum).metadata.metadata[b"skipped"])
    except (OSError, KeyError, ValueError, pa.ArrowException):
        return None


def _to_table(rows: Sequence[Row]) -> pa.Table:
    numbers: dict[str, int] = {}
    indices = [numbers.setdefault(row["sentence"], len(numbers)) for row in rows]
    sentences = pa.DictionaryArray.from_arrays(pa.array(indices, pa.int32()), [*numbers])
    at = SCHEMA.get_field_index("sentence")
    return pa.Table.from_pylist(rows, SCHEMA.remove(at)).add_column(at, "sentence", sentences)
