"""A tree with universal tags, moved onto other tokens of the same text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise

from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree

# Of the words that share a token, the earliest here speaks for it.
_PRECEDENCE = ("VERB", "NOUN", "PROPN", "ADJ", "NUM", "AUX", "ADV", "X", "ADP", "SCONJ", "PRON")
_WORD_PHRASES = {"NOUN": "NP", "PROPN": "NP", "PRON": "NP", "NUM": "NP", "X": "NP"}
_WORD_PHRASES |= {"VERB": "VP", "ADJ": "ADJP", "ADV": "ADVP"}


def join_tokens(tree: Tree, tokens: Sequence[str], sizes: Sequence[int]) -> Tree:
    """Each new token stands for so many old ones, and takes the place of the chief of them.

    So Spanish "de el mar" becomes (PP del (NP mar)), and an Arabic noun keeps its phrases
    when a preposition is written onto it.
    """

    def precedence(i: int) -> int:
        tag = tree.tags[i]
        return _PRECEDENCE.index(tag) if tag in _PRECEDENCE else len(_PRECEDENCE) + (tag == "PUNCT")

    chiefs = [min(range(*run), key=precedence) for run in pairwise(accumulate(sizes, initial=0))]
    moved = (
        Phrase(bisect_left(chiefs, a), bisect_left(chiefs, b), x) for a, b, x, *_ in tree.phrases
    )
    phrases = dict.fromkeys(phrase for phrase in moved if phrase.start < phrase.end)
    return Tree(tuple(tokens), tuple(tree.tags[i] for i in chiefs), tuple(phrases), tree.origin)


def retokenize(tree: Tree, tokens: Sequence[str]) -> Tree:
    """``tokens`` spell the same text, but for spaces. A word that they split becomes a phrase."""
    text = _squeeze("".join(tokens))
    if text != _squeeze("".join(tree.tokens)):
        raise ValueError(f"The tokens do not spell the text of the tree at {tree.origin}.")
    old, new = (
        [0, *accumulate(len(_squeeze(token)) for token in each)] for each in (tree.tokens, tokens)
    )
    cuts = sorted({*old, *new})
    parts = [text[start:end] for start, end in pairwise(cuts)]
    at = [bisect_left(cuts, offset) for offset in old]
    owners = (bisect_right(old, start) - 1 for start in cuts[:-1])
    tags = [tree.tags[i] if is_word(x) else "PUNCT" for i, x in zip(owners, parts, strict=True)]
    sizes = [bisect_left(cuts, end) - bisect_left(cuts, start) for start, end in pairwise(new)]

    phrases = [Phrase(at[start], at[end], label) for start, end, label, *_ in tree.phrases]
    taken = {phrase[:2] for phrase in phrases}
    token_at = [bisect_right(new, cut) for cut in cuts]
    for (start, end), tag in zip(pairwise(at), tree.tags, strict=True):
        split = len({token_at[i] for i in range(start, end) if is_word(parts[i])}) > 1
        if split and tag in _WORD_PHRASES and (start, end) not in taken:
            phrases.append(Phrase(start, end, _WORD_PHRASES[tag]))
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    return join_tokens(Tree(tuple(parts), tuple(tags), tuple(phrases), tree.origin), tokens, sizes)


def _squeeze(text: str) -> str:
    return "".join(text.split())
