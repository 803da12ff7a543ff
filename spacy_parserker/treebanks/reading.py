"""The one way in for a file of trees, whatever its notation."""

import re
from collections.abc import Iterator
from pathlib import Path

from ..errors import Option, ParserkerError, check_setting
from ..files import STDIN, read_lines, read_text
from ..trees.tree import Tree
from . import conllu, sinica
from .brackets import MAX_DEPTH, read_trees
from .kinds import HEAD, KINDS, find_kind, find_notation, name_unread

_DECLARATION = re.compile(r"""<\?xml[^>]*encoding=["']((?!(?i:utf-?(?:16|32)))[\w.-]+)""")


def read_string(
    text: str,
    source: str,
    *,
    kind: str | None = None,
    max_depth: int = MAX_DEPTH,
    skip_bad: bool = False,
    word_lemma: bool = False,
) -> Iterator[Tree]:
    """Every tree in the text of the file ``source``, even one that has no tokens."""
    check_setting(Option("input_format"), kind, kind in (None, *KINDS), " or ".join(KINDS))
    if (kind or find_kind(Path(source), text)) == "conllu":
        return conllu.read_trees(text, source, skip_bad)
    text = text.removeprefix("\ufeff")
    if name := name_unread(text[:HEAD]):
        raise ParserkerError(
            f"{source}, line 1: this is {name}, and cannot be read. Convert it to Penn brackets "
            "or CoNLL-U."
        )
    if notation := find_notation(text):
        return notation.read(text, source, max_depth, skip_bad)
    text = sinica.as_brackets(text) if sinica.is_sinica(text) else text
    return read_trees(text, source, max_depth, skip_bad=skip_bad, word_lemma=word_lemma)


def read_file(
    path: Path,
    *,
    kind: str | None = None,
    encoding: str = "utf-8",
    max_depth: int = MAX_DEPTH,
    skip_bad: bool = False,
    word_lemma: bool = False,
    keep_failed: bool = False,
) -> Iterator[Tree]:
    """A file's trees that have a token, and with ``keep_failed`` a parser's marks of failure."""
    text = read_text(path, declared_encoding(path, encoding))
    trees = read_string(
        text, str(path), kind=kind, max_depth=max_depth, skip_bad=skip_bad, word_lemma=word_lemma
    )
    return (tree for tree in trees if tree.tokens or keep_failed and tree.failed)


def declared_encoding(path: Path, encoding: str) -> str:
    """The encoding that an XML file names for itself, unless the user has named one."""
    if encoding != "utf-8" or path == STDIN or not path.is_file():
        return encoding
    declared = _DECLARATION.match(next(read_lines(path, errors="replace"), ""))
    return declared[1] if declared else encoding
