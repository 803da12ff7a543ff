"""Supervised contrastive hashing: the nodes of one label learn to share a code."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import registry
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from ..chart import Chart
from ..doc.references import TREE_KEY, reference_tree
from ..doc.sentences import DocSentence, split_sentences
from ..errors import ParserkerError, check_setting
from ..model.codebook import CodeBook, anchor_codes, unpack
from ..model.decoding import FORCED
from ..model.hash_layer import HashLayer
from ..trees.labels import ADDED, Label, collapse
from ..trees.spelling import plain
from ..trees.tree import Bounds
from .losses import ContrastiveLoss
from .protocol import Batch, Objective, Outcome


@registry.misc("spacy-parserker.Supervised.v1")
def make_supervised(
    loss: str = "max",
    temperature: float = 0.05,
    hashing: float = 0.1,
    likelihood: float = 1.0,
    anchors: float = 1.0,
) -> Callable[[], Objective]:
    for name, weight in {"hashing": hashing, "likelihood": likelihood, "anchors": anchors}.items():
        check_setting(name, weight, weight >= 0, "0 or more")
    return partial(Supervised, ContrastiveLoss(loss, temperature), hashing, likelihood, anchors)


@dataclass
class Supervised:
    """The gold tree is binarised as the model likes best, and the nodes that adds share a label.

    The weights are those of the contrastive loss, of that tree's log probability, and of a
    pull towards a fixed code for each label. Over a frozen encoder, the first alone leaves a
    label's codes too scattered to read back.
    """

    loss: ContrastiveLoss
    hashing: float
    likelihood: float
    anchors: float
    prior_steps: float = 0

    def __call__(self, batch: Batch) -> Outcome:
        layer, lengths, book = batch.layer, batch.lengths, batch.layer.codebook
        assert book
        gold = self._label_table(batch, book).to(batch.vectors.device)
        pairs = layer(batch.vectors[:, 0], lengths, batch.drop)
        chart = Chart(lengths, pairs=pairs, order=layer.order)
        trees = Chart(lengths, pairs=pairs, spans=FORCED * (gold > 0), order=layer.order).best()
        labels = gold[trees.sentence, trees.start, trees.end]
        bits, codes = chart.bit_scores(trees), chart.codes(trees)
        loss = self.hashing * self.loss(chart, trees, bits > 0, labels[:, None] == labels)
        loss = loss - self.likelihood * chart.log_probability(trees).sum() / sum(lengths)
        if self.anchors:
            anchors = anchor_codes(tuple(book.labels), layer.bits).to(bits.device)
            signs = 2.0 * unpack(anchors, layer.bits) - 1
            # The label's anchor should be the nearest one, and each bit should agree with it.
            nearest = cross_entropy(bits @ signs.T / 4, labels)
            loss = loss + self.anchors * (nearest + 4 * softplus(-bits * signs[labels]).mean())
        book.record_codes(anchors[labels] if self.anchors else codes, labels)
        return Outcome(loss, trees, codes)

    def prepare_layer(self, layer: HashLayer, examples: list[Example]) -> None:
        """Give the layer a codebook of the examples' labels.

        A layer from a labelled model keeps its labels' places, and so their anchors. It gives
        only the labels that it meets again.
        """
        labels: set[Label] = set()
        marks: Counter[tuple[str, str]] = Counter()
        for example in examples:
            for sentence in split_sentences(example.predicted):
                labels.update(_gold_labels(sentence, example.reference).values())
                tags = reference_tree(example.reference, sentence.start, sentence.end).tags
                others = set(range(len(tags))).difference(sentence.words)
                marks.update((plain(sentence.tokens[i]), tags[i] or "PUNCT") for i in others)
        commonest_last = sorted(marks, key=lambda pair: (marks[pair], pair))
        known = layer.codebook.labels if layer.codebook else [ADDED]
        layer.codebook = CodeBook([*known, *sorted(labels - set(known))], dict(commonest_last))

    def _label_table(self, batch: Batch, book: CodeBook) -> Tensor:
        """[batch, n + 1, n + 1]: the index of each span's label, 0 where it is no gold node."""
        size = max(batch.lengths) + 1
        table = torch.zeros(len(batch.sentences), size, size, dtype=torch.long)
        for cells, sentence, gold in zip(
            table.numpy(), batch.sentences, batch.references, strict=True
        ):
            for bounds, label in _gold_labels(sentence, gold).items():
                cells[bounds] = book.add_label(label)
        return table


def _gold_labels(sentence: DocSentence, gold: Doc) -> dict[Bounds, Label]:
    same = [token.text for token in gold[sentence.start : sentence.end]] == sentence.tokens
    if TREE_KEY not in gold.spans or not same:
        raise ParserkerError(
            "Supervised training needs gold trees over the same tokens. "
            "Read them with spacy-parserker.Trees.v1."
        )
    return collapse(reference_tree(gold, sentence.start, sentence.end), sentence.words)
