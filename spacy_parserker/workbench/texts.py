"""Documents as sentences that are not yet parsed, and pasted text as a document."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from spacy.language import Language

from ..corpus.streaming import cut_passages
from ..doc.sentences import split_sentences
from ..documents.reading import Document, Reading, as_treebank, split_lines
from ..errors import Option, ParserkerError
from ..files import STDIN
from ..model.correcting import MOST_TOKENS
from ..treebanks.kinds import find_kind
from ..trees.tree import Tree
from .entries import Entry
from .refusals import TooLarge

MOST_CHARACTERS = 250_000  # In a request's text.
LONGEST_WORD = 2000  # spaCy's time grows with the square of a run that has no space.
UNSPACED = "zh", "ja", "th"


class Unparsed(NamedTuple):
    """A sentence's tokens as a bare tree, and as a Doc has them, white space included."""

    tree: Tree
    words: list[str]
    spaces: list[bool]


def cut_sentences(
    nlp: Language, document: Document, reading: Reading
) -> Iterator[list[Unparsed] | Tree]:
    """A treebank's trees, or the sentences of each paragraph. No Doc is held between two."""
    yield from document.trees
    for passage in cut_passages(nlp, document._replace(trees=()), "", reading):
        found = []
        for own in split_sentences(passage.make_doc(nlp, reading.tokenized)):
            size = len(own.tokens)
            spaces = tuple(" " * (x and i + 1 < size) for i, x in enumerate(own.spaces))
            tree = Tree(tuple(own.tokens), ("",) * size, (), spaces=spaces)
            words = [token.text for token in own.span]
            found.append(Unparsed(tree, words, [bool(token.whitespace_) for token in own.span]))
        yield found


def make_entries(part: list[Unparsed] | Tree, lang: str) -> Iterator[Entry]:
    """Entries for what ``cut_sentences`` gave. Text that runs on too long is cut."""
    if isinstance(part, Tree):
        yield Entry(part.bracketed, lang, is_given=True)
        return
    for tree, _, _ in part:
        for start in range(0, len(tree.tokens), MOST_TOKENS):
            yield Entry(cut_tokens(tree, start, start + MOST_TOKENS), lang)


def cut_tokens(tree: Tree, start: int, end: int) -> Tree:
    """Some of a tree's tokens with their tags, and no phrase."""
    own = slice(start, end)
    spaces = tree.spaces and (*tree.spaces[own][:-1], "")
    tokens, tags = tree.tokens[own], tree.tags[own]
    return replace(tree, tokens=tokens, tags=tags, phrases=(), spaces=spaces, arcs=None)


def read_pasted(text: str, lang: str, reading: Reading) -> Document:
    """Text, or trees in any notation that is known."""
    if len(text) > MOST_CHARACTERS:
        raise TooLarge(
            f"The text has {len(text):,} characters, and the limit is {MOST_CHARACTERS:,}. Send it "
            "in parts, or open it with `parserker serve FILE`."
        )
    if re.search("[\ud800-\udfff]", text):
        raise ParserkerError("The text has half of a character. Send whole ones, in UTF-8.")
    text = re.sub(r"\r\n?", "\n", text).removeprefix("\ufeff")
    if kind := find_kind(STDIN, text):
        try:
            trees = as_treebank(text, "The pasted text", kind, reading)
            return Document(sentences=[*trees.sentences], trees=[*trees.trees])
        except ParserkerError as error:  # No option can skip a pasted tree.
            is_skippable = Option("skip_bad_trees", True) in error.args
            raise ParserkerError(*error.args[: 1 if is_skippable else None]) from None
    if lang not in UNSPACED and max(map(len, text.split()), default=0) > LONGEST_WORD:
        raise TooLarge(
            f"The text has over {LONGEST_WORD:,} characters with no space between them. Take "
            "those out, or name its language with ", Option("lang"), ".",
        )  # fmt: skip
    return Document(split_lines(text))


def check_length(tree: Tree) -> None:
    if len(tree.tokens) > MOST_TOKENS:
        raise TooLarge(
            f"A sentence has {len(tree.tokens):,} tokens, and the limit is {MOST_TOKENS:,}. "
            "Split it."
        )
