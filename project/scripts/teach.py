"""Stage 2: the teachers vote on a tree for each sentence of the text."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_parserker.running import run_function
from spacy_parserker.training import teaching

from .stages import CONFIGS, going_on_from, settings_for, teaching_by
from .train import choose_corpus, parse_settings, reader_settings


def teach(
    model: Path,
    output: Path,
    gum: Annotated[Path, Option()],
    teachers: str = "",
    corpus: str = "",
    encoding: str = "utf-8",
    reading: str = "",
    seed: int = 0,
    gpu: int = -1,
    cache: str = "",
    settings: Annotated[str, Option("--set")] = "",
) -> None:
    lang = going_on_from(model)["nlp.lang"]
    default = CONFIGS / ("teachers.cfg" if lang == "en" else "teachers-any.cfg")
    overrides = teaching_by(model) | {
        "paths.train": str(choose_corpus(corpus, gum, lang)),
        "paths.cache": cache or None,
        "vars.encoding": encoding,
        **reader_settings(reading),
        "nlp.lang": lang,
        "system.seed": seed,
    }
    config = Path(teachers or default)
    teaching.teach(config, output, overrides | settings_for(config, parse_settings(settings)), gpu)


if __name__ == "__main__":
    run_function(teach)
