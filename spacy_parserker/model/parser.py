"""The parser: an encoder, and a network of heads on its vectors."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from ..batching import batch_by_size
from ..encoders import files as encoder_files
from ..encoders.delta import Delta
from ..encoders.encoder import Encoder, EncoderId
from ..encoders.fingerprints import fingerprint_tensors
from ..files import write_files
from ..locking import ModelLock
from ..trees.tree import Tree
from ..weight_files import Files, digest, read_files
from . import alternatives, correcting, weights
from .catalogue import find_folder
from .corrections import Corrections
from .decoding import Limits
from .network import Network
from .recent import RecentVectors
from .sentence import Sentence

FILES = weights.FILES + encoder_files.BASE_FILES  # All that a model may be saved as.
CHUNK_TOKENS = 32_768  # Vectors are held for about this many tokens at a time.


class ParserModel:
    """Takes lists of tokens, and gives trees. Threads take turns in it.

    >>> [tree] = ParserModel.load("en_labelled").parse([["The", "boat", "sank", "."]])
    >>> [phrase.label for phrase in tree.phrases]
    ['S', 'NP', 'VP']

    encoder: it is downloaded when first needed.
    precision: the encoder's.
    """

    def __init__(self, network: Network, encoder_id: EncoderId, delta: Delta | None = None) -> None:
        self.network, self._encoder_id, self.delta = network, encoder_id, delta or Delta()
        self.precision = "fp32"
        self._encoder: Encoder | None = None
        self._lock, self._recent = ModelLock(), RecentVectors()

    @classmethod
    def load(cls, name: str | Path, precision: str = "fp32") -> "ParserModel":
        """A shipped model by its name, or the model in a folder."""
        folder = find_folder(str(name))
        model = cls.from_files(read_files(folder, FILES), folder)
        model.precision = precision
        return model

    @classmethod
    def from_files(cls, files: Files, source: object) -> "ParserModel":
        """``source`` names the files in errors."""
        model = cls(*weights.network_from_files(files, source))
        if own := {name: files[name] for name in encoder_files.BASE_FILES if name in files}:
            base = encoder_files.encoder_from_files(own, source).base
            model._encoder = Encoder(encoder_files.check_base(base, model.encoder_id), model.delta)
        return model

    def to_files(self, with_base: bool = False, half: bool = False) -> dict[str, bytes]:
        """The network and the delta, and if asked the encoder's base."""
        files = weights.network_to_files(self.network, self.encoder_id, self.delta, half)
        if with_base:
            files |= encoder_files.encoder_to_files(Encoder(self.encoder.base))
        return files

    def export(self, folder: Path, half: bool = False) -> None:
        """Write a folder that ``load`` opens. It has the base only if that cannot be downloaded."""
        files = self.to_files(self.has_own_base, half)
        write_files(folder, files)
        for stale in set(FILES) - set(files):
            (folder / stale).unlink(missing_ok=True)

    @property
    def encoder(self) -> Encoder:
        with self._lock:
            if self._encoder is None:
                base = encoder_files.download_known_base(self.encoder_id)
                self._encoder = Encoder(base, self.delta)
            return self._encoder.to(self.device)

    @property
    def encoder_id(self) -> EncoderId:
        """The encoder that the network reads. Tuning changes its fingerprint."""
        return self._encoder.identity if self._encoder else self._encoder_id

    @property
    def has_own_base(self) -> bool:
        """Whether the encoder's base cannot be downloaded, and so must be saved with the model."""
        if self._encoder is None:
            return Path(self.encoder_id.name).is_dir()
        return not self._encoder.base.is_downloadable

    @property
    def is_encoder_loaded(self) -> bool:
        """Whether the encoder is in memory, as it is at once if the model's files held it."""
        return self._encoder is not None

    @property
    def device(self) -> torch.device:
        return self.network.shared.mean.device

    @property
    def fingerprint(self) -> str:
        """A hash that two models share just if they give the same codes. No other head counts."""
        return self.make_fingerprint(["hash"])

    def make_fingerprint(self, heads: Sequence[str]) -> str:
        """A hash of the encoder, the shared layers and some of the heads."""
        shared, layer = self.network.shared, self.network.hash
        modules = [shared, *(self.network.heads[x] for x in heads if x in self.network.heads)]
        tensors = {
            f"{place}{name}": tensor
            for place, module in enumerate(modules)
            for name, tensor in module.named_parameters()
        }
        values = fingerprint_tensors(tensors), shared.mean.tolist(), shared.deviation.tolist()
        return digest([*values, layer.bits, layer.order, self.encoder_id.fingerprint]).hex()

    def to(self, device: torch.device | str) -> "ParserModel":
        self.network.to(device)
        return self

    def on_encoder(self, encoder: Encoder, precision: str) -> "ParserModel":
        """This model's network and lock, over an encoder that is already loaded."""
        model = copy.copy(self)
        model._encoder, model.precision = encoder, precision
        model.delta = encoder.delta
        return model

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """A tree for each list of tokens, as if spaces stood between them."""
        return self.parse_sentences([*map(Sentence, sentences)])

    @torch.no_grad()
    def parse_sentences(
        self,
        sentences: Sequence[Sentence],
        limits: Limits | None = None,
        vectors: Mapping[Sentence, Tensor] | None = None,
    ) -> list[Tree]:
        """Each sentence's best tree. ``vectors`` has [tokens, width] for any already encoded."""
        known = vectors or {}
        trees: dict[Sentence, Tree] = {}
        with self._lock:
            for is_known in True, False:
                chosen = (sentence for sentence in sentences if (sentence in known) == is_known)
                for chunk in batch_by_size(chosen, lambda s: len(s.tokens), CHUNK_TOKENS):
                    if is_known:
                        rows = torch.cat([known[sentence] for sentence in chunk]).to(self.device)
                    else:
                        rows = self.encode(chunk)
                    self._recent.note_parsed(self._source, chunk, rows)
                    trees.update(zip(chunk, self.network.parse(chunk, rows, limits), strict=True))
        return [trees[sentence] for sentence in sentences]

    @torch.no_grad()
    def find_best_trees(self, sentence: Sentence, k: int) -> list[tuple[Tree, float]]:
        """A sentence's k best distinct trees, each with its probability."""
        with self._lock:
            return alternatives.find_best_trees(self.network, sentence, self.warm(sentence), k)

    @torch.no_grad()
    def correct(self, sentence: Sentence, said: Corrections, limits: Limits | None = None) -> Tree:
        """The best tree that has all that a person has said. Its arcs and roles agree with it."""
        correcting.check_corrections(self.network, sentence, said)
        with self._lock:
            encoded = self.warm(sentence)
            return correcting.correct(self.network, sentence, encoded, said, limits or Limits())

    def add_arcs(self, tree: Tree) -> Tree:
        """The same tree with arcs and roles that agree with it, if the model gives any."""
        if "arcs" not in self.network.heads:
            return tree
        sentence = Sentence(tree.tokens, [*map(bool, tree.spaces)])
        return replace(tree, arcs=self.correct(sentence, Corrections.from_tree(tree)).arcs)

    @torch.no_grad()
    def warm(self, sentence: Sentence) -> Tensor:
        """A sentence's [tokens, width], which is kept for a while so that ``correct`` is quick."""
        with self._lock:
            rows = self._recent.find(self._source, sentence.tokens)
            rows = self.encode([sentence]) if rows is None else rows.to(self.device)
            self._recent.keep(self._source, sentence.tokens, rows)
            return rows

    @property
    def _source(self) -> tuple[str, str]:
        """All that a sentence's vectors depend on, beside its tokens."""
        return self.encoder_id.fingerprint, self.precision

    def encode(self, sentences: Sequence[Sentence]) -> Tensor:
        """The encoder's vectors: [tokens, width], sentence after sentence."""
        return self.encoder.encode([each.tokens for each in sentences], None, self.precision)
