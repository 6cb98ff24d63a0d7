import csv
import gzip
import sys
from itertools import accumulate, pairwise

import pytest
from support import FIXTURES

import w2v_cli
from w2v_cli.base.errors import DataError, OptionError
from w2v_cli.reading.text.boundaries import icu_breaker
from w2v_cli.reading.text.tokens import TextRules


@pytest.fixture
def corpus(tmp_path):
    def write(text, name="a.txt"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize("tokenizer", ["words", "whitespace", "icu"])
def test_ligatures_and_soft_hyphens_are_not_part_of_a_word(read, tokenizer):
    files = {"a.txt": "The ﬁrst Oﬃce \xad infor\xadmation"}
    assert read(files=files, tokenizer=tokenizer).contexts == ["the first office information"]


@pytest.mark.parametrize("language", ["tr", "Turkish", "tr_TR.UTF-8", "az"])
def test_turkish_has_two_letters_i(read, language):
    files = {"a.txt": "Işık IŞIK İyi I\u0307yi KIZ MİLLÎ"}
    assert read(files=files, language=language).contexts == ["ışık ışık iyi iyi kız millî"]


def test_a_misspelt_language_is_refused(read):
    with pytest.raises(OptionError, match="Did you mean 'turkish'"):
        read(files={"a.txt": "a"}, language="turkis")


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Été Œuvre cœur ŒUF Straße Łódź Việt đi", "Ete Oeuvre coeur OEUF Strasse Lodz Viet di"),
        ("οδός Ёлка за́мок", "οδος Елка замок"),
        ("мой їжак ѓ हिन्दी น้ำ がぎ 한국 كَتَبَ שָׁלוֹם", None),
    ],
)
def test_accents_go_and_vowels_stay(text, plain):
    expected = TextRules(keep_case=True).split(plain or text)
    assert TextRules(keep_case=True, strip_accents=True).split(text) == expected


def test_a_place_counts_characters_as_written():
    text = "😀 𠮷 我们喜欢 Of\xadﬁce\u200e."
    located = TextRules(tokenizer="icu").locate(text)
    assert [(token, text[start:end]) for token, start, end in located] == [
        ("😀", "😀"),
        ("𠮷", "𠮷"),
        ("我们", "我们"),
        ("喜欢", "喜欢"),
        ("office", "Of\xadﬁce"),
    ]


def test_icu_names_its_extra(read, monkeypatch):
    icu_breaker.cache_clear()
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with pytest.raises(DataError, match=r"w2v-cli\[icu\]"):
        read(files={"a.txt": "a"}, tokenizer="icu")


def test_a_saved_model_reads_queries_by_its_language():
    """Made of 我们喜欢音乐, 今天天气很好 and IŞIK geldi, with icu, tr and no accents."""
    model = w2v_cli.load(FIXTURES / "v2" / "languages.npz")
    assert [
        w2v_cli.search(model, query)[0][0] for query in ("他喜欢音乐吗", "天气", "Işık")
    ] == list("123")


def test_a_model_from_before_ligatures_were_opened_finds_its_words(corpus):
    path = FIXTURES / "v1" / "ligatures.npz"
    model = w2v_cli.load(path)
    assert model.similar("Oﬃce") == model.similar("oﬃce")
    assert "oﬃce" in w2v_cli.train(corpus("the Oﬃce"), init=path, min_count=1, epochs=1).words


def test_longer_stop_entries_serve_every_job(corpus):
    text, stop = corpus("we don't go\nwe don't go\ndon came\n" * 9), corpus("don't", "stop")
    model = w2v_cli.tfidf(text, stopwords=stop)
    assert set(model.words) == {"we", "go", "don", "came"}
    assert w2v_cli.search(model, "don't go") == w2v_cli.search(model, "go")
    found = w2v_cli.phrases(text, stopwords=stop, threshold=0.001, min_count=1)
    assert [row.phrase for row in found] == ["don_came"]
    w2v_cli.train(text, stopwords=stop, epochs=1).save(trained := text.with_suffix(".npz"))
    assert set(w2v_cli.train(text, init=trained, epochs=1).words) == set(model.words)


def _spans(words):
    ends = list(accumulate(map(len, words), initial=0))
    return {
        span
        for span, word in zip(pairwise(ends), words, strict=True)
        if any(map(str.isalnum, word))
    }


@pytest.mark.parametrize(
    "name", ["zh-gsdsimp-gold.tsv", "ja-wikipedia-gold.tsv.gz", "th-pud-gold.tsv.gz"]
)
def test_icu_agrees_with_gold_segmentations(data, name):
    path = data / "cjk" / name
    right = total = 0
    with (gzip.open if name.endswith(".gz") else open)(path, "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE):
            text, gold = row["text"], _spans(row["gold"].split())
            # Places are counted without spaces, which only one of the two may have.
            at = list(accumulate((not letter.isspace() for letter in text), initial=0))
            ours = {(at[a], at[b]) for _, a, b in TextRules(tokenizer="icu").locate(text)}
            right, total = right + len(ours & gold), total + len(ours) + len(gold)
    print(f"{name}: F1 {2 * right / total:.3f}")
    assert 2 * right / total > 0.7


def test_stripping_accents_gives_plain_forms_of_letters(read):
    files = {"a.txt": "ſo ＣＡＴ１ 𝐁𝐨𝐥𝐝 ｶﾞｽ x²"}
    assert read(files=files, strip_accents=True).contexts == ["so cat1 bold ガス x²"]
