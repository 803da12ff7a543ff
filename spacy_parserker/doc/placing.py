"""From a tree, which counts tokens, to a Doc's record, which counts characters, and back."""

from collections.abc import Sequence
from itertools import pairwise, zip_longest
from operator import add, itemgetter
from typing import Any, NamedTuple

from spacy.tokens import Span, Token

from ..treebanks.retokenizing import join_tokens, retokenize
from ..trees.arcs import Arcs
from ..trees.punctuation import is_word
from ..trees.tree import Bounds, Phrase, Tree
from .records import FORMAT, NO_CODE, Record, make_checksum

# A constituent's code, its probability, its categories, and the function tags of each.
_Row = tuple[int, float, tuple[str, ...], tuple[tuple[str, ...], ...]]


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
    """The record of a sentence's tree. ``tokens`` has the Doc's token for each of the tree's."""
    at = sentence.start_char
    return build_record(tree, at, sentence.text, tuple(x.idx - at for x in tokens), given)


def build_record(
    tree: Tree, at: int, text: str, offsets: tuple[int, ...], given: Sequence[Span]
) -> Record:
    """The record of the text at character ``at``. Its root takes in any white space at the ends.

    Its columns are tuples of plain values, which the garbage collector soon stops visiting.

    offsets: where in the text each of the tree's tokens starts.
    given: spans that are nodes of the tree, and must keep any white space at their ends.
    """
    size = len(text)
    rows = _list_rows(tree, offsets, size) if tree.codes is None or tree.words else {}
    for span in given:
        own = [x for x in span if not x.text.isspace()]
        wide = span.start_char - at, span.end_char - at
        if rows and len(own) == len(offsets):  # The root may have more white space than it.
            rows.setdefault(wide, rows[0, size])
        elif 0 < len(own) < len(span):
            tight = own[0].idx - at, own[-1].idx + len(own[-1]) - at
            rows = _take_in_space(rows, tight, wide)
    order = sorted(sorted(rows, key=itemgetter(1), reverse=True), key=itemgetter(0))
    starts, ends = zip(*order, strict=True) if rows else ((), ())
    columns = zip(*map(rows.__getitem__, order), strict=True) if rows else [()] * 4
    codes, probabilities, labels, functions = columns
    values: dict[str, Any] = {
        "format": FORMAT,
        "checksum": make_checksum(text),
        "bits": tree.bits,
        "starts": starts,
        "ends": ends,
        "codes": codes,
        "probabilities": probabilities,
        "labels": labels if tree.is_labelled else None,
    }
    if tree.is_labelled:
        values["functions"] = functions if tree.has_functions else None
        values["offsets"], values["tags"] = offsets, tuple(tree.tags)
    if arcs := tree.arcs:
        roles = None if arcs.roles is None else tuple(map(tuple, arcs.roles))
        values["offsets"], values["arcs"] = offsets, (*arcs[:4], roles, (*sorted(arcs.unstated),))
    return Record(at, at + size, values)


def _list_rows(tree: Tree, starts: Sequence[int], size: int) -> dict[Bounds, _Row]:
    """A row for each constituent, by its characters. ``starts`` has those of the tokens."""
    count, ends = len(starts), [*map(add, starts, map(len, tree.tokens))]
    rows: dict[Bounds, _Row] = {}
    for start, end, label, functions, code, probability in tree.phrases:
        bounds = (0, size) if end - start == count else (starts[start], ends[end - 1])
        row = rows.get(bounds) or (NO_CODE if code is None else code, probability, (), ())
        rows[bounds] = (row[0], row[1], row[2] + (label,), row[3] + (functions,)) if label else row
    codes = tree.codes
    if codes is None:
        codes = {i: None for i in range(count) if tree.is_constituent(i, i + 1)}
    for i, code in codes.items():
        bounds = (0, size) if count == 1 else (starts[i], ends[i])
        rows.setdefault(bounds, (NO_CODE if code is None else code, 1.0, (), ()))
    return rows


def _take_in_space(rows: dict[Bounds, _Row], tight: Bounds, wide: Bounds) -> dict[Bounds, _Row]:
    """Add a row for a node with the white space at its ends, and widen the rows above it."""
    if tight not in rows:  # It has no word.
        return rows
    widened: dict[Bounds, _Row] = {wide: rows[tight]}
    for (start, end), row in rows.items():
        if start <= tight[0] and tight[1] <= end and (start, end) != tight:
            start, end = min(start, wide[0]), max(end, wide[1])
        widened[start, end] = row
    return widened


def place_tree(record: Record, row: int | None, span: Span) -> PlacedTree:
    """The tree under a row, over the tokens that its span has now. With no row, it is flat.

    After retokenising, a node stands as long as its bounds are still those of tokens.
    Only a whole sentence has arcs, as those of a part would lead out of it.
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
        arcs=_place_arcs(record, tokens, text, at),
    )
    return PlacedTree(tree, span, tokens, record, rows)


def _place_arcs(record: Record, tokens: list[Token], text: str, at: int) -> Arcs | None:
    """The arcs over the tokens as they are now, whose ``text`` starts at the character ``at``."""
    arcs, old = record.arcs, record.offsets
    if arcs is None or [token.idx for token in tokens] == old:
        return arcs
    if not tokens or (at, at + len(text)) != (record.start, record.end):
        return None
    pieces = tuple(text[a - at : b - at] for a, b in pairwise([*old, record.end]))
    # A treebank may have a token of white space. It goes with its neighbour.
    cuts = [0, *[i for i, piece in enumerate(pieces) if piece.strip()][1:], len(pieces)]
    words = ["".join(pieces[a:b]) for a, b in pairwise(cuts)]
    sizes = [b - a for a, b in pairwise(cuts)]
    stored = join_tokens(Tree(pieces, arcs.pos, (), arcs=arcs), words, sizes)
    return retokenize(stored, [token.text for token in tokens]).arcs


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
        if start in starts and end in ends and starts[start] < ends[end]:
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
