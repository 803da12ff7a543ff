import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_parserker.analysis.distances import (
    from_distances,
    gates,
    heights,
    left_extents,
    to_distances,
)
from spacy_parserker.errors import ParserkerError

KNOWN = [(0, 5), (0, 2), (2, 5), (3, 5)]  # ((The dog) (saw (a cat)))


@st.composite
def trees(draw):
    """Their nodes have two or three children."""
    nodes = [(0, draw(st.integers(1, 30)))]
    for start, end in nodes:
        if end - start > 1:
            splits = draw(st.sets(st.integers(start + 1, end - 1), min_size=1, max_size=2))
            edges = [start, *sorted(splits), end]
            nodes += zip(edges, edges[1:], strict=False)
    return nodes


def test_a_known_tree():
    assert [heights(KNOWN)[span] for span in [*KNOWN, (4, 5)]] == [4, 2, 3, 2, 1]
    assert to_distances(KNOWN) == pytest.approx([1, 0, 2 / 3, 1 / 3, 0, 1])
    assert left_extents(KNOWN) == [0, 0, 0, 2, 3]
    assert gates(left_extents(KNOWN)) == [[], [1], [1, 1], [0, 0, 1], [0, 0, 0, 1]]


@settings(derandomize=True, deadline=None)
@given(trees())
def test_a_tree_comes_back_from_its_distances(tree):
    assert from_distances(to_distances(tree)) == sorted(tree, key=lambda x: (x[0], -x[1]))
    binary = from_distances(to_distances(tree), binary=True)
    assert set(tree) <= set(binary) and len(binary) == 2 * tree[0][1] - 1


def test_a_deep_tree():
    tree = [(start, 2000) for start in range(1999)]
    assert set(tree) < set(from_distances(to_distances(tree)))


@pytest.mark.parametrize("spans", [[(0, 2), (1, 3)], [], [(0, 2), (1, 1)]])
def test_what_is_no_tree(spans):
    with pytest.raises(ParserkerError, match="no tree"):
        to_distances(spans)
