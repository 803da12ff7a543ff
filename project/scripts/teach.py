"""Stage 2: the teachers vote on a tree for each sentence of the text."""

from pathlib import Path
from typing import Annotated

from typer import Option

from spacy_parserker.running import run_function
from spacy_parserker.training import teaching

from .stages import CONFIGS, ENCODER, going_on_from, settings_for, shares_encoder, teaching_by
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
    first = going_on_from(model)
    lang = first["nlp.lang"]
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
    if lang != "en" and not teachers and shares_encoder(model, "xx"):
        overrides["vars.xx_mask_rate"] = first[f"{ENCODER}.mask_rate"]
    teaching.teach(config, output, overrides | settings_for(config, parse_settings(settings)), gpu)


if __name__ == "__main__":
    run_function(teach)
