"""Search beside a bare scan: ``python -m spacy_parserker.benchmarks.search INDEX``."""

import random
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import duckdb
import pyarrow.parquet as pq

from ..corpus.index import SHARDS, shard_path
from ..corpus.search import SOURCE, Index
from ..running import run_function
from .timing import race, table


def report(folder: Path) -> None:
    """Print search times, on copies of the index's shards that hold enough rows."""
    rows = []
    for wanted in 1_000_000, 10_000_000:
        with tempfile.TemporaryDirectory() as scratch:
            sizes = dict(_copy(Index(folder), Path(scratch), wanted))
            replace(Index(folder).manifest, shards=[*sizes]).write(Path(scratch))
            scan, search = _race(Path(scratch))
        times = f"{1000 * scan:.0f}", f"{1000 * search:.0f}", f"{search / scan:.1f}"
        rows.append([f"{sum(sizes.values()):,}", *times])
    print(table(["rows", "bare scan, ms", "search, ms", "ratio"], rows))


def _copy(index: Index, folder: Path, wanted: int) -> Iterator[tuple[str, int]]:
    (folder / SHARDS).mkdir()
    for number, path in enumerate(cycle(index.paths)):
        shutil.copy(path, shard_path(folder, str(number)))
        size = pq.read_metadata(path).num_rows
        yield str(number), size
        if (wanted := wanted - size) <= 0:
            return


def _race(folder: Path) -> list[float]:
    """The times of a scan and a search. Each opens its own connection, as a command would."""
    rng, index = random.Random(0), Index(folder)
    query, files = f"SELECT max(xor(code, 1)) FROM {SOURCE}", {"files": index.files}
    jobs = {
        "scan": lambda: duckdb.connect().execute(query, files).fetchall(),
        "search": lambda: Index(folder).nearest(rng.getrandbits(index.manifest.bits), 10),
    }
    return [*race(jobs, 15).values()]


if __name__ == "__main__":
    run_function(report)
