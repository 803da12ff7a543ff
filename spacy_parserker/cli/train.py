from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..documents.reading import Reading
from . import options

_FROM = "The model to start from. For a treebank, by default the shipped labelled one of --lang."


@options.for_input()
def train(
    data: Annotated[Path, Argument(help="A file or a folder: plain text, or a treebank.")],
    output: Annotated[Path, Argument(help="The new model's folder.")],
    source: Annotated[str | None, Option("--from", "--source", help=_FROM)] = None,
    lang: options.Lang = None,
    dev: Annotated[Path | None, Option(help="Score on these trees, and hold none out.")] = None,
    steps: Annotated[
        int | None, Option(min=1, help="By default, as the data's size suits.")
    ] = None,
    precision: Annotated[str, Option(help="fp32, bf16, int8 or fastest.")] = "fastest",
    seed: Annotated[int, Option(min=0, help="Another seed gives another model.")] = 0,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace an earlier model.")] = False,
    progress: Annotated[bool, Option(help="Show a progress bar.")] = True,
    reading: Reading = options.USUAL,
    gpu: options.Gpu = None,
) -> None:
    """Train a parser on text, or adapt one to trees. A rerun goes on where it stopped."""
    from ..training import api

    given = {name: value for name, value in asdict(reading).items() if name in options.READING}
    api.train(
        data, output, source=source, lang=lang, dev=dev, steps=steps, precision=precision,
        seed=seed, overwrite=overwrite, gpu=gpu, progress=progress, **given,
    )  # fmt: skip
