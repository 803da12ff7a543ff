"""The head rules of Collins (1999, appendix A), for the Penn Treebank's labels.

Each universal tag stands beside the Penn tags that mean the same, or first where it names the head.
"""

from collections.abc import Sequence

_LEFT, _RIGHT = 1, -1
# The side from which to look, and the labels to look for, best first. Those joined by | are equal.
_TABLE = {
    "ADJP": (_LEFT, "ADJ NNS QP NN|NOUN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (_RIGHT, "RB|ADV RBR RBS FW ADVP TO CD|NUM JJR JJ|ADJ IN|ADP NP JJS NN|NOUN"),
    "CONJP": (_RIGHT, "CC|CCONJ RB|ADV IN|ADP"),
    "FRAG": (_RIGHT, ""),
    "LST": (_RIGHT, "LS :"),
    "NAC": (_LEFT, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (_RIGHT, "IN|ADP TO SCONJ VBG VBN RP FW"),
    "PRT": (_RIGHT, "RP"),
    "QP": (_LEFT, "$ IN|ADP NNS NN|NOUN JJ|ADJ RB|ADV DT|DET CD|NUM NCD QP JJR JJS"),
    "ROOT": (_LEFT, "S SQ SINV SBARQ FRAG"),
    "RRC": (_RIGHT, "VP NP ADVP ADJP PP"),
    "S": (_LEFT, "TO IN VP AUX VERB S SBAR ADJP UCP NP"),
    "SBAR": (_LEFT, "WHNP WHPP WHADVP WHADJP IN|SCONJ|ADP DT S SQ SINV SBAR FRAG"),
    "SBARQ": (_LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (_LEFT, "VBZ VBD VBP VB MD AUX VERB VP S SINV ADJP NP"),
    "SQ": (_LEFT, "VBZ VBD VBP VB MD AUX VERB VP SQ"),
    "UCP": (_RIGHT, ""),
    "VP": (_LEFT, "TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VERB VP ADJP|ADJ NN|NOUN NNS NP"),
    "WHADJP": (_LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (_RIGHT, "CC WRB"),
    "WHNP": (_LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (_RIGHT, "IN|ADP TO FW"),
    "X": (_RIGHT, ""),
    "XS": (_RIGHT, "IN"),
}
_NOUN_PHRASE = [
    (_RIGHT, "NN|NNP|NNPS|NNS|NX|NML|POS|JJR|NOUN|PROPN"),
    (_LEFT, "NP PRON"),
    (_RIGHT, "$|ADJP|PRN CD|NUM JJ|JJS|RB|QP|ADJ|ADV"),
]
_SEARCHES = {
    category: [(side, labels.split("|")) for side, order in rules for labels in order.split(" ")]
    for category, rules in [
        *((category, [rule]) for category, rule in _TABLE.items()),
        *((category, _NOUN_PHRASE) for category in ("NP", "NML")),
    ]
}
_PUNCTUATION = {",", ":", ".", "``", "''", "-LRB-", "-RRB-", "PUNCT"}


def find_head(category: str, children: Sequence[str]) -> int:
    """Which of a phrase's children is its head. A category that has no rule takes its first."""
    if len(children) == 1 or category not in _SEARCHES:
        return 0
    for side, labels in _SEARCHES[category]:
        for i in range(len(children))[::side]:
            if children[i] in labels:
                return _find_first_conjunct(children, i)
    return 0 if side == _LEFT else _find_first_conjunct(children, len(children) - 1)


def _find_first_conjunct(children: Sequence[str], head: int) -> int:
    """A head after a conjunction gives way to the child before that, unless it is punctuation."""
    is_joined = head > 1 and children[head - 1] in ("CC", "CCONJ", "CONJP")
    return head - 2 if is_joined and children[head - 2] not in _PUNCTUATION else head
