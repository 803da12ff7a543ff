"""Parsing a sentence again round what a person has said about it.

A phrase that was claimed is forced in the chart. One that was removed loses its category, and its
span stays free: the chart's binary tree may well need a node there.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
from torch import Tensor
from torch.utils.weak import WeakIdKeyDictionary

from ..chart import Chart, Nodes
from ..devices import to_device
from ..errors import ParserkerError, needs_categories
from ..trees.tree import Bounds, Phrase, Tree
from .binding import RELATIONS, Terms, add_arcs
from .corrections import Corrections, crosses
from .decoding import FORCED, Limits, Part, cut_into_parts, decode
from .heads.arcs import ArcHead
from .heads.functions import FunctionHead
from .imposing import impose
from .network import Network
from .sentence import Sentence
from .vectors import Vectors

MOST_TOKENS = 1000
OTHER_TAG = 1e3  # What a word's label loses if its tag is not the one that a person set.
_ADVERBIAL = {"ADV", "DIR", "EXT", "LOC", "MNR", "PRP", "TMP", "VOC"}  # Such a phrase is no object.
# For a sentence's encoded vectors, as long as they are kept: a setting, and the tree under it.
_UNCORRECTED = WeakIdKeyDictionary()


def check_corrections(network: Network, sentence: Sentence, said: Corrections) -> None:
    size = len(sentence.tokens)
    if size > MOST_TOKENS:
        raise ParserkerError(
            f"This sentence has {size:,} tokens, and at most {MOST_TOKENS:,} can be corrected. "
            "Split it."
        )
    for start, end in *said.chains, *((i, i + 1) for i, _ in said.tags):
        if not 0 <= start < end <= size:
            raise ParserkerError(f"Tokens {start} to {end} are not within the sentence's {size}.")
    names = [*(x.category for x in said.claims), *(tag for _, tag in said.tags)]
    if not network.book and any(names):
        raise needs_categories(next(filter(None, names)))


def correct(
    network: Network, sentence: Sentence, encoded: Tensor, said: Corrections, limits: Limits
) -> Tree:
    """The best tree that has all that was said, from the encoder's [tokens, width]."""
    if not said or not sentence.tokens:
        return network.parse([sentence], encoded, limits)[0]
    guided = _guide_sentence(sentence, said)
    runs = [part.length for part in cut_into_parts([guided], limits.max_length)]
    vectors = network.shared([guided], encoded, lengths=runs)
    tree = impose(_find_phrases(network, vectors, said, limits), guided, said)
    tree, granted, denied = _add_functions(network, vectors, tree, said)
    if "arcs" not in network.heads:
        return tree
    head = cast(ArcHead, network.heads["arcs"])
    setting = network, sentence.spaces, sentence.brackets, limits, runs
    earlier, own = _UNCORRECTED.get(encoded, (None, None))
    if earlier != setting:
        plain = vectors._replace(sentences=[sentence])
        [own] = head.decode(plain, [_find_phrases(network, plain, Corrections(), limits)])
        _UNCORRECTED[encoded] = setting, own
    firm = {x[:2] for x in {x[:3] for x in tree.phrases} - {x[:3] for x in own.phrases}}
    firm.update(() if said.is_whole else said.chains)
    terms = Terms(firm, granted, denied, dict(said.tags))
    return add_arcs(head, vectors, tree, own.arcs, terms)


def _guide_sentence(sentence: Sentence, said: Corrections) -> Sentence:
    """The sentence with the claims among its forced spans. They overrule its own brackets."""
    brackets = (
        span
        for span in sentence.brackets
        if not said.is_whole and (span in said.chains or span not in said.closed)
        if not any(crosses(span, other) for other in said.chains)
    )
    return Sentence(sentence.tokens, sentence.spaces, brackets, said.chains)


def _find_phrases(network: Network, vectors: Vectors, said: Corrections, limits: Limits) -> Tree:
    """The chart's tree, before any other head has read it."""
    [sentence], book = vectors.sentences, network.book
    make_chart: Callable[[list[Part], Tensor], Chart] = partial(network.make_chart, vectors)
    tags = {sentence.words.index(i): tag for i, tag in said.tags if i in sentence.words}

    def weigh(nodes: Nodes, bits: Tensor, needs_category: Tensor) -> Tensor:
        odds = network.weigh_labels(vectors, nodes, bits, needs_category)
        if tags and book:
            spans = zip(nodes.start.tolist(), nodes.end.tolist(), strict=True)
            wanted = np.array([tags.get(a, "") if b - a == 1 else "" for a, b in spans])[:, None]
            is_other = (wanted != "") & (wanted != np.array([label.tag for label in book.labels]))
            odds = odds - OTHER_TAG * to_device(is_other, odds.device)
        return network.reconcile(nodes, odds)[0] if sentence.required else odds

    if not book:  # Every node is a phrase, so a removed one's span is forbidden.
        removed = {sentence.words_within(*x) for x in said.closed} - {*sentence.required}
        make_chart = partial(_forbid, make_chart, removed)
    return decode([sentence], make_chart, limits, network.hash.bits, book, weigh)[0]


def _forbid(
    make_chart: Callable[[list[Part], Tensor], Chart],
    spans: set[Bounds],
    parts: list[Part],
    scores: Tensor,
) -> Chart:
    for row, (_, first, last) in enumerate(parts):
        for start, end in spans:
            if first <= start < end - 1 < last:
                scores[row, start - first, end - first] = -FORCED
    return make_chart(parts, scores)


def _add_functions(
    network: Network, vectors: Vectors, tree: Tree, said: Corrections
) -> tuple[Tree, dict[Bounds, set[str]], dict[Bounds, set[str]]]:
    """The tree with function tags, and for each span those that a person granted and denied."""
    head = cast(FunctionHead | None, network.named_heads.get("functions"))
    worded = tuple(x for x in tree.phrases if tree.count_words(x.start, x.end))
    own = head.decode(vectors, [replace(tree, phrases=worded)])[0].phrases if head else worded
    guesses, claims = dict(zip(worded, own, strict=True)), {x: [*y] for x, y in said.chains.items()}
    used = {tag for claim in said.claims for tag in claim.functions or ()}
    phrases: list[Phrase] = []
    granted: dict[Bounds, set[str]] = {}
    denied: dict[Bounds, set[str]] = {}
    for phrase in tree.phrases:
        span, guess = phrase[:2], guesses.get(phrase, phrase)
        functions = claims[span].pop(0).functions if claims.get(span) else None
        phrases.append(guess if functions is None else phrase._replace(functions=functions))
        if functions is not None:
            granted.setdefault(span, set()).update(functions)
            # A whole tree leaves many a subject untagged, such as "who", and may never use a tag.
            # So it denies only a tag that the model expects, and that it could have had.
            expected = guess.functions if functions else used.intersection(guess.functions)
            is_chosen = span in said.closed or not said.is_whole
            known = head.columns.get(phrase.label, ()) if head and is_chosen else expected
            lost = {*known, *(RELATIONS if _ADVERBIAL.intersection(functions) else ())}
            denied.setdefault(span, set()).update(lost.intersection(RELATIONS))
    denied = {span: tags - granted[span] for span, tags in denied.items()}
    has_functions = bool(head or granted)
    return replace(tree, phrases=tuple(phrases), has_functions=has_functions), granted, denied
