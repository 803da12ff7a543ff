"""Tregex's syntax, function tags, heads, and patterns that are bad or endless."""

import pytest

from spacy_parserker.errors import ParserkerError
from spacy_parserker.patterns import Pattern, labels, matching
from spacy_parserker.patterns.collins import find_head
from spacy_parserker.treebanks.brackets import read_trees, write_tree
from spacy_parserker.trees.tree import Phrase, Tree

[TREE] = read_trees(
    "(S (NP-SBJ (PRP$ Her) (NN dog)) (VP (MD will) (VP (VB chase) (NP (NP (NNS cats)) (CC and) "
    "(NP (NNS rats))) (NP-TMP-CLR (NN today)) (S-PRP (VP (VBG running))))) (. .))"
)
SENTENCE = " ".join(TREE.tokens)


def find(source, tree=TREE, **options):
    return [" ".join(tree.tokens[a:b]) for a, b in Pattern(source, **options).find(tree)]


@pytest.mark.parametrize(
    "source, expected",
    [
        ("NP < NN", ["Her dog", "today"]),
        ("NP-SBJ", ["Her dog"]),
        ("NP-CLR", ["today"]),
        ("NP-SBJ-TMP", []),
        ("/^NP-/", ["Her dog", "today"]),
        ("/SBJ/", ["Her dog"]),
        ("/^NP(?!-TMP)/ < NN", ["Her dog"]),
        ("/PRP/", ["Her"]),
        ("/-PRP/", ["running"]),
        ("@/^NP$/ < NN", ["Her dog", "today"]),
        ("NP < PRP$", ["Her dog"]),
        ("PRP$ < Her", ["Her"]),
        ("NP <, !NP|NN|NNS", ["Her dog"]),
        ("VP <2 !@VP|S", ["chase cats and rats today running"]),
        ("ROOT < S", [SENTENCE]),
        ("S > /^ROOT$/", [SENTENCE]),
        ("S !> __", []),
        ("S > _ROOT_", [SENTENCE]),
        ("S > !SBAR|VP", [SENTENCE]),
        ("N(0,)", ["Her dog"]),
        ("NP < PRP$ | VP < VBG", ["Her dog", "running"]),
        ("NP < CC | MD", ["will", "cats and rats"]),
        ("NP < (/^PRP/|CC)", ["Her dog", "cats and rats"]),
        ("NP [< CC=a | < PRP$ < NN=a]", ["Her dog", "cats and rats"]),
        ("NP : MD < CC", ["cats and rats"]),
        ("S <+(VP) VB", [SENTENCE]),
        ("NP <<# cats", ["cats and rats", "cats"]),
        ("NP <... { (NP < NNS) ; CC ; NP}", ["cats and rats"]),
        ("NP <... { NP ; CC }", []),
        ("NP (< CC | < PRP$) !(< NN)", ["cats and rats"]),
        ("(NP < CC) | (S > VP)", ["cats and rats", "running"]),
        ("VP < (MD | VBG < running) !< VP", ["running"]),
        ("__=a $+ (CC $+ ~a)", ["cats"]),
        ("NP=a $ (NP !== =a) > NP", ["cats", "rats"]),
        ("NP=a !>> (S !< =a)", ["Her dog"]),
        ("VP < NP=a : (=a < NN)", ["chase cats and rats today running"]),
        ("MD : VBG", ["will"]),
        ("MD : VBD", []),
        ("/(...)$/#1%end !< __ .. (/(...)$/#1%end !< __)", ["cats"]),
    ],
)
def test_patterns(source, expected):
    assert find(source) == expected


def test_whole_labels():
    assert find("NP < NN", whole_labels=True) == []
    assert find("@NP < NN", whole_labels=True) == ["Her dog", "today"]
    assert find("/CLR$/", whole_labels=True) == ["today"]


def test_each_bracket_counts_once():
    assert Pattern("__ <<: running").count(TREE) == 3 and find("__ <<: running") == ["running"]
    assert Pattern("S << NP=any").count(TREE) == 1
    assert Pattern("ROOT").count(TREE) == Pattern("ROOT").count(Tree(("a",), ("",), ())) == 1
    assert Pattern("ROOT | __").count(Tree((), (), ())) == 0
    [wrapped] = read_trees("(ROOT (S (VB Go)) (S (VB stay)))")
    assert Pattern("ROOT").count(wrapped) == 1


def test_named_nodes_and_their_subtrees():
    pattern = Pattern("VP < (VB=verb < __=word) < NP=noun ?< PP=absent ?< S=clause")
    assert pattern.names == ("verb", "word", "noun", "absent", "clause")
    first, second = pattern.match(TREE, every_way=True)
    assert pattern.match(TREE) == [first]
    assert {name: write_tree(TREE.subtree(x.place), True) for name, x in second.named.items()} == {
        "verb": "(VB chase)",
        "word": "(VB chase)",
        "noun": "(NP-TMP-CLR (NN today))",
        "clause": "(S-PRP (VP (VBG running)))",
    }
    assert [name for name, x in second.named.items() if x.is_word] == ["word"]
    [untagged] = read_trees("(S (NP The miller) (VP sold (NP flour)) .)")
    assert [x.place for x, _ in Pattern("ROOT|NP|flour").match(untagged)] == [-1, 1, 6, 7]


@pytest.mark.parametrize(
    "source, count",
    [
        ("PP <# ADP", 1), ("NP <# NOUN", 1), ("VP <# VERB", 1), ("POS < 's", 1), ("POS<'s", 1),
        ("X < n't", 1), ("X < -LRB-", 1), ('X < "("', 1), (r"NOUN < /^\w+$/", 0),
        (r"NOUN < /(?U)^\w+$/", 1), (r"NOUN < /^\p{Alpha}+$/", 0), (r"NOUN < /^\p{L}+$/", 1),
    ],
)  # fmt: skip
def test_universal_tags_and_odd_words(source, count):
    [tree] = read_trees(
        "(VP (PRON Lo) (VERB bebo) (PP (ADP en) (NP (NOUN río) (ADJ frío))) "
        "(POS 's) (X n't) (X -LRB-))"
    )
    assert Pattern(source).count(tree) == count


@pytest.mark.parametrize(
    "source",
    [
        "foo=a $ bar=a", "NP !< DT=a", "NP < [lemma=Hund]", "NP < {lemma:Hund}", "NN*", "NN+",
        "@NP|@VP", "NP=a|VP", "NP < NN| < JJ", "NP < /^N/|JJ", "NP=a < !~a", "NP ![!< DT]",
        "NP <0 DT", "NP < -NONE-", "/^[a-z&&[^aeiou]]/", "/[[:alpha:]]/", "/(?P<a>t)/",
        "/a{,2}/", "/(?:the){e<=1}/", r"/\mthe/", r"/\Qa\E/", "/(?i)é/",
    ],
)  # fmt: skip
def test_what_tregex_would_answer_otherwise_is_refused(source):
    with pytest.raises(ParserkerError):
        Pattern(source)


def test_function_tags_need_a_model_that_has_them():
    for source in "NP-SBJ", "/^NP-/", "/SBJ/", "/-ADV/":
        Pattern(source).check(True, has_functions=True)
        with pytest.raises(ParserkerError, match="function tags"):
            Pattern(source).check(True, has_functions=False)
    for source in "X-ray", "-LRB-", "/^NP(-|$)/", "/PRP/", "/^[A-Z]/":
        Pattern(source).check(True, has_functions=False)


@pytest.mark.parametrize(
    "rule, head",
    [
        ("NP DT NN NNS", 2),
        ("NP NP POS", 1),
        ("NP NP PP NP", 0),
        ("NP DT JJ", 1),
        ("NP NN CC NN", 0),
        ("NP NN , CC NN", 3),
        ("UCP JJ CC NN", 0),
        ("PP IN NP", 0),
        ("S NP VP .", 1),
        ("VP MD VP", 0),
        ("SBAR IN S", 0),
        ("FRAG NP PP", 1),
        ("OTHER NP PP", 0),
    ],
)
def test_heads(rule, head):
    category, *children = rule.split()
    assert find_head(category, children) == head


@pytest.mark.parametrize(
    "source, position, problem",
    [
        ("", 1, "a node should"),
        ("NP < (", 7, "a node should"),
        ("NP < (PP < IN", 14, "still open"),
        ("NP < PP)", 8, "a relation such as"),
        ("NP VP", 4, "a relation such as"),
        ("NP <> VP", 4, "no relation <>"),
        ("NP < ,", 6, "double quotes"),
        ("NP < /(/", 6, "no regular expression"),
        ("/((a{999}){999}){999}/", 1, "repeats"),
        ('NP < "dog', 6, "never closed"),
        ("NP < =a < NN=a", 6, "no node before this is named a"),
        ("S <+(VP < TO) NP", 9, "only labels"),
        ("/a/#1%x", 4, "no group 1"),
        ("(" * 999, 51, "nest"),
    ],
)
def test_a_mistake_is_pointed_out(source, position, problem):
    with pytest.raises(ParserkerError, match=f"at character {position},.*{problem}") as caught:
        Pattern(source)
    assert "\n" not in str(caught.value)


def test_an_endless_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(matching, "STEPS", 5000)
    monkeypatch.setattr(labels, "SECONDS", 0.01)
    names = " ".join(f"<< __={name}" for name in "abcdef")
    assert find(f"S {names}") == [SENTENCE, "running"]  # With no link, nothing is tried twice.
    with pytest.raises(ParserkerError, match="for ever"):
        Pattern(f"S {names}").match(TREE, every_way=True)
    with pytest.raises(ParserkerError, match="for ever"):
        find(f"S {names} > (=a|=b|=c|=d|=e|=f)")
    with pytest.raises(ParserkerError, match="for ever"):
        find("@ A __ !$ @A; @A")
    with pytest.raises(ParserkerError, match="for ever"):
        Pattern("@ A @A; @A")
    with pytest.raises(ParserkerError, match="for ever"):
        find("/^(a|a)*$/", Tree(("a" * 60 + "!",), ("NN",), ()))


def test_a_very_deep_tree():
    size = 3000
    tree = Tree(("a",) * size, ("NN",) * size, tuple(Phrase(i, size, "VP") for i in range(size)))
    for source in "VP << NN", "VP <+(VP) NN", "VP <<- a", "NN >> ROOT", "VP=a < (NN > =a)":
        assert Pattern(source).count(tree) == size
    assert Pattern("ROOT < VP=top").match(tree)[0].named["top"].place == 0
