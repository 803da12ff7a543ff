"""Awkward texts, each with the result that is owed."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_parserker.errors import ParserkerWarning
from spacy_parserker.model.heads.hashing import HashLayer

from ..invariants import check, nodes, texts
from ..tiny import SAMPLE

seeded = settings(derandomize=True, max_examples=150, deadline=None)
bits_of_text = st.text(max_size=4) | st.sampled_from(
    [
        *" \n\t\xa0.,-()[]\"'“”‘’\\，。\u200b\xad\x00\x1c\u0301🙂",
        "\n\n",
        " boats",
        " a",
        "<mask>",
        "-LRB-",
    ]
)


@seeded
@given(st.lists(bits_of_text, max_size=30).map("".join))
def test_any_text(nlp, text):
    doc = nlp(text)
    assert doc.text == text
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(text)]
    check(doc)


@seeded
@given(
    st.lists(
        st.tuples(bits_of_text.filter(bool), st.booleans(), st.integers(0, 9)),
        min_size=1,
        max_size=30,
    )
)
def test_any_tokens_and_boundaries_are_kept(nlp, short_nlp, tokens):
    words, spaces, dice = map(list, zip(*tokens, strict=True))
    starts = [True] + [die == 9 for die in dice[1:]]
    for pipeline in nlp, short_nlp:
        with warnings.catch_warnings(action="ignore", category=ParserkerWarning):
            doc = pipeline(
                Doc(pipeline.vocab, words=words, spaces=spaces, sent_starts=list(starts))
            )
        assert [(t.text, t.is_sent_start) for t in doc] == list(zip(words, starts, strict=True))
        check(doc)


@pytest.fixture(scope="module")
def short_nlp(make_nlp):
    return make_nlp(max_length=3)


@pytest.mark.parametrize(
    "text",
    [
        "It rained.\n\nWe stayed\nin the house.",
        "  It\trained.   We \xa0 stayed\xa0in\r\nthe\u2003house.\n",
    ],
)
def test_white_space_changes_no_phrase(nlp, text):
    doc, clean = nlp(text), nlp("It rained. We stayed in the house.")
    assert texts(doc) == texts(clean)
    assert [s._.parse_string for s in doc.sents] == [s._.parse_string for s in clean.sents]


@pytest.mark.parametrize(
    "text, sentences",
    [
        ("A title\n\nIt rained\nhard. We left", ["A title", "It rained\nhard.", "We left"]),
        ("One\r\n\r\nTwo\r\rThree\n \nFour\r\nfive", ["One", "Two", "Three", "Four\r\nfive"]),
        ('He left. "Go!" (Now.) Yes', ["He left.", '"Go!"', "(Now.)", "Yes"]),
        (
            "Il part. « Bonjour. » ( Oui ) „Ja.“ Gut",
            ["Il part.", "« Bonjour. »", "( Oui ) „Ja.“", "Gut"],
        ),
        ("Go.\n\n***\n\nStop.", ["Go.", "***", "Stop."]),
    ],
)
def test_sentences(nlp, text, sentences):
    doc = nlp(text)
    assert [sentence.text.strip() for sentence in doc.sents] == sentences
    check(doc)


def test_chinese_characters(make_nlp):
    doc = make_nlp(lang="zh")("他来了。“我们走吧，好吗？”")
    assert [sentence.text for sentence in doc.sents] == ["他来了。", "“我们走吧，好吗？”"]
    assert len(doc._.constituents) == 5 + 11
    check(doc)


def test_docs_with_few_words_among_others(nlp):
    batch = ["It rained hard.", "", "   ", "...", "Yes", "Yes.", "We stayed in."]
    docs = list(nlp.pipe(batch))
    assert [len(doc._.constituents) for doc in docs] == [5, 0, 0, 0, 1, 1, 5]
    assert list(map(nodes, docs)) == [nodes(nlp(text)) for text in batch]
    assert texts(docs[5]) == ["Yes."]
    assert docs[3][:]._.parse_string == "(X (PUNCT ...))"
    assert [doc._.constituents for doc in nlp.pipe(["", ""])] == [[], []]


def test_a_lone_surrogate_is_spacys_to_refuse(nlp):
    with pytest.raises(UnicodeEncodeError):
        nlp("a \ud800 b")


def test_other_spellings_give_the_same_codes(nlp):
    def codes(*words):
        return [span._.code for span in nlp(Doc(nlp.vocab, words=words))._.constituents]

    plain = codes('"', "the", "(", "old", ")", "boat", '"')
    assert codes("``", "the", "-LRB-", "old", "-RRB-", "boat", "''") == plain
    assert codes("“", "the", "(", "old", ")", "boat", "”") == plain


def test_which_tokens_have_leaves(nlp):
    assert "'" in texts(nlp("the girls' coats"))
    assert len(nlp("Later， we ate.")._.constituents) == 5
    assert nlp(Doc(nlp.vocab, words=["Later", "，", "we"]))[1]._.code is None
    assert {"<mask>", "[SEP]"} <= set(texts(nlp(Doc(nlp.vocab, words=["<mask>", "or", "[SEP]"]))))


def test_hyphenated_words_are_nodes(nlp):
    for word in SAMPLE.read_text().split()[:9]:
        found = texts(nlp(f"{word} my in-laws left a state-of-the-art boat"))
        assert {"in-laws", "state-of-the-art"} <= set(found)


def test_a_phrase_with_one_mark_takes_its_partner(nlp):
    words, taken = SAMPLE.read_text().replace(".", "").replace(",", "").split(), 0
    for i in range(0, 100, 5):
        doc = nlp('{} {} "{}," {} ({}) {}'.format(*words[i : i + 6]))
        for span in doc._.constituents:
            assert span.text.count('"') != 1 and span.text.count("(") == span.text.count(")")
            taken += span.text.endswith(',"')
    assert taken


def test_long_sentences_and_tokens_are_parsed_whole(nlp):
    doc = nlp(Doc(nlp.vocab, words=["boats", ","] * 600))
    assert len(doc._.constituents) == 1199 and doc[:]._.code is not None
    assert doc[:]._.parse_string.count(" boats)") == 600
    assert len(nlp(f"a {'x' * 5000} b")._.constituents) == 5


def test_a_sentence_over_the_limit_is_parsed_in_parts(make_nlp):
    nlp = make_nlp(max_length=150)
    with pytest.warns(ParserkerWarning, match="max_length") as caught:
        doc, _ = nlp("boats " * 70 + ", " + "a well-built boat " * 100), nlp("boats " * 200)
    assert len(caught) == 1
    root = doc._.constituents[0]
    assert (root._.code, root.label_, len(root)) == (None, "", len(doc))
    assert root._.children[0].text == " ".join(["boats"] * 70)
    assert texts(doc).count("well-built") == 100
    check(doc)


def test_charts_keep_to_their_budget(make_nlp, monkeypatch):
    shapes, forward = [], HashLayer.forward

    def spy(layer, vectors, lengths):
        shapes.append((len(lengths), max(lengths)))
        return forward(layer, vectors, lengths)

    monkeypatch.setattr(HashLayer, "forward", spy)
    make_nlp(max_cells=900)("It rained hard. " * 150 + "boats " * 80)
    assert shapes == [(100, 3), (50, 3), (1, 80)]
