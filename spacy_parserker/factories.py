"""The entry point that every ``spacy.Language()`` imports. Keep it light.

Only here are the components joined to the training code, and that is imported when it is used.
spaCy checks a config against its factory's signature, so each one lists every setting.
"""

from collections.abc import Callable
from typing import Any

from spacy.language import Language
from spacy.util import registry

_COMMON: dict[str, Any] = {
    "prefix": "",
    "max_length": 1500,
    "max_cells": 250_000,
    "spans_key": None,
    "brackets": None,
    "scorer": {"@scorers": "spacy-parserker.Scorer.v1"},
}
DEFAULTS: dict[str, Any] = {
    "pretrained": "auto",
    "precision": "fp32",
    "save_encoder": True,
    "set_tags": False,
    "set_dependencies": False,
    "bits": 16,
    "order": 1,
    "hidden_layers": 0,
    "hidden_width": 384,
    "objective": {"@misc": "spacy-parserker.Contrastive.v1"},
}


def _factory(name: str, **defaults: Any) -> Callable:
    return Language.factory(
        name,
        assigns=["doc._.constituents", "token.is_sent_start"],
        default_config=_COMMON | defaults,
        default_score_weights={"spans_constituents_f": 1.0},
    )


def _settings(arguments: dict[str, Any], *others: str) -> dict[str, Any]:
    return {name: arguments[name] for name in (*_COMMON, *others) if name != "scorer"}


@_factory("parserker", **DEFAULTS)
def make_parserker(
    nlp: Language, name: str, scorer: Callable | None,
    prefix: str, max_length: int, max_cells: int, spans_key: str | None, brackets: str | None,
    pretrained: str | None, precision: str, save_encoder: bool, set_tags: bool, objective: Any,
    bits: int, order: int, hidden_layers: int, hidden_width: int, set_dependencies: bool,
) -> Any:  # fmt: skip
    from .components.parserker import Parserker
    from .components.settings import Settings

    settings = Settings(**_settings(locals(), *DEFAULTS.keys() - {"objective"}))
    if settings.pretrained:
        return Parserker(nlp, name, settings, scorer).join(nlp)
    from .training.component import TrainableParserker

    return TrainableParserker(nlp, name, settings, scorer, objective).join(nlp)


@_factory("parserker_branching", direction="right", seed=0)
def make_branching(
    nlp: Language, name: str, scorer: Callable | None,
    prefix: str, max_length: int, max_cells: int, spans_key: str | None, brackets: str | None,
    direction: str, seed: int,
) -> Any:  # fmt: skip
    from .components.classic import Branching

    return Branching(name, _settings(locals()), scorer, direction, seed).join(nlp)


@_factory("parserker_ccm", classes=32, iterations=40, max_words=10, seed=0)
def make_ccm(
    nlp: Language, name: str, scorer: Callable | None,
    prefix: str, max_length: int, max_cells: int, spans_key: str | None, brackets: str | None,
    classes: int | str, iterations: int, max_words: int, seed: int,
) -> Any:  # fmt: skip
    from .components.classic import CCM

    return CCM(name, _settings(locals()), scorer, classes, iterations, max_words, seed).join(nlp)


@_factory("parserker_prpn", decoder="unbiased", embedding=64, hidden=96, epochs=8, seed=0)
def make_prpn(
    nlp: Language, name: str, scorer: Callable | None,
    prefix: str, max_length: int, max_cells: int, spans_key: str | None, brackets: str | None,
    decoder: str, embedding: int, hidden: int, epochs: int, seed: int,
) -> Any:  # fmt: skip
    from .components.classic import PRPN

    return PRPN(name, _settings(locals()), scorer, decoder, embedding, hidden, epochs, seed).join(
        nlp
    )


@registry.architectures("spacy-parserker.Encoder.v1")
def make_encoder(
    name: str, revision: str | None = None, layers: int | None = None, precision: str = "fp32",
    frozen_layers: int | None = None, mask_rate: float = 0.15, cache: str | None = None,
    delta: str | None = None, rank: int | None = None, rate_factor: float = 1.0, views: int = 2,
    save_encoder: bool = True,
) -> Any:  # fmt: skip
    arguments = dict(locals())
    from .components.settings import EncoderSettings
    from .components.transformer import EncoderModel, EncoderShim

    return EncoderModel(EncoderShim(EncoderSettings(**arguments)))


@registry.architectures("spacy-parserker.Tok2Vec.v1")
def make_tok2vec(encoder: dict[str, Any], pooling: Any, grad_factor: float = 1.0) -> Any:
    from .components.transformer import build_tok2vec

    return build_tok2vec(make_encoder(**encoder), pooling, grad_factor)


@registry.loggers("spacy-parserker.Logger.v1")
def make_logger() -> Callable:
    """The training log. It stands here because every new pipeline imports all the loggers."""
    from .training.component import start_log

    return start_log


@registry.tokenizers("spacy-parserker.LanguageTokenizer.v1")
def make_language_tokenizer() -> Callable[[Language], Any]:
    """The tokenizer of whatever language the pipeline has, so that one config serves them all."""
    return _make_default_tokenizer


def _make_default_tokenizer(nlp: Language) -> Any:
    return registry.resolve({"own": nlp.default_config["nlp"]["tokenizer"]})["own"](nlp)
