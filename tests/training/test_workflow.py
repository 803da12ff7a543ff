"""The project itself, run for a few steps."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
from spacy.cli.evaluate import evaluate

from project.scripts import assets
from project.scripts.variables import SAMPLE_TEXT, Variables
from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.penn import read_treebank

from ..invariants import nodes
from ..tiny import ROOT

TREE = "(S (NP (DT The) (NN boat)) (VP (VBD left) (NP (DT the) (NN harbour))) (. .))"


def test_from_raw_text_to_a_package(tiny_encoder, make_nlp, tmp_path):
    shutil.copytree(ROOT / "project", tmp_path / "project")
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "my trees.mrg").write_text(TREE)

    def run(command, **variables):
        flags = [f"--vars.{name}={value}" for name, value in variables.items()]
        line = [sys.executable, "-m", "spacy", "project", "run", command, ".", *flags]
        result = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    settings = "components.transformer.model.layers=2 components.parserker.bits=8"
    log = run("all", encoder=tiny_encoder, steps=3, set=settings, treebank="my trees.mrg")
    assert "Training on the sample text" in log and "best binary tree" in log
    [wheel] = tmp_path.glob("packages/*/dist/*.whl")
    metadata = zipfile.ZipFile(wheel).read("en_parserker-0.1.0.dist-info/METADATA").decode()
    assert "Requires-Dist: spacy-parserker" in metadata.replace("_", "-")

    run("export")
    text, trained = "It rained, so we left.", spacy.load(tmp_path / "training/model")
    exported = make_nlp(pretrained=str(tmp_path / "training/export"))
    assert nodes(exported(text)) == nodes(trained(text))
    assert len(nodes(exported(text))[0][2]) == 2

    run("convert", treebank="my trees.mrg")
    paths = tmp_path / "training/model", tmp_path / "training/gold.spacy"
    evaluate(str(paths[0]), paths[1], tmp_path / "scores.json", gold_preproc=True)
    f1 = json.loads((tmp_path / "scores.json").read_text())["spans_sc_f"]
    assert ["model", f"{100 * f1:.1f}"] in [line.split()[:2] for line in log.splitlines()]


def test_which_text_is_used(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    gum = Path("gum")
    assert Variables("", gum=gum).choose_corpus() == SAMPLE_TEXT
    gum.mkdir()
    for name in "GUM_news_a.ptb", "GUM_fiction_b.ptb":
        (gum / name).write_text(TREE)
    assert [file.name for file in Variables("", gum=gum).choose_corpus().iterdir()] == [
        "GUM_news_a.ptb"
    ]
    assert Variables("", "mine.txt", gum=gum, lang="de").choose_corpus() == Path("mine.txt")
    said = capsys.readouterr().out.splitlines()
    assert ["sample" in said[0], "GUM" in said[1], "mine.txt" in said[2]] == [True] * 3
    with pytest.raises(ParserkerError, match="language de"):
        Variables("", gum=gum, lang="de").choose_corpus()


def test_a_damaged_download_is_noticed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assets.SAMPLE.parent.mkdir()
    assets.SAMPLE.write_text("<html>Not found")
    with pytest.raises(ParserkerError, match="spacy project assets"):
        assets.choose_treebank("")


def test_tagged_news_keeps_words_and_tags_and_no_chunks(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert assets.tagged_news() == []
    assert "spacy project assets" in capsys.readouterr().out
    assets.CONLL.parent.mkdir()
    with zipfile.ZipFile(assets.CONLL, "w") as archive:
        archive.writestr("conll2000/train.txt", "The DT B-NP\nboat NN I-NP\nleft VBD B-VP\n\n")
        archive.writestr("conll2000/test.txt", "Go VB B-VP\n! . O\n\n")
    with pytest.raises(ParserkerError, match="damaged"):
        assets.tagged_news()
    monkeypatch.setitem(
        assets.MD5, assets.CONLL, hashlib.md5(assets.CONLL.read_bytes()).hexdigest()
    )
    assert [
        (x.tokens, x.tags, tuple(y[:3] for y in x.phrases))
        for x in read_treebank(assets.tagged_news())
    ] == [
        (("The", "boat", "left"), ("DT", "NN", "VBD"), ((0, 3, "S"),)),
        (("Go", "!"), ("VB", "."), ((0, 2, "S"),)),
    ]
