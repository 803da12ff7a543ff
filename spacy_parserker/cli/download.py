"""The ``download`` command."""

from typing import Annotated

from typer import Argument


def download(
    models: Annotated[
        list[str] | None,
        Argument(help="Shipped models or exported folders. By default, all the shipped ones."),
    ] = None,
) -> None:
    """Fetch models' encoders into the Hugging Face cache, so that parsing needs no network."""
    from ..model.catalogue import SHIPPED
    from ..model.parser import ParserModel

    for name in models or SHIPPED:
        model = ParserModel.load(name)
        model.parse([["a", "b"]])  # This also checks the encoder, and compiles the chart.
        print(f"{name} is ready. Its encoder is {model.encoder_id.name}.", flush=True)
