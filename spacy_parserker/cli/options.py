"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import ParserkerError

Model = Annotated[
    str, Option("--model", "-m", help="A shipped model, an exported folder or a spaCy pipeline.")
]
ModelIfText = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        help="A shipped model, an exported folder or a spaCy pipeline. Without one, text is parsed "
        "by auto, and a treebank's trees are taken as they are.",
    ),
]
Lang = Annotated[
    str | None, Option(help="The tokenizer's language. By default the model's, or en.")
]
Precision = Annotated[str | None, Option(help="fp32 (the default), bf16, int8 or fastest.")]
Encoding = Annotated[str, Option(help="The files' encoding.")]
Gpu = Annotated[bool | None, Option("--gpu/--cpu", help="By default, a GPU if there is one.")]
Files = Annotated[list[Path] | None, Argument(help="Files or folders. By default, standard input.")]
Text = Annotated[str | None, Option("--text", "-t", help="Parse this text.")]
Lines = Annotated[bool, Option("--lines", help="Each line is one sentence.")]
Tokenized = Annotated[
    bool, Option("--tokenized", help="Each line is one sentence, split into tokens by spaces.")
]
InputFormat = Annotated[
    Literal["text", "jsonl", "json", "csv", "tsv", "trees", "conllu"] | None,
    Option(help="By default a file's ending says, or else its first characters."),
]
TreeFormat = Annotated[
    Literal["trees", "conllu"] | None,
    Option(help="By default a file's ending says, or else its first characters."),
]
Field = Annotated[str, Option(help="The JSON field or the column that holds the text.")]
SkipBadTrees = Annotated[
    bool, Option("--skip-bad-trees", help="Warn of a tree that cannot be read, and go on.")
]
WordLemma = Annotated[
    bool, Option("--word-lemma", help="A treebank's leaves are a word, a hyphen and a lemma.")
]
Progress = Annotated[bool | None, Option(help="By default it shows in a terminal.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output file.")]


def check_output(output: Path | None, overwrite: bool, option: str = "--output") -> Path | None:
    if output is None or output == Path("-"):
        return None
    if output.exists() and not output.is_file():
        raise ParserkerError(f"{output} is not a plain file. Name one, or leave {option} out.")
    if output.exists() and not overwrite:
        raise ParserkerError(f"{output} exists. Choose another {option}, or add --overwrite.")
    return output.resolve()
