"""From a parse over words to one over characters."""

from dataclasses import replace

import pytest

from spacy_parserker.model.assembling import assemble
from spacy_parserker.model.codebook import CodeBook
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.treebanks.brackets import write_tree
from spacy_parserker.trees.parse import Leaf, Parse
from spacy_parserker.trees.spelling import plain

ORDER = [(0, 2, ("S", "VP")), (0, 1, ()), (1, 2, ("NP",))]


def assembled(text, nodes, brackets=()):
    """A | in the text parts two tokens that have no space between them."""
    tokens, at = [], 0
    for chunk in text.split():
        for token in chunk.split("|"):
            tokens.append((token, at))
            at += len(token)
        at += 1
    sentence = Sentence(text.replace("|", ""), 0, tokens, brackets)
    starts, ends, labels = map(list, zip(*nodes, strict=True))
    part = Parse(
        starts=starts,
        ends=ends,
        codes=[1] * len(nodes),
        probabilities=[1.0] * len(nodes),
        labels=labels,
        functions=[(("IMP",), ()) if x == ("S", "VP") else () for x in labels],
    )
    parse = assemble(sentence, [part], 8, CodeBook([], {}))
    return replace(parse, tokens=[Leaf(token, start, "") for token, start in tokens])


@pytest.mark.parametrize(
    "text, brackets, expected",
    [
        ("Shut it|.", [], "(S-IMP (VP Shut (NP it)) .)"),
        ("Shut it", [], "(S-IMP (VP Shut (NP it)))"),
        ('"|Shut it|!|"', [], '(S-IMP " (VP Shut (NP it)) ! ")'),
        ('Shut "|it|"|.', [], '(S-IMP (VP Shut " (NP it) ") .)'),
        ("Shut it|.", [(0, 7)], "(S-IMP (VP Shut (NP it)) .)"),
        ("Shut it|.", [(5, 8)], "(S-IMP (VP Shut (X (NP it) .)))"),
    ],
)
def test_the_last_mark_is_under_the_outermost_category(text, brackets, expected):
    parse = assembled(text, ORDER, brackets)
    assert write_tree(parse.tree(), functions=True) == expected
    assert len(parse.by_bounds) == len(parse.starts)


@pytest.mark.parametrize(
    "text, chain, expected",
    [
        ("a co|-|pilot", (), "(NP a co - pilot)"),
        ("a co|-|pilot", ("ADJP",), "(NP a (ADJP co - pilot))"),
        ("a co - pilot", (), "(NP a (X co - pilot))"),
    ],
)
def test_a_hyphenated_word_is_a_node_but_no_x(text, chain, expected):
    parse = assembled(text, [(0, 3, ("NP",)), (0, 1, ()), (1, 3, chain), (1, 2, ()), (2, 3, ())])
    assert write_tree(parse.tree()) == expected
    assert (2, len(parse.text)) in parse.by_bounds


def test_ligatures_and_full_width_letters_read_as_plain_ones():
    tokens = ["ofﬁce", "ﬂat’s", "Ｗｉ５", "，", "？", "（", "²", "é"]
    assert [*map(plain, tokens)] == ["office", "flat's", "Wi5", *tokens[3:]]
