from pathlib import Path

import numpy as np
import pytest

from w2v_cli import DataError, OptionError, compare, score, senses, train
from w2v_cli.statistics.regression import difference
from w2v_cli.uses import finding

SIDES = ["water"] * 5 + ["money"] * 5
WATER = {"river", "shore", "stream", "boat", "fish", "mud", "reed", "flood"}


@pytest.mark.parametrize("distinctive", [False, True])
def test_each_groups_words(model, table, distinctive):
    corpus = table(SIDES, side=SIDES)
    rows = compare(model, corpus, word="bank", by="side", top=8, distinctive=distinctive)
    assert [(row.group, row.uses) for row in rows] == [("water", 30)] * 8 + [("money", 30)] * 8
    assert {row.neighbor for row in rows[:8]} == WATER and not WATER & {r[2] for r in rows[8:]}


def test_a_distinctive_score_is_the_cosine_with_the_group_less_that_with_the_others(model, table):
    asked = {"word": "bank", "by": "side", "top": None}
    corpus = table(["water"] * 7 + ["money"] * 3, side="aaaaaabbbb")
    cosine = {row[1:3]: row.score for row in compare(model, corpus, **asked)}
    rows = compare(model, corpus, distinctive=True, **asked)
    other = {"a": "b", "b": "a"}
    expected = [cosine[group, word] - cosine[other[group], word] for _, group, word, *_ in rows]
    assert [row.score for row in rows] == pytest.approx(expected, abs=1e-6) and len(rows) == 24


def test_the_p_value_is_the_share_of_flips_as_extreme(model, table):
    """Of the signs of ten documents, only the true ones and their mirror part the topics."""
    bank, mill = compare(
        model, table(SIDES, side=SIDES), word=["bank", "mill"], by="side", test=True
    )
    assert bank.p_value == pytest.approx(2 / 2**10, abs=0.001)
    assert (bank.uses, bank.units) == (60, 10) and bank.distance > 1
    assert mill.p_value > 0.05 and abs(mill.distance) < 0.01


def test_whole_units_are_flipped_and_too_few_are_named(model, table, caplog):
    corpus = table(SIDES, side=SIDES, speaker="aaabbcccdd")
    (row,) = compare(model, corpus, word="bank", by="side", test=True, shuffle_by="speaker")
    assert row.units == 4 and row.p_value == pytest.approx(2 / 2**4, abs=0.03)
    assert "cannot be below 0.12" in caplog.text


def test_a_unit_in_two_groups_is_refused(model, table):
    corpus = table(SIDES, side=SIDES, speaker="aaabbbccdd")
    with pytest.raises(DataError, match="'b' has both 'water' and 'money'"):
        compare(model, corpus, word="bank", by="side", test=True, shuffle_by="speaker")


@pytest.mark.parametrize("control", ["era", "year", "date"])
def test_a_control_explains_a_difference_away(model, table, control):
    topics, years = ["water"] * 30 + ["money"] * 30, range(1900, 1960)
    party = [*"aaaaab" * 5, *"bbbbba" * 5]
    corpus = table(
        topics, 2, party=party, era=topics, year=years, date=[f"{y}-03-01" for y in years]
    )
    asked = {"word": "bank", "by": "party", "test": True}
    assert compare(model, corpus, **asked)[0].p_value < 0.001
    assert compare(model, corpus, control=control, **asked)[0].p_value > 0.05


def test_a_control_keeps_a_real_difference(model, table):
    topics = ["water", "money"] * 15
    corpus = table(topics, 2, side=topics, year=range(30), hall="aaabbb" * 5)
    (row,) = compare(model, corpus, word="bank", by="side", test=True, control=["year", "hall"])
    assert row.p_value < 0.001


@pytest.mark.parametrize("control", ["speaker", "year"])
def test_a_control_may_leave_nothing(model, table, control):
    corpus = table(SIDES, side=SIDES, speaker="aaabbcccdd", year=range(10))
    with pytest.raises(DataError, match="leaves nothing to compare"):
        compare(model, corpus, word="bank", by="side", test=True, control=control)


def test_closeness_by_decade_marks_small_groups(model, table, caplog):
    dates = ["2001-05-01", "1999-12-31", "1990", "1995-01", "2009-01-01", "NA"]
    corpus = table(["money", "water", "water", "water", "money", "money"], 8, when=dates)
    early, late = compare(model, corpus, word="bank", by="when", bin=10, to="river")
    assert (early.group, early.uses, late.group, late.uses) == ("1990", 24, "2000", 16)
    assert 0.5 < early.low < early.score < early.high and late.score < 0 and late.low is None
    assert "under 20 uses of 'bank': 2000 (16)" in caplog.text and "Left out 1 " in caplog.text


def test_passages_are_as_written_also_where_documents_share_a_name(model, table):
    path = Path(table(["water", "money"], side=["water", "money"]))
    path.write_text(path.read_text().replace("d1,", "d0,"))
    rows = compare(model, path, word="bank", by="side", passages=True, top=None)
    assert len(set(rows)) == 12 and {row.match for row in rows} == {"Bank"}
    assert all((set(row.left.split()) <= WATER) == (row.group == "water") for row in rows)


def test_blocks_and_samples(model, table, monkeypatch):
    asked = {"word": "b*k", "by": "side", "passages": True, "top": None}
    whole = compare(model, corpus := table(SIDES, side=SIDES), **asked)
    monkeypatch.setattr(finding, "_BLOCK", 37)
    assert sorted(compare(model, corpus, **asked)) == sorted(whole)
    monkeypatch.setattr(finding, "MOST_USES", 25)
    assert len(sample := set(compare(model, corpus, **asked))) == 25 and sample < set(whole)


def test_a_window_stops_at_a_break():
    ids = np.array([7, -1, 1, 2, 3, 5, -1, 6, 8])
    assert finding.neighbours(ids, np.array([3]), 2, 3).tolist() == [[1, -1, -1, 5, -1, -1]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"by": None}, "a column with"),
        ({"test": True, "to": "river"}, "different tables"),
        ({"control": "id"}, "add `test`"),
        ({"test": True, "control": "side"}, "nothing to compare"),
    ],
)
def test_wrong_options(model, options, cause):
    with pytest.raises(OptionError, match=cause):
        compare(model, Path("t.csv"), **{"word": "bank", "by": "side"} | options)


def test_the_shell_goes_on_past_a_missing_word(w2v, model, table):
    model.save("model.npz")
    asking = (
        "compare",
        table(SIDES, side=SIDES),
        "--by",
        "side",
        "--word",
        "banks",
        "--word",
        "bank",
    )
    done = w2v(*asking, "--test", "--format", "csv", "--plot", "p.svg", status=1)
    assert done.out.startswith("word,distance,p_value,uses,units,by\nbank,")
    assert "Did you mean 'bank'?" in done.err and "bank" in Path("p.svg").read_text()
    assert w2v(*asking, "--test", "--format", "csv", status=1).out == done.out


@pytest.mark.parametrize("gap", [".", "-", "none"])
@pytest.mark.parametrize("bin", [None, 10])
def test_a_gap_among_numbers_is_no_group(model, table, caplog, gap, bin):
    corpus = table(["water"] * 3, year=[2000, gap, 1990])
    rows = compare(model, corpus, word="bank", by="year", bin=bin, to="river")
    assert [row.group for row in rows] == ["1990", "2000"] and "Left out 1 " in caplog.text


def test_among_names_none_is_a_group_and_a_slip_among_numbers_is_named(model, table, caplog):
    corpus = table(["water"] * 3, faith=["None", "Jain", "Sikh"], year=[2000, "199O", 1980])
    assert compare(model, corpus, word="bank", by="faith", to="river")[0].group == "None"
    compare(model, corpus, word="bank", by="year")
    assert "category, since it has '199O'" in caplog.text


def test_a_groups_passages_name_their_source(model, table):
    corpus = table(SIDES, side=SIDES, speaker="aaabbcccdd")
    asked = {"group_by": "speaker", "passages": True, "top": None}
    cited = {(speaker, f"d{n}") for n, speaker in enumerate("aaabbcccdd")}
    for rows in (
        compare(model, corpus, word="bank", by="side", **asked),
        senses(model, "bank", corpus, **asked),
    ):
        assert {(row.document, row.source) for row in rows} == cited


def test_lines_of_one_text_are_not_independent(model, table, caplog):
    corpus, asked = table(SIDES, side=SIDES), {"by": "side", "documents": "lines"}
    (whole,) = compare(model, corpus, word="bank", test=True, shuffle_by="id", **asked)
    assert whole.units == 10 and "surer" not in caplog.text
    compare(model, corpus, word="bank", test=True, **asked)
    score(model, corpus, toward="river", **asked)
    assert caplog.text.count("looks surer than it is") == 2


def test_one_cosine_has_one_value(model, table):
    corpus, asked = table(SIDES, side="aabbaabbab"), {"word": "bank", "by": "side"}
    near = {(row.group, row.neighbor): row.score for row in compare(model, corpus, **asked)}
    to = compare(model, corpus, to=sorted({word for _, word in near}), **asked)
    assert {key: row.score for row in to if (key := row[1:3]) in near} == pytest.approx(near)


def test_a_number_gets_a_slope_and_each_column_a_row(model, table):
    topics = ["water"] * 20 + ["money"] * 20
    noise = np.random.default_rng(0).random(40)
    corpus = table(topics, 2, year=range(40), noise=noise, hall="ab" * 20)
    rows = compare(model, corpus, word="bank", by=["year", "noise", "hall"], test=True)
    assert {r.by: r.p_value < 0.05 for r in rows} == {"year": True, "noise": False, "hall": False}


def test_typical_passages_do_not_repeat_a_text(model, table):
    path = Path(table(["water"], side="a"))
    path.write_text(path.read_text() + "x,river bank shore boat fish mud reed,a\n" * 9)
    rows = compare(model, path, word="bank", by="side", passages=True, top=4)
    assert len({(row.left, row.right) for row in rows}) == 4


@pytest.mark.parametrize("mode", [{}, {"distinctive": True}, {"distinctive": True, "test": True}])
def test_a_figure_has_the_words_that_were_printed(model, table, mode):
    asked = {"word": "bank", "by": "side", "top": 3, "plot": True}
    rows = compare(model, table(SIDES, side=SIDES), **asked, **mode)
    labels = {label.get_text() for label in rows.figure.axes[0].get_yticklabels()}
    assert labels == {row.neighbor for row in rows} and len(labels) == 6


@pytest.mark.parametrize("forms", [{"stem": "english"}, {"lemmas": "english"}])
def test_a_pattern_fits_words_as_they_are_written(tmp_path, forms):
    rows = "the Banks rose,a\nthe bank rose,a\nthe banks fell,b\nthe bank fell,b\n"
    (corpus := tmp_path / "a.csv").write_text(f"text,side\n{rows}")
    model = train(corpus, dim=8, epochs=1, **forms)
    assert [row.uses for row in compare(model, corpus, word="ban?s", by="side", top=1)] == [1, 1]
    assert [row.uses for row in compare(model, corpus, word="banks", by="side", top=1)] == [2, 2]


def test_a_plot_names_only_the_intervals_that_it_has(model, table):
    corpus, asked = table(SIDES, side=SIDES), {"word": "bank", "to": "river", "plot": True}
    figures = [compare(model, corpus, by=by, **asked).figure for by in ("id", "side")]
    assert [f.axes[0].get_xlabel() for f in figures] == ["cosine", "cosine, with its 95% interval"]


@pytest.mark.parametrize(
    ("means", "distance"),
    [([[1, 0], [0.8, 0.6]], 0.2), (np.eye(2), 1), (np.eye(5), 1), ([[1, 0], [-1, 0]], 2)],
)
def test_the_distance_is_one_less_the_cosine(means, distance):
    groups = np.arange(len(means)).repeat(200)
    sums, ones = np.array(means, float)[groups], np.ones_like(groups)
    found = difference(sums, ones, groups, [], seed=1)
    assert found.distance == pytest.approx(distance, abs=0.01)


def test_a_control_of_codes_is_the_same_as_one_of_names(model, table):
    codes, topics = [1, 2, 3, 4] * 10, ["water", "money"] * 20
    columns = {"side": [*"abababba"] * 5, "code": codes, "name": [f"r{n}" for n in codes]}
    corpus, asked = table(topics, 2, **columns), {"word": "bank", "by": "side", "test": True}
    assert compare(model, corpus, control="code", **asked) == compare(
        model, corpus, control="name", **asked
    )


def test_a_number_that_varies_within_the_units_is_refused(model, table):
    corpus = table(SIDES * 4, 2, year=range(40), speaker="abcd" * 10)
    with pytest.raises(DataError, match="varies mostly within them"):
        compare(model, corpus, word="bank", by="year", test=True, shuffle_by="speaker")


def test_columns_that_nearly_decide_each_other_get_no_distance(model, table, caplog):
    corpus = table(SIDES * 4, 2, side=SIDES * 4, lean=[n % 10 // 5 + n / 200 for n in range(40)])
    rows = compare(model, corpus, word="bank", by=["side", "lean"], test=True)
    assert [row.distance for row in rows] == [None, None] and "nearly decide" in caplog.text


def test_typical_passages_are_from_different_documents(model, table):
    rows = compare(model, table(SIDES, side=SIDES), word="bank", by="side", passages=True, top=5)
    assert len({row.document for row in rows}) == 10
