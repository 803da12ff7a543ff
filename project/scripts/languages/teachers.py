"""The teachers of xx. They carry en's phrases over to the translations of English sentences."""

import math
from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn.functional import normalize, pad

from spacy_parserker.model.sentence import Sentence
from spacy_parserker.training.teachers.gaps import find_marks
from spacy_parserker.training.teachers.model import ModelTeacher

SHARPNESS = 0.03  # The temperature of the alignment.
LIKELY = 0.05  # English spans that are less probable than this are passed over.
SMOOTHING = 2.0


def score_by_translation(
    sentences: Sequence[Sentence],
    english: Sequence[Sentence],
    phrases: Sequence[Tensor],
    aligner: ModelTeacher,
) -> list[Tensor]:
    """A span gains by translating an English phrase, and loses by crossing one.

    phrases: for each English sentence, its spans' probabilities.
    aligner: a model on a multilingual encoder. Words align where each is the other's
    nearest (Jalili Sabet et al. 2020).
    """
    ours, theirs = (_standardise(aligner.vectors(each)) for each in (sentences, english))
    scores = []
    for own, other, probabilities in zip(ours, theirs, phrases, strict=True):
        likeness = own @ other.T / SHARPNESS
        scores.append(project_phrases(likeness.softmax(0) * likeness.softmax(1), probabilities))
    return scores


def project_phrases(links: Tensor, probabilities: Tensor) -> Tensor:
    """From links of [n, m] and probabilities of [m + 1, m + 1] to scores of [n + 1, n + 1]."""
    starts, ends = (probabilities.triu(1) > LIKELY).nonzero().T
    weights = probabilities[starts, ends]
    sums = pad(links.cumsum(0).cumsum(1), (1, 0, 1, 0))
    to_phrase = sums[:, ends] - sums[:, starts]  # [n + 1, phrases]: links from the words so far.
    shared = (to_phrase[None] - to_phrase[:, None]).clamp(min=0)
    span_only = (sums[None, :, -1] - sums[:, None, -1]).clamp(min=0)[..., None] - shared
    phrase_only = to_phrase[-1] - shared
    overlap = (shared / (shared + span_only + phrase_only + 0.1)) ** 2
    crossing = shared.minimum(span_only).minimum(phrase_only).clamp(0, 1)
    return 0.5 * (weights * overlap).amax(-1) - 0.4 * (weights * crossing).amax(-1)


def _standardise(vectors: list[Tensor]) -> list[Tensor]:
    """Taking away each language's mean leaves what its words have in common with another's."""
    deviation, mean = torch.std_mean(torch.cat(vectors), 0, correction=0)
    return [normalize((each - mean) / deviation.clamp(min=1e-3)) for each in vectors]


def score_by_leaning(sentences: Sequence[Sentence]) -> list[Tensor]:
    """A word that never follows a mark leans left, as postpositions do, and starts no phrase.

    Likewise a word that never precedes one leans right, and ends no phrase.
    """
    texts = [[sentence.tokens[i].lower() for i in sentence.words] for sentence in sentences]
    gaps = [find_marks(sentence).tolist() for sentence in sentences]
    left, right = _find_leaning(texts, gaps), _find_leaning(texts, [each[1:] for each in gaps])
    scores = []
    for words in texts:
        first = torch.tensor([*(left[word] for word in words), 0.0])
        last = torch.tensor([0.0, *(right[word] for word in words)])
        scores.append(-0.2 * first[:, None] - 0.1 * last)
    return scores


def _find_leaning(texts: list[list[str]], at_mark: list[list[bool]]) -> dict[str, float]:
    """For each word, the log of how much more seldom it is at a mark than chance would have it."""
    pairs = [x for each in zip(texts, at_mark, strict=True) for x in zip(*each, strict=False)]
    counts, marked = Counter(word for word, _ in pairs), Counter(word for word, at in pairs if at)
    share = marked.total() / counts.total()
    ratios = {x: (n * share + SMOOTHING) / (marked[x] + SMOOTHING) for x, n in counts.items()}
    return {word: max(math.log(ratio), 0.0) for word, ratio in ratios.items()}
