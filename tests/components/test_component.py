"""The component among others, and where its vectors come from."""

import json
import shutil

import pytest
import spacy
import torch
from spacy.tokens import Doc, DocBin
from spacy.training import Example

from spacy_parserker import transformer_config
from spacy_parserker.encoders.encoder import Encoder
from spacy_parserker.errors import ParserkerError, ParserkerWarning

from ..invariants import check, nodes
from ..tiny import SAMPLE, make_encoder, make_model

TEXT = SAMPLE.read_text().split("\n\n")[0]


@pytest.fixture
def passes(monkeypatch):
    """The encoder of each forward pass."""
    seen, forward = [], Encoder.encode
    monkeypatch.setattr(Encoder, "encode", lambda e, *a, **k: seen.append(e) or forward(e, *a, **k))
    return seen


@pytest.fixture
def shared(make_nlp, tiny_model):
    return make_nlp(("transformer", transformer_config(tiny_model)))


@pytest.fixture(scope="module")
def expected(nlp):
    return nodes(nlp(TEXT))


def test_the_shipped_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": "en"})
    doc = nlp("The quick brown fox jumps over the lazy dog.")
    phrases = [span.text for span in doc._.constituents]
    assert len(phrases) == 17
    assert {"The quick brown fox", "over the lazy dog", "the lazy dog"} <= set(phrases)
    check(doc)


def test_the_small_shipped_model():
    nlp = spacy.blank("en")
    nlp.add_pipe("parserker", config={"pretrained": "en_small"})
    doc = nlp("The council met on Tuesday to discuss the new bridge.")
    assert {"The council", "the new bridge"} <= {span.text for span in doc._.constituents}


@pytest.mark.parametrize("bits, order, digits", [(1, 1, 1), (10, 0, 3), (63, 1, 16)])
def test_other_shapes(make_nlp, tiny_encoder, tmp_path, bits, order, digits):
    doc = make_nlp(pretrained=make_model(tmp_path, tiny_encoder, bits, order))(TEXT)
    check(doc)
    assert {len(span.label_) for span in doc._.constituents} == {digits}
    assert 2 ** (bits - 1) <= max(span._.code for span in doc._.constituents) < 2**bits


def test_alone_it_leaves_only_its_records(nlp):
    assert {key[1].split(":")[0] for key in nlp(TEXT).user_data} == {"parserker"}


def test_a_shared_encoder_runs_once(expected, shared, passes, tmp_path):
    assert nodes(shared(TEXT)) == expected
    assert len(passes) == 1
    assert [len(nodes(doc)) for doc in shared.pipe(["", " ", "Yes", ""])] == [0, 0, 1, 0]
    shared.to_disk(tmp_path)
    assert not (tmp_path / "parserker/encoder.safetensors").exists()
    assert nodes(spacy.load(tmp_path)(TEXT)) == expected


def test_vectors_for_other_tokens_or_sentences_are_not_used(nlp, shared):
    def changed(doc):
        doc[3].is_sent_start = True
        return doc

    doc = changed(shared.get_pipe("transformer")(shared.make_doc(TEXT)))
    assert nodes(shared.get_pipe("parserker")(doc)) == nodes(nlp(changed(nlp.make_doc(TEXT))))


def test_a_shared_encoders_output_can_be_stored_or_cleaned_away(expected, shared):
    stored = DocBin(docs=[shared(TEXT)], store_user_data=True).to_bytes()
    [doc] = DocBin().from_bytes(stored).get_docs(shared.vocab)
    assert nodes(doc) == nodes(shared.get_pipe("parserker")(doc)) == expected
    shared.add_pipe("doc_cleaner")
    assert len(DocBin(docs=[shared(TEXT)], store_user_data=True).to_bytes()) < len(stored) / 2


@pytest.mark.parametrize("kind", ["stock", "other layers"])
def test_beside_another_transformer(expected, make_nlp, tiny_encoder, tiny_model, kind):
    model = {"name": tiny_encoder}
    if kind != "stock":
        model = transformer_config(tiny_model)["model"] | {"layers": 3}
    nlp = make_nlp(("transformer", {"model": model}))
    nlp.initialize()
    with pytest.warns(ParserkerWarning, match="second encoder") as caught:
        docs = nlp("It rained."), nlp(TEXT[:100])
    assert len([w for w in caught if w.category is ParserkerWarning]) == 1
    assert nodes(docs[1]) == nodes(make_nlp()(TEXT[:100]))
    assert docs[1]._.trf_data.width == 32


@pytest.mark.parametrize(
    "lang, name", [("en", "en_labelled"), ("zh", "xx_labelled"), ("de", "xx_labelled")]
)
def test_the_default_is_labelled(lang, name):
    parser = spacy.blank(lang).add_pipe("parserker")
    assert parser.pretrained == name and "NP" in parser.labels


@pytest.mark.filterwarnings("error::spacy_parserker.errors.ParserkerWarning")
def test_the_default_is_the_model_of_a_shared_transformer(expected, make_nlp, tiny_model):
    nlp = make_nlp(("transformer", transformer_config(tiny_model)), pretrained="auto")
    assert nodes(nlp(TEXT)) == expected


def test_another_type_in_trf_data_is_left_alone(expected, nlp):
    doc, key = nlp.make_doc(TEXT), ("._.", "trf_data", None, None)
    doc.user_data[key] = "theirs"
    assert nodes(nlp(doc)) == expected and doc.user_data[key] == "theirs"


def test_initialising_and_updating_leave_pretrained_weights_alone(expected, make_nlp):
    nlp = make_nlp()
    doc = nlp.make_doc(TEXT)
    nlp.update([Example(doc, doc)], sgd=nlp.initialize())
    assert nodes(nlp(TEXT)) == expected


def test_a_tagger_still_trains_a_shared_encoder(expected, make_nlp, tiny_model):
    config = transformer_config(tiny_model)
    config["model"]["frozen_layers"] = 0
    listener = {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    }
    tagger = {"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": listener}}
    nlp = make_nlp(("transformer", config), ("tagger", tagger))
    examples = [Example.from_dict(nlp.make_doc("We left"), {"tags": ["PRP", "VBD"]})]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(10):
        nlp.update(examples, sgd=optimizer)
    assert nlp.get_pipe("transformer").model.encoder.identity.base
    with pytest.warns(ParserkerWarning, match="second encoder"):
        assert nodes(nlp(TEXT)) == expected
    assert [token.tag_ for token in nlp("We left")] == ["PRP", "VBD"]


def test_beside_en_core_web_sm(tiny_model):
    nlp = pytest.importorskip("en_core_web_sm").load()

    def annotations(doc):
        return [(t.tag_, t.ent_type_, t.dep_, t.head.i, t.is_sent_start) for t in doc]

    before = annotations(nlp(TEXT))
    nlp.add_pipe("parserker", config={"pretrained": tiny_model})
    doc = nlp(TEXT)
    check(doc)
    assert annotations(doc) == before
    assert "(NN ferry)" in next(doc.sents)._.parse_string


def test_other_components_annotations_are_untouched(nlp):
    given = {"heads": [1, 1, 3, 3], "deps": ["nsubj", "ROOT"] * 2, "ents": ["B-PER", "O", "O", "O"]}
    doc = Doc(nlp.vocab, words=["Ann", "left", "we", "stayed"], tags=["NNP", "VBD"] * 2, **given)
    before = doc.to_json()
    assert nlp(doc).to_json() == before
    assert len(doc._.constituents) == 6


def test_parsing_leaves_the_random_state_alone(make_nlp):
    nlp, state = make_nlp(), torch.get_rng_state()
    nlp(TEXT)
    assert torch.equal(torch.get_rng_state(), state)


@pytest.mark.parametrize(
    "settings, message",
    [
        ({"precision": "int4"}, "precision is 'int4'. Set it to fp32"),
        ({"max_length": 0}, "max_length is 0"),
        ({"max_cells": 0}, "max_cells is 0"),
        ({"prefix": "a b"}, "prefix is 'a b'"),
        ({"bits": 24}, "set pretrained to null"),
        ({"pretrained": None, "bits": 64}, "between 1 and 63"),
        ({"pretrained": None, "order": 2}, "0 or 1"),
        ({"objective": {"temperature": 0.0}}, "temperature is 0.0"),
        ({"objective": {"prior_side": "up"}}, "right or left"),
    ],
)
def test_bad_settings_fail_at_once_in_one_line(make_nlp, settings, message):
    with pytest.raises(ParserkerError, match=message) as caught:
        make_nlp(**settings)
    assert "\n" not in str(caught.value)


def test_models_that_cannot_run(make_nlp, tiny_model, tmp_path):
    nlp = make_nlp(pretrained="en_smal")  # The factory reads nothing.
    with pytest.raises(ParserkerError, match="no Parserker model 'en_smal'.*en_small"):
        nlp(TEXT)
    with pytest.raises(ParserkerError, match="nlp.initialize"):
        make_nlp(pretrained=None)(TEXT)

    card = shutil.copytree(tiny_model, tmp_path / "model") / "parserker.json"
    settings = json.loads(card.read_text())
    settings["encoder"]["name"] = make_encoder(tmp_path / "other", seed=1)
    card.write_text(json.dumps(settings))
    with pytest.raises(ParserkerError, match="does not have the weights"):
        make_nlp(pretrained=str(card.parent))(TEXT)


def test_precision_belongs_to_a_shared_encoder(make_nlp, tiny_model):
    nlp = make_nlp(("transformer", transformer_config(tiny_model)), precision="fastest")
    with pytest.raises(ParserkerError, match="components.transformer.model.precision"):
        nlp(TEXT)
