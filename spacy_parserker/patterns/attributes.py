"""The attributes of a tree's nodes. A word has its own, and a phrase has its head word's."""

from collections.abc import Collection, Mapping, Sequence

from ..errors import ParserkerError
from ..trees.heading import find_heads, find_relations
from ..trees.tree import Bounds, Tree
from .lookup import Lookup

_PIPELINE = "Use a spaCy pipeline that has {}, such as en_core_web_sm: add parserker to it"
# For each attribute: what it is called in an error, and how to get it.
_SOURCES = {
    "lemma": ("lemmas", _PIPELINE.format("a lemmatizer")),
    "morph": ("morphology", _PIPELINE.format("a morphologizer or an attribute ruler")),
    "entity": ("entities", _PIPELINE.format("an entity recogniser")),
    "pos": ("universal parts of speech", "Parse with a model such as en_labelled or xx_labelled"),
    "relation": ("dependencies", "Parse with a model such as en_labelled or xx_labelled"),
}


class Attributes:
    """The ``wanted`` attributes in a sentence, for a tree that begins at its token ``first``.

    heads: each phrase's head word, for a sentence that has no arcs. A phrase with no head word
        has no attributes.
    """

    def __init__(
        self,
        sentence: Tree,
        wanted: Collection[str],
        first: int = 0,
        heads: Mapping[Bounds, int] | None = None,
    ) -> None:
        self._first, self._heads = first, heads or {}
        self._columns: dict[str, Sequence[str]] = dict(sentence.attributes or {})
        self._relations: dict[Bounds, str] = {}
        if arcs := sentence.arcs:
            tags = zip(self._columns.get("pos", arcs.pos), arcs.pos, strict=True)
            self._columns |= {"pos": [given or own for given, own in tags]}
            self._columns |= {"relation": arcs.relations}
            spans = [node[:2] for node in sentence.nodes]
            self._heads = dict(zip(spans, find_heads(sentence), strict=True))
            if "relation" in wanted:  # Of a unary chain, only the top node has it.
                pairs = zip(spans, find_relations(sentence), strict=True)
                self._relations = {span: relation for span, relation in pairs if relation}
        if sentence.tokens and (lacking := [x for x in wanted if x not in self._columns]):
            what, fix = _SOURCES[min(lacking)]
            where = f"the sentence at {sentence.origin}" if sentence.origin else "this text"
            raise ParserkerError(
                f"The pattern needs {what}, and {where} has none. {fix}, or give it to "
                "`parserker search` as --model."
            )

    def list_values(self, name: str, lookup: Lookup) -> list[str]:
        """Each row's value, or ""."""
        values = []
        for row, (start, end) in enumerate(zip(lookup.starts, lookup.ends, strict=True)):
            span = start + self._first, end + self._first
            if name == "relation" and lookup.is_phrase(row):
                values.append(self._relations.get(span, ""))
            else:
                head = span[0] if end - start == 1 else self._heads.get(span)
                values.append("" if head is None else self._columns[name][head])
        return values
