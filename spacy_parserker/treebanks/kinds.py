"""Telling a treebank from prose."""

import re
from itertools import islice
from pathlib import Path

from ..files import plain_suffix
from ..trees.categories import WRAPPERS, names_phrase
from .alpino import is_alpino
from .scanning import FAILURE_LINE, Scanner, skip_comments
from .sinica import is_sinica

HEAD = 8192  # This many of a file's first characters are enough to tell its kind.
KINDS = ("trees", "conllu")
_BRACKETED = (".mrg", ".ptb", ".tree", ".trees", ".penn", ".psd", ".prd", ".tbf", ".fid", ".gld")
SUFFIXES = {**dict.fromkeys(_BRACKETED, "trees"), ".conllu": "conllu"}
_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t\n]+){9}")
# A label, and what follows it: a second bracket with its label, or a word.
_OPENING = re.compile(r"\(\s*([^\s()]*)\s*(\(\s*[^\s()]*\s*[^\s)]|\(\)|[^\s()])")


def find_kind(path: Path, head: str) -> str | None:
    """A file's kind among KINDS, or None: by its ending, or else by its first characters."""
    if kind := SUFFIXES.get(plain_suffix(path)):
        return kind
    head = head[:HEAD].removeprefix("\ufeff")
    if _CONLLU_ROW.match(head, skip_comments(head)):
        return "conllu"
    return "trees" if is_alpino(head) or is_sinica(head) or _is_bracketed(head) else None


def _is_bracketed(head: str) -> bool:
    """Prose may begin with a bracket too, but it has no labels, and goes on outside brackets."""
    start = skip_comments(head)
    while failure := FAILURE_LINE.match(head, start):
        start = skip_comments(head, failure.end())
    opening = _OPENING.match(head, start)
    if not opening:
        return False
    label, nested = opening[1], opening[2][0] == "("
    if label in WRAPPERS or names_phrase(label):
        labelled = nested or label not in WRAPPERS and opening.end(1) < opening.start(2)
    elif nested and label.isupper() and re.match(r"\(\s*[A-Z]{2}\S*\s", opening[2]):
        labelled = True
    else:  # An unknown label counts only over tagged words, as in "(See (a) and (b).)" it does not.
        labelled = nested and not re.search(r"\)\s*[^\s()]", head[opening.end() :].split("\n")[0])
    # A first tree that closes too early leaves words outside it, but more trees follow.
    texts = [each.is_text for each in islice(Scanner(head, HEAD), 5)]
    return labelled and (not any(texts[:2]) or nested and not any(texts[1:] or texts))
