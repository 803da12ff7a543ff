"""Stage 3: a student learns the teachers' trees."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_parserker.errors import ParserkerError
from spacy_parserker.running import run_function
from spacy_parserker.training import run

from .stages import CONFIGS, settings_for, student_of
from .train import common_settings, parse_settings


def distil(
    model: Path,
    trees: Path,
    output: Path,
    steps: int = 0,
    seed: int = 0,
    gpu: int = -1,
    cache: str = "",
    settings: Annotated[str, Option("--set")] = "",
) -> None:
    if not trees.is_file():
        raise ParserkerError(f"There are no trees in {trees}. Run the teach command first.")
    overrides = common_settings(trees, cache, seed, steps) | student_of(model)
    config = CONFIGS / "distil.cfg"
    run.train(config, output, overrides | settings_for(config, parse_settings(settings)), gpu)


if __name__ == "__main__":
    run_function(distil)
