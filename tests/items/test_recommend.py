from pathlib import Path

import numpy as np
import pytest
from support import write_log

import w2v_cli

LOG = {"tokenizer": "items", "group_by": "session", "order_by": "time"}
CHAINS = [range(start, start + 6) for start in [*range(60)] * 8]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """Each item is followed by the next one. I7 is the most popular, and then I9."""
    log = write_log(tmp_path_factory.mktemp("log") / "log.csv", CHAINS + [[7]] * 9 + [[9]] * 4)
    return w2v_cli.train(log, dim=24, **LOG)


def items(rows):
    return [row.item for row in rows]


def test_the_score_is_the_squared_faded_mean_of_the_roots_of_the_shares(model, tmp_path):
    model.save(tmp_path / "model.npz")
    with np.load(tmp_path / "model.npz") as file:
        dots, counts = (file["vectors"] + file["mean"]) @ file["context_vectors"].T, file["counts"]

    def roots(item):
        row = model.index(item)
        shares = np.sqrt(np.exp(dots[row]) * counts**0.75 * np.exp(dots[:, row]) * counts)
        return np.sqrt(shares / shares.sum())

    total = (0.16 * roots("I3") + 0.4 * roots("I20") + roots("I40")) ** 2
    rows = w2v_cli.recommend(model, ["I3", "I20", "I40"], fade=0.4, repeats=True, top=None)
    expected = dict(zip(model.words, total / total.sum(), strict=True))
    assert dict(rows) == pytest.approx(expected, abs=1e-4)
    assert [row.score for row in rows] == sorted(dict(rows).values(), reverse=True)


def test_what_is_had_excluded_or_out_of_stock_is_not_offered(model):
    every = items(w2v_cli.recommend(model, ["I20", "I21"], top=None))
    assert set(model.words) - set(every) == {"I20", "I21"}
    stock = ["I21", "I22", "I23", "I50", "nothing"]
    offered = w2v_cli.recommend(model, ["I20", "I21"], among=stock, exclude=["I22"])
    assert items(offered) == ["I23", "I50"]


def test_unknown_items_are_skipped_and_counted(model, caplog):
    assert w2v_cli.recommend(model, ["I20", "x", "I21"]) == w2v_cli.recommend(model, ["I20", "I21"])
    assert "Skipped 1 of 3 as unknown: 'x'" in caplog.text


def test_a_stranger_gets_the_most_popular(model, caplog):
    shares = pytest.approx(57 / 2893), pytest.approx(52 / 2893)
    assert w2v_cli.recommend(model, "x", top=2) == [("I7", shares[0]), ("I9", shares[1])]
    assert "these are the most popular" in caplog.text


def test_a_log_s_groups_get_what_each_would_alone(model, w2v):
    model.save("model.npz")
    Path("log.csv").write_text("user,time,item\na,2,I30\nb,1,x\na,1,I3\nc,5,I50\n")
    result = w2v("recommend", "--history", "log.csv", "--group-by=user", "--order-by=time", "-n", 3)
    histories = {"a": ["I3", "I30"], "b": ["x"], "c": ["I50"]}
    expected = [
        (row.item, group)
        for group, history in histories.items()
        for row in w2v_cli.recommend(model, history, top=3)
    ]
    assert [(item, group) for item, _, group in result.rows] == expected
    assert [row[::2] for row in w2v_cli.recommend(model, history=histories, top=3)] == expected
    assert "Skipped 1 of 4 events" in result.err and "most popular: 1 of 3" in result.err


def test_another_tool_s_vectors_are_ranked_by_cosine(numbered):
    model = numbered([[1, 0], [0, 1], [1, 2], [2, 1]])
    rows = w2v_cli.recommend(model, ["w0", "w1"], fade=0.5)
    assert rows == [("w2", pytest.approx(1)), ("w3", pytest.approx(0.8))]


def test_eval_scores_what_recommend_offers(tmp_path):
    random = np.random.default_rng(0)
    sessions = [start + random.permutation(30)[:5] for start in random.integers(100, size=500)]
    log = write_log(tmp_path / "log.csv", sessions)
    model = w2v_cli.train(log, hold_out_last=True, dim=16, min_count=1, **LOG)
    named = [[f"I{number}" for number in each] for each in sessions]
    hits = [
        each[-1] in items(w2v_cli.recommend(model, each[:-1]))
        for each in named
        if each[-1] in model
    ]
    row = w2v_cli.evaluate(model, log, next_item=True, **LOG)[-1]
    assert (row.section, row.score, row.covered) == ("history", np.mean(hits), len(hits))


def test_the_log_chooses_the_fade(tmp_path):
    """In a walk only the last step tells; where each user has a taste, every item does."""
    random = np.random.default_rng(0)
    walks = [
        (start + random.integers(1, 9, 12).cumsum()) % 300
        for start in random.integers(300, size=2000)
    ]
    tastes = [random.choice(300, 40, replace=False) for _ in range(20)]
    users = [random.permutation(tastes[user % 20])[:12] for user in range(2000)]
    walked, tasted = (
        w2v_cli.train(write_log(tmp_path / "log.csv", each), dim=32, epochs=5, **LOG).info()["fade"]
        for each in (walks, users)
    )
    assert walked <= 0.5 and tasted >= 0.85


@pytest.mark.parametrize("arguments", [[], ["I1", "--history", "log.csv"]])
def test_it_needs_one_kind_of_history(model, w2v, arguments):
    model.save("model.npz")
    assert "Give some items or a --history" in w2v("recommend", *arguments, status=2).err


@pytest.mark.parametrize(
    "table",
    [
        "item,name\nI22,mug\nI23,I5\n",
        "stock,sku\n4,I22\n5,I23\n",
        "name,product_id\nmug,I22\nlamp,I23\n",
        "id,name\n1,I22\n2,I23\n",
    ],
)
def test_a_catalogue_is_read_by_its_column_of_items(model, tmp_path, table):
    (path := tmp_path / "items.csv").write_text(table)
    assert {*items(w2v_cli.recommend(model, "I21", among=path))} == {"I22", "I23"}
    offered = items(w2v_cli.recommend(model, "I21", exclude=path, top=None))
    assert set(model.words) - set(offered) == {"I21", "I22", "I23"}


def test_a_log_is_not_taken_for_an_unknown_item(model, tmp_path):
    with pytest.raises(w2v_cli.OptionError, match="is a file"):
        w2v_cli.recommend(model, str(write_log(tmp_path / "log.csv", [[1, 2]])))


@pytest.mark.parametrize("shards", [2, 4])
def test_two_catalogues_with_tied_counts_stay_apart(shards):
    random, shares = np.random.default_rng(0), 1 / np.arange(10, 110)
    drawn = random.choice(100, (3000, 12), p=shares / shares.sum()) + 100 * random.integers(
        8, size=(3000, 1)
    )
    both = [[f"{item}-{shop}" for item in session] for session in drawn for shop in "ab"]
    model = w2v_cli.train(both, tokenizer="items", epochs=6, shards=shards)
    for item in model.words[:100]:
        assert {row.item[-1] for row in w2v_cli.recommend(model, [item])} == {item[-1]}


@pytest.mark.parametrize("among", [[], ["new", "newer"]])
def test_nothing_known_to_choose_among_gives_no_rows(model, among):
    assert w2v_cli.recommend(model, ["I3"], among=among) == [] == model.similar("I3", among=among)


def test_a_list_that_changes_is_looked_up_again(model):
    among = [f"I{n}" for n in range(10, 40)]
    assert "I4" not in items(w2v_cli.recommend(model, ["I3"], among=among))
    among[0] = "I4"
    assert "I4" in items(w2v_cli.recommend(model, ["I3"], among=among))


def test_the_words_are_not_copied_and_cannot_be_changed(model):
    assert model.words is model.words
    with pytest.raises(TypeError):
        model.words[0] = "x"


def test_companions_find_what_popularity_does_not(tmp_path):
    log = write_log(tmp_path / "log.csv", CHAINS)
    model = w2v_cli.train(log, dim=24, hold_out_last=True, **LOG)
    hits = {row[1]: row.score for row in w2v_cli.evaluate(model, log, next_item=True, **LOG)}
    assert hits["companions"] == 1 and hits["popular"] < 0.3
