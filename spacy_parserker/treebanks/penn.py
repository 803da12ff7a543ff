"""Whole treebanks: files and folders of trees in, and one file of brackets out."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

from ..errors import ParserkerError
from ..files import list_files, read_lines, replacing
from ..trees.tree import Tree
from .brackets import write_tree
from .kinds import find_kind
from .reading import read_file

NOTES = {"README", "LICENSE", "LICENCE"}


def read_treebank(paths: Iterable[Path], **options: Any) -> list[Tree]:
    """Every tree that has a token, read with ``read_file``'s options.

    In a folder, a README or a licence is passed over.
    """
    paths = list(paths)
    encoding = options.get("encoding", "utf-8")
    files = (x for x in list_files(paths, encoding) if x in paths or not is_note(x, encoding))
    trees = [tree for file in files for tree in read_file(file, **options)]
    if not any(tree.tokens for tree in trees):
        names = ", ".join(map(str, paths))
        raise ParserkerError(f"There are no trees in {names}. Give files of bracketed trees.")
    return trees


def is_note(file: Path, encoding: str = "utf-8") -> bool:
    """Whether a file has no trees and is named as a README or a licence is, as in README-3.txt."""
    if not file.name.upper().startswith(tuple(NOTES)):
        return False
    try:
        return not find_kind(file, "".join(islice(read_lines(file, encoding, "replace"), 1000)))
    except (ParserkerError, OSError):
        return not find_kind(file, "")


def write_treebank(path: Path, trees: Iterable[Tree], functions: bool = False) -> Path:
    """One tree a line, under a root that only wraps it. ``functions`` adds function tags."""
    lines = (f"(ROOT {write_tree(tree, functions)})\n" for tree in trees)
    with replacing(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")
    return path
