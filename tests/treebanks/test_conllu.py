from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.arborescence import find_strays
from spacy_parserker.treebanks import brackets
from spacy_parserker.treebanks.conllu import read_tokens, read_trees
from spacy_parserker.treebanks.phrases import CATEGORIES
from spacy_parserker.treebanks.retokenizing import retokenize

TAGS = ["NOUN", "VERB", "ADJ", "ADV", "ADP", "PART", "AUX", "PRON", "PUNCT", "_"]
RELATIONS = (  # noqa: SIM905
    "acl acl:relcl advcl advmod amod appos aux case cc ccomp compound conj cop csubj dep det expl "
    "fixed flat mark nmod nmod:poss nsubj obj obl orphan parataxis punct root xcomp NEW:kind _"
).split()


def conllu(sentence):
    """From words such as "dog/NOUN/3/nsubj", with features last, and tokens such as "1-2=zum"."""
    lines, number = [], 0
    for item in sentence.split():
        if "/" in item:
            form, tag, head, relation, *features = item.split("/")
            number += 1
            row = [number, form, "_", tag, "_", *(features or "_"), head, relation, "_", "_"]
        else:
            row = [*item.split("="), *"_" * 8]
        lines.append("\t".join(map(str, row)))
    return "\n".join(lines) + "\n"


def convert(sentence):
    [tree] = read_trees(conllu(sentence), "a")
    return tree


def show(tree):
    return brackets.write_tree(replace(tree, tags=("",) * len(tree.tags)))


def test_tokens_are_as_written():
    text = "# text\n" + conllu("1-2=zum zu/ADP/3/case dem/DET/3/det 2.1=x Haus/NOUN/0/root")
    text = text[:-2] + "SpaceAfter=No\n"
    assert list(read_tokens(f"{text} \n\n\ufeff{text}", "a")) == 2 * [
        (["zum", "Haus"], [True, False])
    ]
    with pytest.raises(ParserkerError, match="a, line 2: not CoNLL-U"):
        list(read_tokens(text.replace("\t", " "), "a"))


CASES = {
    "(S (NP (NP A dog) (PP in (NP town))) (VP (ADVP now) will (VP have (VP had (NP it)))) .)": """
        A/DET/2/det dog/NOUN/8/nsubj in/ADP/4/case town/NOUN/2/nmod now/ADV/8/advmod
        will/AUX/8/aux have/AUX/8/aux had/VERB/0/root it/PRON/8/obj ./PUNCT/8/punct""",
    "(S (NP (NP Jo 's) cat) (VP is not (ADJP very fond (PP of (NP cats and dogs)))))": """
        Jo/PROPN/3/nmod:poss 's/PART/1/case cat/NOUN/7/nsubj is/AUX/7/cop not/PART/7/advmod
        very/ADV/7/advmod fond/ADJ/0/root of/ADP/9/case cats/NOUN/7/obl and/CCONJ/11/cc
        dogs/NOUN/9/conj""",
    "(NP (NP men) (SBAR (NP who) (S (VP try (S (VP to (VP (VP eat) and (VP drink))))))))": """
        men/NOUN/0/root who/PRON/3/nsubj/PronType=Rel try/VERB/1/acl:relcl to/PART/5/mark
        eat/VERB/3/xcomp and/CCONJ/7/cc drink/VERB/5/conj""",
    "(S (S (NP I) (VP know (SBAR (S (NP it) (VP rains))))) but (S (NP we) (VP go)))": """
        I/PRON/2/nsubj know/VERB/0/root it/PRON/4/nsubj rains/VERB/2/ccomp but/CCONJ/7/cc
        we/PRON/7/nsubj go/VERB/2/conj""",
    # "on it" belongs to "talk", across the verb.
    "(S (NP A talk) (VP is (VP planned (PP on (NP it)))))": """
        A/DET/2/det talk/NOUN/4/nsubj is/AUX/4/aux planned/VERB/0/root on/ADP/6/case
        it/PRON/2/nmod""",
    "(S (ADVP Ayer) , (VP volvió (PP del (NP mar azul))))": """
        Ayer/ADV/3/advmod ,/PUNCT/1/punct volvió/VERB/0/root 4-5=del de/ADP/6/case el/DET/6/det
        mar/NOUN/3/obl azul/ADJ/6/amod""",
    "(S (NP वह) (VP (VP (PP (NP राम और सीता) को) देख) रहा है))": """
        वह/PRON/6/nsubj राम/PROPN/6/obj और/CCONJ/4/cc सीता/PROPN/2/conj को/ADP/4/case
        देख/VERB/0/root रहा/AUX/6/aux है/AUX/6/aux""",
    "(S (NP 他) (VP (PP 在 (PP (NP 家) 里)) 吃 了 (NP 饭)))": """
        他/PRON/5/nsubj 在/ADP/3/case 家/NOUN/5/obl 里/ADP/3/case:loc 吃/VERB/0/root 了/AUX/5/aux
        饭/NOUN/5/obj""",
    "(S (ADVP Gestern) (VP kam) (NP der Dichter (NP Rumi)))": """
        Gestern/ADV/2/advmod kam/VERB/0/root der/DET/4/det Dichter/NOUN/2/nsubj
        Rumi/PROPN/4/appos""",
    "(S (VP (NP Lo) sabe) (NP (NP Ana) , (NP Lady Di)))": """
        Lo/PRON/2/obj/PrepCase=Npr sabe/VERB/0/root Ana/PROPN/2/nsubj ,/PUNCT/5/punct
        Lady/PROPN/3/appos Di/PROPN/5/flat""",
    "(S (NP Il) (VP (NP les) a (VP vus)))": """
        Il/PRON/4/nsubj les/PRON/4/obj a/AUX/4/aux vus/VERB/0/root""",
    "(NP (NP la pomme (PP de (NP terre))) (PP de (NP la ferme)))": """
        la/DET/2/det pomme/NOUN/0/root de/ADP/4/case terre/NOUN/2/nmod de/ADP/7/case la/DET/7/det
        ferme/NOUN/2/nmod""",
    "(S (ADVP Heute) (VP ruft) (NP sie) (NP ihn) an)": """
        Heute/ADV/2/advmod ruft/VERB/0/root sie/PRON/2/nsubj ihn/PRON/2/obj
        an/ADP/2/compound:prt""",
    "(S (NP Sie) (VP ruft (NP ihn) an))": """
        Sie/PRON/2/nsubj ruft/VERB/0/root ihn/PRON/2/obj an/ADP/2/compound:prt""",
    "(S (NP Ihn) (VP kennt) (NP sie))": "Ihn/PRON/2/obj kennt/VERB/0/root sie/PRON/2/nsubj",
    "(NP (S (VP (ADVP dün) gelen)) (NP adam))": """
        dün/ADV/2/advmod gelen/VERB/3/acl adam/NOUN/0/root""",
    "(S (NP Ali) (VP (NP bize) yardım etti))": """
        Ali/PROPN/3/nsubj bize/PRON/3/obl yardım/NOUN/0/root etti/VERB/3/compound:lvc""",
    # The copula is a suffix here, and a pronoun in the next.
    "(S (NP Ev) (ADJP güzeldi))": "Ev/NOUN/2/nsubj 2-3=güzeldi güzel/ADJ/0/root di/AUX/2/cop",
    "(S (NP דן) הוא (NP מורה))": "דן/PROPN/3/nsubj הוא/PRON/3/cop מורה/NOUN/0/root",
    "(S (NP Он) (NP врач))": "Он/PRON/2/nsubj 1.1=есть врач/NOUN/0/root",
}


@pytest.mark.parametrize("expected", CASES)
def test_conversion(expected):
    assert show(convert(CASES[expected])) == expected


@pytest.mark.parametrize(
    "sentence, problem",
    [
        ("a/X/2/dep b/X/1/dep c/X/0/root", "word 1 do not lead to a root"),
        ("a/X/0/root b/X/9/dep", "word 2 do not lead to a root"),
        ("a/_/_/_", "word 1 do not lead to a root"),
        ("1-3=ab a/X/0/root b/X/1/dep", "not numbered 1, 2, 3"),
    ],
)
def test_bad_dependencies_are_refused(sentence, problem):
    with pytest.raises(ParserkerError, match=f"a, line 1: .*{problem}"):
        convert(sentence)


def test_a_deep_tree():
    tree = convert(" ".join(f"w/NOUN/{i}/nmod" for i in range(3000)))
    assert len(tree.phrases) == 2 * 3000 - 1


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.data())
def test_any_dependencies_give_a_tree(data):
    order = data.draw(st.integers(1, 9).flatmap(lambda n: st.permutations(range(1, n + 1))))
    heads = {
        x: data.draw(st.sampled_from([0, *order[:i], *order[:i]])) for i, x in enumerate(order)
    }
    tags, relations = (st.sampled_from(each) for each in (TAGS, RELATIONS))
    words = (f"w/{data.draw(tags)}/{heads[x]}/{data.draw(relations)}" for x in sorted(order))
    tree = convert(" ".join(words))
    assert tree.phrases[0][:2] == (0, len(order))
    assert {phrase.label for phrase in tree.phrases} <= set(CATEGORIES)
    for outer, inner in combinations(tree.phrases, 2):
        assert outer.end <= inner.start or outer.start <= inner.start < inner.end <= outer.end
    for phrase in (x for x in tree.phrases[1:] if x.label == "VP"):
        assert {"VERB", "AUX"} & {*tree.tags[phrase.start : phrase.end]}
    # Over any other tokens of the text, the arcs are still one tree.
    cuts = sorted(data.draw(st.sets(st.integers(0, 2 * len(order)))) | {0, 2 * len(order)})
    tree = replace(tree, tokens=("ww",) * len(order))
    for each in tree, retokenize(tree, ["w" * (b - a) for a, b in pairwise(cuts)]):
        heads = np.array(each.arcs.heads)
        assert len(heads) == len(each.tokens) and not find_strays(heads).any()
        assert (heads < 0).sum() == 1


def test_arcs_roles_and_function_tags_are_read():
    text = conllu("""Jo/PROPN/2/nsubj tried/VERB/0/root not/PART/4/advmod/Polarity=Neg
        telling/VERB/2/xcomp us/PRON/4/iobj it/PRON/4/obj""")
    [plain] = read_trees(text, "a")
    assert [x.whole_label for x in plain.phrases if x.functions] == ["NP-SBJ", "NP-IOBJ", "NP-OBJ"]
    assert plain.arcs.heads == (1, -1, 3, 1, 3, 3) and plain.arcs.roles is None
    assert plain.arcs.traits[2] == "Polarity=Neg" and "Voice=Pass" in plain.arcs.unstated
    [enhanced] = read_trees(text.replace("nsubj\t_", "nsubj\t2:nsubj|4:nsubj:xsubj|4.1:obj"), "a")
    assert enhanced.arcs.roles == ((1, 0, "nsubj"), (3, 0, "nsubj"))


@pytest.mark.parametrize(
    "tree, tokens, expected",
    [
        (
            "(NP (PROPN 美国) (NOUN 总统))",
            "美 国 总 统",
            "(NP (NP (PROPN 美) (PROPN 国)) (NP (NOUN 总) (NOUN 统)))",
        ),
        (
            "(PP (ADP ب) (NP (NOUN البيت) (ADJ الكبير)))",
            "بالبيت الكبير",
            "(PP (NP (NOUN بالبيت) (ADJ الكبير)))",
        ),
        ("(NP (PROPN Jean-Luc))", "Jean - Luc", "(NP (PROPN Jean) (PUNCT -) (PROPN Luc))"),
        (
            "(S (NP (NOUN ab)) (VP (VERB cd)))",
            "a bc d",
            "(S (NP (NOUN a)) (VP (VERB bc) (VERB d)))",
        ),
    ],
)
def test_retokenize(tree, tokens, expected):
    [tree] = brackets.read_trees(tree)
    assert brackets.write_tree(retokenize(tree, tokens.split())) == expected
