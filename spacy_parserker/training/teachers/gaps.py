"""Teachers that judge a span by the gaps at its ends and inside it.

Gap w lies before word w, so span l..r starts at gap l and ends at gap r.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from thinc.api import get_torch_default_device
from torch import Tensor
from torch.nn.functional import pad

from ...errors import check_setting
from ...model.sentence import Sentence
from .language_model import LanguageModel, Reading
from .vote import Teacher

PLACES = ("start", "inside", "end")
# At a punctuation mark any phrase may start or end, whatever the language model expected.
AT_MARK = -2.0
_load = cache(LanguageModel)


@registry.misc("spacy-parserker.PunctuationTeacher.v1")
def make_punctuation_teacher(
    start: float = -0.3, end: float = 0.2, last: float = 0.2, inside: float = 0.0, pair: float = 0.0
) -> Teacher:
    """A teacher that scores marks at a span's start, end and inside, and the last word.

    pair: the score of all the words between matching quotes or brackets.
    """

    def score(sentence: Sentence) -> Tensor:
        at = find_marks(sentence).float()
        scores = start * at[:, None] + end * at + inside * _highest_inside(at)
        scores[:, -1] += last
        for first, after in {sentence.words_within(*x) for x in sentence.pairs}:
            scores[first, after] += pair
        return scores

    return lambda sentences: [score(sentence) for sentence in sentences]


@registry.misc("spacy-parserker.PauseTeacher.v1")
def make_pause_teacher(
    name: str,
    revision: str | None = None,
    cache: str | None = None,
    start: float = -0.2,
    end: float = 0.6,
    contrast: float = 0.3,
) -> Teacher:
    """A teacher of phrases that end where a comma might come, with no likelier pause inside."""

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        model, readings = _read(name, revision, cache, sentences)
        stops, scores = model.first_pieces([".", ","]), []
        for sentence, reading in zip(sentences, readings, strict=True):
            pause = pad(model.expects(reading, stops)[np.array(sentence.words) + 1] / 5, (1, 0))
            pause = torch.where(find_marks(sentence), pause.clamp(min=-0.2), pause)
            soft = pad(torch.tanh(pause[1:] + 1), (1, 0), value=1)
            scores.append(start * soft[:, None] + end * soft + contrast * edge_contrast(pause))
        return scores

    return teacher


@registry.misc("spacy-parserker.SubstitutionTeacher.v1")
def make_substitution_teacher(
    name: str,
    tests: dict[str, dict[str, Any]],
    revision: str | None = None,
    cache: str | None = None,
) -> Teacher:
    """A teacher that asks whether other words could stand at a span's start, inside or end.

    A test has some ``words``, and a weight for their log probability at each of those places.
    """
    for key, test in tests.items():
        valid = bool(str(test.get("words", "")).split()) and test.keys() <= {"words", *PLACES}
        check_setting(f"tests.{key}", test, valid, "words, and weights for start, inside or end")

    def teacher(sentences: Sequence[Sentence]) -> list[Tensor]:
        model, readings = _read(name, revision, cache, sentences)
        scores = [torch.zeros(len(s.words) + 1, len(s.words) + 1) for s in sentences]
        for test in tests.values():
            pieces = model.first_pieces([f" {word}" for word in test["words"].split()])
            start, inside, end = (test.get(place, 0.0) for place in PLACES)
            for sentence, reading, total in zip(sentences, readings, scores, strict=True):
                expected, words = model.expects(reading, pieces), np.array(sentence.words)
                gaps = torch.stack([pad(expected[words], (0, 1)), pad(expected[words + 1], (1, 0))])
                before, after = torch.where(find_marks(sentence), gaps.clamp(min=AT_MARK), gaps)
                total += start * before[:, None] + inside * _highest_inside(after) + end * after
        return scores

    return teacher


def _read(
    name: str, revision: str | None, cache: str | None, sentences: Sequence[Sentence]
) -> tuple[LanguageModel, list[Reading]]:
    model = _load(name, revision, cache, get_torch_default_device())
    return model, model.read([(sentence.tokens, sentence.spaces) for sentence in sentences])


def find_marks(sentence: Sentence) -> Tensor:
    """Whether the sentence's edge is there, or punctuation other than a hyphen: [gaps]."""
    tokens, words = sentence.tokens, sentence.words
    between = (i - words[w] > 1 and tokens[i - 1] != "-" for w, i in enumerate(words[1:]))
    return torch.tensor([True, *between, True])


def edge_contrast(values: Tensor) -> Tensor:
    """By how much a span's lower edge is above the highest gap inside it: [gaps, gaps]."""
    return torch.minimum(values[:, None], values) - _highest_inside(values)


def _highest_inside(values: Tensor) -> Tensor:
    """For each span of two or more words, the highest value at a gap inside it: [gaps, gaps]."""
    later = torch.ones(len(values), len(values), dtype=torch.bool).triu(1)
    highest = torch.where(later, values, values.min()).cummax(1).values
    return pad(highest, (1, -1))
