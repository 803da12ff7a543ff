"""What every parser component does, whatever fills its charts."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import srsly
from spacy.language import FactoryMeta, Language
from spacy.tokens import Doc
from spacy.training import Example

from ..doc import extensions, getters
from ..doc.brackets import find_brackets
from ..doc.categories import write_categories, write_functions
from ..doc.dependencies import add_dependencies, use_universal_chunks
from ..doc.placing import build_record
from ..doc.records import write_records
from ..doc.sentences import DocSentence, has_sentences, mark_sentences, split_sentences
from ..errors import ParserkerWarning
from ..files import write_files
from ..trees.tree import Tree
from ..weight_files import Files, read_files, reporting_damage
from .settings import TreeSettings

Scorer = Callable[..., dict[str, Any]] | None
Predictions = list[list[tuple[DocSentence, Tree]]]  # For each Doc.


class Parser:
    """A mixin for a spaCy ``Pipe``, which adds ``parse``, ``_to_files`` and ``_from_files``."""

    FILES: tuple[str, ...] = ()  # All that it may be saved as.
    settings: TreeSettings
    scorer: Scorer
    labels: Any  # Its categories.
    _warned = False
    _pipeline: Language | None = None  # Its pipeline, until that has been warned of.

    def join(self, nlp: Language) -> Self:
        """Note the pipeline, to warn of a shared prefix, and tell it what its parsers write."""
        self._pipeline = nlp
        if self.settings.set_dependencies:
            use_universal_chunks(nlp.vocab)
        # spaCy keeps one description for each factory, and has no hook for one component's.
        vars(nlp)["get_pipe_meta"] = partial(_describe_pipe, nlp)
        return self

    def parse(self, docs: list[Doc], by_doc: list[list[DocSentence]]) -> list[Tree]:
        """A tree for each sentence of each Doc, in order."""
        raise NotImplementedError

    def predict(self, docs: Iterable[Doc]) -> Predictions:
        docs = list(docs)
        self._warn_of_shared_prefix()
        by_doc = [split_sentences(doc, find_brackets(doc, self.settings.brackets)) for doc in docs]
        self._warn_of_long_sentences([sentence for sentences in by_doc for sentence in sentences])
        trees = iter(self.parse(docs, by_doc))
        return [[(s, next(trees)) for s in sentences] for sentences in by_doc]

    def set_annotations(self, docs: Iterable[Doc], scores: Predictions) -> None:
        prefix, labels, functions = self.settings.prefix, self.labels, self._list_functions()
        extensions.register(prefix)  # An unpickled component has not been through its factory.
        for doc, found in zip(docs, scores, strict=True):
            if not has_sentences(doc):
                mark_sentences(doc, (sentence.span.start for sentence, _ in found))
            records = (
                build_record(tree, s.span.start_char, s.text, s.offsets, s.given)
                for s, tree in found
            )
            write_records(doc, prefix, records)
            write_categories(doc, prefix, labels)
            write_functions(doc, prefix, functions)
            if self.settings.set_dependencies:
                add_dependencies(doc, prefix)
            if self.settings.spans_key:
                doc.spans[self.settings.spans_key] = getters.doc_constituents(doc, prefix)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        return self.scorer(examples, prefix=self.settings.prefix) if self.scorer else {}

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps(self._to_files())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        with reporting_damage("these bytes"):
            self._from_files(srsly.msgpack_loads(bytes_data), "these bytes")
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._write_folder(Path(path), self._to_files())

    def _write_folder(self, path: Path, files: Files) -> None:
        write_files(path, files)
        for stale in set(self.FILES) - set(files):
            (path / stale).unlink(missing_ok=True)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self._from_files(read_files(Path(path), self.FILES), path)
        return self

    def _list_functions(self) -> set[str]:
        """The function tags that it gives."""
        return set()

    def _to_files(self) -> dict[str, bytes]:
        raise NotImplementedError

    def _from_files(self, files: Files, source: object) -> None:
        raise NotImplementedError

    def _warn_of_shared_prefix(self) -> None:
        prefix, pipeline = self.settings.prefix, self._pipeline.pipeline if self._pipeline else []
        parsers: dict[str, Any] = {
            name: pipe for name, pipe in pipeline if isinstance(pipe, Parser)
        }
        sharing = {name: x for name, x in parsers.items() if x.settings.prefix == prefix}
        if len(sharing) > 1:
            for parser in sharing.values():
                parser._pipeline = None
            *_, first, second = sharing
            warnings.warn(
                f"The parsers {first!r} and {second!r} have the same prefix, so the second "
                'replaces the first one\'s trees. Give one its own: config={"prefix": "other_"}.',
                ParserkerWarning,
                stacklevel=2,
            )

    def _warn_of_long_sentences(self, sentences: Sequence[DocSentence]) -> None:
        limit = self.settings.max_length
        if not self._warned and any(len(sentence.words) > limit for sentence in sentences):
            self._warned = True
            warnings.warn(
                f"A sentence has more than {limit} words, so it is parsed in parts under one "
                "root. Split it, or raise the max_length setting.",
                ParserkerWarning,
                stacklevel=2,
            )


def _describe_pipe(nlp: Language, name: str) -> FactoryMeta:
    """``nlp.get_pipe_meta``, which ``analyze_pipes`` and the score weights read."""
    meta, pipe = type(nlp).get_pipe_meta(nlp, name), dict(nlp.components).get(name)
    if not isinstance(pipe, Parser):
        return meta
    assigns, score = pipe.settings.assigns, pipe.settings.score_name
    return replace(meta, assigns=assigns, scores=[score], default_score_weights={score: 1.0})
