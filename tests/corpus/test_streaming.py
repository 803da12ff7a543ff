from itertools import count, islice

from spacy_parserker.corpus import streaming
from spacy_parserker.doc import texts
from spacy_parserker.documents.reading import Document, Reading

from ..tiny import SAMPLE


def test_a_long_paragraph_is_cut_only_between_sentences(nlp, monkeypatch):
    monkeypatch.setattr(texts, "LONGEST", 150)
    words = f"{SAMPLE.read_text()} Ask Mr. Smith.".split()
    lines = [f"{word}\n" for word in words]
    found, text = list(texts.passages(nlp, lines)), "".join(lines)
    assert len(found) > 5 and all(text[at : at + len(part)] == part for at, part in found)
    parts = [s.text.strip() for _, part in found for s in nlp(part).sents]
    assert parts == [s.text.strip() for s in nlp(text).sents]


def test_endless_input_is_parsed_and_leaves_no_words_behind(make_nlp, monkeypatch):
    monkeypatch.setattr(streaming, "BATCH_CHARACTERS", 100)
    nlp, lines = make_nlp(), (f"Item x{i} came.\n" for i in count())
    docs = streaming.parse_stream(nlp, [Document(lines)], Reading(lines=True))
    assert [len(doc._.constituents) for doc in islice(docs, 50)] == [5] * 50
    assert "x49" in nlp.vocab.strings and "x3" not in nlp.vocab.strings
