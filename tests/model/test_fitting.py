"""Arcs and roles that agree with a tree of phrases."""
# ruff: noqa: F811

import random
from itertools import product

import numpy as np
import pytest

from spacy_parserker.model import fitting
from spacy_parserker.model.arborescence import find_strays
from spacy_parserker.model.binding import fit_roles
from spacy_parserker.model.corrections import Corrections, crosses
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.trees.arcs import Arcs, Role
from spacy_parserker.trees.tree import Phrase, Tree

from ..random_model import random_model  # noqa: F401
from .test_corrections import HIGH, LOW, PIECES, find, read

TREES = [
    np.array(heads)
    for heads in product(range(-1, 5), repeat=5)
    if heads.count(-1) == 1 and not find_strays(np.array(heads)).any()
]


def list_leaving(heads, span):
    return [i for i in range(*span) if not span[0] <= heads[i] < span[1]]


def agrees(heads, spans):
    """The definition, phrase by phrase."""
    if any(len(list_leaving(heads, span)) != 1 for span in spans):
        return False
    for a, b in spans:
        inner = [x for x in spans if a <= x[0] and x[1] <= b and x != (a, b)]
        tops = {i for x in inner for i in list_leaving(heads, x)}
        tops = {i for i in tops if not any(c <= i < d and c <= heads[i] < d for c, d in inner)}
        bare = {i for i in range(a, b) if not any(c <= i < d for c, d in inner)}
        [top] = list_leaving(heads, (a, b))
        for i in (tops | bare) - {top}:
            if heads[i] not in ({top} | bare | (tops if i in bare else set())):
                return False
    return True


@pytest.mark.parametrize("seed", range(12))
def test_the_search_is_exact(seed):
    rng, spans = random.Random(seed), {(0, 5)}
    for _ in range(4):
        span = tuple(sorted(rng.sample(range(6), 2)))
        spans |= set() if any(crosses(span, x) for x in spans) else {span}
    tree = Tree((*"abcde",), ("",) * 5, ()).with_phrases(Phrase(*x, "P") for x in spans)
    scores = np.random.default_rng(seed).normal(size=(5, 5))

    def best(trees):
        return max(trees, key=lambda x: scores[range(5), np.where(x < 0, range(5), x)].sum())

    def list_tops(heads):
        return [list_leaving(heads, span) for span in skeleton.spans]

    skeleton = fitting.Skeleton(tree, scores)
    tops = list_tops(best(x for x in TREES if all(len(own) == 1 for own in list_tops(x))))
    assert tops == skeleton.tops[:, None].tolist()
    found = fitting.choose_among(scores, skeleton.list_allowed())
    assert (found == best(x for x in TREES if list_tops(x) == tops and agrees(x, spans))).all()


def prefer(text, heads, relations=""):
    """A tree, some arcs, and scores by which those are best."""
    tree, size = read(text), len(heads)
    scores = np.zeros((size, size))
    scores[range(size), [i if head < 0 else head for i, head in enumerate(heads)]] = 5
    names = tuple(relations.split() or ["dep"] * size)
    return tree, Arcs(tuple(heads), names, ("X",) * size, ("",) * size), scores


@pytest.mark.parametrize("text, own, expected", [(HIGH, 3, 1), (LOW, 1, 3)])
def test_a_prepositional_phrase_hangs_where_the_tree_has_it(text, own, expected):
    tree, _, scores = prefer(text, [1, -1, 3, 1, 5, own, 1])
    found = fitting.choose_among(scores, fitting.Skeleton(tree, scores).list_allowed())
    assert found.tolist() == [1, -1, 3, 1, 5, expected, 1]


def test_a_subject_never_heads_its_clause():
    tree, _, scores = prefer("(S (NP (N Time)) (VP (V flies)))", [-1, 0])
    assert fitting.Skeleton(tree, scores).tops[0] == 0
    assert fitting.Skeleton(tree, scores, [(0, 1)]).tops[0] == 1


def test_a_verb_heads_a_verb_phrase_that_a_person_made():
    tree, _, scores = prefer("(VP (VBP like) (NP (DT an) (NN arrow)))", [2, 2, -1])
    assert not fitting.list_dependents(tree, [(1, 3)])
    skeleton = fitting.Skeleton(tree, scores, fitting.list_dependents(tree, [(0, 3)]))
    assert fitting.choose_among(scores, skeleton.list_allowed()).tolist() == [-1, 2, 0]


def test_a_crossing_arc_stays_unless_a_person_shut_it_in():
    text = "(S (NP (D A) (N boat)) (VP (V came) (PP (I with) (N oars))))"
    tree, free, scores = prefer(text, [1, 2, -1, 4, 1])
    skeleton = fitting.Skeleton(tree, scores)
    assert fitting.find_crossing(tree, free, skeleton, [(0, 2), (3, 5)]) == {4}
    assert not fitting.find_crossing(tree, free, skeleton, [(2, 5)])


def test_the_two_notations_may_differ_as_they_always_do():
    text = "(VP (V want) (S (NP (N him)) (VP (T to) (V go))))"
    tree, free, scores = prefer(text, [-1, 0, 3, 0], "root obj mark xcomp")
    assert fitting.find_raised(free, fitting.Skeleton(tree, scores, [(1, 2)])) == {1}
    text = "(SBAR (WHNP (W who)) (S (NP (N she)) (VP (V is))))"
    tree, free, scores = prefer(text, [-1, 0, 0], "root nsubj cop")
    assert fitting.find_conventional(tree, free, fitting.Skeleton(tree, scores)) == {1, 2}


def test_roles_follow_the_arcs():
    # We tried to see men and women with it
    heads, relations = [1, -1, 3, 1, 3, 6, 4, 8, 4], "nsubj root mark xcomp obj cc conj case nmod"
    guesses = [(1, 0, "obj"), (3, 0, "nsubj"), (3, 6, "obl"), (3, 8, "obl")]
    arcs = Arcs(heads, relations.split(), ("X",) * 9, ("",) * 9, [*map(Role._make, guesses)])
    expected = (1, 0, "nsubj"), (1, 3, "xcomp"), (3, 0, "nsubj"), (3, 4, "obj"), (3, 6, "obj")
    assert fit_roles(arcs) == expected


@pytest.mark.parametrize("seed", range(8))
def test_function_tags_and_tags_bind(random_model, seed):
    model, rng = ParserModel.load(random_model), random.Random(seed)
    sentence = Sentence(rng.sample(PIECES[:8], 6))
    said = Corrections().add(0, 6, "S").add(0, 2, "NP", ["SBJ"]).add(2, 6, "VP")
    said = said.add(3, 6, "NP", ["OBJ"]).set_tag(2, "VBZ").set_tag(5, "NOUN")
    tree = model.correct(sentence, said)
    heads, relations, pos, traits, roles, _ = tree.arcs
    [subject], [thing] = list_leaving(heads, (0, 2)), list_leaving(heads, (3, 6))
    assert (heads[2], heads[subject], heads[thing], relations[thing]) == (-1, 2, 2, "obj")
    assert relations[subject] in ("nsubj", "expl") and (2, thing, "obj") in roles
    assert pos[2] in ("VERB", "AUX") and pos[5] == "NOUN"
    tree = model.correct(sentence, said.set_functions(tree, find(tree, "NP", 0), []))
    [word] = list_leaving(tree.arcs.heads, (0, 2))
    assert tree.arcs.relations[word] not in ("nsubj", "obj")
