"""Giving one sentence of a Doc another tree, and leaving the others as they are."""

from dataclasses import replace
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.tokens import Span

from ..analysis.content_heads import find_content_heads
from ..analysis.tags import to_universal
from ..errors import ParserkerError
from ..trees.arcs import Arcs
from ..trees.tree import Tree
from . import getters
from .dependencies import shows_arcs, write_dependencies
from .placing import make_record
from .records import Record, find_record, read_records, write_records
from .sentences import DocSentence, has_sentences


def find_own_record(sentence: Span, prefix: str) -> Record | None:
    """The record of just this span, if it was parsed as a sentence."""
    record = find_record(sentence.doc, prefix, sentence.start_char)
    is_own = record and (record.start, record.end) == (sentence.start_char, sentence.end_char)
    return record if is_own else None


def check_sentence(span: Span, prefix: str) -> None:
    """Refuse a span that the Doc says is no sentence. A Doc with no boundaries says nothing."""
    doc = span.doc
    if has_sentences(doc):
        fits = (span.sent.start, span.sent.end) == (span.start, span.end)
    else:
        edges = (doc[i].is_sent_start for i in (span.start, span.end) if 0 < i < len(doc))
        fits = False not in edges and not any(token.is_sent_start for token in span[1:])
    if not fits and not find_own_record(span, prefix):
        raise ParserkerError(
            f"{span.text[:40]!r} is not one whole sentence. Give a Span from doc.sents."
        )


def replace_tree(
    sentence: DocSentence,
    tree: Tree,
    prefix: str,
    extra: dict[str, Any] | None = None,
    set_tags: bool = False,
    set_dependencies: bool = False,
) -> None:
    """Store a tree. Any tags and dependencies that the tokens had from the old one follow it.

    extra: further values for its record.
    set_tags, set_dependencies: write those also where the tokens have none.
    """
    span = sentence.span
    old = getters.read_tree(span, prefix) if find_own_record(span, prefix) else None
    is_bare = all(token.dep_ in ("", "dep", "ROOT") for token in span)
    writes_arcs = set_dependencies and is_bare or old is not None and shows_arcs(span, prefix)
    if not has_sentences(span.doc):
        _mark_sentence(span)
    if tree.is_labelled:
        _replace_tags(sentence, old, tree, set_tags)
    if writes_arcs and not tree.arcs:  # spaCy has no way to leave one sentence's heads unset.
        _store(sentence, replace(tree, arcs=_link_head_words(tree)), prefix, {})
        write_dependencies(span, prefix)
    _store(sentence, tree, prefix, extra or {})
    if writes_arcs and tree.arcs:
        write_dependencies(span, prefix)


def _store(sentence: DocSentence, tree: Tree, prefix: str, extra: dict[str, Any]) -> None:
    doc, new = (
        sentence.span.doc,
        make_record(tree, sentence.span, sentence.doc_tokens, sentence.given),
    )
    new.values.update(extra)
    others = [x for x in read_records(doc, prefix) if x.end <= new.start or new.end <= x.start]
    write_records(doc, prefix, [*others, new])


def _mark_sentence(span: Span) -> None:
    flags = span.doc.to_array([SENT_START]).view(np.int64).ravel()
    flags[span.start : span.end] = -1
    flags[span.start] = flags[span.end : span.end + 1] = 1
    span.doc.from_array([SENT_START], flags.view(np.uint64))  # type: ignore[arg-type]


def _replace_tags(sentence: DocSentence, old: Tree | None, new: Tree, fills: bool) -> None:
    """Tags that another component wrote stay."""
    earlier = _list_tags(old) if old and old.is_labelled else {}
    for name, tags in _list_tags(new).items():
        shown = tuple(getattr(token, name) for token in sentence.doc_tokens)
        is_ours = any(shown) and shown == earlier.get(name)
        for token, own, tag in zip(sentence.doc_tokens, shown, tags, strict=True):
            if is_ours or fills and not own:
                setattr(token, name, tag)


def _list_tags(tree: Tree) -> dict[str, tuple[str, ...]]:
    return {"tag_": tree.tags, "pos_": tree.arcs.pos if tree.arcs else tuple(to_universal(tree))}


def _link_head_words(tree: Tree) -> Arcs:
    """Arcs that say only what the phrases do: each child's head word hangs from its parent's."""
    size, tops = len(tree.tokens), find_content_heads(tree)
    heads = [-1] * size
    for span, children in tree.inner_spans.items():
        for top in {tops.get(child, child[0]) for child in children} - {tops.get(span, span[0])}:
            heads[top] = tops[span]
    relations = tuple("root" if head < 0 else "dep" for head in heads)
    return Arcs(tuple(heads), relations, _list_tags(tree)["pos_"], ("",) * size)
