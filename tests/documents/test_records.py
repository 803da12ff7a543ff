"""Tables and JSON that are easy to misread."""

import pytest

from spacy_parserker.documents.reading import Reading, read_documents
from spacy_parserker.errors import ParserkerError

DOG = "The dog barked."
PROSE = f"Text\tPage 1\n{DOG}\nIt rained.\tPage 2\n"
MANY = 30_000  # More rows than DuckDB looks at by default.


def read(path, text):
    path.write_text(text)
    return [each.read_text() for each in read_documents(path, Reading())]


RIGHT = {
    "wrapped-header.csv": (f'id,"Rating\n(1-5)",text,note\n7,3,{DOG},\n', [DOG]),
    "one-column.csv": ("text\ncall\ntext\nemail\n", ["call", "text", "email"]),
    "title.csv": (f"Text\nid,text\n1,{DOG}\n", [DOG]),
    "quoted-cell.tsv": ('id\ttext\n1\t"Dear Ann,\n\tI am well."\n', ["Dear Ann,\n\tI am well."]),
    "last-empty.csv": ("id,text,note\n1,Well, it rained.\n2,Fine.,x\n", ["Well", "Fine."]),
    "stray-quote.tsv": (
        'id\ttext\n1\t"I came home.\n\n2\tIt rained.\n3\tI left."\n4\tFine.\n',
        ["I came home.\n\n2\tIt rained.\n3\tI left.", "Fine."],
    ),
    "apostrophes.tsv": ("id\ttext\n1\t'Tis late\n2\tthe girls'\n", ["'Tis late", "the girls'"]),
    "hashtags.csv": ("text,n\n#sun is out,1\nNo. #2,2\n", ["#sun is out", "No. #2"]),
    "numbers.csv": ("id,text\n1,007\n2,1.50\n3,NULL\n", ["007", "1.50", "NULL"]),
    "late-quote.csv": ("n,text\n" + "1,a\n" * MANY + '2,"b, ""c"""\n', ["a"] * MANY + ['b, "c"']),
    "late-quote.tsv": ("n\ttext\n" + "1\ta\n" * MANY + '2\t"""c"""\n', ["a"] * MANY + ['"c"']),
    "empty.csv": ("", []),
    "prose.txt": (PROSE, [PROSE]),
    "prose.md": ("id,text\n1,a\n", ["id,text 1,a"]),
    "only-header.csv": ("id,text\n", []),
    "spaces.csv": ('\n \nid,text\n1,a\n  \n2,"b\n \nc"\n \n', ["a", "b\n \nc"]),
    "spaces.tsv": ('id\ttext\n1\t"a"\n  \n', ["a"]),
    "semicolons.csv": ("id;text\n1;a, text, c\n2;d, e, f\n", ["a, text, c", "d, e, f"]),
    "one-column-commas.csv": ("text\na, b\nc, text\nd, e\n", ["a, b", "c, text", "d, e"]),
    "one-column-late.csv": ("text\na\nb, text\nd, e\n", ["a", "b, text", "d, e"]),
    "two-titles.csv": ("Survey\nMarch\n\nid;text\n1;a, b\n", ["a, b"]),
    "twice-converted.csv": ('id,text\r\r\n1,"a\r\r\nb"\r\r\n', ["a\nb"]),
    "twice-converted.txt": ("a\r\r\nb\r\r\n\r\r\nc\r\rd", ["a\nb\n\nc\n\nd"]),
    "wrapped.json": (f'{{"id": 1,\n "text": "{DOG}"}}\n', [DOG]),
    "long-number.json": (f'[{{"n": {"1" * 5000}, "text": "{DOG}"}}]', [DOG]),
    "long-number.jsonl": (f'{{"n": {"1" * 5000}, "text": "{DOG}"}}', [DOG]),
}
REFUSED = {
    "pandas.csv": (f",type,body\n0,text,{DOG}\n1,image,A cat.\n", "no column.*'type', 'body'"),
    "title.csv": (f"Exported on March 3, 2024, by Ann\nid,text\n1,{DOG}\n", "Exported on March 3"),
    "from-r.tsv": (f'"text"\t"note"\n"1"\t"{DOG}"\t""\n"2"\t"It rained."\t""\n', "line 2: .*cells"),
    "wide-last-row.csv": ("id,type,text\n1,text,Go.\n2,text,One, two\n", "as many cells"),
    "wide-last-rows.csv": ("id,text\n1,a\n2,text,x\n3,b,c\n4,d,e\n", "line 3: .*cells"),
    "wide-under-title.csv": ("Survey\nid,text\n1,a\n2,text,x\n3,b,c\n", "line 4: .*cells"),
    "wide-last-rows.tsv": ("id\ttext\n1\ta\n2\ttext\tx\n3\tb\tc\n", "line 3: .*cells"),
    "wide-first-row.csv": ("id,text\n1,a,b\n2,c\n", "line 2: .*cells"),
    "open-quote.csv": ('id,text\n1,"Go.\n2,text\n3,b\n', "double quote"),
    "short-row.csv": ("id,text,n\n1,a,1\n2,b\n3,c,1\n", "row 3: .*cells"),
    "late-fault.csv": ("n,text\n" + "1,a\n" * MANY + "2,b, c\n", f"line {MANY + 2}: .*cells"),
}


@pytest.mark.parametrize("name", RIGHT)
def test_the_right_texts(tmp_path, name):
    assert read(tmp_path / name, RIGHT[name][0]) == RIGHT[name][1]


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_refused(tmp_path, name):
    with pytest.raises(ParserkerError, match=REFUSED[name][1]):
        read(tmp_path / name, REFUSED[name][0])
