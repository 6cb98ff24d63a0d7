import pytest
from hypothesis import given
from hypothesis import strategies as st

from w2v_cli.base.errors import DataError
from w2v_cli.evaluation.benchmarks import kinds as benchmarks
from w2v_cli.evaluation.benchmarks.kinds import Benchmark, Kind, read_benchmark
from w2v_cli.evaluation.benchmarks.sheet import Item


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "set").write_bytes(text.encode() if isinstance(text, str) else text)
        return read_benchmark(tmp_path / "set")

    return run


@pytest.mark.parametrize(
    "text",
    [
        "cat,dog,7.5\nnan,tea,1",
        "cat dog 7.5\nnan   tea 1\n",
        "\ufeffmot;autre;note\r\ncat;dog;7,5\r\n;;\r\nnan;tea;1\r\n",
        'first, second, rating\n"cat", "dog", "7,5"\nnan, tea, 1\n',
        "# A note, with, commas\n# Word 1\tWord 2\tMean\ncat\tdog\t7.5\nnan\ttea\t1\n",
        "My pairs,,,\n,,,\n,word1,word2,score\n,cat,dog,7.5\n,nan,tea,1\n",
        "#id;word1;word2;score;\n0;cat;dog;7.5;\n1;nan;tea;1;\n",
        "topic,word1,word2,frequency,score\npets,cat,dog,3,7.5\nmeals,nan,tea,9,1\n",
        "word1,word2,sd_score,score\ncat,dog,0.2,7.5\nnan,tea,2,1\n",
        "Word1,Word2,SD (rating),n_ratings,Mean rating\ncat,dog,0.2,9,7.5\nnan,tea,2,9,1\n",
        ",similarity,word1,word2,relation\n0,7.5,cat,dog,near\n1,1,nan,tea,far\n",
        "similarity,relation,left,right\n7.5,near,cat,dog\n1,far,nan,tea\n",
        '"word.1" "word.2" "sim"\n"1" "cat" "dog" 7.5\n"2" "nan" "tea" 1\n',
        "score,word2,word1\n7.5,dog,cat\n1,tea,nan\n",
        "0,1,2\ncat,dog,7.5\nnan,tea,1\n",
        ",0,1,2\n0,cat,dog,7.5\n1,nan,tea,1\n",
        "1\tcat\tdog\t7.5\n2\tnan\ttea\t1\n",
        "cat dog 7,5\nnan tea\t1,0\n",
        "cat,,dog,7.5\nnan,,tea,1\n",
        "score,word1,word2\n7.5,cat,dog\n1,nan,tea\n",
        "word1,word2,score\ncat,dog,7.5\nword1,word2,score\nnan,tea,1\n",
    ],
)
def test_pairs_as_people_save_them(read, text, caplog):
    assert read(text) == Benchmark(
        Kind.WORD_PAIRS, [Item(("cat", "dog"), 7.5), Item(("nan", "tea"), 1)]
    )
    assert "WARNING" not in caplog.text


def test_the_column_settles_what_a_comma_means(read):
    assert read("cat;dog;1,234\nsun;tea;0,5\n").items[0].rating == 1.234
    assert read("cat\tdog\t1,234\nsun\ttea\t2,000.5\n").items[0].rating == 1234


def test_a_column_of_categories_is_not_taken_for_words(read, caplog):
    assert read("pets,cat,dog,7\npets,rat,fish,3\n").items[0].words == ("cat", "dog")
    assert "columns 2 and 3" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "kin\tman\twoman\tboy\tgirl\nkin\the\tshe\this\ther\n",
        "man woman boy girl kin\nhe she his her kin\n",
        "17,kin,man,woman,boy,girl\n4,kin,he,she,his,her\n",
        ",type,word1,word2,word3,target\n0,kin,man,woman,boy,girl\n1,kin,he,she,his,her\n",
        "Answer;A;B;C;Category;ID\ngirl;man;woman;boy;kin;7\nher;he;she;his;kin;9\n",
        "section,p,q,r,s\nkin,man,woman,boy,girl\nkin,he,she,his,her\n",
        "a,a*,b,b*,relation,ease\nman,woman,boy,girl,kin,0.5\nhe,she,his,her,kin,1\n",
        '"V1","V2","V3","V4","group"\n"1","man","woman","boy","girl","kin"\n'
        '"2","he","she","his","her","kin"\n',
        "A title that is long and wide\n: kin\nman woman boy girl\nhe she his her\n",
    ],
)
def test_analogies_with_categories_and_indexes(read, text):
    quads = [("man", "woman", "boy", "girl"), ("he", "she", "his", "her")]
    assert read(text) == Benchmark(Kind.ANALOGIES, [Item(words, group="kin") for words in quads])


CELLS = ["cat", "a", "b", "word1", "word2", "score", "answer", "type", "word", "0", "1", "2", ""]
CELLS += ["1,234", "0.5", ":", ": s", '"', "#", "<b>", "misspelling", "correction", "1e999"]
TABLES = st.builds(
    lambda rows, separator: "\n".join(map(separator.join, rows)).encode(),
    st.lists(st.lists(st.sampled_from(CELLS), max_size=9), max_size=6),
    st.sampled_from(",;\t |"),
)


@given(content=TABLES | st.binary())
def test_any_bytes_give_whole_items_or_an_error_that_names_the_file(tmp_path_factory, content):
    (path := tmp_path_factory.getbasetemp() / "any.csv").write_bytes(content)
    try:
        items = read_benchmark(path).items
    except DataError as error:
        assert "any.csv" in str(error)
    else:
        assert items and all(len(item.words) >= 2 and all(item.words) for item in items)


def test_item_ids_and_hashtags_are_words(read):
    assert read("101,205,0.5\n").items[0].words == ("101", "205")
    assert read("#cats,pets,3\n").items[0].words == ("#cats", "pets")


def test_a_guess_among_columns_is_reported(read, caplog):
    assert read("take\tremove\tV\t6.8\t0.3\n").items == [Item(("take", "remove"), 6.8)]
    assert "score from column 4" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        ": sides\nleft right up down\n",
        "Title\n:sides\nleft\tright\tup\tdown\n",
        "a,b,c,d\n: sides,,,\nleft,right,up,down\n",
    ],
)
def test_analogies(read, text):
    assert read(text) == Benchmark(
        Kind.ANALOGIES, [Item(("left", "right", "up", "down"), group="sides")]
    )


@pytest.mark.parametrize(
    "text",
    [
        "big large red old wet\n",
        "big | large | red | old | wet\n",
        "big,red,large,old,wet,large\n",
        "big,red,old,large,wet,C\n",
        "item,A,B,C,D,answer\nbig,red,large,old,wet,B\n",
        "word,answer,wrong1,wrong2,wrong3,notes\nbig,large,red,old,wet,easy\n",
        "id;Question;A;B;C;D;Answer\n1;big;red;large;old;wet;b\n",
    ],
)
def test_synonym_questions(read, text):
    assert read(text) == Benchmark(Kind.SYNONYMS, [Item(("big", "large", "red", "old", "wet"))])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no benchmark"),
        ("cat,dog\nsun,tea\n", "holds no benchmark"),
        (f"cat{' 0.5' * 10}\n", "Name a model with `model`"),
        ("cat\tdog\t1,234\nsun\ttea\t2\n", "line 1: '1,234' could have thousands or decimals"),
        (
            "a1 b1 c d\nboy girl king queen\nboy girl king queen cat\nx y z w\n",
            "line 3.*four words",
        ),
        pytest.param("a," * 1001, "limit of 1,000 columns", id="wide"),
        ("word,answer,wrong\n", "holds no benchmark"),
        ("word1,word2,score\ncat,dog,n/a\nsun,tea,1\nx,y,2\n", "line 2: 'n/a' is not a number"),
        ("cat,dog,1\nsun,tea,2\n,tea,3\n", "line 3: a word is missing"),
        ('cat,dog,1\n"sun"s,"t,ea",2\n', "line 2.*quotes"),
        (": s\nboy girl king\nboy girl king queen\nboy girl man woman\n", "line 2.*four words"),
        ("big,red,large,old,wet,2\n", "give the answer as a word or a letter"),
        ("word,answer,wrong\nbig,,red\n", "line 2: a question needs"),
        ("1\tx\tn\ty\tn\t<b> x </b>\ty\t3\n", "line 1: each passage"),
        ("thé,café,3\n".encode("cp1252"), "encoding="),
    ],
)
def test_a_bad_file_names_the_cause(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(benchmarks, "LIMIT", benchmarks.LIMIT._replace(characters=12))
    with pytest.raises(DataError, match="over the limit"):
        read("cat,dog,1\nsun,tea,2\n")


def test_the_published_files(data):
    def items(name):
        return read_benchmark(data / "eval" / name).items

    assert items("wordsim353.tsv") == items("wordsim353-original.csv")
    assert items("simlex999.txt") == items("simlex999-original.txt")
    assert items("wordsim353-fr.txt")[13] == Item(("asile", "maison de fous"), 8.87)
    names = ["wordsim353.tsv", "wordsim353-fr.txt", "simlex999.txt", "scws.txt"]
    assert [len(items(name)) for name in names] == [353, 353, 999, 2003]
    brazil = items("scws.txt")[0]
    assert brazil[:2] == (("Brazil", "nut"), 1.1)
    assert brazil.contexts[0][10:13] == ["the", "philosophy", "of"]
