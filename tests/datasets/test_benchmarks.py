import pytest

from w2v_cli.datasets import benchmarks
from w2v_cli.datasets.benchmarks import Analogies, Synonyms, WordPairs, read_benchmark
from w2v_cli.errors import DataError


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
        "score,word1,word2\n7.5,cat,dog\n1,nan,tea\n",
        "word1,word2,score\ncat,dog,7.5\nword1,word2,score\nnan,tea,1\n",
    ],
)
def test_pairs_as_people_save_them(read, text, caplog):
    assert read(text) == WordPairs([(("cat", "dog"), 7.5, ()), (("nan", "tea"), 1, ())])
    assert "WARNING" not in caplog.text


def test_item_ids_and_hashtags_are_words(read):
    assert read("101,205,0.5\n").items[0].words == ("101", "205")
    assert read("#cats,pets,3\n").items[0].words == ("#cats", "pets")


def test_a_guess_among_columns_is_reported(read, caplog):
    assert read("take\tremove\tV\t6.8\t0.3\n").items == [(("take", "remove"), 6.8, ())]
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
    assert read(text) == Analogies([(("left", "right", "up", "down"), "sides")])


@pytest.mark.parametrize(
    "text",
    [
        "big large red old wet\n",
        "big | large | red | old | wet\n",
        "big,red,large,old,wet,large\n",
        "big,red,old,large,wet,C\n",
        "word,answer,wrong1,wrong2,wrong3,notes\nbig,large,red,old,wet,easy\n",
        "id;Question;A;B;C;D;Answer\n1;big;red;large;old;wet;b\n",
    ],
)
def test_synonym_questions(read, text):
    assert read(text) == Synonyms([(("big", "large", "red", "old", "wet"),)])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no benchmark"),
        ("cat,dog\nsun,tea\n", "holds no benchmark"),
        (f"cat{' 0.5' * 10}\n", "Name a model with -m"),
        ("word,answer,wrong\n", "holds no benchmark"),
        ("word1,word2,score\ncat,dog,n/a\nsun,tea,1\nx,y,2\n", "line 2: the score 'n/a'"),
        ("cat,dog,1\nsun,tea,2\n,tea,3\n", "line 3: a word is missing"),
        ('cat,dog,1\n"sun"s,tea,2\n', "line 2.*quotes"),
        (": s\nboy girl king\nboy girl king queen\nboy girl man woman\n", "line 2.*four words"),
        ("big,red,large,old,wet,2\n", "give the answer as a word or a letter"),
        ("word,answer,wrong\nbig,,red\n", "line 2: a question needs"),
        ("1\tx\tn\ty\tn\t<b> x </b>\ty\t3\n", "line 1: each passage"),
        ("thé,café,3\n".encode("cp1252"), "--encoding"),
    ],
)
def test_a_bad_file_names_the_cause(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(benchmarks, "MAX_CHARACTERS", 12)
    with pytest.raises(DataError, match="over the limit"):
        read("cat,dog,1\nsun,tea,2\n")


def test_the_published_files(data):
    def items(name):
        return read_benchmark(data / "eval" / name).items

    assert items("wordsim353.tsv") == items("wordsim353-original.csv")
    assert items("simlex999.txt") == items("simlex999-original.txt")
    assert items("wordsim353-fr.txt")[13] == (("asile", "maison de fous"), 8.87, ())
    names = ["wordsim353.tsv", "wordsim353-fr.txt", "simlex999.txt", "scws.txt"]
    assert [len(items(name)) for name in names] == [353, 353, 999, 2003]
    brazil = items("scws.txt")[0]
    assert brazil[:2] == (("Brazil", "nut"), 1.1)
    assert brazil.contexts[0].after.startswith(" the philosophy of")
