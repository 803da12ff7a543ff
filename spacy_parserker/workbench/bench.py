"""A workbench: the sentences of one input, and all that works on them."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path

from ..documents.reading import Reading
from ..errors import ParserkerError
from ..model.catalogue import SHIPPED, find_language
from ..model.scripts import find_foreign_script
from . import history
from .adapting import Adapter
from .background import Background
from .editing import Editor
from .edits import Edit
from .entries import Entry
from .inputs import Input
from .parsers import Parsers
from .parsing import Parsing
from .places import claim_store
from .store import Store
from .texts import make_entries
from .turns import Turns


class Workbench:
    """``name`` is the input's, or "" if there is none."""

    def __init__(self, store: Store, parsers: Parsers, source: Input | None) -> None:
        self.store, self.parsers, self.turns = store, parsers, Turns()
        self.name = source.path.resolve().name if source else ""
        self.parsing = Parsing(parsers, self.turns)
        self.adapter = Adapter(store, self.parsing, is_named=parsers.model != "auto")
        self.background = Background(store, self.parsing, source)

    def paste(self, text: str, lang: str) -> tuple[list[Entry], str]:
        """Add a text's sentences, or some trees. It gives them, and perhaps a warning."""
        parts = self.parsing.cut_text(text, lang, keep_trees=True)
        if not (entries := [entry for part in parts for entry in make_entries(part, lang)]):
            raise ParserkerError("There is no word in this text. Paste a sentence or a tree.")
        entries = self.store.append(entries)
        self.background.wake.set()
        model = self.parsers.name_original(lang)
        letters = "".join(x.tree.text for x in entries[:20] if not x.is_given)
        script = find_foreign_script(letters, SHIPPED[model].scripts if model in SHIPPED else ())
        warning = (
            f"This text is in the {str(script).title()} script, which {model} was not made for. "
            "Choose its language, and parse it again."
        )
        return entries, warning if script else ""

    def open(self, id: int) -> Entry:
        """A sentence. If it is waiting for a model that is ready, it goes first."""
        entry = self.store.get(id)
        if entry.is_waiting and self.parsers.start(entry.lang).loaded:
            with self.turns.take():
                if loaded := self.parsers.start(entry.lang).loaded:
                    self.store.save_parses(self.background.review(loaded, [entry]))
            return self.store.get(id)
        return entry

    def get_parsed(self, id: int) -> Entry:
        """A sentence that has a tree."""
        if not (entry := self.store.get(id)).has_tree:
            self.store.save_parses([self.parsing.correct(entry)])
        return self.store.get(id)

    def edit(self, id: int, edit: Edit) -> Entry:
        """Make a change, and save it before anyone is told of it."""
        if edit.action in ("undo", "redo"):
            history.step(self.store, id, edit.revision, edit.action == "redo")
        else:
            entry = self.store.get(id, edit.revision)
            changed = Editor(self.parsing).apply(entry, edit, self.store.find_next(entry))
            history.save_change(self.store, edit.action, changed)
        return self.store.get(id)


@contextmanager
def open_workbench(
    path: Path | None,
    reading: Reading,
    model: str = "auto",
    lang: str | None = None,
    precision: str | None = None,
    gpu: bool | None = None,
) -> Iterator[Workbench]:
    """Start the work in the background, and stop it when the block ends."""
    source = Input(path, reading) if path else None
    if model not in SHIPPED and Path(model).is_dir():
        model = str(Path(model).resolve())
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(claim_store(path, stack))))
        # Another tokenizer would give other sentences, and part the work from the input.
        named = lang or store.read_setting("lang")
        lang = named or store.find_worked_language() or find_language(model)
        parsers = Parsers(model, lang, precision, gpu)
        if source and named:
            store.write_setting("lang", named)
            source.reading = replace(source.reading, check_spacing=False)
        bench = Workbench(store, parsers, source)
        parsers.start(parsers.lang)
        bench.background.start()
        try:
            yield bench
        finally:
            bench.turns.is_closed = True
            bench.adapter.stop()
            bench.background.wake.set()
            bench.background.join()
