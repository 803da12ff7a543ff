"""New trees of the kinds that the treebanks are short of, made from the phrases of our own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.brackets import read_trees, write_tree

from .branches import Branch, to_branch, to_tree

PATTERNS = Path(__file__).with_name("patterns.txt")
AUXILIARIES = {
    "is", "are", "was", "were", "'re", "will", "can", "could", "would", "should", "did", "does",
}  # fmt: skip
NEGATIVE_STEMS = {"will": "wo", "can": "ca"}
PRONOUNS = {"you", "he", "she", "it", "we", "they"}
PAYING = re.compile(
    r"pa(y|ys|id|ying)|costs?|spen(d|ds|t)|(rais|sav|receiv|donat|ow)(e|es|ed|ing)"
    r"|(earn|borrow|invest|collect)(s|ed|ing)?|los(e|t)|won|worth"
)

PRICED = {
    "plan", "project", "program", "contract", "loan", "grant", "gift", "fund", "budget", "bill",
    "fee", "deal", "offer", "campaign", "building", "investment", "contribution", "donation",
    "package", "purchase", "tax", "market", "industry",
}  # fmt: skip
# A slot's name, and phrases that can fill it. A string among those is a further slot.
Filler = tuple[str, list[Branch | str]]


class Reworker:
    """Spells out the patterns of patterns.txt. Its slots are filled from ``trees``."""

    def __init__(self, trees: list[Branch], rng: Random) -> None:
        self.rng = rng
        self.ways: dict[str, list[str]] = defaultdict(list)
        for line in PATTERNS.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                name, way = line.split(": ", 1)
                self.ways[name].append(way)
        self.phrases: dict[str, list[list[Branch | str]]] = defaultdict(list)
        for tree in trees:
            for name, phrases in _find_fillers(tree):
                self.phrases[name].append(phrases)

    def make(self, name: str) -> Branch:
        """A sentence of one of the kinds that patterns.txt names."""
        root = self._read(name)
        marks = [leaf for leaf in root.leaves[-2:] if leaf.token in (",", ".")]
        root.remove_all(marks[:-1])  # As in "..., or 5 cents a share, ."
        first = next(leaf for leaf in root.leaves if not leaf.is_punctuation)
        first.token = first.token[0].upper() + first.token[1:]
        return root

    def with_money(self, tree: Branch) -> Branch | None:
        """A copy that names a sum of money. None if the tree has no place for one."""
        for at, phrase in enumerate(tree.phrases):
            shape = f"{phrase.label} {phrase.shape}"
            if re.match(r"(VP VB.?|ADJP JJ|PP IN) NP(?! NP)", shape):
                is_count = phrase.parts[1].shape in ("CD NNS", "QP NNS") and not phrase.functions
                is_paid = any(PAYING.fullmatch(word) for word in phrase.words[:1])
                if (is_count or is_paid) and not phrase.parts[1].functions:
                    root = tree.copy()
                    root.phrases[at].parts[1].children = self._read("money", "NP").children
                    return root
            is_nominal = re.fullmatch(r"NP DT( NN)+", shape) and phrase.words[0] == "a"
            if is_nominal and phrase.words[-1] in PRICED:
                root = tree.copy()
                root.phrases[at].children.insert(1, self._read("costly"))
                return root
        return None

    def _read(self, name: str, label: str = "") -> Branch:
        return to_branch(next(read_trees(f"({label} {self._spell(name)})")))

    def _spell(self, name: str) -> str:
        """Patterns nest only as deep as patterns.txt does."""
        if name not in self.ways:
            if not self.phrases[name]:
                raise ParserkerError(f"No tree can fill {{{name}}}. Give the whole of MASC.")
            phrases = self.rng.choice(self.phrases[name])
            return " ".join(self._spell(x) if isinstance(x, str) else _write(x) for x in phrases)
        way = self.rng.choice(self.ways[name])
        way = re.sub(r"[^\s()]*\|[^\s()]*", lambda x: self.rng.choice(x[0].split("|")), way)
        way = re.sub("#", lambda _: self.rng.choice("123456789"), way)
        return re.sub(r"\{(.+?)\}", lambda slot: self._spell(slot[1]), way)


def _write(branch: Branch) -> str:
    """In brackets. A capital that may only have begun a sentence is dropped."""
    tree = to_tree(branch)
    first = tree.tokens[0]
    if first.istitle() and first != "I" and not tree.tags[0].startswith("NNP"):
        tree = replace(tree, tokens=(first.lower(), *tree.tokens[1:]))
    return write_tree(tree, functions=True)


def _find_fillers(tree: Branch) -> Iterator[Filler]:
    """The slots that a tree's phrases can fill."""
    if tree.label == "S" and re.search(r"\bNP.* VP$|^S CC S$", tree.shape):
        tokens = [leaf.token for leaf in tree.leaves]
        is_whole = 4 < len(tokens) < 24 and tokens[-1] == "." == tree.children[-1].token
        if is_whole and not re.search('["“”:]|``|said|says', " ".join(tokens)):
            yield "clause", [*tree.children[:-1]]
            if tree.shape == "NP VP" and len(tree.parts[0].words) > 1:
                yield "halves", [tree.parts[0], "aside", tree.parts[1]]
    for phrase in tree.phrases:
        leaves = phrase.leaves
        if len(leaves) <= 10 and not any(leaf.is_punctuation for leaf in leaves):
            finder = {"NP": _noun_fillers, "VP": _verb_fillers, "S": _clause_fillers}
            yield from finder[phrase.label](phrase) if phrase.label in finder else ()


def _noun_fillers(phrase: Branch) -> Iterator[Filler]:
    shape, parts = phrase.shape, phrase.parts
    if re.fullmatch("NNP( NNP){0,2}", shape) and all(x.token.istitle() for x in parts):
        if "SBJ" in phrase.functions:
            yield "person", [*parts]
        if len(parts) > 1 or "SBJ" in phrase.functions:
            yield "name", [*parts]
    if re.fullmatch(r"(DT|PRP\$)( JJ| NN| VBG)* NNS?", shape):
        subject = Branch("NP", parts, functions=("SBJ",))
        yield "subject", [subject]
        yield "object", [Branch("NP", parts)]
        yield "plural" if shape.endswith("S") else "singular", [subject]
    if shape.endswith("NNS") and parts[-1].token.isalpha():
        yield "nouns", [parts[-1]]
    if shape in ("NN", "NNS", "NNP") and parts[0].token.isalpha() and not phrase.functions:
        yield "proper" if shape == "NNP" else "noun", [*parts]
    if shape in ("JJ NN", "JJ NNS", "NN NN"):
        yield "bare-nominal", [*parts]


def _verb_fillers(phrase: Branch) -> Iterator[Filler]:
    verb = phrase.parts[0]
    if (
        verb.token.lower() in ("be", "have", "do", "had", "am", *AUXILIARIES)
        or not verb.token.isalpha()
    ):
        return
    if verb.label == "VB" and len(phrase.parts) > 1:
        yield "action", [Branch("VP", phrase.parts)]
        if phrase.shape == "VB NP":
            yield "verb-and-object", [verb, "object"]
    if re.match("VBD (NP|PRT|PP)|VBN NP", phrase.shape):
        yield "deed" if verb.label == "VBD" else "done", [Branch("VP", phrase.parts)]
    if re.fullmatch("VB[PD]?( PP| ADVP)*", phrase.shape):
        tense, tag = ("past", "VBD") if verb.label == "VBD" else ("present", "VBP")
        yield tense, [Branch(tag, token=verb.token)]


def _clause_fillers(clause: Branch) -> Iterator[Filler]:
    if clause.shape != "NP VP" or not clause.parts[0].parts or not clause.parts[1].parts:
        return
    subject, predicate = clause.parts
    verb, *rest = predicate.parts
    word = verb.token.lower()
    if word in AUXILIARIES and rest and rest[0].label != "RB" and word not in ("did", "does"):
        word = "are" if word == "'re" else word
        yield "inverted", [Branch(verb.label, token=word), subject, *rest]
        if " ".join(subject.words) in PRONOUNS:
            stem = Branch(verb.label, token=NEGATIVE_STEMS.get(word, word))
            pronoun = Branch("NP", [Branch("PRP", token=subject.words[0])], functions=("SBJ",))
            tag = Branch("SQ", [stem, Branch("RB", token="n't"), pronoun])
            yield "tagged", [Branch("S", clause.parts), Branch(",", token=","), tag]
    is_plain = word.isalpha() and word not in ("has", "have", "do", *AUXILIARIES)
    is_intransitive = re.fullmatch("VB[PDZ]( PP| ADVP)*", predicate.shape)
    if is_plain and is_intransitive and re.search(r"NN\w*$", subject.shape):
        noun = Branch("NP", subject.parts[-1:], functions=("SBJ",))
        yield "bare-clause", [noun, Branch("VP", [verb])]
