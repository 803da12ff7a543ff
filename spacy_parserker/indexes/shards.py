"""Turning one shard's passages into its rows. This is all that a worker does."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.tokens import Doc

from ..components.pipelines import find_parser, limit_kernel_caches, load_pipeline, make_coder
from ..corpus.streaming import Passage
from ..doc import getters
from ..documents.markup import locate
from ..errors import first_line
from .manifest import PENDING, shard_path
from .rows import Row, make_rows
from .shard_files import write_shard


class ShardWriter:
    """A worker that writes shards. With no ``model``, every passage must have its tree."""

    def __init__(
        self,
        folder: Path,
        model: str | None,
        lang: str | None,
        precision: str | None,
        gpu: bool | None,
    ) -> None:
        self.folder = folder
        if model:
            limit_kernel_caches()
            self.nlp, _ = load_pipeline(model, lang, precision, gpu)
            parser = find_parser(self.nlp, model, hashing=True)
            self.prefix, self.coder = parser.settings.prefix, make_coder(parser)
            self.nlp("a")  # If the model cannot load, that is no document's fault.

    def __call__(self, task: dict[str, str]) -> dict[str, str]:
        """Write a task's shard. This is safe to repeat, as the file is always the same."""
        passages = read_pending(self.folder, task["name"])
        skipped: list[str] = []
        parsed: Iterator[list[Row]] = iter(())
        if texts := [passage for passage in passages if not passage.tree]:
            with self.nlp.memory_zone():
                parsed = iter(self._parse_passages(texts, skipped))
        by_passage = (_read_given(each) if each.tree else next(parsed) for each in passages)
        rows = [row for each in by_passage for row in each]
        write_shard(shard_path(self.folder, task["name"]), rows, skipped)
        return task

    def _parse_passages(self, passages: list[Passage], skipped: list[str]) -> list[list[Row]]:
        """Each passage's rows. A batch that fails is halved, until the one at fault is alone."""
        try:
            docs = self.nlp.pipe(passage.make_doc(self.nlp) for passage in passages)
            return [self._read_doc(*pair) for pair in zip(passages, docs, strict=True)]
        except ValueError as error:
            if len(passages) == 1:
                document, start, *_ = passages[0]
                skipped.append(f"{document}, the paragraph at {start}: {first_line(error)}.")
                return [[]]
        halves = passages[: len(passages) // 2], passages[len(passages) // 2 :]
        return [rows for half in halves for rows in self._parse_passages(half, skipped)]

    def _read_doc(self, passage: Passage, doc: Doc) -> list[Row]:
        rows: list[Row] = []
        for sentence in getters.sentences(doc, self.prefix):
            tree, at = getters.read_tree(sentence, self.prefix), getters.locate_text(sentence)
            start = locate(passage.places, passage.start + at)
            rows += make_rows(passage.document, start, tree, self.coder)
        return rows


def read_pending(folder: Path, name: str) -> list[Passage]:
    """The passages that were set aside for a shard."""
    return [Passage(*each) for each in json.loads((folder / PENDING / name).read_bytes())]


def _read_given(passage: Passage) -> Iterator[Row]:
    return make_rows(passage.document, passage.start, passage.read_tree())
