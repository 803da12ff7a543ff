"""Whole documents, cut into pieces within a length."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from ..analysis.boundaries import PARAGRAPH, SENTENCE, Atom, list_atoms
from ..analysis.cutting import Length, choose_cuts
from ..doc import getters
from .parsed import ParsedPassage
from .sections import cut_sections
from .streaming import DOCUMENT


def cut_documents(passages: Iterable[ParsedPassage], length: Length) -> Iterator[dict[str, Any]]:
    """Each piece's fields. Joined, the ``text`` and ``space`` of a document's pieces are its text.

    White space between two pieces counts towards neither.
    """
    for (_, document, text), own in groupby(passages, key=lambda passage: passage.source):
        atoms = [atom for passage in own for atom in _place_atoms(passage)]
        sections = [atoms]
        if markup := document.markup:
            text, sections = markup.source, [*cut_sections(markup, atoms)]
        if not any(sections):
            continue
        if opening := sections[0][0].start:  # The document opens with white space.
            sections[0].insert(0, Atom(0, opening, False, PARAGRAPH))
        names = {"file": document.file, DOCUMENT: document.id, "record": document.number}
        known: dict[str, Any] = {key: name for key, name in names.items() if name is not None}
        bounds = [
            (atoms[first].start, atoms[last - 1].end)
            for atoms in sections
            for first, last in pairwise(choose_cuts(atoms, length))
        ]
        for (start, end), (following, _) in pairwise([*bounds, (len(text), 0)]):
            if markup:
                above = bisect_left(markup.headings, end, key=itemgetter(0))
                known["headings"] = markup.headings[above - 1][1] if above else []
            space = text[end:following]
            yield known | {"start": start, "end": end, "text": text[start:end], "space": space}


def _place_atoms(passage: ParsedPassage) -> Iterator[Atom]:
    """A passage's tokens, with their bounds in its source, where they may be further apart."""
    source, end, doc, prefix = passage
    text = doc.text
    for i, sentence in enumerate(getters.sentences(doc, prefix)):
        tree, at = getters.read_tree(sentence, prefix), getters.locate_text(sentence)
        for atom in list_atoms(tree, at, SENTENCE if i else PARAGRAPH):
            start = source.text.index(text[atom.start : atom.end], end)
            end = start + atom.end - atom.start
            yield atom._replace(start=start, end=end)
