"""Trees in NLTK's classes, and searching them with its tgrep."""

import re
from typing import Any

from nltk import ParentedTree, tgrep
from nltk import Tree as NltkTree
from pyparsing import ParseBaseException

from ..errors import ParserkerError, first_line, needs_categories
from .tree import Bounds, Phrase, Tree, find_parents

_QUOTED = re.compile(r'"(?:\\.|[^"\\])*"|/(?:\\.|[^/\\])*/')
_CATEGORY = re.compile(
    r"\b(S|SBARQ?|SINV|SQ|(WH)?(N|V|P|ADJ|ADV|Q)P|PRN|PRT|FRAG|INTJ|CONJP|UCP)\b"
)
# tgrep would read several of these as something else, and say nothing.
_TREGEX = {
    r"\$\+\+": "Write $..",
    r"\$--": "Write $,,",
    r"\$\+": "Write $.",
    r"\$-(?![A-Z]+-)": "Write $,",
    r"(<<?|>>?)#": "These trees have no heads",
    r"<<-|<<?`|>>-|>>?`": "Write ' in place of the last mark",
    r"[<>.,]\+ *\(": "Spell the chain out, or use <<, >>, .. or ,,",
    r"<\.\.\.": "Use <1, <2 and so on",
    r'==|<=(?!\w)|~\w+|(?<![@\w])[\w*"]+=\w+': "Name a node through a macro: @ N NP; @N=a < PP",
    r"\?\s*[<>$.,\[]": "Leave the optional part out",
    r"(?:^|[<>$.,(\s])\s*!\s*\w+": "Negate the relation, as in !<",
    r"#": 'Write "#" for the word',
}


def to_nltk(tree: Tree) -> NltkTree:
    is_bare = not tree.phrases and not any(tree.tags)  # No word, or one that has no tag.
    return NltkTree("X", [*tree.tokens]) if is_bare else _link(tree, NltkTree)[0][0]


class Pattern:
    def __init__(self, source: str) -> None:
        self._bare = _QUOTED.sub('""', source)
        # In double quotes, or as the /^S/ of "Sunday", a category's name may mean a word.
        regexes = [x for x in _QUOTED.findall(source) if x[0] == "/"]
        self._names = " ".join([self._bare, *re.findall("[A-Z]{2,}", " ".join(regexes))])
        macros = {} if re.search(r"@\s", self._bare) else {r"(?<!i)@\w+": "Leave the @ out"}
        for syntax, fix in (_TREGEX | macros).items():
            if found := re.search(syntax, self._bare):
                name = found[0].strip("( ")
                raise ParserkerError(f"{name} is Tregex syntax that NLTK's tgrep lacks. {fix}")
        try:
            self._matches = tgrep.tgrep_compile(source)
        except (ParseBaseException, tgrep.TgrepException, ValueError, RecursionError) as error:
            raise _bad_pattern(error) from None

    def check(self, is_labelled: bool) -> None:
        if not is_labelled and (found := _CATEGORY.search(self._names)):
            raise needs_categories(found[0])

    def find(self, tree: Tree) -> list[Bounds]:
        """The tokens of each node that matches, in pre-order and each span once."""
        nodes = _link(tree, ParentedTree)
        try:
            return list(dict.fromkeys(phrase[:2] for node, phrase in nodes if self._matches(node)))
        except RecursionError:
            raise ParserkerError(
                f"The tree of {' '.join(tree.tokens[:6])!r}... is too deep for NLTK's tgrep. "
                "Parse with a max_length of 200 or so."
            ) from None
        except (tgrep.TgrepException, TimeoutError) as error:
            raise _bad_pattern(error) from None


def _link(tree: Tree, kind: type) -> list[tuple[Any, Phrase]]:
    """The tree's nodes in NLTK's classes. For tgrep a word is a node too, with a parent."""
    tags, words = (
        [Phrase(i, i + 1, x) for i, x in enumerate(xs) if x] for xs in (tree.tags, tree.tokens)
    )
    phrases = sorted([*tree.phrases, *tags, *words], key=lambda x: (x.start, -x.end))
    parents = find_parents([x.start for x in phrases], [x.end for x in phrases])
    inner = set(parents)
    nodes: list[Any] = [
        kind(x.label, []) if i in inner or kind is ParentedTree else x.label
        for i, x in enumerate(phrases)
    ]
    for node, parent in zip(nodes[1:], parents[1:], strict=True):
        nodes[parent].append(node)
    return list(zip(nodes, phrases, strict=True))


def _bad_pattern(error: Exception) -> ParserkerError:
    return ParserkerError(
        f"The pattern is not valid tgrep ({first_line(error)[-80:]}). Write one such as "
        "'NP < PP', with any punctuation in double quotes."
    )
