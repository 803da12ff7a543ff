"""Train CCM or PRPN, or save a parser of fixed shape."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_parserker.components.pipelines import check_language
from spacy_parserker.errors import ParserkerError
from spacy_parserker.training import run
from spacy_parserker.training.readers import make_text_reader, make_tree_reader

from .variables import Variables


def train_classic(given: Variables) -> None:
    parser, config = given.name, {"seed": given.seed} | given.settings
    corpora = [] if parser == "branching" else [given.choose_corpus()]
    options = {"encoding": given.encoding} | given.reader_options
    fit(parser, config, corpora, given.output, given.lang, options, given.tags)


def fit(
    parser: str,
    config: dict[str, Any],
    corpora: Sequence[Path],
    output: Path,
    lang: str = "en",
    options: dict[str, Any] | None = None,
    tags: str = "",
) -> Path:
    check_language(lang)
    run.check_replaceable(output)
    nlp = spacy.load(tags) if tags not in ("", "gold") else spacy.blank(lang)
    docs = [doc for corpus in corpora for doc in _docs(nlp, corpus, options or {}, tags == "gold")]
    examples = [Example(doc, doc) for doc in nlp.pipe(docs)]
    with run.explaining_config_errors(Path("docs/research.md")):
        config = ({"classes": "tags"} if tags else {}) | config
        pipe: Any = nlp.add_pipe(f"parserker_{parser}", config=config)
    spacy.util.logger.setLevel(logging.INFO)
    pipe.initialize(lambda: examples)
    run.save_pipeline(nlp, output)
    return output


def _docs(nlp: Language, corpus: Path, options: dict[str, Any], gold_tags: bool) -> list[Doc]:
    if not gold_tags:
        return [eg.predicted for eg in make_text_reader(str(corpus), min_words=2, **options)(nlp)]
    for_trees = {name: value for name, value in options.items() if name not in ("field", "lines")}
    examples = list(make_tree_reader(str(corpus), **for_trees)(nlp))
    if not all(example.reference[0].tag_ for example in examples):
        raise ParserkerError(f"Some trees in {corpus} have no tags. Leave --vars.tags out.")
    for example in examples:
        for token, tagged in zip(example.predicted, example.reference, strict=True):
            token.tag_ = tagged.tag_
    return [example.predicted for example in examples]
