"""Making an index. A shard is named by a hash of its text, so a rerun knows what is done."""

import json
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import spacy
from spacy.language import Language
from tqdm import tqdm

from ..components.pipelines import find_parser, is_pipeline, load_pipeline
from ..corpus.streaming import cut_passages, gather
from ..documents.reading import Document, Reading, check_file, read_documents
from ..errors import Option, ParserkerError, ParserkerWarning, spell
from ..files import write_files
from ..model.catalogue import SHIPPED, find_folder
from ..weight_files import digest, read_files
from .folders import claim_folder, finish_folder
from .manifest import FORMAT, PENDING, Manifest, shard_path
from .queries import tokenizer_to_files
from .shard_files import compute_checksum, read_skipped
from .shards import ShardWriter
from .sources import name_files, sort_files

SHARD_CHARACTERS = 200_000
# A rerun that changes one of these options would replace the text, so it needs --overwrite.
_CHOOSING_TEXT = ("encoding", "input_format", "field", "lines", "word_lemma")
# A runner is given ShardWriter's arguments and its tasks. It yields as each task is done.
Runner = Callable[[tuple, list[dict[str, str]]], Iterable[object]]


def run_here(arguments: tuple, tasks: list[dict[str, str]]) -> Iterable[object]:
    return map(ShardWriter(*arguments), tasks)


@dataclass
class Indexer:
    """The job of ``parserker index``. It loads no model if it keeps trees and finds no text."""

    model: str = "auto"
    lang: str | None = None
    precision: str | None = None
    gpu: bool | None = None
    reading: Reading = Reading()
    progress: bool = False
    runner: Runner = run_here

    def build(self, inputs: list[Path], folder: Path, overwrite: bool = False) -> Manifest:
        """Make the index. One that is already there can be searched until the new one is whole."""
        inputs, folder = [*dict.fromkeys(inputs)], folder.resolve()
        files = name_files(inputs, self.reading.encoding, folder)
        trees, texts = sort_files(files, self.reading) if self.reading.keep_trees else ([], [])
        paths = [str(path.resolve()) for path in inputs]
        model_files: dict[str, bytes] = {}
        if trees and not texts:
            files = {file: files[file] for file in trees}
            nlp, manifest = spacy.blank("xx"), Manifest(None, None, None, 0, True, paths)
        else:
            nlp, _ = load_pipeline(self.model, self.lang, self.precision, self.gpu)
            manifest, model_files = self._describe_model(nlp, paths)
            manifest.labelled |= bool(trees)
        manifest.reading = {name: getattr(self.reading, name) for name in _CHOOSING_TEXT}

        with claim_folder(folder, manifest, overwrite) as old:
            documents = _name_documents(files, self.reading, partial(_skip, manifest))
            manifest.shards = [*self._plan(nlp, documents, folder, manifest, old.checksums)]
            if not manifest.shards:
                fix = manifest.skipped[0] if manifest.skipped else "Check the path."
                raise ParserkerError(f"There is no text to index in {inputs[0]}. {fix}")
            del nlp  # Each worker has its own.
            self._write_shards(folder, manifest)
            finish_folder(folder, manifest, model_files)
        return manifest

    def _describe_model(self, nlp: Language, paths: list[str]) -> tuple[Manifest, dict[str, bytes]]:
        """The manifest, and a copy of the model: queries must work after it changes or goes."""
        parser = find_parser(nlp, self.model, hashing=True)
        model = parser.load_model()
        if is_pipeline(self.model):
            files = model.to_files(with_base=True) | tokenizer_to_files(nlp)
        else:
            files = read_files(find_folder(parser.pretrained), parser.FILES)
        about = None, str(nlp.lang), model.network.hash.bits, bool(model.network.book), paths
        return Manifest(model.fingerprint, *about), files

    def _write_shards(self, folder: Path, manifest: Manifest) -> None:
        """Write the pending shards, and note in the manifest each one's checksum and gaps."""
        if tasks := [{"name": path.name} for path in sorted((folder / PENDING).glob("*"))]:
            model = _resolve_model(self.model) if manifest.fingerprint else None
            done = self.runner((folder, model, self.lang, self.precision, self.gpu), tasks)
            for _ in tqdm(done, total=len(tasks), unit=" shards", disable=not self.progress):
                pass
        for name in manifest.shards or ():
            problems = read_skipped(path := shard_path(folder, name), None)
            if problems is None:
                raise ParserkerError(f"A worker's shard is not in {folder}. Use a shared folder.")
            manifest.checksums[name] = compute_checksum(path.read_bytes())
            for problem in problems:
                _skip(manifest, problem)

    def _plan(
        self,
        nlp: Language,
        documents: Iterable[tuple[str, Document]],
        folder: Path,
        manifest: Manifest,
        checksums: dict[str, str],
    ) -> Iterator[str]:
        """The name of every shard. The passages of those that are missing are set aside."""
        pipeline = _resolve_model(self.model) if is_pipeline(self.model) else None
        recipe = manifest.fingerprint, pipeline, manifest.lang, self.precision or "fp32"
        cut = (cut_passages(nlp, document, name, self.reading) for name, document in documents)
        parts = (passage for passages in cut for passage in passages if passage.text)
        shards = enumerate(gather(parts, lambda passage: len(passage.text), SHARD_CHARACTERS))
        while True:
            with nlp.memory_zone():
                number, shard = next(shards, (0, []))
            if not shard:
                return
            name = f"{number:06d}-{digest([FORMAT, recipe, shard]).hex()[:16]}"
            if read_skipped(shard_path(folder, name), checksums.get(name)) is None:
                write_files(folder / PENDING, {name: json.dumps(shard).encode()})
            yield name


def _resolve_model(model: str) -> str:
    """A model's name, or if it is a folder its whole path."""
    is_path = model not in ("auto", *SHIPPED) and Path(model).exists()
    return str(Path(model).resolve()) if is_path else model


def _skip(manifest: Manifest, problem: object) -> None:
    manifest.skipped.append(spell(problem, Option.as_flag))
    warnings.warn(ParserkerWarning("Skipped ", problem), stacklevel=1)


def _name_documents(
    files: dict[Path, str], reading: Reading, skip: Callable[[object], None]
) -> Iterator[tuple[str, Document]]:
    """The documents with their names. ``skip`` is told of each file or record that is left out."""
    for file, name in files.items():
        try:
            check_file(file, reading, lambda error: None)
        except (ParserkerError, OSError) as error:
            skip(error)
            continue
        for document in read_documents(file, reading, skip):
            place = name if document.number is None else f"{name}:{document.number}"
            yield document.id or place, document
