"""The variables of project.yml, and the settings of a config that they stand for."""

import shlex
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal

import srsly

from spacy_parserker.documents.reading import Reading
from spacy_parserker.errors import check_setting

from .assets import open_gum

Settings = dict[str, Any]
ENCODER = "components.transformer.model"
# The shipped models' first stage and the experiments tell cases apart.
CASED: Settings = {"components.parserker.objective.ignore_case": False}
SAMPLE_TEXT = Path("project/sample.txt")
MULTILINGUAL = "FacebookAI/xlm-roberta-base"


@dataclass
class Variables:
    """What project.yml gives a command. Each is the variable of that name, but for these.

    reading: the variables for reading a corpus, written as ``set`` is.
    model, output: what the command reads, and what it writes.
    """

    command: str
    corpus: str = ""
    encoding: str = "utf-8"
    reading: str = ""
    lang: str = "en"
    gum: Path = Path("assets/gum")
    craft: Path = Path("assets/craft")
    masc: Path = Path("assets/masc")
    chinese: Path = Path("assets/ud-chinese")
    ud: Path = Path("assets/ud")
    ud_more: Path = Path("assets/ud-more")
    speeches: Path = Path("assets")
    start: str = ""
    icon: Path = Path("assets/icon")
    nltk: Path = Path("assets")
    model: str = ""
    output: Path = Path()
    taught: Path = Path()
    config: str = ""
    encoder: str = ""
    source: str = ""
    steps: int = 0
    seed: int = 0
    en_seed: int = 3
    seeds: int = 2
    set: str = ""
    gpu: int = -1
    cache: str = ""
    tags: str = ""
    treebank: str = ""
    only: str = ""
    half: Literal["dev", "test"] = "test"
    draw: int = 0
    precision: str = "fp32"
    name: str = ""
    version: str = ""

    def choose_corpus(self) -> Path:
        if self.corpus:
            print(f"Training on your text, {self.corpus}.")
            return Path(self.corpus)
        fix = f"text in the language {self.lang}, with --vars.corpus"
        check_setting("corpus", self.corpus, self.lang == "en", fix)
        if self.gum.exists():
            print(f"Training on the text of GUM, from {self.gum}.")
            return open_gum(self.gum)
        print(
            f"Training on the sample text, {SAMPLE_TEXT}, which is too small for a good model. "
            "For one, use --vars.corpus, or run `spacy project assets` first."
        )
        return SAMPLE_TEXT

    def run_settings(self, corpus: Path) -> Settings:
        """The settings of any run on a corpus."""
        own = {f"corpora.train.{name}": value for name, value in self.reader_options.items()}
        paths = {"paths.train": str(corpus), "paths.cache": self.cache or None}
        return own | paths | {"system.seed": self.seed, "vars.encoding": self.encoding}

    @property
    def length(self) -> Settings:
        return {"vars.steps": self.steps} if self.steps else {}

    @property
    def language(self) -> Settings:
        if self.lang == "en" and not self.encoder:
            return {"nlp.lang": self.lang}
        print(f"The encoder is {self.encoder or MULTILINGUAL}.")
        return {"nlp.lang": self.lang, f"{ENCODER}.name": self.encoder or MULTILINGUAL}

    @property
    def settings(self) -> Settings:
        """The user's own, from ``set``."""
        return _parse_pairs(self.set)

    @property
    def reader_options(self) -> Settings:
        """The variables of ``reading``, less those that are at their defaults."""
        options, defaults = {}, {field.name: field.default for field in fields(Reading)}
        for name, value in _parse_pairs(self.reading).items():
            if is_switch := isinstance(defaults[name], bool):
                value = {"true": True, "false": False}.get(str(value).lower(), value)
                check_setting(name, value, value in (True, False), "true or false")
            if value not in ("", defaults[name]):
                options[name] = bool(value) if is_switch else str(value)
        return options


def _parse_pairs(text: str) -> Settings:
    parsed = {}
    for item in shlex.split(text):
        name, equals, value = item.partition("=")
        check_setting("set", item, bool(equals), "pairs such as components.parserker.bits=24")
        try:
            parsed[name] = srsly.json_loads(value)
        except ValueError:
            parsed[name] = value
    return parsed
