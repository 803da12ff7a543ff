"""The one reader of documents, for every command and for training."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple, NoReturn

from ..errors import Option, ParserkerError, ParserkerWarning, check_setting
from ..files import STDIN, plain_suffix, read_lines, wrong_encoding
from ..treebanks import conllu, kinds
from ..treebanks.reading import declared_encoding, read_string
from ..trees.tree import Tree
from .html import read_html
from .markup import Markup
from .records import Skip, read_json, sniff_records

MARKUP = ("markdown", "html")
FORMATS = ("text", *MARKUP, "jsonl", "json", "csv", "tsv", *kinds.KINDS)
_SUFFIXES = {
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json"),
    **{".csv": "csv", ".tsv": "tsv", ".tab": "tsv"},
    **dict.fromkeys([".md", ".markdown", ".mdown", ".mkd", ".rmd", ".qmd"], "markdown"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
}
_PAGE = re.compile(r"\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html[\s>])", re.IGNORECASE)
_LINE = re.compile(r"[^\r\n]*(?:\r?\n|\r)|[^\r\n]+")
_UNDECODED = re.compile("[\udc80-\udcff]")
Tokens = tuple[Sequence[str], list[bool] | None]  # A sentence's, and which have a space after.


@dataclass(frozen=True)
class Reading:
    """How files are read. Each field but the last two is the option of that name.

    keep_trees: take a treebank's trees as they are, and not just their tokens.
    check_spacing: refuse text that has no spaces, as no language was named.
    """

    encoding: str = "utf-8"
    input_format: str | None = None
    field: str = "text"
    lines: bool = False
    tokenized: bool = False
    skip_bad_trees: bool = False
    word_lemma: bool = False
    keep_trees: bool = False
    check_spacing: bool = False

    def __post_init__(self) -> None:
        known = self.input_format in (None, *FORMATS)
        check_setting(
            Option("input_format"), self.input_format, known, f"one of {', '.join(FORMATS)}"
        )


class Document(NamedTuple):
    """A file, or one of its records. It has lines of text, or a treebank's sentences or trees.

    number: a record's line, row or place in an array.
    file: its file's path, if a command was given that.
    markup: the Markdown or HTML whose prose the lines are.
    """

    lines: Iterable[str] = ()
    sentences: Iterable[Tokens] = ()
    id: str | None = None
    number: int | None = None
    trees: Iterable[Tree] = ()
    file: str | None = None
    markup: Markup | None = None

    def read_text(self) -> str:
        """The whole text. Each of a treebank's sentences is a paragraph."""
        return "".join(self.lines) + "\n\n".join(" ".join(tokens) for tokens, _ in self.sentences)


def refuse(error: ParserkerError) -> NoReturn:
    raise error


def read_documents(file: Path, reading: Reading, skip: Skip = refuse) -> Iterator[Document]:
    """A file's documents, as they are read. ``skip`` is told of each record that cannot be."""
    encoding = declared_encoding(file, reading.encoding)
    lines = read_lines(file, encoding, errors="surrogateescape")
    head = _read_head(lines)
    kind = _choose_kind(file, "".join(head), reading)

    def check(line: str, number: int) -> str:
        if _UNDECODED.search(line):
            raise wrong_encoding(f"{file}, line {number}", encoding)
        return line

    def checked(lines: Iterable[str]) -> Iterator[str]:
        return (check(line, number) for number, line in enumerate(lines, 1))

    if kind == "text":
        yield Document(checked(chain(head, lines)))
    elif kind in MARKUP:
        yield as_markup("".join(checked(chain(head, lines))), kind, reading)
    elif kind in kinds.KINDS:
        yield as_treebank("".join(checked(chain(head, lines))), str(file), kind, reading)
    else:
        from .tables import read_table

        records = (
            read_table(checked(chain(head, lines)), str(file), kind, reading.field)
            if kind in ("csv", "tsv")
            else read_json(chain(head, lines), str(file), reading.field, check, skip)
        )
        for number, own, text in records:
            yield Document(split_lines(text) or [""], id=own, number=number)


def as_treebank(text: str, source: str, kind: str, reading: Reading) -> Document:
    if reading.keep_trees:
        return Document(trees=_read_trees(text, source, kind, reading))
    return Document(sentences=_read_sentences(text, source, kind, reading))


def as_markup(source: str, kind: str, reading: Reading) -> Document:
    from .markdown import read_markdown

    read = read_html if kind == "html" else read_markdown
    markup = read(source, reading.lines or reading.tokenized)
    return Document(split_lines(markup.prose), markup=markup)


def check_file(file: Path, reading: Reading, skip: Skip = refuse) -> None:
    """Read a file to its end, so that what is wrong is found before any of it is used."""
    with warnings.catch_warnings(action="ignore", category=ParserkerWarning):
        for document in read_documents(file, reading, skip):
            for _ in chain(document.lines, document.sentences, document.trees):
                pass


def find_format(file: Path, reading: Reading) -> str:
    """Which of FORMATS a file will be read as."""
    head = _read_head(read_lines(file, reading.encoding, errors="replace"))
    return _choose_kind(file, "".join(head), reading)


def is_treebank(file: Path, reading: Reading) -> bool:
    return find_format(file, reading) in kinds.KINDS


def is_rereadable(file: Path) -> bool:
    return file != STDIN and file.is_file()


def split_lines(text: str) -> list[str]:
    """A text's lines, each with its own line end."""
    return _LINE.findall(text)


def _read_head(lines: Iterator[str]) -> list[str]:
    """Take a file's first lines, enough to tell its kind."""
    head, size = [], 0
    while size < kinds.HEAD and (line := next(lines, None)) is not None:
        head.append(line)
        size += len(line)
    return head


def _choose_kind(file: Path, head: str, reading: Reading) -> str:
    head = head[: kinds.HEAD]
    return (
        reading.input_format
        or _SUFFIXES.get(plain_suffix(file))
        or kinds.find_kind(file, head)
        or (_PAGE.match(head) and "html")
        or sniff_records(head, None if plain_suffix(file) == ".txt" else reading.field)
        or "text"
    )


def _read_sentences(text: str, source: str, kind: str, reading: Reading) -> Iterator[Tokens]:
    if kind == "conllu":
        return conllu.read_tokens(text, source, reading.skip_bad_trees)
    return ((tree.tokens, None) for tree in _read_trees(text, source, kind, reading))


def _read_trees(text: str, source: str, kind: str, reading: Reading) -> Iterator[Tree]:
    trees = read_string(
        text, source, kind=kind, skip_bad=reading.skip_bad_trees, word_lemma=reading.word_lemma
    )
    return (tree for tree in trees if tree.tokens)
