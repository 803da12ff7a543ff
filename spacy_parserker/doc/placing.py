"""From a tree, which counts tokens, to a Doc's record, which counts characters, and back."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..trees.punctuation import is_word
from ..trees.tree import Bounds, Phrase, Tree
from .records import FORMAT, NO_CODE, Record, make_checksum


class PlacedTree(NamedTuple):
    """The tree of a constituent or a sentence, with its place in a Doc.

    tokens: the Doc's token for each of the tree's, which has no white space.
    rows: the record's row for each of the tree's constituents.
    """

    tree: Tree
    span: Span
    tokens: list[Token]
    record: Record
    rows: dict[Bounds, int]

    def make_span(self, start: int, end: int) -> Span:
        """The Span of a node."""
        if (row := self.rows.get((start, end))) is None:
            return self.span.doc[self.tokens[start].i : self.tokens[end - 1].i + 1]
        span = self.span.doc.char_span(*self.record.bounds[row], self.record.label(row))
        assert span is not None
        return span


def make_record(
    tree: Tree, sentence: Span, tokens: Sequence[Token], given: Sequence[Span] = ()
) -> Record:
    """The record of a sentence's tree. Its root takes in any white space around the sentence.

    tokens: the Doc's token for each of the tree's.
    given: spans that are nodes of the tree, and must keep any white space at their ends.
    """
    at, size = sentence.start_char, sentence.end_char - sentence.start_char
    starts = [token.idx - at for token in tokens]
    ends = [start + len(token) for start, token in zip(starts, tree.tokens, strict=True)]
    codes = tree.codes
    if codes is None:
        codes = {i: None for i in range(len(tokens)) if tree.is_constituent(i, i + 1)}
    nodes = [*tree.phrases, *(Phrase(i, i + 1, "", (), code) for i, code in codes.items())]
    chains: dict[Bounds, list[Phrase]] = {}
    for node in nodes if tree.words or tree.codes is None else ():
        is_root = node.end - node.start == len(tokens)
        bounds = (0, size) if is_root else (starts[node.start], ends[node.end - 1])
        chains.setdefault(bounds, []).append(node)
    for span in given:
        own = [x for x in span if not x.text.isspace()]
        wide = span.start_char - at, span.end_char - at
        if chains and len(own) == len(tokens):  # The root may have more white space than it.
            chains.setdefault(wide, [chains[0, size][0]._replace(label="")])
        elif 0 < len(own) < len(span):
            tight = own[0].idx - at, own[-1].idx + len(own[-1]) - at
            chains = _take_in_space(chains, tight, wide)
    return Record(at, at + size, _list_columns(tree, chains, sentence.text, starts))


def _list_columns(
    tree: Tree, chains: dict[Bounds, list[Phrase]], text: str, starts: Sequence[int]
) -> dict[str, Any]:
    """A record's values. ``starts`` has the character at which each of the tree's tokens starts."""
    order = sorted(chains, key=lambda bounds: (bounds[0], -bounds[1]))
    rows = [chains[bounds] for bounds in order]
    values: dict[str, Any] = {
        "format": FORMAT,
        "checksum": make_checksum(text),
        "bits": tree.bits,
        "starts": [start for start, _ in order],
        "ends": [end for _, end in order],
        "codes": [NO_CODE if chain[0].code is None else chain[0].code for chain in rows],
        "probabilities": [chain[0].probability for chain in rows],
        "labels": None,
    }
    if tree.is_labelled:
        values["labels"] = [[x.label for x in chain if x.label] for chain in rows]
        functions = [[[*x.functions] for x in chain if x.label] for chain in rows]
        values["functions"] = functions if tree.has_functions else None
        values["tags"] = [[*pair] for pair in zip(starts, tree.tags, strict=True)]
    return values


def _take_in_space(
    chains: dict[Bounds, list[Phrase]], tight: Bounds, wide: Bounds
) -> dict[Bounds, list[Phrase]]:
    """Add a row for a node with the white space at its ends, and widen the rows above it."""
    if tight not in chains:  # It has no word.
        return chains
    widened = {wide: [chains[tight][0]._replace(label="")]}
    for (start, end), chain in chains.items():
        if start <= tight[0] and tight[1] <= end and (start, end) != tight:
            start, end = min(start, wide[0]), max(end, wide[1])
        widened[start, end] = chain
    return widened


def place_tree(record: Record, row: int | None, span: Span) -> PlacedTree:
    """The tree under a row, over the tokens that its span has now. With no row, it is flat.

    After retokenising, a node stands as long as its bounds are still those of tokens.
    """
    tokens = [token for token in span if not token.text.isspace()]
    rows = _find_standing(record, [] if row is None else record.list_under(row), span)
    phrases, codes = [], {}
    for (start, end), own in rows.items():
        code, probability = record.code(own), record.values["probabilities"][own]
        labels = record.categories(own)
        if end - start == 1 and (code is not None or not labels or is_word(tokens[start].text)):
            codes[start] = code
        if end - start > 1 and not labels:
            labels = (record.label(own),)
        for label, functions in zip_longest(labels, record.functions(own), fillvalue=()):
            phrases.append(Phrase(start, end, str(label), tuple(functions), code, probability))
    if tokens and not rows:
        phrases.append(Phrase(0, len(tokens), ""))
    text, at = span.text, span.start_char
    spaces = (text[a.idx + len(a) - at : b.idx - at] for a, b in pairwise(tokens))
    tree = Tree(
        tuple(token.text for token in tokens),
        tuple(read_tag(record, token) for token in tokens),
        tuple(phrases),
        spaces=(*spaces, "")[: len(tokens)],
        codes=codes,
        bits=record.values["bits"],
        is_labelled=record.is_labelled,
        has_functions=record.values.get("functions") is not None,
    )
    return PlacedTree(tree, span, tokens, record, rows)


def _find_standing(record: Record, rows: Sequence[int], span: Span) -> dict[Bounds, int]:
    """The rows whose bounds are those of tokens, by their bounds among the tree's tokens.

    Of two that differ only by white space, the one that has categories counts, or else the first.
    """
    starts, ends, position = {}, {}, 0
    for token in span:
        starts[token.idx] = position
        position += not token.text.isspace()
        ends[token.idx + len(token)] = position
    found: dict[Bounds, int] = {}
    for row in rows:
        start, end = record.bounds[row]
        if start in starts and end in ends:
            bounds = starts[start], ends[end]
            if (
                bounds not in found
                or record.categories(row)
                and not record.categories(found[bounds])
            ):
                found[bounds] = row
    return found


def read_tag(record: Record, token: Token) -> str:
    """A labelled tree has its own tags. Any other shows the token's, or else the word's code."""
    if record.is_labelled:
        own = record.tags.get(token.idx)
        return own or token.tag_ or token.pos_ or ("X" if own is None else "")
    if tag := token.tag_ or token.pos_:
        return tag
    if (row := record.find_word(token.text, token.idx)) is None:
        return "X" if is_word(token.text) else "PUNCT"
    return record.label(row) or "X"
