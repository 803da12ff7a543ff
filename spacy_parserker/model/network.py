"""The network over an encoder: vectors that are shared, and named heads that read them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, cast

import numpy as np
from torch import Tensor, nn

from ..chart import Chart
from ..devices import to_device
from ..trees.tree import Tree
from .decoding import Advise, Limits, Part, cut_into_parts, decode, forced_scores, whole_parts
from .heads.base import Head
from .heads.categories import CodeBook
from .heads.functions import FunctionHead
from .heads.hashing import HashLayer
from .heads.labeller import Labeller
from .inversion import INVERTED, mark_inversions
from .sentence import Sentence
from .vectors import SharedLayers, Vectors

# Each kind of head under its name, in the order in which they decode.
HEADS: dict[str, type[Head]] = {
    "hash": HashLayer,
    "categories": CodeBook,
    "labeller": Labeller,
    "functions": FunctionHead,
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
    def settings(self) -> dict[str, Any]:
        """The constructor's arguments."""
        heads = {name: head.settings for name, head in self.named_heads.items()}
        return self.shared.settings | {"heads": heads}

    @property
    def shape(self) -> dict[str, int]:
        """Its bits, order, hidden layers and hidden width."""
        hidden = {name: x for name, x in self.shared.settings.items() if name != "width"}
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
        vectors = self.shared(sentences, encoded, lengths=runs)

        def make_chart(parts: list[Part], spans: Tensor) -> Chart:
            rows = [vectors.first_words[i] + np.arange(start, end) for i, start, end in parts]
            words = vectors.words[to_device(np.concatenate(rows), encoded.device)]
            lengths = [part.length for part in parts]
            return self.hash.chart(self.hash(words, lengths), lengths, spans)

        return self.finish(
            vectors,
            decode(sentences, make_chart, limits, self.hash.bits, self.book, self.advise(vectors)),
        )

    def advise(self, vectors: Vectors) -> Advise | None:
        """The labeller's view of some sentences, if there is a labeller."""
        return partial(self.heads["labeller"], vectors) if "labeller" in self.heads else None

    def finish(self, vectors: Vectors, trees: list[Tree]) -> list[Tree]:
        """Let each head add to the trees that the chart gave."""
        if "functions" not in self.named_heads:
            trees = [replace(tree, has_functions=False) for tree in trees]
        for head in self.named_heads.values():
            trees = head.decode(vectors, trees)
        can_invert = self.book and INVERTED in self.book.indices
        return [*map(mark_inversions, trees)] if can_invert else trees
