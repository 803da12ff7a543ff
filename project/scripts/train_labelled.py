"""Train the supervised Parserker on a treebank."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_parserker.errors import check_setting
from spacy_parserker.running import run_function
from spacy_parserker.training import run

from .assets import gum_split
from .stages import CONFIGS, starting_from
from .train import common_settings, language_settings, parse_settings, reader_settings


def train_labelled(
    output: Annotated[Path, Option()],
    gum: Annotated[Path, Option()],
    config: Path = CONFIGS / "labelled.cfg",
    source: str = "",
    corpus: str = "",
    encoding: str = "utf-8",
    reading: str = "",
    lang: str = "en",
    encoder: str = "",
    steps: int = 0,
    seed: int = 0,
    gpu: int = -1,
    cache: str = "",
    settings: Annotated[str, Option("--set")] = "",
) -> None:
    print(f"Training on the trees of {corpus or 'GUM, as --vars.corpus names none'}.")
    trees = Path(corpus) if corpus else gum_split(gum, "train")
    check_setting("encoder", encoder, not (source and encoder), "nothing: the source brings one")
    start = (
        starting_from(source) | {"nlp.lang": lang} if source else language_settings(lang, encoder)
    )
    overrides = common_settings(trees, cache, seed, steps) | start
    overrides |= {"vars.encoding": encoding} | reader_settings(reading) | parse_settings(settings)
    run.train(config, output, overrides, gpu)


if __name__ == "__main__":
    run_function(train_labelled)
