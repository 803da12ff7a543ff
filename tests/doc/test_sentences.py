"""Where sentences end, when the pipeline has set none or only some."""

import io
import random
import textwrap
from functools import cache

import pytest
import spacy
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_parserker.benchmarks.sentences import score, write_sentence
from spacy_parserker.doc.sentences import split_sentences
from spacy_parserker.doc.texts import passages
from spacy_parserker.treebanks.brackets import read_trees

from ..invariants import check
from ..tiny import SAMPLE

blank = cache(spacy.blank)
NAMES = (
    "On Monday Dr. Ann Lee of the U.S. Army met Maria Lopez, John Smith and I. M. Pei in New York "
    "- a first - to talk about The Waves, which I had read in 1999. It cost 12. Nobody from the "
    "Bank of England or the United Nations came (see p. 5), and Tom left."
)


def split(text, lang="en"):
    return [sentence.span.text.strip() for sentence in split_sentences(blank(lang)(text))]


def check_ends(marked, lang="en"):
    """A bar marks each boundary."""
    assert split(marked.replace("|", ""), lang) == [each.strip() for each in marked.split("|")]


@pytest.mark.parametrize(
    "marked",
    [
        '"Is the bread ready?" she asked.',
        'He asked, "Is it over?" and left.',
        "The bread (is it fresh?) costs more now.",
        "We sold the flour in the U.K. |It was cheap.",
        "“Is it ready?” Ann asked. |“Stop!” I cried. |“Is it?” |Nobody knew.",
        "'Is it ready?' she asked. |'It's not.'",
        'He said, "I came. |I saw. |I won." |Then he left.',
        'He wrote "Stop. Go back." on the wall (in red. I saw it).',
        'An "open quote runs on. |It hides nothing. |Nor does (this. |Good.',
        "Ms. Smith and J. R. Doe left the U.S. Army at 5 p.m. |We did not.",
        "See Fig. 3 and Ch. 4, e.g. the last page. |Yahoo! is big. |Give it to me. |Dogs bark.",
        "It was new.[1] |It costs $3.50 at www.example.com. |Wait... what?! |Good. 🙂 |Yes",
        "it rained. |we left. |ok?",
        'He asked , " Is it over ? " and left . |" Yes . " |We left too .',
        'Go , " he said . |" Stop . " |" Why ? " |Then he left . / |Yes',
        "He said... Tom left. |Well... |We know. |P.S. Mrs. May called.",
        "Results\n|The parser is faster now.",
        "Results of the second experiment\n|The parser is faster.",
        "Related Work\n|Parsers were slow for many years.\n|2.1 Method\n|We made one that is not.",
        "# A long title for so short a text\n|text follows\n|-----\n|More",
        "1. Open the file\n|2. Click Save",
        "98. Open the file\n|99. Click Save\n|100. Close the window\n|101. Turn it off",
        "999. Open it\n|1000. Close it",
        "1999. |That was the year.",
        '"Is it you?" Anna laughed. |"Go!" Mr. Lee growled softly. |"Why?" |Nobody moved.',
        '"Is it you?" |Anna walked to the door.',
        "It is approx. 5 kg, excl. VAT, or approx. $9. |We won the game. |5 of us left.",
        "- Open the file\n|- Click Save",
        "• Open the file\n|• Click Save",
        "You need:\n|* eggs, which must be\n  very fresh\n|* milk",
        "Do this:\n|a) open the file;\n|b) save it.\n|(iii) Stop. |Then wait.",
        "Step 1: open it\n|Step 2: save it",
        "Shopping list\n|eggs\n|milk\n|bread",
        '"Where?" Tom\'s mother asked. |Well… |No. |Try No. 5.',
        "We met\nJohn in the park.",
        "We spoke to the president of\nFrance",
        "THE SOFTWARE IS PROVIDED AS IS, WITHOUT\nANY WARRANTY OF ANY KIND, EXPRESS OR\nIMPLIED.",
    ],
)
def test_english(marked):
    check_ends(marked)


@pytest.mark.parametrize(
    "lang, marked",
    [
        ("de", "Im 19. Jahrhundert kam z. B. der 2. Zug. |Er wurde 3. |Dann ging er. |„Ja.“ |Gut."),
        ("de", "»Kommst du?« fragte er. |»Nein.« |Er ging."),
        ("es", "Vino el Sr. Pérez. |¿Qué tal? |¡Bien! |Dijo ¿qué? y salió."),
        ("fr", "Il part. |« Tu viens ? » dit-il. |« Oui. » |M. Dupont vient\xa0? |Non."),
        ("hi", "वह आया। |डॉ. राम आए। |क्या हम गए?"),
        ("ar", "هل جاء؟ |نعم، جاء. |ثم ذهب"),
        ("el", "Τι κάνεις; |Καλά."),
        ("zh", "他来了。|“我们走吧。|好吗？”他问。|价格是3.5元！|好"),
        ("zh", "结果\n|这个分析器现在比以前快了很多，而且\n也比以前准确了很多。|我们很高兴。"),
        ("yo", "Ó dé. |A lọ."),
        ("xx", "It rained. |Mr. Li left. |هل جاء؟ |वह आया। |Ja."),
    ],
)
def test_other_languages(lang, marked):
    check_ends(marked, lang)


def test_titles_one_a_line():
    rng, words = random.Random(0), [x for x in SAMPLE.read_text().split() if x.isalpha()]
    titles = [" ".join(rng.sample(words, rng.randint(4, 16))).capitalize() for _ in range(67)]
    titles += ["U.S. wins in Vol. 2", "Who pays?"]
    assert split("\n".join(titles)) == titles


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r\r\n"])
def test_wrapped_prose_is_as_unwrapped(end):
    for text in NAMES, " ".join(SAMPLE.read_text().split()):
        expected = split(text)
        for width in range(25, 100, 3):
            wrapped = end.join(textwrap.wrap(text, width, break_on_hyphens=False))
            assert [" ".join(each.split()) for each in split(wrapped)] == expected


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from([*' \n\n."?()-。', "The", " a", "1. ", " Ann", "Mr."]), max_size=40)
)
def test_a_paragraph_alone_has_the_sentences_of_its_file(parts):
    text = "".join(parts).strip()
    alone = [x for _, part in passages(blank("en"), io.StringIO(text)) for x in split(part)]
    assert alone == split(text)


def test_partly_marked_starts_are_kept_and_filled_in(nlp):
    doc = nlp.make_doc("We came; we saw. It rained. So we left. Good.")
    doc[3].is_sent_start, doc[9].is_sent_start = True, False
    found = [sentence.text for sentence in nlp(doc).sents]
    assert found == ["We came;", "we saw.", "It rained. So we left.", "Good."]
    check(doc)


def test_a_doc_with_no_language():
    doc = Doc(spacy.vocab.Vocab(), words=["It", "rained", ".", "We", "left", "."])
    assert [sentence.span.start for sentence in split_sentences(doc)] == [0, 3]


def test_the_benchmark():
    [tree] = read_trees("(S (`` ``) (VB Do) (RB n't) (VB pay) ($ $) (CD 5) (. .) ('' ''))")
    assert write_sentence(tree) == '"Don\'t pay $5."'
    assert score(lambda _: [0, 3, 4, 7], [["Aa", "Bbb", "C", "D", "E"]]) == [
        "66.7",
        "50.0",
        "57.1",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "He was ill. |Doctors came.",
        "I love art. |Museums are free.",
        "That is OK. |Bob can wait.",
        "See fig. A and art. IV for the rest.",
        "Goals: 3. |They won.",
        "Steps: 1. Open it. |2. Save it.",
        "About us\n|Acme has made anvils since the war.",
        "What we do\n|Engineers build bridges for us.",
        "apples\n|pears\n|plums\n|figs",
    ],
)
def test_short_words_and_numbers_may_end_a_sentence(marked):
    check_ends(marked)
