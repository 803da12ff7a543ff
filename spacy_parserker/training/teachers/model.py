"""A trained Parserker as a teacher."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import torch
from spacy.util import registry
from thinc.api import get_torch_default_device
from torch import Tensor

from ...components.pipelines import find_parser, load_pipeline
from ...encoders.encoder import Encoder
from ...encoders.precision import check_precision
from ...errors import check_setting
from ...learning.views import Views
from ...model.parser import ParserModel
from ...model.sentence import Sentence
from .vote import Teacher, batch_by_length


@registry.misc("spacy-parserker.ModelTeacher.v1")
def make_model_teacher(
    model: str, cache: str | None = None, mask_rate: float = 0.15, precision: str = "fp32"
) -> Teacher:
    """A model as a teacher. With its other settings as in training, nothing is encoded again."""
    check_precision(precision)
    return ModelTeacher(model, Views(cache, mask_rate, precision))


@dataclass
class ModelTeacher:
    """A teacher that scores each span by its marginal probability under a model."""

    model: str
    views: Views

    def __call__(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        network, scores = self._model.network, {}
        encoded = self.encode([sentence.tokens for sentence in sentences])
        for batch in batch_by_length(sentences):
            tokens = torch.cat([encoded[i] for i in batch]).to(self._model.device)
            with torch.no_grad():
                vectors = network.shared([sentences[i] for i in batch], tokens)
                marginals = network.chart(vectors).span_marginals.float().cpu()
            for i, n, each in zip(batch, vectors.lengths, marginals, strict=True):
                scores[i] = each[: n + 1, : n + 1].clone()
        return [scores[i] for i in range(len(sentences))]

    def vectors(self, sentences: Sequence[Sentence]) -> list[Tensor]:
        """For each sentence, [words, width] from the model's encoder."""
        found = self.encode([sentence.tokens for sentence in sentences])
        return [each[sentence.words] for each, sentence in zip(found, sentences, strict=True)]

    def encode(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        return self.views.read_clean(self.encoder, sentences)

    @property
    def encoder(self) -> Encoder:
        return self._model.encoder

    @cached_property
    def _model(self) -> ParserModel:
        nlp, _ = load_pipeline(self.model, "xx", gpu=get_torch_default_device().type != "cpu")
        return find_parser(nlp, self.model, hashing=True).load_model()


def check_model(model: object) -> ModelTeacher:
    """The model teacher that another teacher was given for its encoder."""
    check_setting("model", model, isinstance(model, ModelTeacher), "a ModelTeacher")
    assert isinstance(model, ModelTeacher)
    return model
