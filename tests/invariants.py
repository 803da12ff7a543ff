"""What holds for every text."""

from itertools import pairwise

import nltk

from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.spelling import escape, plain


def nodes(doc):
    return [(span.start_char, span.end_char, span.label_) for span in doc._.constituents]


def texts(doc):
    return [" ".join(span.text.split()) for span in doc._.constituents]


def check(doc, read_with_nltk=True, has_codes=True, binary=True):
    everything = []
    for sentence in doc.sents:
        spans = sentence._.constituents
        everything += spans
        _check_brackets(sentence, read_with_nltk)
        words = [token for token in sentence if token._.code is not None]
        if not has_codes:
            assert not words
            words = [token for token in sentence if is_word(token.text)]
        assert {t.i for t in sentence if is_word(t.text) and not t.is_space} <= {t.i for t in words}
        assert bool(spans) == bool(words)
        if spans:
            assert (spans[0].start, spans[0].end) == (sentence.start, sentence.end)
            assert sentence._.parent is None
            _check_nesting(spans, words, binary)
    assert everything == doc._.constituents


def _check_nesting(spans, words, binary):
    assert len({(span.start, span.end) for span in spans}) == len(spans)
    leaves, reached = [], 1
    for span in spans:
        children = span._.children
        reached += len(children)
        assert len(children) in (0, 2) or span._.code is None or not binary
        assert 0 <= span._.probability <= 1
        assert all(left.end <= right.start for left, right in pairwise(children))
        for child in children:
            assert span.start <= child.start < child.end <= span.end
            assert child._.parent == span
        if not children:
            leaves.append(span)
    assert reached == len(spans)
    assert len(leaves) == len(words)
    assert all(leaf.start <= word.i < leaf.end for leaf, word in zip(leaves, words, strict=True))


def _check_brackets(sentence, read_with_nltk):
    tokens = [token.text for token in sentence if not token.text.isspace()]
    [tree] = read_trees(sentence._.parse_string)
    assert list(map(plain, tree.tokens)) == list(map(plain, tokens))
    if read_with_nltk:
        assert nltk.Tree.fromstring(sentence._.parse_string).leaves() == list(map(escape, tokens))
