"""Choose the text and the settings, and train."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import srsly
from typer import Option

from spacy_parserker.documents.reading import Reading
from spacy_parserker.errors import check_setting
from spacy_parserker.running import run_function
from spacy_parserker.training import run

from .assets import open_gum

SAMPLE_TEXT = Path("project/sample.txt")
MULTILINGUAL = "FacebookAI/xlm-roberta-base"


def train(
    output: Annotated[Path, Option()],
    config: Annotated[Path, Option()],
    gum: Annotated[Path, Option()],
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
    overrides = common_settings(choose_corpus(corpus, gum, lang), cache, seed, steps)
    overrides |= {"vars.encoding": encoding} | language_settings(lang, encoder)
    overrides |= reader_settings(reading)
    run.train(config, output, overrides | parse_settings(settings), gpu)


def common_settings(corpus: Path, cache: str, seed: int, steps: int) -> dict[str, Any]:
    settings = {"paths.train": str(corpus), "paths.cache": cache or None, "system.seed": seed}
    return settings | ({"vars.steps": steps} if steps else {})


def reader_settings(reading: str, section: str = "corpora.train.") -> dict[str, Any]:
    """The workflow's variables for reading a corpus, less those that are at their defaults."""
    settings = {}
    for name, value in parse_settings(reading).items():
        default = getattr(Reading(), name)
        if isinstance(default, bool):
            value = {"true": True, "false": False}.get(str(value).lower(), value)
            check_setting(name, value, value in (True, False), "true or false")
        if value not in ("", default):
            settings[section + name] = bool(value) if isinstance(default, bool) else str(value)
    return settings


def language_settings(lang: str, encoder: str) -> dict[str, Any]:
    if lang == "en" and not encoder:
        return {"nlp.lang": lang}
    print(f"The encoder is {encoder or MULTILINGUAL}.")
    return {"nlp.lang": lang, "components.transformer.model.name": encoder or MULTILINGUAL}


def choose_corpus(corpus: str, gum: Path, lang: str) -> Path:
    if corpus:
        print(f"Training on your text, {corpus}.")
        return Path(corpus)
    check_setting(
        "corpus", corpus, lang == "en", f"text in the language {lang}, with --vars.corpus"
    )
    if gum.exists():
        print(f"Training on the text of GUM, from {gum}.")
        return open_gum(gum)
    print(
        f"Training on the sample text, {SAMPLE_TEXT}, which is too small for a good model. "
        "For one, use --vars.corpus, or run `spacy project assets` first."
    )
    return SAMPLE_TEXT


def parse_settings(settings: str) -> dict[str, Any]:
    parsed = {}
    for item in shlex.split(settings):
        name, equals, value = item.partition("=")
        check_setting("set", item, bool(equals), "pairs such as components.parserker.bits=24")
        try:
            parsed[name] = srsly.json_loads(value)
        except ValueError:
            parsed[name] = value
    return parsed


if __name__ == "__main__":
    run_function(train)
