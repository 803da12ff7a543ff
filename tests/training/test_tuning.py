"""A real encoder, tuned for a few steps, in every place where a model is kept."""

import pytest
import spacy

from project.scripts.commands import export
from project.scripts.stages import starting_from
from project.scripts.variables import Variables
from spacy_parserker import transformer_config
from spacy_parserker.indexes.indexing import Indexer
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.training import run

from ..components.test_labelled import TREES
from ..invariants import nodes
from ..tiny import ROOT, SAMPLE

ENCODER = "components.transformer.model"
TEXT = SAMPLE.read_text().split("\n\n")[0]


def train(folder, trees, settings):
    folder.mkdir()
    (folder / "trees.mrg").write_text(trees)
    own = {"paths.train": str(folder / "trees.mrg"), "vars.steps": 3}
    own |= {f"{ENCODER}.frozen_layers": 2, f"{ENCODER}.precision": "fp32"}
    run.train(ROOT / "project/configs/tuned.cfg", folder / "model", own | settings)
    return folder / "model"


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    name, revision, layers, *_ = ParserModel.load("en_small").encoder_id
    settings = {f"{ENCODER}.name": name, f"{ENCODER}.revision": revision}
    settings |= {f"{ENCODER}.layers": layers, "components.parserker.hidden_width": 128}
    return train(tmp_path_factory.mktemp("tuned") / "run", "\n".join(TREES), settings)


@pytest.fixture(scope="module")
def exported(pipeline):
    export(Variables("export", model=str(pipeline), output=pipeline.parent / "export"))
    return pipeline.parent / "export"


@pytest.fixture(scope="module")
def expected(pipeline):
    doc = spacy.load(pipeline)(TEXT)
    return nodes(doc), [span._.code for span in doc._.constituents]


def gives(nlp, expected):
    doc = nlp(TEXT)
    return (nodes(doc), [span._.code for span in doc._.constituents]) == expected


def test_the_export_is_small_and_gives_the_same_trees(exported, expected, make_nlp):
    model = ParserModel.load(exported)
    assert size(exported) < sum(x.nbytes for x in model.encoder.engine.weights.values()) / 10
    assert model.encoder_id.base == ParserModel.load("en_small").encoder_id.fingerprint
    assert gives(make_nlp(pretrained=str(exported)), expected)


@pytest.mark.parametrize("save_encoder", [True, False])
@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.filterwarnings("error::spacy_parserker.errors.ParserkerWarning")
def test_pipelines_save_base_and_delta(
    exported, expected, make_nlp, tmp_path, shared, save_encoder
):
    config = transformer_config(str(exported))
    config["model"]["save_encoder"] = save_encoder
    before = [("transformer", config)] * shared
    make_nlp(*before, pretrained=str(exported), save_encoder=save_encoder).to_disk(tmp_path)
    assert (size(tmp_path) > 10 * size(exported)) == save_encoder
    assert gives(spacy.load(tmp_path), expected)


def test_an_index_copies_the_delta(exported, tmp_path):
    manifest = Indexer(str(exported), gpu=False).build([SAMPLE], tmp_path / "index")
    copy = ParserModel.load(tmp_path / "index/model")
    assert copy.fingerprint == manifest.fingerprint
    assert copy.encoder.identity == ParserModel.load(exported).encoder_id


def test_training_goes_on_from_a_tuned_model_with_other_labels(exported, tmp_path, capsys):
    trees = "(SENT (sn (d El) (n barco)) (sv (v llegó) (adv ayer)))"
    model = train(tmp_path / "run", trees, starting_from(str(exported)))
    assert capsys.readouterr().out.split("seconds\n")[1].splitlines()[0].split()[0] == "3"
    assert {span.label_ for span in spacy.load(model)(TEXT)._.constituents} <= {
        "SENT",
        "sn",
        "sv",
        "",
    }
    first, second = (ParserModel.load(x).delta.tensors for x in (exported, model))
    name = "encoder.layer.3.output.dense.weight:up"
    assert 0 < (first[name] - second[name]).norm() < 2 * first[name].norm()
