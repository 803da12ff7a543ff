"""The word that each phrase is about, chosen as Universal Dependencies would choose it.

The rules read categories and universal tags, and are not told the language. Where word order
decides, as in a run of nouns, the script says which end is the head.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import dropwhile
from typing import NamedTuple

from ..trees.spelling import name_script
from ..trees.tree import Bounds, Tree
from .names import find_name_head
from .tags import to_universal

# The categories of the Penn Treebank, as the seven that the rules know or as a tag.
_ALIKE = {
    "S": "SINV SQ RRC", "SBAR": "SBARQ", "NP": "NML NX NAC WHNP QP", "PP": "WHPP",
    "ADJP": "WHADJP", "ADVP": "WHADVP", "CCONJ": "CONJP", "PART": "PRT PRN LST",
}  # fmt: skip
_KINDS = {label: kind for kind, labels in _ALIKE.items() for label in labels.split()}
# For a phrase that no rule fits.
_LAST_RESORT = ("VERB", "VP", "S", "NOUN PROPN", "NP", "ADJ ADJP", "PP SBAR", "NUM PRON ADV ADVP")
_NO_PREDICATE = {"SBJ", "TMP", "ADV", "VOC"}  # Function tags.
_QUESTION_WORDS = {"who", "what", "where", "when", "how"}
_SEPARATORS = {",", "、", "，", "(", "（"}
_HEAD_LAST = {"CJK", "HIRAGANA", "KATAKANA", "HANGUL", "DEVANAGARI"}
_HEAD_FIRST = {"ARABIC", "HEBREW", "THAI"}


class _Child(NamedTuple):
    """A phrase or a word, with its head word's position, text and universal tag.

    kind: a phrase's category, or a word's tag.
    """

    kind: str
    head: int
    text: str
    tag: str
    functions: tuple[str, ...]
    is_possessor: bool


def find_content_heads(tree: Tree) -> dict[Bounds, int]:
    """For the bounds of each phrase, the position of its head word."""
    # A hyphenated word is one child here, even where brackets do not show it.
    tree = replace(tree, phrases=tuple(x._replace(label=x.label or "X") for x in tree.phrases))
    tags, nodes, parents = _read_tags(tree), tree.nodes, tree.parents
    children: list[list[_Child]] = [[] for _ in nodes]
    heads = {}
    for node, parent, own in reversed([*zip(nodes, parents, children, strict=True)]):
        head, kind = node.start, tags[node.start]
        if own:
            kind = _KINDS.get(node.label, node.label)
            chosen = _choose_child(kind, own[::-1])
            head = heads[node.start, node.end] = chosen.head
            if kind not in _RULES and node.label not in _KINDS:
                kind = chosen.kind
        if parent >= 0:
            owns = kind == "NP" and tree.tags[node.end - 1] == "POS"
            child = _Child(kind, head, tree.tokens[head], tags[head], node.functions, owns)
            children[parent].append(child)
    return heads


def _read_tags(tree: Tree) -> list[str]:
    """Universal tags. Most other tag sets begin those of nouns with N, and of verbs with V."""
    guesses = ({"N": "NOUN", "V": "VERB"}.get(tag[:1].upper(), "X") for tag in tree.tags)
    pairs = zip(to_universal(tree), guesses, strict=True)
    return [guess if tag == "X" else tag for tag, guess in pairs]


def _choose_child(kind: str, children: list[_Child]) -> _Child:
    words = [child for child in children if child.tag != "PUNCT"] or children
    if len(words) == 1:
        return words[0]
    found = _RULES[kind](children) if kind in _RULES else None
    if kind == "X":  # A hyphenated word.
        found = _first(words[::-1], "NOUN PROPN VERB ADJ")
    return found or _first(words, *_LAST_RESORT) or words[0]


def _in_clause(children: list[_Child]) -> _Child | None:
    if found := _first(children, "VP"):
        return found
    if _first(children, "VERB AUX"):  # As in "Is she a doctor?"
        subject = _first(children, "NP")
        return _in_verb_phrase([child for child in children if child is not subject])
    clause, predicate = _first(children, "S"), _first(children[::-1], "ADJP NP", "PP")
    is_final = clause and predicate and clause.head < predicate.head and _ends_in_head(predicate)
    return predicate if is_final else clause or predicate


def _in_marked_clause(children: list[_Child]) -> _Child | None:
    clause = _first(children, "S", "SBAR", "VP")
    if clause and clause.tag == "AUX":  # In "who she is", the predicate has been moved out.
        return next((x for x in children if x.text.lower() in _QUESTION_WORDS), clause)
    return clause


def _in_verb_phrase(children: list[_Child]) -> _Child | None:
    if found := _first(children, "VERB VP", "NOUN ADJ PROPN"):
        return found
    if not (copula := _first(children, "AUX")):
        return _first(children, "ADJP", "ADP ADV")
    others = [x for x in children if not _NO_PREDICATE.intersection(x.functions)]
    marked = [x for x in others if "PRD" in x.functions]
    after = [x for x in others if x.head > copula.head]
    before = [x for x in others[::-1] if x.head < copula.head]
    found_in = (_first(side, "ADJP NP", "PP", "ADVP") for side in (marked, after, before))
    return next(filter(None, found_in), copula)


def _in_prepositional_phrase(children: list[_Child]) -> _Child | None:
    return _first(children, "NP S", "PP SBAR VP ADJP", "ADVP")


def _in_noun_phrase(children: list[_Child]) -> _Child | None:
    children = _first_conjunct(children, "NOUN PROPN NP PRON NUM")
    if nouns := [child for child in children if child.kind in ("NOUN", "PROPN")]:
        return _choose_noun(nouns, _first(children, "DET"))
    if children[0].is_possessor and len(children) > 1:  # As in "Ann's best".
        return _choose_child(
            "NP", [*dropwhile(lambda x: x.is_possessor, children)] or children[-1:]
        )
    if (phrase := _first(children, "NP")) and _ends_in_head(phrase):
        return _first(children[::-1], "NP")
    return _first(children, "SYM", "NP", "PRON", "X") or _first(children[::-1], "ADJ NUM ADJP")


def _choose_noun(nouns: list[_Child], determiner: _Child | None) -> _Child:
    """The head among a phrase's bare nouns."""
    if name_script(nouns[-1].text) in _HEAD_FIRST:
        return nouns[0]
    start = max((i + 1 for i, noun in enumerate(nouns) if noun.kind == "NOUN"), default=0)
    name = nouns[start:]
    if name_script(nouns[-1].text) in _HEAD_LAST and len(name) < 2:
        return nouns[-1]
    if start and (determiner or len(name) < 2):  # As in "the poet Sappho".
        return nouns[start - 1]
    return name[find_name_head([x.text for x in name], determiner.text if determiner else "")]


def _in_modifier(children: list[_Child]) -> _Child | None:
    """In "very much better", each word modifies the next."""
    children = _first_conjunct(children, "ADJ ADV ADJP ADVP")
    order = children if name_script(children[0].text) in _HEAD_FIRST else children[::-1]
    return _first(order, "ADJ VERB", "ADJP", "ADV") or _first(children, "ADVP")


_RULES: dict[str, Callable[[list[_Child]], _Child | None]] = {
    "S": _in_clause,
    "SBAR": _in_marked_clause,
    "VP": _in_verb_phrase,
    "PP": _in_prepositional_phrase,
    "NP": _in_noun_phrase,
    "ADJP": _in_modifier,
    "ADVP": _in_modifier,
}


def _first(children: list[_Child], *groups: str) -> _Child | None:
    """The first child whose kind is in a group such as "NP ADJP". Groups are tried in order."""
    return next((x for kinds in map(str.split, groups) for x in children if x.kind in kinds), None)


def _first_conjunct(children: list[_Child], kinds: str) -> list[_Child]:
    """The children up to the first conjunction, comma or bracket after one of these kinds."""
    if not (first := _first(children, kinds)):
        return children
    for i, child in enumerate(children):
        if child.head > first.head and (child.kind == "CCONJ" or child.text in _SEPARATORS):
            # In "oil and gas prices", the list only modifies the last noun.
            rest = [x.kind for x in children[i:] if x.tag != "PUNCT"]
            is_modifier = rest[-3:] == ["CCONJ", "NOUN", "NOUN"] or (
                first.kind == "NUM" and rest[-1:] == ["NOUN"]
            )
            return children if is_modifier else children[:i]
    return children


def _ends_in_head(child: _Child) -> bool:
    return name_script(child.text) in _HEAD_LAST
