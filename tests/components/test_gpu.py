import pytest
import spacy
import torch
from thinc.api import Adam
from thinc.compat import has_cupy_gpu
from torch.profiler import ProfilerActivity, profile

from spacy_parserker import train
from spacy_parserker.chart import Chart
from spacy_parserker.model.parser import ParserModel

from ..invariants import check, nodes
from ..tiny import ROOT, SAMPLE

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs a GPU and CuPy")
TEXT = SAMPLE.read_text()


@pytest.fixture
def gpu():
    spacy.require_gpu()
    yield
    spacy.require_cpu()


@pytest.fixture
def cpu_doc(make_nlp):
    return make_nlp()(TEXT)


def test_everything_stays_on_the_gpu(cpu_doc, gpu, make_nlp, monkeypatch):
    seen, best = [], Chart.best
    monkeypatch.setattr(Chart, "best", lambda chart: seen.append(chart) or best(chart))
    nlp = make_nlp()
    doc = nlp(TEXT)
    check(doc)
    assert nodes(doc) == nodes(cpu_doc)
    assert [chart._backend.__name__ for chart in seen] == ["spacy_parserker.chart.gpu"]
    with profile(activities=[ProfilerActivity.CUDA]) as profiler:
        list(nlp.pipe(["It rained.", "We ate."]))
        torch.cuda.synchronize()
    assert nlp.get_pipe("parserker").load_model().encoder.device.type == "cuda"
    assert sum("DtoH" in event.name for event in profiler.events()) == 2  # Probabilities and nodes.


def test_mixed_precision(cpu_doc, gpu, make_nlp):
    doc = make_nlp(precision="fastest")(TEXT)
    check(doc)
    exact, rough = ({node[:2] for node in nodes(each)} for each in (cpu_doc, doc))
    assert len(exact & rough) > 0.9 * len(exact)
    assert nodes(doc) != nodes(cpu_doc)


@pytest.mark.parametrize("encoder", [{}, {"frozen_layers": 0, "precision": "bf16"}])
def test_trains_saves_and_loads(gpu, make_trainable, tmp_path, encoder):
    nlp, examples = make_trainable(encoder, objective={"prior": 0.0})
    optimizer = Adam(0.003)
    losses = [nlp.update(examples, sgd=optimizer)["parserker"] for _ in range(40)]
    assert sum(losses[-5:]) < 0.9 * sum(losses[:5])
    assert nlp.get_pipe("parserker").load_model().network.shared.mean.is_cuda
    nlp.to_disk(tmp_path)
    assert nodes(spacy.load(tmp_path)(TEXT)) == nodes(nlp(TEXT))


def test_arcs_and_labels_are_those_of_the_cpu(gpu):
    model = ParserModel.load(ROOT / "tests/fixtures/v5/labelled")
    sentences = [line.split() for line in ("A boat came with oars .", "We tried not to sell it")]
    expected, found = model.parse(sentences), model.to("cuda").parse(sentences)
    assert [(x.arcs, x.labels) for x in found] == [(x.arcs, x.labels) for x in expected]


def test_adapts(gpu, tmp_path):
    tree = "(S (NP (DT The) (NML (JJ red) (NN boat)) (NN price)) (VP (VBD sank)) (. .))"
    (tmp_path / "a.mrg").write_text(f"{tree}\n" * 8)
    source = ROOT / "tests/fixtures/v4/adapted"
    out = train(tmp_path / "a.mrg", tmp_path / "out", source=source, steps=10, gpu=True)
    nlp = spacy.blank("en")
    parser = nlp.add_pipe("parserker", config={"pretrained": str(out)})
    assert nlp("The red boat price sank.")[:]._.parse_string == tree
    assert parser.load_model().device.type == "cuda"
