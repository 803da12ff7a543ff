"""Reading an index's shards, through DuckDB. What users give reaches it only as parameters."""

import glob
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ..analysis.signatures import Signature
from ..errors import ParserkerError, first_line
from ..treebanks.brackets import read_back
from .hits import HIT_COLUMNS, Hit, StoredSentence, make_hit
from .manifest import Manifest, shard_path
from .rows import Row
from .shard_files import open_shard, read_shard

SOURCE = "read_parquet($files, hive_partitioning = false)"
_CANDIDATES = f"{SOURCE} WHERE code IS NOT NULL AND ($least <= 1 OR words >= $least)"
_DISTANCE = "bit_count(xor(code, $code::BIGINT))"
_RANK = f"2 * {_DISTANCE}::INT + (children IS DISTINCT FROM $children::VARCHAR)::INT"


class StoredIndex:
    """The rows of a finished index. No shard is used before it has passed its checksums."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.manifest = folder, Manifest.read(folder)
        if self.manifest.shards is None:
            raise ParserkerError(f"The index {folder} is unfinished. Run `parserker index` again.")
        self.is_labelled, self._whole = self.manifest.labelled, folder.resolve()
        self.paths = [shard_path(self._whole, name) for name in self.manifest.shards]
        self.files = [glob.escape(str(path)) for path in self.paths]  # DuckDB takes patterns.
        self._connection, self._is_checked = duckdb.connect(), False

    def find_nearest(self, query: Signature, limit: int | None, min_words: int) -> list[Hit]:
        """The hits, ranked by signature and then in the corpus's order."""
        given: dict[str, object] = {"code": query.code, "least": min_words, "limit": limit}
        columns, where, order = "NULL", _CANDIDATES, "distance"
        with self._reading():
            if query.content and self.manifest.format > 1:
                # Contents are compared only for the rows that the rest leaves in the running.
                given |= {"children": query.children}
                best = f"SELECT {_RANK} AS rank FROM {_CANDIDATES} ORDER BY rank LIMIT $limit"
                [(worst,)] = self._run(f"SELECT max(rank) FROM ({best})", **given)
                given |= {"content": query.content, "worst": worst}
                columns = "bit_count(xor(content::BIT, $content::BLOB::BIT))"
                where, order = f"{where} AND {_RANK} <= $worst", f"{_RANK}, content_distance"
            found = self._run(
                f"""SELECT file_index, file_row_number, {_DISTANCE} AS distance,
                    {columns} AS content_distance
                FROM {where} ORDER BY {order}, file_index, file_row_number LIMIT $limit""",
                **given,
            )
            rows = dict(self._read_rows([each[:2] for each in found]))
        return [make_hit(rows[a, b], far) | {"content_distance": fine} for a, b, far, fine in found]

    def count_codes(self, limit: int | None, min_words: int) -> list[Hit]:
        """The commonest codes, each with its count and its three commonest phrases."""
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
            found = self._run(query, least=min_words, limit=limit)
        return [{"code": code, "phrases": n, "examples": texts} for code, n, texts in found]

    def read_sentences(self) -> Iterator[StoredSentence]:
        """The sentences in the corpus's order, a shard at a time."""
        format = self.manifest.format
        columns = [*HIT_COLUMNS, "words", "node", "tree", "tokens", *["untagged"] * (format > 1)]
        for path in self.paths:
            with self._reading():
                table = self._read_shard(path).read(columns, use_threads=False)
            roots = np.flatnonzero(table["node"].to_numpy() == 0)
            trees = table.select([x for x in ("tree", "untagged") if x in columns]).take(roots)
            edges = pairwise([*roots.tolist(), len(table)])
            for root, (first, last) in zip(trees.to_pylist(), edges, strict=True):
                tree = read_back(root["tree"], format > 1, root.get("untagged", ()))
                yield StoredSentence(tree, partial(_read_sentence, table, first, last))

    def _read_rows(self, places: list[tuple]) -> Iterator[tuple[tuple, Row]]:
        """The rows at some places, each a shard's number and a row's, from their row groups."""
        texts: dict[str, str] = {}  # Hits share a sentence, which may be a whole transcript.
        for number, in_shard in groupby(sorted(places), key=lambda place: place[0]):
            with self.paths[number].open("rb") as data:
                file = open_shard(data)
                size = file.metadata.row_group(0).num_rows
                for group, own in groupby(in_shard, key=lambda place: place[1] // size):
                    table = file.read_row_group(group, HIT_COLUMNS, use_threads=False)
                    for place in own:
                        [row] = table.slice(place[1] % size, 1).to_pylist()
                        row["sentence"] = texts.setdefault(row["sentence"], row["sentence"])
                        yield place, row

    def _run(self, query: str, **parameters: object) -> list[tuple]:
        if not self._is_checked:
            with ThreadPoolExecutor() as pool:
                [*pool.map(lambda path: self._read_shard(path).close(), self.paths)]
            self._is_checked = True
        with self._connection.cursor() as cursor:  # Each thread needs its own.
            return cursor.execute(query, {"files": self.files} | parameters).fetchall()

    def _read_shard(self, path: Path) -> pq.ParquetFile:
        return read_shard(path, self.manifest.checksums.get(path.stem))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (duckdb.OutOfMemoryException, duckdb.InterruptException):
            raise
        except (duckdb.Error, pa.ArrowException, OSError) as error:
            if Manifest.read(self._whole).shards != self.manifest.shards:
                message = f"The index {self.folder} has been made anew. Open it again."
                raise ParserkerError(message) from error
            raise ParserkerError(
                f"The index {self.folder} is damaged ({first_line(error)}). "
                "Run `parserker index` again, which mends it."
            ) from error


def _read_sentence(table: pa.Table, first: int, last: int) -> list[Row]:
    """A sentence's rows. Only the root has the columns that they share."""
    others = table.slice(first + 1, last - first - 1)
    own = others.select(["start", "end", "words", "code", "category"])
    return table.slice(first, 1).to_pylist() + own.to_pylist()
