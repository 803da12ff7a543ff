import sys
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..documents.reading import Reading
from ..errors import ParserkerError, check_setting
from ..patterns import Pattern
from . import options, streams

_KINDS = {"": "text", ".txt": "text", ".htm": "html"} | {
    f".{kind}": kind for kind in ("svg", "html", "png", "pdf")
}
_BINARY = ("png", "pdf")


@options.for_input()
def draw(
    files: options.Files = None,
    text: options.Text = None,
    model: options.ModelIfText = None,
    lang: options.Lang = None,
    format: Annotated[
        Literal["text", "svg", "html", "png", "pdf"] | None,
        Option("--format", "-f", help="By default the output's ending says, or else text."),
    ] = None,
    functions: Annotated[bool, Option("--functions", help="Show function tags.")] = False,
    heads: Annotated[bool, Option("--heads", help="Mark each phrase's head word.")] = False,
    pattern: Annotated[str | None, Option(help="Mark the matches of this Tregex pattern.")] = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    reading: Reading = options.USUAL,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Draw the trees of a text or a treebank in the terminal, as a picture or as a web page."""
    kind = format or _choose_kind(output)
    output = options.check_output(output, overwrite)
    if kind in _BINARY and output is None and sys.stdout.isatty():
        raise ParserkerError(f"A terminal cannot show a {kind.upper()}. Add --output trees.{kind}.")
    reading = replace(reading, keep_trees=model is None)
    compiled = None if pattern is None else Pattern(pattern)
    documents = streams.open_documents(files, text, reading, output)

    from ..components.pipelines import load_pipeline
    from ..corpus.parsed import read_parsed
    from ..doc.exporting import make_figures
    from ..render.drawing import Drawing
    from ..render.pictures import MAX_TREES

    load = partial(load_pipeline, "auto" if model is None else model, lang, precision, gpu)
    figures = (
        figure
        for passage in read_parsed(documents, reading, load)
        for figure in make_figures(passage.doc, functions, heads, compiled, passage.prefix)
    )
    if kind in _BINARY:  # One tree too many is enough to refuse, so the rest are not parsed.
        data = getattr(Drawing(islice((x for x in figures if x.shapes), MAX_TREES + 1)), kind)
    else:
        drawing = Drawing(figures)
        data = f"{drawing if kind == 'text' else getattr(drawing, kind)}\n".encode()
    streams.write(output, [data])


def _choose_kind(output: Path | None) -> str:
    ending = output.suffix.lower() if output else ""
    names = "a name that ends in .png, .pdf, .svg, .html or .txt, or add --format"
    check_setting("--output", str(output), ending in _KINDS, names)
    return _KINDS[ending]
