import pytest
from support import listed_stopwords

from w2v_cli.base.errors import OptionError
from w2v_cli.reading.text.tokens import TextRules

SAME = {
    "lines.txt": "the\nété\nof\n",
    "windows.txt": "\ufeffThe \r\n\r\ne\u0301te\u0301\r\nof",
    "commas.txt": "the, été,of",
    "comments.txt": "# my list\nthe  # an article\nété of\n",
    "snowball.txt": " | A list.\nthe | an article\nété\nof\n",
    "python.txt": "['the', \"été\", 'of']\n",
    "column.csv": '"the"\n"été"\n"of"\n',
    "headed.csv": "My list;\nWord;lexicon\nthe;smart\nété;smart\nof;onix\n",
}


@pytest.mark.parametrize("tokenizer", ["words", "whitespace"])
@pytest.mark.parametrize("name", SAME)
def test_a_list_as_it_was_typed(tmp_path, name, tokenizer):
    (tmp_path / name).write_bytes(SAME[name].encode())
    rules = TextRules(tokenizer=tokenizer)
    assert listed_stopwords(str(tmp_path / name), rules) == ("of", "the", "été")


def test_prepared_text_can_stop_punctuation_and_tags(tmp_path):
    (tmp_path / "a").write_text(',\n#\n#tag\n"\n|\nA/B\n')
    words = listed_stopwords(str(tmp_path / "a"), TextRules(tokenizer="whitespace"))
    assert set(words) == {",", "#", "#tag", '"', "|", "a/b"}


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("english", "The computer doesn't have a length problem", "computer length problem"),
        ("FR", "C'est la voix d'un homme", "voix homme"),
        ("polish", "kot albo pies", "kot pies"),
    ],
)
@pytest.mark.parametrize("keep_case", [False, True])
def test_a_language_drops_only_function_words(read, language, text, kept, keep_case):
    assert read(files={"a.txt": text}, stopwords=language, keep_case=keep_case).contexts == [kept]


def test_an_unknown_language_offers_a_known_one():
    with pytest.raises(OptionError, match="Did you mean 'english'"):
        listed_stopwords("englsh", TextRules())


def test_a_contraction_does_not_stop_the_word_won():
    stopped = listed_stopwords("english", TextRules())
    assert ("won" in stopped, "wouldn" in stopped) == (False, True)


def test_lists_add_up(read, tmp_path):
    (tmp_path / "mine").write_text("patient")
    files = {"a.txt": "the patient has a cough"}
    assert read(files=files, stopwords=["english", "mine"]).contexts == ["cough"]
    assert read(files=files, stopwords=tmp_path / "mine").contexts == ["the has a cough"]


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "icu"])
@pytest.mark.parametrize(
    "entries",
    [
        "; my opinion of what to drop\nthe\nwon't\nin my opinion\ne-mail\n",
        "the, won't, in my opinion, e-mail",
        """["the", "won't", 'in my opinion', 'e-mail']""",
    ],
)
def test_a_longer_entry_is_dropped_only_whole(read, tmp_path, tokenizer, entries):
    (tmp_path / "stop").write_text(entries)
    files = {"a.txt": "In my opinion we won't e-mail\nmy opinion won the mail in time"}
    reading = read(files=files, stopwords="stop", tokenizer=tokenizer)
    assert reading.contexts == ["we", "my opinion won mail in time"]


@pytest.mark.parametrize(
    ("entries", "kept", "warned"),
    [
        ("ward bed cat dog nurse\nhen fox owl elk", "the of", False),
        ("the a\nof an\n", "ward bed", False),
        ("1. ward\n2. bed\n", "the of", False),
        ("ward 120\nbed 98\n", "the of", False),
        ("ward bed", "the of", True),
        ("the\nbed ward\n", "ward of bed", True),
    ],
)
def test_spaces_separate_words_or_join_an_entry(read, tmp_path, caplog, entries, kept, warned):
    (tmp_path / "stop").write_text(entries)
    assert read(files={"a.txt": "the ward of bed"}, stopwords="stop").contexts == [kept]
    assert ("bed" in caplog.text) == warned


@pytest.mark.parametrize("corpus", ["cp1252", "utf-16", "utf-16-le", "shift_jis", "iso2022_jp"])
@pytest.mark.parametrize("own", [None, "utf-8", "utf-8-sig"])
def test_a_list_is_utf_8_or_in_the_encoding_of_the_corpus(read, tmp_path, corpus, own):
    word = "été" if corpus == "cp1252" else "これ"
    (tmp_path / "stop").write_bytes(f"{word}\nof\n".encode(own or corpus))
    files = {"a.txt": f"{word} of sun".encode(corpus)}
    assert read(files=files, stopwords="stop", encoding=corpus).contexts == ["sun"]


@pytest.mark.parametrize(
    ("language", "text", "kept"),
    [
        ("turkish", "Şu şey nasıl bir ışık mı İçin", "ışık"),
        ("french", "Le nom et la valeur de l'état lorsqu'il parle", "nom valeur état parle"),
        ("russian", "Это человек, которому жизнь и время", "человек жизнь время"),
        ("vietnamese", "Chúng tôi đã ăn ở nhà và uống nước", "ăn nhà uống nước"),
        ("ukrainian", "будь ласка, це ласка", "ласка"),
    ],
)
@pytest.mark.parametrize("keep_case", [False, True])
def test_the_mended_lists_keep_content_words(read, language, text, kept, keep_case):
    assert read(files={"a.txt": text}, stopwords=language, keep_case=keep_case).contexts == [kept]


@pytest.mark.parametrize(
    "content",
    [
        r'["le", "tr\u00e8s"]',
        r'{"bon": ["le", "tr\u00e8s"]}',
        r'{"le": 90, "tr\u00e8s": 4}',
        r'[{"word": "le", "kind": "bon"}, {"word": "tr\u00e8s", "kind": "bon"}]',
        "['le', 'très']",
    ],
)
def test_a_stop_list_in_json(read, content):
    files = {"a.txt": "le très bon word", "stop.json": content}
    assert read("a.txt", files=files, stopwords="stop.json").contexts == ["bon word"]
