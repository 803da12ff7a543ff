"""From a tree over words to one over tokens."""

from dataclasses import replace

import pytest

from spacy_parserker.model.assembling import WordTree, assemble
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.trees.spelling import plain
from spacy_parserker.trees.tree import Phrase

ORDER = [Phrase(0, 2, "S", ("IMP",)), Phrase(0, 2, "VP"), Phrase(1, 2, "NP")]


def assembled(text, phrases, brackets=()):
    """A | in the text parts two tokens that have no space between them."""
    chunks = [chunk.split("|") for chunk in text.split()]
    spaces = [i + 1 == len(chunk) for chunk in chunks for i in range(len(chunk))]
    sentence = Sentence(sum(chunks, []), spaces, brackets)
    size = len(sentence.words)
    tree = assemble(sentence, [WordTree(phrases, [1] * size, [""] * size)], 8, {})
    return replace(tree, tags=("",) * len(tree.tokens))


@pytest.mark.parametrize(
    "text, brackets, expected",
    [
        ("Shut it|.", [], "(S-IMP (VP Shut (NP it)) .)"),
        ("Shut it", [], "(S-IMP (VP Shut (NP it)))"),
        ('"|Shut it|!|"', [], '(S-IMP " (VP Shut (NP it)) ! ")'),
        ('Shut "|it|"|.', [], '(S-IMP (VP Shut " (NP it) ") .)'),
        ("Shut it|.", [(0, 2)], "(S-IMP (VP Shut (NP it)) .)"),
        ("Shut it|.", [(1, 3)], "(S-IMP (VP Shut (NP it .)))"),
        ("Shut it|.", [(1, 3), (1, 2)], "(S-IMP (VP Shut (NP (NP it) .)))"),
    ],
)
def test_the_last_mark_is_under_the_outermost_category(text, brackets, expected):
    parse = assembled(text, ORDER, brackets)
    assert write_tree(parse, functions=True) == expected


@pytest.mark.parametrize(
    "text, label, expected",
    [
        ("a co|-|pilot", "", "(NP a co - pilot)"),
        ("a co|-|pilot", "ADJP", "(NP a (ADJP co - pilot))"),
        ("a co - pilot", "", "(NP a (X co - pilot))"),
    ],
)
def test_a_hyphenated_word_is_a_node_but_no_x(text, label, expected):
    parse = assembled(text, [Phrase(0, 3, "NP"), Phrase(1, 3, label)])
    assert write_tree(parse) == expected
    assert (1, 4) in parse.chains


@pytest.mark.parametrize(
    "brackets, expected",
    [
        ([], "(NP boats (PRN -LRB- (X all ours) -RRB-))"),
        ([(2, 4)], "(NP boats -LRB- (PRN all ours) -RRB-)"),
        ([(1, 5)], "(NP boats (PRN -LRB- all ours -RRB-))"),
    ],
)
def test_a_users_span_in_parentheses_keeps_its_category(brackets, expected):
    parse = assembled("boats (|all ours|)", [Phrase(0, 3, "NP"), Phrase(1, 3, "PRN")], brackets)
    assert write_tree(parse) == expected


def test_ligatures_and_full_width_letters_read_as_plain_ones():
    tokens = ["ofﬁce", "ﬂat’s", "Ｗｉ５", "，", "？", "（", "²", "é"]
    assert [*map(plain, tokens)] == ["office", "flat's", "Wi5", *tokens[3:]]
