import csv
import io
import json
import sys

import pytest
from spacy.vocab import Vocab

from spacy_parserker import complexity, read_treebank
from spacy_parserker.analysis.complexity import COLUMNS
from spacy_parserker.cli import main
from spacy_parserker.components.pipelines import load_pipeline
from spacy_parserker.corpus.measuring import measure_documents, write_rows
from spacy_parserker.documents.reading import Document, Reading
from spacy_parserker.errors import ParserkerError

TREES = """(S (NP-SBJ (PRP We)) (VP (VBD left) (SBAR (IN as) (S (NP (PRP it)) (VP (VBD rained))))))
(FRAG (RB Not) (NP (NN today)) (. .))"""


def read_table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def test_a_treebank_needs_no_model(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("spacy_parserker.components.pipelines.load_pipeline", None)
    (tmp_path / "=a,b.mrg").write_text(TREES)
    monkeypatch.setattr(sys, "argv", ["parserker", "measure", "=a,b.mrg"])
    with pytest.raises(SystemExit) as stop:
        main()
    [row] = read_table(capsys.readouterr().out)
    assert not stop.value.code and row.pop("document") == "'=a,b.mrg"
    assert [row[name] for name in ("W", "S", "C", "DC/C")] == ["7", "2", "3", "0.3333"]
    expected = complexity(read_treebank("=a,b.mrg", Vocab()))
    assert {name: float(x) for name, x in row.items()} == pytest.approx(expected, abs=1e-4)


def test_each_document_has_a_row():
    nlp, prefix = load_pipeline("en_labelled")
    texts = {"empty": "", "@two": "It rained.\n\nWe left.", "blank": " ", "x;=1\n": "Go.", "z": ""}
    documents = [Document(text.splitlines(True), id=name) for name, text in texts.items()]
    measured = measure_documents(documents, Reading(), lambda: (nlp, prefix))
    rows = read_table("".join(write_rows(measured)))
    assert [row["document"] for row in rows] == ["empty", "'@two", "blank", "x;=1\n", "z"]
    assert [row["MLS"] for row in rows] == ["", "2.0", "", "1.0", ""]
    assert [*rows[1].values()][1:] == [str(x) for x in complexity(nlp(texts["@two"])).values()]
    assert [*rows[0]] == ["document", *COLUMNS]


def test_a_model_with_no_categories_is_refused(cli, nlp, capsys):
    with pytest.raises(SystemExit, match="en_labelled"):
        cli("measure", "--input-format", "jsonl", stdin=json.dumps({"text": "It rained."}))
    assert not capsys.readouterr().out
    with pytest.raises(ParserkerError, match="en_labelled"):
        complexity(nlp("It rained."))
