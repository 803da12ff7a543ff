"""Registering the extensions: never on import, and never over another package's."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy.tokens import Doc, Span, Token

from ..errors import ParserkerError, check_setting
from . import getters, heading

_EXTENSIONS: list[tuple[Any, str, Callable[..., Any]]] = [
    (Doc, "constituents", getters.doc_constituents),
    (Span, "constituents", getters.constituents),
    (Span, "children", getters.children),
    (Span, "parent", getters.parent),
    (Span, "code", getters.code),
    (Span, "probability", getters.probability),
    (Span, "labels", getters.labels),
    (Span, "parse_string", getters.parse_string),
    (Token, "code", getters.token_code),
    (Token, "parent", getters.token_parent),
    (Token, "labels", getters.token_labels),
    (Token, "parse_string", getters.token_parse_string),
    (Span, "functions", getters.functions),
    (Span, "head_word", heading.head_word),
    (Span, "relation", heading.relation),
]


def register(prefix: str) -> None:
    """Register all the extensions, or none."""
    check_setting("prefix", prefix, f"{prefix}code".isidentifier(), "a name such as 'my_'")
    for owner, name, getter in _EXTENSIONS:
        existing = owner.get_extension(prefix + name)
        if existing and getattr(existing[2], "func", None) is not getter:
            raise ParserkerError(
                f"Another package owns the extension {owner.__name__}._.{prefix}{name}. "
                'Rename ours with the prefix setting, as in config={"prefix": "my_"}.'
            )
    for owner, name, getter in _EXTENSIONS:
        if not owner.has_extension(prefix + name):
            owner.set_extension(prefix + name, getter=partial(getter, prefix=prefix))
