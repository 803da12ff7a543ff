"""English trees in the Penn style, with the seven categories and universal tags."""

from collections.abc import Iterable, Iterator

from spacy_parserker.treebanks.phrases import CATEGORIES
from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Phrase, Tree

RENAMED = {
    "SINV": "S", "SQ": "S", "SBARQ": "S", "QP": "NP", "WHNP": "NP", "WHPP": "PP",
    "WHADJP": "ADJP", "WHADVP": "ADVP",
}  # fmt: skip
DISSOLVED = {"CONJP", "INTJ", "LST", "NML", "NX", "PRN", "PRT"}
PENN_TAGS = {
    "ADJ": "AFX JJ JJR JJS", "ADP": "IN RP TO", "ADV": "RB RBR RBS WRB", "AUX": "MD",
    "CCONJ": "CC", "DET": "DT PDT WDT", "INTJ": "UH", "NOUN": "NN NNS", "NUM": "CD",
    "PART": "POS", "PRON": "EX PRP PRP$ WP WP$", "PROPN": "NNP NNPS", "SYM": "$ # SYM",
    "VERB": "VB VBD VBG VBN VBP VBZ",
}  # fmt: skip
UNIVERSAL = {penn: tag for tag, names in PENN_TAGS.items() for penn in names.split()}
BE = {"be", "am", "is", "are", "was", "were", "been", "being", "'s", "'m", "'re"}
HAVE_AND_DO = {"have", "has", "had", "having", "'ve", "'d", "do", "does", "did"}


def make_universal(trees: Iterable[Tree]) -> Iterator[Tree]:
    """A tree is left out if it has a phrase, such as FRAG, that fits none of the categories."""
    for tree in trees:
        renamed = (Phrase(start, end, RENAMED.get(x, x)) for start, end, x in tree.phrases)
        phrases = tuple(dict.fromkeys(x for x in renamed if x.label not in DISSOLVED))
        whole = phrases and phrases[0][:2] == (0, len(tree.tokens))
        if whole and all(phrase.label in CATEGORIES for phrase in phrases):
            tags = tuple(_choose_tag(tree, i) for i in range(len(tree.tokens)))
            yield Tree(tree.tokens, tags, phrases)


def _choose_tag(tree: Tree, i: int) -> str:
    """Where Penn has one tag for two universal ones, the phrase above the word decides."""
    word, penn = tree.tokens[i].lower().replace("’", "'"), tree.tags[i]
    parent = [phrase for phrase in tree.phrases if phrase.start <= i < phrase.end][-1]
    if not is_word(word) and penn != "POS":
        return "PUNCT"
    if penn.startswith("VB"):
        later = (x for x in tree.phrases if i < x.start <= i + 2 and x.end <= parent.end)
        helps = word in HAVE_AND_DO and any(x.label == "VP" for x in later)
        to_follows = tree.tags[i + 1 : i + 2] == ("TO",)
        return "AUX" if word in BE or helps and not to_follows else "VERB"
    if word in ("not", "n't") or (penn, parent.label) == ("TO", "VP"):
        return "PART"
    if (penn, parent.label) == ("IN", "SBAR"):
        return "SCONJ"
    if penn in ("DT", "WDT") and parent.end - parent.start == 1:
        return "PRON"
    return UNIVERSAL.get(penn, "X")
