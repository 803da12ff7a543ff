import io
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import spacy
from PIL import Image

from spacy_parserker import draw, from_tree
from spacy_parserker.errors import ParserkerError
from spacy_parserker.render import pictures
from spacy_parserker.render.figure import Figure
from spacy_parserker.render.pictures import to_pdf, to_png
from spacy_parserker.render.svg import to_svg
from spacy_parserker.treebanks.brackets import read_back

TREE = "(S (NP (PRP We)) (VP (VBD ate)))"


def figure(*words):
    return Figure(read_back("(S " + " ".join(f"(NN {word})" for word in words) + ")"))


def pixels(png):
    return np.array(Image.open(io.BytesIO(png)).convert("L"))


def last_word(*figures):
    """The ink of the picture's last row of words, and the middle of its columns."""
    ink = pixels(to_png(figures))[-60:] < 128
    columns = np.flatnonzero(ink.any(0))
    return ink[:, columns[0] : columns[-1] + 1], (columns[0] + columns[-1]) / 2


def count_pages(pdf):
    return int(re.search(rb"/Count (\d+)", pdf)[1])


def test_a_png_is_the_svg_at_twice_the_size_and_a_pdf_has_a_page_for_each_tree():
    figures = [figure("We", "ate"), figure("They", "all", "slept")]
    width, height = re.search(r'width="(\d+)" height="(\d+)"', to_svg(figures)).groups()
    assert pixels(to_png(figures)).shape == (2 * int(height), 2 * int(width))
    assert [count_pages(to_pdf(figures[:n])) for n in (0, 1, 2)] == [1, 1, 2]


def test_a_word_that_is_not_ascii_stands_where_the_svg_has_it():
    first = figure("We", "ate")
    latin, cyrillic = (last_word(first, figure(word)) for word in ("cope", "\u0441ope"))
    assert abs(latin[1] - cyrillic[1]) <= 1
    rows = [np.flatnonzero(ink.any(1))[[0, -1]] for ink, _ in (latin, cyrillic)]
    assert np.abs(rows[0] - rows[1]).max() <= 1


def test_arabic_is_joined_and_runs_from_the_right():
    ink, _ = last_word(figure("لسسس"))
    assert ink.any(0).all()
    assert np.flatnonzero(ink[ink.any(1)][0]).min() > ink.shape[1] * 0.7  # The tall letter.


def test_the_letters_of_a_hindi_syllable_do_not_overlap():
    try:
        one, two = (last_word(figure("का" * n))[0].shape[1] for n in (1, 2))
    except ParserkerError:
        pytest.skip("There is no font for Hindi.")
    assert two > 1.85 * one


@pytest.mark.parametrize("convert", [to_png, to_pdf])
def test_a_character_that_no_font_has_is_an_error(convert):
    with pytest.raises(ParserkerError, match=r"No font .*378.* Install"):
        convert([figure("a\ufeffé"), figure("a\u0378")])


def test_words_are_never_read_as_markup():
    assert last_word(figure("é#x$<b>&*"))[0].shape[1] > 8 * 16


def test_threads_draw_the_same_pictures():
    figures = [[figure("é" * n, "a")] for n in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(to_png, figures)) == list(map(to_png, figures))


def test_too_much_is_refused():
    for convert in to_png, to_pdf:
        with pytest.raises(ParserkerError, match="at most 1,000 trees"):
            convert([figure("a")] * (pictures.MAX_TREES + 1))
    wide = figure("a" * 3000)
    with pytest.raises(ParserkerError, match="pixels across"):
        to_pdf([wide])
    with pytest.raises(ParserkerError, match="Draw fewer trees"):
        to_png([wide] * 10)


def test_python_and_the_command_draw_both(cli, tmp_path, monkeypatch):
    drawing = draw(from_tree(TREE, spacy.vocab.Vocab()))
    assert pixels(drawing.png).min() == 0 and count_pages(drawing.pdf) == 1
    (tmp_path / "a.mrg").write_text(f"{TREE}\n" * 3)
    cli("draw", "a.mrg", "-o", "t.PDF")
    cli("draw", "a.mrg", "-o", "t.png")
    assert count_pages((tmp_path / "t.PDF").read_bytes()) == 3
    assert pixels((tmp_path / "t.png").read_bytes()).min() == 0
    monkeypatch.setattr(pictures, "MAX_TREES", 2)
    with pytest.raises(SystemExit, match="at most 2 trees"):
        cli("draw", "a.mrg", "-o", "u.pdf")
    assert not (tmp_path / "u.pdf").exists()
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    with pytest.raises(SystemExit, match="Add --output trees.png"):
        cli("draw", "a.mrg", "--format", "png")
