"""A treebank's sentence over each kind of token that a user may bring."""

import re
from dataclasses import replace
from functools import cache
from typing import Any

import spacy
from spacy.lang.ko.tag_map import TAG_MAP
from spacy.parts_of_speech import NAMES
from spacy.symbols import POS

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.retokenizing import drop_verbless, retokenize
from spacy_parserker.trees.tree import Tree

from .ud import to_tokens, to_tree


def over_spacy_tokens(sentence: str, lang: str) -> Tree:
    """The tree over the tokens that ``spacy.blank(lang)`` gives."""
    text = "".join(token + " " * space for token, space in zip(*to_tokens(sentence), strict=True))
    tree, tokenizer = to_tree(sentence), _load_tokenizer(lang)
    if lang != "ko":
        return retokenize(tree, [token.text for token in tokenizer(text) if not token.is_space])
    rows = [line.split("\t") for line in tokenizer.parse(text).splitlines()[:-1]]
    tree = retokenize(tree, [morpheme for morpheme, _ in rows])
    # A particle or an ending must not take the tag of the word that it was cut from.
    found = (TAG_MAP.get(re.split("[+,]", analysis)[0]) for _, analysis in rows)
    tags = [NAMES[new[POS]] if new else old for new, old in zip(found, tree.tags, strict=True)]
    for i, (_, analysis) in enumerate(rows):
        if tree.tags[i] in ("VERB", "AUX") and analysis.startswith(("V", "XSV", "XSA")):
            tags[i] = tree.tags[i]  # The stem of a verb, or the suffix that makes a noun one.
    tree = replace(tree, tags=tuple({"X": "PART", "CONJ": "CCONJ"}.get(x, x) for x in tags))
    return drop_verbless(replace(tree, arcs=tree.arcs and tree.arcs._replace(pos=tree.tags)))


@cache
def _load_tokenizer(lang: str) -> Any:
    """For Korean it is the analyser that spaCy calls, in a build that pip can install."""
    try:
        if lang == "ko":
            import mecab_ko

            return mecab_ko.Tagger()
        return spacy.blank({"no": "nb", "cy": "xx"}.get(lang, lang)).tokenizer
    except ImportError as error:
        raise ParserkerError(
            f"The tokenizer for {lang!r} is not installed. Run `pip install '.[tokenizers]'`."
        ) from error
