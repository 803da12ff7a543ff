import random
from collections import Counter
from itertools import combinations, pairwise

import pytest

from spacy_parserker.analysis.boundaries import IN_WORD, STRANDING, Atom
from spacy_parserker.analysis.cutting import SHORT, Length, choose_cuts
from spacy_parserker.errors import ParserkerError

WORST_FIRST = [STRANDING, IN_WORD, SHORT, 9, 5, 2, 1, 0]
LEVELS = [level for level in WORST_FIRST if level != SHORT]


def make_atoms(rng, count):
    atoms, start = [], 0
    for _ in range(count):
        end = start + rng.choice([1, 1, 2, 3, 5, 12])
        atoms.append(Atom(start, end, rng.random() < 0.8, rng.choice(LEVELS)))
        start = end + rng.randrange(2)
    return atoms


def judge(atoms, cuts, max_chars, max_words):
    """The counts to make least, worst first. None if a piece that could be cut is too long."""
    counts = Counter(atoms[cut].level for cut in cuts[1:-1])
    for first, last in pairwise(cuts):
        chars = atoms[last - 1].end - atoms[first].start
        words = sum(atom.is_word for atom in atoms[first:last])
        sizes = [pair for pair in ((chars, max_chars), (words, max_words)) if pair[1]]
        if last - first > 1 and any(size > limit for size, limit in sizes):
            return None
        counts[SHORT] += all(4 * size < limit for size, limit in sizes)
    return [counts[level] for level in WORST_FIRST]


def test_the_cuts_are_those_of_brute_force():
    rng = random.Random(0)
    for _ in range(400):
        atoms = make_atoms(rng, n := rng.randint(1, 8))
        chars, words = rng.randint(1, 24), rng.randint(1, 6)
        limits = rng.choice([(chars, None), (None, words), (chars, words)])
        ways = ([0, *inner, n] for k in range(n) for inner in combinations(range(1, n), k))
        judged = [(counts, way) for way in ways if (counts := judge(atoms, way, *limits))]
        _, best = min(judged, key=lambda pair: (pair[0], [-cut for cut in pair[1][::-1]]))
        assert choose_cuts(atoms, Length(*limits)) == best


@pytest.mark.parametrize("max_chars", [10, 1000, 10**9])
def test_each_atom_is_measured_a_few_times_whatever_the_length(max_chars, monkeypatch):
    calls, measure = [], Length.measure
    monkeypatch.setattr(Length, "measure", lambda *x: calls.append(1) or measure(*x))
    choose_cuts(make_atoms(random.Random(0), 3000), Length(max_chars))
    assert 3000 <= len(calls) <= 6 * 3000


@pytest.mark.parametrize("limits", [(None, None), (0, None), (None, -1), (2.5, 3), ("40", None)])
def test_a_bad_length(limits):
    with pytest.raises(ParserkerError, match="max_"):
        Length(*limits)
