"""A hash layer to and from files, with the name and the delta of the encoder that it reads."""

import json
from typing import Any

import safetensors.torch
import torch

from ..encoders.delta import Delta
from ..encoders.encoder import EncoderId
from ..encoders.files import DELTA, delta_from_files, delta_to_files
from ..trees.labels import Label, list_categories
from ..weight_files import Files, add_settings, read_settings, reporting_damage
from .catalogue import find_folder
from .codebook import CodeBook
from .hash_layer import HashLayer

# Format 2 adds hidden layers and labels. Format 3 adds a delta, half precision, and any other
# setting of the layer. A model is written in the lowest format that holds it.
FORMAT = 3
SETTINGS, WEIGHTS, _ = FILES = ("parserker.json", "hash_layer.safetensors", DELTA)
_FORMAT_1 = {"format", "width", "bits", "order", "encoder"}
_FORMAT_2 = _FORMAT_1 | {"hidden_layers", "hidden_width", "labels", "marks"}
_NOT_THE_LAYERS = {"format", "encoder", "labels", "marks"}


def layer_to_files(
    layer: HashLayer, encoder: EncoderId, delta: Delta, half: bool
) -> dict[str, bytes]:
    """A model's own files. With ``half``, the layer's matrices are in half precision."""
    tensors = {
        name: x.half() if half and x.dim() > 1 else x for name, x in layer.state_dict().items()
    }
    source = {key: x for key, x in encoder._asdict().items() if key != "base" or x}
    settings: dict[str, Any] = {"format": FORMAT, **layer.settings, "encoder": source}
    if book := layer.codebook:
        labels = [" ".join([*label.categories, label.tag]) for label in book.labels]
        settings |= {"labels": labels, "marks": book.marks}
        tensors["codebook"] = book.summarise().contiguous()
    files = delta_to_files(delta)
    if not half and not files and settings.keys() <= _FORMAT_2:
        settings["format"] = 1 if settings.keys() <= _FORMAT_1 else 2
    return add_settings(SETTINGS, settings, {WEIGHTS: safetensors.torch.save(tensors), **files})


def layer_from_files(files: Files, source: object) -> tuple[HashLayer, EncoderId, Delta]:
    with reporting_damage(source):
        settings = read_settings(files, SETTINGS, FORMAT, source)
        tensors = safetensors.torch.load(files[WEIGHTS])
        with torch.random.fork_rng(devices=[]):
            layer = HashLayer(**{k: x for k, x in settings.items() if k not in _NOT_THE_LAYERS})
        if "labels" in settings:
            labels = _read_labels(settings)
            layer.codebook = CodeBook(labels, settings["marks"], tensors.pop("codebook"))
        layer.load_state_dict(tensors)
        # For files from before checksums: no training leaves a row of these all zeros.
        if not (layer.query.weight.any(1).all() and layer.key.weight.any(1).all()):
            raise ValueError(f"part of {WEIGHTS} is all zeros")
        encoder = EncoderId(**settings["encoder"])
        return layer, encoder, delta_from_files(files if encoder.base else {})


def peek_categories(name: str) -> tuple[str, ...]:
    """A model's categories, from its settings alone. Only loading it reports a fault."""
    try:
        settings = json.loads((find_folder(name) / SETTINGS).read_bytes())
    except (OSError, ValueError):
        return ()
    return list_categories(_read_labels(settings))


def _read_labels(settings: dict[str, Any]) -> list[Label]:
    names = (label.split(" ") for label in settings.get("labels", ()))
    return [Label(tuple(categories), tag) for *categories, tag in names]
