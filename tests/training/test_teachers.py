from itertools import combinations, product
from pathlib import Path

import pytest
import spacy
import torch
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from spacy_parserker.doc.sentences import split_sentences
from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.sentence import Sentence
from spacy_parserker.training.teachers import attention, gaps, grammar, markers, vectors, vote
from spacy_parserker.training.teachers.language_model import LanguageModel
from spacy_parserker.training.teachers.model import ModelTeacher, make_model_teacher
from spacy_parserker.training.teachers.pcfg import Grammar
from spacy_parserker.training.teaching import teach
from spacy_parserker.treebanks.penn import read_treebank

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
    return [" ".join(tree.tokens[start:end]) for start, end, *_ in tree.phrases[1:]]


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
        at = span.sent.start
        assert scores[sentences[2].words_within(span.start - at, span.end - at)] == pytest.approx(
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


class Given(ModelTeacher):
    """A model teacher with an axis for each spelling, and the first sentence's sure spans."""

    def __init__(self, table, spans=()):
        self.table, self.spans = table, spans

    def vectors(self, sentences):
        axes = torch.eye(max(self.table.values()) + 2)
        return [axes[[self.table.get(s.tokens[i], -1) for i in s.words]] for s in sentences]

    def __call__(self, sentences):
        scores = [torch.ones(len(s.words)).diag(1) for s in sentences]
        for cell in self.spans:
            scores[0][cell] = 1
        return scores


def from_texts(*texts):
    return [Sentence(text.split()) for text in texts]


def test_quotes_and_brackets_hold_a_phrase():
    teacher = gaps.make_punctuation_teacher(0, 0, 0, pair=1)
    [scores] = teacher(from_texts('We saw “ Blue Sky ” ( " a film " ) today'))
    assert scores.nonzero().tolist() == [[2, 4], [4, 6]] and scores.max() == 1


def test_a_possessor_is_a_phrase_and_a_shortened_verb_is_not():
    sentences = from_texts("near the firm ’s plant", "Ann ’s dog", "it 's cold", "its pay is low")
    model = Given({"’s": 0, "its": 0, "'s": 1, "is": 1}, spans=[(1, 3)])
    found = markers.make_possessive_teacher(model, "'s", like="its", unlike="is")(sentences)
    assert [each.nonzero().tolist() for each in found] == [[[1, 4]], [[0, 2]], [], []]


def test_a_conjunct_starts_at_the_word_that_is_like_the_other():
    sentences = from_texts("He said it rained and left", "And so on and")
    model = Given({"said": 0, "left": 0, "He": 1, "it": 1, "rained": 2}, spans=[(1, 4), (2, 4)])
    torn, nothing = markers.make_conjunction_teacher(model, "and")(sentences)
    assert (torn < -0.9).nonzero().tolist() == [[0, 2], [0, 3], [0, 4]]
    assert torn.max() == 0 and not nothing.any()


def test_crossing_attention_matches_brute_force():
    given = torch.rand(2, 5, 5, generator=torch.Generator().manual_seed(0))
    others = given * (1 - torch.eye(5))
    shares = others / (others.sum(2, keepdim=True) + attention.IDLE)
    found = attention.measure_crossing(given).exp() - 0.5
    for start, end in combinations(range(6), 2):
        inside = torch.tensor([start <= i < end for i in range(5)])
        blocks = shares[:, inside][:, :, ~inside], shares[:, ~inside][:, :, inside]
        expected = torch.cat([block.sum((1, 2)) for block in blocks])
        assert torch.allclose(found[start, end], expected, atol=1e-5)


def test_attention_is_that_of_transformers(tiny_model, tiny_encoder, tmp_path):
    model = make_model_teacher(tiny_model, str(tmp_path / "cache"))
    sentences = from_texts("We ate , unhurriedly .", "Yes", "a " * 199 + "a")
    [window] = model.encoder.pieces.windows([sentences[0].tokens])
    reference = AutoModel.from_pretrained(tiny_encoder, attn_implementation="eager")
    layers = reference(torch.tensor(window.ids)[None], output_attentions=True).attentions
    heads = torch.cat(layers[: model.encoder.layers], 1)[0]
    expected = heads[:, window.owners == 3][:, :, window.owners == 1].sum(2).mean(1)
    for _ in "made", "cached":
        found = list(attention.read_attention(model, sentences))
        assert [each.shape[1] for each in found] == [3, 1, 200]
        assert torch.allclose(found[0][:, 2, 1], expected, atol=1e-3)


def test_the_attention_teacher_learns_the_models_spans(tiny_model):
    sentences, model = from_texts("We ate the bread at home"), make_model_teacher(tiny_model)
    [found], [target] = attention.make_attention_teacher(model)(sentences), model(sentences)
    spans = torch.ones(7, 7, dtype=torch.bool).triu(2)
    assert torch.corrcoef(torch.stack([found[spans], target[spans]]))[0, 1] > 0.8
    [one_word] = attention.make_attention_teacher(model)(from_texts("Yes"))
    assert one_word.shape == (2, 2) and one_word.isfinite().all()


def test_the_second_vote_teaches_from_its_config(tiny_model, tmp_path):
    config = Path(__file__).parents[2] / "project/configs/teachers-again.cfg"
    (tmp_path / "text.txt").write_text('They call it "the old boat" now and then. We ate bread.')
    paths = {"paths.train": str(tmp_path / "text.txt"), "paths.model": tiny_model}
    teach(config, tmp_path / "taught.mrg", paths | {"teacher.teachers.pairs.pair": 20.0})
    first, _ = read_treebank([tmp_path / "taught.mrg"])
    assert (4, 7) in [phrase[:2] for phrase in first.phrases]
