"""Parsing round a person's corrections, under models whose own trees are random."""
# ruff: noqa: F811

import json
import pickle
import random
from contextlib import suppress
from itertools import combinations

import pytest

from spacy_parserker.benchmarks.corrections import simulate
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model import correcting, recent
from spacy_parserker.model.arborescence import find_strays
from spacy_parserker.model.corrections import Claim, Corrections, crosses
from spacy_parserker.model.decoding import Limits
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.brackets import read_trees, write_tree
from spacy_parserker.trees.arcs import to_role

from ..random_model import random_model  # noqa: F401

LOW = "(S (NP (NN I)) (VP (VB saw) (NP (NP (NN a) (NN man)) (PP (IN with) (NP (NN it))))) (. .))"
HIGH = "(S (NP (NN I)) (VP (VB saw) (NP (NN a) (NN man)) (PP (IN with) (NP (NN it)))) (. .))"
PIECES = ["the", "boat", "sank", "in", "rain", "and", "we", "left", *',,.""()-']


@pytest.fixture(scope="module")
def model(random_model):
    return ParserModel.load(random_model)


def read(text):
    [tree] = read_trees(text)
    return tree


def find(tree, label, start):
    return next(i for i, x in enumerate(tree.nodes) if (x.label, x.start) == (label, start))


def make_sentence(rng):
    tokens = [
        *rng.choices(PIECES, k=rng.randrange(9)),
        "boats",
        *rng.choices(".)", k=rng.randrange(3)),
    ]
    return Sentence(tokens, [rng.random() < 0.7 for _ in tokens])


def make_edit(rng, said, tree):
    """Any edit, and a test of the tree that it leads to."""
    kinds = ["add", "add", "remove", "move"] + ["relabel", "wrap", "tag", "set"] * tree.is_labelled
    kind, (node, under) = rng.choice(kinds), rng.choices(range(len(tree.nodes)), k=2)
    start, end = sorted(rng.sample(range(len(tree.tokens) + 1), 2))
    span, label = tree.nodes[node][:2], rng.choice(["NP", "S", "NEW"]) * tree.is_labelled

    def labels(new, at=span):
        return [x.label for x in new.phrases if x[:2] == at]

    if kind == "add":
        label = rng.choice([label, ""])
        return (
            said.add(start, end, label),
            lambda new: (
                (start, end) in new.chains and (not label or labels(new, (start, end))[0] == label)
            ),
        )
    if kind == "remove":
        return said.remove(tree, node), lambda new: not node or len(labels(new)) < len(labels(tree))
    if kind == "move":
        return said.move(
            tree, node, under
        ), lambda new: span in new.chains or not tree.children[node]
    if kind == "tag":
        return said.set_tag(start, "VB"), lambda new: new.tags[start] == "VB"
    if kind == "set":
        return said.set_functions(tree, node, ["TMP"]), lambda new: any(
            x.functions == ("TMP",) for x in new.chains[span]
        )
    edited = getattr(said, kind)(tree, node, label)
    size = len(labels(tree)) + (kind == "wrap")
    return edited, lambda new: label in labels(new) and len(labels(new)) == size


def check(tree, said):
    spans = [x[:2] for x in tree.phrases]
    assert not any(crosses(*pair) for pair in combinations(spans, 2))
    assert len(tree.tokens) == 1 or spans[0] == (0, len(tree.tokens))
    for span in {*said.chains, *said.closed} - {(0, len(tree.tokens))} if tree.is_labelled else ():
        own, claims = [x for x in tree.phrases if x[:2] == span], said.chains.get(span, [])
        assert len(own) == len(claims) if span in said.closed else len(own) >= len(claims)
        assert all(x.probability == 1 and x.label for x in own)
    assert Corrections.from_json(json.loads(json.dumps(said.to_json()))) == said


def check_arcs(tree):
    heads, relations, _, traits, roles, _ = tree.arcs
    assert heads.count(-1) == 1 and not find_strays(heads).any()
    assert relations.count("root") == 1 and relations[heads.index(-1)] == "root"
    assert all(head < 0 or head in tree.words for head in heads)
    for predicate, word, name in roles:
        if heads[word] == predicate and "PronType=Rel" not in traits[word]:
            assert name == to_role(relations[word])


@pytest.mark.parametrize("is_labelled", [True, False])
def test_every_edit_shows_and_none_breaks_the_tree(model, tiny_model, is_labelled):
    model, rng, count = model if is_labelled else ParserModel.load(tiny_model), random.Random(0), 0
    for _ in range(40):
        sentence, said = make_sentence(rng), Corrections()
        tree = model.correct(sentence, said)
        assert tree == model.parse_sentences([sentence])[0]
        for _ in range(6):
            edit = None
            with suppress(ParserkerError):
                edit = make_edit(rng, said, tree)
            if edit:
                (said, shows), old = edit, tree
                tree, count = model.correct(sentence, said), count + 1
                assert shows(tree), (write_tree(old), said, write_tree(tree))
                check(tree, said)
                if is_labelled:
                    check_arcs(tree)
    assert count > 120


def test_a_whole_tree_comes_back_as_it_is(model):
    text = "(TOPIC (A-TMP (B (B (x a) (, ,)) (: --))) (P (, ,)) (C (y b) (y c) (y d)) (. .))"
    tree = read(text)
    found = model.correct(Sentence(tree.tokens), Corrections.from_tree(tree))
    assert write_tree(found, functions=True) == text
    assert model.add_arcs(tree).phrases == tree.phrases and model.add_arcs(tree).arcs == found.arcs


@pytest.mark.parametrize("is_whole", [True, False])
def test_a_phrase_moves_up_and_down(model, is_whole):
    tree = read(LOW)
    sentence, said = (
        Sentence(tree.tokens),
        Corrections.from_tree(tree) if is_whole else Corrections(),
    )
    said = said.move(tree, find(tree, "PP", 4), find(tree, "VP", 1))
    tree = model.correct(sentence, said)
    assert tree.parents[find(tree, "PP", 4)] == find(tree, "VP", 1)
    assert not is_whole or write_tree(tree) == HIGH
    said = said.move(tree, find(tree, "PP", 4), find(tree, "NP", 2))
    tree = model.correct(sentence, said)
    assert tree.nodes[tree.parents[find(tree, "PP", 4)]][:3] == (2, 6, "NP")


@pytest.mark.parametrize(
    "node, under, message",
    [
        (("NP", 0), ("PP", 4), "order of the words"),
        (("NP", 2), ("S", 0), "order of the words"),
        (("VP", 1), ("PP", 4), "under itself"),
        (("PP", 4), ("", 3), "no phrase"),
    ],
)
def test_an_impossible_move_is_refused(node, under, message):
    tree = read(HIGH)
    with pytest.raises(ParserkerError, match=message):
        Corrections().move(tree, find(tree, *node), find(tree, *under))


def test_the_top_phrase_goes_only_if_another_can_take_its_place(model):
    with pytest.raises(ParserkerError, match="top phrase"):
        Corrections().remove(read(HIGH), 0)
    tree = read("(S (NP (NN a) (NN b)) (. .))")
    found = model.correct(Sentence(tree.tokens), Corrections.from_tree(tree).remove(tree, 0))
    assert write_tree(found) == "(NP (NN a) (NN b) (. .))"


def test_the_later_correction_wins():
    said = Corrections().add(0, 2, "NP").add(3, 5).add(1, 3).remove_span(3, 5)
    assert said.claims == (Claim(1, 3),) and said.closed == {(3, 5)}
    assert not said.add(3, 5).closed


def test_corrections_follow_their_tokens():
    said = Corrections().add(0, 2).add(2, 5, "NP").remove_span(3, 5).set_tag(2, "A").set_tag(4, "B")
    split = Corrections().add(0, 2).add(2, 6, "NP").remove_span(4, 6).set_tag(5, "B")
    assert said.replace_tokens(2, 3, 2) == split
    assert said.replace_tokens(1, 3, 1) == Corrections().remove_span(2, 4).set_tag(3, "B")
    assert said.cut(0, 2) == Corrections().add(0, 2)
    assert said.cut(0, 2).join(said.cut(2, 5), 2) == said


def test_a_sentence_in_parts_is_corrected(model):
    said = Corrections().add(0, 8, "S").add(2, 5, "PP")
    tree = model.correct(Sentence(PIECES[:8]), said, Limits(max_length=4))
    assert tree.phrases[0][:3] == (0, 8, "S") and tree.chains[2, 5][0].label == "PP"


@pytest.mark.parametrize(
    "tokens, said, message",
    [
        (["a", "b"], Corrections().add(1, 3), "not within"),
        (["a", "b"], Corrections().set_tag(2, "NN"), "not within"),
        (["a"] * 1001, Corrections(), "at most 1,000"),
        (["a", "b"], Corrections().add(0, 1, "NP"), "no categories such as NP"),
    ],
)
def test_what_cannot_be_done_is_refused(tiny_model, tokens, said, message):
    with pytest.raises(ParserkerError, match=message):
        ParserModel.load(tiny_model).correct(Sentence(tokens), said)


def test_the_encoder_runs_once_for_a_recent_sentence(tiny_model, monkeypatch):
    model, calls, encode = ParserModel.load(tiny_model), [], ParserModel.encode
    monkeypatch.setattr(ParserModel, "encode", lambda *x: calls.append(1) or encode(*x))
    monkeypatch.setattr(recent, "MOST_TOKENS", 8)
    first, second, third = (Sentence(PIECES[i : i + 4]) for i in range(3))
    parsed = model.parse_sentences([first, second])
    assert [model.correct(x, Corrections()) for x in (second, first)] == parsed[::-1]
    model.parse_sentences([third])
    model.correct(second, Corrections().add(1, 3))
    assert len(calls) == 2
    model.warm(third)
    model.warm(first)  # The oldest had made room.
    assert len(calls) == 3
    pickle.loads(pickle.dumps(model)).warm(first)
    model.precision = "int8"
    model.warm(first)
    assert len(calls) == 5


def test_the_uncorrected_tree_is_found_once(random_model, monkeypatch):
    model, calls, find = ParserModel.load(random_model), [], correcting._find_phrases
    monkeypatch.setattr(correcting, "_find_phrases", lambda *x: calls.append(x[2]) or find(*x))
    sentence, said = Sentence(PIECES[:8]), Corrections().add(1, 4)
    first = model.correct(sentence, said)
    model.correct(sentence, said.add(4, 6))
    assert model.correct(sentence, said) == first and calls.count(Corrections()) == 1
    model.correct(Sentence(PIECES[:8], brackets=[(5, 7)]), said)
    assert calls.count(Corrections()) == 2


def test_a_whole_tree_denies_no_tag_that_it_never_uses(random_model):
    model = ParserModel.load(random_model)
    model.network.heads["functions"].scores.bias.data[0] = 100  # It takes each NP for a subject.
    model.network.heads["arcs"].names.bias.data[1] = 100

    def count_subjects(text):
        return model.add_arcs(read(text)).arcs.relations[0].count("nsubj")

    text = "(S (NP (NN I)) (VP (VB left) (NP-TMP (NN today)) (S (NP (NN it)) (VP (VB sank)))))"
    assert count_subjects(text) == 1
    assert count_subjects(text.replace("(NP (NN it", "(NP-SBJ (NN it")) == 0


@pytest.mark.parametrize("with_categories", [True, False])
def test_a_simulated_person_reaches_the_gold_tree(model, with_categories):
    chains = "(S (VP (VB try) (SBAR (S (VP (VB to) (ADJP (ADVP (NN go))))))) (. .))"
    counts = [simulate(model, read(text), with_categories) for text in (LOW, HIGH, chains)]
    assert any(count["wrong"] for count in counts)
    assert all(bool(count["wrong"]) == bool(count["corrections"]) for count in counts)
    [own] = model.parse([PIECES[:8]])
    assert simulate(model, own, with_categories) == {"trees": 1, "wrong": 0, "corrections": 0}
