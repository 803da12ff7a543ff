"""Searching an index through DuckDB. What users give reaches it only as parameters."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import ParserkerError, first_line
from ..trees.brackets import read_back
from .index import Manifest, shard_path

SOURCE = "read_parquet($files, hive_partitioning = false)"


class Hit(NamedTuple):
    document: str
    start: int
    end: int
    sentence_start: int
    sentence: str
    code: int | None
    category: str | None
    distance: int | None = None

    @property
    def parts(self) -> tuple[str, str, str]:
        """Its sentence before it, itself, and the rest."""
        start, end = self.start - self.sentence_start, self.end - self.sentence_start
        return self.sentence[:start], self.sentence[start:end], self.sentence[end:]


class CommonCode(NamedTuple):
    code: int
    phrases: int
    examples: list[str]


class Index:
    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, Manifest.read(folder)
        if self.manifest.shards is None:
            raise ParserkerError(f"The index {folder} is unfinished. Run `parserker index` again.")
        whole = folder.resolve()
        self.paths = [shard_path(whole, name) for name in self.manifest.shards]
        self.files = [glob.escape(str(path)) for path in self.paths]  # DuckDB takes patterns.
        self.connection = duckdb.connect()

    def nearest(self, code: int, limit: int, min_words: int = 1) -> list[Hit]:
        """By Hamming distance, and then in the corpus's order. Only the hits' text is read."""
        query = f"""
            SELECT file_index, file_row_number, bit_count(xor(code, $code::BIGINT)) AS distance
            FROM {SOURCE} WHERE code IS NOT NULL AND ($least <= 1 OR words >= $least)
            ORDER BY distance, file_index, file_row_number LIMIT $limit"""
        hits = []
        with self._reading():
            found = self._run(query, code=code, least=min_words, limit=limit)
            for file, places in groupby(sorted(found), key=lambda place: place[0]):
                distances = {row: distance for _, row, distance in places}
                rows = _read_rows(self.paths[file], [*distances])
                hits += [
                    Hit(**row, distance=d) for row, d in zip(rows, distances.values(), strict=True)
                ]
        return sorted(hits, key=lambda hit: hit.distance or 0)

    def commonest(self, limit: int, min_words: int = 2) -> list[CommonCode]:
        """Each with its three commonest phrases."""
        query = f"""
            WITH phrases AS NOT MATERIALIZED (
                SELECT code, text FROM {SOURCE} WHERE words >= $least),
            top AS (
                SELECT code, count(*) AS n FROM phrases WHERE code IS NOT NULL
                GROUP BY code ORDER BY n DESC, code LIMIT $limit),
            texts AS (
                SELECT code, n, text, count(*) AS k FROM phrases JOIN top USING (code) GROUP BY ALL)
            SELECT code, n, list(text ORDER BY k DESC, text)[:3] FROM texts
            GROUP BY code, n ORDER BY n DESC, code"""
        with self._reading():
            return [CommonCode(*row) for row in self._run(query, least=min_words, limit=limit)]

    def matching(self, pattern: str, min_words: int = 1) -> Iterator[Hit]:
        """In the corpus's order, a shard at a time."""
        from ..trees.patterns import Pattern

        compiled = Pattern(pattern)
        compiled.check(self.manifest.labelled)
        query = f"""
            SELECT document, sentence_start, any_value(sentence), any_value(tree),
                any_value(tokens), list([start - sentence_start, "end" - sentence_start, words]),
                list(code), list(category)
            FROM {SOURCE} GROUP BY file_row_number - node, document, sentence_start
            ORDER BY min(file_row_number)"""
        for file in self.files:
            with self._reading():
                sentences = self._run(query, files=[file])
            for document, at, sentence, tree, tokens, *columns in sentences:
                nodes = {(a, b): (n, *rest) for (a, b, n), *rest in zip(*columns, strict=True)}
                for first, last in compiled.find(read_back(tree)):
                    start, end = tokens[first][0], tokens[last - 1][1]
                    words, code, category = nodes.get((start, end), (1, None, None))
                    if words >= min_words:
                        yield Hit(document, at + start, at + end, at, sentence, code, category)

    def _run(self, query: str, **parameters: object) -> list[tuple]:
        return self.connection.execute(query, {"files": self.files} | parameters).fetchall()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.OutOfMemoryException, duckdb.InterruptException):
            raise
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            raise ParserkerError(
                f"The index {self.folder} is damaged ({first_line(error)}). "
                "Run `parserker index` again, which mends it."
            ) from error


def _read_rows(path: Path, rows: list[int]) -> Iterator[dict]:
    """Some rows of a shard, in order, from just the row groups that hold them."""
    with path.open("rb") as data:
        file = pq.ParquetFile(data, read_dictionary=["document", "sentence", "category"])
        size = file.metadata.row_group(0).num_rows
        for group, own in groupby(rows, key=lambda row: row // size):
            table = file.read_row_group(group, Hit._fields[:-1], use_threads=False)
            for row in own:
                yield from table.slice(row % size, 1).to_pylist()
