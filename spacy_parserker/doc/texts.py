"""A file's text as Docs, a little at a time."""

import re
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .sentences import mark_sentences, split_sentences

LONGEST = 100_000  # Characters. A longer paragraph is cut between two sentences.


def passages(nlp: Language, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each paragraph, and where it starts. A blank line ends a sentence, so no tree changes."""
    held, offset, limit = "", 0, LONGEST
    for line in lines:
        held += line
        cut = len(held) if line.isspace() else 0
        if not cut and len(held) > limit:
            cut = split_sentences(nlp.tokenizer(held))[-1].span.start_char
            limit = LONGEST + 2 * (len(held) - cut)
        if cut:
            yield from _trimmed(offset, held[:cut])
            held, offset = held[cut:], offset + cut
    yield from _trimmed(offset, held)


def line_doc(nlp: Language, line: str, tokenized: bool) -> Doc:
    """A single sentence, or an empty Doc."""
    if tokenized:
        return sentence_doc(nlp.vocab, re.findall(r"[^ \t\n]+", line))
    doc = nlp.tokenizer(line.strip())
    mark_sentences(doc, [0] if len(doc) else [])
    return doc


def sentence_doc(vocab: Vocab, tokens: Iterable[str], spaces: list[bool] | None = None) -> Doc:
    """A Doc that is one sentence of these tokens."""
    words = list(tokens)
    return Doc(vocab, words=words, spaces=spaces, sent_starts=[i == 0 for i in range(len(words))])


def _trimmed(offset: int, text: str) -> Iterator[tuple[int, str]]:
    if text.strip():
        yield offset + len(text) - len(text.lstrip()), text.strip()
