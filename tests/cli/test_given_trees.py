"""With no --model, draw and chunk take a treebank's trees as they are."""

import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from spacy_parserker.cli import app
from spacy_parserker.components import pipelines
from spacy_parserker.errors import ParserkerError

TREE = "(S (NP-SBJ (DT The) (NN mill)) (VP (VBZ opens) (NP (NN today))) (. .))"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.mrg").write_text(f"{TREE}\n(NP (NN Flour))")
    return lambda *line: CliRunner().invoke(app, line, catch_exceptions=False).stdout.splitlines()


def test_no_model_is_loaded(run, monkeypatch):
    monkeypatch.setattr(pipelines, "load_pipeline", lambda *_: pytest.fail("A model was loaded."))
    drawn = run("draw", "a.mrg", "--functions", "--heads", "--pattern", "NP < DT")
    assert drawn[:2] == ["S [opens]", "├─NP-SBJ [mill] ◀"] and drawn[-1] == "└─NN Flour"
    assert run("chunk", "a.mrg", "--max-chars", "14") == ["The mill", "opens today .", "Flour"]


def test_text_beside_a_treebank_is_parsed(run, tmp_path, monkeypatch, nlp):
    monkeypatch.setattr(pipelines, "load_pipeline", lambda *_: (nlp, ""))
    (tmp_path / "b.txt").write_text("We ate.")
    assert run("chunk", "b.txt", "a.mrg", "b.txt", "--max-words", "4") == [
        "We ate.", "The mill opens today .", "Flour", "We ate.",
    ]  # fmt: skip


def test_a_model_parses_a_treebank_anew(cli):
    drawn = cli("draw", stdin=TREE)
    assert "mill" in drawn and "NP" not in drawn


@pytest.mark.parametrize("tree", ["(S (NP (PRP She)) (VP (VBD left)))", "[S [NP She] [VP left]]"])
def test_draw_takes_a_tree_as_text(run, tree):
    drawn = " ".join(run("draw", "--text", tree))
    assert re.sub(r"PRP|VBD|\W", "", drawn) == "SNPSheVPleft" and not {*"(["} & {*drawn}


def test_draw_writes_no_text_under_another_ending(run):
    with pytest.raises(ParserkerError, match="t.docx.*--format"):
        run("draw", "a.mrg", "--output", "t.docx")
    run("draw", "a.mrg", "--output", "t.out", "--format", "text")
    assert Path("t.out").read_text("utf-8").startswith("S\n") and not Path("t.docx").exists()
