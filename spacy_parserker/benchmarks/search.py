"""Search beside a bare scan: ``python -m spacy_parserker.benchmarks.search INDEX``."""

import shutil
import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from statistics import median

import duckdb
import pyarrow.parquet as pq

from ..analysis.signatures import Signature
from ..errors import ParserkerError
from ..indexes.manifest import SHARDS, shard_path
from ..indexes.search import open_index
from ..indexes.stored import SOURCE, StoredIndex
from ..running import run_function
from .timing import table

ROUNDS = 5


def report(folder: Path, rows: int = 1_000_000) -> None:
    """Print the CPU time of searches, on enough copies of the index's shards to hold ROWS."""
    index = open_index(folder).require_codes()
    if index.manifest.format == 1:
        raise ParserkerError(f"{folder} has no content codes. Run `parserker index` again.")
    with tempfile.TemporaryDirectory() as scratch:
        sizes = dict(_copy_shards(index, Path(scratch), rows))
        replace(index.manifest, shards=[*sizes]).write(Path(scratch))
        times = _time_searches(Path(scratch))
    lines = [
        [name, f"{1000 * t:.0f}", f"{t / times['bare scan']:.1f}"] for name, t in times.items()
    ]
    print(table([f"{sum(sizes.values()):,} rows", "CPU ms", "ratio"], lines))


def _copy_shards(index: StoredIndex, folder: Path, wanted: int) -> Iterator[tuple[str, int]]:
    (folder / SHARDS).mkdir()
    for number, path in enumerate(cycle(index.paths)):
        shutil.copy(path, shard_path(folder, str(number)))
        size = pq.read_metadata(path).num_rows
        yield str(number), size
        if (wanted := wanted - size) <= 0:
            return


def _time_searches(folder: Path) -> dict[str, float]:
    """Each job's median CPU seconds. The query is the commonest kind of phrase, with most ties."""
    index, connection = StoredIndex(folder), duckdb.connect()
    files = {"files": index.files}
    commonest = f"""SELECT code, children, min(content) FROM {SOURCE}
        WHERE words > 1 AND code IS NOT NULL GROUP BY ALL ORDER BY count(*) DESC LIMIT 1"""
    phrase = Signature(*connection.execute(commonest, files).fetchall()[0])
    scan, code = f"SELECT max(xor(code, 1)) FROM {SOURCE}", Signature(phrase.code)
    jobs = {
        "bare scan": lambda: connection.execute(scan, files).fetchall(),
        "by code": lambda: index.find_nearest(code, 10, 1),
        "by phrase": lambda: index.find_nearest(phrase, 10, 1),
        "opening, checksums and by phrase": lambda: StoredIndex(folder).find_nearest(phrase, 10, 1),
    }
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for name, job in [*jobs.items()] * ROUNDS:
        start = time.process_time()
        job()
        times[name].append(time.process_time() - start)
    return {name: median(each) for name, each in times.items()}


if __name__ == "__main__":
    run_function(report)
