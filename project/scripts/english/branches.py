"""A tree opened up for editing. It is made from a ``Tree``, and goes back into one."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy_parserker.trees.punctuation import is_word
from spacy_parserker.trees.tree import Phrase, Tree


@dataclass(eq=False)
class Branch:
    """A phrase and its children, or a tag and its token."""

    label: str
    children: list["Branch"] = field(default_factory=list)
    token: str = ""
    functions: tuple[str, ...] = ()

    @property
    def parts(self) -> list["Branch"]:
        """The children, less punctuation."""
        return [child for child in self.children if not child.is_punctuation]

    @property
    def shape(self) -> str:
        """The labels of ``parts``, such as "DT NN"."""
        return " ".join(part.label for part in self.parts)

    @property
    def is_punctuation(self) -> bool:
        return bool(self.token) and not is_word(self.token) and self.label != "POS"

    @property
    def leaves(self) -> list["Branch"]:
        return [branch for branch in self.walk() if branch.token]

    @property
    def words(self) -> list[str]:
        """The tokens in lower case, less punctuation."""
        return [leaf.token.lower() for leaf in self.leaves if not leaf.is_punctuation]

    @property
    def phrases(self) -> list["Branch"]:
        """This phrase and those under it, each after all that it holds."""
        return [branch for branch in self.walk() if not branch.token][::-1]

    def walk(self) -> Iterator["Branch"]:
        """This branch and those under it, in pre-order."""
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += branch.children[::-1]

    def dissolve(self, child: "Branch") -> None:
        """Put a child's own children in its place."""
        at = self.children.index(child)
        self.children[at : at + 1] = child.children

    def group(self, start: int, end: int, label: str) -> "Branch":
        """Put children ``start`` to ``end`` under a new phrase, which is returned."""
        phrase = Branch(label, self.children[start:end])
        self.children[start:end] = [phrase]
        return phrase

    def remove_all(self, unwanted: list["Branch"]) -> None:
        """Take out these branches, wherever they are, and any phrase that this leaves empty."""
        for phrase in self.phrases if unwanted else ():
            kept = (child for child in phrase.children if child not in unwanted)
            phrase.children = [child for child in kept if child.token or child.children]

    def copy(self) -> "Branch":
        return to_branch(to_tree(self))


def to_branch(tree: Tree) -> Branch:
    top = Branch("ROOT")
    path, phrases = [(top, len(tree.tokens))], [*tree.phrases[::-1]]
    for at, (token, tag) in enumerate(zip(tree.tokens, tree.tags, strict=True)):
        while path[-1][1] <= at:
            path.pop()
        while phrases and phrases[-1].start == at:
            phrase = phrases.pop()
            path[-1][0].children.append(branch := Branch(phrase.label, functions=phrase.functions))
            path.append((branch, phrase.end))
        path[-1][0].children.append(Branch(tag, token=token))
    return top.children[0] if len(top.children) == 1 else top


def to_tree(root: Branch) -> Tree:
    sizes: dict[Branch, int] = {}
    for phrase in root.phrases:
        sizes[phrase] = sum(sizes.get(child, 1) for child in phrase.children)
    leaves: list[Branch] = []
    phrases = []
    for branch in root.walk():
        if branch.token:
            leaves.append(branch)
        else:
            start = len(leaves)
            phrases.append(Phrase(start, start + sizes[branch], branch.label, branch.functions))
    tokens, tags = tuple(x.token for x in leaves), tuple(x.label for x in leaves)
    return Tree(tokens, tags, tuple(phrases))
