"""Commands that would lose output or misread their input are refused."""

import subprocess
import sys

import pytest

from spacy_parserker.files import claiming

from ..tiny import ROOT


@pytest.mark.parametrize("name", ["a.txt", "-"])
def test_a_file_is_never_parsed_into_itself(tmp_path, name):
    (file := tmp_path / "a.txt").write_text("We ate.")
    command = [sys.executable, "-m", "spacy_parserker", "parse", name.replace("a.txt", str(file))]
    with file.open() as source, file.open("a") as end:
        run = subprocess.run(command, stdin=source, stdout=end, stderr=subprocess.PIPE, cwd=ROOT)
    assert b"both the input and the output" in run.stderr and file.read_text() == "We ate."


@pytest.mark.parametrize("command", ["parse", "draw", "measure", "evaluate", "chunk --max-words=5"])
def test_the_second_of_two_writers_is_refused(cli, tmp_path, command):
    (tmp_path / "a.mrg").write_text("(S (NP (PRP We)) (VP (VBD ate)))")
    with claiming(tmp_path / "out.txt"), pytest.raises(SystemExit, match="being written"):
        cli(*command.split(), "a.mrg", "-o", "out.txt", "--overwrite")
    assert [file.name for file in tmp_path.iterdir()] == ["a.mrg"]


@pytest.mark.parametrize(
    "text",
    ["我们今天去公园散步。天气很好。", "今日は公園を散歩します。", "วันนี้เราไปเดินเล่น อากาศดีมาก"],
)
def test_text_with_no_spaces_needs_its_language(cli, text):
    with pytest.raises(SystemExit, match="no spaces.*--lang"):
        cli("parse", "-t", text)
    assert cli("parse", "-t", text, "--lang=en")
    assert cli("parse", "-t", f"As the old saying goes, in far more letters than it needs: {text}")
    assert cli("parse", "-t", "城市 发展 与 环境 保护 并重")
