"""CoNLL-U files: their text, their dependencies, and phrases made from those."""

import re
from collections.abc import Iterator
from sys import intern
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.models import Token
from conllu.parser import DEFAULT_FIELDS, parse_line

from ..errors import ParserkerError
from ..trees.arcs import TRAITS, Arcs, Role, to_role
from ..trees.tree import Tree
from .brackets import report_bad_tree
from .columns import Lines, number_lines
from .dependencies import Word
from .phrases import make_phrases
from .retokenizing import drop_verbless, join_tokens


class _Sentence(NamedTuple):
    """``tokens`` are as written. German "zum" is one token, and its size is two ``words``."""

    words: list[Token]
    tokens: list[Token]
    sizes: list[int]


def read_tokens(
    text: str, source: str, skip_bad: bool = False
) -> Iterator[tuple[list[str], list[bool]]]:
    """Each sentence's tokens as they were written, and whether a space follows each."""
    for lines in split_sentences(text):
        try:
            tokens = read_sentence(lines, source).tokens
        except ParserkerError as error:
            report_bad_tree(error, skip_bad)
            continue
        spaces = [(token["misc"] or {}).get("SpaceAfter") != "No" for token in tokens]
        yield [token["form"] for token in tokens], spaces


def read_trees(
    text: str, source: str, skip_bad: bool = False, as_words: bool = False
) -> Iterator[Tree]:
    """Each sentence's arcs, and phrases made from them, over its tokens as they were written.

    as_words: take contractions apart, as the treebank does: "de el" for "del".
    """
    unstated, filled = find_unstated(text), _find_filled(text)
    for lines in split_sentences(text):
        origin = f"{source}, line {lines[0][0]}"
        try:
            rows, tokens, sizes = read_sentence(lines, source)
            words = [_make_word(row) for row in rows]
            phrases = make_phrases(words, origin)
        except ParserkerError as error:
            report_bad_tree(error, skip_bad)
            yield Tree((), (), (), origin, failed=True)
            continue
        forms, tags = tuple(row["form"] for row in rows), tuple(word.tag for word in words)
        arcs, attributes = _read_arcs(rows, unstated), _read_attributes(rows, filled)
        tree = Tree(forms, tags, phrases, origin, arcs=arcs, attributes=attributes)
        if as_words or len(tokens) == len(rows):
            yield drop_verbless(tree)
        else:
            yield join_tokens(tree, [token["form"] for token in tokens], sizes)


def find_unstated(text: str) -> frozenset[str]:
    """The traits that no word of a file has."""
    return frozenset(x for x in TRAITS if not re.search(x.replace("=", r"=(\w+,)*"), text))


def _find_filled(text: str) -> list[str]:
    """Which of "lemma" and "morph" any word of a file has."""

    def is_filled(column: int) -> bool:
        rows = (re.split(r"\t| {2,}", line.strip()) for _, line in number_lines(text))
        return any(len(x) > column and x[0].isdigit() and x[column] not in "_" for x in rows)

    return [name for name, column in (("lemma", 2), ("morph", 5)) if is_filled(column)]


def _read_attributes(rows: list[Token], names: list[str]) -> dict[str, tuple[str, ...]]:
    features = ((row["feats"] or {}).items() for row in rows)
    columns = {
        "lemma": (row["lemma"] for row in rows),
        "morph": ("|".join(f"{name}={x}" for name, x in own if x) for own in features),
    }
    return {name: tuple(map(intern, columns[name])) for name in names}


def _make_word(row: Token) -> Word:
    relation, _, subtype = row["deprel"].lower().partition(":")
    tag = "X" if row["upos"] == "_" else row["upos"]
    return Word(row["id"] - 1, row["form"], tag, row["head"], relation, subtype, row["feats"] or {})


def _read_arcs(rows: list[Token], unstated: frozenset[str]) -> Arcs:
    """The heads are known to lead to a root. Any further root hangs from the first."""
    heads = [row["head"] - 1 for row in rows]
    relations = ["dep" if row["deprel"] == "_" else row["deprel"].lower() for row in rows]
    root, *others = (i for i, head in enumerate(heads) if head < 0)
    relations[root] = "root"
    for i in others:
        heads[i], relations[i] = root, "punct" if rows[i]["upos"] == "PUNCT" else "parataxis"
    pos = tuple("X" if row["upos"] == "_" else row["upos"] for row in rows)
    traits = tuple(_read_traits(row["feats"] or {}) for row in rows)
    return Arcs(tuple(heads), tuple(relations), pos, traits, _read_roles(rows), unstated)


def _read_traits(features: dict[str, str | None]) -> str:
    own = {f"{name}={x}" for name, values in features.items() for x in (values or "").split(",")}
    return "|".join(trait for trait in TRAITS if trait in own)


def _read_roles(rows: list[Token]) -> tuple[Role, ...] | None:
    """The enhanced dependencies, less those of words that were left unsaid."""
    if not any(isinstance(row["deps"], list) for row in rows):
        return None
    found = {
        (head - 1, row["id"] - 1): role
        for row in rows
        if isinstance(row["deps"], list)
        for relation, head in reversed(row["deps"])
        if isinstance(head, int) and 0 < head <= len(rows) and (role := to_role(relation))
    }
    return tuple(Role(*pair, found[pair]) for pair in sorted(found) if pair[0] != pair[1])


def split_sentences(text: str) -> Iterator[Lines]:
    """A sentence ends at a blank line, or where the numbers begin again."""
    lines: Lines = []
    for number, line in number_lines(text + "\n"):
        # Word 1 may follow the token 1-2 that it is part of, or the empty node 0.1.
        is_first = (
            lines and re.match(r"1[-\s]|0\.1\s", line) and not re.match(r"1-|0\.", lines[-1][1])
        )
        if lines and (is_first or not line.strip()):
            yield lines
            lines = []
        if line.strip()[:1] not in "#":
            lines.append((number, line))


def read_sentence(lines: Lines, source: str) -> _Sentence:
    rows = [_read_row(line, f"{source}, line {number}") for number, line in lines]
    words = [row for row in rows if isinstance(row["id"], int)]
    tokens, sizes, covered = [], [], 0
    for row in rows:
        first, sign, last = (row["id"], "-", row["id"]) if type(row["id"]) is int else row["id"]
        # A dot marks an empty node, which stands for a word that was left unsaid.
        if sign == "-" and last > covered:
            tokens.append(row)
            sizes.append(last - first + 1)
            covered = last
    if sum(sizes) != len(words) or [row["id"] for row in words] != [*range(1, len(words) + 1)]:
        raise ParserkerError(
            f"{source}, line {lines[0][0]}: this sentence's words are not numbered 1, 2, 3 and so "
            "on. Number them, and put a blank line between sentences."
        )
    return _Sentence(words, tokens, sizes)


def _read_row(line: str, origin: str) -> Token:
    try:
        row = parse_line(line, DEFAULT_FIELDS)
    except ParseException:
        row = Token()
    if len(row) < len(DEFAULT_FIELDS) or row["id"] is None or not row["form"]:
        raise ParserkerError(f"{origin}: not CoNLL-U. Give ten columns, parted by tabs.")
    return row
