"""Training PRPN, whose only loss is that of a language model."""

import copy
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from ..batching import batch_by_size
from .prpn import PRPN
from .vocabulary import EDGE

BATCH_WORDS = 600
RATE = 4e-3
DECAY = 1 / 3  # Over this last share of the steps, the rate falls to 0.
HELD_OUT = 20  # One sentence in so many.
Sentences = Sequence[Sequence[int]]


class Perplexities(NamedTuple):
    """The model's and a unigram model's perplexity on the sentences that were held out."""

    model: float
    unigram: float


def train(model: PRPN, sentences: Sentences, epochs: int) -> Iterator[Perplexities]:
    """Train, and yield after each epoch. The model ends as it was at its lowest perplexity."""
    held_out = sentences[::HELD_OUT]
    rest = [sentence for i, sentence in enumerate(sentences) if i % HELD_OUT] or held_out
    counts = _targets(rest).bincount(minlength=len(model.bias)) + 1
    model.bias.data = (counts / counts.sum()).log()
    unigram = math.exp(-model.bias.data[_targets(held_out)].mean())
    adam = torch.optim.Adam(model.parameters(), RATE, weight_decay=1e-6, fused=True)
    best, lowest = model.state_dict(), math.inf
    for epoch in range(epochs):
        model.train()
        batches = _batches([rest[i] for i in torch.randperm(len(rest))])
        for step, i in enumerate(torch.randperm(len(batches))):
            left = 1 - (epoch + step / len(batches)) / epochs
            adam.param_groups[0]["lr"] = RATE * min(left / DECAY, 1.0)
            (_loss(model, batches[i]) / BATCH_WORDS).backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
            adam.step()
            adam.zero_grad()
        model.eval()
        with torch.no_grad():
            loss = sum(_loss(model, batch) for batch in _batches(held_out))
        perplexity = math.exp(loss / len(_targets(held_out)))
        if perplexity < lowest:
            best, lowest = copy.deepcopy(model.state_dict()), perplexity
        yield Perplexities(perplexity, unigram)
    model.load_state_dict(best)


def _batches(sentences: Sentences) -> list[list[Sequence[int]]]:
    return list(batch_by_size(sentences, len, BATCH_WORDS))


def _targets(sentences: Sentences) -> Tensor:
    return torch.tensor([word for sentence in sentences for word in [*sentence, EDGE]])


def _loss(model: PRPN, sentences: Sentences) -> Tensor:
    inputs = [torch.tensor([EDGE, *sentence]) for sentence in sentences]
    words = pad_sequence(inputs, batch_first=True, padding_value=-1)
    scores = model(words.clamp(min=0), words >= 0)
    return cross_entropy(scores, _targets(sentences), reduction="sum")
