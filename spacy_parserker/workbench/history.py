"""Saving a person's changes, so that each sentence's can be undone and made again.

A change has a row of ``history`` for each sentence that it touched. That row holds the state
which the sentence does not have now, so undoing and redoing both swap the two.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from operator import itemgetter

from ..errors import ParserkerError
from .entries import Entry, dump_state, load_state
from .store import Store


def save_change(store: Store, action: str, entries: Sequence[Entry]) -> None:
    """Save some sentences, which have the revisions that they were read at. A new one has no id."""
    with store.transaction():
        [(change,)] = store.run("SELECT coalesce(max(change), 0) + 1 FROM history")
        for entry in entries:
            if entry.id:
                old = store.get(entry.id, entry.revision)
            else:
                [(seen,)] = store.run("SELECT pass FROM sentences WHERE id = ?", entries[0].id)
                old = store.insert(replace(entry, is_gone=True), seen)
            if _find_next(store, old.id, is_redo=True):
                _forget_undone(store, old.id)
            row = change, old.id, action, dump_state(old)
            store.run("INSERT INTO history VALUES (?, ?, ?, 0, ?)", *row)
            store.update(replace(entry, id=old.id, revision=old.revision + 1))


def name_next(store: Store, id: int, is_redo: bool) -> str | None:
    """The action that would be undone or redone for a sentence."""
    return found[1] if (found := _find_next(store, id, is_redo)) else None


def step(store: Store, id: int, revision: int, is_redo: bool) -> None:
    """Undo a sentence's last change, or make again the last that was undone."""
    verb = "redo" if is_redo else "undo"
    with store.transaction():
        store.get(id, revision)
        if not (found := _find_next(store, id, is_redo)):
            raise ParserkerError(f"There is nothing to {verb} in this sentence.")
        rows = store.run("SELECT sentence, state FROM history WHERE change = ?", found[0])
        for sentence, state in rows:
            now = store.get(sentence)
            if _find_next(store, sentence, is_redo) != found:
                raise ParserkerError(
                    f"That change touched sentence {now.name} too, which has changes of its own. "
                    f"Open it, and {verb} those first."
                )
            then = load_state(state, id=now.id, revision=now.revision + 1)
            store.update(replace(then, is_waiting=not then.has_tree))
            store.run(
                "UPDATE history SET state = ?, is_undone = ? WHERE change = ? AND sentence = ?",
                dump_state(now), not is_redo, found[0], sentence,
            )  # fmt: skip


def _forget_undone(store: Store, id: int) -> None:
    """Drop a sentence's undone changes, and any later ones of the sentences that those touched."""
    rows = store.run("SELECT change, sentence FROM history WHERE is_undone ORDER BY change")
    touched = {id}
    for change, own in groupby(rows, itemgetter(0)):
        if touched & (sentences := {sentence for _, sentence in own}):
            touched |= sentences
            store.run("DELETE FROM history WHERE change = ?", change)


def _find_next(store: Store, id: int, is_redo: bool) -> tuple[int, str] | None:
    rows = store.run(
        "SELECT change, action FROM history WHERE sentence = ? AND is_undone = ? "
        f"ORDER BY change {'ASC' if is_redo else 'DESC'} LIMIT 1",
        id, is_redo,
    )  # fmt: skip
    return rows[0] if rows else None
