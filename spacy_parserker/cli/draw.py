from typing import Annotated, Literal

from typer import Option

from ..corpus.documents import Reading
from ..errors import check_setting
from . import options, streams


def draw(
    files: options.Files = None,
    text: options.Text = None,
    model: options.Model = "auto",
    lang: options.Lang = None,
    format: Annotated[
        Literal["text", "svg", "html"] | None,
        Option("--format", "-f", help="By default the output's ending says, or else text."),
    ] = None,
    output: options.Output = None,
    overwrite: options.Overwrite = False,
    lines: options.Lines = False,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = "utf-8",
    input_format: options.InputFormat = None,
    field: options.Field = "text",
    skip_bad_trees: options.SkipBadTrees = False,
    word_lemma: options.WordLemma = False,
    precision: options.Precision = None,
    gpu: options.Gpu = None,
) -> None:
    """Parse text, and draw its trees in the terminal, as SVG or as a web page."""
    ending = output.suffix.lower() if output else ""
    kind = format or {".svg": "svg", ".html": "html", ".htm": "html"}.get(ending, "text")
    drawable = format is not None or ending not in (".png", ".pdf", ".jpg", ".jpeg")
    check_setting("--output", str(output), drawable, "a name that ends in .svg, .html or .txt")
    output = options.check_output(output, overwrite)
    reading = Reading(encoding, input_format, field, lines, tokenized, skip_bad_trees, word_lemma)
    documents = streams.open_documents(files, text, reading, output)

    from ..corpus.pipelines import load_pipeline
    from ..corpus.streaming import parse_stream
    from ..doc.getters import read_parse, sentences
    from ..render.drawing import Drawing

    nlp, prefix = load_pipeline(model, lang, precision, gpu)
    docs = parse_stream(nlp, documents, reading)
    drawing = Drawing(read_parse(each, prefix) for doc in docs for each in sentences(doc, prefix))
    streams.write(output, [f"{drawing if kind == 'text' else getattr(drawing, kind)}\n".encode()])
