"""The signature of the phrase that a user searches for."""

import json
import re
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..analysis.signatures import Signature, read_signatures
from ..components.pipelines import find_parser, make_coder, make_pipeline
from ..doc.sentences import DocSentence
from ..errors import ParserkerError
from .manifest import Manifest

_MARKED = re.compile(r"(.*?)\[\[(.*?\]*)\]\](.*)", re.DOTALL)
_TOKENIZER, _TOKENIZER_CONFIG = "spacy-tokenizer.bin", "spacy-tokenizer.json"


def tokenizer_to_files(nlp: Language) -> dict[str, bytes]:
    """A pipeline's tokenizer, which an index keeps so that queries are split as its text was."""
    config = json.dumps(nlp.config["nlp"]["tokenizer"]).encode()
    tokenizer: Any = nlp.tokenizer
    return {_TOKENIZER_CONFIG: config, _TOKENIZER: tokenizer.to_bytes(exclude=["vocab"])}


def load_model(folder: Path, manifest: Manifest, model: str | None) -> Language:
    """The index's own model, or one that gives the same codes."""
    own = folder.resolve() / manifest.model_folder
    model = model or manifest.model or str(own)
    nlp = make_pipeline(model, manifest.lang)
    if (own / _TOKENIZER).is_file():
        config = {"nlp": {"tokenizer": json.loads((own / _TOKENIZER_CONFIG).read_bytes())}}
        tokenizer: Any = spacy.blank(str(manifest.lang), vocab=nlp.vocab, config=config).tokenizer
        tokenizer.from_bytes((own / _TOKENIZER).read_bytes(), exclude=["vocab"])
        nlp.tokenizer = tokenizer
    # Before format 3, the fingerprint took in the head for function tags too.
    heads = ["functions", "hash"] if manifest.format < 3 else ["hash"]
    found = find_parser(nlp, model, hashing=True).load_model()
    if manifest.fingerprint not in (found.fingerprint, found.make_fingerprint(heads)):
        raise ParserkerError(
            f"{model} is not the model that made {folder}, so its codes mean nothing there. "
            "Search with that model, or index again with this one."
        )
    return nlp


def read_query(nlp: Language, query: str) -> Signature:
    """The signature of the whole query, or of its part in [[double brackets]], made a node."""
    marked = _MARKED.fullmatch(query)
    before, phrase, after = marked.groups() if marked else ("", query, "")
    if _MARKED.fullmatch(after):
        raise ParserkerError("The query marks two phrases. Put just one in [[double brackets]].")
    doc = nlp.tokenizer(before + phrase + after)
    span = doc.char_span(len(before), len(before + phrase), alignment_mode="expand")
    sentence = DocSentence(doc, 0, len(doc), [span]) if span else None
    if sentence is None or not sentence.required:
        raise ParserkerError("The query's phrase has no word. Give one, or use --code.")
    parser = find_parser(nlp, "", hashing=True)
    if len(sentence.words) > parser.settings.max_length:
        raise ParserkerError(f"The query has over {parser.settings.max_length} words. Shorten it.")
    [tree] = parser.parse([doc], [[sentence]])
    start, end = sentence.tokens_of(sentence.required[0]) if marked else (0, len(tree.tokens))
    signatures = reversed(read_signatures(tree, make_coder(parser)).items())
    return next(found for (a, b), found in signatures if a <= start and end <= b)
