"""TIGER XML, NeGra export, discbracket, CoNLL-2012 and square brackets, and what is refused."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from spacy.vocab import Vocab

from spacy_parserker import from_tree, open_index, read_treebank
from spacy_parserker.cli.streams import open_documents
from spacy_parserker.documents.reading import Reading, read_documents
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.render.exports import to_forest
from spacy_parserker.treebanks.kinds import find_kind
from spacy_parserker.treebanks.reading import read_string

from .test_conllu import conllu
from .test_dialects import CASES, rewritten

EXPECTED = {
    "tiger.xml": "(S (NP-SB (ART Das) (NN Boot)) (VVFIN sinkt) ($. .))",
    "negra.export": "(SMAIN (NP-su (lid De) (n boot)) (ww zinkt) (let .))",
    "columns.gold_conll": "(S (NP (DT The) (NN ferry)) (VP (VBD left)) (. .))",
    "discbracket.dbr": "(ROOT (S (NP (ART Das) (NN Boot)) (VAFIN hat) (PPER sie) "
    "(VVPP gestrichen)) ($. .))",
    "square-brackets.txt": "(S (NP (NCMN แมว)) (VP (VACT กิน) (NP (NCMN ปลา))))\n(S (NP (NCMN เด็ก)) "
    "(PUNC <space>) (VP (VACT อ่าน) (NP (NCMN บท) (DONM ที่-U+0020-2))))",
    "bare-asterisk.mrg": "(E (E 4) * (E 7))\n(E (E 4) + (E 7))",
    "no-blank-line.conllu": "(S (NP-SBJ (DET The) (NOUN cat)) (VP (VERB sleeps)) (PUNCT .))\n"
    "(S (NP-SBJ (NOUN Dogs)) (VP (VERB bark)) (PUNCT .))",
}


def case(name):
    return (CASES / name).read_text("utf-8")


@pytest.mark.parametrize("name", EXPECTED)
def test_every_way_in_knows_a_notation_by_its_content(tmp_path, name):
    assert rewritten(case(name)) == EXPECTED[name]
    tokens = [list(tree.tokens) for tree in read_string(case(name), "a")]
    file = Path(shutil.copy(CASES / name, tmp_path / "license_agreements.txt"))
    (tmp_path / "README").write_text("Some trees.")
    assert [[x.text for x in doc] for doc in read_treebank(tmp_path, Vocab())] == tokens
    assert open_index(tmp_path).count("NP|E") == sum(map(EXPECTED[name].count, ["(NP", "(E "]))
    for [document] in read_documents(file, Reading()), open_documents(None, case(name), Reading()):
        assert [list(words) for words, _ in document.sentences] == tokens
    if len(tokens) == 1:
        assert [token.text for token in from_tree(case(name), Vocab())] == tokens[0]


@pytest.mark.parametrize("name", ["a.export", "a.DBR.gz", "a.v4_gold_conll", "a.auto_conll"])
def test_endings(name):
    assert find_kind(Path(name), "") == "trees"


# One sentence, whose VP is broken and whose comma hangs from the root.
BROKEN = "(S (NP-OA (ADJA Alte) ($, ,) (NN Boote)) (VAFIN hat) (PPER sie) (VVPP geteert) ($. .))"
TABLES = (
    "%% A corpus\n#FORMAT 3\n#BOT WORDTAG\n" + "1\tADJA\tY\tAdjektiv\n" * 900 + "#EOT WORDTAG\n"
)
EXPORT = """#BOS 7 2 899651471 1 %% @SB2AV@
Alte\t\t\tADJA\tPos.Akk\t\tNK\t500
,\t\t\t$,\t--\t\t--\t0
Boote\t\t\tNN\tAkk.Pl\t\tNK\t500\t%% a note
%% another
hat\t\t\tVAFIN\t3.Sg\t\tHD\t502
sie\t\t\tPPER\t3.Sg\t\tSB\t502\tSB\t501
geteert\t\t\tVVPP\t--\t\tHD\t501
.\t\t\t$.\t--\t\t--\t0
#500\t\t\tNP\t--\t\tOA\t501\tOA 502
#501\t\t\tVP\t--\t\tOC\t502
#502\t\t\tS\t--\t\t--\t0
#EOS 7
"""
FEATURES = '<value name="NN">Nomen</value>\n' * 900
TIGER = f"""<?xml version="1.0" encoding="ISO-8859-1" standalone="yes"?>
<!-- <made> by hand -->
<corpus id="T"><head><annotation><feature name="pos" domain="T">{FEATURES}</feature></annotation>
</head><body><s id="s"><graph root="r" discontinuous="true"><terminals>
<t id="1" word="Alte" pos="ADJA"/><t id="2" word="," pos="$,"/><t id="3" word="Boote" pos="NN"/>
<t id="4" word="hat" pos="VAFIN"/><t id="5" word="sie" pos="PPER"><secedge idref="vp"/></t>
<t id="6" word="geteert" pos="VVPP"/><t id="7" word="." pos="$."/></terminals><nonterminals>
<nt id="np" cat="NP"><edge label="NK" idref="3"/><edge label="NK" idref="1"/></nt>
<nt id="vp" cat="VP"><edge label="OA" idref="np"/><edge label="HD" idref="6"/></nt>
<nt id="s" cat="S"><edge label="OC" idref="vp"/><edge idref="4"/><edge idref="5"/></nt>
<nt id="r" cat="VROOT"><edge label="--" idref="s"/><edge idref="2"/><edge idref="7"/></nt>
</nonterminals></graph></s></body></corpus>"""
ONTONOTES = """#begin document (bc/a/00/a_0000); part 000
bc/a/00/a_0000   0   0   -LRB-   -LRB-   (TOP(INTJ*   -   -   -   Ann_Lee   *   -
bc/a/00/a_0000   0   1       #       #            *   -   -   -   Ann_Lee   *   (3|(4)
bc/a/00/a_0000   0   2       *     SYM          *))   -   -   -   Ann_Lee   *   3)

#end document
#begin document (bc/a/00/a_0000); part 001
bc/a/00/a_0000   1   0   Go   VB   (TOP(S(VP*)))   go   01   1   speaker#1   *   (V*)   -
#end document"""


@pytest.mark.parametrize(
    "text,expected",
    [
        (TABLES + EXPORT * 2, f"{BROKEN}\n{BROKEN}"),
        (EXPORT.replace("\t\t\t", "\t\tlemma\t"), BROKEN),
        (EXPORT.replace("\t\t\t", " 12 ").replace("\t", " "), BROKEN),
        (TIGER, BROKEN),
        ("#BOS 1\nNew York\tNE\t--\t--\t0\n#EOS 1", "(NE New-U+0020-York)"),
        ("(S (VP (VB 0) (JJ 2)) (NP (NN 1)))\tis ( rich", "(S (VB is) (NP (NN -LRB-)) (JJ rich))"),
        ("(S (VP (V 0=a=b) (A 2=#LRB#)) (N 1=3))\ta note", "(S (V a=b) (N 3) (A -LRB-))"),
        ("(S\n\t(VP (V 0=a)\t(A 2=c))\n\t(N 1=b))", "(S (V a) (N b) (A c))"),
        ("(S (X 1=1) (X 2=2))", "(S (X 1=1) (X 2=2))"),
        (ONTONOTES, "(INTJ (-LRB- -LRB-) (# #) (SYM *))\n(S (VP (VB Go)))"),
    ],
    ids=range(10),
)
def test_as_real_treebanks_write_them(text, expected):
    assert find_kind(Path("a.txt"), text) == "trees"
    assert rewritten(text) == expected


DOG = "(S (NP the dog) (VP (V left)))"


@pytest.mark.parametrize(
    "text,expected",
    [
        ("[S [NP the dog] [VP [V left]]]", DOG),
        ("[S[NP^ the dog][VP[V left]]]", DOG),
        ("(12) [S\n  [NP_i ^the dog]\n  [VP [V left] [NP]]\n]", DOG),
        ("[ROOT [ S [ NP the dog ] [ VP [ V left ] ] ] ]", DOG),
        (r"\Tree [.S \qroof{the dog}.NP [.VP [.V \emph{left} ] ].VP ]", DOG),
        (r"[.S [.NP$_i$ \edge[roof]; {the dog} ] [ [.V left ] ].VP ]", DOG),
        ("% A tree\n\\begin{forest}\n[S [NP [the dog, roof]] [VP [V [left]]]]\n\\end{forest}", DOG),
        ("[S [NP [the dog]] [VP [V [left]] [ADV [now]]]]", DOG[:-2] + " (ADV now)))"),
        ("[CP [C ] [TP [DP I] [T' [T will] [vP go]]]]", "(CP (TP (DP I) (T' (T will) (vP go))))"),
        ("[NP [PRP$ my] [N New York] [. .]]", "(NP (PRP$ my) (N New-U+0020-York) (. .))"),
        ("[NP the :) \\[dog\\]]", "(NP the :-RRB- [dog])"),
        ("[Phrase [Det a] [Noun dog]]", "(Phrase (Det a) (Noun dog))"),
    ],
)
def test_square_brackets(text, expected):
    assert find_kind(Path("a.txt"), text) == "trees"
    assert rewritten(text) == expected


def test_in_a_tree_typed_by_hand_np_is_a_phrase():
    [tree] = read_string("[S [NP She] [VP left]]", "a")
    assert [phrase.label for phrase in tree.phrases] == ["S", "NP", "VP"] and tree.tags == ("", "")


def test_our_own_forest_is_read_back():
    [tree] = read_string("(S (NP (PRP$ AP) ($ $) (X [) (X ]) (X a_<^) (X {)) (, ,) (NN 5%))", "a")
    assert list(read_string(to_forest(tree), "a")) == [tree]


@pytest.mark.parametrize(
    "text",
    [
        "[Laughter] Thank you",
        "[Laughter]",
        "[1] See",
        "[AP Photo/Ann Lee]\nThe mill burned.",
        "[VP Harris] Thank you. [Applause]",
        "[Editor's note: see [1] below.]",
        "[[Main page]] is a link.",
        "[![Build](a.svg)](b)",
        "[INFO] [main] Started",
        "[I [really] mean it]",
        '[{"text": "a"}]',
        '[["A", "b"]]',
        "1. [Home](a.html)",
        "#BOSTON is nice",
        "<body><p>A tiger.</p></body>",
    ],
)
def test_prose_stays_prose(text):
    assert find_kind(Path("a.txt"), text) is None


@pytest.mark.parametrize(
    "text,name",
    [
        (case("starlang.train"), "Starlang"),
        ("ID=wsj_0001.1 PARSER=GOLD NUMPARSE=1\n(<T S[dcl] 0 2> (<L N NN NN a N>) )", "CCGbank"),
        ("# ::snt Go\n(g / go-02\n  :ARG0 (y / you))", "AMR"),
        (case("columns.gold_conll").replace("The", "[WORD]"), "skeleton"),
        ("He PRP B-NP\nleft VBD B-VP\n. . O\n", "IOB"),
        ("He\tPRP\t2\nleft\tVBD\t0\n.\t.\t2\n", "Malt"),
        ("nsubj(left-2, He-1)\nroot(ROOT-0, left-2)", "Stanford"),
        ('<?xml version="1.0"?>\n<FoLiA xmlns="a"></FoLiA>', "FoLiA"),
    ],
)
def test_other_notations_are_refused_by_name(text, name):
    with pytest.raises(ParserkerError, match=f"--text, line 1: this is .*{name}"):
        open_documents(None, text, Reading())


def test_a_mistagged_raw_bracket_is_refused():
    with pytest.raises(ParserkerError, match="line 1: .*write it as -LRB-"):
        open_documents(None, case("mistagged-raw-bracket.parsed"), Reading())


@pytest.mark.parametrize(
    "good,old,new,problem",
    [
        (EXPORT, "HD\t502", "HD\t509", "line 1: .*'#509' is missing"),
        (EXPORT, "OC\t502", "OC\t500", "line 1: .*leads to no root"),
        (EXPORT, "#501\t", "#500\t", "line 1: two nodes"),
        (EXPORT, "HD\t502", "HD", "line 6: not NeGra"),
        (EXPORT, "#EOS 7\n", "", "line 1: .*#EOS"),
        (case("columns.gold_conll"), "*))", "*)", "line 2: .*never closed"),
        (case("columns.gold_conll"), "*))", "*)))", "line 5: .*closes nothing"),
        (case("columns.gold_conll"), "(VP*)", "-", "line 4: not CoNLL-2012"),
        (case("discbracket.dbr"), "2=", "3=", "line 1: .*no place of its own"),
        ("[S [NP She] [VP left]]\n", "]]", "]", "line 1: .*never closed"),
        (conllu("a/X/0/root b/X/1/dep") + "\n", "\t0\t", "\t2\t", "line 1: .*lead to a root"),
    ],
    ids=range(11),
)
def test_a_bad_tree_is_named_or_skipped(good, old, new, problem):
    text = good.replace(old, new) + good
    with pytest.raises(ParserkerError, match=f"a, {problem}.*skip_bad_trees"):
        rewritten(text)
    with pytest.warns(ParserkerWarning, match=problem):
        assert rewritten(text, skip_bad=True) == rewritten(good)


@pytest.mark.parametrize(
    "old,new,problem",
    [
        ('idref="s1_3"', 'idref="x"', "'x', which is not"),
        ('idref="s1_3"', 'idref="s1_1"', "two edges"),
    ],
)
def test_bad_edges(old, new, problem):
    with pytest.raises(ParserkerError, match=f"a, line 3: .*{problem}"):
        rewritten(case("tiger.xml").replace(old, new))


def test_xml_loads_nothing_from_outside_and_expands_no_bomb(tmp_path):
    (tmp_path / "a.dtd").write_text('<!ENTITY e "secret">')
    outside = (tmp_path / "a.dtd").as_uri()
    text = case("tiger.xml").replace("Boot", "B&e;t").replace("<corpus", "<!DOCTYPE c {}><corpus")
    assert "Boot" in rewritten(text.format('[<!ENTITY e "oo">]'))
    for declared in (
        f'SYSTEM "{outside}"',
        f'[<!ENTITY e SYSTEM "{outside}">]',
        f'[<!ENTITY % p SYSTEM "{outside}"> %p;]',
        '[<!ENTITY a "ha"><!ENTITY e "&a;&a;">]',
        f'[<!ENTITY e "{"a" * 1000}">]',
    ):
        with pytest.raises(ParserkerError, match=r"a, line \d: .*entity"):
            rewritten(text.format(declared))


def test_a_deep_tree_is_read_up_to_the_limit():
    text = "[S a " * 3000 + "]" * 3000
    assert len(next(read_string(text, "a")).phrases) == 3000
    with pytest.raises(ParserkerError, match="nested over 100 deep"):
        rewritten(text, max_depth=100)


@given(st.sampled_from([*map(case, EXPECTED), EXPORT, r"\Tree [.S [ a ].N b ]"]), st.data())
def test_a_damaged_file_gives_trees_or_our_error(text, data):
    at = data.draw(st.integers(0, len(text)))
    put = data.draw(st.text("()[]{} \t\n0#*=.\\\xa0", max_size=3))
    try:
        trees = list(read_string(text[:at] + put + text[at + data.draw(st.integers(0, 9)) :], "a"))
    except ParserkerError:
        return
    assert all(0 <= x.start < x.end <= len(tree.tokens) for tree in trees for x in tree.phrases)
