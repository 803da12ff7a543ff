"""The parts of the downloaded corpora that the workflow uses."""

import hashlib
import zipfile
from pathlib import Path

from spacy_parserker.errors import ParserkerError
from spacy_parserker.files import write_files
from spacy_parserker.treebanks.brackets import read_trees
from spacy_parserker.treebanks.penn import write_treebank
from spacy_parserker.treebanks.sinica import read_sinica
from spacy_parserker.trees.tree import Phrase, Tree, in_characters

# GUM's other genres may not be used commercially.
OPEN_GENRES = ("academic", "bio", "court", "interview", "news", "voyage")
GUM_HELD_OUT = {
    "dev": "academic_exposure academic_librarians bio_byron bio_emperor court_loan "
    "court_negligence interview_cyclone interview_gaming news_homeopathic news_iodine "
    "voyage_athens voyage_coron",
    "test": "academic_discrimination academic_eegimaa bio_dvorak bio_jespersen court_insanity "
    "court_mitigation interview_hill interview_libertarian news_nasa news_sensitive "
    "voyage_oakland voyage_vavau",
}
SAMPLE = Path("assets/treebank.zip")
SINICA = Path("assets/sinica_treebank.zip")
CONLL = Path("assets/conll2000.zip")
MD5 = {
    SAMPLE: "78c24a97940c2504d0ad35dd3f8a560b",
    SINICA: "979a905010d475a74475064211cd63c8",
    CONLL: "9529b285edd5fe47271da69df1052301",
}
NAMED = (
    "sample-dev", "sample-test", "sample-all",
    "sinica-dev", "sinica-test", "sinica-dev-characters", "sinica-test-characters",
)  # fmt: skip


def open_gum(gum: Path, folder: Path = Path("training/gum")) -> Path:
    """Copy the openly licensed documents to a folder of their own."""
    files = [
        f for f in find_files(gum, "GUM_*_*.ptb", "gum") if f.stem.split("_")[1] in OPEN_GENRES
    ]
    return folder if folder.resolve() == gum.resolve() else _gather(files, folder)


def gum_split(gum: Path, split: str) -> Path:
    """The openly licensed documents of "train", "dev" or "test"."""
    splits = {f"GUM_{name}": key for key, names in GUM_HELD_OUT.items() for name in names.split()}
    files = [file for file in open_gum(gum).iterdir() if splits.get(file.stem, "train") == split]
    return _gather(files, Path(f"training/gum-{split}"))


def tagged_news() -> list[Path]:
    """CoNLL-2000's sentences as flat trees, if they were fetched."""
    if not CONLL.exists():
        print(f"{CONLL} is missing, so CCM has fewer tags. `spacy project assets` fetches it.")
        return []
    return [write_treebank(Path("assets/conll2000.mrg"), read_conll())]


def read_conll() -> list[Tree]:
    with _unzip(CONLL) as archive:
        text = b"".join(archive.read(f"conll2000/{x}.txt") for x in ("train", "test")).decode()
    rows = (block.split() for block in text.strip().split("\n\n"))
    return [Tree(tuple(x[::3]), tuple(x[1::3]), (Phrase(0, len(x) // 3, "S"),)) for x in rows]


def choose_treebank(treebank: str, half: str = "test") -> Path:
    """The user's, or one of NAMED from the corpora that ``spacy project assets`` fetched."""
    name = treebank or f"sample-{half}"
    if name not in NAMED or Path(name).exists():
        return Path(name)
    corpus, half, *characters = name.split("-")
    trees = _sample(half) if corpus == "sample" else _sinica(half)
    return write_treebank(
        Path(f"assets/{name}.mrg"), map(in_characters, trees) if characters else trees
    )


def _sample(half: str) -> list[Tree]:
    """Files 1 to 99 are for tuning, and 100 to 199 for reporting."""
    start = {"dev": "wsj_00", "test": "wsj_01", "all": "wsj_"}[half]
    with _unzip(SAMPLE) as archive:
        names = sorted(x for x in archive.namelist() if x.startswith(f"treebank/combined/{start}"))
        return [tree for name in names for tree in read_trees(archive.read(name).decode(), name)]


def _sinica(half: str) -> list[Tree]:
    """The trees of 8 words or more. Those in the first half are for tuning."""
    with _unzip(SINICA) as archive:
        trees = list(read_sinica(archive.read("sinica_treebank/parsed").decode(), str(SINICA)))
    trees = trees[: len(trees) // 2] if half == "dev" else trees[len(trees) // 2 :]
    return [tree for tree in trees if sum(tag != "PU" for tag in tree.tags) >= 8]


def _unzip(path: Path) -> zipfile.ZipFile:
    # `spacy project assets` exits with 0 even when a checksum is wrong.
    if not path.is_file() or hashlib.md5(path.read_bytes()).hexdigest() != MD5[path]:
        raise ParserkerError(
            f"{path} is missing or damaged. Run `spacy project assets --extra`, or name your own "
            "trees with --vars.treebank."
        )
    return zipfile.ZipFile(path)


def find_files(folder: Path, pattern: str, variable: str) -> list[Path]:
    if files := sorted(folder.rglob(pattern)):
        return files
    raise ParserkerError(
        f"There is no {pattern} in {folder}. Run `spacy project assets --extra`, or point "
        f"--vars.{variable} at a copy of that corpus."
    )


def _gather(files: list[Path], folder: Path) -> Path:
    """A folder of just these files."""
    contents = {file.name: file.read_bytes() for file in files}
    folder.mkdir(parents=True, exist_ok=True)
    for stale in folder.iterdir():
        if stale.name not in contents and stale.is_file():
            stale.unlink()
    write_files(folder, contents)
    return folder
