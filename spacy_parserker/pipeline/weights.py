"""A trained hash layer as files, and the ones that ship with the package."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch

from ..errors import ParserkerError
from ..nn.encoder import EncoderId
from ..nn.encoder_files import read_settings, reading
from ..nn.hash_layer import HashLayer

FORMAT = 1
FILES = ("parserker.json", "hash_layer.safetensors")
SHIPPED = ("en", "en_small")
BY_LANGUAGE = {"en": "en"}


class Weights(NamedTuple):
    layer: HashLayer
    encoder: EncoderId

    def to_files(self) -> dict[str, bytes]:
        shape = {"width": self.layer.width, "bits": self.layer.bits, "order": self.layer.order}
        settings = {"format": FORMAT, **shape, "encoder": self.encoder._asdict()}
        return {
            "parserker.json": json.dumps(settings, indent=2).encode() + b"\n",
            "hash_layer.safetensors": safetensors.torch.save(self.layer.state_dict()),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes], source: object) -> "Weights":
        with reading(source):
            settings = read_settings(files["parserker.json"], FORMAT, source)
            with torch.random.fork_rng(devices=[]):
                layer = HashLayer(settings["width"], bits=settings["bits"], order=settings["order"])
            layer.load_state_dict(safetensors.torch.load(files["hash_layer.safetensors"]))
            return cls(layer, EncoderId(**settings["encoder"]))


def choose_model(pretrained: str, lang: str | None) -> str:
    """Settle "auto". This reads no file, so a factory may call it."""
    if pretrained != "auto":
        return pretrained
    if lang not in BY_LANGUAGE:
        raise ParserkerError(
            f"No Parserker model ships for the language {lang!r}. Train one from raw text with "
            f"`spacy project run train . --vars.corpus=FILE --vars.lang={lang}`, export it, and "
            "set pretrained to its folder."
        )
    return BY_LANGUAGE[lang]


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


def transformer_config(name: str) -> dict[str, Any]:
    folder = find_folder(name)
    encoder = Weights.from_files(read_files(folder, FILES), folder).encoder
    source = {"name": encoder.name, "revision": encoder.revision, "layers": encoder.layers}
    return {"model": {"@architectures": "spacy-parserker.Encoder.v1", **source}}
