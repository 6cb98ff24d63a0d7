"""A page of several models."""

import logging

import pytest
from playwright.sync_api import expect
from support import DEMO
from visiting import DESK, PHONE, expect_heading, rows, saved, saved_table

import w2v_cli

SWAPS = {"cat": "paris", "paris": "cat", "dog": "hound"}


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    """The later text has one dog, which is too few for a vector."""
    folder, lines = tmp_path_factory.mktemp("texts"), DEMO.read_text("utf-8").lower().splitlines()
    later = (" ".join(SWAPS.get(word, word) for word in line.split()) for line in lines)
    (folder / "a.txt").write_text("\n".join(lines))
    (folder / "b.txt").write_text("\n".join(later).replace("dog.", "hound.") + "\nthe last dog\n")
    return folder


@pytest.fixture(scope="module")
def models(texts):
    options = {"dim": 30, "runs": 2, "epochs": 10, "min_count": 5}
    pairs = (("old", "a.txt"), ("change", "b.txt"))
    return {name: w2v_cli.train(texts / file, **options) for name, file in pairs}


@pytest.fixture(scope="module")
def path(models, texts, tmp_path_factory):
    output = tmp_path_factory.mktemp("page") / "a.html"
    return w2v_cli.explore(models, output, corpus=[texts / "a.txt", texts / "b.txt"])


def sources(page):
    """Those of the passages under each table."""
    return [
        set(part.locator("cite").all_text_contents())
        for part in page.locator(".tables > div").all()
    ]


def test_each_period_has_its_own_neighbours_and_passages(visit, path, models):
    page = visit(path, "#word=cat")
    for table, each in enumerate(models.values()):
        assert [row[0] for row in rows(page, table)] == [word for word, *_ in each.similar("cat")]
    assert sources(page) == [{"a.txt"}, {"b.txt"}]


def test_a_word_that_one_period_barely_has(visit, path):
    page = visit(path, "#word=dog")
    expect(page.locator("caption").last).to_have_text("change: rare or absent")
    expect(page.locator(".tables > div").last).to_contain_text("the last dog")
    expect(page.locator("#caption")).to_contain_text("This shows old.")


def test_the_changes_are_drift_s(visit, path, models, caplog):
    with caplog.at_level(logging.INFO, "w2v_cli"):
        expected = w2v_cli.drift(models, 30)
    page = visit(path, "#changes=")
    expect_heading(page, "from old to change")
    expect(page.locator("#results")).to_contain_text(caplog.messages[-1])
    assert "chance alone" in caplog.messages[-1]
    name, (header, *table) = saved_table(page)
    assert name == "changes-old-to-change.csv" and header == [
        *("word", "change", "p-value", "count in old", "count in change"),
        *("neighbours in old", "neighbours in change"),
    ]
    assert [(word, *map(float, numbers)) for word, *numbers, _, _ in table] == [
        pytest.approx((e.word, e.change, e.p_value, e.count_before, e.count_after), abs=1e-4)
        for e in expected
    ]


@pytest.mark.parametrize("way", ["metadata", "folders", "files", "groups"])
def test_one_corpus_is_shared_out_by_the_models_names(visit, model, tmp_path, way):
    (corpus := tmp_path / "corpus").mkdir()
    places = {"folders": "{0}/{1}.txt", "files": "{0}.txt"}.get(way, "{1}.txt")
    periods, options = [("late", 1990), ("early", 1850), ("middle", 1900)], {}
    for period, year in periods:
        (file := corpus / places.format(period, year)).parent.mkdir(exist_ok=True)
        file.write_text(f"the king of {year}\n")
    table = "".join(f"{year}.txt,{period},the king of {year}\n" for period, year in periods)
    (tmp_path / "sheet.csv").write_text(f"file,era,text\n{table}")
    if way == "metadata":
        options = {"metadata": tmp_path / "sheet.csv", "keep": "text"}
    elif way == "groups":
        corpus, options = tmp_path / "sheet.csv", {"group_by": "era"}
    models = {"early": model, "late": model}
    path = w2v_cli.explore(models, tmp_path / "a.html", corpus=corpus, frequent=100, **options)
    page = visit(path, "#word=king")
    expect(page.locator(".tables > div li")).to_contain_text(["king of 1850", "king of 1990"])
    assert page.locator("li").count() == 2
    if way == "metadata":
        assert sources(page)[0] == {"1850.txt · the king of 1850"}


def test_passages_of_no_known_period_are_under_none(visit, model, tmp_path, caplog):
    path = w2v_cli.explore({"a": model, "b": model}, tmp_path / "a.html", corpus=DEMO, frequent=100)
    page = visit(path, "#word=king")
    assert sources(page) == [set(), set()] and page.locator("li").count() == 2
    assert "No text is known to be of a, b" in caplog.text


def test_a_words_view_has_its_change_and_each_period_its_file(visit, path, models):
    row = w2v_cli.drift(models, 5)[-1]
    page = visit(path, f"#word={row.word}&period=old")
    expect(page.locator("p.lead")).to_contain_text(f"it changed by {row.change:.3f}")
    expect(page.locator("p.lead")).to_contain_text("p-value is")
    expect(page.locator("p.lead")).to_contain_text(f"{max(row.p_value, 1e-4):.4f}")
    assert saved(page, "Save picture")[0] == f"neighbours-{row.word}-old.png"


def test_two_words_of_which_only_an_earlier_period_has_both(visit, path):
    page = visit(path, "#word=king+dog")
    expect(page.locator("p.lead")).to_contain_text("“dog” is rare or absent in change.")


@pytest.mark.parametrize("screen", [PHONE, DESK])
def test_back_returns_to_the_same_place_in_the_changes(visit, path, screen):
    page = visit(path, "#changes=", viewport=screen)
    (link := page.locator("tbody tr").nth(25).locator("a").first).scroll_into_view_if_needed()
    before = link.bounding_box()
    link.click()
    expect_heading(page, "Nearest to")
    page.go_back()
    expect_heading(page, "Changed most")
    assert link.bounding_box() == before


def test_on_an_upright_tablet_the_picture_has_the_whole_width(visit, path):
    page = visit(path, "#word=cat", viewport={"width": 820, "height": 1180})
    assert page.locator("canvas").bounding_box()["width"] > 780
