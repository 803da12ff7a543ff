"""The parser among spaCy's other components and tools."""

import pickle
from pathlib import Path

import pytest
import spacy
import torch
from spacy.tokens import DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Adam, fix_random_seed

import spacy_parserker as parserker
from spacy_parserker.errors import ParserkerError

from ..invariants import nodes

LABELLED = str(Path(__file__).parents[1] / "fixtures/v3/labelled")
TAGS = {
    "The old boat sank .": "DT JJ NN VBD .",
    "We ran home \n today": "PRP VBD NN _SP NN",
    "": "",
}
TEXT = "The old boat sank ."
LISTENER = {
    "@architectures": "spacy-transformers.TransformerListener.v1",
    "pooling": {"@layers": "reduce_mean.v1"},
}


@pytest.fixture
def make_shared(tiny_encoder):
    def make(*names, **encoder):
        """A transformer and the components that learn on it, with examples for them."""
        nlp = spacy.blank("en")
        model = {"@architectures": "spacy-parserker.Encoder.v1", "name": tiny_encoder, **encoder}
        nlp.add_pipe("transformer", config={"model": model})
        tagger = {"model": {"@architectures": "spacy.Tagger.v2", "tok2vec": LISTENER}}
        for name in names:
            nlp.add_pipe(name, config=tagger if name == "tagger" else {"pretrained": None})
        fix_random_seed(0)
        nlp.initialize(lambda: make_examples(nlp)[:2])
        return nlp

    return make


def make_examples(nlp):
    return [Example.from_dict(nlp.make_doc(x), {"tags": TAGS[x].split()}) for x in TAGS]


def train(nlp, steps):
    optimiser = Adam(0.01)
    for _ in range(steps):
        nlp.update(make_examples(nlp), sgd=optimiser)


def encode(model):
    return model.encoder.encode([TEXT.split()])


def annotate(nlp):
    return [token.tag_ for token in nlp(TEXT)], nodes(nlp(TEXT))


@pytest.mark.parametrize("order", [("tagger", "parserker"), ("parserker", "tagger")])
def test_a_tagger_and_the_parser_tune_one_transformer(make_shared, tmp_path, order):
    nlp = make_shared(*order, frozen_layers=2)
    before = encode(nlp.get_pipe("transformer").model)
    train(nlp, 25)
    assert not torch.equal(encode(nlp.get_pipe("transformer").model), before)
    expected = annotate(nlp)
    assert expected[0] == TAGS[TEXT].split()
    nlp.to_disk(tmp_path)
    empty = spacy.util.load_model_from_config(nlp.config)
    for again in (
        spacy.load(tmp_path),
        pickle.loads(pickle.dumps(nlp)),
        empty.from_bytes(nlp.to_bytes()),
    ):
        assert annotate(again) == expected
        train(again, 2)


def test_a_listener_alone_cannot_tune_nothing(make_shared, tmp_path):
    make_shared("tagger", frozen_layers=9).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert nlp(TEXT)[0].tag_
    with pytest.raises(ParserkerError, match="none of it would train"):
        train(nlp, 1)


def test_replace_listeners(make_shared, tmp_path):
    nlp = make_shared("tagger", frozen_layers=2)
    train(nlp, 25)
    nlp.replace_listeners("transformer", "tagger", ["model.tok2vec"])
    shared = nlp.remove_pipe("transformer")[1].model
    nlp.to_disk(tmp_path)
    before = encode(shared)
    for each in nlp, spacy.load(tmp_path):
        assert [token.tag_ for token in each(TEXT)] == TAGS[TEXT].split()
        [own] = (x for x in each.get_pipe("tagger").model.walk() if x.name == "transformer")
        assert torch.equal(encode(own), before)
        train(each, 1)
        assert not torch.equal(encode(own), before) and torch.equal(encode(shared), before)


def test_the_analysis_and_the_score_weights_name_what_is_written(make_nlp, tmp_path):
    nlp = make_nlp(pretrained=LABELLED, prefix="my_", set_tags=True, spans_key="nodes")
    nlp.add_pipe("parserker_branching")
    nlp.to_disk(tmp_path)
    for each in nlp, spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp)):
        first, second = each.analyze_pipes()["summary"].values()
        assert second["assigns"] == ["doc._.constituents", "token.is_sent_start"]
        written = ["doc._.my_constituents", "token.is_sent_start", "doc.spans"]
        assert first["assigns"] == [*written, "token.tag", "token.pos"]
        assert first["scores"] == ["spans_my_constituents_f"]
        weights = each.config["training"]["score_weights"]
        assert weights == {"spans_my_constituents_f": 0.5, "spans_constituents_f": 0.5}


def read_everything(doc, prefix):
    """What each function that reads trees makes of a Doc of one sentence."""
    sentence, own = doc[:], {"prefix": prefix}
    spans = doc._.get(f"{prefix}constituents")
    return [
        [x._.get(f"{prefix}parse_string") for x in (*spans, *doc)],
        [span._.get(f"{prefix}head_word").i for span in spans],
        [x(sentence, **own) for x in (parserker.to_nltk, parserker.to_json, parserker.to_forest)],
        [x(sentence, **own) for x in (parserker.to_binary, parserker.complexity)],
        str(parserker.draw(doc, heads=True, **own)),
        [x.text for x in parserker.find_pattern(doc, "NP < NN|PRP", **own)],
        [x.text for x in parserker.find_phrases(doc, "NP", **own)],
        [x.text for x in parserker.chunks(doc, max_words=2, **own)],
        str(parserker.without_clauses(sentence, **own)),
    ]


@pytest.mark.parametrize("prefix", ["", "my_"])
def test_another_components_tags_change_no_tree(make_nlp, prefix):
    nlp = make_nlp(pretrained=LABELLED, prefix=prefix)
    tagged = nlp.make_doc(TEXT)
    for token in tagged:
        token.tag_, token.pos_ = "VBZ", "VERB"
    assert read_everything(nlp(tagged), prefix) == read_everything(nlp(TEXT), prefix)
    assert {token.tag_ for token in tagged} == {"VBZ"}
    [best] = nlp.get_pipe("parserker").best_trees(tagged, 1)
    assert best.tree == tagged[:]._.get(f"{prefix}parse_string")


@pytest.mark.parametrize("prefix", ["", "my_"])
def test_white_space_is_no_leaf_under_a_bare_vocab(make_nlp, prefix):
    doc = make_nlp(pretrained=LABELLED, prefix=prefix)("We stayed\nat home.")
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    [again] = DocBin().from_bytes(stored).get_docs(Vocab())
    assert read_everything(again, prefix) == read_everything(doc, prefix)


@pytest.mark.parametrize("prefix, gold_prefix", [("", ""), ("my_", ""), ("my_", "my_")])
def test_docs_of_from_tree_are_gold(make_nlp, prefix, gold_prefix):
    nlp = make_nlp(pretrained=LABELLED, prefix=prefix)

    def score(tree):
        gold = parserker.from_tree(tree, nlp.vocab, prefix=gold_prefix)
        return nlp.evaluate([Example(nlp.make_doc(TEXT), gold)])[f"spans_{prefix}constituents_f"]

    assert score(nlp(TEXT)[:]._.get(f"{prefix}parse_string")) == 1
    assert score("(FRAG (DT The) (ADJP (JJ old) (NN boat)) (VBD sank) (. .))") == 0
