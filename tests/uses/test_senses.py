from pathlib import Path

import pytest

from w2v_cli import DataError, senses

MIXED = ["money"] * 9 + ["water"] * 6
MONEY = {"loan", "cash", "debt", "credit", "coin", "fee", "vault", "teller"}


@pytest.mark.parametrize("k", [None, 2])
def test_two_senses_are_parted_and_named(model, table, k):
    money, water = senses(model, "bank", table(MIXED), k=k)
    assert (money[:3], water[:3]) == ((1, 54, 0.6), (2, 36, 0.4))
    assert set(money.words.split()) < MONEY and not MONEY & set(water.words.split())


@pytest.mark.parametrize("k", [None, 3])
def test_three_senses(model, table, k):
    rows = senses(model, "bank", table([*MIXED, *["music"] * 4]), k=k)
    assert [row.uses for row in rows] == [54, 36, 24]


@pytest.mark.parametrize("lines", [1, 6, 60])
def test_uses_that_are_alike_have_one_sense(model, table, lines):
    assert [row[:3] for row in senses(model, "mill", table(MIXED, lines))] == [(1, 15 * lines, 1)]


def test_shares_by_group(w2v, model, table):
    model.save("model.npz")
    corpus = table(MIXED, year=range(1995, 2010))
    rows = w2v("senses", "bank", corpus, "--by", "year", "--bin", 10, "--plot", "p.svg").rows
    assert [(int(n), int(uses), float(share), group) for n, uses, share, _, group in rows] == [
        (1, 30, 1, "1990"),
        (1, 24, 0.4, "2000"),
        (2, 0, 0, "1990"),
        (2, 36, 0.6, "2000"),
    ]
    assert "Senses of “bank”" in Path("p.svg").read_text()


def test_passages(model, table):
    rows = senses(model, "bank", table(MIXED), passages=True, top=3)
    assert [(row.sense, int(row.document[1:]) < 9) for row in rows] == [(1, True)] * 3 + [
        (2, False)
    ] * 3


def test_too_few_uses(model):
    assert senses(model, "bank", [["river", "bank"]]) == [(1, 1, 1, "river")]
    with pytest.raises(DataError, match="cannot make 2 senses"):
        senses(model, "bank", [["river", "bank"]], k=2)
    with pytest.raises(DataError, match="has a word near it"):
        senses(model, "bank", [["river"], ["bank", "unknown"]])
