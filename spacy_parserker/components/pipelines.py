"""Making a pipeline from what a user names."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_installed_models
from thinc import compat

from ..doc.getters import read_tree, sentences
from ..doc.texts import sentence_doc
from ..errors import ParserkerError
from ..evaluation.predictions import Prediction
from ..model.catalogue import SHIPPED, find_language
from ..model.contents import ContentCoder
from ..trees.punctuation import find_words
from ..trees.tree import Tree
from .base import Parser
from .parserker import Parserker
from .transformer import find_device


def load_pipeline(
    model: str, lang: str | None = None, precision: str | None = None, gpu: bool | None = None
) -> tuple[Language, str]:
    """A pipeline with a parser, and the prefix of that parser's extensions."""
    choose_device(gpu)
    nlp = make_pipeline(model, lang, precision)
    return nlp, find_parser(nlp, model).settings.prefix


def make_pipeline(model: str, lang: str | None = None, precision: str | None = None) -> Language:
    """The pipeline of a model or a saved pipeline, on the device that is already chosen."""
    if is_pipeline(model):
        nlp = spacy.load(model)
        if precision:
            nlp = spacy.load(model, config=_precision_overrides(nlp, precision))
    else:
        lang = lang or find_language(model)
        check_language(lang)
        nlp = spacy.blank(lang)
        nlp.add_pipe("parserker", config={"pretrained": model, "precision": precision or "fp32"})
    return nlp


def limit_kernel_caches() -> None:
    """Limit the kernels that oneDNN and PyTorch keep: one for every size of batch, up to 1 GB.

    The limits hold for the whole process, and are read once, so set them before any parsing.
    """
    for limit in "ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY":
        os.environ.setdefault(limit, "16")


def is_pipeline(model: str) -> bool:
    named = model not in ("auto", *SHIPPED)
    return named and (Path(model, "config.cfg").is_file() or model in get_installed_models())


def find_parser(nlp: Language, source: object, hashing: bool = False) -> Any:
    """The first parser. With ``hashing``, it must be the kind that gives codes."""
    for name, pipe in nlp.pipeline:
        if nlp.pipe_factories[name] == "parserker" or (isinstance(pipe, Parser) and not hashing):
            return pipe
    raise ParserkerError(f"The pipeline {source} has no parserker component. Name one that does.")


def make_coder(parser: Parser) -> ContentCoder | None:
    """The maker of a parser's content codes. None for a classic parser, which has no encoder."""
    return ContentCoder(parser.load_model().encoder) if isinstance(parser, Parserker) else None


def choose_device(gpu: bool | None, number: int | None = None) -> bool:
    """Use a GPU if asked to, or with None if CUDA has one. Says whether one is used.

    ``number`` picks among several. Without it, a GPU that is in use stays in use.
    """
    if gpu is False:
        return not spacy.require_cpu()
    in_use = number is None and find_device().type != "cpu"
    # CUDA needs both CuPy and PyTorch. Apple's MPS is used only when it is asked for.
    is_possible = compat.has_torch_cuda_gpu if compat.has_cupy_gpu else bool(gpu)
    found = in_use or (is_possible and spacy.prefer_gpu(number or 0))
    if gpu and not found:
        raise ParserkerError(
            "A GPU was asked for, and spaCy finds none. Install a CUDA build of PyTorch and the "
            "CuPy for that CUDA, such as cupy-cuda12x, or run on the CPU."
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


def parse_trees(
    nlp: Language,
    prefix: str,
    gold: Sequence[Tree],
    tags: bool = False,
    punctuation: bool = True,
    contents: bool = False,
) -> list[Prediction]:
    """The pipeline's tree for each gold tree's tokens. It sees their tags only if told to.

    contents: give each node its content code too, if the parser is of the kind that has codes.
    """
    coder = make_coder(find_parser(nlp, "")) if contents else None

    def shown(tree: Tree) -> Sequence[int]:
        words = [] if punctuation else find_words(tree.tokens, [True] * len(tree.tokens))
        return words or range(len(tree.tokens))

    def make_doc(tree: Tree, positions: Sequence[int]) -> Doc:
        # A parse leaves out white space, which a treebank may have as a token.
        doc = sentence_doc(nlp.vocab, (tree.tokens[i].strip() or "." for i in positions))
        for token, i in zip(doc, positions if tags else (), strict=False):
            token.tag_ = tree.tags[i]
        return doc

    positions, predictions = [*map(shown, gold)], []
    docs = nlp.pipe(map(make_doc, gold, positions))
    for tree, kept, doc in zip(gold, positions, docs, strict=True):
        if len(doc) != len(kept) or len(sentences(doc, prefix)) != 1:
            raise ParserkerError(
                f"{tree.origin}: the pipeline changed this tree's tokens or split its sentence. "
                "Score it without that component, or with `spacy evaluate`."
            )
        prediction = Prediction.from_model(read_tree(doc[:], prefix), coder)
        predictions.append(prediction.spread(tree, kept))
    return predictions


def parse_words(
    nlp: Language, prefix: str, words: Sequence[Tree], known: Sequence[Prediction]
) -> list[Tree]:
    """Trees over a treebank's words. ``known`` are over its tokens, and mostly the same."""
    found = [prediction.tree for prediction in known]
    others = [i for i, x in enumerate(found) if x.arcs and x.tokens != words[i].tokens]
    for i, own in zip(others, parse_trees(nlp, prefix, [words[i] for i in others]), strict=True):
        found[i] = own.tree
    return found


def _precision_overrides(nlp: Language, precision: str) -> dict[str, str]:
    overrides = {}
    for name, config in nlp.config["components"].items():
        if config.get("factory") == "parserker":
            overrides[f"components.{name}.precision"] = precision
        elif config.get("model", {}).get("@architectures") == "spacy-parserker.Encoder.v1":
            overrides[f"components.{name}.model.precision"] = precision
    return overrides
