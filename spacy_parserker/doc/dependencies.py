"""The stored arcs as spaCy's own dependencies, for displaCy, matchers and noun chunks."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
from spacy.attrs import DEP, HEAD, POS, SENT_START
from spacy.errors import Errors
from spacy.parts_of_speech import IDS
from spacy.tokens import Doc, Span, Token
from spacy.util import filter_spans
from spacy.vocab import Vocab

from ..errors import ParserkerError
from ..trees.arcs import RELATIONS
from ..trees.heading import require_arcs
from . import getters

Chunker = Callable[[Doc], Iterable[tuple[int, int, int]]]
_IN_CHUNK = {"amod", "clf", "compound", "det", "fixed", "flat", "goeswith", "nummod"}


def add_dependencies(doc: Doc, prefix: str) -> None:
    """Write every sentence's dependencies, unless the Doc has some."""
    if not doc.has_annotation("DEP") and len(doc):
        _write(doc, getters.sentences(doc, prefix), prefix)


def write_dependencies(sentence: Span, prefix: str) -> None:
    """Replace one sentence's dependencies. A Doc that had none gets them all."""
    if sentence.doc.has_annotation("DEP"):
        _write(sentence.doc, [sentence], prefix)
    else:
        add_dependencies(sentence.doc, prefix)


def shows_arcs(sentence: Span, prefix: str) -> bool:
    """Whether a sentence's dependencies are its stored arcs, and so no other parser's."""
    return getters.read_tree(sentence, prefix).arcs is not None and all(
        (token.head.i, token.dep_) == (head, relation)
        for token, (head, relation, _) in zip(sentence, _list_arcs(sentence, prefix), strict=True)
    )


def _write(doc: Doc, sentences: Iterable[Span], prefix: str) -> None:
    """All at once, as ``Token.head`` would pass through states that are no tree."""
    table, starts = doc.to_array([HEAD, DEP, POS]), doc.to_array([SENT_START])
    for sentence in sentences:
        heads, relations, tags = zip(*_list_arcs(sentence, prefix), strict=True)
        own = table[sentence.start : sentence.end]
        own[:, 0] = (np.array(heads) - np.arange(sentence.start, sentence.end)).astype(np.uint64)
        own[:, 1] = np.array([*map(doc.vocab.strings.add, relations)], np.uint64)
        universal = np.array([IDS.get(tag, IDS["X"]) for tag in tags], np.uint64)
        own[:, 2] = np.where(own[:, 2], own[:, 2], universal)
    doc.from_array([HEAD, DEP, POS], table)  # type: ignore[arg-type]
    # spaCy has worked out the sentences from the heads, and errs if many arcs cross.
    doc.from_array([SENT_START], starts)  # type: ignore[arg-type]
    doc.noun_chunks_iterator = find_noun_chunks  # type: ignore[attr-defined]


def _list_arcs(sentence: Span, prefix: str) -> list[tuple[int, str, str]]:
    """Each token's head in the Doc, its relation and its part of speech.

    White space hangs from the token before it, or at the sentence's start from the root.
    """
    [placed] = getters.read_trees(sentence, prefix)
    if placed.tree.arcs is None and placed.tokens:
        raise ParserkerError(
            "This model has no dependencies for set_dependencies to write. Leave that setting "
            'out, or use a model that has them: config={"pretrained": "en_labelled"}.'
        )
    arcs, at = require_arcs(placed.tree), [token.i for token in placed.tokens]
    found = {
        i: (i, "ROOT", tag) if head < 0 else (at[head], relation, tag)
        for i, head, relation, tag in zip(at, *arcs[:3], strict=True)
    }
    last = at[arcs.heads.index(-1)] if at else sentence.start
    rows = []
    for i in range(sentence.start, sentence.end):
        last = i if i in found else last
        rows.append(found.get(i) or (last, "ROOT" if i == last else "dep", "SPACE"))
    return rows


def use_universal_chunks(vocab: Vocab) -> None:
    """Have a Vocab's Docs find their noun chunks also after they are stored or sent.

    spaCy's own rules for English, German and others expect other names for the relations.
    """
    vocab.get_noun_chunks = partial(_choose_chunks, vocab.get_noun_chunks)  # type: ignore


def _choose_chunks(own: Chunker | None, doc: Doc) -> Iterable[tuple[int, int, int]]:
    is_universal = all(_base(token).lower() in RELATIONS for token in doc)
    return own(doc) if own and not is_universal else find_noun_chunks(doc)


def find_noun_chunks(doc: Doc) -> Iterator[tuple[int, int, int]]:
    """Each noun with its determiners, adjectives, numbers and possessors, as spaCy wants them."""
    if not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    nouns = (x for x in doc if x.pos_ in ("NOUN", "PROPN", "PRON") and not _is_in_chunk(x))
    label = doc.vocab.strings.add("NP")
    return ((x.start, x.end, label) for x in filter_spans(map(_make_chunk, nouns)))


def _make_chunk(noun: Token) -> Span:
    """It stops at any word that is not under the noun, and takes no phrase that follows it."""
    start = reach = noun.i
    for child in reversed([*noun.lefts]):
        if child.right_edge.i + 1 != reach:
            break
        reach = child.left_edge.i
        start = reach if _is_in_chunk(child) else start
    end = reach = noun.i + 1
    for child in noun.rights:
        is_filler = child.dep_ in ("punct", "dep") and not child.n_lefts + child.n_rights
        if child.left_edge.i != reach or not (is_filler or _is_in_chunk(child)):
            break
        end, reach = end if is_filler else child.i + 1, child.right_edge.i + 1
    return noun.doc[start:end]


def _is_in_chunk(token: Token) -> bool:
    return _base(token) in _IN_CHUNK or (token.dep_ == "nmod:poss" and token.i < token.head.i)


def _base(token: Token) -> str:
    return token.dep_.partition(":")[0]
