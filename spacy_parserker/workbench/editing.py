"""What each edit makes of a sentence.

An edit adds to what the person has said. A given tree is then written out from that alone, so
nothing else in it changes. Any other tree is parsed again round it.
"""

from dataclasses import replace
from itertools import accumulate

from ..errors import ParserkerError
from ..model.corrections import Corrections
from ..trees.categories import split_label
from ..trees.editing import add_phrase, relabel
from ..trees.tree import Bounds, Phrase, Tree
from . import edits
from .entries import Entry
from .parsing import Parsing
from .texts import UNSPACED, cut_tokens

ADOPTING_ROUNDS = 5


class Editor:
    """Each method gives the entries that are to be saved."""

    def __init__(self, parsing: Parsing) -> None:
        self._parsing = parsing

    def apply(self, entry: Entry, edit: edits.Edit, following: Entry | None) -> list[Entry]:
        """``following`` is the next sentence of the text."""
        if entry.is_gone:
            raise ParserkerError(
                "This sentence was deleted, or joined to another. Undo that first."
            )
        if edit.action == "uncheck":
            return [replace(entry, is_checked=False)]
        _check_unchecked(entry)
        if edit.action == "delete":
            return [replace(entry, is_gone=True)]
        if not entry.has_tree:
            if edit.action == "check":
                raise ParserkerError("This sentence has no tree to check yet. Wait for the parser.")
            entry = self._parsing.correct(entry)
        match edit:
            case edits.SplitToken():
                _check_range(entry.tree, edit.token, edit.token + 1)
                return [self._replace_tokens(entry, edit.token, edit.token + 1, edit.text.split())]
            case edits.JoinTokens():
                return [self._join_tokens(entry, edit.start, edit.end)]
            case edits.SplitSentence():
                return self._split(entry, edit.token)
            case edits.Adopt():
                return [self._adopt(entry, edit.reading)]
            case edits.Plain(action="join_sentences"):
                return self._join(entry, following)
            case edits.Plain(action="reset"):
                return [self._parsing.correct(replace(entry, said=Corrections()))]
            case edits.Plain():
                return [replace(entry, is_checked=True)]
        return [self._settle(entry, entry.tree, _say(entry, edit))]

    def _settle(self, entry: Entry, tokens: Tree, said: Corrections) -> Entry:
        """The entry with these ``tokens``, and a tree that has all that was said."""
        if entry.is_given:
            return replace(entry, tree=_write_out(entry.tree, tokens, said))
        return self._parsing.correct(replace(entry, tree=tokens, said=said))

    def _join_tokens(self, entry: Entry, start: int, end: int) -> Entry:
        """The text stays as it is. A treebank's has no spaces of its own to keep."""
        _check_range(tree := entry.tree, start, end)
        if end - start < 2:
            raise ParserkerError("Select two or more tokens to join.")
        own = cut_tokens(tree, start, end)
        return self._replace_tokens(entry, start, end, [own.text if own.spaces else _letters(own)])

    def _replace_tokens(self, entry: Entry, start: int, end: int, new: list[str]) -> Entry:
        tree = entry.tree
        old = cut_tokens(tree, start, end)
        if "".join("".join(new).split()) != _letters(old):
            raise ParserkerError("Only spaces can be added to a token. Put its letters back.")
        if tuple(new) == old.tokens:
            raise ParserkerError("Put a space where the token is to be split.")
        spaces = tree.spaces and _find_gaps(old.text, new) + tree.spaces[end - 1 :]
        tokens = replace(
            tree,
            tokens=(*tree.tokens[:start], *new, *tree.tokens[end:]),
            tags=tree.tags[:start] + old.tags[:1] * len(new) + tree.tags[end:],
            spaces=tree.spaces[:start] + spaces,
        )
        return self._settle(entry, tokens, _read_said(entry).replace_tokens(start, end, len(new)))

    def _split(self, entry: Entry, at: int) -> list[Entry]:
        tree, said = entry.tree, _read_said(entry)
        if not 0 < at < len(tree.tokens):
            raise ParserkerError("Select the word that is to start the second sentence.")
        first, second = (
            self._settle(entry, cut_tokens(tree, *bounds), said.cut(*bounds))
            for bounds in ((0, at), (at, len(tree.tokens)))
        )
        return [first, replace(second, id=0, letters=entry.letters + len(_letters(first.tree)))]

    def _join(self, entry: Entry, following: Entry | None) -> list[Entry]:
        if not following:
            raise ParserkerError("This is the last sentence, so there is none to join it to.")
        _check_unchecked(following)
        one, other = entry.tree, following.tree
        is_spaced = one.spaces and other.spaces
        gap = " " * (entry.lang not in UNSPACED)
        spaces = (*one.spaces[:-1], gap, *other.spaces) if is_spaced else ()
        tokens = replace(
            one, tokens=one.tokens + other.tokens, tags=one.tags + other.tags, spaces=spaces
        )
        said = _read_said(entry).join(_read_said(following), len(one.tokens))
        joined = replace(entry, is_given=entry.is_given and following.is_given)
        return [self._settle(joined, tokens, said), replace(following, is_gone=True)]

    def _adopt(self, entry: Entry, number: int) -> Entry:
        """Say no more than it takes to get a reading, so that the parser can still help."""
        readings = self._parsing.list_readings(entry)
        if number >= len(readings):
            raise ParserkerError(
                f"This sentence has {len(readings)} readings. Choose one of those."
            )
        reading = readings[number][0]
        wanted = _list_chains(reading)
        for _ in range(ADOPTING_ROUNDS):
            entry = self._parsing.correct(entry)
            found, said = _list_chains(entry.tree), entry.said
            if found == wanted:
                return entry
            for span in found.keys() - wanted.keys():
                said = said.remove_span(*span)
            for node, (start, end, label, *_) in enumerate(reading.nodes):
                if label and found.get((start, end)) != wanted[start, end]:
                    said = said.relabel(reading, node, label * reading.is_labelled)
            entry = replace(entry, said=said)
        return self._parsing.correct(replace(entry, said=Corrections.from_tree(reading)))


def _say(entry: Entry, edit: edits.PhraseEdit) -> Corrections:
    """All that has been said of a sentence, with one more edit of its phrases or tags."""
    tree, said = entry.tree, _read_said(entry)
    if isinstance(edit, edits.Add):
        return _say_phrase(tree, said, edit)
    if edit.node >= len(tree.nodes):
        raise ParserkerError(f"This tree has no node {edit.node}. Choose a phrase or a token.")
    match edit:
        case edits.Remove():
            return said.remove(tree, edit.node)
        case edits.Move():
            return said.move(tree, edit.node, edit.under)
        case edits.SetFunctions():
            return said.set_functions(
                tree, edit.node, split_label("-".join(["X", *edit.functions]))[1]
            )
    if not tree.children[edit.node]:
        return said.set_tag(tree.nodes[edit.node].start, edit.label)
    category, functions = split_label(edit.label)
    said, tree = said.relabel(tree, edit.node, category), relabel(tree, edit.node, category)
    return said.set_functions(tree, edit.node, functions) if functions else said


def _say_phrase(tree: Tree, said: Corrections, edit: edits.Add) -> Corrections:
    _check_range(tree, *(span := (edit.start, edit.end)))
    category, functions = split_label(edit.label)
    own = [i for i, node in enumerate(tree.nodes) if node[:2] == span and node.label]
    if not own:
        return said.add(*span, category, functions or None)
    if not category:
        raise ParserkerError("These words are a phrase already. Give the new one a category.")
    said = said.wrap(tree, own[0], category)
    wrapped = add_phrase(tree, Phrase(*span, category))
    return said.set_functions(wrapped, own[0], functions) if functions else said


def _read_said(entry: Entry) -> Corrections:
    return Corrections.from_tree(entry.tree) if entry.is_given else entry.said


def _write_out(old: Tree, tokens: Tree, said: Corrections) -> Tree:
    """Just the phrases that were said, under a root. What the edit left alone stays as it was."""
    size, is_same = len(tokens.tokens), tokens.tokens == old.tokens
    chances = {x[:2]: x.probability for x in old.phrases if is_same}
    phrases = [
        Phrase(a, b, category or "X", functions or (), None, chances.get((a, b), 1.0))
        for a, b, category, functions in said.claims
    ]
    if (old.phrases or size > 1) and (0, size) not in said.chains:
        phrases.insert(0, Phrase(0, size, old.phrases[0].label if old.phrases else "X"))
    tags = tuple((dict(enumerate(tokens.tags)) | dict(said.tags)).values())
    return replace(tokens, tags=tags, arcs=None).with_phrases(phrases)


def _list_chains(tree: Tree) -> dict[Bounds, list[str]]:
    """The categories over each span that has a phrase. Codes do not count."""
    spans = {phrase[:2] for phrase in tree.phrases}
    return {x: [node.label * tree.is_labelled for node in tree.chains[x]] for x in spans}


def _letters(tree: Tree) -> str:
    return "".join(tree.text.split())


def _find_gaps(text: str, tokens: list[str]) -> tuple[str, ...]:
    """The space between each two of the tokens that a text is split into."""
    spaced = {*accumulate(map(len, text.split()))}
    return tuple(" " * (end in spaced) for end in accumulate(map(len, tokens[:-1])))


def _check_range(tree: Tree, start: int, end: int) -> None:
    if not start < end <= len(tree.tokens):
        raise ParserkerError(
            f"Tokens {start} to {end} are no part of this sentence, which has {len(tree.tokens)}."
        )


def _check_unchecked(entry: Entry) -> None:
    if entry.is_checked:
        raise ParserkerError(
            f"Sentence {entry.name} is checked, so it is locked. Uncheck it first."
        )
