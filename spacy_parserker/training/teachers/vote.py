"""What a teacher is, and the vote between several."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
from spacy.util import registry
from torch import Tensor
from torch.nn.functional import pad

from ...batching import batch_by_size
from ...chart import Chart
from ...errors import ParserkerError, check_setting
from ...model.decoding import forced_scores, whole_parts
from ...model.sentence import Sentence
from ...trees.tree import Phrase, Tree

CELLS = 50_000  # In one batch of charts.
# For a sentence of n words, [n + 1, n + 1]: entry [l, r] scores words l to r, half-open.
Teacher = Callable[[Sequence[Sentence]], list[Tensor]]


@registry.misc("spacy-parserker.Vote.v1")
def make_vote(teachers: dict[str, Any], weights: dict[str, float]) -> Teacher:
    """A teacher that is the weighted sum of others. One of weight 0 is never run."""
    for name, teacher in teachers.items():
        check_setting(f"teachers.{name}", teacher, callable(teacher), "a registered teacher")
    valid = weights.keys() == teachers.keys() and any(weights.values())
    check_setting("weights", weights, valid, f"a number for each of {', '.join(teachers)}")

    def vote(sentences: Sequence[Sentence]) -> list[Tensor]:
        totals = [torch.zeros(len(s.words) + 1, len(s.words) + 1) for s in sentences]
        for name in filter(weights.get, teachers):
            scores = [torch.as_tensor(each) for each in teachers[name](sentences)]
            shaped = [each.shape for each in scores] == [total.shape for total in totals]
            if not shaped or not all(each.isfinite().all() for each in scores):
                raise ParserkerError(
                    f"The teacher {name!r} must give finite scores for each sentence, "
                    "[n + 1, n + 1] for n words."
                )
            for total, each in zip(totals, scores, strict=True):
                total += weights[name] * each.cpu()
        return totals

    return vote


def best_trees(sentences: Sequence[Sentence], scores: Sequence[Tensor]) -> list[Tree]:
    """The best tree under each sentence's scores, over all its tokens. Every label is X."""
    trees = {}
    for batch in batch_by_length(sentences):
        chosen = [sentences[i] for i in batch]
        spans = stack_scores([scores[i] for i in batch]) + forced_scores(
            chosen, whole_parts(chosen)
        )
        nodes = Chart([len(s.words) for s in chosen], spans=spans).best()
        phrases = [[Phrase(0, len(s.tokens), "X")] for s in chosen]
        for b, start, _, end in torch.stack(nodes).T.tolist():
            words = chosen[b].words
            if 1 < end - start < len(words):
                phrases[b].append(Phrase(words[start], words[end - 1] + 1, "X"))
        for i, sentence, own in zip(batch, chosen, phrases, strict=True):
            trees[i] = Tree(tuple(sentence.tokens), ("X",) * len(sentence.tokens), tuple(own))
    return [trees[i] for i in range(len(sentences))]


def batch_by_length(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """Batches of the sentences' indices, of like lengths."""
    return batch_by_size(range(len(sentences)), lambda i: len(sentences[i].words) ** 2, CELLS)


def stack_scores(scores: Sequence[Tensor]) -> Tensor:
    size = max(map(len, scores))
    return torch.stack([pad(each, (0, size - len(each)) * 2) for each in scores])
