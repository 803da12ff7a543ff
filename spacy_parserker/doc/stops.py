"""Which full stops, question marks and the like end a sentence.

sentencex knows each language's abbreviations. It never ends a sentence inside quotes or brackets,
however long they run, so it is shown the text without them, and they are dealt with here.
"""

import re
from collections.abc import Iterator
from functools import cache
from unicodedata import category

import sentencex
from spacy.pipeline import Sentencizer
from spacy.util import get_lang_class

_STOPS = "".join(Sentencizer.default_punct_chars) + "…"
_STOP_RUN = re.compile(f"[{re.escape(_STOPS)}]+")
_GREEK_STOP_RUN = re.compile(f"[{re.escape(_STOPS)};\u037e]+")
_ENDS_IN_STOP = re.compile(rf"[{re.escape(_STOPS)}][\"'”’“»«)\]」』） ]{{0,4}}$")
_ELLIPSIS = re.compile(r"\.{2,3}|…")
_WORD = re.compile(r"[^\W_]+")
_NOTE = re.compile(r" ?\[ ?(?:\d[\d,–\- ]{0,12}|[a-z]|citation needed) ?\]")
_MARKS = str.maketrans("", "", "\"'“”„‘’‚«»‹›`()[]{}「」『』（）")
_PAIRS = {"(": ")", "[": "]", "（": "）", "“": "”", "«": "»", "„": "“", "「": "」", '"': '"'}
_OPENING = re.compile(r"[(\[（“«„「]|(?<= )\"(?! )")
_QUOTE = re.compile(
    r'(?P<closes>(?<=[^ (])"(?!\w)|"(?= [.,;?!])|(?<=, )"(?= [a-z]))'
    r'|(?P<opens>"(?=\w)|^"|(?<=: )")|"'
)
ITEM_NUMBER = r"(?!(?:1[5-9]|20)\d\d\b)\d{1,5}(?:\.\d{1,3})*"  # It is no year.
_ENUMERATOR = re.compile(
    r"(?:^\W{0,4}(?:" + ITEM_NUMBER + r"|[a-zA-Z]|[IVX]{2,4}|[ivx]{2,4}|P\.S)|: [1aAiI]) ?$"
)
# Who spoke, after a quoted question, where no lower case shows that the sentence goes on.
_SPEAKER = re.compile(
    r"(?:[A-Z][\w.'’-]* ){1,3}(?:(?<=['’]s )\w+ )?(?:\w+ly )?(?:said|says?|repl(?:y|ie[sd])|cried"
    r"|wrote|thought|told|snapped|(?:ask|answer|shout|yell|scream|call|exclaim|whisper|mutter"
    r"|demand|wonder|add|repeat|respond|[ie]nquire?)(?:s|ed)?)\b"
    r"|[とっ]|[^“「。，]{1,8}[說说問问道喊]。"
)
# A name and a verb with nothing after it, as in "Anna laughed.", tell of the speaker too.
_GESTURE = re.compile(r"(?:[A-Z][\w.'’-]* ){1,3}(?:\w+ly )?[a-z]{2,}ed(?: \w+ly)?[.,]")
# The languages that write "3rd" as "3.".
_ORDINALS = re.compile("bs|cs|da|de|dsb|et|eu|fi|fo|hr|hsb|hu|is|lb|lv|nb|nn|pl|sk|sl|sr|tr")
# English words that sentencex takes for abbreviations, such as those of Illinois and Oregon.
_PLAIN_WORDS = re.compile("arc|ark|art|con|fed|fig|ill|miss|ok|ore|ref|reps?|sec|OK|ID|LA")
# Abbreviations that sentencex lacks, most of which come before an amount.
_BEFORE_AMOUNT = re.compile(
    "abt|appro?x?|appx|avg|ca|circ|diam|esp|est|excl|incl|max|min|qty|resp|tel|temp|vols?|wt"
)
_CONTEXT = 40  # How many characters sentencex is shown on either side of a stop.
_ASIDE = 200  # The most characters in a quotation or an aside that stays inside its sentence.


class Words:
    """What spaCy knows of a language's words: the commonest, and some abbreviations."""

    def __init__(self, lang: str) -> None:
        defaults = get_lang_class(lang or "xx").Defaults
        self.lang, self._common = lang or "xx", defaults.stop_words
        self._abbreviations = defaults.tokenizer_exceptions or {}

    def is_common(self, word: str) -> bool:
        return word.lower() in self._common

    def is_title(self, word: str) -> bool:
        """Whether a word, with a full stop, is one like "Ms." or "Gen."."""
        return (
            word.istitle()
            and word.isalpha()
            and len(word) > 1
            and f"{word}." in self._abbreviations
        )

    def opens_sentence(self, word: str) -> bool:
        """Whether a word, such as "The", can have no other reason for its capital."""
        return word.istitle() and (len(word) > 1 or word == "A") and self.is_common(word)


@cache
def load_words(lang: str) -> Words:
    """A language's ``Words``, made once: finding a language scans every entry point."""
    return Words(lang)


def first_word(text: str) -> str:
    return found[0] if (found := _WORD.search(text)) else ""


def ends_in_stop(text: str) -> bool:
    return bool(_ENDS_IN_STOP.search(text[-5:]))


def find_stop_starts(text: str, words: Words) -> Iterator[int]:
    """The offsets of the sentences after the first, in text with single spaces and no line ends."""
    stops = _GREEK_STOP_RUN if words.lang == "el" else _STOP_RUN
    began, position, in_quote = 0, 0, False
    while stop := stops.search(text, position):
        in_quote = _follow_quotes(text, position, stop.end(), in_quote)
        position, in_quote = _pass_closing_marks(text, stop.end(), in_quote)
        if not (word := _WORD.search(text, position)):
            return
        if _ends_sentence(text, began, stop, position, word, words):
            began = position
            yield position
        in_quote = in_quote or '"' in text[position : word.start()]
        position = word.start()


def _follow_quotes(text: str, start: int, end: int, in_quote: bool) -> bool:
    """Whether a straight quote is open at ``end``. They take turns, unless their place tells."""
    for quote in _QUOTE.finditer(text, start, end + 2):
        if quote.start() < end:
            closes = quote["closes"] or (in_quote and not quote["opens"])
            in_quote = not closes
    return in_quote


def _pass_closing_marks(text: str, i: int, in_quote: bool) -> tuple[int, bool]:
    """Where the marks after a stop end, and whether a straight quote is still open there."""
    is_attached = True
    while i < len(text):
        if is_attached and (note := _NOTE.match(text, i)):
            i = note.end()
            continue
        mark = text[i]
        is_free = not _WORD.search(text[i : i + 8].partition(" ")[0])  # It touches no later word.
        if mark == " ":
            is_attached = False
        elif mark == '"':
            is_pair = is_free and text.startswith('" "', i)
            if not (is_pair or is_attached + is_free + in_quote >= 2):
                break
            in_quote = False
        elif not _trails(mark, is_attached, is_free):
            break
        i += 1
    return i, in_quote


def _trails(mark: str, is_attached: bool, is_free: bool) -> bool:
    """Whether a mark belongs to the sentence before it, by which of the two it touches."""
    kind = category(mark)
    if mark in _STOPS or mark in ",;:，、" or kind in ("Pe", "Pf", "Mn", "Cf"):
        return is_attached or is_free
    if is_attached:
        return is_free and kind != "Ps"
    return is_free and (mark in "'/\\" or kind == "So" and mark != "©")


def _ends_sentence(
    text: str, began: int, stop: re.Match[str], start: int, word: re.Match[str], words: Words
) -> bool:
    """Whether the sentence from ``began`` ends at a stop, if the next would be from ``start``."""
    before = text[max(began, stop.start() - _ASIDE) : stop.start()]
    marks, between = text[stop.end() : start].strip(), text[stop.end() : word.start()]
    if not _WORD.search(before) or marks.endswith(tuple(",;:，、°")):
        return False
    if _is_inside_aside(text, before, stop):
        return False
    if word[0].islower() and (between.strip() or re.search(r"\w.*[¿¡]", before[-60:])):
        return False
    if marks and stop[0] != ".":
        is_gesture = _GESTURE.match(text, start, start + 60) and not words.opens_sentence(word[0])
        if is_gesture or _SPEAKER.match(text, start, start + 60):
            return False
    if stop[0] == ".":
        if _ENUMERATOR.search(before) or not (between or word[0][1:].islower()):
            return False
        if word[0][0].isupper() and (marks or before.endswith(" ")):
            return True
        if not marks and (verdict := _judge_full_stop(before, word[0], words)) is not None:
            return verdict
    elif _ELLIPSIS.fullmatch(stop[0]):
        return word[0][0].isupper() and (bool(marks) or words.opens_sentence(word[0]))
    is_certain = not stop[0].isascii() or (stop[0] != "." and word[0][0].isdigit())
    return is_certain or _ask_library(text, stop, word, words.lang)


def _judge_full_stop(before: str, word: str, words: Words) -> bool | None:
    """Whether a full stop ends a sentence, in the cases that sentencex misses. Otherwise None."""
    last = before.rpartition(" ")[2].lstrip("\"'([“‘«„")
    is_ordinal = _ORDINALS.fullmatch(words.lang) and re.fullmatch(r"\d{1,3}(\.\d\d?)?", last)
    if is_ordinal or _is_initial(last):
        return words.opens_sentence(word)
    if not last.isalpha():
        return False if word.islower() and "." in last else None
    if last in ("Mr", "Mrs", "Ms") or (words.is_title(last) and not words.opens_sentence(word)):
        return False
    if _BEFORE_AMOUNT.fullmatch(last.lower()) and not word.istitle():
        return False
    if words.lang == "en" and _PLAIN_WORDS.fullmatch(last) and word.istitle() and word.isalpha():
        return True if len(word) > 1 else None  # But "fig. A" goes on.
    if words.is_common(last):  # sentencex takes "me." for Maine.
        return True if words.lang == "en" and word[0].isupper() else None
    if len(last) < 4 and (
        word[0].isdigit() and last.istitle() or word.islower() and not before.islower()
    ):
        return False  # As in "Ch. 4" and "It has 5 qts. of milk".
    return True if len(last) > 6 and word[0].isdigit() else None


def _is_initial(word: str) -> bool:
    """Whether a word is one capital, or one or two letters of Devanagari, with their vowels."""
    is_capital = len(word) == 1 and word.isupper() and word != "I"
    return is_capital or bool(re.fullmatch("(?:[\u0904-\u0939][\u093c-\u094d]*){1,2}", word))


def _is_inside_aside(text: str, before: str, stop: re.Match[str]) -> bool:
    """Whether a stop lies in brackets or quotes that open, and close, in mid-sentence."""
    for opening in _OPENING.finditer(before):
        closer = _PAIRS[opening[0]]
        if closer in before[opening.end() :] or not _WORD.search(before, 0, opening.start()):
            continue
        end = text.find(closer, stop.end(), stop.end() + _ASIDE)
        after = text[end + 1 : end + 3] if end >= 0 else ""
        if re.match(" ?[.,;:。，]", after) or (after.startswith(" ") and after.islower()):
            return True
    return False


def _ask_library(text: str, stop: re.Match[str], word: re.Match[str], lang: str) -> bool:
    left = text[max(0, stop.start() - _CONTEXT) : stop.end()].translate(_MARKS)
    gap = " " * (" " in text[stop.end() : word.start()])
    right = text[word.start() : word.start() + _CONTEXT].translate(_MARKS)
    found = sentencex.get_sentence_boundaries(lang, left + gap + right)
    return any(len(left) <= each["start_index"] <= len(left + gap) for each in found)
