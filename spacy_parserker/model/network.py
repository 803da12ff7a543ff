"""The network over an encoder: vectors that are shared, and named heads that read them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from ..chart import Chart, Nodes
from ..devices import to_device
from ..trees.tree import Tree
from .decoding import Limits, Part, cut_into_parts, decode, forced_scores, whole_parts
from .heads.adviser import Adviser
from .heads.arcs import ArcHead
from .heads.base import Head
from .heads.categories import CodeBook, find_wrong_kinds
from .heads.functions import FunctionHead
from .heads.grammar import Grammar
from .heads.hashing import HashLayer
from .heads.labeller import Labeller
from .sentence import Sentence
from .vectors import SharedLayers, Vectors

# Each kind of head under its name, in the order in which they decode.
HEADS: dict[str, type[Head]] = {
    "hash": HashLayer,
    "categories": CodeBook,
    "labeller": Labeller,
    "adviser": Adviser,
    "grammar": Grammar,
    "functions": FunctionHead,
    "arcs": ArcHead,
}


class Network(nn.Module):
    """Every network has the head "hash". A labelled one has "categories", and may have more.

    heads: each one's settings, by its name.
    shared: the settings of ``SharedLayers``.
    """

    def __init__(self, heads: dict[str, dict[str, Any]], **shared: int) -> None:
        super().__init__()
        self.shared, self.heads = SharedLayers(**shared), nn.ModuleDict()
        for name, settings in heads.items():
            self.add_head(name, **settings)

    def add_head(self, name: str, **settings: Any) -> Any:
        """Make a head, in place of any that has its name."""
        self.heads[name] = HEADS[name](self.shared, **settings).to(self.shared.mean.device)
        return self.heads[name]

    @property
    def named_heads(self) -> dict[str, Head]:
        return {name: cast(Head, self.heads[name]) for name in HEADS if name in self.heads}

    @property
    def hash(self) -> HashLayer:
        return cast(HashLayer, self.heads["hash"])

    @property
    def book(self) -> CodeBook | None:
        return cast(CodeBook | None, self.named_heads.get("categories"))

    @property
    def categories(self) -> tuple[str, ...]:
        """The categories that a phrase can have, in order. An unlabelled model has none."""
        return self.book.categories if self.book else ()

    @property
    def functions(self) -> set[str]:
        """The function tags that it gives."""
        head = cast(FunctionHead | None, self.named_heads.get("functions"))
        return {tag for tags in head.columns.values() for tag in tags} if head else set()

    @property
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments."""
        heads = {name: head.settings for name, head in self.named_heads.items()}
        return self.shared.settings | {"heads": heads}

    @property
    def shape(self) -> dict[str, int]:
        """Its bits, order, hidden layers and hidden width."""
        hidden = {name: self.shared.settings[name] for name in ("hidden_layers", "hidden_width")}
        return self.hash.settings | hidden

    def chart(self, vectors: Vectors, spans: Tensor | float = 0.0) -> Chart:
        """One chart of whole sentences, which keeps their forced spans and adds ``spans``."""
        forced = forced_scores(vectors.sentences, whole_parts(vectors.sentences))
        pairs = self.hash(vectors.words, vectors.lengths)
        return self.hash.chart(pairs, vectors.lengths, forced + spans)

    def parse(
        self, sentences: Sequence[Sentence], encoded: Tensor, limits: Limits | None = None
    ) -> list[Tree]:
        """Each sentence's best tree, from the encoder's [tokens, width]."""
        limits = limits or Limits()
        runs = [part.length for part in cut_into_parts(sentences, limits.max_length)]
        return self.parse_vectors(self.shared(sentences, encoded, lengths=runs), limits)

    def parse_vectors(self, vectors: Vectors, limits: Limits | None = None) -> list[Tree]:
        """The same, from the shared layers' vectors."""

        def weigh(nodes: Nodes, bits: Tensor, needs_category: Tensor) -> Tensor:
            odds = self.weigh_labels(vectors, nodes, bits, needs_category)
            if forced := [i for i, sentence in enumerate(vectors.sentences) if sentence.required]:
                rows = torch.isin(nodes.sentence, to_device(np.array(forced), odds.device))
                odds[rows] = self.reconcile(Nodes(*(x[rows] for x in nodes)), odds[rows])[0]
            return odds

        make_chart = partial(self.make_chart, vectors)
        trees = decode(
            vectors.sentences, make_chart, limits or Limits(), self.hash.bits, self.book, weigh
        )
        return self.finish(vectors, trees)

    def make_chart(self, vectors: Vectors, parts: list[Part], spans: Tensor) -> Chart:
        """One chart of some parts of sentences, to whose scores ``spans`` is added."""
        rows = [vectors.first_words[i] + np.arange(start, end) for i, start, end in parts]
        words = vectors.words[to_device(np.concatenate(rows), vectors.words.device)]
        lengths = [part.length for part in parts]
        return self.hash.chart(self.hash(words, lengths), lengths, spans)

    def weigh_labels(
        self,
        vectors: Vectors,
        nodes: Nodes,
        bits: Tensor,
        needs_category: Tensor,
        is_tree: bool = True,
    ) -> Tensor:
        """Each node's log odds for each label: [nodes, labels]. It leaves the codes as they are.

        nodes: they count their sentences' words. With ``is_tree`` they are whole trees.
        bits: [nodes, bits], their scores. With no labeller, these alone give the odds.
        """
        book, wrong = self.book, find_wrong_kinds(nodes.is_leaf, needs_category)
        assert book
        if "labeller" in self.heads:
            odds = self.heads["labeller"](vectors, nodes, bits, is_tree)
        else:
            odds = book(bits.detach(), wrong)
        odds = book.rule_out(odds, wrong)
        if "adviser" in self.heads:
            return book.take_advice(odds.detach(), self.heads["adviser"](vectors, nodes))
        return odds

    def reconcile(self, trees: Nodes, odds: Tensor) -> tuple[Tensor, list[float]]:
        """Odds whose best labels agree with each other, and how well each tree's do, as a log."""
        grammar = cast(Grammar | None, self.named_heads.get("grammar"))
        if not (grammar and self.book):
            return odds, [0.0] * len(trees.sentence.unique())
        chosen, scores = grammar.choose(self.book.labels, trees, odds)
        places = to_device(np.array(chosen, np.int64), odds.device)
        return torch.zeros_like(odds).scatter_(1, places[:, None], 1), scores

    def finish(self, vectors: Vectors, trees: list[Tree]) -> list[Tree]:
        """Let each head add to the trees that the chart gave."""
        if "functions" not in self.named_heads:
            trees = [replace(tree, has_functions=False) for tree in trees]
        for head in self.named_heads.values():
            trees = head.decode(vectors, trees)
        return trees
