"""Adapting the model to the checked trees, and choosing which model is in use.

Each run starts from the original model, and learns from all that is checked. So the trees that
are held out to score it are new to both models.
"""

import multiprocessing
import shutil
import threading
from collections import Counter
from itertools import count
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field

from ..errors import ParserkerError
from ..learning.course import FEWEST_TREES
from ..learning.loop import unfinished
from ..trees.tree import Phrase, Tree
from .learner import learn
from .parsing import Parsing
from .places import find_models
from .refusals import Conflict, describe
from .store import Store


class Adapted(BaseModel):
    """A model that was adapted. Its scores are labelled F1 on the held-out trees, from 0 to 1."""

    name: str
    lang: str
    original: str
    trees: int
    held_out: int
    before: float | None
    after: float | None

    @property
    def is_worse(self) -> bool:
        return self.before is not None and self.after is not None and self.after < self.before

    def describe(self) -> str:
        if self.after is None:
            return (
                f"It learnt from {self.trees} checked trees. That is too few to hold any out, so "
                f"there is no score, and it may be better or worse. Check {FEWEST_TREES} or more."
            )
        before = "" if self.before is None else f"{100 * self.before:.1f} before, and "
        return (
            f"Labelled F1 on {self.held_out} of the {self.trees} checked trees, which it did not "
            f"learn from: {before}{100 * self.after:.1f} after." + " It got worse." * self.is_worse
        )


class Adaptation(BaseModel):
    is_running: bool
    step: int
    steps: int = Field(description="It is 0 until the training starts.")
    problem: str = Field(description="Why the last run gave no model.")
    latest: Adapted | None
    summary: str
    folder: str = Field(description="Where the latest model is, for `--model`.")
    in_use: Literal["original", "latest", "earlier"]


class Adapter:
    """With ``is_named``, the user has named a model, so one adapted from another is not used."""

    def __init__(self, store: Store, parsing: Parsing, is_named: bool) -> None:
        self._store, self._parsers, self._turns = store, parsing.parsers, parsing.turns
        self._folder, self._lock = find_models(store.path), threading.Lock()
        self._thread: threading.Thread | None = None
        self._stopping = threading.Event()
        self._progress, self._problem = {"step": 0, "steps": 0}, ""
        self._in_use = self._read("adapted model in use")
        if used := self._in_use:
            if not (self._folder / used.name).is_dir():
                self._problem = f"The adapted model is no longer in {self._folder}. Adapt again."
            if (
                self._problem
                or is_named
                and used.original != self._parsers.name_original(used.lang)
            ):
                self._in_use = None
        self._switch(self._in_use)

    def report(self) -> Adaptation:
        is_running = bool(self._thread and self._thread.is_alive())
        latest, used = self._read("latest adapted model"), self._in_use
        return Adaptation(
            is_running=is_running,
            **self._progress,
            problem=self._problem,
            latest=latest,
            summary=latest.describe() if latest else "",
            folder=str(self._folder / latest.name) if latest else "",
            in_use="original" if not used else "latest" if used == latest else "earlier",
        )

    def start(self) -> None:
        """Begin to learn from the language that has the most checked trees."""
        with self._lock:
            if self.report().is_running:
                raise Conflict("The model is being adapted already. Wait for that, or stop it.")
            checked = [x for x in self._store.list_all("checked") if x.tree.is_labelled]
            if not checked:
                raise ParserkerError("There is nothing to learn from. Check some labelled trees.")
            [(lang, _)] = Counter(entry.lang for entry in checked).most_common(1)
            trees = [_as_gold(x.tree, f"Sentence {x.name}") for x in checked if x.lang == lang]
            self._progress, self._problem = {"step": 0, "steps": 0}, ""
            self._stopping.clear()
            self._thread = threading.Thread(target=self._run, args=(trees, lang), daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        if self._thread:
            self._thread.join()

    def use(self, which: Literal["original", "latest"]) -> None:
        """Parse with this model from now on, beginning with the unchecked sentences."""
        chosen = self._read("latest adapted model") if which == "latest" else None
        if which == "latest" and not (chosen and (self._folder / chosen.name).is_dir()):
            raise ParserkerError("There is no adapted model. Adapt one first.")
        with self._turns.take(), self._store.transaction():
            self._store.write_setting("adapted model in use", chosen and chosen.model_dump())
            self._switch(chosen)

    def _switch(self, chosen: Adapted | None) -> None:
        """The unchecked sentences of each language wait again, if another model last saw them."""
        self._in_use, parsers = chosen, self._parsers
        parsers.use_adapted({chosen.lang: str(self._folder / chosen.name)} if chosen else {})
        seen = self._store.read_setting("models") or {}
        now = {lang: parsers.name_model(lang) for lang in {parsers.lang, *seen, *parsers.adapted}}
        for lang in (lang for lang in now if now[lang] != seen.get(lang)):
            self._store.mark_waiting(lang)
        self._store.write_setting("models", now)

    def _run(self, trees: list[Tree], lang: str) -> None:
        outputs = (self._folder / f"adapted-{number}" for number in count(1))
        output = next(path for path in outputs if not path.exists())
        original = self._parsers.name_original(lang)
        try:
            self._folder.mkdir(exist_ok=True)
            scores = self._train(trees, output, original, lang)
            made = Adapted(
                name=output.name, lang=lang, original=original, trees=len(trees), **scores
            )
            self._store.write_setting("latest adapted model", made.model_dump())
            if not made.is_worse:
                self.use("latest")
        except (ParserkerError, OSError) as error:
            self._problem = describe(error)
        finally:
            shutil.rmtree(unfinished(output), ignore_errors=True)

    def _train(self, trees: list[Tree], output: Path, original: str, lang: str) -> dict[str, Any]:
        context = multiprocessing.get_context("spawn")
        receiver, sender = context.Pipe(duplex=False)
        arguments = trees, output, original, lang, self._parsers.gpu, sender
        process = context.Process(target=learn, args=arguments, daemon=True)
        with receiver:
            with sender:
                process.start()
            try:
                return self._follow(receiver)
            except EOFError:
                raise ParserkerError(
                    "The training ended early. The terminal may say why."
                ) from None
            finally:
                process.terminate()
                process.join()

    def _follow(self, learner: Connection) -> dict[str, Any]:
        while not self._stopping.is_set():
            if learner.poll(0.1):
                if "error" in (news := learner.recv()):
                    raise ParserkerError(news["error"])
                if "step" not in news:
                    return dict(news)
                self._progress = news
        raise ParserkerError("Adapting was stopped, and the model is as it was.")

    def _read(self, setting: str) -> Adapted | None:
        return Adapted(**values) if (values := self._store.read_setting(setting)) else None


def _as_gold(tree: Tree, origin: str) -> Tree:
    """Just what a person checked. The arcs are the model's own guesses."""
    return Tree(tree.tokens, tree.tags, tuple(Phrase(*x[:4]) for x in tree.phrases), origin)
