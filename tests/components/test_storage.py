"""Trees and pipelines that are stored, copied or sent to other processes."""

import json
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_parserker import transformer_config
from spacy_parserker.errors import ParserkerError, ParserkerWarning

from ..invariants import check, nodes
from ..tiny import SAMPLE, make_encoder, make_model

TEXTS = SAMPLE.read_text().split("\n\n")
FIXTURES = Path(__file__).parents[1] / "fixtures"


def through_docbin(doc):
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))


@pytest.mark.parametrize(
    "store",
    [
        lambda doc: Doc(doc.vocab).from_bytes(doc.to_bytes()),
        through_docbin,
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
        lambda doc: Doc.from_docs([s.as_doc(copy_user_data=True) for s in doc.sents]),
    ],
    ids=["bytes", "DocBin", "pickle", "copy", "as_doc and from_docs"],
)
def test_trees_survive(nlp, store):
    doc = nlp(TEXTS[0])
    again = store(doc)
    assert nodes(again) == nodes(doc)
    check(again)


def test_stale_records_are_ignored(nlp):
    first, second = nlp("We ran. It sank."), nlp("He sat. We left.")
    parts = [next(first.sents), list(second.sents)[1]]
    joined = Doc.from_docs([part.as_doc(copy_user_data=True) for part in parts])
    assert [s._.parse_string for s in joined.sents] == [part._.parse_string for part in parts]
    with pytest.raises(ParserkerError, match="not been parsed"):
        _ = first[1:4].as_doc(copy_user_data=True)._.constituents
    with pytest.warns(ParserkerWarning, match="Part of this Doc has no tree"):
        assert len(first[:5].as_doc(copy_user_data=True)._.constituents) == 3


@pytest.mark.parametrize("batch_size", [1, 3, 100])
def test_any_batch_size(nlp, batch_size):
    docs = nlp.pipe(TEXTS, batch_size=batch_size)
    assert list(map(nodes, docs)) == [nodes(nlp(text)) for text in TEXTS]


def test_threads_share_one_pipeline_from_its_first_use(nlp, make_nlp):
    with ThreadPoolExecutor(4) as pool:
        docs = list(pool.map(make_nlp(), TEXTS * 3))
    assert list(map(nodes, docs)) == [nodes(nlp(text)) for text in TEXTS] * 3


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_started_after_the_model_has_run(tiny_model, tmp_path, method):
    (tmp_path / "job.py").write_text(f"""
import multiprocessing, spacy
if __name__ == "__main__":
    multiprocessing.set_start_method({method!r})
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={{"pretrained": {tiny_model!r}}})
    def trees(**settings):
        return [s._.parse_string for d in nlp.pipe({TEXTS!r}, **settings) for s in d.sents]
    print(trees() == trees(n_process=2, batch_size=3))
""")
    command = [sys.executable, tmp_path / "job.py"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.stdout == "True\n", result.stderr


def test_a_saved_pipeline_needs_nothing_else(make_nlp, tmp_path):
    source = tmp_path / "source"
    nlp = make_nlp(pretrained=make_model(source / "model", make_encoder(source / "encoder")))
    nlp.to_disk(tmp_path / "saved")
    expected, data = nodes(nlp(TEXTS[0])), nlp.to_bytes()
    shutil.rmtree(source)
    loaded = spacy.load(tmp_path / "saved")
    loaded.to_disk(tmp_path / "saved")
    assert nodes(loaded(TEXTS[0])) == expected
    assert nodes(make_nlp().from_bytes(data)(TEXTS[0])) == expected
    assert nodes(pickle.loads(pickle.dumps(loaded))(TEXTS[0])) == expected
    assert {f.suffix for f in (tmp_path / "saved/parserker").iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    "name", ["parserker.json", "hash_layer.safetensors", "encoder.safetensors", "tokenizer.json"]
)
def test_a_file_cut_short(nlp, tmp_path, name):
    nlp.to_disk(tmp_path)
    file = tmp_path / "parserker" / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ParserkerError, match="damaged or incomplete.*again"):
        spacy.load(tmp_path)


def test_formats_from_the_future_are_refused(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    (tmp_path / "parserker/parserker.json").write_text('{"format": 99}')
    with pytest.raises(ParserkerError, match="Upgrade"):
        spacy.load(tmp_path)
    doc = nlp("Yes")
    next(iter(doc.user_data.values()))["format"] = 99
    with pytest.raises(ParserkerError, match="Upgrade"):
        _ = doc._.constituents


def expected_in(folder):
    return json.loads((FIXTURES / folder / "expected.json").read_text())


def test_format_1_docs_open_with_no_model():
    code = f"""
import json, sys, spacy.tokens, spacy.vocab, spacy_parserker
spacy_parserker.register_extensions()
stored = spacy.tokens.DocBin().from_disk({str(FIXTURES / "v1/docs.spacy")!r})
[doc] = stored.get_docs(spacy.vocab.Vocab())
spans = doc._.constituents
print(json.dumps([[s.start_char, s.end_char, s.label_, s._.probability] for s in spans]))
"""
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert json.loads(result.stdout) == expected_in("v1")["nodes"]


@pytest.mark.parametrize("kind", ["weights", "pipeline"])
def test_format_1_weights_open(make_nlp, kind):
    path = FIXTURES / "v1" / kind
    nlp = spacy.load(path) if kind == "pipeline" else make_nlp(pretrained=str(path))
    expected = expected_in("v1")
    assert nodes(nlp(expected["text"])) == [tuple(node[:3]) for node in expected["nodes"]]


def test_format_2_docs_and_weights_open(make_nlp):
    expected, nlp = expected_in("v2"), make_nlp(pretrained=str(FIXTURES / "v2/weights"))
    [stored] = DocBin().from_disk(FIXTURES / "v2/docs.spacy").get_docs(spacy.vocab.Vocab())
    assert [sentence._.parse_string for sentence in stored.sents] == expected["trees"]
    # Parsing now puts a sentence's last punctuation under its outermost category.
    corrected = [tree.replace(" (. .)))", ") (. .))") for tree in expected["trees"]]
    assert [sentence._.parse_string for sentence in nlp(expected["text"]).sents] == corrected


@pytest.mark.parametrize("kind", ["ccm", "prpn"])
def test_format_1_classic_parsers_open(kind):
    expected, nlp = json.loads((FIXTURES / "v1/classic.json").read_text()), spacy.blank("en")
    nlp.add_pipe(f"parserker_{kind}").from_disk(FIXTURES / "v1" / kind)
    assert [sentence._.parse_string for sentence in nlp(expected["text"]).sents] == expected[kind]


@pytest.mark.parametrize("version", [3, 4])
def test_stored_weights_keep_their_function_tags_and_calibration(make_nlp, version):
    """The two fixtures hold the same model."""
    folder = FIXTURES / f"v{version}/labelled"
    assert json.loads((folder / "parserker.json").read_text())["format"] == version
    expected = json.loads((FIXTURES / "v3/labelled.json").read_text())
    nlp = make_nlp(pretrained=str(folder))
    doc = nlp(expected["text"])
    assert doc[:]._.parse_string == expected["tree"]
    assert [list(span._.functions) for span in doc._.constituents] == expected["functions"]
    probabilities = [span._.probability for span in doc._.constituents]
    assert probabilities == pytest.approx(expected["probabilities"], abs=1e-3)
    [best] = nlp.get_pipe("parserker").best_trees(doc, 1)
    assert best.probability == pytest.approx(expected["best"], abs=1e-3)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.filterwarnings("error::spacy_parserker.errors.ParserkerWarning")
def test_format_3_weights_and_a_format_2_encoder_open(make_nlp, shared):
    expected, weights = (
        json.loads((FIXTURES / "v3/tuned.json").read_text()),
        FIXTURES / "v3/weights",
    )
    before = [("transformer", transformer_config(str(weights)))] * shared
    nlp = make_nlp(*before, pretrained=str(weights))
    if shared:
        nlp.get_pipe("transformer").model.from_bytes((FIXTURES / "v3/transformer.bin").read_bytes())
    assert [sentence._.parse_string for sentence in nlp(expected["text"]).sents] == expected[
        "trees"
    ]
