"""Whole treebanks: files and folders of trees in, and one file of brackets out."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..errors import ParserkerError
from ..files import list_files, replacing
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
    listed = list_files(paths, options.get("encoding", "utf-8"))
    files = (file for file in listed if file in paths or not is_note(file))
    trees = [tree for file in files for tree in read_file(file, **options)]
    if not any(tree.tokens for tree in trees):
        names = ", ".join(map(str, paths))
        raise ParserkerError(f"There are no trees in {names}. Give files of bracketed trees.")
    return trees


def is_note(file: Path) -> bool:
    """Whether a file is named as a README or a licence is, such as README-MASC-3.0.1.txt."""
    return file.name.upper().startswith(tuple(NOTES)) and not find_kind(file, "")


def write_treebank(path: Path, trees: Iterable[Tree], functions: bool = False) -> Path:
    """One tree a line, under a root that only wraps it. ``functions`` adds function tags."""
    lines = (f"(ROOT {write_tree(tree, functions)})\n" for tree in trees)
    with replacing(path) as scratch:
        scratch.write_text("".join(lines), encoding="utf-8")
    return path
