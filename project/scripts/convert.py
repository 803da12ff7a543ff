"""Write bracketed trees as gold Docs, for ``spacy evaluate``."""

from pathlib import Path

from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_parserker.doc.references import reference_doc
from spacy_parserker.files import replacing
from spacy_parserker.running import run_function
from spacy_parserker.treebanks.penn import read_treebank

from .assets import choose_treebank


def convert(output: Path, treebank: str = "") -> None:
    vocab, trees = Vocab(), read_treebank([choose_treebank(treebank)])
    with replacing(output) as scratch:
        DocBin(docs=(reference_doc(vocab, tree) for tree in trees)).to_disk(scratch)
    print(f"Wrote {len(trees)} trees to {output}.")


if __name__ == "__main__":
    run_function(convert)
