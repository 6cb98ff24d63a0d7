import pytest

from w2v_cli.base.errors import DataError
from w2v_cli.documents.query_file import LIMIT, read_queries

CLEAN = "1\tlift, drag, and heat\nq2\tcafé\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="q.tsv", header=True):
        (tmp_path / name).write_bytes(text.encode())
        return read_queries(tmp_path / name, "utf-8", header)

    return read


SAME = {
    "clean": CLEAN,
    "BOM, CRLF and blank lines": "\ufeff\r\n" + CLEAN.replace("\n", "\r\n\t\r\n"),
    "no final newline": CLEAN.strip(),
    "quoted": '"1"\t"lift, drag, and heat"\n"q2"\t"café"\n',
    "title and header": "Topics\n\nID\tQuery\n" + CLEAN,
    "header again": "id\ttext\n" + CLEAN.replace("q2", "id\ttext\nq2"),
    "commas": 'id,text\n1,"lift, drag, and heat"\nq2,café\n',
    "more columns, in another order": "note;query;qid\nhard;lift, drag, and heat;1\n;café;q2\n",
}


@pytest.mark.parametrize("form", SAME)
def test_forms_of_one_file(read, form):
    assert read(SAME[form]) == {"1": "lift, drag, and heat", "q2": "café"}


@pytest.mark.parametrize("key", ["_id", "qid", "Query ID", "docid"])
def test_other_names_for_the_id(read, key):
    assert read(f'{{"{key}": "Q1", "text": "dog", "metadata": {{}}}}', "q.jsonl") == {"Q1": "dog"}


def test_a_query_wins_over_the_document_beside_it(read):
    assert read("docid,text,qid,query\nD9,the dog ran,Q1,dog\n") == {"Q1": "dog"}


def test_a_csv_without_a_header_needs_the_flag(read):
    with pytest.raises(DataError, match="header=False"):
        read("1,lift\n2,drag\n")
    assert read("1,lift\n2,drag\n", header=False) == {"1": "lift", "2": "drag"}


def test_a_stray_quotation_mark_swallows_no_query(read):
    assert read('1\t"red wine\n2\tten"\n3\t"a b" c\n') == {
        "1": '"red wine',
        "2": 'ten"',
        "3": '"a b" c',
    }


def test_a_quoted_line_break_stays_in_its_query(read):
    assert read('1\t"red\nwine"\n2\tten\n') == {"1": "red\nwine", "2": "ten"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no queries"),
        ("id\ttext\n", "holds no queries"),
        ("0 typed with a space\n" + CLEAN, "line 1 has no query"),
        ("lift, drag\n", "line 1 has no query"),
        (CLEAN + "\tdrag\n", "line 3 has no id"),
        (CLEAN + "1\tagain\n", "line 3: the id '1' stands twice"),
        ("id,text\n1,lift, drag\n", "line 2 has too many cells"),
    ],
)
def test_an_unclear_file_is_refused_with_the_cause(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_an_empty_query_does_not_end_the_file(read):
    assert read("1\t\n2\n3\tdrag\n") == {"1": "", "2": "", "3": "drag"}


@pytest.mark.parametrize("line", ["\n", "1\tlift\n"])
def test_too_many_lines_are_refused(read, monkeypatch, line):
    monkeypatch.setattr("w2v_cli.documents.query_file.LIMIT", LIMIT._replace(lines=50))
    with pytest.raises(DataError, match=r"over the limit of 50 lines .* a file of queries"):
        read(CLEAN + line * 49)
