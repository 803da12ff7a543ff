from itertools import product

import numpy as np
import pytest

from spacy_parserker.model.arborescence import best_heads, find_strays
from spacy_parserker.trees.arcs import measure_depths


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word] if word >= 0 else word
        return word < 0

    return [*heads].count(-1) == 1 and all(map(reaches_root, range(len(heads))))


def total(scores, heads):
    return sum(scores[word, head if head >= 0 else word] for word, head in enumerate(heads))


@pytest.mark.parametrize("n", [1, 2, 3, 4, 5])
def test_the_best_tree_is_that_of_brute_force(n):
    trees, rng = [*filter(is_tree, product(range(-1, n), repeat=n))], np.random.default_rng(n)
    assert len(trees) == n ** (n - 1)  # Cayley's count of rooted trees.
    for draw in range(40):
        scores = rng.normal(size=(n, n)) if draw % 2 else rng.integers(0, 3, (n, n)).astype(float)
        found = best_heads(scores)
        assert is_tree(found)
        assert total(scores, found) == pytest.approx(max(total(scores, x) for x in trees))


def test_a_long_sentence_of_cycles_gets_a_tree():
    scores = np.random.default_rng(0).normal(size=(300, 300))
    assert is_tree(best_heads(scores + scores.T))


def test_strays_and_depths():
    assert find_strays(np.array([1, -1, 3, 2, 2, 0])).tolist() == [0, 0, 1, 1, 1, 0]
    assert measure_depths([2, 0, -1, 1]) == [1, 2, 0, 3]
