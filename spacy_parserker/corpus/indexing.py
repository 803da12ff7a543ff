"""Making an index. A shard is named by a hash of its text, so a rerun knows what is done."""

import json
import os
import shutil
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from tqdm import tqdm

from ..cache import digest
from ..errors import ParserkerError, ParserkerWarning
from ..files import STDIN, list_files, write_files
from ..model.catalogue import SHIPPED, find_folder
from ..weight_files import read_files
from .documents import Document, Reading, check_file, read_documents
from .index import MANIFEST, MODEL, SHARDS, Manifest, shard_path
from .pipelines import find_parser, is_pipeline, load_pipeline
from .shards import PENDING, ShardWriter, skipped_in
from .streaming import cut_passages, gather

SHARD_CHARACTERS = 200_000
# Given ShardWriter's arguments and its tasks, it yields once for each task that is done.
Runner = Callable[[tuple, list[dict[str, str]]], Iterable[object]]


def run_here(arguments: tuple, tasks: list[dict[str, str]]) -> Iterable[object]:
    return map(ShardWriter(*arguments), tasks)


@dataclass
class Indexer:
    model: str = "auto"
    lang: str | None = None
    precision: str | None = None
    gpu: bool | None = None
    reading: Reading = Reading()
    progress: bool = False
    runner: Runner = run_here

    def build(self, inputs: list[Path], folder: Path, overwrite: bool = False) -> Manifest:
        """An index that is already there can be searched until the new one is whole."""
        inputs, folder = [*dict.fromkeys(inputs)], folder.resolve()
        files, root = _find_files(inputs, folder, self.reading.encoding)
        nlp, _ = load_pipeline(self.model, self.lang, self.precision, self.gpu)
        manifest, model_files = self._describe(nlp, inputs)
        _claim(folder, manifest, overwrite)

        def skip(problem: str) -> None:
            manifest.skipped.append(problem)
            warnings.warn(f"Skipped {problem}", ParserkerWarning, stacklevel=1)

        documents = _name_documents(files, root, self.reading, skip)
        manifest.shards = [*self._plan(nlp, documents, folder, manifest)]
        if not manifest.shards:
            fix = manifest.skipped[0] if manifest.skipped else "Check the path."
            raise ParserkerError(f"There is no text to index in {inputs[0]}. {fix}")
        del nlp  # Each worker has its own.
        if tasks := [{"name": path.name} for path in sorted((folder / PENDING).glob("*"))]:
            model = str(Path(self.model).resolve()) if _is_path(self.model) else self.model
            done = self.runner((folder, model, self.lang, self.precision, self.gpu), tasks)
            for _ in tqdm(done, total=len(tasks), unit=" shards", disable=not self.progress):
                pass
        for name in manifest.shards:
            problems = skipped_in(shard_path(folder, name))
            if problems is None:
                raise ParserkerError(f"A worker's shard is not in {folder}. Use a shared folder.")
            for problem in problems:
                skip(problem)
        _finish(folder, manifest, model_files)
        return manifest

    def _describe(self, nlp: Language, inputs: list[Path]) -> tuple[Manifest, dict[str, bytes]]:
        """The manifest, and a copy of the model: queries must work after a shipped one changes."""
        parser = find_parser(nlp, self.model, hashing=True)
        model, name, files = parser.load_model(), None, {}
        if is_pipeline(self.model):
            name = str(Path(self.model).resolve()) if _is_path(self.model) else self.model
        else:
            files = read_files(find_folder(parser.pretrained), parser.FILES)
        paths = [str(path.resolve()) for path in inputs]
        about = name, str(nlp.lang), model.layer.bits, model.layer.codebook is not None, paths
        return Manifest(model.fingerprint, *about), files

    def _plan(
        self,
        nlp: Language,
        documents: Iterable[tuple[str, Document]],
        folder: Path,
        manifest: Manifest,
    ) -> Iterator[str]:
        """Names every shard, and sets aside the text of those that are missing."""
        recipe = manifest.fingerprint, manifest.model, manifest.lang, self.precision or "fp32"
        cut = (cut_passages(nlp, document, name, self.reading) for name, document in documents)
        parts = (passage for passages in cut for passage in passages if passage.text)
        shards = enumerate(gather(parts, lambda passage: len(passage.text), SHARD_CHARACTERS))
        while True:
            with nlp.memory_zone():
                number, shard = next(shards, (0, []))
            if not shard:
                return
            name = f"{number:06d}-{digest([recipe, shard]).hex()[:16]}"
            if skipped_in(shard_path(folder, name)) is None:
                write_files(folder / PENDING, {name: json.dumps(shard).encode()})
            yield name


def _is_path(model: str) -> bool:
    return model not in ("auto", *SHIPPED) and Path(model).exists()


def _name_documents(
    files: Iterable[Path], root: Path, reading: Reading, skip: Callable[[str], None]
) -> Iterator[tuple[str, Document]]:
    """Names are counted from ``root``. ``skip`` is told of each file or record that is left out."""
    for file in files:
        try:
            check_file(file, reading, lambda error: None)
        except (ParserkerError, OSError) as error:
            skip(str(error))
            continue
        name = file.absolute().relative_to(root).as_posix().encode(errors="replace").decode()
        for document in read_documents(file, reading, lambda error: skip(str(error))):
            place = name if document.number is None else f"{name}:{document.number}"
            yield document.id or place, document


def _find_files(inputs: list[Path], folder: Path, encoding: str) -> tuple[list[Path], Path]:
    """The files, each once, and the folder that they all lie in."""
    if any(path == STDIN or path.is_fifo() for path in inputs):
        raise ParserkerError("An index is made from files, so that it can resume. Name some.")
    list_files(path for path in inputs if not path.is_dir())
    inputs = [Path(os.path.abspath(path)) for path in inputs]  # noqa: PTH100 (Links keep their names.)
    listed = dict.fromkeys(list_files(inputs, encoding, [folder]))
    files = [file for file in listed if folder not in file.resolve().parents]
    return files, Path(os.path.commonpath([x if x.is_dir() else x.parent for x in inputs]))


def _claim(folder: Path, manifest: Manifest, overwrite: bool) -> None:
    """Refuse a folder that holds something else, and clear away what a crash left."""
    if (folder / MANIFEST).is_file():
        old = Manifest.read(folder)
        same = (old.fingerprint, old.inputs) == (manifest.fingerprint, manifest.inputs)
        if not (same or overwrite or not any(folder.glob(f"{SHARDS}/*.parquet"))):
            raise ParserkerError(
                f"{folder} is an index of other input, or by another model. Choose another "
                "folder, or add --overwrite."
            )
        if old.shards is None:
            manifest.write(folder)
    elif folder.is_file() or any(not path.name.startswith(".") for path in folder.glob("*")):
        raise ParserkerError(f"{folder} exists and is no index. Name a new folder.")
    else:
        manifest.write(folder)
    for left in [*folder.glob(PENDING), *folder.glob(f"{SHARDS}/.partial-*")]:
        shutil.rmtree(left)


def _finish(folder: Path, manifest: Manifest, model_files: dict[str, bytes]) -> None:
    write_files(folder / MODEL, model_files)
    manifest.write(folder)
    kept = {shard_path(folder, name) for name in manifest.shards or ()}
    kept |= {folder / MODEL / name for name in model_files}
    for path in {*folder.glob(f"{SHARDS}/*.parquet"), *folder.glob(f"{MODEL}/[!.]*")} - kept:
        path.unlink()
    shutil.rmtree(folder / PENDING, ignore_errors=True)
