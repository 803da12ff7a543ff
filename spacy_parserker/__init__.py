"""Constituency parsing from raw text, as a spaCy component.

Every ``spacy.Language()`` imports this package, and its lower levels run without
spaCy, so nothing is imported here until it is asked for.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .doc.chunking import chunks
    from .doc.exporting import distances, draw, to_binary, to_forest, to_json, to_nltk
    from .doc.importing import from_tree, read_treebank, set_tree
    from .doc.matching import find_pattern, match_pattern
    from .doc.measuring import complexity
    from .doc.predicates import find_predicates
    from .doc.selecting import find_phrases, without_clauses
    from .indexes.search import open_index
    from .training.api import train

__version__ = "0.1.0"
__all__ = [
    "register_extensions", "transformer_config", "train",
    "from_tree", "set_tree", "read_treebank", "open_index", "find_predicates",
    "find_pattern", "match_pattern", "find_phrases", "without_clauses", "chunks", "complexity",
    "distances", "draw", "to_binary", "to_forest", "to_json", "to_nltk",
]  # fmt: skip


def register_extensions(prefix: str = "") -> None:
    """Add ``doc._.constituents`` and its kin, to read stored Docs with no model."""
    from .doc import extensions

    extensions.register(prefix)


def transformer_config(name: str) -> dict[str, Any]:
    """The config of a ``transformer`` component that the model ``name`` can share."""
    from .components.transformer import make_transformer_config

    return make_transformer_config(name)


def __getattr__(name: str) -> Any:
    if name == "open_index":  # It needs no spaCy, which the others import.
        return import_module(".indexes.search", __name__).open_index
    if name == "train":
        return import_module(".training.api", __name__).train
    modules = (
        "selecting",
        "matching",
        "chunking",
        "measuring",
        "exporting",
        "importing",
        "predicates",
    )
    for module in modules if name in __all__ else ():
        if found := getattr(import_module(f".doc.{module}", __name__), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
