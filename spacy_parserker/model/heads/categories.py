"""The code book of a labelled model: which categories and tag each code stands for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, softplus

from ...chart import Chart, Nodes
from ...chart.interface import MAX_BITS
from ...devices import to_device
from ...trees.labels import ADDED, Label, collapse, list_categories
from ...trees.spelling import plain
from ...trees.tree import Tree
from ..sentence import Sentence
from ..vectors import SharedLayers
from .anchors import anchor_codes, unpack
from .base import Head

REMEMBERED = 150_000  # Codes drift in training, so only this many of the latest nodes count.
# Trees follow a model's convention if these shares of their categories and tags are its own.
SHARED = 0.5, 0.7
SEEN = 5  # An adviser may overrule only a label that its trees show this often.
SUREST = 3.0  # The most log odds that a code has over another label, against an adviser.
NEVER = -1e4  # The log odds of a label that a node cannot have.
OFTEN = 64  # A code that was met fewer times than this needs more evidence than the others.


def find_wrong_kinds(is_leaf: Tensor, needs_category: Tensor) -> Tensor:
    """Which kinds of label each node cannot have: [nodes, 5].

    They are a bare word's, a word's with a category, a phrase's, that of a node that only makes
    the tree binary, and an earlier convention's.
    """
    always = torch.ones_like(is_leaf)
    kinds = ~is_leaf | needs_category, ~is_leaf, is_leaf, is_leaf | needs_category, always
    return torch.stack(kinds, 1)


class Calibration(NamedTuple):
    """What makes probabilities mean what they say. It never changes which tree is best.

    A chart's own marginals are far too sure. And they do not count the doubt over whether a node
    is a phrase, or only makes the tree binary. So a regression on held-out trees reads both.

    temperature: pair scores are divided by it before the marginals are taken.
    weights: the regression's, one for each column of ``measure_phrases``.
    tree_temperature: whole trees' scores are divided by it.
    """

    temperature: float
    weights: Sequence[float]
    tree_temperature: float


class CodeBook(Head):
    """Each code stands for the label that it met most often in training.

    labels: each as its categories and then its tag, with spaces between, such as "S VP VB".
    marks: the tag of each punctuation token. Those are no nodes, and so have no code.
    spared: the indices of the labels that no adviser may overrule.
    unused: the indices of an earlier convention's labels, which it never gives.
    met: [2, nodes], a code and the index of a label. The first ``kept`` are never forgotten.
    """

    def __init__(
        self,
        shared: SharedLayers | None = None,
        labels: Sequence[str] = ("",),
        marks: Mapping[str, str] | None = None,
        calibration: Mapping[str, Any] | None = None,
        spared: Sequence[int] = (),
        unused: Sequence[int] = (),
    ) -> None:
        super().__init__()
        self.spared, self.unused = [*spared], [*unused]
        names = (label.split(" ") for label in labels)
        self.labels = [Label(tuple(categories), tag) for *categories, tag in names]
        self.indices = {label: index for index, label in enumerate(self.labels)}
        self.marks = dict(marks or {})
        self.calibration = Calibration(**calibration) if calibration else None
        self.met, self.kept = torch.zeros(2, 0, dtype=torch.long), 0

    @property
    def settings(self) -> dict[str, Any]:
        labels = [" ".join([*label.categories, label.tag]) for label in self.labels]
        calibration = self.calibration and self.calibration._asdict()
        indices = {"spared": self.spared, "unused": self.unused}
        own = {"labels": labels, "marks": self.marks, "calibration": calibration}
        return own | {name: x for name, x in indices.items() if x}

    @property
    def categories(self) -> tuple[str, ...]:
        unused = set(self.unused)
        return list_categories([x for i, x in enumerate(self.labels) if i not in unused])

    def get_extra_state(self) -> Tensor:
        """The fewest nodes that give the same table."""
        return self.table[:2].repeat_interleave(self.table[2], dim=1).contiguous()

    def set_extra_state(self, state: Tensor) -> None:
        self.met = state
        for name in "table", "_keys":
            self.__dict__.pop(name, None)

    def shares_convention(self, trees: Sequence[Tree]) -> bool:
        """Whether most of some trees' categories are its own, and most of their tags."""
        categories = [phrase.label for tree in trees for phrase in tree.phrases]
        tags = [tree.tags[i] for tree in trees for i in tree.words if tree.tags[i]]
        known = {*self.categories, "ROOT"}, {self.labels[i].tag for i in self.table[1].tolist()}
        parts = zip((categories, tags), known, SHARED, strict=True)
        return all(sum(x in own for x in seen) >= share * len(seen) for seen, own, share in parts)

    def spare_rare_labels(self, sentences: Sequence[Sentence], gold: Sequence[Tree]) -> None:
        """Go on sparing only the labels that some trees show too seldom to say anything about."""
        pairs = zip(sentences, gold, strict=True)
        counts = Counter(x for one, tree in pairs for x in collapse(tree, one.words).values())
        self.spared = [index for index in self.spared if counts[self.labels[index]] < SEEN]

    def expect(self, sentences: Sequence[Sentence], gold: Sequence[Tree], keep: bool) -> None:
        """Get ready to learn some trees' labels. Without ``keep``, it will give only those.

        The labels that it had keep their places either way, and so their anchors.
        """
        labels: set[Label] = set()
        marks: Counter[tuple[str, str]] = Counter()
        for sentence, tree in zip(sentences, gold, strict=True):
            labels.update(collapse(tree, sentence.words).values())
            others = set(range(len(tree.tokens))).difference(sentence.words)
            marks.update((plain(tree.tokens[i]), tree.tags[i] or "PUNCT") for i in others)
        for label in sorted(labels):
            self._add_label(label)
        earlier = self.unused if keep else range(1, len(self.labels))
        self.unused = [index for index in earlier if self.labels[index] not in labels]
        self.spared = self.spared if keep else []
        self.__dict__.pop("_penalties", None)
        commonest_last = dict(sorted(marks, key=lambda pair: (marks[pair], pair)))
        self.marks = commonest_last | self.marks if keep else commonest_last
        self.set_extra_state(self.get_extra_state() if keep else self.met[:, :0])
        self.kept = self.met.shape[1]

    def label_spans(self, sentences: Sequence[Sentence], gold: Sequence[Tree]) -> Tensor:
        """The index of each span's label, 0 where it is no gold node: [batch, n + 1, n + 1]."""
        size = max(len(sentence.words) for sentence in sentences) + 1
        table = torch.zeros(len(sentences), size, size, dtype=torch.long)
        for cells, sentence, tree in zip(table.numpy(), sentences, gold, strict=True):
            for bounds, label in collapse(tree, sentence.words).items():
                cells[bounds] = self._add_label(label)
        return table

    def list_anchors(self, bits: int, device: torch.device) -> tuple[Tensor, Tensor]:
        """Each label's anchor, and its bits as 1 and -1: [labels] and [labels, bits]."""
        anchors = to_device(anchor_codes(tuple(self.labels), bits), device)
        return anchors, 2.0 * unpack(anchors, bits) - 1

    def pull_to_anchors(self, bits: Tensor, labels: Tensor) -> tuple[Tensor, Tensor]:
        """The loss of nodes' bit scores, [nodes, bits], and the anchor of each node's label."""
        anchors, signs = self.list_anchors(bits.shape[1], bits.device)
        # The label's anchor should be the nearest one, and each bit should agree with it.
        nearest = cross_entropy(bits @ signs.T / 4, labels)
        return nearest + 4 * softplus(-bits * signs[labels]).mean(), anchors[labels]

    def record_codes(self, codes: Tensor, labels: Tensor) -> None:
        """Note which label each of a training batch's codes stood for."""
        recent = torch.cat([self.met[:, self.kept :], torch.stack([codes, labels]).cpu()], 1)
        self.set_extra_state(torch.cat([self.met[:, : self.kept], recent[:, -REMEMBERED:]], 1))

    @cached_property
    def table(self) -> Tensor:
        """Each code's commonest label as a leaf and as a phrase: [3, entries].

        The rows are the code, the label, and how many times they met, up to ``OFTEN``.
        """
        counts = Counter(zip(*self.met.tolist(), strict=True))
        commonest = {
            (code, bool(self.labels[label].tag)): (code, label, min(counts[code, label], OFTEN))
            for code, label in sorted(counts, key=lambda pair: (counts[pair], pair))
        }
        return torch.tensor(sorted(commonest.values()), dtype=torch.long).view(-1, 3).T

    def forward(self, bits: Tensor, wrong: Tensor) -> Tensor:
        """Each label's log odds, by the nearest code that it was met with: [nodes, labels].

        bits: [nodes, bits], their scores. To change a bit costs as much as the model is sure of it.
        wrong: the kinds of label that each node cannot have, from ``find_wrong_kinds``.
        """
        odds = bits.new_full((len(bits), len(self.labels)), 2 * NEVER, dtype=torch.float32)
        if self.table.numel():
            keys, labels = (to_device(x, bits.device) for x in (self._keys, self.table[1]))
            scores = self._score_entries(bits, wrong[:, 1:4], keys) / 2
            scores = (scores - scores.amax(1, keepdim=True)).clamp(min=NEVER).float()
            odds = odds.scatter_reduce(1, labels.expand_as(scores), scores, "amax")
        return odds

    def rule_out(self, odds: Tensor, wrong: Tensor) -> Tensor:
        """[nodes, labels], with no chance left for a label of the wrong kind or one not in use."""
        return odds.addmm(wrong.to(odds), to_device(self._penalties, odds.device))

    def take_advice(self, odds: Tensor, advice: Tensor) -> Tensor:
        """However sure the odds are, an adviser can overrule them, but not with the wrong kind."""
        behind = odds - odds.amax(1, keepdim=True)
        behind = behind.clamp(min=-SUREST).masked_fill(behind < NEVER / 2, NEVER)
        spared = to_device(torch.tensor(self.spared, dtype=torch.long), odds.device)
        return behind + advice * ~torch.isin(odds.argmax(1, keepdim=True), spared)

    def measure_phrase_lead(self, bits: Tensor) -> Tensor:
        """By how much each node is nearer to a phrase's code than to an added node's: [nodes]."""
        as_phrase, as_added = (
            self._find_nearest(bits, bits.new_tensor([wrong]).expand(len(bits), -1))
            for wrong in ([1, 0, 1], [1, 1, 0])
        )
        return (as_phrase - as_added).float()

    def measure_phrases(self, chart: Chart, nodes: Nodes, temperature: float) -> Tensor:
        """The evidence that each node is a true phrase: [nodes, 4]."""
        marginals = chart.soften(temperature).span_marginals[nodes.sentence, nodes.start, nodes.end]
        odds = marginals.logit(eps=1e-6).float()
        lead = self.measure_phrase_lead(chart.bit_scores(nodes)).clamp(0, 1e3).log1p()
        return torch.stack([torch.ones_like(odds), odds, lead, (nodes.end - nodes.start).log()], 1)

    def calibrate_phrases(self, chart: Chart, nodes: Nodes) -> Tensor:
        """Each node's probability of being a phrase: [nodes]."""
        assert self.calibration
        evidence = self.measure_phrases(chart, nodes, self.calibration.temperature)
        odds = (evidence * evidence.new_tensor(self.calibration.weights)).sum(1)
        # In single precision, a CPU's sigmoid rounds by a number's place in the batch.
        return (odds.double() if odds.is_cpu else odds).sigmoid().float()

    def _add_label(self, label: Label) -> int:
        if label not in self.indices:
            self.indices[label] = len(self.labels)
            self.labels.append(label)
            self.__dict__.pop("_penalties", None)
        return self.indices[label]

    def _find_nearest(self, bits: Tensor, wrong: Tensor) -> Tensor:
        """The score of each node's nearest entry, of a kind that is not ``wrong``."""
        keys = to_device(self._keys, bits.device)
        parts = zip(bits.split(256), wrong.split(256), strict=True)
        return torch.cat([self._score_entries(*x, keys).amax(1) for x in parts])

    def _score_entries(self, bits: Tensor, wrong: Tensor, keys: Tensor) -> Tensor:
        """How near each node is to each entry of the table: [nodes, entries]."""
        # Three more columns rule out the labels of the wrong kind. The last favours common
        # labels, as a node that is halfway between two of them is often nearest to a rare third.
        exact = torch.float32 if bits.is_mps else torch.float64
        queries = torch.cat([bits, -1e6 * wrong, bits.new_ones(len(bits), 1)], 1).to(exact)
        return queries @ keys[-queries.shape[1] :].to(exact)

    @cached_property
    def _penalties(self) -> Tensor:
        """What each label pays if its kind is wrong: [5, labels]. The last is for those unused."""
        kinds = torch.tensor(
            [bool(x.categories) if x.tag else 2 + (x == ADDED) for x in self.labels]
        )
        kinds[self.unused] = 4
        return 4 * NEVER * (kinds == torch.arange(5)[:, None])

    @cached_property
    def _keys(self) -> Tensor:
        """Each entry's bits, which of three kinds it is, and its log count: [63 + 4, entries]."""
        codes, labels, counts = self.table
        kinds = torch.tensor([0 if x.tag else 2 if x == ADDED else 1 for x in self.labels])
        is_kind = kinds[labels] == torch.arange(3)[:, None]
        return torch.cat([unpack(codes, MAX_BITS).T, is_kind, counts[None].log()])
