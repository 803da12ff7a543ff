"""Teaching a labelled model new trees of its own convention, so that it forgets nothing.

What a treebank leaves out, such as function tags, the model fills in before it starts. And it
rehearses its own trees for a text of many kinds, which keeps what the treebank never shows.
"""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch

from ..model.heads.functions import list_names
from ..model.parser import ParserModel
from ..model.sentence import Sentence
from ..trees.tree import Phrase, Tree
from .judging import AT_ONCE, parse_gold
from .objectives import Lesson
from .views import Views

# Sentences that a language model wrote for this purpose, with spaces between their tokens.
REHEARSAL = Path(__file__).with_name("rehearsal")


def read_rehearsal(model: ParserModel, lang: str) -> list[Lesson]:
    """The model's own trees for the English text, and outside English for the other too."""
    texts = (REHEARSAL / f"{name}.txt" for name in (["en"] if lang == "en" else ["en", "xx"]))
    lines = [line.split() for text in texts for line in text.read_text("utf-8").splitlines()]
    trees = (tree.with_phrases(x for x in tree.phrases if x.label) for tree in model.parse(lines))
    return [*map(Lesson.from_tree, trees)]


@torch.no_grad()
def fill_in(model: ParserModel, views: Views, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The lessons, with the model's tags and function tags wherever their trees say nothing."""
    network, filled = model.network, []
    given = {name.split(" ", 1)[1] for name in list_names(x.tree for x in lessons if x.tree)}
    for first in range(0, len(lessons), AT_ONCE):
        batch = lessons[first : first + AT_ONCE]
        sentences, gold = [x.sentence for x in batch], [x.tree for x in batch if x.tree]
        encoded = torch.cat(views.read_clean(model.encoder, [x.tokens for x in sentences]))
        encoded = encoded.to(model.device)
        guesses = [*map(_strip_functions, sentences, gold)]
        if head := network.named_heads.get("functions"):
            guesses = head.decode(network.shared(sentences, encoded), guesses)
        is_tagged = all(all(tree.tags) for tree in gold)
        parsed = gold if is_tagged else network.parse(sentences, encoded)
        for sentence, tree, guess, own in zip(sentences, gold, guesses, parsed, strict=True):
            tags = tuple(a or b for a, b in zip(tree.tags, own.tags, strict=True))
            phrases = _add_functions(tree, guess, given)
            filled.append(Lesson(sentence, replace(tree, tags=tags, phrases=phrases)))
    return filled


def fill_in_arcs(model: ParserModel, views: Views, lessons: Sequence[Lesson]) -> list[Lesson]:
    """The lessons, with the model's arcs for the trees that have none."""
    bare = [x.tree for x in lessons if x.tree and not x.tree.arcs]
    own = (tree.arcs for tree in parse_gold(model, views, bare))
    return [
        x._replace(tree=replace(x.tree, arcs=next(own))) if x.tree and not x.tree.arcs else x
        for x in lessons
    ]


def _strip_functions(sentence: Sentence, tree: Tree) -> Tree:
    """A tree for the heads to decode. They cannot read a phrase with no word: it gets no label."""
    words = (sentence.words_within(x.start, x.end) for x in tree.phrases)
    pairs = zip(tree.phrases, words, strict=True)
    return replace(tree, phrases=tuple(Phrase(*x[:2], x.label * (a < b)) for x, (a, b) in pairs))


def _add_functions(tree: Tree, guess: Tree, given: set[str]) -> tuple[Phrase, ...]:
    """A tree with function tags is trusted on every tag that its treebank ever uses."""
    trusted = given if any(phrase.functions for phrase in tree.phrases) else set()
    return tuple(
        own._replace(functions=(*own.functions, *(x for x in other.functions if x not in trusted)))
        for own, other in zip(tree.phrases, guess.phrases, strict=True)
    )
