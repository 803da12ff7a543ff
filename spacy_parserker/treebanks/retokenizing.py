"""A tree with universal tags, moved onto other tokens of the same text."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from ..trees.arcs import TRAITS, Arcs, Role, measure_depths
from ..trees.editing import remove_phrases
from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree

# Of the words that share a token, the earliest here speaks for it.
_PRECEDENCE = ("VERB", "NOUN", "PROPN", "ADJ", "NUM", "AUX", "ADV", "X", "ADP", "SCONJ", "PRON")
_WORD_PHRASES = {"NOUN": "NP", "PROPN": "NP", "PRON": "NP", "NUM": "NP", "X": "NP"}
_WORD_PHRASES |= {"VERB": "VP", "ADJ": "ADJP", "ADV": "ADVP"}
_MARK = "punct", "PUNCT"


def join_tokens(tree: Tree, tokens: Sequence[str], sizes: Sequence[int]) -> Tree:
    """Each new token stands for so many old ones, and takes the place of the chief of them.

    So Spanish "de el mar" becomes (PP del (NP mar)), and an Arabic noun keeps its phrases
    when a preposition is written onto it.
    """

    def precedence(i: int) -> int:
        tag = tree.tags[i]
        return _PRECEDENCE.index(tag) if tag in _PRECEDENCE else len(_PRECEDENCE) + (tag == "PUNCT")

    runs = [sorted(range(*run), key=precedence) for run in pairwise(accumulate(sizes, initial=0))]
    chiefs = [run[0] for run in runs]
    phrases: dict[tuple[int, int, str], Phrase] = {}
    for x in tree.phrases:
        start, end = bisect_left(chiefs, x.start), bisect_left(chiefs, x.end)
        if start < end:
            phrases.setdefault((start, end, x.label), Phrase(start, end, x.label, x.functions))
    tags, arcs = tuple(tree.tags[i] for i in chiefs), tree.arcs and _join_arcs(tree.arcs, runs)
    joined = Tree(tuple(tokens), tags, (*phrases.values(),), tree.origin, arcs=arcs)
    attributes = {name: tuple(x[i] for i in chiefs) for name, x in (tree.attributes or {}).items()}
    return drop_verbless(replace(joined, attributes=attributes or None))


def drop_verbless(tree: Tree) -> Tree:
    """Remove each VP whose verb is no token of its own, such as a copula that is a suffix."""
    verbless: list[int] = []
    for node in reversed(range(1, len(tree.nodes))):
        if tree.labels[node] == "VP":
            own = (tree.labels[child] for child in tree.children[node] if child not in verbless)
            verbless += [node] * {"VERB", "AUX", "VP"}.isdisjoint(own)
    return remove_phrases(tree, verbless) if verbless else tree


def _join_arcs(arcs: Arcs, runs: list[list[int]]) -> Arcs:
    """A token has the arc of its highest word, so that no cycle can arise."""
    depths, owners = measure_depths(arcs.heads), [i for i, run in enumerate(runs) for _ in run]
    tops = [min(run, key=depths.__getitem__) for run in runs]
    traits = (" ".join(arcs.traits[i] for i in run) for run in runs)
    roles = {
        (owners[a], owners[b]): name for a, b, name in arcs.roles or () if tops[owners[b]] == b
    }
    return arcs._replace(
        heads=tuple(owners[arcs.heads[i]] if arcs.heads[i] >= 0 else -1 for i in tops),
        relations=tuple(arcs.relations[i] for i in tops),
        pos=tuple(arcs.pos[i] for i in tops),
        traits=tuple("|".join(x for x in TRAITS if x in own) for own in traits),
        roles=arcs.roles and tuple(Role(a, b, x) for (a, b), x in sorted(roles.items()) if a != b),
    )


def _split_arcs(arcs: Arcs, parts: list[str], at: list[int]) -> Arcs:
    """A word's first part keeps its arc, and the others go with that. ``at`` has their bounds."""
    firsts = [next((i for i in range(a, b) if is_word(parts[i])), a) for a, b in pairwise(at)]
    rows: list[tuple] = []
    for first, run, head, relation, pos, traits in zip(
        firsts, pairwise(at), *arcs[:4], strict=True
    ):
        for i in range(*run):
            if i == first:
                rows.append((firsts[head] if head >= 0 else -1, relation, pos, traits))
            else:
                rows.append((first, *(("goeswith", pos) if is_word(parts[i]) else _MARK), ""))
    roles = arcs.roles and tuple(Role(firsts[a], firsts[b], name) for a, b, name in arcs.roles)
    heads, relations, tags, own_traits = zip(*rows, strict=True)
    return Arcs(heads, relations, tags, own_traits, roles, arcs.unstated)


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

    phrases = [x._replace(start=at[x.start], end=at[x.end]) for x in tree.phrases]
    taken = {phrase[:2] for phrase in phrases}
    token_at = [bisect_right(new, cut) for cut in cuts]
    for (start, end), tag in zip(pairwise(at), tree.tags, strict=True):
        split = len({token_at[i] for i in range(start, end) if is_word(parts[i])}) > 1
        if split and tag in _WORD_PHRASES and (start, end) not in taken:
            phrases.append(Phrase(start, end, _WORD_PHRASES[tag]))
    phrases.sort(key=lambda phrase: (phrase.start, -phrase.end))
    cut = Tree(tuple(parts), tuple(tags), tuple(phrases), tree.origin)
    return join_tokens(
        replace(cut, arcs=tree.arcs and _split_arcs(tree.arcs, parts, at)), tokens, sizes
    )


def _squeeze(text: str) -> str:
    return "".join(text.split())
