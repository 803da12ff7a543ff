"""Which categories a Doc's trees could have had, so that asking for another gets a warning."""

import warnings
from collections.abc import Collection, Iterable

from spacy.tokens import Doc, Span

from ..errors import ParserkerWarning
from ..trees.categories import names_phrase, split_label
from ..trees.tree import Tree
from .records import user_data

# The universal parts of speech that no treebank has as a category.
_TAGS = {"NOUN", "PROPN", "PRON", "VERB", "AUX", "ADP", "DET", "CCONJ", "SCONJ", "PUNCT"}


def write_categories(doc: Doc, prefix: str, categories: Iterable[str]) -> None:
    """Store a model's categories on a Doc. The key is a span's, to survive as the trees do."""
    for key in _find_keys(doc, prefix):
        del user_data(doc)[key]
    if len(doc) and (names := " ".join(sorted(categories))):
        user_data(doc)[_make_key(prefix)] = names


def warn_of_unknown(
    wanted: Collection[str], text: Doc | Span, trees: Collection[Tree], prefix: str
) -> None:
    """Warn of a category that the model lacks. If that is not on record, only of a sure slip."""
    seen = {phrase.label for tree in trees for phrase in tree.phrases} - {""}
    if seen.issuperset(wanted):
        return
    stored = user_data(text.doc)
    keys = _find_keys(text, prefix) if isinstance(text, Doc) else [_make_key(prefix)]
    known = {name for key in keys for name in stored.get(key, "").split()}
    tags = {tag for tree in trees for tag in tree.tags}
    for name in sorted({split_label(name)[0] for name in {*wanted} - seen - known} - seen - known):
        if alike := [each for each in sorted(seen | known) if each.lower() == name.lower()]:
            fix = f"Write {alike[0]!r}."
        elif name in _TAGS or (name in tags and not names_phrase(name)):
            fix = "That is a part of speech: find those with find_pattern."
        elif known:
            fix = f"The model has {', '.join(sorted(known))}."
        elif seen and all(map(str.isupper, seen)) and names_phrase(name.upper()) and name.islower():
            fix = f"Write {name.upper()!r}."
        else:
            continue
        message = f"These trees have no category {name!r}, so it finds nothing. {fix}"
        warnings.warn(message, ParserkerWarning, stacklevel=3)


def _make_key(prefix: str) -> tuple[str, str, int, int]:
    return "._.", f"{prefix}parserker_categories", 0, 0


def _find_keys(doc: Doc, prefix: str) -> list[tuple[str, str, int, int]]:
    """A Doc that was joined from others has a key from each."""
    name = _make_key(prefix)[:2]
    return [key for key in user_data(doc) if isinstance(key, tuple) and key[:2] == name]
