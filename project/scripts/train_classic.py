"""Train CCM or PRPN, or save a parser of fixed shape."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from typer import Option

from spacy_parserker.corpus.pipelines import check_language
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import replacing
from spacy_parserker.running import run_function
from spacy_parserker.training import run
from spacy_parserker.training.readers import OPTION, make_text_reader
from spacy_parserker.treebanks.penn import read_treebank

from .train import choose_corpus, parse_settings


def train_classic(
    parser: Literal["ccm", "prpn", "branching"],
    output: Path,
    gum: Annotated[Path, Option()],
    corpus: str = "",
    encoding: str = "utf-8",
    lang: str = "en",
    tags: Annotated[str, Option(help='For CCM: "gold", or a pipeline with a tagger.')] = "",
    seed: int = 0,
    settings: Annotated[str, Option("--set")] = "",
) -> None:
    corpora = [] if parser == "branching" else [choose_corpus(corpus, gum, lang)]
    config = {"seed": seed} | parse_settings(settings)
    fit(parser, config, corpora, output, lang, encoding, tags if parser == "ccm" else "")


def fit(
    parser: str,
    config: dict[str, Any],
    corpora: Sequence[Path],
    output: Path,
    lang: str = "en",
    encoding: str = "utf-8",
    tags: str = "",
) -> Path:
    check_language(lang)
    run.check_replaceable(output)
    nlp = spacy.load(tags) if tags not in ("", "gold") else spacy.blank(lang)
    docs = [doc for corpus in corpora for doc in _docs(nlp, corpus, encoding, tags == "gold")]
    examples = [Example(doc, doc) for doc in nlp.pipe(docs)]
    with run.explaining(Path("docs/parsers.md")):
        config = ({"classes": "tags"} if tags else {}) | config
        pipe: Any = nlp.add_pipe(f"parserker_{parser}", config=config)
    spacy.util.logger.setLevel(logging.INFO)
    pipe.initialize(lambda: examples)
    with replacing(output) as scratch:
        nlp.to_disk(scratch)
        run.set_aside(output)
    print(f"The pipeline is in {output}.")
    return output


def _docs(nlp: Language, corpus: Path, encoding: str, gold_tags: bool) -> list[Doc]:
    if not gold_tags:
        return [eg.predicted for eg in make_text_reader(str(corpus), encoding, min_words=2)(nlp)]
    trees = read_treebank([corpus], encoding=encoding, option=OPTION)
    if not all(tree.tags[0] for tree in trees):
        raise ParserkerError(f"Some trees in {corpus} have no tags. Leave --vars.tags out.")
    docs = [sentence_doc(nlp.vocab, tree.tokens) for tree in trees]
    for doc, tree in zip(docs, trees, strict=True):
        for token, tag in zip(doc, tree.tags, strict=True):
            token.tag_ = tag
    return docs


if __name__ == "__main__":
    run_function(train_classic)
