"""``parserker train`` and ``train``, on tiny models and on the small shipped one."""

import sys
from itertools import product

import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.cli.train import train as spacy_train
from spacy.tokens import DocBin
from spacy.util import load_config

import spacy_parserker
from spacy_parserker.cli import main
from spacy_parserker.errors import ParserkerError, ParserkerWarning
from spacy_parserker.learning.course import Course, warn_of_slips
from spacy_parserker.learning.trainer import Trainer
from spacy_parserker.model.parser import ParserModel
from spacy_parserker.training import api, run
from spacy_parserker.treebanks.brackets import read_trees, write_tree

from ..invariants import check
from ..tiny import ROOT, SAMPLE

SMALL = "en_labelled_small"
WORDS = [*product(["red", "old", "new"], ["boat", "door", "farm"], ["sank", "fell", "grew"])]
# They have a new category, and no function tags.
TREES = [
    f"(S (NP (DT The) (NML (JJ {a}) (NN {b})) (NN price)) (VP (VBD {c})) (. .))"
    for a, b, c in WORDS
]
OTHERS = [f"(CL (GN (art The) (adj {a}) (nom {b})) (verb {c}))" for a, b, c in WORDS]


def write(folder, trees):
    (folder / "trees.mrg").write_text("\n".join(trees))
    return folder / "trees.mrg"


def parse(model, text):
    return write_tree(ParserModel.load(model).parse([text.split()])[0], functions=True)


def weights(folder):
    return (folder / "hash_layer.safetensors").read_bytes()


def test_adapting_learns_what_is_new_and_forgets_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    line = ["parserker", "train", str(write(tmp_path, TREES)), "out", "--from", SMALL, "--cpu"]
    monkeypatch.setattr(sys, "argv", line)
    with pytest.raises(SystemExit) as stop:
        main()
    said, bar = capsys.readouterr()
    assert not stop.value.code and "100%" in bar
    assert "is a treebank" in said and "22 trees, with 5 held out" in said and "100.0 after" in said
    assert "(NP-SBJ (DT The) (NML (JJ big) (NN farm))" in parse("out", "The big farm price fell .")
    question = "Where does your sister work ?"
    assert parse("out", question) == parse(SMALL, question)
    old, new = (ParserModel.load(name).network for name in (SMALL, "out"))
    plural = "The Swedes thanked the Finns ."
    assert "NNPS" in parse("out", plural)
    assert {*new.categories} == {*old.categories, "NML"}
    assert {*old.book.table[1].tolist()} < {*new.book.table[1].tolist()}
    assert new.heads["functions"].names == old.heads["functions"].names and new.book.calibration
    assert {path.name for path in tmp_path.iterdir()} == {"trees.mrg", "out"}
    card = (tmp_path / "out/README.md").read_text()
    assert all(fact in card for fact in ("trees.mrg", SMALL, "22 trees", "100.0 after"))


def test_another_label_set_takes_the_place_of_the_models(tmp_path, capsys):
    out = spacy_parserker.train(write(tmp_path, OTHERS[:4]), tmp_path / "o", source=SMALL, steps=40)
    assert "Too few trees to hold any out" in capsys.readouterr().out
    assert parse(out, "The red boat sank") == OTHERS[0]
    network = ParserModel.load(out).network
    assert {*network.categories} == {"CL", "GN"}
    assert "functions" not in network.heads and not network.book.calibration


def test_trees_with_no_tags_leave_the_tags_alone(tmp_path):
    (tmp_path / "t.txt").write_text("(S (NP The old boat) (VP sank slowly) .)")
    out = spacy_parserker.train(tmp_path / "t.txt", tmp_path / "o", source=SMALL, steps=20)
    assert "(NP-SBJ (DT The) (JJ old) (NN boat))" in parse(out, "The old boat sank slowly .")


@pytest.mark.parametrize(
    "tree",
    [
        "(S (GENE (GENE (NN Wnt)) (GENE (NN Fgf))) (VP (VBZ binds) (NP (PRP it))) (. .))",
        "(S (NP (XX The) (XX boat)) (VP (XX sank)) (XX .))",
    ],
)
def test_a_few_odd_trees_and_steps_forget_nothing(tmp_path, tree):
    out = spacy_parserker.train(write(tmp_path, [tree] * 2), tmp_path / "o", source=SMALL, steps=5)
    assert parse(out, "Who took her boat ?") == parse(SMALL, "Who took her boat ?")


def test_the_workflow_adapts_in_the_same_way(tmp_path, capsys):
    from project.scripts.stages import starting_from

    settings = starting_from(SMALL) | {"paths.train": str(write(tmp_path, TREES)), "vars.steps": 4}
    settings["components.transformer.model.save_encoder"] = False
    run.train(ROOT / "project/configs/labelled.cfg", tmp_path / "out", settings, suit_data=True)
    assert "keeps all that it knows" in (said := capsys.readouterr().out) and "before, and" in said
    assert parse(tmp_path / "out", "Who rang the bell ?").startswith("(SBARQ")


@pytest.fixture
def tiny(tiny_model, tmp_path):
    """Trains from the tiny model, which has no labels."""

    def train(data, name="out", **options):
        options = {"source": tiny_model, "steps": 12, "gpu": False, "precision": "fp32"} | options
        return spacy_parserker.train(data, tmp_path / name, **options)

    return train


def test_plain_text_trains_the_papers_parser(tmp_path, tiny_model, monkeypatch, capsys, make_nlp):
    load = ParserModel.load
    monkeypatch.setattr(ParserModel, "load", lambda x, *y: load(tiny_model if x == "xx" else x, *y))
    dev = write(tmp_path, TREES)
    out = spacy_parserker.train(SAMPLE, tmp_path / "out", lang="de", steps=3, dev=dev)
    said = capsys.readouterr().out
    assert "plain text" in said and "Unlabelled F1 on 27 trees" in said
    check(make_nlp(pretrained=str(out))("It rained, so we left."))
    from spacy_parserker.components.pipelines import make_pipeline

    assert make_pipeline(str(out)).lang == "de"


def test_plain_text_is_trained_on_as_the_workflow_does(tiny, monkeypatch):
    seen = []
    monkeypatch.setattr(api, "fit", lambda *arguments: seen.extend(arguments) or ())
    tiny(SAMPLE, steps=api.TEXT_STEPS)
    (trainer, _, schedule, _), config = seen, load_config(ROOT / "project/configs/cpu.cfg")
    config["paths"]["train"] = str(SAMPLE)
    config = spacy.util.load_model_from_config(config, auto_fill=True).config.interpolate()
    theirs = run._read_schedule(config)
    assert (schedule.rates, schedule.nodes, schedule.dropout, schedule.adam) == (
        pytest.approx(theirs.rates), theirs.nodes, theirs.dropout, theirs.adam,
    )  # fmt: skip
    objective = config["components"]["parserker"]["objective"]
    for name in "loss", "temperature", "prior_until", "steps", "ignore_case":
        assert getattr(trainer.objective, name) == objective[name]


@pytest.mark.parametrize("kind", ["text", "trees"])
def test_a_killed_run_goes_on_to_the_same_model(tiny, tmp_path, monkeypatch, capsys, kind):
    data, steps = (SAMPLE, 52) if kind == "text" else (write(tmp_path, TREES), 12)
    whole, update = weights(tiny(data, "whole", steps=steps)), Trainer.update

    def stop(trainer, *arguments):
        if trainer.step == steps - 1:
            raise KeyboardInterrupt
        update(trainer, *arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "update", stop)
        tiny(data, steps=steps)
    assert not (tmp_path / "out").exists()
    assert weights(tiny(data, steps=steps)) == whole
    assert f"Resuming from step {steps - 2}." in capsys.readouterr().out


def test_the_best_checkpoint_is_kept(tiny, tmp_path, monkeypatch):
    scores, seen = iter([0.1, 0.9, 0.2, 0.2, 0.2, 0.2, 0.9]), []

    def judge(model, *_):
        seen.append(model.fingerprint)
        return next(scores)

    monkeypatch.setattr("spacy_parserker.learning.course.judge_model", judge)
    tiny(write(tmp_path, TREES))
    assert seen[-1] == seen[1] != seen[-2]


def test_no_gain_is_admitted():
    assert "no better" in Course([], [], before=0.9, after=0.9).describe_scores()
    assert "no better" not in Course([], [], before=0.8, after=0.9).describe_scores()


def test_no_copy_of_a_held_out_tree_is_learnt_from():
    course = Course.divide(list(read_trees("\n".join(TREES * 2))), [], seed=0)
    assert len(course.held_out) == 5 and not {*course.held_out} & {*course.trees}


def test_a_long_tree_is_counted_and_skipped(tiny, tmp_path):
    data = write(tmp_path, [*TREES[:3], f"(S {'(NN a) ' * 201})"])
    with pytest.warns(ParserkerWarning, match="Skipping 1 .* 200 words, as at .*line 4"):
        assert weights(tiny(data, steps=1))


def test_a_slip_is_reported_with_its_line():
    slips = [TREES[0].replace("VP", "PV"), TREES[0].replace("VP", "TITLE")]
    with pytest.warns(ParserkerWarning) as caught:
        warn_of_slips(list(read_trees("\n".join(TREES[:2] + slips), "t.mrg")), ["PP"])
    assert [str(x.message) for x in caught] == [
        "t.mrg, line 3: the category PV occurs only here. Is it VP?"
    ]


def test_a_stored_adviser_is_heeded_everywhere_and_learns_on(tmp_path, make_nlp):
    """The fixture has learnt NML by its adviser alone."""
    folder, text = ROOT / "tests/fixtures/v4/adapted", "The red boat price sank ."
    model = ParserModel.load(folder)
    assert "(NML" in (tree := write_tree(model.parse([text.split()])[0]))
    del model.network.heads["adviser"]
    assert write_tree(model.parse([text.split()])[0]) != tree
    nlp = make_nlp(pretrained=str(folder), max_length=6)
    with pytest.warns(ParserkerWarning, match="in parts"):
        check(doc := nlp(f"{text} {'It sank and ' * 9}fell."), binary=False)
    assert "NML" in str(nlp.get_pipe("parserker").best_trees(next(doc.sents), 2)[0])
    assert next(doc.sents)._.parse_string == tree
    data = write(tmp_path, [TREES[0].replace("VP", "VX"), *TREES[1:4]])
    with pytest.warns(ParserkerWarning, match="VX"):
        again = spacy_parserker.train(data, tmp_path / "out", source=folder, steps=1)
    assert "(NML" in parse(again, text) and "VX" in ParserModel.load(again).network.categories


def test_nothing_is_replaced_unasked(tiny, tmp_path):
    first = weights(tiny(data := write(tmp_path, TREES[:3]), steps=1))
    with pytest.raises(ParserkerError, match="overwrite=True"):
        tiny(data, steps=2)
    (tmp_path / "out.unfinished").mkdir()
    for kept in (own := [tmp_path / "out/.gitattributes", tmp_path / "out.unfinished/notes"]):
        kept.write_text("mine")
    assert weights(tiny(data, steps=2, overwrite=True)) != first
    assert [kept.read_text() for kept in own] == ["mine", "mine"]
    assert {path.name for path in tmp_path.iterdir()} == {"trees.mrg", "out", "out.unfinished"}
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/README.md").write_text("mine")
    with pytest.raises(ParserkerError, match="no model's folder"):
        tiny(data, "notes", overwrite=True)
    (tmp_path / "out/notes.txt").write_text("mine")
    with pytest.raises(ParserkerError, match="no model's folder"):
        tiny(data, overwrite=True)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"source": SMALL}, "forget its categories"),
        ({"dev": SAMPLE}, "dev="),
        ({"steps": 0}, "steps"),
        ({"seed": 10**17}, "seed"),
    ],
)
def test_errors_leave_nothing(tiny, tmp_path, options, message):
    with pytest.raises(ParserkerError, match=message):
        tiny(SAMPLE, **options)
    assert not list(tmp_path.iterdir())


def test_spacy_train_stops_at_a_pretrained_parser(tmp_path):
    init_config(lang="en", pipeline=["parserker"]).to_disk(tmp_path / "config.cfg")
    DocBin(docs=[spacy.blank("en")("It rained.")]).to_disk(data := str(tmp_path / "a.spacy"))
    paths = {"paths.train": data, "paths.dev": data}
    with pytest.raises(ParserkerError, match="parserker train DATA OUTPUT"):
        spacy_train(tmp_path / "config.cfg", tmp_path / "out", overrides=paths)
    assert not list((tmp_path / "out").glob("*"))


def test_gold_trees_are_never_passed_over_in_silence(nlp):
    gold = spacy_parserker.from_tree(TREES[0], nlp.vocab)
    with pytest.raises(ParserkerError, match="is pretrained"):
        nlp.update([spacy.training.Example(nlp.make_doc(gold.text), gold)])
