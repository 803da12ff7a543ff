"""A million words of news, which is as much as PRPN's paper learns from."""

import html
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from spacy_parserker.files import write_files
from spacy_parserker.treebanks.penn import read_treebank

from .assets import choose_treebank, read_conll

REUTERS = Path("assets/reuters.zip")
NEWS = Path("assets/news.txt")
SENTENCE_END = re.compile(r'(?<=[a-z]{2}\.) (?=[A-Z"])')


def write_news() -> Path:
    """CoNLL-2000 and Reuters-21578, a sentence a line, less repeats and the sample's sentences."""
    sample, conll = (
        [" ".join(tree.tokens) for tree in trees]
        for trees in (read_treebank([choose_treebank("sample-all")]), read_conll())
    )
    seen, lines = {*map(_keep_letters, sample)}, []
    for sentence in *conll, *_read_reuters():
        if (letters := _keep_letters(sentence)) not in seen:
            seen.add(letters)
            lines.append(f"{sentence}\n")
    write_files(NEWS.parent, {NEWS.name: "".join(lines).encode()})
    return NEWS


def _read_reuters() -> Iterator[str]:
    """Whole sentences, with no headline or ticker. One with "vs" is a table of earnings."""
    with zipfile.ZipFile(REUTERS) as archive:
        for name in sorted(filter(re.compile(r"reuters/\w+/\d+").fullmatch, archive.namelist())):
            story = html.unescape(archive.read(name).decode("latin-1")).partition("\n")[2]
            for paragraph in re.split(r"\n {4,}", story):
                sentences = SENTENCE_END.split(" ".join(re.sub(r"<\S+>", "", paragraph).split()))
                yield from (x for x in sentences if x.endswith((".", '."')) and " vs " not in x)


def _keep_letters(sentence: str) -> str:
    return re.sub(r"-[lr][rcs]b-|[^a-z0-9]", "", sentence.lower())
