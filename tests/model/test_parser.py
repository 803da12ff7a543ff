import json
import shutil
import subprocess
import sys

import pytest
from spacy.tokens import Doc

from spacy_parserker.errors import ParserkerError
from spacy_parserker.model.catalogue import FOLDER, SHIPPED, find_folder
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.treebanks.brackets import write_tree

from ..tiny import ROOT

SENTENCES = [["The", "boat", "(", "ours", ")", "sank", "."], [], ["..."], ["Yes"]]


def test_it_gives_the_components_trees(tiny_model, nlp):
    parses = ParserModel.load(tiny_model).parse(SENTENCES)
    assert not parses[1].nodes
    for tokens, parse in zip(SENTENCES, parses, strict=True):
        if tokens:
            doc = nlp(Doc(nlp.vocab, tokens, sent_starts=[i == 0 for i in range(len(tokens))]))
            assert write_tree(parse) == doc[:]._.parse_string


def test_it_parses_with_no_spacy_transformers_or_numba():
    code = """
import sys
sys.modules.update(dict.fromkeys(["spacy", "thinc", "transformers", "numba", "srsly"]))
from spacy_parserker.model.parser import ParserModel
[parse] = ParserModel.load("en_labelled").parse([["The", "boat", "sank", "."]])
print([phrase.label for phrase in parse.phrases[:2]])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout == "['S', 'NP']\n", result.stderr


@pytest.mark.parametrize("name", SHIPPED)
def test_the_catalogue_describes_each_model(name):
    settings = json.loads((find_folder(name) / "parserker.json").read_text("utf-8"))
    files = {file.name for file in find_folder(name).iterdir()}
    assert files == {"README.md", *settings["checksums"]}
    assert (SHIPPED[name].kind == "labelled") == bool(ParserModel.load(name).network.book)


def test_the_shipped_weights_are_all_listed_and_small():
    assert {path.name for path in FOLDER.iterdir() if path.is_dir()} == set(SHIPPED)
    assert sum(file.stat().st_size for file in FOLDER.glob("*/*")) < 45e6


@pytest.mark.parametrize("folder", [find_folder("en_small"), ROOT / "tests/fixtures/v1/weights"])
def test_a_half_zeroed_hash_layer_is_refused(tmp_path, folder):
    file = shutil.copytree(folder, tmp_path / "model") / "hash_layer.safetensors"
    data = file.read_bytes()
    file.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    with pytest.raises(ParserkerError, match="damaged"):
        ParserModel.load(file.parent)


@pytest.mark.parametrize(
    "name", ["hash_layer.safetensors", "delta.safetensors", "encoder.safetensors"]
)
def test_one_flipped_bit_or_a_missing_file_is_refused(tmp_path, name):
    file = shutil.copytree(ROOT / "tests/fixtures/v3/weights", tmp_path / "model") / name
    data = bytearray(file.read_bytes())
    data[-3] ^= 1
    file.write_bytes(data)
    with pytest.raises(ParserkerError, match=f"{name} does not match its checksum"):
        ParserModel.load(file.parent)
    file.unlink()
    with pytest.raises(ParserkerError, match=f"{name} is missing"):
        ParserModel.load(file.parent)


def test_settings_may_change_their_line_ends_but_not_their_values(tmp_path, tiny_model):
    file = shutil.copytree(tiny_model, tmp_path / "model") / "parserker.json"
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert ParserModel.load(file.parent).fingerprint == ParserModel.load(tiny_model).fingerprint
    file.write_bytes(file.read_bytes().replace(b'"order": 1', b'"order": 0'))
    with pytest.raises(ParserkerError, match="parserker.json does not match"):
        ParserModel.load(file.parent)
