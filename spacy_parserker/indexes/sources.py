"""The files that are indexed or searched, and the names of their documents."""

import os
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from ..documents.reading import Reading, is_treebank, read_documents
from ..errors import Option, ParserkerError, ParserkerWarning
from ..files import STDIN, list_files
from ..treebanks.penn import is_note
from ..trees.tree import Tree
from .hits import StoredSentence
from .rows import Row, make_rows


def name_files(inputs: list[Path], encoding: str, output: Path | None = None) -> dict[Path, str]:
    """The files outside ``output``, each with its path from the folder that they all lie in."""
    if any(path == STDIN or path.is_fifo() for path in inputs):
        raise ParserkerError("A corpus is read more than once, so it cannot be piped. Name files.")
    list_files(path for path in inputs if not path.is_dir())
    inputs = [Path(os.path.abspath(path)) for path in inputs]  # noqa: PTH100 (Links keep their names.)
    root = Path(os.path.commonpath([x if x.is_dir() else x.parent for x in inputs]))
    return {
        file: file.relative_to(root).as_posix().encode(errors="replace").decode()
        for file in list_files(inputs, encoding, [output] if output else [])
        if output not in file.resolve().parents
    }


def sort_files(files: Iterable[Path], reading: Reading) -> tuple[list[Path], list[Path]]:
    """The files of trees, and the others. A README or a licence is in neither list."""
    trees: list[Path] = []
    others: list[Path] = []
    for file in files:
        if is_note(file, reading.encoding):
            continue
        try:
            (trees if is_treebank(file, reading) else others).append(file)
        except (ParserkerError, OSError):  # Reading the file will say what is wrong.
            others.append(file)
    return trees, others


class Treebank:
    """A file or folder of trees, searched as its index would be. It is read anew each time."""

    is_labelled = True

    def __init__(self, path: Path, reading: Reading) -> None:
        self._names, self._reading = name_files([path], reading.encoding), reading
        self._files, others = sort_files(self._names, reading)
        if not self._files:
            if path.is_file():
                is_treebank(path, reading)  # If it cannot be read, this says why.
            raise ParserkerError(
                f"There is no index or treebank in {path}. Make an index with `parserker index`. "
                "If these are trees, check ",
                Option("encoding"),
                ", or add ",
                Option("input_format", "trees"),
                ".",
            )
        if others:
            names = ", ".join(file.name for file in others[:3]) + ", ..." * (len(others) > 3)
            message = f"Skipping {len(others)} of the files, as not trees: {names}"
            warnings.warn(message, ParserkerWarning, stacklevel=1)

    def read_sentences(self) -> Iterator[StoredSentence]:
        """The sentences in the files' order. Offsets count a file's sentences as one a line."""
        for file in self._files:
            start = 0
            for document in read_documents(file, self._reading):
                for tree in document.trees:
                    yield StoredSentence(tree, partial(_make_rows, self._names[file], start, tree))
                    start += len(" ".join(tree.tokens)) + 1


def _make_rows(document: str, start: int, tree: Tree) -> list[Row]:
    return [*make_rows(document, start, tree)]
