"""The entry point that every ``spacy.Language()`` imports. Keep it light."""

from collections.abc import Callable
from typing import Any

from spacy.language import Language

DEFAULTS: dict[str, Any] = {
    "pretrained": "auto",
    "prefix": "",
    "precision": "fp32",
    "max_length": 1500,
    "max_cells": 250_000,
    "spans_key": None,
    "bits": 16,
    "order": 1,
    "objective": {"@misc": "spacy-parserker.Contrastive.v1"},
    "scorer": {"@scorers": "spacy-parserker.Scorer.v1"},
}


@Language.factory(
    "parserker",
    assigns=["doc._.constituents", "token.is_sent_start"],
    default_config=DEFAULTS,
    default_score_weights={"spans_constituents_f": 1.0},
)
def make_parserker(
    nlp: Language,
    name: str,
    pretrained: str | None,
    prefix: str,
    precision: str,
    max_length: int,
    max_cells: int,
    spans_key: str | None,
    bits: int,
    order: int,
    objective: Callable,
    scorer: Callable | None,
) -> Any:
    from .component import Parserker
    from .settings import Settings

    settings = Settings(
        pretrained=pretrained,
        prefix=prefix,
        precision=precision,
        max_length=max_length,
        max_cells=max_cells,
        spans_key=spans_key,
        bits=bits,
        order=order,
    )
    return Parserker(nlp, name, settings, objective, scorer)
