"""The parts of the downloaded corpora that the workflow uses."""

import hashlib
import shutil
import zipfile
from pathlib import Path

from spacy_parserker.errors import ParserkerError

# GUM's other genres may not be used commercially.
OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
SAMPLE = Path("assets/treebank.zip")
SAMPLE_MD5 = "78c24a97940c2504d0ad35dd3f8a560b"


def open_gum(gum: Path, folder: Path = Path("training/gum")) -> Path:
    """Copy the openly licensed documents to a folder of their own."""
    files = [file for genre in OPEN_GENRES for file in gum.rglob(f"GUM_{genre}_*.ptb")]
    if not files:
        raise ParserkerError(
            f"There are no GUM files in {gum}. Run `spacy project assets`, or point --vars.gum "
            "at a copy of GUM's const folder."
        )
    if folder.resolve() != gum.resolve():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        for file in files:
            shutil.copyfile(file, folder / file.name)
    return folder


def choose_treebank(treebank: str) -> Path:
    """The user's, or else the sample's files 100 to 199. Files 1 to 99 are for tuning."""
    if treebank:
        return Path(treebank)
    # `spacy project assets` exits with 0 even when a checksum is wrong.
    if not SAMPLE.is_file() or hashlib.md5(SAMPLE.read_bytes()).hexdigest() != SAMPLE_MD5:
        raise ParserkerError(
            f"{SAMPLE} is missing or damaged. Run `spacy project assets`, or name your own "
            "trees with --vars.treebank."
        )
    with zipfile.ZipFile(SAMPLE) as archive:
        for half, stem in ("sample-dev", "wsj_00"), ("sample-test", "wsj_01"):
            (SAMPLE.parent / half).mkdir(exist_ok=True)
            for name in archive.namelist():
                if name.startswith(f"treebank/combined/{stem}"):
                    (SAMPLE.parent / half / Path(name).name).write_bytes(archive.read(name))
    return SAMPLE.parent / "sample-test"
