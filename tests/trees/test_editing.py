"""Edits, on random trees. Each token and each phrase has a name that no other has."""

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from spacy_parserker.errors import ParserkerError
from spacy_parserker.trees.editing import (
    add_phrase,
    relabel,
    remove_phrases,
    remove_tokens,
    replace_tokens,
)
from spacy_parserker.trees.tree import Phrase, Tree


@pytest.fixture(params=range(30))
def rng(request):
    return Random(request.param)


def crosses(a, b):
    return a[0] < b[0] < a[1] < b[1] or b[0] < a[0] < b[1] < a[1]


def draw(rng, name="w"):
    size = rng.randint(1, 7)
    spans = [(0, size)]
    for _ in range(size):
        span = sorted(rng.sample(range(size + 1), 2))
        spans += [] if any(crosses(span, x) for x in spans) else [span]
    tokens = tuple(f"{name}{i}" for i in range(size))
    spaces = tuple(rng.choice([" ", "\n", "\t"]) for _ in tokens)
    codes = {i: rng.randrange(256) for i in range(size)}
    tree = Tree(tokens, tuple(map(str.upper, tokens)), (), spaces=spaces, codes=codes, bits=8)
    return tree.with_phrases(
        Phrase(*span, f"P{name}{i}", (f"F{i}",), i, rng.random()) for i, span in enumerate(spans)
    )


def rows(tree):
    """For each token: its text, tag and code, and the columns of the phrases above it."""
    assert tree == tree.with_phrases(tree.phrases) and len(tree.spaces) == len(tree.tokens)
    assert not any(crosses(a, b) for a, b in combinations(tree.phrases, 2))
    assert all(0 <= x.start < x.end <= len(tree.tokens) for x in tree.phrases)
    assert len(tree.codes) == len(tree.tokens)
    return [
        (token, tag, tree.codes[i], [x[2:] for x in tree.phrases if x.start <= i < x.end])
        for i, (token, tag) in enumerate(zip(tree.tokens, tree.tags, strict=True))
    ]


def test_a_phrase_is_added_unless_it_crosses(rng):
    tree = draw(rng)
    for span in combinations(range(len(tree.tokens) + 1), 2):
        phrase = Phrase(*span, "NEW")
        if any(crosses(span, x) for x in tree.phrases):
            with pytest.raises(ParserkerError, match="would cross"):
                add_phrase(tree, phrase)
            continue
        added = add_phrase(tree, phrase)
        assert len(rows(added)) == len(tree.tokens)
        assert next(x for x in added.phrases if x[:2] == span) == phrase
        assert remove_phrases(added, [added.nodes.index(phrase)]) == tree


def test_a_removed_phrase_goes_back_under_its_parent(rng):
    tree = draw(rng)
    for node in map(tree.nodes.index, tree.phrases):
        without = remove_phrases(tree, [node])
        assert without.nodes == tree.nodes[:node] + tree.nodes[node + 1 :]
        assert add_phrase(without, tree.nodes[node], tree.parents[node]) == tree
    assert remove_phrases(tree, range(len(tree.nodes))) == replace(tree, phrases=())


def test_relabelling_changes_one_node(rng):
    tree = draw(rng)
    for node, old in enumerate(tree.nodes):
        changed = relabel(tree, node, "NEW")
        assert changed.labels == [*tree.labels[:node], "NEW", *tree.labels[node + 1 :]]
        assert relabel(changed, node, tree.labels[node]) == tree
        if tree.children[node]:
            assert relabel(tree, node, "NP", ()).nodes[node] == (*old[:2], "NP", (), *old[4:])


def test_the_tokens_that_stay_keep_all_that_they_had(rng):
    tree = draw(rng)
    gone = [i for i in range(len(tree.tokens)) if rng.random() < 0.4]
    left = remove_tokens(tree, gone)
    assert rows(left) == [x for i, x in enumerate(rows(tree)) if i not in gone]
    assert left.spaces == tuple(x for i, x in enumerate(tree.spaces) if i not in gone)


def test_any_run_of_children_can_be_replaced(rng):
    tree, new = draw(rng), draw(rng, "n")
    old = rows(tree)
    for node in map(tree.nodes.index, tree.phrases):
        phrase = tree.nodes[node]
        path = old[phrase.start][3]
        above = path[: path.index(phrase[2:]) + 1]
        middle = [(*x[:3], above + x[3]) for x in rows(new)]
        edges = [phrase.start, *(tree.nodes[x].end for x in tree.children[node])]
        for start, end in [*combinations(edges, 2), *zip(edges, edges, strict=True)]:
            changed = replace_tokens(tree, node, start, end, new)
            assert rows(changed) == old[:start] + middle + old[end:]


def test_spaces_keep_words_apart():
    tokens, spaces = ("Oh", ",", "(", "dogs", ")"), ("", " ", "", "", "")
    tree = Tree(tokens, ("",) * 5, (Phrase(0, 5, "S"),), spaces=spaces)
    new = Tree(("big", "cats"), ("", ""), ())
    assert replace_tokens(tree, 0, 3, 4, new).text == "Oh, (big cats)"
    assert replace_tokens(tree, 0, 4, 4, new).text == "Oh, (dogs big cats)"
    assert replace_tokens(tree, 0, 3, 3, new).text == "Oh, ( big cats dogs)"
    assert replace_tokens(tree, 0, 0, 0, new).text == "big cats Oh, (dogs)"
    assert remove_tokens(tree, [1, 2, 4]).text == "Oh dogs"


@pytest.mark.parametrize(
    "span, under, problem",
    [((1, 1), 0, "needs a token"), ((1, 4), -1, "not within"), ((1, 3), 1, "not within")]
    + [((0, 1), 2, "is a token")],
)
def test_a_phrase_with_no_place_is_refused(span, under, problem):
    tree = Tree(("a", "b", "c"), ("",) * 3, (Phrase(0, 3, "S"), Phrase(0, 2, "NP")))
    with pytest.raises(ParserkerError, match=problem):
        add_phrase(tree, Phrase(*span, "X"), under)


def test_depth_is_no_limit():
    tree = Tree(("a", "b"), ("", ""), (Phrase(0, 2, "S"),) * 5000)
    tree = remove_tokens(add_phrase(tree, Phrase(0, 1, "NP"), 4999), [1])
    assert tree.phrases == (*(Phrase(0, 1, "S"),) * 5000, Phrase(0, 1, "NP"))
