import pytest
import spacy
import torch
from spacy.training import Example
from thinc.api import Adam

from spacy_parserker.doc.references import reference_doc
from spacy_parserker.doc.texts import sentence_doc
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.treebanks.brackets import read_trees

from ..invariants import nodes

TEXT = "The ferry leaves at seven. They stand near the rail."
TREES = list(
    read_trees("""
(S (NP (DT The) (JJ old) (NN boat)) (VP (VBD left) (NP (DT the) (NN harbour))) (. .))
(S (NP (NP (DT A) (NN bell)) (PP (IN by) (NP (DT the) (NN door)))) (VP (VBD rang)))
""")
)


def encoder_weights(nlp):
    encoder = nlp.get_pipe("transformer").model.encoder
    return {name: encoder.delta.merge(name, x) for name, x in encoder.engine.weights.items()}


@pytest.mark.parametrize("order", [0, 1])
def test_the_loss_falls(make_trainable, order):
    nlp, examples = make_trainable(order=order, objective={"prior": 0.0})
    optimizer = Adam(0.003)
    losses = [nlp.update(examples, sgd=optimizer)["parserker"] for _ in range(40)]
    assert sum(losses[-5:]) < 0.8 * sum(losses[:5])


@pytest.mark.parametrize(
    "frozen_layers, moved",
    [
        (None, set()),
        (1, {"encoder.layer.1"}),
        (0, {"embeddings", "encoder.layer.0", "encoder.layer.1"}),
    ],
)
def test_only_unfrozen_layers_train(make_trainable, tmp_path, frozen_layers, moved):
    nlp, examples = make_trainable({"frozen_layers": frozen_layers})
    blanks = [Example(doc, doc) for doc in map(nlp.make_doc, ["", " ", "..."])]
    before = encoder_weights(nlp)
    nlp.update(blanks + examples, sgd=Adam(0.01))
    changed = [name for name, x in encoder_weights(nlp).items() if not torch.equal(x, before[name])]
    assert {name[:15] if "layer." in name else "embeddings" for name in changed} == moved
    assert nlp.update(blanks)["parserker"] == 0
    nlp.to_disk(tmp_path)
    assert nodes(spacy.load(tmp_path)(TEXT)) == nodes(nlp(TEXT)) == nodes(nlp(TEXT))


@pytest.mark.parametrize("side", ["right", "left"])
def test_the_prior_favours_its_side_and_then_ends(make_trainable, side):
    nlp, examples = make_trainable(objective={"prior": 100.0, "prior_side": side, "steps": 2})
    parser, shares = nlp.get_pipe("parserker"), []
    for _ in range(2):
        nlp.update(examples, sgd=Adam(1e-9))
        shares.append(getattr(parser.health, f"{side}_branching"))
    assert shares[0] > 0.85 and shares[1] < 0.7


def test_distillation_overfits_a_teachers_trees_and_the_scorer_sees_it(make_trainable):
    nlp, raw = make_trainable(objective={"@misc": "spacy-parserker.Distillation.v1"})
    examples = [
        Example(sentence_doc(nlp.vocab, t.tokens), reference_doc(nlp.vocab, t)) for t in TREES
    ]
    assert nlp.evaluate(examples)["spans_constituents_r"] < 1
    optimizer = Adam(0.01)
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    scores = nlp.evaluate(examples)
    assert scores["spans_constituents_r"] == 1
    assert scores["spans_constituents_f"] == scores["spans_sc_f"] == pytest.approx((6 / 7 + 1) / 2)
    assert nlp.evaluate(raw)["spans_constituents_f"] is None
    with pytest.raises(ParserkerError, match="a teacher's"):
        nlp.update(raw)


def test_the_scorer_projects_other_tokens_onto_the_gold_words(nlp):
    [tree] = read_trees("(S (NP (JJ well-built) (NNS boats)) (VBP float))")
    gold = reference_doc(nlp.vocab, tree)
    found = any(span.text == "well-built boats" for span in nlp(gold.text)._.constituents)
    scores = nlp.evaluate([Example(nlp.make_doc(gold.text), gold)])
    assert scores["spans_constituents_f"] == found
    with pytest.raises(ParserkerError, match="texts differ"):
        nlp.evaluate([Example(nlp.make_doc("other boats float"), gold)])


def test_without_its_transformer(make_trainable, make_nlp, tiny_encoder, tmp_path):
    nlp, examples = make_trainable()
    assert nodes(nlp(TEXT, disable=["transformer"])) == nodes(nlp(TEXT))
    assert nlp.update(examples, exclude=["transformer"])["parserker"] > 0
    nlp.to_disk(tmp_path)
    with pytest.raises(ParserkerError, match="needs one transformer"):
        spacy.load(tmp_path, exclude=["transformer"])(TEXT)
    with pytest.raises(ParserkerError, match="spacy-parserker.Encoder.v1"):
        make_nlp(("transformer", {"model": {"name": tiny_encoder}}), pretrained=None).initialize()


def test_with_another_transformer_than_it_was_trained_on(make_trainable):
    trained, other = make_trainable()[0], make_trainable({"layers": 3})[0]
    other.get_pipe("parserker").from_bytes(trained.get_pipe("parserker").to_bytes())
    with pytest.raises(ParserkerError, match="no longer has the weights"):
        other(TEXT)


def test_a_sentence_too_long_to_train_on(make_trainable):
    nlp, _ = make_trainable()
    doc = nlp.make_doc("the " * 201)
    with pytest.warns(ParserkerWarning, match="Skipping 1 .* over 200 words"):
        assert nlp.update([Example(doc, doc)])["parserker"] == 0
