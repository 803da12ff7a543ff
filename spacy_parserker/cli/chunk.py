import json
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from typer import Option

from ..documents.reading import Reading
from ..errors import ParserkerError
from . import options, streams


@options.for_input()
def chunk(
    files: options.Files = None,
    text: options.Text = None,
    max_chars: Annotated[int | None, Option(min=1, help="The most characters in a piece.")] = None,
    max_words: Annotated[int | None, Option(min=1, help="The most words in a piece.")] = None,
    model: options.ModelIfText = None,
    lang: options.Lang = None,
    format: Annotated[Literal["text", "jsonl"], Option("--format", "-f")] = "text",
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    progress: options.Progress = None,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Cut text into pieces at the highest phrase boundaries that fit, and write one a line."""
    if max_chars is None and max_words is None:
        raise ParserkerError("The pieces have no length. Give --max-chars, --max-words or both.")
    output = options.check_output(output, overwrite)
    reading = replace(reading, keep_trees=model is None)
    documents = streams.open_documents(files, text, reading, output)

    from ..analysis.cutting import Length
    from ..components.pipelines import limit_kernel_caches, load_pipeline
    from ..corpus.parsed import read_parsed
    from ..corpus.pieces import cut_documents

    limit_kernel_caches()
    load = partial(load_pipeline, "auto" if model is None else model, lang, precision, gpu)
    pieces = cut_documents(read_parsed(documents, reading, load), Length(max_chars, max_words))
    write = json.dumps if format == "jsonl" else lambda piece: " ".join(piece["text"].split())
    rows = (f"{row}\n".encode() for row in map(write, pieces) if row)
    streams.write(output, streams.counted(rows, "pieces", progress, output))
