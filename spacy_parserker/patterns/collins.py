"""The head rules of Collins (1999, appendix A), for the Penn Treebank's labels."""

from collections.abc import Sequence

_LEFT, _RIGHT = 1, -1
# The side from which to look, and the labels to look for, best first. Those joined by | are equal.
_TABLE = {
    "ADJP": (_LEFT, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (_RIGHT, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (_RIGHT, "CC RB IN"),
    "FRAG": (_RIGHT, ""),
    "LST": (_RIGHT, "LS :"),
    "NAC": (_LEFT, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "PP": (_RIGHT, "IN TO VBG VBN RP FW"),
    "PRT": (_RIGHT, "RP"),
    "QP": (_LEFT, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "ROOT": (_LEFT, "S SQ SINV SBARQ FRAG"),
    "RRC": (_RIGHT, "VP NP ADVP ADJP PP"),
    "S": (_LEFT, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (_LEFT, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (_LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (_LEFT, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (_LEFT, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": (_RIGHT, ""),
    "VP": (_LEFT, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": (_LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (_RIGHT, "CC WRB"),
    "WHNP": (_LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (_RIGHT, "IN TO FW"),
    "X": (_RIGHT, ""),
}
_NOUN_PHRASE = [
    (_RIGHT, "NN|NNP|NNPS|NNS|NX|NML|POS|JJR"),
    (_LEFT, "NP"),
    (_RIGHT, "$|ADJP|PRN CD JJ|JJS|RB|QP"),
]
_SEARCHES = {
    category: [(side, labels.split("|")) for side, order in rules for labels in order.split(" ")]
    for category, rules in [
        *((category, [rule]) for category, rule in _TABLE.items()),
        *((category, _NOUN_PHRASE) for category in ("NP", "NML")),
    ]
}
_PUNCTUATION = {",", ":", ".", "``", "''", "-LRB-", "-RRB-"}


def find_head(category: str, children: Sequence[str]) -> int:
    """Which of a phrase's children is its head. A category that has no rule takes its first."""
    if len(children) == 1 or category not in _SEARCHES:
        return 0
    for side, labels in _SEARCHES[category]:
        for i in range(len(children))[::side]:
            if children[i] in labels:
                return _find_first_conjunct(children, i)
    return 0 if side == _LEFT else len(children) - 1


def _find_first_conjunct(children: Sequence[str], head: int) -> int:
    """A head that follows a conjunction gives way to the conjunct before it."""
    if head < 2 or children[head - 1] not in ("CC", "CONJP"):
        return head
    return next((i for i in range(head - 2, -1, -1) if children[i] not in _PUNCTUATION), head)
