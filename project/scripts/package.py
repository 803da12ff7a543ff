"""Build a wheel of a trained pipeline. As a script of ours, it gets its quotes off on Windows."""

from pathlib import Path
from typing import Annotated

from spacy.cli.package import package as spacy_package
from typer import Option

from spacy_parserker.running import run_function


def package(
    pipeline: Path, folder: Path, name: Annotated[str, Option()], version: Annotated[str, Option()]
) -> None:
    spacy_package(
        pipeline, folder, name=name, version=version,
        create_sdist=False, create_wheel=True, silent=False,
    )  # fmt: skip


if __name__ == "__main__":
    run_function(package)
