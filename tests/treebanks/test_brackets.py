import re

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.brackets import read_trees, write_tree
from spacy_parserker.trees.spelling import escape, unescape
from spacy_parserker.trees.tree import Phrase, Tree

TREE = Tree(
    ("Dogs", "bark", "."),
    ("NNS", "VBP", "."),
    (Phrase(0, 3, "S"), Phrase(0, 1, "NP"), Phrase(1, 2, "VP")),
)
PLAIN = "(S (NP (NNS Dogs)) (VP (VBP bark)) (. .))"
seeded = settings(derandomize=True, max_examples=300, deadline=None)
awkward = st.sampled_from([*"()\\ /*-\n\xa0", "LRB", "-RRB-", "-U+0020-", "U+005C", "LSB-"])
tokens = st.lists(awkward | st.text(min_size=1), min_size=1, max_size=4).map("".join)
tokens = tokens.filter(lambda token: not re.search(r"^-[LR][RSC]B-$|\\[/*]", token))


@st.composite
def trees(draw):
    words = draw(st.lists(tokens, min_size=1, max_size=8))
    phrases, waiting = [], [(0, len(words))]
    while waiting:
        start, end = waiting.pop()
        chain = draw(
            st.lists(st.sampled_from(["NP", "S", "7EBB"]), min_size=not phrases, max_size=2)
        )
        phrases += [Phrase(start, end, label) for label in chain]
        if end - start > 1:
            split = draw(st.integers(start + 1, end - 1))
            waiting += [(split, end), (start, split)]
    tags = tuple(draw(st.sampled_from(["NN", "-LRB-", "PRP$", ","])) for _ in words)
    return Tree(tuple(words), tags, tuple(phrases))


@seeded
@given(st.lists(trees(), max_size=3))
def test_reads_back_what_it_writes(written):
    lines = list(map(write_tree, written))
    assert list(read_trees("\n".join(lines))) == written
    for tree, line in zip(written, lines, strict=True):
        assert list(map(unescape, nltk.Tree.fromstring(line).leaves())) == list(tree.tokens)


@seeded
@given(
    st.lists(st.sampled_from([*"(()) \n#", "NP ", "-NONE- "]) | st.text(max_size=2)).map("".join)
)
def test_anything_else_is_read_or_refused_with_its_line(text):
    try:
        found = list(read_trees(text, "a.mrg"))
    except ParserkerError as error:
        line = re.fullmatch(r"a\.mrg, line (\d+): .+", str(error))[1]
        assert 1 <= int(line) <= text.count("\n") + 1
    else:
        for tree in found:
            assert all(0 <= start < end <= len(tree.tokens) for start, end, *_ in tree.phrases)


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        f"( {PLAIN} )",
        f"({PLAIN})",
        f"(TOP {PLAIN})",
        f"(ROOT\n  {PLAIN.replace(' ', chr(10) + chr(9))}\n)\n\n",
        f"*x* Copyright (C) 1995 *x*\n# a comment (\n{PLAIN}",
        "(S (NP-1 (NNS Dogs)) (VP=2 (VBP bark) (NP (-NONE- *T*-1))) (. .))",
    ],
)
def test_spellings_of_one_tree(text):
    assert list(read_trees(text)) == [TREE]


def test_function_tags_tell_trees_apart():
    hyphen, other = read_trees(
        "(S (NP-SBJ-1 (NNS Dogs)) (VP-OC (VBP bark)) (. .))"
        "(S (NP#SBJ (NNS Dogs)) (VP:OC (VBP bark)) (. .))"
    )
    assert hyphen == other != TREE
    assert [phrase.whole_label for phrase in other.phrases] == ["S", "NP-SBJ", "VP-OC"]


def test_only_ascii_white_space_parts_tokens():
    [tree] = read_trees("\ufeff\xa0(NP (CD 10\xa0000) (NN a\u200ab))")
    assert tree.tokens == ("10\xa0000", "a\u200ab")


def test_one_word_trees_and_roots_with_several_children():
    one, bare, several = read_trees("(ROOT (UH Yes)) (UH Yes) ( (NP (NN a)) (NP (NN b)) )")
    assert one == bare == Tree(("Yes",), ("UH",), ())
    assert several.phrases == (Phrase(0, 2, "ROOT"), Phrase(0, 1, "NP"), Phrase(1, 2, "NP"))


@pytest.mark.parametrize(
    "text, message",
    [
        (f"{PLAIN}\n{PLAIN[:-1]}\n{PLAIN}", "line 2: .* never closed"),
        (f"( {PLAIN}\n( {PLAIN} ))", "line 1: .* never closed"),
        (f"{PLAIN}\n\n{PLAIN})", "line 3: a '\\)' closes nothing"),
        (f"(TOP {PLAIN}\n(TOP {PLAIN}))", "line 1: .* never closed"),
        ("\nJust text.", "line 2: 'Just' is outside any tree"),
    ],
)
def test_errors_give_the_file_and_line(text, message):
    with pytest.raises(ParserkerError, match=f"gold.mrg, {message}"):
        list(read_trees(text, "gold.mrg"))


def test_depth_has_a_limit_and_needs_no_recursion():
    text = "(S (X a) " * 20_000 + "(X a)" + ")" * 20_000
    with pytest.raises(ParserkerError, match="nested over 10000 deep. Raise max_depth="):
        list(read_trees(text))
    [tree] = read_trees(text, max_depth=20_000)
    assert write_tree(tree) == text


@pytest.mark.parametrize(
    "token, written",
    [("f(x)", "f-LRB-x-RRB-"), (":-)", ":--RRB-"), ("C:\\", "C:-U+005C-"), ("a b", "a-U+0020-b")],
)
def test_escapes(token, written):
    assert (escape(token), unescape(written)) == (written, token)
