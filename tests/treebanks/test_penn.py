import pytest

from spacy_parserker.errors import ParserkerError
from spacy_parserker.treebanks.penn import read_treebank

TEXT = "# header\n(S (NN café)\n  (VBZ opens))\n(S (NN it) (VBZ shuts))\n"


@pytest.mark.parametrize(
    "text, written_as, read_as",
    [
        (TEXT, "utf-8-sig", "utf-8"),
        (TEXT.replace("\n", "\r\n"), "utf-8", "utf-8"),
        (TEXT.replace("\n", "\r"), "utf-8", "utf-8"),
        (TEXT.replace("\n", "\n\n"), "utf-8", "utf-8"),
        (TEXT, "utf-16", "utf-16"),
        (TEXT, "cp1252", "cp1252"),
    ],
)
def test_files_as_people_save_them(tmp_path, text, written_as, read_as):
    (tmp_path / "a.mrg").write_bytes(text.encode(written_as))
    trees = read_treebank([tmp_path / "a.mrg"], encoding=read_as)
    assert [tree.tokens for tree in trees] == [("café", "opens"), ("it", "shuts")]


@pytest.mark.parametrize("encoding, line", [("cp1252", 2), ("utf-16", 1)])
def test_another_encoding_names_the_option_and_the_line(tmp_path, encoding, line):
    (tmp_path / "a.mrg").write_bytes(TEXT.encode(encoding))
    with pytest.raises(ParserkerError, match=f"a.mrg, line {line}: .*encoding="):
        read_treebank([tmp_path])


def test_a_folder_is_read_in_order_without_its_notes(tmp_path):
    (tmp_path / "00").mkdir()
    for name, text in {
        "b": "(X b)",
        "00/a": "(X a)",
        "README.md": "Hello",
        ".DS_Store": "?",
    }.items():
        (tmp_path / name).write_text(text)
    assert [tree.tokens for tree in read_treebank([tmp_path])] == [("a",), ("b",)]


def test_nothing_to_read(tmp_path):
    with pytest.raises(ParserkerError, match="no trees"):
        read_treebank([tmp_path])
    with pytest.raises(ParserkerError, match="no file or folder"):
        read_treebank([tmp_path / "missing"])
