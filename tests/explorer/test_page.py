"""The page as a visitor uses it, in a real browser."""

import csv
import io
from urllib.parse import urlencode

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from support import DEMO

import w2v_cli

HOSTILE = [
    "</script><script>alert(1)</script>",
    "<img/src=x/onerror=alert(1)>",
    "<!--<script>",
    '=1+"2",3',
    "a&b#c%20$title",
    "__proto__",
]


@pytest.fixture(scope="module")
def model():
    return w2v_cli.train(DEMO, runs=3, dim=30)


@pytest.fixture(scope="module")
def demo(model, tmp_path_factory):
    return w2v_cli.explore(model, tmp_path_factory.mktemp("page") / "demo.html", corpus=DEMO)


def rows(page, table=0):
    lines = page.locator("table").nth(table).locator("tbody tr").all()
    return [line.locator("td").all_text_contents() for line in lines]


def expect_heading(page, text):
    expect(page.get_by_role("heading", level=2)).to_contain_text(text)


def saved(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return download.value.path().read_bytes()


def picture(page):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.evaluate("document.querySelector('canvas').toDataURL()")


def test_it_opens_on_a_word_and_says_how_many_it_holds(visit, demo, model):
    page = visit(demo)
    expect(page.locator("header")).to_contain_text(f"holds {len(model)} words")
    assert len(rows(page)) == 10


def test_neighbours_are_those_of_similar_among_the_pages_words(visit, model, tmp_path):
    page = visit(w2v_cli.explore(model, tmp_path / "a.html", frequent=120), "#word=KING")
    assert rows(page) == [
        [a.word, f"{a.score:.3f}", f"{model.counts[model.index(a.word)]:,}", f"{a.agreement:.0%}"]
        for a in w2v_cli.similar(model, "king", among=model.words[:120])
    ]


def test_typing_clicking_and_going_back(visit, demo):
    page = visit(demo)
    box = page.get_by_label("Find a word")
    box.press_sequentially("prin")
    offered = {option.get_attribute("value") for option in page.locator("option").all()}
    assert offered == {"prince", "princess"}
    box.fill("qeuen")
    box.press("Enter")
    expect_heading(page, "“qeuen” is not among")
    page.get_by_role("link", name="queen", exact=True).click()
    expect_heading(page, "Nearest to “queen”")
    expect(page.locator("li mark")).to_have_text(["queen"] * 3)
    nearest = rows(page)[0][0]
    page.locator("tbody a").first.press("Enter")
    expect_heading(page, f"“{nearest}”")
    expect(page.get_by_role("heading", level=2)).to_be_focused()
    page.get_by_role("button", name="Back").click()
    expect_heading(page, "“queen”")
    page.get_by_role("button", name="Forward").click()
    expect_heading(page, f"“{nearest}”")


def test_an_analogy_is_the_commands(visit, demo, model):
    page = visit(demo)
    page.get_by_role("link", name="Analogy").click()
    for label, word in (("Just as", "france"), ("is to", "paris"), ("so", "italy")):
        page.get_by_label(label, exact=True).fill(word)
    page.keyboard.press("Enter")
    expect_heading(page, "“italy” is to “rome”")
    shown = {word: float(score) for word, score in rows(page)}
    assert shown == pytest.approx(dict(model.analogy("paris", "france", "italy")), abs=6e-4)


def test_an_axis_is_the_cosine_with_a_difference_of_means(visit, demo, model):
    page = visit(
        demo, "#" + urlencode({"from": "man, boy", "to": "woman girl", "place": "queen,king"})
    )
    unit = {word: model[word] / np.linalg.norm(model[word]) for word in model}
    axis = unit["woman"] + unit["girl"] - unit["man"] - unit["boy"]
    expected = [unit[word] @ axis / np.linalg.norm(axis) for word in ("king", "queen")]
    assert [word for word, _ in rows(page)] == ["king", "queen"]
    assert [float(position) for _, position in rows(page)] == pytest.approx(expected, abs=6e-4)


def test_the_map_moves_and_its_link_brings_the_view_back(visit, demo):
    page = visit(demo, "#word=king&at=0_0_1", permissions=["clipboard-read", "clipboard-write"])
    seen = [picture(page)]
    page.mouse.move(900, 300)
    for move in (
        lambda: page.mouse.wheel(0, -300),
        lambda: (page.mouse.down(), page.mouse.move(800, 350, steps=3), page.mouse.up()),
        lambda: page.locator("canvas").press("ArrowLeft"),
        lambda: page.get_by_role("button", name="Zoom out").click(),
    ):
        move()
        page.wait_for_timeout(50)
        assert picture(page) not in seen
        seen.append(picture(page))
    page.get_by_role("button", name="Copy link").click()
    address = "#" + page.evaluate("navigator.clipboard.readText()").partition("#")[2]
    again = visit(demo, address)
    expect_heading(again, "“king”")
    assert picture(again) != seen[0] and "at=0_0_1" not in address


def test_clicking_a_dot_shows_its_word(visit, tmp_path):
    vectors = np.random.default_rng(0).normal(size=(400, 5))
    many = w2v_cli.from_arrays([f"w{n}" for n in range(400)], vectors)
    page = visit(w2v_cli.explore(many, tmp_path / "a.html"), "#word=w7")
    page.evaluate("history.replaceState(null, '', '#nothing')")
    page.locator("canvas").click()  # the view is centred on its word
    assert page.url.endswith("#word=w7")


@pytest.mark.parametrize(("scheme", "is_light"), [("light", True), ("dark", False)])
def test_a_phone_in_light_and_dark(visit, demo, scheme, is_light):
    page = visit(
        demo, "#from=man&to=woman", viewport={"width": 320, "height": 640}, color_scheme=scheme
    )
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    image = Image.open(io.BytesIO(saved(page, "Save picture")))
    assert (np.mean(image.convert("L")) > 128) == is_light and np.std(image.convert("L")) > 5


def test_users_text_stays_text(visit, tmp_path):
    (corpus := tmp_path / "a.jsonl").write_text(
        "".join(f'{{"id": "<b>{n}", "text": "x <i>y</i> __proto__"}}\n' for n in range(3))
    )
    hostile = w2v_cli.from_arrays([*HOSTILE, "x"], np.random.default_rng(0).normal(size=(7, 4)))
    path = w2v_cli.explore(
        hostile, tmp_path / "a.html", title=HOSTILE[0], corpus=corpus, tokenizer="whitespace"
    )
    page = visit(path, "#word=x")
    assert page.title() == HOSTILE[0] == page.locator("h1").text_content()
    assert {row[0] for row in rows(page)} == set(HOSTILE)
    expect(page.locator("li").first).to_have_text("x <i>y</i> __proto__<b>0")
    table = list(csv.reader(io.StringIO(saved(page, "Save table").decode("utf-8-sig"))))
    assert table[0] == ["word", "score"]
    assert {word for word, _ in table[1:]} == {"'" * (word[0] == "=") + word for word in HOSTILE}
    for word in HOSTILE:
        page.get_by_role("link", name=word, exact=True).click()
        expect_heading(page, f"Nearest to “{word}”")
    assert page.locator("img, b, i").count() == 0


def test_the_policy_forbids_a_request(visit, demo):
    page = visit(demo)
    assert page.evaluate("fetch('data:,x').then(() => 'sent', () => 'refused')") == "refused"
    page.wait_for_timeout(100)
    assert "Content Security Policy" in page.faults[0]
    page.faults.clear()


def test_periods_side_by_side_and_what_changed(visit, tmp_path):
    lines = [line.split() for line in DEMO.read_text(encoding="utf-8").lower().splitlines()]
    swap = {"cat": "paris", "paris": "cat", "dog": "hound"}
    models = {
        "old": w2v_cli.train(lines, dim=30),
        "new": w2v_cli.train([[swap.get(word, word) for word in line] for line in lines], dim=30),
    }
    page = visit(w2v_cli.explore(models, tmp_path / "a.html"), "#word=cat")
    for table, each in enumerate(models.values()):
        assert [row[0] for row in rows(page, table)] == [word for word, _ in each.similar("cat")]
    page.get_by_role("link", name="Changes").click()
    expect_heading(page, "from old to new")
    assert [row[0] for row in rows(page)][:5] == [each.word for each in w2v_cli.drift(models, 5)]
    page.get_by_role("link", name="Neighbours").click()
    page.get_by_label("Find a word").fill("dog")
    page.keyboard.press("Enter")
    expect(page.locator("caption").last).to_have_text("new lacks it")


def test_documents_show_how_they_start(visit, model, tmp_path):
    (corpus := tmp_path / "a.csv").write_text("id,text\nA,The king\nB,A queen\nC,The dog\nD,zzz\n")
    w2v_cli.embed(model, corpus, output=tmp_path / "d.npz")
    page = visit(w2v_cli.explore(tmp_path / "d.npz", tmp_path / "a.html", corpus=corpus), "#word=A")
    expect(page.locator("header")).to_contain_text("holds 3 documents")
    assert [row[0] for row in rows(page)] == ["B", "C"]
    expect(page.locator("li")).to_contain_text("The king")


def test_a_sparse_model_answers_analogies_too(visit, tmp_path):
    sparse = w2v_cli.ppmi(DEMO)
    page = visit(w2v_cli.explore(sparse, tmp_path / "a.html"), "#a=king&b=man&c=woman")
    expected = dict(sparse.analogy("king", "man", "woman", 3))
    assert {word: float(score) for word, score in rows(page)[:3]} == pytest.approx(
        expected, abs=6e-4
    )


def random_model(words):
    return w2v_cli.from_arrays(words, np.random.default_rng(0).normal(size=(len(words), 4)))


def test_long_names_with_commas_make_an_axis_and_keep_their_labels_apart(visit, tmp_path):
    names = [f"Annual message, to the Congress, of the year {year}" for year in range(1990, 1995)]
    address = urlencode({"from": f"{names[0]}, {names[1]}", "to": f"x,{names[2]},y"})
    page = visit(w2v_cli.explore(random_model([*names, "x", "y"]), tmp_path / "a.html"))
    page.evaluate("() => { CanvasRenderingContext2D.prototype.fillText = (t) => drawn.add(t) }")
    page.evaluate("address => { window.drawn = new Set(); location.hash = address }", address)
    expect_heading(page, f"From “{names[0]}, {names[1]}” to “x, {names[2]}, y”")
    assert {f"Annual messag…, of the year {year}" for year in range(1990, 1995)} <= set(
        page.evaluate("[...drawn]")
    )


@pytest.mark.parametrize(
    ("address", "heading"),
    [
        ("#a=x&b=y&c=z", "No other word is left"),
        ("#b=x", "Name three words"),
        ("#to=x", "Name the two ends"),
        ("#changes=", "For example"),
        ("#word=%20", "For example"),
    ],
)
def test_an_address_that_has_no_answer(visit, tmp_path, address, heading):
    page = visit(w2v_cli.explore(random_model(["x", "y", "z"]), tmp_path / "a.html"), address)
    expect_heading(page, heading)
    expect(page.get_by_role("img", name=f"Picture: {heading}")).to_be_visible()


def test_two_fingers_move_the_map_and_the_right_button_picks_nothing(visit, tmp_path):
    path = w2v_cli.explore(random_model([f"w{n}" for n in range(400)]), tmp_path / "a.html")
    page = visit(path, "#word=w7", has_touch=True)
    page.evaluate("history.replaceState(null, '', '#nothing')")
    page.locator("canvas").click(button="right")
    assert page.url.endswith("#nothing")
    page = visit(path, "#at=0_0_2", has_touch=True)
    screen = page.context.new_cdp_session(page)
    for kind, y in (("touchStart", 300), ("touchMove", 350), ("touchMove", 400)):
        fingers = [{"x": x, "y": y, "id": x} for x in (700, 900)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function("() => !location.hash.endsWith('0_0_2')")
    x, y, zoom = map(float, page.url.partition("at=")[2].split("_"))
    height = page.locator("canvas").bounding_box()["height"]
    assert (x, y, zoom) == pytest.approx((0, 100 / (2 * 0.94 * height), 2), abs=0.01)


def test_three_periods_fit_side_by_side(visit, model, tmp_path):
    path = w2v_cli.explore(dict.fromkeys("abc", model), tmp_path / "a.html")
    page = visit(path, "#word=king", viewport={"width": 1200, "height": 750})
    assert page.locator(".tables").evaluate("box => box.scrollWidth <= box.clientWidth")
