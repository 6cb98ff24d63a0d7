import unicodedata

import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.counting.table import read_counts
from w2v_cli.reading.tables.limit import Limit
from w2v_cli.reading.text.options import TextOptions
from w2v_cli.reading.text.tokens import TextRules

CLEAN = "word,Othello,Henry V\ncafé,1,0\nfool,36,1289\n"
EXPECTED = {"café": {"Othello": 1, "Henry V": 0}, "fool": {"Othello": 36, "Henry V": 1289}}


@pytest.fixture
def read(tmp_path):
    def read(text, rules=None, encoding="utf-8", **options):
        (tmp_path / "t.csv").write_bytes(text.encode(encoding))
        options = TextOptions(encoding=encoding, **options)
        counts = read_counts(tmp_path / "t.csv", options, rules or TextRules())
        rows = zip(counts.vocabulary.words, counts.matrix.toarray().tolist(), strict=True)
        return {word: dict(zip(counts.columns, row, strict=True)) for word, row in rows}

    return read


SAME = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "declared delimiter": "sep=;\n" + CLEAN.replace(",", ";"),
    "spaces after commas": CLEAN.replace(",", ", "),
    "NFD and capitals": unicodedata.normalize("NFD", CLEAN.replace("café", "CAFÉ")),
    "title": "Counts by play,,\n,,\n" + CLEAN,
    "empty corner": CLEAN.removeprefix("word"),
    "empty cell and rows": CLEAN.replace(",0\n", ",\n,,\n\n"),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "empty last column": CLEAN.replace("\n", ",\n"),
    "spacer column": "word,Othello,,Henry V\ncafé,1,,0\nfool,36,,1289\n",
    "number formats": "word;Othello;Henry V\ncafé;1,00;0.0\nfool;3.6E+01;1\u202f289\n",
    "header again": CLEAN.replace("fool", "word,Othello,Henry V\nfool"),
    "totals": "word,Othello,Henry V,Total\ncafé,1,0,1\nfool,36,1289,1325\nTotal,37,1289,1326\n",
    "pandas margins": "word,Othello,Henry V,All\ncafé,1,0,1\nfool,36,1289,1325\nAll,37,1289,1326\n",
    "pandas index": ",word,Othello,Henry V\n0,café,1,0\n1,fool,36,1289\n",
    "index saved twice": ",Unnamed: 0,word,Othello,Henry V\n0,7,café,1,0\n1,3,fool,36,1289\n",
    "R, no corner": '"Othello"\t"Henry V"\n"café"\t1\t0\n"fool"\t36\t1289\n',
    "R, spaces": '"Othello" "Henry V"\n"café" 1 0\n"fool" 36 1289\n',
    "R, numbered rows": '"word" "Othello" "Henry V"\n"1" "café" 1 0\n"2" "fool" 36 1289\n',
    "remarks": "POS,word,Othello,Henry V\nnoun,café,1,0\nverb,fool,36,1289\n",
    "words last": "Othello,Henry V,Term\n1,0,café\n36,1289,fool\n",
    "total first": CLEAN.replace("café", "Total,37,1289\ncafé"),
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_table(read, form):
    assert read(SAME[form]) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_named_encoding(read, encoding):
    assert read(CLEAN, encoding=encoding) == EXPECTED


def test_total_is_a_word_when_it_is_not_the_sum(read):
    assert read(CLEAN + "total,5,5\n")["total"] == {"Othello": 5, "Henry V": 5}


def test_numbers_in_the_place_of_words_get_a_warning(read, caplog):
    assert read("a,b\n7,1\n9,2\n") == {"9": {"b": 2}, "7": {"b": 1}}
    assert "has no column of words" in caplog.text


def test_years_can_be_labels(read):
    assert read("mot,1990,2000\na,3,1\n") == {"a": {"1990": 3, "2000": 1}}


def test_words_are_treated_as_a_corpus_would_be(read):
    rules = TextRules(stem="english", stopwords=("the",))
    table = "word,a,b\nRuns,1,2\nrunning,10,20\nthe,5,5\nrare,1,0\n"
    assert read(table, rules, min_count=2) == {"run": {"a": 11, "b": 22}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no row of counts"),
        ("word,a,b\n", "no row of counts"),
        ("x,3,1\ny,0,2\n", "line 1 holds counts where the header should be"),
        ("word,a,a\nx,1,2\n", "'a' stands twice"),
        (CLEAN + "fool,1,1\n", "line 4: 'fool' is also on line 3"),
        (CLEAN + "wit,1\n", "line 4 has 1 counts"),
        (CLEAN + "wit,1,2,3\n", "line 4 has 3 counts"),
        (CLEAN + ",1,2\n", "line 4 has no word"),
        (CLEAN + 'wit,1,"1,289"\n', "thousands or decimals"),
        *(
            (CLEAN + f"wit,1,{cell}\n", "line 4: .* under 'Henry V', is not a count")
            for cell in ("-1", "0.5", "n/a", "nan", "inf", "1e13")
        ),
    ],
)
def test_an_unclear_table_is_refused_with_the_cause(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_a_table_without_a_header_needs_the_flag(read):
    with pytest.raises(DataError, match=r"holds counts where the header should be.*header=False"):
        read("cat,0,1\ndog,2,1\n")
    assert read("cat,0,1\ndog,2,1\n", header=False)["cat"] == {"2": 0, "3": 1}


def test_a_margin_of_another_name_is_kept_and_told(read, caplog):
    assert "n" in read("word,a,b,n\ncat,1,2,3\ndog,0,4,4\n")["cat"]
    assert "'n' is the sum of the others" in caplog.text


@pytest.mark.parametrize(
    ("limit", "size"),
    [
        ("LIMIT", Limit("a table of counts", lines=3)),
        ("LIMIT", Limit("a table of counts", characters=len(CLEAN))),
        ("MAX_CELLS", 3),
    ],
)
def test_a_table_is_read_up_to_each_limit_and_no_further(read, monkeypatch, limit, size):
    monkeypatch.setattr(f"w2v_cli.counting.table.{limit}", size)
    assert read(CLEAN) == EXPECTED
    with pytest.raises(DataError, match=r"over the limit of .* for a table of counts"):
        read(CLEAN + "wit,1,0\n")


@pytest.mark.parametrize(
    ("corner", "first", "second"),
    [("doc_id", "a", "b"), ("", "0", "1"), ("", "a.txt", "b.txt"), ("", "text1", "text2")],
)
def test_documents_in_rows_are_read_transposed(read, corner, first, second, caplog):
    found = read(f"{corner},cat,name\n{first},2,0\n{second},1,3\n")
    assert found == {"cat": {first: 2, second: 1}, "name": {first: 0, second: 3}}
    assert "transposed" in caplog.text
