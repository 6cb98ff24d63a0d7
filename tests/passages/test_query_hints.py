"""What a query was not taken to mean: operators, and matches over the end of a line."""

import pytest

import w2v_cli as w2v

WRAPPED = "said Madame\nBovary to Madame Bovary, and\nto Madame\n\nBovary\n"


@pytest.fixture
def novel(tmp_path):
    (tmp_path / "a.txt").write_text(WRAPPED)
    return tmp_path / "a.txt"


def test_nothing_is_said_if_nothing_was_missed(novel, caplog):
    assert len(w2v.concordance("to madame", novel)) == 2
    assert "Missed" not in caplog.text


@pytest.mark.parametrize(
    ("query", "sign"),
    [
        *((f"said {word} madame", word) for word in ("AND", "OR", "NOT")),
        ("said|madame", "|"),
        ("said -madame", "-"),
        ("said +madame", "+"),
        *((plain, None) for plain in ("said and not", "said-madame", "said - madame", "said -5")),
    ],
)
def test_operators_get_a_warning(novel, query, sign, caplog):
    w2v.concordance(query, novel)
    w2v.search(w2v.tfidf(novel), query)
    assert caplog.text.count(f"{sign!r} is not an operator" if sign else "an operator") == (
        {None: 0, "NOT": 1, "-": 1}.get(sign, 2)  # search honours these two
    )
