import pytest
from support import ROOT

from w2v_cli.base.errors import OptionError
from w2v_cli.reading.specs import MAX_GROUP, Spec


@pytest.fixture
def read(tmp_path):
    def run(text):
        (tmp_path / "spec.yaml").write_text(text, encoding="utf-8")
        return Spec.read(tmp_path / "spec.yaml")

    return run


@pytest.mark.parametrize(
    "text",
    [
        "x: [no, on, 1990, null, 007, 1e3]",
        "\ufeffname: A test\r\nX:\r\n- no\r\n- 'on'\r\n-\r\n- 1990\r\n- null\r\n- 007\r\n- 1e3\r\n",
        "x: no, on, 1990 , null, 007,1e3",
    ],
)
def test_words_stay_as_they_were_typed(read, text):
    spec = read(text)
    spec.expect(["x"])
    assert spec.words("x") == ["no", "on", "1990", "null", "007", "1e3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no key 'a'"),
        ("a:\nb: [she]", "'a' is empty"),
        ("a: [he]\nb: [she]\nword: [cook]", "unknown key 'word'. Did you mean 'words'"),
        ("a: [he]\nA: [him]\nb: [she]", "both upper and lower case"),
        ("a: [he, it]\nb: [she, it]", "'it' is in both 'a' and 'b'"),
        ("a: {he: him}\nb: [she]", "'a' must be a list"),
        ("a: [[he, him]]\nb: [she]", "only words, not "),
        pytest.param(f"a: {'he ' * (MAX_GROUP + 1)}\nb: [she]", "over the limit", id="long"),
    ],
)
def test_a_bad_spec_names_the_cause(read, text, message):
    with pytest.raises(OptionError, match=message):
        spec = read(text)
        spec.expect(["a", "b"], ["words"])
        spec.groups("a", "b")


def test_pairs(read):
    assert read("p:\n- [she, he]\n- no, yes\n").pairs("p") == [("she", "he"), ("no", "yes")]
    for text in ("p: [she, he]", "p: [[she, she]]", "p: [[she, he, it]]"):
        with pytest.raises(OptionError, match="item 1 of 'p' is not two different words"):
            read(text).pairs("p")


def test_the_first_pole_is_the_positive_one_unless_its_name_says_otherwise(read):
    assert list(read("war: [gun]\npeace: [dove]\nwords: [x]").poles()) == ["war", "peace"]
    assert list(read("negative: [bad]\npositive: [good]").poles()) == ["positive", "negative"]
    with pytest.raises(OptionError, match="two lists"):
        read("positive: [good]").poles()


def test_the_shipped_specs_are_whole():
    tests = [Spec.read(path) for path in (ROOT / "configs" / "weat").iterdir()]
    assert len(tests) == 10
    for spec in tests:
        for keys in ("xy", "ab"):
            first, second = spec.groups(*keys).values()
            assert len(set(first)) == len(set(second)) >= 6
    poles = Spec.read(ROOT / "configs" / "bias" / "sentiment.yaml").poles()
    assert "love" in poles["positive"]


def test_commas_let_an_entry_have_two_words(read):
    assert read("x: police officer, nurse").words("x") == ["police officer", "nurse"]
    assert read("x: officer nurse").words("x") == ["officer", "nurse"]
