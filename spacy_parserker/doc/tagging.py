"""A tree's own parts of speech, as the tags of a Doc's tokens."""

from spacy.tokens import Doc

from ..analysis.tags import to_universal
from ..errors import ParserkerError
from . import getters


def write_tags(doc: Doc, prefix: str) -> None:
    """Fill in each ``tag_`` and ``pos_`` that is empty."""
    for sentence in getters.sentences(doc, prefix):
        if not (tree := getters.read_tree(sentence, prefix)).is_labelled:
            raise ParserkerError(
                "This model has no parts of speech for set_tags to write. Leave that setting out, "
                'or use a labelled model: config={"pretrained": "en_labelled"}.'
            )
        pairs = zip(tree.tags, tree.arcs.pos if tree.arcs else to_universal(tree), strict=True)
        for token in sentence:
            tag, pos = ("_SP", "SPACE") if token.text.isspace() else next(pairs)
            token.tag_, token.pos_ = token.tag_ or tag, token.pos_ or pos
