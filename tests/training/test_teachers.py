from itertools import product

import pytest
import spacy
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

from spacy_parserker.doc.sentences import split_sentences
from spacy_parserker.errors import ParserkerError
from spacy_parserker.training.teachers import gaps, grammar, vectors, vote
from spacy_parserker.training.teachers.language_model import LanguageModel
from spacy_parserker.training.teachers.model import make_model_teacher
from spacy_parserker.training.teachers.pcfg import Grammar

from ..tiny import make_language_model

TEXT = "When it rained, the in-laws left. Yes. We ate bread."


@pytest.fixture(scope="module")
def sentences():
    return split_sentences(spacy.blank("en")(TEXT))


@pytest.fixture(scope="module")
def language_model(tmp_path_factory, tiny_encoder):
    return make_language_model(tmp_path_factory.mktemp("lm"), tiny_encoder)


def phrases(sentences, teacher):
    tree = vote.best_trees(sentences, teacher(sentences))[0]
    return [" ".join(tree.tokens[start:end]) for start, end, _ in tree.phrases[1:]]


def test_the_grammar_matches_brute_force():
    torch.manual_seed(0)
    model, terminals = Grammar(2, 3, 4, width=8).double(), [1, 3, 0, 1]
    spans = torch.randn(1, 5, 5, dtype=torch.float64, requires_grad=True)
    root, left, right, emit = model.rules()

    def derivations(symbol, start, end):
        if end - start == 1:
            return [emit[symbol - 2, terminals[start]]] if symbol >= 2 else []
        choices = product(range(start + 1, end), range(5), range(5)) if symbol < 2 else []
        return [
            left[symbol, b] * right[symbol, c] * x * y * spans[0, start, end].exp()
            for split, b, c in choices
            for x, y in product(derivations(b, start, split), derivations(c, split, end))
        ]

    expected = sum(root[a] * sum(derivations(a, 0, 4)) for a in range(2)).log()
    found = model(torch.tensor([terminals]), spans)[0]
    assert torch.allclose(found, expected)
    assert torch.allclose(*(torch.autograd.grad(x, spans)[0] for x in (found, expected)))


def test_the_vote_is_weighted_and_goes_through_the_chart(sentences):
    def liking(start, end):
        def teacher(sentences):
            scores = [torch.zeros(len(s.words) + 1, len(s.words) + 1) for s in sentences]
            scores[0][start, end] = 1
            return scores

        return teacher

    teachers = {"a": liking(0, 3), "b": liking(1, 4), "never": pytest.fail}
    first = phrases(sentences, vote.make_vote(teachers, {"a": 2, "b": 1, "never": 0}))
    second = phrases(sentences, vote.make_vote(teachers, {"a": 1, "b": 2, "never": 0}))
    assert "When it rained" in first and "it rained , the" in second
    assert "in - laws" in first and len(first) == 5


def test_a_bad_teacher_is_named(sentences):
    with pytest.raises(ParserkerError, match="'short'"):
        vote.make_vote({"short": lambda _: []}, {"short": 1})(sentences)
    with pytest.raises(ParserkerError, match="weights"):
        vote.make_vote({"a": len}, {"b": 1})


def test_punctuation_parts_clauses(sentences):
    found = phrases(sentences, gaps.make_punctuation_teacher(0, 0, 0, inside=-1))
    assert {"When it rained", "the in - laws left"} <= set(found)


def test_the_model_teaches_its_own_marginals(sentences, nlp, tiny_model):
    scores = make_model_teacher(tiny_model)(sentences)[2]
    for span in list(nlp(TEXT).sents)[2]._.constituents:
        assert scores[sentences[2].words_within(span.start_char, span.end_char)] == pytest.approx(
            span._.probability, abs=0.02
        )


def test_the_language_model_is_read_at_each_gap(language_model, tmp_path):
    model = LanguageModel(language_model, None, str(tmp_path / "cache"), torch.device("cpu"))
    tokenizer = AutoTokenizer.from_pretrained(language_model)
    ids = torch.tensor([[model.edge, *tokenizer.encode(" We ate", add_special_tokens=False)]])
    comma = model.first_pieces([","])
    expected = AutoModelForCausalLM.from_pretrained(language_model)(ids).logits[0, -1]
    for _ in "made", "cached":
        reading, _ = model.read([(["We", "ate", "it"], [True] * 3), (["a"] * 90, [True] * 90)])
        found = model.expects(reading, comma)[2]
        assert found == pytest.approx(expected.log_softmax(0)[comma].item(), abs=1e-4)


def test_the_probe_finds_where_punctuation_was(tiny_model):
    doc = spacy.blank("en")("We ate, but they left early. " * 20)
    sentences = split_sentences(doc)
    teacher = vectors.make_probe_teacher(make_model_teacher(tiny_model), 0, 0, 1)
    assert {"We ate", "but they left early"} <= set(phrases(sentences, teacher))


def test_the_grammar_gives_marginals(sentences, tiny_model):
    model = make_model_teacher(tiny_model)
    teacher = grammar.make_grammar_teacher(model, model, classes=4, phrases=3, words=3, epochs=2)
    found = teacher(sentences)
    assert [float(x.sum()) for x in found] == pytest.approx([6, 0, 2], abs=1e-3)
    assert all(map(torch.equal, found, teacher(sentences)))
