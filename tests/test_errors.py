import pickle
import sys

import pytest
import spacy

from spacy_parserker import read_treebank
from spacy_parserker.errors import Option, ParserkerError, ParserkerWarning, spell
from spacy_parserker.running import run_function


def test_each_front_end_spells_the_option_and_leaves_the_users_text(cli, tmp_path, monkeypatch):
    file = tmp_path / "add --skip-bad-trees {encoding} max_depth=.mrg"
    file.write_text("(S (NN a))\n(S (NN a)")

    def read():
        read_treebank(file, spacy.blank("en").vocab)

    with pytest.raises(ParserkerError) as in_python:
        read()
    with pytest.raises(SystemExit) as in_command:
        cli("parse", file)
    monkeypatch.setattr(sys, "argv", ["script"])
    with pytest.raises(SystemExit) as in_workflow:
        run_function(read)
    for caught, option in [
        (in_python, "skip_bad_trees=True"),
        (in_command, "--skip-bad-trees"),
        (in_workflow, "--vars.skip_bad_trees=true"),
    ]:
        assert str(file) in str(caught.value) and str(caught.value).endswith(f"add {option}.")


def test_options_survive_nesting_and_pickling():
    error = ParserkerError("Add ", Option("input_format", "trees"), ".")
    warning = pickle.loads(pickle.dumps(ParserkerWarning("Skipped. ", error)))
    assert str(warning) == "Skipped. Add input_format='trees'."
    assert spell(warning, Option.as_flag) == "Skipped. Add --input-format trees."
