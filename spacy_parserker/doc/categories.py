"""The categories and function tags that a Doc's trees could have had. Others get a warning."""

import warnings
from collections.abc import Collection, Iterable

from spacy.tokens import Doc, Span

from ..errors import ParserkerWarning
from ..patterns.labels import warn_of_function_tags
from ..trees.categories import names_phrase, split_label
from ..trees.tree import Tree
from .records import user_data

# The universal parts of speech that no treebank has as a category.
_TAGS = {"NOUN", "PROPN", "PRON", "VERB", "AUX", "ADP", "DET", "CCONJ", "SCONJ", "PUNCT"}


def write_categories(doc: Doc, prefix: str, categories: Iterable[str]) -> None:
    _write_names(doc, f"{prefix}parserker_categories", categories)


def write_functions(doc: Doc, prefix: str, functions: Iterable[str]) -> None:
    _write_names(doc, f"{prefix}parserker_functions", functions)


def warn_of_unknown(
    wanted: Collection[str], text: Doc | Span, trees: Collection[Tree], prefix: str
) -> None:
    """Warn of a category that the model lacks. If that is not on record, only of a sure slip."""
    seen = {phrase.label for tree in trees for phrase in tree.phrases} - {""}
    if seen.issuperset(wanted):
        return
    known = _read_names(text, f"{prefix}parserker_categories")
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


def warn_of_unknown_functions(
    wanted: Collection[str], text: Doc | Span, trees: Collection[Tree], prefix: str
) -> None:
    """Warn of a function tag that the model never gives. A treebank may have any."""
    known = _read_names(text, f"{prefix}parserker_functions") if wanted else set()
    if known or not all(tree.has_functions for tree in trees):
        seen = (tag for tree in trees for phrase in tree.phrases for tag in phrase.functions)
        warn_of_function_tags({*wanted}.difference(known, seen), known)


def _write_names(doc: Doc, name: str, names: Iterable[str]) -> None:
    """Store some of a model's names on a Doc. The key is a span's, to survive as the trees do."""
    for key in _find_keys(doc, name):
        del user_data(doc)[key]
    if len(doc) and (spelt := " ".join(sorted(names))):
        user_data(doc)["._.", name, 0, 0] = spelt


def _read_names(text: Doc | Span, name: str) -> set[str]:
    keys = _find_keys(text, name) if isinstance(text, Doc) else [("._.", name, 0, 0)]
    return {each for key in keys for each in user_data(text.doc).get(key, "").split()}


def _find_keys(doc: Doc, name: str) -> list[tuple[str, str, int, int]]:
    """A Doc that was joined from others has a key from each."""
    return [key for key in user_data(doc) if isinstance(key, tuple) and key[:2] == ("._.", name)]
