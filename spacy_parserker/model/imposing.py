"""Laying a person's corrections over the tree that the chart found round them.

The chart counts words, so it has seen to it that no phrase's words cross a claim's. What is left
is the categories, and the punctuation at the ends of phrases.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..trees.tree import Bounds, Phrase, Tree, spell_code
from .corrections import Claim, Corrections, crosses
from .sentence import Sentence


def impose(tree: Tree, sentence: Sentence, said: Corrections) -> Tree:
    """The tree with each phrase and tag that was claimed, and no other phrase that is closed."""
    root, claims = (0, len(tree.tokens)), said.chains
    spans = [*claims, *sorted(said.closed.difference(claims))]
    matched, free = _match_phrases(tree, sentence, spans)
    if said.is_whole:
        free = [x for x in free if x[:2] == root != (0, 1)][:1]
    if root not in claims:  # A sentence cannot lose its top phrase.
        free = [*matched.get(root, [])[:1], *free]
    fixed: list[Phrase] = []
    for span, chain in claims.items():
        is_open = not said.is_whole and span not in said.closed
        fixed += _make_chain(
            tree, chain, matched[span] or _list_alike(tree, sentence, span), is_open
        )
        free = [_fit_round(x, span, sentence) if crosses(x[:2], span) else x for x in free]
    free = [x for x in free if x[:2] not in matched or x[:2] == root not in claims]
    codes = dict(tree.codes or {})
    if len(sentence.words) == 1 and sentence.tokens_of((0, 1)) in claims:  # The root stood for it.
        codes.setdefault(sentence.words[0], tree.phrases[0].code if tree.phrases else None)
    tags = tuple((dict(enumerate(tree.tags)) | dict(said.tags)).values())
    return replace(tree, tags=tags, codes=codes).with_phrases([*free, *fixed])


def _match_phrases(
    tree: Tree, sentence: Sentence, spans: Sequence[Bounds]
) -> tuple[dict[Bounds, list[Phrase]], list[Phrase]]:
    """The model's chain for each span, and its other phrases. Punctuation counts only in a tie."""
    chains: dict[Bounds, list[Phrase]] = {}
    for phrase in tree.phrases:
        chains.setdefault(phrase[:2], []).append(phrase)
    matched = {span: chains.pop(span, []) for span in spans}
    by_words: dict[Bounds, list[Bounds]] = {}
    for bounds in chains:
        if bounds != (0, len(tree.tokens)) and bounds not in sentence.brackets:
            by_words.setdefault(sentence.words_within(*bounds), []).append(bounds)
    for span in spans:
        if not matched[span] and (alike := by_words.get(sentence.words_within(*span))):
            matched[span] = chains.pop(alike.pop())
    return matched, [phrase for chain in chains.values() for phrase in chain]


def _list_alike(tree: Tree, sentence: Sentence, span: Bounds) -> list[Phrase]:
    """What a claim copies if it has no chain: the smallest node that has its words."""
    words = sentence.words_within(*span)
    alike = [x for x in tree.nodes if x.code is not None and sentence.words_within(*x[:2]) == words]
    if tree.is_labelled:
        return [x for x in alike if x.label][-1:] or [Phrase(*span, "X")]
    code = alike[-1].code if alike else None
    return [Phrase(*span, spell_code(code, tree.bits), (), code)]


def _make_chain(
    tree: Tree, claims: Sequence[Claim], own: Sequence[Phrase], is_open: bool
) -> Iterable[Phrase]:
    """A span's phrases. An open span keeps those that the model put under the last claim."""
    (start, end), labels = claims[0][:2], [x.label for x in own]
    if not tree.is_labelled and end - start == 1:  # A token is a node already.
        return []
    chain = [claim.category or labels[0] for claim in claims]
    if is_open and chain[-1] in labels:
        chain += labels[labels.index(chain[-1]) + 1 :]
    return (Phrase(start, end, label, (), own[0].code) for label in chain)


def _fit_round(phrase: Phrase, span: Bounds, sentence: Sentence) -> Phrase:
    """Move the end of a phrase that crosses a span, over nothing but punctuation."""
    a, b, c, d = (sentence.words_within(0, i)[1] for i in sorted([*phrase[:2], *span]))
    start, end = phrase[:2]
    if start < span[0]:
        start, end = (start, span[0]) if b == c else (span[0], end) if a == b else (start, span[1])
    else:
        start, end = (span[1], end) if b == c else (start, span[1]) if c == d else (span[0], end)
    return phrase._replace(start=start, end=end)
