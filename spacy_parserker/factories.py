"""The entry point that every ``spacy.Language()`` imports. Keep it light.

Only here are the components joined to the training code, and that is imported when it is used.
spaCy checks a config against its factory's signature, so each one lists every setting.
"""

from collections.abc import Callable
from functools import partial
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
    pretrained: str | None, precision: str, save_encoder: bool, set_tags: bool, objective: Callable,
    bits: int, order: int, hidden_layers: int, hidden_width: int,
) -> Any:  # fmt: skip
    from .components.parserker import Parserker
    from .components.settings import Settings

    settings = Settings(**_settings(locals(), *DEFAULTS.keys() - {"objective"}))
    if settings.pretrained:
        return Parserker(nlp, name, settings, scorer).join(nlp)
    from .training.component import TrainableParserker

    return TrainableParserker(nlp, name, settings, scorer, objective()).join(nlp)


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


@_factory("parserker_prpn", decoder="unbiased", embedding=200, hidden=400, epochs=8, seed=0)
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

    shim = EncoderShim(EncoderSettings(**arguments), partial(_make_optimiser, rate_factor))
    return EncoderModel(shim, partial(_make_views, cache, mask_rate, precision))


@registry.misc("spacy-parserker.Contrastive.v1")
def make_contrastive(
    loss: str = "balanced_min", temperature: float = 0.01, prior: float = 8.0,
    prior_side: str = "right", prior_until: float = 0.5, steps: int = 400,
) -> Callable[[], Any]:  # fmt: skip
    """The default objective. It stands here because spaCy resolves it for every parser."""
    from .errors import check_setting

    check_setting("temperature", temperature, temperature > 0, "a number above 0")
    check_setting("prior", prior, prior >= 0, "0 or more")
    check_setting("prior_side", prior_side, prior_side in ("right", "left"), "right or left")
    check_setting("prior_until", prior_until, prior_until > 0, "a share of the steps above 0")
    check_setting("steps", steps, steps >= 1, "1 or more")
    return partial(_make_contrastive, loss, temperature, prior, prior_side, prior_until * steps)


@registry.loggers("spacy-parserker.Logger.v1")
def make_logger() -> Callable:
    """The training log. It stands here because every new pipeline imports all the loggers."""
    from .training.logger import start_log

    return start_log


@registry.tokenizers("spacy-parserker.LanguageTokenizer.v1")
def make_language_tokenizer() -> Callable[[Language], Any]:
    """The tokenizer of whatever language the pipeline has, so that one config serves them all."""
    return _make_default_tokenizer


def _make_default_tokenizer(nlp: Language) -> Any:
    return registry.resolve({"own": nlp.default_config["nlp"]["tokenizer"]})["own"](nlp)


def _make_contrastive(loss: str, temperature: float, *prior: Any) -> Any:
    from .training.losses import ContrastiveLoss
    from .training.objectives import Contrastive

    return Contrastive(ContrastiveLoss(loss, temperature), *prior)


def _make_optimiser(rate_factor: float) -> Any:
    from .training.optimiser import AdamW

    return AdamW(rate_factor)


def _make_views(cache: str | None, mask_rate: float, precision: str) -> Any:
    from .training.views import Views

    return Views(cache, mask_rate, precision)
