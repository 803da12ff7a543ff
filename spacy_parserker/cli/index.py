import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..errors import check_setting
from . import options


def index(
    inputs: Annotated[list[Path], Argument(help="Text files, JSON Lines or folders.")],
    output: Annotated[Path, Argument(help="The index's folder.")],
    model: options.Model = "auto",
    lang: options.Lang = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace an index of other input, or by another model.")
    ] = False,
    ray: Annotated[bool, Option("--ray", help="Run on Ray, started on this machine.")] = False,
    address: Annotated[str | None, Option(help="Join the Ray cluster at this address.")] = None,
    workers: Annotated[
        int | None, Option(min=1, help="On Ray. By default one for each GPU, or else each CPU.")
    ] = None,
    progress: options.Progress = None,
    encoding: options.Encoding = "utf-8",
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Parse a corpus into Parquet shards of constituents. A rerun does only what is missing."""
    on_ray = ray or address is not None
    check_setting("--workers", workers, on_ray or workers in (None, 1), "1, or add --ray")

    from ..corpus.distributed import RayRunner
    from ..corpus.indexing import Indexer, run_here

    runner = RayRunner(address, workers) if on_ray else run_here
    progress = sys.stderr.isatty() if progress is None else progress
    indexer = Indexer(model, lang, precision, gpu, encoding, progress, runner)
    manifest = indexer.build(inputs, output, overwrite)
    print(
        f"Wrote {output}. Shards: {len(manifest.shards or ())}. Skipped: {len(manifest.skipped)}."
    )
