from typing import Annotated, Literal

from typer import Option

from ..documents.reading import Reading
from ..errors import check_setting
from . import options, streams

Format = Literal["brackets", "jsonl", "nested", "forest", "binary", "conllu", "docbin"]


@options.for_input()
def parse(
    files: options.Files = None,
    text: options.Text = None,
    model: options.Model = "auto",
    lang: options.Lang = None,
    format: Annotated[Format, Option("--format", "-f")] = "brackets",
    functions: Annotated[bool, Option("--functions", help="Write function tags too.")] = False,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    progress: options.Progress = None,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
    best: Annotated[
        int | None,
        Option(min=1, max=1000, metavar="K", help="Write each sentence's K best trees."),
    ] = None,
) -> None:
    """Parse text, and write one sentence a line, or CoNLL-U."""
    listable = best is None or format in ("brackets", "jsonl")
    check_setting("--format", format, listable, "brackets or jsonl, or leave --best out")
    output = options.check_output(output, overwrite)
    documents = streams.open_documents(files, text, reading, output)

    from ..components.pipelines import find_parser, limit_kernel_caches, load_pipeline
    from ..corpus.conllu import write_conllu
    from ..corpus.output import LineWriter, to_docbin
    from ..corpus.streaming import parse_stream

    limit_kernel_caches()
    nlp, prefix = load_pipeline(model, lang, precision, gpu)
    if format == "conllu":
        blocks = map(str.encode, write_conllu(nlp, prefix, documents, reading))
        streams.write(output, streams.counted(blocks, "sentences", progress, output))
        return
    docs = parse_stream(nlp, documents, reading, keep=format == "docbin")
    if format == "docbin":
        streams.write(output, [to_docbin(streams.counted(docs, "Docs", progress, output))])
        return
    ranking = (find_parser(nlp, model, hashing=True), best) if best else None
    write_lines = LineWriter(prefix, format, functions, ranking)
    rows = (f"{row}\n".encode() for doc in docs for row in write_lines(doc))
    streams.write(output, streams.counted(rows, "sentences", progress, output))
