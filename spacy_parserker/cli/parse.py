import io
import os
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import ParserkerError
from ..files import STDIN, list_files, read_text, replacing
from .options import Encoding, Gpu, Lang, Model, Precision


def parse(
    files: Annotated[
        list[Path] | None, Argument(help="Files or folders. By default, standard input.")
    ] = None,
    text: Annotated[str | None, Option("--text", "-t", help="Parse this text.")] = None,
    model: Model = "auto",
    lang: Lang = "en",
    format: Annotated[Literal["brackets", "jsonl"], Option("--format", "-f")] = "brackets",
    output: Annotated[Path | None, Option("--output", "-o", help="Write to this file.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the output file.")] = False,
    lines: Annotated[bool, Option("--lines", help="Each line is one sentence.")] = False,
    tokenized: Annotated[
        bool, Option("--tokenized", help="Each line is one sentence, split into tokens by spaces.")
    ] = False,
    encoding: Encoding = "utf-8",
    precision: Precision = None,
    gpu: Gpu = None,
) -> None:
    """Parse text, and write one sentence a line."""
    if files and text is not None:
        raise ParserkerError("Give files or --text, not both.")
    output = _check_output(output, overwrite)
    texts = _read_files(files or [STDIN], encoding) if text is None else [_check_text(text)]

    from ..corpus.output import sentence_lines
    from ..corpus.pipelines import load_pipeline
    from ..pipeline.texts import line_docs, paragraph_docs

    nlp, prefix = load_pipeline(model, lang, precision, gpu)
    by_line = lines or tokenized
    docs = (
        doc
        for each in texts
        for doc in (line_docs(nlp, each, tokenized) if by_line else paragraph_docs(nlp, each))
    )
    rows = (
        f"{row}\n".encode() for doc in nlp.pipe(docs) for row in sentence_lines(doc, prefix, format)
    )
    if output is None:
        sys.stdout.buffer.writelines(rows)
    else:
        with replacing(output) as scratch, scratch.open("wb") as file:
            file.writelines(rows)


def _check_output(output: Path | None, overwrite: bool) -> Path | None:
    if output is None or output == Path("-"):
        return None
    if output.exists() and not output.is_file():
        raise ParserkerError(f"{output} is not a plain file. Name one, or leave --output out.")
    if output.exists() and not overwrite:
        raise ParserkerError(f"{output} exists. Choose another --output, or add --overwrite.")
    return output.resolve()


def _read_files(paths: list[Path], encoding: str) -> list[str]:
    if missing := [str(path) for path in paths if path != STDIN and not os.path.lexists(path)]:
        raise ParserkerError(f"There is no file {missing[0]!r}. Check the path, or use --text.")
    files = list_files(paths)
    if not files:
        raise ParserkerError(f"There are no files in {paths[0]}. Check the path.")
    return [read_text(file, encoding) for file in files]


def _check_text(text: str) -> str:
    try:
        text.encode()
    except UnicodeError:
        raise ParserkerError("--text is not valid Unicode. Use a file, with --encoding.") from None
    return io.StringIO(text, newline=None).read()
