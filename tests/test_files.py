import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import pyarrow
import pytest

from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.files import list_files, read_text

TEXT = "The café opens\nlate.\n\nWe ate.\n"
PACKERS = {
    "a.gz": gzip.compress,
    "a.BZ2": bz2.compress,
    "a.xz": lzma.compress,
    "a.zst": pyarrow.Codec("zstd").compress,
}


@pytest.mark.parametrize("name, pack", [("a", bytes), *PACKERS.items()])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_compression_and_line_ends_change_nothing(tmp_path, name, pack, end):
    (tmp_path / name).write_bytes(pack(TEXT.replace("\n", end).encode("utf-8-sig")))
    assert read_text(tmp_path / name) == TEXT


@pytest.mark.parametrize("name, pack", PACKERS.items())
def test_a_file_cut_short_or_wrongly_named_is_refused(tmp_path, name, pack):
    packed = bytes(pack(TEXT.encode()))
    for own, data, message in [
        (name, packed[:-9], "cut short"),
        (name, TEXT.encode(), "damaged"),
        ("a", packed, "is compressed. Unpack it"),
    ]:
        (tmp_path / own).write_bytes(data)
        with pytest.raises(ParserkerError, match=message):
            read_text(tmp_path / own)


def archives():
    with zipfile.ZipFile(office := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", TEXT)
    with tarfile.open(fileobj=(tar := io.BytesIO()), mode="w") as archive:
        archive.addfile(tarfile.TarInfo("a.txt"))
    return [(office.getvalue(), "Office file"), (tar.getvalue(), "tar archive")]


@pytest.mark.parametrize(
    "data, message",
    [
        (rb"{\rtf1\ansi We ate.}", "an RTF file"),
        (b"%PDF-1.7\n", "a PDF file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "an Office file"),
        ("We ate.".encode("utf-16-le"), "line 1: has NUL .*encoding="),
        ("We ate.".encode("utf-16"), "line 1: not utf-8 .*encoding="),
        *archives(),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_text_is_refused_by_name(tmp_path, data, message):
    (tmp_path / "a.txt").write_bytes(data)
    with pytest.raises(ParserkerError, match=message):
        read_text(tmp_path / "a.txt")


def test_a_folder(tmp_path):
    for name in "in/z/a.txt", "in/b.psd", "in/out.txt", "in/.hidden", "in/desktop.ini", "far/c":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(TEXT)
    folder = tmp_path / "in"
    (folder / "Thumbs.db").write_bytes(b"\xd0\xcf\x11\xe0")
    (folder / "program").write_bytes(b"\x7fELF\0\0")
    (folder / "wide").write_text(TEXT, "utf-16")
    for name, target in {"far": "../far", "again": "z", "z/up": "../..", "gone": "none"}.items():
        (folder / name).symlink_to(target)
    with pytest.warns(ParserkerWarning, match="Skipping 4 .*Thumbs.db") as caught:
        files = list_files([folder], outputs=[folder / "out.txt"])
    assert len(caught) == 1
    assert files == [folder / name for name in ("b.psd", "far/c", "wide", "z/a.txt")]
