"""Files and folders of bracketed trees."""

from collections.abc import Iterable
from pathlib import Path

from ..errors import ParserkerError
from ..files import list_files, read_text, replacing
from ..trees.brackets import MAX_DEPTH, read_trees, write_tree
from ..trees.tree import Tree

SUFFIXES = {".mrg", ".ptb", ".tree", ".trees"}
NOTES = {"README", "LICENSE", "LICENCE"}


def read_treebank(
    paths: Iterable[Path],
    *,
    encoding: str = "utf-8",
    option: str = "--encoding",
    max_depth: int = MAX_DEPTH,
) -> list[Tree]:
    """Every tree that has a token. In a folder, a README or a licence is passed over."""
    paths = list(paths)
    trees = [
        tree
        for file in list_files(paths)
        if file in paths or file.stem.upper() not in NOTES
        for tree in read_trees(read_text(file, encoding, option), str(file), max_depth)
        if tree.tokens
    ]
    if not trees:
        names = ", ".join(map(str, paths))
        raise ParserkerError(f"There are no trees in {names}. Give files of bracketed trees.")
    return trees


def write_treebank(path: Path, trees: Iterable[Tree]) -> Path:
    """One tree a line, under a root that only wraps it."""
    with replacing(path) as scratch:
        scratch.write_text("".join(f"(ROOT {write_tree(t)})\n" for t in trees), encoding="utf-8")
    return path
