"""A file's text as Docs."""

import re
from collections.abc import Iterable, Iterator

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .sentences import mark_sentences


def paragraph_docs(nlp: Language, text: str) -> Iterator[Doc]:
    """One Doc a paragraph. A blank line ends a sentence anyway, so no tree changes.

    The tokenizer is called directly: ``nlp.max_length`` guards other components' memory.
    """
    for paragraph in re.split(r"\n\s*\n", text):
        if paragraph.strip():
            yield nlp.tokenizer(paragraph.strip())


def line_docs(nlp: Language, text: str, tokenized: bool) -> Iterator[Doc]:
    """One Doc a line, empty ones too, each a single sentence."""
    for line in text.removesuffix("\n").split("\n") if text else []:
        if tokenized:
            yield sentence_doc(nlp.vocab, re.findall(r"[^ \t]+", line))
        else:
            doc = nlp.tokenizer(line.strip())
            mark_sentences(doc, [0] if len(doc) else [])
            yield doc


def sentence_doc(vocab: Vocab, tokens: Iterable[str], spaces: list[bool] | None = None) -> Doc:
    """A Doc that is one sentence of these tokens."""
    words = list(tokens)
    return Doc(vocab, words=words, spaces=spaces, sent_starts=[i == 0 for i in range(len(words))])
