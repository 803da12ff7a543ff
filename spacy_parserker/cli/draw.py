from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

from typer import Option

from ..documents.reading import Reading
from ..errors import check_setting
from ..patterns import Pattern
from . import options, streams


@options.for_input()
def draw(
    files: options.Files = None,
    text: options.Text = None,
    model: options.ModelIfText = None,
    lang: options.Lang = None,
    format: Annotated[
        Literal["text", "svg", "html"] | None,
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
    """Draw the trees of a text or a treebank in the terminal, as SVG or as a web page."""
    ending = output.suffix.lower() if output else ""
    kind = format or {".svg": "svg", ".html": "html", ".htm": "html"}.get(ending, "text")
    drawable = format is not None or ending in ("", ".txt", ".svg", ".html", ".htm")
    names = "a name that ends in .svg, .html or .txt, or add --format"
    check_setting("--output", str(output), drawable, names)
    output = options.check_output(output, overwrite)
    reading = replace(reading, keep_trees=model is None)
    compiled = None if pattern is None else Pattern(pattern)
    documents = streams.open_documents(files, text, reading, output)

    from ..components.pipelines import load_pipeline
    from ..corpus.parsed import read_parsed
    from ..doc.exporting import make_figures
    from ..render.drawing import Drawing

    load = partial(load_pipeline, "auto" if model is None else model, lang, precision, gpu)
    drawing = Drawing(
        figure
        for passage in read_parsed(documents, reading, load)
        for figure in make_figures(passage.doc, functions, heads, compiled, passage.prefix)
    )
    streams.write(output, [f"{drawing if kind == 'text' else getattr(drawing, kind)}\n".encode()])
