"""Teachers that find where the phrase before a marker starts: a possessor, or a first conjunct."""

from collections.abc import Callable, Sequence

import torch
from spacy.util import registry
from torch import Tensor
from torch.nn.functional import normalize, pad

from ...model.sentence import Sentence
from .model import check_model
from .vectors import standardise
from .vote import Teacher

UNLIKELY = 0.02  # Added to a start's probability, so that likeness can outweigh the model.


@registry.misc("spacy-parserker.PossessiveTeacher.v1")
def make_possessive_teacher(model: Callable, markers: str, like: str, unlike: str) -> Teacher:
    """A teacher that gives 1 to each possessor with its marker, as in "(the firm 's) plant".

    A marker counts if its vector is nearer to those of the words ``like`` than to those of the
    words ``unlike``, as "'s" may stand for "its" or for "is". The model picks the start.
    """
    source = check_model(model)
    marking, alike, different = map(_split_words, (markers, like, unlike))

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        words = [_spell_words(sentence) for sentence in sentences]
        vectors = [normalize(each) for each in standardise(source.vectors(sentences))]
        direction = _find_centre(alike, words, vectors) - _find_centre(different, words, vectors)
        scores = []
        for own, x, marginals in zip(words, vectors, source(sentences), strict=True):
            scores.append(torch.zeros_like(marginals))
            for m in range(1, len(own)):
                if own[m] in marking and x[m] @ direction > 0:
                    # The model may put the marker on either side. One word is always a node.
                    starts = marginals[:m, m + 1] + marginals[:m, m]
                    starts[-1] -= 0.5
                    scores[-1][starts.argmax(), m + 1] = 1
        return scores

    return teacher


@registry.misc("spacy-parserker.ConjunctionTeacher.v1")
def make_conjunction_teacher(model: Callable, markers: str, likeness: float = 12.0) -> Teacher:
    """A teacher that keeps conjuncts together, as in "He (said no) and (left)".

    The first conjunct starts at a word that is like the one after the marker, and where the
    model would start a phrase. A span loses the probability that it tears that conjunct off.
    """
    source, marking = check_model(model), _split_words(markers)

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        vectors, scores = standardise(source.vectors(sentences)), []
        for sentence, x, marginals in zip(sentences, vectors, source(sentences), strict=True):
            x, own = normalize(x - x.mean(0)), _spell_words(sentence)
            scores.append(torch.zeros_like(marginals))
            for m in (m for m in range(1, len(own) - 1) if own[m] in marking):
                prior = marginals[:m, m:].sum(1).clamp(max=1) + UNLIKELY
                starts = (likeness * x[:m] @ x[m + 1] + prior.log()).softmax(0)
                # Span l..r, with r <= m, tears off a conjunct that starts after l and before r.
                before = pad(starts.cumsum(0), (1, 0))
                scores[-1][:m, : m + 1] -= (before - before[1:, None]).clamp(min=0)
        return scores

    return teacher


def _split_words(words: str) -> set[str]:
    return set(words.lower().split())


def _spell_words(sentence: Sentence) -> list[str]:
    return [sentence.tokens[i].lower().replace("’", "'") for i in sentence.words]


def _find_centre(chosen: set[str], words: list[list[str]], vectors: list[Tensor]) -> Tensor:
    """The direction of the chosen words' vectors. It is 0 if the text has none of them."""
    rows = torch.tensor([word in chosen for own in words for word in own])
    return normalize(torch.cat(vectors)[rows].sum(0), dim=0)
