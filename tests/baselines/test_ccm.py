import math
import random
from collections import Counter
from itertools import pairwise

import pytest
import torch

from spacy_parserker.baselines.ccm import CCM, EDGE, split_uniform
from spacy_parserker.baselines.vocabulary import UNKNOWN, Vocabulary, induce_classes
from spacy_parserker.chart import Chart


def all_trees(start, end):
    """Each with its chance under splitting at random."""
    if end - start == 1:
        yield {(start, end)}, 1.0
    for split in range(start + 1, end):
        for left, p in all_trees(start, split):
            for right, q in all_trees(split, end):
                yield {(start, end)} | left | right, p * q / (end - start - 1)


def corpus(count):
    """0 is a determiner, 1 a noun, 2 a verb and 3 an adjective."""
    rng = random.Random(0)
    phrases = [(0, 1), (0, 1), (0, 3, 1), (1,)]
    return [(*rng.choice(phrases), 2, *rng.choice([*phrases, ()])) for _ in range(count)]


@pytest.mark.parametrize("n", [1, 2, 3, 6])
def test_the_first_marginals_match_brute_force(n):
    expected = torch.zeros(n + 1, n + 1, dtype=torch.float64)
    for tree, chance in all_trees(0, n):
        for span in tree:
            expected[span] += chance
    assert torch.allclose(split_uniform(n), expected)


def test_the_likelihood_matches_brute_force():
    sentences = corpus(6)
    model = CCM.from_sentences(sentences)
    *_, found = model.train(sentences, 3)
    smoothed = [counts + torch.tensor([[8], [2]]) for counts in model.counts]
    yields, contexts = (each / each.sum(1, keepdim=True) for each in smoothed)
    expected = sum(8 * p[0].log().sum() + 2 * p[1].log().sum() for p in (yields, contexts))
    for s in sentences:
        spans = [(i, j) for j in range(len(s) + 1) for i in range(j + 1)]
        joints = [
            math.prod(
                float(yields[int((i, j) in tree), model.yields[s[i:j]]])
                * float(contexts[int((i, j) in tree), model.contexts[(EDGE, *s)[i], (*s, EDGE)[j]]])
                for i, j in spans
            )
            for tree, _ in all_trees(0, len(s))
        ]
        expected += math.log(sum(joints) / len(joints))
    assert found == pytest.approx(float(expected))


def test_the_likelihood_never_falls_and_noun_phrases_are_found():
    sentences = corpus(300)
    model = CCM.from_sentences(sentences)
    values = list(model.train(sentences, 20))
    assert all(later >= earlier - 1e-6 for earlier, later in pairwise(values))
    assert values[-1] > values[0]
    nodes = Chart([5], spans=model.span_scores([(0, 1, 2, 0, 1)])).best()
    assert {(0, 2), (3, 5)} <= set(zip(nodes.start.tolist(), nodes.end.tolist(), strict=True))


def test_words_used_alike_share_a_class():
    rng, kinds = random.Random(0), [["the", "a"], ["dog", "cat"], ["saw", "fed"], ["old", "big"]]
    sentences = [[rng.choice(kinds[kind]) for kind in each] for each in corpus(400)]
    vocabulary = Vocabulary.from_sentences(sentences)
    torch.manual_seed(0)
    classes = induce_classes([*map(vocabulary, sentences)], len(vocabulary), 4)
    found = Counter(tuple({classes[i] for i in vocabulary(words)}) for words in kinds)
    assert len(found) >= 3 and sum(len(each) == 1 for each in found.elements()) >= 2
    assert vocabulary(["The", "zebra"]) == [*vocabulary(["the"]), UNKNOWN]
