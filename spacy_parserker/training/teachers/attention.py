"""A teacher that judges a span by how much of the encoder's attention crosses its edges."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import torch
from spacy.util import minibatch, registry
from torch import Tensor
from torch.nn.functional import pad

from ...encoders.bert import Bert
from ...encoders.encoder import Encoder
from ...errors import ParserkerError
from ...learning.views import recall
from ...model.sentence import Sentence
from ...weight_files import digest
from .model import ModelTeacher, check_model
from .vectors import fit_probe
from .vote import Teacher

FORMAT = 1
READ_TOGETHER = 32  # Sentences.
SAMPLE = 1000  # About this many sentences fit the probe.
SHRINKAGE = 0.0003
IDLE = 0.05  # A head that gives the other words much less than this is not scaled up in full.


@registry.misc("spacy-parserker.AttentionTeacher.v1")
def make_attention_teacher(model: Callable) -> Teacher:
    """A teacher that scores a span by the attention that leaves it and enters it, in each head.

    Few heads follow syntax. A linear probe finds them, by learning the model's span probabilities.
    It is too small to learn the model's mistakes as well.
    """
    source = check_model(model)

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        sample = sentences[:: max(len(sentences) // SAMPLE, 1)]
        maps = read_attention(source, sample)
        inputs = torch.cat([_take_spans(measure_crossing(each)) for each in maps])
        targets = torch.cat([_take_spans(each) for each in source(sample)]).clamp(0, 1)
        if not len(targets):
            return source(sentences)  # One-word sentences have only one tree.
        deviation, mean = torch.std_mean(inputs, 0, correction=0)
        deviation = deviation.clamp(min=1e-3)
        weights, bias = fit_probe((inputs - mean) / deviation, targets, SHRINKAGE)
        crossings = map(measure_crossing, read_attention(source, sentences))
        return [((x - mean) @ (weights / deviation) + bias).sigmoid() for x in crossings]

    return teacher


def measure_crossing(attention: Tensor) -> Tensor:
    """The logs of what leaves and enters each span: [heads, n, n] to [n + 1, n + 1, 2 * heads]."""
    others = (attention * (1 - torch.eye(attention.shape[1]))).permute(1, 2, 0)
    shares = others / (others.sum(1, keepdim=True) + IDLE)
    # sums[a, b] is all that the words before a give to the words before b.
    sums = pad(shares.cumsum(0).cumsum(1), (0, 0, 1, 0, 1, 0))
    own, given, taken = sums.diagonal().T, sums[:, -1], sums[-1]
    inside = own + own[:, None] - sums - sums.transpose(0, 1)
    crossing = torch.cat([total - total[:, None] - inside for total in (given, taken)], 2)
    return (crossing.clamp(min=0) + 0.5).log()


def read_attention(model: ModelTeacher, sentences: Sequence[Sentence]) -> Iterator[Tensor]:
    """Each sentence's attention in a model's encoder: [heads, from word, to word]. It is cached."""
    encoder = model.encoder
    precision = encoder.resolve_precision(model.views.precision)
    recipe = ["attention", FORMAT, encoder.identity.fingerprint, precision]
    for batch in minibatch(sentences, READ_TOGETHER):
        keys = [digest([recipe, s.tokens, s.words]) for s in batch]
        wanted = dict(zip(keys, batch, strict=True))
        found = recall(model.views.cache, wanted, partial(_run_encoder, encoder, precision))
        for key, sentence in zip(keys, batch, strict=True):
            n = len(sentence.words)
            yield torch.tensor(np.frombuffer(found[key], np.float16)).view(-1, n, n).float()


def _run_encoder(encoder: Encoder, precision: str, sentences: list[Sentence]) -> list[bytes]:
    """A word gives the mean of what its pieces give, and takes the sum of what they take."""
    if not isinstance(encoder.engine, Bert):
        raise ParserkerError(
            "The attention teacher needs an encoder of the BERT or RoBERTa kind. "
            "Give it a weight of 0, or train with another encoder."
        )
    windows = [list(encoder.pieces.windows([sentence.tokens])) for sentence in sentences]
    ids = [window.ids for own in windows for window in own]
    maps, tables = iter(encoder.engine.read_attention(ids, encoder.delta, precision)), []
    for sentence, own in zip(sentences, windows, strict=True):
        pieces = [torch.tensor(w.owners == np.array(sentence.words)[:, None]).float() for w in own]
        total = torch.stack([each @ next(maps).cpu() @ each.T for each in pieces]).sum(0)
        counts = torch.cat(pieces, 1).sum(1, keepdim=True)
        tables.append((total / counts).half().numpy().tobytes())
    return tables


def _take_spans(table: Tensor) -> Tensor:
    """From [n + 1, n + 1, ...] to the rows of the spans of two or more words."""
    return table[torch.ones(table.shape[:2], dtype=torch.bool).triu(2)]
