"""What training minimises. Each objective is a weighted sum of the heads' own losses."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, cast

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from ..chart import Chart, Nodes
from ..errors import ParserkerError, check_setting
from ..model.decoding import FORCED
from ..model.heads.arcs import ArcHead, list_relations
from ..model.heads.contrastive import ContrastiveLoss, same_words
from ..model.heads.functions import FunctionHead, list_names
from ..model.heads.grammar import Grammar
from ..model.network import Network
from ..model.sentence import Sentence
from ..model.vectors import Vectors
from ..trees.tree import Tree

ADVICE = 3.0  # The weight of an adviser's loss.
# A model that keeps its labels learns slowly, so as to forget nothing. These multiply the pull
# to the anchors, which would move the codes of all that the trees lack, and its adviser's rate.
LOOSENED, HASTENED = 0.1, 8.0


class Lesson(NamedTuple):
    """A sentence to learn from, which has a word, and any tree of its tokens that is known."""

    sentence: Sentence
    tree: Tree | None = None

    @staticmethod
    def from_tree(tree: Tree) -> "Lesson":
        return Lesson(Sentence(tree.tokens), tree)


class Outcome(NamedTuple):
    """A batch's loss. The log shows one view's trees and their codes, to warn of collapse."""

    loss: Tensor
    trees: Nodes
    codes: Tensor


@dataclass
class Objective:
    """A way to train. All of them hash, by the contrastive loss of this name and temperature."""

    loss: str = "balanced_min"
    temperature: float = 0.01

    def __post_init__(self) -> None:
        self.contrastive = ContrastiveLoss(self.loss, self.temperature)
        for name, weight in vars(self).items():
            check_setting(name, weight, not isinstance(weight, float) or weight >= 0, "0 or more")

    @property
    def prior_steps(self) -> float:
        """For how many steps a prior makes the trees one-sided on purpose."""
        return 0

    def prepare(self, network: Network, lessons: Sequence[Lesson]) -> None:
        """Give a network, new or from another model, the heads that this trains."""
        for name in network.named_heads.keys() - {"hash"}:
            del network.heads[name]

    def measure(
        self, network: Network, views: list[Vectors], lessons: Sequence[Lesson], step: int
    ) -> Outcome:
        """The loss of a batch, of which there are one or two views."""
        raise NotImplementedError


@dataclass
class Contrastive(Objective):
    """Contrastive hashing: each view learns the other's best trees and codes, from text alone.

    At first, a prior favours spans that end at a pause or at the sentence's end (or, on the left
    side, start there). Without it training finds far worse trees. It fades to nothing over the
    share ``prior_until`` of the ``steps``.

    ignore_case: let "The boat" and "the boat" be positives. Otherwise a sentence's first words
        learn codes apart from the same words elsewhere, and the trees are worse.
    """

    prior: float = 8.0
    prior_side: str = "right"
    prior_until: float = 0.5
    steps: int = 400
    ignore_case: bool = True

    def __post_init__(self) -> None:
        super().__post_init__()
        side, until = self.prior_side, self.prior_until
        check_setting("prior_side", side, side in ("right", "left"), "right or left")
        check_setting("prior_until", until, until > 0, "a share of the steps above 0")
        check_setting("steps", self.steps, self.steps >= 1, "1 or more")

    @property
    def prior_steps(self) -> float:
        return self.prior_until * self.steps

    def measure(
        self, network: Network, views: list[Vectors], lessons: Sequence[Lesson], step: int
    ) -> Outcome:
        sentences = views[0].sentences
        prior = self.prior * max(1 - step / self.prior_steps, 0.0) * self.favour_spans(sentences)
        first, second = (network.chart(view, prior) for view in (views[0], views[-1]))
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            trees = other.best()
            positive = same_words(sentences, trees, self.ignore_case)
            total = total + network.hash.contrast(self.contrastive, view, other, trees, positive)
        return Outcome(total, trees, other.codes(trees))

    def favour_spans(self, sentences: Sequence[Sentence]) -> Tensor:
        """The spans that the prior favours, as ones in [batch, n + 1, n + 1]."""
        size = max(len(sentence.words) for sentence in sentences) + 1
        edges = torch.zeros(len(sentences), size)
        for b, sentence in enumerate(sentences):
            edges[b, [0, *sentence.pauses, len(sentence.words)]] = 1
        spans = edges[:, None, :] if self.prior_side == "right" else edges[:, :, None]
        return spans.expand(-1, size, size)


@dataclass
class Distillation(Objective):
    """The likelihood of a teacher's trees, with some ``hashing`` to keep the codes meaningful."""

    hashing: float = 0.05

    def measure(
        self, network: Network, views: list[Vectors], lessons: Sequence[Lesson], step: int
    ) -> Outcome:
        sentences, lengths = views[0].sentences, views[0].lengths
        spans = torch.zeros(len(lengths), max(lengths) + 1, max(lengths) + 1)
        for cells, sentence, tree in zip(
            spans.numpy(), sentences, _list_trees(lessons), strict=True
        ):
            for phrase in tree.phrases:
                cells[sentence.words_within(phrase.start, phrase.end)] = 1
        trees = Chart(lengths, spans=spans.to(views[0].words.device)).best()
        positive = same_words(sentences, trees)
        first, second = (network.chart(view) for view in (views[0], views[-1]))
        total = torch.zeros(())
        for view, other in (first, second), (second, first):
            hashing = network.hash.contrast(self.contrastive, view, other, trees, positive)
            total = (
                total + self.hashing * hashing - view.log_probability(trees).sum() / sum(lengths)
            )
        own = first.best()
        return Outcome(total, own, first.codes(own))


@dataclass
class Supervised(Objective):
    """The gold tree is binarised as the model likes best, and the nodes of a label share a code.

    The weights are those of the contrastive loss, of that tree's log probability, of a pull
    towards a fixed code for each label, of the function tags and of the arcs. Over a frozen
    encoder, the first alone leaves a label's codes too scattered to read back.
    """

    loss: str = "max"
    temperature: float = 0.05
    hashing: float = 0.1
    likelihood: float = 1.0
    anchors: float = 1.0
    functions: float = 0.5
    arcs: float = 1.0
    _keeps = False

    def prepare(self, network: Network, lessons: Sequence[Lesson]) -> None:
        """Give the network the trees' labels, function tags and relations.

        If the trees follow its convention, it keeps its own too, and gains an adviser.
        """
        trees, heads = _list_trees(lessons), dict(network.named_heads)
        keep = self._keeps = bool(network.book and network.book.shares_convention(trees))
        book = network.book or network.add_head("categories")
        book.expect([lesson.sentence for lesson in lessons], trees, keep)
        if not keep:
            book.calibration = None
            for name in heads.keys() - {"hash", "categories", "arcs"}:
                del network.heads[name]
        if not keep or "labeller" in heads:
            add_labeller(network)
        if not keep or "grammar" in heads:
            grammar = network.heads["grammar"] if keep else network.add_head("grammar")
            cast(Grammar, grammar).learn([lesson.sentence for lesson in lessons], trees)
        if keep:
            adviser = network.add_head("adviser", labels=len(book.labels))
            adviser.rate_factor = HASTENED
            if "adviser" in heads:
                adviser.take_over(heads["adviser"])
        names, earlier = list_names(trees) if self.functions else set(), heads.get("functions")
        if names and isinstance(earlier, FunctionHead):
            names.update(earlier.names if keep else ())
            network.add_head("functions", names=sorted(names)).take_over(earlier)
        elif names:
            network.add_head("functions", names=sorted(names))
        self._prepare_arcs(network, trees)

    def _prepare_arcs(self, network: Network, trees: Sequence[Tree]) -> None:
        """With no arcs to learn from, a head for them would fall out of step with the encoder."""
        earlier, relations = network.named_heads.get("arcs"), list_relations(trees)
        unstated = [tree.arcs.unstated for tree in trees if tree.arcs]
        if not unstated and earlier:
            del network.heads["arcs"]
        elif unstated and self.arcs and isinstance(earlier, ArcHead):
            new = {
                "relations": [*dict.fromkeys(earlier.relations + relations)],
                "unstated": earlier.unstated.intersection(*unstated),
            }
            network.add_head("arcs", **earlier.settings | new).take_over(earlier)
        elif unstated and self.arcs:
            network.add_head(
                "arcs", relations=relations, unstated=frozenset.intersection(*unstated)
            )

    def measure(
        self, network: Network, views: list[Vectors], lessons: Sequence[Lesson], step: int
    ) -> Outcome:
        vectors, gold, layer, book = views[0], _list_trees(lessons), network.hash, network.book
        assert book
        lengths, pairs = vectors.lengths, layer(vectors.words, vectors.lengths)
        table = book.label_spans(vectors.sentences, gold).to(pairs.device)
        chart = layer.chart(pairs, lengths)
        trees = layer.chart(pairs.detach(), lengths, FORCED * (table > 0)).best()
        labels, codes = table[trees.sentence, trees.start, trees.end], chart.codes(trees)
        pull, anchors = book.pull_to_anchors(chart.bit_scores(trees), labels)
        book.record_codes(anchors if self.anchors else codes, labels)
        loss = self.anchors * (LOOSENED if self._keeps else 1) * pull
        if self.hashing:
            positive = labels[:, None] == labels
            loss += self.hashing * layer.contrast(self.contrastive, chart, chart, trees, positive)
        per_word = -self.likelihood * chart.log_probability(trees).sum()
        for name, weight in ("functions", self.functions), ("arcs", self.arcs):
            if name in network.heads and weight:
                per_word = per_word + weight * network.named_heads[name].loss(vectors, gold)
        if "adviser" in network.heads:
            # The model's own trees show an adviser which of their brackets to drop.
            nodes = Nodes(*map(torch.cat, zip(trees, chart.best(), strict=True)))
            loss += ADVICE * measure_labels(network, vectors, chart, nodes, table)
        elif "labeller" in network.heads:
            loss += measure_labels(network, vectors, chart, trees, table)
        return Outcome(loss + per_word / sum(lengths), trees, codes)


def add_labeller(network: Network, **settings: int) -> None:
    """Give a network a labeller for all its labels, which goes on from any that it has."""
    book, bits, earlier = network.book, network.hash.bits, network.named_heads.get("labeller")
    assert book
    settings = (earlier.settings if earlier else settings) | {
        "labels": len(book.labels),
        "bits": bits,
    }
    signs = book.list_anchors(bits, network.shared.mean.device)[1]
    network.add_head("labeller", **settings).start_from(signs, earlier)


def measure_labels(
    network: Network, vectors: Vectors, chart: Chart, trees: Nodes, table: Tensor
) -> Tensor:
    """The loss of the labels of some trees' nodes. ``table`` is from ``CodeBook.label_spans``."""
    nowhere = torch.zeros_like(trees.is_leaf)
    odds = network.weigh_labels(vectors, trees, chart.bit_scores(trees), nowhere)
    return cross_entropy(odds, table[trees.sentence, trees.start, trees.end])


def _list_trees(lessons: Sequence[Lesson]) -> list[Tree]:
    if any(lesson.tree is None for lesson in lessons):
        raise ParserkerError(
            "This objective needs gold trees, or a teacher's, over the same tokens. "
            "Read them with spacy-parserker.Trees.v1."
        )
    return [cast(Tree, lesson.tree) for lesson in lessons]
