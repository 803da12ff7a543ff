"""Users' own spans, which must come out as nodes."""

from spacy.tokens import Doc, Span

from ..errors import ParserkerError
from .sentences import DocSentence, split_sentences


def find_brackets(doc: Doc, source: str | None) -> list[Span]:
    """The entities or a span group, outermost first. A Doc need not have that group."""
    if source is None:
        return []
    given = doc.ents if source == "ents" else doc.spans.get(source, [])
    spans = sorted((span for span in given if len(span)), key=lambda span: (span.start, -span.end))
    path: list[Span] = []
    for span in spans:
        while path and path[-1].end <= span.start:
            path.pop()
        if path and path[-1].end < span.end:
            raise ParserkerError(
                f"The spans {path[-1].text[:40]!r} and {span.text[:40]!r} of {source!r} cross, so "
                "no tree has both. Remove one, as spacy.util.filter_spans does."
            )
        path.append(span)
    return spans


def read_one_sentence(text: Doc | Span, source: str | None) -> tuple[Span, DocSentence]:
    """A Span, or a Doc of one sentence, as the parser's input with the brackets inside it."""
    is_one = len(split_sentences(text)) == 1 if isinstance(text, Doc) else isinstance(text, Span)
    if not is_one or not len(text):
        raise ParserkerError("This takes one sentence. Give it a Span, such as one from doc.sents.")
    span = text[:]
    inside = [
        x for x in find_brackets(span.doc, source) if span.start <= x.start < x.end <= span.end
    ]
    return span, DocSentence(span.doc, span.start, span.end, inside)
