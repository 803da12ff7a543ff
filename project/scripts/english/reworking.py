"""New trees of the kinds that the treebanks are short of, made from the phrases of our own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.brackets import read_trees, write_tree
from spacy_parserker.trees.editing import relabel, remove_phrases, remove_tokens, replace_tokens
from spacy_parserker.trees.tree import Tree

from .rules import is_mark, parts, shape, span, token, words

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
Filler = tuple[str, str]  # A slot's name, and brackets that can fill it. They may have slots too.


class Reworker:
    """Spells out the patterns of patterns.txt. Its slots are filled from ``trees``."""

    def __init__(self, trees: list[Tree], rng: Random) -> None:
        self.rng = rng
        self.ways: dict[str, list[str]] = defaultdict(list)
        for line in PATTERNS.read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                name, way = line.split(": ", 1)
                self.ways[name].append(way)
        self.fillers: dict[str, list[str]] = defaultdict(list)
        for tree in trees:
            for name, filler in _find_fillers(tree):
                self.fillers[name].append(filler)

    def make(self, name: str) -> Tree:
        """A sentence of one of the kinds that patterns.txt names."""
        tree = self._read(name)
        marks = [at for at in span(tree, 0)[-2:] if tree.tokens[at] in (",", ".")]
        tree = remove_tokens(tree, marks[:-1])  # As in "..., or 5 cents a share, ."
        first, tokens = next(at for at in span(tree, 0) if not is_mark(tree, at)), [*tree.tokens]
        tokens[first] = tokens[first][0].upper() + tokens[first][1:]
        return replace(tree, tokens=tuple(tokens))

    def with_money(self, tree: Tree) -> Tree | None:
        """The tree with a sum of money in it. None if it has no place for one."""
        for node, phrase in reversed([*enumerate(tree.nodes)]):
            own, said = f"{phrase.label} {shape(tree, node)}", words(tree, node)
            if re.match(r"(VP VB.?|ADJP JJ|PP IN) NP(?! NP)", own):
                price = parts(tree, node)[1]
                is_count = shape(tree, price) in ("CD NNS", "QP NNS") and not phrase.functions
                is_paid = any(PAYING.fullmatch(word) for word in said[:1])
                if (is_count or is_paid) and not tree.nodes[price].functions:
                    money = remove_phrases(self._read("money", "NP"), [0])
                    return replace_tokens(tree, price, *tree.nodes[price][:2], money)
            if re.fullmatch(r"NP DT( NN)+", own) and said[0] == "a" and said[-1] in PRICED:
                at = tree.nodes[node + 1].end
                return replace_tokens(tree, node, at, at, self._read("costly"))
        return None

    def _read(self, name: str, label: str = "") -> Tree:
        return next(read_trees(f"({label} {self._spell(name)})"))

    def _spell(self, name: str) -> str:
        """Patterns nest only as deep as patterns.txt does."""
        if name in self.ways:
            way = self.rng.choice(self.ways[name])
            way = re.sub(r"[^\s()]*\|[^\s()]*", lambda x: self.rng.choice(x[0].split("|")), way)
            way = re.sub("#", lambda _: self.rng.choice("123456789"), way)
        elif self.fillers[name]:
            way = self.rng.choice(self.fillers[name])
        else:
            raise ParserkerError(f"No tree can fill {{{name}}}. Give the whole of MASC.")
        return re.sub(r"\{(.+?)\}", lambda slot: self._spell(slot[1]), way)


def _write(tree: Tree, *nodes: int, label: str = "") -> str:
    """Each node in brackets. A capital that may only have begun a sentence is dropped."""
    written = []
    for own in map(tree.subtree, nodes):
        first = own.tokens[0]
        if first.istitle() and first != "I" and not own.tags[0].startswith("NNP"):
            own = replace(own, tokens=(first.lower(), *own.tokens[1:]))
        written.append(write_tree(relabel(own, 0, label, ()) if label else own, functions=True))
    return " ".join(written).replace("{", "-LCB-")  # A brace in the text opens no slot.


def _find_fillers(tree: Tree) -> Iterator[Filler]:
    """The slots that a tree's phrases can fill."""
    if tree.labels[0] == "S" and re.search(r"\bNP.* VP$|^S CC S$", shape(tree, 0)):
        *clause, stop = tree.children[0]
        is_whole = 4 < len(tree.tokens) < 24 and token(tree, stop) == "."
        if is_whole and not re.search('["“”:]|``|said|says', " ".join(tree.tokens)):
            yield "clause", _write(tree, *clause)
            if shape(tree, 0) == "NP VP" and len(words(tree, parts(tree, 0)[0])) > 1:
                yield "halves", " {aside} ".join(_write(tree, x) for x in parts(tree, 0))
    finders = {"NP": _noun_fillers, "VP": _verb_fillers, "S": _clause_fillers}
    for node, phrase in reversed([*enumerate(tree.nodes)]):
        if phrase.label in finders and len(words(tree, node)) == phrase.end - phrase.start <= 10:
            yield from finders[phrase.label](tree, node)


def _noun_fillers(tree: Tree, node: int) -> Iterator[Filler]:
    own, children, functions = shape(tree, node), tree.children[node], tree.nodes[node].functions
    if re.fullmatch("NNP( NNP){0,2}", own) and all(token(tree, x).istitle() for x in children):
        if "SBJ" in functions:
            yield "person", _write(tree, *children)
        if len(children) > 1 or "SBJ" in functions:
            yield "name", _write(tree, *children)
    if re.fullmatch(r"(DT|PRP\$)( JJ| NN| VBG)* NNS?", own):
        yield "subject", (subject := _write(tree, node, label="NP-SBJ"))
        yield "object", _write(tree, node, label="NP")
        yield "plural" if own.endswith("S") else "singular", subject
    if own.endswith("NNS") and token(tree, children[-1]).isalpha():
        yield "nouns", _write(tree, children[-1])
    if own in ("NN", "NNS", "NNP") and token(tree, children[0]).isalpha() and not functions:
        yield "proper" if own == "NNP" else "noun", _write(tree, *children)
    if own in ("JJ NN", "JJ NNS", "NN NN"):
        yield "bare-nominal", _write(tree, *children)


def _verb_fillers(tree: Tree, node: int) -> Iterator[Filler]:
    own, verb = shape(tree, node), node + 1
    word, is_past = token(tree, verb).lower(), tree.labels[verb] == "VBD"
    if word in ("be", "have", "do", "had", "am", *AUXILIARIES) or not word.isalpha():
        return
    if own.startswith("VB "):
        yield "action", _write(tree, node, label="VP")
    if own == "VB NP":
        yield "verb-and-object", _write(tree, verb) + " {object}"
    if re.match("VBD (NP|PRT|PP)|VBN NP", own):
        yield "deed" if is_past else "done", _write(tree, node, label="VP")
    if re.fullmatch("VB[PD]?( PP| ADVP)*", own):
        yield "past" if is_past else "present", _write(tree, verb, label="" if is_past else "VBP")


def _clause_fillers(tree: Tree, node: int) -> Iterator[Filler]:
    if shape(tree, node) != "NP VP" or not all(tree.children[x] for x in tree.children[node]):
        return
    subject, predicate = tree.children[node]
    verb, *rest = tree.children[predicate]
    word, tag = token(tree, verb).lower(), tree.labels[verb]
    if word in AUXILIARIES - {"did", "does"} and rest and tree.labels[rest[0]] != "RB":
        word = "are" if word == "'re" else word
        yield "inverted", f"({tag} {word}) {_write(tree, subject, *rest)}"
        if (who := " ".join(words(tree, subject))) in PRONOUNS:
            question = f"({tag} {NEGATIVE_STEMS.get(word, word)}) (RB n't) (NP-SBJ (PRP {who}))"
            yield "tagged", f"{_write(tree, node, label='S')} (, ,) (SQ {question})"
    is_plain = word.isalpha() and word not in ("has", "have", "do", *AUXILIARIES)
    is_intransitive = re.fullmatch("VB[PDZ]( PP| ADVP)*", shape(tree, predicate))
    if is_plain and is_intransitive and re.search(r"NN\w*$", shape(tree, subject)):
        noun = _write(tree, tree.children[subject][-1])
        yield "bare-clause", f"(NP-SBJ {noun}) (VP {_write(tree, verb)})"
