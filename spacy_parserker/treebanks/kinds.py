"""Telling a treebank from prose."""

import re
from itertools import islice
from pathlib import Path

from ..files import plain_suffix
from ..trees.categories import WRAPPERS, names_phrase
from .columns import CONLL_2012, CONLL_ROW, EXPORT
from .discbracket import DISCBRACKET, is_discbracket
from .graphs import Notation
from .scanning import FAILURE_LINE, Scanner, skip_comments
from .sinica import is_sinica
from .squares import SQUARE, begins_square, is_square
from .xml_trees import ALPINO, TIGER

HEAD = 8192  # This many of a file's first characters are enough to tell its kind.
KINDS = ("trees", "conllu")
_ENDING = re.compile(
    r"\.(mrg|ptb|trees?|penn|psd|prd|tbf|fid|gld|export|dbr|discbracket|\w*(gold|auto)_conll)"
)
_CONLLU_ROW = re.compile(r"\d+([-.]\d+)?((\t[^\t\n]+){9}|( +\S+){5} +(\d+|_) +\S+ +_ +\S+$)", re.M)
_XML = r"\s*+(?:(?:<!--(?s:.*?)(?:-->|\Z)|<[?!])[^<]*)*+"  # All before the first element.
_ALPINO = re.compile(rf"{_XML}(<\w+[^>]*>\s*)?<alpino(_ds)?\b")
# The header may be longer than the characters that are looked at.
_TIGER = re.compile(
    rf"{_XML}<((sub)?corpus|body|s)\b(?s:.*?)<(terminals\b|feature\s|subcorpus\s|head>\s*<meta>)"
)
_DOCTYPE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<!DOCTYPE (corpus|alpino\w*)\s*\[")
_EXPORT = re.compile(r"(\s|%%.*)*+#(FORMAT\s+\d|BOT\s+[A-Z]|BOS\s+\d)")
# How the notations that are not read begin.
_UNREAD = {
    "Starlang's notation": r"\s*\(.*\{(morphologicalAnalysis|turkish|english)=",
    "CCGbank's notation": r"\s*(ID=.*\s*)?\(<[TL] ",
    "AMR": r"(\s|#.*)*+\([a-z]\w* / [\w-]+\s*[:)]",
    "a CoNLL-2012 skeleton, which has no words": r"(\s|#.*)*+\S+\s+\d+\s+0\s+\[WORD\]",
    "CoNLL's IOB columns": r"\s*(-DOCSTART-\s|((\S+[ \t]+){2,3}([BI]-[A-Z]+|O)\n){3})",
    "Malt-TAB": r"\s*(\S+\t[^\sa-z\d]+\t\d+(\t\S+)?\n){3}",
    "Stanford's list of dependencies": r"\s*[a-z:_]+\(\S+-\d+, \S+-\d+\)\n",
    "OntoNotes Normal Form": r"\s*-{20,}\s*Plain sentence:",
    "the Shakti Standard Format": r"(\s|<.*>)*+[01]\t\(\(\t",
    "Prague's PML": rf'{_XML}<\w+[^>]*"http://ufal\.mff\.cuni\.cz/pdt/pml/',
    "FoLiA XML": rf"{_XML}<FoLiA\b",
    "PROIEL XML": rf"{_XML}<proiel\b",
    "TüBa's Export XML": rf"{_XML}<exml-doc\b",
    "the French Treebank's XML": rf"{_XML}(<text[^>]*>\s*)?<SENT\b[^>]*>\s*<\w",
    "the Perseus treebanks' XML": rf"{_XML}<treebank\b(?s:.*?)<word\s",
    "CoreNLP's XML": rf"{_XML}<root>\s*<document>(?s:.*?)<sentences>",
}
# A label, and what follows it: a second bracket with its label, or a word.
_OPENING = re.compile(r"\(\s*([^\s()]*)\s*(\(\s*[^\s()]*\s*[^\s)]|\(\)|[^\s()])")


def find_kind(path: Path, head: str) -> str | None:
    """A file's kind among KINDS, or None: by its ending, or else by its first characters."""
    if plain_suffix(path) == ".conllu":
        return "conllu"
    if _ENDING.fullmatch(plain_suffix(path)):
        return "trees"
    head = head[:HEAD].removeprefix("\ufeff")
    if _CONLLU_ROW.match(head, skip_comments(head)):
        return "conllu"
    tests = name_unread, _find_marked, _DOCTYPE.match, is_sinica, is_square, is_discbracket
    return "trees" if any(test(head) for test in tests) or _is_bracketed(head) else None


def name_unread(head: str) -> str | None:
    """The name of a text's notation, if it is one that is known but not read."""
    return next((name for name, start in _UNREAD.items() if re.match(start, head)), None)


def find_notation(text: str) -> Notation | None:
    """How a text of trees is read. None stands for Penn's brackets and Sinica's."""
    if notation := _find_marked(text):
        return notation
    if begins_square(text):
        return SQUARE
    head = text[: text.find("\n", skip_comments(text) + HEAD) + 1 or None]
    return DISCBRACKET if is_discbracket(head) else None


def _find_marked(text: str) -> Notation | None:
    """The notation, if it is one that no prose begins like."""
    for start, notation in (_ALPINO, ALPINO), (_TIGER, TIGER), (_EXPORT, EXPORT):
        if start.match(text):
            return notation
    first = text[skip_comments(text) :].partition("\n")[0]
    row = CONLL_ROW.match(first)
    return CONLL_2012 if row and row[4] or re.match(r"\s*#begin document", text) else None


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
    elif nested and label.isupper() and re.match(r"\(\s*([A-Z]{2}\S*|[B-HJ-Z])\s", opening[2]):
        labelled = True
    else:  # An unknown label counts only over tagged words, as in "(See (a) and (b).)" it does not.
        labelled = nested and not re.search(r"\)\s*[^\s()]", head[opening.end() :].split("\n")[0])
    # A first tree that closes too early leaves words outside it, but more trees follow.
    texts = [each.is_text for each in islice(Scanner(head, HEAD), 5)]
    return labelled and (not any(texts[:2]) or nested and not any(texts[1:] or texts))
