"""The training, dev and test trees of the labelled English models."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from random import Random

from spacy_parserker.treebanks.penn import read_treebank
from spacy_parserker.trees.tree import Tree

from .. import assets
from .convention import make_classic
from .masc import is_news, masc_files, read_masc
from .reworking import Reworker
from .rules import is_mark, words
from .styles import restyle

CATEGORIES = {
    "S", "SBAR", "SBARQ", "SINV", "SQ", "ADJP", "ADVP", "CONJP", "FRAG", "INTJ", "LST", "NAC",
    "NP", "NX", "PP", "PRN", "PRT", "QP", "RRC", "UCP", "VP", "WHADJP", "WHADVP", "WHNP", "WHPP",
}  # fmt: skip
TAGS = {
    "CC", "CD", "DT", "EX", "FW", "IN", "JJ", "JJR", "JJS", "LS", "MD", "NN", "NNP", "NNPS", "NNS",
    "PDT", "POS", "PRP", "PRP$", "RB", "RBR", "RBS", "RP", "SYM", "TO", "UH", "VB", "VBD", "VBG",
    "VBN", "VBP", "VBZ", "WDT", "WP", "WP$", "WRB", "$",
}  # fmt: skip
MAX_TOKENS = 60
MAX_CHARACTERS = 40  # Of a token. Longer ones are mostly links, which cost many word pieces.
CRAFT_EVERY = 30  # So that biology does not swamp the rest.
# For each 100 trees from the treebanks, how many are made of each kind in patterns.txt.
MADE = {
    "money-sentence": 4.5, "quotation": 4.0, "question": 2.0, "order": 1.5, "short": 2.0,
    "list": 3.5, "inversion": 0.6, "gapping": 0.3, "amount": 0.8, "hyphenated": 0.6,
}  # fmt: skip


@dataclass(frozen=True)
class Corpora:
    """The folders of the three treebanks."""

    masc: Path
    gum: Path
    craft: Path = Path("assets/craft")

    def held_out(self, corpus: str, split: str) -> list[Tree]:
        """The "dev" or "test" trees of "masc" or "gum", in the classic convention."""
        return list(self._read(corpus, split))

    def dev_trees(self) -> list[Tree]:
        """MASC's dev trees, and then GUM's."""
        return self.held_out("masc", "dev") + self.held_out("gum", "dev")

    def training_trees(self, seed: int) -> list[Tree]:
        """The sentences that are not held out, less repeats, and the trees made from them."""
        rng = Random(seed)
        held = (self._read(*each) for each in product(("masc", "gum"), ("dev", "test")))
        seen = {_key(tree) for trees in held for tree in trees}
        news, masc, gum, craft = (
            list(_unseen(filter(is_sound, self._read(corpus, "train")), seen))
            for corpus in ("masc-news", "masc-other", "gum", "craft")
        )
        masc += news
        trees = masc + gum + craft
        reworker = Reworker(masc, rng)
        counts = {kind: round(share * len(trees) / 100) for kind, share in MADE.items()}
        made = [reworker.make(kind) for kind, count in counts.items() for _ in range(count)]
        made += filter(None, (reworker.with_money(x) for x in masc if len(x.tokens) < 30))
        trees += _unseen(made, seen)
        trees += news  # MASC has little news, so that counts twice.
        return [restyle(tree, rng) for tree in trees]

    def _read(self, corpus: str, split: str) -> Iterator[Tree]:
        """Only MASC keeps its function tags: GUM's are a parser's, and CRAFT's leave some out."""
        trees: Iterable[Tree]
        if corpus == "masc":
            trees = read_masc(masc_files(self.masc, split))
        elif corpus.startswith("masc"):
            files = masc_files(self.masc, split)
            trees = read_masc(x for x in files if is_news(x) == (corpus == "masc-news"))
        elif corpus == "gum":
            trees = read_treebank([assets.gum_split(self.gum, split)])
        else:
            trees = read_treebank(assets.find_files(self.craft, "*.tree", "craft"))[::CRAFT_EVERY]
        for tree in map(make_classic, trees):
            if corpus in ("gum", "craft"):
                tree = tree.with_phrases(x._replace(functions=()) for x in tree.phrases)
            if tree.tokens and words(tree):
                yield tree


def is_sound(tree: Tree) -> bool:
    """Whether a tree is short enough to train on, and has no stray label."""
    return (
        len(tree.tokens) <= MAX_TOKENS
        and all(len(token) <= MAX_CHARACTERS for token in tree.tokens)
        and all(tag in TAGS or is_mark(tree, at) for at, tag in enumerate(tree.tags))
        and all(phrase.label in CATEGORIES for phrase in tree.phrases)
    )


def _unseen(trees: Iterable[Tree], seen: set[str]) -> Iterator[Tree]:
    for tree in trees:
        if (key := _key(tree)) not in seen:
            seen.add(key)
            yield tree


def _key(tree: Tree) -> str:
    """What two copies of a sentence share, whatever their case, punctuation and tokens."""
    return "".join(filter(str.isalnum, "".join(words(tree))))
