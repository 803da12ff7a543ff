"""A network to and from files, with the name and the delta of the encoder that it reads."""

import json
import re
from typing import Any

import safetensors.torch
import torch
from torch import Tensor

from ..encoders.delta import Delta
from ..encoders.encoder import EncoderId
from ..encoders.files import DELTA, delta_from_files, delta_to_files
from ..weight_files import Files, add_settings, read_settings, reporting_damage
from .catalogue import find_folder
from .heads.categories import CodeBook
from .network import Network

# Format 4 names the heads. In format 5, the head that 4 called "labeller" is "adviser".
FORMAT = 5
SETTINGS, WEIGHTS, _ = FILES = ("parserker.json", "hash_layer.safetensors", DELTA)
# Where each tensor of formats 1 to 3 now belongs, by how its name began.
_MOVED = {
    "(mean|deviation|context)": r"shared.\1",
    "(query|key)": r"heads.hash.\1",
    "codebook": "heads.categories._extra_state",
    "function_head": "heads.functions",
}


def network_to_files(
    network: Network, encoder: EncoderId, delta: Delta, half: bool
) -> dict[str, bytes]:
    """A model's own files. With ``half``, the network's matrices are in half precision."""
    tensors = {
        name: x.half() if half and x.dim() > 1 and x.is_floating_point() else x
        for name, x in network.state_dict().items()
    }
    settings = {"format": FORMAT, "encoder": encoder._asdict(), **network.settings}
    files = {WEIGHTS: safetensors.torch.save(tensors), **delta_to_files(delta)}
    return add_settings(SETTINGS, settings, files)


def network_from_files(files: Files, source: object) -> tuple[Network, EncoderId, Delta]:
    with reporting_damage(source):
        settings = read_settings(files, SETTINGS, FORMAT, source)
        tensors = safetensors.torch.load(files[WEIGHTS])
        if (version := settings.pop("format")) < 4:
            settings, tensors = _name_heads(settings), _move_tensors(tensors, _MOVED)
        if version < 5 and "labeller" in settings["heads"]:
            settings["heads"]["adviser"] = settings["heads"].pop("labeller")
            tensors = _move_tensors(tensors, {"heads.labeller": "heads.adviser"})
        encoder = EncoderId(**settings.pop("encoder"))
        with torch.random.fork_rng(devices=[]):
            network = Network(**settings)
        network.load_state_dict(tensors)
        # For files from before checksums: no training leaves a row of these all zeros.
        if not (network.hash.query.weight.any(1).all() and network.hash.key.weight.any(1).all()):
            raise ValueError(f"part of {WEIGHTS} is all zeros")
        return network, encoder, delta_from_files(files if encoder.base else {})


def peek_categories(name: str) -> tuple[str, ...]:
    """A model's categories, from its settings alone. Only loading it reports a fault."""
    try:
        settings = json.loads((find_folder(name) / SETTINGS).read_bytes())
        heads = (settings if "heads" in settings else _name_heads(settings))["heads"]
        return CodeBook(**heads["categories"]).categories
    except (OSError, ValueError, KeyError, TypeError):
        return ()


def _name_heads(settings: dict[str, Any]) -> dict[str, Any]:
    """The settings of formats 1 to 3, which stood side by side, sorted under their heads."""
    rest = dict(settings)
    heads = {"hash": {"bits": rest.pop("bits"), "order": rest.pop("order")}}
    if "labels" in rest:
        heads["categories"] = {x: rest.pop(x, None) for x in ("labels", "marks", "calibration")}
    if "functions" in rest:
        heads["functions"] = {"names": rest.pop("functions")}
    return rest | {"heads": heads}


def _move_tensors(tensors: dict[str, Tensor], moves: dict[str, str]) -> dict[str, Tensor]:
    for old, new in moves.items():
        tensors = {re.sub(f"^{old}", new, name): x for name, x in tensors.items()}
    return tensors
