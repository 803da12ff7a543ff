"""A trained Parserker as a teacher."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import torch
from spacy.util import registry
from thinc.api import get_torch_default_device
from torch import Tensor

from ...corpus.pipelines import find_parser, load_pipeline
from ...encoders.precision import check_precision
from ...errors import check_setting
from ...model.decoding import forced_scores, whole_parts
from ...model.sentence import Sentence
from ..views import ViewCache
from .vote import Teacher, by_length


@registry.misc("spacy-parserker.ModelTeacher.v1")
def make_model_teacher(
    model: str, cache: str | None = None, mask_rate: float = 0.15, precision: str = "fp32"
) -> Teacher:
    """With the last three as they were in training, nothing is encoded again."""
    check_precision(precision)
    return ModelTeacher(model, ViewCache(cache, mask_rate, precision))


@dataclass
class ModelTeacher:
    """Scores each span by its marginal probability."""

    model: str
    views: ViewCache

    def __call__(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        layer, vectors, scores = self._parser.weights.layer, self.vectors(sentences), {}
        for batch in by_length(sentences):
            chosen = [sentences[i] for i in batch]
            lengths, device = [len(s.words) for s in chosen], layer.mean.device
            words = torch.cat([vectors[i] for i in batch]).to(device)
            with torch.no_grad():
                chart = layer.chart(
                    words, lengths, forced_scores(chosen, whole_parts(chosen)).to(device)
                )
                marginals = chart.span_marginals.float().cpu()
            for i, n, each in zip(batch, lengths, marginals, strict=True):
                scores[i] = each[: n + 1, : n + 1].clone()
        return [scores[i] for i in range(len(sentences))]

    def vectors(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        """For each sentence, [words, width] from the model's encoder."""
        found = self.encode([sentence.tokens for sentence in sentences])
        return [each[sentence.words] for each, sentence in zip(found, sentences, strict=True)]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        encoder = self._parser.features.encoder(self._parser.weights.encoder)
        return self.views.clean(encoder, sentences)

    @cached_property
    def _parser(self) -> Any:
        nlp, _ = load_pipeline(self.model, "xx", gpu=get_torch_default_device().type == "cuda")
        return find_parser(nlp, self.model, hashing=True)


def check_model(model: object) -> ModelTeacher:
    """Other teachers are given one for its encoder."""
    check_setting("model", model, isinstance(model, ModelTeacher), "a ModelTeacher")
    assert isinstance(model, ModelTeacher)
    return model
