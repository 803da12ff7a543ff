"""What a search finds, as plain values, and finding a pattern's matches in one sentence."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..patterns import Match, MatchedNode, Pattern
from ..treebanks.brackets import write_tree
from ..trees.spelling import escape
from ..trees.tree import Bounds, Tree
from .rows import Row

Hit = dict[str, Any]
HIT_COLUMNS = ("document", "start", "end", "sentence_start", "sentence", "code", "category")
_NO_ROW = {"words": 1, "code": None, "category": None}  # A punctuation mark has no row.


class StoredSentence(NamedTuple):
    """A sentence of an index or a treebank. Its rows are read only if its tree has a match."""

    tree: Tree
    read_rows: Callable[[], Sequence[Row]]


def make_hit(row: Mapping[str, Any], distance: int | None = None) -> Hit:
    """The fields that every hit has."""
    start, end = row["start"] - row["sentence_start"], row["end"] - row["sentence_start"]
    columns = {name: row[name] for name in HIT_COLUMNS}
    return {"text": row["sentence"][start:end], **columns, "distance": distance}


def find_hits(pattern: Pattern, sentence: StoredSentence, min_words: int) -> Iterator[Hit]:
    """A hit for each span that matches. Of a span's brackets, it has the outermost that does."""
    seen: set[Bounds] = set()
    for match, rows in _match_sentence(pattern, sentence, min_words):
        if (span := (match.node.start, match.node.end)) not in seen:
            seen.add(span)
            nodes = {name: rows.describe_node(node) for name, node in match.named.items()}
            own = rows.describe_node(match.node)
            yield make_hit(rows.root | rows.find_row(match.node) | own) | own | {"nodes": nodes}


def count_matches(pattern: Pattern, sentence: StoredSentence, min_words: int) -> int:
    """The number of nodes that match, with each level of a unary chain."""
    if min_words <= 1:
        return pattern.count(sentence.tree)
    return sum(1 for _ in _match_sentence(pattern, sentence, min_words))


class _Rows:
    """A sentence's rows, looked up by the nodes of its tree."""

    def __init__(self, tree: Tree, rows: Sequence[Row]) -> None:
        self._tree = tree.bracketed
        self.root, self._by_bounds = rows[0], {(row["start"], row["end"]): row for row in rows}

    def find_row(self, node: MatchedNode) -> Row:
        return self._by_bounds.get(self._find_bounds(node), _NO_ROW)

    def describe_node(self, node: MatchedNode) -> Hit:
        (start, end), at = self._find_bounds(node), self.root["sentence_start"]
        label, tree = self._spell_node(node)
        return {
            "text": self.root["sentence"][start - at : end - at],
            "start": start,
            "end": end,
            "label": label,
            "tree": tree,
        }

    def _spell_node(self, node: MatchedNode) -> tuple[str, str]:
        """A node's label, and its brackets."""
        tree = self._tree
        if node.is_word:
            return tree.tokens[node.start], escape(tree.tokens[node.start])
        if node.place < 0:
            return "ROOT", f"(ROOT {write_tree(tree, functions=True)})"
        label = tree.nodes[node.place].whole_label or tree.tags[node.start]
        return label, write_tree(tree.subtree(node.place), functions=True)

    def _find_bounds(self, node: MatchedNode) -> Bounds:
        at, tokens = self.root["sentence_start"], self.root["tokens"]
        return at + tokens[node.start][0], at + tokens[node.end - 1][1]


def _match_sentence(
    pattern: Pattern, sentence: StoredSentence, min_words: int
) -> Iterator[tuple[Match, _Rows]]:
    if matches := pattern.match(sentence.tree):
        rows = _Rows(sentence.tree, sentence.read_rows())
        for match in matches:
            if min_words <= 1 or rows.find_row(match.node)["words"] >= min_words:
                yield match, rows
