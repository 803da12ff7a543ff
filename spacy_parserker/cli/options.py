"""Options that several commands share."""

import inspect
from collections.abc import Callable
from contextlib import ExitStack
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..documents.reading import FORMATS, Reading
from ..errors import ParserkerError
from ..files import claiming
from ..treebanks.kinds import KINDS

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
Gpu = Annotated[bool | None, Option("--gpu/--cpu", help="By default, a GPU if there is one.")]
Files = Annotated[list[Path] | None, Argument(help="Files or folders. By default, standard input.")]
Text = Annotated[str | None, Option("--text", "-t", help="Parse this text.")]
Progress = Annotated[bool | None, Option(help="By default it shows in a terminal.")]
Output = Annotated[Path | None, Option("--output", "-o", help="Write to this file.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace the output file.")]

_KIND = Option(help="By default a file's ending says, or else its first characters.")
# The option for each field of a Reading.
READING = {
    "lines": Annotated[bool, Option("--lines", help="Each line is one sentence.")],
    "tokenized": Annotated[
        bool, Option("--tokenized", help="Each line is one sentence, split into tokens by spaces.")
    ],
    "encoding": Annotated[str, Option(help="The files' encoding.")],
    "input_format": Annotated[Literal[FORMATS] | None, _KIND],
    "field": Annotated[str, Option(help="The JSON field or the column that holds the text.")],
    "skip_bad_trees": Annotated[
        bool, Option("--skip-bad-trees", help="Warn of a tree that cannot be read, and go on.")
    ],
    "word_lemma": Annotated[
        bool, Option("--word-lemma", help="A treebank's leaves are a word, a hyphen and a lemma.")
    ],
}
USUAL = Reading()
_CLAIMS = ExitStack()  # The output files that are this command's until it ends.
Command = Callable[..., None]


def for_input(*left_out: str, only_trees: bool = False) -> Callable[[Command], Command]:
    """Show a command's parameter ``reading`` to Typer as the usual options for input.

    The command is called with one Reading, made of their values.
    """
    kinds = dict(READING)
    if only_trees:
        kinds["input_format"] = Annotated[Literal[KINDS] | None, _KIND]
        left_out += "lines", "tokenized", "field"
    kinds = {name: kind for name, kind in kinds.items() if name not in left_out}

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(*arguments: Any, **values: Any) -> None:
            given = {name: values.pop(name) for name in kinds if name in values}
            reading = Reading(**given, check_spacing=not values.get("lang"))
            with _CLAIMS:
                command(*arguments, reading=reading, **values)

        own = [*inspect.signature(command).parameters.values()]
        at = [each.name for each in own].index("reading")
        own[at : at + 1] = [
            own[at].replace(name=name, annotation=kind, default=getattr(Reading, name))
            for name, kind in kinds.items()
        ]
        run.__signature__ = inspect.Signature(own)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in own}
        return run

    return decorate


def check_output(output: Path | None, overwrite: bool, option: str = "--output") -> Path | None:
    if output is None or output == Path("-"):
        return None
    if output.exists() and not output.is_file():
        raise ParserkerError(f"{output} is not a plain file. Name one, or leave {option} out.")
    _CLAIMS.enter_context(claiming(output.resolve()))
    if output.exists() and not overwrite:
        raise ParserkerError(f"{output} exists. Choose another {option}, or add --overwrite.")
    return output.resolve()
