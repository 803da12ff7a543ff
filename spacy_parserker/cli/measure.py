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


def measure(
    files: options.Files = None,
    text: options.Text = None,
    model: Annotated[str | None, Option("--model", "-m", help=_MODEL)] = None,
    lang: options.Lang = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    lines: options.Lines = False,
    tokenized: options.Tokenized = False,
    progress: options.Progress = None,
    encoding: options.Encoding = "utf-8",
    input_format: options.InputFormat = None,
    field: options.Field = "text",
    skip_bad_trees: options.SkipBadTrees = False,
    word_lemma: options.WordLemma = False,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Measure syntactic complexity, and write one row of CSV for each document."""
    output = options.check_output(output, overwrite)
    reading = Reading(
        encoding, input_format, field, lines, tokenized, skip_bad_trees, word_lemma, model is None
    )
    documents = streams.open_documents(files, text, reading, output)

    from ..corpus.measuring import measure_documents, write_rows

    def load() -> "tuple[Language, str]":
        from ..components.pipelines import limit_kernel_caches, load_pipeline

        limit_kernel_caches()
        return load_pipeline("en_labelled" if model is None else model, lang, precision, gpu)

    measured = measure_documents(documents, reading, load)
    rows = write_rows(streams.counted(measured, "documents", progress, output))
    streams.write(output, (row.encode(errors="replace") for row in rows))
