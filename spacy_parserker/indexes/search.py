"""Searching an index or a treebank, for ``parserker search`` and from Python."""

import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from ..analysis.signatures import Signature
from ..documents.reading import Reading
from ..errors import Option, ParserkerError, ParserkerWarning, check_setting
from ..patterns import Pattern
from ..patterns.labels import warn_of_function_tags
from .hits import Hit, StoredSentence, count_matches, find_hits
from .manifest import is_index
from .sources import Treebank
from .stored import StoredIndex

if TYPE_CHECKING:
    from spacy.language import Language

_USE_A_MODEL = "Parse their words anew with `parserker index --model en_labelled`"


def open_index(
    path: str | PathLike[str],
    *,
    model: str | None = None,
    encoding: str = "utf-8",
    input_format: str | None = None,
    skip_bad_trees: bool = False,
    word_lemma: bool = False,
) -> "Index":
    """Open an index, or a treebank's file or folder, for searching."""
    reading = Reading(encoding, input_format, skip_bad_trees=skip_bad_trees, word_lemma=word_lemma)
    return Index(Path(path), reading, model)


class Index:
    """An open index or treebank. Its searches give lists of dicts, as ``--json`` prints them.

    A ``limit`` of None gives every result. ``min_words`` leaves out shorter phrases.
    """

    def __init__(self, path: Path, reading: Reading, model: str | None) -> None:
        reading = replace(reading, keep_trees=True)
        source = StoredIndex(path) if is_index(path) else Treebank(path, reading)
        self.path, self._source, self._model = path, source, model
        self.bits = source.manifest.bits if isinstance(source, StoredIndex) else 0
        self._nlp: Language | None = None
        self._annotator: Language | None = None

    def match(self, pattern: str, *, limit: int | None = None, min_words: int = 1) -> list[Hit]:
        """The spans that match a tree pattern, in the corpus's order."""
        _check_limits(limit, min_words)
        return [*islice(self.stream_matches(pattern, min_words), limit)]

    def stream_matches(self, pattern: str, min_words: int) -> Iterator[Hit]:
        """The hits of ``match``, as they are found."""
        for compiled, sentence in self._read_for(pattern):
            yield from find_hits(compiled, sentence, min_words)

    def count(self, pattern: str, *, min_words: int = 1) -> int:
        """The number of brackets that match: tags, and each level of a unary chain, too."""
        _check_limits(None, min_words)
        return sum(count_matches(*pair, min_words) for pair in self._read_for(pattern))

    def similar(self, query: str | int, *, limit: int | None = 10, min_words: int = 1) -> list[Hit]:
        """The phrases most like a phrase, a sentence's part in [[double brackets]], or a code."""
        _check_limits(limit, min_words)
        stored = self.require_codes()
        if isinstance(query, str):
            from .queries import read_query

            return stored.find_nearest(read_query(self.load_model(), query), limit, min_words)
        valid = isinstance(query, Integral) and 0 <= query < 1 << self.bits
        check_setting("query", query, valid, f"a phrase, or a code of at most {self.bits} bits")
        return stored.find_nearest(Signature(int(query)), limit, min_words)

    def common_codes(self, *, limit: int | None = 10, min_words: int = 2) -> list[Hit]:
        """The commonest codes, each with its count and its three commonest phrases."""
        _check_limits(limit, min_words)
        return self.require_codes().count_codes(limit, min_words)

    def require_codes(self) -> StoredIndex:
        """The stored index. Trees that no model made are refused, as they have no codes."""
        if not isinstance(self._source, StoredIndex) or not self.bits:
            raise ParserkerError(
                f"The trees of {self.path} were given, so they have no codes. {_USE_A_MODEL}, "
                "or search by pattern."
            )
        return self._source

    def load_model(self) -> "Language":
        """The pipeline that parses queries. It is loaded once."""
        from .queries import load_model

        self._nlp = self._nlp or load_model(self.path, self.require_codes().manifest, self._model)
        return self._nlp

    def _read_for(self, pattern: str) -> Iterator[tuple[Pattern, StoredSentence]]:
        """Each sentence with the compiled pattern. A model gives the attributes that it lacks."""
        compiled, sentences = self._compile(pattern), self._source.read_sentences()
        if self._model and compiled.attributes:
            from ..components.pipelines import make_pipeline
            from .annotating import annotate

            lang = self._source.manifest.lang if isinstance(self._source, StoredIndex) else None
            self._annotator = self._annotator or make_pipeline(self._model, lang)
            return annotate(compiled, sentences, self._annotator)
        if compiled.attributes and isinstance(self._source, StoredIndex):
            raise ParserkerError(
                "The pattern tests attributes, and an index keeps none. Name what gives them with ",
                Option("model"),
                ": a spaCy pipeline such as en_core_web_sm, or for relations en_labelled.",
            )
        if self._model and not self.bits:
            message = f"The trees of {self.path} are searched as they are, with no model."
            warnings.warn(f"{message} {_USE_A_MODEL}.", ParserkerWarning, stacklevel=3)
        return ((compiled, sentence) for sentence in sentences)

    def _compile(self, pattern: str) -> Pattern:
        compiled = Pattern(pattern)
        known = self._list_functions(compiled.functions) if compiled.function_tag else None
        compiled.check(self._source.is_labelled, known != set())
        if known:
            warn_of_function_tags(compiled.functions - known, known)
        return compiled

    def _list_functions(self, wanted: frozenset[str]) -> set[str] | None:
        """The function tags of the model that made the trees. Given trees may have any."""
        if not isinstance(source := self._source, StoredIndex) or not self.bits:
            return None
        file = source.folder / source.manifest.model_folder / "parserker.json"
        settings = json.loads(file.read_bytes()) if file.is_file() else {}
        head = settings.get("heads", {}).get("functions", {"names": settings.get("functions", ())})
        known = {name.partition(" ")[2] for name in head["names"]}
        # Given trees may stand beside a model's, and an old index may have no copy of its model.
        trees = (sentence.tree for sentence in source.read_sentences())
        while not (known and wanted <= known) and (tree := next(trees, None)):
            known.update(tag for phrase in tree.phrases for tag in phrase.functions)
        return known


def _check_limits(limit: int | None, min_words: int) -> None:
    for name, value in ("limit", 1 if limit is None else limit), ("min_words", min_words):
        valid = isinstance(value, int) and 1 <= value <= 10**9
        check_setting(name, value, valid, "a whole number from 1 to a billion")
