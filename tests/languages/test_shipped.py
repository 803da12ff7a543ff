"""The real multilingual models, on the tokens of spaCy's blank pipelines."""

import pytest
import spacy

import spacy_parserker
from spacy_parserker.treebanks.phrases import CATEGORIES

from ..invariants import check, texts

# Two sentences, and a noun phrase of the first.
TEXTS = {
    "de": ("Der alte Mann ging zum Bahnhof. Er fragte: „Wo ist der Zug?“", "Der alte Mann"),
    "es": ("El viejo volvió del puerto. ¿Dónde está el tren?", "El viejo"),
    "fr": ("Le vieil homme lit l'article. Il demande : « Où est le train ? »", "l'article"),
    "ru": ("Старый человек пошёл на вокзал. Где поезд?", "Старый человек"),
    "ar": ("ذهب الرجل العجوز إلى المحطة. أين القطار؟", "الرجل العجوز"),
    "hi": ("बूढ़ा आदमी स्टेशन गया। ट्रेन कहाँ है?", "बूढ़ा आदमी"),
    "tr": ("Yaşlı adam istasyona gitti. Tren nerede?", "Yaşlı adam"),
    "zh": ("这个学生在图书馆看报纸。火车在哪里？", "这个学生"),
}


@pytest.fixture(scope="module")
def parser():
    return spacy.blank("de").add_pipe("parserker")


@pytest.mark.parametrize("lang", TEXTS)
def test_auto_gives_labelled_phrases_in_any_language(parser, lang):
    text, phrase = TEXTS[lang]
    doc = parser(spacy.blank(lang)(text))
    check(doc, binary=False)
    assert len(list(doc.sents)) == 2
    assert phrase in [span.text for span in spacy_parserker.find_phrases(doc, "NP")]
    assert {x for span in doc._.constituents for x in span._.labels} <= set(CATEGORIES)


def test_xx_gives_binary_trees_with_codes():
    nlp = spacy.blank("nl")
    nlp.add_pipe("parserker", config={"pretrained": "xx"})
    doc = nlp("De oude man liep naar het station.")
    check(doc)
    assert {"De oude man", "naar het station"} <= set(texts(doc))
