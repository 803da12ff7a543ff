import json
import pickle
import random
from dataclasses import replace
from itertools import pairwise

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_parserker import from_tree, read_treebank, register_extensions
from spacy_parserker.doc.getters import read_sentence, read_trees
from spacy_parserker.doc.placing import make_record
from spacy_parserker.doc.records import write_records
from spacy_parserker.treebanks import brackets, conllu
from spacy_parserker.trees.arcs import Arcs
from spacy_parserker.trees.heading import find_heads, find_relations
from spacy_parserker.trees.tree import Phrase, Tree

from ..tiny import ROOT

VOCAB = spacy.vocab.Vocab()
# The arc from "man" to "sings" crosses the root's.
CONLLU = """\
1 A _ DET _ _ 2 det 2:det _
2 man _ NOUN _ _ 3 nsubj 3:nsubj|5:nsubj _
3 came _ VERB _ VerbForm=Fin 0 root 0:root _
4 who _ PRON _ PronType=Rel 5 nsubj 2:ref _
5 sings _ VERB _ VerbForm=Fin 2 acl:relcl 2:acl:relcl _
6 in _ ADP _ _ 7 case 7:case _
7 New _ PROPN _ _ 5 obl 5:obl:in _
8 York _ PROPN _ _ 7 flat 7:flat SpaceAfter=No
9 . _ PUNCT _ _ 3 punct 3:punct _
""".replace(" ", "\t")
[GOLD] = conllu.read_trees(CONLLU, "")


def arcs_of(text):
    return [placed.tree.arcs for placed in read_trees(text, "")]


def with_arcs(tree, heads, relations):
    [tree] = brackets.read_trees(tree)
    blank = ("",) * len(heads)
    return replace(
        tree, arcs=Arcs(tuple(heads), tuple(relations.split()), ("X",) * len(heads), blank)
    )


def place(tree, words):
    """A Doc of one sentence, whose words are the tree's and white space."""
    doc = Doc(VOCAB, words=words, sent_starts=[i == 0 for i in range(len(words))])
    register_extensions()
    write_records(doc, "", [make_record(tree, doc[:], [x for x in doc if not x.text.isspace()])])
    return doc


def random_tree(rng, size):
    order, heads = rng.sample(range(size), size), [-1] * size
    for place_, token in enumerate(order[1:], 1):
        heads[token] = rng.choice(order[:place_])
    relations = tuple("root" if head < 0 else rng.choice(["obj", "det", "amod"]) for head in heads)
    phrases, spans = [], [(0, size)]
    while spans:
        start, end = spans.pop()
        phrases.append(Phrase(start, end, "NP"))
        if end - start > 1:
            cut = rng.randrange(start + 1, end)
            spans += [x for x in [(start, cut), (cut, end)] if rng.random() < 0.7]
    arcs = Arcs(tuple(heads), relations, ("NOUN",) * size, ("",) * size)
    bare = Tree(tuple(f"w{i}x" for i in range(size)), ("NN",) * size, (), arcs=arcs)
    return bare.with_phrases(phrases)


def path_up(heads, token):
    path = [token]
    while heads[path[-1]] >= 0:
        path.append(heads[path[-1]])
        assert len(path) <= len(heads)
    return path


def test_conllu_keeps_its_arcs(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU)
    assert GOLD.arcs.roles and GOLD.arcs.unstated
    assert arcs_of(read_treebank(tmp_path / "a.conllu", VOCAB)[0]) == [GOLD.arcs]
    assert arcs_of(from_tree(CONLLU, VOCAB)) == [GOLD.arcs]
    assert arcs_of(from_tree("(NP (NN rain))", VOCAB)) == [None]


def test_arcs_survive_copying_and_storing():
    doc = Doc.from_docs(
        [from_tree("(NP (NN rain))", VOCAB), place(GOLD, ["\n", *GOLD.tokens, "\t"])]
    )
    [stored] = (
        DocBin().from_bytes(DocBin(store_user_data=True, docs=[doc]).to_bytes()).get_docs(VOCAB)
    )
    for copy in doc, stored, pickle.loads(pickle.dumps(doc)), Doc(VOCAB).from_bytes(doc.to_bytes()):
        assert arcs_of(copy) == [None, GOLD.arcs]
    assert arcs_of(doc[1:].as_doc(copy_user_data=True)) == [GOLD.arcs]


def test_a_part_of_a_sentence_leads_to_the_arcs_of_the_whole():
    doc = from_tree(CONLLU, VOCAB)
    assert arcs_of(doc[:2]) == [None]
    assert read_sentence(doc[:2], "").tree.arcs == GOLD.arcs


def test_arcs_follow_merged_and_split_tokens():
    doc = from_tree(CONLLU, VOCAB)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.split(doc[4], ["sing", "s"], [(doc[4], 0)] * 2)
    [arcs] = arcs_of(doc)
    assert arcs.heads == (1, -1, 3, 0, 3, 6, 3, 6, 1)
    assert arcs.relations[:5] == ("nsubj", "root", "nsubj", "acl:relcl", "goeswith")
    assert arcs.roles == ((1, 0, "nsubj"), (3, 0, "nsubj"), (3, 6, "obl"))


@pytest.mark.parametrize("seed", range(30))
def test_any_retokenising_leaves_a_tree(seed):
    rng = random.Random(seed)
    tree = random_tree(rng, rng.randint(1, 9))
    doc = place(tree, [x for word in tree.tokens for x in ["\n"] * rng.randint(0, 1) + [word]])
    for _ in range(2):
        cuts = sorted({0, len(doc), *rng.choices(range(len(doc)), k=5)})
        with doc.retokenize() as retokenizer:
            for start, end in pairwise(cuts):
                token = doc[start]
                if end - start > 1:
                    retokenizer.merge(doc[start:end])
                elif cut := rng.randrange(len(token)):
                    retokenizer.split(token, [token.text[:cut], token.text[cut:]], [(token, 0)] * 2)
        [placed] = read_trees(doc, "")
        heads = placed.tree.arcs.heads
        assert len(heads) == len(placed.tokens) and heads.count(-1) == 1
        assert {path_up(heads, i)[-1] for i in range(len(heads))} == {heads.index(-1)}


def test_a_treebanks_token_of_white_space_leaves_the_arcs_sound():
    doc = from_tree(CONLLU.replace("\tman\t", "\t\u3000\t"), VOCAB)
    assert arcs_of(doc)[0].heads == (1, -1, 3, 0, 5, 3, 5, 1)


def test_format_4_docs_open():
    folder = ROOT / "tests/fixtures/v5"
    [doc] = DocBin().from_disk(folder / "docs.spacy").get_docs(VOCAB)
    expected = json.loads((folder / "docs.json").read_text())
    assert [sentence._.parse_string for sentence in doc.sents] == expected["trees"]
    assert [[*span._.functions] for span in doc._.constituents] == expected["functions"]
    assert json.loads(json.dumps([x and x[:5] for x in arcs_of(doc)])) == expected["arcs"]


@pytest.mark.parametrize("seed", range(30))
def test_a_phrases_head_is_a_highest_word_and_each_word_has_one_largest_phrase(seed):
    tree = random_tree(rng := random.Random(seed), rng.randint(1, 12))
    heads, relations = find_heads(tree), find_relations(tree)
    depths = [len(path_up(tree.arcs.heads, i)) for i in range(len(tree.tokens))]
    for node, head in zip(tree.nodes, heads, strict=True):
        assert node.start <= head < node.end and depths[head] == min(depths[node.start : node.end])
    largest = {heads.index(i): name for i, name in enumerate(tree.arcs.relations)}
    assert relations == [largest.get(node, "") for node in range(len(heads))]


def test_the_head_of_words_that_hang_equally_high():
    tree = with_arcs(
        "(VP (VB want) (S (NP (PRP him)) (, ,) (VP (VB gone))))",
        [-1, 0, 0, 0],
        "root obj punct xcomp",
    )
    assert find_heads(tree) == [0, 0, 3, 1, 1, 2, 3, 3]
    assert find_relations(tree) == ["root", "", "xcomp", "obj", "", "punct", "", ""]


def test_punctuation_that_hangs_higher_is_no_head():
    tree = with_arcs(
        "(S (VB Go) (NP (NN x)) (NP (, ,) (NN y)))", [-1, 0, 0, 1], "root obj punct appos"
    )
    assert find_relations(tree)[-3:] == ["appos", "punct", ""]
