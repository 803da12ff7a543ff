"""Other people's machines, through stand-ins that enforce their rules."""

import shlex
import shutil
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
import spacy
import torch
from huggingface_hub import get_session
from spacy.cli.debug_data import debug_data
from spacy.tokens import Doc
from spacy.util import load_config, load_model_from_config
from thinc import compat
from torch.utils._python_dispatch import TorchDispatchMode
from weasel.util import load_project_config

from project.scripts import commands
from project.scripts.__main__ import COMMANDS, main
from project.scripts.variables import Variables
from spacy_parserker import running, transformer_config
from spacy_parserker.benchmarks import device
from spacy_parserker.chart import PRUNED, Chart, backends, cpu_kernels, reference
from spacy_parserker.components import pipelines, transformer
from spacy_parserker.devices import to_device
from spacy_parserker.encoders import delta, onednn, other_families
from spacy_parserker.encoders.download import download_base
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.indexes import distributed
from spacy_parserker.model import decoding
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.training import run, teaching
from spacy_parserker.treebanks.brackets import write_tree

from .invariants import check, nodes
from .tiny import ROOT, SAMPLE, load_encoder, make_encoder, make_model

TEXT = "The ferry leaves at seven. They stand near the rail."


def test_the_device_benchmark_runs():
    small = {"hidden_size": 16, "intermediate_size": 32, "num_attention_heads": 2}
    tables = list(device.report("cpu", 6, device.ROBERTA | small | {"num_hidden_layers": 1}, 1))
    assert len(tables) == 3 and "| 6 | 6 |" in tables[0]


def test_a_training_step_hashes_nothing(make_trainable, monkeypatch):
    nlp, examples = make_trainable({"frozen_layers": 0})
    monkeypatch.setattr(delta.Delta, "fingerprint", None)
    optimizer = nlp.create_optimizer()
    assert all(nlp.update(examples, sgd=optimizer)["parserker"] for _ in range(2))


def test_transformers_fetches_no_kernels(tmp_path):
    engine = load_encoder(make_encoder(tmp_path, "distilbert")).engine
    asked = {}
    spy = SimpleNamespace(
        from_pretrained=lambda _, **x: asked.update(x) or (engine._model, {"missing_keys": []})
    )
    other_families.load_quietly(spy, "name")
    assert asked["use_kernels"] is False


@pytest.fixture
def gpus(monkeypatch):
    """A machine with CUDA. Gives the numbers of the GPUs that were chosen."""
    chosen = []
    monkeypatch.setattr(compat, "has_cupy_gpu", True)
    monkeypatch.setattr(compat, "has_torch_cuda_gpu", True)
    monkeypatch.setattr(spacy, "prefer_gpu", lambda number=0: chosen.append(number) or True)
    current = lambda: torch.device("cuda", chosen[-1]) if chosen else torch.device("cpu")  # noqa: E731
    monkeypatch.setattr(transformer, "get_torch_default_device", current)
    return chosen


def test_a_gpus_number_holds_for_teachers_and_evaluate(gpus, monkeypatch, tmp_path):
    with pytest.raises(ParserkerError, match="missing.txt"):
        settings = {"paths.train": "missing.txt", "paths.model": "en"}
        teaching.teach(ROOT / "project/configs/imitate.cfg", tmp_path / "out", settings, gpu=1)
    assert pipelines.choose_device(True) and gpus == [1]
    monkeypatch.setattr(commands.cli, "evaluate", lambda *_, gpu: pipelines.choose_device(gpu))
    commands.evaluate(Variables("evaluate", model="en", treebank="trees.mrg", gpu=2))
    assert gpus == [1, 2]


def test_mps_is_used_only_when_asked_for(gpus, monkeypatch):
    monkeypatch.setattr(compat, "has_cupy_gpu", False)
    assert [pipelines.choose_device(None), pipelines.choose_device(True)] == [False, True]


@pytest.mark.parametrize("missing", ["has_cupy_gpu", "has_torch_cuda_gpu"])
def test_workers_take_the_cpu_unless_cupy_and_torch_have_the_gpu(gpus, monkeypatch, missing):
    monkeypatch.setattr(compat, missing, False)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    runner, started = distributed.LocalRunner(), []
    runner._run = lambda arguments, workers, _: started.append((arguments[-1], workers)) or []
    list(runner(("folder", None), [{}] * 5))
    assert started == [(False, 3)] and not gpus


@pytest.mark.parametrize("gpu", [None, True, False])
def test_a_clusters_worker_needs_its_gpu_only_if_asked(monkeypatch, gpu):
    ray = MagicMock(cluster_resources=lambda: {"GPU": 1, "CPU": 2})
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setitem(sys.modules, "ray.data", ray.data)
    monkeypatch.setattr(distributed, "find_spec", lambda _: True)
    distributed.RayRunner("auto")._run(("folder", gpu), [{}])
    assert ray.data.from_items().map.call_args.kwargs["fn_constructor_args"][-1] is gpu


def test_cupy_with_a_cpu_build_of_torch(gpus, monkeypatch, make_nlp, nlp):
    monkeypatch.setattr(compat, "has_torch_cuda_gpu", False)
    with pytest.raises(ParserkerError, match="CUDA build of PyTorch"):
        pipelines.choose_device(True)
    spacy.prefer_gpu()
    assert nodes(make_nlp()(TEXT)) == nodes(nlp(TEXT))


def test_copies_wait_on_mps(monkeypatch):
    monkeypatch.setattr(torch.Tensor, "to", lambda _, device, non_blocking: non_blocking)
    assert [to_device(torch.ones(1), torch.device(x)) for x in ("cuda", "mps")] == [True, False]
    sources = (ROOT / "spacy_parserker").rglob("*.py")
    assert [x.name for x in sources if "non_blocking" in x.read_text("utf-8")] == ["devices.py"]


def test_a_labelled_model_needs_no_float64(monkeypatch):
    class NoDoubles(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            result = function(*args, **kwargs or {})
            assert getattr(result, "dtype", None) != torch.float64, function
            return result

    tokens = [["The", "boat", "that", "we", "built", "sank", "."]]
    [expected] = ParserModel.load("en_labelled").parse(tokens)
    model = ParserModel.load("en_labelled")
    monkeypatch.setattr(torch.Tensor, "is_mps", True, raising=False)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False, raising=False)
    monkeypatch.setattr("spacy_parserker.chart.interface.choose_backend", lambda *_: reference)
    with NoDoubles():
        assert write_tree(model.parse(tokens)[0]) == write_tree(expected)


def test_triton_with_no_compiler_warns_once(monkeypatch):
    def fail(*_):
        raise RuntimeError("Failed to find C compiler.")

    kernels = {".gpu": SimpleNamespace(best_trees=fail), ".reference": reference}
    monkeypatch.setattr(backends, "import_module", lambda name, _: kernels[name])
    monkeypatch.setattr(backends, "find_spec", lambda _: True)
    monkeypatch.setattr(
        backends,
        "torch",
        SimpleNamespace(
            zeros=lambda *x, device: torch.zeros(*x), full=lambda *x, device: torch.full(*x)
        ),
    )
    with pytest.warns(ParserkerWarning, match="C compiler.*gcc") as caught:
        found = [backends.choose_backend("auto", torch.device("cuda:7")) for _ in range(2)]
    assert found == [reference] * 2 and len(caught) == 1


@pytest.mark.parametrize(
    "written, meant",
    [
        ("C:/my data/a.txt",) * 2,
        (r"C:\\data\\new.txt", r"C:\data\new.txt"),
        (r"a\u0024-\u002d.txt", "a$--.txt"),
    ],
)
def test_the_workflow_on_windows(monkeypatch, written, meant):
    """Weasel splits commands in this way there, which leaves their quotes on."""
    project = load_project_config(ROOT, overrides={"vars.corpus": written})
    scripts = {x["name"]: shlex.split(x["script"][0], posix=False) for x in project["commands"]}
    assert all(line[2] == "project.scripts" and line[3] in COMMANDS for line in scripts.values())
    seen = {}
    monkeypatch.setattr(run, "train", lambda config, output, settings, gpu: seen.update(settings))
    monkeypatch.setattr(sys, "argv", scripts["train"][2:])
    windows = SimpleNamespace(platform="win32", argv=sys.argv, exit=sys.exit)
    monkeypatch.setattr(running, "sys", windows)
    with pytest.raises(SystemExit) as stop:
        running.run_function(main)
    assert not stop.value.code and (seen["paths.train"], seen["nlp.lang"]) == (meant, "en")


@pytest.fixture
def no_network(monkeypatch):
    """Every request fails as a dropped connection does, before it leaves the process."""
    requests, library = [], sys.modules[type(get_session()).__module__.partition(".")[0]]

    def drop(client, request, **_):
        requests.append(request)
        raise library.RemoteProtocolError("Server disconnected")

    ParserModel.load("en_small").encoder  # noqa: B018 (It fills the cache.)
    monkeypatch.setattr(library.Client, "send", drop)
    monkeypatch.setattr("time.sleep", lambda _: None)
    return requests


def test_a_cached_model_makes_no_request(no_network, monkeypatch, capsys):
    from spacy_parserker.cli.download import download

    download(["en_small"])
    name, revision, *_ = ParserModel.load("en_small").encoder_id
    assert other_families.download_tokenizer(name, revision)[1]["mask"] == 103
    assert "en_small is ready" in capsys.readouterr().out and not no_network


def test_a_dropped_connection_is_one_line(no_network):
    with pytest.raises(ParserkerError, match="Cannot load the encoder.*parserker download"):
        download_base("FacebookAI/roberta-base", "0" * 40, 1)
    assert no_network


def test_numba_with_nowhere_to_cache():
    space = {}
    exec(compile("def add(x): return x + 1", "/no/such/folder/kernels.py", "exec"), space)
    assert cpu_kernels.kernel(space["add"])(1) == 2


@pytest.mark.skipif(not onednn.has_floats(), reason="needs an x86 processor")
def test_onednn_meets_few_sizes(nlp, monkeypatch):
    sizes, real = set(), onednn.float_linear
    monkeypatch.setattr(
        onednn, "float_linear", lambda x, *rest: sizes.add(len(x)) or real(x, *rest)
    )
    model = ParserModel.load(nlp.get_pipe("parserker").pretrained)
    for n in range(1, 61):
        model.parse([["the"] * n])
    assert sizes == set(range(8, 65, 8))
    assert len({len(onednn.pad_rows(torch.zeros(n, 1))) for n in range(1, 1025)}) == 40


def test_a_sourced_parser_is_saved_with_its_encoder(make_nlp, tmp_path):
    model = make_model(tmp_path / "source/model", make_encoder(tmp_path / "source/encoder"))
    first, second = (
        make_nlp(("transformer", transformer_config(model)), pretrained=model),
        spacy.blank("en"),
    )
    first.to_disk(tmp_path / "first")
    first.get_pipe("transformer").to_bytes()
    second.add_pipe("parserker", source=first)
    second.to_disk(tmp_path / "second")
    shutil.rmtree(tmp_path / "source")
    assert nodes(spacy.load(tmp_path / "second")(TEXT)) == nodes(first(TEXT))


def test_a_modernbert_pipeline_loads(make_nlp, tmp_path):
    ids = {"bos_token_id": 0, "eos_token_id": 2, "cls_token_id": 0, "sep_token_id": 2}
    encoder = make_encoder(tmp_path / "encoder", "modernbert", **ids)
    nlp = make_nlp(pretrained=make_model(tmp_path / "model", encoder))
    nlp.to_disk(tmp_path / "saved")
    assert nodes(spacy.load(tmp_path / "saved")(TEXT)) == nodes(nlp(TEXT))


def test_spacy_debug_data(tiny_encoder, tmp_path, capsys):
    (tmp_path / "text.txt").write_text(SAMPLE.read_text() * 4)
    encoder = "components.transformer.model"
    settings = {"paths.train": str(tmp_path / "text.txt"), f"{encoder}.name": tiny_encoder}
    config = ROOT / "project/configs/cpu.cfg"
    debug_data(config, config_overrides=settings | {f"{encoder}.layers": 2}, silent=False)
    assert "Corpus is loadable" in capsys.readouterr().out
    chinese = load_model_from_config(
        load_config(config, settings | {"nlp.lang": "zh"}), auto_fill=True
    )
    assert len(chinese.make_doc("报纸")) == 2


def test_penn_slashes_are_undone(nlp):
    tree = nlp(Doc(nlp.vocab, words=["1\\/2", "cup"], tags=["CD", "NN"]))[:]._.parse_string
    assert "(CD 1/2)" in tree


def test_pruned_spans_are_skipped_with_no_change_to_the_result():
    torch.manual_seed(0)
    pairs, spans = torch.randn(1, 9, 9, 16), torch.zeros(1, 10, 10)
    spans[0, :, :9][torch.ones(10, 9, dtype=torch.bool).triu(4)] = 2 * PRUNED
    ours, theirs = (Chart([9], pairs=pairs, spans=spans, backend=x) for x in ("numba", "reference"))
    assert torch.equal(torch.stack(ours.best()), torch.stack(theirs.best()))
    torch.testing.assert_close(ours.span_marginals, theirs.span_marginals, atol=1e-5, rtol=0)


def test_a_pruned_sentence_keeps_a_users_wide_span(make_nlp, monkeypatch):
    monkeypatch.setattr(decoding, "PRUNED_LENGTH", 20)
    monkeypatch.setattr(decoding, "WIDEST", 5)
    nlp = make_nlp(brackets="mine")
    doc = nlp.make_doc(" ".join(word for word in SAMPLE.read_text().split()[:45] if word.isalpha()))
    doc.spans["mine"] = [doc[3:20]]
    check(nlp(doc))
    assert {span.end for span in doc._.constituents if len(span) > 5} == {20, len(doc)}


def test_classic_parsers_are_never_pruned(monkeypatch):
    monkeypatch.setattr(decoding, "PRUNED_LENGTH", 4)
    monkeypatch.setattr(decoding, "WIDEST", 2)
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker_branching", config={"direction": "left"})
    assert {span.start for span in nlp("the " * 9)._.constituents if len(span) > 1} == {0}


def test_an_encoder_from_a_folder_that_has_gone_is_kept(make_nlp, tmp_path):
    model = make_model(tmp_path / "source/model", make_encoder(tmp_path / "source/encoder"))
    nlp = make_nlp(pretrained=model, save_encoder=False)
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "source")
    spacy.load(tmp_path / "saved").to_disk(tmp_path / "saved")
    own = str(tmp_path / "saved/parserker")
    shared = make_nlp(("transformer", transformer_config(own)), pretrained=own)
    assert nodes(spacy.load(tmp_path / "saved")(TEXT)) == nodes(shared(TEXT)) == nodes(nlp(TEXT))


def test_a_trained_parser_is_not_saved_without_its_transformer(make_trainable, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", source=make_trainable()[0])
    with pytest.raises(ParserkerError, match="Source that too"):
        nlp.to_disk(tmp_path)
