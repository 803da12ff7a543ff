import csv
import io
import json
from functools import cache
from pathlib import Path

import pytest

from spacy_parserker.components import pipelines
from spacy_parserker.corpus.extracting import COLUMNS, extract_rows
from spacy_parserker.corpus.streaming import BATCH_CHARACTERS
from spacy_parserker.documents.reading import Document, Reading

load_once = cache(pipelines.load_pipeline)


@pytest.fixture
def extract(cli, monkeypatch):
    monkeypatch.setattr(pipelines, "load_pipeline", load_once)
    return lambda *arguments, **options: cli("extract", "-m", "en_labelled", *arguments, **options)


def test_csv_is_safe_in_a_spreadsheet(extract):
    records = [{"id": "=1+1", "text": "@zoë did not buy apples or pears."}, {"text": "Hello!"}]
    Path("a.jsonl").write_text("\n".join(map(json.dumps, records)))
    printed = extract("a.jsonl")
    [row] = csv.DictReader(io.StringIO(printed))
    assert [row[x] for x in ("document", "nsubj", "obj")] == ["'=1+1", "'@zoë", "apples | pears"]
    assert [row[x] for x in ("start", "negated", "auxiliaries")] == ["13", "True", "did"]
    assert row["text"].startswith("'@") and row["sentence"].startswith("'@")
    extract("a.jsonl", "--output", "out.csv")
    assert Path("out.csv").read_bytes() == printed.encode("utf-8-sig")
    assert extract("--text", "") == ",".join(COLUMNS) + "\n"


@pytest.mark.parametrize(
    "name, text, options",
    [
        ("a.txt", "  Hello.\n\n\nShe said\nthat dogs chase cats.", []),
        ("a.txt", "Hello .\n\n She  said that\tdogs   chase cats .", ["--tokenized"]),
        ("a.txt", "Hello.\n\n  She said that dogs chase cats.", ["--lines"]),
        ("a.md", "# Hello\n\nShe *said* that **dogs** [chase](http://a.b) cats.", []),
    ],
)
def test_offsets_are_the_documents(extract, name, text, options):
    Path(name).write_text(text)
    extract(name, *options, "--output", "out.jsonl")
    said, chase = map(json.loads, Path("out.jsonl").read_text().splitlines())
    parts = [said, chase, *chase["arguments"]]
    assert [text[x["start"] : x["end"]] for x in parts] == ["said", "chase", "dogs", "cats"]
    assert (chase["document"], chase["governor_start"]) == (name, said["start"])
    assert text[chase["sentence_start"] :].startswith("She") and not chase["plain"]


def test_a_row_comes_before_the_next_batch_is_read():
    nlp, prefix = load_once("en_labelled", None, None, False)

    def documents():
        yield Document(["It rained."])
        yield Document(["It" + " " * BATCH_CHARACTERS + "snowed."])
        raise AssertionError("It read too far.")

    assert next(extract_rows(nlp, prefix, documents(), Reading(lines=True)))["text"] == "It rained"


def test_an_unlabelled_model_is_refused_before_its_encoder_is_fetched(cli, monkeypatch, capsys):
    monkeypatch.setattr("spacy_parserker.encoders.files.download_known_base", None)
    with pytest.raises(SystemExit, match="no dependencies.*--model en_labelled"):
        cli("extract", "--model", "en", "--text", "It rained.", "--output", "out.csv")
    assert not capsys.readouterr().out and not Path("out.csv").exists()
