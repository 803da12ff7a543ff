from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Option

from ..documents.reading import Reading
from . import options, streams

if TYPE_CHECKING:
    from spacy.language import Language

_MODEL = (
    "A labelled model, an exported folder or a spaCy pipeline. Without one, text is parsed by "
    "en_labelled, and a treebank's trees are taken as they are."
)


@options.for_input()
def measure(
    files: options.Files = None,
    text: options.Text = None,
    model: Annotated[str | None, Option("--model", "-m", help=_MODEL)] = None,
    lang: options.Lang = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    progress: options.Progress = None,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Measure syntactic complexity, and write one row of CSV for each document."""
    output = options.check_output(output, overwrite)
    reading = replace(reading, keep_trees=model is None)
    documents = streams.open_documents(files, text, reading, output)

    from ..corpus.measuring import measure_documents, write_rows

    def load() -> "tuple[Language, str]":
        from ..components.pipelines import limit_kernel_caches, load_pipeline

        limit_kernel_caches()
        return load_pipeline("en_labelled" if model is None else model, lang, precision, gpu)

    measured = measure_documents(documents, reading, load)
    rows = write_rows(streams.counted(measured, "documents", progress, output))
    streams.write(output, (row.encode(errors="replace") for row in rows))
