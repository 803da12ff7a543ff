"""Encoders to and from files: safetensors and JSON only."""

from pathlib import Path

import safetensors.torch

from ..errors import ParserkerError
from ..weight_files import Files, add_settings, read_settings, reporting_damage
from .bert import Bert, is_bert
from .delta import Delta
from .download import download_base
from .encoder import Base, Encoder, EncoderId
from .engine import Engine
from .fingerprints import fingerprint_tensors
from .pieces import Pieces

# Format 2 adds a delta, and may leave the base out.
FORMAT = 2
SETTINGS, WEIGHTS, TOKENIZER = BASE_FILES = (
    "encoder.json",
    "encoder.safetensors",
    "tokenizer.json",
)
DELTA = "delta.safetensors"


def encoder_to_files(encoder: Encoder, with_base: bool = True) -> dict[str, bytes]:
    """An encoder's files. A base that cannot be downloaded is always among them."""
    base, files = encoder.base, delta_to_files(encoder.delta)
    with_base = with_base or not base.is_downloadable
    settings = {
        "format": FORMAT,
        "name": base.name,
        "revision": base.revision,
        "fingerprint": base.fingerprint,
        "tuned": base.is_tuned,
        "folder": base.is_folder,
        "special": base.pieces.special,
        "limit": base.pieces.limit,
        "config": base.engine.config,
        "layers": base.engine.layers,
    }
    if with_base:
        files[WEIGHTS] = safetensors.torch.save(base.engine.stored_tensors())
        files[TOKENIZER] = base.pieces.json.encode()
    return add_settings(SETTINGS, settings, files)


def encoder_from_files(files: Files, source: object) -> Encoder:
    with reporting_damage(source):
        settings = read_settings(files, SETTINGS, FORMAT, source)
        name, revision, known = settings["name"], settings["revision"], settings.get("fingerprint")
        if settings["format"] > 1 and WEIGHTS not in files:
            base = download_known_base(EncoderId(name, revision, settings["layers"], str(known)))
        else:
            engine = _restore_engine(settings["config"], files[WEIGHTS])
            pieces = Pieces(files[TOKENIZER].decode(), settings["special"], settings["limit"])
            fingerprint = known or fingerprint_tensors(engine.weights)
            is_folder = settings.get("folder", Path(name).is_absolute() or Path(name).is_dir())
            base = Base(engine, pieces, name, revision, fingerprint, settings["tuned"], is_folder)
        return Encoder(base, delta_from_files(files))


def delta_to_files(delta: Delta) -> dict[str, bytes]:
    tensors = delta.to_half()
    return {DELTA: safetensors.torch.save(tensors)} if tensors else {}


def delta_from_files(files: Files) -> Delta:
    return Delta(safetensors.torch.load(files[DELTA]) if DELTA in files else None)


def download_known_base(wanted: EncoderId) -> Base:
    """The base of an encoder that something was trained on."""
    return check_base(download_base(wanted.name, wanted.revision, wanted.layers), wanted)


def check_base(base: Base, wanted: EncoderId) -> Base:
    if base.fingerprint != (wanted.base or wanted.fingerprint):
        raise ParserkerError(
            f"The encoder {wanted.name!r} does not have the weights that this model was trained "
            "on. Use the same encoder and revision. If its files are damaged, delete them from "
            "the Hugging Face cache, and they will be downloaded again."
        )
    return base


def _restore_engine(config: dict, data: bytes) -> Engine:
    tensors = safetensors.torch.load(data)
    if is_bert(config):
        return Bert(config, tensors)
    from .other_families import restore_engine

    return restore_engine(config, tensors)
