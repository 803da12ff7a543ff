"""The parser: an encoder, a hash layer and a chart."""

import copy
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from ..batching import batch_by_size
from ..cache import digest
from ..encoders import files as encoder_files
from ..encoders.delta import Delta
from ..encoders.encoder import Encoder, EncoderId
from ..encoders.fingerprints import fingerprint_tensors
from ..files import write_files
from ..locking import ModelLock
from ..trees.parse import Leaf, Parse
from ..weight_files import Files, read_files
from . import alternatives, weights
from .catalogue import find_folder
from .decoding import Limits, decode, hash_charts
from .hash_layer import HashLayer
from .sentence import Sentence

FILES = weights.FILES + encoder_files.BASE_FILES  # All that a model may be saved as.
CHUNK_TOKENS = 32_768  # Vectors are held for about this many tokens at a time.


class ParserModel:
    """Takes lists of tokens, and gives parses. Threads take turns in it.

    >>> [parse] = ParserModel.load("en_labelled").parse([["The", "boat", "sank", "."]])
    >>> parse.labels[:2]
    [('S',), ('NP',)]

    encoder_id: the encoder that the layer reads. It is downloaded when first needed.
    precision: the encoder's.
    """

    def __init__(self, layer: HashLayer, encoder_id: EncoderId, delta: Delta | None = None) -> None:
        self.layer, self.encoder_id, self.delta = layer, encoder_id, delta or Delta()
        self.precision = "fp32"
        self._encoder: Encoder | None = None
        self._lock = ModelLock()

    @classmethod
    def load(cls, name: str | Path) -> "ParserModel":
        """A shipped model by its name, or the model in a folder."""
        folder = find_folder(str(name))
        return cls.from_files(read_files(folder, FILES), folder)

    @classmethod
    def from_files(cls, files: Files, source: object) -> "ParserModel":
        """``source`` names the files in errors."""
        model = cls(*weights.layer_from_files(files, source))
        if own := {name: files[name] for name in encoder_files.BASE_FILES if name in files}:
            base = encoder_files.encoder_from_files(own, source).base
            model._encoder = Encoder(encoder_files.check_base(base, model.encoder_id), model.delta)
        return model

    def to_files(self, with_base: bool = False, half: bool = False) -> dict[str, bytes]:
        """The hash layer and the delta, and if asked the encoder's base."""
        files = weights.layer_to_files(self.layer, self.encoder_id, self.delta, half)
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
        return self.layer.mean.device

    @property
    def fingerprint(self) -> str:
        """A hash that two models share just if they give the same codes."""
        layer = self.layer
        own = fingerprint_tensors(dict(layer.named_parameters()))
        scaling = layer.mean.tolist(), layer.deviation.tolist()
        return digest([own, *scaling, layer.bits, layer.order, self.encoder_id.fingerprint]).hex()

    def to(self, device: torch.device | str) -> "ParserModel":
        self.layer.to(device)
        return self

    def on_encoder(self, encoder: Encoder, precision: str) -> "ParserModel":
        """This model's hash layer and lock, over an encoder that is already loaded."""
        model = copy.copy(self)
        model._encoder, model.precision = encoder, precision
        model.encoder_id, model.delta = encoder.identity, encoder.delta
        return model

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """A parse with its tokens for each list of tokens, as if spaces stood between them."""
        inputs, parses = [*map(Sentence.from_tokens, sentences)], []
        for sentence, parse in zip(inputs, self.parse_sentences(inputs), strict=True):
            tokens = zip(sentence.tokens, sentence.starts, strict=True)
            parses.append(replace(parse, tokens=[Leaf(*x, parse.tag(*x)) for x in tokens]))
        return parses

    @torch.no_grad()
    def parse_sentences(
        self,
        sentences: Sequence[Sentence],
        limits: Limits | None = None,
        vectors: Mapping[Sentence, Tensor] | None = None,
    ) -> list[Parse]:
        """Each sentence's best tree. ``vectors`` has [tokens, width] for any already encoded."""
        known, layer = vectors or {}, self.layer
        parses: dict[Sentence, Parse] = {}
        with self._lock:
            for is_known in True, False:
                chosen = (sentence for sentence in sentences if (sentence in known) == is_known)
                for chunk in batch_by_size(chosen, lambda s: len(s.tokens), CHUNK_TOKENS):
                    if is_known:
                        rows = torch.cat([known[sentence] for sentence in chunk]).to(self.device)
                    else:
                        rows = self.encoder.encode([s.tokens for s in chunk], None, self.precision)
                    charts = hash_charts(layer, chunk, rows)
                    found = decode(chunk, charts, limits or Limits(), layer.bits, layer.codebook)
                    parses.update(zip(chunk, found, strict=True))
        return [parses[sentence] for sentence in sentences]

    @torch.no_grad()
    def find_best_parses(self, sentence: Sentence, k: int) -> list[tuple[Parse, float]]:
        """A sentence's k best distinct parses, each with its probability."""
        with self._lock:
            vectors = self.encoder.encode([sentence.tokens], None, self.precision)
            return alternatives.find_best_parses(self.layer, sentence, vectors, k)
