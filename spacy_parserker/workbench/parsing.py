"""All that the workbench asks of a model. Each piece of it takes a turn."""

import json
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..corpus.output import LineWriter
from ..corpus.streaming import gather
from ..doc.texts import sentence_doc
from ..documents.reading import Reading
from ..model.alternatives import MOST_WORDS
from ..model.correcting import MOST_TOKENS
from ..model.corrections import crosses
from ..trees.tree import Bounds, Phrase, Tree
from .entries import Entry
from .parsers import Loaded, Parsers
from .refusals import TooLarge
from .texts import Unparsed, check_length, cut_sentences, read_pasted
from .turns import SLICE_TOKENS, Turns, take_some

READINGS = 6


class Parsing:
    def __init__(self, parsers: Parsers, turns: Turns) -> None:
        self.parsers, self.turns = parsers, turns

    def cut_text(self, text: str, lang: str, keep_trees: bool) -> list[list[Unparsed] | Tree]:
        """A request's text, as ``cut_sentences`` gives it."""
        reading = Reading(keep_trees=keep_trees, check_spacing=lang == "en")
        document = read_pasted(text, lang, reading)
        nlp = self.parsers.find_tokenizer(lang)
        parts = cut_sentences(nlp, document, reading)
        found: list[list[Unparsed] | Tree] = []
        while True:
            with self.turns.take(), nlp.memory_zone():
                if not (some := [*take_some(parts)]):
                    return found
            found += some

    def parse_text(self, text: str, lang: str) -> list[dict[str, Any]]:
        """Each sentence as a line of ``parse --format jsonl`` has it."""
        parts = self.cut_text(text, lang, keep_trees=False)
        sentences = [x for part in parts if not isinstance(part, Tree) for x in part]
        for sentence in sentences:
            check_length(sentence.tree)
        nlp, prefix, _, _ = self.parsers.wait(lang)
        write_lines, lines = LineWriter(prefix, "jsonl"), list[str]()
        for batch in gather(sentences, lambda x: len(x.words), SLICE_TOKENS):
            with self.turns.take(), nlp.memory_zone():
                docs = [sentence_doc(nlp.vocab, x.words, x.spaces) for x in batch]
                lines += (line for doc in nlp.pipe(docs) for line in write_lines(doc))
        return [*map(json.loads, lines)]

    def correct(self, entry: Entry) -> Entry:
        """The sentence, parsed again round all that was said of it."""
        check_length(entry.tree)
        loaded = self.parsers.wait(entry.lang)
        with self.turns.take():
            return _correct(loaded, entry)

    def warm(self, entry: Entry) -> None:
        """Run the encoder now, so that the first correction need not."""
        loaded = self.parsers.start(entry.lang).loaded
        if loaded and not (entry.is_given or entry.is_checked or self.turns.is_closed):
            with self.turns.take():
                loaded.model.warm(entry.sentence)

    def list_readings(self, entry: Entry) -> list[tuple[Tree, float]]:
        """The parser's best few trees, whatever a person has said."""
        if len((sentence := entry.sentence).words) > MOST_WORDS:
            raise TooLarge(
                f"A sentence of over {MOST_WORDS} words has no other readings. Split it."
            )
        model = self.parsers.wait(entry.lang).model
        with self.turns.take():
            found = model.find_best_trees(sentence, READINGS)
        return [(entry.with_parse(tree).tree, probability) for tree, probability in found]

    def add_arcs(self, entry: Entry) -> Tree:
        """The tree with arcs. A given one that has none gets the model's, which fit it."""
        if entry.tree.arcs or not entry.is_given:
            return entry.tree
        check_length(entry.tree)
        model = self.parsers.wait(entry.lang).model
        with self.turns.take():
            return model.add_arcs(entry.tree)


def review(loaded: Loaded, entries: Sequence[Entry]) -> list[Entry]:
    """What a model makes of some sentences. Call it in a turn. A given tree keeps its phrases."""
    plain = [x for x in entries if not x.said and len(x.tree.tokens) <= MOST_TOKENS]
    trees = loaded.model.parse_sentences([x.sentence for x in plain], loaded.limits)
    parsed = {entry.id: tree for entry, tree in zip(plain, trees, strict=True)}

    def finish(entry: Entry) -> Entry:
        if entry.is_given:
            own = _weigh(entry.tree, parsed[entry.id]) if entry.id in parsed else entry.tree
            return replace(entry, tree=own, is_waiting=False)
        return entry.with_parse(parsed[entry.id]) if entry.id in parsed else _correct(loaded, entry)

    return [*map(finish, entries)]


def _correct(loaded: Loaded, entry: Entry) -> Entry:
    return entry.with_parse(loaded.model.correct(entry.sentence, entry.said, loaded.limits))


def _weigh(given: Tree, parsed: Tree) -> Tree:
    """A given phrase is as doubtful as the likeliest of the parser's that crosses it."""

    def in_words(phrase: Phrase) -> Bounds:
        return given.count_words(0, phrase.start), given.count_words(0, phrase.end)

    rivals = [(in_words(x), x.probability) for x in parsed.phrases if x.label]

    def weigh(phrase: Phrase) -> Phrase:
        own = in_words(phrase)
        against = max((chance for words, chance in rivals if crosses(own, words)), default=0)
        return phrase._replace(probability=round(1 - against, 4))

    return replace(given, phrases=tuple(map(weigh, given.phrases)))
