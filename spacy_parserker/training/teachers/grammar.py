"""A neural PCFG as a teacher. It sees only word classes, so it must find what they share."""

import random
from collections.abc import Callable, Sequence
from itertools import groupby

import torch
from spacy.util import registry
from torch import Tensor

from ...baselines.clusters import find_centres
from ...errors import check_setting
from ...model.sentence import Sentence
from .model import check_model
from .pcfg import Grammar
from .vote import Teacher

BATCH_WORDS = 256
LONGEST = 25  # Longer sentences are scored, but would be slow to learn from.
DIMENSIONS = 128
RATE = 0.005


@registry.misc("spacy-parserker.GrammarTeacher.v1")
def make_grammar_teacher(
    model: Callable,
    guide: Callable,
    classes: int = 256,
    phrases: int = 64,
    words: int = 96,
    epochs: int = 8,
    seed: int = 0,
) -> Teacher:
    """A teacher that learns a grammar from the sentences, and scores spans by its marginals.

    model: a model teacher, whose encoder's vectors are clustered into classes.
    guide: a teacher whose scores weigh the trees early in training. From a random start
        so little text gives a useless grammar.
    """
    source = check_model(model)
    sizes = {"classes": classes, "phrases": phrases, "words": words, "epochs": epochs}
    for name, size in sizes.items():
        check_setting(name, size, size >= 1, "1 or more")

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        vectors, hints = source.vectors(sentences), guide(sentences)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(seed)
            terminals = _classes(sentences, torch.cat(vectors), classes)
            grammar = Grammar(phrases, words, classes)
        _train(grammar, terminals, hints, epochs, random.Random(seed))
        return _marginals(grammar.requires_grad_(False), terminals)

    return teacher


def _classes(sentences: Sequence[Sentence], vectors: Tensor, count: int) -> list[Tensor]:
    """Each word's class, by its own vector and the mean of all those with its spelling."""
    numbers: dict[str, int] = {}
    spellings = (s.tokens[i].lower() for s in sentences for i in s.words)
    types = torch.tensor([numbers.setdefault(word, len(numbers)) for word in spellings])
    vectors = (vectors - vectors.mean(0)) / vectors.std(0, correction=0).clamp(min=1e-3)
    sums = torch.zeros(len(numbers), vectors.shape[1]).index_add_(0, types, vectors)
    vectors += (sums / types.bincount()[:, None])[types]
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -DIMENSIONS:]
    found = (vectors @ find_centres(vectors, count).T).argmax(1)
    return list(found.split([len(sentence.words) for sentence in sentences]))


def _train(
    grammar: Grammar, terminals: list[Tensor], hints: list[Tensor], epochs: int, rng: random.Random
) -> None:
    short = [i for i, each in enumerate(terminals) if 2 <= len(each) <= LONGEST]
    batches = []
    for _ in range(epochs):
        epoch = _batches(rng.sample(short, len(short)), terminals)
        batches += rng.sample(epoch, len(epoch))
    adam = torch.optim.Adam(grammar.parameters(), betas=(0.75, 0.999), fused=True)
    for step, batch in enumerate(batches):
        done = step / len(batches)
        adam.param_groups[0]["lr"] = RATE * min(1, 2 * (1 - done))
        spans = max(1 - 1.5 * done, 0) * torch.stack([hints[i] for i in batch])
        likelihood = grammar(torch.stack([terminals[i] for i in batch]), spans)
        (-likelihood.sum() / BATCH_WORDS).backward()
        torch.nn.utils.clip_grad_norm_(grammar.parameters(), 3.0)
        adam.step()
        adam.zero_grad()


def _marginals(grammar: Grammar, terminals: list[Tensor]) -> list[Tensor]:
    scores = [torch.zeros(len(each) + 1, len(each) + 1) for each in terminals]
    for batch in _batches([i for i, each in enumerate(terminals) if len(each) > 1], terminals):
        spans = torch.stack([scores[i] for i in batch]).requires_grad_()
        likelihood = grammar(torch.stack([terminals[i] for i in batch]), spans)
        for i, each in zip(batch, torch.autograd.grad(likelihood.sum(), spans)[0], strict=True):
            scores[i] = each
    return scores


def _batches(indices: list[int], terminals: list[Tensor]) -> list[list[int]]:
    """Batches of indices, each of sentences of one length."""

    def length(i: int) -> int:
        return len(terminals[i])

    batches = []
    for n, group in groupby(sorted(indices, key=length), length):
        same, size = list(group), max(BATCH_WORDS // n, 1)
        batches += [same[first : first + size] for first in range(0, len(same), size)]
    return batches
