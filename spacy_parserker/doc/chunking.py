"""Cutting parsed text into pieces, at the highest boundaries that fit."""

from itertools import pairwise

from spacy.tokens import Doc, Span

from ..analysis.boundaries import PARAGRAPH, SENTENCE, Atom, list_atoms
from ..analysis.cutting import Length, choose_cuts
from . import getters


def chunks(
    text: Doc | Span,
    *,
    max_chars: int | None = None,
    max_words: int | None = None,
    prefix: str = "",
) -> list[Span]:
    """Spans within the limits that together are the whole of a Doc, or of any Span."""
    length, span = Length(max_chars, max_words), getters.check_text(text)[:]
    return [span[a:b] for a, b in pairwise(choose_cuts(_read_atoms(span, prefix), length))]


def _read_atoms(span: Span, prefix: str) -> list[Atom]:
    """An atom for each token. White space may go with either neighbour, at the same level."""
    known = {
        atom.start: atom
        for sentence in getters.sentences_over(span, prefix)
        for atom in list_atoms(getters.read_tree(sentence, prefix), getters.locate_text(sentence))
    }
    atoms: list[Atom] = []
    for token in reversed([*span]):
        if token.text.isspace():
            level = atoms[-1].level if atoms else PARAGRAPH
            if level == SENTENCE and len(f"{token.text}.".splitlines()) > 2:
                level = PARAGRAPH
                atoms[-1] = atoms[-1]._replace(level=level)
            atoms.append(Atom(token.idx, token.idx + len(token), False, level))
        else:
            atoms.append(known[token.idx])
    return atoms[::-1]
