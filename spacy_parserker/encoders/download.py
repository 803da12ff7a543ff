"""Encoders from the Hugging Face Hub, or from a folder laid out as there."""

import json
from pathlib import Path
from typing import Any

from safetensors.torch import load_file

from ..errors import check_setting
from .bert import Bert, is_bert
from .encoder import Base
from .engine import Engine
from .fingerprints import fingerprint_file, fingerprint_tensors
from .hub import fetch_file, reporting_failed_download
from .pieces import SPECIAL, Pieces

LONGEST_WINDOW = 512
_BERT_TOKENS = ("[CLS]", "[SEP]", "[PAD]", "[UNK]", "[MASK]")
_ROBERTA_TOKENS = ("<s>", "</s>", "<pad>", "<unk>", "<mask>")
# The tokenizers that are just what their tokenizer.json says. transformers builds the others.
_PLAIN_TOKENIZERS = {"bert", "roberta", "xlmroberta", "pretrained", "tokenizersbackend"}


def download_base(name: str, revision: str | None, layers: int | None) -> Base:
    """The first ``layers`` layers of a model; None keeps all. Its revision becomes a commit."""
    with reporting_failed_download(f"the encoder {name!r}"):
        config_file = fetch_file(name, revision, "config.json")
        if config_file is None:
            raise ValueError("it has no config.json")
        if not Path(name).is_dir():
            revision = config_file.parent.name
        config = json.loads(config_file.read_bytes())
        engine, fingerprint = _load_engine(name, revision, config, layers)
        limit = min(
            engine.config["max_position_embeddings"] - engine.first_position, LONGEST_WINDOW
        )
        pieces = _load_pieces(name, revision, config, limit)
    return Base(engine, pieces, name, revision, fingerprint, is_folder=Path(name).is_dir())


def _load_engine(
    name: str, revision: str | None, config: dict[str, Any], layers: int | None
) -> tuple[Engine, str]:
    """An engine, and the fingerprint of its weights."""

    def choose_layers(depth: int) -> int:
        fits = layers is None or layers <= depth
        check_setting("layers", layers, fits, f"at most {depth}, which is all that {name} has")
        return layers or depth

    if is_bert(config) and (file := fetch_file(name, revision, "model.safetensors")):
        config = config | {"num_hidden_layers": choose_layers(config["num_hidden_layers"])}
        bert = Bert(config, load_file(file))
        return bert, fingerprint_file(file, bert.weights)
    from .other_families import count_layers, download_engine

    engine = download_engine(name, revision, choose_layers(count_layers(name, revision)))
    return engine, fingerprint_tensors(engine.weights)


def _load_pieces(name: str, revision: str | None, config: dict[str, Any], limit: int) -> Pieces:
    settings_file = fetch_file(name, revision, "tokenizer_config.json")
    settings = json.loads(settings_file.read_bytes()) if settings_file else {}
    kind = (settings.get("tokenizer_class") or config["model_type"]).lower().replace("-", "")
    is_plain = kind.removesuffix("fast").removesuffix("tokenizer") in _PLAIN_TOKENIZERS
    if is_bert(config) and is_plain and (file := fetch_file(name, revision, "tokenizer.json")):
        pieces = Pieces(file.read_text("utf-8"), {}, limit)
        defaults = _BERT_TOKENS if config["model_type"] == "bert" else _ROBERTA_TOKENS
        tokens = (settings.get(f"{x}_token") or y for x, y in zip(SPECIAL, defaults, strict=True))
        ids = [pieces.find_id(x["content"] if isinstance(x, dict) else x) for x in tokens]
        # Where the two files disagree on case, transformers believes the settings.
        if None not in ids and pieces.lowers_case in (None, settings.get("do_lower_case", True)):
            pieces.special.update(zip(SPECIAL, ids, strict=True))  # type: ignore[arg-type]
            return pieces
    from .other_families import download_tokenizer

    return Pieces(*download_tokenizer(name, revision), limit)
