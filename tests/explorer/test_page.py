"""The page as a visitor uses it, in a real browser."""

import numpy as np
import pytest
from playwright.sync_api import expect
from support import DEMO, write_log
from visiting import address, expect_heading, random_model, rows, saved_table

import w2v_cli
from w2v_cli.explorer import choosing

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img/src=x/onerror=alert(1)>",
    "<!--<script>",
    '=1+"2",3',
    "a&b#c%20$title",
    "__proto__",
]


def test_it_opens_on_a_word_and_says_how_many_it_holds(visit, demo, model):
    page = visit(demo)
    expect(page.locator("header")).to_contain_text(f"holds {len(model)} words")
    assert len(rows(page)) == 10


@pytest.mark.parametrize("frequent", [60, 120])
def test_neighbours_are_similar_s_and_agreement_is_the_whole_model_s(
    visit, model, tmp_path, frequent
):
    word = model.words[50]
    page = visit(
        w2v_cli.explore(model, tmp_path / "a.html", frequent=frequent), f"#word={word.upper()}"
    )
    found = w2v_cli.similar(model, word, among=model.words[:frequent])
    whole = {a.word: a.agreement for a in w2v_cli.similar(model, word, to=[a.word for a in found])}
    assert rows(page) == [
        [a.word, f"{a.score:.3f}", f"{model.counts[model.index(a.word)]:,}", f"{whole[a.word]:.0%}"]
        for a in found
    ]
    expect(page.locator("#results")).to_contain_text("trained 3 times")
    expect(page.locator("#results")).to_contain_text(f"chosen among {frequent} words")


def test_words_that_are_drawn_carried_included_or_left_off(
    visit, model, tmp_path, monkeypatch, caplog
):
    monkeypatch.setattr(choosing, "_USUAL_WORDS", 40)
    monkeypatch.setattr(choosing, "_MOST_CARRIED", 20)
    carried, left_off, *included = (model.words[row] for row in (50, 70, 80, 81, 82))
    (tmp_path / "list.txt").write_text(f"{included[2]}\n")
    lists = [included[0].upper(), included[1], "zzz", tmp_path / "list.txt"]
    path = w2v_cli.explore(model, tmp_path / "a.html", include=lists)
    assert "No model has these of `include`: 'zzz'" in caplog.text
    page = visit(path, address(word=carried))
    expect(page.locator("header")).to_contain_text("holds 63 words, and draws 43 of them")
    expected = w2v_cli.similar(model, carried, among=model.words[:40] + included)
    assert [row[0] for row in rows(page)] == [each.word for each in expected]
    entries = [carried, left_off, *included, "zzz"]
    page = visit(
        path, address(from_=f"{model.words[0]}, yyy", to=model.words[1], place=",".join(entries))
    )
    assert {row[0] for row in rows(page)} == {carried, *included}
    expect(page.locator("p.lead")).to_contain_text(
        [
            f"Left out: “yyy”, “{left_off}”, “zzz”.",
            "“yyy” is not on this page.",
            f"“{left_off}” is not on this page.",
        ]
    )


def test_two_words_are_added_up_in_every_box(visit, demo, model):
    page = visit(demo, address(word="king queen"))
    expected = {a.word: a.score for a in w2v_cli.similar(model, "king", plus=["queen"])}
    assert {word: float(score) for word, score in rows(page)} == pytest.approx(expected, abs=6e-4)
    unit = {word: model[word] / np.linalg.norm(model[word]) for word in model}
    both, axis = unit["king"] + unit["queen"], unit["woman"] - unit["man"]
    ((entry, position),) = rows(visit(demo, address(from_="man", to="woman", place="king queen")))
    cosine = both @ axis / np.linalg.norm(both) / np.linalg.norm(axis)
    assert (entry, float(position)) == ("king + queen", pytest.approx(cosine, abs=6e-4))
    page = visit(demo, address(a="king, prince", b="man", c="woman"))
    expect_heading(page, "is to “king + prince” as")
    assert rows(page)[0][0] in ("queen", "princess")


@pytest.mark.parametrize(
    "typed", ["king - man + woman", "king-man+woman", "king − man + woman ≈ queen"]
)
def test_a_sum_is_read_as_the_page_prints_it(visit, demo, model, typed):
    shown = {word: float(score) for word, score in rows(visit(demo, address(word=typed)))}
    assert shown == pytest.approx(dict(model.analogy("king", "man", "woman")), abs=6e-4)


@pytest.mark.parametrize(
    ("forms", "word"), [({"stem": "english"}, "economi"), ({"lemmas": "en"}, "economy")]
)
@pytest.mark.parametrize("has_corpus", [True, False])
def test_a_word_is_found_as_the_text_writes_it(visit, tmp_path, forms, word, has_corpus):
    (corpus := tmp_path / "a.txt").write_text("the old economy feeds new Economies\n" * 2)
    model = w2v_cli.train(corpus, min_count=1, dim=4, **forms)
    path = w2v_cli.explore(model, tmp_path / "a.html", corpus=corpus if has_corpus else None)
    for typed in ("economy", "economies"):
        expect_heading(visit(path, address(word=typed)), f"Nearest to “{word}”")


@pytest.mark.parametrize("has_corpus", [True, False])
@pytest.mark.parametrize(
    ("rules", "opened"),
    [
        ({"stem": "english"}, {"government": "govern", "governmental": "government…"}),
        ({"stem": "english", "keep_case": True}, {"jobs": "job", "Jobs": "Job"}),
        ({"stem": "french"}, {"tête": "têt", "murs": "mur", "mûrs": "mûr", "fallait": "fall"}),
        ({"lemmas": "fr", "strip_accents": True}, {"tête": "tete", "tété": "teter"}),
    ],
)
def test_forms_that_look_alike_open_their_own_words(visit, tmp_path, rules, opened, has_corpus):
    (corpus := tmp_path / "a.txt").write_text(" ".join([*opened, "x", "y\n"]) * 2, "utf-8")
    model = w2v_cli.train(corpus, min_count=1, dim=4, **rules)
    path = w2v_cli.explore(model, tmp_path / "a.html", corpus=corpus if has_corpus else None)
    for typed, word in opened.items():
        for asked in (typed, word):
            expect_heading(visit(path, address(word=asked)), f"Nearest to “{word}”")


def test_a_dictionary_does_not_give_a_stop_list_away(tmp_path):
    (listed := tmp_path / "stop.txt").write_text("senator\n")
    texts, pages = ["the senate sat late"] * 2, []
    for stopwords in ([], [listed]):
        model = w2v_cli.train(texts, min_count=1, dim=4, stem="english", stopwords=stopwords)
        pages.append(w2v_cli.explore(model, tmp_path / "a.html").read_bytes())
    assert pages[0] == pages[1] and b'"senates"' in pages[0]


def test_a_long_basket_says_how_much_is_left_out_and_a_shared_name_has_its_id(visit, tmp_path):
    log = write_log(tmp_path / "a.csv", [range(55)] * 2)
    (names := tmp_path / "n.csv").write_text("id,name\nI7,REGENCY TEACUP\nI8,REGENCY TEACUP\n")
    model = w2v_cli.train(log, tokenizer="items", group_by="session", min_count=1, dim=4)
    path = w2v_cli.explore(model, tmp_path / "a.html", corpus=log, group_by="session", names=names)
    page = visit(path, "#word=I7")
    expect(page.locator("li").first).to_contain_text("and 50 more")
    expect_heading(page, "“I7: REGENCY TEACUP”")
    assert saved_table(page)[0] == "neighbours-I7-REGENCY-TEACUP.csv"
    for typed in ("teacups", "regancy"):
        expect_heading(visit(path, address(word=typed)), "2 names hold something like")


def test_the_analogy_tab_opens_on_an_example_that_comes_out_right(visit, tmp_path):
    """Here king − man + woman is nearest to throne."""
    words = ["king", "man", "woman", "throne", "paris", "france", "italy", "rome", "queen"]
    vectors = np.eye(9)
    vectors[[3, 7]] = [vectors[a] - vectors[a + 1] + vectors[a + 2] for a in (0, 4)]
    page = visit(w2v_cli.explore(w2v_cli.from_arrays(words, vectors), tmp_path / "a.html"), "#a=")
    expect(page.locator("p.lead")).to_have_text("paris − france + italy ≈ rome")


def test_an_analogy_is_the_commands(visit, demo, model):
    page = visit(demo)
    page.get_by_role("link", name="Analogy").click()
    for label, word in (("Just as", "france"), ("is to", "paris"), ("so", "italy")):
        page.get_by_label(label, exact=True).fill(word)
    page.get_by_role("button", name="is to…?").click()
    expect_heading(page, "“italy” is to “rome”")
    shown = {word: float(score) for word, score in rows(page)}
    assert shown == pytest.approx(dict(model.analogy("paris", "france", "italy")), abs=6e-4)


def test_an_axis_is_the_cosine_with_a_difference_of_means(visit, demo, model):
    page = visit(demo, address(from_="man, boy", to="woman,girl", place="queen,king"))
    unit = {word: model[word] / np.linalg.norm(model[word]) for word in model}
    axis = unit["woman"] + unit["girl"] - unit["man"] - unit["boy"]
    expected = [unit[word] @ axis / np.linalg.norm(axis) for word in ("king", "queen")]
    assert [word for word, _ in rows(page)] == ["king", "queen"]
    assert [float(position) for _, position in rows(page)] == pytest.approx(expected, abs=6e-4)


def test_users_text_stays_text(visit, tmp_path):
    (corpus := tmp_path / "a.jsonl").write_text(
        "".join(f'{{"id": "<b>{n}", "text": "x <i>y</i> __proto__"}}\n' for n in range(3))
    )
    hostile = w2v_cli.from_arrays([*HOSTILE, "x"], np.random.default_rng(0).normal(size=(7, 4)))
    path = w2v_cli.explore(
        hostile, tmp_path / "a.html", title=HOSTILE[0], corpus=corpus, tokenizer="whitespace"
    )
    page = visit(path, "#word=x")
    assert page.title().endswith(HOSTILE[0]) and page.locator("h1").text_content() == HOSTILE[0]
    assert {row[0] for row in rows(page)} == set(HOSTILE)
    expect(page.locator("li").first).to_have_text("x <i>y</i> __proto__<b>0")
    name, table = saved_table(page)
    assert (name, table[0]) == ("neighbours-x.csv", ["word", "score", "nearest to", "model"])
    assert {word for word, *_ in table[1:]} == {"'" * (word[0] == "=") + word for word in HOSTILE}
    for word in HOSTILE:
        page.get_by_role("link", name=word, exact=True).click()
        expect_heading(page, f"Nearest to “{word}”")
    assert page.locator("img, b, i").count() == 0


def test_the_policy_forbids_a_request(visit, demo):
    page = visit(demo)
    assert page.evaluate("fetch('data:,x').then(() => 'sent', () => 'refused')") == "refused"
    page.wait_for_timeout(100)
    page.faults.clear()


def test_documents_are_sampled_evenly_and_show_how_they_start(visit, model, tmp_path):
    texts = ["The king", "a cat", "A queen", "a cat", "The dog", "a cat", "In Paris"]
    (corpus := tmp_path / "a.txt").write_text("\n".join(texts))
    w2v_cli.embed(model, corpus, output=tmp_path / "d.npz")
    path = w2v_cli.explore(tmp_path / "d.npz", tmp_path / "a.html", corpus=corpus, frequent=4)
    page = visit(path, "#word=1")
    expect(page.locator("header")).to_contain_text("holds 4 of the 7 documents, taken evenly")
    expect_heading(page, "Nearest to “The king”")
    assert {row[0] for row in rows(page)} == {"A queen 3", "The dog 5", "In Paris 7"}


def test_items_are_shown_and_found_by_their_names(visit, tmp_path):
    (log := tmp_path / "a.csv").write_text("session,item\ns1,A 1\ns2,C\ns1,B\ns2,A 1\ns1,D\n")
    (names := tmp_path / "n.csv").write_text('id,name\nA 1,"MUG, RED"\nB,LAMP\nC,LAMP\n')
    model = w2v_cli.train(log, tokenizer="items", group_by="session", min_count=1, dim=4)
    path = w2v_cli.explore(model, tmp_path / "a.html", corpus=log, group_by="session", names=names)
    page = visit(path, address(word="mug, red"))
    assert {row[0] for row in rows(page)} == {"LAMP B", "LAMP C", "D"}
    expect(page.locator("li").first.locator(".item")).to_have_text(["MUG, RED", "LAMP", "D"])
    assert {(row[0], row[3]) for row in saved_table(page)[1]} > {("item", "name"), ("B", "LAMP")}
    expect_heading(visit(path, "#word=lamp"), "2 names hold “lamp”")
    page = visit(path, address(from_="B", to="D"))
    box = page.get_by_label("Place these")
    for typed in ("mug", ", lam"):
        box.press("End")
        box.press_sequentially(typed)
        box.fill(page.locator("option").last.get_attribute("value"))
    page.get_by_role("button", name="Show", exact=True).click()
    expect(page.locator("td small")).to_have_count(2)
    assert {row[0] for row in rows(page)} == {"MUG, RED A 1", "LAMP C"}


def test_a_sparse_model_answers_analogies_too(visit, tmp_path):
    sparse = w2v_cli.ppmi(DEMO)
    page = visit(w2v_cli.explore(sparse, tmp_path / "a.html"), "#a=king&b=man&c=woman")
    expected = dict(sparse.analogy("king", "man", "woman", 3))
    assert {word: float(score) for word, score in rows(page)[:3]} == pytest.approx(
        expected, abs=6e-4
    )


def test_long_names_with_commas_make_an_axis_and_keep_their_labels_apart(visit, tmp_path):
    names = [f"Annual message, to the Congress, of the year {year}" for year in range(1990, 1995)]
    asked = address(from_=f"{names[0]}, {names[1]}", to=f"x,{names[2]},y")
    page = visit(w2v_cli.explore(random_model([*names, "x", "y"]), tmp_path / "a.html"))
    page.evaluate("() => { CanvasRenderingContext2D.prototype.fillText = (t) => drawn.add(t) }")
    page.evaluate("address => { window.drawn = new Set(); location.hash = address }", asked)
    expect_heading(page, f"From “{names[0]}, {names[1]}” to “x, {names[2]}, y”")
    assert {f"Annual messag…, of the year {year}" for year in range(1990, 1993)} <= set(
        page.evaluate("[...drawn]")
    )


@pytest.mark.parametrize(
    ("asked", "heading"),
    [
        ("#a=x&b=y&c=z", "No other word is left"),
        ("#b=x", "Name three words"),
        ("#to=x", "Name the two ends"),
        ("#changes=", "For example"),
        ("#word=%20", "For example"),
    ],
)
def test_an_address_that_has_no_answer(visit, tmp_path, asked, heading):
    page = visit(w2v_cli.explore(random_model(["x", "y", "z"]), tmp_path / "a.html"), asked)
    expect_heading(page, heading)
    expect(page.get_by_role("img", name=f"Picture: {heading}")).to_be_visible()


def test_it_does_not_deny_that_the_model_has_a_word_in_another_form(visit, tmp_path):
    (corpus := tmp_path / "a.txt").write_text("the big old economy\n" * 2 + "café\n", "utf-8")
    (names := tmp_path / "n.csv").write_text("id,name\nthe,MUG\ncafé,LAMP\n", "utf-8")
    for training, options, typed, said in (
        ({"stem": "porter"}, {}, "economies", "is not on this page."),
        ({"strip_accents": True}, {}, "café", "is not on this page."),
        ({}, {"names": names}, "lamp", "is not on this page."),
    ):
        model = w2v_cli.train(corpus, min_count=1, dim=4, **training)
        path = w2v_cli.explore(model, tmp_path / "a.html", frequent=3, **options)
        expect(visit(path, address(word=typed)).locator("p.lead")).to_contain_text(said)


def test_the_very_spelling_is_found_and_else_the_most_frequent_like_it(visit, tmp_path):
    path = w2v_cli.explore(random_model(["côte", "côté", "Côte"]), tmp_path / "a.html")
    for typed, word in (("cote", "côte"), ("CÔTÉ", "côté"), ("Côte", "Côte")):
        expect_heading(visit(path, address(word=typed)), f"Nearest to “{word}”")
