"""From trees over a sentence's words to its tree over all its tokens, punctuation included."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..trees.spelling import plain
from ..trees.tree import Bounds, Phrase, Tree, spell_code
from .sentence import Sentence


class WordTree(NamedTuple):
    """What one chart gave: its phrases, in the sentence's words, and each word's code and tag."""

    phrases: list[Phrase]
    codes: list[int | None]
    tags: list[str]


def assemble(
    sentence: Sentence, parts: Sequence[WordTree], bits: int, marks: Mapping[str, str] | None
) -> Tree:
    """Join a sentence's parts. ``marks`` has a labelled model's tags for punctuation."""
    size, words, pairs = len(sentence.tokens), sentence.words, _list_unparted_pairs(sentence)
    codes = dict(zip(words, (code for part in parts for code in part.codes), strict=True))
    phrases = [x for part in parts for x in _place_phrases(sentence, pairs, part.phrases)]
    if size and (len(parts) != 1 or not phrases and size > 1):
        phrases.insert(0, Phrase(0, size, "", (), codes[words[0]] if len(words) == 1 else None))
    if phrases:  # The punctuation around a sentence goes under its outermost category alone.
        phrases[0] = phrases[0]._replace(start=0, end=size)
    for opening, closing in pairs if marks is not None else ():
        if plain(sentence.tokens[opening]) in "([{":
            phrases = _widen_parenthetical(sentence, phrases, opening, closing + 1)
    for bounds, (word, _) in sentence.brackets.items():
        leaf = Phrase(words[word], words[word] + 1, "", (), codes[words[word]])
        phrases = _add_bracket(sentence, phrases, bounds, leaf, marks is not None)
    if marks is None:
        phrases = [x if x.label else x._replace(label=spell_code(x.code, bits)) for x in phrases]
    if len(words) == 1 and size > 1:  # The root stands for the word, unless another node is there.
        own = sentence.tokens_of((0, 1))
        codes = codes if own in [*sentence.brackets, *(x[:2] for x in phrases)] else {}
    return Tree(
        tuple(sentence.tokens),
        _tag_tokens(sentence, [tag for part in parts for tag in part.tags], marks),
        tuple(phrases),
        spaces=tuple(" " * (space and i + 1 < size) for i, space in enumerate(sentence.spaces)),
        codes=codes,
        bits=bits,
        is_labelled=marks is not None,
    )


def _list_unparted_pairs(sentence: Sentence) -> list[Bounds]:
    """Matching quotes and brackets, less those that a user's span parts."""
    pairs = sorted(sentence.pairs)
    for start, end in sentence.brackets:
        pairs = [(a, b) for a, b in pairs if (start <= a < end) == (start <= b < end)]
    return pairs


def _place_phrases(sentence: Sentence, pairs: list[Bounds], phrases: list[Phrase]) -> list[Phrase]:
    """A part's phrases over tokens. One that holds one of a pair of marks takes the other too."""
    words = sentence.words
    placed = [Phrase(words[x[0]], words[x[1] - 1] + 1, *x[2:]) for x in phrases]
    if not pairs or not phrases:
        return placed
    after = words[phrases[0].start - 1] if phrases[0].start else -1
    before = words[phrases[0].end] if phrases[0].end < len(words) else len(sentence.tokens)
    for opening, closing in pairs[
        bisect_right(pairs, (after + 1,)) : bisect_left(pairs, (before,))
    ]:
        inner = words[bisect_left(words, opening) : bisect_left(words, closing)]
        for i, phrase in enumerate(placed if inner and closing < before else ()):
            if phrase.start < opening and inner[-1] < phrase.end <= closing:
                placed[i] = phrase._replace(end=closing + 1)
            elif closing + 1 < phrase.end and opening < phrase.start <= inner[0]:
                placed[i] = phrase._replace(start=opening)
    return placed


def _tag_tokens(
    sentence: Sentence, word_tags: list[str], marks: Mapping[str, str] | None
) -> tuple[str, ...]:
    """Each token's tag. The words have theirs already, and punctuation is looked up."""
    tags = ["PUNCT"] * len(sentence.tokens)
    if marks:
        tags = [marks.get(plain(token), "PUNCT") for token in sentence.tokens]
        for opening, closing in sentence.pairs:
            if tags[opening] in ("``", "''"):
                tags[opening], tags[closing] = "``", "''"
    for position, tag in zip(sentence.words, word_tags, strict=True):
        tags[position] = tag or tags[position]
    return tuple(tags)


def _widen_parenthetical(
    sentence: Sentence, phrases: list[Phrase], start: int, end: int
) -> list[Phrase]:
    """Give a PRN the brackets round it, as treebanks do. The phrase inside it has none."""
    first = bisect_right(phrases, start, key=lambda phrase: phrase.start)
    own = phrases[first] if first < len(phrases) else None
    if not own or own.label != "PRN" or own.end >= end:
        return phrases
    is_filled = sentence.words_within(own.start, own.end) == sentence.words_within(start, end)
    if not is_filled or any(phrase[:2] == (start, end) for phrase in phrases[:first]):
        return phrases
    # Its words keep a node of their own, even if the PRN was all that they had.
    below = [phrase[:2] for phrase in phrases[first + 1 : first + 2]]
    inner = [own._replace(label="")] if own.end - own.start > 1 and own[:2] not in below else []
    if inner and sentence.words_within(start, end) in sentence.required:
        return phrases  # A user's span keeps its category.
    outer = _take_in(phrases[:first], own, start, end)
    return [*outer, own._replace(start=start, end=end), *inner, *phrases[first + 1 :]]


def _add_bracket(
    sentence: Sentence, phrases: list[Phrase], bounds: Bounds, leaf: Phrase, is_labelled: bool
) -> list[Phrase]:
    """Give a user's span a node, if it has punctuation at an end and so has none yet.

    The phrase with the same words takes the marks in. Under a model with no categories, or if a
    user asked for that phrase too, it is copied. ``leaf`` is the first word's node.
    """
    (start, end), (first, last) = bounds, sentence.tokens_of(sentence.brackets[bounds])
    if end - start == 1 or any(phrase[:2] == bounds for phrase in phrases):
        return phrases
    nodes = phrases if is_labelled else [*phrases, leaf]
    inner = next(x for x in reversed(nodes) if x.start <= first and last <= x.end)
    widened = _take_in(phrases, inner, start, end)
    if is_labelled and inner[:2] == (first, last) not in sentence.brackets:
        widened = [x._replace(start=start, end=end) if x[:2] == inner[:2] else x for x in widened]
    if not any(phrase[:2] == bounds for phrase in widened):
        widened.append(inner._replace(start=start, end=end))
    return sorted(widened, key=lambda phrase: (phrase.start, -phrase.end))


def _take_in(phrases: Sequence[Phrase], inner: Phrase, start: int, end: int) -> list[Phrase]:
    """Widen the phrases over ``inner`` that would otherwise cross a span around it."""
    return [
        x._replace(start=min(x.start, start), end=max(x.end, end))
        if x.start <= inner.start and inner.end <= x.end and (x.start < start or end < x.end)
        else x
        for x in phrases
    ]
