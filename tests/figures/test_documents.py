"""Documents in the colours of their metadata, and their keywords as bars."""

from datetime import date, timedelta

import numpy as np
import pytest
from matplotlib.dates import num2date

import w2v_cli as w2v

WORDS = w2v.from_arrays([f"w{n}" for n in range(60)], np.random.default_rng(0).normal(size=(60, 5)))


@pytest.fixture
def coloured(tmp_path):
    lines = [f"d{n},w{n},{'' if n == 7 else 'xyy'[n % 3]},{1900 + n},p{n}\n" for n in range(60)]
    table, saved = tmp_path / "t.csv", tmp_path / "d.npz"
    table.write_text("id,text,party,year,name\n" + "".join(lines))
    w2v.embed(WORDS, table, output=saved)
    return lambda column: w2v.pca(saved, metadata=table, color_by=column, plot=True)


def test_each_dot_has_its_own_documents_colour(coloured):
    result = coloured("party")
    names = [text.get_text() for text in result.figure.legends[0].texts]
    dots = dict(zip(names, result.figure.axes[0].collections, strict=True))
    assert names == ["x", "y", "(no value)"]
    np.testing.assert_allclose(
        dots["x"].get_offsets(), [result.points[f"d{n}"] for n in range(0, 60, 3)]
    )
    np.testing.assert_allclose(dots["(no value)"].get_offsets(), [result.points["d7"]])


def test_many_numbers_get_a_scale_and_many_names_an_error(coloured):
    assert coloured("year").figure.axes[0].collections[0].get_array().tolist() == [
        *range(1900, 1960)
    ]
    with pytest.raises(w2v.DataError, match="has 60 values"):
        coloured("name")
    with pytest.raises(w2v.DataError, match="Did you mean 'party'"):
        coloured("partie")


def coloured_by(cells, folder):
    table, saved = folder / "t.csv", folder / "d.npz"
    table.write_text(
        "id,text,it\n" + "".join(f'd{n},w{n % 60},"{c}"\n' for n, c in enumerate(cells))
    )
    w2v.embed(WORDS, table, output=saved)
    return w2v.pca(saved, metadata=table, color_by="it", plot=True).figure


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y/%m/%d", "%B %d, %Y"])
def test_dates_keep_their_day_in_any_spelling(form, tmp_path):
    days = [date(2024, 1, 1) + timedelta(17 * n) for n in range(12)]
    figure = coloured_by([day.strftime(form) for day in days], tmp_path)
    assert [each.date() for each in num2date(figure.axes[0].collections[0].get_array())] == days


def test_dates_that_could_be_read_either_way_are_refused(tmp_path):
    with pytest.raises(w2v.DataError, match="ambiguous"):
        coloured_by([f"{n}/2/2024" for n in range(1, 12)], tmp_path)


@pytest.mark.parametrize(
    ("cells", "legend"),
    [
        ([10, 2, 1, 2], ["1", "2", "10"]),
        ([*(f"p{n}" for n in range(42)), ""], [*(f"p{n}" for n in range(42)), "(no value)"]),
    ],
)
def test_the_legend_names_every_value_and_has_numbers_in_order(cells, legend, tmp_path):
    assert [text.get_text() for text in coloured_by(cells, tmp_path).legends[0].texts] == legend


def test_rows_with_no_ids_are_matched_in_order_but_never_to_named_documents(tmp_path, caplog):
    table, saved = tmp_path / "t.csv", tmp_path / "d.npz"
    table.write_text("text,label\nw1,a\n\nw2,b\nunknown,b\nw3,a\nw4,b\n")
    w2v.embed(WORDS, table, output=saved)
    result = w2v.pca(saved, metadata=table, color_by="label", plot=True)
    first = result.figure.axes[0].collections[0].get_offsets()
    np.testing.assert_allclose(first, [result.points["1"], result.points["4"]])
    assert "matched in order" in caplog.text
    w2v.embed(WORDS, {name: [f"w{name}"] for name in "321"}, output=saved)
    with pytest.raises(w2v.DataError, match="no column 'file'"):
        w2v.pca(saved, metadata=table, color_by="label", plot=True)


def test_many_dots_are_drawn_in_turns_so_that_no_group_covers_another(tmp_path):
    drawn = coloured_by("aab" * 200, tmp_path).axes[0].collections
    assert [len(each.get_offsets()) for each in drawn] == [134, 67, 133, 67, 133, 66]


def test_values_that_look_alike_get_a_warning(tmp_path, caplog):
    coloured_by(["Whig", "whig", "Tory"], tmp_path)
    assert "such as 'Whig' and 'whig'" in caplog.text


def test_the_bars_are_the_listed_keywords():
    model = w2v.tfidf({"a": [*"xxxyz"], "b": [*"zq"], "c": [*"zrry"]}, top=2, plot=True)
    drawn = [
        (axes.get_title(), label.get_text(), bar.get_width())
        for axes in model.figure.axes[1:]
        for label, bar in zip(axes.get_yticklabels(), axes.patches, strict=True)
    ]
    assert drawn == list(model.listing().rows)
    with pytest.raises(w2v.OptionError, match="at most 40 documents"):
        w2v.tfidf([[f"w{n}"] for n in range(41)], plot=True)
