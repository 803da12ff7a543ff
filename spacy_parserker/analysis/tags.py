"""The Penn Treebank's parts of speech as those of Universal Dependencies."""

import unicodedata

from ..trees.punctuation import is_word
from ..trees.tree import Phrase, Tree

# Each universal tag, and the Penn tags that most often mean it.
_PENN = {
    "ADJ": "AFX JJ JJR JJS", "ADP": "IN RP TO", "ADV": "RB RBR RBS WRB", "AUX": "MD",
    "CCONJ": "CC", "DET": "DT PDT WDT", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD",
    "PART": "POS", "PRON": "EX PRP PRP$ WP WP$", "PROPN": "NNP NNPS", "PUNCT": "", "SCONJ": "",
    "SYM": "$ #", "VERB": "VB VBD VBG VBN VBP VBZ", "X": "ADD FW GW LS",
}  # fmt: skip
UNIVERSAL = {each: tag for tag, penn in _PENN.items() for each in (tag, *penn.split())}
_BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re", "ai"}
_HELPERS = {"have", "has", "had", "having", "'ve", "'d", "do", "does", "did"}
_HELPERS |= {"get", "gets", "got", "gotten", "getting"}


def to_universal(tree: Tree) -> list[str]:
    """Each token's universal tag. Where one Penn tag has two, the phrase above the word decides.

    A tag that is universal already stays. One of another tag set gives X, or PUNCT.
    """
    nodes, parents = tree.bracketed.nodes, tree.bracketed.parents
    pairs = [(node, nodes[max(parent, 0)]) for node, parent in zip(nodes, parents, strict=True)]
    last_verb_phrase = {parent: node.start for node, parent in pairs if node.label == "VP"}
    return [
        _choose_tag(tree, node.start, parent, node.start < last_verb_phrase.get(parent, 0))
        for node, parent in pairs
        if not node.label
    ]


def _choose_tag(tree: Tree, i: int, parent: Phrase, before_verb_phrase: bool) -> str:
    word, penn = tree.tokens[i].lower().replace("’", "'"), tree.tags[i]
    if penn.startswith("VB") and penn in UNIVERSAL:
        is_copula = word in _BE and "EX" not in tree.tags[max(i - 3, 0) : i + 2]
        helps = before_verb_phrase and (word in _HELPERS or word in _BE)
        return "AUX" if is_copula or helps else "VERB"
    if (penn == "RB" and word in ("not", "n't")) or (penn, parent.label) == ("TO", "VP"):
        return "PART"
    if (penn, parent.label) == ("IN", "SBAR"):
        return "SCONJ"
    if penn in ("DT", "WDT") and parent.end - parent.start == 1:
        return "PRON"
    if word == "%" or (len(word) == 1 and unicodedata.category(word) == "Sc"):
        return "SYM"
    return UNIVERSAL.get(penn) or ("X" if is_word(word) else "PUNCT")
