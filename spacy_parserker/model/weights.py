"""A trained hash layer as files, and the ones that ship with the package."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch

from ..cache import digest
from ..encoders.encoder import EncoderId, fingerprint
from ..encoders.files import read_settings, reading
from ..errors import ParserkerError
from ..trees.labels import Label
from .codebook import CodeBook
from .hash_layer import HashLayer

FORMAT = 2  # It adds hidden layers and labels. A model with neither is still written as format 1.
FILES = ("parserker.json", "hash_layer.safetensors")
SHIPPED = {"en": "en", "en_small": "en", "en_labelled": "en", "zh": "zh"}  # And their languages.


class Weights(NamedTuple):
    layer: HashLayer
    encoder: EncoderId

    @property
    def fingerprint(self) -> str:
        """The same for two models just if they give the same codes, however they are stored."""
        own = fingerprint(self.layer), self.layer.mean.tolist(), self.layer.deviation.tolist()
        return digest([*own, self.layer.bits, self.layer.order, self.encoder.fingerprint]).hex()

    def to_files(self) -> dict[str, bytes]:
        layer, tensors = self.layer, self.layer.state_dict()
        shape = {"width": layer.width, "bits": layer.bits, "order": layer.order}
        settings = {"format": 1, **shape, "encoder": self.encoder._asdict()}
        if layer.hidden_layers:
            settings |= {"hidden_layers": layer.hidden_layers, "hidden_width": layer.hidden_width}
        if book := layer.codebook:
            labels = [" ".join([*label.categories, label.tag]) for label in book.labels]
            settings |= {"labels": labels, "marks": book.marks}
            tensors["codebook"] = book.table
        if layer.hidden_layers or book:
            settings["format"] = 2
        return {
            "parserker.json": json.dumps(settings, indent=2).encode() + b"\n",
            "hash_layer.safetensors": safetensors.torch.save(tensors),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: object) -> "Weights":
        with reading(source):
            settings = read_settings(files["parserker.json"], FORMAT, source)
            tensors = safetensors.torch.load(files["hash_layer.safetensors"])
            shape = settings.keys() & {"width", "bits", "order", "hidden_layers", "hidden_width"}
            with torch.random.fork_rng(devices=[]):
                layer = HashLayer(**{name: settings[name] for name in shape})
            if "labels" in settings:
                names = (label.split(" ") for label in settings["labels"])
                labels = [Label(tuple(categories), tag) for *categories, tag in names]
                layer.codebook = CodeBook(labels, settings["marks"], tensors.pop("codebook"))
            layer.load_state_dict(tensors)
            return cls(layer, EncoderId(**settings["encoder"]))


def choose_model(pretrained: str, lang: str | None) -> str:
    """Settle "auto". This reads no file, so a factory may call it."""
    if pretrained != "auto":
        return pretrained
    if lang not in SHIPPED.values():
        raise ParserkerError(
            f"No Parserker model ships for the language {lang!r}. Train one from raw text with "
            f"`spacy project run train . --vars.corpus=FILE --vars.lang={lang}`, export it, and "
            "set pretrained to its folder."
        )
    return str(lang)


def find_folder(name: str) -> Path:
    folder = Path(__file__).parents[1] / "weights" / name if name in SHIPPED else Path(name)
    if not (folder / FILES[0]).is_file():
        raise ParserkerError(
            f"There is no Parserker model {name!r}. Set pretrained to {', '.join(SHIPPED)} "
            "or a folder made by `spacy project run export`."
        )
    return folder


def read_files(folder: Path, names: Iterable[str]) -> dict[str, bytes]:
    """Those of the files that are there."""
    return {name: (folder / name).read_bytes() for name in names if (folder / name).is_file()}


def load_weights(name: str) -> Weights:
    """Of a shipped model, an exported folder or a trained pipeline."""
    inside = Path(name, "parserker")
    folder = inside if name not in SHIPPED and inside.is_dir() else find_folder(name)
    return Weights.from_files(read_files(folder, FILES), folder)


def transformer_config(name: str) -> dict[str, Any]:
    encoder = load_weights(name).encoder
    source = {"name": encoder.name, "revision": encoder.revision, "layers": encoder.layers}
    return {"model": {"@architectures": "spacy-parserker.Encoder.v1", **source}}
