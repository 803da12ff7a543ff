from typing import Annotated, Literal

from typer import Option

from ..documents.reading import Reading
from . import options, streams

_FORMAT = Option("--format", "-f", help="By default csv, or jsonl for an output that ends so.")


@options.for_input()
def extract(
    files: options.Files = None,
    text: options.Text = None,
    model: options.Model = "auto",
    lang: options.Lang = None,
    format: Annotated[Literal["csv", "jsonl"] | None, _FORMAT] = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    progress: options.Progress = None,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Say who did what to whom: write a row for each predicate, with its arguments."""
    is_json = format == "jsonl" if format else output and output.suffix.lower() == ".jsonl"
    output = options.check_output(output, overwrite)
    documents = streams.open_documents(files, text, reading, output)

    from ..components.pipelines import find_parser, limit_kernel_caches, load_pipeline
    from ..corpus.extracting import check_parser, extract_rows, write_csv, write_jsonl

    limit_kernel_caches()
    nlp, prefix = load_pipeline(model, lang, precision, gpu)
    check_parser(find_parser(nlp, model), model)
    found = extract_rows(nlp, prefix, documents, reading)
    rows = streams.counted(found, "predicates", progress, output)
    lines = write_jsonl(rows) if is_json else write_csv(rows, marked=output is not None)
    streams.write(output, (line.encode(errors="replace") for line in lines))
