"""Constituency parsing from raw text, as a spaCy component.

Every ``spacy.Language()`` imports this package, and its lower levels run without
spaCy, so nothing is imported here until it is called.
"""

from typing import Any

__version__ = "0.1.0"
__all__ = ["register_extensions", "transformer_config"]


def register_extensions(prefix: str = "") -> None:
    """Add ``doc._.constituents`` and its kin, to read stored Docs with no model."""
    from .pipeline import extensions

    extensions.register(prefix)


def transformer_config(name: str) -> dict[str, Any]:
    """The config of a ``transformer`` component that the model ``name`` can share."""
    from .pipeline import weights

    return weights.transformer_config(name)
