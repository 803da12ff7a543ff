"""Parsing one shard's text into its Parquet file. This is all that a worker does."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from spacy.tokens import Doc

from ..doc import getters
from ..errors import first_line
from ..files import replacing
from ..trees.brackets import write_tree
from ..trees.parse import Parse
from .index import SCHEMA, shard_path
from .pipelines import limit_kernel_caches, load_pipeline
from .streaming import Passage

PENDING = ".pending"  # The folder of the text that is still to be parsed, a file a shard.
ROW_GROUP = 32_768


class ShardWriter:
    def __init__(
        self, folder: Path, model: str, lang: str | None, precision: str | None, gpu: bool | None
    ) -> None:
        self.folder = folder
        limit_kernel_caches()
        self.nlp, self.prefix = load_pipeline(model, lang, precision, gpu)
        self.nlp("a")  # If the model cannot load, that is no document's fault.

    def __call__(self, task: dict[str, str]) -> dict[str, str]:
        """Safe to repeat: the file appears only when it is whole, and is always the same."""
        pending = self.folder / PENDING / task["name"]
        passages = [Passage(*each) for each in json.loads(pending.read_bytes())]
        skipped: list[str] = []
        with self.nlp.memory_zone():
            tables = [*self._tables(passages, skipped)]
        table = pa.concat_tables([SCHEMA.empty_table(), *tables])
        table = table.replace_schema_metadata({"skipped": json.dumps(skipped)})
        with (
            replacing(shard_path(self.folder, task["name"])) as scratch,
            scratch.open("wb") as file,
        ):
            pq.write_table(table, file, ROW_GROUP, compression="zstd", write_page_checksum=True)
        return task

    def _tables(self, passages: list[Passage], skipped: list[str]) -> list[pa.Table]:
        """If a batch fails, its halves are tried, until the passage at fault is alone."""
        try:
            docs = self.nlp.pipe(passage.make_doc(self.nlp) for passage in passages)
            return [self._table(*pair) for pair in zip(passages, docs, strict=True)]
        except ValueError as error:
            if len(passages) == 1:
                document, start, *_ = passages[0]
                skipped.append(f"{document}, the paragraph at {start}: {first_line(error)}.")
                return []
        half = len(passages) // 2
        return self._tables(passages[:half], skipped) + self._tables(passages[half:], skipped)

    def _table(self, passage: Passage, doc: Doc) -> pa.Table:
        parses = (getters.read_parse(s, self.prefix) for s in getters.sentences(doc, self.prefix))
        rows = [row for each in parses for row in _rows(passage, each)]
        return pa.Table.from_pylist(rows, SCHEMA)


def skipped_in(path: Path) -> list[str] | None:
    """What a shard left out. None if it is missing or damaged."""
    try:
        with path.open("rb") as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(use_threads=False)
        return json.loads(table.schema.metadata[b"skipped"])
    except (OSError, pa.ArrowException):
        return None


def _rows(passage: Passage, parse: Parse) -> Iterator[dict[str, Any]]:
    numbers: dict[int, int] = {}
    for i, (item, parent) in enumerate(zip(parse.items, parse.parents, strict=True)):
        if node := item.node:
            numbers[i] = len(numbers)
            start, end = parse.bounds(item)
            yield {
                "document": passage.document,
                "start": passage.start + start,
                "end": passage.start + end,
                "text": parse.text_of(item),
                "words": parse.count_words(item),
                "code": node.code,
                "category": next(iter(node.labels), None),
                "probability": node.probability,
                "node": numbers[i],
                "parent": numbers.get(parent),
                "sentence_start": passage.start + parse.start,
                "sentence": parse.text,
                **({} if i else _of_root(parse)),
            }


def _of_root(parse: Parse) -> dict[str, Any]:
    tokens = parse.shift_offsets(-parse.start).tokens
    bounds = [[token.start, token.start + len(token.text)] for token in tokens]
    return {"tree": write_tree(parse.tree()), "tokens": bounds}
