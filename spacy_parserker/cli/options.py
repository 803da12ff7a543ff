"""Options that several commands share."""

from typing import Annotated

from typer import Option

Model = Annotated[
    str, Option("--model", "-m", help="A shipped model, an exported folder or a spaCy pipeline.")
]
Lang = Annotated[str, Option(help="The tokenizer's language, unless the model is a pipeline.")]
Precision = Annotated[str | None, Option(help="fp32 (the default), bf16, int8 or fastest.")]
Encoding = Annotated[str, Option(help="The files' encoding.")]
Gpu = Annotated[bool | None, Option("--gpu/--cpu", help="By default, a GPU if there is one.")]
