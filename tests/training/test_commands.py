"""The project's other commands, run for a few steps. They are called in this process, for speed."""

import json
import shlex
import shutil
import sys

import pytest
import spacy
from weasel.util import load_project_config

from project.scripts.__main__ import main
from spacy_parserker.encoders.delta import layer_of
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.running import run_function
from spacy_parserker.treebanks.penn import read_treebank

from ..components.test_labelled import TREES
from ..invariants import check
from ..tiny import ROOT, make_language_model

SMALL = "components.transformer.model.layers=2"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "project", tmp_path / "project")
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "trees.mrg").write_text("\n".join(TREES))
    monkeypatch.chdir(tmp_path)

    def run(name, **variables):
        overrides = {f"vars.{key}": value for key, value in variables.items()}
        commands = load_project_config(tmp_path, overrides=overrides)["commands"]
        [[line]] = [command["script"] for command in commands if command["name"] == name]
        monkeypatch.setattr(sys, "argv", shlex.split(line)[2:])
        with pytest.raises(SystemExit) as stop:
            run_function(main)
        assert not stop.value.code
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_three_stages(run, tiny_encoder, tmp_path, lang):
    settings = f"{SMALL} teacher.teachers.grammar.seed=1"
    if lang == "en":
        model = make_language_model(tmp_path / "lm", tiny_encoder)
        settings += f" vars.language_model={model} vars.revision=null"
    shared = {"corpus": "project/sample.txt", "lang": lang, "encoder": tiny_encoder, "steps": 2}
    run("train", set=SMALL, **shared)
    assert "goes without it" in run("teach", set=settings, **shared)
    run("distil", set=SMALL, **shared)
    assert len(read_treebank([tmp_path / "training/taught.mrg"])) > 10
    student = spacy.load("training/student")
    check(student("It rained, so we left."))
    assert student.lang == lang


def test_train_labelled(run, tiny_encoder, make_nlp):
    run("train-labelled", corpus="trees.mrg", encoder=tiny_encoder, steps=3, set=SMALL)
    run("export", output="training/labelled")
    doc = make_nlp(pretrained="training/export")("The boat sank.")
    assert set(doc[:]._.labels) <= {"S", "NP", "VP", "PP", "SBAR", "PRN"} and doc[:]._.labels


def test_the_penn_config_tunes_the_whole_encoder(run, tiny_encoder):
    config = "project/configs/penn.cfg"
    run("train-labelled", corpus="trees.mrg", encoder=tiny_encoder, steps=3, labelled_config=config)
    model = ParserModel.load("training/labelled")
    tuned = {layer_of(name) for name in model.delta.to_half()}
    assert tuned == set(range(-1, model.encoder_id.layers))  # The embeddings are layer -1.


@pytest.mark.parametrize(
    "parser, variables",
    [
        ("ccm", {"corpus": "trees.mrg", "tags": "gold"}),
        ("prpn", {"set": "epochs=1 hidden=8"}),
        ("branching", {"set": "direction=left"}),
    ],
)
def test_train_classic(run, parser, variables, tmp_path):
    for _ in range(2):
        run(f"train-{parser}", **variables)
    nlp = spacy.load(f"training/{parser}")
    doc = spacy.tokens.Doc(nlp.vocab, words=["We", "ate", "it"], tags=["PRP", "VBD", "PRP"])
    assert len(nlp(doc)._.constituents) == 5
    assert (tmp_path / f"training/{parser}.previous/config.cfg").exists()


def test_compare(run, tiny_model, tmp_path):
    assert "| PRPN, original decoder |" in run("compare", treebank="trees.mrg", models=tiny_model)
    assert len(json.loads((tmp_path / "training/results/scores.json").read_text())) == 10


def test_an_experiment_is_not_run_twice(run, tiny_encoder, tmp_path):
    variables = {
        "treebank": "trees.mrg",
        "encoder": tiny_encoder,
        "seeds": 1,
        "experiment": "order",
    }
    first, second = (run("experiments", set=f"{SMALL} vars.steps=2", **variables) for _ in "12")
    table = (tmp_path / "training/results/order.md").read_text()
    assert table in first and table in second and len(table.splitlines()) == 4
    assert "right-branching" in first and "right-branching" not in second
    assert (tmp_path / "training/results/order.svg").exists()
