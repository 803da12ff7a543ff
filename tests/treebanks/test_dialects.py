"""Each kind of tree file: first the small cases, then other spellings of the same kinds."""

import gzip
from pathlib import Path

import pytest

from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.treebanks.brackets import read_back, read_trees, write_tree
from spacy_parserker.treebanks.kinds import find_kind
from spacy_parserker.treebanks.penn import read_treebank, write_treebank
from spacy_parserker.treebanks.reading import read_string
from spacy_parserker.trees.categories import split_label

CASES = Path(__file__).parent / "cases"
GOOD = "(S (NP (NN Bread)) (VP (VBZ rises)))"


def rewritten(text, **options):
    trees = read_string(text, "a", **options)
    return "\n".join(write_tree(tree, functions=True) for tree in trees if tree.tokens)


@pytest.mark.parametrize(
    "name, tokens, categories",
    [
        ("01-id-code.psd", "The|miller|sold|the|flour|.", "IP NP NP"),
        ("02-psd-empties.psd", "sold|the|flour|that|remained", "IP NP CP IP"),
        ("03-code-in-penn.mrg", "we|we|sold|the|flour|.", "S EDITED NP NP VP NP"),
        ("04-ctb-sgml.fid", "我们|喜欢|新|书|。", "IP NP VP NP"),
        ("06-s1-root.mrg", "The|miller|sold|the|flour|.", "S NP VP NP"),
        ("06-vroot.mrg", "The|miller|sold|the|flour|.", "S NP VP NP"),
        ("07-word-lemma.tbf", "El|molinero|vendió|harina|.", "S sn grup.verb sn"),
        ("07-word-lemma-empty-subject.tbf", "vendió|harina|.", "S grup.verb sn"),
        ("08-bare-punctuation.ptb", "O|moleiro|vendeu|a|farinha|.", "fcl np np"),
        ("09-spmrl.ptb", "Der|Müller|mahlt|das|Korn|.", "ROOT S NP NP"),
        ("10-untagged.prd", "The|miller|sold|flour|.", "S NP VP NP"),
        ("11-bracketed-words.bracket", "Kami|menjual|tepung terigu|.", "S NP VP NP"),
        ("12-lemma-nodes.gld", "Bakarar|baka|brauð", "S0 IP NP VP NP"),
        ("13-escaped-bracket.mrg", "The|flour|came|:)", "S NP VP"),
        ("14-raw-brackets.mrg", "The|flour|(|rye|)|came|.", "S NP NP PRN VP"),
        ("15-trees-as-text.parse", "The|miller|sold|flour|.", "S NP VP NP"),
        ("16-inner-unlabelled.mrg", "The|miller|said|it|rained|.", "S NP VP S NP VP"),
    ],
)
def test_cases(tmp_path, name, tokens, categories):
    trees = read_treebank([CASES / name])
    assert "|".join(trees[0].tokens) == tokens
    assert " ".join(phrase.label for phrase in trees[0].phrases) == categories
    assert find_kind(Path("a.txt"), (CASES / name).read_text("utf-8")) == "trees"
    written = write_treebank(tmp_path / "again", trees, functions=True)
    assert rewritten(written.read_text("utf-8")) == rewritten((CASES / name).read_text("utf-8"))


def test_tags_lose_their_features_and_functions():
    [german] = read_treebank([CASES / "09-spmrl.ptb"])
    [portuguese] = read_treebank([CASES / "08-bare-punctuation.ptb"])
    assert german.tags == ("ART-NK", "NN-NK", "VVFIN-HD", "ART-NK", "NN-NK", "$.")
    assert portuguese.tags == ("art", "n", "v-fin", "art", "n", ".")
    assert [x.functions for x in portuguese.phrases] == [("STA",), ("SUBJ",), ("ACC",)]


@pytest.mark.parametrize(
    "label, expected",
    [
        ("NP-SBJ-1=2", "NP SBJ"),
        ("NP-SBJ;{MAN}", "NP SBJ"),
        ("NP_SBJ", "NP SBJ"),
        ("PP-DE_OBJ", "PP DE_OBJ"),
        ("NP:subj", "NP subj"),
        ("NP^S", "NP"),
        ("NP-SB##case=nom##", "NP SB"),
        ("S.NF.C-CD", "S.NF.C CD"),
        ("R-SIMPX-MOD", "R-SIMPX MOD"),
        ("S+VP", "S+VP"),
        ("N'", "N'"),
        ("@NP", "@NP"),
        ("VP‧的", "VP‧的"),
        ("7EBB", "7EBB"),
        ("-N<PRED+fcl-", "fcl N<PRED"),
        ("ADVL/N<[+1]+pp", "pp ADVL/N<[+1]"),
    ],
)
def test_labels(label, expected):
    category, functions = split_label(label)
    assert " ".join([category, *functions]) == expected


@pytest.mark.parametrize(
    "text, expected",
    [
        # Keyaki, and the Penn historical corpora with CorpusSearch's comments.
        (
            "( (IP-MAT (NP-SBJ *speaker*) (PP (N 本) (P *を*)) (NP-OB1 *) (VB 読む)) (ID 1;JP))",
            "(IP-MAT (PP (N 本)) (VB 読む))",
        ),
        (
            "/*\n(a note\n*/\n/~*\nx\n*~/\n( (IP-MAT (C 0) (VB *) (NUM 0) (N^N ox)) (ID A,1))",
            "(IP-MAT (NUM 0) (N^N ox))",
        ),
        # Switchboard.
        (
            "( (CODE (SYM SpeakerA1) (. .)))\n( (INTJ (UH Yes) (-DFL- E_S)))",
            "(INTJ (UH Yes))",
        ),
        # GreynirCorpus.
        (
            r"( (META (ID-LOCAL a) (URL http://a.is)) (S0 (person Jón Ás (lemma Jón Ás)) (grm \()"
            r" (ao t.d. (lemma t.d.) (exp_abbrev til dæmis)) (grm \))))",
            "(S0 (person Jón-U+0020-Ás) (grm -LRB-) (ao t.d.) (grm -RRB-))",
        ),
        # The Indonesian Treebank's empty elements.
        (
            "(S (NP-SBJ (*)) (VB (makan)) (SBAR (0) (S (NP (*T*-1)) (CD (0)))) (Z (.)))",
            "(S (VB makan) (SBAR (S (CD 0))) (Z .))",
        ),
        # Negra's tag for brackets, raw brackets, and a backslash that escapes nothing.
        ('(S ($( ") ($( () ($( )))', '(S ($-LRB- ") ($-LRB- -LRB-) ($-LRB- -RRB-))'),
        ("( (S (NN a) (VP (*T1* -) (VV b))))", "(S (NN a) (VP (VV b)))"),
        ("(NP (NN f(x)) (-RRB- )))", "(NP (NN f-LRB-x-RRB-) (-RRB- -RRB-))"),
        (r"(NP (NN a) (SYM \))", "(NP (NN a) (SYM -U+005C-))"),
        # The Chinese Treebank.
        ("<HEADLINE>a (b)</HEADLINE>\n<S ID=1>( (NP (NN 书)))</S>", "(NP (NN 书))"),
        # Untagged trees, and the output of grammar induction.
        ("( (S (NP-SBJ *-1) (VP said (SBAR 0 (S *T*-2)) (NP 0 \\*))))", "(S (VP said (NP 0 *)))"),
        ("(A (B the dog) (C barked loudly))", None),
        ("(7EBB (1A2B the dog) barked)", None),
        (f"{GOOD}\n{GOOD}\n(X we gave up)", None),
        ("( ( The dog ) ( ran ( so far ) ) )", "(ROOT (X The dog) (X ran (X so far)))"),
        (GOOD.replace(" ", "\xa0"), GOOD),
        ("( TOP ( S ( NN a ) ( VB b ) ) )", "(S (NN a) (VB b))"),
        # Words that only look like something else.
        ("(S (CD 0) (SYM *) (VB *sighs*) (X *) (ID a) (META (NN Laughter)))", None),
        ("(SENT (PRO:PER Il) (VER:pres dort) (DET+NOUN a) (ncn+jcs b))", None),
        ("(S (N học sinh) (V đi) (. .))", "(S (N học-U+0020-sinh) (V đi) (. .))"),
        ("(S (NN a) ( (NN b) (NN c)))", "(S (NN a) (X (NN b) (NN c)))"),
    ],
)  # fmt: skip
def test_other_files_of_those_kinds(text, expected):
    assert rewritten(text) == (expected or text)


def test_only_an_option_parts_a_word_from_its_lemma():
    text = "(IP (VB hét-heita) (NPR Suður-Kína-suður-kína) (, ---) (. .-.))"
    assert rewritten(text) == text
    assert rewritten(text, word_lemma=True) == "(IP (VB hét) (NPR Suður-Kína) (, -) (. .))"


def test_an_index_reads_every_leaf_back_as_a_token():
    line = "(S (CODE a) (NP *) (-NONE- b) (NP (NN -LRB-)))"
    assert read_back(line).tokens == ("a", "*", "b", "(") and write_tree(read_back(line)) == line


@pytest.mark.parametrize("wrap", ["{}", "( {})", "# heading\n{}", "(ROOT\n  {})"])
@pytest.mark.parametrize(
    "bad", [GOOD[:-1], f"{GOOD})", "(S (NN a))) (NN b) (NN c))", "(S (NN () (NN a) (NN )))"]
)
def test_a_bad_tree_is_skipped_whole_with_its_line(wrap, bad):
    text = "\n".join(map(wrap.format, [GOOD, bad, GOOD, bad, GOOD]))
    with pytest.raises(ParserkerError, match="a, line [234]: .*-LRB-.*skip_bad_trees=True"):
        rewritten(text)
    with pytest.warns(ParserkerWarning, match=r"a, line \d") as caught:
        assert rewritten(text, skip_bad=True) == "\n".join([GOOD] * 3)
    assert len(caught) == 2


def test_many_open_trees_are_not_one_deep_tree():
    with pytest.raises(ParserkerError, match="line 1: .*never closed"):
        rewritten(f"{GOOD[:-1]}\n" * 20, max_depth=10)


@pytest.mark.parametrize(
    "mark", ["(())", "()", "(S1 ())", "(TOP)", "(X )", "null", "SENTENCE_SKIPPED_OR_UNPARSABLE"]
)
def test_marks_of_failure(mark):
    trees = read_trees(f"{GOOD}\n{mark}\n( (CODE <P>))\n{GOOD}")
    assert [tree.failed for tree in trees] == [False, True, False, False]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "(Reuters) - Prices rose.",
        "(a) The miller (b) the baker",
        "(Applause.)\nThank you.",
        "(Applause.)",
        "(S)he left.",
        "((laughs)) So we left.",
        "(See (a) and (b).)",
        "(He left (quietly).)\n\nWe stayed.",
        "(AP Photo/Ann Lee)\nThe mill burned.",
        "# Notes\n\n(This is not a tree (yet), and",
        "<p>(one) two</p>",
        "1\tThe mill\t3",
    ],
)
def test_prose_is_no_treebank(text):
    assert find_kind(Path("a.txt"), text) is None


def test_a_kind_by_its_ending_or_its_start():
    assert find_kind(Path("a.MRG.gz"), "") == "trees"
    assert find_kind(Path("a"), "# text = a\n1\ta" + "\t_" * 8) == "conllu"
    assert find_kind(Path("a"), "(sentence (sn (da El el) (nc pan pan)) (grup.v") == "trees"
    assert find_kind(Path("a"), "(3 (2 It) (4 works))\n(3 (2 It) (4 is))") == "trees"


ALPINO = """<?xml version="1.0" encoding="ISO-8859-1"?>
<alpino_ds><node cat="top" rel="top">
  <node cat="smain" rel="--">
    <node cat="ppart" rel="vc">
      <node index="1" rel="su"/>
      <node cat="np" rel="obj1">
        <node begin="0" pos="num" word="Één"/><node begin="2" pos="noun" word="brood"/>
      </node>
      <node begin="4" pos="verb" word="gebakken"/>
    </node>
    <node begin="3" pos="verb" word="is"/>
  </node>
  <node begin="1" pos="punct" word="&quot;"/><node begin="5" pos="punct" word="."/>
</node></alpino_ds>"""


def test_alpino_in_the_encoding_that_it_declares(tmp_path):
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(ALPINO.encode("latin-1")))
    [tree] = read_treebank([tmp_path])
    assert write_tree(tree, functions=True) == (
        '(ROOT (smain (np-obj1 (num Één) (punct ") (noun brood)) '
        "(verb is) (verb gebakken)) (punct .))"
    )
    with pytest.raises(ParserkerError, match="a, line 14: this XML cannot be read"):
        rewritten(ALPINO[:-3])
    with pytest.raises(ParserkerError, match="a, line 2: a word has no place"):
        rewritten(ALPINO.replace('begin="3"', ""))


def test_sinica_keeps_its_roles_and_its_lines():
    line = "#1:1.[4] S(agent:NP(Head:Nh:我們)|Head:VA4:走)#。(PERIODCATEGORY)\n"
    assert rewritten(line) == "(S (NP-agent (Nh 我們)) (VA4 走) (PU 。))"
    with pytest.raises(ParserkerError, match="a, line 2"):
        rewritten(line + line.replace("我們)", "我們") + line)


@pytest.mark.parametrize("mark", ["(ROOT (X))", "(TOP (FAIL))", "( (S) )"])
def test_a_failure_under_a_root_leaves_the_other_trees_as_they_are(mark):
    good, failed = read_trees(f"{GOOD}\n{mark}")
    assert write_tree(good) == GOOD and failed.failed


@pytest.mark.parametrize(
    "text, tokens",
    [
        ("(S (LST (LS (a))) (NP (PRP (s)he)) (VP (VBD ran) (NP)))", "(a) (s)he ran"),
        ("(S (sn (nc casas casa) (Fpa ( () (Z 3 3) (Fpt ) ))) (vm caen caer))", "casas ( 3 ) caen"),
        (
            "(S (sn (da Las el) (nc casas casa)) (grup.verb (vm caen caer)) (Fp .))",
            "Las casas caen .",
        ),
    ],
)
def test_marks_lose_no_word_and_double_none(text, tokens):
    assert next(read_trees(text)).tokens == tuple(tokens.split())


def test_a_missing_bracket_and_a_later_spare_one_do_not_join_the_trees_between():
    text = "\n".join([GOOD[:-1], GOOD, GOOD, f"{GOOD})", GOOD])
    with pytest.warns(ParserkerWarning) as caught:
        assert rewritten(text, skip_bad=True) == "\n".join([GOOD] * 3)
    assert [str(each.message).split(":")[0][-6:] for each in caught] == ["line 1", "line 4"]


@pytest.mark.parametrize(
    "head",
    [
        f"SENTENCE_SKIPPED_OR_UNPARSABLE\n{GOOD}",
        f"(ROOT {GOOD}) .)\n(ROOT {GOOD})",
        "(SENT (GN le chat) (GV mange (GN la souris)) .)",
    ],
)
def test_an_odd_first_tree_does_not_make_a_file_prose(head):
    assert find_kind(Path("a.txt"), head) == "trees"
