"""Making a pipeline from what a user names."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import get_installed_models

from ..errors import ParserkerError
from ..evaluation.unlabelled import Bounds
from ..pipeline.getters import doc_constituents
from ..pipeline.texts import sentence_doc
from ..pipeline.weights import SHIPPED
from ..trees.tree import Tree


def load_pipeline(
    model: str, lang: str = "en", precision: str | None = None, gpu: bool | None = None
) -> tuple[Language, str]:
    """A pipeline with a parser, and the prefix of that parser's extensions."""
    choose_device(gpu)
    folder = Path(model)
    if model not in ("auto", *SHIPPED) and (
        (folder / "config.cfg").is_file() or model in get_installed_models()
    ):
        nlp = spacy.load(model)
        if precision:
            nlp = spacy.load(model, config=_precision_overrides(nlp, precision))
    else:
        check_language(lang)
        nlp = spacy.blank(lang)
        nlp.add_pipe("parserker", config={"pretrained": model, "precision": precision or "fp32"})
    return nlp, nlp.get_pipe_config(parser_name(nlp, model))["prefix"]


def parser_name(nlp: Language, source: object) -> str:
    for name, factory in nlp.pipe_factories.items():
        if factory == "parserker":
            return name
    raise ParserkerError(f"The pipeline {source} has no parserker component. Name one that does.")


def choose_device(gpu: bool | None) -> bool:
    """Use a GPU if asked to, or with None if there is one. Says whether one is used."""
    if gpu is False:
        return not spacy.require_cpu()
    found = spacy.prefer_gpu()
    if gpu and not found:
        raise ParserkerError(
            "A GPU was asked for, and spaCy finds none. Install CuPy and a CUDA build of "
            "PyTorch, or run on the CPU."
        )
    return found


def check_language(lang: str) -> None:
    try:
        spacy.blank(lang)
    except ImportError as error:
        if "[E048]" not in str(error):  # The language's tokenizer needs another package.
            raise ParserkerError(" ".join(str(error).split())) from error
        raise ParserkerError(
            f"spaCy has no language {lang!r}. Set lang to one of its codes, or to xx for any."
        ) from error


def parse_trees(nlp: Language, prefix: str, trees: Iterable[Tree]) -> Iterator[list[Bounds]]:
    """The spans that the pipeline finds in each tree's tokens. It sees no tag or bracket."""
    for doc in nlp.pipe(sentence_doc(nlp.vocab, tree.tokens) for tree in trees):
        yield [(span.start, span.end) for span in doc_constituents(doc, prefix)]


def _precision_overrides(nlp: Language, precision: str) -> dict[str, str]:
    overrides = {}
    for name, config in nlp.config["components"].items():
        if config.get("factory") == "parserker":
            overrides[f"components.{name}.precision"] = precision
        elif config.get("model", {}).get("@architectures") == "spacy-parserker.Encoder.v1":
            overrides[f"components.{name}.model.precision"] = precision
    return overrides
