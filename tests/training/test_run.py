import pytest
import spacy

from spacy_parserker.errors import ParserkerError
from spacy_parserker.learning.log import collapse_warning
from spacy_parserker.learning.trainer import Health, Trainer
from spacy_parserker.training import run

from ..invariants import check
from ..tiny import ROOT, SAMPLE


@pytest.fixture
def train(tiny_encoder, tmp_path):
    def train(name, config="cpu", **overrides):
        settings = {
            "paths.train": str(SAMPLE),
            "paths.cache": str(tmp_path / "views"),
            "components.transformer.model.name": tiny_encoder,
            "components.transformer.model.layers": 2,
            "components.transformer.model.precision": "fp32",
            "vars.steps": 10,
            "training.batcher.nodes": 400,
            "training.eval_frequency": 5,
        }
        run.train(ROOT / f"project/configs/{config}.cfg", tmp_path / name, settings | overrides)
        return weights(tmp_path / name)

    return train


def weights(folder):
    return [
        (folder / "parserker" / f).read_bytes()
        for f in ("hash_layer.safetensors", "parserker.json")
    ]


@pytest.fixture
def interrupt(monkeypatch):
    """Stops the next run to reach step 7."""
    backpropagate = Trainer.backpropagate

    def stop(trainer, *args):
        if trainer.step == 7:
            monkeypatch.undo()
            raise KeyboardInterrupt
        return backpropagate(trainer, *args)

    return lambda: monkeypatch.setattr(Trainer, "backpropagate", stop)


def test_one_seed_gives_one_model(train, tmp_path, capsys):
    first = train("a")
    assert "codes  right-branching" in capsys.readouterr().out
    check(spacy.load(tmp_path / "a")("It rained, so we left."))
    assert train("b") == first
    assert train("a", **{"system.seed": 1}) != first
    assert weights(tmp_path / "a.previous") == first
    assert {path.name for path in tmp_path.iterdir()} == {"a", "a.previous", "b", "views"}


@pytest.mark.parametrize("config", ["cpu", "gpu"])
def test_an_interrupted_run_loses_nothing(train, interrupt, tmp_path, capsys, config):
    whole, earlier = train("whole", config), train("model", config, **{"system.seed": 1})
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        train("model", config)
    assert weights(tmp_path / "model") == earlier
    assert train("model", config) == whole
    assert "Resuming from step 5." in capsys.readouterr().out
    nlp = spacy.load(tmp_path / "model")
    assert nlp.config.interpolate()["training"]["max_steps"] == 10
    assert nlp.resume_training().learn_rate > 0


def test_a_damaged_checkpoint_says_what_to_delete(train, interrupt, tmp_path):
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        train("model")
    [checkpoint] = (tmp_path / "model.unfinished").iterdir()
    checkpoint.write_text("broken")
    with pytest.raises(ParserkerError, match=f"{checkpoint.name} is damaged.*Delete that file"):
        train("model")


def test_a_run_on_other_text_starts_afresh(train, interrupt, tmp_path, capsys):
    corpus = tmp_path / "text.txt"
    corpus.write_text(SAMPLE.read_text())
    interrupt()
    with pytest.raises(KeyboardInterrupt):
        train("model", **{"paths.train": str(corpus)})
    corpus.write_text(SAMPLE.read_text()[100:])
    train("model", **{"paths.train": str(corpus)})
    assert "Resuming" not in capsys.readouterr().out


def test_a_folder_of_other_things_is_never_replaced(train, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/a.txt").write_text("mine")
    with pytest.raises(ParserkerError, match="no spaCy pipeline"):
        train("notes")


@pytest.mark.parametrize(
    "overrides, message",
    [
        ({"paths.train": "missing.txt"}, "no file or folder 'missing.txt'"),
        ({"corpora.train.min_words": 39}, "no sentence of 39 to 40 words"),
        ({"components.parserker.bits": 99}, "bits is 99"),
        ({"components.parserker.bits": "many"}, "bits"),
        ({"components.parserker.bitz": 8}, "bitz"),
        ({"component.parserker.bits": 8}, "component.parserker.bits"),
        ({"training.max_steps": 2}, "use --vars.steps"),
        ({"nlp.lang": "klingon"}, "no language 'klingon'"),
    ],
)
def test_errors_take_one_line_and_leave_nothing(train, tmp_path, overrides, message):
    with pytest.raises(ParserkerError, match=message) as caught:
        train("model", **overrides)
    assert "\n" not in str(caught.value)
    assert not list(tmp_path.iterdir())


def test_collapse_is_reported(train, capsys):
    assert collapse_warning(Health(1.0, 500, 0.6, 0.2)) is None
    assert "same side" in collapse_warning(Health(1.0, 500, 0.99, 0.0))
    train("model", **{"components.parserker.bits": 1})
    assert "collapsed" in capsys.readouterr().err
