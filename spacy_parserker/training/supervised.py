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
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, softplus

from ..chart import Chart, Nodes
from ..doc.references import TREE_KEY, reference_tree
from ..doc.sentences import DocSentence, split_sentences
from ..errors import ParserkerError, check_setting
from ..model.codebook import CodeBook, anchor_codes, unpack
from ..model.decoding import FORCED
from ..model.hash_layer import HashChart, HashLayer
from ..trees.labels import ADDED, Label, collapse, find_functions
from ..trees.spelling import plain
from ..trees.tree import Tree
from .losses import ContrastiveLoss
from .protocol import Batch, Objective, Outcome


@registry.misc("spacy-parserker.Supervised.v1")
def make_supervised(
    loss: str = "max",
    temperature: float = 0.05,
    hashing: float = 0.1,
    likelihood: float = 1.0,
    anchors: float = 1.0,
    functions: float = 0.5,
) -> Callable[[], Objective]:
    weights = {
        "hashing": hashing,
        "likelihood": likelihood,
        "anchors": anchors,
        "functions": functions,
    }
    for name, weight in weights.items():
        check_setting(name, weight, weight >= 0, "0 or more")
    return partial(Supervised, ContrastiveLoss(loss, temperature), **weights)


@dataclass
class Supervised:
    """The gold tree is binarised as the model likes best, and the nodes that adds share a label.

    The weights are those of the contrastive loss, of that tree's log probability, of a pull
    towards a fixed code for each label, and of the function tags. Over a frozen encoder, the
    first alone leaves a label's codes too scattered to read back.
    """

    loss: ContrastiveLoss
    hashing: float
    likelihood: float
    anchors: float
    functions: float
    prior_steps: float = 0

    def __call__(self, batch: Batch) -> Outcome:
        layer, lengths, book = batch.layer, batch.lengths, batch.layer.codebook
        assert book
        golds = [*map(_read_gold, batch.sentences, batch.references)]
        gold = _label_table(batch, golds, book).to(batch.vectors.device)
        chart = layer.chart(batch.vectors[:, 0], lengths, drop=batch.drop)
        forced = FORCED * (gold > 0)
        trees = Chart(lengths, pairs=chart.pairs, spans=forced, order=layer.order).best()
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
        if layer.function_head:
            loss = loss + self.functions * _function_loss(batch, golds, chart) / sum(lengths)
        book.record_codes(anchors[labels] if self.anchors else codes, labels)
        return Outcome(loss, trees, codes)

    def prepare_layer(self, layer: HashLayer, examples: list[Example]) -> None:
        """Give the layer a codebook of the examples' labels, and a head for their function tags.

        A layer from a labelled model keeps its labels' places, and so their anchors. It gives
        only the labels that it meets again.
        """
        labels: set[Label] = set()
        functions: set[str] = set()
        marks: Counter[tuple[str, str]] = Counter()
        for example in examples:
            for sentence in split_sentences(example.predicted):
                tree = _read_gold(sentence, example.reference)
                labels.update(collapse(tree, sentence.words).values())
                functions.update(*find_functions(tree, sentence.words).values())
                tags = tree.tags
                others = set(range(len(tags))).difference(sentence.words)
                marks.update((plain(sentence.tokens[i]), tags[i] or "PUNCT") for i in others)
        commonest_last = sorted(marks, key=lambda pair: (marks[pair], pair))
        known = layer.codebook.labels if layer.codebook else [ADDED]
        layer.codebook = CodeBook([*known, *sorted(labels - set(known))], dict(commonest_last))
        layer.expect_functions(sorted(functions) if self.functions else ())


def _label_table(batch: Batch, golds: list[Tree], book: CodeBook) -> Tensor:
    """The index of each span's label, 0 where it is no gold node: [batch, n + 1, n + 1]."""
    size = max(batch.lengths) + 1
    table = torch.zeros(len(batch.sentences), size, size, dtype=torch.long)
    for cells, sentence, gold in zip(table.numpy(), batch.sentences, golds, strict=True):
        for bounds, label in collapse(gold, sentence.words).items():
            cells[bounds] = book.add_label(label)
    return table


def _function_loss(batch: Batch, golds: list[Tree], chart: HashChart) -> Tensor | float:
    """Summed over the gold phrases. A tree with no function tag at all teaches nothing of them."""
    assert chart.function_head
    names, pairs = chart.function_head.names, chart.function_head.pairs
    phrases: list[tuple[int, int, int, int]] = []
    counted, wanted = [], []
    for index, (sentence, gold) in enumerate(zip(batch.sentences, golds, strict=True)):
        functions = find_functions(gold, sentence.words)
        for (start, end), label in collapse(gold, sentence.words).items() if functions else ():
            for column, (category, _) in enumerate(pairs) if label.categories else ():
                if category in label.categories:
                    counted.append((len(phrases), column))
                    wanted.append(float(names[column] in functions.get((start, end), ())))
            phrases.append((index, start, start, end))
    if not counted:
        return 0.0
    device = batch.vectors.device
    scores = chart.function_scores(Nodes(*torch.tensor(phrases, device=device).T))
    chosen = scores[tuple(torch.tensor(counted, device=device).T)]
    targets = torch.tensor(wanted, device=device)
    return binary_cross_entropy_with_logits(chosen, targets, reduction="sum")


def _read_gold(sentence: DocSentence, gold: Doc) -> Tree:
    same = [token.text for token in gold[sentence.start : sentence.end]] == sentence.tokens
    if TREE_KEY not in gold.spans or not same:
        raise ParserkerError(
            "Supervised training needs gold trees over the same tokens. "
            "Read them with spacy-parserker.Trees.v1."
        )
    return reference_tree(gold, sentence.start, sentence.end)
