"""The real models. The default one's test is in test_component.py."""

import spacy

import spacy_parserker
from spacy_parserker.components.pipelines import load_pipeline

from ..invariants import check, texts


def test_en_labelled():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": "en_labelled"})
    doc = nlp("The quick brown fox jumps over the lazy dog.")
    check(doc, binary=False)
    assert doc[:]._.parse_string == (
        "(S (NP (DT The) (JJ quick) (JJ brown) (NN fox)) "
        "(VP (VBZ jumps) (PP (IN over) (NP (DT the) (JJ lazy) (NN dog)))) (. .))"
    )
    assert [span.text for span in spacy_parserker.find_phrases(doc, "PP")] == ["over the lazy dog"]


def test_a_name_inside_a_noun_phrase_is_a_noun_phrase():
    nlp = spacy.blank("en")
    names = "Supreme Court", "Red Cross", "World Cup", "White House"
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "ORG", "pattern": x} for x in names])
    nlp.add_pipe("parserker", config={"pretrained": "en_labelled", "brackets": "ents"})
    texts = "The U.S. Supreme Court ruled last week.", "The American Red Cross helped."
    for text in *texts, "We watched the last World Cup final.", "A White House aide left.":
        [name] = nlp(text).ents
        assert name._.labels == name._.parent._.labels == ("NP",)


def test_zh_brings_its_tokenizer():
    nlp, _ = load_pipeline("zh")
    assert len(nlp.make_doc("报纸")) == 2


def test_zh_on_characters_and_on_words():
    nlp = spacy.blank("zh")
    nlp.add_pipe("parserker", config={"pretrained": "zh"})
    words = ["这个", "学生", "在", "图书馆", "看", "报纸", "。"]
    for given in "".join(words), spacy.tokens.Doc(nlp.vocab, words, spaces=[False] * len(words)):
        doc = nlp(given)
        check(doc)
        assert {"这个学生", "图书馆", "报纸"} <= set(texts(doc))
