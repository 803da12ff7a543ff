import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..documents.reading import Reading
from ..render.text import escape_controls
from . import options


@options.for_input("tokenized")
def index(
    inputs: Annotated[list[Path], Argument(help="Files or folders.")],
    output: Annotated[Path, Argument(help="The index's folder.")],
    model: options.ModelIfText = None,
    lang: options.Lang = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an index of other input, or by another model.")
    ] = False,
    ray: Annotated[bool, Option("--ray", help="Run several workers on this machine.")] = False,
    address: Annotated[str | None, Option(help="Join the Ray cluster at this address.")] = None,
    workers: Annotated[
        int | None,
        Option(
            min=1, help="With --ray or --address, by default one for each GPU, or else each CPU."
        ),
    ] = None,
    progress: options.Progress = None,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Store a corpus's constituents in Parquet shards. A rerun does only what is missing."""
    from ..indexes.distributed import LocalRunner, RayRunner
    from ..indexes.indexing import Indexer, Runner, run_here

    runner: Runner = LocalRunner(workers) if ray or workers not in (None, 1) else run_here
    if address is not None:
        runner = RayRunner(address, workers)
    progress = sys.stderr.isatty() if progress is None else progress
    reading = replace(reading, keep_trees=not model)
    indexer = Indexer(model or "auto", lang, precision, gpu, reading, progress, runner)
    manifest = indexer.build(inputs, output, overwrite)
    counts = f"Shards: {len(manifest.shards or ())}. Skipped: {len(manifest.skipped)}."
    print(escape_controls(f"Wrote {output}. {counts}"))
