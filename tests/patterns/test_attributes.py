import json

import pytest
import spacy
from spacy.vocab import Vocab

from spacy_parserker import draw, find_pattern, from_tree, match_pattern, open_index, read_treebank
from spacy_parserker.errors import ParserkerError
from spacy_parserker.patterns import Pattern

GERMAN = """\
1 Den der DET _ Case=Acc 2 det _ _
2 Mann Mann NOUN _ Case=Acc|Number=Sing 3 obj _ _
3 beißt beißen VERB _ Number=Sing|VerbForm=Fin 0 root _ _
4 sie sie PRON _ Case=Acc,Nom|Number[psor]=Plur 3 nsubj _ _
5-6 im _ _ _ _ _ _ _ _
5 in in ADP _ _ 7 case _ _
6 dem der DET _ Case=Dat 7 det _ _
7 Garten Garten NOUN _ Case=Dat|Number=Sing 3 obl:lmod _ _

1 Ja ja INTJ _ _ 0 root _ _
""".replace(" ", "\t")
ENGLISH = "(S (NP (NNP Ann)) (VP (VBD saw) (NP (NP (DT the) (NNS dogs)) (PP (IN of) (NP (NNP Rome))))))"  # fmt: skip  # noqa: E501


@pytest.fixture
def german(tmp_path):
    (tmp_path / "de.conllu").write_text(GERMAN, "utf-8")
    return tmp_path / "de.conllu"


def texts(text, pattern):
    return [span.text for span in find_pattern(text, pattern)]


def make_pipeline(vocab=True):
    nlp = spacy.blank("en", vocab=vocab)
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Rome"}])
    attributes = {"LEMMA": "dog", "MORPH": "Number=Plur", "POS": "NOUN"}
    ruler = nlp.add_pipe("attribute_ruler")
    ruler.add([[{}]], {"LEMMA": "other", "MORPH": "", "POS": "X"})
    ruler.add([[{"ORTH": "dogs"}]], attributes)
    return nlp


@pytest.mark.parametrize(
    "pattern, expected",
    [
        ("NP[Case=Acc] .. VERB", ["Den Mann"]),
        ("NP[Case=Acc]", ["Den Mann", "sie"]),
        ("NP [ Case = Nom | Dat ]", ["sie", "Garten"]),
        ("NP[Case=Acc, Number!=Sing]", ["sie"]),
        ("NP[Case=Acc][Number=*]", ["Den Mann"]),
        ("NP[Case!=Acc|Nom & pos=NOUN]", ["Garten"]),
        ("NP[Number[psor]=Plur]", ["sie"]),
        ("NP|PP[lemma=/^Ga/]", ["im Garten", "Garten"]),
        ('NOUN[LEMMA=i@"mann"|"a, ]"]', ["Mann"]),
        ("ADP[lemma=in]", ["im"]),
        ("NOUN > !NP[Case=Acc]", ["Garten"]),
        ("NOUN > (NP[Case=Acc] | VP)", ["Mann"]),
        ("NOUN >+(NP[Case=Dat]) S", []),
        ("NOUN >+(NP|PP[Case=Dat]) S|VP", ["Garten"]),
        ("@ Noun NOUN|PRON; @Noun[Case=Nom]", ["sie"]),
        ("NP=a [< DET | < PRON] : (=a[Case=Nom])", ["sie"]),
        ("NP|PP[relation=/^obl/|nsubj]", ["sie", "im Garten"]),
        ("NP[relation!=*]", ["Garten"]),
        ("__[relation=obl:lmod]", ["im Garten", "Garten"]),
        ("INTJ[Case!=*, lemma=ja]", ["Ja"]),
    ],
)
def test_conllu_has_its_own_attributes_as_a_file_and_as_docs(german, pattern, expected):
    assert [hit["text"] for hit in open_index(german).match(pattern)] == expected
    docs = read_treebank(german, Vocab())
    assert [text for doc in docs for text in texts(doc, pattern)] == expected


def test_a_phrase_is_searched_and_drawn_with_its_sentences_arcs(german):
    doc = read_treebank(german, Vocab())[0]
    [match] = match_pattern(doc[4:], "PP[relation=obl:lmod] << NOUN[lemma=Garten]=noun")
    assert (match.span.text, match["noun"].text) == ("im Garten", "Garten")
    assert "PP ◀" in str(draw(doc[4:], pattern="PP[Case=Dat]"))
    assert "◀" not in str(draw(doc[4:], pattern="PP[Case=Acc]"))


def test_with_no_arcs_the_head_rules_say_whose_attributes_a_phrase_has():
    nlp = make_pipeline()
    doc = nlp(from_tree(ENGLISH, nlp.vocab))
    assert texts(doc, "NP[lemma=dog, Number=Plur, pos=NOUN]") == ["the dogs of Rome", "the dogs"]
    assert (
        texts(doc, "NP|PP[entity=GPE]") == texts(doc[2:], "NP|PP[entity=*]") == ["of Rome", "Rome"]
    )


def test_a_recogniser_that_found_nothing_is_no_error():
    nlp = make_pipeline()
    assert texts(nlp(from_tree("(NP (NN tea))", nlp.vocab)), "NP[entity!=*, Case!=*]") == ["tea"]


def test_in_a_tree_of_codes_words_have_attributes(make_nlp):
    nlp = make_nlp()
    doc = make_pipeline(nlp.vocab)(nlp.make_doc("Ann saw\n the dogs. They ran."))
    assert texts(nlp(doc), "__[lemma=dog]") == ["dogs"]


@pytest.mark.parametrize(
    "test, fix",
    [
        ("lemma=a", "a lemmatizer"),
        ("Case!=Acc", "a morphologizer"),
        ("entity=*", "an entity recogniser"),
        ("pos=NOUN", "parts of speech.*en_labelled"),
        ("relation=obj", "dependencies.*en_labelled"),
    ],
)
def test_an_attribute_that_is_lacking_is_an_error_though_no_label_matches(test, fix):
    with pytest.raises(ParserkerError, match=fix):
        find_pattern(from_tree(ENGLISH, Vocab()), f"FRAG[{test}]")


@pytest.mark.parametrize("old, new", [("\n", "\r\n"), ("\t", "  "), ("1\tDen", "\ufeff1\tDen")])
def test_conllu_as_people_save_it(german, old, new):
    german.write_bytes(GERMAN.replace(old, new).encode())
    assert open_index(german).count("NP[lemma=Mann, Case=Acc]") == 1


def test_an_empty_column_of_conllu_is_lacking(german):
    german.write_text("1\tJa\t_\tINTJ\t_\t_\t0\troot\t_\tSpaceAfter=No\n")
    for pattern in "__[lemma=ja]", "__[Case=Acc]", "__[entity=PER]":
        with pytest.raises(ParserkerError, match="de.conllu, line 1 has none.*--model"):
            open_index(german).count(pattern)


@pytest.mark.parametrize(
    "pattern, fix",
    [
        ("NP < [lemma=Hund]", r"__\[lemma=dog\]"), ("NP[case=Acc]", "a feature such as Case"),
        ("NP[ENT_TYPE=PER]", "entity"), ("NP[Case=acc]", "capitals"), ("NP[Case]", "= or !="),
        ("NP[!Case=Acc]", "an attribute should"), ("NP[Case=]", "a value"),
        ("NP[Case=Acc", "a , or a ]"), ("NP[Case=Acc|Number=Sing]", "a , or a ]"),
        ("NP[Case=Acc,Dat]", "= or !="), ("NP[lemma=ge*]", "a , or a ]"),
        ("NP[lemma=/(/]", "no regular expression"), ("S < NP[Case=Acc]|PP", "last alternative"),
        ("NP[relation=ROOT]", "lower case"), ("NP[pos=Noun]", "capitals"),
        ("NP=a[Case=Acc]", "straight after"), ("(NP < DT)[Case=Acc]", "straight after"),
    ],
)  # fmt: skip
def test_mistakes_are_pointed_out(pattern, fix):
    with pytest.raises(ParserkerError, match=fix):
        Pattern(pattern)


def test_the_arcs_give_the_parts_of_speech_that_a_ruler_left_out(german):
    doc = read_treebank(german, Vocab())[0]
    doc[1].pos_ = "PROPN"
    assert texts(doc, "NP[pos=PROPN|PRON]") == ["Den Mann", "sie"]


def test_a_pipeline_gives_a_search_what_its_trees_lack(cli, tmp_path, german):
    make_pipeline().to_disk(tmp_path / "pipeline")
    (tmp_path / "en.mrg").write_text(ENGLISH)
    (tmp_path / "en.txt").write_text("Ann saw the dogs. They left Rome.")
    cli("index", "en.txt", "index")

    def search(source, pattern):
        lines = cli("search", source, "--pattern", pattern, "--json", "--model", "pipeline")
        return [json.loads(line)["text"] for line in lines.splitlines()]

    assert search("en.mrg", "NP[lemma=dog] << __[entity=GPE]") == ["the dogs of Rome"]
    assert search("index", "__[lemma=dog] | __[entity=GPE]") == ["dogs", "Rome"]
    assert search(german, "NP[lemma=Mann, pos=NOUN, entity!=*]") == ["Den Mann"]
    with pytest.raises(ParserkerError, match="index keeps none.*model="):
        open_index(tmp_path / "index").match("__[lemma=dog]")
