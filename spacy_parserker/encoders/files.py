"""Encoders from the Hugging Face Hub, and to and from files: safetensors and JSON only."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import safetensors.torch
import torch
from safetensors import SafetensorError
from transformers import MODEL_MAPPING, AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

from ..errors import ParserkerError, check_setting, first_line
from .bert import first_position
from .encoder import Encoder
from .pieces import SPECIAL, Pieces

FORMAT = 1
FILES = ("encoder.json", "encoder.safetensors", "tokenizer.json")


def download_encoder(name: str, revision: str | None, layers: int | None) -> Encoder:
    """The first ``layers`` layers of a model on the Hub or in a folder; None keeps all."""
    try:
        config = AutoConfig.from_pretrained(name, revision=revision)
        depth = config.num_hidden_layers
        fits = layers is None or layers <= depth
        check_setting("layers", layers, fits, f"at most {depth}, which is all that {name} has")
        config.num_hidden_layers = layers or depth
        tokenizer: Any = AutoTokenizer.from_pretrained(name, revision=revision)
        model = load_quietly(
            AutoModel, name, revision=revision, config=config, use_safetensors=True
        )
    except ParserkerError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        raise ParserkerError(
            f"Cannot load the encoder {name!r}: {first_line(error)}. Check its name and the "
            "network. With no network, load a pipeline that nlp.to_disk saved elsewhere."
        ) from error
    special = {kind: getattr(tokenizer, f"{kind}_token_id") for kind in SPECIAL}
    usable = None not in special.values()
    check_setting("name", name, usable, "a masked language model, such as one of BERT's kind")
    positions = config.max_position_embeddings - first_position(model)
    pieces = Pieces(tokenizer.backend_tokenizer.to_str(), special, min(positions, 512))
    return Encoder(model, pieces, name, revision)


def encoder_to_files(encoder: Encoder) -> dict[str, bytes]:
    settings = {
        "format": FORMAT,
        "name": encoder.name,
        "revision": encoder.revision,
        "tuned": encoder.tuned,
        "special": encoder.pieces.special,
        "limit": encoder.pieces.limit,
        "config": encoder.model.config.to_dict(),
    }
    return {
        "encoder.json": json.dumps(settings, indent=2).encode(),
        "encoder.safetensors": safetensors.torch.save(encoder.model.state_dict()),
        "tokenizer.json": encoder.pieces.json.encode(),
    }


def encoder_from_files(files: Mapping[str, bytes], source: object) -> Encoder:
    with reading(source):
        settings = read_settings(files["encoder.json"], FORMAT, source)
        config = AutoConfig.for_model(**settings["config"])
        state = safetensors.torch.load(files["encoder.safetensors"])
        model = load_quietly(MODEL_MAPPING[type(config)], None, config=config, state_dict=state)
        json.loads(files["tokenizer.json"])  # The tokenizer's own error has no type to catch.
        pieces = Pieces(files["tokenizer.json"].decode(), settings["special"], settings["limit"])
        return Encoder(model, pieces, settings["name"], settings["revision"], settings["tuned"])


def read_settings(data: bytes, newest_format: int, source: object) -> dict[str, Any]:
    settings = json.loads(data)
    if settings["format"] > newest_format:
        raise ParserkerError(
            f"The weights in {source} are in format {settings['format']}, from a later "
            "release. Upgrade spacy-parserker."
        )
    return settings


@contextmanager
def reading(source: object) -> Iterator[None]:
    """Name the weights that turned out to be damaged."""
    try:
        yield
    except ParserkerError:
        raise
    except (KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise ParserkerError(
            f"The weights in {source} are damaged or incomplete ({first_line(error)}). "
            "Copy, install or export them again."
        ) from error


def load_quietly(kind: Any, name: str | None, **settings: Any) -> Any:
    """Load with no report of the layers that were cut off, and with no random weights."""
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    # This hides the bar for loading into memory. The Hub's, for downloading, still shows.
    hook = logging.set_tqdm_hook(lambda bar, args, kwargs: bar(*args, **kwargs | {"disable": True}))
    try:
        model, report = kind.from_pretrained(
            name, dtype=torch.float32, output_loading_info=True, **settings
        )
    finally:
        logging.set_verbosity(verbosity)
        logging.set_tqdm_hook(hook)
    if hasattr(model, "pooler"):
        model.pooler = None
    if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
        raise ValueError(f"it has no weights for {missing[0]}")
    return model
